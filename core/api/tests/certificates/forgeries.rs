use ravel_api::report::{Standing, ViolationKind};
use ravel_certificate::bytes::{Reader, Writer};
use ravel_certificate::tla::Evidence;
use ravel_certificate::{Certificate, Kind, Origin, Source};
use ravel_tla_reference::Value;

use crate::{accepted, certify, meter, open, refused, swapped, verify, verify_file};

const CLOCK: &str = "VARIABLES x, y\nInit == x = 0 /\\ y = 0\nNext == x' = (x + 1) % 4 /\\ y' = IF x = 1 THEN 1 ELSE y\n\
    Low == x < 3\nCalm == y = 0\nEarly == x < 2\nSeen == x\nSpec == Init /\\ [][Next]_<<x, y>> /\\ WF_x(Next)\nAgain == []<>(x = 0)\n\
    Rests == <>[](y = 0)";

const REACHABLE: [[i64; 2]; 6] = [[0, 0], [1, 0], [2, 1], [3, 1], [0, 1], [1, 1]];

fn evidence(states: &[[i64; 2]]) -> Evidence {
    let mut evidence = Evidence::new(vec!["x".into(), "y".into()], &meter());
    for state in states {
        let numbers = state.map(|value| evidence.number(&Value::Int(value)).unwrap());
        evidence.push(&numbers).unwrap();
    }
    evidence
}

fn forge(config: &str, kind: Kind, evidence: Vec<u8>) -> Certificate {
    Certificate { kind, evidence, ..swapped(&open(&certify(CLOCK, "SPECIFICATION Spec")), "T.cfg", config) }
}

fn set(config: &str, states: &[[i64; 2]]) -> Certificate {
    forge(config, Kind::TlaStates, evidence(states).into_set())
}

#[test]
fn no_state_can_be_dropped() {
    accepted(&set("SPECIFICATION Spec", &REACHABLE));
    for dropped in 0..REACHABLE.len() {
        let mut states = REACHABLE.to_vec();
        let [x, y] = states.remove(dropped);
        refused(&set("SPECIFICATION Spec", &states), &format!("x = {x} /\\ y = {y}"));
    }
    refused(&set("SPECIFICATION Spec INVARIANT Low", &REACHABLE), "invariant Low is false");
    refused(&set("SPECIFICATION Spec INVARIANT Low", &[]), "lacks the initial state");
}

#[test]
fn a_view_admits_no_made_up_state() {
    let config = "SPECIFICATION Spec VIEW Seen INVARIANT Calm";
    refused(&set(config, &[[0, 0], [1, 0], [2, 0], [3, 0]]), "cannot be reached");
}

#[test]
fn a_trace_has_to_be_a_behaviour_that_shows_the_violation() {
    let trace = |config: &str, states: &[[i64; 2]], kind, loop_start| {
        let config = format!("SPECIFICATION Spec {config}");
        forge(&config, Kind::TlaTrace, evidence(states).into_trace(kind, loop_start).unwrap())
    };
    let (invariant, liveness) = (ViolationKind::Invariant, ViolationKind::Liveness);
    accepted(&trace("INVARIANT Low", &REACHABLE[..4], invariant, None));
    refused(&trace("INVARIANT Low", &REACHABLE[..3], invariant, None), "does not show");
    refused(&trace("INVARIANT Low", &[], invariant, None), "does not show");
    refused(&trace("INVARIANT Low", &REACHABLE[1..4], invariant, None), "not an initial state");
    refused(&trace("INVARIANT Low", &[[0, 0], [3, 1]], invariant, None), "does not follow");
    refused(&trace("INVARIANT Low CONSTRAINT Early", &REACHABLE[..4], invariant, None), "outside the constraints");
    refused(&trace("", &REACHABLE, ViolationKind::Deadlock, None), "does not show");
    refused(&trace("", &REACHABLE, ViolationKind::Assertion, None), "does not show");
    accepted(&trace("PROPERTY Rests", &REACHABLE, liveness, Some(2)));
    refused(&trace("PROPERTY Rests", &REACHABLE, liveness, Some(3)), "does not close");
    // To stop is unfair.
    refused(&trace("PROPERTY Again", &REACHABLE[..2], liveness, Some(1)), "does not show");
}

#[test]
fn no_rank_can_be_lowered_below_a_successor() {
    let genuine = open(&certify(CLOCK, "SPECIFICATION Spec PROPERTY Again"));
    accepted(&genuine);
    let (states, ranks) = genuine.evidence.split_at(open(&certify(CLOCK, "SPECIFICATION Spec")).evidence.len());
    refused(&Certificate { evidence: states.into(), ..genuine.clone() }, "are missing");
    let mut reader = Reader::new(ranks);
    let mut number = || reader.number().unwrap();
    let nodes: Vec<Vec<_>> = (0..number()).map(|_| (0..number()).map(|_| [number(), number()]).collect()).collect();
    let mut refusals = 0;
    for lowered in 0..nodes.len() {
        let (mut nodes, mut out) = (nodes.clone(), Writer(states.into()));
        nodes[lowered][0] = [0, 0];
        out.count(nodes.len());
        for levels in nodes {
            out.count(levels.len());
            levels.into_iter().flatten().for_each(|number| out.number(number));
        }
        let reason = verify(&Certificate { evidence: out.0, ..genuine.clone() }).reason;
        refusals += usize::from(reason.is_some_and(|reason| reason.contains("do not rule out a fair cycle")));
    }
    // Only a node that no edge leaves may have any rank.
    assert!(refusals > nodes.len() / 2, "{refusals} of {}", nodes.len());
}

#[test]
fn damage_makes_it_unreadable() {
    let certified = certify(CLOCK, "SPECIFICATION Spec PROPERTY Again");
    let (file, certificate) = (certified.file.clone().unwrap(), open(&certified));
    for at in 0..file.len() {
        assert_eq!(verify_file(&file[..at]).standing, Standing::Unreadable);
        let mut flipped = file.clone();
        flipped[at] ^= 1 << (at % 8);
        assert_eq!(verify_file(&flipped).standing, Standing::Unreadable);
    }
    for end in 0..certificate.evidence.len() {
        let cut = Certificate { evidence: certificate.evidence[..end].into(), ..certificate.clone() };
        assert_eq!(verify(&cut).verdict, None);
    }
}

#[test]
fn nothing_in_it_may_be_ignored() {
    let genuine = open(&certify(CLOCK, "SPECIFICATION Spec"));
    let reason = |change: &dyn Fn(&mut Certificate)| {
        let mut forged = genuine.clone();
        change(&mut forged);
        verify(&forged).reason.unwrap()
    };
    let source = |path: &str| Source { path: path.into(), origin: Origin::File, bytes: "SPECIFICATION Spec".into() };
    assert!(reason(&|it| it.options.push(("seed".into(), "1".into()))).contains("does not know its option seed"));
    assert!(reason(&|it| it.evidence.push(0)).contains("go on after their end"));
    assert!(reason(&|it| it.sources.push(source("T.cfg"))).contains("have one path"));
    assert!(reason(&|it| it.sources.push(source("Other.cfg"))).contains("plays no part"));
    assert!(reason(&|it| it.sources.clear()).contains("no spec"));
}

// Limit: Parts of one value in the evidence, counting a shared part at each use
#[test]
fn a_few_bytes_cannot_stand_for_a_huge_value() {
    let mut out = Writer::default();
    out.count(61);
    out.bytes(&[0]);
    // Each is the function that maps the one before to itself.
    (0..60).for_each(|before| out.bytes(&[6, 1, before, before]));
    let verification = verify(&forge("SPECIFICATION Spec", Kind::TlaStates, out.0));
    assert_eq!(verification.reason.unwrap(), "a value in its evidence is too large or too deep");
}
