//! `ravel repl`.

mod lines;
mod runner;
mod steps;

use clap::Args;
use ravel_api::{Extent, Session, extent};
use ravel_machine::console;
use ravel_report::command_line::{self, Colors, Exit, Output};
use ravel_report::{Evaluation, Report, Stats, text};

use self::lines::{Line, Lines};
use self::runner::Runner;
use super::eval::{self, Context};

const HELP: &str = "  EXPR             shows the value of an expression
  Name(x) == EXPR  defines an operator for later lines, or defines it anew
  EXTENDS Module   adds a module, if there is no spec
  :defs            lists your definitions
  :init [N]        goes to an initial state of the spec, or lists them
  :next            lists the steps from the current state
  :step [N|Action] takes one of those steps
  :back            takes the last step back
  :state, :trace   show the current state, and the way to it
  :help, :quit     Ctrl-D quits too, and Ctrl-C ends only an evaluation
An unfinished entry or a bulleted list goes on until an empty line.
";

const EXIT_CODES: &str = "\
Exit codes:
  0  the session has ended; with piped input, no entry had an error
  2  the spec or the command line is at fault, or a piped entry had an error
  3  a piped entry reached a limit";

#[derive(Args)]
#[command(after_help = format!("Entries:\n{HELP}\n{EXIT_CODES}"))]
pub struct Repl {
    #[command(flatten)]
    context: Context,

    /// Give up on an entry after this long
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = command_line::seconds)]
    timeout: f64,

    /// Where the history is kept [default: ravel/history in the user's folder for state]
    #[arg(long = "history-file", alias = "history", value_name = "FILE")]
    history: Option<String>,

    /// Keep no history beyond this session
    #[arg(long, conflicts_with = "history")]
    no_history: bool,
}

struct Dialogue {
    session: Session,
    runner: Runner,
    lines: Lines,
    colors: Colors,
    /// The exit code of the first entry that failed.
    code: u8,
}

impl Repl {
    pub fn run(self, colors: Colors) -> Exit {
        let runner = match Runner::new() {
            Ok(runner) => runner,
            Err(reason) => return Output::new(None, colors).report(&Report::unknown(reason, Stats::default()), None),
        };
        let (mut request, modules) = self.context.request(Some(self.timeout));
        request.memory = request.memory.or(runner.memory());
        let mut session = Session::new(request);
        let error =
            runner.run(|host| eval::extend(&mut session, &modules, &host).or(session.evaluate("TRUE", host).error));
        if error.is_some() {
            return eval::shown(&Evaluation { error, ..Evaluation::default() }, colors);
        }
        let history = self.history.map(Into::into).or_else(lines::default_history).filter(|_| !self.no_history);
        let mut dialogue = Dialogue { session, runner, lines: Lines::new(history), colors, code: 0 };
        if dialogue.lines.is_interactive() {
            console::write("Type a TLA+ expression or a definition, or :help.\n");
        }
        dialogue.offer_names();
        dialogue.converse();
        Exit { code: if dialogue.lines.is_interactive() { 0 } else { dialogue.code }, ..Exit::default() }
    }
}

impl Dialogue {
    fn converse(&mut self) {
        // What has been typed of an entry, and how it may go on.
        let mut pending: Option<(String, Extent)> = None;
        loop {
            let prompt = match (&pending, self.session.path.len()) {
                (Some(_), _) => "...> ".into(),
                (None, 0) => "tla> ".into(),
                (None, number) => format!("tla {number}> "),
            };
            let line = match self.lines.read(&prompt) {
                Line::Text(line) => line,
                Line::Interrupted => {
                    pending = None;
                    continue;
                }
                Line::Failed(reason) => return self.show(self.refusal(&reason, "give it TLA+ as text")),
                Line::End => return pending.into_iter().for_each(|(text, _)| self.enter(&text)),
            };
            let text = match pending.take() {
                Some((text, extent)) if extent.takes(&line) => format!("{text}\n{line}"),
                ended => {
                    ended.into_iter().for_each(|(text, _)| self.enter(&text));
                    line
                }
            };
            if let Some(command) = text.trim().strip_prefix(':') {
                self.lines.remember(text.trim());
                match command.split_once(char::is_whitespace).unwrap_or((command, "")) {
                    ("quit" | "q" | "exit", "") => return,
                    (name, argument) => self.obey(name, argument.trim()),
                }
                continue;
            }
            match self.runner.run(|_| extent(&text)) {
                Extent::Empty => {}
                Extent::Whole => self.enter(&text),
                extent => pending = Some((text, extent)),
            }
        }
    }

    fn enter(&mut self, text: &str) {
        self.lines.remember(text);
        let result = self.runner.run(|host| self.session.enter(text, host));
        if result == Evaluation::default() {
            self.offer_names();
        }
        self.show(eval::shown(&result, self.colors));
    }

    fn obey(&mut self, command: &str, argument: &str) {
        let said = |stdout: String| Exit { stdout, ..Exit::default() };
        let reply = match (command, argument) {
            ("help" | "h" | "?", "") => said(HELP.into()),
            ("defs", "") => said(self.session.definitions().map(|it| text::escape_lines(it) + "\n").collect()),
            ("init" | "step", _) | ("next" | "back" | "state" | "trace", "") => self.walk(command, argument),
            _ => {
                let typed = format!(":{command} {argument}");
                self.refusal(&format!("there is no command `{}`", typed.trim_end()), "`:help` lists them")
            }
        };
        self.show(reply);
    }

    fn offer_names(&mut self) {
        if self.lines.is_interactive() {
            let names = self.runner.run(|host| self.session.names(host));
            self.lines.offer(names);
        }
    }

    fn refusal(&self, message: &str, hint: &str) -> Exit {
        Output::new(None, self.colors).mistake(message, Some(hint))
    }

    fn show(&mut self, reply: Exit) {
        console::write(&reply.stdout);
        console::write_stderr(&reply.stderr);
        if self.code == 0 {
            self.code = reply.code;
        }
    }
}
