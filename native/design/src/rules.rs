//! What a model's process may say. An agent can do no more at run time than keep its own state and make the calls that
//! the macros stand for. A process that does more would pass for a reason that no run shares.

use std::collections::BTreeSet;

use ravel_api::agents;
use ravel_api::repair::bracket;
use ravel_report::Topology;

use crate::processes::{Process, after_group, is_word};

/// The words of TLA+ and its modules that depend on nothing but their arguments.
const WORDS: &[&str] = &[
    "self", "TRUE", "FALSE", "BOOLEAN", "IF", "THEN", "ELSE", "CASE", "OTHER", "CHOOSE", "SUBSET", "UNION", "DOMAIN",
    "EXCEPT", "Len", "Append", "Head", "Tail", "SubSeq",
];

/// With these, an expression could define an operator, end the module or look into the next state.
const SYMBOLS: &[&str] = &["==", "≜", "--", "'", ":="];

/// The translator finds these anywhere, even in a string or a comment.
pub const DIRECTIVES: [&str; 2] = ["TRANSLATION", "PlusCal"];

/// And these would move the end of the comment that holds the algorithm.
const COMMENT_MARKS: [&str; 2] = ["(*", "*)"];

pub const MACROS: [(&str, Shared); 6] = [
    ("send", Shared::Channel),
    ("receive", Shared::Channel),
    ("acquire_lock", Shared::Lock),
    ("release_lock", Shared::Lock),
    ("acquire_counter", Shared::Counter),
    ("release_counter", Shared::Counter),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shared {
    Channel,
    Lock,
    Counter,
}

/// Why the `new` processes may not replace those `present`. What a process did before, it may go on doing.
pub fn objections(topology: &Topology, present: &[Process], new: &[Process]) -> Vec<String> {
    let mut objections = Vec::new();
    for process in new {
        let Some(old) = present.iter().find(|old| old.name == process.name) else {
            let names: Vec<_> = present.iter().map(|old| &*old.name).collect();
            objections.push(format!("there is no process {}, only {}", process.name, names.join(", ")));
            continue;
        };
        let mut faults = Vec::from_iter(scan(topology, process).difference(&scan(topology, old)).cloned());
        if process.tokens[..process.header] != old.tokens[..old.header] {
            faults.push(format!("must start with `{}`", old.tokens[..old.header].join(" ")));
        }
        let marks = DIRECTIVES.iter().chain(&COMMENT_MARKS).filter(|&mark| process.text.contains(mark));
        faults.extend(marks.map(|mark| format!("contains `{mark}`")));
        objections.extend(faults.into_iter().map(|fault| format!("{} {fault}", process.name)));
    }
    objections
}

struct Scanner<'a> {
    topology: &'a Topology,
    tokens: Vec<&'a str>,
    at: usize,
    variables: BTreeSet<&'a str>,
    /// TLA+ lets no bound name hide another, so one of these cannot stand for anything else.
    bound: BTreeSet<&'a str>,
    faults: BTreeSet<String>,
}

/// What it does not understand becomes a fault, so the scanner need not know all of PlusCal.
fn scan(topology: &Topology, process: &Process) -> BTreeSet<String> {
    let tokens = process.tokens.iter().map(String::as_str);
    let (variables, bound, faults) = Default::default();
    let mut scanner = Scanner {
        topology,
        tokens: tokens.clone().take(process.body).collect(),
        at: process.header,
        variables,
        bound,
        faults,
    };
    while scanner.at < process.body {
        scanner.declaration();
    }
    (scanner.tokens, scanner.at) = (tokens.collect(), process.body);
    while scanner.at < scanner.tokens.len() {
        scanner.statement();
    }
    scanner.faults
}

impl<'a> Scanner<'a> {
    fn peek(&self, ahead: usize) -> &'a str {
        self.tokens.get(self.at + ahead).copied().unwrap_or("")
    }

    fn next(&mut self) -> &'a str {
        let token = self.peek(0);
        self.at += 1;
        token
    }

    fn shared(&self, name: &str) -> Option<Shared> {
        let channels = self.topology.channels.iter().map(|channel| (&channel.id, Shared::Channel));
        let resources =
            self.topology.resources.iter().map(|it| (&it.id, it.units.map_or(Shared::Lock, |_| Shared::Counter)));
        channels.chain(resources).find(|(id, _)| agents::variable(id) == name).map(|(_, kind)| kind)
    }

    fn declaration(&mut self) {
        match self.next() {
            "variable" | "variables" | "," | ";" => {}
            name => {
                if self.shared(name).is_some() || matches!(name, "pc" | "stack" | "self") {
                    self.faults.insert(format!("declares `{name}`, which is taken"));
                }
                self.expression(&[",", ";"]);
                self.variables.insert(name);
            }
        }
    }

    /// Reads up to where another statement can start.
    fn statement(&mut self) {
        match (self.next(), self.peek(0)) {
            ("{" | "}" | ";" | "||" | "else" | "either" | "or" | "skip", _) => {}
            ("goto", _) => self.at += 1,
            ("await" | "when" | "assert", _) => self.expression(&[";"]),
            ("if" | "while", "(") => {
                self.at += 1;
                self.rest_of_group();
            }
            ("with", "(") => {
                while matches!(self.next(), "(" | "," | ";") && self.peek(0) != ")" {
                    let name = self.next();
                    self.expression(&[",", ";"]);
                    self.bound.insert(name);
                }
                self.at += usize::from(self.peek(0) == ")");
            }
            (label, ":") => {
                self.at += 1;
                if matches!(self.peek(0), "+" | "-") {
                    self.at += 1;
                    self.faults.insert(format!("changes the fairness of the label {label}"));
                }
            }
            (name, "(") => self.call(name),
            (target, _) => {
                self.target(target);
                self.expression(&[":=", ";"]);
                self.at += usize::from(self.peek(0) == ":=");
                self.expression(&["||", ";"]);
            }
        }
    }

    fn target(&mut self, name: &str) {
        if !self.variables.contains(name) {
            self.faults.insert(format!("starts a statement with `{name}` or assigns to it, but has no such variable"));
        }
    }

    fn call(&mut self, name: &str) {
        let end = after_group(&self.tokens, self.at).unwrap_or(self.tokens.len());
        self.at += 1;
        match MACROS.iter().find(|(known, _)| *known == name) {
            Some(&(_, kind)) => {
                let subject = self.next();
                if self.shared(subject) != Some(kind) || !matches!(self.peek(0), "," | ")") {
                    self.faults.insert(format!("gives `{subject}` to {name}, which ir.json does not declare for it"));
                }
                if name == "receive" {
                    self.target(self.peek(1));
                }
            }
            None => drop(self.faults.insert(format!("calls `{name}`, which is no macro of the protocol"))),
        }
        self.rest_of_group();
        self.at = end;
    }

    fn rest_of_group(&mut self) {
        self.expression(&[]);
        self.at += 1;
    }

    /// Reads up to one of `ends`, or to the bracket that closes what surrounds it.
    fn expression(&mut self, ends: &[&str]) {
        let (mut depth, mut is_binding) = (0, false);
        while self.at < self.tokens.len() {
            let (before, token) = (self.tokens[self.at - 1], self.peek(0));
            if depth == 0 && (bracket(token) < 0 || ends.contains(&token)) {
                return;
            }
            depth += bracket(token);
            is_binding =
                matches!(before, "\\E" | "\\A" | "∃" | "∀" | "CHOOSE") || is_binding && (token == "," || before == ",");
            self.at += 1;
            if SYMBOLS.contains(&token) {
                self.faults.insert(format!("has `{token}` in an expression"));
            } else if is_binding {
                self.bound.insert(token);
            } else if self.shared(token).is_some() {
                self.faults.insert(format!("uses `{token}` other than through a macro"));
            } else if is_word(token) && before != "." && self.peek(0) != "|->" && !self.is_own(token) {
                self.faults.insert(format!("uses `{token}`, which is not one of its own variables"));
            }
        }
    }

    fn is_own(&self, word: &str) -> bool {
        let is_agent = |id: &str| {
            let id = agents::variable(id);
            id.get(..1).is_some_and(|first| first.to_ascii_uppercase() + &id[1..] == word)
        };
        word.bytes().all(|byte| byte.is_ascii_digit())
            || WORDS.contains(&word)
            || self.variables.contains(word)
            || self.bound.contains(word)
            || self.topology.agents.iter().any(|agent| is_agent(&agent.id))
    }
}
