//! The order of strings and model values. TLC sorts them by when it first met their text, in any role. It meets
//!
//! 1. the values in the configuration;
//! 2. the names of the operators of the language;
//! 3. the tokens of each module, as it parses them, where a string literal still has its quotes;
//! 4. the contents of string literals, as it analyses the modules, each after those that it uses.

use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use hashbrown::HashMap;
use ravel_base::{CompactSort, Sources, Span};
use ravel_tla_syntax::ast::Name;

use crate::modules::Modules;
use crate::{ExprKind, ModelValueId, Spec, StringId, library};

/// What TLC meets between the configuration and the first module, as far as a spec might use it as a string.
const BEFORE_MODULES: &str =
    "STRING FALSE TRUE BOOLEAN = /= . ' => SUBSET UNION DOMAIN [] <> ENABLED UNCHANGED / * - + < > .. @";

/// Tokens that every spec has, but that are not among the words of a module.
const PUNCTUATION: &str = "( , )";

/// The strings and model values, numbered in the order in which they were resolved.
#[derive(Default)]
pub struct Atoms {
    strings: HashMap<String, u32>,
    model_values: HashMap<String, u32>,
    /// Each string in each module, with when it was first resolved there.
    literals: HashMap<(usize, u32), usize>,
    configured: Vec<(Span, String)>,
    /// Once all that a check sees has been resolved, how many strings that has.
    ranked: Option<usize>,
}

fn intern(table: &mut HashMap<String, u32>, text: &str) -> u32 {
    table.get(text).copied().unwrap_or_else(|| {
        let id = table.len() as u32;
        table.insert(text.into(), id);
        id
    })
}

impl Atoms {
    /// `module` is absent for a string in the configuration.
    pub fn string(&mut self, text: &str, span: Span, module: Option<usize>) -> StringId {
        let (id, time) = (intern(&mut self.strings, text), self.literals.len());
        match module {
            _ if self.ranked.is_some() => {}
            Some(module) => drop(self.literals.entry((module, id)).or_insert(time)),
            None => self.configured.push((span, text.into())),
        }
        StringId(id)
    }

    pub fn model_value(&mut self, name: &Name) -> ModelValueId {
        self.configured.extend(self.ranked.is_none().then(|| (name.span, name.text.clone())));
        ModelValueId(intern(&mut self.model_values, &name.text))
    }

    pub fn has_model_value(&self, name: &str) -> bool {
        self.model_values.contains_key(name)
    }

    /// What is resolved from here on leaves the order of strings as it is.
    pub fn close(&mut self) {
        self.ranked = Some(self.strings.len());
    }

    pub fn find_string(&self, text: &str) -> Option<StringId> {
        self.strings.get(text).map(|&id| StringId(id))
    }

    /// Renumbers the strings and model values of `spec` by rank, and lists them there.
    pub fn rank(mut self, spec: &mut Spec, modules: &Modules, sources: &Sources) {
        let ranked = self.ranked.unwrap_or(self.strings.len());
        let mut strings = Ranking::new(&self.strings, ranked);
        let mut model_values = Ranking::new(&self.model_values, self.model_values.len());
        self.configured.compact_sort();
        for (_, text) in &self.configured {
            strings.meet(text);
            model_values.meet(text);
        }
        if !self.strings.is_empty() {
            identifiers(modules, sources, |text| strings.meet(text));
        }
        let mut turns = vec![0; modules.list.len()];
        modules.analysed.iter().enumerate().for_each(|(turn, &module)| turns[module] = turn);
        let mut literals: Vec<_> =
            self.literals.iter().map(|(&(module, id), &time)| (turns[module], time, id)).collect();
        literals.compact_sort();
        literals.into_iter().for_each(|(_, _, id)| strings.meet_id(id));
        for expr in &mut spec.exprs {
            match &mut expr.kind {
                ExprKind::String(id) => strings.renumber(&mut id.0),
                ExprKind::ModelValue(id) => model_values.renumber(&mut id.0),
                ExprKind::Record(fields) | ExprKind::RecordSet(fields) => {
                    fields.iter_mut().for_each(|(id, _)| strings.renumber(&mut id.0))
                }
                _ => {}
            }
        }
        spec.unranked = self.strings.len() - ranked;
        (spec.strings, spec.model_values) = (strings.texts(), model_values.texts());
    }
}

fn identifiers(modules: &Modules, sources: &Sources, mut meet: impl FnMut(&str)) {
    BEFORE_MODULES.split_whitespace().for_each(&mut meet);
    let used = &modules.list[..modules.used];
    for module in used {
        match module.library {
            Some(library) => library.words.split_whitespace().for_each(&mut meet),
            None => module
                .tree
                .words
                .iter()
                .map(|&word| sources.text(word))
                .filter(|it| !it.starts_with('"') && *it != "MODULE")
                .for_each(&mut meet),
        }
    }
    // TLC's standard modules instantiate others, which ours have no need of.
    let named = used.iter().filter_map(|module| module.library).flat_map(|it| it.words.split_whitespace());
    named
        .filter_map(library::find)
        .flat_map(|it| it.words.split_whitespace())
        .chain(PUNCTUATION.split(' '))
        .for_each(meet);
}

struct Ranking<'a> {
    ids: &'a HashMap<String, u32>,
    ranks: Vec<Option<u32>>,
    next: u32,
}

impl<'a> Ranking<'a> {
    /// The ids from `open` on stay as they are.
    fn new(ids: &'a HashMap<String, u32>, open: usize) -> Self {
        Self { ids, ranks: (0..ids.len()).map(|id| (id >= open).then_some(id as u32)).collect(), next: 0 }
    }

    fn meet(&mut self, text: &str) {
        if let Some(&id) = self.ids.get(text) {
            self.meet_id(id);
        }
    }

    fn meet_id(&mut self, id: u32) {
        if self.ranks[id as usize].is_none() {
            self.ranks[id as usize] = Some(self.next);
            self.next += 1;
        }
    }

    fn renumber(&self, id: &mut u32) {
        *id = self.ranks[*id as usize].expect("each text was met where it was resolved");
    }

    fn texts(self) -> Vec<String> {
        let mut ranked: Vec<_> = self.ids.iter().map(|(text, &id)| (self.ranks[id as usize], text)).collect();
        ranked.compact_sort();
        ranked.into_iter().map(|(_, text)| text.clone()).collect()
    }
}
