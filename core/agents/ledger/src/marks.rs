//! How a line says that it is withdrawn. A mark holds whatever it overwrote, so removing it restores the bytes.
//!
//! `{"in":"h1"}` names the event. `status`, `by` and `mark` are the earlier values, where there were unusual ones, and
//! `bare` says that there was no `meta`.

use alloc::borrow::ToOwned;
use alloc::string::String;

use crate::entry::{Entry, Status};
use crate::object::Object;

pub const MARK: &str = "ravel_withdrawn";
/// What a usual mark adds to a line. With this much to spare, a large retraction needs no fresh memory.
pub const ROOM: usize = 64;
const ACTIVE: &str = "\"active\"";

/// tracefield's key for who retracted an entry, or for what replaced it.
fn cause_key(status: Status) -> &'static str {
    if status == Status::Superseded { "superseded_by" } else { "retracted_by" }
}

impl Entry {
    /// The id of the event that withdrew it. There is none if another tool did.
    pub fn withdrawn_in(&self) -> Option<String> {
        (!self.is_active()).then(|| self.with_meta(|meta| Object::parse(meta.get(MARK)?).string("in")))?
    }

    /// `cause` and `event` are JSON strings.
    pub(crate) fn mark(&mut self, status: Status, cause: &str, event: &str) {
        let mut object = self.object();
        let mut meta = Object::parse(object.get("meta").unwrap_or_default());
        let mut mark = Object::default();
        mark.set("in", event);
        mark.put("status", object.get("status").filter(|&status| status != ACTIVE));
        mark.put("by", meta.get(cause_key(status)));
        mark.put("mark", meta.get(MARK));
        mark.put("bare", object.get("meta").is_none().then_some("true"));
        let mark = mark.text();
        meta.set(cause_key(status), cause);
        meta.set(MARK, mark);
        let meta = meta.text();
        object.set("meta", meta);
        object.set("status", if status == Status::Superseded { "\"superseded\"" } else { "\"retracted\"" });
        self.line_with(&object).as_str().clone_into(&mut self.line);
        self.status = status;
    }

    /// Removes the latest mark, if it is of one of those events, and gives that event.
    pub(crate) fn unmark(&mut self, is_undone: impl Fn(&str) -> bool) -> Option<String> {
        if self.is_active() {
            return None;
        }
        let mut object = self.object();
        let mut meta = Object::parse(object.get("meta").unwrap_or_default());
        let mark = String::from(meta.get(MARK).unwrap_or_default());
        let mark = Object::parse(&mark);
        let status = mark.get("status").unwrap_or(ACTIVE);
        let event = mark.string("in").filter(|event| is_undone(event))?;
        let earlier = serde_json::from_str(status).ok()?;
        meta.put(MARK, mark.get("mark"));
        meta.put(cause_key(self.status), mark.get("by"));
        let meta = (mark.get("bare").is_none() || !meta.is_empty()).then(|| meta.text());
        object.put("meta", meta);
        object.set("status", status);
        (self.line, self.status) = (self.line_with(&object), earlier);
        Some(event)
    }
}
