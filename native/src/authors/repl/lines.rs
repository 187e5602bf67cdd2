//! Lines of input: edited on a terminal, with history and completion, or else just read.

use std::collections::{BTreeSet, VecDeque};
use std::io::{self, BufRead, IsTerminal, Read};
use std::path::PathBuf;

use ravel_api::limits::FILE_BYTES;
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::highlight::Highlighter;
use rustyline::hint::Hinter;
use rustyline::history::FileHistory;
use rustyline::validate::Validator;
use rustyline::{CompletionType, Config, Context, Editor, Helper};

const HISTORY_ENTRIES: usize = 1000;

const COMMANDS: &str = ":back :defs :help :init :next :quit :state :step :trace";
const KEYWORDS: &str = "BOOLEAN CASE CHOOSE DOMAIN ELSE ENABLED EXCEPT EXTENDS FALSE LAMBDA LET OTHER RECURSIVE STRING \
    SUBSET THEN TRUE UNCHANGED UNION \\cap \\cup \\div \\in \\intersect \\notin \\subseteq \\union";

pub enum Line {
    Text(String),
    /// Ctrl-C at the prompt.
    Interrupted,
    End,
    Failed(String),
}

pub struct Lines {
    /// Absent if the input is no terminal.
    editor: Option<Editor<Names, FileHistory>>,
    history: Option<PathBuf>,
    /// The rest of what was pasted or recalled at once.
    waiting: VecDeque<String>,
}

pub fn default_history() -> Option<PathBuf> {
    let folder = |name| std::env::var_os(name).map(PathBuf::from).filter(|folder| folder.is_absolute());
    let home = || Some(std::env::home_dir()?.join(".local/state"));
    Some(folder("XDG_STATE_HOME").or_else(|| folder("LOCALAPPDATA")).or_else(home)?.join("ravel/history"))
}

impl Lines {
    pub fn new(history: Option<PathBuf>) -> Self {
        let open = || {
            let config =
                Config::builder().completion_type(CompletionType::List).max_history_size(HISTORY_ENTRIES).ok()?;
            Editor::with_config(config.build()).ok()
        };
        let mut editor: Option<Editor<Names, FileHistory>> = io::stdin().is_terminal().then(open).flatten();
        if let Some((editor, path)) = editor.as_mut().zip(history.as_ref()) {
            // A session can do without its history.
            let _ = path.parent().map(std::fs::create_dir_all);
            let _ = editor.load_history(path);
        }
        Self { editor, history, waiting: VecDeque::new() }
    }

    pub fn is_interactive(&self) -> bool {
        self.editor.is_some()
    }

    pub fn read(&mut self, prompt: &str) -> Line {
        if let Some(line) = self.waiting.pop_front() {
            return Line::Text(line);
        }
        let Some(editor) = &mut self.editor else { return piped() };
        match editor.readline(prompt) {
            Ok(text) => {
                self.waiting.extend(text.split('\n').map(String::from));
                self.read(prompt)
            }
            Err(ReadlineError::Interrupted) => Line::Interrupted,
            // Bytes that are no UTF-8 spoil only their line.
            Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => Line::Interrupted,
            Err(ReadlineError::Eof) => Line::End,
            Err(error) => Line::Failed(format!("cannot read the terminal: {error}")),
        }
    }

    pub fn remember(&mut self, entry: &str) {
        let Some(editor) = &mut self.editor else { return };
        let _ = editor.add_history_entry(entry);
        let _ = self.history.as_ref().map(|path| editor.append_history(path));
    }

    pub fn offer(&mut self, mut names: BTreeSet<String>) {
        names.extend(KEYWORDS.split(' ').map(String::from));
        if let Some(editor) = &mut self.editor {
            editor.set_helper(Some(Names(names)));
        }
    }
}

fn piped() -> Line {
    let mut bytes = Vec::new();
    match io::stdin().lock().take(FILE_BYTES as u64 + 1).read_until(b'\n', &mut bytes) {
        Ok(0) => Line::End,
        Ok(length) if length > FILE_BYTES => Line::Failed(format!("a line is longer than {} MiB", FILE_BYTES >> 20)),
        Ok(_) => Line::Text(ravel_api::decode(&bytes).trim_end_matches(['\r', '\n']).into()),
        Err(error) => Line::Failed(format!("cannot read standard input: {}", error.kind())),
    }
}

struct Names(BTreeSet<String>);

impl Names {
    /// Where the word at the end of `before` starts, and what it may become.
    fn candidates(&self, before: &str) -> (usize, Vec<String>) {
        if before.starts_with(':') && !before.contains(' ') {
            return (0, COMMANDS.split(' ').filter(|it| it.starts_with(before)).map(String::from).collect());
        }
        let rest = before.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_' || c == '!');
        let start = rest.strip_suffix('\\').filter(|rest| !rest.ends_with('/')).unwrap_or(rest).len();
        (start, self.0.iter().filter(|name| name.starts_with(&before[start..])).cloned().collect())
    }
}

impl Completer for Names {
    type Candidate = String;

    fn complete(&self, line: &str, cursor: usize, _: &Context) -> rustyline::Result<(usize, Vec<String>)> {
        Ok(self.candidates(line.get(..cursor).unwrap_or(line)))
    }
}

impl Hinter for Names {
    type Hint = String;
}

impl Highlighter for Names {}

impl Validator for Names {}

impl Helper for Names {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_word_at_the_cursor_is_completed() {
        let names = Names(["Cardinality", "I!Next", "\\cup"].map(String::from).into());
        let cases = [("∈ Car", 4, "Cardinality"), ("a/\\I!", 3, "I!Next"), ("a \\c", 2, "\\cup"), (":tr", 0, ":trace")];
        for (before, start, name) in cases {
            assert_eq!(names.candidates(before), (start, vec![name.into()]));
        }
    }
}
