//! BTOR2 witnesses: `sat`, the property, for each step `k` its free states after `#k` and its inputs after `@k`, and `.`.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use num_bigint::BigUint;

use super::{Assignment, Btor2, Frame};
use crate::text::{self, Line, Lines};
use crate::value::digits;
use crate::{Property, ReadError};

pub fn write_witness(run: &[Frame], label: &str) -> String {
    let mut text = format!("sat\n{label}\n");
    for (step, frame) in run.iter().enumerate() {
        if step == 0 || !frame.states.is_empty() {
            text += &format!("#{step}\n");
            text.extend(frame.states.iter().map(write_assignment));
        }
        text += &format!("@{step}\n");
        text.extend(frame.inputs.iter().map(write_assignment));
    }
    text + ".\n"
}

fn write_assignment(Assignment { position, sort, index, value }: &Assignment) -> String {
    let value = digits(value, sort.width);
    match (sort.index, index) {
        (None, _) => format!("{position} {value}\n"),
        (Some(_), None) => format!("{position} [*] {value}\n"),
        (Some(width), Some(index)) => format!("{position} [{}] {value}\n", digits(index, width)),
    }
}

pub fn read_witness(design: &Btor2, properties: &[Property], text: &[u8]) -> Result<(usize, Vec<Frame>), ReadError> {
    let mut lines = Lines::new(text);
    let mut next = |what: &str| loop {
        match lines.expect(what) {
            Ok(line) if line.rest.is_empty() || line.rest.starts_with(b";") => {}
            line => break line,
        }
    };
    next("`sat`")?.parse("`sat`", |word| (word == b"sat").then_some(()))?;
    let property = next("a property")?.property(properties)?;
    let (mut run, mut in_states) = (Vec::<Frame>::new(), false);
    loop {
        let mut line = next("a step or the closing `.`")?;
        match (line.rest[0], run.last_mut()) {
            (b'.', _) if line.rest == b"." => return Ok((property, run)),
            (b'0'..=b'9', Some(frame)) if in_states => frame.states.push(assignment(design, true, line)?),
            (b'0'..=b'9', Some(frame)) => frame.inputs.push(assignment(design, false, line)?),
            (mark, _) => {
                let step = run.len() - usize::from(in_states);
                let is_due = |word: &[u8]| {
                    ((mark == b'@' || mark == b'#' && !in_states) && text::number(&word[1..])? == step as u64)
                        .then_some(())
                };
                line.parse(&format!("`@{step}`"), is_due)?;
                line.end()?;
                run.resize_with(step + 1, Frame::default);
                in_states = mark == b'#';
            }
        }
    }
}

/// A symbol may follow the value, and means nothing.
fn assignment(design: &Btor2, is_state: bool, mut line: Line) -> Result<Assignment, ReadError> {
    let what = if is_state { "the position of a state" } else { "the position of an input" };
    let (position, node) = line.parse(what, |word| {
        let position = usize::try_from(text::number(word)?).ok()?;
        Some((position, if is_state { design.states.get(position)?.node } else { *design.inputs.get(position)? }))
    })?;
    let (sort, mut index) = (design.nodes[node].sort, None);
    if let Some(width) = sort.index.filter(|_| line.rest.starts_with(b"[")) {
        index = line.parse(&format!("an index of {width} bits"), |word| match word[1..].strip_suffix(b"]")? {
            b"*" => Some(None),
            digits => bits(digits, width).map(Some),
        })?;
    }
    let value = line.parse(&format!("a value of {} bits", sort.width), |word| bits(word, sort.width))?;
    Ok(Assignment { position, sort, index, value })
}

fn bits(digits: &[u8], width: usize) -> Option<BigUint> {
    let is_binary = digits.len() == width && digits.iter().all(|digit| b"01".contains(digit));
    is_binary.then(|| BigUint::parse_bytes(digits, 2))?
}
