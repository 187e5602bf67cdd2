//! What the encoder has to know of a BTOR2 design before it starts: what matters, and for how long.

use alloc::vec;
use alloc::vec::Vec;

use crate::btor2::{Btor2, NodeId, Op};

pub struct Plan {
    /// For each node, the last one that reads it, or `usize::MAX` if it is read at the end. Absent if nothing does.
    pub last_use: Vec<Option<NodeId>>,
    /// For each array, one that stands for all that it is written to, compared with or chosen between.
    pub family: Vec<NodeId>,
}

/// `ite(c, write(a, i, v), a)`, which is how synthesis tools write an enable, as `[c, a, i, v]`. As one operation it
/// needs half the gates.
pub fn enabled_write(design: &Btor2, node: NodeId) -> Option<[NodeId; 4]> {
    let Op::Ite(condition, yes, no) = design.nodes[node].op else { return None };
    let Op::Write(array, index, value) = design.nodes[yes].op else { return None };
    (array == no).then_some([condition, array, index, value])
}

pub fn operands(design: &Btor2, node: NodeId) -> Vec<NodeId> {
    enabled_write(design, node).map_or_else(|| design.nodes[node].op.operands().collect(), Vec::from)
}

impl Plan {
    pub fn new(design: &Btor2) -> Plan {
        let count = design.nodes.len();
        let mut plan = Plan { last_use: vec![None; count], family: (0..count).collect() };
        let mut roots: Vec<NodeId> = design.bad.iter().map(|bad| bad.item).collect();
        roots.extend(&design.constraints);
        if !design.justice.is_empty() {
            roots.extend(design.justice.iter().flat_map(|justice| &justice.item).chain(&design.fairness));
            // A lasso has to repeat every state, even one that no property reads.
            roots.extend(design.states.iter().map(|state| state.node));
        }
        let mut uses: Vec<(NodeId, NodeId)> = roots.into_iter().map(|root| (root, usize::MAX)).collect();
        while let Some((node, user)) = uses.pop() {
            let is_new = plan.last_use[node].is_none();
            plan.last_use[node] = plan.last_use[node].max(Some(user));
            if !is_new {
                continue;
            }
            let (reads, user) = match design.nodes[node].op {
                Op::State(state) => {
                    (design.states[state].init.into_iter().chain(design.states[state].next).collect(), usize::MAX)
                }
                _ => (operands(design, node), node),
            };
            let arrays: Vec<NodeId> = reads.iter().copied().chain([node]).filter(|&it| design.is_array(it)).collect();
            for pair in arrays.windows(2) {
                let (a, b) = (plan.head(pair[0]), plan.head(pair[1]));
                plan.family[a] = b;
            }
            uses.extend(reads.into_iter().map(|read| (read, user)));
        }
        for node in 0..count {
            plan.family[node] = plan.head(node);
        }
        plan
    }

    fn head(&mut self, mut node: NodeId) -> NodeId {
        while self.family[node] != node {
            self.family[node] = self.family[self.family[node]];
            node = self.family[node];
        }
        node
    }
}
