use ravel_base::limits::NESTING;
use ravel_tla_syntax::TREE_DEPTH;
use ravel_tla_syntax::ast::ExprKind;

use crate::{Parsed, config, expression, file, module};

/// Runs on about half the stack that a browser's Worker has.
fn on_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(512 << 10).spawn(test).unwrap().join().unwrap();
}

// Limit: Nesting of expressions, proofs and modules
#[test]
fn nesting_is_limited() {
    on_small_stack(|| {
        for (open, close) in [
            ("(", ")"),
            ("<<", ">>"),
            ("{", "}"),
            (r"{x : x \in ", "}"),
            ("[a |-> ", "]"),
            (r"[x \in ", " |-> 1]"),
            ("[f EXCEPT ![", "] = 1]"),
            ("f[", "]"),
            ("I!F(", ")"),
            ("IF a THEN b ELSE ", ""),
            ("CASE a -> ", ""),
            ("LET a == ", " IN a"),
            (r"LET I == INSTANCE M WITH a <- ", " IN a"),
            (r"\E x \in ", " : x"),
            (r"/\ ", ""),
            ("a:: ", ""),
        ] {
            let nest = |depth| module(&format!("A == {}1{}\nB == 2", open.repeat(depth), close.repeat(depth)));
            assert_eq!(nest(NESTING - 1).diagnostics, [], "{open}");
            for depth in [NESTING, 10_000] {
                assert_eq!(nest(depth).codes(), ["too-deeply-nested"], "{open}");
            }
        }
        let proofs: String = (1..10_000).map(|level| format!("<{level}> a\n")).collect();
        for body in [
            format!("A == {}", "[a]_[a]_<<".repeat(10_000)),
            format!("A == {}", "F(LAMBDA x : ".repeat(10_000)),
            format!("THEOREM {}", "ASSUME ".repeat(10_000)),
            format!("THEOREM t {proofs}"),
            "---- MODULE Inner ----\n".repeat(10_000),
        ] {
            assert_eq!(module(&body).codes(), ["too-deeply-nested"]);
        }
    });
}

// Limit: Depth of a chain of operators, such as `a + b + ...`
#[test]
fn chains_are_limited() {
    on_small_stack(|| {
        for (before, after) in [("", " + 1"), ("", " @@ 1 :> 2"), ("", "[1]"), ("", ".a"), ("", "'"), ("~", "")] {
            let chain = |links| expression(&format!("{}x{}", before.repeat(links), after.repeat(links)));
            assert_eq!(chain(TREE_DEPTH - 3).diagnostics, []);
            assert_eq!(chain(TREE_DEPTH).codes(), ["chain-too-long"]);
            assert_eq!(chain(100_000).codes(), ["chain-too-long"]);
        }
        // Each chain is short, but they stand on one another.
        for (open, close) in [("(", ")"), ("F(LAMBDA y : ", ")"), ("f[", "]"), ("[a]_<<", ">>")] {
            let stacked = format!("{}x{}", open.repeat(20), format!("{}{close}", " + 1".repeat(100)).repeat(20));
            assert_eq!(expression(&stacked).codes(), ["chain-too-long"]);
        }
    });
}

#[test]
fn flat_chains_have_any_length() {
    on_small_stack(|| {
        for link in [r" /\ x", r" \/ x", r" \X x"] {
            let tree = expression(&format!("x{}", link.repeat(100_000))).clean().tree;
            assert!(
                matches!(tree.kind, ExprKind::Junction { items, .. } | ExprKind::Product(items) if items.len() == 100_001)
            );
        }
    });
}

// Limit: Syntax errors reported for a file
#[test]
fn a_flood_of_errors_is_cut_off() {
    for line in ["A == )\n", "; a\n"] {
        assert_eq!(module(&line.repeat(10_000)).diagnostics.len(), 100);
    }
}

const SPEC: &str = r#"intro
---- MODULE Ferry ----
EXTENDS Naturals, Sequences
CONSTANTS Cars, Fits(_, _), _ ++ _
VARIABLES deck, side (* (* nested *) *)
RECURSIVE Load(_)
Load(s) == IF s = <<>> THEN \h0 ELSE s[1].mass + Load(Tail(s)) \* total
a (+) b ≜ CASE a < b -> -a [] OTHER -> {x ∈ a : x # "b\n"}
Board(c) == /\ \/ side = "east"
               \/ why:: \E <<p, q>> \in Cars \X Cars : Fits(p, q)
            /\ deck' = [deck EXCEPT ![c].mass = @ + 1.5]
            /\ LET f[n \in Nat] == [k |-> n] IN UNCHANGED side
Port(p) == INSTANCE Harbour WITH Pick <- LAMBDA x : x, + <- -
Spec == [][Port(1)!Go!2]_<<deck>> /\ WF_side(Board(CHOOSE c : TRUE))
---- MODULE Inner ----
ASSUME Some == {y : y \in [Cars -> [m : Nat]]} # {}
====
THEOREM Safe == ASSUME NEW c \in Cars PROVE Spec
<1>1. CASE c = 1
  <2> DEFINE d == c
  <2> QED BY <1>1 DEF d
<1> QED OBVIOUS
====
---- CONFIG Ferry ----
INIT Start
===="#;

const CONFIG: &str =
    "CONSTANTS Cars = {a, b} Fits <- [M] I!Any N(1) = [M] -1\nINIT A\nINVARIANTS B C\nCHECK_DEADLOCK TRUE";

fn mutate(text: &str, random: &mut fastrand::Rng) -> String {
    let donor: Vec<char> = SPEC.chars().chain("\t\u{a0}“’;é😀\0!=&&".chars()).collect();
    let mut chars: Vec<char> = text.chars().collect();
    for _ in 0..random.usize(1..5) {
        let at = random.usize(..=chars.len());
        let cut = if random.u8(..20) == 0 { chars.len() } else { chars.len().min(at + random.usize(..8)) };
        let (from, length) = (random.usize(..donor.len()), random.usize(..10));
        chars.splice(at..cut, donor[from..].iter().copied().take(length));
    }
    chars.into_iter().collect()
}

/// Every diagnostic has a hint and a place in the text, and a tree with a hole comes with an error.
fn assert_sound<T: std::fmt::Debug>(parsed: &Parsed<T>, text: &str) {
    for diagnostic in &parsed.diagnostics {
        let span = diagnostic.span.unwrap();
        assert!(text.get(span.start as usize..span.end as usize).is_some() && diagnostic.hint.is_some(), "{text}");
    }
    if !parsed.diagnostics.iter().any(|diagnostic| diagnostic.is_error()) {
        let tree = format!("{:?}", parsed.tree);
        assert!(!tree.contains("kind: Error") && !tree.contains("text: \"\""), "{text}");
    }
}

#[test]
fn mutated_input_never_panics() {
    assert_sound(&file(SPEC).clean(), SPEC);
    assert_sound(&config(CONFIG).clean(), CONFIG);
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..10_000 {
        let text = mutate(SPEC, &mut random);
        assert_sound(&file(&text), &text);
        let text = mutate(CONFIG, &mut random);
        assert_sound(&config(&text), &text);
        let text = mutate("", &mut random);
        assert_sound(&expression(&text), &text);
    }
}
