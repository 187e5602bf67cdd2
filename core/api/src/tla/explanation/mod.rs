//! Why a trace is a counterexample. Nothing that comes with the trace is believed: it is replayed, its violation is
//! found again, and each reason is something that the reference evaluator has just computed.

mod actions;
mod causes;
mod changes;
mod entries;
mod failure;
mod given;
mod inquiry;
mod operands;
mod quote;
mod replay;
mod temporal;
mod verdict;

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::Host;
use ravel_report::{CheckRequest, DesignFormat, Explanation, ExplanationOutcome, Report, is_net, places};
use ravel_tla_reference::{Needs, Probe, needs};
use ravel_tla_resolve::Model;
use serde_json::Value as Json;

use self::given::Given;
use self::inquiry::Inquiry;
use super::Check;
use super::answer::Answer;
use super::confirm::Judge;

/// `counterexample` is an ITF trace, or has one as its `trace`, as a report and each of its `further` findings do.
pub fn explain(request: &CheckRequest, counterexample: &Json, host: Arc<dyn Host>) -> Explanation {
    if is_net(&request.spec) || DesignFormat::of(&request.spec).is_some() {
        let hint = String::from("`ravel check` shows the counterexample of a net or a design");
        return Explanation::unanswered(&Report::error("usage", "only a TLA+ spec can be explained", Some(hint)));
    }
    let Check { model, sources, meter, diagnostics, .. } = Check::new(request.clone(), host);
    let unloaded = Answer::unloaded(&diagnostics);
    let diagnostics: Vec<_> = diagnostics.into_iter().map(|it| places::diagnostic(&sources, it)).collect();
    let Some(model) = &model else {
        let empty = Report::unknown("", Default::default());
        return Explanation::unanswered(&Report {
            verdict: unloaded.verdict,
            reason: unloaded.reason,
            diagnostics,
            ..empty
        });
    };
    let mut explanation = match Given::read(&model.spec, counterexample) {
        Ok(given) => inquire(Judge::new(model, &sources, &meter, request, 1), &given),
        Err(message) => unreadable_trace(message),
    };
    explanation.cut |= !explanation.causes.is_empty() && meter.poll().is_err();
    explanation.diagnostics.splice(..0, diagnostics);
    explanation
}

/// The answer for a trace that cannot be read.
pub fn unreadable_trace(message: String) -> Explanation {
    let hint =
        "give a file of `ravel check --dump-trace` or `--output json`, with that check's --config and --constant";
    Explanation::unanswered(&Report::error("invalid-trace", message, Some(hint.into())))
}

fn inquire(mut judge: Judge, given: &Given) -> Explanation {
    let (model, sources) = (judge.model, judge.sources);
    let (behavior, strayed) = match judge.replay(given) {
        Ok(replayed) => replayed,
        Err(error) => return failure::unknown(sources, error),
    };
    // The state that does not follow is needed to say why.
    let states = &given.states[..strayed.map_or(behavior.states.len(), |at| given.states.len().min(at + 1))];
    let probe = Probe::new(&mut judge.evaluator, states, given.loop_start);
    let mut inquiry = Inquiry::new(probe, model, sources, &behavior);
    let mut explanation = match strayed {
        Some(at) => inquiry.strayed(given, at),
        None => inquiry.verdict(given),
    };
    if strayed.is_none() {
        explanation.last_changes = inquiry.last_changes();
    }
    explanation.cut = inquiry.cut;
    if explanation.outcome == ExplanationOutcome::NoViolation && (given.is_faulty || !behavior.states.is_empty()) {
        explanation = judge.incomplete(&behavior).unwrap_or(explanation);
    }
    let is_denial = matches!(explanation.outcome, ExplanationOutcome::NotABehaviour | ExplanationOutcome::NoViolation);
    if let Some(doubt) = doubt(model, strayed == Some(given.states.len())).filter(|_| is_denial) {
        explanation = Explanation::new(ExplanationOutcome::Unknown, doubt);
    }
    for reasons in [&mut explanation.causes, &mut explanation.fairness] {
        inquiry::drop_repeated_states(reasons, None);
    }
    explanation.steps = changes::steps(&model.spec, &behavior);
    explanation.loop_start = behavior.loop_start.map(|start| start as u32 + 1);
    explanation
}

/// Why a trace that a check has confirmed may yet fail to replay here.
fn doubt(model: &Model, stays_open: bool) -> Option<&'static str> {
    let Needs { draws, counts, registers, trace, action, outside, .. } = needs(model);
    if draws || counts || registers || trace || action || outside {
        Some(
            "the trace does not repeat a violation, but the spec depends on draws, registers or the search, which a trace does not record",
        )
    } else if stays_open && model.view.is_some() {
        Some("no step closes the loop, but it may close under the VIEW")
    } else {
        None
    }
}
