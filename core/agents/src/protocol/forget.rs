//! Puts a process's variables back to their first values where it will not read them again.
//!
//! A message that has been dealt with would otherwise tell states apart for the rest of a run.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::vec::Vec;

use ravel_tla_pluscal::edit::{Expr, Kind, Statement, Variable};

use super::calls::assignment;
use super::flow::{End, Flow, Item, Step, exprs};
use super::operations::is_plain;

/// Indices of variables.
type Live = BTreeSet<usize>;

struct Forgetter<'a> {
    variables: Vec<&'a Variable>,
    /// What may be read from each label on, before it is assigned.
    live: BTreeMap<String, Live>,
}

/// Nothing but these steps may read the variables.
pub fn forget<'a>(steps: &mut [Step], variables: impl Iterator<Item = &'a Variable>) {
    let mut this = Forgetter { variables: variables.filter(|it| starts_plainly(it)).collect(), live: BTreeMap::new() };
    let mut changed = true;
    while core::mem::take(&mut changed) {
        for step in steps.iter().rev() {
            let live = this.before(&step.flow);
            changed |= this.live.insert(step.label.name.text.clone(), live.clone()) != Some(live);
        }
    }
    for step in steps {
        this.prune(&mut step.flow);
        this.reset(&mut step.flow, Live::new());
    }
}

fn starts_plainly(variable: &Variable) -> bool {
    !variable.value.is_set && is_plain(&variable.value.expr)
}

impl Forgetter<'_> {
    fn index(&self, name: &str) -> Option<usize> {
        self.variables.iter().position(|variable| variable.name.text == name)
    }

    fn read(&self, expr: &Expr, live: &mut Live) {
        live.extend(expr.tokens.iter().filter_map(|token| self.index(&token.text)));
    }

    fn before(&self, flow: &Flow) -> Live {
        let mut live = self.at_end(&flow.end);
        flow.items.iter().flat_map(Item::statements).rev().for_each(|statement| self.pass(statement, &mut live));
        live
    }

    fn at_end(&self, end: &End) -> Live {
        let mut live: Live = match end {
            End::Goto(label) => self.live.get(label).cloned().unwrap_or_default(),
            _ => end.arms().iter().flat_map(|arm| self.before(arm)).collect(),
        };
        end.expr().inspect(|expr| self.read(expr, &mut live));
        live
    }

    /// Turns what is live after the statement into what is live before it.
    fn pass(&self, statement: &Statement, live: &mut Live) {
        if let Kind::Assign(parts) = &statement.kind {
            for (part, index) in parts.iter().filter_map(|part| Some((part, self.index(&part.variable.text)?))) {
                if part.path.is_empty() {
                    live.remove(&index)
                } else {
                    live.insert(index)
                };
            }
        }
        exprs(statement).into_iter().for_each(|expr| self.read(expr, live));
    }

    /// Drops the copying of a message that nobody reads. Other assignments stay, since evaluating them might fail.
    fn prune(&self, flow: &mut Flow) {
        let mut live = self.at_end(&flow.end);
        for item in flow.items.iter_mut().rev() {
            let Item::Call(operation) = item else {
                item.statements().iter().for_each(|statement| self.pass(statement, &mut live));
                continue;
            };
            for statement in operation.statements.iter_mut().rev() {
                if let Kind::Assign(parts) = &statement.kind
                    && let [part] = &parts[..]
                    && matches!(&part.value.tokens[..], [head, _, _, _] if head.text == "Head")
                    && self.index(&part.variable.text).is_some_and(|index| !live.contains(&index))
                {
                    statement.kind = Kind::Skip;
                }
                self.pass(statement, &mut live);
            }
        }
        flow.end.arms_mut().iter_mut().for_each(|arm| self.prune(arm));
    }

    /// A step can assign a variable only once, so one that it has `assigned` is left to the next step.
    fn reset(&self, flow: &mut Flow, mut assigned: Live) {
        for statement in flow.items.iter().flat_map(Item::statements) {
            if let Kind::Assign(parts) = &statement.kind {
                assigned.extend(parts.iter().filter_map(|part| self.index(&part.variable.text)));
            }
        }
        if let End::Goto(_) = flow.end {
            let live = self.at_end(&flow.end);
            let dead = self.variables.iter().enumerate().filter(|(at, _)| !live.contains(at) && !assigned.contains(at));
            flow.items.extend(dead.map(|(_, it)| Item::Own(assignment(&it.name, it.value.expr.clone()))));
        }
        flow.end.arms_mut().iter_mut().for_each(|arm| self.reset(arm, assigned.clone()));
    }
}
