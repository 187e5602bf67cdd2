//! Certificates for Petri nets, from the request to the check. `core/certificate` tests the checker on random nets.

use std::sync::Arc;

use ravel_api::report::{Standing, Verdict, VerifyRequest};
use ravel_api::{Certified, MemoryHost};

use crate::{accepted, certify_files, open, refused, swapped};

/// Each place is a letter, which stands for a token each time that it is written. A transition is `taken>given`.
fn pnml(initial: &str, transitions: &str) -> String {
    let mut text = String::from(r#"<pnml><net id="n" type="http://www.pnml.org/version-2009/grammar/ptnet">"#);
    let places = || ('a'..='z').filter(|&place| initial.contains(place) || transitions.contains(place));
    for place in places() {
        let tokens = initial.matches(place).count();
        text += &format!(r#"<place id="{place}"><initialMarking><text>{tokens}</text></initialMarking></place>"#);
    }
    for (at, transition) in transitions.split(' ').enumerate() {
        text += &format!(r#"<transition id="t{at}"/>"#);
        let (takes, gives) = transition.split_once('>').unwrap();
        for place in places() {
            let (name, own) = (place.to_string(), format!("t{at}"));
            for (from, to, side) in [(&name, &own, takes), (&own, &name, gives)] {
                if let weight @ 1.. = side.matches(place).count() {
                    text += &format!(r#"<arc id="{from}{to}" source="{from}" target="{to}">"#);
                    text += &format!("<inscription><text>{weight}</text></inscription></arc>");
                }
            }
        }
    }
    text + "</net></pnml>"
}

/// Two processes and a lock, with a count of the entries that has no bound.
fn lock() -> String {
    pnml("abl", "al>cn c>al bl>dn d>bl")
}

/// There are never two tokens in `b` at once, but the state equation knows nothing of "at once".
fn relay() -> String {
    pnml("a", "a>b b>a bb>bbc")
}

fn certify(net: &str, formula: Option<&str>) -> Certified {
    certify_files(&[("nets/n.pnml", net)], |request| request.formula = formula.map(String::from))
}

#[test]
fn each_verdict_has_its_evidence() {
    for (net, formula, claim, evidence) in [
        (lock(), None, "cannot reach a deadlock.", "a proof from the state equation"),
        (pnml("aa", "a>b"), None, "can reach a deadlock.", "a run of 2 firings"),
        (lock(), Some("AG c + d <= 1"), r#"satisfies "AG c + d <= 1"."#, "a proof from the state equation"),
        (lock(), Some("EF c + d = 2"), r#"violates "EF c + d = 2"."#, "a proof from the state equation"),
        (lock(), Some("EF n = 3"), r#"satisfies "EF n = 3"."#, "a run of"),
        (lock(), Some("AG n < 3"), r#"violates "AG n < 3"."#, "a run of"),
        (relay(), Some("G c = 0"), r#"satisfies "G c = 0"."#, "a closed set of markings"),
        (relay(), Some("F G a = 1"), r#"violates "F G a = 1"."#, "a lasso of"),
    ] {
        let certified = certify(&net, formula);
        let verification = accepted(&open(&certified));
        assert_eq!(verification.verdict, Some(certified.report.verdict));
        assert_eq!(verification.claim, [format!("The net n.pnml {claim}")]);
        assert!(verification.evidence.as_ref().unwrap().starts_with(evidence), "{verification:#?}");
    }
}

#[test]
fn other_formulas_keep_their_verdict_and_say_why_there_is_no_certificate() {
    for formula in ["AG EF a = 1", "G F a = 1", "bound(a)"] {
        let Certified { report, file } = certify(&relay(), Some(formula));
        assert_eq!((report.verdict, file), (Verdict::Holds, None));
        assert_eq!(report.diagnostics[0].code, "no-certificate");
    }
}

#[test]
fn an_endless_net_that_the_equation_cannot_settle_has_none() {
    let Certified { report, file } = certify_files(&[("n.pnml", &pnml("a", "a>b b>an bb>bbc"))], |request| {
        (request.formula, request.memory) = (Some("AG c = 0".into()), Some(32 << 20));
    });
    assert_eq!((report.verdict, file), (Verdict::Holds, None));
    assert_eq!(report.diagnostics[0].code, "no-certificate");
}

#[test]
fn evidence_is_refused_for_another_net() {
    let proof = open(&certify(&lock(), Some("AG c + d <= 1")));
    refused(&swapped(&proof, "n.pnml", &pnml("abll", "al>cn c>al bl>dn d>bl")), "does not follow");
    let set = open(&certify(&relay(), Some("AG c = 0")));
    refused(&swapped(&set, "n.pnml", &pnml("a", "a>b b>a b>bc")), "leads out");
    let run = open(&certify(&pnml("aa", "a>b"), None));
    refused(&swapped(&run, "n.pnml", &pnml("aaa", "a>b")), "does not end in a deadlock");
}

#[test]
fn against_compares_the_net() {
    let file = certify(&lock(), None).file.unwrap();
    for (net, standing) in [(lock(), Standing::Accepted), (relay(), Standing::Refused)] {
        let mut request = VerifyRequest::default();
        request.against.push("mine.pnml".into());
        let host = Arc::new(MemoryHost::new(&[("mine.pnml", &*net)]));
        assert_eq!(ravel_api::verify(&file, &request, host).standing, standing);
    }
}

#[test]
fn random_nets_have_a_certificate_for_each_verdict() {
    let mut verdicts = [0; 2];
    for seed in 0..150 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let word = |rng: &mut fastrand::Rng, length| (0..length).map(|_| rng.char('a'..='d')).collect::<String>();
        let transitions: Vec<_> = (0..5).map(|at| [word(rng, 1 + at % 3), word(rng, 1 + at % 3)].join(">")).collect();
        let net = pnml(&word(rng, 3), &(transitions.join(" ") + " abcd>abcd"));
        let formula = [None, Some("EF (a > b && c = 1)"), Some("AG (d < 2 || fireable(t1))")][seed as usize % 3];
        let certified = certify(&net, formula);
        assert_eq!(accepted(&open(&certified)).verdict, Some(certified.report.verdict), "seed {seed}");
        verdicts[usize::from(certified.report.verdict == Verdict::Holds)] += 1;
    }
    assert!(verdicts.iter().all(|&count| count > 30), "{verdicts:?}");
}
