//! The talk with the model. Each request is complete in itself, so a long loop needs no long context.

use std::cell::Cell;

use ravel_llm::{ErrorKind, Message, Model, ModelFlags};
use ravel_machine::console;
use ravel_report::{Report, Verdict};
use serde::Serialize;

use crate::Fallible;

/// How often a question is put before an answer that cannot be used ends the command.
const TRIES: usize = 3;

/// The most bytes of a counterexample, or of an earlier reply, that a request quotes.
const QUOTED_BYTES: usize = 24 << 10;

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Usage {
    pub requests: u64,
    pub input_tokens: u64,
    pub output_tokens: u64,
}

pub struct Session {
    model: Model,
    usage: Cell<Usage>,
}

/// The text of a request.
#[derive(Clone, Default)]
pub struct Prompt(String);

impl Prompt {
    #[must_use]
    pub fn text(mut self, text: &str) -> Self {
        self.0.extend([text.trim(), "\n\n"]);
        self
    }

    /// Leaves out a section that is empty.
    #[must_use]
    pub fn section(self, title: &str, text: &str) -> Self {
        if text.trim().is_empty() { self } else { self.text(&format!("# {title}")).text(text) }
    }

    /// The fence is longer than any that the text has.
    #[must_use]
    pub fn quote(self, title: &str, text: &str) -> Self {
        let fence = "`".repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
        self.section(title, &format!("{fence}\n{}\n{fence}", text.trim_end()))
    }
}

/// Keeps the start and, above all, the end: that is where a counterexample goes wrong.
pub fn clipped(text: &str) -> String {
    if text.len() <= QUOTED_BYTES {
        return text.into();
    }
    let (head, tail) =
        (text.floor_char_boundary(QUOTED_BYTES / 4), text.ceil_char_boundary(text.len() - QUOTED_BYTES / 4 * 3));
    format!("{}\n[... {} bytes are left out ...]\n{}", &text[..head], tail - head, &text[tail..])
}

pub fn bullets<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| format!("- {}\n", item.as_ref())).collect()
}

/// Ends a command without a verdict.
pub fn unknown(code: &str, message: String, hint: &str) -> Box<Report> {
    let reason = Some("the work could not be finished".into());
    Box::new(Report { verdict: Verdict::Unknown, reason, ..Report::error(code, message, Some(hint.into())) })
}

pub fn model_error(error: ravel_llm::Error) -> Box<Report> {
    match error.kind {
        ErrorKind::Setup | ErrorKind::Rejected | ErrorKind::Quota => {
            crate::error(error.kind.code(), error.message, error.kind.hint())
        }
        _ => unknown(error.kind.code(), error.message, error.kind.hint()),
    }
}

impl Session {
    pub fn open(flags: &ModelFlags) -> Fallible<Session> {
        let model = Model::open(flags).map_err(model_error)?.waiting_with(|time, error| {
            console::print(&format!("{error}; trying again in {:.1} s", time.as_secs_f64()));
            std::thread::sleep(time);
        });
        Ok(Session { model, usage: Cell::default() })
    }

    pub fn label(&self) -> &str {
        self.model.label()
    }

    /// What has been used since the last call.
    pub fn take_usage(&self) -> Usage {
        self.usage.take()
    }

    pub fn ask(&self, prompt: &Prompt) -> Fallible<String> {
        let reply = self.model.ask(include_str!("prompts/role.md").trim(), &[Message::user(prompt.0.trim_end())]);
        let (so_far, used) = (self.usage.get(), reply.as_ref().map(|reply| reply.usage).unwrap_or_default());
        self.usage.set(Usage {
            requests: so_far.requests + 1,
            input_tokens: so_far.input_tokens.saturating_add(used.input),
            output_tokens: so_far.output_tokens.saturating_add(used.output),
        });
        reply.map(|reply| reply.text).map_err(model_error)
    }

    /// Asks again, with what `read` objects to, until the reply can be used.
    pub fn ask_for<T>(&self, what: &str, prompt: &Prompt, read: impl Fn(&str) -> Result<T, String>) -> Fallible<T> {
        let (mut request, mut problem) = (prompt.clone(), String::new());
        for _ in 0..TRIES {
            let reply = self.ask(&request)?;
            problem = match read(&reply) {
                Ok(answer) => return Ok(answer),
                Err(problem) => clipped(&problem),
            };
            request =
                prompt.clone().quote("Your last reply", &clipped(&reply)).section("Why it cannot be used", &problem);
        }
        let message = format!("the model gave no usable {what} in {TRIES} tries: {problem}");
        Err(unknown("unusable-reply", message, "try a more capable model"))
    }
}
