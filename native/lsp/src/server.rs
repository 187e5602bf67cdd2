//! The main loop. Messages are handled in order, and diagnostics are brought up to date whenever none is waiting.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};
use std::time::Duration;

use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use lsp_types::{
    DidChangeTextDocumentParams, DidChangeWatchedFilesParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams,
    TextDocumentContentChangeEvent, TextDocumentIdentifier, Uri,
};
use ravel_api::Project;
use ravel_report::CheckRequest;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, from_value, json};
use tempfile::TempDir;

use crate::checks::{self, Checks};
use crate::client::Client;
use crate::diagnostics::Diagnostics;
use crate::files::{self, Buffer, Overlay};
use crate::lines::Lines;
use crate::worker::News;
use crate::{symbols, uri};

/// How long the editor must be silent before a large spec is linted.
const PAUSE: Duration = Duration::from_millis(200);

pub enum Event {
    Message(Message),
    Unreadable,
    Closed,
    /// From the check with this number.
    News(u32, News),
}

pub struct Settings {
    pub library: Vec<String>,
    pub timeout: f64,
    pub workers: Option<u32>,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    New,
    Serving,
    ShutDown,
}

pub struct Server {
    pub settings: Settings,
    pub client: Client,
    /// The open modules and configurations, by path.
    pub buffers: BTreeMap<String, Buffer>,
    pub diagnostics: Diagnostics,
    pub checks: Checks,
    /// Holds the copies of built-in modules.
    pub built_in: OnceCell<Option<TempDir>>,
    pub events: Sender<Event>,
    folders: BTreeSet<String>,
    stack_bytes: usize,
    stage: Stage,
}

/// Why a request has no result.
pub struct Refusal(pub ErrorCode, pub String);

impl From<String> for Refusal {
    fn from(message: String) -> Self {
        Self(ErrorCode::RequestFailed, message)
    }
}

/// Only the part of a request that names its file.
#[derive(serde::Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct About {
    pub text_document: TextDocumentIdentifier,
}

fn call<P: DeserializeOwned, R: Serialize>(
    params: Value,
    handle: impl FnOnce(P) -> Result<R, Refusal>,
) -> Result<Value, Refusal> {
    let params = from_value(params).map_err(|error| Refusal(ErrorCode::InvalidParams, error.to_string()))?;
    handle(params).map(|result| json!(result))
}

impl Server {
    pub fn new(settings: Settings, stack_bytes: usize, events: Sender<Event>) -> Self {
        let (client, buffers, diagnostics, checks, built_in, folders) = Default::default();
        Self {
            settings,
            client,
            buffers,
            diagnostics,
            checks,
            built_in,
            events,
            folders,
            stack_bytes,
            stage: Stage::New,
        }
    }

    /// Gives the exit code.
    pub fn serve(mut self, events: &Receiver<Event>) -> u8 {
        let mut waiting = VecDeque::new();
        loop {
            waiting.extend(events.try_iter());
            // Every change that has arrived is taken before any is analysed. But the one that is being typed comes
            // before the requests that an editor sends along with it, which may be slow.
            let is_request = matches!(waiting.front(), Some(Event::Message(Message::Request(_))));
            let is_last = || !waiting.iter().any(|it| is_notification(it, "textDocument/didChange").is_some());
            let is_due = waiting.is_empty() || is_request && self.diagnostics.is_urgent() && is_last();
            if is_due && self.diagnose_next() {
                continue;
            } else if waiting.is_empty() && self.diagnostics.awaits_pause() {
                match events.recv_timeout(PAUSE) {
                    Ok(event) => waiting.push_back(event),
                    Err(_) => _ = self.lint_next(),
                }
                continue;
            }
            match waiting.pop_front().or_else(|| events.recv().ok()).unwrap_or(Event::Closed) {
                Event::Message(Message::Request(request)) => {
                    let cancelled = waiting.iter().filter_map(|it| is_notification(it, "$/cancelRequest"));
                    let mut cancelled = cancelled.filter_map(|it| from_value::<RequestId>(it["id"].clone()).ok());
                    let is_cancelled = cancelled.any(|id| id == request.id);
                    self.respond(request, is_cancelled);
                }
                Event::Message(Message::Notification(it)) if it.method == "exit" => break,
                Event::Message(Message::Notification(it)) if self.stage == Stage::Serving => {
                    let method = it.method.clone();
                    self.note(it).unwrap_or_else(|error| self.client.log(format!("{method} is ignored: {error}")));
                }
                Event::Message(Message::Notification(_)) => {}
                Event::Message(Message::Response(response)) => self.take_response(&response),
                Event::News(number, news) => self.take_news(number, news),
                Event::Unreadable => self.client.log("a message is ignored, since it is not JSON-RPC".into()),
                Event::Closed => break,
            }
        }
        u8::from(self.stage != Stage::ShutDown)
    }

    fn respond(&mut self, Request { id, method, params }: Request, is_cancelled: bool) {
        let refuse = |code, message: &str| Err(Refusal(code, message.into()));
        let result = match (self.stage, &*method) {
            (Stage::New, "initialize") => Ok(self.initialize(params)),
            (Stage::New, _) => refuse(ErrorCode::ServerNotInitialized, "`initialize` comes first"),
            (Stage::ShutDown, _) => refuse(ErrorCode::InvalidRequest, "the server has shut down"),
            (_, "initialize") => refuse(ErrorCode::InvalidRequest, "the server is initialized already"),
            (_, "shutdown") => {
                (self.stage, self.checks, self.diagnostics) =
                    (Stage::ShutDown, Checks::default(), Diagnostics::default());
                Ok(Value::Null)
            }
            _ if is_cancelled => refuse(ErrorCode::RequestCanceled, "the request was cancelled"),
            (_, "textDocument/hover") => call(params, |it| Ok(self.hover(it))),
            (_, "textDocument/definition") => call(params, |it| Ok(self.definition(it))),
            (_, "textDocument/references") => call(params, |it| Ok(self.references(it))),
            (_, "textDocument/completion") => call(params, |it| Ok(self.completion(it))),
            (_, "textDocument/prepareRename") => call(params, |it| self.prepare_rename(it)),
            (_, "textDocument/rename") => call(params, |it| self.rename(it)),
            (_, "textDocument/documentSymbol") => call(params, |it| Ok(self.document_symbols(it))),
            (_, "textDocument/semanticTokens/full") => call(params, |it| Ok(self.semantic_tokens(it))),
            (_, "textDocument/codeAction") => call(params, |it| Ok(self.code_actions(it))),
            (_, "textDocument/codeLens") => call(params, |it| Ok(self.code_lenses(it))),
            (_, "workspace/symbol") => call(params, |it| Ok(self.workspace_symbols(it))),
            (_, "workspace/executeCommand") => call(params, |it| self.execute(it)),
            _ => refuse(ErrorCode::MethodNotFound, &format!("there is no method {method}")),
        };
        self.client.send(match result {
            Ok(result) => Response::new_ok(id, result),
            Err(Refusal(code, message)) => Response::new_err(id, code as i32, message),
        });
    }

    fn initialize(&mut self, params: Value) -> Value {
        self.stage = Stage::Serving;
        self.folders.extend(folders(&params["workspaceFolders"]).chain(params["rootUri"].as_str().and_then(uri::path)));
        self.client.capabilities = params["capabilities"].clone();
        json!({
            "serverInfo": { "name": "ravel", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "positionEncoding": "utf-16",
                // Whole texts: they cost little beside an analysis, and a lost change spoils none that follows.
                "textDocumentSync": { "openClose": true, "change": 1, "save": true },
                "hoverProvider": true,
                "definitionProvider": true,
                "referencesProvider": true,
                "renameProvider": { "prepareProvider": true },
                "completionProvider": { "triggerCharacters": ["!", "."] },
                "documentSymbolProvider": true,
                "workspaceSymbolProvider": true,
                "semanticTokensProvider": { "legend": symbols::legend(), "full": true },
                "codeActionProvider": { "codeActionKinds": ["quickfix", "source"] },
                "codeLensProvider": { "resolveProvider": false },
                "executeCommandProvider": { "commands": [checks::CHECK, checks::PROVE, checks::STOP] },
                "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
            },
        })
    }

    fn note(&mut self, Notification { method, params }: Notification) -> serde_json::Result<()> {
        match &*method {
            "initialized" if self.client.can("/workspace/didChangeWatchedFiles/dynamicRegistration") => {
                let options = json!({ "watchers": [{ "globPattern": "**/*.{tla,cfg,TLA,CFG}" }] });
                let watch =
                    json!({ "id": "files", "method": "workspace/didChangeWatchedFiles", "registerOptions": options });
                self.client.ask("client/registerCapability", json!({ "registrations": [watch] }));
            }
            "textDocument/didOpen" => {
                let it = from_value::<DidOpenTextDocumentParams>(params)?.text_document;
                self.set_buffer(it.uri, it.version, it.text);
            }
            "textDocument/didChange" => {
                let DidChangeTextDocumentParams { text_document: it, mut content_changes } = from_value(params)?;
                match content_changes.pop() {
                    Some(TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument(change)) => {
                        self.set_buffer(it.text_document_identifier.uri, it.version, change.text);
                    }
                    _ => self.client.log("a change is ignored, since it does not have the whole text".into()),
                }
            }
            "textDocument/didClose" => {
                if let Some(path) = self.path(&from_value::<DidCloseTextDocumentParams>(params)?.text_document.uri) {
                    let before = self.text(&path);
                    self.buffers.remove(&path);
                    self.file_changed(&path, before != self.text(&path));
                }
            }
            // Not every editor watches files, and another program may have changed some.
            "textDocument/didSave" => self.diagnose_all(),
            "workspace/didChangeWatchedFiles" => {
                for change in from_value::<DidChangeWatchedFilesParams>(params)?.changes {
                    if let Some(path) = self.path(&change.uri).filter(|path| !self.buffers.contains_key(path)) {
                        self.file_changed(&path, true);
                    }
                }
            }
            "workspace/didChangeWorkspaceFolders" => {
                self.folders = &self.folders - &folders(&params["event"]["removed"]).collect();
                self.folders.extend(folders(&params["event"]["added"]));
            }
            "window/workDoneProgress/cancel" => self.cancel_progress(&params["token"]),
            _ => {}
        }
        Ok(())
    }

    fn set_buffer(&mut self, uri: Uri, version: i32, text: String) {
        let Some(path) = self.path(&uri) else { return };
        let (before, lines) = (self.text(&path), Arc::new(Lines::new(&text)));
        let is_different = before.as_deref() != Some(&*text);
        self.buffers.insert(path.clone(), Buffer { uri, version, text: text.into(), lines, is_published: false });
        self.file_changed(&path, is_different);
    }

    fn file_changed(&mut self, path: &str, is_different: bool) {
        if is_different {
            self.outdate_checks(path);
        }
        self.outdate_diagnostics(path);
    }

    pub fn text(&self, path: &str) -> Option<String> {
        ravel_api::Host::read(&*self.host(), path).ok().map(|bytes| ravel_api::decode(&bytes))
    }

    /// `None` for anything but a module or a configuration with a path.
    pub fn path(&self, uri: &Uri) -> Option<String> {
        uri::path(uri.as_ref()).filter(|path| files::is_ours(path))
    }

    pub fn host(&self) -> Arc<Overlay> {
        files::host(self.buffers.iter().map(|(path, it)| (path.clone(), it.text.clone())).collect(), self.stack_bytes)
    }

    /// The modules and configurations in the folder of this one.
    pub fn beside(&self, path: &str) -> BTreeSet<String> {
        let mut found = files::list([files::folder(path)], false);
        found.extend(self.buffers.keys().filter(|open| files::folder(open) == files::folder(path)).cloned());
        found
    }

    /// Those of the workspace and the library, and those beside an open file.
    pub fn everything(&self) -> BTreeSet<String> {
        let mut found = files::list(self.folders.iter().map(String::as_str), true);
        let open = self.buffers.keys().filter(|path| !files::is_built_in_copy(path));
        let others =
            open.clone().map(|path| files::folder(path)).chain(self.settings.library.iter().map(String::as_str));
        found.extend(files::list(others.collect::<BTreeSet<_>>(), false));
        found.extend(open.cloned());
        found
    }

    pub fn project(&self, files: BTreeSet<String>) -> Project {
        Project { files: Vec::from_iter(files), library: self.settings.library.clone(), host: self.host() }
    }

    /// The spec that a file is, or that it is the configuration of.
    pub fn request(&self, path: &str) -> Option<CheckRequest> {
        let mut request = CheckRequest::default();
        request.library.clone_from(&self.settings.library);
        request.spec =
            if files::is_module(path) { path.into() } else { self.project(self.beside(path)).spec_of(path)? };
        request.config = (!files::is_module(path)).then(|| path.into());
        Some(request)
    }
}

/// The parameters, if the event is a notification with this method.
fn is_notification<'a>(event: &'a Event, method: &str) -> Option<&'a Value> {
    match event {
        Event::Message(Message::Notification(it)) if it.method == method => Some(&it.params),
        _ => None,
    }
}

fn folders(list: &Value) -> impl Iterator<Item = String> {
    list.as_array().into_iter().flatten().filter_map(|folder| uri::path(folder["uri"].as_str()?))
}
