//! Input past a limit is refused, whatever the size of the stack.

use std::sync::Arc;

use ravel_base::{Meter, Stop};
use ravel_tla_reference::{ErrorKind, Evaluator, Outcome};

use crate::support::{Loaded, TestHost, expression, table};

const BROWSER_STACK: usize = 900 << 10;

fn on_stack(bytes: usize, definitions: &str, text: &str) -> String {
    let mut loaded = expression(definitions, text);
    loaded.meter = Meter::new(Arc::new(TestHost { stack: bytes, ..TestHost::default() }), None, None);
    let thread = std::thread::Builder::new().stack_size(bytes);
    thread.spawn(move || loaded.answer()).unwrap().join().unwrap()
}

const SUM: &str = r"
RECURSIVE Sum(_), Gather(_, _)
Sum(n) == IF n = 0 THEN 0 ELSE n + Sum(n - 1)
Gather(n, total) == IF n = 0 THEN total ELSE Gather(n - 1, total + n)
sum[n \in Nat] == IF n = 0 THEN 0 ELSE n + sum[n - 1]";

#[test]
fn deep_recursion_fits_the_stack() {
    assert_eq!(on_stack(1 << 30, SUM, "{Sum(10000), Gather(10000, 0), sum[10000]}"), "{50005000}");
    assert_eq!(on_stack(BROWSER_STACK, SUM, "{Sum(500), Gather(500, 0), sum[350] + 63825}"), "{125250}");
}

#[test]
fn endless_recursion_is_refused() {
    for body in [
        "R(n)",
        "R(n + 1)",
        "1 + R(n)",
        "{R(n)}",
        "{R(k) : k \\in {n}}",
        "\\E k \\in R(n) : TRUE",
        "[k \\in {n} |-> R(k)]",
        "[<<1>> EXCEPT ![1] = R(n)]",
        "[k \\in Nat |-> R(k)][n]",
        "<<n>> \\in Seq({k \\in Nat : R(k)} \\cup {0})",
        "Cardinality(SUBSET {k \\in 1..20000000 : R(k)})",
        "SortSeq(<<1, 2>>, LAMBDA a, b : R(n))",
        "R(n)[1]",
        "LET h == R(n) IN [k \\in {1} |-> h[k]]",
        "n \\in {k \\in R(n) : TRUE}",
        "LET f[k \\in Nat] == f[k + 1] IN f[0][0]",
        "ENABLED R(n)",
        "ENABLED (n = 1 /\\ R(n) /\\ n = 2)",
    ] {
        for stack in [BROWSER_STACK, 64 << 20] {
            assert_eq!(
                on_stack(stack, &format!("RECURSIVE R(_)\nR(n) == {body}"), "R(1)"),
                "recursion-too-deep",
                "{body}"
            );
        }
    }
}

#[test]
fn long_conjunctions_and_recursive_actions_take_no_stack() {
    let spec = r"
VARIABLE x
RECURSIVE Wait(_)
Wait(n) == IF n = 0 THEN x' = 1 ELSE Wait(n - 1) /\ n > 0
Init == x = 0
Next == (\A n \in 1..50000 : n > 0 \/ n < 0) /\ Wait(50000)";
    let found = Loaded::new(spec, "INIT Init NEXT Next").explore();
    assert_eq!((found.outcome, found.generated), (Outcome::Holds, 3));
}

// Limit: Nesting of sets and functions in a value
#[test]
fn values_nest_to_the_limit_and_no_further() {
    let wrap = "RECURSIVE Wrap(_, _)\nWrap(n, v) == IF n = 0 THEN v ELSE {Wrap(n - 1, v)}";
    assert_eq!(on_stack(BROWSER_STACK, wrap, "Wrap(250, 1) = Wrap(250, 2)"), "FALSE");
    assert_eq!(on_stack(BROWSER_STACK, wrap, "Wrap(250, 1) = Wrap(250, TRUE)"), "incomparable-values");
    assert_eq!(on_stack(BROWSER_STACK, wrap, "Wrap(251, 1)"), "value-too-deep");
}

#[test]
fn large_sets_are_refused_at_once() {
    table(
        r"
        \A s \in SUBSET (1..100) : TRUE             ==> set-too-large
        \A n \in 0..2^32 : TRUE                     ==> set-too-large
        \A s \in SUBSET (1..100) \ {{}} : TRUE      ==> set-too-large
        {s : s \in SUBSET (1..30)}                  ==> set-too-large
        UNION SUBSET (1..30)                        ==> set-too-large
        Cardinality(SUBSET (1..100))                ==> set-too-large
        Cardinality(-(2^62)..2^62)                  ==> set-too-large
    ",
    );
}

#[test]
fn the_meter_ends_a_long_evaluation() {
    let cancelled = Meter::new(Arc::new(TestHost { cancelled: true, ..TestHost::default() }), None, None);
    let small = || Meter::new(Arc::new(TestHost::default()), None, Some(1 << 20));
    for (meter, text, stop) in [
        (cancelled, "\\A m, n \\in 1..2^30 : TRUE", Stop::Cancelled),
        (small(), "SUBSET (1..22)", Stop::Memory),
        (small(), "LET RECURSIVE G(_)  G(s) == IF Len(s) < 0 THEN s ELSE G(Append(s, 1)) IN G(<<>>)", Stop::Memory),
    ] {
        let loaded = expression("", text);
        let error =
            Evaluator::new(&loaded.model, &loaded.sources, meter).value(loaded.asked(), None, None).unwrap_err();
        assert_eq!(error.kind, ErrorKind::Stopped(stop), "{text}");
    }
}

#[test]
fn printing_is_off_until_it_is_switched_on() {
    let (loaded, host) = (expression("Say(v) == PrintT(v)", "Say(<<1..2>>)"), Arc::new(TestHost::default()));
    for printing in [false, true] {
        let mut evaluator = Evaluator::new(&loaded.model, &loaded.sources, Meter::new(host.clone(), None, None));
        evaluator.set_printing(printing);
        assert_eq!(evaluator.holds(loaded.asked(), None, None), Ok(true));
    }
    assert_eq!(*host.printed.lock().unwrap(), ["<<{1, 2}>>"]);
}
