//! A verdict with its evidence, before the counts are added.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::{Diagnostic, Stop};
use ravel_report::{CheckRequest, Trace, Verdict, Violation, ViolationKind};

use super::trace::Behavior;

pub struct Answer {
    pub verdict: Verdict,
    pub violation: Option<Violation>,
    pub reason: Option<String>,
    pub failed_in: Option<ViolationKind>,
    pub trace: Option<Trace>,
    pub behavior: Option<Behavior>,
    pub diagnostics: Vec<Diagnostic>,
    /// Whether the search explored every state, or the simulation took all its walks.
    pub finished: bool,
}

impl Answer {
    pub fn new(verdict: Verdict) -> Answer {
        Answer {
            verdict,
            violation: None,
            reason: None,
            failed_in: None,
            trace: None,
            behavior: None,
            diagnostics: Vec::new(),
            finished: false,
        }
    }

    pub fn violated(violation: Violation) -> Answer {
        Answer { violation: Some(violation), ..Answer::new(Verdict::Violated) }
    }

    pub fn unknown(reason: impl Into<String>) -> Answer {
        Answer { reason: Some(reason.into()), ..Answer::new(Verdict::Unknown) }
    }

    /// For a spec that could not be loaded. That is the user's fault unless Ravel lacks a module.
    pub fn unloaded(diagnostics: &[Diagnostic]) -> Answer {
        match diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
            Some(first) if first.code == "unsupported-module" => Answer::unknown(first.message.clone()),
            _ => Answer::new(Verdict::Error),
        }
    }

    pub fn stopped(stop: Stop, request: &CheckRequest) -> Answer {
        Answer::unknown(crate::spending::reason(stop, request))
    }

    /// For when the two evaluators disagree, and so neither can be believed.
    pub fn disputed(what: &str) -> Answer {
        Answer::unknown(format!(
            "the search stopped early, but a replay could not confirm {what}; this is a bug in Ravel, so please report it"
        ))
    }
}
