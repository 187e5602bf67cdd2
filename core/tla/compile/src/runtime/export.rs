//! Values in the reference evaluator's form, for traces, for printing and for its native operators.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use ravel_tla_reference::{Caller, ErrorKind, Symbolic, Value as Plain, unlisted};
use ravel_tla_resolve::{ModelValueId, Native, StringId};

use super::{Limit, Machine, Res, Trouble};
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
            Class::String => {
                Plain::String { rank: value.as_string().map(StringId), text: self.text(value).as_str().into() }
            }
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

    /// A set to draw from, which stays unlisted where a draw can do without the list.
    fn export_drawable(&mut self, set: Value) -> Res<Plain> {
        self.need_set(set)?;
        if set.is_infinite() {
            return self.error();
        }
        let (domain, ranges) = match set.object().filter(|_| set.size() > 0).map(|set| (set.kind(), set.items())) {
            Some((Kind::Range, ends)) => return Ok(unlisted(Symbolic::Range, self.export_state(ends)?)),
            Some((Kind::Subsets, &[of])) => {
                let of = self.list(of)?;
                return Ok(unlisted(Symbolic::Powerset, self.export_state(&[of])?));
            }
            Some((Kind::Functions | Kind::Choices, [domain, ranges @ ..])) => (self.list(*domain)?, ranges),
            _ => return self.list(set).and_then(|set| self.export(set)),
        };
        let mut parts = Vec::new();
        // A set of functions has one range for all its keys.
        for (key, &range) in self.need(domain.elements())?.zip(ranges.iter().cycle()) {
            parts.extend([self.export(key)?, self.export_drawable(range)?]);
        }
        Ok(unlisted(Symbolic::Records, parts))
    }

    /// Fails for a value with anything symbolic in it.
    pub(crate) fn import(&mut self, value: &Plain) -> Res {
        self.spend(1)?;
        match value {
            Plain::Model { id, .. } => Ok(Value::model(id.0)),
            Plain::Bool(truth) => Ok(Value::bool(*truth)),
            Plain::Int(number) => self.int(*number),
            Plain::String { rank: Some(rank), .. } => Ok(Value::string(rank.0)),
            Plain::String { text, .. } => self.string(text),
            Plain::Set(elements) => {
                let base = self.push_imported(elements.iter())?;
                self.pop_sorted_set(base)
            }
            Plain::Function(pairs) => {
                let base = self.push_imported(pairs.iter().map(|pair| &pair.0))?;
                let domain = self.pop_sorted_set(base)?;
                let base = self.push_imported(pairs.iter().map(|pair| &pair.1))?;
                self.pop_function(domain, base)
            }
            Plain::Symbolic(..) | Plain::Rule(_) => self.too_large(),
        }
    }

    /// Gives the height that the stack had before.
    fn push_imported<'v>(&mut self, values: impl Iterator<Item = &'v Plain>) -> Res<usize> {
        let base = self.stack.len();
        for value in values {
            let value = self.import(value).inspect_err(|_| self.stack.truncate(base))?;
            self.stack.push(value);
        }
        Ok(base)
    }

    pub(crate) fn call_native(&mut self, native: Native, args: &[Value]) -> Res {
        let export = |(at, &arg)| if native.settles(at) { self.export(arg) } else { self.export_drawable(arg) };
        let args = args.iter().enumerate().map(export).collect::<Res<Vec<_>>>()?;
        let mut caller =
            Caller { spec: &self.names.spec, sources: None, meter: &self.meter, context: &mut self.context };
        match caller.call(native, &args) {
            Ok(value) => self.import(&value),
            Err(ErrorKind::Stopped(stop)) => self.fail(Trouble::Stopped(stop)),
            Err(ErrorKind::Limit) => self.fail(Trouble::Limit(Limit::Unsupported)),
            Err(ErrorKind::Evaluation | ErrorKind::Assertion(_)) => self.error(),
        }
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
