//! Looks through definitions, arguments and LETs at a part of a formula, and makes that part a closed expression.

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::vec::Vec;

use crate::{Bound, DefId, ExprId, ExprKind, Spec};

/// What was passed on the way to a part.
enum Layer {
    Let(Box<[DefId]>),
    Call(DefId, Box<[ExprId]>),
    Forall(Box<[Bound]>),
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
            ExprKind::Call(def, args) => Some(self.inside(Layer::Call(*def, args.clone()), spec[*def].body)),
            ExprKind::Local(local, args) => {
                let binding = self.layers().enumerate().find_map(|(passed, it)| match &it.layer {
                    Layer::Call(def, args) => {
                        spec[*def].params.iter().position(|param| param == local).map(|at| (passed, args[at], it))
                    }
                    _ => None,
                });
                let (passed, arg, call) = binding.filter(|_| args.is_empty())?;
                // The layers in between mean nothing to the argument. But it has to stay under a quantifier among them,
                // whose set may be empty, and it can only if they bind nothing anew.
                let mut between = self.layers().take(passed + 1);
                if !between.clone().any(|it| matches!(it.layer, Layer::Forall(_))) {
                    return Some(Part { expr: arg, around: call.outer.clone() });
                }
                let rebinds = |it: &Surroundings| {
                    core::iter::successors(call.outer.as_deref(), |it| it.outer.as_deref())
                        .any(|outer| same_binder(&outer.layer, &it.layer, spec))
                };
                (!between.any(rebinds)).then(|| self.operand(arg))
            }
            _ => None,
        }
    }

    /// An expression that means this part and mentions nothing that it does not bind.
    pub fn close(&self, spec: &mut Spec) -> ExprId {
        self.layers().fold(self.expr, |inner, Surroundings { layer, place, .. }| match layer {
            Layer::Let(defs) => spec.add_expr_at(ExprKind::Let(defs.clone(), inner), *place),
            Layer::Forall(bounds) => spec.add_expr_at(ExprKind::Forall(bounds.clone(), inner), *place),
            Layer::Call(def, args) => spec.bind(spec[*def].params.clone(), inner, Vec::from(&**args), *place),
        })
    }
}

fn same_binder(a: &Layer, b: &Layer, spec: &Spec) -> bool {
    match (a, b) {
        (Layer::Let(a), Layer::Let(b)) => a == b,
        (Layer::Call(a, _), Layer::Call(b, _)) => spec[*a].params.iter().any(|param| spec[*b].params.contains(param)),
        (Layer::Forall(a), Layer::Forall(b)) => a[0].pattern.locals() == b[0].pattern.locals(),
        _ => false,
    }
}
