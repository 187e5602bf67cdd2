//! `parse`.

use ravel_report::numbers::counted;
use ravel_report::{Proposal, Severity, SymbolKind, Verdict};
use serde_json::Map;

use super::Call;
use crate::reply::Reply;

pub fn parse(call: &Call) -> Result<Reply, String> {
    let request = call.request()?;
    let analysis = ravel_api::analyse(&request, call.host.clone());
    let mut reply = match analysis.diagnostics.iter().filter(|it| it.severity == Severity::Error).count() {
        0 => Reply::new(None, &format!("ok: {} has no errors; nothing has been checked yet", request.spec)),
        errors => Reply::new(Some(Verdict::Error), &format!("error: {} found", counted(errors as u64, "error"))),
    };
    reply.diagnose(&analysis.diagnostics);
    reply.set("module", &analysis.module);

    let kinds = [
        ("constants", SymbolKind::Constant),
        ("variables", SymbolKind::Variable),
        ("definitions", SymbolKind::Definition),
    ];
    let (mut symbols, mut lines) = (Map::new(), Vec::new());
    for (heading, kind) in kinds {
        let names: Vec<_> = analysis.symbols.iter().filter(|it| it.kind == kind).map(|it| &it.signature[..]).collect();
        lines.extend((!names.is_empty()).then(|| format!("{heading}: {}", names.join(", "))));
        symbols.insert(heading.into(), names.into());
    }
    reply.say(&lines.join("\n"));
    reply.set("symbols", symbols);

    if let Some(config) = analysis.proposal.as_ref().map(config) {
        reply.say(&format!("There is no configuration. This one is a guess to start from:\n{config}"));
        reply.set("proposed_config", config);
    }
    if let Some(translation) = analysis.translation.filter(|_| call.job.arguments.show_translation) {
        reply.say(&format!("The translation:\n{translation}"));
        reply.set("translation", translation);
    }
    Ok(reply)
}

fn config(proposal: &Proposal) -> String {
    let constants = proposal.constants.iter().map(|it| format!("CONSTANT {} = {}\n", it.name, it.value));
    constants.collect::<String>() + &proposal.rest
}
