//! What the judges have been given, and have not ruled on. Silence is no verdict.

use std::collections::HashSet;

use ravel_ledger::{Class, Kind, Node, classify};

use super::answer::listed;
use super::record::{Entry, Record};
use super::turn::{Turn, ids};

#[derive(Default)]
pub struct Docket {
    judged: HashSet<String>,
    /// Each stage, with an input of it.
    unjudged: Vec<(String, String)>,
}

impl Docket {
    /// Takes in a step's turns, each with its standing answers. A ruling of an earlier or later step counts too.
    pub fn hear<'a>(&mut self, turns: impl Iterator<Item = (&'a Turn<'a>, Vec<&'a Entry>)>, concludes: bool) {
        // In another stage, an unclear or overturning verdict that still stands would not reach the conclusion.
        let rules = |entry: &Node| match concludes {
            true => entry.kind == Kind::Decision,
            false => !matches!(classify(&entry.text, &entry.meta), Class::Unclassified | Class::Overturn),
        };
        let (mut judged, mut unjudged) = (HashSet::<String>::new(), Vec::new());
        for (turn, answers) in turns {
            let refutations = ids(turn.inputs.iter().filter(|input| !input.refutes.is_empty()));
            let due = if refutations.is_empty() { ids(&turn.inputs) } else { refutations.clone() };
            let mut own = HashSet::<&str>::new();
            for verdict in answers.into_iter().filter(|entry| rules(entry)) {
                let mut named = listed(verdict.meta.get("about"));
                named.retain(|id| refutations.contains(id));
                own.extend(if named.is_empty() { &due } else { &named });
            }
            let left = due.iter().filter(|&&id| !own.contains(id) && !self.judged.contains(id));
            unjudged.extend(left.map(|&id| (turn.step.id.to_owned(), id.to_owned())));
            judged.extend(own.into_iter().map(String::from));
        }
        self.unjudged.retain(|(_, id)| !judged.contains(id));
        self.unjudged.extend(unjudged);
        self.judged.extend(judged);
    }

    /// A sentence for each input that still stands.
    pub fn open(&self, record: &Record) -> Vec<String> {
        let mut seen = HashSet::new();
        let stands = |id: &str| record.get(id).is_some_and(|entry| record.stands(entry));
        let left = self.unjudged.iter().filter(|it| stands(&it.1) && seen.insert(*it));
        left.map(|(stage, id)| format!("a judge of the stage {stage} gave no verdict on {id}")).collect()
    }
}
