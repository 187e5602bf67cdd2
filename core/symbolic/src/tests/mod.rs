mod engines;
mod guidance;
mod oracle;
mod portfolio;

use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{MemoryHost, Meter};
use ravel_circuit::{Latch, Lit, System};

fn meter() -> Arc<Meter> {
    Meter::new(Arc::new(MemoryHost::default()), None, None)
}

/// A counter that an input clears, and the literal that says that it is full.
fn counter(bits: usize) -> (System, Lit) {
    let mut system = System::default();
    let clear = system.aig.leaf();
    system.inputs.push(clear);
    let mut carry = Lit::TRUE;
    for current in (0..bits).map(|_| system.aig.leaf()).collect::<Vec<Lit>>() {
        let sum = system.aig.xor(current, carry);
        system.latches.push(Latch { current, next: system.aig.and(sum, !clear), reset: Some(Lit::FALSE) });
        carry = system.aig.and(carry, current);
    }
    (system, carry)
}
