use crate::support::*;

const START: &str = "VARIABLE x  Init == x = 0  Next == x' = x  Primed(e) == e'  Same(e) == e\n";
const CONFIG: &str = "INIT Init NEXT Next";

#[track_caller]
fn refused(text: &str, code: &str) {
    fails(&format!("{START}{text}"), CONFIG, code);
}

#[test]
fn levels_that_fit() {
    for text in [
        "F == (ENABLED Next)'",
        "F == Primed(Same(x))",
        "Drop(e) == 1  F == Drop(Next)'",
        "F == LET A == Next IN x'",
        "F == [](step:: Next)",
        "Apply(Op(_), e) == Op(e)  F == Apply(Primed, x) /\\ Apply(Same, x')",
        "F == Same([]Init) /\\ Init /\\ <><<Next>>_x /\\ WF_x(Next)",
        "F == IF Init THEN []Init ELSE <>Init",
        r"F == \A i \in x : [](x = i)",
        r"F == \EE y : [][y' = x]_y",
        "I == INSTANCE M WITH C <- x' @@@ M CONSTANT C  G == {C}",
    ] {
        spec(&format!("{START}{text}"), CONFIG).model();
    }
}

#[test]
fn operands_that_are_too_high() {
    for text in [
        "F == (x')'",
        "F == Primed(Same(x'))",
        "G(e) == LET h == e IN h'  F == G(Next)",
        "F == UNCHANGED Next",
        "F == ENABLED []Init",
        "F == [Next]_(x')",
        "F == {[]Init}",
        "I(e) == INSTANCE M WITH y <- e  F == I(x')!G @@@ M VARIABLE y  G == y'",
        "THEOREM ASSUME NEW ACTION A PROVE A'",
        "Apply(Op(_), e) == Op(e)  F == Apply(Primed, x')",
        "Apply(Op(_)) == Op(x')  F == Apply(Primed)",
    ] {
        refused(text, "level-too-high");
    }
}

#[test]
fn actions_in_temporal_formulas() {
    for text in
        ["F == []Next", "F == <>[Next]_x", "F == Init ~> Next", r"F == Next /\ []Init", r"F == \E i \in x' : []Init"]
    {
        refused(text, "action-in-temporal-formula");
    }
}

#[test]
fn assumptions_substitutions_and_recursion() {
    refused("ASSUME Init", "assumption-not-constant");
    refused("I == INSTANCE M WITH y <- x' @@@ M VARIABLE y", "substitution-level");
    refused("I == INSTANCE M WITH C <- x @@@ M VARIABLE x CONSTANT C", "substitution-level");
    refused("I == INSTANCE M WITH Op <- Primed @@@ M CONSTANT Op(_)", "substitution-level");
    refused("RECURSIVE R(_)  R(e) == e' /\\ R(1)", "recursive-primes-parameter");
}

#[test]
fn an_outer_enabled_is_not_taken_to_bind_a_nested_modules_variables() {
    for body in ["ENABLED A", "WF_x(A)", "LET Inner(B) == ENABLED B IN Inner(A)"] {
        let nested = "---- MODULE In ----\nVARIABLES a, b\nBoth == Can(a' = 0 /\\ b' = 1)\n====";
        refused(&format!("Can(A) == {body}\n{nested}\nJ == INSTANCE In WITH a <- x, b <- x"), "unsupported-module");
    }
    let sibling = "---- MODULE Lib ----\nVARIABLE y\nCan(A) == ENABLED A\n====\nI == INSTANCE Lib WITH y <- x";
    let nested = "---- MODULE In ----\nVARIABLES a, b\nBoth == I!Can(a' = 0 /\\ b' = 1)\n====";
    refused(&format!("{sibling}\n{nested}\nJ == INSTANCE In WITH a <- x, b <- x"), "unsupported-module");
}

#[test]
fn primed_parameters() {
    let body = r"CONSTANT Open(_)
        Direct(a1, b0) == a1' = b0
        Passed(c1, d0) == Direct(c1, d0)
        InLet(e1, f0) == LET g == e1  h(i0) == i0 IN UNCHANGED g /\ h(f0)
        Bound(j0) == \A k0 \in j0 : k0'
        Subscript(l1, m1) == WF_l1(m1)
        Replaced(n1) == Open(n1)
        Outside(o0) == o0
        Whole == Outside(x)'
        I(p1, q0) == INSTANCE M WITH y <- p1, z <- q0
        @@@ M VARIABLE y, z  Step == y' = z";
    let loaded = spec(&format!("{START}{body}"), &format!("{CONFIG} CONSTANT Open <- Primed"));
    for local in loaded.model().spec.locals.iter().filter(|local| local.name.len() == 2) {
        assert_eq!(local.primed, local.name.ends_with('1'), "{}", local.name);
    }
}

#[test]
fn a_parameter_is_primed_by_the_operator_that_it_is_handed_to() {
    for (operator, primed) in [("Same", false), ("Primed", true)] {
        let loaded = spec(&format!("{START}Apply(Op(_), e) == Op(e)  Via(w) == Apply({operator}, w)"), CONFIG);
        let params = [loaded.def("Apply").params[1], loaded.def("Via").params[0]];
        assert_eq!(params.map(|param| loaded.model().spec[param].primed), [primed; 2]);
    }
}
