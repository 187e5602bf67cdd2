use ravel_tla_resolve::Named;

use crate::support::*;

const START: &str = r"EXTENDS Naturals
    VARIABLE x
    Init == x = 0
    Next == x' = (x + 1) % 3
    Small == x < 3
";

fn with(text: &str, config: &str) -> Loaded {
    spec(&format!("{START}{text}"), config)
}

fn property(text: &str) -> Loaded {
    with(text, "INIT Init NEXT Next PROPERTY P")
}

fn names(list: &[Named]) -> Vec<&str> {
    list.iter().map(|named| &*named.name).collect()
}

#[test]
fn a_specification_has_three_parts() {
    let text = r"Safe == Init /\ [][Next]_x  Spec == Safe /\ WF_x(Next) /\ \A n \in 1..2 : n > 1 => []<>(x = n)";
    let loaded = with(text, "SPECIFICATION Spec");
    let behavior = loaded.model().behavior.as_ref().unwrap();
    assert_eq!((&*behavior.init.name, &*behavior.next.name, behavior.fairness.len()), ("Init", "Next", 2));
    assert!(loaded.codes().is_empty() && loaded.model().check_deadlock);
}

#[test]
fn a_specification_is_found_through_arguments_lets_and_instances() {
    for text in [
        r"Make(i, n) == i /\ [][n]_x  Spec == LET top == 3 IN Make(x < top, x' = x) /\ x > 1",
        r"Apply(F(_), a) == F(a)  Spec == Apply(LAMBDA n : x = n /\ [][x' = n]_x, 2)",
        r"I(n) == INSTANCE M WITH y <- x, N <- n  Spec == I(2)!Spec @@@ M CONSTANT N VARIABLE y Spec == y = N /\ [][y' = N]_y",
    ] {
        let loaded = with(text, "SPECIFICATION Spec");
        let behavior = loaded.model().behavior.as_ref().unwrap();
        assert_eq!([1, 2, 3].map(|x| loaded.holds(behavior.init.expr, &[x], &[])), [false, true, false]);
        assert_eq!([2, 3].map(|x| loaded.holds(behavior.next.expr, &[2], &[x])), [true, false]);
    }
}

#[test]
fn no_conjunct_that_restricts_the_steps_is_dropped() {
    for conjunct in [
        "[]Small",
        "[][x' > 0]_x",
        r"\A n \in 1..2 : [][x' # n]_x",
        "~<>(x = 2)",
        "(Init => []Small)",
        "[](x = 1 => []Small)",
        r"([]Small \/ [](x = 0))",
        r"\EE y : [](y = x)",
    ] {
        with(&format!(r"Spec == Init /\ [][Next]_x /\ {conjunct}"), "SPECIFICATION Spec")
            .error("unsupported-specification");
    }
}

#[test]
fn a_behaviour_must_be_complete() {
    for config in
        ["", "INIT Init", "NEXT Next", "SPECIFICATION Init", "SPECIFICATION Steps", "SPECIFICATION Steps INIT Init"]
    {
        with("Steps == [][Next]_x", config).error("incomplete-behavior");
    }
    assert!(spec("ASSUME TRUE", "").model().behavior.is_none());
}

#[test]
fn a_subscript_should_list_every_variable() {
    let loaded = with(r"VARIABLE y  vars == <<x>>  Spec == Init /\ [][Next]_vars", "SPECIFICATION Spec");
    assert_eq!(loaded.codes(), ["incomplete-subscript"]);
    assert!(loaded.diagnostics[0].message.contains("leaves out y,"));
}

#[test]
fn a_property_is_sorted_by_conjunct() {
    let loaded = property(r"Steps == [][Next]_x  P == Init /\ []Small /\ Steps /\ <>Small /\ [](x # 7)");
    let model = loaded.model();
    assert_eq!(names(&model.initial_properties), ["Init"]);
    assert_eq!(names(&model.invariants), ["Small", "line 7, col 66 to line 7, col 74 of module T"]);
    assert_eq!(names(&model.action_properties), ["Steps"]);
    assert_eq!(names(&model.temporal_properties), ["P"]);
}

#[test]
fn a_constant_quantifier_moves_under_always() {
    let loaded = property(r"Avoids(n) == [](x # n)  P == \A n \in {4, 5} : Avoids(n)");
    assert_eq!([3, 4, 5].map(|x| loaded.holds(loaded.model().invariants[0].expr, &[x], &[])), [true, false, false]);
    let empty = property(r"Each(F) == \A n \in {} : F  P == Each([](x = 9))");
    assert!(empty.holds(empty.model().invariants[0].expr, &[0], &[]));
    let first_state = property(r"P == \A n \in {x} : [](x = n)");
    assert_eq!((first_state.model().invariants.len(), first_state.model().temporal_properties.len()), (0, 1));
}

#[test]
fn an_operator_may_be_unfolded_inside_itself() {
    let loaded = property(r"Both(a, b) == a /\ b  P == Both(Both([](x # 4), [](x # 5)), [](x # 6))");
    let broken_by = |named: &Named| (0..9).find(|&x| !loaded.holds(named.expr, &[x], &[]));
    assert_eq!(loaded.model().invariants.iter().map(broken_by).collect::<Vec<_>>(), [Some(4), Some(5), Some(6)]);
}

#[test]
fn formulas_need_the_right_level() {
    let check = |config: &str| with("Live == <>Small  Over(n) == x > n", &format!("INIT Init NEXT Next {config}"));
    let loaded = check("INVARIANT Live");
    assert!(loaded.error("wrong-formula-level").contains("list it under PROPERTY in T.cfg"));
    assert_eq!(loaded.place(), "Live");
    for config in ["INVARIANT Next", "PROPERTY Next", "CONSTRAINT Next", "INVARIANT Small CONSTANT Small <- Next"] {
        check(config).error("wrong-formula-level");
    }
    check("INVARIANT Live CONSTANT Live <- Small").model();
    check("INVARIANT Over").error("config-name-has-parameters");
    check("INVARIANT x").error("unknown-config-name");
    assert_eq!(check("PROPERTY Small").codes(), ["property-is-state-predicate"]);
}
