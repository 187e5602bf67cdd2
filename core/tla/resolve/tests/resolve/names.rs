use crate::support::*;

#[test]
fn operators_of_every_kind() {
    assumes(
        r"EXTENDS Integers
        Twice(F(_), x) == F(F(x))
        Pass(G(_), x) == Twice(G, x)
        Both(_ ++ _, a) == a ++ a
        Inc(n) == n + 1
        ASSUME Pass(Inc, 1) = 3 /\ Twice(LAMBDA n : 2 * n, 1) = 4 /\ Twice(-., 5) = 5
        ASSUME Both(+, 2) = 4 /\ Both(\cup, {1}) = {1}
        ASSUME [[a |-> <<1, 2>>] EXCEPT !.a = [@ EXCEPT ![2] = @ + 1]] = [a |-> <<1, 3>>]
        ASSUME {x + y + z : <<x, y>> \in {<<1, 2>>}, z \in {4}} = {7}",
        "",
    );
}

#[test]
fn recursion() {
    assumes(
        r"EXTENDS Naturals
        RECURSIVE Even(_), Odd(_)
        Even(n) == n = 0 \/ Odd(n - 1)
        Odd(n) == n # 0 /\ Even(n - 1)
        power[b, e \in Nat] == IF e = 0 THEN 1 ELSE b * power[b, e - 1]
        ASSUME Even(6) /\ Odd(3) /\ power[2, 5] = 32
        ASSUME LET RECURSIVE Sum(_)
                   Sum(n) == IF n = 0 THEN 0 ELSE n + Sum(n - 1)
               IN Sum(4) = 10",
        "",
    );
}

#[test]
fn only_what_reaches_itself_is_recursive() {
    let body = r"CONSTANT Step(_)
        RECURSIVE Idle(_), Loop(_)
        Idle(n) == n
        Loop(n) == Loop(Idle(n))
        Caller == Loop(1)
        Outer(n) == Step(n)
        Inner(n) == Outer(n)
        plain[n \in {1}] == n
        again[n \in {1}] == again[n]";
    let loaded = spec(body, "CONSTANT Step <- Inner");
    let recursive: Vec<_> = loaded.model().spec.defs.iter().filter(|def| def.recursive).map(|def| &*def.name).collect();
    assert_eq!(recursive, ["Step", "Loop", "Outer", "Inner", "again"]);
}

#[test]
fn a_diamond_brings_each_thing_once() {
    let body = "EXTENDS A, B\nVARIABLE t\nInit == TRUE @@@ A EXTENDS C VARIABLE a @@@ B EXTENDS C VARIABLE b @@@ C VARIABLE c ASSUME TRUE";
    let loaded = spec(body, "INIT Init NEXT Init");
    assert_eq!(loaded.model().spec.variables.iter().map(|it| &*it.name).collect::<Vec<_>>(), ["c", "a", "b", "t"]);
    assert_eq!((loaded.model().assumptions.len(), loaded.codes().len()), (1, 0));
}

#[test]
fn local_names_stay_in_their_module() {
    assumes("EXTENDS A\nHelp == 2\nASSUME Shown = 1 @@@ A LOCAL Help == 1 Shown == Help", "");
    fails("EXTENDS A\nF == 1 + 1 @@@ A LOCAL INSTANCE Naturals", "", "missing-extends");
}

#[test]
fn named_theorems_and_assumptions_are_definitions() {
    assumes("THEOREM One == 1 = 1 OBVIOUS\nASSUME Two == One\nASSUME Two\nAXIOM FALSE", "");
    fails("THEOREM One == ASSUME TRUE PROVE TRUE\nF == One", "", "not-an-expression");
    fails("THEOREM ASSUME NEW x PROVE x = y", "", "unknown-name");
}

#[test]
fn unknown_names_come_with_a_remedy() {
    assert!(fails("Counter == 1\nF == Conuter", "", "unknown-name").contains("did you mean `Counter`"));
    assert!(fails("F == true", "", "unknown-name").contains("did you mean `TRUE`"));
    assert!(fails("F == Len(<<>>)", "", "missing-extends").contains("add Sequences to EXTENDS"));
    assert!(fails("EXTENDS Naturals\nF == -1", "", "missing-extends").contains("add Integers"));
    assert!(fails("F(n) == F(n)", "", "used-before-definition").contains("`RECURSIVE F(_)`"));
    assert!(fails("F == G\nG == 1", "", "used-before-definition").contains("move its definition"));
    assert!(fails("F == x\nVARIABLE x", "", "used-before-definition").contains("move its declaration"));
    fails(r"F == \A a \in {1}, b \in {a} : TRUE", "", "unknown-name");
    fails("F == NativeAdd(1, 2)", "", "unknown-name");
    fails("F == @", "", "misplaced-at");
}

#[test]
fn no_name_hides_another() {
    for body in [
        "F == 1\nF == 2",
        r"F(x) == \A x \in {} : TRUE",
        "VARIABLE x\nF(x) == 1",
        "F(a, a) == 1",
        "CONSTANT c\nVARIABLE c",
    ] {
        fails(body, "", "duplicate-name");
    }
    assert!(fails("EXTENDS Sequences\nHead == 1", "", "duplicate-name").contains("standard module Sequences"));
    fails("EXTENDS A, B @@@ A CONSTANT c @@@ B c == 1", "", "duplicate-name");
    fails("F == [a |-> 1, a |-> 2]", "", "duplicate-field");
    assumes(r"F(a) == a  G == LET x == 1 IN x  x == 2  ASSUME F(G) # x", "");
}

#[test]
fn no_name_of_the_language_can_be_introduced() {
    for name in ["TRUE", "FALSE", "BOOLEAN", "STRING"] {
        for form in [
            "VARIABLE #",
            "CONSTANT #",
            "CONSTANT #(_)",
            "THEOREM # == 1 = 1",
            "ASSUME # == 1 = 1",
            "# == 1",
            "F(#) == 1",
            "EXTENDS A @@@ A VARIABLE #",
        ] {
            assert!(fails(&form.replace('#', name), "", "duplicate-name").contains("part of TLA+"), "{form}");
        }
    }
    fails(r"CONSTANT _ \cup _", "", "duplicate-name");
}

#[test]
fn of_two_imported_definitions_the_first_counts() {
    let loaded = spec("EXTENDS A, B\nASSUME F = 1 @@@ A F == 1 @@@ B F == 2", "");
    loaded.assumptions_hold();
    assert_eq!(loaded.codes(), ["ambiguous-name"]);
}

#[test]
fn arities() {
    for call in ["F", "F(1, 2)", "C(1)", "H(1)", "H(C)", "H(LAMBDA a, b : a)", "F(LAMBDA a : a)", "H(H)", "f[1, 2, 3]"]
    {
        fails(&format!(r"C == 1  F(x) == x  H(G(_)) == G(1)  f[a, b \in {{}}] == a  Bad == {call}"), "", "wrong-arity");
    }
    fails("RECURSIVE F(_)\nF(a, b) == a", "", "recursive-mismatch");
    fails("RECURSIVE F(_, _)\nEarly == F(1, 2)\nF(G(_), a) == G(a)", "", "recursive-mismatch");
    assumes("RECURSIVE F(_, _)\nF(G(_), a) == IF a THEN F(G, FALSE) ELSE G(a)\nASSUME F(LAMBDA b : ~b, TRUE)", "");
    fails("RECURSIVE F(_)", "", "recursive-not-defined");
}
