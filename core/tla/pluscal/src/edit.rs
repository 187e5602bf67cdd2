//! For tools that read an algorithm, change it, and want the module with the translation of the result.

use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use ravel_base::{Diagnostic, FileId, Sources};

pub use crate::expr::Expr;
pub use crate::lexer::Token;
use crate::options::Options;
pub use crate::parser::RESERVED;
pub use crate::tree::*;
use crate::{Fallible, labels, module, names, parser, rewrite, size};

/// A file, cut where its translation belongs.
pub struct Draft {
    /// Its labels are complete, and its names are those of the translation.
    pub algorithm: Algorithm,
    /// Here the algorithm is a mere comment.
    pub before: String,
    pub after: String,
}

impl Draft {
    pub fn read(sources: &Sources, file: FileId) -> Result<Draft, Vec<Diagnostic>> {
        let (text, mut options) = (&sources[file].text, Options::default());
        options.read_file(text, file, &mut Vec::new());
        let (keyword, before, after) = rewrite::surroundings(sources, file).map_err(|error| vec![*error])?;
        let mut algorithm = parser::parse(sources, keyword).map_err(|error| vec![*error])?;
        size::check(&mut algorithm).map_err(|error| vec![*error])?;
        labels::complete(&mut algorithm, &options)?;
        names::separate(&mut algorithm, sources).map_err(|error| vec![*error])?;
        let [before, after] = [before, after].map(|text| text.replace(sources.text(keyword), ""));
        Ok(Draft { algorithm, before, after })
    }

    /// The algorithm as it is now, in TLA+. It always has `pc`, and may stutter when it is done.
    pub fn translation(&mut self) -> Fallible<String> {
        size::check(&mut self.algorithm)?;
        Ok(module::write(&self.algorithm, &Options { always_pc: true, ..Options::default() }, &[])?.text)
    }
}
