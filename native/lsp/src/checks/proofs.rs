//! The lenses that check proofs, and what becomes of their results.

use std::collections::BTreeSet;

use lsp_types::Command;
use ravel_report::{CheckRequest, Location};
use serde_json::json;

use super::{PROVE, STOP};
use crate::convert::Converter;
use crate::diagnostics::Findings;
use crate::server::Server;
use crate::worker::Proofs;
use crate::{files, prover};

/// What the check of the theorem on a line goes by. That of the whole file has the line 0.
pub fn key(path: &str, line: u32) -> String {
    format!("{path}\0{line}")
}

impl Server {
    /// One for the file, at its header, and then one for each theorem that has a proof.
    pub fn proof_commands(&self, path: &str) -> Vec<(Location, Command)> {
        let text = self.text(path).filter(|_| files::is_module(path) && !files::is_built_in_copy(path));
        let theorems = prover::proofs_in(path, &text.unwrap_or_default());
        let uri = json!(Converter::new(self).uri(path));
        let command = |line, invitation: &str| {
            let key = key(path, line);
            let (title, command) = match (&self.checks.running, self.checks.done.get(&key)) {
                (Some(running), _) if running.key == key => ("Stop the check".into(), STOP),
                (_, Some((status, _))) if line > 0 => (format!("Check again ({status})"), PROVE),
                _ => (invitation.into(), PROVE),
            };
            let arguments = [uri.clone()].into_iter().chain((line > 0).then(|| json!(line))).collect();
            Command { title, tooltip: None, command: command.into(), arguments: Some(arguments) }
        };
        let all = (!theorems.is_empty()).then(|| (self.header(path), command(0, "Check all proofs")));
        all.into_iter()
            .chain(theorems.into_iter().map(|at| (at.clone(), command(at.line, "Check the proof"))))
            .collect()
    }

    pub(super) fn conclude_proofs(&mut self, proofs: Proofs, inputs: BTreeSet<String>) {
        let Proofs { verdict, summary, log, parts } = proofs;
        self.show_progress(json!({ "kind": "end", "message": summary }));
        let Some(running) = self.checks.running.take() else { return };
        let CheckRequest { spec, .. } = &running.request;
        let mut message = format!("{}: {summary}", files::name(spec));
        if running.changed.is_disjoint(&inputs) {
            for part in parts {
                let diagnostics = self.place(spec, part.diagnostics);
                let findings = Findings { request: running.request.clone(), diagnostics, inputs: inputs.clone() };
                self.checks.done.insert(key(spec, part.line), (part.status, findings));
            }
            self.publish(None);
        } else {
            message += super::OUTDATED;
        }
        self.client.log(log);
        self.announce(verdict, message);
    }
}
