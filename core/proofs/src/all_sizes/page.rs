//! Lays out the steps of a proof, and notes the line of each leaf.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_tla_resolve::{DefId, ExprId};

use super::proof::{Author, Leaf, Part, Plan, Recipe};

const WIDTH: usize = 100;

pub struct Page<'a> {
    pub author: &'a Author<'a>,
    pub plan: &'a Plan,
    pub wanted: &'a dyn Fn(Leaf) -> bool,
    pub recipes: Vec<Recipe>,
    /// The names of the proof's own definitions.
    pub own: Vec<String>,
    /// The name of each conjunct.
    pub items: Vec<String>,
    pub text: String,
    /// From 0.
    pub lines: Vec<(Leaf, u32)>,
}

impl Page<'_> {
    pub fn part(&mut self, part: Part, step: &str, claim: &str, roots: &[ExprId]) {
        let is_step = matches!(part, Part::Action(_) | Part::Stutter);
        let (indent, head) = (if is_step { 2 } else { 0 }, format!("{step}. {claim}"));
        let facts = Vec::from_iter(is_step.then(|| String::from(step)));
        if !self.plan.divided.contains(&part) {
            return self.cited((part, None), indent, &head, facts, roots);
        }
        self.text += &format!("{:indent$}{head}\n", "");
        let (level, init) = (if is_step { "<3>" } else { "<2>" }, &self.author.goal.init);
        let premise: Vec<_> = init.iter().map(|it| &*it.text).collect();
        let mut steps = Vec::new();
        for (at, item) in self.items.clone().iter().enumerate() {
            let claim = if is_step { format!("{item}'") } else { format!("{} => {item}", premise.join(" /\\ ")) };
            steps.push(format!("{level}{}", at + 1));
            self.cited((part, Some(at)), indent + 2, &format!("{}. {claim}", steps[at]), facts.clone(), roots);
        }
        let line = format!("{:indent$}  {level} QED\n", "");
        self.text += &(line + &by(&steps, &self.own[..1], indent + 4));
    }

    /// A leaf that cites its recipe, and opens all that it is about.
    fn cited(&mut self, leaf: Leaf, indent: usize, head: &str, mut facts: Vec<String>, roots: &[ExprId]) {
        let (author, conjuncts) = (self.author, &self.plan.conjuncts);
        let recipe = &self.recipes[self.plan.recipes.get(&leaf).copied().unwrap_or(0)];
        let assumed = author.module.assumptions().map(|it| it.1);
        let roots: Vec<_> = conjuncts.iter().flat_map(|it| &it.roots).chain(roots).copied().chain(assumed).collect();
        let enters = |def: DefId| recipe.opens_choices || !author.is_choice(def);
        let mut defs = author.module.reach(&roots, enters);
        defs.extend(conjuncts.iter().flat_map(|it| &it.names).filter(|&&def| enters(def)));
        facts.extend(recipe.facts.iter().cloned());
        let definitions = [self.own.clone(), author.names(defs)].concat();
        self.leaf(leaf, indent, head, &facts, &definitions);
    }

    pub fn leaf(&mut self, leaf: Leaf, indent: usize, head: &str, facts: &[String], definitions: &[String]) {
        self.lines.push((leaf, self.text.matches('\n').count() as u32));
        self.text += &format!("{:indent$}{head}\n", "");
        self.text += &if (self.wanted)(leaf) { by(facts, definitions, indent + 2) } else { "OMITTED\n".into() };
    }
}

fn by(facts: &[String], definitions: &[String], indent: usize) -> String {
    let by = format!("{:indent$}BY", "");
    match (facts, definitions) {
        (_, []) => wrapped(&by, facts, indent + 2),
        ([], _) => wrapped(&format!("{by} DEF"), definitions, indent + 2),
        _ => wrapped(&format!("{} DEF", wrapped(&by, facts, indent + 2).trim_end()), definitions, indent + 2),
    }
}

/// `start` and a list, on as many lines as it takes.
pub fn wrapped(start: &str, items: &[String], indent: usize) -> String {
    let mut text = String::from(start);
    for (at, item) in items.iter().enumerate() {
        if text.len() - text.rfind('\n').unwrap_or(0) + item.len() > WIDTH {
            text += &format!("\n{:indent$}", "");
        }
        text.extend([" ", item, if at + 1 < items.len() { "," } else { "" }]);
    }
    text + "\n"
}
