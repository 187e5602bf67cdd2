//! Values in the reference evaluator's form, for traces and for printing.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use ravel_tla_reference::Value as Plain;
use ravel_tla_resolve::{ModelValueId, StringId};

use super::{Machine, Res};
use crate::value::{Class, Kind, Value};

impl Machine {
    /// Fails for a value with anything symbolic in it.
    pub(crate) fn export(&mut self, value: Value) -> Res<Plain> {
        self.spend(1)?;
        let spec = &self.names.spec;
        Ok(match value.class() {
            Class::Model => Plain::model(spec, ModelValueId(value.as_model().unwrap_or(0))),
            Class::Bool => Plain::Bool(value == Value::TRUE),
            Class::Int => Plain::Int(self.number(value)?),
            Class::String => Plain::String { rank: value.as_string().map(StringId), text: self.text(value).into() },
            Class::Set => {
                Plain::set(self.need(value.elements())?.map(|element| self.export(element)).collect::<Res<_>>()?)
            }
            Class::Function => {
                let function = self.need(value.as_function())?;
                let pairs = function.keys().zip(function.values());
                Plain::function(
                    pairs.map(|(key, &value)| Ok((self.export(key)?, self.export(value)?))).collect::<Res<_>>()?,
                )
            }
            Class::SymbolicSet | Class::Rule => return self.too_large(),
        })
    }

    pub(crate) fn export_state(&mut self, state: &[Value]) -> Res<Vec<Plain>> {
        state.iter().map(|&value| self.export(value)).collect()
    }

    pub(crate) fn print(&mut self, shown: Value, result: Value) -> Res {
        if !self.quiet {
            let line = self.show(shown)?;
            self.meter.host().print(&line);
        }
        Ok(result)
    }

    /// The value in TLA+ syntax.
    pub(crate) fn show(&mut self, value: Value) -> Res<String> {
        let Some(object) = value.object().filter(|object| object.facts().flags != 0) else {
            return Ok(self.export(value)?.to_string());
        };
        let shown = if object.kind() >= Kind::Filter { &object.items()[..1] } else { object.items() };
        let parts = shown.iter().map(|&part| self.show(part)).collect::<Res<Vec<_>>>()?;
        let between = |sign: &str| alloc::format!("({})", parts.join(sign));
        Ok(match object.kind() {
            Kind::Nat => "Nat".into(),
            Kind::Int => "Int".into(),
            Kind::Strings => "STRING".into(),
            Kind::Any => "ANY".into(),
            Kind::Range => parts.join(".."),
            Kind::Sequences => alloc::format!("Seq({})", parts[0]),
            Kind::Subsets => alloc::format!("SUBSET {}", parts[0]),
            Kind::Functions => alloc::format!("[{}]", parts.join(" -> ")),
            Kind::Union => between(" \\cup "),
            Kind::Intersection => between(" \\cap "),
            Kind::Difference => between(" \\ "),
            Kind::Set => alloc::format!("{{{}}}", parts.join(", ")),
            Kind::Sequence => alloc::format!("<<{}>>", parts[1..].join(", ")),
            Kind::Filter => alloc::format!("{{x \\in {} : ...}}", parts[0]),
            _ => alloc::format!("[x \\in {} |-> ...]", parts[0]),
        })
    }
}
