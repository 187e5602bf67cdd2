//! Seeded property tests: the fast evaluator, its generated code and the encoding against the reference, and one worker against several.

#[cfg(feature = "certificates")]
mod encoding;
mod generate;
#[path = "../support/generating.rs"]
mod generating;

use std::sync::Arc;

use generate::{Generator, PRELUDE, TYPES, Type};
use ravel_api::MemoryHost;
use ravel_api::report::{CheckRequest, Report, Verdict, ViolationKind};
use ravel_base::{Meter, Sources};
use ravel_tla_reference::{ErrorKind, Evaluator, Outcome, explore};
use ravel_tla_resolve::{Input, Model};

const CASES: u64 = 1500;

struct Case {
    text: String,
    host: Arc<MemoryHost>,
}

impl Case {
    fn new(body: &str, config: &str) -> Case {
        let (spec, config) =
            (format!("---- MODULE T ----{PRELUDE}{body}\n===="), format!("CONSTANTS p = p q = q\n{config}"));
        Case {
            text: format!("{body}\n{config}"),
            host: Arc::new(MemoryHost::new(&[("T.tla", &spec), ("T.cfg", &config)])),
        }
    }

    fn load(&self) -> (Model, Sources, Arc<Meter>) {
        let (mut sources, mut diagnostics) = (Sources::default(), Vec::new());
        let input = Input { spec: "T.tla", ..Input::default() };
        let model = ravel_tla_resolve::load(&*self.host, &mut sources, &input, &mut diagnostics);
        (
            model.unwrap_or_else(|| panic!("{diagnostics:?}\n{}", self.text)),
            sources,
            Meter::new(self.host.clone(), None, None),
        )
    }

    fn check(&self, workers: u32) -> Report {
        let mut request = CheckRequest::default();
        (request.spec, request.workers) = ("T.tla".into(), Some(workers));
        generating::check_both_ways(request, &self.host)
    }

    /// Compares a check with the reference evaluator's own search, and gives the verdict.
    fn agreed(&self) -> Verdict {
        let (model, sources, meter) = self.load();
        let (expected, report) = (explore(&model, &sources, meter), self.check(1));
        let context = format!("{}\n{:?}\n{:?}", self.text, expected.outcome, report.reason);
        let (verdict, kind) = match &expected.outcome {
            Outcome::Holds => (Verdict::Holds, None),
            Outcome::Deadlock => (Verdict::Violated, Some(ViolationKind::Deadlock)),
            Outcome::Invariant(_) => (Verdict::Violated, Some(ViolationKind::Invariant)),
            Outcome::Failed(error) if error.kind == ErrorKind::Limit => (Verdict::Unknown, None),
            Outcome::Failed(_) => (Verdict::Error, None),
            _ => (Verdict::Violated, Some(ViolationKind::ActionProperty)),
        };
        assert_eq!((report.verdict, report.violation.map(|violation| violation.kind)), (verdict, kind), "{context}");
        let states = report.trace.map_or(Vec::new(), |trace| trace.states);
        let shown = |state: &Vec<_>| state.iter().map(ToString::to_string).collect::<Vec<_>>();
        let expected_states: Vec<_> = expected.trace.iter().map(|(state, _)| shown(state)).collect();
        assert_eq!(states.into_iter().map(|state| state.meta.text).collect::<Vec<_>>(), expected_states, "{context}");
        if verdict == Verdict::Holds {
            let stats = report.stats;
            assert_eq!(
                (stats.distinct, stats.generated, stats.depth),
                (expected.distinct, expected.generated, expected.depth),
                "{context}"
            );
        }
        verdict
    }
}

/// Guards against a generator that has drifted into making only one kind of case.
fn assert_common(verdicts: &[Verdict], wanted: &[Verdict]) {
    for wanted in wanted {
        let count = verdicts.iter().filter(|&verdict| verdict == wanted).count();
        assert!(count * 20 > verdicts.len(), "only {count} cases are {wanted:?}");
    }
}

#[test]
fn constant_expressions_have_one_value() {
    let mut verdicts = Vec::new();
    for seed in 0..CASES {
        let mut generator = Generator::new(seed);
        let kind = generator.pick(&TYPES);
        let case = Case::new(&format!("ASSUME <<{}>>", generator.expression(kind, 4)), "");
        let (model, sources, meter) = case.load();
        let expr = model.assumptions.last().expect("an assumption").expr;
        let expected = Evaluator::new(&model, &sources, meter.clone()).value(expr, None, None);
        let found = ravel_tla_compile::evaluate(&model.spec, expr, &meter);
        assert_eq!(found.as_ref().ok(), expected.as_ref().ok(), "{}\n{expected:?}", case.text);
        verdicts.push(if found.is_ok() { Verdict::Holds } else { Verdict::Error });
    }
    assert_common(&verdicts, &[Verdict::Holds, Verdict::Error]);
}

/// With variables nothing can be folded, so this runs the code that a search runs.
#[test]
fn state_expressions_have_one_value() {
    let case = |seed| {
        let mut generator = Generator::new(seed);
        let names: Vec<_> = (0..TYPES.len()).map(|at| format!("z{at}")).collect();
        let init: String = names
            .iter()
            .zip(TYPES)
            .map(|(name, kind)| format!(" /\\ {name} = {}", generator.expression(kind, 0)))
            .collect();
        generator.scope = names.iter().cloned().zip(TYPES).collect();
        let kind = generator.pick(&TYPES);
        let (value, names) = (generator.expression(kind, 4), names.join(", "));
        let body = format!(
            "VARIABLES r, {names}\nInit == r = <<>>{init}\nNext == r' = <<{value}>> /\\ UNCHANGED <<{names}>>\nEarly == Len(r) = 0"
        );
        Case::new(&body, "INIT Init NEXT Next INVARIANT Early").agreed()
    };
    assert_common(&(0..CASES).map(case).collect::<Vec<_>>(), &[Verdict::Violated, Verdict::Error]);
}

/// A shortcut around an operator must still demand that its operand is a set.
#[test]
fn an_operand_that_is_no_set_is_an_error() {
    for form in [
        "DOMAIN [n \\in x |-> 1]",
        "DOMAIN [<<n, m>> \\in x |-> 1]",
        "DOMAIN [k \\in {1} |-> [n \\in x |-> 1]][1]",
        "[n \\in x |-> 1][p]",
        "p \\in {n \\in x : TRUE}",
        "x \\ {1}",
        "UNION {x}",
    ] {
        let body = format!("VARIABLE x\nInit == x = 0\nNext == x' = x\nShown == ToString(<<{form}>>) # \"\"");
        assert_eq!(Case::new(&body, "INIT Init NEXT Next INVARIANT Shown").agreed(), Verdict::Error, "{form}");
    }
}

fn small_spec(seed: u64) -> Case {
    let mut generator = Generator::new(seed);
    generator.scope = vec![("x".into(), Type::Int), ("y".into(), Type::Int)];
    let body = format!(
        "VARIABLES x, y\nboth == <<x, y>>\nPut(v, e) == v' = e\n\
         RECURSIVE Spread(_)\nSpread(k) == IF k = 0 THEN x' = 0 /\\ y' = y ELSE (x' = k /\\ y' = x) \\/ Spread(k - 1)\n\
         ---- MODULE Counter ----\nVARIABLE c\nBump == ENABLED (c' = c + 1 /\\ c < 3) /\\ c' = c + 1\n====\n\
         Twin == INSTANCE Counter WITH c <- y\n\
         Init == x \\in 0..1 /\\ y \\in {{x, 2}}\nNext == {} \\/ {}\nGood == x + y < 5 \\/ {}\nInside == x < 3 \\/ {}\n\
         Gentle == x' # y + 1 \\/ {}\nSteady == [][x' # 3 \\/ y' # 0]_both\nSum == x + y",
        generator.action(2),
        generator.action(2),
        generator.expression(Type::Bool, 1),
        generator.expression(Type::Bool, 1),
        generator.expression(Type::Bool, 1),
    );
    let options = [
        "INVARIANT Good",
        "CONSTRAINT Inside",
        "ACTION_CONSTRAINT Gentle",
        "PROPERTY Steady",
        "VIEW Sum",
        "CHECK_DEADLOCK FALSE",
    ];
    let chosen: Vec<_> = options.into_iter().filter(|_| generator.rng.u8(..3) == 0).collect();
    Case::new(&body, &format!("INIT Init NEXT Next {}", chosen.join(" ")))
}

#[test]
fn small_specs_have_one_answer() {
    let verdicts: Vec<_> = (0..CASES).map(|seed| small_spec(seed).agreed()).collect();
    assert_common(&verdicts, &[Verdict::Holds, Verdict::Violated, Verdict::Error]);
}

/// Levels are wide enough to be shared, and under a view it matters which of two duplicates wins.
fn wide_spec(seed: u64) -> Case {
    let mut rng = fastrand::Rng::with_seed(seed);
    let [a, b, c, d] = [(); 4].map(|()| rng.u32(1..40));
    let body = format!(
        "VARIABLES n, bag\nInit == n \\in 0..{a} /\\ bag = {{}}\n\
         Next == \\E k \\in 1..5 : (n + k) % {c} # 41 \\div (n - {fault}) /\\ n' = (n * {b} + k * k) % 211 /\\ bag' = {{e \\in bag : e[1] % 3 # k % 3}} \\cup {{<<(n + k) % 6>>}}\n\
         Rare == n # {d} \\/ bag # {{<<0>>, <<4>>, <<5>>}}\nRough == <<n, Cardinality(bag)>>\nSlow == [][n' # n + {d} \\/ Cardinality(bag) < 3]_n",
        fault = rng.u32(..900),
    );
    let options = ["INVARIANT Rare", "VIEW Rough", "PROPERTY Slow"].into_iter().filter(|_| rng.bool());
    Case::new(&body, &format!("INIT Init NEXT Next {}", options.collect::<Vec<_>>().join(" ")))
}

/// Init has enough ways to be shared, with duplicates, and may fail in either half.
fn many_initial_states(seed: u64) -> Case {
    let mut generator = Generator::new(seed);
    let [a, b, c, d] = [300, 40, 9, 600].map(|most| generator.rng.u32(2..most));
    generator.scope = vec![("x".into(), Type::Int)];
    let early = generator.expression(Type::Bool, 1);
    generator.scope.extend([("y".into(), Type::Int), ("z".into(), Type::Int)]);
    let late = generator.expression(Type::Bool, 2);
    let body = format!(
        "VARIABLES x, y, z, f\nInit == LET h == x \\div 2 IN x \\in 0..{a} /\\ (1 \\div (x - {d}) > 1 \\/ {early}) = (x % 3 > 0)\n\
         /\\ y \\in 0..{b} /\\ (z = h \\/ z \\in 0..{c}) /\\ f = <<x, {{y, h}}>> /\\ (y > 2 \\/ z < 4 \\/ {late})\n\
         Next == y' = 0 /\\ UNCHANGED <<x, z, f>>\nRare == x + y # {d} \\/ z # 1"
    );
    Case::new(&body, "INIT Init NEXT Next INVARIANT Rare")
}

#[test]
fn any_number_of_workers_gives_one_report() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(8).build().expect("a pool");
    let mut verdicts = Vec::new();
    for case in (0..60).map(wide_spec).chain((0..100).map(small_spec)).chain((0..60).map(many_initial_states)) {
        let [one, two, eight] = [1, 2, 8].map(|workers| {
            let mut report = pool.install(|| case.check(workers));
            report.stats.seconds = 0.0;
            verdicts.push(report.verdict);
            format!("{report:?}")
        });
        assert_eq!(one, two, "{}", case.text);
        assert_eq!(one, eight, "{}", case.text);
    }
    assert_common(&verdicts, &[Verdict::Holds, Verdict::Violated, Verdict::Error]);
}

#[test]
fn wide_specs_have_one_answer() {
    assert_common(
        &(0..12).map(|seed| wide_spec(seed).agreed()).collect::<Vec<_>>(),
        &[Verdict::Holds, Verdict::Violated],
    );
}
