//! Why a behaviour stops. An explanation is a courtesy: if it cannot be worked out, the violation stands without it.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use ravel_report::Note;
use ravel_report::places::location;
use ravel_tla_compile::State;

use super::confirm::Judge;

const MOST_NAMED: usize = 4;

impl Judge<'_> {
    pub fn false_guards(&mut self, state: &State) -> Vec<Note> {
        let blocked = self.evaluator.blocked(state).unwrap_or_default();
        let note = |blocked: ravel_tla_reference::Blocked| Note {
            location: location(self.sources, blocked.guard),
            message: format!("{} is blocked here", blocked.label),
        };
        blocked.into_iter().map(note).collect()
    }

    /// For a behaviour that ends by stuttering, the fairness that would make it go on.
    pub fn missing_fairness(&mut self, states: &[State], loop_start: usize) -> Option<String> {
        let [last] = &states[loop_start..] else { return None };
        let enabled: Vec<_> = self.evaluator.enabled_actions(last).ok()?.iter().map(ToString::to_string).collect();
        let Some(first) = enabled.first() else {
            return Some("the behaviour ends here, since no action can change this state".into());
        };
        let more = if enabled.len() > MOST_NAMED { " and others" } else { "" };
        let named = enabled[..enabled.len().min(MOST_NAMED)].join(", ");
        Some(format!(
            "the behaviour stops here although {named}{more} could go on; if that must happen, add fairness such as WF_vars({first}) to the specification"
        ))
    }
}
