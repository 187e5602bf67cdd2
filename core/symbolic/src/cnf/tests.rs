use alloc::sync::Arc;
use alloc::vec::Vec;

use fastrand::Rng;
use ravel_base::{MemoryHost, Meter};
use ravel_circuit::{Latch, Lit, Node, System};

use super::Cnf;

fn encode(system: &System, bad: Lit) -> Cnf {
    Cnf::new(system, bad, &Meter::new(Arc::new(MemoryHost::default()), None, None)).unwrap()
}

/// The value of a literal in 64 assignments at once.
fn read(lit: Lit, values: &[u64]) -> u64 {
    if lit.is_negated() { !values[lit.node()] } else { values[lit.node()] }
}

#[test]
fn the_clauses_allow_each_gate_one_value_which_is_the_graphs() {
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let mut system = System::default();
        let leaves: Vec<Lit> = (0..rng.usize(1..12)).map(|_| system.aig.leaf()).collect();
        let mut pool = leaves.clone();
        let pick = |rng: &mut Rng, pool: &[Lit]| pool[rng.usize(..pool.len())].negated_if(rng.bool());
        for _ in 0..rng.usize(..100) {
            let [a, b, c] = [(); 3].map(|()| pick(&mut rng, &pool));
            pool.push(match rng.u8(..4) {
                0 => system.aig.xor(a, b),
                1 => system.aig.mux(a, b, c),
                2 => system.aig.all((0..9).map(|_| pick(&mut rng, &pool))),
                _ => system.aig.and(a, b),
            });
        }
        system.latches.extend(leaves.iter().map(|&current| Latch {
            current,
            next: pick(&mut rng, &pool),
            reset: None,
        }));
        let cnf = encode(&system, Lit::TRUE);

        let mut nodes = Vec::new();
        for &node in system.aig.nodes() {
            nodes.push(match node {
                Node::False => 0,
                Node::Leaf => rng.u64(..),
                Node::And(a, b) => read(a, &nodes) & read(b, &nodes),
            });
        }
        let mut vars = nodes[..=leaves.len()].to_vec();
        for var in vars.len()..cnf.vars() {
            let is_declared = |lit: &Lit| lit.node() == var || cnf.operands(var).contains(&Lit::of(lit.node()));
            assert!(cnf.clauses(var).flatten().all(is_declared));
            let [allows_false, allows_true] = [0, u64::MAX].map(|value| {
                let values = [&vars[..], &[value]].concat();
                let satisfied = |clause: &[Lit]| clause.iter().fold(0, |any, &lit| any | read(lit, &values));
                cnf.clauses(var).fold(u64::MAX, |all, clause| all & satisfied(clause))
            });
            assert_eq!(allows_false, !allows_true);
            vars.push(allows_true);
        }
        assert!(system.latches.iter().all(|latch| read(cnf.lit(latch.next), &vars) == read(latch.next, &nodes)));
    }
}

#[test]
fn a_long_chain_of_conjunctions_is_one_gate() {
    let mut system = System::default();
    system.inputs = (0..5000).map(|_| system.aig.leaf()).collect();
    let bad = system.aig.all(system.inputs.iter().copied());
    let cnf = encode(&system, bad);
    assert_eq!((cnf.vars(), cnf.clauses(cnf.lit(bad).node()).count()), (5002, 5001));
}
