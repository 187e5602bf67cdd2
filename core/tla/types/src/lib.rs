//! Infers the types of a TLA+ spec, and finds their conflicts. `docs/types.md` is the manual.
//!
//! TLA+ is untyped, so nothing is unified. The spec is run on types in place of values, until no variable gains a new
//! one. An operator is run once for each list of argument types, which makes it as polymorphic as its text allows.
//! Whatever value an expression takes in a reachable state or step has the expression's type.

#![no_std]

extern crate alloc;

mod export;
mod flow;
mod lattice;
pub mod limits;
mod notation;

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;

use hashbrown::HashMap;
use ravel_base::{Diagnostic, Meter, Sources, Stop};
use ravel_tla_resolve::{DefId, ExprId, LocalId, Model, Spec, VarId};

use self::export::{Exporter, Names};
use self::lattice::{Lattice, Ty};
pub use self::notation::Type;

/// What inference has found. Each question takes the spec that it ran on.
pub struct Types {
    /// The conflicts, in the order of their places.
    pub diagnostics: Vec<Diagnostic>,
    /// Why inference ended early. Every type is then [`Type::Any`], and conflicts may have been missed.
    pub halt: Option<Halt>,
    lattice: Lattice,
    names: Names,
    variables: Vec<Ty>,
    seen: Seen,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    Stopped(Stop),
    /// It took more than [`limits::STEPS`].
    TooLong,
}

/// What all the uses of each thing have together. Absent where there was none.
#[derive(Default)]
struct Seen {
    exprs: Vec<Option<Ty>>,
    locals: Vec<Option<Ty>>,
    results: Vec<Option<Ty>>,
    /// For an operator parameter, the arguments. Its result is in `locals`.
    operands: HashMap<LocalId, Vec<Ty>>,
}

/// Works from the model's formulas and a `TypeOK`. Without a behaviour, it takes `Spec`, `Init` and `Next` by name.
pub fn infer(model: &Model, sources: &Sources, meter: &Arc<Meter>) -> Types {
    flow::run(model, sources, meter)
}

impl Types {
    pub fn variable(&self, spec: &Spec, variable: VarId) -> Type {
        self.export(spec, self.variables.get(variable.0 as usize).copied())
    }

    pub fn expression(&self, spec: &Spec, expr: ExprId) -> Type {
        self.export(spec, self.seen.exprs.get(expr.0 as usize).copied().flatten())
    }

    /// A parameter, a bound name or an `@`.
    pub fn local(&self, spec: &Spec, local: LocalId) -> Type {
        let result = self.export(spec, self.seen.locals.get(local.0 as usize).copied().flatten());
        let operand = |at| self.export(spec, self.seen.operands.get(&local).and_then(|all| all.get(at).copied()));
        match spec[local].arity as usize {
            0 => result,
            arity => Type::Operator((0..arity).map(operand).collect(), Box::new(result)),
        }
    }

    /// With parameters, a [`Type::Operator`] that covers all its calls. Those of enclosing instances are left out.
    pub fn definition(&self, spec: &Spec, def: DefId) -> Type {
        let result = self.export(spec, self.seen.results.get(def.0 as usize).copied().flatten());
        match spec[def].params.get(spec[def].instance_params as usize..).unwrap_or_default() {
            [] => result,
            params => Type::Operator(params.iter().map(|&param| self.local(spec, param)).collect(), Box::new(result)),
        }
    }

    fn export(&self, spec: &Spec, ty: Option<Ty>) -> Type {
        let exporter = Exporter { lattice: &self.lattice, names: &self.names, spec };
        ty.filter(|_| self.halt.is_none()).map_or(Type::Any, |ty| exporter.export(ty))
    }
}
