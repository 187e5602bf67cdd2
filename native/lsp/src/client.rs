//! What the editor can do, and how to talk to it.

use std::io::{self, Write};

use lsp_server::{Message, Notification, Request, RequestId};
use lsp_types::{MessageType, ShowMessageParams};
use serde::Serialize;
use serde_json::Value;

#[derive(Default)]
pub struct Client {
    /// Kept as JSON, so that a part that we do not use cannot be a reason to refuse the rest.
    pub capabilities: Value,
    requests: i32,
}

impl Client {
    /// `pointer` leads to a capability, as `/window/workDoneProgress` does.
    pub fn can(&self, pointer: &str) -> bool {
        self.capabilities.pointer(pointer) == Some(&Value::Bool(true))
    }

    /// Whether the list at `pointer` has this item.
    pub fn knows(&self, pointer: &str, item: &str) -> bool {
        self.capabilities.pointer(pointer).and_then(Value::as_array).is_some_and(|all| all.contains(&item.into()))
    }

    pub fn send(&self, message: impl Into<Message>) {
        // If the editor is gone, the end of its input stops the server.
        let mut bytes = Vec::new();
        let _ = message.into().write(&mut bytes).and_then(|()| io::stdout().write_all(&bytes));
        let _ = io::stdout().flush();
    }

    pub fn notify(&self, method: &str, params: impl Serialize) {
        self.send(Notification::new(method.into(), params));
    }

    pub fn ask(&mut self, method: &str, params: impl Serialize) -> RequestId {
        self.requests = self.requests.wrapping_add(1);
        self.send(Request::new(self.requests.into(), method.into(), params));
        self.requests.into()
    }

    pub fn show(&self, kind: MessageType, message: String) {
        self.notify("window/showMessage", ShowMessageParams { kind, message });
    }

    pub fn log(&self, message: String) {
        self.notify("window/logMessage", ShowMessageParams { kind: MessageType::Log, message });
    }

    /// Has the editor ask again for its `codeLens` or its `semanticTokens`.
    pub fn refresh(&mut self, feature: &str) {
        if self.can(&format!("/workspace/{feature}/refreshSupport")) {
            self.ask(&format!("workspace/{feature}/refresh"), ());
        }
    }
}
