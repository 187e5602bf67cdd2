use ravel_api::completions;

use crate::{CHANNEL, algorithm, at_cursor, module};

/// `wanted` and `unwanted` are names with spaces between them.
#[track_caller]
fn expect(files: &[(&str, &str)], wanted: &str, unwanted: &str) {
    let (request, cursor, host) = at_cursor(files);
    let names: Vec<_> = completions(&request, &cursor, host).into_iter().map(|symbol| symbol.name).collect();
    let count = |name: &str| names.iter().filter(|it| *it == name).count();
    assert!(wanted.split_whitespace().all(|name| count(name) == 1), "{wanted}: {names:?} in {files:?}");
    assert!(unwanted.split_whitespace().all(|name| count(name) == 0), "not {unwanted}: {names:?} in {files:?}");
}

#[test]
fn what_is_in_scope() {
    let instance = "CONSTANT Data\nVARIABLE wire\nC(k) == INSTANCE Channel\n";
    for (body, wanted, unwanted) in [
        ("EXTENDS Sequences\nVARIABLE x\nA == 1\nB == ¦\nC == 2", "x A Len CHOOSE \\in", "C Cardinality await INIT"),
        ("F(a) == a\nG(b) == \\E c \\in {} : ¦", "F b c", "a"),
        ("G(b) == (\\E c \\in {} : c) /\\ un¦", "b", "c"),
        ("G(b) == /\\ \\E c \\in {} : c = )\n        /\\ ¦", "b", ""),
        ("G(b) == b\n¦", "G", "b"),
        ("A == LET B == 1\n         C == ¦\n         D == 2 IN 3", "B", "D"),
        ("A == LET B == 1 IN ¦", "B", ""),
        ("A == {el¦ : element \\in {}}", "element", ""),
        ("EXTENDS Sequences\nA == Append(\\E i \\in {} : ¦", "i", ""),
        ("RECURSIVE R(_)\nA == ¦\nR(n) == n", "R", "n"),
        ("EXTENDS Channel\nA == ¦", "Send Data wire", "Hidden d"),
        (&format!("{instance}A == C((1))!¦"), "Send", "Hidden Data C IF"),
        (&format!("{instance}A == C(1)!Se¦"), "Send", "C"),
        ("EXTENDS Channel, ¦", "Channel Sequences TLC", "T IF Send"),
        ("I == INSTANCE Fin¦", "FiniteSets", "IF"),
        ("S == [kind : {}, size : {}]\nA(m) == [to |-> 1] = m.¦", "kind size to", "m S IF"),
    ] {
        expect(&[("T.tla", &module("T", body)), ("Channel.tla", CHANNEL)], wanted, unwanted);
    }
    expect(&[("T.tla", "¦")], "MODULE", "");
}

#[test]
fn in_an_algorithm() {
    for (old, new, wanted, unwanted) in [
        ("Add(gain + step)", "Add(¦", "gain step total Over Add Again N Nat await self", "amount Wait Small Init"),
        ("await total", "await to¦", "total step Wait", "gain Work step_ vars"),
        ("total + amount", "¦", "amount total", "step"),
        ("total > limit", "total > ¦", "limit total", "step"),
        ("Small == total", "Small == ¦", "total Over pc Spec Worker", "await amount"),
    ] {
        expect(&[("T.tla", &algorithm(old, new))], wanted, unwanted);
    }
    let braces = "(* --algorithm A { variables u = {}, v; process (P \\in {1}) variable w = 0; { L: with (a = 1, b \\in u) { ¦ *)";
    expect(&[("T.tla", &module("T", braces))], "u v w a b L P", "A");
}

#[test]
fn in_a_configuration() {
    let spec = module("T", "EXTENDS Naturals\nCONSTANT N\nVARIABLE x\nInv == x +\nSpec == TRUE");
    expect(&[("T.tla", &spec), ("T.cfg", "INVARIANT ¦")], "Inv Spec N SPECIFICATION CHECK_DEADLOCK", "x Nat CHOOSE");
    expect(&[("T.tla", ""), ("T.cfg", "SPEC¦")], "SPECIFICATION", "");
}
