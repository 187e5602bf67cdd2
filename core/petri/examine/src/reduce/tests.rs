use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use fastrand::Rng;
use ravel_petri_net::{Formula, Model, Net, Predicate, Query, Run};

use super::{RULES, Rule, reduce_by};
use crate::Question;
use crate::engine::{Goal, Task};
use crate::tests::generate;
use crate::tests::oracle::Oracle;

/// A shortest run to a marking that is `wanted`.
fn run_to(net: &Net, wanted: impl Fn(&[i64]) -> bool) -> Option<Run> {
    let (mut queue, mut seen) = (Vec::from([(net.initial.clone(), Vec::new())]), BTreeSet::new());
    let mut at = 0;
    while let Some((marking, firings)) = queue.get(at).cloned() {
        if wanted(&marking) {
            return Some(Run { firings, loop_start: None });
        }
        for (number, transition) in (0..).zip(&net.transitions).filter(|it| it.1.is_enabled(&marking)) {
            let mut next = marking.clone();
            transition.fire(&mut next);
            queue.extend(seen.insert(next.clone()).then(|| (next, [&firings[..], &[number]].concat())));
        }
        at += 1;
    }
    None
}

fn is_met(goal: &Goal, net: &Net, marking: &[i64]) -> bool {
    if let Goal::Reach(target) = goal { target.holds(marking) } else { net.is_dead(marking) }
}

fn formula(predicate: &Predicate) -> Formula {
    match predicate {
        Predicate::AtMost(sum, most) => Formula::AtMost(sum.clone(), *most),
        Predicate::And(parts) => Formula::And(parts.iter().map(formula).collect()),
        Predicate::Or(parts) => Formula::Or(parts.iter().map(formula).collect()),
    }
}

/// Something that sees single steps, choices and deadlocks.
fn branches(goal: &Goal, net: &Net) -> [crate::Value; 2] {
    let Goal::Live(targets) = goal else { panic!("another goal") };
    let next = Formula::All(Formula::Next(formula(&targets[0]).into()).into());
    let until = Formula::Exists(Formula::Until(next.clone().into(), formula(&targets[1]).into()).into());
    let oracle = Oracle::new(net, 300).unwrap();
    [until, Formula::All(Formula::Finally(next.into()).into())]
        .map(|it| oracle.answer(&Model::default(), &Question::Query(Query::Branching(it))))
}

/// Gives how often the rules made a net smaller.
fn keep_answers(rules: &[Rule]) -> usize {
    let mut smaller = 0;
    for seed in 0..6000 {
        let random = &mut Rng::with_seed(seed);
        let net = generate::net(random);
        let Some(oracle) = Oracle::new(&net, 300) else { continue };
        let goal = |random: &mut Rng| match random.u8(..8) {
            0..=2 => Goal::Deadlock,
            3 => Goal::Bound(ravel_petri_net::Sum::of([random.u32(..net.places() as u32)])),
            4 => Goal::Live([generate::predicate(&net, random), generate::predicate(&net, random)].into()),
            _ => Goal::Reach(generate::predicate(&net, random)),
        };
        let goals = (0..random.u8(1..3)).map(|_| goal(random)).collect();
        let task = Task { net: net.clone(), goals, ..Task::default() };
        let (reduced, reduction) = reduce_by(&task, rules);
        smaller += usize::from(reduced.net != net);
        for (at, (before, after)) in task.goals.iter().zip(&reduced.goals).enumerate() {
            match (before, after) {
                (Goal::Bound(before), Goal::Bound(after)) => {
                    let most = Oracle::new(&reduced.net, 300).unwrap().most(after);
                    assert_eq!(oracle.most(before), most + reduction.offsets[at], "seed {seed}");
                }
                (Goal::Live(_), _) => assert_eq!(branches(before, &net), branches(after, &reduced.net), "seed {seed}"),
                _ => {
                    let run = run_to(&reduced.net, |marking| is_met(after, &reduced.net, marking));
                    assert_eq!(run.is_some(), oracle.markings.iter().any(|it| is_met(before, &net, it)), "seed {seed}");
                    if let Some(run) = run {
                        let run = reduction.carry_back(&run, after, &net).unwrap();
                        assert!(is_met(before, &net, &net.replay(&run.firings).unwrap()), "seed {seed}");
                    }
                }
            }
        }
    }
    smaller
}

#[test]
fn each_rule_keeps_the_answers() {
    for (at, rule) in RULES.into_iter().enumerate() {
        assert!(keep_answers(&[rule]) > 100, "rule {at} seldom applies");
    }
}

#[test]
fn all_rules_together_keep_the_answers() {
    assert!(keep_answers(&RULES) > 3000);
}
