//! AIGER witnesses: `1`, the property, the first value of each latch, the inputs of each step, and `.`.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_circuit::Witness;

use super::Aiger;
use crate::text::{Line, Lines};
use crate::{Property, ReadError};

pub fn write_witness(run: &Witness, label: &str) -> String {
    let mut text = format!("1\n{label}\n");
    for bits in [&run.initial].into_iter().chain(&run.inputs) {
        text.extend(bits.iter().map(|&bit| if bit { '1' } else { '0' }));
        text.push('\n');
    }
    text + ".\n"
}

pub fn read_witness(aiger: &Aiger, properties: &[Property], text: &[u8]) -> Result<(usize, Witness), ReadError> {
    let mut lines = Lines::new(text);
    let mut next = |what: &str| loop {
        match lines.expect(what) {
            Ok(comment) if comment.rest.starts_with(b"c") => {}
            line => break line,
        }
    };
    next("the status `1`")?.parse("the status `1`", |word| (word == b"1").then_some(()))?;
    let property = next("a property")?.property(properties)?;
    let initial = bits(next("the first value of each latch")?, aiger.latches.len(), "latch")?;
    let mut inputs = Vec::new();
    loop {
        let line = next("a step or the closing `.`")?;
        if line.rest == b"." {
            return Ok((property, Witness { initial, inputs, loop_start: None }));
        }
        inputs.push(bits(line, aiger.inputs, "input")?);
    }
}

fn bits(line: Line, count: usize, what: &str) -> Result<Vec<bool>, ReadError> {
    if line.rest.len() != count || !line.rest.iter().all(|byte| b"01x".contains(byte)) {
        return Err(line
            .place
            .error("malformed-line", format!("expected `0`, `1` or `x` for each {what}, {count} in all")));
    }
    Ok(line.rest.iter().map(|&byte| byte == b'1').collect())
}
