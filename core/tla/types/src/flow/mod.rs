//! Runs a spec on types.
//!
//! Types only grow, so a conflict that shows on the way may be gone at the end. Conflicts are therefore sought in one
//! pass, once the variables have settled, and likewise in the last turn of a recursion or a fold.

mod blame;
mod builtins;
mod calls;
mod conditions;
mod conflicts;
mod expression;
mod open;
mod passes;
mod recursion;
mod scope;

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;

use hashbrown::HashMap;
use ravel_base::{Diagnostic, Lease, Meter, Sources, Span, stack_position};
use ravel_tla_resolve::{ExprId, Spec, VarId};

use self::blame::Giver;
use self::calls::Calls;
use self::open::Learnt;
pub use self::passes::run;
use self::recursion::Recursions;
use self::scope::{Env, Facts, Path, Scopes};
use crate::export::Names;
use crate::lattice::{Lattice, Open, Ty};
use crate::{Halt, Seen, limits};

/// The stack that one nested expression is taken to need. In WebAssembly, only counting protects the call stack.
const BYTES_PER_LEVEL: usize = 768;

const STEPS_PER_POLL: usize = 4096;

/// What `x = e`, `x \in S` and `x \subseteq S` do where a formula stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Mode {
    Read,
    Init,
    Next,
    /// Under `ENABLED`, where what is assigned reaches no state.
    Trial,
    /// In a `TypeOK`.
    Declare,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Pass {
    Settle,
    Check,
    /// Notes the type of each expression and name.
    Record,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Context {
    env: Env,
    facts: Facts,
    mode: Mode,
}

impl Context {
    fn top(mode: Mode) -> Context {
        Context { env: Env::NONE, facts: Facts::NONE, mode }
    }

    fn reading(self) -> Context {
        Context { mode: Mode::Read, ..self }
    }

    fn given(self, facts: Facts) -> Context {
        Context { facts, ..self }
    }
}

/// A variable by another name can still be assigned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Place {
    variable: VarId,
    is_primed: bool,
}

#[derive(Clone, Copy, Debug)]
struct Value {
    ty: Ty,
    place: Option<Place>,
    path: Option<Path>,
}

impl From<Ty> for Value {
    fn from(ty: Ty) -> Value {
        Value { ty, place: None, path: None }
    }
}

#[derive(Clone)]
struct Variable {
    ty: Ty,
    /// Each assignment that added to the type, with what it assigned.
    history: Vec<(ExprId, Ty)>,
}

struct Flow<'a> {
    spec: &'a Spec,
    sources: &'a Sources,
    meter: &'a Arc<Meter>,
    lattice: Lattice,
    scopes: Scopes,
    calls: Calls,
    recursions: Recursions,
    names: Names,
    variables: Vec<Variable>,
    has_grown: bool,
    pass: Pass,
    seen: Seen,
    learnt: HashMap<Open, Learnt>,
    is_assuming: bool,
    /// Whether the innermost expression has an operand of which no value fits.
    must_fail: bool,

    /// The latest type of each expression, and the latest source of each local. They serve only to word conflicts.
    latest: Vec<Ty>,
    givers: Vec<Option<Giver>>,
    /// The user's call that has led into a built-in module.
    site: Option<ExprId>,
    conflicts: BTreeMap<Span, Diagnostic>,
    /// Whether errors are only warnings, since no check evaluates the formula.
    is_lenient: bool,

    depth: usize,
    stack_start: usize,
    stack_bytes: usize,
    /// The first expression that lay too deep.
    too_deep: Option<ExprId>,
    next_poll: usize,
    leased: usize,
    leases: Vec<Lease>,
    halt: Option<Halt>,
}

impl Flow<'_> {
    /// Counts a step, and says whether inference may go on.
    fn spend(&mut self) -> bool {
        self.lattice.steps += 1;
        if self.lattice.steps >= self.next_poll && self.halt.is_none() {
            self.halt = self.poll().err();
        }
        self.halt.is_none()
    }

    #[inline(never)]
    fn poll(&mut self) -> Result<(), Halt> {
        self.next_poll = self.lattice.steps + STEPS_PER_POLL;
        self.meter.poll().map_err(Halt::Stopped)?;
        let bytes = self.lattice.bytes + self.scopes.bytes() + self.calls.bytes();
        if bytes > self.leased {
            self.leases.push(self.meter.lease(bytes - self.leased).map_err(Halt::Stopped)?);
            self.leased = bytes;
        }
        if self.lattice.steps > limits::STEPS { Err(Halt::TooLong) } else { Ok(()) }
    }

    /// Whether the stack has room for one more level. Half of it is for the caller, and for the work on deep types.
    fn has_room(&self) -> bool {
        self.depth < self.stack_bytes / BYTES_PER_LEVEL
            && stack_position().abs_diff(self.stack_start) < self.stack_bytes / 2
    }

    /// The type of an expression that cannot be followed. If it could assign, nothing is known of any variable.
    #[inline(never)]
    fn give_up(&mut self, expr: ExprId, mode: Mode) -> Ty {
        self.too_deep.get_or_insert(expr);
        if matches!(mode, Mode::Init | Mode::Next) && self.halt.is_none() {
            self.lattice.steps += self.variables.len();
            (0..self.variables.len() as u32).for_each(|variable| self.assign(VarId(variable), expr, Ty::ANY));
        }
        Ty::ANY
    }

    fn assign(&mut self, variable: VarId, assignment: ExprId, ty: Ty) {
        let variable = &mut self.variables[variable.0 as usize];
        let wider = self.lattice.join(variable.ty, ty);
        if wider != variable.ty {
            (variable.ty, self.has_grown) = (wider, true);
            variable.history.push((assignment, ty));
        }
    }

    fn is_built_in(&self, span: Span) -> bool {
        self.sources[span.file].built_in
    }

    /// Runs `turn` until it says that nothing has grown, and then once more if this pass looks at the result.
    fn settle(&mut self, turn: &mut dyn FnMut(&mut Self) -> bool) {
        let pass = core::mem::replace(&mut self.pass, Pass::Settle);
        while turn(self) && self.spend() {}
        self.pass = pass;
        if pass != Pass::Settle {
            turn(self);
        }
    }
}
