//! Algorithms checked directly. Their own assertions say what the statements must do.

use ravel_tla_reference::Outcome;

use crate::support::{Loaded, module, rewritten};

/// The number of states, which is the same with the translation in the file.
#[track_caller]
fn states(algorithm: &str) -> u64 {
    let text = module(algorithm, "");
    let direct = Loaded::new(&text, "").explore();
    assert_eq!(direct.outcome, Outcome::Holds);
    let constant = if rewritten(&text, "").contains("defaultInitValue") { "CONSTANT defaultInitValue = d" } else { "" };
    let stored = Loaded::new(&rewritten(&text, ""), constant);
    assert_eq!(stored.diagnostics, []);
    assert_eq!(stored.explore().distinct, direct.distinct);
    direct.distinct
}

#[test]
fn the_two_syntaxes_mean_the_same() {
    let p = "--algorithm A variables n \\in 1..3, sum = 0; begin
        a: while n > 0 do
             if n = 1 then sum := sum + 10 elsif n = 2 then skip else sum := sum + 1 end if;
        b:   n := n - 1;
           end while;
           assert sum \\in {10, 11};
        end algorithm";
    let c = "--algorithm A { variables n \\in 1..3, sum = 0; {
        a: while (n > 0) {
             if (n = 1) sum := sum + 10 else if (n = 2) skip; else { sum := sum + 1 };
        b:   n := n - 1
           };
           assert sum \\in {10, 11} } }";
    assert_eq!((states(p), states(c)), (14, 14));
}

#[test]
fn a_step_reads_what_it_has_assigned_but_one_statement_does_not() {
    let algorithm = "--algorithm A { variables x = 1, y = 2, z = 0, r = [x |-> 0, y |-> <<0, 0>>]; {
        x := y || y := x; z := x * 10 + y; r.x := x || r.y[y] := z;
        assert r = [x |-> 2, y |-> <<21, 0>>] } }";
    assert_eq!(states(algorithm), 2);
}

#[test]
fn choices_branch_and_guards_prune() {
    let algorithm = "--algorithm A { variables x = 0, y = 0; {
        either { with (a \\in 1..3, b = a * 2) { when a # 2; x := b } } or y := 1 or { await FALSE } } }";
    assert_eq!(states(algorithm), 4);
    let blocked = module("--algorithm A { variable x = 0; { await x = 1 } }", "");
    assert_eq!(Loaded::new(&blocked, "").explore().outcome, Outcome::Deadlock);
}

#[test]
fn labels_decide_what_is_atomic() {
    let outcome = |label: &str| {
        let algorithm = format!(
            "--algorithm A {{ variable n = 0;
             process (p \\in 1..2) variable t = 0; {{ a: t := n; {label} n := t + 1 }} }}"
        );
        let rest = "Counted == (\\A i \\in 1..2 : pc[i] = \"Done\") => n = 2";
        Loaded::new(&module(&algorithm, rest), "INVARIANT Counted").explore().outcome
    };
    assert_eq!(outcome(""), Outcome::Holds);
    assert_eq!(outcome("b:"), Outcome::Invariant("Counted".into()));
}

#[test]
fn recursion_restores_variables() {
    let algorithm = "--algorithm A { variable total = 0;
        procedure Sum(n = -1) variable double = 2 * n; {
          s1: if (n > 0) call Sum(n - 1);
          s2: total := total + double; return }
        { m1: call Sum(3); m2: assert total = 12 /\\ stack = << >> /\\ n = -1 } }";
    assert_eq!(states(algorithm), 11);
}

#[test]
fn tail_calls_do_not_grow_the_stack() {
    let algorithm = "--algorithm A { variable hits = 0;
        procedure Last() { l: assert Len(stack[self]) = 1; hits := hits + 1; return }
        procedure Down(n = 0) { d: if (n = 0) { call Last(); return } else { call Down(n - 1); return } }
        process (p = 7) { a: call Down(2); goto c; b: assert FALSE; c: assert hits = 1 } }";
    assert_eq!(states(algorithm), 7);
}

#[test]
fn macros_take_expressions_and_parts_of_variables() {
    let algorithm = "--algorithm A variables f = <<[v |-> 0], [v |-> 0]>>;
        define Twice(k) == 2 * k end define;
        macro put(cell, v) begin cell.v := v * 3 end macro;
        macro second(v) begin put(f[2], Twice(v) + 1) end macro;
        begin second(1 + 1); assert f[2] = [v |-> 15] end algorithm";
    assert_eq!(states(algorithm), 2);
}

#[test]
fn bullets_stay_aligned_when_names_grow_and_shrink() {
    let algorithm = r"--algorithm A {
        macro check(rather_long) { assert rather_long = 1 /\ \/ /\ rather_long = 2
                                                                /\ FALSE
                                                             \/ TRUE }
        process (p \in {1}) variables t = 0, u = FALSE; {
          a: t := 1;
             u := t = 1 /\ \/ t = 1
                           \/ /\ t = 2
                              /\ FALSE;
             check(t);
             assert /\ u
                    /\ t = 1 /\ \/ FALSE
                                \/ TRUE } }";
    assert_eq!(states(algorithm), 2);
}

#[test]
fn clashing_names_are_told_apart() {
    let algorithm = "--algorithm A {
        process (p = 1) variable v = 1; { a: v := v + 1; v: assert v = 2 }
        process (q \\in {2}) variable v = 10; { a: v := v + 1; assert [v |-> v].v = 11 } }";
    assert_eq!(states(algorithm), 6);
    let text = rewritten(&module(algorithm, ""), "");
    assert!(text.contains("VARIABLES pc, v_p, v\n") && text.contains("p == a_ \\/ v_\n"), "{text}");
}

#[test]
fn endless_loops_with_one_label_need_no_pc() {
    let algorithm = "--algorithm A { variable x = 0; process (p \\in 1..2) { a: while (TRUE) x := (x + self) % 3 } }";
    assert_eq!(states(algorithm), 3);
    assert!(!rewritten(&module(algorithm, ""), "").contains("pc"));
}

#[test]
fn an_extended_module_is_translated_too() {
    let inner = module("--algorithm A { variable x; { x := 1 } }", "");
    let root = "---- MODULE Root ----\nEXTENDS T\nUnset == x # 1\n====";
    let files = [("Root.tla", root), ("T.tla", &inner), ("Root.cfg", "SPECIFICATION Spec INVARIANT Unset")];
    assert_eq!(Loaded::files(&files, false).explore().outcome, Outcome::Invariant("Unset".into()));
}

#[test]
fn the_example_needs_its_lock() {
    let (spec, config) =
        (include_str!("../../../../../examples/Mailbox.tla"), include_str!("../../../../../examples/Mailbox.cfg"));
    let outcome =
        |config: &str| Loaded::files(&[("Mailbox.tla", spec), ("Mailbox.cfg", config)], false).explore().outcome;
    assert_eq!(outcome(config), Outcome::Holds);
    assert_eq!(outcome(&config.replace("TRUE", "FALSE")), Outcome::Invariant("NeverOverfull".into()));
}
