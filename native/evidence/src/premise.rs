//! What a verdict takes for granted: the spec's assumptions, and the scope of the check.
//!
//! A premise cites no file and is known by its own text, so it outlasts edits around it, and so does its retraction.

use ravel_api::Premises;
use ravel_ledger::{Kind, NewEntry};
use serde::{Deserialize, Serialize};

use crate::{AUTHOR, Answer, Job, sha256};

/// The most characters of a formula that an entry quotes. The hash is of all.
const QUOTED: usize = 400;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Premise {
    path: String,
    sha256: String,
}

/// `kind` becomes the entry's `meta.kind`.
fn premise(kind: &str, path: &str, text: &str) -> (Premise, NewEntry) {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let more = if text.chars().count() > QUOTED { " ..." } else { "" };
    let entry = NewEntry::new(Kind::Hypothesis, AUTHOR, format!("{path}: {text:.QUOTED$}{more}"));
    (Premise { path: path.into(), sha256: sha256(&text) }, entry.with("kind", kind).with("path", path))
}

/// `store` gives the stored form of a module's path.
pub fn all(job: &Job, spec: &Premises, answer: &Answer, store: impl Fn(&str) -> String) -> Vec<(Premise, NewEntry)> {
    let formula = |kind, word, it: &ravel_api::Premise| {
        let text = match (it.name.is_empty(), it.name == it.text) {
            (false, false) => format!("{word} {} == {}", it.name, it.text),
            _ => format!("{word} {}", it.text),
        };
        premise(kind, &store(&it.file), &text)
    };
    let mut all: Vec<_> = spec.assumptions.iter().map(|it| formula("assumption", "ASSUME", it)).collect();
    all.extend(spec.constraints.iter().map(|it| formula("scope", "CONSTRAINT", it)));
    let constants = spec.constants.iter().map(|(name, value)| format!("CONSTANT {name} = {value}"));
    let scope = constants
        .chain(answer.scope.iter().cloned())
        .chain(job.depth.map(|depth| format!("--depth {depth}")))
        .chain(job.ignore.iter().map(|tool| format!("--ignore {tool}")))
        .chain(job.allow_exec.then(|| "the commands that the spec runs still give what they gave".into()));
    all.extend(scope.map(|text| premise("scope", &job.file, &text)));
    all
}
