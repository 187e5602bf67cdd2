//! The engine on decision diagrams agrees with plain enumeration on random nets.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use fastrand::Rng;
use num_bigint::BigUint;
use ravel_base::{MemoryHost, Meter};
use ravel_explicit::branching::Ctl;
use ravel_explicit::temporal::{Automaton, Move};
use ravel_petri_examine::Space;
use ravel_petri_examine::diagrams::{Diagrams, Export};
use ravel_petri_examine::engine::{Engine, Finding, Flow, Goal, Task, Turn};
use ravel_petri_net::{Net, Predicate, Sum, Transition};

fn examine(task: &Task) -> (BTreeMap<usize, Finding>, Option<Export>) {
    let (meter, open) = (Meter::new(Arc::new(MemoryHost::default()), None, None), vec![true; task.goals.len()]);
    let (mut engine, mut turn) = (Diagrams::default(), Turn { open: &open, meter: &meter, found: Vec::new() });
    while engine.step(task, &mut turn) == Ok(Flow::More) {}
    (turn.found.into_iter().map(|(at, finding, _)| (at, finding)).collect(), engine.reachable())
}

struct Graph {
    markings: Vec<Vec<i64>>,
    next: Vec<Vec<usize>>,
}

fn enumerate(net: &Net) -> Option<Graph> {
    let mut graph = Graph { markings: vec![net.initial.clone()], next: Vec::new() };
    while let Some(from) = graph.markings.get(graph.next.len()).cloned() {
        let mut next = Vec::new();
        for transition in net.transitions.iter().filter(|transition| transition.is_enabled(&from)) {
            let mut to = from.clone();
            transition.fire(&mut to);
            next.push(graph.markings.iter().position(|known| *known == to).unwrap_or_else(|| {
                graph.markings.push(to);
                graph.markings.len() - 1
            }));
        }
        graph.next.push(next);
        if graph.markings.len() > 120 {
            return None;
        }
    }
    Some(graph)
}

fn closure(from: usize, next: impl Fn(usize) -> Vec<usize>) -> BTreeSet<usize> {
    let (mut seen, mut stack) = (BTreeSet::from([from]), vec![from]);
    while let Some(at) = stack.pop() {
        stack.extend(next(at).into_iter().filter(|&to| seen.insert(to)));
    }
    seen
}

impl Graph {
    fn each(&self, test: impl Fn(usize) -> bool) -> Vec<bool> {
        (0..self.next.len()).map(test).collect()
    }

    fn satisfying(&self, formula: &Ctl<Predicate>) -> Vec<bool> {
        match formula {
            Ctl::Atom(predicate) => self.each(|at| predicate.holds(&self.markings[at])),
            Ctl::Not(inner) => self.satisfying(inner).into_iter().map(|truth| !truth).collect(),
            Ctl::And(parts) | Ctl::Or(parts) => {
                let parts: Vec<_> = parts.iter().map(|part| self.satisfying(part)).collect();
                let all = matches!(formula, Ctl::And(_));
                self.each(|at| parts.iter().all(|part| part[at] == all) == all)
            }
            Ctl::Next(inner) => {
                let inner = self.satisfying(inner);
                self.each(|at| self.next[at].iter().any(|&to| inner[to]))
            }
            Ctl::Until(before, goal) | Ctl::Unless(before, goal) => {
                let (before, goal) = (self.satisfying(before), self.satisfying(goal));
                let weak = matches!(formula, Ctl::Unless(..));
                self.next.iter().fold(self.each(|_| weak), |set, _| {
                    let goes_on = |next: &[usize]| weak && next.is_empty() || next.iter().any(|&to| set[to]);
                    self.each(|at| goal[at] || before[at] && goes_on(&self.next[at]))
                })
            }
        }
    }

    fn accepts(&self, automaton: &Automaton, atoms: &[Predicate]) -> bool {
        let states = automaton.moves.len();
        let edges = |pair: usize| -> Vec<(usize, u64)> {
            let at = pair / states;
            let truths: u64 =
                (0..).zip(atoms).map(|(bit, atom)| u64::from(atom.holds(&self.markings[at])) << bit).sum();
            let next = if self.next[at].is_empty() { vec![at] } else { self.next[at].clone() };
            let moves = automaton.moves[pair % states].iter();
            let moves = moves.filter(|step| step.needs & !truths == 0 && step.bans & truths == 0);
            moves.flat_map(|step| next.iter().map(|to| (to * states + step.target as usize, step.marks))).collect()
        };
        let edges: Vec<_> = (0..self.next.len() * states).map(edges).collect();
        let ahead = |from| closure(from, |pair| edges[pair].iter().map(|edge| edge.0).collect());
        let ahead: BTreeMap<_, _> = ahead(0).into_iter().map(|pair| (pair, ahead(pair))).collect();
        ahead.iter().any(|(pair, others)| {
            let inner = others.iter().flat_map(|&other| &edges[other]).filter(|edge| ahead[&edge.0].contains(pair));
            inner.fold(0, |marks, edge| marks | edge.1) == automaton.marks
        })
    }

    fn decide(&self, goal: &Goal) -> bool {
        match goal {
            Goal::Reach(predicate) => self.markings.iter().any(|marking| predicate.holds(marking)),
            Goal::Deadlock => self.next.iter().any(Vec::is_empty),
            Goal::Branching(formula) => self.satisfying(formula)[0],
            Goal::Linear(automaton, atoms) => self.accepts(automaton, atoms),
            Goal::Live(predicates) => (0..self.next.len()).all(|from| {
                let ahead = closure(from, |at| self.next[at].clone());
                predicates.iter().all(|predicate| ahead.iter().any(|&at| predicate.holds(&self.markings[at])))
            }),
            Goal::Bound(_) | Goal::Count => unreachable!("these have no truth"),
        }
    }
}

fn net(random: &mut Rng) -> Net {
    let (places, heaviest) = (random.u32(1..9), random.i64(1..3));
    let arcs =
        |random: &mut Rng, count| Sum::new((0..count).map(|_| (random.u32(..places), random.i64(1..=heaviest)))).0;
    let mut transitions = Vec::new();
    for _ in 0..random.usize(..10) {
        let count = random.usize(1..3);
        let (takes, gives) = (arcs(random, count), arcs(random, count));
        if random.u8(..4) == 0 {
            transitions.push(Transition { takes: gives.clone(), gives: takes.clone() });
        }
        transitions.push(if random.u8(..50) == 0 { Transition::default() } else { Transition { takes, gives } });
    }
    Net { initial: (0..places).map(|_| random.i64(0..=heaviest + 1)).collect(), transitions }
}

fn predicate(random: &mut Rng, places: u32, depth: u32) -> Predicate {
    if depth == 0 || random.bool() {
        let terms: Vec<_> = (0..random.usize(1..4)).map(|_| (random.u32(..places), random.i64(-2..3))).collect();
        return Predicate::at_most(Sum::new(terms), random.i64(-3..4));
    }
    Predicate::join(random.bool(), (0..random.usize(2..4)).map(|_| predicate(random, places, depth - 1)))
}

fn formula(random: &mut Rng, places: u32, depth: u32) -> Ctl<Predicate> {
    let kind = if depth == 0 { 0 } else { random.u8(..11) };
    if kind == 0 {
        return Ctl::Atom(predicate(random, places, 1));
    }
    let mut inner = || Box::new(formula(random, places, depth - 1));
    let constant = |truth| Box::new(Ctl::Atom(Predicate::constant(truth)));
    match kind {
        1 => Ctl::And(vec![*inner(), *inner()]),
        2 => Ctl::Or(vec![*inner(), *inner()]),
        3 => Ctl::Next(inner()),
        4 => Ctl::Until(inner(), inner()),
        5 => Ctl::Until(constant(true), inner()),
        6 => Ctl::Unless(inner(), inner()),
        7 => Ctl::Unless(inner(), constant(false)),
        _ => Ctl::Not(inner()),
    }
}

fn automaton(random: &mut Rng) -> Automaton {
    let (states, marks) = (random.u32(1..4), [1, 3, 6][random.usize(..3)]);
    let targets = states + u32::from(random.u8(..4) == 0);
    let step = |random: &mut Rng| {
        let (read, truths) = (random.u64(..4), random.u64(..4));
        Move {
            needs: read & truths,
            bans: read & !truths,
            target: random.u32(..targets),
            marks: random.u64(..8) & marks,
        }
    };
    let mut moves: Vec<Vec<_>> = (0..states).map(|_| (0..random.usize(1..5)).map(|_| step(random)).collect()).collect();
    moves.push(vec![Move { needs: 0, bans: 0, target: states, marks }]);
    Automaton { moves, marks, content: Some(states) }
}

fn members(export: &Export) -> BTreeSet<Vec<i64>> {
    let mut paths = vec![(vec![0; export.order.len()], 0)];
    for (&place, nodes) in export.order.iter().zip(&export.levels) {
        for (mut marking, node) in std::mem::take(&mut paths) {
            for &(tokens, child) in &nodes[node as usize] {
                marking[place as usize] = tokens;
                paths.push((marking.clone(), child));
            }
        }
    }
    paths.into_iter().map(|path| path.0).collect()
}

#[test]
fn every_kind_of_goal_agrees_with_enumeration() {
    let mut checked = 0;
    for seed in 0..1500 {
        let random = &mut Rng::with_seed(seed);
        let net = net(random);
        let Some(graph) = enumerate(&net).filter(|graph| graph.next.len() > 3 || seed % 16 == 0) else { continue };
        let places = net.places() as u32;
        let mut goals =
            vec![Goal::Count, Goal::Deadlock, Goal::Live(net.transitions.iter().map(Predicate::enabled).collect())];
        for _ in 0..4 {
            goals.push(Goal::Bound(Sum::of((0..3).map(|_| random.u32(..places)))));
            goals.push(Goal::Reach(predicate(random, places, 3)));
            goals.push(Goal::Live(vec![predicate(random, places, 1)]));
            goals.extend((2..6).map(|depth| Goal::Branching(formula(random, places, depth))));
            let atoms = vec![predicate(random, places, 1), predicate(random, places, 0)];
            goals.push(Goal::Linear(Arc::new(automaton(random)), atoms));
        }
        let units = (0..random.usize(..4)).map(|_| (0..3).map(|_| random.u32(..places)).collect()).collect();
        let task = Task { net, goals, units, wants_runs: seed % 4 == 0 };
        let (findings, export) = examine(&task);
        assert_eq!(export.as_ref().map(members), Some(graph.markings.iter().cloned().collect()), "seed {seed}");
        for (at, goal) in task.goals.iter().enumerate() {
            let most = |value: &dyn Fn(&Vec<i64>) -> i64| graph.markings.iter().map(value).max().unwrap();
            let agrees = match (goal, findings.get(&at)) {
                (Goal::Count, Some(Finding::Counted(space))) => {
                    *space
                        == Space {
                            markings: graph.next.len().into(),
                            firings: graph.next.iter().map(Vec::len).sum::<usize>().into(),
                            most_in_place: most(&|marking| *marking.iter().max().unwrap()),
                            most_in_marking: most(&|marking| marking.iter().sum()),
                        }
                }
                (Goal::Bound(sum), Some(&Finding::Between(low, high))) => {
                    low == most(&|marking| sum.value(marking)) && high == Some(low)
                }
                (Goal::Reach(_) | Goal::Deadlock, Some(Finding::Truth(true, run))) if task.wants_runs => {
                    let mut marking = task.net.initial.clone();
                    for &firing in &run.as_ref().unwrap().firings {
                        assert!(task.net.transitions[firing as usize].is_enabled(&marking), "seed {seed}");
                        task.net.transitions[firing as usize].fire(&mut marking);
                    }
                    if let Goal::Reach(predicate) = goal {
                        predicate.holds(&marking)
                    } else {
                        task.net.is_dead(&marking)
                    }
                }
                (Goal::Linear(..), finding) if task.wants_runs && graph.decide(goal) => finding.is_none(),
                (_, Some(Finding::Truth(truth, None))) => *truth == graph.decide(goal),
                _ => false,
            };
            assert!(agrees, "seed {seed}: {goal:?} gave {:?}", findings.get(&at));
        }
        checked += 1;
    }
    assert!(checked > 300, "only {checked} nets were small enough");
}

fn moving(from: u32, to: u32) -> Transition {
    Transition { takes: vec![(from, 1)], gives: vec![(to, 1)] }
}

#[test]
fn an_unbounded_net_is_given_up() {
    for weight in [1, 1 << 40] {
        let source = Transition { takes: vec![], gives: vec![(0, weight)] };
        let net = Net { initial: vec![0, 0], transitions: vec![source, moving(0, 1)] };
        let (findings, export) = examine(&Task { net, goals: vec![Goal::Count], ..Task::default() });
        assert!(findings.values().all(|finding| matches!(finding, Finding::Infinite)) && export.is_none());
    }
}

#[test]
fn thousands_of_places_need_little_stack() {
    let switches = 3000;
    let transitions = (0..switches).flat_map(|at| [moving(2 * at, 2 * at + 1), moving(2 * at + 1, 2 * at)]).collect();
    let net = Net { initial: [1, 0].repeat(switches as usize), transitions };
    let task = Task { net, goals: vec![Goal::Count, Goal::Deadlock], ..Task::default() };
    let thread = std::thread::Builder::new().stack_size(128 << 10).spawn(move || examine(&task).0);
    let findings = thread.unwrap().join().unwrap();
    assert!(matches!(&findings[&0], Finding::Counted(space) if space.markings == BigUint::from(1u8) << switches));
    assert!(matches!(findings[&1], Finding::Truth(false, None)));
}
