//! Partial-order reduction with stubborn sets. `docs/reduction.md` has the argument for its soundness.
//!
//! The whole of Next runs in each state, and each successor's label tells which ground action made it. The reduction
//! only says which of those successors the search may leave out.

mod bits;
mod conditions;
mod footprint;
mod ground;
mod relations;
mod stubborn;

use alloc::vec::Vec;

use hashbrown::HashSet;
use ravel_tla_resolve::Model;

use self::conditions::{Check, Condition, conjuncts};
use self::footprint::{Footprint, Read, Walker};
use self::relations::Transition;
pub(crate) use self::stubborn::{Here, Scratch};
use crate::ir::NodeId;
use crate::lower::{Lowerer, Role};
use crate::program::Site;

/// The most ground actions and conjuncts of invariants. The tables grow with the square of their number.
pub const MOST_REDUCED_PARTS: usize = 4096;

/// Why a search cannot be reduced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unreduced {
    /// This formula has effects. Without one, it is Init or the fairness.
    Effects(Option<Site>),
    TooLarge,
}

pub(crate) struct Reduction {
    /// First the steps that have no name, then the ground actions, then the conjuncts of the invariants.
    transitions: Vec<Transition>,
    checks: Vec<Check>,
    /// How many labels come before those of the ground actions.
    named: usize,
}

/// A ground action, or a conjunct of an invariant, which is taken for an action that is enabled where it is false.
#[derive(Default)]
struct Part {
    /// What is evaluated first, in order.
    conditions: Vec<Condition>,
    footprint: Footprint,
}

impl Reduction {
    /// Lowers Next and the invariants, and leaves them ready for the program.
    #[cold]
    pub fn new(lowerer: &mut Lowerer, model: &Model, has_effects: bool) -> Option<Result<Reduction, Unreduced>> {
        let next = model.behavior.as_ref()?.next.expr;
        let mut lower = |expr, role, site| {
            let (node, frame) = lowerer.formula(expr, role);
            lowerer.ready.insert((expr, role), (node, frame));
            if lowerer.ir[node].facts.effects { Err(Unreduced::Effects(Some(site))) } else { Ok((node, frame)) }
        };
        let invariants =
            model.invariants.iter().enumerate().map(|(at, it)| (it.expr, Role::State, Site::Invariant(at)));
        let formulas = [(next, Role::Next, Site::Next)].into_iter().chain(invariants);
        let formulas: Result<Vec<_>, _> = formulas.map(|(expr, role, site)| lower(expr, role, site)).collect();
        Some(formulas.and_then(|formulas| {
            if has_effects {
                return Err(Unreduced::Effects(None));
            }
            let (node, frame) = formulas[0];
            let ground::Ground { node, mut parts, labels } = ground::split(lowerer, node, frame)?;
            let watched = watch(lowerer, &formulas[1..], &parts)?;
            parts.extend(watched);
            let (transitions, checks) = relations::relate(lowerer, &parts)?;
            let named = lowerer.labels.len();
            lowerer.labels.extend(labels);
            lowerer.ready.insert((next, Role::Next), (node, frame));
            Ok(Reduction { transitions, checks, named })
        }))
    }
}

/// The conjuncts of the invariants, but for those that no action can affect.
fn watch(lowerer: &Lowerer, invariants: &[(NodeId, usize)], actions: &[Part]) -> Result<Vec<Part>, Unreduced> {
    let ir = &lowerer.ir;
    let written: HashSet<_> = actions.iter().flat_map(|it| &it.footprint.writes).map(|write| &write.path).collect();
    let mut parts = Vec::new();
    for &(invariant, frame) in invariants {
        for (node, wanted) in conjuncts(ir, invariant, true) {
            let mut walker = Walker::new(ir);
            if let Some(reads) = walker.typing(node, &written).filter(|_| wanted) {
                // Actions that write one place conflict already, so only a read that spans places ties any together.
                let spans = |read: &Read| written.iter().any(|path| read.path.is_above(path));
                let alone = |read| Part { footprint: Footprint::reading(read), conditions: Vec::new() };
                parts.extend(reads.into_iter().filter(spans).map(alone));
            } else {
                walker.read(node);
                let footprint = walker.finish();
                if footprint.reads.iter().any(|read| written.iter().any(|path| read.path.overlaps(path))) {
                    let conditions = Condition::all(ir, node, !wanted, frame);
                    parts.push(Part { conditions, footprint });
                }
            }
            // The first of the actions is no ground action.
            if actions.len() - 1 + parts.len() > MOST_REDUCED_PARTS {
                return Err(Unreduced::TooLarge);
            }
        }
    }
    Ok(parts)
}
