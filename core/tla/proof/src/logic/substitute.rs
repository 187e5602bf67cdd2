//! Binding and substitution.

use hashbrown::HashMap;

use super::{Op, Term, Terms};

/// Gives what takes the place of a term under so many binders, or `None` to look at its parts.
type Visit<'a> = &'a mut dyn FnMut(&mut Terms, Term, u32) -> Option<Term>;

impl Terms {
    pub fn rewrite(&mut self, term: Term, visit: Visit) -> Term {
        self.rewrite_under(term, 0, &mut HashMap::new(), visit)
    }

    fn rewrite_under(&mut self, term: Term, binders: u32, done: &mut HashMap<(Term, u32), Term>, visit: Visit) -> Term {
        if let Some(new) = visit(self, term, binders).or_else(|| done.get(&(term, binders)).copied()) {
            return new;
        }
        let (op, mut args) = self.parts(term);
        for arg in &mut args {
            *arg = self.rewrite_under(*arg, binders + u32::from(op == Op::Lambda), done, visit);
        }
        let new = if args == self.args(term) { term } else { self.make(op, &args) };
        done.insert((term, binders), new);
        new
    }

    fn is_closed_under(&self, term: Term, binders: u32) -> bool {
        self.loose(term).checked_shr(binders).unwrap_or(0) == 0
    }

    /// The same term under `by` more binders. With fewer, it must not mention those that go.
    pub fn shift(&mut self, term: Term, by: i32) -> Term {
        self.rewrite(term, &mut |terms, term, binders| match terms.op(term) {
            _ if by == 0 || terms.is_closed_under(term, binders) => Some(term),
            Op::Bound(index) => Some(terms.leaf(Op::Bound(index.wrapping_add_signed(by)))),
            _ => None,
        })
    }

    /// The body of a `Lambda`, with `value` for its identifier.
    pub fn instantiate(&mut self, lambda: Term, value: Term) -> Term {
        // Anything else is what took the place of a `Lambda` that was too large.
        let (Op::Lambda, &[body]) = (self.op(lambda), self.args(lambda)) else { return lambda };
        self.rewrite(body, &mut |terms, term, binders| match terms.op(term) {
            _ if terms.is_closed_under(term, binders) => Some(term),
            Op::Bound(index) if index == binders => Some(terms.shift(value, binders as i32)),
            Op::Bound(index) => Some(terms.leaf(Op::Bound(index - 1))),
            _ => None,
        })
    }

    /// The `Lambda` that gives `body` for `symbol`.
    pub fn bind(&mut self, symbol: Term, body: Term) -> Term {
        let body = self.rewrite(body, &mut |terms, term, binders| match terms.op(term) {
            _ if term == symbol => Some(terms.leaf(Op::Bound(binders))),
            Op::Bound(index) if index >= binders => Some(terms.leaf(Op::Bound(index + 1))),
            _ => None,
        });
        self.make(Op::Lambda, &[body])
    }

    pub fn bind_all(&mut self, symbols: &[Term], body: Term) -> Term {
        symbols.iter().rev().fold(body, |body, &symbol| self.bind(symbol, body))
    }

    /// `op` is one of those that have just a `Lambda`.
    pub fn quantify(&mut self, op: Op, symbols: &[Term], body: Term) -> Term {
        symbols.iter().rev().fold(body, |body, &symbol| {
            let lambda = self.bind(symbol, body);
            self.make(op, &[lambda])
        })
    }

    /// The new terms must be closed.
    pub fn replace(&mut self, term: Term, pairs: &[(Term, Term)]) -> Term {
        self.rewrite(term, &mut |_, term, _| pairs.iter().find(|(old, _)| *old == term).map(|&(_, new)| new))
    }

    /// An operator as a `Lambda`.
    pub fn as_lambda(&mut self, operator: Term, arity: u32) -> Term {
        let params: alloc::vec::Vec<_> = (0..arity).map(|_| self.fresh()).collect();
        let call = self.call(operator, &params);
        self.bind_all(&params, call)
    }
}
