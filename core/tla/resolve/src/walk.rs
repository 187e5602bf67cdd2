//! Ways to build and to visit the tree.

use alloc::vec;
use alloc::vec::Vec;

use ravel_base::Span;

use crate::{Bound, Def, DefId, Expr, ExprId, ExprKind, InstanceId, LocalId, Pattern, Spec};

impl Pattern {
    pub fn locals(&self) -> &[LocalId] {
        match self {
            Pattern::One(local) => core::slice::from_ref(local),
            Pattern::Tuple(locals) => locals,
        }
    }
}

/// One traversal serves both shared and mutable access.
macro_rules! children {
    ($kind:expr, $visit:ident, $($mutable:tt)?) => {
        match $kind {
            ExprKind::Bool(_)
            | ExprKind::Int(_)
            | ExprKind::Number
            | ExprKind::String(_)
            | ExprKind::ModelValue(_)
            | ExprKind::Var(_)
            | ExprKind::Opaque => {}
            ExprKind::Mapped { value: body, .. }
            | ExprKind::Lambda(_, body)
            | ExprKind::Let(_, body)
            | ExprKind::TemporalQuantifier { body, .. } => $visit(body),
            ExprKind::Local(_, args) | ExprKind::Call(_, args) | ExprKind::Builtin(_, args) => {
                args.into_iter().for_each($visit);
            }
            ExprKind::If(condition, then, otherwise) => [condition, then, otherwise].into_iter().for_each($visit),
            ExprKind::Case { arms, other } => {
                arms.into_iter().flat_map(|(guard, value)| [guard, value]).chain(other).for_each($visit);
            }
            ExprKind::Forall(bounds, body)
            | ExprKind::Exists(bounds, body)
            | ExprKind::Map(bounds, body)
            | ExprKind::Function(bounds, body) => {
                bounds.into_iter().flat_map(|bound| &$($mutable)? bound.set).chain([body]).for_each($visit);
            }
            ExprKind::Choose(Bound { set, .. }, body) | ExprKind::Filter(Bound { set, .. }, body) => {
                set.into_iter().chain([body]).for_each($visit);
            }
            ExprKind::Record(fields) | ExprKind::RecordSet(fields) => {
                fields.into_iter().map(|(_, value)| value).for_each($visit);
            }
            ExprKind::Except(function, updates) => {
                $visit(function);
                for update in updates {
                    for key in &$($mutable)? update.path {
                        $visit(key);
                    }
                    $visit(&$($mutable)? update.value);
                }
            }
        }
    };
}

impl ExprKind {
    /// Visits each direct subexpression. The bodies of definitions, also those of a LET, are not among them.
    pub fn for_each_child(&self, mut visit: impl FnMut(ExprId)) {
        let mut visit = |child: &ExprId| visit(*child);
        children!(self, visit,);
    }

    pub(crate) fn for_each_child_mut(&mut self, mut visit: impl FnMut(&mut ExprId)) {
        children!(self, visit, mut);
    }

    /// The bounds and the body of a quantifier, CHOOSE, or a set or function constructor.
    pub fn binder(&self) -> Option<(&[Bound], ExprId)> {
        match self {
            ExprKind::Forall(bounds, body)
            | ExprKind::Exists(bounds, body)
            | ExprKind::Map(bounds, body)
            | ExprKind::Function(bounds, body) => Some((bounds, *body)),
            ExprKind::Choose(bound, body) | ExprKind::Filter(bound, body) => {
                Some((core::slice::from_ref(bound), *body))
            }
            _ => None,
        }
    }
}

/// The sets of a binder, with one that several bounds share given once.
pub(crate) fn sets(bounds: &[Bound]) -> Vec<ExprId> {
    let mut sets: Vec<_> = bounds.iter().filter_map(|bound| bound.set).collect();
    sets.dedup();
    sets
}

impl Spec {
    pub(crate) fn add_expr(&mut self, kind: ExprKind, span: Span, instance: InstanceId) -> ExprId {
        self.exprs.push(Expr { kind, span, instance });
        ExprId(self.exprs.len() as u32 - 1)
    }

    /// An expression that stands where `place` does.
    pub fn add_expr_at(&mut self, kind: ExprKind, place: ExprId) -> ExprId {
        self.add_expr(kind, self[place].span, self[place].instance)
    }

    pub fn add_def(&mut self, def: Def) -> DefId {
        self.defs.push(def);
        DefId(self.defs.len() as u32 - 1)
    }

    pub(crate) fn def_mut(&mut self, def: DefId) -> &mut Def {
        &mut self.defs[def.0 as usize]
    }

    pub fn def_ids(&self) -> impl Iterator<Item = DefId> + use<> {
        (0..self.defs.len() as u32).map(DefId)
    }

    /// `LET hidden(params) == body IN hidden(args)`
    pub fn bind(&mut self, params: Vec<LocalId>, body: ExprId, args: Vec<ExprId>, place: ExprId) -> ExprId {
        let span = self[body].span;
        let kind = crate::DefKind::Hidden;
        let def = Def { name: "".into(), span, kind, params, instance_params: 0, body, local: true, recursive: false };
        let def = self.add_def(def);
        let call = self.add_expr_at(ExprKind::Call(def, args.into()), place);
        self.add_expr_at(ExprKind::Let([def].into(), call), place)
    }

    /// `root` and all its subexpressions, each before its own. Calls are not followed.
    pub fn subexpressions(&self, root: ExprId) -> impl Iterator<Item = ExprId> {
        let mut waiting = vec![root];
        core::iter::from_fn(move || {
            let expr = waiting.pop()?;
            let mut last = None;
            // Bounds that share a set would otherwise double the work at each level of nesting.
            self[expr]
                .kind
                .for_each_child(|child| waiting.extend((last.replace(child) != Some(child)).then_some(child)));
            Some(expr)
        })
    }

    /// `root` and every definition that it calls, directly or not.
    pub fn reachable(&self, root: DefId) -> Vec<DefId> {
        let mut seen = hashbrown::HashSet::<DefId>::from([root]);
        let mut found = vec![root];
        let mut next = 0;
        while let Some(&def) = found.get(next) {
            found.extend(self.callees(def).filter(|&callee| seen.insert(callee)));
            next += 1;
        }
        found
    }

    pub fn callees(&self, def: DefId) -> impl Iterator<Item = DefId> {
        self.subexpressions(self[def].body).filter_map(|expr| match self[expr].kind {
            ExprKind::Call(callee, _) => Some(callee),
            _ => None,
        })
    }
}
