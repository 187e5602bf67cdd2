//! Each theorem in `specs/Refuted.tla` and `specs/Unrefuted.tla` is one case.

use std::cell::Cell;

use ravel_proofs::counterexample::find;
use ravel_proofs::report::Counterexample;
use ravel_tla_proof::Checker;

use crate::{load, on_a_large_stack, spec};

/// The text of each leaf's statement, and what so many attempts find against the leaf.
fn search(files: &[(&str, &str)], attempts: usize) -> Vec<(String, Option<Counterexample>)> {
    let (development, sources) = load(files);
    let mut checker = Checker::new(&development, |_| true);
    let leaves: Vec<_> = checker.leaves().iter().map(|leaf| (leaf.statement, leaf.obligations.clone())).collect();
    let refute = |(statement, obligations): (usize, Vec<usize>)| {
        let found = obligations.into_iter().find_map(|obligation| {
            let made = Cell::new(0);
            find(&mut checker, obligation, &sources, &|| made.replace(made.get() + 1) >= attempts)
        });
        (sources.text(development.proofs.statements[statement].span).into(), found)
    };
    leaves.into_iter().map(refute).collect()
}

fn assert_each(files: &[(&str, &str)], refuted: bool, at_least: usize) {
    let found = search(files, if refuted { usize::MAX } else { 600 });
    let wrong: Vec<_> = found.iter().filter(|(_, found)| found.is_some() != refuted).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
    assert!(found.len() >= at_least, "{}", found.len());
}

/// What is shown for the last leaf.
fn shown(body: &str) -> Option<String> {
    let text = format!("---- MODULE M ----\nEXTENDS Integers\n{body}\n====");
    let Counterexample { values, false_part } = search(&[("M.tla", &text)], usize::MAX).pop().unwrap().1?;
    let values = values.iter().map(|it| format!("{} = {}", it.name, it.value));
    Some(values.chain(false_part).collect::<Vec<_>>().join("; "))
}

#[test]
fn false_steps_of_many_kinds_are_refuted() {
    assert_each(&[("Refuted.tla", &spec("Refuted"))], true, 25);
}

#[test]
fn what_is_valid_or_unspecified_is_not_refuted() {
    assert_each(&[("Unrefuted.tla", &spec("Unrefuted"))], false, 30);
}

#[test]
fn no_step_of_a_sound_proof_is_refuted() {
    for name in crate::mutations::SPECS.map(|it| it.0) {
        assert_each(&[(&format!("{name}.tla"), &spec(name))], false, 4);
    }
}

#[test]
fn the_values_and_the_false_conjunct_are_shown() {
    let counter = r"CONSTANT N  ASSUME Two == N = 2  VARIABLES x, y
        Small == x \in Nat /\ x <= N
        Inv == y \in {{}} /\ Small
        THEOREM Inv /\ x' = x + 1 /\ UNCHANGED <<y>> => Inv' OBVIOUS";
    assert_eq!(shown(counter).unwrap(), "N = 2; x = 2; y = {}; x' = 3; y' = {}; conjunct 2 of Small'");
    assert_eq!(shown(r"THEOREM \A a, b \in Nat : a # 7 \/ b # 1 OBVIOUS").unwrap(), "the goal, at 7 and 1");
    let operator = shown("THEOREM ASSUME NEW P(_), P(0) PROVE P(1) OBVIOUS").unwrap();
    let fitting = ["IF x = 0 THEN TRUE ELSE FALSE", "IF x = 1 THEN FALSE ELSE TRUE"];
    assert!(fitting.contains(&operator.strip_prefix("P = LAMBDA x : ").unwrap()), "{operator}");
}

#[test]
fn a_step_that_follows_from_a_false_one_is_not_refuted() {
    let lemma = r"CONSTANT N  ASSUME N \in Nat  LEMMA Wrong == N > 1 OMITTED  THEOREM N > 0";
    assert_eq!(shown(&format!("{lemma} BY Wrong")), None);
    assert_eq!(shown(&format!("{lemma} OBVIOUS")).unwrap(), "N = 0");
}

#[test]
fn the_search_ends_by_itself_on_huge_sets_and_terms() {
    on_a_large_stack(|| {
        let chain: String = (0..60).map(|at| format!("D{} == <<D{at}, D{at}>>\n", at + 1)).collect();
        assert_eq!(shown(&format!("D0 == 1\n{chain}THEOREM D60 = D60 OBVIOUS")), None);
        assert_eq!(shown(r"THEOREM \A S \in SUBSET (1..30) : \A n \in 1..1000000000 : n > 0 OBVIOUS"), None);
    });
}
