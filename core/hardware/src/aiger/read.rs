//! Reads both forms of AIGER. Nothing is allocated on the word of the header alone.

use alloc::format;
use alloc::vec::Vec;

use ravel_circuit::{Latch, Lit};

use super::Aiger;
use super::renumber::{Numbering, check_resets};
use crate::design::Named;
use crate::text::{self, Line, Lines};
use crate::{MAX_GATES, Place, ReadError};

struct Header {
    is_binary: bool,
    variables: usize,
    inputs: usize,
    latches: usize,
    outputs: usize,
    gates: usize,
    bad: usize,
    constraints: usize,
    justice: usize,
    fairness: usize,
}

struct Reader<'a> {
    lines: Lines<'a>,
    header: Header,
    /// Stays empty for a binary file, which defines every variable, in order.
    numbering: Numbering,
}

pub fn read(bytes: &[u8]) -> Result<Aiger, ReadError> {
    let mut lines = Lines::new(bytes);
    let header = header(&mut lines)?;
    // Among the gates, a line feed is a number. With a carriage return before it, they would be other gates.
    let first_line = bytes.split(|&byte| byte == b'\n').next().unwrap_or_default();
    if header.is_binary && first_line.ends_with(b"\r") {
        let message =
            "this binary file has been given CRLF line ends, which changes its gates; copy it again, as binary";
        return Err(Place::Line(1).error("malformed-line", message));
    }
    let mut reader = Reader { lines, header, numbering: Numbering::default() };
    let mut aiger = reader.sections()?;
    let first_latch_line = if reader.header.is_binary { 2 } else { 2 + aiger.inputs };
    if !reader.header.is_binary {
        reader.numbering.apply(&mut aiger)?;
    }
    check_resets(&aiger, first_latch_line)?;
    for line in reader.lines {
        match line.rest {
            [] => {}
            [b'c', rest @ ..] if !rest.first().is_some_and(u8::is_ascii_digit) => break,
            _ => symbol(line, &mut aiger)?,
        }
    }
    if aiger.bad.is_empty() && aiger.justice.is_empty() {
        aiger.bad = aiger.outputs.clone();
    }
    Ok(aiger)
}

fn header(lines: &mut Lines) -> Result<Header, ReadError> {
    let mut line = lines.expect("the header")?;
    let is_binary =
        line.parse("`aag` or `aig`", |word| (word == b"aag" || word == b"aig").then_some(word == b"aig"))?;
    let mut counts = [0; 9];
    for (position, count) in counts.iter_mut().enumerate() {
        if position < 5 || !line.rest.is_empty() {
            *count = line.number("a count of the header `M I L O A [B C J F]`")?;
        }
    }
    line.end()?;
    let [variables, inputs, latches, _, gates, ..] = counts.map(u128::from);
    let (defined, left) = (inputs + latches + gates, lines.bytes_left() as u128);
    if defined > variables || is_binary && defined != variables {
        let message = format!("the header has {variables} variables, but {defined} inputs, latches and gates");
        return Err(line.place.error("inconsistent-header", message));
    }
    // Each item takes a byte or more, except the inputs of a binary file. A small file is read on, to the
    // place where it ends.
    let listed = counts[if is_binary { 2 } else { 1 }..].iter().map(|&count| u128::from(count)).sum::<u128>();
    if listed > left && listed > 1000 {
        let message =
            format!("the header promises {listed} items, {gates} of them gates, but only {left} bytes follow");
        return Err(line.place.error("truncated-file", message));
    }
    if defined > MAX_GATES as u128 {
        let message = format!("the design has {defined} inputs, latches and gates, and the limit is {MAX_GATES}");
        return Err(line.place.error("design-too-large", message));
    }
    if variables > u128::from(u32::MAX / 2) {
        return Err(line.place.error("design-too-large", "the design's literals do not fit in 32 bits"));
    }
    let [variables, inputs, latches, outputs, gates, bad, constraints, justice, fairness] = counts.map(|n| n as usize);
    Ok(Header { is_binary, variables, inputs, latches, outputs, gates, bad, constraints, justice, fairness })
}

impl Reader<'_> {
    fn sections(&mut self) -> Result<Aiger, ReadError> {
        fn unnamed<T>(item: T) -> Named<T> {
            Named { item, name: None }
        }
        let mut aiger = Aiger { inputs: self.header.inputs, ..Aiger::default() };
        if !self.header.is_binary {
            for _ in 0..self.header.inputs {
                let mut line = self.lines.expect("an input")?;
                self.definition(&mut line)?;
                line.end()?;
            }
        }
        for position in 0..self.header.latches {
            aiger.latches.push(unnamed(self.latch(position)?));
        }
        aiger.outputs = self.list(self.header.outputs as u64, "an output")?.into_iter().map(unnamed).collect();
        aiger.bad = self.list(self.header.bad as u64, "a bad property")?.into_iter().map(unnamed).collect();
        aiger.constraints = self.list(self.header.constraints as u64, "a constraint")?;
        let mut sizes = Vec::new();
        for _ in 0..self.header.justice {
            let mut line = self.lines.expect("the size of a justice property")?;
            sizes.push(line.number("the size of a justice property")?);
            line.end()?;
        }
        for size in sizes {
            aiger.justice.push(unnamed(self.list(size, "a literal of a justice property")?));
        }
        aiger.fairness = self.list(self.header.fairness as u64, "a fairness condition")?;
        for position in 0..self.header.gates {
            let gate = Lit::of(aiger.first_gate() + position);
            aiger.gates.push(if self.header.is_binary { self.binary_gate(gate, position)? } else { self.gate()? });
        }
        Ok(aiger)
    }

    fn literal(&self, line: &mut Line) -> Result<Lit, ReadError> {
        let (literal, variables) = (line.number("a literal")?, self.header.variables);
        if literal / 2 > variables as u64 {
            let message = format!("literal {literal} is beyond the header's {variables} variables");
            return Err(line.place.error("undefined-node", message));
        }
        Ok(Lit(literal as u32))
    }

    fn definition(&mut self, line: &mut Line) -> Result<Lit, ReadError> {
        let lit = self.literal(line)?;
        self.numbering.define(lit, line.place)?;
        Ok(lit)
    }

    fn operand(&mut self, line: &mut Line) -> Result<Lit, ReadError> {
        let lit = self.literal(line)?;
        if !self.header.is_binary {
            self.numbering.mention(lit, line.place);
        }
        Ok(lit)
    }

    fn list(&mut self, count: u64, what: &str) -> Result<Vec<Lit>, ReadError> {
        let mut lits = Vec::new();
        for _ in 0..count {
            let mut line = self.lines.expect(what)?;
            lits.push(self.operand(&mut line)?);
            line.end()?;
        }
        Ok(lits)
    }

    fn latch(&mut self, position: usize) -> Result<Latch, ReadError> {
        let mut line = self.lines.expect("a latch")?;
        let current = if self.header.is_binary {
            Lit::of(1 + self.header.inputs + position)
        } else {
            self.definition(&mut line)?
        };
        let next = self.operand(&mut line)?;
        let reset = if line.rest.is_empty() { Lit::FALSE } else { self.operand(&mut line)? };
        line.end()?;
        Ok(Latch { current, next, reset: (reset != current).then_some(reset) })
    }

    fn gate(&mut self) -> Result<[Lit; 2], ReadError> {
        let mut line = self.lines.expect("a gate")?;
        self.definition(&mut line)?;
        let operands = [self.operand(&mut line)?, self.operand(&mut line)?];
        line.end()?;
        Ok(operands)
    }

    fn binary_gate(&mut self, gate: Lit, position: usize) -> Result<[Lit; 2], ReadError> {
        let place = self.lines.offset();
        let first = self.below(gate, position)?;
        if first == gate {
            return Err(place.error("cyclic-definition", format!("gate {} is its own operand", gate.0)));
        }
        Ok([first, self.below(first, position)?])
    }

    /// Reads a difference, seven bits to a byte, and subtracts it from `lit`.
    fn below(&mut self, lit: Lit, position: usize) -> Result<Lit, ReadError> {
        let (place, count, mut difference) = (self.lines.offset(), self.header.gates, 0u64);
        for shift in (0..35).step_by(7) {
            let Some(byte) = self.lines.byte() else {
                let message = format!("the file ends in gate {} of {count}", position + 1);
                return Err(self.lines.offset().error("truncated-file", message));
            };
            difference |= u64::from(byte & 0x7F) << shift;
            if difference > lit.0.into() {
                break;
            } else if byte < 0x80 {
                return Ok(Lit(lit.0 - difference as u32));
            }
        }
        Err(place.error("undefined-node", format!("an operand of gate {} of {count} is no literal", position + 1)))
    }
}

fn symbol(mut line: Line, aiger: &mut Aiger) -> Result<(), ReadError> {
    let what = "a symbol such as `i0 name`, or `c`, after all that the header counts";
    let (kind, position) = line.parse(what, |word| {
        let position = usize::try_from(text::number(&word[1..])?).ok()?;
        b"ilobcjf".contains(&word[0]).then_some((word[0], position))
    })?;
    let mut unused = None;
    let slot = match kind {
        b'l' => aiger.latches.get_mut(position).map(|latch| &mut latch.name),
        b'o' => aiger.outputs.get_mut(position).map(|output| &mut output.name),
        b'b' => aiger.bad.get_mut(position).map(|bad| &mut bad.name),
        b'j' => aiger.justice.get_mut(position).map(|justice| &mut justice.name),
        b'i' => (position < aiger.inputs).then_some(&mut unused),
        b'c' => (position < aiger.constraints.len()).then_some(&mut unused),
        _ => (position < aiger.fairness.len()).then_some(&mut unused),
    };
    let slot = slot.ok_or_else(|| missing(line.place, kind, position))?;
    *slot = (!line.rest.is_empty()).then(|| text::name(line.rest));
    if let (b'i', Some(name)) = (kind, unused) {
        aiger.input_names.insert(position, name);
    }
    Ok(())
}

fn missing(place: Place, kind: u8, position: usize) -> ReadError {
    place.error("undefined-node", format!("the design has no `{}{position}` for this symbol to name", char::from(kind)))
}
