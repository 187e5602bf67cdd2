//! Decides a formula of CTL by looking only at the states that it needs (Vergauwen and Lewi, "A linear local model
//! checking algorithm for CTL", 1993). Each `Until` and `Unless` is a search of its own, whose results are kept.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Meter, Step, Stop};

use super::numbers::Numbers;
use super::{Cursor, Horizon, NO_STEP, step_after};
use crate::branching::Ctl;
use crate::list::List;

/// `None` is unknown, which comes only from the horizon.
type Truth = Option<bool>;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Node {
    Atom(u32),
    Not(u32),
    Junction { all: bool, parts: Vec<u32> },
    Next(u32),
    Path { hold: u32, goal: u32, weak: bool },
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    /// Its search is under way, and it has a path to the state at hand.
    Open,
    Closed(Truth),
}

/// An evaluation that waits for that of an operand.
#[derive(Clone, Copy)]
enum Call {
    Not,
    Junction { node: u32, asked: usize, doubt: bool },
    Next { body: u32, number: u32, last: u32, doubt: bool },
    Path(PathSearch),
}

#[derive(Clone, Copy)]
struct PathSearch {
    node: u32,
    hold: u32,
    goal: u32,
    weak: bool,
    awaits: Awaits,
    /// The number of its first state. All that the stacks hold from that number on is its own.
    first: u32,
    depth: usize,
    states: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Awaits {
    Goal,
    Hold,
    Nothing,
}

#[derive(Clone, Copy)]
struct Visit {
    number: u32,
    last: u32,
}

/// The first of some open states that are strongly connected.
#[derive(Clone, Copy)]
struct Root {
    number: u32,
    /// Whether they lead to something unknown.
    doubt: bool,
}

enum Next {
    Evaluate(u32),
    Give(Truth),
    /// Go on with the search on top.
    Search,
}

pub struct BranchingSearch {
    nodes: Vec<Node>,
    horizon: Horizon,
    numbers: Numbers,
    statuses: List<Status>,
    calls: Vec<Call>,
    path: List<Visit>,
    open: List<u32>,
    roots: List<Root>,
    next: Next,
}

fn intern(formula: &Ctl<u32>, nodes: &mut Vec<Node>, known: &mut BTreeMap<Node, u32>) -> u32 {
    let mut inner = |inner| intern(inner, nodes, known);
    let node = match formula {
        Ctl::Atom(atom) => Node::Atom(*atom),
        Ctl::Not(body) => Node::Not(inner(body)),
        Ctl::And(parts) => Node::Junction { all: true, parts: parts.iter().map(inner).collect() },
        Ctl::Or(parts) => Node::Junction { all: false, parts: parts.iter().map(inner).collect() },
        Ctl::Next(body) => Node::Next(inner(body)),
        Ctl::Until(hold, goal) => Node::Path { hold: inner(hold), goal: inner(goal), weak: false },
        Ctl::Unless(hold, goal) => Node::Path { hold: inner(hold), goal: inner(goal), weak: true },
    };
    *known.entry(node).or_insert_with_key(|node| {
        nodes.push(node.clone());
        nodes.len() as u32 - 1
    })
}

impl BranchingSearch {
    pub fn new(formula: &Ctl<u32>, horizon: Horizon, meter: &Arc<Meter>) -> BranchingSearch {
        let mut nodes = Vec::new();
        let next = Next::Evaluate(intern(formula, &mut nodes, &mut BTreeMap::new()));
        let (statuses, path, open, roots) = (List::new(meter), List::new(meter), List::new(meter), List::new(meter));
        let numbers = Numbers::new(meter);
        BranchingSearch { nodes, horizon, numbers, statuses, calls: Vec::new(), path, open, roots, next }
    }

    /// How many pairs of a state and a subformula it holds.
    pub fn stored(&self) -> usize {
        self.numbers.len()
    }

    /// Gives the formula's truth in the initial state, or `None` if that lies past the horizon.
    pub fn run(&mut self, cursor: &mut impl Cursor, steps: usize) -> Result<Step<Truth>, Stop> {
        for _ in 0..steps {
            self.next = match self.next {
                Next::Evaluate(node) => self.evaluate(cursor, node)?,
                Next::Search => self.search(cursor)?,
                Next::Give(truth) => match self.calls.pop() {
                    Some(call) => self.resume(cursor, call, truth)?,
                    None => return Ok(Step::Done(truth)),
                },
            };
        }
        Ok(Step::Paused)
    }

    fn evaluate(&mut self, cursor: &mut impl Cursor, node: u32) -> Result<Next, Stop> {
        match self.nodes[node as usize] {
            Node::Atom(atom) => return Ok(Next::Give(Some(cursor.holds(atom)))),
            Node::Not(body) => {
                self.calls.push(Call::Not);
                return Ok(Next::Evaluate(body));
            }
            Node::Junction { all, .. } => {
                return self.resume(cursor, Call::Junction { node, asked: 0, doubt: false }, Some(all));
            }
            Node::Next(_) | Node::Path { .. } => {}
        }
        // A formula is never part of itself, so a known state is closed.
        let (number, _) = self.numbers.of(cursor.fingerprint(), node)?;
        if let Some(&Status::Closed(truth)) = self.statuses.get(number as usize) {
            return Ok(Next::Give(truth));
        }
        self.statuses.push(Status::Open)?;
        match self.nodes[node as usize] {
            Node::Path { hold, goal, weak } => {
                let awaits = Awaits::Goal;
                self.enter(PathSearch { node, hold, goal, weak, awaits, first: number, depth: 0, states: 0 }, number)
            }
            Node::Next(body) => {
                self.resume(cursor, Call::Next { body, number, last: NO_STEP, doubt: false }, Some(false))
            }
            _ => unreachable!("the others have returned"),
        }
    }

    /// Gives a call the truth of the operand that it asked for.
    fn resume(&mut self, cursor: &mut impl Cursor, call: Call, truth: Truth) -> Result<Next, Stop> {
        Ok(match call {
            Call::Not => Next::Give(truth.map(|truth| !truth)),
            Call::Junction { node, asked, doubt } => {
                let Node::Junction { all, parts } = &self.nodes[node as usize] else {
                    unreachable!("it is a junction")
                };
                let doubt = doubt || truth.is_none();
                match parts.get(asked) {
                    _ if truth == Some(!all) => Next::Give(truth),
                    None => Next::Give((!doubt).then_some(*all)),
                    Some(&part) => {
                        self.calls.push(Call::Junction { node, asked: asked + 1, doubt });
                        Next::Evaluate(part)
                    }
                }
            }
            Call::Next { body, number, last, doubt } => {
                if last != NO_STEP {
                    cursor.undo(last);
                }
                let doubt = doubt || truth.is_none();
                let truth = match step_after(cursor, last) {
                    _ if truth == Some(true) => truth,
                    None => (!doubt).then_some(false),
                    Some(step) => {
                        cursor.take(step)?;
                        self.calls.push(Call::Next { body, number, last: step, doubt });
                        return Ok(Next::Evaluate(body));
                    }
                };
                self.statuses[number as usize] = Status::Closed(truth);
                Next::Give(truth)
            }
            Call::Path(search) => self.judge(cursor, search, truth),
        })
    }

    fn enter(&mut self, search: PathSearch, number: u32) -> Result<Next, Stop> {
        self.path.push(Visit { number, last: NO_STEP })?;
        self.open.push(number)?;
        self.roots.push(Root { number, doubt: false })?;
        let (depth, states) = (search.depth + 1, search.states + 1);
        self.calls.push(Call::Path(PathSearch { awaits: Awaits::Goal, depth, states, ..search }));
        Ok(Next::Evaluate(search.goal))
    }

    /// Goes on with an operand's truth in the state that was just entered.
    fn judge(&mut self, cursor: &mut impl Cursor, search: PathSearch, truth: Truth) -> Next {
        if truth.is_none() {
            self.doubt();
        }
        let (awaits, next) = match (search.awaits, truth) {
            (Awaits::Goal, Some(true)) => return self.end(cursor, search, truth),
            (Awaits::Goal, _) => (Awaits::Hold, Next::Evaluate(search.hold)),
            (_, Some(true)) if search.depth <= self.horizon.depth => (Awaits::Nothing, Next::Search),
            (_, Some(true)) => {
                self.doubt();
                return self.leave(cursor, search);
            }
            _ => return self.leave(cursor, search),
        };
        self.calls.push(Call::Path(PathSearch { awaits, ..search }));
        next
    }

    /// Tries the next step from the state at hand.
    fn search(&mut self, cursor: &mut impl Cursor) -> Result<Next, Stop> {
        let (Some(Call::Path(search)), Some(visit)) = (self.calls.pop(), self.path.last_mut()) else {
            unreachable!("a search is under way")
        };
        let step = match step_after(cursor, visit.last) {
            None if search.weak && visit.last == NO_STEP => return Ok(self.end(cursor, search, Some(true))),
            None => return Ok(self.leave(cursor, search)),
            Some(_) if search.states > self.horizon.states => return Ok(self.end(cursor, search, None)),
            Some(step) => step,
        };
        visit.last = step;
        let (number, is_new) = self.numbers.of(cursor.peek(step), search.node)?;
        if is_new {
            self.statuses.push(Status::Open)?;
            cursor.take(step)?;
            return self.enter(search, number);
        }
        match self.statuses[number as usize] {
            Status::Closed(Some(true)) => return Ok(self.end(cursor, search, Some(true))),
            Status::Open if search.weak => return Ok(self.end(cursor, search, Some(true))),
            Status::Closed(Some(false)) => {}
            Status::Closed(None) => self.doubt(),
            Status::Open => {
                while let Some(Root { doubt, .. }) = self.roots.pop_if(|root| root.number > number) {
                    if doubt {
                        self.doubt();
                    }
                }
            }
        }
        self.calls.push(Call::Path(search));
        Ok(Next::Search)
    }

    fn doubt(&mut self) {
        self.roots.last_mut().into_iter().for_each(|root| root.doubt = true);
    }

    fn close(&mut self, from: u32, truth: Truth) {
        while let Some(number) = self.open.pop_if(|&number| number >= from) {
            self.statuses[number as usize] = Status::Closed(truth);
        }
    }

    /// Steps back from a state from which nothing was found.
    fn leave(&mut self, cursor: &mut impl Cursor, search: PathSearch) -> Next {
        let Some(Visit { number, .. }) = self.path.pop() else { unreachable!("a search is under way") };
        if let Some(Root { doubt, .. }) = self.roots.pop_if(|root| root.number == number) {
            let truth = (!doubt).then_some(false);
            self.close(number, truth);
            if number == search.first {
                return Next::Give(truth);
            } else if doubt {
                self.doubt();
            }
        }
        cursor.undo(self.path[self.path.len() - 1].last);
        self.calls.push(Call::Path(PathSearch { awaits: Awaits::Nothing, depth: search.depth - 1, ..search }));
        Next::Search
    }

    /// Ends a search early. Each of its open states leads to the one at hand, and so shares its truth.
    fn end(&mut self, cursor: &mut impl Cursor, search: PathSearch, truth: Truth) -> Next {
        self.close(search.first, truth);
        while self.roots.pop_if(|root| root.number >= search.first).is_some() {}
        self.path.pop();
        while let Some(visit) = self.path.pop_if(|visit| visit.number >= search.first) {
            cursor.undo(visit.last);
        }
        Next::Give(truth)
    }
}
