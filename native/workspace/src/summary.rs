//! The one line of `verify --json`, in TraceFix's form.

use ravel_report::{FlawKind, Phase, Severity, Verdict, text};
use serde_json::{Map, Value as Json, json};

use crate::Workspace;
use crate::verify::{EXPLANATION, LOG, PLAIN, TRANSLATED, Verified};

/// `with_files` is whether the logs were written.
pub fn line(workspace: &Workspace, Verified { report, protocol, archived }: &Verified, with_files: bool) -> Json {
    let files = |keys: &[&str]| -> Map<_, _> {
        let all = [("translated", TRANSLATED), ("log", LOG), ("error", EXPLANATION)];
        let paths =
            all.into_iter().filter(|it| with_files && keys.contains(&it.0)).map(|it| (it.0, workspace.spec.join(it.1)));
        paths.filter(|it| it.1.exists()).map(|(key, path)| (key.into(), path.to_string_lossy().into())).collect()
    };
    let archived = archived.as_ref().map(|path| path.to_string_lossy());
    let errors: Vec<_> = report.diagnostics.iter().filter(|it| it.severity == Severity::Error).collect();
    let text = text::protocol(report, PLAIN);
    let is_missing = errors.first().is_some_and(|error| error.location.is_none() && error.phase == Phase::Config);
    match (report.verdict, report.as_written) {
        (Verdict::Holds, Some(stats)) => json!({
            "verdict": "pass",
            "violation_type": null,
            "states_generated": stats.generated,
            "distinct_states": stats.distinct,
            "elapsed_seconds": stats.seconds + report.by_call.map_or(0.0, |stats| stats.seconds),
            "files": files(&["translated", "log"]),
            "notes": report.notes,
        }),
        (Verdict::Error, _) if protocol.is_none() && is_missing => {
            let mut line = json!({ "verdict": "error", "error": text.trim_end() });
            let of_ir: Vec<_> =
                errors.iter().filter(|it| it.code == "invalid-topology").map(|it| &it.message).collect();
            if !of_ir.is_empty() {
                line["ir_errors"] = json!(of_ir);
            }
            line
        }
        (Verdict::Error, _) if protocol.is_none() => json!({
            "verdict": "fail",
            "violation_type": "pcal_error",
            "error": text,
            "files": files(&["error"]),
            "archived": archived,
        }),
        _ => json!({
            "verdict": "fail",
            "violation_type": report.flaw.as_ref().map_or("error", |flaw| match flaw.kind {
                FlawKind::Deadlock => "deadlock",
                FlawKind::Endless => "liveness",
                _ => "safety",
            }),
            "error_trace": text,
            "files": files(&["translated", "log", "error"]),
            "archived": archived,
            "flaw": report.flaw,
            "notes": report.notes,
        }),
    }
}
