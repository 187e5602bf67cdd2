//! Each kind of violation, in its words.

use ravel_api::report::{Explanation, ExplanationOutcome};

use crate::{Project, assert_says, module, outline};

pub const DOOR: &str = r#"VARIABLES pc, seen
vars == <<pc, seen>>
Init == pc = [p \in 1..2 |-> "out"] /\ seen = {}
Enter(p) == pc' = [pc EXCEPT ![p] = "in"] /\ pc[p] = "out" /\ seen' = seen \cup {p}
Next == \E p \in 1..2 : Enter(p)
Apart(p, q) == p < q => pc[p] = "out" \/ pc[q] = "out"
Safe == /\ seen \subseteq 1..2
        /\ \A p, q \in 1..2 : Apart(p, q)
        /\ LET count == Cardinality(seen) IN count < 2
Typed == pc \in [1..2 -> {"out"}]
Still == [][\A p \in 1..2 : pc'[p] = pc[p]]_pc
Spec == Init /\ [][Next]_vars
Fair == Spec /\ WF_vars(Next)
Served == \A p \in 1..2 : pc[p] = "out" ~> pc[p] = "in"
Leaves == []<>(pc[1] = "out")"#;

#[track_caller]
fn verified(project: &Project) -> Explanation {
    let (report, explanation) = project.explained();
    report.trace.inspect(|trace| _ = project.verify(trace, &explanation));
    explanation
}

#[test]
fn an_invariant_is_taken_apart_down_to_the_entries_and_the_steps_that_changed_them() {
    let explanation = verified(&Project::new(DOOR, "INVARIANT Safe"));
    let expected = r#"invariant Safe is false in state 3
\A p, q \in 1..2 : Apart(p, q) is false for p = 1, q = 2 @3
  Apart(p, q) is false
    p < q is true [p = 1] [q = 2]
    pc[p] = "out" is false [pc[1] = "in"]
    pc[q] = "out" is false [pc[2] = "in"]
count < 2 is false @3 [count = 2] [seen = {1, 2}]
pc[2] goes from "out" to "in" by Enter(2) @3
seen gains 2 by Enter(2) @3
pc[1] goes from "out" to "in" by Enter(1) @2"#;
    assert_eq!(outline(&explanation), expected);
    assert_eq!(explanation.causes[0].location.as_ref().map(|at| (at.line, at.column)), Some((9, 12)));
    assert_eq!(explanation.steps[2].changes, [r#"pc[2] goes from "out" to "in""#, "seen gains 2"]);
}

#[test]
fn a_type_names_the_entry_that_does_not_fit() {
    assert_says(&verified(&Project::new(DOOR, "INVARIANT Typed")), &[r#"pc[1] is "in", which is not in {"out"}"#]);
    let body = "VARIABLE m\nInit == m = <<[to |-> {1, 5}]>>\nNext == m' = m\nTyped == m \\in Seq([to : SUBSET (1..2)])";
    assert_says(
        &verified(&Project::new(body, "INVARIANT Typed")),
        &["m[1].to has the element 5, which is not in 1..2"],
    );
}

#[test]
fn an_action_property_has_the_values_of_both_states() {
    let parts = ["on the step from state 1 to state 2", "pc changes", r#"[pc'[1] = "in"] [pc[1] = "out"]"#];
    assert_says(&verified(&Project::new(DOOR, "PROPERTY Still")), &parts);
}

#[test]
fn a_deadlock_has_the_false_guard_of_each_action_even_after_an_assignment() {
    let guard = |p| format!("Enter({p}) is not possible @3\n  pc[p] = \"out\" is false [pc[{p}] = \"in\"]");
    assert_says(&verified(&Project::new(DOOR, "")), &[&guard(1), &guard(2)]);
    let body =
        "VARIABLE x\nInit == x = {}\nTake == \\E e \\in x : x' = e\nOdd == x' = x /\\ x' # x\nNext == Take \\/ Odd";
    assert_says(&verified(&Project::new(body, "")), &["x' = e is false [x = {}]", "no next state satisfies"]);
}

#[test]
fn a_lasso_has_what_never_comes_and_the_fairness_that_is_missing() {
    let explanation = verified(&Project::new(DOOR, "SPECIFICATION Spec PROPERTY Served CHECK_DEADLOCK FALSE"));
    assert_says(&explanation, &[r#"pc[p] = "in" stays false for ever"#, "WF_vars(Enter(1)) would rule this out"]);
    let explanation = verified(&Project::new(DOOR, "SPECIFICATION Fair PROPERTY Leaves CHECK_DEADLOCK FALSE"));
    assert_says(&explanation, &["more fairness would not help"]);
    let body = r"VARIABLES on, done
vars == <<on, done>>
Flip == on' = ~on /\ UNCHANGED done
Finish == on /\ ~done /\ done' = TRUE /\ UNCHANGED on
Spec == on = FALSE /\ done = FALSE /\ [][Flip \/ Finish]_vars /\ WF_vars(Flip) /\ WF_vars(Finish)
Ends == <>done";
    let explanation = verified(&Project::new(body, "SPECIFICATION Spec PROPERTY Ends"));
    assert_says(&explanation, &["done stays false for ever @1-2", "SF_vars(Finish) would rule this out"]);
    assert_eq!(explanation.fairness.len(), 1);
}

#[test]
fn an_error_has_its_calls_its_bound_values_and_its_operands() {
    let body = r"VARIABLE q
Init == q = <<7>>
Peek(i) == q' = <<q[i + 1]>>
Next == \E i \in 0..1 : Peek(i)";
    let explanation = verified(&Project::new(body, ""));
    assert_eq!(explanation.outcome, ExplanationOutcome::Failed);
    assert_says(&explanation, &["on a step from state 1", "for i = 1", "in Peek(1)", "[q = <<7>>] [i + 1 = 2]"]);
    let explanation =
        verified(&Project::new("VARIABLE x\nInit == \\E d \\in 0..1 : x = 1 \\div d\nNext == x' = x", ""));
    assert_says(&explanation, &["in the initial predicate", "for d = 0"]);
}

#[test]
fn an_incomplete_step_and_a_property_without_a_value_are_errors_too() {
    let body = "VARIABLES x, y\nInit == x = 0 /\\ y = 0\nNext == x' = 1";
    assert_says(&verified(&Project::new(body, "")), &["a step from state 1 is incomplete", "what y' is"]);
    let body = "VARIABLE q\nInit == q = <<>>\nNext == q' = q\nLive == []<>(Head(q) = 1)";
    assert_says(&verified(&Project::new(body, "PROPERTY Live")), &["in a temporal formula in state 1", "[q = <<>>]"]);
}

#[test]
fn an_assumption_needs_no_trace() {
    let body = "CONSTANT N\nASSUME Sizes == N > 0 /\\ N % 2 = 0\nVARIABLE x\nInit == x = 0\nNext == x' = x";
    assert_says(&verified(&Project::new(body, "CONSTANT N = 3")), &["N % 2 = 0 is false [N % 2 = 1]"]);
}

#[test]
fn an_instance_is_looked_into() {
    let body = "VARIABLE n\nInit == n = <<0>>\nNext == n' = <<n[1] + 2>>\nC == INSTANCE Count WITH c <- n[1]\nRefines == C!Spec";
    let mut project = Project::new(body, "PROPERTY Refines");
    project.files.push(module("Count", "VARIABLE c\nUp == c' = c + 1\nSpec == c = 0 /\\ [][Up]_c"));
    let (_, explanation) = project.explained();
    assert_says(&explanation, &["c' = c + 1 is false [c' = 2] [n'[1] = 2] [c + 1 = 1]", "n[1] goes from 0 to 2"]);
}

#[test]
fn an_algorithm_is_quoted_as_its_translation_where_the_two_differ() {
    let algorithm = |last: &str| {
        format!(
            "(* --algorithm T {{ variable x = 0;\nprocess (P \\in 1..2) variable v = 1; {{\na: x := x + v;\n{last} }} }} *)"
        )
    };
    let explanation = verified(&Project::new(&algorithm("assert x < 2"), "SPECIFICATION Spec"));
    assert_says(&explanation, &["an assertion fails on a step from state 2", "x' < 2 is false @2 [x' = 2]"]);
    let explanation = verified(&Project::new(&algorithm("b: await v = 0"), "SPECIFICATION Spec"));
    assert_says(&explanation, &[r#"pc[self] = "a" is false [pc[1] = "b"]"#, "v[self] = 0 is false [v[2] = 1]"]);
    let explanation = verified(&Project::new(&algorithm("skip"), "SPECIFICATION Spec PROPERTY Termination"));
    assert_says(&explanation, &[r#"pc[self] = "Done" is false"#, "WF_vars(a(1))"]);
}

// Limit: Reasons
#[test]
fn reasons_and_their_depth_are_limited() {
    let wide = format!("VARIABLE x\nInit == x = 0\nNext == x' = x\nInv == {}", r"\/ x > 0 ".repeat(400));
    let deep = r"VARIABLE x
Init == x = 0
Next == x' = x
RECURSIVE Down(_)
Down(n) == IF n = 0 THEN x > 0 ELSE Down(n - 1)
Inv == Down(60)";
    for body in [&*wide, deep] {
        let explanation = verified(&Project::new(body, "INVARIANT Inv"));
        assert!(explanation.cut && explanation.causes.len() <= 300);
    }
}
