//! Each row is a spec and the type of its `x`. None has a conflict.

use ravel_tla_resolve::{DefId, ExprId, LocalId, VarId};
use ravel_tla_types::Type;

use crate::{Case, case, expression, system, table};

fn of_x(case: Case) -> String {
    case.variable(0) + &case.conflicts()
}

#[test]
#[rustfmt::skip]
fn values() {
    table(&[
        ("1 < 2", "Bool"),
        ("-1", "Int"),
        (r#""a" \o ToString(1)"#, "Str"),
        ("RM", "Set(RM)"),
        (r"CHOOSE r \in RM : TRUE", "RM"),
        (r"RM \cup Val \cup {None}", "Set(RM | Val | None)"),
        (r"(Val \cup {None}) \ {None}", "Set(Val)"),
        ("{}", "Set(Nothing)"),
        (r"SUBSET (RM \X BOOLEAN)", "Set(Set(<<RM, Bool>>))"),
        ("UNION {{1}, {}}", "Set(Int)"),
        ("<<>>", "<<>>"),
        (r#"<<1, "a">>"#, "<<Int, Str>>"),
        (r#"<<1, "a">>[2]"#, "Str"),
        ("<<1, 2, 3, 4, 5>>", "Seq(Int)"),
        ("{<<>>, <<1>>, <<1, 2>>}", "Set(Seq(Int))"),
        (r#"{<<"stop">>, <<"go", 1>>}"#, "Set(<<Str>> | <<Str, Int>>)"),
        (r#"{b : <<a, b>> \in {<<1, "a">>}}"#, "Set(Str)"),
        (r"[r \in RM |-> [v \in Val |-> None]]", "RM -> Val -> None"),
        (r"[r \in RM, i \in 0..1 |-> {r}]", "<<RM, Int>> -> Set(RM)"),
        (r"[i \in 1..3 |-> TRUE]", "Int -> Bool"),
        (r"Tail([i \in 1..3 |-> TRUE])", "Seq(Bool)"),
        (r"LET s == <<1, 2>> IN [i \in DOMAIN s |-> s[i] > 1]", "Seq(Bool)"),
        (r"[RM -> Val \cup {None}]", "Set(RM -> (Val | None))"),
        (r"DOMAIN [r \in RM |-> 0]", "Set(RM)"),
        ("DOMAIN [aa |-> 0]", "Set(Str)"),
        (r#"[aa |-> 0, bb |-> "s"]["bb"]"#, "Str"),
        (r"{[aa |-> 0, bb |-> 1][k] : k \in DOMAIN [aa |-> 0]}", "Set(Int)"),
        (r#"[[aa |-> None, bb |-> "s"] EXCEPT !.aa = 1]"#, "[aa: Int, bb: Str]"),
        (r"[aa : {1}] \cup [aa : {1}, bb : RM]", "Set([aa: Int] | [aa: Int, bb: RM])"),
        (r#"("aa" :> 1) @@ [aa |-> "hidden", bb |-> TRUE]"#, "[aa: Int, bb: Bool]"),
        (r"{(r :> 1) @@ <<>> : r \in RM}", "Set(RM -> Int)"),
        (r#"IF y = 0 THEN 1 ELSE "a""#, "Int | Str"),
        ("CASE y = 0 -> None [] OTHER -> {1}", "Set(Int) | None"),
    ], |text| of_x(expression(text)));
}

#[test]
#[rustfmt::skip]
fn operators() {
    table(&[
        ("Id(a) == a\n<<Id(1), Id(RM), Id(Id(TRUE))>>", "<<Int, Set(RM), Bool>>"),
        ("Nth(t, n) == t[n]\nNth(<<1, RM>>, 2)", "Set(RM)"),
        ("Twice(F(_), a) == F(F(a))\nTwice(LAMBDA e : {e}, 1)", "Set(Set(Int))"),
        ("On(F(_), a) == F(a) Via(G(_)) == On(G, RM)\n<<Via(Cardinality), Via(IsFiniteSet)>>", "<<Int, Bool>>"),
        ("LET Pair(a) == <<a, y>> IN <<Pair(TRUE), Pair(None)>>", "<<<<Bool, Int>>, <<None, Int>>>>"),
        ("RECURSIVE Rev(_) Rev(s) == IF s = <<>> THEN s ELSE Append(Rev(Tail(s)), Head(s))\n<<Rev(<<1>>), Rev(<<RM>>)>>", "<<Seq(Int), Seq(Set(RM))>>"),
        ("RECURSIVE A(_), B(_) A(n) == IF n = 0 THEN {} ELSE B(n - 1) B(n) == A(n) \\cup {n}\nA(3)", "Set(Int)"),
        ("RECURSIVE Sum(_, _) Sum(n, t) == IF n = 0 THEN t ELSE Sum(n - 1, IF t = None THEN n ELSE t + n)\nSum(2, None)", "Int | None"),
        ("fact[n \\in Nat] == IF n = 0 THEN 1 ELSE n * fact[n - 1]\nfact[4]", "Int"),
        ("RECURSIVE Nest(_) Nest(n) == IF n = 0 THEN {} ELSE {Nest(n - 1)}\nNest(2)", "Any"),
        (r"{v \in Val \cup {None} : v # None}", "Set(Val)"),
        (r#"{m \in {[aa |-> "p"], [aa |-> "q", bb |-> 1]} : m.aa = "q"}"#, "Set([aa: Str, bb: Int])"),
    ], |text| of_x(expression(text)));
}

#[test]
#[rustfmt::skip]
fn the_library() {
    table(&[
        ("SetToBag(RM) (+) EmptyBag", "RM -> Int"),
        ("BagToSet(BagOfAll(LAMBDA r : {r}, SetToBag(RM)))", "Set(Set(RM))"),
        ("BagCardinality(BagUnion({SetToBag(RM)}))", "Int"),
        ("SetToSeq(RM)", "Seq(RM)"),
        ("Reverse(SetToSeq(RM))", "Seq(RM)"),
        ("ToSet(<<1, 2>>)", "Set(Int)"),
        ("SortSeq(<<2, 1>>, <)", "Seq(Int)"),
        ("SelectSeq(<<2, 1>>, LAMBDA n : n > 1)", "Seq(Int)"),
        ("FlattenSeq(Append(<<>>, Append(<<>>, 1)))", "Seq(Int)"),
        (r"FoldLeft(LAMBDA all, n : all \cup {n}, {}, <<1, 2>>)", "Set(Int)"),
        (r"FoldSet(LAMBDA r, all : (r :> 0) @@ all, <<>>, RM)", "RM -> Int"),
        (r"Range([r \in RM |-> TRUE])", "Set(Bool)"),
        ("Max({1, 2})", "Int"),
        ("Permutations(RM)", "Set(RM -> RM)"),
        ("RandomElement(Val)", "Val"),
        (r#"TLCGet("level")"#, "Int"),
        ("TLCGet(1)", "Any"),
    ], |text| of_x(expression(text)));
}

#[test]
#[rustfmt::skip]
fn variables() {
    table(&[
        (r"Init == x = <<>> /\ y = 0 Next == x' = Append(x, y) /\ y' = y + 1", "Seq(Int)"),
        (r"Init == x = [i \in 1..2 |-> 0] /\ y = 0 Next == x' = Tail(x) /\ y' = y", "Seq(Int)"),
        (r"Init == x = {} /\ y = {} Next == x' = y /\ y' \subseteq RM", "Set(RM)"),
        (r"Init == x = <<>> /\ y \in RM Next == x' = (y :> 1) @@ x /\ y' = y", "RM -> Int"),
        (r#"Init == x = <<>> /\ y = "aa" Next == x' = (y :> 1) @@ x /\ y' = "bb""#, "Str -> Int"),
        (r"Init == x = [r \in RM |-> None] /\ y = 0 Next == \E r \in RM, v \in Val : x' = [x EXCEPT ![r] = v] /\ y' = y", "RM -> (Val | None)"),
        (r"Init == x = 0 /\ y = None Next == y' = 1 /\ IF y = None THEN x' = x ELSE x' = y", "Int"),
        (r"Init == x = 0 /\ y = None Next == y' = 1 /\ y # None /\ x' = y", "Int"),
        (r"Init == x = 0 /\ y = 1 Next == y # None /\ y' = None /\ x' = y'", "Int | None"),
        (r"Init == x = 0 /\ y = 1 Copy(a) == x' = a' Next == y # None /\ y' = None /\ Copy(y)", "Int | None"),
        (r#"Init == x = 0 /\ y = 0 Next == x' = "a" /\ y' = y"#, "Int | Str"),
        (r#"Init == x = 0 /\ y = 0 Next == ENABLED (x' = "a") /\ UNCHANGED <<x, y>>"#, "Int"),
        (r"Give(v, e) == v = e Init == Give(x, None) /\ Give(y, 0) Next == Give(x', y) /\ Give(y', y)", "Int | None"),
        (r"Init == x = None /\ y = 0 Do[n \in 1..2] == x' = n Next == Do[1] /\ y' = y", "Int | None"),
        (r"Init == x = {} /\ y = 0 Next == x' = {x} /\ y' = y", "Any"),
        (r"Init == x = {} /\ y = 0 Next == UNCHANGED <<x, y>> TypeOK == x \subseteq RM", "Set(RM)"),
        (r"Init == x = <<>> /\ y = 0 Next == UNCHANGED <<x, y>> TypeInv == x \in Seq(Val)", "Seq(Val)"),
        (r"Init == x = {} /\ y = {} Next == x' = y /\ y' = y TypeInvariant == y \in SUBSET Nat", "Set(Int)"),
        (r"Init == x = {1} /\ y = 0 Next == UNCHANGED <<x, y>> TypeOK == x \subseteq Any", "Set(Int)"),
    ], |text| of_x(system(text)));
}

#[test]
fn each_instance_has_its_own_types() {
    let case = system(
        r"---- MODULE Queue ---- CONSTANT Item VARIABLE q
        Start == q = <<>>  Put == \E item \in Item : q' = Append(q, item)
        ====
        A == INSTANCE Queue WITH Item <- RM, q <- x
        B(S) == INSTANCE Queue WITH Item <- S, q <- y
        Init == A!Start /\ B({})!Start  Next == A!Put /\ B(BOOLEAN)!Put",
    );
    assert_eq!([case.variable(0), case.variable(1), case.conflicts()], ["Seq(RM)", "Seq(Bool)", ""]);
}

#[test]
#[rustfmt::skip]
fn open_constants() {
    table(&[
        (r"Init == x = [r \in RM |-> None] Next == \E r \in RM, v \in Val : x' = [x EXCEPT ![r] = v]", "RM -> (Val | None)"),
        (r"Init == x = RM Next == \E r \in RM : x' = x \ {r}", "Set(RM)"),
        (r"CONSTANT N ASSUME N \in Nat Init == x = N Next == x' = x - 1", "Int"),
        (r"CONSTANT N Init == x = <<N, N + 1>> Next == x' = x", "<<Int, Int>>"),
        (r"ASSUME Val \subseteq Int Init == x \in Val Next == x' = x", "Int"),
        (r"Nil == CHOOSE v : v \notin Val Start == x = Nil Step == x' \in Val Spec == Start /\ [][Step]_x", "Val | Nil"),
    ], |text| of_x(case(&format!("VARIABLE x {text}"), None)));
}

#[test]
fn definitions_names_and_expressions_have_types() {
    let Case { model, sources, types } = system(
        r"Both(Test(_), all) == \A each \in all : Test(each)
        Spare(count) == LET half == count \div 2 IN {half}
        Init == x \in RM /\ y = Both(LAMBDA one : one = x, RM)  Next == UNCHANGED <<x, y>>",
    );
    let spec = &model.spec;
    let def = |name| spec.defs.iter().position(|def| def.name == name).map(|at| DefId(at as u32)).unwrap();
    let definitions = ["Both", "Spare", "half", "RM"].map(|name| types.definition(spec, def(name)).to_string());
    assert_eq!(definitions, ["((RM) => Bool, Set(RM)) => Bool", "(Any) => Set(Int)", "Int", "Set(RM)"]);
    let local = spec.locals.iter().position(|local| local.name == "each").unwrap();
    assert_eq!(types.local(spec, LocalId(local as u32)), types.variable(spec, VarId(0)));
    let expr = spec.exprs.iter().position(|expr| sources.text(expr.span) == "{half}").unwrap();
    assert_eq!(types.expression(spec, ExprId(expr as u32)), Type::Set(Type::Int.into()));
}
