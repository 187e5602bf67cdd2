use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use ravel_api::report::{Standing, Verdict, VerifyRequest};
use ravel_api::{Certified, Host, MemoryHost, ReadError};

use crate::{accepted, certify, certify_files, module, open, refused, swapped, verify_file};

const COUNTER: &str = "CONSTANT N\nVARIABLE x\nInit == x = 0\nNext == x' = x + 1\nSmall == x <= N + 1\nTiny == x <= N\n\
    Grows == [][x' > x]_x\nSlow == [][x' <= N]_x\nOne == x = 1";

fn claim(body: &str, config: &str) -> String {
    accepted(&open(&certify(body, config))).claim.join(" ")
}

#[track_caller]
fn assert_none(certified: &Certified, verdict: Verdict, words: &str) {
    assert_eq!((certified.report.verdict, &certified.file), (verdict, &None), "{:#?}", certified.report);
    let warning = certified.report.diagnostics.iter().find(|it| it.code == "no-certificate").unwrap();
    assert!(warning.message.contains(words), "{}", warning.message);
}

#[test]
fn the_claim_names_all_that_narrows_it() {
    assert_eq!(
        claim(COUNTER, "CONSTANT N = 3 INIT Init NEXT Next CONSTRAINT Tiny INVARIANT Small PROPERTY Grows"),
        "Module T satisfies invariant Small; property Grows; freedom from deadlock. \
         Its behaviours start with Init and go on by Next. \
         Only behaviours within constraint Tiny count, and 1 step is out of bounds. The configuration gives N = 3."
    );
}

#[test]
fn a_state_that_is_cut_off_is_still_checked() {
    let config = "CONSTANT N = 3 INIT Init NEXT Next CONSTRAINT Tiny";
    let holds = open(&certify(COUNTER, config));
    refused(
        &swapped(&holds, "T.cfg", &format!("{config} INVARIANT Tiny")),
        "invariant Tiny is false in the state x = 4",
    );
    refused(&swapped(&holds, "T.cfg", &format!("{config} PROPERTY Slow")), "on the step from x = 3 to x = 4");
    assert!(claim(COUNTER, &format!("{config} INVARIANT Tiny")).starts_with("Module T violates invariant Tiny."));
}

#[test]
fn each_kind_of_violation_has_a_trace() {
    let steps = "CONSTANT N = 3 INIT Init NEXT Next";
    let stops = "VARIABLE x\nInit == x = 0\nNext == x < 2 /\\ x' = x + 1\nEnds == <>(x = 2)";
    let asserts = "VARIABLE x\nInit == x = 0\nNext == Assert(x < 2, \"too far\") /\\ x' = x + 1";
    let deep = "VARIABLE x\nInit == x = 0\nNext == x' = x + 1\nShallow == TLCGet(\"level\") < 3";
    for (body, config, words) in [
        (COUNTER, &*format!("{steps} PROPERTY Slow"), "violates property Slow."),
        (COUNTER, &format!("{steps} PROPERTY One"), "violates property One."),
        (stops, "INIT Init NEXT Next", "can reach a deadlock."),
        (stops, "INIT Init NEXT Next PROPERTY Ends CHECK_DEADLOCK FALSE", "violates property Ends."),
        (asserts, "INIT Init NEXT Next", "fails an assertion: too far."),
        (
            deep,
            "INIT Init NEXT Next INVARIANT Shallow",
            "violates invariant Shallow if TLCGet(\"level\") is the position in this trace.",
        ),
        ("ASSUME Odd == 1 = 2", "", "violates the assumption Odd."),
    ] {
        let claim = claim(body, config);
        assert!(claim.starts_with(&format!("Module T {words}")), "{claim}");
    }
    assert_eq!(claim("ASSUME 1 < 2", ""), "Module T satisfies its 1 assumption.");
}

#[test]
fn every_kind_of_value_survives() {
    let body = "EXTENDS Integers, Sequences, TLC\nCONSTANT m\nVARIABLES v, w\n\
        Init == w = 0 /\\ v = <<TRUE, -9223372036854775807, \"∈\" \\o \"new\", m, {}, <<>>, {{m}, {}}, [b |-> 1, a |-> m], m :> 1..3>>\n\
        Next == w' = w /\\ v' = IF v = <<>> THEN v ELSE Tail(v)";
    let verification = accepted(&open(&certify(body, "CONSTANT m = m INIT Init NEXT Next")));
    assert_eq!(verification.evidence.unwrap(), "a closed set of 10 states");
}

#[test]
fn evidence_does_not_depend_on_the_order_of_strings_or_variables() {
    let rest =
        "Init == s = {} /\\ n = 0\nNext == \\E w \\in {\"up\", \"down\"} : s' = s \\cup {[k |-> w]} /\\ n' = 1 - n";
    let certificate = open(&certify(&format!("VARIABLES s, n\n{rest}"), "INIT Init NEXT Next"));
    accepted(&swapped(&certificate, "T.tla", &module(&format!("VARIABLES n, s\nFirst == \"down\"\n{rest}"))));
}

#[test]
fn symmetry_and_views_are_part_of_the_claim() {
    let body = "EXTENDS Naturals, FiniteSets, TLC\nCONSTANTS a, b, c, d, e\nN == {a, b, c, d, e}\nVARIABLES g, last\n\
        Init == g = {} /\\ last = a\nSeen == g\nAll == Permutations(N)\nSome == Permutations({a, b}) \\cup Permutations({c, d, e})\n\
        Ring == {a :> b @@ b :> c @@ c :> d @@ d :> e @@ e :> a}\n\
        Next == Cardinality(g) < 3 /\\ \\E p, q \\in N : g' = g \\cup {<<p, q>>} /\\ last' = p";
    let config =
        |more: &str| format!("CONSTANTS a = a b = b c = c d = d e = e INIT Init NEXT Next CHECK_DEADLOCK FALSE {more}");
    for symmetry in ["All", "Some", "Ring"] {
        let certified = certify(body, &config(&format!("VIEW Seen SYMMETRY {symmetry}")));
        let (certificate, distinct) = (open(&certified), certified.report.stats.distinct);
        let verification = accepted(&certificate);
        assert_eq!(verification.evidence.unwrap(), format!("a closed set of {distinct} states"));
        let claim = verification.claim.join(" ");
        assert!(claim.contains("VIEW Seen") && claim.contains(&format!("SYMMETRY {symmetry}")), "{claim}");
        // A smaller group, or none, tells more states apart.
        let finer = if symmetry == "All" { "VIEW Seen SYMMETRY Ring" } else { "VIEW Seen" };
        refused(&swapped(&certificate, "T.cfg", &config(finer)), "its set lacks");
        refused(&swapped(&certificate, "T.cfg", &config(&format!("SYMMETRY {symmetry}"))), "its set lacks");
    }
}

#[test]
fn a_loop_that_closes_only_under_a_view_is_no_behaviour() {
    let body =
        "VARIABLE x\nSpec == x = 0 /\\ [][x' = x + 1]_x /\\ WF_x(x' = x + 1)\nOdd == x % 2\nRests == <>[](Odd = 0)";
    let certified = certify(body, "SPECIFICATION Spec VIEW Odd PROPERTY Rests");
    assert_none(&certified, Verdict::Violated, "closes at most under VIEW Odd");
}

#[test]
fn a_guarded_atom_need_not_have_a_value() {
    let body = "EXTENDS Naturals, Sequences\nVARIABLE q\nInit == q = <<>>\nNext == q' = IF q = <<>> THEN <<1>> ELSE <<>>\n\
        Spec == Init /\\ [][Next]_q /\\ WF_q(Next)\nDrains == [](q # <<>> => (Head(q) = 1 => <>(q = <<>>)))";
    assert!(claim(body, "SPECIFICATION Spec PROPERTY Drains").starts_with("Module T satisfies property Drains;"));
}

#[test]
fn effects_have_no_certificate() {
    let spec =
        |next: &str| format!("EXTENDS Naturals, TLC, IOUtils\nVARIABLE x\nInit == x = 0\nLow == x = 0\nNext == {next}");
    let pure = open(&certify(&spec("x' = x"), "INIT Init NEXT Next"));
    for (next, words) in [
        ("x' = RandomElement({0})", "uses RandomElement"),
        ("x' = x /\\ TLCSet(1, x)", "uses TLCSet"),
        ("x' = x /\\ TLCGet(\"level\") < 9", "uses TLCGet"),
        ("x' = x /\\ (x = 0 \\/ IOExec(<<\"true\">>).exitValue = 0)", "uses IOExec"),
        ("x' = x /\\ (x = 0 \\/ IOEnv.HOME = \"\")", "uses IOEnv"),
    ] {
        assert_none(&certify(&spec(next), "INIT Init NEXT Next"), Verdict::Holds, words);
        refused(&swapped(&pure, "T.tla", &module(&spec(next))), words);
    }
    let drawn = certify(&spec("x' = RandomElement(1..9)"), "INIT Init NEXT Next INVARIANT Low");
    assert_none(&drawn, Verdict::Violated, "uses RandomElement");
}

#[test]
fn data_files_are_sources() {
    let spec = module("EXTENDS Naturals, CSV\nASSUME CSVRecords(\"rows.csv\") < 3");
    let mut certificate =
        open(&certify_files(&[("a/T.tla", &spec), ("a/T.cfg", ""), ("a/rows.csv", "1\n2\n")], |_| {}));
    accepted(&certificate);
    refused(&swapped(&certificate, "a/rows.csv", "1\n2\n3\n"), "assumption is false");
    // A missing file has no lines.
    certificate.sources.retain(|source| source.path != "a/rows.csv");
    refused(&certificate, "not among the sources");
    assert_none(&certify_files(&[("T.tla", &spec), ("T.cfg", "")], |_| {}), Verdict::Holds, "rows.csv");
}

#[test]
fn against_compares_every_source() {
    let spec = module("EXTENDS Naturals, Base\nASSUME Two = 1 + 1");
    let base = "---- MODULE Base ----\nTwo == 2\n====";
    let files = [("/home/p/spec/T.tla", &*spec), ("/home/p/spec/T.cfg", ""), ("/home/p/lib/Base.tla", base)];
    let file = certify_files(&files, |request| request.library = vec!["/home/p/lib".into()]).file.unwrap();
    let paths: Vec<_> = verify_file(&file).sources.into_iter().map(|source| source.path).collect();
    assert_eq!(paths, ["spec/T.tla", "lib/Base.tla", "spec/T.cfg", "Naturals.tla"]);

    let reason = |changed: &[(&str, &str)], against: &[&str]| {
        let host = MemoryHost::new(&[&[("x/T.tla", &*spec), ("x/T.cfg", ""), ("y/Base.tla", base)], changed].concat());
        let mut request = VerifyRequest::default();
        request.against = against.iter().map(|&path| path.into()).collect();
        ravel_api::verify(&file, &request, Arc::new(host)).reason.unwrap_or_default()
    };
    let both = ["x/T.tla", "y/Base.tla"];
    assert_eq!(reason(&[], &both), "");
    assert!(reason(&[], &both[..1]).contains("another --against"));
    assert_eq!(reason(&[("x/T.cfg", " ")], &both), "its source spec/T.cfg differs from x/T.cfg");
    assert!(reason(&[("x/Base.tla", base)], &both).starts_with("a check would read x/Base.tla"));
    assert_eq!(reason(&[], &["x/T.tla", "y/Base.tla", "z.cfg"]), "z.cfg is not among its sources");
}

#[test]
fn the_library_is_never_taken_from_the_certificate() {
    let certificate = open(&certify("ASSUME 1 + 1 = 2", ""));
    let library = "---- MODULE Naturals ----\na + b == 3\n====";
    let edited = swapped(&certificate, "Naturals.tla", library);
    assert!(accepted(&edited).claim.last().unwrap().contains("built-in module Naturals.tla of this release"));
    refused(&swapped(&edited, "T.tla", &module("ASSUME 1 + 1 = 3")), "assumption is false");
}

/// A second passes whenever the clock is read.
struct Hasty(AtomicU32);

impl Host for Hasty {
    fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        panic!("the checker read {path}")
    }

    fn now(&self) -> f64 {
        self.0.fetch_add(1, Relaxed).into()
    }

    fn cancelled(&self) -> bool {
        false
    }

    fn print(&self, line: &str) {
        panic!("the checker printed {line}")
    }

    fn stack_bytes(&self) -> usize {
        1 << 20
    }
}

#[test]
fn a_limit_is_no_refusal() {
    let certificate = open(&certify("ASSUME PrintT(1)", ""));
    let run = |body: &str, timeout, memory| {
        let mut request = VerifyRequest::default();
        (request.timeout, request.memory) = (timeout, memory);
        let file = swapped(&certificate, "T.tla", &module(body)).write().unwrap();
        let verification = ravel_api::verify(&file, &request, Arc::new(Hasty(0.into())));
        (verification.standing, verification.reason.unwrap_or_default())
    };
    assert_eq!(run("ASSUME PrintT(1)", None, None).0, Standing::Accepted);
    let endless = "ASSUME \\A i, j \\in 1..1000000 : i + j > 0";
    assert_eq!(run(endless, Some(20.0), None), (Standing::Unknown, "the time limit of 20 s was reached".into()));
    assert!(run(endless, None, Some(100)).1.starts_with("memory ran out"));
    assert_eq!(run("RECURSIVE F(_)\nF(n) == F(n + 1)\nASSUME F(0)", None, None).0, Standing::Unknown);
}

/// These files never change: each later release has to accept them.
#[test]
fn kept_certificates_are_accepted() {
    for (file, verdict, evidence) in [
        (&include_bytes!("kept/states.cert")[..], Verdict::Holds, "a closed set of"),
        (include_bytes!("kept/symmetry.cert"), Verdict::Holds, "a closed set of"),
        (include_bytes!("kept/ranks.cert"), Verdict::Holds, "and ranks"),
        (include_bytes!("kept/trace.cert"), Verdict::Violated, "a trace of 7 states"),
        (include_bytes!("kept/lasso.cert"), Verdict::Violated, "loops back"),
        (include_bytes!("kept/invariant.cert"), Verdict::Holds, "an inductive invariant of 4 lines"),
        (include_bytes!("kept/net-lemmas.cert"), Verdict::Holds, "14 lemmas"),
        (include_bytes!("kept/net-markings.cert"), Verdict::Holds, "a closed set of markings"),
        (include_bytes!("kept/net-lasso.cert"), Verdict::Violated, "a lasso of 2 firings"),
        (include_bytes!("kept/net-coloured.cert"), Verdict::Holds, "a run of 3 firings"),
    ] {
        let verification = verify_file(file);
        assert_eq!(verification.verdict, Some(verdict), "{verification:#?}");
        assert!(verification.evidence.unwrap().contains(evidence));
    }
}

#[test]
fn the_headline_names_what_the_files_do_not_settle() {
    let headline = |certified: &Certified| accepted(&open(certified)).claim[0].clone();
    let body = "VARIABLE x\nInit == x = 0\nNext == x' = 1 - x\nZero == x = 0\nFirst == TLCGet(\"level\") < 2";
    let files = [("T.tla", &*module(body)), ("T.cfg", "INIT Init NEXT Next INVARIANT Zero")];
    let overridden = certify_files(&files, |request| request.constants.push("Zero=TRUE".into()));
    assert!(headline(&overridden).starts_with("With overrides that are in none of its files: Module T satisfies"));
    let by_level = certify(body, "INIT Init NEXT Next INVARIANT First");
    assert!(headline(&by_level).ends_with("is the position in this trace."));
}

// Limit: Parts of the unfolded temporal formulas
#[test]
fn a_temporal_claim_is_unfolded_250_deep() {
    let body = |property: &str| format!("VARIABLE x\nSpec == x = 0 /\\ [][x' = x]_x\n{property}");
    let certificate = open(&certify(&body("P == <>(x = 0)"), "SPECIFICATION Spec PROPERTY P"));
    // Double negations change nothing but the depth, so the evidence still fits.
    for (count, standing) in [(124, Standing::Accepted), (125, Standing::Unknown)] {
        let chain: String = (0..count).map(|n| format!("P{} == ~~P{n}\n", n + 1)).collect();
        let spec = module(&body(&format!("P0 == <>(x = 0)\n{chain}P == P{count}")));
        assert_eq!(crate::verify(&swapped(&certificate, "T.tla", &spec)).standing, standing);
    }
}

// Limit: Parts of the unfolded temporal formulas
// Limit: Ways to satisfy a temporal formula on one step
#[test]
fn a_temporal_claim_that_is_too_large_is_undecided() {
    let body = |property: &str| format!("VARIABLE x\nSpec == x = 0 /\\ [][x' = x]_x\n{property}");
    let certificate = open(&certify(&body("P == <>(x = 0)"), "SPECIFICATION Spec PROPERTY P"));
    let deep: String = (0..130).map(|n| format!("P{} == <>[]P{n}\n", n + 1)).collect();
    for (property, words) in [
        (r"P == \A i \in 1..1100000 : <>(x # i)", "cannot be unfolded"),
        (&format!("P0 == <>(x = 0)\n{deep}P == P130"), "cannot be unfolded"),
        (r"P == \E i \in 1..13 : [](x # i) /\ [](x # 20 + i)", "tableau for a temporal property is too large"),
    ] {
        let verification = crate::verify(&swapped(&certificate, "T.tla", &module(&body(property))));
        let reason = verification.reason.unwrap();
        assert!(verification.standing == Standing::Unknown && reason.contains(words), "{reason}");
    }
}
