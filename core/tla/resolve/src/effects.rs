//! Rewrites the tree so that both evaluators repeat an effect just where TLC does.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;

use hashbrown::{HashMap, HashSet};

use crate::levels::Levels;
use crate::{Builtin, DefId, Effect, ExprId, ExprKind, Level, Local, LocalId, Native, Spec, graph};

impl Spec {
    /// The strongest effect that each definition can have, by `DefId`. `visit` may change a definition first.
    fn effects(&mut self, mut visit: impl FnMut(&mut Spec, DefId, bool, &[Effect])) -> Vec<Effect> {
        let mut effects = vec![Effect::None; self.defs.len()];
        for component in graph::components(self) {
            component.defs.iter().for_each(|&def| visit(self, def, component.recursive, &effects));
            let each = component.defs.iter().map(|&def| self.effect(self[def].body, &effects));
            let effect = each.max().unwrap_or(Effect::None);
            component.defs.iter().for_each(|def| effects[def.0 as usize] = effect);
        }
        effects
    }

    fn effect(&self, root: ExprId, effects: &[Effect]) -> Effect {
        let (mut effect, mut waiting) = (Effect::None, vec![root]);
        while let Some(expr) = waiting.pop() {
            match self[expr].kind {
                ExprKind::Builtin(Builtin::Native(Native::Fixed), _) => continue,
                // A constant that reads a file is evaluated once, like one that draws.
                ExprKind::Builtin(Builtin::Native(Native::Afresh), _) => effect = effect.max(Effect::Draw),
                ExprKind::Builtin(Builtin::Native(native), _) => effect = effect.max(native.effect()),
                ExprKind::Call(def, _) => effect = effect.max(effects[def.0 as usize]),
                _ => {}
            }
            // Bounds that share a set would otherwise double the work at each level of nesting.
            let mut last = None;
            self[expr]
                .kind
                .for_each_child(|child| waiting.extend((last.replace(child) != Some(child)).then_some(child)));
        }
        effect
    }

    /// The built-in operator that is the whole body of `def`.
    fn builtin_of(&self, def: DefId) -> Option<Builtin> {
        match self[self[def].body].kind {
            ExprKind::Builtin(builtin, _) => Some(builtin),
            _ => None,
        }
    }

    /// Whether `root` binds all the locals and LET definitions that it mentions.
    fn is_closed(&self, root: ExprId) -> bool {
        let (mut locals, mut defs, mut roots) = (HashSet::new(), HashSet::new(), vec![root]);
        while let Some(root) = roots.pop() {
            for expr in self.subexpressions(root) {
                let kind = &self[expr].kind;
                locals.extend(kind.binder().iter().flat_map(|it| it.0).flat_map(|it| it.pattern.locals()).copied());
                match kind {
                    ExprKind::Lambda(params, _) => locals.extend(params.iter().copied()),
                    ExprKind::Except(_, updates) => locals.extend(updates.iter().map(|update| update.at)),
                    ExprKind::Let(inner, _) => {
                        defs.extend(inner.iter().copied());
                        locals.extend(inner.iter().flat_map(|&def| &self[def].params).copied());
                        roots.extend(inner.iter().map(|&def| self[def].body));
                    }
                    ExprKind::Local(local, _) if !locals.contains(local) => return false,
                    ExprKind::Call(def, _) if self[*def].local && !defs.contains(def) => return false,
                    _ => {}
                }
            }
        }
        true
    }

    /// `value`, with draws that depend on nothing but where it stands and `key`.
    fn fixed(&mut self, value: ExprId, key: Option<ExprId>) -> ExprId {
        let site = self.add_expr_at(ExprKind::Int(value.0.into()), value);
        let key = self.add_expr_at(ExprKind::Builtin(Builtin::Tuple, [site].into_iter().chain(key).collect()), value);
        self.add_expr_at(ExprKind::Builtin(Builtin::Native(Native::Fixed), Box::new([key, value])), value)
    }
}

pub(crate) fn prepare(spec: &mut Spec) {
    add_model_values(spec);
    let mut called = vec![false; spec.defs.len()];
    for expr in &spec.exprs {
        if let ExprKind::Call(def, _) = expr.kind {
            called[def.0 as usize] = true;
        }
    }
    let bodies = spec.def_ids().filter(|def| called[def.0 as usize]).map(|def| spec[def].body);
    let used: Vec<_> = bodies
        .flat_map(|body| spec.subexpressions(body))
        .filter_map(|expr| match spec[expr].kind {
            ExprKind::Builtin(Builtin::Native(native), _) => Some((expr, native)),
            _ => None,
        })
        .collect();
    let changes_files = used.iter().any(|(_, native)| native.changes_files());
    for &(read, _) in used.iter().filter(|(_, native)| changes_files && native.reads_files()) {
        let ExprKind::Builtin(builtin, mut args) = spec[read].kind.clone() else { continue };
        args[0] = spec.add_expr_at(ExprKind::Builtin(Builtin::Native(Native::Afresh), Box::new([args[0]])), args[0]);
        spec.exprs[read.0 as usize].kind = ExprKind::Builtin(builtin, args);
    }
    if used.iter().any(|(_, native)| native.effect() != Effect::None) {
        let effects = fix_constants(spec);
        evaluate_at_each_use(spec, &effects);
    }
}

/// `TLCModelValue("a")` makes a model value that the configuration need not name.
fn add_model_values(spec: &mut Spec) {
    for expr in &spec.exprs {
        if let ExprKind::Call(def, args) = &expr.kind
            && spec.builtin_of(*def) == Some(Builtin::Native(Native::ModelValue))
            && let Some(&ExprKind::String(name)) = args.last().map(|&name| &spec[name].kind)
            && !spec.model_values.contains(&spec[name])
        {
            spec.model_values.push(spec[name].clone());
        }
    }
}

/// TLC evaluates a constant definition once, and likewise a constant under `TLCEval` or `TLCCache`. Gives the effects that
/// the definitions still have.
fn fix_constants(spec: &mut Spec) -> Vec<Effect> {
    let mut levels = Levels::new(spec, HashMap::new());
    let effects = spec.effects(|spec, def, recursive, effects| {
        let body = spec[def].body;
        for expr in spec.subexpressions(body).collect::<Vec<_>>() {
            fix_argument(spec, &mut levels, expr, effects);
        }
        let is_plain = !recursive && !spec[def].local && spec[def].params.is_empty();
        if is_plain && is_constant_draw(spec, &mut levels, body, effects) {
            spec.def_mut(def).body = spec.fixed(body, None);
        }
    });
    // An assumption is in no definition.
    for expr in 0..spec.exprs.len() as u32 {
        fix_argument(spec, &mut levels, ExprId(expr), &effects);
    }
    effects
}

fn is_constant_draw(spec: &Spec, levels: &mut Levels, expr: ExprId, effects: &[Effect]) -> bool {
    spec.effect(expr, effects) == Effect::Draw && levels.of(spec, expr) == Level::Constant
}

fn fix_argument(spec: &mut Spec, levels: &mut Levels, expr: ExprId, effects: &[Effect]) {
    let ExprKind::Call(callee, ref args) = spec[expr].kind else { return };
    let at = spec[callee].instance_params as usize;
    if spec.builtin_of(callee) == Some(Builtin::Eval)
        && let (Some(&value), key) = (args.get(at), args.get(at + 1).copied())
        && is_constant_draw(spec, levels, value, effects)
        && (key.is_some() || spec.is_closed(value))
    {
        let mut args = args.clone();
        args[at] = spec.fixed(value, key);
        spec.exprs[expr.0 as usize].kind = ExprKind::Call(callee, args);
    }
}

/// An evaluator remembers the value of a definition without parameters, so one with effects gets a parameter. It is
/// unused, and hidden as that of an instance is.
fn evaluate_at_each_use(spec: &mut Spec, effects: &[Effect]) {
    let mut changed = vec![false; spec.defs.len()];
    for ((def, effect), changed) in spec.defs.iter_mut().zip(effects).zip(&mut changed) {
        if *effect != Effect::None && !def.local && def.params.is_empty() {
            def.params.push(LocalId(spec.locals.len() as u32));
            spec.locals.push(Local { name: "_".into(), span: def.span, arity: 0, primed: false });
            (def.instance_params, *changed) = (1, true);
        }
    }
    for expr in (0..spec.exprs.len() as u32).map(ExprId) {
        if let ExprKind::Call(def, _) = spec[expr].kind
            && changed[def.0 as usize]
        {
            let unused = spec.add_expr_at(ExprKind::Bool(true), expr);
            spec.exprs[expr.0 as usize].kind = ExprKind::Call(def, Box::new([unused]));
        }
    }
}
