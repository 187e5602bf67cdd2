//! Evidence about random nets, true and forged, against plain enumeration.

use std::collections::BTreeSet;
use std::sync::Arc;

use fastrand::Rng;
use ravel_base::{MemoryHost, Meter, Sources, Stop};
use ravel_certificate::petri::{FORMULA, Level, write_markings, write_refutation, write_run};
use ravel_certificate::{Certificate, Kind, Origin, Refusal, Source, verify};
use ravel_petri_equation::{Equation, Solution};
use ravel_petri_net::refutation::{Bound, Lemma, Quantity, Reason, Refutation};
use ravel_petri_net::{Net, Predicate, Run, Sum, Transition, parse_formula, read_net};
use ravel_report::Verdict;

type Markings = BTreeSet<Vec<i64>>;

fn meter() -> Arc<Meter> {
    Meter::new(Arc::new(MemoryHost::default()), None, Some(1 << 26))
}

fn random_transition(rng: &mut Rng, places: u32, heaviest: i64) -> Transition {
    let count = rng.usize(1..3);
    let mut arcs = || Sum::new((0..count).map(|_| (rng.u32(..places), rng.i64(1..=heaviest)))).0;
    Transition { takes: arcs(), gives: arcs() }
}

fn random_condition(rng: &mut Rng, places: u32, depth: u32) -> String {
    if depth > 0 && rng.u8(..4) > 0 {
        let parts: Vec<_> = (0..rng.usize(2..4)).map(|_| random_condition(rng, places, depth - 1)).collect();
        return format!("({})", parts.join([" || ", " && "][depth as usize % 2]));
    }
    let (one, other, relation) = (rng.u32(..places), rng.u32(..places), ["<", ">", "="][rng.usize(..3)]);
    match rng.u8(..8) {
        0 => "deadlock".into(),
        1 => "!fireable(t0)".into(),
        2..5 => format!("p{one} {relation} {}", rng.u8(..3)),
        _ => format!("{} * p{one} {relation} p{other} + {}", rng.u8(1..3), rng.u8(..3)),
    }
}

/// A net, and a formula unless the question is deadlock.
#[derive(Clone)]
struct Case {
    net: Net,
    formula: Option<String>,
}

impl Case {
    fn random(rng: &mut Rng) -> Case {
        let (places, heaviest) = (rng.u32(2..7), [1, 1, 2, 3][rng.usize(..4)]);
        let transitions = (0..rng.usize(1..8)).map(|_| random_transition(rng, places, heaviest)).collect();
        let initial = (0..places).map(|_| rng.i64(0..=2 * heaviest) * rng.i64(0..2)).collect();
        let depth = rng.u32(..4);
        let formula = (rng.u8(..5) > 0).then(|| format!("AG !({})", random_condition(rng, places, depth)));
        Case { net: Net { initial, transitions }, formula }
    }

    /// The same question about a slightly different net.
    fn variant(&self, rng: &mut Rng) -> Case {
        let (mut case, places) = (self.clone(), self.net.places());
        let at = rng.usize(..self.net.transitions.len());
        match rng.u8(..3) {
            0 => case.net.initial[rng.usize(..places)] = rng.i64(0..4),
            1 => case.net.transitions[at].gives = random_transition(rng, places as u32, 2).gives,
            _ => case.net.transitions.push(random_transition(rng, places as u32, 2)),
        }
        case
    }

    fn pnml(&self) -> String {
        let mut text = String::from(r#"<pnml><net id="n" type="http://www.pnml.org/version-2009/grammar/ptnet">"#);
        for (at, tokens) in self.net.initial.iter().enumerate() {
            text += &format!(r#"<place id="p{at}"><initialMarking><text>{tokens}</text></initialMarking></place>"#);
        }
        for (at, transition) in self.net.transitions.iter().enumerate() {
            text += &format!(r#"<transition id="t{at}"/>"#);
            let takes = transition.takes.iter().map(|arc| (format!("p{}", arc.0), format!("t{at}"), arc.1));
            let gives = transition.gives.iter().map(|arc| (format!("t{at}"), format!("p{}", arc.0), arc.1));
            for (from, to, weight) in takes.chain(gives) {
                text += &format!(r#"<arc id="{from}{to}" source="{from}" target="{to}">"#);
                text += &format!("<inscription><text>{weight}</text></inscription></arc>");
            }
        }
        text + "</net></pnml>"
    }

    fn target(&self) -> Predicate {
        let Some(text) = &self.formula else { return Predicate::dead(&self.net) };
        let mut sources = Sources::default();
        let (net, formula) = (sources.add("n", self.pnml().as_bytes()), sources.add("f", text.as_bytes()));
        let model = read_net(&sources, net, &meter()).unwrap();
        parse_formula(&sources, formula, &model).unwrap().reachability(&model.net).unwrap().0
    }

    fn successors<'a>(&'a self, marking: &'a [i64]) -> impl Iterator<Item = (u32, Vec<i64>)> + 'a {
        self.net.transitions.iter().zip(0..).filter(|it| it.0.is_enabled(marking)).map(|(transition, at)| {
            let mut next = marking.to_vec();
            transition.fire(&mut next);
            (at, next)
        })
    }

    /// The reachable markings, or about 200 of them.
    fn markings(&self) -> Markings {
        let (mut seen, mut pending) = (Markings::from([self.net.initial.clone()]), vec![self.net.initial.clone()]);
        while let Some(marking) = pending.pop().filter(|_| seen.len() < 200) {
            pending.extend(self.successors(&marking).map(|next| next.1).filter(|next| seen.insert(next.clone())));
        }
        seen
    }

    fn random_run(&self, rng: &mut Rng) -> (Vec<u32>, Vec<i64>) {
        let (mut firings, mut marking) = (Vec::new(), self.net.initial.clone());
        for _ in 0..rng.usize(..8) {
            let Some((firing, next)) = rng.choice(self.successors(&marking).collect::<Vec<_>>()) else { break };
            firings.push(firing);
            marking = next;
        }
        (firings, marking)
    }

    fn certificate(&self, kind: Kind, evidence: Vec<u8>) -> Certificate {
        let sources = vec![Source { path: "n.pnml".into(), origin: Origin::File, bytes: self.pnml().into() }];
        let options = self.formula.iter().map(|text| (FORMULA.into(), text.clone())).collect();
        Certificate { kind, sources, options, evidence }
    }

    fn verify(&self, kind: Kind, evidence: Vec<u8>) -> Result<Verdict, Refusal> {
        verify(&self.certificate(kind, evidence), &meter(), 1).map(|proved| proved.verdict)
    }

    fn refutation(&self) -> Option<Refutation> {
        match Equation::new(&self.net).solve(&self.target(), 1_000_000) {
            Solution::Impossible(proof) => Some(proof),
            _ => None,
        }
    }
}

/// As a tree, with the places in a random order.
fn diagram(rng: &mut Rng, places: usize, markings: &Markings) -> Vec<u8> {
    let mut order: Vec<u32> = (0..places as u32).collect();
    rng.shuffle(&mut order);
    let paths: Markings = markings.iter().map(|it| order.iter().map(|&place| it[place as usize]).collect()).collect();
    let level = |depth: usize| -> Level {
        let prefixes: BTreeSet<_> = paths.iter().map(|path| &path[..=depth]).collect();
        let edges: Vec<_> = prefixes.into_iter().zip(0..).collect();
        let edge = |&(prefix, at): &(&[i64], u32)| (prefix[depth], if depth + 1 == places { 0 } else { at });
        edges.chunk_by(|a, b| a.0[..depth] == b.0[..depth]).map(|node| node.iter().map(edge).collect()).collect()
    };
    write_markings(&order, &(0..places).map(level).collect::<Vec<_>>())
}

#[test]
fn every_refutation_is_accepted_and_none_for_a_net_that_reaches_the_target() {
    let (mut reasons, mut forgeries) = (std::collections::HashSet::new(), 0);
    for seed in 0..3000 {
        let rng = &mut Rng::with_seed(seed);
        let case = Case::random(rng);
        let Some(proof) = case.refutation() else { continue };
        reasons.extend(proof.lemmas.iter().map(|lemma| std::mem::discriminant(&lemma.reason)));
        let evidence = write_refutation(&proof);
        assert_eq!(case.verify(Kind::NetRefutation, evidence.clone()), Ok(Verdict::Holds), "seed {seed}");
        for variant in (0..8).map(|_| case.variant(rng)).collect::<Vec<_>>() {
            let target = variant.target();
            if variant.markings().iter().any(|marking| target.holds(marking)) {
                let mut changed = evidence.clone();
                changed[rng.usize(..evidence.len())] = rng.u8(..8);
                assert!(variant.verify(Kind::NetRefutation, evidence.clone()).is_err(), "seed {seed}");
                assert!(variant.verify(Kind::NetRefutation, changed).is_err(), "seed {seed}");
                forgeries += 1;
            }
        }
    }
    assert!(reasons.len() == 7 && forgeries > 500, "{} kinds of reason, {forgeries} forgeries", reasons.len());
}

#[test]
fn a_lemma_that_passes_is_true_of_every_run() {
    let mut passed = [0; 3];
    for seed in 0..20_000 {
        let rng = &mut Rng::with_seed(seed);
        let case = Case { formula: None, ..Case::random(rng) };
        let (places, transitions) = (case.net.places() as u32, case.net.transitions.len() as u32);
        let sum = Sum::new((0..3).map(|_| (rng.u32(..places), rng.i64(-1..3))));
        let (place, fired, kind) = (Quantity::Place(rng.u32(..places)), rng.u32(..transitions), rng.usize(..3));
        let mut bound = |quantity| [Bound::AtMost, Bound::AtLeast][rng.usize(..2)](quantity, rng.i64(0..3));
        let mut cases = vec![bound(Quantity::Sum(0)), bound(place)];
        let reason = match kind {
            0 => Reason::Linear(vec![(Quantity::Sum(0), rng.i64(-2..3)), (place, rng.i64(-2..3))]),
            1 => Reason::Trap([Quantity::Sum(0), place][rng.usize(..2)]),
            _ => {
                cases = (0..transitions).map(|at| bound(Quantity::Firings(at))).collect();
                Reason::Siphon(fired, sum.0.iter().map(|term| term.0).collect())
            }
        };
        let proof = Refutation { sums: vec![sum.clone()], lemmas: vec![Lemma { cases: cases.clone(), reason }] };
        let Err(Refusal::Unproved(why)) = case.verify(Kind::NetRefutation, write_refutation(&proof)) else {
            panic!("seed {seed}")
        };
        if !why.contains("do not end in a contradiction") {
            continue;
        }
        passed[kind] += 1;
        for _ in 0..20 {
            let (firings, marking) = case.random_run(rng);
            let value = |quantity| match quantity {
                Quantity::Place(at) => marking[at as usize],
                Quantity::Firings(at) => firings.iter().filter(|&&firing| firing == at).count() as i64,
                _ => sum.value(&marking),
            };
            let holds = |case: &Bound| match *case {
                Bound::AtMost(quantity, most) => value(quantity) <= most,
                Bound::AtLeast(quantity, least) => value(quantity) >= least,
            };
            assert!(cases.iter().any(holds), "seed {seed}");
        }
    }
    assert!(passed.iter().all(|&count| count > 100), "{passed:?}");
}

#[test]
fn a_set_is_accepted_just_if_it_is_closed_and_misses_the_target() {
    let mut outcomes = [0; 4];
    for seed in 0..4000 {
        let rng = &mut Rng::with_seed(seed);
        let case = Case::random(rng);
        let (mut set, target) = (case.markings(), case.target());
        match rng.u8(..4) {
            0 => drop(set.remove(&rng.choice(&set).unwrap().clone())),
            1 => set.extend(case.variant(rng).markings()),
            _ => {}
        }
        let flaws = [
            (!set.contains(&case.net.initial), "lacks the initial"),
            (set.iter().any(|marking| case.successors(marking).any(|next| !set.contains(&next.1))), "leads out"),
            (set.iter().any(|marking| target.holds(marking)), "to rule out"),
        ];
        let flaw = flaws.iter().position(|flaw| flaw.0);
        outcomes[flaw.unwrap_or(3)] += 1;
        let mut evidence = diagram(rng, case.net.places(), &set);
        match (case.verify(Kind::NetMarkings, evidence.clone()), flaw) {
            (Ok(Verdict::Holds), None) => {}
            (Err(Refusal::Unproved(why)), Some(flaw)) if why.contains(flaws[flaw].1) => {}
            other => panic!("seed {seed}: {other:?}"),
        }
        let at = rng.usize(..evidence.len());
        evidence[at] = rng.u8(..6);
        let reached = case.markings().iter().any(|marking| target.holds(marking));
        assert!(!(case.verify(Kind::NetMarkings, evidence).is_ok() && reached), "seed {seed}");
    }
    assert!(outcomes.iter().all(|&count| count > 200), "{outcomes:?}");
}

#[test]
fn a_run_is_accepted_just_if_it_can_fire_and_ends_in_the_target() {
    let mut accepted = 0;
    for seed in 0..2000 {
        let rng = &mut Rng::with_seed(seed);
        let case = Case::random(rng);
        let (mut firings, marking) = case.random_run(rng);
        let extra = rng.u32(..=case.net.transitions.len() as u32);
        let forged = rng.bool() && case.successors(&marking).all(|next| next.0 != extra);
        firings.extend(forged.then_some(extra));
        let verdict = case.verify(Kind::NetRun, write_run(&Run { firings, loop_start: None })).ok();
        assert_eq!(verdict, (!forged && case.target().holds(&marking)).then_some(Verdict::Violated), "seed {seed}");
        accepted += u32::from(verdict.is_some());
    }
    assert!(accepted > 200, "{accepted}");
}

/// One token goes round.
fn ring(places: u32) -> Case {
    let transitions = (0..places).map(|at| Transition { takes: vec![(at, 1)], gives: vec![((at + 1) % places, 1)] });
    let initial = (0..places).map(|place| i64::from(place == 0)).collect();
    Case { net: Net { initial, transitions: transitions.collect() }, formula: None }
}

#[test]
fn a_lasso_must_close_and_violate_its_formula() {
    let verdict = |formula: &str, firings: &[u32], loop_start| {
        let case = Case { formula: Some(formula.into()), ..ring(2) };
        case.verify(Kind::NetRun, write_run(&Run { firings: firings.to_vec(), loop_start })).ok()
    };
    assert_eq!(verdict("F G p0 = 1", &[0, 1], Some(0)), Some(Verdict::Violated));
    assert_eq!(verdict("G F p0 = 1", &[0, 1], Some(0)), None);
    assert_eq!(verdict("G F p0 = 1", &[0], Some(0)), None);
    assert_eq!(verdict("G F p0 = 1", &[0], Some(1)), None);
    assert_eq!(verdict("F G p0 = 1", &[0, 1], None), None);
}

#[test]
fn a_deep_diagram_needs_little_stack_and_keeps_to_the_meter() {
    const PLACES: u32 = 5000;
    // Node 0 has not passed the token yet, and node 1 has.
    let mut levels = vec![vec![vec![(0, 0), (1, 1)], vec![(0, 1)]]; PLACES as usize - 1];
    levels.push(vec![vec![(1, 0)], vec![(0, 0)]]);
    let evidence = write_markings(&(0..PLACES).collect::<Vec<_>>(), &levels);
    let case = Case { formula: Some("AG p0 + p4999 < 2".into()), ..ring(PLACES) };
    let certificate = case.certificate(Kind::NetMarkings, evidence);
    let check = move || {
        let within = |seconds, memory| {
            let meter = Meter::new(Arc::new(MemoryHost::default()), seconds, memory);
            verify(&certificate, &meter, 1).map(|proved| proved.verdict)
        };
        assert_eq!(within(None, None), Ok(Verdict::Holds));
        assert_eq!(within(None, Some(1 << 20)), Err(Refusal::Stopped(Stop::Memory)));
        assert_eq!(within(Some(-1.0), None), Err(Refusal::Stopped(Stop::Time)));
    };
    std::thread::Builder::new().stack_size(128 << 10).spawn(check).unwrap().join().unwrap();
}

// Limit: Numbers in the arithmetic of a lemma about a net
#[test]
fn extreme_numbers_and_strange_options_are_refused() {
    let mut case = ring(2);
    case.net.transitions[0].gives[0].1 = 1 << 40;
    let huge = Sum(vec![(0, i64::MIN), (1, i64::MAX)]);
    let cases = vec![Bound::AtLeast(Quantity::Sum(0), i64::MIN), Bound::AtMost(Quantity::Sum(0), i64::MAX)];
    let lemmas = vec![Lemma { cases, reason: Reason::Linear(vec![(Quantity::Sum(0), i64::MIN)]) }];
    let evidence = write_refutation(&Refutation { sums: vec![huge], lemmas });
    assert!(matches!(case.verify(Kind::NetRefutation, evidence), Err(Refusal::Undecided(_))));

    let circular = Refutation { sums: vec![], lemmas: vec![Lemma { cases: vec![], reason: Reason::Chain(vec![0]) }] };
    assert!(matches!(case.verify(Kind::NetRefutation, write_refutation(&circular)), Err(Refusal::Malformed(_))));
    let twice = write_markings(&[0, 0], &[vec![vec![(1, 0)]], vec![vec![(1, 0)]]]);
    assert!(matches!(case.verify(Kind::NetMarkings, twice), Err(Refusal::Malformed(_))));

    let mut certificate = ring(2).certificate(Kind::NetRefutation, write_refutation(&ring(2).refutation().unwrap()));
    assert!(verify(&certificate, &meter(), 1).is_ok());
    certificate.options.push((FORMULA.into(), "AG EF p0 = 1".into()));
    assert!(matches!(verify(&certificate, &meter(), 1), Err(Refusal::Unproved(_))));
    certificate.options[0].0 = "property".into();
    assert!(matches!(verify(&certificate, &meter(), 1), Err(Refusal::Malformed(_))));
}

// Limit: Arcs and tokens read to confirm a run of a net against its formula
#[test]
fn a_long_run_with_a_long_formula_is_undecided() {
    let parts: Vec<_> = (0..1000).map(|tokens| format!("F G p0 = {tokens}")).collect();
    let case = Case { formula: Some(format!("A ({})", parts.join(" || "))), ..ring(2) };
    let confirm = |laps| {
        let evidence = write_run(&Run { firings: [0, 1].repeat(laps), loop_start: Some(0) });
        let unlimited = Meter::new(Arc::new(MemoryHost::default()), None, None);
        verify(&case.certificate(Kind::NetRun, evidence), &unlimited, 1).map(|proved| proved.verdict)
    };
    assert_eq!(confirm(1), Ok(Verdict::Violated));
    assert_eq!(confirm(200_000), Err(Refusal::Undecided("its run is too long to confirm against its formula".into())));
}
