//! When an evaluation has no result, and which expression is to blame.

use alloc::vec;
use alloc::vec::Vec;

use ravel_circuit::{Aig, Lit};
use ravel_tla_resolve::ExprId;

/// A condition under which evaluation fails, or under which the encoder cannot tell that it does not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Trouble {
    pub lit: Lit,
    node: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// It may be an evaluation error, or a failed `Assert`.
    Error,
    /// A recursion goes deeper than it was followed.
    Recursion,
    /// What the expression needs, such as "a set that is not finite".
    Unsupported(&'static str),
}

#[derive(Clone, Copy, Debug)]
enum Node {
    Site(ExprId, Cause),
    Either(Trouble, Trouble),
}

/// How each [`Trouble`] of a circuit was put together.
#[derive(Clone, Debug, Default)]
pub struct Causes(Vec<Node>);

impl Causes {
    fn add(&mut self, lit: Lit, node: Node) -> Trouble {
        self.0.push(node);
        Trouble { lit, node: self.0.len() as u32 - 1 }
    }

    pub(crate) fn site(&mut self, lit: Lit, expr: ExprId, cause: Cause) -> Trouble {
        if lit == Lit::FALSE { Trouble::default() } else { self.add(lit, Node::Site(expr, cause)) }
    }

    pub(crate) fn either(&mut self, aig: &mut Aig, first: Trouble, second: Trouble) -> Trouble {
        match aig.or(first.lit, second.lit) {
            lit if lit == first.lit => first,
            lit if lit == second.lit => second,
            lit => self.add(lit, Node::Either(first, second)),
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.0.capacity() * size_of::<Node>()
    }

    /// The first expression that is to blame, if there is trouble when the nodes have these values.
    pub fn culprit(&self, trouble: Trouble, values: &[bool]) -> Option<(ExprId, Cause)> {
        let mut waiting = vec![trouble];
        while let Some(trouble) = waiting.pop() {
            if trouble.lit.value(values) {
                match self.0[trouble.node as usize] {
                    Node::Site(expr, cause) => return Some((expr, cause)),
                    Node::Either(first, second) => waiting.extend([second, first]),
                }
            }
        }
        None
    }
}

impl Trouble {
    pub(crate) fn only_if(self, aig: &mut Aig, condition: Lit) -> Trouble {
        Trouble { lit: aig.and(self.lit, condition), ..self }
    }
}
