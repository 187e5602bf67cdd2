//! Bound identifiers, quantifiers and CHOOSE.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;

use super::Parser;
use crate::ast::{Bound, ExprKind, Quantifier};
use crate::token::{Kind, Op};

impl Parser<'_> {
    /// Whether `x, y \in` or `<<x, y>> \in` comes next.
    pub(super) fn at_bound(&self) -> bool {
        let tuple = self.peek() == Kind::OpenAngle;
        let mut ahead = usize::from(tuple);
        while self.peek_ahead(ahead) == Kind::Identifier {
            ahead += 1;
            if self.peek_ahead(ahead) != Kind::Comma {
                break;
            }
            ahead += 1;
        }
        let closed = if tuple { self.peek_ahead(ahead) == Kind::CloseAngle } else { ahead > 0 };
        closed && self.peek_ahead(ahead + usize::from(tuple)) == Kind::Op(Op::IN)
    }

    /// The names of a bound. With `several` there may be more than one outside a tuple.
    #[inline(never)]
    fn pattern(&mut self, several: bool) -> Bound {
        if self.peek() != Kind::OpenAngle {
            let names = if several { self.list(Self::identifier) } else { vec![self.identifier()] };
            return Bound { names, tuple: false, set: None };
        }
        let opener = self.bump();
        let names = if self.peek() == Kind::CloseAngle { Vec::new() } else { self.list(Self::identifier) };
        self.close(Kind::CloseAngle, opener);
        Bound { names, tuple: true, set: None }
    }

    /// `x, y \in S, <<a, b>> \in T`, or with `unbounded` also just `x, y`.
    pub(super) fn bounds(&mut self, mut unbounded: bool, form: &str) -> Vec<Bound> {
        self.list(|parser| {
            let mut bound = parser.pattern(true);
            if !unbounded || bound.tuple || parser.peek() == Kind::Op(Op::IN) || parser.at_word_in() {
                parser.expect(Kind::Op(Op::IN), form);
                bound.set = Some(parser.expression());
            }
            unbounded = false;
            bound
        })
    }

    fn at_word_in(&self) -> bool {
        self.text(self.token()).eq_ignore_ascii_case("in")
    }

    pub(super) fn quantified(&mut self, quantifier: Quantifier) -> ExprKind {
        let form = match quantifier {
            Quantifier::Forall => r"\A x \in S : formula",
            Quantifier::Exists => r"\E x \in S : formula",
            Quantifier::TemporalForall => r"\AA x : formula",
            Quantifier::TemporalExists => r"\EE x : formula",
        };
        self.bump();
        let bounds = match quantifier {
            Quantifier::Forall | Quantifier::Exists => self.bounds(true, form),
            _ => vec![Bound { names: self.list(Self::identifier), tuple: false, set: None }],
        };
        self.expect(Kind::Colon, form);
        ExprKind::Quantified(quantifier, bounds, self.boxed_expression())
    }

    pub(super) fn choose(&mut self) -> ExprKind {
        self.bump();
        let mut bound = Box::new(self.pattern(false));
        if self.eat(Kind::Op(Op::IN)) {
            bound.set = Some(self.expression());
        }
        self.expect(Kind::Colon, r"CHOOSE x \in S : formula");
        ExprKind::Choose(bound, self.boxed_expression())
    }
}
