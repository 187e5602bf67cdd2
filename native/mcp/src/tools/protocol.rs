//! `verify_protocol`.

use ravel_api::Host;
use ravel_api::agents::{Protocol, VerifyProtocol};
use ravel_report::{Flaw, ProtocolOptions, ProtocolStep, Verdict, text};
use serde_json::json;

use super::{Call, search};
use crate::reply::{self, PLAIN, Reply, place};

pub fn verify(call: &Call) -> Reply {
    let given = &call.job.arguments;
    let folder = given.folder.as_deref().filter(|folder| !folder.is_empty()).unwrap_or(".");
    let nested = format!("{folder}/spec");
    let folder = if call.host.read(&format!("{nested}/ir.json")).is_ok() { &nested } else { folder };
    let folder = if folder == "." { "" } else { folder.trim_start_matches("./") };
    let mut options = ProtocolOptions::default();
    (options.timeout, options.memory) = (Some(call.job.budgets.seconds), Some(call.memory));
    (options.workers, options.allow_endless) = (call.job.workers, given.allow_endless);
    let report = match Protocol::load(folder, &*call.host) {
        Ok(protocol) => {
            let job = VerifyProtocol::new(protocol, options, call.host.clone());
            call.complete(job, VerifyProtocol::run, VerifyProtocol::progress)
        }
        Err(report) => *report,
    };

    let mut reply = Reply::new(Some(report.verdict), &text::protocol(&report, PLAIN));
    reply.set("reason", &report.reason);
    reply.set("diagnostics", report.diagnostics.iter().map(reply::diagnostic).collect::<Vec<_>>());
    reply.set("notes", &report.notes);
    reply.set("flaw", report.flaw.as_ref().map(flaw));
    reply.set("stats", report.by_call.or(report.as_written).as_ref().map(search::stats));
    if report.verdict != Verdict::Holds {
        let step = |(number, it): (usize, &ProtocolStep)| {
            let call = it.call.as_ref().map(ToString::to_string);
            json!({ "step": number, "agent": it.agent, "label": it.label, "call": call })
        };
        reply.set("run", (1..).zip(&report.run).map(step).collect::<Vec<_>>());
        reply.set("loop_start", report.loop_start.map(|start| start + 1));
    }
    reply
}

fn flaw(it: &Flaw) -> serde_json::Value {
    let (at, waits) = (it.location.as_ref().map(place), it.waits.iter().map(|wait| &wait.text).collect::<Vec<_>>());
    json!({ "kind": it.kind, "message": it.message, "hint": it.hint, "at": at, "waits": waits })
}
