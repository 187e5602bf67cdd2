use ravel_tla_resolve::{ExprKind, InstanceId};

use crate::support::*;

#[test]
fn substitutions_are_explicit_or_by_name() {
    assumes(
        r"EXTENDS Naturals
        Base == 10
        Scale(n) == 2 * n
        I == INSTANCE M
        J == INSTANCE M WITH Base <- 1, Scale <- LAMBDA n : n + Base
        INSTANCE M WITH Base <- 3
        ASSUME I!Result = 20 /\ J!Result = 11 /\ Result = 6
        @@@ M CONSTANT Base, Scale(_)  Result == Scale(Base)",
        "",
    );
}

#[test]
fn parameters_are_passed_through_nested_instances() {
    assumes(
        r"Three(F(_, _, _)) == F(4, 5, 6)
        I(a) == INSTANCE Outer WITH A <- a
        K(G(_)) == INSTANCE Outer WITH A <- G(7)
        ASSUME I(1)!J(2)!All(3) = <<1, 2, 3>> /\ I(1)!Own = <<1, 8, 9>>
        ASSUME I(I(1)!Own)!Own = <<<<1, 8, 9>>, 8, 9>>
        ASSUME Three(I!J!All) = <<4, 5, 6>>
        ASSUME K(LAMBDA n : {n})!Own[1] = {7}
        @@@ Outer CONSTANT A  J(b) == INSTANCE Inner WITH B <- b  Own == J(8)!All(9)
        @@@ Inner CONSTANT A, B  Pair == <<A, B>>  All(c) == <<Pair[1], Pair[2], c>>",
        "",
    );
}

#[test]
fn an_instance_in_a_let_sees_the_locals_around_it() {
    assumes(
        r"F(a) == {LET I(c) == INSTANCE M WITH C <- <<a, b, c>> IN I(3)!Value : b \in {2}}
        ASSUME F(1) = {<<1, 2, 3>>}
        @@@ M CONSTANT C  J == INSTANCE N  Value == J!Value
        @@@ N CONSTANT C  Value == C",
        "",
    );
}

#[test]
fn a_nested_module_sees_what_stands_above_it() {
    assumes(
        "I(c) == INSTANCE Outer WITH C <- c
        ASSUME I(1)!J!Both = <<1, 2>>
        @@@ Outer CONSTANT C
        ---- MODULE First ----
        CONSTANT D
        ====
        ---- MODULE Second ----
        EXTENDS First
        Both == <<C, D>>
        ====
        J == INSTANCE Second WITH D <- 2",
        "",
    );
    fails("---- MODULE Unused ----\nCONSTANT D\nF == <<D, Missing>>\n====", "", "unknown-name");
}

#[test]
fn an_instance_that_is_passed_on_takes_no_name() {
    let modules = "@@@ M I == INSTANCE N @@@ N F == 1 @@@ O F == 2  G == 3";
    assumes(&format!(r"INSTANCE M  ASSUME I!F = 1 /\ \A I \in {{1}} : I = 1 {modules}"), "");
    let shared = spec(&format!("INSTANCE M  I == INSTANCE O  ASSUME <<I!F, I!G>> = <<1, 3>> {modules}"), "");
    shared.assumptions_hold();
    assert_eq!(shared.codes(), ["ambiguous-name"]);
}

#[test]
fn the_assumptions_of_an_instance_are_not_checked() {
    assumes(
        "INSTANCE M WITH C <- 1\nINSTANCE N\nASSUME ~Wrong @@@ M CONSTANT C ASSUME Wrong == C = 2 @@@ N ASSUME FALSE",
        "",
    );
}

#[test]
fn a_module_without_parameters_is_resolved_once() {
    let loaded = spec("EXTENDS Lib\nI(c) == INSTANCE M WITH C <- c @@@ M EXTENDS Lib CONSTANT C @@@ Lib Help == 1", "");
    assert_eq!(loaded.model().spec.defs.iter().filter(|def| def.name.ends_with("Help")).count(), 1);
}

#[test]
fn enabled_in_a_helper_module_belongs_to_the_instance_that_uses_it() {
    let body = "I == INSTANCE M WITH y <- 0 @@@ M EXTENDS Lib VARIABLE y  F == Can(y' = 1) @@@ Lib Can(A) == ENABLED A";
    let loaded = spec(body, "");
    let spec = &loaded.model().spec;
    assert_eq!((spec[loaded.def("I!Can").body].instance, spec.mapped[0].instance), (InstanceId(1), InstanceId(1)));
    assert!(spec.exprs.iter().any(|expr| matches!(expr.kind, ExprKind::Mapped { .. })));
}

#[test]
fn faulty_instances() {
    let with =
        |text: &str, code| fails(&format!("{text} @@@ M CONSTANT Size, F(_)  Out == 1  LOCAL In == 2"), "", code);
    assert!(with("F(x) == x  INSTANCE M", "missing-substitution").contains("WITH Size <- "));
    assert!(with("F(x) == x  Size == 1  INSTANCE M WITH size <- 1", "bad-substitution").contains("`Size`"));
    with("F(x) == x  INSTANCE M WITH Size <- 1, Size <- 2", "bad-substitution");
    with("F == 1  INSTANCE M WITH Size <- 1", "wrong-arity");
    for (text, code) in
        [("I!In", "unknown-name"), ("I!Size", "unknown-name"), ("I", "not-an-expression"), ("I(1)!Out", "wrong-arity")]
    {
        with(&format!("F(x) == x  I == INSTANCE M WITH Size <- 1  G == {text}"), code);
    }
}

#[test]
fn an_error_in_a_module_is_reported_once() {
    fails(
        "I == INSTANCE M WITH C <- 1  J == INSTANCE M WITH C <- 2 @@@ M CONSTANT C  F == Missing",
        "",
        "unknown-name",
    );
}
