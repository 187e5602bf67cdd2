//! One way to ask any language model for text: over OpenAI's or Anthropic's API, or through a command.
//!
//! A key goes into the header of a request to its own provider, or to the server that `--send-key` is given for. It is
//! in no prompt, reply, error or `Debug` form.

mod error;
mod flags;
mod http;
mod keys;
mod page;
mod program;
mod provider;
pub mod reply;
mod retry;
mod wire;

use std::fmt;
use std::process::Command;
use std::time::Duration;

pub use error::{Error, ErrorKind};
pub use flags::ModelFlags;
use http::{Failure, Server};
pub use keys::KEY_VARIABLES;
use keys::Keys;
pub use page::{Page, fetch_page};
pub use program::Finished;
use program::Program;

/// The most that a server or a command may send.
pub const REPLY_BYTES: usize = 8 << 20;

/// Gives the value of an environment variable.
pub type Environment<'a> = &'a dyn Fn(&str) -> Option<String>;

type Waiter = Box<dyn Fn(Duration, &Error) + Send + Sync>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    User,
    Assistant,
}

#[derive(Clone, Debug)]
pub struct Message {
    pub role: Role,
    pub text: String,
}

impl Message {
    pub fn user(text: impl Into<String>) -> Self {
        Self { role: Role::User, text: text.into() }
    }

    pub fn assistant(text: impl Into<String>) -> Self {
        Self { role: Role::Assistant, text: text.into() }
    }
}

/// A whole reply. One that was cut off is an error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reply {
    pub text: String,
    pub usage: Usage,
}

/// Tokens, or zero if the model does not say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    pub input: u64,
    pub output: u64,
}

/// Several threads may ask it at once.
pub struct Model {
    adapter: Adapter,
    label: String,
    keys: Keys,
    timeout: Duration,
    retries: u32,
    wait: Waiter,
}

enum Adapter {
    Server { server: Server, name: String, max_tokens: Option<u32> },
    Program(Program),
}

impl Model {
    /// Takes keys from this process's environment. It sends nothing.
    pub fn open(flags: &ModelFlags) -> Result<Model, Error> {
        Self::open_in(flags, &variable)
    }

    pub fn open_in(flags: &ModelFlags, environment: Environment) -> Result<Model, Error> {
        const FORMS: &str = "anthropic:NAME, openai:NAME, openrouter:NAME, ollama:NAME, compatible:NAME, claude, \
                             codex or command:LINE";
        let keys = Keys::read(environment);
        let chosen = flags.model.as_deref().ok_or_else(|| Error::setup(format!("give --model, as one of {FORMS}")))?;
        let (provider, name) = chosen.split_once(':').unwrap_or((chosen, ""));
        let name = Some(name).filter(|name| !name.is_empty());
        let timeout = Duration::try_from_secs_f64(flags.model_timeout.min(flags::LONGEST_TIMEOUT))
            .map_err(|_| Error::setup("--model-timeout must be above zero"))?;
        let adapter = match (provider, provider::PROVIDERS.iter().find(|known| known.name == provider).zip(name)) {
            ("claude" | "codex" | "command", _) if flags.base_url.is_some() || flags.max_tokens.is_some() => {
                return Err(Error::setup("--base-url and --max-tokens do not apply to a command"));
            }
            ("claude", _) => Adapter::Program(Program::claude(name)),
            ("codex", _) => Adapter::Program(Program::codex(name)),
            ("command", _) => Adapter::Program(Program::line(name.unwrap_or(""))?),
            (_, Some((provider, name))) => {
                let server = Server::new(provider.api, provider.endpoint(flags, &keys)?, timeout);
                Adapter::Server { server, name: name.into(), max_tokens: flags.max_tokens }
            }
            _ => return Err(Error::setup(format!("`{}` names no model; write one of {FORMS}", keys.quote(chosen)))),
        };
        let label = keys.quote(&match &adapter {
            // Its arguments may hold a secret.
            Adapter::Program(program) if provider == "command" => format!("command:{}", program.words[0]),
            _ => chosen.into(),
        });
        let wait = Box::new(|time, _: &Error| std::thread::sleep(time));
        Ok(Model { adapter, label, keys, timeout, retries: flags.retries, wait })
    }

    /// Replaces the sleep before a retry. `wait` gets its length and its cause.
    #[must_use]
    pub fn waiting_with(self, wait: impl Fn(Duration, &Error) + Send + Sync + 'static) -> Self {
        Self { wait: Box::new(wait), ..self }
    }

    /// Where a `command:` runs. Other models ignore it.
    #[must_use]
    pub fn running_in(mut self, folder: &std::path::Path) -> Self {
        if let Adapter::Program(program) = &mut self.adapter {
            program.folder = Some(folder.into());
        }
        self
    }

    /// A name to show and to store.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// The program that stands for the model, if it is a command.
    pub fn program(&self) -> Option<&str> {
        match &self.adapter {
            Adapter::Program(program) => Some(&program.words[0]),
            Adapter::Server { .. } => None,
        }
    }

    /// Blocks until the reply is there. A command is not run again after a failure, as it does its own retries.
    pub fn ask(&self, system: &str, messages: &[Message]) -> Result<Reply, Error> {
        let system = self.keys.hide(system);
        let messages: Vec<_> = messages.iter().map(|it| Message { text: self.keys.hide(&it.text), ..*it }).collect();
        let reply = match &self.adapter {
            Adapter::Program(program) => {
                Reply { text: program.ask(&system, &messages, self.timeout, &self.keys)?, usage: Usage::default() }
            }
            Adapter::Server { server, name, max_tokens } => {
                let request = server.api.request(name, *max_tokens, &system, &messages).to_string();
                self.persist(|| {
                    let body = server.exchange(server.api.reply_path(), Some(&request), &self.keys)?;
                    Ok(server.api.reply(&body)?)
                })?
            }
        };
        Ok(Reply { text: self.keys.hide(&reply.text), ..reply })
    }

    /// The names that the server lists, which costs no tokens. A command lists none.
    pub fn offered(&self) -> Result<Vec<String>, Error> {
        let Adapter::Server { server, .. } = &self.adapter else { return Ok(Vec::new()) };
        let body = self.persist(|| server.exchange(server.api.models_path(), None, &self.keys))?;
        let models = body["data"].as_array().into_iter().flatten();
        Ok(models.filter_map(|model| model["id"].as_str()).map(|name| self.keys.hide(name)).collect())
    }

    fn persist<T>(&self, request: impl Fn() -> Result<T, Failure>) -> Result<T, Error> {
        let mut retries = 0;
        loop {
            let Failure { mut error, asked_wait } = match request() {
                Ok(answer) => return Ok(answer),
                Err(failure) if failure.error.kind != ErrorKind::Unavailable => return Err(failure.error),
                Err(failure) => failure,
            };
            if let Some(wait) = asked_wait.filter(|&wait| wait > retry::LONGEST_WAIT) {
                error.message += &format!(" (it asks for a wait of {} s)", wait.as_secs());
                return Err(error);
            }
            if retries == self.retries {
                error.message.extend((retries > 0).then(|| format!(" (tried {} times)", retries + 1)));
                return Err(error);
            }
            (self.wait)(asked_wait.unwrap_or_else(|| retry::back_off(retries)), &error);
            retries += 1;
        }
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Model").field("label", &self.label).field("keys", &self.keys).finish_non_exhaustive()
    }
}

/// Whether the variable holds a key.
pub fn has_key(name: &str) -> bool {
    Keys::read(&variable).get(name).is_some()
}

/// The first line that `program --version` prints.
pub fn version(program: &std::path::Path, timeout: Duration) -> Result<String, Error> {
    let (mut command, keys) = (Command::new(program), Keys::read(&variable));
    command.arg("--version");
    let output = program::run(command, String::new(), timeout, &keys)?;
    Ok(keys.quote(output.trim().lines().next().unwrap_or("")))
}

/// Runs a tool with no input, under a model's limits on time and output. Its status is a result, whatever it is.
pub fn run_tool(command: Command, timeout: Duration) -> Result<Finished, Error> {
    let keys = Keys::read(&variable);
    let Finished { status, stdout, stderr } = program::finish(command, String::new(), timeout, &keys)?;
    Ok(Finished { status, stdout: keys.hide(&stdout), stderr: keys.hide(&stderr) })
}

fn variable(name: &str) -> Option<String> {
    std::env::var_os(name).map(|value| value.to_string_lossy().into_owned())
}
