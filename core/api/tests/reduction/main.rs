//! Partial-order reduction: the same verdicts as without it, and refusals by name.

mod generate;
#[path = "../support/generating.rs"]
mod generating;

use std::sync::Arc;

use generate::{Hazard, system};
use ravel_api::report::{CheckRequest, Reduction, Report, Verdict, ViolationKind};
use ravel_api::{Check, MemoryHost};

const CASES: u64 = 250;

fn inputs(body: &str, config: &str) -> (CheckRequest, Arc<MemoryHost>) {
    let spec = format!("---- MODULE T ---- EXTENDS Integers, Sequences, FiniteSets, TLC\n{body}\n====");
    let mut request = CheckRequest::default();
    (request.spec, request.workers, request.reduce) = ("T.tla".into(), Some(1), true);
    (request, Arc::new(MemoryHost::new(&[("T.tla", &spec), ("T.cfg", config)])))
}

fn check_with(body: &str, config: &str, adjust: impl FnOnce(&mut CheckRequest)) -> Report {
    let (mut request, host) = inputs(body, config);
    adjust(&mut request);
    Check::new(request, host).finish()
}

fn answer(report: &Report) -> (Verdict, Option<ViolationKind>) {
    (report.verdict, report.violation.as_ref().map(|violation| violation.kind))
}

fn reduction(report: &Report) -> &Reduction {
    report.reduction.as_ref().expect("it was asked for")
}

/// The reports with and without reduction, which must have one answer. A trace that does not replay gives `unknown`.
#[track_caller]
fn both(body: &str, config: &str) -> (Report, Report) {
    let (reduced, full) = (check_with(body, config, |_| {}), check_with(body, config, |it| it.reduce = false));
    assert_eq!(answer(&reduced), answer(&full), "{body}\n{config}\n{:?}", (&reduced.reason, &full.diagnostics));
    assert!(reduction(&reduced).applied && full.reduction.is_none(), "{body}\n{:?}", full.diagnostics);
    if full.verdict == Verdict::Holds {
        // They include the actions that are never taken.
        assert_eq!(reduced.diagnostics, full.diagnostics, "{body}");
    }
    (reduced, full)
}

fn agree_on(hazard: Hazard, wrong: (Verdict, Option<ViolationKind>)) {
    let (mut holds, mut smaller, mut found, mut found_reduced) = (0, 0, 0, 0);
    for seed in 0..CASES {
        let (body, config) = system(seed, hazard);
        let (reduced, full) = both(&body, &config);
        if full.verdict == Verdict::Holds {
            assert!(reduced.stats.distinct <= full.stats.distinct, "{body}");
            holds += 1;
            smaller += u64::from(reduced.stats.distinct < full.stats.distinct);
        } else {
            assert_eq!(answer(&full), wrong, "{body}\n{:?}", full.diagnostics);
            found += 1;
            found_reduced += u64::from(reduction(&reduced).reduced_states > 0);
        }
    }
    let counts = format!("{smaller} of {holds} that hold and {found_reduced} of {found} others are reduced");
    assert!(holds * 10 > CASES && found * 10 > CASES, "{counts}");
    assert!(smaller * 2 > holds && found_reduced * 3 > found, "{counts}");
}

#[test]
fn random_systems_keep_their_false_invariants() {
    agree_on(Hazard::Invariant, (Verdict::Violated, Some(ViolationKind::Invariant)));
}

#[test]
fn random_systems_keep_their_deadlocks() {
    agree_on(Hazard::Deadlock, (Verdict::Violated, Some(ViolationKind::Deadlock)));
}

#[test]
fn random_systems_keep_their_failed_assertions() {
    agree_on(Hazard::Assertion, (Verdict::Violated, Some(ViolationKind::Assertion)));
}

#[test]
fn random_systems_keep_their_errors() {
    agree_on(Hazard::Error, (Verdict::Error, None));
}

#[test]
fn any_number_of_workers_gives_one_report() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(8).build().expect("a pool");
    for (seed, hazard) in (0..60).zip([Hazard::Invariant, Hazard::Deadlock, Hazard::Error].into_iter().cycle()) {
        // More initial states make levels that are wide enough to share.
        let (body, config) = system(seed, hazard);
        let body = body.replace("cell = <<0, 0, 0>>", "cell \\in [1..3 -> 0..1]");
        let [one, two, eight] = [1, 2, 8].map(|workers| {
            let mut report = pool.install(|| check_with(&body, &config, |it| it.workers = Some(workers)));
            report.stats.seconds = 0.0;
            report
        });
        assert!(one == two && one == eight, "{body}");
    }
}

#[test]
fn generated_code_gives_the_same_report() {
    for (seed, hazard) in (0..40).zip([Hazard::Invariant, Hazard::Deadlock, Hazard::Error].into_iter().cycle()) {
        let (body, config) = system(seed, hazard);
        let (request, host) = inputs(&body, &config);
        assert!(reduction(&generating::check_both_ways(request, &host)).applied);
    }
}

const COUNTERS: &str = "VARIABLE n\nInit == n = [p \\in 1..4 |-> 0]\n\
    Count(p) == n[p] < 3 /\\ n' = [n EXCEPT ![p] = @ + 1]\nNext == \\E p \\in 1..4 : Count(p)\n\
    Types == n \\in [1..4 -> 0..3]\n";
const SAFETY: &str = "INIT Init NEXT Next CHECK_DEADLOCK FALSE INVARIANT Types";

#[test]
fn independent_processes_run_in_one_order() {
    let (reduced, full) = both(COUNTERS, SAFETY);
    assert_eq!((reduced.stats.distinct, reduced.stats.generated, full.stats.distinct), (13, 13, 256));
    let expected = Reduction { applied: true, refused: Vec::new(), reduced_states: 9, skipped_successors: 18 };
    assert_eq!(reduction(&reduced), &expected);
}

#[test]
fn an_invariant_ties_together_only_what_it_reads() {
    let (reduced, _) = both(&format!("{COUNTERS}Good == n[3] + n[4] < 7"), &format!("{SAFETY} Good"));
    assert_eq!(reduced.stats.distinct, 6 + 16);
    let (reduced, _) = both(&format!("{COUNTERS}Good == n[4] - n[1] < 3"), &format!("{SAFETY} Good"));
    assert_eq!(reduced.verdict, Verdict::Violated);
}

#[test]
fn a_process_that_never_ends_hides_nothing() {
    for turn in ["x", "(x + 1) % 3", "x + 1"] {
        let body = format!(
            "VARIABLES x, y\nInit == x \\in 0..2 /\\ y = 0\nSpin == x' = {turn} /\\ UNCHANGED y\n\
             Work == y' = y + 1 /\\ UNCHANGED x\nNext == Spin \\/ Work\nSmall == y < 2"
        );
        let report = check_with(&body, "INIT Init NEXT Next INVARIANT Small", |it| it.max_states = Some(100_000));
        assert_eq!(report.verdict, Verdict::Violated, "{turn}");
    }
}

/// `Never` stays disabled whatever happens, and fails only if `Spoil` comes before `Close`.
#[test]
fn an_error_in_the_guard_of_a_disabled_action_is_found() {
    for (spoiled, guards) in [
        ("0", "open = TRUE /\\ 1 \\div x = 1"),
        ("\"text\"", "open = TRUE /\\ x = 1"),
        ("0", "(open => 1 \\div x = 1) /\\ open = FALSE"),
    ] {
        let body = format!(
            "VARIABLES open, x, z\nInit == open = TRUE /\\ x = 1 /\\ z = 0\n\
             Close == open = TRUE /\\ open' = FALSE /\\ UNCHANGED <<x, z>>\n\
             Spoil == z = 0 /\\ z' = 1 /\\ x' = {spoiled} /\\ UNCHANGED open\n\
             Never == {guards} /\\ z = 7 /\\ UNCHANGED <<open, x, z>>\nNext == Close \\/ Spoil \\/ Never"
        );
        assert_eq!(both(&body, "INIT Init NEXT Next CHECK_DEADLOCK FALSE").0.verdict, Verdict::Error);
    }
}

/// The invariant is false only if `Write` comes first, and the search prefers `Copy`.
#[test]
fn no_way_of_reading_a_place_is_overlooked() {
    let from = |value| format!("f' = [f EXCEPT !.a.out = {value}]");
    for (copy, good) in [
        (from("f.a.in"), "f.a.out = 0"),
        (from("Deep(f.a.out + 1)"), "f.a.out = 0"),
        (from("f[IF f.a.out = 0 THEN \"a\" ELSE \"b\"].in"), "f.a.out = 0"),
        (from("IF ENABLED (f.a.in = 1 /\\ done' = done) THEN 1 ELSE 0"), "f.a.out = 0"),
        ("\\E v \\in {f.a.in} : f' = [f EXCEPT !.a.out = v]".into(), "f.a.out = 0"),
        ("f' = [f EXCEPT !.a = LET old == @ IN [old EXCEPT !.out = old.in]]".into(), "f.a.out = 0"),
        (from("1") + " /\\ Assert(f'.a.in = 0, \"late\")", "TRUE"),
        (from("1"), "f.a \\in {[in |-> 0, out |-> 0], [in |-> 0, out |-> 1], [in |-> 1, out |-> 1]}"),
    ] {
        let body = format!(
            "VARIABLES f, done\nRECURSIVE Deep(_)\nDeep(n) == IF n = 0 THEN f.a.in ELSE Deep(n - 1)\n\
             Init == f = [a |-> [in |-> 0, out |-> 0]] /\\ done = FALSE\nCopy == ~done /\\ done' = TRUE /\\ {copy}\n\
             Write == f' = [f EXCEPT !.a.in = 1] /\\ UNCHANGED done\nNext == Copy \\/ Write\nGood == {good}"
        );
        assert_eq!(both(&body, "INIT Init NEXT Next INVARIANT Good").0.verdict, Verdict::Violated, "{copy}");
    }
}

#[test]
fn steps_without_a_name_take_part() {
    let spec = "Spec == Init /\\ [][Next \\/ (n[1] = 0 /\\ n[2] = 2 /\\ n' = [n EXCEPT ![1] = 9])]_n";
    let (reduced, _) = both(&format!("{COUNTERS}{spec}"), "SPECIFICATION Spec CHECK_DEADLOCK FALSE INVARIANT Types");
    assert_eq!(reduced.verdict, Verdict::Violated);
}

#[track_caller]
fn assert_refused(report: &Report, name: &str) {
    let warnings: Vec<_> = report.diagnostics.iter().filter(|it| it.code == "reduction-off").collect();
    assert!(matches!(warnings[..], [only] if only.message.contains(name)), "{name}: {:?}", report.diagnostics);
    let refused = vec![warnings[0].message.clone()];
    assert_eq!(reduction(report), &Reduction { applied: false, refused, reduced_states: 0, skipped_successors: 0 });
}

#[test]
fn a_formula_that_reduction_may_not_keep_is_named() {
    for (keyword, definition, kind) in [
        ("PROPERTY", "[]<>(n[1] >= 0)", "temporal property Extra"),
        ("PROPERTY", "[][n'[1] >= n[1]]_n", "action property Extra"),
        ("CONSTRAINT", "n[1] < 9", "CONSTRAINT Extra"),
        ("ACTION_CONSTRAINT", "n'[1] < 9", "ACTION_CONSTRAINT Extra"),
        ("VIEW", "n", "VIEW Extra"),
        ("CONSTANTS a = a b = b SYMMETRY", "Permutations({a, b})", "SYMMETRY Extra"),
        ("_POSSIBLE", "n[1] = 1", "_POSSIBLE predicate Extra"),
        ("POSTCONDITION", "TLCGet(\"distinct\") = 256", "POSTCONDITION Extra"),
        ("INVARIANT", "TLCGet(\"level\") < 99", "Extra has effects"),
        ("INVARIANT", "n[1] < 9 \\/ PrintT(n)", "Extra has effects"),
    ] {
        let constants = if keyword.ends_with("SYMMETRY") { "CONSTANTS a, b\n" } else { "" };
        let body = format!("{constants}{COUNTERS}Extra == {definition}");
        let report = check_with(&body, &format!("{SAFETY} {keyword} Extra"), |_| {});
        assert_refused(&report, kind);
        assert_eq!((report.verdict, report.stats.distinct), (Verdict::Holds, 256), "{kind}");
    }
    let draws = COUNTERS.replace("@ + 1", "@ + RandomElement({1})");
    assert_refused(&check_with(&draws, SAFETY, |_| {}), "Next has effects");
}

#[test]
fn a_feature_that_needs_every_state_is_named() {
    assert_refused(&check_with(COUNTERS, SAFETY, |it| it.coverage = true), "--coverage");
    let walk = |request: &mut CheckRequest| request.simulation.insert(Default::default()).walks = Some(1);
    assert_refused(&check_with(COUNTERS, SAFETY, walk), "simulation");
}

#[cfg(feature = "certificates")]
#[test]
fn a_certificate_has_every_state() {
    use ravel_api::{Budget, Certify, Step};

    let (request, host) = inputs(COUNTERS, SAFETY);
    let Step::Done(certified) = Certify::new(request, host).run(Budget { seconds: f64::INFINITY }) else {
        panic!("it has all the time that it needs")
    };
    assert_refused(&certified.report, "certificate");
    assert!(certified.report.stats.distinct == 256 && certified.file.is_some());
}

// Limit: Ground actions and conjuncts of invariants under `--reduce`
#[test]
fn too_many_ground_actions_are_refused() {
    let body = "VARIABLE x\nInit == x = 0\nSet(v) == x' = v\nRow(i) == \\E j \\in 1..66 : Set((i + j) % 2)\n\
        Block(k) == \\E i \\in 1..33 : Row(i + k)\nNext == Block(0) \\/ Block(1)";
    let report = check_with(body, "INIT Init NEXT Next", |_| {});
    assert_refused(&report, "over 4096 ground actions");
    assert_eq!(report.verdict, Verdict::Holds);
}
