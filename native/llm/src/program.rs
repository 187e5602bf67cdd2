//! A model behind a command: the prompt goes to its standard input, and the reply comes from its standard output.

use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use crate::keys::{KEY_VARIABLES, Keys};
use crate::{Error, ErrorKind, Message, REPLY_BYTES, Role};

const POLL: Duration = Duration::from_millis(5);

/// How long a command gets to end its own children, and its pipes to close.
const GRACE: Duration = Duration::from_secs(2);

/// How many lines of standard error say why a command failed. The earlier ones tend to be progress.
const LAST_LINES: usize = 3;

pub struct Program {
    /// Never empty.
    pub words: Vec<String>,
    /// For a coding agent, the keys that are its own. It sees no others, and runs in an empty folder.
    own_keys: Option<&'static [&'static str]>,
    /// Where any other command runs.
    pub folder: Option<PathBuf>,
}

/// A command that ended in time.
pub struct Finished {
    pub status: ExitStatus,
    pub stdout: String,
    /// Empty if it succeeded.
    pub stderr: String,
}

impl Program {
    /// Without tools, its own or those of MCP servers.
    pub fn claude(model: Option<&str>) -> Self {
        let words = ["claude", "--print", "--strict-mcp-config", "--no-session-persistence", "--tools", ""];
        Self::preset(&words, model, &["ANTHROPIC_API_KEY"])
    }

    pub fn codex(model: Option<&str>) -> Self {
        let words = ["codex", "exec", "--sandbox", "read-only", "--skip-git-repo-check", "--ephemeral"];
        let mut program = Self::preset(&words, model, &["OPENAI_API_KEY", "CODEX_API_KEY"]);
        program.words.push("-".into());
        program
    }

    fn preset(words: &[&str], model: Option<&str>, own_keys: &'static [&'static str]) -> Self {
        let words = words.iter().map(|&word| word.into()).chain(model.map(|model| format!("--model={model}")));
        Self { words: words.collect(), own_keys: Some(own_keys), folder: None }
    }

    /// Quotes group words as in a shell, but nothing is expanded.
    pub fn line(line: &str) -> Result<Self, Error> {
        match shell_words::split(line) {
            Ok(words) if !words.is_empty() => Ok(Self { words, own_keys: None, folder: None }),
            Ok(_) => Err(Error::setup("`command:` needs a command line after it")),
            Err(_) => Err(Error::setup("the command line after `command:` lacks a closing quote")),
        }
    }

    pub fn ask(&self, system: &str, messages: &[Message], timeout: Duration, keys: &Keys) -> Result<String, Error> {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]);
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        let folder = self.own_keys.map(|_| tempfile::tempdir()).transpose();
        let folder = folder.map_err(|error| Error::setup(format!("cannot make a folder: {}", error.kind())))?;
        if let Some((own_keys, folder)) = self.own_keys.zip(folder.as_ref()) {
            command.current_dir(folder);
            for variable in KEY_VARIABLES.iter().filter(|variable| !own_keys.contains(variable)) {
                command.env_remove(variable);
            }
        }
        run(command, prompt(system, messages), timeout, keys)
    }
}

fn prompt(system: &str, messages: &[Message]) -> String {
    let turns = messages.iter().map(|message| match (messages.len(), message.role) {
        (1, _) => message.text.clone(),
        (_, Role::User) => format!("[user]\n{}", message.text),
        (_, Role::Assistant) => format!("[you]\n{}", message.text),
    });
    let system = Some(system.to_owned()).filter(|system| !system.is_empty());
    system.into_iter().chain(turns).collect::<Vec<_>>().join("\n\n") + "\n"
}

/// The standard output of a command that succeeds in time.
pub fn run(command: Command, input: String, timeout: Duration, keys: &Keys) -> Result<String, Error> {
    let name = keys.quote(&command.get_program().to_string_lossy());
    let Finished { status, stdout, stderr } = finish(command, input, timeout, keys)?;
    if status.success() {
        return Ok(stdout);
    }
    let lines: Vec<_> = if stderr.trim().is_empty() { &stdout } else { &stderr }.trim().lines().collect();
    let words = keys.quote(&lines[lines.len().saturating_sub(LAST_LINES)..].join("\n"));
    let colon = if words.is_empty() { "" } else { ": " };
    Err(Error::new(ErrorKind::Unavailable, format!("`{name}` failed ({status}){colon}{words}")))
}

pub fn finish(mut command: Command, input: String, timeout: Duration, keys: &Keys) -> Result<Finished, Error> {
    let name = keys.quote(&command.get_program().to_string_lossy());
    let failed = |why: String| Error::new(ErrorKind::Unavailable, format!("`{name}` {why}"));
    let spawned = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut child = spawned.map_err(|error| Error::setup(format!("cannot start `{name}`: {}", error.kind())))?;
    // Each pipe has a thread, since the command may fill one before it reads or writes another.
    let stdin = child.stdin.take();
    thread::spawn(move || stdin.map(|mut stdin| stdin.write_all(input.as_bytes())));
    let (stdout, stderr) = (collect(child.stdout.take()), collect(child.stderr.take()));
    let deadline = Instant::now() + timeout;
    let Some(status) = wait(&mut child, deadline) else {
        end(&mut child);
        return Err(failed("gave no reply: the time limit was reached".into()));
    };
    let stdout = stdout.recv_timeout(deadline.saturating_duration_since(Instant::now()).max(GRACE));
    let stdout = stdout.map_err(|_| failed("ended, but left a process that holds its output open".into()))?;
    if stdout.len() > REPLY_BYTES {
        return Err(Error::new(ErrorKind::Rejected, format!("`{name}` wrote more than {} MiB", REPLY_BYTES >> 20)));
    }
    let stderr = if status.success() { Vec::new() } else { stderr.recv_timeout(GRACE).unwrap_or_default() };
    let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    Ok(Finished { status, stdout, stderr })
}

/// Reads one byte beyond the limit, and then closes the pipe.
fn collect(pipe: Option<impl Read + Send + 'static>) -> Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut bytes = Vec::new();
        let _: Option<io::Result<_>> = pipe.map(|pipe| pipe.take(REPLY_BYTES as u64 + 1).read_to_end(&mut bytes));
        sender.send(bytes)
    });
    receiver
}

fn wait(child: &mut Child, deadline: Instant) -> Option<ExitStatus> {
    loop {
        match child.try_wait() {
            Ok(None) if Instant::now() < deadline => thread::sleep(POLL),
            status => return status.ok().flatten(),
        }
    }
}

/// The command stays in this process's group, where Ctrl-C reaches it. So its children are its own to end.
fn end(child: &mut Child) {
    #[cfg(unix)]
    {
        use rustix::process::{Pid, Signal, kill_process};
        if kill_process(Pid::from_child(child), Signal::TERM).is_ok() && wait(child, Instant::now() + GRACE).is_some() {
            return;
        }
    }
    let _ = child.kill();
    let _ = child.wait();
}
