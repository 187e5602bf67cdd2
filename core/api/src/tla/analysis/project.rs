//! The questions that reach beyond one spec, to the files that use it.

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::path::{file_name, find, is_module, without_extension};
use ravel_base::{Host, ReadError, decode};
use ravel_report::{Cursor, Reference, TokenKind};
use ravel_tla_resolve::{Input, built_in_modules};

use super::document::{Document, touches};
use super::names::{Names, Origin, Target};
use super::text::{Text, is_name};

/// The files that an editor works on. A host cannot list them.
#[derive(Clone)]
pub struct Project {
    /// The paths of modules and configurations.
    pub files: Vec<String>,
    /// Folders to search for modules, after a spec's own.
    pub library: Vec<String>,
    /// What reads them.
    pub host: Arc<dyn Host>,
}

/// The name at a cursor.
pub(super) struct Subject {
    /// The cursor's file, and the token in it.
    pub names: Names,
    pub token: usize,
    pub kind: TokenKind,
    pub target: Target,
    /// The target, and the same name in a stored translation.
    pub same: Vec<Target>,
}

/// The text of a built-in module, by the path that locations give it.
pub fn built_in_module(path: &str) -> Option<&'static str> {
    built_in_modules().find(|(name, _)| Some(*name) == path.strip_suffix(".tla")).map(|(_, text)| text)
}

fn folder(path: &str) -> &str {
    path[..path.rfind(['/', '\\']).unwrap_or(0)].trim_end_matches(['/', '\\'])
}

pub(super) fn stem(path: &str) -> &str {
    file_name(path).rsplit_once('.').map_or(file_name(path), |(stem, _)| stem)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

impl Project {
    /// The module that a configuration is for: its namesake, or else the one beside it that has most of its names.
    pub fn spec_of(&self, config: &str) -> Option<String> {
        let (namesake, outcome) = find(&*self.host, without_extension(config, "cfg")?, "tla");
        if outcome != Err(ReadError::NotFound) {
            return Some(namesake);
        }
        let text = Text::read(&*self.host, config)?;
        let wanted: BTreeSet<&str> = (0..text.tokens.len()).map(|token| text.token(token, 0)).collect();
        let fit = |spec: &String| {
            let document = Document::read(&*self.host, &self.input(spec))?;
            let own: Vec<_> = document.top_level().into_iter().filter(|it| !document.is_built_in(it)).collect();
            let known = own.iter().filter(|it| wanted.contains(&*it.name)).count();
            let shared = if stem(config).contains(stem(spec)) { stem(spec).len() } else { 0 };
            // A module that extends the right one fits as well, but has more names.
            (known > 0).then(|| ((known, shared, usize::MAX - own.len()), spec.clone()))
        };
        let beside = self.files.iter().filter(|path| is_module(path) && folder(path) == folder(config));
        beside.filter_map(fit).max().map(|(_, spec)| spec)
    }

    /// Every place that mentions what the name at the cursor means. An INSTANCE that substitutes it without saying so
    /// is among them, at the name of its module.
    pub fn references(&self, cursor: &Cursor) -> Vec<Reference> {
        let Some(subject) = self.subject(cursor) else { return Vec::new() };
        let mut found = Vec::new();
        for names in self.users(&subject, None) {
            let is_it = |target: &Target| subject.same.contains(target);
            let written =
                names.uses.iter().filter(|it| is_it(&it.target)).map(|it| (it.token, names.is_declaration(it)));
            let implicit = names.implicit.iter().filter(|it| it.parameter.iter().chain([&it.namesake]).any(is_it));
            let mut places: Vec<_> = written.chain(implicit.map(|it| (it.token, false))).collect();
            places.sort_unstable();
            places.dedup_by_key(|(token, _)| *token);
            found.extend(places.into_iter().map(|(token, is_declaration)| {
                let span = names.text.tokens[token];
                Reference { location: names.text.location(span.start, span.end), is_declaration }
            }));
        }
        found
    }

    pub(super) fn input<'a>(&'a self, spec: &'a str) -> Input<'a> {
        Input { spec, library: &self.library, ..Input::default() }
    }

    /// The module that gives the names of a file their meaning.
    pub(super) fn root(&self, path: &str) -> Option<String> {
        if is_module(path) { Some(path.into()) } else { self.spec_of(path) }
    }

    pub(super) fn names(&self, path: &str, root: &str) -> Option<Names> {
        Some(Names::new(Text::read(&*self.host, path)?, &*self.host, &self.input(root)))
    }

    pub(super) fn subject(&self, cursor: &Cursor) -> Option<Subject> {
        let names = self.names(&cursor.file, &self.root(&cursor.file)?)?;
        let at = names.text.offset(cursor.line, cursor.column)?;
        let near = (0..names.text.token_from(at + 1)).rev().take_while(|&it| touches(names.text.tokens[it], at));
        // Between a name and a symbol, the name is meant.
        let found =
            near.filter_map(|it| names.at(it).next()).min_by_key(|it| !is_name(names.text.token(it.token, 0)))?;
        let (token, kind, mut target) = (found.token, found.kind, found.target.clone());
        let is_elsewhere = target.origin == Origin::User && target.path != cursor.file;
        let home = is_elsewhere.then(|| self.names(&target.path, &target.path)).flatten();
        let mut same = Vec::from([target.clone()]);
        if let Some(pair) = home.as_ref().unwrap_or(&names).translated.iter().find(|pair| pair.contains(&target)) {
            (target, same) = (pair[1].clone(), pair.to_vec());
        }
        Some(Subject { names, token, kind, target, same })
    }

    /// The files that can see the subject, and those that are too broken to tell. A configuration counts only if
    /// it has the name, or the `new` one.
    pub(super) fn users(&self, subject: &Subject, new: Option<&str>) -> Vec<Names> {
        let (target, here) = (&subject.target, subject.names.text.path());
        let is_built_in = target.origin == Origin::BuiltIn;
        let home = if is_built_in { here } else { &target.path };
        let is_library = |path: &str| self.library.iter().any(|it| it.trim_end_matches(['/', '\\']) == folder(path));
        let is_near = |path: &&str| folder(path) == folder(home) || is_library(home) || is_library(path);
        let others = self.files.iter().map(String::as_str).filter(is_near).filter(|_| subject.kind != TokenKind::Bound);
        let paths: BTreeSet<&str> = others.chain([home, here]).collect();
        let texts: Vec<_> =
            paths.iter().filter_map(|&path| Some((path, decode(&self.host.read(path).ok()?)))).collect();

        // Resolving a file is slow, and a module can use only those whose names it has among its words.
        let modules = texts.iter().filter(|(path, _)| is_module(path));
        let mut waiting: Vec<_> = modules.map(|(path, text)| (*path, words(text).collect::<BTreeSet<_>>())).collect();
        let mut reached = Vec::from([home]);
        let mut wanted = Vec::from([stem(home), stem(&target.path), stem(here)]);
        wanted.extend(is_built_in.then_some("EXTENDS"));
        while let Some(name) = wanted.pop() {
            for (path, _) in waiting.extract_if(.., |(path, words)| *path == here || words.contains(name)) {
                reached.push(path);
                wanted.push(stem(path));
            }
        }
        let has_name = |text: &str| text.contains(&target.name) || new.is_some_and(|new| text.contains(new));
        let names = texts.iter().filter(|(path, text)| is_module(path) || has_name(text)).filter_map(|(path, _)| {
            let root = self.root(path).filter(|root| reached.contains(&&**root))?;
            self.names(path, &root)
        });
        names.filter(|names| is_built_in || names.files.is_empty() || names.files.contains(home)).collect()
    }
}
