//! The WebAssembly module for evidence ledgers. The other side is `wasm/npm/src/ledger`.
//!
//! Every answer is JSON, and so is every refusal, which is thrown as a string.

#![cfg(target_arch = "wasm32")]

use ravel_ledger::{Check, DEFAULT_STAGE, Error, Ledger, Stamp};
use serde::Serialize;
use wasm_bindgen::prelude::*;

type Answer = Result<String, String>;

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a report has only strings as keys")
}

fn answer(result: Result<impl Serialize, Error>) -> Answer {
    result.map(|value| json(&value)).map_err(|error| json(&error))
}

#[wasm_bindgen]
pub struct Opened(Ledger);

#[wasm_bindgen]
impl Opened {
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: &[u8]) -> Result<Opened, String> {
        Ledger::parse(bytes).map(Opened).map_err(|error| json(&error))
    }

    pub fn text(&self) -> String {
        self.0.to_jsonl()
    }

    pub fn torn(&self) -> Option<usize> {
        self.0.torn().map(|torn| torn.line)
    }

    pub fn entries(&self) -> String {
        json(&self.0.graph().entries)
    }

    pub fn history(&self) -> String {
        json(&self.0.history())
    }

    pub fn impact(&self, id: &str, stage: Option<String>) -> Answer {
        answer(self.0.impact(id, stage.as_deref().unwrap_or(DEFAULT_STAGE)))
    }

    pub fn retract(&mut self, id: &str, author: String, time: String, reason: Option<String>) -> Answer {
        answer(self.0.retract(id, &Stamp { author, time, reason }))
    }

    pub fn supersede(&mut self, old: &str, by: &str, author: String, time: String, reason: Option<String>) -> Answer {
        answer(self.0.supersede(old, by, &Stamp { author, time, reason }))
    }

    pub fn undo(&mut self, what: Option<String>, author: String, time: String, reason: Option<String>) -> Answer {
        answer(self.0.undo(what.as_deref(), &Stamp { author, time, reason }))
    }

    pub fn aggregate(&self, stage: Option<String>) -> String {
        json(&self.0.aggregate(stage.as_deref().unwrap_or(DEFAULT_STAGE)))
    }

    pub fn view(&self, active_only: bool, only: Option<String>) -> Answer {
        answer(self.0.view(active_only, only.as_deref()))
    }

    /// No names stand for the default checks.
    pub fn check(&self, names: Vec<String>, include_terminal: bool) -> Answer {
        let unknown = |name: &str| {
            let known: Vec<_> = Check::ALL.iter().map(|check| check.short_name()).collect();
            let hint = format!("the checks are {}, and all", known.join(", "));
            json(&Error::refusal(format!("there is no check {name:?}")).hint(hint))
        };
        let mut checks = if names.is_empty() { Check::DEFAULT.to_vec() } else { Vec::new() };
        for name in &names {
            checks.extend(Check::parse(name).ok_or_else(|| unknown(name))?);
        }
        Ok(json(&self.0.check(&checks, include_terminal)))
    }
}
