//! The `\E` that an ENABLED stands for. An action mostly says `x' = e`, and a solver would not guess that `e` is the
//! witness, so it is put in the place of `x'` here.

use alloc::vec;
use alloc::vec::Vec;

use super::{Op, Term, Terms};

/// How many times a disjunction or an inner `\E` is moved outwards.
const MOVES: u32 = 200;

impl Terms {
    /// A formula that is equivalent to `\E symbols : body`.
    pub fn exists(&mut self, symbols: &[Term], body: Term) -> Term {
        self.eliminate(symbols, body, &mut { MOVES })
    }

    fn mentions(&self, term: Term, symbols: &[Term]) -> bool {
        self.within(&[term]).iter().any(|part| symbols.contains(part))
    }

    fn conjuncts(&mut self, body: Term) -> Vec<Term> {
        let (mut found, mut waiting, mut seen) = (Vec::new(), vec![body], hashbrown::HashSet::new());
        while let Some(term) = waiting.pop() {
            match self.parts(term) {
                _ if !seen.insert(term) => {}
                (Op::And, args) => waiting.extend(args.into_iter().rev()),
                (Op::Equal, sides) if sides.iter().all(|&side| self.op(side) == Op::Tuple) => {
                    let (lefts, rights) = (self.parts(sides[0]).1, self.parts(sides[1]).1);
                    found.extend((lefts.len() != rights.len()).then_some(term));
                    waiting.extend(
                        lefts.into_iter().zip(rights).map(|(left, right)| self.make(Op::Equal, &[left, right])),
                    );
                }
                _ => found.push(term),
            }
        }
        found
    }

    /// The symbol that an equation gives a value, and that value.
    fn assignment(&self, term: Term, symbols: &[Term]) -> Option<(Term, Term)> {
        let (Op::Equal, &[left, right]) = (self.op(term), self.args(term)) else { return None };
        [(left, right), (right, left)]
            .into_iter()
            .find(|&(to, value)| symbols.contains(&to) && !self.mentions(value, &[to]))
    }

    fn eliminate(&mut self, symbols: &[Term], body: Term, moves: &mut u32) -> Term {
        let mut parts = self.conjuncts(body);
        while let Some((symbol, value)) = parts.iter().find_map(|&part| self.assignment(part, symbols)) {
            let body = self.make(Op::And, &parts);
            let lambda = self.bind(symbol, body);
            let body = self.instantiate(lambda, value);
            parts = self.conjuncts(body);
        }
        let movable =
            |&part: &Term| matches!(self.op(part), Op::Or | Op::Exists | Op::If) && self.mentions(part, symbols);
        let Some(at) = parts.iter().position(movable).filter(|_| *moves > 0) else {
            // With TRUE beside it, a lone conjunct still gives a Boolean.
            parts.push(self.leaf(Op::Bool(true)));
            let body = self.make(Op::And, &parts);
            let left: Vec<_> = symbols.iter().copied().filter(|&symbol| self.mentions(body, &[symbol])).collect();
            return self.quantify(Op::Exists, &left, body);
        };
        *moves -= 1;
        let (op, args) = self.parts(parts[at]);
        let mut with = |terms: &mut Self, part| {
            parts[at] = part;
            let body = terms.make(Op::And, &parts);
            terms.eliminate(symbols, body, moves)
        };
        if op == Op::Exists {
            let inner = self.fresh();
            let part = self.instantiate(args[0], inner);
            let body = with(self, part);
            return self.quantify(Op::Exists, &[inner], body);
        }
        let cases = match (op, &args[..]) {
            (Op::If, &[condition, then, otherwise]) => {
                let fails = self.not(condition);
                vec![self.make(Op::And, &[condition, then]), self.make(Op::And, &[fails, otherwise])]
            }
            _ => args,
        };
        let cases: Vec<_> = cases.into_iter().map(|case| with(self, case)).collect();
        self.make(Op::Or, &cases)
    }
}
