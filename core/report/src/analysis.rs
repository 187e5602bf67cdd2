//! What an editor wants to know about a spec, without checking it.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::{Diagnostic, Location};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Analysis {
    /// The name of the root module, if its header can be read.
    pub module: Option<String>,
    /// Errors and warnings of the modules and of the configuration. A missing configuration is not one.
    pub diagnostics: Vec<Diagnostic>,
    /// What the root module declares and defines, with what it takes from the user's other modules.
    pub symbols: Vec<Symbol>,
    /// The TLA+ translation of the root module's PlusCal algorithm, if it has one that translates.
    pub translation: Option<String>,
    /// Present if the modules have no errors and there is no configuration.
    pub proposal: Option<Proposal>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Symbol {
    pub name: String,
    pub kind: SymbolKind,
    /// The name with its parameters, such as `Send(from, to)`.
    pub signature: String,
    /// The comment that goes with its definition, as plain text.
    pub comment: Option<String>,
    /// Where it is defined. The operators and keywords of the language have no such place.
    pub location: Option<Location>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum SymbolKind {
    Constant,
    Variable,
    Definition,
    /// A parameter, or a name that a quantifier binds.
    Bound,
    /// A module, or a named instance of one.
    Module,
    Keyword,
}

/// A configuration for a spec that has none. Its text is `CONSTANT name = value` for each constant, and then `rest`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Proposal {
    pub constants: Vec<ProposedConstant>,
    pub rest: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ProposedConstant {
    pub name: String,
    /// A guess from the way that the spec uses it, such as `3` or `{n1, n2, n3}`.
    pub value: String,
    pub comment: Option<String>,
}

/// A place between two characters. Lines and columns count from 1, columns in characters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Cursor {
    pub file: String,
    pub line: u32,
    pub column: u32,
}

/// What the name at a cursor means.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Meaning {
    /// The name at the cursor.
    pub name: Location,
    pub symbol: Symbol,
    /// The first lines of its definition.
    pub definition: Option<String>,
    /// If a built-in module defines it, the whole text of that module.
    pub library: Option<String>,
}

/// One way to mend what a diagnostic reports.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Fix {
    /// The code of the diagnostic.
    pub code: String,
    /// The place of the diagnostic.
    pub location: Location,
    pub title: String,
    pub edits: Vec<Edit>,
}

/// A replacement. Those that come together do not overlap, and all refer to the text as it was before any of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Edit {
    /// Its `source` is empty, as in the other long lists of places below.
    pub location: Location,
    /// With `\n` as its line ending.
    pub text: String,
}

/// A place that mentions a name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reference {
    pub location: Location,
    /// Whether the name is introduced here.
    pub is_declaration: bool,
}

/// An entry in the outline of a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Heading {
    pub name: String,
    pub kind: TokenKind,
    /// The name with its parameters.
    pub signature: String,
    /// The place of the name.
    pub location: Location,
    /// The whole definition, which includes the name.
    pub extent: Location,
    pub children: Vec<Heading>,
}

/// A piece of one line, for an editor to colour. Lines and columns count from 1, columns in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Token {
    pub line: u32,
    pub column: u32,
    pub end_column: u32,
    pub kind: TokenKind,
    pub is_declaration: bool,
    /// Whether a built-in module defines it.
    pub is_built_in: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TokenKind {
    Keyword,
    Operator,
    String,
    Number,
    Comment,
    Constant,
    Variable,
    Definition,
    /// A parameter, or a name that a quantifier binds.
    Bound,
    /// A module, or a named instance of one.
    Module,
    Field,
    /// A label of an algorithm.
    Label,
    ModelValue,
}
