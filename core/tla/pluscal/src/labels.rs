//! The labelling rules. Labels decide what is atomic, so they are added exactly where `pcal.trans` adds them.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use ravel_base::{CompactSort, Diagnostic, Phase};
use ravel_tla_syntax::ast::Name;

use crate::options::Options;
use crate::tree::{AfterCall, Algorithm, Kind, Label, Routine, Statement};
use crate::{Fallible, fail};

/// More missing labels than this are not reported.
const REPORTED: usize = 20;

type Names = BTreeSet<String>;

struct Labeller<'a> {
    root: &'a str,
    taken: Names,
    /// The parameters and variables of all procedures, any of which a return counts as assigning.
    locals: Names,
    routine: String,
    number: usize,
    /// Each with the reason why its statement needs a label.
    added: Vec<(Name, String)>,
}

/// Adds the labels that are missing, if that is allowed, and lists them.
pub fn complete(algorithm: &mut Algorithm, options: &Options) -> Result<Vec<Name>, Vec<Diagnostic>> {
    let taken: Names = algorithm.routines.iter().flat_map(Routine::labels).map(|it| it.name.text.clone()).collect();
    let locals = algorithm.procedures().iter().flat_map(Routine::locals).map(|it| it.name.text.clone()).collect();
    let allowed = options.add_labels || (taken.is_empty() && !algorithm.has_processes());
    let mut labeller =
        Labeller { root: &options.label_root, taken, locals, routine: String::new(), number: 0, added: Vec::new() };
    // Processes get their numbers before procedures do, but the main body gets them after.
    let first = if algorithm.has_processes() { algorithm.procedures().len() } else { 0 };
    let (later, sooner) = algorithm.routines.split_at_mut(first);
    for routine in sooner.iter_mut().chain(later) {
        labeller.routine = routine.name.text.clone();
        let reason = Some("it is the first of its body");
        labeller.block(&mut routine.body, reason, false, &mut Names::new()).map_err(|error| vec![*error])?;
    }
    if allowed || labeller.added.is_empty() {
        return Ok(labeller.added.into_iter().map(|(name, _)| name).collect());
    }
    labeller.added.compact_sort_by_key(|(name, _)| name.span);
    let error = |(name, reason): (Name, String)| {
        Diagnostic::error(Phase::Syntax, "missing-label", name.span, format!("this statement needs a label: {reason}"))
            .hint("put one such as `Step:` before it, or have labels added with the comment `PlusCal options (-label)`")
    };
    Err(labeller.added.into_iter().take(REPORTED).map(error).collect())
}

impl Labeller<'_> {
    /// `due` says why the first statement needs a label, and `assigned` holds what the step has assigned so far.
    /// Tells whether the statement after the one around the block needs a label.
    fn block(
        &mut self,
        block: &mut [Statement],
        mut due: Option<&'static str>,
        in_with: bool,
        assigned: &mut Names,
    ) -> Fallible<bool> {
        let (at_start, mut has_label) = (assigned.clone(), false);
        for statement in block {
            if let Some(label) = statement.label.as_ref().filter(|_| in_with) {
                let hint = "keep the chosen value in a variable, and move the label after the `with`";
                return fail("misplaced-label", label.name.span, "a `with` is one step, and cannot hold a label", hint);
            }
            let is_loop = matches!(statement.kind, Kind::While(..));
            if let Some(reason) = due.take().or(is_loop.then_some("it is a `while`")) {
                self.require(statement, reason, in_with)?;
            }
            if statement.label.is_some() {
                assigned.clear();
            }
            let mut leaves = false;
            let mut writes = Names::new();
            match &mut statement.kind {
                Kind::If(..) | Kind::Either(_) => {
                    let before = assigned.clone();
                    for branch in statement.blocks_mut() {
                        let mut after = before.clone();
                        leaves |= self.block(branch, None, in_with, &mut after)?;
                        assigned.append(&mut after);
                    }
                }
                Kind::While(_, body) => drop(self.block(body, None, false, &mut Names::new())?),
                Kind::With(_, body) if in_with => leaves = self.block(body, None, true, assigned)?,
                Kind::With(_, body) => {
                    leaves = self.block(body, None, true, &mut writes)?;
                    // `pcal.trans` looks back to the start of the block, even past a label.
                    assigned.extend(at_start.intersection(&writes).cloned());
                }
                Kind::Assign(parts) => writes.extend(parts.iter().map(|part| part.variable.text.clone())),
                Kind::Goto(_) => due = Some("it follows a `goto`"),
                Kind::Call(name, _, after) => {
                    if name.text == self.routine || matches!(after, AfterCall::Return) {
                        writes = self.locals.clone();
                    }
                    writes.insert("stack".into());
                    due = Some("it follows a `call`");
                }
                Kind::Return => {
                    writes = self.locals.clone();
                    writes.insert("stack".into());
                    due = Some("it follows a `return`");
                }
                Kind::Await(_) | Kind::Print(_) | Kind::Assert(..) | Kind::Skip => {}
            }
            if let Some(name) = assigned.intersection(&writes).next() {
                self.require(statement, &format!("it assigns `{name}` a second time in one step"), in_with)?;
                assigned.clear();
            }
            assigned.append(&mut writes);
            has_label |= statement.label.is_some();
            if leaves {
                due = Some("the statement before it holds a label, `goto`, `call` or `return`");
            }
        }
        Ok(has_label || due.is_some())
    }

    fn require(&mut self, statement: &mut Statement, reason: &str, in_with: bool) -> Fallible<()> {
        if in_with {
            let message = format!("this statement needs a label, which a `with` cannot hold: {reason}");
            let hint = "move it out of the `with`; to assign two parts of a variable in one step, join them with `||`";
            return fail("misplaced-label", statement.span, message, hint);
        }
        while statement.label.is_none() {
            self.number += 1;
            let name = Name { text: format!("{}{}", self.root, self.number), span: statement.span };
            if !self.taken.contains(&name.text) {
                self.added.push((name.clone(), reason.into()));
                statement.label = Some(Label { name, modifier: None });
            }
        }
        Ok(())
    }
}
