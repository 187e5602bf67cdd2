//! A bounded search with varisat, which the tests trust.

use ravel_circuit::{Lit, Node, Property, Witness};
use ravel_hardware::Encoding;
use varisat::{ExtendFormula, Solver};

/// A run of exactly `steps` steps that violates the first property. A lasso returns to the step in the middle.
pub fn search(encoding: &Encoding, steps: usize) -> Option<Witness> {
    let (system, mut solver) = (&encoding.system, Solver::new());
    let count = system.aig.nodes().len();
    let at = |step: usize, lit: Lit| varisat::Lit::from_index(step * count + lit.node(), !lit.is_negated());
    let mut clauses: Vec<Vec<varisat::Lit>> = Vec::new();
    let same = |a: varisat::Lit, b: varisat::Lit| [vec![a, !b], vec![!a, b]];
    for step in 0..steps {
        for (node, kind) in system.aig.nodes().iter().enumerate() {
            let gate = at(step, Lit::of(node));
            match *kind {
                Node::False => clauses.push(vec![!gate]),
                Node::Leaf => {}
                Node::And(a, b) => {
                    let (a, b) = (at(step, a), at(step, b));
                    clauses.extend([vec![!gate, a], vec![!gate, b], vec![gate, !a, !b]]);
                }
            }
        }
        for latch in &system.latches {
            let value = if step == 0 { latch.reset.map(|reset| at(0, reset)) } else { Some(at(step - 1, latch.next)) };
            clauses.extend(value.into_iter().flat_map(|value| same(at(step, latch.current), value)));
        }
        clauses.extend(system.constraints.iter().map(|&lit| vec![at(step, lit)]));
    }
    let mut loop_start = None;
    match &encoding.properties[0] {
        Property::Bad(bad) => clauses.push(vec![at(steps - 1, *bad)]),
        Property::Justice(conditions) => {
            let start = *loop_start.insert(steps / 2);
            clauses.extend(system.latches.iter().flat_map(|it| same(at(start, it.current), at(steps - 1, it.next))));
            clauses.extend(conditions.iter().map(|&lit| (start..steps).map(|step| at(step, lit)).collect()));
        }
    }
    clauses.iter().for_each(|clause| solver.add_clause(clause));
    solver.solve().unwrap().then_some(())?;
    let model: std::collections::HashSet<_> = solver.model()?.into_iter().collect();
    let initial = system.latches.iter().map(|latch| model.contains(&at(0, latch.current))).collect();
    let inputs = |step| system.inputs.iter().map(|&input| model.contains(&at(step, input))).collect();
    Some(Witness { initial, inputs: (0..steps).map(inputs).collect(), loop_start })
}
