//! Each engine by itself, and all together, against plain enumeration.

pub mod generate;
pub mod oracle;

use alloc::sync::Arc;
use alloc::vec::Vec;

use fastrand::Rng;
use ravel_base::{Budget, MemoryHost, Meter, Step};
use ravel_petri_net::{Model, Net, Query, Sum, Transition, confirm};

use self::oracle::Oracle;
use crate::jobs::Method;
use crate::{Answer, Examination, Options, Question, Technique, Value};

pub fn meter() -> Arc<Meter> {
    Meter::new(Arc::new(MemoryHost::default()), None, None)
}

/// Walks never end by themselves, so the rounds are limited.
fn examine(
    model: &Model,
    questions: &[Question],
    methods: &[Method],
    runs: bool,
    rounds: usize,
) -> Vec<Option<Answer>> {
    let options = Options { workers: 1 + questions.len() % 2, wants_runs: runs };
    let mut examination = Examination::new(Arc::new(model.clone()), questions.to_vec(), options, meter());
    examination.methods = methods.to_vec();
    (0..questions.len() + rounds).find(|_| matches!(examination.run(Budget { seconds: 0.0 }), Step::Done(_)));
    assert_eq!(examination.fault(), None, "{model:?} {questions:?}");
    examination.answers().to_vec()
}

/// Gives how many questions were left open, and how many this technique answered.
fn agree(methods: &[Method], nets: u64, rounds: usize, technique: fn(Technique) -> bool) -> (usize, usize) {
    let (mut open, mut answered) = (0, 0);
    for seed in 0..nets {
        let random = &mut Rng::with_seed(seed);
        let model = generate::model(generate::net(random), random);
        let Some(oracle) = Oracle::new(&model.net, 200) else { continue };
        let questions: Vec<_> = (0..random.u8(1..6)).map(|_| generate::question(&model.net, random)).collect();
        let runs = random.bool();
        for (question, answer) in questions.iter().zip(examine(&model, &questions, methods, runs, rounds)) {
            let Some(answer) = answer else {
                open += 1;
                continue;
            };
            assert_eq!(answer.value, oracle.answer(&model, question), "seed {seed}: {question:?} {answer:?} {model:?}");
            answered += usize::from(technique(answer.technique));
            match (question, &answer.value) {
                (Question::Deadlock, Value::Truth(true)) if runs => {
                    assert!(model.net.is_dead(&model.net.replay(&answer.run.unwrap().firings).unwrap()));
                }
                (Question::Query(query), &Value::Truth(truth)) if runs => {
                    let by_run = query.reachability(&model.net).map(|it| it.1);
                    if by_run.or(matches!(query, Query::Linear(_)).then_some(false)) == Some(truth) {
                        assert!(confirm(&model.net, query, truth, &answer.run.unwrap()), "seed {seed}");
                    }
                }
                _ => {}
            }
        }
    }
    (open, answered)
}

#[test]
fn the_portfolio_answers_everything() {
    assert_eq!(agree(&Method::ALL, 1500, 1000, |_| true).0, 0);
}

#[test]
fn the_explicit_searches_answer_everything() {
    let (open, stubborn) = agree(&[Method::Breadth, Method::Depth], 3000, 1000, |it| it == Technique::Stubborn);
    assert!(open == 0 && stubborn > 50, "{open} {stubborn}");
}

#[test]
fn searches_within_a_horizon_agree() {
    assert!(agree(&[Method::Restarts], 3000, 10, |it| it == Technique::Explicit).1 > 500);
}

#[test]
fn diagrams_agree() {
    assert!(agree(&[Method::Diagrams], 1500, 100, |it| it == Technique::Diagrams).1 > 500);
}

#[test]
fn sat_agrees() {
    assert!(agree(&[Method::Sat], 600, 100, |it| matches!(it, Technique::Sat(_))).1 > 50);
}

#[test]
fn the_state_equation_agrees() {
    assert!(agree(&[Method::Algebra], 1000, 30, |it| it == Technique::StateEquation).1 > 20);
}

#[test]
fn walks_agree() {
    assert!(agree(&[Method::Walks, Method::Pump], 100, 1, |it| it == Technique::Walk).1 > 5);
}

#[test]
fn a_net_is_unbounded_exactly_if_enumeration_does_not_end() {
    let mut unbounded = 0;
    for seed in 0..300 {
        let random = &mut Rng::with_seed(seed);
        let model = generate::model(generate::net(random), random);
        let answer = examine(&model, &[Question::StateSpace], &[Method::Pump, Method::Breadth], false, 1000).remove(0);
        let endless = Oracle::new(&model.net, 5000).is_none();
        assert_eq!(answer.unwrap().value == Value::Space(None), endless, "seed {seed}");
        unbounded += usize::from(endless);
    }
    assert!(unbounded > 10);
}

#[test]
fn an_unbounded_net_has_bounded_and_unbounded_places() {
    // Place 1 fills by itself, and each 1000 of its tokens move one from place 2 to place 3.
    let transitions = [
        Transition { takes: [(0, 1)].into(), gives: [(0, 1), (1, 1)].into() },
        Transition { takes: [(1, 1000), (2, 1)].into(), gives: [(3, 1)].into() },
    ];
    let model =
        Model { net: Net { initial: [1, 0, 7, 0].into(), transitions: transitions.into() }, ..Model::default() };
    let questions = [1, 3].map(|place| Question::Query(Query::Bound(Sum::of([place]))));
    let values = examine(&model, &questions, &Method::ALL, false, 1000).into_iter().map(|it| it.unwrap().value);
    assert!(values.eq([Value::Bound(None), Value::Bound(Some(7))]));
}

#[test]
fn a_run_that_passes_the_limit_on_tokens_is_no_fault() {
    let flood = Transition { takes: [(0, 1)].into(), gives: [(1, ravel_petri_net::limits::TOKENS)].into() };
    let model = Model { net: Net { initial: [1, 1].into(), transitions: [flood].into() }, ..Model::default() };
    assert!(model.net.overflows(&[0]) && !model.net.overflows(&[]) && !model.net.overflows(&[1]));
    assert!(examine(&model, &[Question::Deadlock], &Method::ALL, true, 100)[0].is_none());
}
