//! `TLCGet` and `TLCSet`.

use alloc::format;
use alloc::string::ToString;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::records::action;
use super::{Caller, count, record, wrong};
use crate::Value;
use crate::problem::{Fallible, Fault};

/// The register in which TLC counts the witnesses of `_POSSIBLE`.
const POSSIBLE: &str = "s:_possible";

/// The Java property that turns on `\cdot`, which in Ravel is always on.
const COMPOSITION: &str = "-Dtlc2.tool.impl.Tool.cdot";

/// The day of the TLC whose operators Ravel has. Specs compare it with a date to see that they have all they need.
const REVISION: (i64, &str) = (1_777_420_800, "2026-04-29T00:00:00.0Z");

fn is_named(key: &Value) -> bool {
    matches!(key, Value::String { text, .. } if text.starts_with("s:"))
}

fn is_numbered(key: &Value) -> bool {
    matches!(key, Value::Int(0..))
}

impl Caller<'_> {
    pub(super) fn register(&self, key: &Value) -> Option<Value> {
        let possible = &self.context.possible;
        if !possible.is_empty() && matches!(key, Value::String { text, .. } if &**text == POSSIBLE) {
            return Some(record(self.spec, possible.iter().map(|(name, times)| (name.as_str(), count(*times)))));
        }
        self.context.registers.get(key).cloned()
    }

    pub(super) fn set(&mut self, key: &Value, value: &Value) -> Fallible<Value> {
        let value = match key {
            _ if is_numbered(key) || is_named(key) => value.clone(),
            Value::String { text, .. } if text.starts_with("-D") => self.string(&value.to_string()),
            Value::String { text, .. } if &**text == "exit" => {
                self.context.exit |= *value == Value::Bool(true);
                return Ok(Value::Bool(true));
            }
            // TLC waits for a key press, which changes no result.
            Value::String { text, .. } if &**text == "pause" => return Ok(Value::Bool(true)),
            _ => return Err(wrong("a natural number, \"exit\" or a name that starts with \"s:\"", key)),
        };
        Arc::make_mut(&mut self.context.registers).insert(key.clone(), value);
        Ok(Value::Bool(true))
    }

    pub(super) fn get(&self, key: &Value) -> Fallible<Value> {
        if let Some(value) = self.register(key) {
            return Ok(value);
        }
        if is_numbered(key) || is_named(key) {
            let hint = "set it first, as in `ASSUME TLCSet(1, 0)`, or use `TLCGetOrDefault` from TLCExt";
            return Err(Fault::error("unset-register", format!("register {key} has no value yet"), hint));
        }
        let Value::String { text, .. } = key else { return Err(wrong("a natural number or a string", key)) };
        let (context, counts) = (&*self.context, &self.context.counts);
        Ok(match &**text {
            "level" => count(context.level),
            "distinct" => count(counts.distinct),
            "generated" => count(counts.generated),
            "queue" => count(counts.queued),
            "diameter" => count(if context.run.simulating { counts.traces } else { counts.diameter }),
            "duration" => count(counts.seconds as u64),
            "stats" => self.statistics(),
            "config" => self.configuration(),
            "revision" => record(
                self.spec,
                [
                    ("timestamp", Value::Int(REVISION.0)),
                    ("date", self.string(REVISION.1)),
                    ("tag", self.string("ravel")),
                ],
            ),
            "action" if context.action.is_some() || context.level == 0 => {
                action(self.spec, self.sources, context.action.as_ref())
            }
            "all" => self.all(is_numbered),
            "all:named" => self.all(is_named),
            COMPOSITION => self.string("true"),
            // A Java property that is not set reads as its own name.
            _ if text.starts_with("-D") => key.clone(),
            _ => {
                let hint = "use a register, or a key such as \"level\", \"stats\" or \"config\"";
                return Err(Fault::limit(
                    "unsupported-key",
                    format!("Ravel has no value for `TLCGet({key})` here"),
                    hint,
                ));
            }
        })
    }

    /// Each register has a value for each worker, and a search that uses registers has one worker.
    fn all(&self, wanted: fn(&Value) -> bool) -> Value {
        let keys = self.context.registers.keys().cloned().chain([self.string(POSSIBLE)]).filter(wanted);
        Value::function(keys.filter_map(|key| self.register(&key).map(|value| (key, Value::tuple([value])))).collect())
    }

    fn statistics(&self) -> Value {
        let counts = &self.context.counts;
        let mut fields =
            Vec::from([("generated", counts.generated), ("duration", counts.seconds as u64), ("worker", 0)]);
        if self.context.run.simulating {
            fields.push(("traces", counts.traces));
        } else {
            fields.extend([("distinct", counts.distinct), ("queue", counts.queued), ("diameter", counts.diameter)]);
        }
        record(self.spec, fields.into_iter().map(|(name, number)| (name, count(number))))
    }

    fn configuration(&self) -> Value {
        let run = &self.context.run;
        let mut fields = Vec::from([
            ("mode", self.string(if run.simulating { "simulate" } else { "bfs" })),
            ("deadlock", Value::Bool(run.deadlock)),
            // Any number of workers gives the result of one, and a spec must not be able to tell them apart.
            ("worker", count(1)),
            ("seed", self.string(&(run.seed as i64).to_string())),
        ]);
        if run.simulating {
            let bound = |bound: u64| Value::Int(bound.try_into().unwrap_or(-1));
            fields.extend([
                ("depth", bound(run.depth)),
                ("traces", bound(run.traces)),
                ("sched", self.string("random")),
            ]);
        }
        record(self.spec, fields)
    }
}
