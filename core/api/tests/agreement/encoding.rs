//! The encoding against the reference evaluator: values, successors and verdicts.

use std::collections::BTreeSet;
use std::ops::ControlFlow::Continue;

use ravel_api::Prove;
use ravel_api::report::{CheckRequest, Verdict};
use ravel_circuit::{Lit, Node};
use ravel_tla_encode::{Duty, Encoder, Failure, FreeState, Obligation, Shape};
use ravel_tla_reference::{ErrorKind, Evaluator, Outcome, Value, explore};
use ravel_tla_resolve::Model;

use crate::generate::{Generator, TYPES};
use crate::{Case, assert_common, small_spec};

const RECURSION: u32 = 12;

/// The leaves that are true when the free state is this one.
fn raised(encoder: &mut Encoder, free: &FreeState, state: &[Value]) -> BTreeSet<Lit> {
    let known = encoder.known_state(state);
    free.bits.iter().filter(|bit| encoder.atom(&known, &bit.1) == Ok(Lit::TRUE)).map(|bit| bit.0).collect()
}

fn breaks(duties: &[Duty], values: &[bool], test: fn(Obligation) -> bool) -> bool {
    duties.iter().any(|duty| test(duty.obligation) && duty.broken.value(values))
}

fn is_evaluation(obligation: Obligation) -> bool {
    matches!(obligation, Obligation::Evaluation(_))
}

/// How the comparisons have ended.
#[derive(Debug, Default)]
struct Tally {
    agreed: usize,
    errors: usize,
    /// The encoding was too large, or has trouble where the reference has none.
    undecided: usize,
}

impl Tally {
    fn assert_mostly_decided(&self) {
        assert!(self.undecided * 10 < self.agreed && self.errors * 50 > self.agreed, "{self:?}");
    }
}

#[test]
fn an_expression_has_the_value_that_the_reference_gives() {
    let mut tally = Tally::default();
    for seed in 0..1500 {
        let mut generator = Generator::new(seed);
        let names: Vec<_> = (0..TYPES.len()).map(|at| format!("z{at}")).collect();
        let samples = TYPES.map(|kind| (0..4).map(|_| generator.expression(kind, 1)).collect::<Vec<_>>());
        let samples = samples.iter().flatten().map(|sample| format!("ASSUME <<{sample}>>\n")).collect::<String>();
        generator.scope = names.iter().cloned().zip(TYPES).collect();
        let kind = generator.pick(&TYPES);
        let body = format!(
            "VARIABLES {}, out\n{samples}Init == out = 0\nNext == out' = {} /\\ UNCHANGED <<{0}>>",
            names.join(", "),
            generator.expression(kind, 3)
        );
        let case = Case::new(&body, "INIT Init NEXT Next");
        let (model, sources, meter) = case.load();
        let mut reference = Evaluator::new(&model, &sources, meter.clone());
        let samples = model.assumptions[model.assumptions.len() - 4 * TYPES.len()..].chunks(4).map(|samples| {
            let values = samples.iter().filter_map(|sample| match reference.value(sample.expr, None, None) {
                Ok(Value::Function(tuple)) if tuple[0].1.is_concrete() => Some(tuple[0].1.clone()),
                _ => None,
            });
            values.collect::<Vec<_>>()
        });
        let samples: Vec<_> = samples.chain([vec![Value::Int(0)]]).collect();
        if samples.iter().any(Vec::is_empty) {
            continue;
        }
        let mut shapes = vec![Shape::default(); samples.len()];
        for (shape, values) in shapes.iter_mut().zip(&samples) {
            values.iter().for_each(|value| shape.add(value));
            if shape.span().is_some() && seed % 3 == 0 {
                shape.add_range(-70, 200);
            }
            shape.tidy();
        }

        let mut encoder = Encoder::new(&model, &sources, meter, RECURSION);
        let free = encoder.free_state(&shapes).unwrap();
        let step = match encoder.step(Some(&free.state), &[]) {
            Err(Failure::TooLarge(..)) => {
                tally.undecided += 8;
                continue;
            }
            step => step.unwrap(),
        };
        for _ in 0..8 {
            let state: Vec<_> =
                samples.iter().map(|values| values[generator.rng.usize(..values.len())].clone()).collect();
            let (raised, context) = (raised(&mut encoder, &free, &state), format!("{}\nin {state:?}", case.text));
            let values = encoder.aig().evaluate(|leaf| raised.contains(&leaf));
            assert!(free.well_formed.iter().all(|fact| fact.value(&values)), "{context}");
            assert_eq!(free.state.values(&values).as_ref(), Some(&state), "{context}");

            let mut expected = None;
            let outcome = reference.states_after(Some(&state), &mut |next| {
                expected = Some(next.to_vec());
                Continue(())
            });
            match (outcome.map_err(|error| error.kind), breaks(&step.duties, &values, is_evaluation)) {
                (Ok(()), false) => {
                    assert_eq!(step.to.values(&values).filter(|_| step.taken.value(&values)), expected, "{context}");
                    tally.agreed += 1;
                }
                (Err(ErrorKind::Evaluation), has_trouble) => {
                    assert!(has_trouble, "an error is missed: {context}");
                    tally.errors += 1;
                }
                _ => tally.undecided += 1,
            }
        }
    }
    tally.assert_mostly_decided();
}

#[test]
fn the_successors_are_those_of_the_reference() {
    let mut tally = Tally::default();
    for seed in 0..700 {
        let case = small_spec(seed);
        let (Model { spec, behavior, .. }, sources, meter) = case.load();
        let model = Model { spec, behavior, check_deadlock: true, ..Model::default() };
        let mut reference = Evaluator::new(&model, &sources, meter.clone());
        let (mut encoder, mut shape) = (Encoder::new(&model, &sources, meter, RECURSION), Shape::default());
        shape.add_range(0, 3);
        let free = encoder.free_state(&[shape.clone(), shape]).unwrap();
        let encoded =
            encoder.step(Some(&free.state), &[]).and_then(|step| Ok((step, encoder.state_duties(&free.state)?)));
        let nodes = encoder.aig().nodes().iter().enumerate();
        let inputs: Vec<_> =
            nodes.filter(|node| *node.1 == Node::Leaf).skip(free.bits.len()).map(|node| Lit::of(node.0)).collect();
        let Some((step, duties)) = encoded.ok().filter(|_| inputs.len() <= 11) else { continue };
        for state in (0..16).map(|both| [both / 4, both % 4].map(Value::Int)) {
            let (raised, context) = (raised(&mut encoder, &free, &state), format!("{}\nin {state:?}", case.text));
            let (mut found, mut has_trouble, mut is_dead) = (BTreeSet::new(), false, None);
            for choice in 0..1u32 << inputs.len() {
                let is_chosen =
                    |leaf| inputs.iter().position(|&input| input == leaf).is_some_and(|at| choice >> at & 1 == 1);
                let values = encoder.aig().evaluate(|leaf| raised.contains(&leaf) || is_chosen(leaf));
                has_trouble |= breaks(&step.duties, &values, is_evaluation);
                found.extend(step.to.values(&values).filter(|_| step.taken.value(&values)));
                is_dead = (!breaks(&duties, &values, is_evaluation))
                    .then(|| breaks(&duties, &values, |it| it == Obligation::Deadlock));
            }
            let mut expected = BTreeSet::new();
            let outcome = reference.states_after(Some(&state), &mut |next| {
                expected.insert(next.to_vec());
                Continue(())
            });
            match (outcome.map_err(|error| error.kind), has_trouble) {
                (Ok(()), false) => {
                    assert_eq!(found, expected, "{context}");
                    assert!(is_dead.is_none_or(|is_dead| is_dead == expected.is_empty()), "deadlock: {context}");
                    tally.agreed += 1;
                }
                (Err(ErrorKind::Evaluation), _) => {
                    assert!(has_trouble, "an error is missed: {context}");
                    tally.errors += 1;
                }
                _ => tally.undecided += 1,
            }
        }
    }
    tally.assert_mostly_decided();
}

#[test]
fn a_proof_agrees_with_a_search() {
    let mut verdicts = Vec::new();
    for seed in 0..300 {
        let case = small_spec(seed);
        let (mut model, sources, meter) = case.load();
        // A proof covers every state, whatever the VIEW takes for the same.
        model.view = None;
        let mut request = CheckRequest::default();
        (request.spec, request.workers) = ("T.tla".into(), Some(1));
        let (expected, report) =
            (explore(&model, &sources, meter).outcome, Prove::new(request, case.host.clone()).finish().report);
        let reason = report.reason.unwrap_or_default();
        // Of several faults, the two may come upon different ones first.
        match report.verdict {
            Verdict::Unknown => assert!(reason.contains("cannot be encoded"), "{reason}\n{}", case.text),
            verdict => assert_eq!(verdict == Verdict::Holds, expected == Outcome::Holds, "{expected:?}\n{}", case.text),
        }
        verdicts.push(report.verdict);
    }
    assert_common(&verdicts, &[Verdict::Holds, Verdict::Violated, Verdict::Error]);
    assert!(verdicts.iter().filter(|&&verdict| verdict == Verdict::Unknown).count() * 6 < verdicts.len());
}
