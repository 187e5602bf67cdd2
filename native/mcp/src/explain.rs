//! `explain`: a counterexample in words, or what a code means.

use ravel_report::{Claim, Explanation, Reason, Report, Stretch, text};
use serde_json::{Value, json};

use crate::job::Answer;
use crate::reply::{PLAIN, Reply, diagnostic, place};
use crate::tools::{self, Call};

pub fn explain(call: &Call) -> Result<Answer, String> {
    let given = &call.job.arguments;
    let has_spec = given.spec.is_some() || !given.files.is_empty() || given.counterexample.is_some();
    match (&given.code, &call.job.counterexample) {
        (Some(code), _) if !has_spec => meanings(code).map(Answer::from),
        (None, Some(counterexample)) => story(call, &counterexample.report).map(Answer::from),
        (None, None) if has_spec => {
            let mut answer = call.search()?;
            match &answer.counterexample {
                Some(counterexample) => answer.reply = story(call, &counterexample.report)?,
                None => answer.reply.note("there is no counterexample to explain"),
            }
            Ok(answer)
        }
        _ => Err("give one of `counterexample`, `spec` and `code`".into()),
    }
}

fn meanings(code: &str) -> Result<Reply, String> {
    let (entries, mut reply) = (ravel_codes::look_up(code)?, Reply::new(None, ""));
    entries.iter().for_each(|entry| reply.say(&entry.to_string()));
    reply.set("meanings", entries);
    Ok(reply)
}

fn story(call: &Call, report: &Report) -> Result<Reply, String> {
    let request = call.remaining(&call.request()?);
    let explanation = request.map(|request| ravel_api::explain(&request, &json!(report), call.host.clone()));
    let mut reply = match explanation {
        Some(explanation) if explanation.outcome.verdict() == report.verdict => told(explanation),
        // The check's verdict stands, even if it cannot be explained.
        other => {
            let (mut reply, cause) =
                (Reply::outcome(report), other.map_or_else(|| call.out_of_time(), |it| it.summary));
            reply.note(&format!("there is no explanation: {cause}"));
            reply
        }
    };
    reply.set("violation", report.violation.as_ref().map(tools::violation));
    if let Some(last) = report.trace.as_ref().and_then(|trace| tools::moves(trace).pop()) {
        reply.list("The last state:", last.state.iter().map(|(name, value)| format!("{name} = {value}")));
        reply.set("state", last.state);
    }
    Ok(reply)
}

fn told(it: Explanation) -> Reply {
    // A reply that is too long loses its middle, so the reasons come before the steps.
    let reasons = Explanation { steps: Vec::new(), ..it.clone() };
    let mut reply = Reply::new(Some(it.outcome.verdict()), &text::explanation(&reasons, PLAIN));
    reply.say(&text::steps(&it.steps, PLAIN));
    for (name, reasons) in [("causes", &it.causes), ("last_changes", &it.last_changes), ("fairness", &it.fairness)] {
        reply.set(name, reasons.iter().map(reason).collect::<Vec<_>>());
    }
    reply.set("diagnostics", it.diagnostics.iter().map(diagnostic).collect::<Vec<_>>());
    reply.set("steps", it.steps);
    reply.set("loop_start", it.loop_start);
    reply
}

/// Without what only repeats the words, since a model pays for each.
fn reason(it: &Reason) -> Value {
    let value = |claim: &Claim| format!("{} = {}", claim.expression, claim.value);
    json!({
        "text": it.text,
        "states": it.states.map(|Stretch { first, last }| [first, last]),
        "at": it.location.as_ref().map(place),
        "values": it.values.iter().map(value).collect::<Vec<_>>(),
        "because": it.because.iter().map(reason).collect::<Vec<_>>(),
    })
}
