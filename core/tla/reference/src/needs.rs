//! Which parts of the [`crate::Context`] a search must keep up to date.

use alloc::vec;
use alloc::vec::Vec;

use ravel_tla_resolve::{Builtin, Effect, ExprId, ExprKind, Model, Native, Spec};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Needs {
    pub draws: bool,
    pub level: bool,
    /// The search's counts, or the clock.
    pub counts: bool,
    /// The registers, or `exit`.
    pub registers: bool,
    pub trace: bool,
    pub action: bool,
    /// Files are written or commands run.
    pub outside: bool,
}

/// What the formulas need that a search evaluates in its states and steps.
pub fn needs(model: &Model) -> Needs {
    let spec = &model.spec;
    let lists = [
        &model.invariants,
        &model.initial_properties,
        &model.action_properties,
        &model.temporal_properties,
        &model.constraints,
        &model.action_constraints,
        &model.possible,
    ];
    let behavior = model.behavior.iter();
    let named =
        lists.into_iter().flatten().chain(&model.view).chain(behavior.clone().flat_map(|it| [&it.init, &it.next]));
    let mut waiting: Vec<_> = named.map(|it| it.expr).chain(behavior.flat_map(|it| &it.fairness).copied()).collect();
    let (mut needs, mut seen) = (Needs::default(), vec![false; spec.exprs.len()]);
    while let Some(expr) = waiting.pop() {
        if core::mem::replace(&mut seen[expr.0 as usize], true) {
            continue;
        }
        match &spec[expr].kind {
            ExprKind::Builtin(Builtin::Native(Native::Fixed), args) => {
                waiting.push(args[0]);
                continue;
            }
            ExprKind::Builtin(Builtin::Native(native), _) => needs.add(*native),
            ExprKind::Call(def, args) => match (&spec[spec[*def].body].kind, args.last()) {
                (ExprKind::Builtin(Builtin::Native(Native::TlcGet), _), Some(&key)) => needs.add_key(spec, key),
                _ => waiting.push(spec[*def].body),
            },
            _ => {}
        }
        spec[expr].kind.for_each_child(|child| waiting.push(child));
    }
    needs
}

impl Needs {
    fn add(&mut self, native: Native) {
        match native {
            Native::TlcGet => (self.level, self.counts, self.registers, self.action) = (true, true, true, true),
            Native::TlcGetOr | Native::TlcSet => self.registers = true,
            Native::JavaTime => self.counts = true,
            Native::Trace => self.trace = true,
            Native::CounterExample => {}
            _ => match native.effect() {
                Effect::None => {}
                Effect::Draw => self.draws = true,
                Effect::Ambient => self.outside = true,
            },
        }
    }

    fn add_key(&mut self, spec: &Spec, mut key: ExprId) {
        // A register usually has a name.
        while let ExprKind::Call(def, _) = spec[key].kind
            && !spec[def].recursive
        {
            key = spec[def].body;
        }
        match spec[key].kind {
            ExprKind::Int(_) => self.registers = true,
            ExprKind::String(key) => match spec[key].as_str() {
                "level" => self.level = true,
                "action" => self.action = true,
                "distinct" | "generated" | "queue" | "diameter" | "duration" | "stats" => self.counts = true,
                "config" | "revision" | "spec" => {}
                _ => self.registers = true,
            },
            _ => self.add(Native::TlcGet),
        }
    }
}
