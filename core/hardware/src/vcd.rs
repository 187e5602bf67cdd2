//! Traces as value change dumps (IEEE 1364, clause 18). One unit of time is one step.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use num_bigint::BigUint;

use crate::value::digits;
use crate::{Role, Signal, Trace, Value};

impl Trace {
    /// The trace as a VCD file. An array appears as the cells that the run sets, and `name(others)` for all the rest.
    pub fn vcd(&self) -> String {
        let mut dump = Dump { header: String::new(), names: BTreeSet::new(), steps: BTreeMap::new() };
        for signal in &self.signals {
            let mut indices = BTreeSet::new();
            for (_, value) in &signal.changes {
                if let Value::Array(array) = value {
                    indices.extend(array.cells.keys());
                }
            }
            for index in indices {
                dump.variable(signal, &format!("({index})"), Some(index));
            }
            dump.variable(signal, if signal.sort.index.is_some() { "(others)" } else { "" }, None);
        }
        let mut text = String::from("$version Ravel $end\n");
        if let Some(start) = self.loop_start {
            text += &format!("$comment The last step is followed by step {start} again. $end\n");
        }
        text += "$timescale 1ns $end\n$scope module design $end\n";
        text += &dump.header;
        text += "$upscope $end\n$enddefinitions $end\n";
        for (step, changes) in dump.steps {
            text += &match step {
                0 => format!("#0\n$dumpvars\n{changes}$end\n"),
                _ => format!("#{step}\n{changes}"),
            };
        }
        text + &format!("#{}\n", self.steps)
    }
}

struct Dump {
    header: String,
    names: BTreeSet<String>,
    steps: BTreeMap<usize, String>,
}

impl Dump {
    fn variable(&mut self, signal: &Signal, suffix: &str, index: Option<&BigUint>) {
        let (count, width) = (self.names.len(), signal.sort.width);
        let mut name = reference(&signal.name) + suffix;
        while !self.names.insert(name.clone()) {
            name = format!("{name}~{count}");
        }
        let (code, kind) = (code(count), if signal.role == Role::State { "reg" } else { "wire" });
        self.header += &format!("$var {kind} {width} {code} {name} $end\n");
        let mut last = None;
        for (step, value) in &signal.changes {
            let bits = match value {
                Value::Bits(bits) => bits,
                Value::Array(array) => index.map_or(&array.rest, |index| array.get(index)),
            };
            if last.replace(bits) != Some(bits) {
                let digits = digits(bits, width);
                let change = if width == 1 { format!("{digits}{code}\n") } else { format!("b{digits} {code}\n") };
                self.steps.entry(*step).or_default().push_str(&change);
            }
        }
    }
}

/// A name as one word that no reader takes for a keyword.
fn reference(name: &str) -> String {
    name.chars().map(|c| if c.is_ascii_graphic() && c != '$' { c } else { '_' }).collect()
}

/// The short name by which changes refer to a variable.
fn code(number: usize) -> String {
    let letters: Vec<char> = ('A'..='Z').chain('a'..='z').collect();
    let rests = core::iter::successors(Some(number), |rest| Some(rest / letters.len()).filter(|&rest| rest > 0));
    rests.map(|rest| letters[rest % letters.len()]).collect()
}
