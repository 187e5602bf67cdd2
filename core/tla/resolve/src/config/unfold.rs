//! Looks through definitions, arguments and LETs at a part of a formula, and makes that part a closed expression.

use alloc::boxed::Box;
use alloc::rc::Rc;

use crate::{Bound, DefId, ExprId, ExprKind, LocalId, Spec};

/// What was passed on the way to a part.
enum Layer {
    Let(Box<[DefId]>),
    /// Parameters with their arguments.
    Call(Box<[LocalId]>, Box<[ExprId]>),
    Forall(Box<[Bound]>),
}

impl Layer {
    fn hides(&self, outer: &Layer) -> bool {
        match (self, outer) {
            (Layer::Let(a), Layer::Let(b)) => a.first() == b.first(),
            _ => self.locals().any(|local| outer.locals().any(|other| other == local)),
        }
    }

    fn locals(&self) -> impl Iterator<Item = LocalId> {
        let (params, bounds): (&[LocalId], &[Bound]) = match self {
            Layer::Let(_) => (&[], &[]),
            Layer::Call(params, _) => (params, &[]),
            Layer::Forall(bounds) => (&[], bounds),
        };
        params.iter().chain(bounds.iter().flat_map(|bound| bound.pattern.locals())).copied()
    }
}

struct Surroundings {
    layer: Layer,
    /// The expression that the layer comes from.
    place: ExprId,
    outer: Option<Rc<Surroundings>>,
}

/// A subexpression with all that gives its locals their meaning.
#[derive(Clone)]
pub struct Part {
    pub expr: ExprId,
    around: Option<Rc<Surroundings>>,
}

impl Part {
    pub fn new(expr: ExprId) -> Self {
        Self { expr, around: None }
    }

    /// A subexpression of this one, under no further binder.
    pub fn operand(&self, expr: ExprId) -> Self {
        Self { expr, around: self.around.clone() }
    }

    fn inside(&self, layer: Layer, expr: ExprId) -> Self {
        Self { expr, around: Some(Rc::new(Surroundings { layer, place: self.expr, outer: self.around.clone() })) }
    }

    /// The body of this quantifier. Its closed form holds for all values of the bounds.
    pub fn for_all(&self, bounds: &[Bound], body: ExprId) -> Self {
        self.inside(Layer::Forall(bounds.into()), body)
    }

    fn layers(&self) -> impl Iterator<Item = &Surroundings> + Clone {
        core::iter::successors(self.around.as_deref(), |layer| layer.outer.as_deref())
    }

    pub fn depth(&self) -> usize {
        self.layers().count()
    }

    pub fn is_quantified(&self) -> bool {
        self.layers().any(|it| matches!(it.layer, Layer::Forall(_)))
    }

    /// One step into a definition, an argument or a LET. Recursion is not followed.
    pub fn unfold(&self, spec: &Spec) -> Option<Part> {
        match &spec[self.expr].kind {
            ExprKind::Let(defs, body) => Some(self.inside(Layer::Let(defs.clone()), *body)),
            ExprKind::Call(def, _) if spec[*def].recursive => None,
            ExprKind::Call(def, args) if args.is_empty() => Some(self.operand(spec[*def].body)),
            ExprKind::Call(def, args) => {
                Some(self.inside(Layer::Call(spec[*def].params[..].into(), args.clone()), spec[*def].body))
            }
            ExprKind::Local(local, args) => self.unfold_parameter(spec, *local, args),
            _ => None,
        }
    }

    fn unfold_parameter(&self, spec: &Spec, mut param: LocalId, args: &[ExprId]) -> Option<Part> {
        let mut layers = self.layers().enumerate();
        loop {
            let (passed, arg, call) = layers.find_map(|(passed, it)| match &it.layer {
                Layer::Call(params, args) => {
                    params.iter().position(|&other| other == param).map(|at| (passed, args[at], it))
                }
                _ => None,
            })?;
            // The layers in between mean nothing to the argument. They have to stay if an operator's own arguments need
            // them, or for a quantifier, whose set may be empty. And they can stay only if they bind nothing anew.
            let mut between = self.layers().take(passed + 1);
            if args.is_empty() && !between.clone().any(|it| matches!(it.layer, Layer::Forall(_))) {
                return Some(Part { expr: arg, around: call.outer.clone() });
            }
            if between.any(|inner| self.layers().skip(passed + 1).any(|outer| inner.layer.hides(&outer.layer))) {
                return None;
            }
            match &spec[arg].kind {
                ExprKind::Lambda(params, body) => {
                    return Some(self.inside(Layer::Call(params.clone(), args.into()), *body));
                }
                ExprKind::Local(operator, _) if !args.is_empty() => param = *operator,
                _ => return Some(self.operand(arg)),
            }
        }
    }

    /// An expression that means this part and mentions nothing that it does not bind.
    pub fn close(&self, spec: &mut Spec) -> ExprId {
        self.layers().fold(self.expr, |inner, Surroundings { layer, place, .. }| match layer {
            Layer::Let(defs) => spec.add_expr_at(ExprKind::Let(defs.clone(), inner), *place),
            Layer::Forall(bounds) => spec.add_expr_at(ExprKind::Forall(bounds.clone(), inner), *place),
            Layer::Call(params, args) => spec.bind(params.to_vec(), inner, args.to_vec(), *place),
        })
    }
}
