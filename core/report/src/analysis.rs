//! What an editor wants to know about a spec, without checking it.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::{Diagnostic, Location};

/// What is known of a spec once it is loaded.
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

/// A name that a spec can use.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Symbol {
    /// The name alone.
    pub name: String,
    /// What it names.
    pub kind: SymbolKind,
    /// The name with its parameters, such as `Send(from, to)`.
    pub signature: String,
    /// The comment that goes with its definition, as plain text.
    pub comment: Option<String>,
    /// Where it is defined. The operators and keywords of the language have no such place.
    pub location: Option<Location>,
}

/// What a symbol names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum SymbolKind {
    /// A declared constant.
    Constant,
    /// A declared variable.
    Variable,
    /// An operator or a function.
    Definition,
    /// A parameter, or a name that a quantifier binds.
    Bound,
    /// A module, or a named instance of one.
    Module,
    /// A keyword or an operator of the language.
    Keyword,
}

/// A configuration for a spec that has none. Its text is `CONSTANT name = value` for each constant, and then `rest`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Proposal {
    /// Each declared constant, with a value to try.
    pub constants: Vec<ProposedConstant>,
    /// What to run and what to check.
    pub rest: String,
}

/// A value to try for a constant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ProposedConstant {
    /// The constant's name.
    pub name: String,
    /// A guess from the way that the spec uses it, such as `3` or `{n1, n2, n3}`.
    pub value: String,
    /// The comment that goes with its declaration.
    pub comment: Option<String>,
}

/// A place between two characters. Lines and columns count from 1, columns in characters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Cursor {
    /// The path by which the host knows the file.
    pub file: String,
    /// The line.
    pub line: u32,
    /// The column of the character that follows.
    pub column: u32,
}

/// What the name at a cursor means.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Meaning {
    /// The name at the cursor.
    pub name: Location,
    /// What it refers to.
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
    /// What the fix does, in a few words for a menu.
    pub title: String,
    /// The changes that make it.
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
    /// The mention.
    pub location: Location,
    /// Whether the name is introduced here.
    pub is_declaration: bool,
}

/// An entry in the outline of a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Heading {
    /// What is declared or defined.
    pub name: String,
    /// What it is.
    pub kind: TokenKind,
    /// The name with its parameters.
    pub signature: String,
    /// The place of the name.
    pub location: Location,
    /// The whole definition, which includes the name.
    pub extent: Location,
    /// The entries within it.
    pub children: Vec<Heading>,
}

/// A piece of one line, for an editor to colour. Lines and columns count from 1, columns in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Token {
    /// The line.
    pub line: u32,
    /// The first column.
    pub column: u32,
    /// The column after the last character.
    pub end_column: u32,
    /// What it is.
    pub kind: TokenKind,
    /// Whether a name is introduced here.
    pub is_declaration: bool,
    /// Whether a built-in module defines it.
    pub is_built_in: bool,
}

/// What a piece of text is, for colouring.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TokenKind {
    /// A reserved word.
    Keyword,
    /// An operator that is written as a symbol.
    Operator,
    /// A string literal.
    String,
    /// A number.
    Number,
    /// A comment.
    Comment,
    /// A declared constant.
    Constant,
    /// A declared variable.
    Variable,
    /// A defined operator or function.
    Definition,
    /// A parameter, or a name that a quantifier binds.
    Bound,
    /// A module, or a named instance of one.
    Module,
    /// A record's field.
    Field,
    /// A label of an algorithm.
    Label,
    /// A model value of a configuration.
    ModelValue,
}
