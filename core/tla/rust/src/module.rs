//! Puts the module together from what the configuration's formulas reach, and gives the functions their names.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_tla_resolve::{DefId, Named};

use crate::declarations::Item;
use crate::instances::{MARK, Purpose, Shape};
use crate::names::{METHODS, Namer, doc, identifiers, literal, mentions, snake, variables};
use crate::scope::{Context, Frame};
use crate::translator::{Translator, refusal};
use crate::{Fallible, limits};

const RESERVED: &str = "INVARIANTS CONSTRAINTS ACTION_CONSTRAINTS CHECK_DEADLOCK VALUE drop";

fn callees(code: &str) -> impl Iterator<Item = usize> {
    code.split(MARK).skip(1).step_by(2).filter_map(|number| number.parse().ok())
}

impl Translator<'_> {
    pub fn module(mut self) -> Fallible<[(&'static str, String); 2]> {
        let mut roots = self.roots()?;
        for _ in 0..limits::ROUNDS {
            if core::mem::take(&mut self.is_stale) {
                self.forget_from(0);
                roots = self.roots()?;
            }
        }
        if self.is_stale {
            return Err(refusal(None, "an action whose arguments have no one type", "pass it values of one kind"));
        }
        let (tables, entries) = roots;
        let (functions, methods, names) = self.functions(&[&tables, &entries]);
        let (tables, entries) = (named(&tables, &names), named(&entries, &names));
        let code = format!("{tables}{functions}impl State {{\n{entries}{methods} }}\n");

        let (state, action) = (self.state(), self.action(&code));
        let mut items = self.reached(&[&state.text, &action.text, &code]);
        items.splice(0..0, [state, action]);
        let code = items.iter().map(|item| item.text.as_str()).collect::<String>() + &code;
        let conversions: String = items.iter().map(|item| item.conversion.as_str()).collect();

        let uses = |name| identifiers(&code).any(|it| it.1 == name);
        let imports = match (uses("BTreeMap"), uses("BTreeSet")) {
            (true, true) => "use std::collections::{BTreeMap, BTreeSet};\n",
            (true, false) => "use std::collections::BTreeMap;\n",
            (false, true) => "use std::collections::BTreeSet;\n",
            (false, false) => "",
        };
        let lock = if uses("LazyLock") { "use std::sync::LazyLock;\n" } else { "" };
        let about = format!(
            "The TLA+ module `{}`.\n\n{}",
            self.subject.model.name,
            self.subject.about.as_deref().unwrap_or("")
        );
        let modules = "mod convert;\npub mod harness;\nmod itf;\npub mod tla;\nmod value;\n";
        let (spec, symmetry) = (self.spec, &self.subject.symmetry);
        let convert = format!(
            "//! Conversions between the module's types and untyped values.\n\
             use super::tla::Tla as _;\nuse super::*;\n\
             /// An untyped value has a string's position here, which is also its place in TLA+'s order.\n\
             pub const STRINGS: &[&str] = &{:?};\npub const MODEL_VALUES: &[&str] = &{:?};\n\
             /// The permutations of the model values that `SYMMETRY` allows.\n\
             pub const SYMMETRY: &[&[usize]] = &[{}];\n{conversions}",
            spec.strings,
            spec.model_values,
            symmetry.iter().map(|images| format!("&{images:?},")).collect::<String>(),
        );
        Ok([("mod.rs", format!("{}{modules}{imports}{lock}{code}", doc("//!", about.trim()))), ("convert.rs", convert)])
    }

    /// The lists of formulas, and the methods that every module has.
    fn roots(&mut self) -> Fallible<(String, String)> {
        let model = self.subject.model;
        let Some(behavior) = model.behavior.as_ref().filter(|_| !self.fields.is_empty()) else {
            return Err(refusal(
                None,
                "a spec that has no behaviour",
                "name a SPECIFICATION, or INIT and NEXT, in the configuration",
            ));
        };
        let about = |this: &Self, it: &Named| {
            (this.subject.comment)(it.span).map(|it| doc("///", &format!("\n{it}"))).unwrap_or_default()
        };
        let (init, next) = (self.init(&behavior.init)?, self.next(&behavior.next)?);
        let view = match &model.view {
            Some(view) => {
                let code = self.value(view.expr, &Context::top(Frame::Whole("self"), Frame::Absent))?;
                format!("Some(tla::Tla::to_value({}))", self.borrowed(&code))
            }
            None => "None".into(),
        };
        let entries = format!(
            "/// The initial states.\n{}pub fn init() -> Vec<State> {{ {init} }}\n\
             /// Every step from this state, with the state that it leads to.\n{}pub fn next(&self) -> Vec<(Action, State)> {{ {next} }}\n\
             /// The configuration's `VIEW`, by which a search tells states apart.\nfn identity(&self) -> Option<tla::Value> {{ {view} }}\n",
            about(self, &behavior.init),
            about(self, &behavior.next),
        );
        let tables = format!(
            "pub type Predicate = fn(&State) -> bool;\npub type Relation = fn(&State, &State) -> bool;\n\
             /// What must hold in every reachable state.\npub const INVARIANTS: &[(&str, Predicate)] = &[{}];\n\
             /// A search does not go on from a state that breaks one of these.\npub const CONSTRAINTS: &[(&str, Predicate)] = &[{}];\n\
             /// Nor along a step that breaks one of these.\npub const ACTION_CONSTRAINTS: &[(&str, Relation)] = &[{}];\n\
             /// Whether a state without a successor is an error.\npub const CHECK_DEADLOCK: bool = {};\n",
            self.table(&model.invariants, false)?,
            self.table(&model.constraints, false)?,
            self.table(&model.action_constraints, true)?,
            model.check_deadlock,
        );
        Ok((tables, entries))
    }

    fn table(&mut self, formulas: &[Named], is_step: bool) -> Fallible<String> {
        let context = Context::top(Frame::Whole("state"), if is_step { Frame::Whole("next") } else { Frame::Absent });
        let row = |formula: &Named| {
            let test = self.condition(formula.expr, &context)?;
            let params = ["state", "next"].map(|name| if mentions(&test, name) { name } else { "_" });
            let function = match test.strip_prefix("state.").and_then(|call| call.strip_suffix("()")) {
                Some(method)
                    if !is_step
                        && method.matches(MARK).count() == 2
                        && method.starts_with(MARK)
                        && method.ends_with(MARK) =>
                {
                    format!("State::{method}")
                }
                _ => format!("|{}| {test}", params[..=usize::from(is_step)].join(", ")),
            };
            Ok(format!("({}, {function}),", literal(&formula.name)))
        };
        formulas.iter().map(row).collect()
    }

    /// The free functions and the methods that the roots reach, in the order of the spec, and their names.
    fn functions(&self, roots: &[&str]) -> (String, String, BTreeMap<usize, String>) {
        let (mut reached, mut waiting) =
            (BTreeSet::new(), roots.iter().flat_map(|root| callees(root)).collect::<Vec<_>>());
        while let Some(id) = waiting.pop() {
            if reached.insert(id) {
                waiting.extend(callees(&self.instances[id].text));
            }
        }
        let mut order: Vec<_> = reached.into_iter().collect();
        order.sort_by_key(|&id| {
            let span = self.spec[self.instances[id].key.def].span;
            (self.is_built_in(span), span)
        });
        let (mut free, mut bound) =
            (Namer::without(RESERVED), Namer::without(&format!("init next identity {METHODS}")));
        let mut names = BTreeMap::new();
        for &id in &order {
            let instance = &self.instances[id];
            let title = &self.spec[instance.key.def].name;
            let wish = match instance.key.purpose {
                Purpose::Member(_) => snake(&format!("in {}", snake(title))),
                Purpose::Apply(_) => snake(&format!("{} at", snake(title))),
                _ => snake(title),
            };
            names.insert(
                id,
                match instance.shape {
                    Shape::Method => bound.take(&wish),
                    Shape::Const => free.take(&wish.trim_end_matches('_').to_ascii_uppercase()),
                    _ => free.take(&wish),
                },
            );
        }
        let (mut constants, mut functions, mut methods) = (String::new(), String::new(), String::new());
        for id in order {
            let instance = &self.instances[id];
            let (list, word) = match instance.shape {
                Shape::Method => (&mut methods, "fn"),
                Shape::Const => (&mut constants, "const"),
                _ => (&mut functions, "fn"),
            };
            let about = self.about(instance.key.def, &instance.key.purpose);
            *list += &format!("{about}pub {word} {}{}\n", names[&id], named(&instance.text, &names));
        }
        (constants + &functions, methods, names)
    }

    fn about(&self, id: DefId, purpose: &Purpose) -> String {
        let def = &self.spec[id];
        let params: Vec<_> =
            def.params[def.instance_params as usize..].iter().map(|&it| self.spec[it].name.as_str()).collect();
        let title = if params.is_empty() { def.name.clone() } else { format!("{}({})", def.name, params.join(", ")) };
        let title = match purpose {
            Purpose::Member(_) => format!("`value \\in {title}`"),
            Purpose::Apply(_) => format!("`{title}[key]`"),
            _ => format!("`{title}`"),
        };
        let comment = (!self.is_built_in(def.span)).then(|| (self.subject.comment)(def.span)).flatten();
        doc("///", &comment.map_or(title.clone(), |comment| format!("{title}\n\n{comment}")))
    }

    /// The enums and structs that the code mentions, directly or not.
    fn reached(&mut self, code: &[&str]) -> Vec<Item> {
        let mut words: BTreeSet<String> =
            code.iter().flat_map(|code| identifiers(code)).map(|it| it.1.into()).collect();
        let (mut items, mut by_name, mut wanted) = (BTreeMap::new(), BTreeMap::new(), BTreeSet::new());
        loop {
            // Writing one declaration may add others.
            for (at, declared) in self.catalog.declared.iter().enumerate().skip(by_name.len()) {
                by_name.insert(declared.name.clone(), at);
                wanted.extend(words.contains(&declared.name).then_some(at));
            }
            let Some(at) = wanted.pop_first() else { break };
            let item = self.declaration(at);
            for (_, word, _) in identifiers(&item.text).filter(|it| !it.2.starts_with('(')) {
                if words.insert(word.into()) {
                    wanted.extend(by_name.get(word).copied());
                }
            }
            items.insert(at, item);
        }
        words.contains("Str").then(|| self.strings()).into_iter().chain(items.into_values()).collect()
    }
}

/// Puts in the functions' names. One that a variable hides is reached through the module.
fn named(code: &str, names: &BTreeMap<usize, String>) -> String {
    let parameters = identifiers(code).filter(|(_, _, after)| after.starts_with(": ")).map(|found| found.1);
    let (hidden, mut text) = (BTreeSet::from_iter(variables(code).chain(parameters)), String::new());
    for (at, piece) in code.split(MARK).enumerate() {
        match piece.parse().ok().filter(|_| at % 2 == 1).and_then(|id| names.get(&id)) {
            Some(name) if !text.ends_with('.') && !text.ends_with("::") && hidden.contains(&**name) => {
                text += &format!("self::{name}");
            }
            Some(name) => text += name,
            None => text += piece,
        }
    }
    text
}
