//! Seeded specs, with the search as the oracle. It shares neither its evaluator nor its automata with the checker.

use std::collections::BTreeMap;

use fastrand::Rng;
use ravel_api::report::Verdict;
use ravel_certificate::{Certificate, tla};

use crate::{accepted, certify, meter, module, open, swapped, verify};

const ACTIONS: [&str; 3] = ["A", "B", "C"];

fn pick<'a>(rng: &mut Rng, items: &[&'a str]) -> &'a str {
    items[rng.usize(..items.len())]
}

fn predicate(rng: &mut Rng) -> String {
    let members: Vec<_> = (0..4).filter(|_| rng.bool()).map(|it: u32| it.to_string()).collect();
    format!("(x \\in {{{}}})", members.join(", "))
}

fn formula(rng: &mut Rng, depth: u32) -> String {
    let action = pick(rng, &ACTIONS);
    if depth == 0 {
        return match rng.u8(..10) {
            0 => format!("{}_x({action})", pick(rng, &["WF", "SF"])),
            1 => format!("(<><<{action}>>_x)"),
            2 => format!("([][~{action}]_x)"),
            3 => format!("(ENABLED {action})"),
            _ => predicate(rng),
        };
    }
    let (one, other) = (formula(rng, depth - 1), formula(rng, depth - 1));
    match rng.u8(..10) {
        0..4 => format!("({}{one})", pick(rng, &["[]", "<>", "[]<>", "<>[]", "~"])),
        4 => format!("(IF {} THEN {one} ELSE {other})", predicate(rng)),
        5 => format!("({} i{depth} \\in 0..1 : <>(x = i{depth}) \\/ {one})", pick(rng, &["\\A", "\\E"])),
        6 => format!("Answers({one}, {other})"),
        _ => format!("({one} {} {other})", pick(rng, &["/\\", "\\/", "=>", "<=>", "~>"])),
    }
}

fn body(rng: &mut Rng) -> String {
    let mut text =
        String::from("VARIABLE x\nInit == x \\in 0..1\nNext == A \\/ B \\/ C\nAnswers(p, q) == [](p => <>q)\n");
    let mut actions = String::new();
    let mut fairness = String::new();
    for action in ACTIONS {
        let steps: Vec<_> =
            (0..rng.u8(1..4)).map(|_| format!("(x = {} /\\ x' = {})", rng.u8(..4), rng.u8(..4))).collect();
        actions += &format!("{action} == {}\n", steps.join(" \\/ "));
        if rng.u8(..5) > 0 {
            fairness += &format!(" /\\ {}_x({action})", pick(rng, &["WF", "SF", "SF"]));
        }
    }
    text.insert_str("VARIABLE x\n".len(), &actions);
    let depth = rng.u32(1..4);
    text + &format!(
        "Spec == Init /\\ [][Next]_x{fairness}\nLive == {}{}\nGood == x < 2 \\/ {}\nInside == x = 0 \\/ {}\n\
         Gentle == x' # {}\nSteady == [][x' # {}]_x",
        pick(rng, &["<>", "[]<>", "~[]", "<>[]"]),
        formula(rng, depth),
        predicate(rng),
        predicate(rng),
        rng.u8(..4),
        rng.u8(..4),
    )
}

fn mutated(rng: &mut Rng, certificate: &Certificate) -> Certificate {
    let mut forged = certificate.clone();
    for _ in 0..rng.u8(1..4) {
        let at = rng.usize(..forged.evidence.len());
        match rng.u8(..8) {
            0 => drop(forged.evidence.remove(at)),
            1 => forged.evidence.insert(at, rng.u8(..4)),
            2 => forged.evidence[at] = forged.evidence[at].saturating_sub(1),
            _ => forged.evidence[at] ^= 1 << rng.u8(..8).min(rng.u8(..8)),
        }
    }
    forged
}

/// Tries the evidence as it is, and then damaged in several ways.
#[track_caller]
fn assert_never_proves(rng: &mut Rng, forged: &Certificate, verdict: Verdict, context: &str) {
    assert_ne!(verify(forged).verdict, Some(verdict), "{context}");
    for _ in 0..4 {
        assert_ne!(verify(&mutated(rng, forged)).verdict, Some(verdict), "{context}");
    }
}

#[test]
fn each_verdict_has_a_certificate_and_its_opposite_has_none() {
    let mut seen = BTreeMap::new();
    for seed in 0..400 {
        let rng = &mut Rng::with_seed(seed);
        let body = body(rng);
        let bounds = ["CONSTRAINT Inside", "ACTION_CONSTRAINT Gentle"].map(|it| if rng.u8(..5) == 0 { it } else { "" });
        let bare = format!("SPECIFICATION Spec {} CHECK_DEADLOCK FALSE", bounds.join(" "));
        let asked =
            pick(rng, &["INVARIANT Good", "PROPERTY Steady", "", "PROPERTY Live", "PROPERTY Live", "PROPERTY Live"]);
        let config = if asked.is_empty() { bare.replace("FALSE", "TRUE") } else { format!("{bare} {asked}") };
        let (certified, context) = (certify(&body, &config), format!("seed {seed}\n{body}\n{config}"));
        let (certificate, verdict) = (open(&certified), certified.report.verdict);
        assert_eq!(accepted(&certificate).verdict, Some(verdict), "{context}");
        *seen.entry((asked, verdict == Verdict::Holds)).or_insert(0) += 1;

        if verdict == Verdict::Violated {
            // The true set of states, for the false claim.
            let mut forged = swapped(&open(&certify(&body, &bare)), "T.cfg", &config);
            assert_never_proves(rng, &forged, Verdict::Holds, &context);
            assert!(asked != "PROPERTY Live" || tla::complete(&mut forged, &meter(), 1).is_err(), "{context}");
        }
        // The evidence for this spec, with one that is a little different.
        let other = body.replacen(pick(rng, &["SF_", "WF_", "x' = 1", "x' = 2"]), "@", 1);
        let other = other.replace("@x(", pick(rng, &["WF_x(", "SF_x(", "~WF_x("])).replace('@', "x' = 3");
        if certify(&other, &config).report.verdict != verdict {
            assert_never_proves(rng, &swapped(&certificate, "T.tla", &module(&other)), verdict, &context);
        }
    }
    assert!(seen.len() == 8 && seen.values().all(|&count| count >= 10), "{seen:?}");
}
