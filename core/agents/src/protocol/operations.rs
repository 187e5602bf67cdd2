//! Tells the statements that are calls of the coordination service from those that an agent does by itself.
//!
//! They are known by what they do once the macros are expanded, so the macros may have any names. A lock, a counter or a
//! channel that is changed in any other way is an error, since no call could do that.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::{Diagnostic, Phase, Span};
use ravel_report::Topology;
use ravel_tla_pluscal::edit::{Assignment, Expr, Kind, Statement};
use ravel_tla_syntax::string_value;

use super::topology::variable;

pub type Fallible<T> = Result<T, Box<Diagnostic>>;

pub fn fail<T>(span: impl Into<Option<Span>>, message: impl Into<String>, hint: impl Into<String>) -> Fallible<T> {
    Err(Diagnostic::error(Phase::Semantic, "invalid-protocol", span, message).hint(hint).into())
}

/// An index into the topology's resources or channels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shared {
    Lock(usize),
    Counter(usize),
    Channel(usize),
}

impl Shared {
    pub fn all(topology: &Topology) -> impl Iterator<Item = Shared> {
        let resources = topology.resources.iter().enumerate();
        let resources =
            resources.map(|(at, it)| if it.units.is_some() { Shared::Counter(at) } else { Shared::Lock(at) });
        resources.chain((0..topology.channels.len()).map(Shared::Channel))
    }

    pub fn id(self, topology: &Topology) -> &String {
        match self {
            Shared::Lock(at) | Shared::Counter(at) => &topology.resources[at].id,
            Shared::Channel(at) => &topology.channels[at].id,
        }
    }

    /// Its value at the start and at the end, in TLA+.
    pub fn at_rest(self, topology: &Topology) -> String {
        match self {
            Shared::Lock(_) => "\"FREE\"".into(),
            Shared::Counter(at) => format!("{}", topology.resources[at].units.unwrap_or(0)),
            Shared::Channel(_) => "<<>>".into(),
        }
    }
}

#[derive(Clone)]
pub enum Verb {
    Acquire,
    Release,
    Send(Expr),
    /// With the variable that gets the message, if there is one.
    Receive(Option<String>),
}

#[derive(Clone)]
pub struct Operation {
    pub verb: Verb,
    pub object: Shared,
    /// The statement that changes the object, after those that wait for it and read it.
    pub statements: Vec<Statement>,
}

impl Operation {
    pub fn can_block(&self) -> bool {
        matches!(self.verb, Verb::Acquire | Verb::Receive(_))
    }
}

/// The string, if that is all that the expression is.
pub fn literal(expr: &Expr) -> Option<String> {
    let [token] = &expr.tokens[..] else { return None };
    token.text.starts_with('"').then(|| string_value(&token.text))
}

/// Whether it is a string, a number or a Boolean, as it stands.
pub fn is_plain(expr: &Expr) -> bool {
    let [token] = &expr.tokens[..] else { return false };
    matches!(&*token.text, "TRUE" | "FALSE") || token.text.starts_with('"') || token.text.parse::<u64>().is_ok()
}

/// By the names of their variables.
pub struct Objects(pub BTreeMap<String, Shared>);

impl Objects {
    pub fn new(topology: &Topology) -> Self {
        Objects(Shared::all(topology).map(|object| (variable(object.id(topology)), object)).collect())
    }

    /// The operation that the block starts with, if it does. `this` is how the process refers to its own id.
    pub fn operation(&self, block: &[Statement], this: &Expr, label: Span) -> Fallible<Option<Operation>> {
        let is_simple = |(at, it): &(usize, &Statement)| {
            (*at == 0 || it.label.is_none()) && matches!(it.kind, Kind::Await(_) | Kind::Assign(_) | Kind::Assert(..))
        };
        let mut simple = block.iter().enumerate().take_while(is_simple);
        let Some((last, part, object)) = simple.find_map(|(at, it)| self.change(it).map(|(a, b)| (at, a, b))) else {
            return Ok(None);
        };
        let (name, value) = (&*part.variable.text, &part.value);
        let waits =
            |tests: &[&[&str]]| matches!(&block[0].kind, Kind::Await(it) if tests.iter().any(|test| it.is(test)));
        let is_whole = part.path.is_empty() && matches!(&block[last].kind, Kind::Assign(parts) if parts.len() == 1);
        let texts: Vec<_> = value.tokens.iter().map(|token| &*token.text).collect();
        let filled: [&[&str]; 3] =
            [&["Len", "(", name, ")", ">", "0"], &[name, "#", "<<", ">>"], &[name, "/=", "<<", ">>"]];
        let verb = match (object, &texts[..]) {
            _ if !is_whole => None,
            (Shared::Lock(_), holder) if this.is(holder) => waits(&[&[name, "=", "\"FREE\""]]).then_some(Verb::Acquire),
            (Shared::Counter(_), &[own, "-", "1"]) if own == name => {
                waits(&[&[name, ">", "0"]]).then_some(Verb::Acquire)
            }
            (Shared::Channel(_), &["Tail", "(", own, ")"]) if own == name => {
                waits(&filled).then(|| Verb::Receive(block[..last].iter().find_map(|it| receiver(it, name))))
            }
            _ if last > 0 => None,
            (Shared::Lock(_), ["\"FREE\""]) => Some(Verb::Release),
            (Shared::Counter(_), &[own, "+", "1"]) if own == name => Some(Verb::Release),
            (Shared::Channel(_), &["Append", "(", own, ",", ref inner @ .., ")"]) if own == name => {
                let message = &value.tokens[4..4 + inner.len()];
                let mut depths = message.iter().scan(0, |depth, token| {
                    *depth += token.bracket();
                    Some(*depth)
                });
                depths.all(|depth| depth >= 0).then(|| Verb::Send(Expr::new(message.into())))
            }
            _ => None,
        };
        if verb.is_none() && last == 0 {
            let macros = match object {
                Shared::Lock(_) => "`acquire_lock` and `release_lock`",
                Shared::Counter(_) => "`acquire_counter` and `release_counter`",
                Shared::Channel(_) => "`send` and `receive`",
            };
            let message = format!("this step changes `{name}` in a way that no call of an agent can");
            return fail(label, message, format!("use {macros}, as the scaffold defines them"));
        }
        let unlabelled = |statement: &Statement| Statement { label: None, ..statement.clone() };
        Ok(verb.map(|verb| Operation { verb, object, statements: block[..=last].iter().map(unlabelled).collect() }))
    }

    fn change<'s>(&self, statement: &'s Statement) -> Option<(&'s Assignment, Shared)> {
        let Kind::Assign(parts) = &statement.kind else { return None };
        parts.iter().find_map(|part| Some((part, *self.0.get(&part.variable.text)?)))
    }
}

fn receiver(statement: &Statement, channel: &str) -> Option<String> {
    let Kind::Assign(parts) = &statement.kind else { return None };
    let takes_head = |part: &&Assignment| part.path.is_empty() && part.value.is(&["Head", "(", channel, ")"]);
    parts.iter().find(takes_head).map(|part| part.variable.text.clone())
}
