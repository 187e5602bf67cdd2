//! An agent's instructions, written from its process. They keep every condition, since the monitor enforces those.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use ravel_report::Call;
use ravel_tla_pluscal::edit::{Expr, Kind, Token};
use ravel_tla_resolve::Def;

use super::Protocol;
use super::flow::{End, Flow, Item, Process};
use super::operations::{Operation, Verb};
use crate::stepper::Loaded;
use crate::words::{joined, on_one_line};

const RULES: &str = "\
## Rules

- Make the coordination calls one at a time, in the order given. A call that is out of order is refused and has no effect; \
the answer lists the calls that are legal. Three such calls in a row end your run.
- The status `timeout` is no failure. If you chose this branch and another is open, take that one, since the \
other agent may be waiting for you. Otherwise make the same call again.
- Where you may receive on several channels, call `receive_any` with all of them. Where you may also do something else, \
look with `poll_channels`.
- Work on what a lock protects only while you hold it.
- A message is only a label. To pass on text, call `post_content` and send its `ref` with a label that carries content; \
the receiver reads it with `get_content`.
- Your last call is `signal_done()`.
";

/// For each constant and definition of the user's, its text.
pub type Glossary = BTreeMap<String, String>;

pub fn glossary(Loaded { model, sources }: &Loaded) -> Glossary {
    let is_written = |def: &&Def| {
        let body = model.spec[def.body].span;
        !def.local && !sources[def.span.file].built_in && body.file == def.span.file && body.start > def.span.start
    };
    let text = |def: &Def| on_one_line(sources.text(def.span.to(model.spec[def.body].span)));
    let defined = model.spec.defs.iter().filter(is_written).map(|def| (def.name.clone(), text(def)));
    defined.chain(model.constants.iter().map(|(name, value)| (name.clone(), format!("{name} == {value}")))).collect()
}

impl Protocol {
    /// `description` is the task that all agents share.
    pub fn prompt(&self, agent: &str, description: &str) -> String {
        let Some(process) = self.process(agent) else { return String::new() };
        let others = self.topology().agents.iter().map(|it| &it.id).filter(|id| *id != agent);
        let others = Some(joined(others, "and")).filter(|others| !others.is_empty());
        let mut text = format!("# You are {agent}\n\n");
        text.extend(others.map(|others| format!("You work with {others}. ")));
        text += "A monitor holds each agent to a verified protocol, and these steps are your part of it.\n\n";
        if !description.trim().is_empty() {
            text += &format!("## The task\n\n{}\n\n", description.trim());
        }
        let means = self.means(process, agent);
        if !means.is_empty() {
            text += &format!("## What you use\n\n{means}\n");
        }
        text += "## Steps\n\n";
        text += &self.terms(process, agent);
        let remembered = process.variables.iter().map(|it| {
            let how = if it.value.is_set { "your choice of" } else { "" };
            format!(
                "`{}` starts as {}",
                self.text(it.name.span),
                format!("{how} `{}`", self.shown(&it.value.expr)).trim()
            )
        });
        text.extend(
            (!process.variables.is_empty())
                .then(|| format!("Keep track of your variables: {}.\n\n", joined(remembered, "and"))),
        );
        for (number, step) in (1..).zip(&process.steps) {
            text += &format!("{number}. **{}**\n", self.text(step.label.name.span));
            let tools = joined(self.tools_at(step).map(|tool| format!("`{}`", tool.name)), "and");
            let tasks = Some(self.tasks(step).join("; ")).filter(|tasks| !tasks.is_empty());
            text.extend(tasks.map(|tasks| format!("   - Work: {tasks}\n")));
            text.extend((!tools.is_empty()).then(|| format!("   - Use the tool {tools}.\n")));
            self.instruct(process, &step.flow, "   ", &mut text);
        }
        text + "\n" + RULES
    }

    /// What the names in the steps stand for.
    fn terms(&self, process: &Process, agent: &str) -> String {
        let plain = process.steps.iter().flat_map(|step| step.flow.parts()).flat_map(Flow::visible_exprs);
        let exprs = plain.chain(process.variables.iter().map(|it| &it.value.expr));
        let mut waiting: Vec<&str> = exprs.flat_map(|expr| &expr.tokens).map(|token| &*token.text).collect();
        let mut found = BTreeSet::from_iter(waiting.contains(&"self").then(|| format!("`self` is `{agent:?}`")));
        while let Some(name) = waiting.pop() {
            if let Some(meaning) = self.0.glossary.get(name).filter(|meaning| found.insert(format!("`{meaning}`"))) {
                waiting.extend(meaning.split(|c: char| !c.is_alphanumeric() && c != '_'));
            }
        }
        if found.is_empty() { String::new() } else { format!("In these steps, {}.\n\n", joined(found, "and")) }
    }

    fn means(&self, process: &Process, agent: &str) -> String {
        let topology = self.topology();
        let uses = |id: &String| {
            process.steps.iter().flat_map(|it| it.flow.operations()).any(|it| it.object.id(topology) == id)
        };
        let mut text = String::new();
        for resource in topology.resources.iter().filter(|it| uses(&it.id)) {
            let kind = resource.units.map_or("a lock".into(), |units| format!("a counter that starts at {units}"));
            text += &format!("- `{}`: {kind}.\n", resource.id);
        }
        for channel in topology.channels.iter().filter(|it| uses(&it.id)) {
            let quoted = |labels: &[String]| joined(labels.iter().map(|label| format!("`{label}`")), "and");
            let (from, to) = (joined(&channel.from, "and"), joined(&channel.to, "and"));
            text += &format!("- `{}`: a channel from {from} to {to}, with {}.", channel.id, quoted(&channel.labels));
            let carriers = quoted(&channel.content_labels);
            text += &if carriers.is_empty() { "\n".into() } else { format!(" Content goes with {carriers}.\n") };
        }
        for tool in self.tools().iter().filter(|tool| tool.agents.iter().any(|owner| owner == agent)) {
            text += &format!("- `{}`: a tool of yours.\n", tool.name);
        }
        text
    }

    fn instruct(&self, process: &Process, flow: &Flow, indent: &str, text: &mut String) {
        let say = |text: &mut String, line: &str| *text += &format!("{indent}- {line}\n");
        let original = |name: &str| {
            process
                .variables
                .iter()
                .find(|it| it.name.text == name)
                .map_or(name, |it| self.text(it.name.span))
                .to_string()
        };
        for item in &flow.items {
            match item {
                Item::Call(operation) => say(text, &self.instruction(operation, &original)),
                Item::Own(statement) => match &statement.kind {
                    Kind::Await(test) => say(text, &format!("Go on only if `{}`.", self.shown(test))),
                    Kind::Assign(parts) => parts.iter().for_each(|it| {
                        let (name, path, value) =
                            (original(&it.variable.text), self.shown(&it.path), self.shown(&it.value));
                        say(text, &format!("Set `{name}{path}` to `{value}`."));
                    }),
                    _ => {}
                },
            }
        }
        for (at, arm) in flow.end.arms().iter().enumerate() {
            let head = match (&flow.end, at) {
                (End::If(test, _), 0) => format!("If `{}`:", self.shown(test)),
                (End::If(..), _) => "Otherwise:".into(),
                (End::With(it, _), _) => {
                    let how = if it.value.is_set { "one of" } else { "the value of" };
                    format!("Let `{}` be {how} `{}`:", self.text(it.name.span), self.shown(&it.value.expr))
                }
                (_, 0) => "Either, as the work calls for:".into(),
                _ => "Or:".into(),
            };
            say(text, &head);
            self.instruct(process, arm, &format!("{indent}  "), text);
        }
        if let End::Goto(label) = &flow.end {
            let number = process.steps.iter().position(|step| step.label.name.text == *label);
            say(
                text,
                &number.map_or_else(|| format!("Call `{}`.", Call::Done), |at| format!("Go to step {}.", at + 1)),
            );
        }
    }

    fn instruction(&self, operation: &Operation, original: &dyn Fn(&str) -> String) -> String {
        let id = operation.object.id(self.topology()).clone();
        match &operation.verb {
            Verb::Acquire => format!("Call `{}`.", Call::Acquire { resource: id }),
            Verb::Release => format!("Call `{}`.", Call::Release { resource: id }),
            Verb::Send(label) => format!("Call `send_message({id:?}, {})`.", self.shown(label)),
            Verb::Receive(into) => {
                let kept = into.as_ref().map(|name| format!(", and keep its label as `{}`", original(name)));
                format!("Call `{}`{}.", Call::Receive { channel: id, label: None }, kept.unwrap_or_default())
            }
        }
    }

    /// An expression on one line, with the names that the user gave.
    pub(super) fn shown(&self, expr: &Expr) -> String {
        let mut before: Option<&Token> = None;
        let word = |token| {
            let token: &Token = token;
            let is_apart =
                before.replace(token).is_some_and(|it| it.line != token.line || it.end_column() < token.column);
            let written = Some(self.text(token.span)).filter(|it| token.is_name() && token.text.starts_with(it));
            [if is_apart { " " } else { "" }, written.unwrap_or(&token.text)]
        };
        expr.tokens.iter().flat_map(word).collect()
    }
}
