//! The search for fair cycles, against brute force over the lassos of small graphs.

use std::sync::Arc;

use fastrand::Rng;
use ravel_base::{MemoryHost, Meter, Stop};
use ravel_explicit::temporal::{Edge, Formula, Graph, Lasso, Question, Refusal};

use Formula::{And, Atom, Const, Or};

fn not(formula: Formula) -> Formula {
    Formula::Not(formula.into())
}

fn always(formula: Formula) -> Formula {
    Formula::Always(formula.into())
}

fn eventually(formula: Formula) -> Formula {
    Formula::Eventually(formula.into())
}

fn leads_to(cause: Formula, effect: Formula) -> Formula {
    always(Or(vec![not(cause), eventually(effect)]))
}

fn weak(enabled: Formula, taken: Formula) -> Formula {
    always(eventually(Or(vec![not(enabled), taken])))
}

fn strong(enabled: Formula, taken: Formula) -> Formula {
    Or(vec![eventually(always(not(enabled))), always(eventually(taken))])
}

fn meter(memory: Option<usize>) -> Arc<Meter> {
    Meter::new(Arc::new(MemoryHost::default()), None, memory)
}

/// For each node, the target and the atoms of each edge. No two edges join the same nodes.
#[derive(Debug)]
struct Plain {
    nodes: Vec<Vec<(u32, u128)>>,
    initial: u32,
}

impl Plain {
    fn graph(&self) -> Graph {
        let mut graph = Graph::new(128, &meter(None));
        for edges in &self.nodes {
            let edge = |&(target, bits): &(u32, u128)| Edge {
                target,
                label: graph.label(&[bits as u64, (bits >> 64) as u64]),
            };
            let edges: Vec<_> = edges.iter().map(edge).collect();
            graph.push_node(&edges).unwrap();
        }
        graph.set_initial(self.initial);
        graph
    }

    fn edge(&self, from: u32, to: u32) -> Option<u128> {
        self.nodes[from as usize].iter().find(|edge| edge.0 == to).map(|edge| edge.1)
    }

    /// Whether the lasso is a path on which the formula holds.
    fn satisfies(&self, nodes: &[u32], loop_start: usize, formula: &Formula) -> bool {
        let targets = nodes[1..].iter().chain([&nodes[loop_start]]);
        let word: Option<Vec<u128>> = nodes.iter().zip(targets).map(|(&from, &to)| self.edge(from, to)).collect();
        nodes[0] < self.initial && word.is_some_and(|word| holds(formula, &word, loop_start, 0))
    }

    /// Whether a lasso of at most `most` nodes that begins with `path` satisfies the formula.
    fn has_lasso(&self, path: &mut Vec<u32>, most: usize, formula: &Formula) -> bool {
        let edges = &self.nodes[path[path.len() - 1] as usize];
        edges.iter().filter(|edge| (edge.0 as usize) < self.nodes.len()).any(|&(target, _)| {
            let closes = (0..path.len()).any(|start| path[start] == target && self.satisfies(path, start, formula));
            path.push(target);
            let found = closes || path.len() <= most && self.has_lasso(path, most, formula);
            path.pop();
            found
        })
    }

    /// The violation that the search finds, which must be one.
    fn violation(&self, fairness: &[Formula], property: &Formula) -> Option<Lasso> {
        let meter = meter(None);
        let lasso = Question::new(fairness, property, &meter).unwrap().violation(&self.graph(), &meter).unwrap()?;
        let real = self.satisfies(&lasso.nodes, lasso.loop_start, &broken(fairness, property));
        assert!(real, "{lasso:?} is no violation of {property:?} under {fairness:?} in {self:?}");
        Some(lasso)
    }
}

fn broken(fairness: &[Formula], property: &Formula) -> Formula {
    And(vec![And(fairness.to_vec()), not(property.clone())])
}

fn holds(formula: &Formula, word: &[u128], loop_start: usize, at: usize) -> bool {
    let mut onward = at.min(loop_start)..word.len();
    match formula {
        Const(truth) => *truth,
        Atom(atom) => word[at] >> atom & 1 == 1,
        Formula::Not(inner) => !holds(inner, word, loop_start, at),
        And(parts) => parts.iter().all(|part| holds(part, word, loop_start, at)),
        Or(parts) => parts.iter().any(|part| holds(part, word, loop_start, at)),
        Formula::Always(body) => onward.all(|at| holds(body, word, loop_start, at)),
        Formula::Eventually(body) => onward.any(|at| holds(body, word, loop_start, at)),
    }
}

/// Some edges are dead ends, and some nodes cannot stutter.
fn random_graph(rng: &mut Rng) -> Plain {
    let size = rng.u32(1..=5);
    let mut node = |from| {
        let targets: Vec<u32> = (0..=size).filter(|&to| rng.u32(..10) < if to == from { 7 } else { 4 }).collect();
        targets.into_iter().map(|to| (to, rng.u128(..))).collect()
    };
    Plain { nodes: (0..size).map(&mut node).collect(), initial: rng.u32(1..=size.min(2)) }
}

fn random_formula(rng: &mut Rng, depth: u32) -> Formula {
    if depth == 0 {
        let atom = if rng.u32(..30) == 0 { Const(rng.bool()) } else { Atom([0, 1, 63, 64][rng.usize(..4)]) };
        return if rng.bool() { not(atom) } else { atom };
    }
    let (form, count) = (rng.u32(..10), rng.usize(2..=3));
    let mut part = || {
        let depth = if rng.u32(..4) == 0 { 0 } else { depth - 1 };
        random_formula(rng, depth)
    };
    match form {
        0 => not(part()),
        1 | 2 => And((0..count).map(|_| part()).collect()),
        3 | 4 => Or((0..count).map(|_| part()).collect()),
        5 | 6 => always(part()),
        7 | 8 => eventually(part()),
        _ => leads_to(part(), part()),
    }
}

fn random_fairness(rng: &mut Rng) -> Formula {
    let (enabled, taken) = (Atom(rng.u32(..8)), Atom(rng.u32(..8)));
    match rng.u32(..7) {
        0 | 1 => weak(enabled, taken),
        2..5 => strong(enabled, taken),
        5 => Or(vec![eventually(always(enabled)), eventually(always(taken))]),
        _ => random_formula(rng, 2),
    }
}

#[test]
fn verdicts_are_those_of_brute_force() {
    let mut verdicts = [0; 2];
    for seed in 0..4000 {
        let rng = &mut Rng::with_seed(seed);
        let plain = random_graph(rng);
        let fairness: Vec<_> = (0..rng.u32(..5)).map(|_| random_fairness(rng)).collect();
        let property = random_formula(rng, 1 + seed as u32 % 5);
        let found = plain.violation(&fairness, &property);
        verdicts[usize::from(found.is_some())] += 1;
        if found.is_none() {
            let broken = broken(&fairness, &property);
            assert!(!(0..plain.initial).any(|node| plain.has_lasso(&mut vec![node], 6, &broken)), "seed {seed}");
        }
    }
    assert!(verdicts.iter().all(|&count| count > 1000), "{verdicts:?}");
}

/// A graph that is one lasso has one path, so every rule of the normal form must keep the formula's truth on it.
#[test]
fn a_single_path_violates_a_formula_or_its_negation() {
    for seed in 0..4000 {
        let rng = &mut Rng::with_seed(seed);
        let size = rng.u32(1..9);
        let back = rng.u32(..size);
        let nodes = (1..=size).map(|next| vec![(if next == size { back } else { next }, rng.u128(..))]).collect();
        let (plain, formula) = (Plain { nodes, initial: 1 }, random_formula(rng, 5));
        let found = [plain.violation(&[], &formula), plain.violation(&[], &not(formula))];
        let whole = Lasso { nodes: (0..size).collect(), loop_start: back as usize };
        assert_eq!(found.into_iter().flatten().collect::<Vec<_>>(), [whole], "seed {seed}");
    }
}

/// Each node can stutter. Atom `n` says that an edge leaves node `n`, and atom `64 + n` that it moves to node `n`.
fn stuttering(successors: &[&[u32]]) -> Plain {
    let node = |(from, targets): (u32, &&[u32])| {
        let moves = targets.iter().map(|&to| (to, 1 << from | 1 << (64 + to)));
        [(from, 1 << from)].into_iter().chain(moves).collect()
    };
    Plain { nodes: (0..).zip(successors).map(node).collect(), initial: 1 }
}

fn lasso(nodes: &[u32], loop_start: usize) -> Option<Lasso> {
    Some(Lasso { nodes: nodes.into(), loop_start })
}

#[test]
fn lassos_are_short() {
    let plain = stuttering(&[&[1, 3], &[2], &[3], &[4], &[5], &[3, 6], &[]]);
    let moving = weak(not(Atom(6)), Or((64..71).map(Atom).collect()));
    let arrives = eventually(Atom(6));
    assert_eq!(plain.violation(&[], &arrives), lasso(&[0], 0));
    assert_eq!(plain.violation(&[], &Or(vec![not(Atom(0)), arrives.clone()])), lasso(&[0], 0));
    assert_eq!(plain.violation(&[], &leads_to(Atom(4), Atom(6))), lasso(&[0, 3, 4], 2));
    let fairness = [moving, strong(Atom(5), Atom(70))];
    assert_eq!(plain.violation(&fairness[..1], &arrives), lasso(&[0, 3, 4, 5], 1));
    assert_eq!(plain.violation(&fairness[..1], &leads_to(Atom(5), Atom(6))), lasso(&[0, 3, 4, 5], 1));
    assert_eq!(plain.violation(&fairness[..1], &eventually(always(not(Atom(4))))), lasso(&[0, 3, 4, 5], 1));
    assert_eq!(plain.violation(&fairness, &arrives), None);
}

#[test]
fn dozens_of_strong_fairness_conditions_are_no_trouble() {
    // A ladder, on which each rung can also fall back to the first.
    let rungs: Vec<Vec<u32>> = (0..60).map(|rung| if rung == 0 { vec![1] } else { vec![(rung + 1) % 60, 0] }).collect();
    let mut rungs: Vec<&[u32]> = rungs.iter().map(Vec::as_slice).collect();
    rungs[59] = &[0];
    let plain = stuttering(&rungs);
    let climbs: Vec<_> = (0..59).map(|rung| strong(Atom(rung), Atom(65 + rung))).collect();
    let reaches_all = And((0..60).map(|rung| leads_to(Atom(0), Atom(rung))).collect());
    assert_eq!(plain.violation(&climbs, &reaches_all), None);
    assert_eq!(plain.violation(&climbs, &And(climbs.clone())), None);
    assert_eq!(plain.violation(&climbs[..58], &reaches_all).map(|lasso| lasso.nodes.len()), Some(59));
    assert!(plain.violation(&climbs[1..], &And(climbs.clone())).is_some());
}

#[test]
fn a_long_cycle_takes_no_stack_and_its_memory_is_counted() {
    const SIZE: u32 = 200_000;
    let nodes = (0..SIZE).map(|node| vec![(node, 0), ((node + 1) % SIZE, 1)]).collect();
    let graph = Plain { nodes, initial: 1 }.graph();
    let question = Question::new(&[always(eventually(Atom(0)))], &Const(false), &meter(None)).unwrap();
    assert_eq!(question.violation(&graph, &meter(None)), Ok(lasso(&Vec::from_iter(0..SIZE), 0)));
    let small = meter(Some(1 << 20));
    assert_eq!(question.violation(&graph, &small), Err(Stop::Memory));
    assert_eq!(small.bytes_used(), 0);
    let mut graph = Graph::new(1, &meter(Some(100)));
    let label = graph.label(&[1]);
    assert_eq!(graph.push_node(&[Edge { target: 0, label }]), Err(Stop::Memory));
}

// Limit: Cases that a temporal formula is split into
#[test]
fn a_formula_with_too_many_cases_is_refused() {
    let cases = Or((0..60).map(|atom| And(vec![Atom(atom), eventually(Atom(64 + atom))])).collect());
    assert_eq!(Question::new(&[], &always(cases), &meter(None)).err(), Some(Refusal::TooLarge));
    let deep = (0..1000).fold(Atom(0), |formula, _| not(formula));
    assert_eq!(Question::new(&[], &deep, &meter(None)).err(), Some(Refusal::TooLarge));
}
