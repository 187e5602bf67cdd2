//! Houdini (Flanagan and Leino, FME 2001): drops each conjunct that cannot be proved, until the rest are inductive.
//!
//! Nothing here is trusted. A proof counts only once its final text, with nothing omitted, has been checked.

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use ravel_base::{Host, Overlay};
use ravel_report::Verdict;

use super::Check;
use super::conjuncts::Conjunct;
use super::frame::load;
use super::goal::Split;
use super::proof::{Author, Draft, FINITE_SETS, Leaf, Part, Plan};
use super::reading::one_line;
use super::report::Open;
use crate::report::{Report, Status};

pub struct Search<'a> {
    pub author: Author<'a>,
    pub host: &'a Arc<dyn Host>,
    pub library: &'a [String],
    pub check: Check<'a>,
    /// Why to stop, if it is time.
    pub stop: &'a dyn Fn() -> Option<String>,
}

pub enum Attempt {
    /// With the report on the whole text, which has the theorem.
    Proved(Draft, Box<Report>),
    Failed {
        /// What is inductive for all sizes, if that much was shown.
        held: Vec<String>,
        open: Vec<Open>,
    },
}

impl Search<'_> {
    fn with(&self, text: String) -> Overlay {
        Overlay::over(self.host.clone(), vec![(self.author.frame.path.clone(), text.into())]).printing()
    }

    /// Whether each step can stand in the proof. A name may be LOCAL, a model value, or of a module that is not there.
    fn can_write(&self, steps: &[String]) -> Vec<bool> {
        let frame = self.author.frame;
        let proof: String = steps.iter().map(|step| format!("<1> {step}\n")).collect();
        let host = self.with(frame.fill("", &(proof + "<1> QED OMITTED\n")).0);
        let loads = steps.is_empty() || (self.stop)().is_some() || load(&host, &frame.path, self.library).0.is_ok();
        if loads || steps.len() < 2 {
            return vec![loads; steps.len()];
        }
        let (first, second) = steps.split_at(steps.len() / 2);
        [self.can_write(first), self.can_write(second)].concat()
    }

    /// Keeps those that mean something where the proof stands.
    pub fn writable(&self, conjuncts: Vec<Conjunct>) -> Vec<Conjunct> {
        let steps: Vec<_> = conjuncts.iter().map(|it| format!("({}) OMITTED", it.text)).collect();
        conjuncts.into_iter().zip(self.can_write(&steps)).filter_map(|(it, can)| can.then_some(it)).collect()
    }

    /// Finds out how to name what the proof may cite. A name from a module without parameters lacks that of its instance.
    pub fn survey(&mut self, conjuncts: &[Conjunct]) {
        let (author, module) = (&self.author, self.author.module);
        let roots = author.roots(conjuncts);
        let mut defs = module.reach(&roots, |_| true);
        defs.extend(author.goal.opened.iter().chain(conjuncts.iter().flat_map(|it| &it.names)));
        let defs = defs.into_iter().filter(|&def| author.is_definition(def)).map(|def| &*module.spec()[def].name);
        let library = FINITE_SETS.concat().into_iter().filter(|_| module.counts_elements(&roots));
        let facts = module.assumptions().filter_map(|it| it.0.name.as_deref()).chain(library);
        let mut unspelt: Vec<_> = defs.map(|name| ("USE DEF", name)).chain(facts.map(|name| ("USE", name))).collect();
        let mut spellings = BTreeMap::new();
        for prefix in [String::new()].into_iter().chain(module.instances().map(|name| format!("{name}!"))) {
            let steps: Vec<_> = unspelt.iter().map(|(keyword, name)| format!("{keyword} {prefix}{name}")).collect();
            for ((_, name), _) in unspelt.iter().zip(self.can_write(&steps)).filter(|it| it.1) {
                spellings.insert(String::from(*name), format!("{prefix}{name}"));
            }
            unspelt.retain(|(_, name)| !spellings.contains_key(*name));
        }
        self.author.spellings = spellings;
    }

    fn actions(&self) -> Split {
        let split = self.author.goal.actions(self.author.module);
        let step = |case: &super::goal::Case| {
            let bounds: String = case.bounds.iter().map(|bound| format!("NEW {bound}, ")).collect();
            format!("ASSUME {bounds}{} PROVE TRUE OMITTED", case.action.text)
        };
        let steps: Vec<_> = split.cases.iter().map(step).collect();
        if self.can_write(&steps).contains(&false) { self.author.goal.whole() } else { split }
    }

    /// Fails with a reason to give up altogether.
    fn check(&self, draft: &Draft) -> Result<Report, String> {
        (self.stop)().map_or(Ok(()), Err)?;
        let lines = draft.theorem..=draft.theorem;
        let report = (self.check)(Arc::new(self.with(draft.text.clone())), &self.author.frame.path, lines);
        if report.verdict == Verdict::Error {
            let error = report.diagnostics.iter().find(|it| it.severity == ravel_report::Severity::Error);
            return Err(format!("the proof cannot be written down: {}", error.map_or("", |error| &error.message)));
        } else if report.engine == "none" {
            return Err(report.reason.unwrap_or_else(|| "there is no SMT solver".into()));
        }
        Ok(report)
    }

    /// Why the step on this line is not proved.
    fn objection(&self, report: &Report, line: u32) -> Option<String> {
        let is_there = |it: &&crate::report::Leaf| {
            !it.imported && it.location.line == line && it.location.file == self.author.frame.path
        };
        match report.leaves.iter().filter(is_there).max_by_key(|leaf| leaf.status) {
            Some(leaf) if leaf.status == Status::Proved => None,
            leaf => Some(leaf.and_then(|it| it.reason.clone()).unwrap_or_else(|| "it was not checked".into())),
        }
    }

    fn open(&self, plan: &Plan, (part, conjunct): Leaf, reason: String) -> Open {
        let goal = self.author.goal;
        let step = match part {
            Part::Init => "in the initial states".into(),
            Part::Action(at) => format!("after {}", plan.actions.cases[at].action.text),
            Part::Stutter => format!("after UNCHANGED {}", goal.subscript.text),
            Part::Cover => format!("after {}", goal.next.text),
            Part::Goal => "from the inductive invariant".into(),
            Part::Induction => "by induction".into(),
        };
        let conjunct = conjunct.map(|at| &plan.conjuncts[at]);
        let whole = || goal.invariants.iter().map(|it| &*it.text).collect::<Vec<_>>().join(" /\\ ");
        let formula = one_line(&conjunct.map_or_else(whole, |it| it.text.clone()));
        Open { formula, is_goal: conjunct.is_none_or(|it| it.is_goal), step: one_line(&step), reason }
    }

    pub fn attempt(&self, conjuncts: Vec<Conjunct>) -> Result<Attempt, String> {
        let mut plan = Plan { conjuncts, actions: self.actions(), divided: BTreeSet::new(), recipes: BTreeMap::new() };
        let (mut proved, mut open) = (BTreeSet::new(), Vec::new());
        // What is dropped in one stage would spoil the work of a later one.
        let stage = |leaf: &Leaf| (leaf.0 > Part::Init, leaf.0 > Part::Cover);
        while !plan.conjuncts.is_empty() {
            let mut wanted = plan.leaves();
            wanted.retain(|leaf| !proved.contains(leaf));
            let Some(first) = wanted.first().map(stage) else { return self.conclude(&plan, open) };
            wanted.retain(|leaf| stage(leaf) == first);

            let draft = self.author.write(&plan, &|leaf| wanted.contains(&leaf));
            let report = self.check(&draft)?;
            (self.stop)().map_or(Ok(()), Err)?;
            let (recipes, mut dropped) = (self.author.recipes(&plan.conjuncts).len(), BTreeSet::new());
            let mut is_uncovered = false;
            for leaf in wanted {
                let Some(reason) = self.objection(&report, draft.lines[&leaf]) else {
                    proved.insert(leaf);
                    continue;
                };
                let recipe = plan.recipes.get(&leaf).map_or(1, |tried| tried + 1);
                match leaf {
                    (Part::Init | Part::Action(_) | Part::Stutter, None) => _ = plan.divided.insert(leaf.0),
                    (Part::Cover, _) if !plan.actions.opened.is_empty() || plan.actions.cases.len() > 1 => {
                        is_uncovered = true;
                    }
                    (Part::Goal, _) | (_, Some(_)) if recipe < recipes => _ = plan.recipes.insert(leaf, recipe),
                    (_, Some(at)) => open.extend(dropped.insert(at).then(|| self.open(&plan, leaf, reason))),
                    (part, None) => {
                        // A goal that was dropped says more than that the rest do not imply it.
                        if part != Part::Goal || !open.iter().any(|it| it.is_goal) {
                            open.push(self.open(&plan, leaf, reason));
                        }
                        let held = plan.conjuncts.iter().filter(|_| part > Part::Cover).map(|it| one_line(&it.text));
                        return Ok(Attempt::Failed { held: held.collect(), open });
                    }
                }
            }
            if is_uncovered {
                plan.actions = self.author.goal.whole();
            }
            if is_uncovered || !dropped.is_empty() {
                dropped.iter().rev().for_each(|&at| drop(plan.conjuncts.remove(at)));
                (plan.divided, plan.recipes, proved) = Default::default();
            }
        }
        Ok(Attempt::Failed { held: Vec::new(), open })
    }

    fn conclude(&self, plan: &Plan, mut open: Vec<Open>) -> Result<Attempt, String> {
        let draft = self.author.write(plan, &|_| true);
        let mut report = self.check(&draft)?;
        let theorem = report.theorems.iter().rfind(|theorem| theorem.statement.location.line == draft.theorem).cloned();
        let is_complete = draft.lines.values().all(|&line| self.objection(&report, line).is_none());
        if let Some(theorem) = theorem.filter(|theorem| is_complete && theorem.status == Status::Proved) {
            report.theorems = vec![theorem];
            return Ok(Attempt::Proved(draft, Box::new(report)));
        }
        (self.stop)().map_or(Ok(()), Err)?;
        let reason = report.leaves.iter().find_map(|leaf| leaf.reason.clone()).or(report.reason);
        open.push(self.open(plan, (Part::Induction, None), reason.unwrap_or_default()));
        Ok(Attempt::Failed { held: Vec::new(), open })
    }
}
