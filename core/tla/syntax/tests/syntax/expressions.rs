use ravel_base::Span;
use ravel_tla_syntax::ast::ExprKind;
use ravel_tla_syntax::{Fixity, OPERATORS, parse_expression};

use crate::{Parsed, expression, show};

#[track_caller]
fn check(text: &str, tree: &str) {
    assert_eq!(show::expr(&expression(text).clean().tree), tree, "{text}");
}

#[test]
fn literals() {
    check(r"<<007, \b101, \O17, \hfF, 9223372036854775807>>", "(tuple 7 5 15 255 9223372036854775807)");
    check("<<9223372036854775808, 2.50, 1..2>>", "(tuple Number Number (.. 1 2))");
    check(r#""a\"\\\n\t\r\f (* é""#, r#""a\"\\\n\t\r\u{c} (* é""#);
    check("<<1a, _b, 2_c, IFFY, ℕ, ℤ, ℝ, TRUE>>", "(tuple 1a _b 2_c IFFY Nat Int Real TRUE)");
}

#[test]
fn comments_nest() {
    check("1 (* a (* b *) \\* *) + (***) 2 \\* (* c", "(+ 1 2)");
}

#[test]
fn every_spelling_of_every_operator() {
    for operator in OPERATORS.iter().filter(|operator| !matches!(operator.name, "-." | r"\times")) {
        let name = operator.name;
        for spelling in operator.synonyms.iter().chain([&name]) {
            check(&format!("F( {spelling} )"), &format!("(F {name})"));
            let head = match name {
                r"\land" => "And",
                r"\lor" => "Or",
                _ => name,
            };
            match operator.fixity {
                Fixity::Prefix => check(&format!("{spelling} a"), &format!("({head} a)")),
                Fixity::Infix => check(&format!("a {spelling} b"), &format!("({head} a b)")),
                Fixity::Postfix => check(&format!("a {spelling}"), &format!("({head} a)")),
            }
        }
    }
}

#[test]
fn every_pair_of_infix_operators_follows_its_ranges() {
    let infix = || OPERATORS.iter().filter(|operator| operator.fixity == Fixity::Infix);
    for (first, second) in infix().flat_map(|first| infix().map(move |second| (first, second))) {
        let (a, b) = (first.name, second.name);
        let parsed = expression(&format!("x {a} y {b} z"));
        let grouped = if first.low > second.high {
            format!("(x {a} y) {b} z")
        } else if second.low > first.high {
            format!("x {a} (y {b} z)")
        } else {
            assert_eq!(parsed.diagnostics.is_empty(), a == b && first.left_associative, "{a} {b}");
            continue;
        };
        check(&grouped, &show::expr(&parsed.clean().tree));
    }
}

#[test]
fn precedence() {
    check("a - b - c + d * e ^ f", "(+ (- (- a b) c) (* d (^ e f)))");
    check("-a * b - -c", "(- (-. (* a b)) (-. c))");
    check(r"~a = b /\ c", r"(And (\lnot (= a b)) c)");
    check("a = ~b = c", r"(= a (\lnot (= b c)))");
    check(r"SUBSET a \cup DOMAIN f[x].y", r"(\union (SUBSET a) (DOMAIN (field (index f x) y)))");
    check("f'[x, y].a' + 1", "(+ (' (field (index (' f) x y) a)) 1)");
    check("[]<>a => b ~> c", "(=> ([] (<> a)) (~> b c))");
    check("1 + IF a THEN b ELSE c + 2", "(+ 1 (if a b (+ c 2)))");
}

#[test]
fn chains_are_flat_up_to_parentheses() {
    check(r"a /\ b \land c ∧ d", "(And a b c d)");
    check(r"(a \/ b) \/ c", "(Or (Or a b) c)");
    check(r"(a) \X b \X c", "(product a b c)");
    check(r"(a \X b) \X c \X (d \X e)", "(product (product a b) c (product d e))");
}

#[test]
fn nonfix_use_and_operator_arguments() {
    check(r"+(4, 6) * -.(1)", "(* (+ 4 6) (-. 1))");
    check(r"\land(a, b) = '(c)", r"(= (\land a b) (' c))");
    check("I!+(4, 6) = I!=(a, b)", "(= (path I (+ 4 6)) (path I (= a b)))");
    check(r"F(-, -., -1, /\, I!\cup, LAMBDA a, b : a)", r"(F - -. (-. 1) \land (path I \union) (lambda a b a))");
}

#[test]
fn bulleted_lists() {
    check("/\\ a\n/\\ \\/ b\n   \\/ c\n/\\ d", "(And* a (Or* b c) d)");
    check("/\\ a => b\n/\\ c\n=> d", "(=> (And* (=> a b) c) d)");
    check("/\\ a\n  /\\ b", "(And* (And a b))");
    check("  /\\ a\n/\\ b", "(And (And* a) b)");
    check("/\\ \\E x : a\n/\\ b", "(And* (Exists [x] a) b)");
    check("/\\ IF a THEN /\\ b\n             /\\ c ELSE d\n/\\ e", "(And* (if a (And* b c) d) e)");
    check("(\\/ a\n \\/ b) /\\ c", "(And (Or* a b) c)");
    check("CASE p -> /\\ a\n          /\\ b\n  [] q -> c", "(case p->(And* a b) q->c)");
    check("/\\ a\n\\land b", "(And (And* a) b)");
    check("/\\ f\n(* *) [x]", "(And* (index f x))");
}

#[test]
fn columns_count_tab_stops_and_utf16_units() {
    check("\t/\\ a\n        /\\ b\n   \t/\\ c", "(And* a b c)");
    check("¬ ∧ a\n  /\\ b", r"(\lnot (And* a b))");
    check("(*😀*)/\\ a\n      /\\ b", "(And* a b)");
}

#[test]
fn sets() {
    check(r"{{}, {a}, {x \in S}, {x \in S /\ p, b}}", r"(set set (set a) (set (\in x S)) (set (And (\in x S) p) b))");
    check(r"{x \in S : x \in T}", r"(filter [x : S] (\in x T))");
    check(r"{(x \in S) : x \in T}", r"(map [x : T] (\in x S))");
    check(r"{<<a, b>> \in S \X T : a}", "(filter [<a b> : (product S T)] a)");
    check(r"{<<a, b>> : a, b \in S, <<c>> \in T}", "(map [a b : S] [<c> : T] (tuple a b))");
    check(r"{\E y \in S : p : x \in T}", "(map [x : T] (Exists [y : S] p))");
}

#[test]
fn functions_and_records() {
    check(r"[x, y ∈ S, ⟨z⟩ \in T ↦ [S → T]]", "(function [x y : S] [<z> : T] (functions S T))");
    check("[IF |-> 1, DOMAIN |-> [NEW : S]].THEN", "(field (record IF=1 DOMAIN=(records NEW=S)) THEN)");
    check("[f EXCEPT ![a, b].LET = @ + 1, !.c[d] = 2]", "(except f ![a b] .LET=(+ At 1) !.c [d]=2)");
}

#[test]
fn binders() {
    check(r"∀ a, b : \exists c \in S, d \in T : p", "(Forall [a b] (Exists [c : S] [d : T] p))");
    check(r"\AA a : \EE b, c : p", "(TemporalForall [a] (TemporalExists [b c] p))");
    check(r"CHOOSE <<a, b>> \in S : CHOOSE c : p", "(choose [<a b> : S] (choose [c] p))");
    check("CASE a -> b □ c -> []d [] OTHER -> e", "(case a->b c->([] d) e)");
    check(
        r"LET RECURSIVE F(_) F(n) == n g[x \in S] == x a ++ b == a IN 1",
        "(let {recursive F/1} {F n/0 == n} {g [x : S] == x} {++ a/0 b/0 == a} 1)",
    );
}

#[test]
fn actions_and_fairness() {
    check(r"[][A]_v /\ <><<A>>_<<x, y>>", "(And ([] (square A v)) (<> (angle A (tuple x y))))");
    check("[A]_I!v = [A]_(x + 1)", "(= (square A (path I v)) (square A (+ x 1)))");
    check(r"WF_v(A) /\ SF_I(1)!v(B)", "(And (WF v A) (SF (path (I 1) v) B))");
    check(r"WF_v(i)(A(i)) /\ WF_<<x>>(B)", "(And (WF (v i) (A i)) (WF (tuple x) B))");
}

#[test]
fn labels_and_subexpression_names() {
    check(r"a /\ one(x, y):: b = c", "(And a (label one[x y] (= b c)))");
    check("F(a)!2!<<!>>!:!@!(b, c)!lab(d)", "(path (F a) 2 << >> : @ (args b c) (lab d))");
}

#[test]
fn spans_take_in_inner_parentheses_only() {
    let parsed = expression(" ((a + b) * (c)) ").clean();
    assert_eq!(parsed.sources.text(parsed.tree.span), "(a + b) * (c)");
    let ExprKind::Apply(name, operands) = &parsed.tree.kind else { panic!() };
    assert_eq!(
        [name.span, operands[0].span, operands[1].span].map(|span| parsed.sources.text(span)),
        ["*", "a + b", "c"]
    );
}

#[test]
fn an_expression_inside_other_text_keeps_its_columns() {
    let text = "x := /\\ a\n     /\\ b; \"";
    let parsed = Parsed::new(text, |sources, span, diagnostics| {
        parse_expression(sources, Span { start: 5, end: span.end - 3, ..span }, diagnostics)
    });
    assert_eq!(show::expr(&parsed.clean().tree), "(And* a b)");
}
