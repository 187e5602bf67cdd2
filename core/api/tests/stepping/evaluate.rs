use serde_json::json;

use crate::{Project, state, states_of};

fn counter() -> Project {
    let spec = "CONSTANT Nodes\nVARIABLE x\nInit == x = 0\nNext == x < 2 /\\ x' = x + 1\nLive == <>(x = 2)";
    Project::new(spec, "INIT Init NEXT Next CONSTANT Nodes = {a, b}")
}

#[test]
fn each_expression_has_a_value_in_each_state() {
    let states = ["0", "1", "2"].map(|x| state(&[("x", x)]));
    let table = counter().table(&["x * 2", "x' - x", "Next", "ENABLED Next", "TLCGet(\"level\")"], &states);
    assert_eq!(
        table,
        [["0", "1", "TRUE", "TRUE", "1"], ["2", "1", "TRUE", "TRUE", "2"], ["4", "0", "FALSE", "FALSE", "3"]]
    );
    let value = counter().evaluate(&["[n |-> {x}]"], &states).remove(1).remove(0).value;
    assert_eq!(value, Some(json!({ "n": { "#set": [{ "#bigint": "1" }] } })));
}

#[test]
fn one_bad_expression_does_not_spoil_the_others() {
    let cases = [
        ("y", "unknown-name"),
        ("x''", "level-too-high"),
        ("Live", "temporal-value"),
        ("Init(1)", "wrong-arity"),
        ("1 \\div x", "undefined-arithmetic"),
        ("LET RECURSIVE F(_) IN F(1)", "recursive-not-defined"),
        ("SelectSeq(<<1>>, LAMBDA i, j : TRUE)", "wrong-arity"),
        ("LET I == INSTANCE Nowhere IN 1", "module-not-found"),
        ("LET RECURSIVE F(_) F(n) == IF n = 0 THEN 1 ELSE n * F(n - 1) IN F(5)", "120"),
        ("LET Step(v) == v' - v IN Step(x)", "0"),
        ("x + 1", "1"),
    ];
    assert_eq!(counter().table(&cases.map(|case| case.0), &[state(&[("x", "0")])]), [cases.map(|case| case.1)]);
}

#[test]
fn an_error_lies_in_the_expression() {
    let row = counter().evaluate(&["1 + nope", "1 + )", "2 * <<>>[1]", "", "7"], &[]).remove(0);
    for (evaluation, column) in row.iter().zip([5, 5, 5, 1]) {
        let location = evaluation.error.as_ref().unwrap().location.as_ref().unwrap();
        assert_eq!((&*location.file, location.line, location.column), ("expression", 1, column), "{evaluation:?}");
    }
    assert_eq!(row[4].text.as_deref(), Some("7"));
}

#[test]
fn model_values_have_their_names() {
    let table = counter().table(&["Nodes \\ {a}", "c", "{a + 1 : a \\in {1}}", "x = b"], &[state(&[("x", "b")])]);
    assert_eq!(table, [["{b}", "unknown-name", "{2}", "TRUE"]]);
}

#[test]
fn constant_expressions_need_no_configuration_and_no_extends() {
    let mut project = Project::bare("CONSTANT N\nVARIABLE x\nPair == <<N, N>>\nLen(s) == \"mine\"");
    let expressions = ["Cardinality(1..3) - 4", "ToString(1 :> 2)", "Len(<<>>)", "Pair", "x", "Nat"];
    assert_eq!(project.table(&expressions, &[]), [["-1", "\"<<2>>\"", "\"mine\"", "no-value", "needs-state", "Nat"]]);
    project.request.constants = vec!["N=2+2".into()];
    assert_eq!(project.table(&["Pair"], &[]), [["<<4, 4>>"]]);
}

#[test]
fn an_error_in_the_spec_is_given_for_every_expression() {
    assert_eq!(Project::bare("A == B").table(&["1", "AnimView"], &[]), [["unknown-name"; 2]]);
}

#[test]
fn a_bad_state_spoils_only_what_reads_it() {
    let states = [state(&[("x", "0")]), state(&[("x", "1 + 1")]), state(&[]), state(&[("x", "3")])];
    let bad = "bad-state";
    let expected = [["0", bad, "7"], [bad, bad, "7"], [bad, bad, "7"], ["3", "3", "7"]];
    assert_eq!(counter().table(&["x", "x'", "7"], &states), expected);
}

#[test]
fn expressions_leave_the_order_of_strings_alone() {
    let spec = r#"VARIABLE x
Made == {"z" \o "z", "a" \o "a", "pear" \o "", "fig" \o ""}
Init == x = <<CHOOSE s \in Made : TRUE, CHOOSE s \in Made \ {"pear", "fig"} : TRUE, Made, {"later" \o "One", "a" \o "a"}>>
laterOne == 1
Next == FALSE /\ x' = x"#;
    let project = Project::new(spec, "INIT Init NEXT Next");
    let states = states_of(&project.check().trace.unwrap());
    assert_eq!(states[0]["x"], r#"<<"pear", "aa", {"pear", "fig", "aa", "zz"}, {"aa", "laterOne"}>>"#);
    let table = project.table(&[r#"<<"fig", "zz", "laterOne", "aa">>[2] \in x[3]"#, "Init", "x"], &states);
    assert_eq!(table, [["TRUE", "TRUE", &states[0]["x"]]]);
}
