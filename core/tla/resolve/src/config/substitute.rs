//! A replacement is written in the root module, but may take the place of a definition inside an instance. If the root
//! and the instantiated module share a declaration, the replacement means there what the instance substitutes for it.

use alloc::vec::Vec;

use hashbrown::{HashMap, HashSet};

use super::Configurer;
use crate::resolver::{ROOT, Symbol};
use crate::{DefId, ExprId, ExprKind, InstanceId, LocalId, MappedId, Spec, VarId};

/// Copies definitions of the root into one instance.
#[derive(Default)]
struct Copier {
    variables: HashMap<VarId, (MappedId, DefId)>,
    /// For a constant its substitution, and for any other definition its copy.
    defs: HashMap<DefId, DefId>,
    exprs: HashMap<ExprId, ExprId>,
}

impl Configurer<'_, '_> {
    /// `replaced` are the definitions that have just been given a body from the root.
    pub(super) fn substitute_in(&mut self, replaced: &[DefId]) {
        for &def in replaced {
            let (resolver, mut copier) = (&mut *self.resolver, Copier::default());
            let context = resolver.facts(def).context;
            // The substitutions of the enclosing instances apply too, and the innermost wins.
            let lineage = core::iter::successors(Some(context), |&it| Some(resolver.contexts[it].parent));
            for context in lineage.take_while(|&context| context != ROOT) {
                for (name, inner) in &resolver.contexts[context].parameters {
                    let spec = &resolver.spec;
                    match (resolver.contexts[ROOT].parameters.get(name), inner) {
                        (Some(&Symbol::Variable(var)), &Symbol::Mapped(mapped, value))
                            if spec[var].span == spec[value].span =>
                        {
                            copier.variables.entry(var).or_insert((mapped, value));
                        }
                        (Some(&Symbol::Constant(constant)), &Symbol::Constant(value))
                            if spec[constant].span == spec[value].span =>
                        {
                            copier.defs.entry(constant).or_insert(value);
                        }
                        _ => {}
                    }
                }
            }
            if !copier.variables.is_empty() || !copier.defs.is_empty() {
                copier.run(&mut resolver.spec, def, resolver.contexts[context].instance);
            }
        }
    }
}

impl Copier {
    /// The copies go into a LET around the body of `def`, where the parameters of its instances are in scope.
    fn run(mut self, spec: &mut Spec, def: DefId, instance: InstanceId) {
        let affected = self.affected(spec, def);
        if !affected.contains(&def) {
            return;
        }
        let mut outermost = Vec::new();
        for &original in &affected {
            let copy = spec.add_def(crate::Def { local: true, ..spec[original].clone() });
            self.defs.insert(original, copy);
            outermost.extend((!spec[original].local || original == def).then_some(copy));
        }
        for &original in &affected {
            let body = self.copy(spec, spec[original].body, instance);
            spec.def_mut(self.defs[&original]).body = body;
        }
        let (place, params) = (spec[def].body, spec[def].params.clone());
        let args = mentions(spec, &params, place).collect();
        let call = spec.add_expr_at(ExprKind::Call(self.defs[&def], args), place);
        spec.def_mut(def).body = spec.add_expr_at(ExprKind::Let(outermost.into(), call), place);
    }

    /// The definitions that `def` reaches and that depend on something substituted, with all that their LETs define.
    fn affected(&self, spec: &Spec, def: DefId) -> Vec<DefId> {
        let (mut reached, mut seen) = (alloc::vec![def], HashSet::<DefId>::from([def]));
        let (mut users, mut affected): (HashMap<DefId, Vec<DefId>>, Vec<DefId>) = Default::default();
        while let Some(user) = reached.pop() {
            for expr in spec.subexpressions(spec[user].body) {
                let used = match &spec[expr].kind {
                    ExprKind::Var(var) if self.variables.contains_key(var) => None,
                    ExprKind::Call(callee, _) if self.defs.contains_key(callee) => None,
                    ExprKind::Call(callee, _) => Some(core::slice::from_ref(callee)),
                    ExprKind::Let(defs, _) => {
                        users.entry(user).or_default().extend(defs);
                        Some(&**defs)
                    }
                    _ => continue,
                };
                affected.extend(used.is_none().then_some(user));
                for &used in used.unwrap_or_default() {
                    users.entry(used).or_default().push(user);
                    reached.extend(seen.insert(used).then_some(used));
                }
            }
        }
        let mut found = Vec::new();
        while let Some(next) = affected.pop() {
            if seen.remove(&next) {
                found.push(next);
                affected.extend(users.get(&next).into_iter().flatten());
            }
        }
        found
    }

    fn copy(&mut self, spec: &mut Spec, root: ExprId, instance: InstanceId) -> ExprId {
        let originals: Vec<_> = spec.subexpressions(root).collect();
        for original in originals.into_iter().rev() {
            let crate::Expr { mut kind, span, instance: own } = spec[original].clone();
            kind.for_each_child_mut(|child| *child = self.exprs[child]);
            match &mut kind {
                ExprKind::Var(var) => {
                    if let Some(&(var, value)) = self.variables.get(var) {
                        let value = call(spec, value, &[], original);
                        kind = ExprKind::Mapped { var, value: spec.add_expr_at(value, original) };
                    }
                }
                ExprKind::Call(callee, args) => {
                    if let Some(&copy) = self.defs.get(callee) {
                        kind = call(spec, copy, args, original);
                    }
                }
                ExprKind::Let(defs, _) => {
                    defs.iter_mut().for_each(|def| *def = self.defs.get(def).copied().unwrap_or(*def))
                }
                _ => {}
            }
            let copy = spec.add_expr(kind, span, if own == InstanceId(0) { instance } else { own });
            self.exprs.insert(original, copy);
        }
        self.exprs[&root]
    }
}

fn mentions(spec: &mut Spec, locals: &[LocalId], place: ExprId) -> impl Iterator<Item = ExprId> {
    locals.iter().map(move |&local| spec.add_expr_at(ExprKind::Local(local, [].into()), place))
}

/// A call that passes on the leading parameters for which `args` has nothing.
fn call(spec: &mut Spec, def: DefId, args: &[ExprId], place: ExprId) -> ExprKind {
    let passed = spec[def].params[..spec[def].params.len() - args.len()].to_vec();
    ExprKind::Call(def, mentions(spec, &passed, place).chain(args.iter().copied()).collect())
}
