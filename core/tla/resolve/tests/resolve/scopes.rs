//! Checks the promises that `tree.rs` and `model.rs` make about scope and arity.

use ravel_tla_resolve::{Builtin, DefId, ExprId, ExprKind, LocalId, Model, Spec};

struct Checker<'a> {
    spec: &'a Spec,
    locals: Vec<LocalId>,
    defs: Vec<DefId>,
}

/// Panics if a top-level definition or a formula of the model mentions what is not in scope.
pub fn check(model: &Model) {
    let spec = &model.spec;
    let mut checker = Checker { spec, locals: Vec::new(), defs: Vec::new() };
    for def in spec.defs.iter().filter(|def| !def.local) {
        checker.under(&def.params, def.body);
    }
    let lists = [
        &model.assumptions,
        &model.invariants,
        &model.initial_properties,
        &model.action_properties,
        &model.temporal_properties,
        &model.constraints,
        &model.action_constraints,
    ];
    let steps = model.behavior.iter().flat_map(|it| [&it.init, &it.next]);
    let fairness = model.behavior.iter().flat_map(|it| it.fairness.iter().copied());
    for expr in lists.into_iter().flatten().chain(steps).map(|named| named.expr).chain(fairness) {
        checker.expr(expr, 0);
    }
}

impl Checker<'_> {
    fn under(&mut self, locals: &[LocalId], body: ExprId) {
        self.locals.extend(locals);
        self.expr(body, 0);
        self.locals.truncate(self.locals.len() - locals.len());
    }

    fn expr(&mut self, expr: ExprId, arity: u32) {
        let spec = self.spec;
        let (kind, span) = (&spec[expr].kind, spec[expr].span);
        let own_arity = match kind {
            ExprKind::Lambda(params, _) => params.len() as u32,
            ExprKind::Local(local, args) => spec[*local].arity - args.len() as u32,
            _ => 0,
        };
        assert_eq!(own_arity, arity, "the arity of {kind:?} at {span:?}");
        if let Some((bounds, body)) = kind.binder() {
            bounds.iter().filter_map(|bound| bound.set).for_each(|set| self.expr(set, 0));
            return self.under(&bounds.iter().flat_map(|it| it.pattern.locals()).copied().collect::<Vec<_>>(), body);
        }
        match kind {
            ExprKind::Local(local, args) => {
                assert!(self.locals.contains(local), "{} is not in scope at {span:?}", spec[*local].name);
                args.iter().for_each(|&arg| self.expr(arg, 0));
            }
            ExprKind::Call(def, args) => {
                assert!(
                    !spec[*def].local || self.defs.contains(def),
                    "{} is not in scope at {span:?}",
                    spec[*def].name
                );
                assert_eq!(args.len(), spec[*def].params.len(), "the arguments of {} at {span:?}", spec[*def].name);
                args.iter().zip(&spec[*def].params).for_each(|(&arg, &param)| self.expr(arg, spec[param].arity));
            }
            ExprKind::Builtin(builtin, args) => {
                for (index, &arg) in args.iter().enumerate() {
                    let arity = match (builtin, index) {
                        (Builtin::Fold, 0) => 2,
                        (Builtin::SelectSeq, 1) => 1,
                        _ => 0,
                    };
                    self.expr(arg, arity);
                }
            }
            ExprKind::Lambda(locals, body) | ExprKind::TemporalQuantifier { locals, body, .. } => {
                self.under(locals, *body)
            }
            ExprKind::Let(defs, body) => {
                self.defs.extend(defs);
                for &def in defs {
                    assert!(spec[def].local, "{} is in a LET", spec[def].name);
                    self.under(&spec[def].params, spec[def].body);
                }
                self.expr(*body, 0);
                self.defs.truncate(self.defs.len() - defs.len());
            }
            ExprKind::Except(function, updates) => {
                self.expr(*function, 0);
                for update in updates {
                    update.path.iter().for_each(|&key| self.expr(key, 0));
                    self.under(&[update.at], update.value);
                }
            }
            _ => kind.for_each_child(|child| self.expr(child, 0)),
        }
    }
}
