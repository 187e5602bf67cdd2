//! Renaming. The changed files are read again, and unless they mean what they did, nothing is changed.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::path::{file_name, is_module};
use ravel_base::{Diagnostic, Overlay, Phase, Sources, Span};
use ravel_report::{Cursor, Edit, Location, TokenKind};
use ravel_tla_pluscal::{Declared, Role, parse_unfinished};
use ravel_tla_resolve::{Input, load};
use ravel_tla_syntax::ast::{Expr, ExprKind};
use ravel_tla_syntax::is_keyword;
use ravel_tla_syntax::walk::Walker;

use super::changes::{Change, Changes};
use super::names::{Names, Origin, Target};
use super::project::{Project, Subject, built_in_module, stem};
use super::text::{Text, holds, is_name, is_pluscal_keyword};
use super::{is_missing_config, stored};

/// Why a name cannot be changed, for the user.
type Refusal = String;

fn place(text: &Text, at: u32) -> String {
    format!("{}:{}", file_name(text.path()), text.position(at).line)
}

impl Project {
    /// The name at the cursor, if it is of a kind that can be renamed.
    pub fn prepare_rename(&self, cursor: &Cursor) -> Result<Location, Refusal> {
        let Subject { names, token, .. } = self.renamable(cursor)?;
        Ok(names.text.location(names.text.tokens[token].start, names.text.tokens[token].end))
    }

    /// Also moves the bulleted lists that the new name displaces, writes out the substitutions that went by the old
    /// one, and updates a stored translation.
    pub fn rename(&self, cursor: &Cursor, new: &str) -> Result<Vec<Edit>, Refusal> {
        let subject = self.renamable(cursor)?;
        let old = &*subject.target.name;
        if old == new {
            return Ok(Vec::new());
        }
        check_spelling(new)?;
        if built_in_module(file_name(&subject.target.path)).is_some_and(|text| text.contains(&format!("\n{new}"))) {
            return Err(format!("the standard module {} has `{new}`", stem(&subject.target.path)));
        }
        let files = self.users(&subject, Some(new));
        let roots: Vec<_> = files.iter().map(|it| self.root(it.text.path()).unwrap_or_default()).collect();
        let problems: Vec<_> = files.iter().zip(&roots).map(|(it, root)| self.problems(it.text.path(), root)).collect();
        for (names, problems) in files.iter().zip(&problems) {
            check_readable(names, problems, &subject, new)?;
        }
        check_algorithm(&files, &subject.target, new)?;

        let changes: BTreeMap<_, _> = files.iter().map(|it| (it.text.path(), changes(it, &subject, new))).collect();
        let texts = files.iter().map(|it| (it.text.path().into(), changes[it.text.path()].apply(&it.text).into()));
        let after = Project { host: Arc::new(Overlay::over(self.host.clone(), texts.collect())), ..self.clone() };
        let refuse = |reason: String| format!("`{old}` cannot become `{new}`: {reason}");
        for ((names, root), problems) in files.iter().zip(&roots).zip(&problems) {
            let path = names.text.path();
            compare_problems(problems, &after.problems(path, root)).map_err(refuse)?;
            let renamed = after.names(path, root).ok_or_else(|| refuse(format!("{path} would be too large")))?;
            compare_names(names, &renamed, &changes).map_err(refuse)?;
            compare_lists(&names.text, &renamed.text, &changes[path]).map_err(refuse)?;
        }
        Ok(files.iter().flat_map(|it| changes[it.text.path()].edits(&it.text)).collect())
    }

    fn renamable(&self, cursor: &Cursor) -> Result<Subject, Refusal> {
        let subject = self.subject(cursor).ok_or("there is no name here that resolves")?;
        let Target { name, path, origin, start } = &subject.target;
        let is_standard = built_in_module(file_name(path)).is_some_and(|text| text.contains(&format!("\n{name}")));
        if *origin == Origin::BuiltIn || is_standard {
            return Err(format!("`{name}` belongs to the standard module {}", stem(path)));
        }
        let home = Text::read(&*self.host, path).ok_or_else(|| format!("cannot read {path}"))?;
        if *origin == Origin::Translator || home.stored.contains(start) {
            Err(format!("`{name}` is written by the PlusCal translator"))
        } else if home.token(home.token_from(*start), -1).ends_with("MODULE") {
            Err(format!("`{name}` is a module, and modules cannot be renamed here"))
        } else if !is_name(name) {
            Err(format!("`{name}` is a symbol, and only names can be renamed"))
        } else {
            Ok(subject)
        }
    }

    fn problems(&self, path: &str, root: &str) -> Vec<Problem> {
        let (mut sources, mut found) = (Sources::default(), Vec::new());
        let input = Input { config: (!is_module(path)).then_some(path), ..self.input(root) };
        load(&*self.host, &mut sources, &input, &mut found);
        let describe = |diagnostic: Diagnostic| {
            let place = |span: Span| format!("{}:{}", file_name(&sources[span.file].path), sources.position(span).line);
            Problem { place: diagnostic.span.map_or_else(|| file_name(path).into(), place), diagnostic }
        };
        found.into_iter().filter(|it| !is_missing_config(it)).map(describe).collect()
    }
}

struct Problem {
    diagnostic: Diagnostic,
    place: String,
}

fn check_spelling(new: &str) -> Result<(), Refusal> {
    if !is_name(new) || !new.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
        Err(format!("`{new}` is no name: use A to Z, a to z, digits and `_`, with at least one letter"))
    } else if is_keyword(new)
        || matches!(new, "TRUE" | "FALSE" | "BOOLEAN" | "STRING")
        || new.starts_with("WF_")
        || new.starts_with("SF_")
    {
        Err(format!("`{new}` is reserved in TLA+"))
    } else {
        Ok(())
    }
}

/// Refuses a file in which some mention of the subject might go unseen.
fn check_readable(names: &Names, problems: &[Problem], subject: &Subject, new: &str) -> Result<(), Refusal> {
    let (text, Target { name: old, path, start, .. }) = (&names.text, &subject.target);
    let mentions = |word: &str| text.whole().contains(word);
    if !mentions(old) && !mentions(new) && !mentions("INSTANCE") {
        return Ok(());
    }
    let is_in_the_way = |Problem { diagnostic: it, .. }: &&Problem| {
        let is_stale = matches!(it.code, "stale-translation" | "broken-algorithm");
        it.is_error() && it.phase != Phase::Config || is_stale && !text.stored.is_empty() && mentions(old)
    };
    if let Some(Problem { diagnostic, place }) = problems.iter().find(is_in_the_way) {
        return Err(format!("first correct {place}: {}", diagnostic.message));
    } else if let Some(error) = names.config_errors.first() {
        return Err(format!("first correct {}: {}", place(text, error.span.map_or(0, |it| it.start)), error.message));
    }
    // What a proof binds is not resolved, and the names of a theorem's statement reach into its proof.
    let units = text.tree.modules.iter().flat_map(|module| &module.units);
    let own_unit = units.map(|unit| unit.span).find(|&unit| text.path() == path && holds(unit, *start));
    for (token, span) in text.tokens.iter().enumerate() {
        let [before, word, after] = [-1, 0, 1].map(|step| text.token(token, step));
        let is_doubtful = word == old && (before == "!" || matches!(after, "<-" | "←"))
            || (word == old || word == new) && own_unit.is_some_and(|unit| holds(unit, span.start))
            || before == "INSTANCE" && !names.fields[token - 1] && subject.kind != TokenKind::Bound;
        if is_doubtful && !names.fields[token] && names.at(token).next().is_none() {
            return Err(format!("it is not certain what `{word}` at {} refers to", place(text, span.start)));
        }
    }
    Ok(())
}

/// A translation makes strings of labels and fields of local variables, and renames what clashes without a word.
fn check_algorithm(files: &[Names], target: &Target, new: &str) -> Result<(), Refusal> {
    let is_home = |text: &&Text| text.path() == target.path && text.is_in_algorithm(target.start);
    let Some(home) = files.iter().map(|names| &names.text).find(is_home) else { return Ok(()) };
    let old = &*target.name;
    let named = |name: &str, it: &Declared| it.role != Role::Bound && home.sources.text(it.name) == name;
    if is_pluscal_keyword(new) {
        return Err(format!("`{new}` is a keyword of PlusCal"));
    } else if let Some(other) = home.declared().iter().find(|it| named(new, it)) {
        return Err(format!("the name `{new}` is already taken, at {}", place(home, other.name.start)));
    }
    let written = || {
        let tokens = files.iter().flat_map(|names| (0..names.text.tokens.len()).map(move |token| (names, token)));
        tokens.filter(|(names, token)| !names.text.stored.contains(&names.text.tokens[*token].start))
    };
    let is_label = home.declared().iter().any(|it| named(old, it) && it.role == Role::Label);
    let reads_stack = home.whole().contains("procedure") && written().any(|(it, at)| it.text.token(at, 0) == "stack");
    let is_either =
        |word: &str| word == new || word.strip_prefix(old).is_some_and(|it| it.is_empty() || it.starts_with('_'));
    let depends = |&(names, token): &(&Names, usize)| {
        let word = names.text.token(token, 0);
        is_either(word.trim_matches('"'))
            && (word.starts_with('"') && (is_label || reads_stack) || names.fields[token] && reads_stack)
    };
    match written().find(depends) {
        Some((Names { text, .. }, token)) => Err(format!(
            "the translation puts this name into the value of `{}`, and {} at {} may depend on that",
            if is_label { "pc" } else { "stack" },
            text.token(token, 0),
            place(text, text.tokens[token].start),
        )),
        None => Ok(()),
    }
}

fn changes(names: &Names, subject: &Subject, new: &str) -> Changes {
    let (text, is_it) = (&names.text, |target: &Target| subject.same.contains(target));
    let uses = names.uses.iter().filter(|it| is_it(&it.target));
    let mut list: Vec<_> = uses.map(|it| Change::replace(text.tokens[it.token], new)).collect();
    for implicit in &names.implicit {
        let substitution = match (&implicit.parameter, is_it(&implicit.namesake)) {
            (Some(parameter), false) if is_it(parameter) => format!("{new} <- {}", parameter.name),
            (Some(parameter), true) if !is_it(parameter) => format!("{} <- {new}", parameter.name),
            _ => continue,
        };
        let token = implicit.token;
        list.push(match text.token(token, 1) {
            "WITH" => Change::replace(text.tokens[token + 1], format!("WITH {substitution},")),
            _ => Change::replace(text.tokens[token], format!("{} WITH {substitution}", text.token(token, 0))),
        });
    }
    list.extend(stored::follow(text, &list));
    Changes::aligned(text, list)
}

fn compare_problems(before: &[Problem], after: &[Problem]) -> Result<(), Refusal> {
    let count = |all: &[Problem], code| all.iter().filter(|it| it.diagnostic.code == code).count();
    let differs = |it: &&Problem| count(before, it.diagnostic.code) != count(after, it.diagnostic.code);
    match after.iter().chain(before).find(differs) {
        Some(Problem { diagnostic, place }) => Err(format!("{} ({place})", diagnostic.message)),
        None => Ok(()),
    }
}

/// Each token must refer to what it did, and one that referred to nothing still must.
fn compare_names(before: &Names, after: &Names, changes: &BTreeMap<&str, Changes>) -> Result<(), Refusal> {
    let moved = |it: &Target| match changes.get(&*it.path).filter(|_| it.origin != Origin::BuiltIn) {
        Some(changes) => changes.moved(it.start),
        None => it.start,
    };
    for (token, span) in before.text.tokens.iter().enumerate() {
        let now = after.text.token_from(changes[before.text.path()].moved(span.start));
        let was: BTreeSet<_> = before.at(token).map(|it| (&it.target.path, moved(&it.target))).collect();
        if was != after.at(now).map(|it| (&it.target.path, it.target.start)).collect() {
            let (word, place) = (before.text.token(token, 0), place(&before.text, span.start));
            return Err(format!("`{word}` at {place} would mean something else"));
        }
    }
    Ok(())
}

fn compare_lists(before: &Text, after: &Text, changes: &Changes) -> Result<(), Refusal> {
    if changes.list().is_empty() || !is_module(before.path()) {
        return Ok(());
    }
    let (was, is) = (lists(before), lists(after));
    match was.iter().find(|&&(start, end, items)| !is.contains(&(changes.moved(start), changes.moved(end), items))) {
        Some(&(start, ..)) => Err(format!("the bullets at {} would no longer line up", place(before, start))),
        None => Ok(()),
    }
}

/// The start, the end and the number of items of each conjunction and disjunction, those of the algorithm included.
fn lists(text: &Text) -> BTreeSet<(u32, u32, usize)> {
    let mut found = BTreeSet::new();
    let mut note = |expr: &mut Expr| {
        if let ExprKind::Junction { items, .. } = &expr.kind {
            found.insert((expr.span.start, expr.span.end, items.len()));
        }
    };
    for afresh in [false, true].into_iter().filter(|&afresh| !afresh || !text.stored.is_empty()) {
        let mut sources = Sources::default();
        let file = sources.add(text.path(), text.whole().as_bytes());
        let mut walker = Walker { span: &mut |_| {}, expr: &mut note };
        let mut tree = parse_unfinished(&mut sources, file, afresh);
        tree.modules.iter_mut().flat_map(|module| &mut module.units).for_each(|unit| walker.unit(unit));
    }
    found
}
