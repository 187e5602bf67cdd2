//! What `prove` answers, and that no bound is ever a silent cut-off.

#![cfg(feature = "certificates")]

use std::sync::Arc;

use ravel_api::report::{CheckRequest, DomainOrigin, Report, Standing, Verdict, VerifyRequest, ViolationKind};
use ravel_api::{Certified, Check, MemoryHost, Prove};

const HOOKED: &str = "---- MODULE Hooked ----\nVARIABLE y\nH == TRUE\nE == ENABLED (y' = 2 /\\ H)\n====";

/// `body` starts on line 3.
fn subject(body: &str, config: &str) -> (CheckRequest, Arc<MemoryHost>) {
    let spec = format!("---- MODULE T ----\nEXTENDS Integers, Sequences, FiniteSets, FiniteSetsExt, TLC\n{body}\n====");
    let mut request = CheckRequest::default();
    (request.spec, request.workers) = ("T.tla".into(), Some(1));
    let config = format!("INIT Init NEXT Next {config}");
    (request, Arc::new(MemoryHost::new(&[("T.tla", &spec), ("T.cfg", &config), ("Hooked.tla", HOOKED)])))
}

fn prove(body: &str, config: &str) -> Report {
    let (request, host) = subject(body, config);
    let Certified { report, file } = Prove::new(request, host.clone()).finish();
    if report.verdict == Verdict::Holds {
        let verification = ravel_api::verify(&file.expect("a certificate"), &VerifyRequest::default(), host);
        assert_eq!((verification.standing, verification.verdict), (Standing::Accepted, Some(Verdict::Holds)));
    }
    report
}

#[track_caller]
fn assert_holds(body: &str, config: &str) -> Report {
    let report = prove(body, config);
    assert_eq!(report.verdict, Verdict::Holds, "{:?} {:?}", report.reason, report.diagnostics);
    report
}

/// Gives the text of the trace's last state.
#[track_caller]
fn assert_violated(body: &str, config: &str, kind: ViolationKind) -> String {
    let report = prove(body, config);
    assert_eq!(report.violation.map(|violation| violation.kind), Some(kind), "{:?}", report.reason);
    report.trace.and_then(|mut trace| trace.states.pop()).map_or(String::new(), |state| state.meta.text.join(", "))
}

#[track_caller]
fn assert_unknown(body: &str, config: &str, words: &str) {
    let report = prove(body, config);
    let reason = report.reason.unwrap_or_default();
    assert!(report.verdict == Verdict::Unknown && reason.contains(words), "{:?}: {reason}", report.verdict);
}

const COUNTER: &str = "VARIABLE n\nInit == n = 0\nNext == n < 9 /\\ n' = n + 1\n";

#[test]
fn each_kind_of_violation_has_a_trace() {
    let with = |more: &str| format!("{COUNTER}{more}");
    assert_eq!(assert_violated(&with("Low == n < 7"), "INVARIANT Low", ViolationKind::Invariant), "7");
    assert_eq!(assert_violated(COUNTER, "", ViolationKind::Deadlock), "9");
    assert_eq!(assert_violated(&with("P == [][n' # 4]_n"), "PROPERTY P", ViolationKind::ActionProperty), "4");
    assert_eq!(assert_violated(&with("P == n = 1"), "PROPERTY P", ViolationKind::ActionProperty), "0");
    assert_eq!(assert_violated(&with("A == Assert(n # 5, \"no\")"), "INVARIANT A", ViolationKind::Assertion), "5");
    assert_violated(&with("ASSUME 1 > 2"), "", ViolationKind::Assumption);
}

#[test]
fn an_evaluation_error_is_found_and_placed() {
    for failing in [
        "10 \\div (n - 6) < 99",
        "<<1, 2, 3, 4, 5, 6>>[n + 1] > 0",
        "n = 6 => n = \"six\"",
        "n = CHOOSE k \\in 0..5 : k = n",
    ] {
        let report = prove(&format!("VARIABLE n\nInit == n = 0\nNext == ({failing}) /\\ n' = (n + 1) % 9"), "");
        assert_eq!(report.verdict, Verdict::Error, "{failing}: {:?}", report.reason);
        assert_eq!(report.diagnostics[0].location.as_ref().map(|place| place.line), Some(5));
        assert_eq!(report.trace.map(|trace| trace.states.len()), Some(7));
    }
}

#[test]
fn an_error_that_no_run_reaches_is_none() {
    assert_holds("VARIABLE n\nInit == n = 0\nNext == n' = (n + 2) % 6 /\\ 1 \\div (n - 3) < 2", "");
}

/// No sample comes upon the one key that opens it.
const LOCK: &str = "VARIABLES key, log\nInit == key \\in [1..8 -> 0..9] /\\ log = <<>>\n\
    IsRight == key = [at \\in 1..8 |-> 9 - at]\n";

#[test]
fn a_run_that_leaves_the_domains_widens_them() {
    let body = format!("{LOCK}Next == IsRight /\\ Len(log) < 9 /\\ log' = Append(log, 1) /\\ UNCHANGED key\n");
    let config = "INVARIANT Short CHECK_DEADLOCK FALSE";
    let last = assert_violated(&format!("{body}Short == Len(log) < 8"), config, ViolationKind::Invariant);
    assert!(last.ends_with("<<1, 1, 1, 1, 1, 1, 1, 1>>"), "{last}");
    let proof = assert_holds(&format!("{body}Short == Len(log) < 10"), config).proof.unwrap();
    assert!(proof.widenings > 0 && proof.domains[1].origin == DomainOrigin::Assumed, "{proof:?}");
}

#[test]
fn a_type_invariant_that_is_too_narrow_is_violated() {
    let body = format!("{LOCK}Next == IsRight /\\ log' = <<1>> /\\ UNCHANGED key\nTypeOK == log \\in {{<<>>}}");
    assert_violated(&body, "INVARIANT TypeOK CHECK_DEADLOCK FALSE", ViolationKind::Invariant);
}

#[test]
fn a_variable_may_have_any_integer_that_there_is() {
    let body =
        "VARIABLE s\nInit == s = 1\nNext == s' = IF s < 4000000000000000000 THEN 2 * s ELSE s\nPositive == s > 0";
    assert_holds(body, "INVARIANT Positive");
}

#[test]
fn a_variable_without_a_bound_is_unknown() {
    for (first, next) in [("0", "s + 1"), ("<<>>", "Append(s, 1)")] {
        let body = format!("VARIABLE s\nInit == s = {first}\nNext == s' = {next}");
        assert_unknown(&body, "", "no finite domain was found for s");
    }
}

#[test]
fn a_spec_without_a_bound_can_still_be_violated() {
    let body = "VARIABLES q, n\nInit == q = <<>> /\\ n = 0\nNext == \\E k \\in 1..3 : q' = Append(q, k) /\\ n' = n + k\nOdd == q # <<3, 1, 2, 2>>";
    assert_eq!(assert_violated(body, "INVARIANT Odd", ViolationKind::Invariant), "<<3, 1, 2, 2>>, 8");
}

#[test]
fn a_far_bound_is_taken_from_the_spec() {
    assert_holds(
        "VARIABLE n\nInit == n = 0\nNext == n' = IF n < 1000000 THEN n + 1 ELSE 0\nLow == n # -1",
        "INVARIANT Low",
    );
}

#[test]
fn a_proof_without_an_initial_state_warns() {
    let report = assert_holds("VARIABLE n\nInit == n \\in {}\nNext == n' = n\nNever == FALSE", "INVARIANT Never");
    assert_eq!(report.diagnostics.iter().map(|warning| &*warning.code).collect::<Vec<_>>(), ["no-initial-state"]);
}

#[test]
fn a_recursion_is_followed_as_deep_as_a_run_needs() {
    let body = "VARIABLE n\nRECURSIVE Sum(_)\nSum(k) == IF k = 0 THEN 0 ELSE k + Sum(k - 1)\nInit == n \\in 0..30\nNext == UNCHANGED n\n";
    assert_holds(&format!("{body}Gauss == 2 * Sum(n) = n * (n + 1)"), "INVARIANT Gauss");
    assert_eq!(assert_violated(&format!("{body}Odd == Sum(n) # 435"), "INVARIANT Odd", ViolationKind::Invariant), "29");
}

#[test]
fn a_state_that_is_cut_off_is_checked_but_not_explored() {
    let body = "VARIABLE n\nInit == n = 0\nNext == n' = n + 1\nSmall == n < 5\nNotFive == n # 5\nNotSix == n # 6";
    assert_eq!(assert_violated(body, "CONSTRAINT Small INVARIANT NotFive", ViolationKind::Invariant), "5");
    assert_holds(body, "CONSTRAINT Small INVARIANT NotSix");
}

#[test]
fn wide_integers_are_exact() {
    let body = "VARIABLES a, b\nInit == a \\in -300..300 /\\ b \\in (-5..5) \\ {0}\nNext == UNCHANGED <<a, b>>\n";
    let laws = "Laws == (b > 0 => a = (a \\div b) * b + (a % b) /\\ a % b \\in 0..(b - 1)) /\\ a \\div b = (-a) \\div (-b) /\\ a - a = 0";
    assert_holds(&format!("{body}{laws}"), "INVARIANT Laws");
    let rare = format!("{body}Rare == a * b # -1337 + 146 + 3 \\/ a \\div b # -75");
    assert_eq!(assert_violated(&rare, "INVARIANT Rare", ViolationKind::Invariant), "297, -4");
    let huge = "VARIABLE a\nInit == a \\in 0..4000000000\nNext == UNCHANGED a\nSquare == a * a >= 0";
    assert_eq!(prove(huge, "INVARIANT Square").verdict, Verdict::Error);
}

#[test]
fn folds_and_counts_work_on_any_subset() {
    let body = "VARIABLE s\nInit == s \\in SUBSET (1..7)\nNext == \\E k \\in 1..7 : s' = s \\cup {k}\n\
        Bounded == SumSet(s) >= Cardinality(s) /\\ (s # {} => Max(s) \\in s)\nRare == SumSet(s) # 27";
    assert_holds(body, "INVARIANT Bounded");
    assert_eq!(assert_violated(body, "INVARIANT Rare", ViolationKind::Invariant), "{2, 3, 4, 5, 6, 7}");
}

#[test]
fn a_choice_among_many_subsets_is_not_listed() {
    let body =
        "VARIABLE s\nInit == s = {}\nNext == \\E t \\in SUBSET (1..40) : 7 \\notin t /\\ s' = t\nLucky == 7 \\notin s";
    assert_holds(body, "INVARIANT Lucky");
}

#[test]
fn an_action_may_be_a_value_of_a_function() {
    let body = "VARIABLE n\nAdd[k \\in 1..2] == n' = (n + 2 * k) % 8\nInit == n = 0\nNext == \\E k \\in 1..2 : Add[k]\nEven == n % 2 = 0";
    assert_holds(body, "INVARIANT Even");
}

#[test]
fn what_cannot_be_encoded_is_named() {
    let with = |more: &str| format!("{COUNTER}Odd == {more}");
    assert_unknown(&with("TLCGet(\"level\") < 99"), "INVARIANT Odd", "`TLCGet(\"level\")` (T.tla:6)");
    assert_unknown(&with("\\E s \\in SUBSET (1..30) : n \\notin s"), "INVARIANT Odd", "`SUBSET (1..30)` (T.tla:6)");
    let rule = with("[[k \\in Nat |-> 0] EXCEPT ![1] = 2][n] < 3");
    assert_unknown(&rule, "INVARIANT Odd CHECK_DEADLOCK FALSE", "(T.tla:6) cannot be encoded");
}

#[test]
fn the_variables_of_an_instance_are_not_taken_for_what_they_stand_for() {
    let spec = |inner: &str, with: &str, outer: &str| {
        let module = format!("---- MODULE Inner ----\nVARIABLES y, z\n{inner}\n====");
        format!("{module}\nVARIABLES a, b\nI == INSTANCE Inner WITH {with}\nInit == a = 0 /\\ b = 0\n{outer}")
    };
    let (apart, still) = ("y <- a, z <- b", "Next == UNCHANGED <<a, b>>\n");
    let (composed, low) = ("A(v) == (y' = 1 /\\ v' = 2 /\\ z' = 2) \\cdot (y' = y + z)", "/\\ b' = b\nInv == a # 3");
    let hooked = format!("{still}J == INSTANCE Hooked WITH y <- a\nG == a' = 1\nInv == ~J!E");
    for (body, config) in [
        (spec("A == (y' = 1 /\\ z' = 2) \\cdot (y' = y + z)", "y <- a, z <- a", &format!("Next == I!A {low}")), ""),
        (spec(composed, apart, &format!("Next == I!A(a) {low}")), ""),
        (spec("E(v) == ENABLED (v' = 1 /\\ y' = 2)", apart, &format!("{still}Inv == ~I!E(a)")), ""),
        (spec("", apart, &hooked), "CONSTANT H <- [Hooked]G"),
    ] {
        let config = format!("INVARIANT Inv CHECK_DEADLOCK FALSE {config}");
        let ((request, host), report) = (subject(&body, &config), prove(&body, &config));
        assert_eq!(Check::new(request, host).finish().verdict, Verdict::Violated, "{body}");
        let is_named = report.reason.is_some_and(|reason| reason.contains("in their own right"));
        assert!(is_named || report.verdict == Verdict::Violated, "{body}");
    }
    assert_holds(&spec("E == ENABLED (y' = 2 /\\ z' = y)", apart, &format!("{still}Inv == I!E")), "INVARIANT Inv");
}

// Limit: Parts of one value, counting a shared part at each use
#[test]
fn a_value_that_doubles_is_refused_at_once() {
    for (double, first) in [("<<a, a>>", "n"), ("<<a, a>>", "0"), ("{<<a, a>>}", "0"), ("[k \\in 1..99 |-> a]", "0")] {
        let huge = format!("FoldSet(LAMBDA e, a : {double}, {first}, 1..45)");
        assert_unknown(&format!("{COUNTER}Odd == n = 5 => {{{huge}}} = {{{huge}}}"), "INVARIANT Odd", "too many parts");
    }
}

#[test]
fn a_temporal_property_is_never_said_to_hold() {
    assert_unknown(
        &format!("{COUNTER}Live == <>(n = 99)"),
        "PROPERTY Live CHECK_DEADLOCK FALSE",
        "temporal property Live",
    );
}

#[test]
fn a_depth_finds_just_the_violations_within_it() {
    for (more, config) in [("Low == n < 4", "INVARIANT Low"), ("Low == [][n' < 4]_n", "PROPERTY Low")] {
        let verdict = |depth| {
            let (mut request, host) = subject(&format!("{COUNTER}{more}"), config);
            request.depth = Some(depth);
            Prove::new(request, host).finish().report.verdict
        };
        assert_eq!(
            [0, 3, 4, 50].map(verdict),
            [Verdict::Unknown, Verdict::Unknown, Verdict::Violated, Verdict::Violated]
        );
    }
    let (mut request, host) = subject(COUNTER, "CHECK_DEADLOCK FALSE");
    request.depth = Some(50);
    assert_eq!(Prove::new(request, host).finish().report.verdict, Verdict::Unknown);
}

#[test]
fn a_search_at_its_limit_says_whether_a_proof_applies() {
    let advice = |more: &str, config: &str| {
        let (mut request, host) =
            subject(&format!("VARIABLE n\nInit == n = 0\nNext == n' = n + 1\nP == {more}"), config);
        request.max_states = Some(20);
        Check::new(request, host).finish().advice
    };
    assert!(advice("n >= 0", "INVARIANT P").unwrap().contains("applies:"));
    assert!(advice("TLCGet(\"level\") > 0", "INVARIANT P").unwrap().contains("does not apply"));
    assert!(advice("[]<>(n >= 0)", "PROPERTY P").unwrap().contains("temporal property P"));
    assert_eq!(advice("n < 3", "INVARIANT P"), None);
}
