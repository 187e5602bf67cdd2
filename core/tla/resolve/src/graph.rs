//! The strongly connected components of the call graph, by Tarjan's algorithm without recursion.

use alloc::vec;
use alloc::vec::Vec;

use crate::{DefId, Spec};

pub struct Component {
    pub defs: Vec<DefId>,
    /// Whether each of them can reach itself.
    pub recursive: bool,
}

/// Every component comes after those that it calls.
pub fn components(spec: &Spec) -> Vec<Component> {
    const UNSEEN: u32 = 0;
    const DONE: u32 = u32::MAX;
    let callees: Vec<Vec<DefId>> = spec.def_ids().map(|def| spec.callees(def).collect()).collect();
    let mut low = vec![UNSEEN; spec.defs.len()];
    let mut open: Vec<DefId> = Vec::new();
    let mut components = Vec::new();
    // A definition, its place in `open` counted from 1, and how many of its callees have been followed.
    let mut path: Vec<(usize, u32, usize)> = Vec::new();
    for root in spec.def_ids() {
        let mut entering = Some(root).filter(|root| low[root.0 as usize] == UNSEEN);
        loop {
            if let Some(def) = entering.take() {
                open.push(def);
                low[def.0 as usize] = open.len() as u32;
                path.push((def.0 as usize, open.len() as u32, 0));
            }
            let Some((def, place, followed)) = path.last_mut() else { break };
            match callees[*def].get(*followed) {
                Some(&callee) if low[callee.0 as usize] == UNSEEN => entering = Some(callee),
                Some(&callee) => {
                    low[*def] = low[*def].min(low[callee.0 as usize]);
                    *followed += 1;
                }
                None => {
                    if low[*def] == *place {
                        let defs = open.split_off(*place as usize - 1);
                        defs.iter().for_each(|def| low[def.0 as usize] = DONE);
                        components
                            .push(Component { recursive: defs.len() > 1 || callees[*def].contains(&defs[0]), defs });
                    }
                    path.pop();
                }
            }
        }
    }
    components
}
