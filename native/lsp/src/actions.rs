//! Quick fixes, and the check for editors that show no code lens.

use lsp_types::{Range, TextDocumentIdentifier};
use ravel_api::fixes_for;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::convert::Converter;
use crate::diagnostics::file_of;
use crate::server::Server;

/// The diagnostics that a request repeats are left unread, since some may be another server's.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Params {
    text_document: TextDocumentIdentifier,
    range: Range,
    #[serde(default)]
    context: Context,
}

#[derive(Default, Deserialize)]
struct Context {
    only: Option<Vec<String>>,
}

impl Server {
    pub fn code_actions(&mut self, params: Params) -> Option<Vec<Value>> {
        let path = self.path(&params.text_document.uri)?;
        // A fix must be for the text as it is now.
        while self.diagnose_next() || self.lint_next() {}
        let is_wanted = |kind: &str| params.context.only.as_ref().is_none_or(|only| only.iter().any(|it| it == kind));
        let (mut actions, mut converter, mut seen) = (Vec::new(), Converter::new(self), Vec::new());
        for findings in self.findings().filter(|_| is_wanted("quickfix")) {
            let mut here = Vec::new();
            for diagnostic in findings.diagnostics.iter().filter(|it| file_of(it) == path) {
                // Many diagnostics mark one symbol, and it is enough to be on its line.
                let Range { start, end } = converter.range(diagnostic.location.as_ref()?);
                if start.line <= params.range.end.line
                    && params.range.start.line <= end.line
                    && !seen.contains(&diagnostic)
                {
                    seen.push(diagnostic);
                    here.push(diagnostic.clone());
                }
            }
            for fix in fixes_for(&findings.request, &here, self.host()) {
                let mended =
                    here.iter().filter(|it| it.code == fix.code && it.location.as_ref() == Some(&fix.location));
                actions.push(json!({
                    "title": fix.title,
                    "kind": "quickfix",
                    "diagnostics": mended.map(|it| converter.diagnostic(it)).collect::<Vec<_>>(),
                    "edit": converter.workspace_edit(&fix.edits),
                }));
            }
        }
        if is_wanted("source") {
            let line = params.range.start.line.saturating_add(1);
            let proofs = self.proof_commands(&path).into_iter().enumerate();
            let near = proofs.filter(|(index, (at, _))| *index == 0 || (at.line..=at.end_line).contains(&line));
            for command in self.check_command(&path).into_iter().chain(near.map(|(_, (_, command))| command)) {
                actions.push(json!({ "title": command.title, "kind": "source", "command": command }));
            }
        }
        Some(actions)
    }
}
