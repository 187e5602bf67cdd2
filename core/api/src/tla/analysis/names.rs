//! What every name in one file refers to.
//!
//! The resolver's index is the first source. It has not seen proofs, configurations, macros or the rest of a faulty
//! definition. There a name means what has that name in scope, which is exact since TLA+ lets no name hide another.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};

use ravel_base::{Diagnostic, Host, Span};
use ravel_report::TokenKind;
use ravel_tla_pluscal::{self as pluscal, Declared, edit::RESERVED};
use ravel_tla_resolve::{Binding, Input, Role, Scope};
use ravel_tla_syntax::ast::{AssignmentKind, Expr, ExprKind};
use ravel_tla_syntax::{Operator, parse_config};

use super::document::Document;
use super::glossary;
use super::place::Language;
use super::text::{Text, bracket, holds, is_name};

/// What a name refers to. It is the same from whichever module it is seen.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Target {
    pub start: u32,
    /// As it is written where it is introduced.
    pub name: String,
    pub path: String,
    pub origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    User,
    BuiltIn,
    Translator,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Use {
    pub token: usize,
    pub target: Target,
    pub kind: TokenKind,
}

/// A parameter that an INSTANCE leaves out, so that it stands for its namesake.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Implicit {
    /// The name of the module.
    pub token: usize,
    pub parameter: Option<Target>,
    pub namesake: Target,
}

pub struct Names {
    pub text: Text,
    /// A name in a macro may have several targets.
    pub uses: BTreeSet<Use>,
    pub implicit: BTreeSet<Implicit>,
    /// The names of a stored translation, each with the name in the algorithm that it comes from.
    pub translated: Vec<[Target; 2]>,
    /// For each token, whether it is the name of a field.
    pub fields: Vec<bool>,
    /// The values of a configuration in which each name is a model value.
    pub plain_values: Vec<Span>,
    pub config_errors: Vec<Diagnostic>,
    /// The files that its module is made of. Empty if there is no such module.
    pub files: BTreeSet<String>,
}

impl Names {
    /// `input` names the file itself, or the spec that a configuration is for.
    pub fn new(text: Text, host: &dyn Host, input: &Input) -> Self {
        let mut names = Self {
            uses: BTreeSet::new(),
            implicit: BTreeSet::new(),
            translated: Vec::new(),
            fields: text.fields(),
            plain_values: Vec::new(),
            config_errors: Vec::new(),
            files: BTreeSet::new(),
            text,
        };
        let written = Document::read(host, input);
        for span in names.text.configs.clone() {
            names.config(written.as_ref(), span);
        }
        let Some(written) = written else { return names };
        names.files = written.sources.iter().filter(|it| !it.built_in).map(|it| it.path.clone()).collect();
        names.module(&written, false);
        if names.text.stored.is_empty() {
            names.module(&written, true);
        } else if let Some(fresh) = Document::read(host, &Input { translate: true, ..*input }) {
            names.module(&fresh, true);
            names.link(&written, &fresh);
        }
        names
    }

    pub fn at(&self, token: usize) -> impl Iterator<Item = &Use> {
        let target = Target { start: 0, name: String::new(), path: String::new(), origin: Origin::User };
        self.uses.range(Use { token, target, kind: TokenKind::Keyword }..).take_while(move |it| it.token == token)
    }

    pub fn is_declaration(&self, Use { token, target, .. }: &Use) -> bool {
        target.origin == Origin::User
            && target.start == self.text.tokens[*token].start
            && target.path == self.text.path()
    }

    pub fn is_model_value(&self, at: u32) -> bool {
        let before = self.plain_values.partition_point(|value| value.start <= at);
        before > 0 && holds(self.plain_values[before - 1], at)
    }

    fn add(&mut self, token: usize, document: &Document, binding: &Binding) {
        let kind = match binding.role {
            Role::Constant => TokenKind::Constant,
            Role::Variable => TokenKind::Variable,
            Role::Definition => TokenKind::Definition,
            Role::Bound => TokenKind::Bound,
            Role::Instance | Role::Module => TokenKind::Module,
        };
        self.uses.insert(Use { token, target: target(document, binding), kind });
    }

    /// Goes through the tokens of the algorithm, or else through those around it.
    fn module(&mut self, document: &Document, in_algorithm: bool) {
        let lookup = Lookup::new(document, &self.text);
        let mut found: Vec<Option<&Binding>> = vec![None; self.text.tokens.len()];
        // Many instances of one module leave out the same parameters.
        let mut parameters = BTreeMap::new();
        // The open brackets, and the token before the pair that was closed last.
        let (mut brackets, mut applied) = (Vec::new(), 0);
        for (token, &Span { start, end, .. }) in self.text.tokens.clone().iter().enumerate() {
            if self.text.is_in_algorithm(start) != in_algorithm || self.text.is_in_config(start) {
                continue;
            }
            let [before, word, after] = [-1, 0, 1].map(|step| self.text.token(token, step));
            match bracket(word) {
                1 => brackets.push(token.saturating_sub(1)),
                -1 => applied = brackets.pop().unwrap_or(0),
                _ => {}
            }
            let mut meant = lookup.noted.get(&(start, end)).cloned().unwrap_or_default();
            if before == "INSTANCE" {
                let module = meant.iter().find(|it| it.role == Role::Module);
                for namesake in meant.iter().filter(|it| it.role != Role::Module) {
                    let parameter = module.and_then(|module| {
                        let known = parameters.entry((module.span, namesake.name.clone()));
                        *known.or_insert_with(|| member(document, module, &namesake.name))
                    });
                    let (parameter, namesake) = (parameter.map(|it| target(document, it)), target(document, namesake));
                    self.implicit.insert(Implicit { token, parameter, namesake });
                }
                meant.retain(|it| it.role == Role::Module);
            }
            // What a translation adds stands at the span of some other word. A translation may also rename.
            meant.retain(|it| match is_name(word) {
                true => !document.is_made_up(it) && (it.name == word || document.sources.text(it.span) == word),
                false => !word.is_ascii() || Operator::find(word).is_some_and(|operator| operator.name == it.name),
            });
            let is_other = in_algorithm && (RESERVED.contains(&word) || before.ends_with("algorithm"));
            let is_reference = !self.fields[token] && !matches!(after, "::" | "∷" | "<-" | "←") && before != "INSTANCE";
            if meant.is_empty() && is_name(word) && is_reference && !is_other {
                meant.extend(if before == "!" {
                    let owner = if self.text.token(token, -2) == ")" { applied } else { token.saturating_sub(2) };
                    found[owner].and_then(|owner| document.members(owner).find(|it| it.name == word))
                } else {
                    let declared = || lookup.declared(word, start, in_algorithm, before == "goto");
                    match in_algorithm {
                        true => declared().or_else(|| lookup.in_scope(word, start)),
                        false => lookup.in_scope(word, start).or_else(declared),
                    }
                });
            }
            found[token] = meant.first().copied();
            meant.into_iter().for_each(|binding| self.add(token, document, binding));
        }
    }

    fn config(&mut self, document: Option<&Document>, span: Span) {
        let config = parse_config(&self.text.sources, span, &mut self.config_errors);
        self.config_errors.retain(Diagnostic::is_error);
        let mut special = BTreeMap::new();
        for assignment in &config.constants {
            if let AssignmentKind::Value { arguments, value } = &assignment.kind {
                self.plain_values.extend(arguments.iter().chain([value]).filter(|it| is_plain(it)).map(|it| it.span));
            }
            if let (Some(name), Some(document)) = (&assignment.module, document) {
                let module =
                    document.survey.index.bindings.iter().find(|it| it.role == Role::Module && it.name == name.text);
                let first = self.text.token(self.text.token_from(assignment.name.span.start), 0);
                special.insert(assignment.name.span.start, module.and_then(|it| member(document, it, first)));
                special.insert(name.span.start, module);
            }
        }
        let Some(document) = document else { return };
        let top_level: BTreeMap<_, _> = document.top_level().into_iter().map(|it| (&*it.name, it)).collect();
        let keywords: BTreeSet<_> = glossary::keywords(Language::Config).map(|it| it.name).collect();
        let mut latest: Option<&Binding> = None;
        for token in self.text.token_from(span.start)..self.text.token_from(span.end) {
            let (word, at) = (self.text.token(token, 0), self.text.tokens[token].start);
            if !is_name(word) || keywords.contains(word) || self.fields[token] || self.is_model_value(at) {
                continue;
            }
            latest = match special.get(&at) {
                Some(&binding) => binding,
                None if self.text.token(token, -1) == "!" => {
                    latest.and_then(|owner| document.members(owner).find(|it| it.name == word))
                }
                None => top_level.get(word).copied(),
            };
            latest.into_iter().for_each(|binding| self.add(token, document, binding));
        }
    }

    fn link(&mut self, written: &Document, fresh: &Document) {
        let from_algorithm: BTreeMap<_, _> = fresh.top_level().into_iter().map(|it| (&it.name, it)).collect();
        for binding in written.top_level() {
            let Some(origin) = from_algorithm.get(&binding.name) else { continue };
            let pair = [target(written, binding), target(fresh, origin)];
            let is_here = pair.iter().all(|it| it.origin == Origin::User && it.path == self.text.path());
            if is_here && self.text.stored.contains(&pair[0].start) && binding.name.starts_with(&pair[1].name) {
                self.translated.push(pair);
            }
        }
    }
}

fn target(document: &Document, binding: &Binding) -> Target {
    let written = document.sources.text(binding.span);
    let origin = if document.is_built_in(binding) {
        Origin::BuiltIn
    } else if document.is_made_up(binding)
        || is_name(&binding.name) && binding.name != written && !binding.name.starts_with(&format!("{written}_"))
    {
        Origin::Translator
    } else {
        Origin::User
    };
    let name = if origin == Origin::User { written } else { &binding.name };
    let path = document.sources[binding.span.file].path.clone();
    Target { start: binding.span.start, name: name.into(), path, origin }
}

/// What a name means at the end of a module.
fn member<'a>(document: &'a Document, module: &Binding, name: &str) -> Option<&'a Binding> {
    let index = &document.survey.index;
    let is_around = |it: &&Scope| it.extent.file == module.span.file && holds(it.extent, module.span.start);
    let scopes = index.scopes.iter().filter(is_around).filter(|it| index.bindings[it.binding].name == name);
    scopes.max_by_key(|it| it.extent.start).map(|it| &index.bindings[it.binding])
}

/// Whether it is a value in TLC's own syntax.
fn is_plain(value: &Expr) -> bool {
    match &value.kind {
        ExprKind::Int(_) | ExprKind::String(_) => true,
        ExprKind::Set(elements) => elements.iter().all(is_plain),
        ExprKind::Apply(name, arguments) => match &arguments[..] {
            [Expr { kind: ExprKind::Int(_), .. }] => name.text == "-.",
            _ => arguments.is_empty(),
        },
        _ => false,
    }
}

/// The part of a document's index that is about one file, arranged to answer for each of its tokens.
struct Lookup<'a> {
    bindings: &'a [Binding],
    /// By the start and the end of a token.
    noted: BTreeMap<(u32, u32), Vec<&'a Binding>>,
    scopes: BTreeMap<&'a str, Vec<&'a Scope>>,
    declared: BTreeMap<&'a str, Vec<(&'a Declared, &'a Binding)>>,
}

impl<'a> Lookup<'a> {
    fn new(document: &'a Document, text: &Text) -> Self {
        let index = &document.survey.index;
        let is_here: Vec<bool> = document.sources.iter().map(|it| !it.built_in && it.path == text.path()).collect();
        let is_here = |span: Span| is_here[span.file.0 as usize];
        let (noted, scopes, declared) = Default::default();
        let mut lookup = Self { bindings: &index.bindings, noted, scopes, declared };
        let introduced = index.bindings.iter().enumerate().map(|(id, binding)| (binding.span, id));
        let places: BTreeSet<_> = index.uses.iter().copied().chain(introduced).filter(|it| is_here(it.0)).collect();
        for (span, id) in places {
            lookup.noted.entry((span.start, span.end)).or_default().push(&index.bindings[id]);
        }
        for scope in index.scopes.iter().filter(|scope| is_here(scope.extent)) {
            lookup.scopes.entry(&index.bindings[scope.binding].name).or_default().push(scope);
        }
        for (declared, binding) in document.declared() {
            lookup.declared.entry(&binding.name).or_default().push((declared, binding));
        }
        lookup
    }

    fn in_scope(&self, name: &str, at: u32) -> Option<&'a Binding> {
        let scopes = self.scopes.get(name)?.iter().filter(|it| holds(it.extent, at) && it.from <= at);
        scopes.min_by_key(|it| it.extent.end - it.extent.start).map(|it| &self.bindings[it.binding])
    }

    /// One of the algorithm's own names. Below the algorithm they count even while it does not translate.
    fn declared(&self, name: &str, at: u32, in_algorithm: bool, is_label: bool) -> Option<&'a Binding> {
        let all = self.declared.get(name)?;
        let is_visible = |it: &Declared| match in_algorithm {
            true => holds(it.scope, at) && (it.role == pluscal::Role::Label) == is_label,
            false => it.name.start < at && matches!(it.role, pluscal::Role::Variable | pluscal::Role::Definition),
        };
        let own = all.iter().find(|(it, _)| it.name.start == at);
        own.or_else(|| all.iter().rev().find(|(it, _)| is_visible(it))).map(|&(_, binding)| binding)
    }
}
