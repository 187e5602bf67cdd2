use ravel_base::limits::FILE_BYTES;
use ravel_tla_resolve::limits;

use crate::support::*;

fn repeat(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).map(line).collect::<Vec<_>>().join("\n")
}

#[test]
fn a_file_that_is_too_large() {
    load_files(&[("T.tla", &" ".repeat(FILE_BYTES + 1))], &INPUT).error("file-too-large");
}

// Limit: Expressions in all the copies that `INSTANCE` makes
#[test]
fn instances_that_double_at_each_level() {
    let modules = repeat(40, |n| format!("@@@ M{n} CONSTANT C  A == INSTANCE M{0}  B == INSTANCE M{0}", n + 1));
    fails(&format!("INSTANCE M1 WITH C <- 1 {modules} @@@ M41 CONSTANT C"), "", "instances-too-large");
}

// Limit: Modules in a spec
#[test]
fn long_chains_of_modules() {
    let chain = |count| {
        format!(
            "EXTENDS M1 {} @@@ M{} ASSUME TRUE",
            repeat(count, |n| format!("@@@ M{n} EXTENDS M{}", n + 1)),
            count + 1
        )
    };
    assumes(&chain(limits::MODULE_DEPTH - 2), "");
    fails(&chain(limits::MODULE_DEPTH - 1), "", "modules-too-deep");
    fails(&chain(limits::MODULES), "", "too-many-modules");
}

#[test]
fn deep_expressions_in_a_chain_of_modules() {
    let (open, close) = ("{".repeat(100), "}".repeat(100));
    let modules = repeat(50, |n| format!("@@@ M{n} F == {open} LET I == INSTANCE M{} IN 1 {close}", n + 1));
    fails(&format!("EXTENDS M1 {modules} @@@ M51 F == 1"), "", "modules-too-deep");
}

#[test]
fn long_chains_of_definitions_and_operators() {
    let definitions = repeat(20_000, |n| format!("D{n} == D{}", n - 1));
    let loaded = spec(&format!("EXTENDS Naturals\nD0 == 0{}\n{definitions}", " + 1".repeat(900)), "");
    assert!(!loaded.def("D20000").recursive);
}

// Limit: Definitions that a `SPECIFICATION` or `PROPERTY` is unfolded through
#[test]
fn temporal_formulas_that_unfold_too_far() {
    for step in ["P@ /\\ P@", "P@"] {
        let count = if step == "P@" { 2 * limits::FORMULA_DEPTH } else { 60 };
        let definitions = repeat(count, |n| format!("P{n} == {}", step.replace('@', &(n - 1).to_string())));
        let body = format!("VARIABLE x  Init == x = 0  P0 == []Init\n{definitions}");
        fails(&body, &format!("INIT Init NEXT Init PROPERTY P{count}"), "formula-too-large");
    }
}

/// Whatever the damage, `load` gives errors or a tree in which everything is in scope, which the helper checks.
#[test]
fn damaged_specs_never_panic() {
    let body = r"EXTENDS Naturals CONSTANT K ( _ ) VARIABLE x RECURSIVE R ( _ ) R ( n ) == IF n = 0 THEN 0 ELSE R ( n - 1 )
        I ( p ) == INSTANCE M WITH y <- x , C <- p H ( F ( _ ) , a ) == \A b \in { a } : l ( b ) :: LET g ( c ) == F ( c ) IN g ( b )
        f [ n \in Nat ] == f [ n ] THEOREM Th == ASSUME NEW z PROVE z G == H ( R , 1 ) ! l ( 2 ) ! : ! g ( 3 )
        Spec == I ( 1 ) ! Spec /\ H ( LAMBDA q : WF_x ( x' = q ) , 1 ) P == LET J == INSTANCE M WITH y <- x , C <- G IN J ! Spec
        @@@ M CONSTANT C VARIABLE y Init == y = C Spec == Init /\ [] [ y' = C ]_y";
    let config = "SPECIFICATION Spec PROPERTY P CONSTANT K <- R Init <- [ M ] G";
    spec(body, config).model();
    let words: Vec<_> = body.split(' ').filter(|it| !it.is_empty()).collect();
    let mut random = fastrand::Rng::with_seed(7);
    let loads = (0..3000).filter(|_| {
        let (mut damaged, at) = (words.clone(), random.usize(..words.len()));
        // Swapping like for like gets past the parser most of the time.
        let is_name = |word: &str| word.len() < 5 && word.starts_with(char::is_alphanumeric);
        let alike: Vec<_> =
            words.iter().filter(|word| is_name(word) == is_name(words[at]) && **word != "@@@").collect();
        damaged[at] = alike[random.usize(..alike.len())];
        spec(&damaged.join(" "), config).model.is_some()
    });
    assert!((100..2900).contains(&loads.count()));
}
