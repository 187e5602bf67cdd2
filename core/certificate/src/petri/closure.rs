//! Checks that a set of markings has all the reachable ones, and none of the target.

use alloc::vec;
use alloc::vec::Vec;

use hashbrown::HashSet;
use ravel_petri_net::{Net, Predicate, Transition};

use super::diagram::{Diagram, EMPTY, Node};
use super::work::Work;
use crate::Refusal;

/// Nodes of one level. What a firing makes of the first must be in the second.
type Pairs = HashSet<(Node, Node)>;

const PAIR_BYTES: usize = 32;

pub fn check(net: &Net, target: &Predicate, diagram: &mut Diagram, work: &mut Work) -> Result<(), Refusal> {
    let initial = diagram.order.iter().map(|&place| net.initial[place as usize]);
    if initial.fold(diagram.root, |node, tokens| diagram.child(node, tokens)) == EMPTY {
        Err(Refusal::Unproved("its set lacks the initial marking".into()))
    } else if !is_closed(net, diagram, work)? {
        Err(Refusal::Unproved("a firing leads out of its set of markings".into()))
    } else if diagram.select(0, &[diagram.root], target)? != [EMPTY] {
        Err(Refusal::Unproved("its set has a marking of the kind that it is to rule out".into()))
    } else {
        Ok(())
    }
}

fn is_closed(net: &Net, diagram: &Diagram, work: &mut Work) -> Result<bool, Refusal> {
    // Below a transition's last place the first node must just be in the second. Many transitions ask the same there.
    let mut inclusions = vec![Pairs::new(); net.places() + 1];
    for transition in &net.transitions {
        work.step(transition.takes.len() + transition.gives.len())?;
        let levels = transition.takes.iter().chain(&transition.gives).map(|arc| diagram.level_of[arc.0 as usize]);
        let (Some(top), Some(bottom)) = (levels.clone().min(), levels.max()) else { continue };
        // Above its first place nothing changes, so a marking and its successor pass the same node.
        let mut pairs = diagram.nodes[top].iter().map(|&node| (node, node)).collect();
        for level in top..=bottom {
            pairs = descend(diagram, &pairs, transition, diagram.order[level], work)?;
        }
        let before = inclusions[bottom + 1].len();
        inclusions[bottom + 1].extend(pairs.into_iter().filter(|pair| pair.0 != pair.1));
        work.keep(PAIR_BYTES * (inclusions[bottom + 1].len() - before))?;
    }
    let mut pairs = Pairs::new();
    for (level, more) in inclusions.into_iter().enumerate() {
        pairs.extend(more);
        // No node that an edge leads to is empty.
        if pairs.iter().any(|pair| pair.1 == EMPTY) {
            return Ok(false);
        } else if let Some(&place) = diagram.order.get(level) {
            pairs = descend(diagram, &pairs, &Transition::default(), place, work)?;
            pairs.retain(|pair| pair.0 != pair.1);
        }
    }
    Ok(true)
}

/// The pairs of the next level, from those of the level of `place`.
fn descend(
    diagram: &Diagram,
    pairs: &Pairs,
    transition: &Transition,
    place: u32,
    work: &mut Work,
) -> Result<Pairs, Refusal> {
    let weight = |arcs: &Vec<(u32, i64)>| arcs.binary_search_by_key(&place, |arc| arc.0).map_or(0, |at| arcs[at].1);
    let (takes, gives) = (weight(&transition.takes), weight(&transition.gives));
    let (mut next, mut leases) =
        (Pairs::with_capacity(pairs.len()), vec![work.meter.lease(2 * PAIR_BYTES * pairs.len())?]);
    for &(from, to) in pairs {
        work.step(diagram.edges(from).len())?;
        let capacity = next.capacity();
        let enabled = diagram.edges(from).iter().filter(|edge| edge.0 >= takes);
        next.extend(enabled.map(|&(tokens, child)| (child, diagram.child(to, tokens - takes + gives))));
        if next.capacity() != capacity {
            leases.push(work.meter.lease(PAIR_BYTES.saturating_mul(next.capacity() - capacity))?);
        }
    }
    Ok(next)
}
