//! The core's places and edits, as the protocol has them.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use lsp_types::{Location, Range, TextEdit, Uri};
use ravel_api::{built_in_module, decode};
use ravel_report::{self as report, Edit};
use serde_json::{Value, json};

use crate::lines::Lines;
use crate::server::Server;
use crate::{files, uri};

/// Reads each file at most once.
pub struct Converter<'a> {
    server: &'a Server,
    lines: BTreeMap<String, Arc<Lines>>,
}

impl<'a> Converter<'a> {
    pub fn new(server: &'a Server) -> Self {
        Self { server, lines: BTreeMap::new() }
    }

    pub fn lines(&mut self, path: &str) -> Arc<Lines> {
        if let Some(lines) = self.server.buffers.get(path).map(|it| &it.lines).or_else(|| self.lines.get(path)) {
            return lines.clone();
        }
        let on_disk = || Path::new(path).is_file().then(|| ravel_machine::read(path).ok()).flatten();
        let text = built_in_module(path).map_or_else(|| decode(&on_disk().unwrap_or_default()), String::from);
        self.lines.entry(path.into()).or_insert(Arc::new(Lines::new(&text))).clone()
    }

    pub fn uri(&self, path: &str) -> Uri {
        match self.server.buffers.get(path) {
            Some(buffer) => buffer.uri.clone(),
            None => uri::of(self.copy_of_built_in(path).as_deref().unwrap_or(path)),
        }
    }

    /// An editor can show only files, so a built-in module gets one for as long as the server runs.
    fn copy_of_built_in(&self, path: &str) -> Option<String> {
        let text = built_in_module(path)?;
        let folder = self.server.built_in.get_or_init(|| tempfile::Builder::new().prefix(files::COPIES).tempdir().ok());
        let copy = folder.as_ref()?.path().join(path);
        if !copy.exists() {
            fs::write(&copy, text).ok()?;
            let mut permissions = fs::metadata(&copy).ok()?.permissions();
            permissions.set_readonly(true);
            fs::set_permissions(&copy, permissions).ok()?;
        }
        files::absolute(copy).ok()
    }

    pub fn range(&mut self, at: &report::Location) -> Range {
        let lines = self.lines(&at.file);
        Range { start: lines.position(at.line, at.column), end: lines.position(at.end_line, at.end_column) }
    }

    pub fn location(&mut self, at: &report::Location) -> Location {
        Location { uri: self.uri(&at.file), range: self.range(at) }
    }

    /// With versions, if the editor takes them: it then refuses edits for a text that has changed meanwhile.
    pub fn workspace_edit(&mut self, edits: &[Edit]) -> Value {
        let mut by_file = BTreeMap::<&str, Vec<TextEdit>>::new();
        for Edit { location, text } in edits {
            let edit = TextEdit { range: self.range(location), new_text: self.lines(&location.file).ended(text) };
            by_file.entry(&location.file).or_default().push(edit);
        }
        if !self.server.client.can("/workspace/workspaceEdit/documentChanges") {
            let changes = by_file.into_iter().map(|(path, edits)| (self.uri(path).to_string(), edits));
            return json!({ "changes": changes.collect::<BTreeMap<_, _>>() });
        }
        let change = |(path, edits)| {
            let version = self.server.buffers.get::<str>(path).map(|buffer| buffer.version);
            json!({ "textDocument": { "uri": self.uri(path), "version": version }, "edits": edits })
        };
        json!({ "documentChanges": by_file.into_iter().map(change).collect::<Vec<_>>() })
    }
}
