//! The files in `examples/`. An example starts with `== CODE`, and the first character of each further line says what it is:
//!
//! | Start | The rest of the line |
//! |---|---|
//! | `?` | Words about the example. If it has no file, they are all that there is. |
//! | `$` | The arguments of `ravel`. The default checks the first file. A `-` or `+` may follow, as below. |
//! | `@` | The name of the file that the next lines belong to. The default is `Example.tla`. |
//! | `-`, `+`, space | A line that only the faulty version has, only the mended one, or both |
//!
//! A module may leave out its header and the standard modules, a net all that is around its page, and a spec its
//! configuration. The binary's tests supply those, and run both versions of each example.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use serde::Serialize;

const SOURCES: [&str; 6] = [
    include_str!("../examples/syntax.txt"),
    include_str!("../examples/pluscal.txt"),
    include_str!("../examples/names.txt"),
    include_str!("../examples/evaluation.txt"),
    include_str!("../examples/designs-and-nets.txt"),
    include_str!("../examples/commands.txt"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    Faulty,
    Mended,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Example {
    pub words: Option<&'static str>,
    /// Each starts with `-`, `+` or a space, as do the lines of a file.
    pub commands: Vec<&'static str>,
    pub files: Vec<File>,
}

#[derive(Clone, Debug, Serialize)]
pub struct File {
    pub name: &'static str,
    pub lines: Vec<&'static str>,
}

impl Version {
    /// Those of the lines that this version has, without their marks.
    pub fn of<'a>(self, lines: &[&'a str]) -> impl Iterator<Item = &'a str> {
        let other = if self == Version::Faulty { '+' } else { '-' };
        lines.iter().filter(move |line| !line.starts_with(other)).map(|line| line.get(1..).unwrap_or(""))
    }
}

pub(crate) fn all() -> Vec<(&'static str, Example)> {
    let mut examples: Vec<(_, Example)> = Vec::new();
    for line in SOURCES.iter().flat_map(|source| source.lines()).filter(|line| !line.is_empty()) {
        if let Some(code) = line.strip_prefix("== ") {
            examples.push((code, Example::default()));
        } else if let Some((_, example)) = examples.last_mut() {
            match (line.split_at(1), example.files.last_mut()) {
                (("?", words), _) => example.words = Some(words.trim()),
                (("$", command), _) => example.commands.push(command),
                (("@", name), _) => example.files.push(File { name: name.trim(), lines: Vec::new() }),
                (_, Some(file)) => file.lines.push(line),
                (_, None) => example.files.push(File { name: "Example.tla", lines: Vec::from([line]) }),
            }
        }
    }
    examples
}

impl fmt::Display for Example {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let marked = |line: &str, prefix: &str| format!("\n  {} {prefix}{}", &line[..1], &line[1..]);
        if self.files.is_empty() && self.commands.is_empty() {
            return write!(f, "For example: {}", self.words.unwrap_or_default());
        }
        write!(f, "For example, with - for what causes it and + for what mends it:")?;
        for File { name, lines } in &self.files {
            write!(f, "\n\n  {name}{}", lines.iter().map(|line| marked(line, "")).collect::<String>())?;
        }
        if !self.commands.is_empty() {
            write!(f, "\n{}", self.commands.iter().map(|command| marked(command, "ravel ")).collect::<String>())?;
        }
        self.words.iter().try_for_each(|words| write!(f, "\n\n{words}"))
    }
}
