//! The text of the enums and structs, and of their conversions from and to untyped values.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::catalog::Declared;
use crate::names::{doc, literal};
use crate::translator::Translator;
use crate::ty::Ty;

/// An item of `mod.rs`, and what `convert.rs` has for it.
#[derive(Default)]
pub struct Item {
    pub text: String,
    pub conversion: String,
}

pub fn derive(is_copy: bool) -> String {
    format!("#[derive(Clone, {}Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]\n", if is_copy { "Copy, " } else { "" })
}

fn conversion(name: &str, to: &str, from: &str) -> String {
    format!(
        "impl tla::Tla for {name} {{ fn to_value(&self) -> tla::Value {{ {to} }}\n\
         fn from_value(value: &tla::Value) -> Option<Self> {{ {from} }} }}\n"
    )
}

/// An enum of strings or of model values. Each variant comes with its rank and its text in TLA+.
fn names(name: &str, about: &str, kind: &str, variants: &[(&String, u32, String)]) -> Item {
    let (mut listed, mut to, mut from) = (String::new(), String::new(), String::new());
    for (variant, rank, text) in variants {
        listed += &format!("{}{variant},\n", doc("///", &format!("`{text}`")));
        to += &format!("Self::{variant} => tla::Value::{kind}({rank}),");
        from += &format!("tla::Value::{kind}({rank}) => Some(Self::{variant}),");
    }
    Item {
        text: format!("{}{}pub enum {name} {{\n{listed} }}\n", doc("///", about), derive(true)),
        conversion: conversion(
            name,
            &format!("match *self {{ {to} }}"),
            &format!("match value {{ {from} _ => None }}"),
        ),
    }
}

impl Translator<'_> {
    pub fn strings(&self) -> Item {
        let variants: Vec<_> =
            self.catalog.strings.iter().map(|(&id, name)| (name, id.0, literal(&self.spec[id]))).collect();
        names("Str", "The strings of the spec.", "Str", &variants)
    }

    pub fn declaration(&mut self, at: usize) -> Item {
        let Declared { ty, name, members, methods } = &self.catalog.declared[at];
        let methods: String = methods.values().map(|(name, text)| format!("pub fn {name}{text}\n")).collect();
        let (ty, name, members) = (ty.clone(), name.clone(), members.clone());
        let (mut listed, mut to, mut from) = (String::new(), String::new(), Vec::new());
        let (kind, to, from) = match &ty {
            Ty::Model(class) => {
                let class = &self.catalog.classes[*class];
                let variants: Vec<_> =
                    members.iter().zip(&class.values).map(|(name, &id)| (name, id.0, self.spec[id].clone())).collect();
                return names(&name, &format!("The model values of `{}`.", class.name), "Model", &variants);
            }
            Ty::Record(fields) => {
                for (at, (member, (rank, ty))) in members.iter().zip(fields.iter()).enumerate() {
                    listed += &format!("pub {member}: {},\n", self.catalog.name(ty));
                    to += &format!("({}, self.{member}.to_value()),", rank.0);
                    from.push(format!("{member}: fields[{at}].read()?"));
                }
                let ranks: Vec<_> = fields.iter().map(|field| field.0.0).collect();
                let from = format!("let fields = value.fields(&{ranks:?})?; Some(Self {{ {} }})", from.join(", "));
                ("struct", format!("tla::Value::record([{to}])"), from)
            }
            _ => {
                for (member, part) in members.iter().zip(ty.parts()) {
                    if let Some(rank) = self.catalog.lone(part).map(|id| id.0) {
                        listed += &format!("{member},\n");
                        to += &format!("Self::{member} => tla::Value::Model({rank}),");
                        from.push(format!("value.is_model({rank}).then_some(Self::{member})"));
                    } else {
                        listed += &format!("{member}({}),\n", self.catalog.name(part));
                        to += &format!("Self::{member}(it) => it.to_value(),");
                        from.push(format!("value.read().map(Self::{member})"));
                    }
                }
                let from = from.into_iter().reduce(|all, one| format!("{all}.or_else(|| {one})"));
                ("enum", format!("match self {{ {to} }}"), from.unwrap_or_default())
            }
        };
        let methods = if methods.is_empty() { methods } else { format!("impl {name} {{ {methods} }}\n") };
        let text = format!("{}pub {kind} {name} {{\n{listed} }}\n{methods}", derive(ty.is_copy()));
        Item { text, conversion: conversion(&name, &to, &from) }
    }

    pub fn state(&mut self) -> Item {
        let (mut listed, mut to, mut from) = (String::new(), String::new(), String::new());
        for (at, (variable, (field, ty))) in self.spec.variables.iter().zip(&self.fields).enumerate() {
            let about = doc("///", &(self.subject.comment)(variable.span).unwrap_or_default());
            listed += &format!("{about}pub {field}: {},\n", self.catalog.name(ty));
            to += &format!("state.{field}.to_value(),");
            from += &format!("{field}: values[{at}].read().ok_or({at}_usize)?,");
        }
        let names: Vec<_> = self.spec.variables.iter().map(|variable| &variable.name).collect();
        Item {
            text: format!("/// The variables of the spec.\n{}pub struct State {{\n{listed} }}\n", derive(false)),
            conversion: format!(
                "pub const VARIABLES: &[&str] = &{names:?};\n\
                 pub fn values(state: &State) -> Vec<tla::Value> {{ vec![{to}] }}\n\
                 /// The state, or else the position of a value that does not have its variable's type.\n\
                 pub fn state(values: &[tla::Value]) -> Result<State, usize> {{ Ok(State {{ {from} }}) }}\n"
            ),
        }
    }

    /// With the variants that `code` mentions.
    pub fn action(&mut self, code: &str) -> Item {
        let (mut listed, mut titles, mut arguments) = (String::new(), String::new(), String::new());
        let used: Vec<_> =
            crate::names::identifiers(code).filter(|it| it.0.ends_with("Action::")).map(|it| it.1).collect();
        for variant in self.actions.iter().filter(|it| used.contains(&it.name.as_str())) {
            let (name, def) = (&variant.name, variant.def.map(|def| &self.spec[def]));
            listed += &doc("///", &def.and_then(|def| (self.subject.comment)(def.span)).unwrap_or_default());
            let fields: Vec<_> =
                variant.fields.iter().map(|(_, name, ty)| format!("{name}: {}", self.catalog.name(ty))).collect();
            // Traces do not show the arguments of an instance.
            let hidden = def.map_or(&[][..], |def| &def.params[..def.instance_params as usize]);
            let shown: Vec<_> = variant.fields.iter().filter(|it| !hidden.contains(&it.0)).map(|it| &it.1).collect();
            let bound: String = shown.iter().map(|name| format!("{name}, ")).collect();
            let values: String = shown.iter().map(|name| format!("{name}.to_value(),")).collect();
            let more = if shown.len() < fields.len() { ".." } else { "" };
            let braced = |inside: String| if fields.is_empty() { String::new() } else { format!(" {{ {inside} }}") };
            listed += &format!("{name}{},\n", braced(fields.join(", ")));
            titles += &format!("Self::{name}{} => {},", braced("..".into()), literal(&variant.title));
            arguments += &format!("Self::{name}{} => vec![{values}],", braced(bound + more));
        }
        let subject = if listed.is_empty() { "*self" } else { "self" };
        Item {
            text: format!("/// What a step does.\n{}pub enum Action {{\n{listed} }}\n", derive(false)),
            conversion: format!(
                "impl Action {{\n/// The name in the spec.\npub fn name(&self) -> &'static str {{ match {subject} {{ {titles} }} }}\n\
                 /// The arguments, as traces have them.\npub fn arguments(&self) -> Vec<tla::Value> {{ match {subject} {{ {arguments} }} }} }}\n"
            ),
        }
    }
}
