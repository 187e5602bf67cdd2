//! Sorts the functions by name, and drops the names. Like code then lies together, which saves 5% after gzip.

use std::collections::HashMap;
use std::convert::Infallible;

use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, Module};
use wasmparser::{
    CodeSectionReader, CustomSectionReader, FunctionSectionReader, KnownCustom, Name, Parser, Payload, TypeRef,
};

pub fn by_name(bytes: &[u8]) -> Result<Vec<u8>, Error> {
    let (mut imported, mut defined, mut names) = (0, 0, HashMap::new());
    for payload in Parser::new(0).parse_all(bytes) {
        match payload? {
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    imported += u32::from(matches!(import?.ty, TypeRef::Func(_)));
                }
            }
            Payload::FunctionSection(functions) => defined = functions.count(),
            Payload::CustomSection(section) => {
                let KnownCustom::Name(subsections) = section.as_known() else { continue };
                for subsection in subsections {
                    let Name::Function(map) = subsection? else { continue };
                    names = map.into_iter().map(|it| it.map(|it| (it.index, it.name))).collect::<Result<_, _>>()?;
                }
            }
            _ => {}
        }
    }
    let mut sources: Vec<_> = (0..defined).collect();
    sources.sort_by_key(|at| names.get(&(imported + at)));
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
