use ravel_tla_syntax::parse_config;

use crate::{file, module, show};

#[track_caller]
fn check(body: &str, tree: &str) {
    assert_eq!(show::units(&module(body).clean().tree), tree);
}

#[test]
fn declarations() {
    check("CONSTANTS N, F(_, _), _ ** _, -. _, _ ^+", "{constants N/0 F/2 **/2 -./1 ^+/1}");
    check("VARIABLES x, y\n-----\nRECURSIVE G(_)", "{variables x y} {recursive G/1}");
    check("ASSUME a ASSUMPTION B == b AXIOM c", "{assume a} {assume B: b} {axiom c}");
}

#[test]
fn a_definition_ends_where_the_next_starts() {
    check("A == x B(F(_), _ + _) ≜ y", "{A == x} {B F/1 +/2 == y}");
    check(
        "A == x\n-. a == y\na (+) b == z'\na ^# == w",
        r"{A == x} {-. a/0 == y} {\oplus a/0 b/0 == (' z)} {^# a/0 == w}",
    );
    check("A == g\nLOCAL f[x \\in S[1]] == x", "{A == g} {local f [x : (index S 1)] == x}");
}

#[test]
fn instances() {
    check(
        "LOCAL INSTANCE M WITH a <- 1, + <- ~\nI(x) == INSTANCE STATE WITH F <- LAMBDA y : x, G <- -\nA == 1",
        r"{local instance M[a=1 +=\lnot]} {I x/0 == instance STATE[F=(lambda y x) G=-]} {A == 1}",
    );
}

#[test]
fn nested_modules() {
    check("A == 1\n---- MODULE Inner ----\nB == 2\n====\nC == 3", "{A == 1} {module Inner {B == 2}} {C == 3}");
}

#[test]
fn theorems() {
    check(
        r"LEMMA L == ASSUME NEW x \in S, NEW STATE P(_), VARIABLE v, in:: ASSUME a PROVE b PROVE c PROOF OMITTED",
        "{theorem L: (assume (Constant:x/0 S) State:P/1 Variable:v/0 (label in[] (assume a prove b)) prove c) Omitted}",
    );
    check("THEOREM []ASSUME a []PROVE b\nASSUME c", "{theorem (assume a prove b)} {assume c}");
    check(r"USE a, MODULE M DEFS \prec, I!F HIDE DEF b", r"{use [a module:M] [\prec (path I F)]} {hide [] [b]}");
}

#[test]
fn structured_proofs() {
    check(
        r"THEOREM t
          <1>a. SUFFICES ASSUME p PROVE q
            <+> TAKE x, y
            <*>w WITNESS 1, 2
            <2>. QED BY ONLY <*>w, <1>a!1 DEF ++
          <01>2 PICK z \in S : z OBVIOUS
          <1> DEFINE d == 1 e == 2
          <1> f == 3
          <1>- HAVE h
          <1> INSTANCE M
          <1>3.. CASE c PROOF <*> QED
          <1> QED
          After == 1",
        "{theorem t {<1>a suffices (assume p prove q) {2 take [x y]} {<2>w witness 1 2} \
         {2 qed by only [<2>w (path <1>a 1)] [++]}} {<1>2 pick [z : S] z Obvious} {1 {d == 1} {e == 2}} {1 {f == 3}} \
         {1 have h} {1 instance M[]} {<1>3 case c {2 qed}} {1 qed}} {After == 1}",
    );
}

#[test]
fn any_text_may_surround_modules_and_configurations() {
    let parsed = file(
        "notes \" (* ---- \0\n----MODULE A----\nEXTENDS B, C\n====; (* \"\n\
         ---- CONFIG A ----\nINIT Start\n====\n----- MODULE B -----\n====\nprose: ---- MODULE is a header",
    )
    .clean();
    assert_eq!(show::all(&parsed.tree.modules, |module| module.name.text.clone()), "A B");
    assert_eq!(show::names(&parsed.tree.modules[0].extends), "B C");
    assert_eq!(parsed.sources.text(parsed.tree.modules[1].span), "----- MODULE B -----\n====");
    let [block] = &parsed.tree.configs[..] else { panic!() };
    assert_eq!(block.name.text, "A");
    assert_eq!(parse_config(&parsed.sources, block.body, &mut Vec::new()).init.unwrap().text, "Start");
}

#[test]
fn a_broken_later_module_matters_only_if_it_is_used() {
    let with = |line| file(&format!("---- MODULE A ----\n{line}\n====\n---- MODULE Old ----\nX == (\n===="));
    let unused = with("");
    unused.assert_only("ignored-module", "Old", "remove it");
    assert!(!unused.diagnostics[0].is_error());
    assert_eq!(unused.tree.modules.len(), 1);
    assert_eq!(with("I == INSTANCE Old").codes(), ["missing-expression"]);
}

#[test]
fn words_come_in_order_of_appearance() {
    let parsed = module("A == [b |-> \"c\"].IF + 1 \\* no\nTHEOREM d BY e").clean();
    let words = show::all(&parsed.tree.modules[0].words, |&span| parsed.sources.text(span).into());
    assert_eq!(words, "Sample A b \"c\" IF THEOREM d BY e");
}
