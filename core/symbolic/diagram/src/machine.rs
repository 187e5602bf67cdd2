//! Runs the recursive operations on a stack of its own, so that they can pause anywhere and go to any depth.
//!
//! A frame resumes with the result of the call that it waited for. A stack pauses only before a new frame starts, so all
//! nodes that it needs are then in its calls and its edges.

use alloc::vec::Vec;

use crate::cache::{Cache, Call, Op};
use crate::condition::{Conditions, FALSE, Form, TRUE, ZERO, clamped};
use crate::levels::Levels;
use crate::relation::{NEVER, Relation, Relations};
use crate::store::{ANYWHERE, EMPTY, END, Edge, Marks, Node, Store};
use crate::{Failure, Outcome};

/// Marks the value of an edge whose events have yet to fire.
const DIRTY: u32 = 1 << 31;

/// The phases of an image or a saturation, named after the call that has returned.
const FIRED: u8 = 1;
const JOINED: u8 = 2;
const SATURATED: u8 = 3;

#[derive(Clone, Copy, Default)]
struct Frame {
    call: Call,
    /// Where its edges start.
    base: u32,
    /// Which call it waits for, or 0 at the start.
    phase: u8,
    /// The edge that it works from, and the moves or the edges of the other node that are left.
    at: u32,
    next: u32,
    end: u32,
    /// How many of its edges are dirty, and how many at the end are known not to be.
    dirty: u32,
    clean: u32,
    /// Where the awaited result belongs.
    value: u32,
}

#[derive(Default)]
pub(crate) struct Stack {
    frames: Vec<Frame>,
    /// Those of the nodes that the frames are building.
    edges: Vec<Edge>,
}

impl Stack {
    pub fn start(&mut self, call: Call) {
        self.frames.push(Frame { call, base: self.edges.len() as u32, ..Frame::default() });
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node> {
        self.frames.iter().flat_map(|frame| frame.call.nodes()).chain(self.edges.iter().map(|edge| edge.child))
    }

    /// What a saturation at the bottom of the stack has found so far.
    pub fn found(&self, store: &mut Store) -> Node {
        let saturating =
            self.frames.iter().take_while(|frame| frame.call.op() == Op::Forward && frame.phase != 0).count();
        let mut found = EMPTY;
        for pair in self.frames.windows(2).take(saturating).rev() {
            let (frame, next) = (&pair[0], &pair[1]);
            let mut edges = self.edges[frame.base as usize..next.base as usize].to_vec();
            edges.iter_mut().for_each(|edge| edge.value &= !DIRTY);
            if found != EMPTY {
                edges[frame.at as usize].child = found;
            }
            found = store.node(store.level(frame.call.node), &edges);
        }
        found
    }

    pub fn relocate(&mut self, marks: &Marks) {
        self.frames.iter_mut().for_each(|frame| frame.call = frame.call.moved(marks));
        self.edges.iter_mut().for_each(|edge| edge.child = marks.moved(edge.child));
    }
}

enum Next {
    Call(Call),
    Return(u32),
}

pub(crate) struct Machine {
    pub store: Store,
    pub cache: Cache,
    pub levels: Levels,
    pub relations: Relations,
    pub conditions: Conditions,
    /// For each direction and level, the events that start there.
    pub local: [Vec<Relation>; 2],
    /// The same, backward, and with the events that change nothing.
    pub local_steps: Vec<Relation>,
    /// Counts calls and edges.
    pub work: u64,
}

/// The result of a call if it is known. If not, the frame waits for it.
macro_rules! call {
    ($machine:ident, $op:expr, $with:expr, $node:expr, $other:expr) => {{
        let call = Call::new($op, $with, $node, $other);
        match $machine.known($op, call) {
            Some(result) => result,
            None => return Ok(Next::Call(call)),
        }
    }};
}

impl Machine {
    /// Works until there is a result, or `work` has come to `until`.
    pub fn run(&mut self, stack: &mut Stack, until: u64) -> Outcome<Option<u32>> {
        let mut result = EMPTY;
        while let Some(frame) = stack.frames.last_mut() {
            let edges = &mut stack.edges;
            let next = match frame.call.op() {
                Op::Union => self.combine(Op::Union, frame, edges, result),
                Op::Meet => self.combine(Op::Meet, frame, edges, result),
                Op::Minus => self.combine(Op::Minus, frame, edges, result),
                Op::Step => self.step(frame, edges, result),
                Op::Forward | Op::Backward => self.saturate(frame, edges, result),
                Op::Trim => self.trim(frame, edges, result),
                Op::Select | Op::Find => self.select(frame, edges, result),
                Op::AtMost | Op::FindAtMost => self.at_most(frame, edges, result),
                Op::Most => self.most(frame, result),
            };
            match next? {
                Next::Call(call) => {
                    stack.start(call);
                    self.work += 4;
                    if self.work >= until {
                        return Ok(None);
                    }
                }
                Next::Return(value) => {
                    self.cache.put(frame.call, value);
                    edges.truncate(frame.base as usize);
                    stack.frames.pop();
                    result = value;
                }
            }
        }
        Ok(Some(result))
    }

    /// `op` is that of the call. Where it is a constant, the other cases fold away.
    #[inline(always)]
    pub fn known(&mut self, op: Op, call: Call) -> Option<u32> {
        let (with, node, other) = (call.with(), call.node, call.other);
        self.work += 1;
        match op {
            Op::Union | Op::Meet if node == other => Some(node),
            Op::Union if node == EMPTY => Some(other),
            Op::Union if other == EMPTY => Some(node),
            _ if node == EMPTY => Some(EMPTY),
            Op::Meet | Op::Step if other == EMPTY => Some(EMPTY),
            Op::Minus if node == other => Some(EMPTY),
            Op::Minus if other == EMPTY => Some(node),
            Op::Meet if other == ANYWHERE => Some(node),
            Op::Meet if node == ANYWHERE => Some(other),
            Op::Step if with == NEVER => Some(EMPTY),
            Op::Forward | Op::Backward if node == other || node == END => Some(node),
            Op::Trim if node == other => Some(node),
            Op::Trim if node == END => Some(if self.local_steps[0] == NEVER { EMPTY } else { END }),
            Op::Select | Op::Find if with == TRUE => Some(node),
            Op::Select | Op::Find if with == FALSE => Some(EMPTY),
            Op::AtMost | Op::FindAtMost if with == ZERO => Some(if other as i32 >= 0 { node } else { EMPTY }),
            Op::Most if with == ZERO => Some(0),
            _ => self.cache.get(call),
        }
    }

    #[inline]
    fn finish(&mut self, frame: &Frame, edges: &[Edge]) -> Outcome<Next> {
        let (node, edges) = (frame.call.node, &edges[frame.base as usize..]);
        if self.store.edges(node) == edges {
            return Ok(Next::Return(node));
        }
        Ok(Next::Return(self.store.node(self.store.level(node), edges)))
    }

    #[inline(always)]
    fn combine(&mut self, op: Op, frame: &mut Frame, edges: &mut Vec<Edge>, mut child: Node) -> Outcome<Next> {
        const PAST: Edge = Edge { value: u32::MAX, child: EMPTY };
        loop {
            if frame.phase == 1 && child != EMPTY {
                edges.push(Edge { value: frame.value, child });
            }
            frame.phase = 1;
            let left = *self.store.edges(frame.call.node).get(frame.at as usize).unwrap_or(&PAST);
            let right = *self.store.edges(frame.call.other).get(frame.next as usize).unwrap_or(&PAST);
            let done = match op {
                Op::Union => left == PAST && right == PAST,
                Op::Meet => left == PAST || right == PAST,
                _ => left == PAST,
            };
            if done {
                if self.store.edges(frame.call.other) == &edges[frame.base as usize..] {
                    return Ok(Next::Return(frame.call.other));
                }
                return self.finish(frame, edges);
            }
            frame.value = left.value.min(right.value);
            frame.at += u32::from(left.value == frame.value);
            frame.next += u32::from(right.value == frame.value);
            let side = |edge: Edge| if edge.value == frame.value { edge.child } else { EMPTY };
            child = call!(self, op, 0, side(left), side(right));
        }
    }

    /// Gathers the images of the node's edges.
    fn step(&mut self, frame: &mut Frame, edges: &mut Vec<Edge>, mut result: Node) -> Outcome<Next> {
        let (relation, node, base) = (frame.call.with(), frame.call.node, frame.base as usize);
        let skips = self.relations.level(relation) < self.store.level(node);
        loop {
            if let Some(union) = self.gather(frame, edges, result, 0) {
                return Ok(Next::Call(union));
            }
            let (value, below) = loop {
                if frame.next < frame.end {
                    frame.next += 1;
                    break self.relations.moves[frame.next as usize - 1];
                }
                let Some(&edge) = self.store.edges(node).get(frame.at as usize) else {
                    return self.finish(frame, edges);
                };
                frame.at += 1;
                if skips {
                    break (edge.value, relation);
                }
                (frame.next, frame.end) = self.relations.row(relation, edge.value, &mut self.levels)?;
            };
            let source = self.store.edges(node)[frame.at as usize - 1].child;
            result = match self.fire(frame, &edges[base..], source, value, below) {
                Ok(image) => image,
                Err(call) => return Ok(Next::Call(call)),
            };
        }
    }

    /// Takes an edge that has grown, saturates its child, and fires the events of this level from it, until none is left.
    /// An image is saturated only after it has joined the others, which makes far fewer nodes than saturating each.
    fn saturate(&mut self, frame: &mut Frame, edges: &mut Vec<Edge>, mut result: Node) -> Outcome<Next> {
        let (op, node, within, base) = (frame.call.op(), frame.call.node, frame.call.other, frame.base as usize);
        let local = self.local[usize::from(op == Op::Backward)][self.store.level(node) as usize];
        if frame.phase == 0 {
            edges.extend(self.store.edges(node).iter().map(|edge| Edge { value: edge.value | DIRTY, ..*edge }));
            frame.dirty = (edges.len() - base) as u32;
        }
        loop {
            if frame.phase == SATURATED {
                edges[base + frame.at as usize].child = result;
            } else if let Some(union) = self.gather(frame, edges, result, DIRTY) {
                return Ok(Next::Call(union));
            }
            if frame.next < frame.end {
                let (value, below) = self.relations.moves[frame.next as usize];
                frame.next += 1;
                result = match self.fire(frame, &edges[base..], edges[base + frame.at as usize].child, value, below) {
                    Ok(image) => image,
                    Err(call) => return Ok(Next::Call(call)),
                };
            } else if frame.dirty > 0 {
                let edge = take_dirty(frame, &mut edges[base..]);
                if local != NEVER {
                    (frame.next, frame.end) = self.relations.row(local, edge.value, &mut self.levels)?;
                }
                frame.phase = SATURATED;
                result = call!(self, op, 0, edge.child, self.store.child(within, edge.value));
            } else {
                let saturated = self.store.node(self.store.level(node), &edges[base..]);
                if saturated != node {
                    self.cache.put(Call::new(op, 0, saturated, within), saturated);
                }
                return Ok(Next::Return(saturated));
            }
        }
    }

    /// The image that belongs under `value`, or the call that computes it.
    #[inline(always)]
    fn fire(
        &mut self,
        frame: &mut Frame,
        edges: &[Edge],
        source: Node,
        value: u32,
        below: Relation,
    ) -> Result<Node, Call> {
        (frame.phase, frame.value) = (FIRED, value);
        let room = self.store.child(frame.call.other, value);
        if room == EMPTY || room != ANYWHERE && position(edges, value).is_ok_and(|at| edges[at].child == room) {
            return Ok(EMPTY);
        }
        let call = Call::step(below, source, room);
        self.known(call.op(), call).ok_or(call)
    }

    /// Adds an image to the frame's edges, and sets `flag` on one that grows. It may need a union computed first.
    #[inline(always)]
    fn gather(&mut self, frame: &mut Frame, edges: &mut Vec<Edge>, mut result: Node, flag: u32) -> Option<Call> {
        if frame.phase == 0 || result == EMPTY {
            return None;
        }
        let base = frame.base as usize;
        match position(&edges[base..], frame.value) {
            Err(at) => {
                edges.insert(base + at, Edge { value: frame.value | flag, child: result });
                frame.at += u32::from(flag == DIRTY && at as u32 <= frame.at);
                frame.dirty += 1;
                frame.clean = frame.clean.min((edges.len() - base - at - 1) as u32);
            }
            Ok(at) => {
                let edge = &mut edges[base + at];
                if frame.phase == FIRED {
                    frame.phase = JOINED;
                    let union = Call::new(Op::Union, 0, edge.child, result);
                    let Some(known) = self.known(Op::Union, union) else { return Some(union) };
                    result = known;
                }
                if result != edge.child {
                    frame.dirty += u32::from(edge.value & DIRTY == 0);
                    *edge = Edge { value: edge.value | flag, child: result };
                    frame.clean = frame.clean.min((edges.len() - base - at - 1) as u32);
                }
            }
        }
        None
    }

    /// The dual of saturation. What has a successor by an event of this level stays while the children are trimmed, and
    /// that is repeated until nothing is lost. The frame's first edge holds what stays in this round.
    fn trim(&mut self, frame: &mut Frame, edges: &mut Vec<Edge>, mut result: Node) -> Outcome<Next> {
        let (node, base) = (frame.call.node, frame.base as usize);
        let level = self.store.level(node);
        let local = self.local_steps[level as usize];
        if frame.phase == 0 {
            frame.phase = 1;
            result = call!(self, Op::Step, local, node, node);
        }
        if frame.phase == 1 {
            frame.phase = 2;
            result = call!(self, Op::Union, 0, result, frame.call.other);
        }
        if frame.phase == 2 {
            edges.push(Edge { value: 0, child: result });
            (frame.phase, result) = (3, EMPTY);
        }
        while frame.phase == 3 {
            edges.extend((result != EMPTY).then_some(Edge { value: frame.value, child: result }));
            if let Some(&edge) = self.store.edges(node).get(frame.at as usize) {
                (frame.at, frame.value) = (frame.at + 1, edge.value);
                let stays =
                    if edges[base].child == EMPTY { EMPTY } else { self.store.child(edges[base].child, edge.value) };
                result = call!(self, Op::Trim, 0, edge.child, stays);
                continue;
            }
            let trimmed = self.store.node(level, &edges[base + 1..]);
            edges.truncate(base);
            frame.phase = 4;
            result = if trimmed == node || local == NEVER {
                trimmed
            } else {
                call!(self, Op::Trim, 0, trimmed, frame.call.other)
            };
        }
        Ok(Next::Return(result))
    }

    fn select(&mut self, frame: &mut Frame, edges: &mut Vec<Edge>, mut result: Node) -> Outcome<Next> {
        let (op, node, test) = (frame.call.op(), frame.call.node, self.conditions.tests[frame.call.with()]);
        if test.top < self.store.level(node) {
            loop {
                let found = frame.phase == 1 && result != EMPTY;
                edges.extend(found.then_some(Edge { value: frame.value, child: result }));
                let next = self.store.edges(node).get(frame.at as usize).filter(|_| !(found && op == Op::Find));
                let Some(&edge) = next else { return self.finish(frame, edges) };
                (frame.phase, frame.at, frame.value) = (1, frame.at + 1, edge.value);
                result = call!(self, op, frame.call.with(), edge.child, 0);
            }
        }
        loop {
            frame.phase += 1;
            result = match (test.form, frame.phase) {
                (Form::AtMost(sum, most), 1) if op == Op::Find => call!(self, Op::FindAtMost, sum, node, most as u32),
                (Form::AtMost(sum, most), 1) => call!(self, Op::AtMost, sum, node, most as u32),
                (Form::Both(first, _), 1) => call!(self, Op::Select, first, node, 0),
                (Form::Both(_, second), 2) => call!(self, op, second, result, 0),
                (Form::Either(first, _), 1) => call!(self, op, first, node, 0),
                (Form::Either(_, second), 2) if result != node && (op == Op::Select || result == EMPTY) => {
                    edges.push(Edge { value: 0, child: result });
                    call!(self, op, second, node, 0)
                }
                (Form::Either(..), 3) => call!(self, Op::Union, 0, edges[frame.base as usize].child, result),
                _ => return Ok(Next::Return(result)),
            };
        }
    }

    /// What the level of `node` adds to a sum, and the rest of the sum.
    fn split(&self, sum: u32, node: Node, value: u32) -> (i64, u32) {
        let first = &self.conditions.sums[sum];
        if first.level == self.store.level(node) { (first.part(value, &self.levels), first.rest) } else { (0, sum) }
    }

    fn at_most(&mut self, frame: &mut Frame, edges: &mut Vec<Edge>, mut result: u32) -> Outcome<Next> {
        let (op, sum, node, most) = (frame.call.op(), frame.call.with(), frame.call.node, frame.call.other as i32);
        if frame.phase == 0 {
            frame.phase = 1;
            result = call!(self, Op::Most, sum, node, 0);
        }
        if frame.phase == 1 {
            if result as i32 <= most {
                return Ok(Next::Return(node));
            }
            frame.phase = 2;
            result = call!(self, Op::Most, sum ^ 1, node, 0);
        }
        if frame.phase == 2 {
            if -(result as i32) > most {
                return Ok(Next::Return(EMPTY));
            }
            (frame.phase, result) = (3, EMPTY);
        }
        loop {
            edges.extend((result != EMPTY).then_some(Edge { value: frame.value, child: result }));
            let next = self.store.edges(node).get(frame.at as usize).filter(|_| op == Op::AtMost || result == EMPTY);
            let Some(&edge) = next else { return self.finish(frame, edges) };
            (frame.at, frame.value) = (frame.at + 1, edge.value);
            let (part, rest) = self.split(sum, node, edge.value);
            result = call!(self, op, rest, edge.child, clamped(i64::from(most) - part) as u32);
        }
    }

    fn most(&mut self, frame: &mut Frame, mut below: u32) -> Outcome<Next> {
        let (sum, node) = (frame.call.with(), frame.call.node);
        while let Some(&edge) = self.store.edges(node).get(frame.at as usize) {
            let (part, rest) = self.split(sum, node, edge.value);
            if frame.phase == 0 {
                frame.phase = 1;
                below = call!(self, Op::Most, rest, edge.child, 0);
            }
            let total = part + i64::from(below as i32);
            if total.abs() >= i64::from(i32::MAX) {
                return Err(Failure::Range);
            }
            frame.value = if frame.at == 0 { total as i32 } else { (total as i32).max(frame.value as i32) } as u32;
            (frame.phase, frame.at) = (0, frame.at + 1);
        }
        Ok(Next::Return(frame.value))
    }
}

/// Where a value is among edges, or where it belongs.
#[inline(always)]
fn position(edges: &[Edge], value: u32) -> Result<usize, usize> {
    if edges.last().is_none_or(|last| last.value & !DIRTY < value) {
        return Err(edges.len());
    }
    let guess = value.wrapping_sub(edges[0].value & !DIRTY) as usize;
    match edges.get(guess) {
        Some(edge) if edge.value & !DIRTY == value => Ok(guess),
        _ => edges.binary_search_by_key(&value, |edge| edge.value & !DIRTY),
    }
}

/// Values are numbered as they are found, so taking the last goes depth first. That fires from fewer sets that are still
/// growing than the other orders do. There must be a dirty edge.
#[inline]
fn take_dirty(frame: &mut Frame, edges: &mut [Edge]) -> Edge {
    let at = edges[..edges.len() - frame.clean as usize].iter().rposition(|edge| edge.value & DIRTY != 0).unwrap_or(0);
    (frame.at, frame.dirty, frame.clean) = (at as u32, frame.dirty - 1, (edges.len() - at) as u32);
    edges[at].value &= !DIRTY;
    edges[at]
}
