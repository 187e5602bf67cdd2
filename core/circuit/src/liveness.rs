//! Justice as safety (Biere, Artho and Schuppan, "Liveness checking as safety checking", 2002).

use crate::{Latch, Lit, System};

/// A system, and a literal of it that is reachable exactly if `system` has an endless run on which each of `justice` is
/// true again and again.
///
/// It guesses the step at which a loop starts, remembers that state, and is bad on meeting it again. The graph, the
/// inputs and the latches of `system` keep their places. One input is added, which is first true where the loop starts.
/// Invariants in certificates speak of the added latches, so their order and their meaning must never change.
pub fn liveness_to_safety(system: &System, justice: &[Lit]) -> (System, Lit) {
    let mut safety = system.clone();
    let System { aig, inputs, latches, .. } = &mut safety;
    let reset = Some(Lit::FALSE);
    let (start, started) = (aig.leaf(), aig.leaf());
    let looping = aig.or(started, start);
    inputs.push(start);
    latches.push(Latch { current: started, next: looping, reset });

    let mut closed = started;
    for latch in &system.latches {
        let copy = aig.leaf();
        latches.push(Latch { current: copy, next: aig.mux(started, copy, latch.current), reset });
        let differs = aig.xor(copy, latch.current);
        closed = aig.and(closed, !differs);
    }
    for &lit in justice {
        let seen = aig.leaf();
        let sees = aig.and(looping, lit);
        latches.push(Latch { current: seen, next: aig.or(seen, sees), reset });
        closed = aig.and(closed, seen);
    }
    (safety, closed)
}
