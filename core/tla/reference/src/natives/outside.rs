//! Files, environment variables and commands, all through the host.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::limits::FILE_BYTES;
use ravel_base::{ReadError, clean};
use ravel_tla_resolve::Native;

use super::{Caller, count, field, fields, json, record, text, texts, unquoted, wrong};
use crate::Value;
use crate::problem::{Fallible, Fault};

/// What each read gave, until a file changes, and what each command gave when it last ran.
pub type Answers = BTreeMap<(Native, Vec<Value>), Value>;

const PATH_HINT: &str = "check the path; a relative one starts from the folder of the spec";
const NOT_UTF_8: &str = "it is not UTF-8";

/// The text of a file of JSON or CSV. A spreadsheet's byte order mark is no part of its first cell.
fn data(path: &str, read: Result<String, ReadError>) -> Fallible<String> {
    read.map(|text| clean(text.as_bytes())).map_err(|error| {
        let is_misencoded = matches!(&error, ReadError::Other(reason) if reason == NOT_UTF_8);
        Fault::error("file-error", unreadable(path, &error), if is_misencoded { "save it as UTF-8" } else { PATH_HINT })
    })
}

impl Caller<'_> {
    pub(super) fn once(
        &self,
        native: Native,
        args: &[Value],
        read: impl FnOnce(&Self) -> Fallible<Value>,
    ) -> Fallible<Value> {
        let question = (native, args.to_vec());
        if let Some(answer) = self.context.answers.lock().get(&question) {
            return Ok(answer.clone());
        }
        // The lock is not held while the host works. Of two workers that both ask, the first counts.
        let answer = read(self)?;
        Ok(self.context.answers.lock().entry(question).or_insert(answer).clone())
    }

    fn forget_files(&self) {
        self.context.answers.lock().retain(|(native, _), _| matches!(native, Native::Execute | Native::Environment));
    }

    pub(super) fn environment(&self) -> Fallible<Value> {
        let variables = self.meter.host().environment().map_err(|reason| {
            let hint = "replace `IOEnv` in the configuration with a record of your own";
            Fault::limit("unsupported-operator", format!("`IOEnv` has no value: {reason}"), hint)
        })?;
        Ok(record(self.spec, variables.iter().map(|(name, value)| (name.as_str(), self.string(value)))))
    }

    fn locate(&self, path: &str) -> String {
        let folder = &self.context.run.folder;
        if folder.is_empty() || path.starts_with(['/', '\\']) || path.get(1..2) == Some(":") {
            return path.into();
        }
        format!("{folder}{}{path}", if folder.ends_with(['/', '\\']) { "" } else { "/" })
    }

    /// The text of a file, or why the host has none.
    fn try_read(&self, path: &str) -> Fallible<Result<String, ReadError>> {
        match self.meter.host().read(&self.locate(path)) {
            Ok(bytes) if bytes.len() > FILE_BYTES => {
                let message = format!("{path:?} is larger than {} MiB, the most that Ravel reads", FILE_BYTES >> 20);
                Err(Fault::limit("file-too-large", message, "split the data over several files"))
            }
            read => Ok(read.and_then(|it| String::from_utf8(it).map_err(|_| ReadError::Other(NOT_UTF_8.into())))),
        }
    }

    fn read(&self, path: &str) -> Fallible<String> {
        data(path, self.try_read(path)?)
    }

    fn read_or_empty(&self, path: &str) -> Fallible<String> {
        match self.try_read(path)? {
            Err(ReadError::NotFound) => Ok(String::new()),
            read => data(path, read),
        }
    }

    pub(super) fn read_json(&self, path: &str) -> Fallible<Value> {
        json::parse(self.spec, &self.read(path)?, &format!("{path:?}"))
    }

    pub(super) fn read_json_lines(&self, path: &str) -> Fallible<Value> {
        let text = self.read(path)?;
        let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
        let values = lines.map(|(number, line)| json::parse(self.spec, line, &format!("line {number} of {path:?}")));
        Ok(Value::tuple(values.collect::<Fallible<Vec<_>>>()?))
    }

    pub(super) fn count_lines(&self, path: &str) -> Fallible<Value> {
        Ok(count(self.read_or_empty(path)?.lines().count() as u64))
    }

    /// Each cell is a string, just as it stands between the delimiters.
    pub(super) fn read_csv(&self, path: &str, columns: &Value, delimiter: &str) -> Fallible<Value> {
        let (columns, delimiter) = (texts(columns)?, literal(delimiter)?);
        let mut rows = Vec::new();
        for (number, line) in (1..).zip(self.read_or_empty(path)?.lines()) {
            let cells: Vec<_> = line.split(delimiter).take(columns.len()).map(|cell| self.string(cell)).collect();
            if cells.len() < columns.len() {
                let message = format!("line {number} of {path:?} has {} of {} columns", cells.len(), columns.len());
                return Err(Fault::error("bad-data", message, "check the delimiter and the list of columns"));
            }
            rows.push(record(self.spec, columns.iter().copied().zip(cells)));
        }
        Ok(Value::tuple(rows))
    }

    pub(super) fn deserialize(&self, path: &str, options: &Value) -> Fallible<Value> {
        file_format(options, &["TXT"])?;
        match self.try_read(path)? {
            Ok(text) => self.outcome(0, text, String::new()),
            Err(error) => self.outcome(1, String::new(), unreadable(path, &error)),
        }
    }

    /// The inner failure is the host's.
    fn try_write(&self, path: &str, text: &str, append: bool) -> Fallible<Result<(), String>> {
        if !self.context.run.allow_write {
            let message = format!("the spec wants to write {path:?}, which needs --allow-write");
            return Err(Fault::error("not-allowed", message, "pass --allow-write if you trust the spec"));
        }
        if self.context.replaying {
            return Ok(Ok(()));
        }
        let written = self.meter.host().write(&self.locate(path), text.as_bytes(), append);
        self.forget_files();
        Ok(written.map_err(|reason| format!("cannot write {path:?}: {reason}")))
    }

    pub(super) fn write(&self, path: &str, text: &str, append: bool) -> Fallible<Value> {
        self.try_write(path, text, append)?.map_err(|message| Fault::error("file-error", message, PATH_HINT))?;
        Ok(Value::Bool(true))
    }

    pub(super) fn serialize(&self, path: &str, value: &Value, options: &Value) -> Fallible<Value> {
        let modes = field(options, "openOptions")?.map(texts).transpose()?.unwrap_or_default();
        let (is_text, append) = (file_format(options, &["TXT", "NDJSON"])? == "TXT", modes.contains(&"APPEND"));
        let content = if is_text { text(value)?.into() } else { json::lines(value)? };
        let must_be_new = modes.contains(&"CREATE_NEW") && self.context.run.allow_write && !self.context.replaying;
        let written = if must_be_new && self.meter.host().read(&self.locate(path)) != Err(ReadError::NotFound) {
            Err(format!("cannot write {path:?}: it is already there"))
        } else {
            self.try_write(path, &content, append)?
        };
        match written {
            Ok(()) if is_text => self.outcome(0, "Finish writing to the file with success!".into(), String::new()),
            Ok(()) => Ok(Value::Bool(true)),
            Err(message) if is_text => self.outcome(1, String::new(), message),
            Err(message) => Err(Fault::error("file-error", message, PATH_HINT)),
        }
    }

    pub(super) fn execute(&self, args: &[Value]) -> Fallible<Value> {
        let command: Vec<String> = texts(&args[0])?.into_iter().map(String::from).collect();
        let program = command.first().ok_or_else(|| wrong("a program and its arguments", &args[0]))?;
        let variables = fields(&args[1])?.into_iter().map(|(name, value)| Ok((name.into(), unquoted(value)?)));
        let variables = variables.collect::<Fallible<Vec<_>>>()?;
        if !self.context.run.allow_exec {
            let message = format!("the spec wants to run {program:?}, which needs --allow-exec");
            return Err(Fault::error("not-allowed", message, "pass --allow-exec if you trust the spec"));
        }
        let question = (Native::Execute, args.to_vec());
        if self.context.replaying {
            return self.context.answers.lock().get(&question).cloned().ok_or_else(|| {
                let message = format!("{program:?} would have to run again for this step to be confirmed");
                Fault::limit("unsupported-operator", message, "run commands in an ASSUME or a POSTCONDITION")
            });
        }
        let done = self.meter.host().execute(&command, &variables, &self.context.run.folder);
        self.forget_files();
        self.meter.poll()?;
        let done = done.map_err(|reason| {
            let hint = "name the program first, and each argument as a string of its own";
            Fault::error("command-error", format!("cannot run {program:?}: {reason}"), hint)
        })?;
        let [stdout, stderr] = [done.stdout, done.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        let outcome = self.outcome(done.exit_code, stdout, stderr)?;
        self.context.answers.lock().insert(question, outcome.clone());
        Ok(outcome)
    }

    fn outcome(&self, code: i32, stdout: String, stderr: String) -> Fallible<Value> {
        let (stdout, stderr) = (self.long_string(stdout)?, self.long_string(stderr)?);
        Ok(record(self.spec, [("exitValue", Value::Int(code.into())), ("stdout", stdout), ("stderr", stderr)]))
    }
}

fn unreadable(path: &str, error: &ReadError) -> String {
    match error {
        ReadError::NotFound => format!("cannot read {path:?}: there is no such file"),
        ReadError::Other(reason) => format!("cannot read {path:?}: {reason}"),
    }
}

/// The format that the options of `Serialize` or `Deserialize` ask for.
fn file_format<'v>(options: &'v Value, known: &[&str]) -> Fallible<&'v str> {
    let format = text(field(options, "format")?.ok_or_else(|| wrong("options with a `format`", options))?)?;
    let charset = field(options, "charset")?.map_or(Ok("UTF-8"), text)?;
    if known.contains(&format) && ["UTF-8", "UTF8"].iter().any(|it| it.eq_ignore_ascii_case(charset)) {
        return Ok(format);
    }
    let message = format!("the format {format:?} in the character set {charset:?} is not supported here");
    Err(Fault::limit("unsupported-operator", message, "use `format |-> \"TXT\"` and `charset |-> \"UTF-8\"`"))
}

/// TLC takes a delimiter for a regular expression. This is the text that it matches, if there is just one.
fn literal(pattern: &str) -> Fallible<&str> {
    match pattern.as_bytes() {
        b"\\t" => Ok("\t"),
        [b'\\', sign] if sign.is_ascii_punctuation() => Ok(&pattern[1..]),
        [_, ..] if !pattern.contains(|c| "\\.[]{}()*+?^$|".contains(c)) => Ok(pattern),
        _ => {
            let message = format!("the delimiter {pattern:?} is a regular expression, which is not supported");
            Err(Fault::limit(
                "unsupported-operator",
                message,
                "use plain text, or one sign after a backslash, as in \"\\\\|\"",
            ))
        }
    }
}
