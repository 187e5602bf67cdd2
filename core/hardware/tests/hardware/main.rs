//! The encoder against the simulators, and both against designs whose behaviour is known.

mod aiger;
mod arrays;
mod btor2;
mod damage;
mod operators;
mod search;

use std::sync::Arc;

use ravel_base::{MemoryHost, Meter};
use ravel_hardware::{Design, Encoding, Place, Precision, Replay, ReplayError, Trace, Value};

fn meter() -> Arc<Meter> {
    Meter::new(Arc::new(MemoryHost::default()), None, None)
}

fn design(text: impl AsRef<[u8]>) -> Design {
    let text = text.as_ref();
    Design::read("design", text).unwrap_or_else(|error| panic!("{error}\n{}", String::from_utf8_lossy(text)))
}

fn encode(design: &Design, precision: Precision) -> Encoding {
    design.encode(precision, &meter()).unwrap()
}

fn fault(text: impl AsRef<[u8]>) -> (&'static str, Place) {
    let error = Design::read("design", text.as_ref()).unwrap_err();
    (error.code, error.place)
}

fn replay(design: &Design, witness: &str) -> Result<Replay, String> {
    let (property, run) = design.read_witness(witness.as_bytes()).map_err(|error| error.to_string())?;
    design.replay(&run, property, &meter()).map_err(|error: ReplayError| error.to_string())
}

fn trace(design: &Design, witness: &str) -> Trace {
    let (property, run) = design.read_witness(witness.as_bytes()).unwrap();
    design.trace(&run, property, &meter()).unwrap()
}

/// The values of a bit-vector in each step.
fn values(trace: &Trace, name: &str) -> Vec<u128> {
    let signal = trace.signals.iter().find(|signal| signal.name == name).unwrap();
    let number = |step| match signal.value(step) {
        Value::Bits(bits) => bits.try_into().unwrap(),
        Value::Array(_) => panic!("{name} is an array"),
    };
    (0..trace.steps).map(number).collect()
}
