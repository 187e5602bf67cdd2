//! Finds the place that gave an operand its type.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::Span;
use ravel_tla_resolve::{Builtin, DefKind, ExprId, ExprKind};

use super::Flow;
use crate::lattice::{Lattice, Ty};

/// The most definitions, arguments and entries that are followed back.
const HOPS: usize = 64;

/// Where a local has its value from.
#[derive(Clone, Copy, Debug)]
pub enum Giver {
    Argument(ExprId),
    /// An element of this set, or one item of it.
    Element(ExprId, Option<Ty>),
    Entry(ExprId, Ty),
}

/// A step from a value to a part of it.
#[derive(Clone, Copy)]
enum Part {
    Element,
    Entry(Ty),
}

pub struct Blame {
    pub span: Span,
    pub message: String,
    /// Whether the operand is a variable, or an entry that no literal picks, as in `f[p]`.
    pub is_state: bool,
}

impl Flow<'_> {
    /// The earliest place that gives `operand` a type that `is_culprit` accepts, if that is not the operand itself.
    pub fn blame(&mut self, operand: ExprId, is_culprit: &dyn Fn(&mut Lattice, Ty) -> bool) -> Option<Blame> {
        let (spec, mut expr, mut parts, mut last) = (self.spec, operand, Vec::new(), None);
        let mut is_state = true;
        for _ in 0..HOPS {
            let giver = match (self.as_builtin(expr), &spec[expr].kind) {
                (Some((Builtin::Prime, &[inner])), _) | (_, &ExprKind::Mapped { value: inner, .. }) => {
                    Giver::Argument(inner)
                }
                (Some((Builtin::Apply, &[function, key])), _) => Giver::Entry(function, self.latest[key.0 as usize]),
                (Some((Builtin::Head, &[list])), _) => Giver::Entry(list, Ty::INT),
                (_, ExprKind::Local(local, args))
                    if let (Some(giver), []) = (self.givers[local.0 as usize], &**args) =>
                {
                    giver
                }
                (None, &ExprKind::Call(def, _)) if spec[def].params.is_empty() && !self.is_built_in(spec[def].span) => {
                    // An open constant has no body to show.
                    if spec[def].kind == DefKind::Constant && matches!(spec[spec[def].body].kind, ExprKind::Opaque) {
                        break;
                    }
                    Giver::Argument(spec[def].body)
                }
                (_, &ExprKind::Var(variable)) => {
                    let history = self.variables[variable.0 as usize].history.clone();
                    let (assignment, ty) = history.into_iter().find(|&(_, ty)| {
                        let part = self.part(ty, &parts);
                        is_culprit(&mut self.lattice, part)
                    })?;
                    let message = format!("`{}` gets a value of type {} here", spec[variable].name, self.text(ty));
                    return Some(Blame { span: spec[assignment].span, message, is_state });
                }
                _ => break,
            };
            expr = match giver {
                Giver::Argument(arg) => arg,
                Giver::Element(set, item) => {
                    parts.extend(item.map(Part::Entry).into_iter().chain([Part::Element]));
                    is_state = false;
                    set
                }
                Giver::Entry(function, key) => {
                    parts.push(Part::Entry(key));
                    let whole = &self.lattice[self.latest[function.0 as usize]];
                    is_state &= whole.records.is_empty() && whole.tuples.is_empty();
                    function
                }
            };
            last = if self.is_built_in(spec[expr].span) { last } else { Some(expr) };
        }
        let (expr, own) = (last?, spec[operand].span);
        let span = spec[expr].span;
        let is_inside = span.file == own.file && own.start <= span.start && span.end <= own.end;
        let message = format!("it comes from here, with the type {}", self.text(self.latest[expr.0 as usize]));
        (!is_inside).then_some(Blame { span, message, is_state: false })
    }

    fn part(&mut self, whole: Ty, parts: &[Part]) -> Ty {
        parts.iter().rev().fold(whole, |ty, part| match *part {
            Part::Element => self.lattice.elements(ty).element,
            Part::Entry(key) => self.lattice.apply(ty, key),
        })
    }
}
