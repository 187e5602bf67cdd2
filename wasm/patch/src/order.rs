//! Puts like functions together, which makes a module smaller after gzip, and drops their names.

use std::collections::HashMap;
use std::convert::Infallible;

use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, Module};
use wasmparser::{CodeSectionReader, CustomSectionReader, FunctionSectionReader, Parser, Payload, TypeRef};

use crate::likeness;

pub fn by_likeness(bytes: &[u8]) -> Result<Vec<u8>, Error> {
    let (mut imported, mut bodies) = (0, Vec::new());
    for payload in Parser::new(0).parse_all(bytes) {
        match payload? {
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    imported += u32::from(matches!(import?.ty, TypeRef::Func(_)));
                }
            }
            Payload::CodeSectionEntry(body) => bodies.push(&bytes[body.range()]),
            _ => {}
        }
    }
    let sources: Vec<_> = likeness::order(&bodies).into_iter().map(|at| at as u32).collect();
    let moves = sources.iter().zip(imported..).map(|(from, to)| (imported + from, to)).collect();

    let mut module = Module::new();
    Order { sources, moves }.parse_core_module(&mut module, Parser::new(0), bytes)?;
    Ok(module.finish())
}

struct Order {
    /// For each place among the functions that the module defines, the place that its function had.
    sources: Vec<u32>,
    /// From old indices to new ones. Imports stay where they are.
    moves: HashMap<u32, u32>,
}

impl Reencode for Order {
    type Error = Infallible;

    fn function_index(&mut self, function: u32) -> Result<u32, Error> {
        Ok(self.moves.get(&function).copied().unwrap_or(function))
    }

    fn parse_function_section(&mut self, to: &mut FunctionSection, from: FunctionSectionReader) -> Result<(), Error> {
        let types = from.into_iter().collect::<Result<Vec<_>, _>>()?;
        for &source in &self.sources {
            to.function(types[source as usize]);
        }
        Ok(())
    }

    fn parse_code_section(&mut self, to: &mut CodeSection, from: CodeSectionReader) -> Result<(), Error> {
        let bodies = from.into_iter().collect::<Result<Vec<_>, _>>()?;
        let sources = self.sources.clone();
        sources.into_iter().try_for_each(|source| self.parse_function_body(to, bodies[source as usize].clone()))
    }

    fn parse_custom_section(&mut self, to: &mut Module, section: CustomSectionReader) -> Result<(), Error> {
        if section.name() != "name" {
            to.section(&self.custom_section(section)?);
        }
        Ok(())
    }
}
