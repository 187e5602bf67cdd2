//! The commands that go through the spec's states.

use ravel_machine::console;
use ravel_report::command_line::Exit;
use ravel_report::text::{self, Terminal};
use ravel_report::{Choice, Move, Position, Severity, Verdict};

use super::Dialogue;

impl Dialogue {
    /// Obeys `:init`, `:next`, `:step`, `:back`, `:state` or `:trace`.
    pub(super) fn walk(&mut self, command: &str, argument: &str) -> Exit {
        if !self.session.has_spec() {
            return self.refusal("there is no spec to take steps in", "start with `ravel repl Spec.tla`");
        }
        let mut path = if command == "init" { Vec::new() } else { self.session.path.clone() };
        if path.is_empty() && command != "init" {
            return self.refusal("there is no current state", "go to one with `:init`");
        }
        path.pop_if(|_| command == "back");
        let mut position = self.position(&path);
        // The spec may have been edited since.
        let is_intact = position.trace.states.len() == path.len();
        if matches!(command, "init" | "step") && is_intact && !position.choices.is_empty() {
            match chosen(&position.choices, argument)[..] {
                [] => return self.refusal(&format!("no choice is `{argument}`"), "leave it out to list the choices"),
                [(_, choice)] => path.push(choice.step.clone()),
                ref several => return self.reply(listing(several, &position, command), &position),
            }
            position = self.position(&path);
        } else if matches!(command, "init" | "step" | "next") && is_intact {
            let mut reply = self.reply(listing(&chosen(&position.choices, ""), &position, command), &position);
            reply.code = reply.code.max(if command == "next" { 0 } else { Verdict::Error.exit_code() });
            return reply;
        }
        let has_failed = position.diagnostics.iter().any(|it| it.severity == Severity::Error);
        // An error or an interruption loses no step.
        if !has_failed || position.trace.states.len() == path.len() {
            path.truncate(position.trace.states.len());
            self.session.path = path;
        }
        let terminal = Terminal { color: self.colors.stdout, columns: console::stdout_columns() };
        let mut states = text::states(&position.trace, terminal);
        states.drain(..if command == "trace" { 0 } else { states.len().saturating_sub(1) });
        let mut shown: String = states.into_iter().map(|state| state + "\n").collect();
        shown.extend(position.violated.iter().map(|name| text::escape_lines(&format!("{name} is violated here\n"))));
        self.reply(shown, &position)
    }

    fn position(&self, path: &[Move]) -> Position {
        let session = &self.session;
        self.runner.run(|host| session.position(path, host))
    }

    fn reply(&self, stdout: String, position: &Position) -> Exit {
        let terminal = Terminal { color: self.colors.stderr, columns: None };
        let verdict = match position.diagnostics.iter().find(|it| it.severity == Severity::Error) {
            Some(error) if ravel_api::is_limit(error) => Verdict::Unknown,
            Some(_) => Verdict::Error,
            None => Verdict::Holds,
        };
        let stderr = position.diagnostics.iter().map(|it| text::diagnostic(it, terminal) + "\n").collect();
        Exit { stdout, stderr, code: verdict.exit_code() }
    }
}

/// The choices that a number or an action names, with their numbers. An action may leave out its arguments.
fn chosen<'a>(choices: &'a [Choice], wanted: &str) -> Vec<(usize, &'a Choice)> {
    let dense = |text: &str| text.replace(' ', "");
    let fits = |(number, choice): &(usize, &Choice)| {
        let action = &choice.step.action;
        wanted.is_empty()
            || wanted.parse() == Ok(*number)
            || dense(action) == dense(wanted)
            || action.split('(').next() == Some(wanted)
    };
    (1..).zip(choices).filter(fits).collect()
}

fn listing(choices: &[(usize, &Choice)], position: &Position, command: &str) -> String {
    let mut lines = Vec::new();
    for (number, Choice { step, changed, cut, .. }) in choices {
        let prime = if command == "init" { "" } else { "'" };
        let values = changed.iter().filter_map(|name| Some(format!("{name}{prime} = {}", step.state.get(name)?)));
        let values = if changed.is_empty() { "no change".into() } else { values.collect::<Vec<_>>().join(", ") };
        lines.push(format!(
            "{number:>3}  {}: {values}{}",
            step.action,
            if *cut { " (cut by a constraint)" } else { "" }
        ));
    }
    lines.extend(position.more.then(|| "     and more, which are not listed".into()));
    if command == "next" || choices.is_empty() {
        for disabled in &position.disabled {
            let guard = disabled.guard.split_whitespace().collect::<Vec<_>>().join(" ");
            lines.push(format!("  -  {} is disabled by {guard}", disabled.action));
        }
    }
    match (choices, command) {
        ([], _) if position.more || !position.diagnostics.is_empty() => {}
        ([], "init") => lines.push("there is no initial state".into()),
        ([], _) => lines.push("no action is enabled".into()),
        (_, "next") => {}
        _ => lines.push(format!("choose one with `:{command} N`")),
    }
    lines.iter().map(|line| text::escape_lines(line) + "\n").collect()
}
