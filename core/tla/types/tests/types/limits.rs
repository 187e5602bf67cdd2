//! Specs that would take inference too long or too deep.

use std::sync::Arc;

use ravel_base::{MemoryHost, Meter, Stop};
use ravel_tla_resolve::VarId;
use ravel_tla_types::{Halt, Type, infer, limits};

use crate::{expression, read, system};

/// `F0(a) == a`, and then each `F` is `step`, where `G` stands for the one before.
fn chain(length: usize, step: &str) -> String {
    let link = |at| format!("F{at}(a) == {}\n", step.replace('G', &format!("F{}", at - 1)));
    format!("F0(a) == a\n{}", (1..=length).map(link).collect::<String>())
}

#[test]
fn calls_with_the_same_types_are_run_once() {
    let case = expression(&format!("{}F60(1)", chain(60, "G(a) + G(a)")));
    assert_eq!((case.variable(0), case.conflicts()), ("Int".into(), String::new()));
}

// Limit: Lists of argument types for one operator
#[test]
fn calls_with_ever_new_types_become_general() {
    let case = expression(&format!("{}Len(F30(1))", chain(30, r#"G(<<a, 1>>) \o G(<<a, "s">>)"#)));
    assert_eq!((case.variable(0), case.types.halt), ("Int".into(), None));
}

// Limit: A type
#[test]
fn a_type_that_doubles_is_any() {
    assert_eq!(system(r"Init == x = 0 /\ y = 0 Next == x' = <<x, x>> /\ y' = y").variable(0), "Any");
}

#[test]
fn what_lies_too_deep_is_any() {
    let case = expression(&format!("{}F5000(1)", chain(5000, "G(a)")));
    assert_eq!([case.variable(0), case.variable(1)], ["Any", "Int"]);
    assert!(case.conflicts().starts_with("warning types-incomplete"));
    let definitions = chain(5000, "G(a)").replacen("== a", "== y' = a", 1);
    let case = system(&format!(r"{definitions} Init == x = 0 /\ y = 0 Next == x' = x /\ F5000(TRUE)"));
    assert_eq!(case.variable(1), "Any");
}

#[test]
fn a_recursion_through_an_operator_argument_ends() {
    let text = "Go(F(_)) == F(1) RECURSIVE R(_) R(n) == Go(LAMBDA m : IF n = 0 THEN m ELSE R(n - m))\nR(3)";
    assert_eq!(expression(text).variable(0), "Int");
}

#[test]
fn operators_that_all_call_each_other_share_their_turns() {
    let all = |form: &str, gap| (0..20).map(|at| form.replace('#', &at.to_string())).collect::<Vec<_>>().join(gap);
    let body = format!(r"F#(n) == IF n = 0 THEN {{}} ELSE {{n}} \cup {}", all("F#(n - 1)", r" \cup "));
    let case = expression(&format!("RECURSIVE {} {}\nF0(2)", all("F#(_)", ", "), all(&body, " ")));
    assert_eq!((case.variable(0), case.conflicts()), ("Set(Int)".into(), String::new()));
}

// Limit: Conflicts reported
#[test]
fn conflicts_are_capped() {
    let case = expression(&format!("{{{}0}}", r#""a" + 1, "#.repeat(2 * limits::CONFLICTS)));
    assert_eq!(case.types.diagnostics.len(), limits::CONFLICTS);
}

#[test]
fn the_meter_halts_it() {
    let body = format!("VARIABLE x {} Init == x = F20(1) Next == x' = x", chain(20, "{G({a}), G(<<a>>)}"));
    let (model, sources) = read(&body, Some("INIT Init NEXT Next"));
    for (seconds, memory, stop) in [(Some(-1.0), None, Stop::Time), (None, Some(50_000), Stop::Memory)] {
        let types = infer(&model, &sources, &Meter::new(Arc::new(MemoryHost::default()), seconds, memory));
        assert_eq!((types.halt, types.variable(&model.spec, VarId(0))), (Some(Halt::Stopped(stop)), Type::Any));
    }
}
