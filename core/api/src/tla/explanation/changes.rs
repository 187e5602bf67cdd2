//! What each step changed, and which step last changed what the reasons read.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use ravel_report::places::location;
use ravel_report::{Claim, ExplainedStep, Reason};
use ravel_tla_reference::{Label, Value};
use ravel_tla_resolve::{Spec, VarId};

use super::entries::Entry;
use super::inquiry::{Inquiry, stretch};
use super::quote::{brief, shown};
use crate::tla::trace::Behavior;

const MOST_ENTRIES: usize = 16;

/// The most changes that are told of one variable in one step, and the most elements of one change to a set.
const MOST_CHANGES: usize = 8;

pub fn steps(spec: &Spec, behavior: &Behavior) -> Vec<ExplainedStep> {
    let Behavior { states, labels, loop_start, closing } = behavior;
    let variables = || (0..spec.variables.len() as u32).map(|var| Entry::whole(VarId(var)));
    let step = |(from, (to, label)): (usize, (usize, &Label))| {
        let changes = match from.checked_sub(1) {
            None => spec
                .variables
                .iter()
                .zip(&states[to])
                .map(|(it, value)| format!("{} = {}", it.name, shown(value)))
                .collect(),
            Some(from) => variables().flat_map(|it| phrases(spec, &it, &states[from], &states[to], "")).collect(),
        };
        ExplainedStep { state: to as u32 + 1, action: label.to_string(), changes }
    };
    labels.iter().enumerate().chain(loop_start.zip(closing.as_ref())).enumerate().map(step).collect()
}

/// `tick` goes around each piece of code.
fn phrases(spec: &Spec, entry: &Entry, before: &[Value], after: &[Value], tick: &str) -> Vec<String> {
    let code = |value: &Value| format!("{tick}{}{tick}", shown(value));
    let phrase = |entry: Entry| {
        let name = format!("{tick}{}{tick}", entry.name(spec, ""));
        match (entry.value(before), entry.value(after)) {
            (Some(Value::Set(old)), Some(Value::Set(new))) => {
                let only = |(verb, these, those): (&str, &[Value], &[Value])| {
                    let only = these.iter().filter(|element| those.binary_search(element).is_err());
                    let only = few(only.map(code));
                    (!only.is_empty()).then(|| format!("{verb} {}", only.join(" and ")))
                };
                let both = [("gains", &new[..], &old[..]), ("loses", old, new)].into_iter().filter_map(only);
                format!("{name} {}", both.collect::<Vec<_>>().join(", and "))
            }
            (Some(old), Some(new)) => format!("{name} goes from {} to {}", code(old), code(new)),
            (_, Some(new)) => format!("{name} appears as {}", code(new)),
            (_, None) => format!("{name} disappears"),
        }
    };
    few(entry.changed(before, after).into_iter().map(phrase))
}

fn few(mut items: impl Iterator<Item = String>) -> Vec<String> {
    let mut few: Vec<_> = items.by_ref().take(MOST_CHANGES).collect();
    few.extend(items.next().map(|_| "more".into()));
    few
}

impl Inquiry<'_, '_> {
    pub fn last_changes(&mut self) -> Vec<Reason> {
        let Behavior { states, labels, .. } = self.behavior;
        let mut found: Vec<(Entry, usize, usize)> = Vec::new();
        for (entry, at) in core::mem::take(&mut self.involved) {
            let entry = Entry { is_primed: false, ..entry };
            let Some(value) = states.get(at).and_then(|state| entry.value(state)) else { continue };
            let since = (0..at).rfind(|&before| entry.value(&states[before]) != Some(value)).map_or(0, |it| it + 1);
            if found.iter().any(|known| known.0 == entry && known.1 == since) {
                continue;
            } else if found.len() == MOST_ENTRIES {
                self.cut = true;
                break;
            }
            found.push((entry, since, at));
        }
        found.sort_by_key(|it| core::cmp::Reverse(it.1));
        let reason = |(entry, since, at): (Entry, usize, usize)| {
            let (name, value) = (entry.name(self.spec, ""), entry.value(&states[at]).map(shown).unwrap_or_default());
            let label = &labels[since];
            let (text, told) = match since.checked_sub(1) {
                None => (format!("`{name}` has its initial value `{value}`"), stretch(0, at)),
                Some(before) => {
                    let changes = phrases(self.spec, &entry, &states[before], &states[since], "`").join("; ");
                    (format!("{changes} by `{}`", brief(&label.to_string())), stretch(since, since))
                }
            };
            let states = Some(stretch(since, at));
            let claim = Some(Claim { expression: name, value, bindings: Default::default(), states });
            let location = Some(location(self.sources, label.span));
            Reason { text, states: Some(told), location, claim, ..Reason::default() }
        };
        // A variable whose last change was to one entry reads just as that entry does.
        let mut reasons: Vec<Reason> = Vec::new();
        for reason in found.into_iter().map(reason) {
            if !reasons.iter().any(|known| (&known.text, known.states) == (&reason.text, reason.states)) {
                reasons.push(reason);
            }
        }
        reasons
    }
}
