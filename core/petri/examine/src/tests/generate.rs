//! Random small nets and formulas.

use alloc::boxed::Box;
use alloc::vec::Vec;

use fastrand::Rng;
use ravel_petri_net::{Formula, Model, Net, Node, Predicate, Query, Sum, Transition};

use crate::Question;

/// Many transitions are plain moves and many places are empty, or the reductions would seldom apply.
pub fn net(random: &mut Rng) -> Net {
    let (places, heaviest) = (random.u32(2..9), random.i64(1..3));
    let arcs = |random: &mut Rng, count: usize| {
        Sum::new((0..count).map(|_| (random.u32(..places), if random.u8(..4) == 0 { heaviest } else { 1 }))).0
    };
    let transition = |random: &mut Rng| {
        let shapes = [(1, 1), (1, 1), (1, 1), (1, 1), (2, 2), (2, 2), (1, 2), (2, 1), (2, 1), (1, 0), (3, 2)];
        let (takes, gives) = if random.u8(..100) == 0 { (0, 1) } else { shapes[random.usize(..shapes.len())] };
        Transition { takes: arcs(random, takes), gives: arcs(random, gives) }
    };
    let mut net = Net {
        initial: (0..places).map(|_| [0, 0, 0, 1, 1, 2, 3][random.usize(..7)]).collect(),
        transitions: (0..random.u32(1..places + 4)).map(|_| transition(random)).collect(),
    };
    // Cuts a transition in two, and perhaps gives the second half some of the needs, or a rival.
    for _ in 0..random.u8(..3) {
        let (at, between) = (random.usize(..net.transitions.len()), (net.places() as u32, 1));
        let first = &mut net.transitions[at];
        let takes = first.takes.split_off(random.usize(..=first.takes.len()).max(1).min(first.takes.len()));
        let gives = core::mem::replace(&mut first.gives, [between].into());
        let second = Transition { takes: [takes, [between].into()].concat(), gives };
        let rival = (random.u8(..4) == 0).then(|| Transition { takes: [between].into(), gives: arcs(random, 1) });
        net.transitions.extend([second].into_iter().chain(rival));
        net.initial.push(0);
    }
    if random.u8(..4) == 0 {
        let twin = net.places() as u32;
        net.initial.push(random.i64(0..3));
        for list in net.transitions.iter_mut().flat_map(|it| [&mut it.takes, &mut it.gives]) {
            list.extend(list.first().filter(|arc| arc.0 == 0).map(|arc| (twin, arc.1)));
        }
    }
    net
}

/// Some nodes stand for two, as in a coloured net.
pub fn model(net: Net, random: &mut Rng) -> Model {
    let mut nodes = |count: u32| {
        let ends: Vec<_> = (0..=count).filter(|&at| at == 0 || at == count || random.u8(..5) > 0).collect();
        ends.windows(2).map(|ends| Node { members: ends[0]..ends[1], ..Node::default() }).collect()
    };
    Model {
        places: nodes(net.places() as u32),
        transitions: nodes(net.transitions.len() as u32),
        net,
        ..Model::default()
    }
}

fn sum(net: &Net, random: &mut Rng) -> Sum {
    Sum::of((0..[1, 1, 1, 2][random.usize(..4)]).map(|_| random.u32(..net.places() as u32)))
}

#[derive(Clone, Copy, PartialEq)]
enum Logic {
    State,
    Ctl,
    Ltl,
}

fn formula(net: &Net, logic: Logic, depth: u32, random: &mut Rng) -> Formula {
    let transitions = net.transitions.len() as u32;
    let kind = if depth == 0 { 0 } else { random.u8(..if logic == Logic::State { 4 } else { 10 }) };
    let mut inner = || Box::new(formula(net, logic, depth - 1, random));
    let path = match kind {
        0 => {
            return match random.u8(..12) {
                0 => Formula::Const(random.bool()),
                1 => Formula::Fireable((0..transitions).collect()),
                2..=5 => Formula::Fireable((0..random.u8(1..3)).map(|_| random.u32(..transitions)).collect()),
                6..=7 => Formula::AtMost(sum(net, random), random.i64(0..3)),
                8..=9 => Formula::AtMost(-sum(net, random), -random.i64(1..4)),
                _ => Formula::AtMost(Sum::new(sum(net, random).0.into_iter().chain((-sum(net, random)).0)), 0),
            };
        }
        1 => return Formula::Not(inner()),
        2 => return Formula::And([*inner(), *inner()].into()),
        3 => return Formula::Or([*inner(), *inner()].into()),
        4 => Formula::Next(inner()),
        5 | 6 => Formula::Finally(inner()),
        7 | 8 => Formula::Globally(inner()),
        _ => Formula::Until(inner(), inner()),
    };
    match logic {
        Logic::Ltl => path,
        _ if random.bool() => Formula::All(Box::new(path)),
        _ => Formula::Exists(Box::new(path)),
    }
}

pub fn predicate(net: &Net, random: &mut Rng) -> Predicate {
    formula(net, Logic::State, random.u32(..4), random).predicate(net).unwrap()
}

pub fn question(net: &Net, random: &mut Rng) -> Question {
    let state = Box::new(formula(net, Logic::State, random.u32(..3), random));
    Question::Query(match random.u8(..20) {
        0 => return Question::Deadlock,
        1 => return Question::QuasiLiveness,
        2 => return Question::Liveness,
        3 => return Question::StableMarking,
        4 => return Question::OneSafe,
        5 => return Question::StateSpace,
        6 | 7 => Query::Bound(sum(net, random)),
        8 | 9 => Query::Branching(Formula::Exists(Box::new(Formula::Finally(state)))),
        10 => Query::Branching(Formula::All(Box::new(Formula::Globally(state)))),
        11..=15 => Query::Branching(formula(net, Logic::Ctl, random.u32(1..5), random)),
        _ => Query::Linear(formula(net, Logic::Ltl, random.u32(1..4), random)),
    })
}
