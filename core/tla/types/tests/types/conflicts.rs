//! Each row is a spec and its conflicts: the use, and then the places that gave the types.

use crate::{expression, system, table};

#[test]
#[rustfmt::skip]
fn operands() {
    table(&[
        (r#""a" + 1"#, r#"error wrong-type: "a""#),
        ("Inc(n) == n + 1\n<<Inc(1), Inc(RM)>>", "error wrong-type: n <- {r1, r2}"),
        (r"{r + 1 : r \in RM}", "error wrong-type: r <- {r1, r2}"),
        ("1..None", "error wrong-type: None <- None"),
        ("IF y THEN 1 ELSE 2", "error wrong-type: y <- y = 0"),
        (r"{1} \cup y", "error wrong-type: y <- y = 0"),
        ("Len({1})", "error wrong-type: {1}"),
        ("Append([aa |-> 1], 2)", "error wrong-type: [aa |-> 1]"),
        (r#"<<1>> \o "a""#, r#"error wrong-type: "a""#),
        ("UNION {1}", "error wrong-type: {1}"),
        (r"{a : <<a, b>> \in {<<1, 2, 3>>}}", "error wrong-type: {<<1, 2, 3>>}"),
        (r#"SumSet({"a"})"#, r#"error wrong-type: SumSet({"a"}) <- {"a"}"#),
        (r#"(IF y = 0 THEN 1 ELSE "a") + 1"#, r#"warning wrong-type: IF y = 0 THEN 1 ELSE "a""#),
        ("(IF y = 0 THEN 1 ELSE None) + 1", ""),
        ("RECURSIVE A(_), B(_) A(n) == IF n = 0 THEN {} ELSE B(n - 1) B(k) == A(k) \\cup k\nA(2)", "error wrong-type: k <- n - 1"),
        ("Next1(n) == IF n = None THEN 0 ELSE n + 1\nNext1(None)", ""),
    ], |text| expression(text).conflicts());
}

#[test]
#[rustfmt::skip]
fn keys() {
    table(&[
        ("rec == [aa |-> 1]\nrec.bb", "error missing-key: rec.bb <- [aa |-> 1]"),
        ("<<1, 2>>[3]", "error missing-key: <<1, 2>>[3]"),
        ("Append(<<>>, 1)[0]", "error missing-key: Append(<<>>, 1)[0]"),
        (r"[r \in RM |-> 0][y]", r"error missing-key: [r \in RM |-> 0][y] <- y = 0"),
        (r"{[r \in RM |-> 0][v] : v \in Val}", r"error missing-key: [r \in RM |-> 0][v] <- {v1, v2}"),
        ("[[aa |-> 1] EXCEPT !.bb = 2]", "warning missing-key: bb"),
        (r"{m.bb : m \in {[aa |-> 1], [bb |-> 1]}}", ""),
        (r#"{m \in {[aa |-> "p"], [aa |-> "q", bb |-> 1]} : m.aa = "p" /\ m.bb = 1}"#, r#"error missing-key: m.bb <- {[aa |-> "p"], [aa |-> "q", bb |-> 1]}"#),
        ("Get(rec) == IF \"bb\" \\in DOMAIN rec THEN rec.bb ELSE 0\nGet([aa |-> 1])", ""),
        ("Third(t) == IF Len(t) = 3 THEN t[3] ELSE 0\nThird(<<1, 2>>)", ""),
    ], |text| expression(text).conflicts());
}

#[test]
#[rustfmt::skip]
fn comparisons() {
    table(&[
        (r#"y = "a""#, r#"error incomparable-types: y = "a" <- y = 0"#),
        (r#"y \notin {"a"}"#, r#"error incomparable-types: y \notin {"a"} <- y = 0"#),
        (r#"{1} \subseteq {"a"}"#, r#"error incomparable-types: {1} \subseteq {"a"}"#),
        (r#"{1} \ {"a"}"#, r#"error incomparable-types: {"a"}"#),
        (r#"[aa |-> 1] = [aa |-> "a"]"#, r#"error incomparable-types: [aa |-> 1] = [aa |-> "a"]"#),
        ("{} = <<>>", "error incomparable-types: {} = <<>>"),
        (r#"[aa |-> 1] = [bb |-> "a"]"#, ""),
        (r#"<<"p", 1>> = <<"q", "a">>"#, ""),
        (r"y = None /\ y \in RM /\ {} = {1} /\ <<>> = [aa |-> 1]", ""),
        (r#"y \in Nat \cup {"a"}"#, ""),
    ], |text| expression(text).conflicts());
}

#[test]
#[rustfmt::skip]
fn variables() {
    table(&[
        (r#"Init == x = "a" /\ y = 0 Next == x' = x + 1 /\ y' = y"#, r#"error wrong-type: x <- x = "a""#),
        (r"Init == x = <<>> /\ y = 0 Next == x' = x \cup {y} /\ y' = y", "error wrong-type: x <- x = <<>>"),
        (r"Init == x = {} /\ y = 0 Next == x' = Append(x, y) /\ y' = y", "error wrong-type: x <- x = {}"),
        (r#"Init == x = 0 /\ y = 0 Next == x = "a" /\ UNCHANGED <<x, y>>"#, r#"error incomparable-types: x = "a" <- x = 0"#),
        (r#"Init == x = "a" /\ y = 0 Next == x # "a" /\ x' \in 1..2 /\ y' = y"#, r#"error incomparable-types: x # "a" <- x' \in 1..2"#),
        (r#"Init == x = "a" /\ y = 0 Next == x' \in 1..2 /\ y' = y"#, ""),
        (r#"Init == x = {1} /\ y = 0 Next == x' = {"a"} /\ y' = y"#, r#"warning mixed-set: x' = {"a"}"#),
        (r#"Init == x = [r \in RM |-> 0] /\ y \in RM Next == x' = [x EXCEPT ![y] = "a"] /\ y' = y Inv == x[y] = 0"#, r#"error incomparable-types: x[y] = 0 <- x' = [x EXCEPT ![y] = "a"]"#),
        (r"Init == x = {} /\ y = 0 Next == x' = {[aa |-> 1]} /\ y' = y Inv == \A m \in x : m.bb = 1", "error missing-key: m.bb <- x' = {[aa |-> 1]}"),
        (r#"Init == x = "a" /\ y = 0 Next == UNCHANGED <<x, y>> Inv == x \in Nat"#, r#"error incomparable-types: x \in Nat <- x = "a""#),
        (r#"Init == x = "a" /\ y = 0 Next == UNCHANGED <<x, y>> TypeOK == x \in Nat"#, r#"warning incomparable-types: x \in Nat <- x = "a""#),
        (r#"Init == x = 0 /\ y = 0 Next == UNCHANGED <<x, y>> Unused == x + "a""#, ""),
    ], |text| system(text).conflicts());
}

#[test]
fn a_conflict_names_the_types() {
    let case = system(r#"Init == x = 0 /\ y = 0 Next == x = {1} /\ UNCHANGED <<x, y>>"#);
    let conflict = &case.types.diagnostics[0];
    assert_eq!(conflict.message, "`x`, of type Int, cannot be compared with `{1}`, of type Set(Int)");
    assert_eq!(conflict.notes[0].message, "`x` gets a value of type Int here");
    assert_eq!(conflict.hint.as_deref(), Some("write `\\in` to ask for membership"));
}
