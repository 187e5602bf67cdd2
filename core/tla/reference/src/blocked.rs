//! Which actions can take a step from a state, and what holds the others back.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;
use core::ops::ControlFlow;

use ravel_base::Span;
use ravel_tla_resolve::{ExprId, ExprKind, Named};

use crate::problem::Fallible;
use crate::walk::{Goal, Route, Task};
use crate::{Error, Evaluator, Label, Value};

/// The most blocked actions that are reported, and the most of them that may come from one definition.
const MOST: usize = 100;
const MOST_ALIKE: usize = 12;

/// An action that has no step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Blocked {
    pub label: Label,
    /// The false conjunct or the empty set where the way that got furthest ended.
    pub guard: Span,
    /// The expression at `guard`.
    pub expr: ExprId,
}

pub struct Obstacle {
    blocked: Blocked,
    progress: usize,
}

fn alike(left: &Label, right: &Label) -> bool {
    left.name == right.name && left.arguments == right.arguments
}

impl<'a> Evaluator<'a> {
    /// The distinct labels of the steps that change `state`, in order.
    pub fn enabled_actions(&mut self, state: &[Value]) -> Result<Vec<Label>, Error> {
        let (mut labels, mut seen) = (Vec::new(), BTreeSet::new());
        self.successors(state, &mut |next, label| {
            if next != state && seen.insert((label.name.clone(), label.arguments.clone())) {
                labels.push(label);
            }
            ControlFlow::Continue(())
        })?;
        Ok(labels)
    }

    /// The actions of the next-state relation that have no step from `state`, in order.
    pub fn blocked(&mut self, state: &[Value]) -> Result<Vec<Blocked>, Error> {
        let mut enabled = Vec::new();
        self.states.obstacles = Some(Vec::new());
        let result = self.successors(state, &mut |_, label| {
            if enabled.last() != Some(&label) {
                enabled.push(label);
            }
            ControlFlow::Continue(())
        });
        let blocked = self.states.obstacles.take().into_iter().flatten().map(|obstacle| obstacle.blocked);
        result.map(|()| blocked.filter(|blocked| !enabled.iter().any(|label| alike(label, &blocked.label))).collect())
    }

    /// Records that a way ended at `goal`.
    #[cold]
    #[inline(never)]
    pub(crate) fn note_obstacle(&mut self, goal: &Goal<'a>, route: &Route) -> Fallible<()> {
        let Some(expr) = self.culprit(goal, route)? else { return Ok(()) };
        let guard = self.spec[expr].span;
        let unnamed = Named { name: "Next".into(), span: guard, expr: goal.expr };
        let label = self.label(&unnamed, route, goal.env.current)?;
        let found = Obstacle { blocked: Blocked { label, guard, expr }, progress: route.progress };
        let Some(obstacles) = &mut self.states.obstacles else { return Ok(()) };
        if let Some(known) = obstacles.iter_mut().find(|known| alike(&known.blocked.label, &found.blocked.label)) {
            if found.progress > known.progress {
                *known = found;
            }
        } else if obstacles.len() < MOST
            && obstacles.iter().filter(|known| known.blocked.label.name == found.blocked.label.name).count()
                < MOST_ALIKE
        {
            obstacles.push(found);
        }
        Ok(())
    }

    /// What to blame for a goal that failed. Nothing, if it only ran out of alternatives that failed on their own.
    fn culprit(&mut self, goal: &Goal<'a>, route: &Route) -> Fallible<Option<ExprId>> {
        let precise = match (&goal.task, &self.spec[goal.expr].kind) {
            (Task::Disjuncts(_), _) => return Ok(None),
            (Task::Exists(all, index, _), ExprKind::Exists(bounds, _)) => {
                if *index < all.len() {
                    return Ok(None);
                }
                for index in 0..all.len() {
                    if self.combination(all, index, &goal.env)?.is_some() {
                        return Ok(None);
                    }
                }
                bounds[all.empty_bound().unwrap_or(0)].set
            }
            (Task::Changed, _) => Some(goal.expr),
            _ => None,
        };
        let written = precise.filter(|&expr| !self.sources[self.spec[expr].span.file].built_in);
        Ok(written.or(route.conjunct).or(Some(goal.expr)))
    }
}
