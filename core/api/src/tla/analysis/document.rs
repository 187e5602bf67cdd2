//! A module with the meaning of its names, and the way that they are shown.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::{CompactSort, Host, Sources, Span};
use ravel_report::places;
use ravel_report::{Symbol, SymbolKind};
use ravel_tla_pluscal::{self as pluscal, Declared, Outline};
use ravel_tla_resolve::{Binding, Input, Role, Survey, survey};

use super::{comments, glossary};

/// How much of a definition is shown.
const LINES: usize = 12;

/// The most symbols in one answer.
pub const SYMBOLS: usize = 5000;

pub struct Document {
    pub sources: Sources,
    pub survey: Survey,
    pub algorithm: Option<Outline>,
    /// A binding for each name of `algorithm`.
    declared: Vec<Binding>,
}

/// The ends count too, since a cursor stands between characters.
pub fn touches(span: Span, at: u32) -> bool {
    (span.start..=span.end).contains(&at)
}

impl Document {
    pub fn read(host: &dyn Host, input: &Input) -> Option<Self> {
        let mut sources = Sources::default();
        let survey = survey(host, &mut sources, input)?;
        Some(Self::new(sources, survey))
    }

    pub fn new(sources: Sources, survey: Survey) -> Self {
        let algorithm = pluscal::outline(&sources, survey.span.file);
        let binding = |&Declared { name, head, role, .. }: &Declared| {
            let (text, head) =
                (sources.text(name), sources.text(head).split_whitespace().collect::<Vec<_>>().join(" "));
            let (role, signature) = match role {
                pluscal::Role::Variable => (Role::Variable, text.into()),
                pluscal::Role::Bound => (Role::Bound, text.into()),
                pluscal::Role::Label => (Role::Definition, format!("{text}:")),
                pluscal::Role::Definition | pluscal::Role::Routine => (Role::Definition, head),
            };
            Binding { name: text.into(), role, signature, span: name, end: name.end, members: Vec::new() }
        };
        let declared = algorithm.iter().flat_map(|algorithm| &algorithm.names).map(binding).collect();
        Self { sources, survey, algorithm, declared }
    }

    /// The names of the algorithm.
    pub fn declared(&self) -> impl DoubleEndedIterator<Item = (&Declared, &Binding)> {
        self.algorithm.as_ref().map_or(&[][..], |algorithm| &algorithm.names).iter().zip(&self.declared)
    }

    /// What an algorithm adds to its module, as far as that is known without a translation.
    pub fn exported(&self) -> impl Iterator<Item = &Binding> {
        let is_exported = |role| matches!(role, pluscal::Role::Variable | pluscal::Role::Definition);
        self.declared().filter(move |(declared, _)| is_exported(declared.role)).map(|(_, binding)| binding)
    }

    /// All that the module has at its end, in the order of the text.
    pub fn top_level(&self) -> Vec<&Binding> {
        let Survey { span, index, .. } = &self.survey;
        let scopes = index.scopes.iter().filter(|scope| scope.extent == *span);
        let mut bindings: Vec<_> = scopes.map(|scope| &index.bindings[scope.binding]).collect();
        let (mut names, spans): (BTreeSet<_>, BTreeSet<_>) = bindings.iter().map(|it| (&it.name, it.span)).unzip();
        bindings.extend(self.exported().filter(|it| !spans.contains(&it.span) && names.insert(&it.name)));
        bindings.compact_sort_by_key(|binding| binding.span);
        bindings
    }

    pub fn is_built_in(&self, binding: &Binding) -> bool {
        self.sources[binding.span.file].built_in
    }

    /// Whether the translation of an algorithm brings the name, and the user has not written it.
    pub fn is_made_up(&self, binding: &Binding) -> bool {
        glossary::made_up(&binding.name).is_some() && self.sources.text(binding.span) != binding.name
    }

    pub fn members<'a>(&'a self, instance: &'a Binding) -> impl Iterator<Item = &'a Binding> {
        instance.members.iter().map(|&member| &self.survey.index.bindings[member])
    }

    pub fn own_symbols(&self) -> Vec<Symbol> {
        self.top_level()
            .into_iter()
            .filter(|it| !self.is_built_in(it))
            .take(SYMBOLS)
            .map(|it| self.symbol(it))
            .collect()
    }

    pub fn symbol(&self, binding: &Binding) -> Symbol {
        let comment = match binding.role {
            _ if self.is_made_up(binding) => glossary::made_up(&binding.name).map(String::from),
            Role::Module => comments::of_module(&self.sources[binding.span.file].text, binding.span.end as usize),
            Role::Bound => None,
            _ => comments::of(&self.sources, binding.span),
        };
        Symbol {
            name: binding.name.clone(),
            kind: match binding.role {
                Role::Constant => SymbolKind::Constant,
                Role::Variable => SymbolKind::Variable,
                Role::Definition => SymbolKind::Definition,
                Role::Bound => SymbolKind::Bound,
                Role::Instance | Role::Module => SymbolKind::Module,
            },
            signature: binding.signature.clone(),
            comment,
            location: self.is_on_short_line(binding.span).then(|| places::location(&self.sources, binding.span)),
        }
    }

    /// A location holds its whole line, which would be too much for each name of a file without line breaks.
    fn is_on_short_line(&self, span: Span) -> bool {
        let text = self.sources[span.file].text.as_bytes();
        let (before, after) = text.split_at_checked(span.start as usize).unwrap_or_default();
        let is_text = |byte: &&u8| **byte != b'\n';
        before.iter().rev().take_while(is_text).chain(after.iter().take_while(is_text)).nth(comments::REACH).is_none()
    }

    /// The first lines of the text that introduces the name.
    pub fn definition(&self, binding: &Binding) -> Option<String> {
        if binding.role == Role::Module || self.is_made_up(binding) {
            return None;
        }
        let source = &self.sources[binding.span.file];
        let (first, last) = (source.position(binding.span.start).line, source.position(binding.end).line);
        let lines: Vec<_> = (first..=last).take(LINES).map(|line| source.line(line).trim_end()).collect();
        // How a built-in operator is computed is no help to those who use it.
        if source.built_in && lines.iter().any(|line| line.contains("Native")) {
            return None;
        }
        let more = if (last - first) as usize >= LINES { "\n..." } else { "" };
        Some(comments::dedent(&lines) + more)
    }
}
