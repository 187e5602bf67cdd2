use crate::{expression, file, module, show};

/// Each mistake gives one error, and the definition after it still parses.
#[track_caller]
fn check(cases: &[(&str, &str, &str, &str)]) {
    for (body, code, place, hint) in cases {
        let parsed = module(&format!("{body}\nLast == 1"));
        parsed.assert_only(code, place, hint);
        assert!(parsed.diagnostics[0].is_error(), "{body}");
        assert!(show::units(&parsed.tree).ends_with("{Last == 1}"), "{body}");
    }
}

#[test]
fn equals_signs() {
    check(&[
        ("A == b\nStep = x' = ~x", "single-equals", "=", "`Step == ...`"),
        ("F(a, b) := a", "single-equals", ":=", "`F(a, b) == ...`"),
        ("A == LET b = 1 IN b", "single-equals", "=", "`b == ...`"),
        ("A == x == 1", "double-equals", "==", "`=`"),
        ("A ==\n  /\\ x = y\n  /\\ z == 1", "double-equals", "==", "`=`"),
        ("A == IF Len(s) == 0 THEN 1 ELSE 2", "double-equals", "==", "`=`"),
        ("A == x === 1", "foreign-syntax", "===", "`=`"),
    ]);
}

#[test]
fn habits_from_other_languages() {
    check(&[
        ("A == x != 1", "foreign-syntax", "!=", "`#`"),
        ("A == x = 1 && y = 2", "foreign-syntax", "&&", r"`/\`"),
        ("A == q=<<>>", "foreign-syntax", "=<", "a space"),
        ("A == q=<<0, 1>>", "foreign-syntax", "=<", "a space"),
        ("A == x or y", "foreign-syntax", "or", r"`\/`"),
        ("A == !x", "foreign-syntax", "!", "`~`"),
        ("A == x -> y", "foreign-syntax", "->", "`=>`"),
        ("A == x += 1", "foreign-syntax", "+=", "x' = x +"),
        ("A == 'text'", "foreign-syntax", "'", "double quotes"),
        ("A == 1 // a remark", "foreign-syntax", "//", r"\*"),
        (r"A == \A x in S : x", "foreign-syntax", "in", r"`\in`"),
        (r"A == S \setminus T", "unknown-operator", r"\setminus", r"`\`"),
        ("A == if a then b else c", "unknown-keyword", "if", "`IF`"),
        ("VARAIBLES x, y", "unknown-keyword", "VARAIBLES", "`VARIABLES`"),
        (r"A == [x \in S -> 0]", "arrow-for-maps-to", "->", "|->"),
        ("A == [a -> 0, b -> 1]", "arrow-for-maps-to", "->", "|->"),
        ("A == [1, 2]", "malformed-brackets", "[", "<<a, b>>"),
    ]);
}

#[test]
fn missing_parts() {
    check(&[
        ("A == IF a THEN b", "missing-keyword", "IF", "ELSE"),
        ("A == IF a ELSE b", "missing-keyword", "IF", "THEN"),
        ("A == LET b == 1", "missing-keyword", "LET", "IN"),
        ("A == (a + b", "unclosed-bracket", "(", "`)`"),
        ("A == <<a b>>", "unclosed-bracket", "b", "comma"),
        ("A == a + b}", "unopened-bracket", "}", "remove"),
        ("A == a +", "missing-expression", "+", "after `+`"),
        ("A == {a, }", "missing-expression", "}", "comma"),
        ("A == /\\ a\n        b = 1", "missing-operator", "b", r"`/\`"),
        ("A == [f EXCEPT [1] = 2]", "unexpected-token", "[", "![x]"),
        ("A == WF_vars", "malformed-fairness", "WF_", "WF_vars(Action)"),
        ("VARIABLES x y", "unexpected-token", "y", "commas"),
        ("CONSTANT N = 3", "unexpected-token", "=", "configuration"),
        ("STATE == 1", "reserved-word", "STATE", "another name"),
        ("VARIABLE x\nEXTENDS Naturals", "misplaced-extends", "EXTENDS", "header"),
        ("A == LET\nb == *\nc == 2\nIN b", "missing-expression", "*", "operand"),
    ]);
}

#[test]
fn characters() {
    check(&[
        ("A == \"open", "unclosed-string", "\"open", "end it"),
        ("A == {lost\", \"b\"}", "unclosed-string", "\"}", "end it"),
        (r#"A == "C:\dir""#, "invalid-escape", r"\d", r"`\\`"),
        ("A == “text”", "invalid-character", "“", "straight"),
        ("A == x’ = 1", "invalid-character", "’", "`'`"),
        ("A ==\u{a0}1\u{a0}+ 2", "invalid-character", "\u{a0}", "ordinary space"),
        ("A == 1;", "invalid-character", ";", "remove"),
        ("A == 1\n---", "short-line", "---", "----"),
    ]);
    module("A == 1 + (* a (* b *)").assert_only("unclosed-comment", "(*", "nest");
}

#[test]
fn grouping() {
    check(&[
        (r"A == a /\ b \/ c", "mixed-junctions", r"\/", r"(a /\ b) \/ c"),
        ("A == 0 < x < 3", "precedence-conflict", "<", r"a < b /\ b < c"),
        ("A == []x = 1", "precedence-conflict", "=", "[] (a = b)"),
        ("A == UNCHANGED x'", "precedence-conflict", "'", "(a')"),
        ("A == 2 * -3", "precedence-conflict", "-", "(-b)"),
        ("A == a * b:: c + d", "misplaced-label", "b", "parentheses"),
        ("A == 1:: c", "misplaced-label", "::", "name::"),
    ]);
}

#[test]
fn alignment() {
    check(&[
        ("A == /\\ \\/ a\n     \\/ b\n     /\\ c", "misaligned-bullets", r"\/", r"indent it under the `\/` on line 2"),
        ("A == /\\ a \\/ b\n      /\\ c", "misaligned-bullets", r"/\", r"move it under the `/\` on line 2"),
        ("A == /\\ IF a THEN b\n     ELSE c", "misaligned-bullets", "ELSE", "indent"),
        ("A ==\n\t/\\ (a\n    )", "misaligned-bullets", ")", "tab"),
    ]);
    let legal = module("A == /\\ a\n     \\/ b");
    legal.assert_only("misaligned-bullets", r"\/", "one kind of bullet");
    assert!(!legal.diagnostics[0].is_error());
    assert_eq!(show::units(&legal.tree), "{A == (Or (And* a) b)}");
}

#[test]
fn proofs() {
    check(&[
        ("THEOREM t\n<1>1. a OBVIOUS", "missing-qed", "<1>1.", "<1> QED"),
        ("THEOREM t\n<2>1. a PROOF <1> QED\n<2> QED", "misplaced-step", "<1>", "<3>"),
        ("THEOREM t\n<1> USE a OBVIOUS\n<1> QED", "misplaced-step", "OBVIOUS", "remove"),
        ("THEOREM t BY <1>1", "misplaced-step", "<1>1", "same proof"),
        ("THEOREM t\n<1>1. ) ASSUME\n  VARIABLE v PROVE a\n<1> QED", "missing-expression", ")", "expression"),
    ]);
}

#[test]
fn the_lines_around_a_module() {
    file("VARIABLE x\n====").assert_only("missing-module-header", "VARIABLE x", "---- MODULE Sample ----");
    file("\n--- MODULE A ---\n====").assert_only("missing-module-header", "--- MODULE A ---", "----");
    file("").assert_only("missing-module-header", "", "----");
    file("---- MODULE A ----\nB == 12\n").assert_only("missing-module-end", "12", "====");
    file("---- MODULE A ----\nB == c\n===\n").assert_only("short-line", "===", "====");
    file("---- MODULE A\nEXTENDS B\n====").assert_only("unexpected-token", "A", "---- MODULE Name ----");
}

#[test]
fn broken_definitions_keep_what_was_read() {
    let parsed = module("A == 1 +\nB == IF p THEN (q\nC == 3\nD = 4");
    assert_eq!(parsed.codes(), ["missing-expression", "unclosed-bracket", "single-equals"]);
    assert_eq!(show::units(&parsed.tree), "{A == (+ 1 Error)} {B == (if p q Error)} {C == 3} {D == 4}");
}

#[test]
fn an_expression_must_fill_its_span() {
    expression("1 2").assert_only("missing-operator", "2", "operator");
    expression("").assert_only("missing-expression", "", "value");
}
