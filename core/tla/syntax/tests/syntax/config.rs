use ravel_base::Phase;
use ravel_tla_syntax::ast::{AssignmentKind, Config};

use crate::{config, show};

fn constants(config: &Config) -> String {
    show::all(&config.constants, |assignment| {
        let module = assignment.module.as_ref().map_or(String::new(), |module| format!("{}:", module.text));
        let rest = match &assignment.kind {
            AssignmentKind::Replacement(name) => format!("<-{}", name.text),
            AssignmentKind::Value { arguments, value } if arguments.is_empty() => format!("={}", show::expr(value)),
            AssignmentKind::Value { arguments, value } => {
                format!("[{}]={}", show::all(arguments, show::expr), show::expr(value))
            }
        };
        format!("{module}{}{rest}", assignment.name.text)
    })
}

#[track_caller]
fn check(text: &str, expected: &str) {
    assert_eq!(constants(&config(text).clean().tree), expected);
}

#[test]
fn every_keyword() {
    let it = config(
        "SPECIFICATION a INIT b NEXT c (* INIT no *) VIEW d SYMMETRY e ALIAS f _PERIODIC g _RL_REWARD h \\* VIEW no
         INVARIANT i I!j INVARIANTS k PROPERTY PROPERTIES l CONSTRAINT m CONSTRAINTS n ACTION_CONSTRAINT o
         ACTION_CONSTRAINTS p POSTCONDITION q POSTCONDITIONS r _POSSIBLE s CHECK_DEADLOCK FALSE CONSTANTS",
    )
    .clean()
    .tree;
    let single = [it.specification, it.init, it.next, it.view, it.symmetry, it.alias, it.periodic, it.rl_reward];
    assert_eq!(show::names(&single.map(Option::unwrap)), "a b c d e f g h");
    let lists = [it.invariants, it.properties, it.constraints, it.action_constraints, it.postconditions, it.possible];
    assert_eq!(lists.map(|names| show::names(&names)), ["i I!j k", "l", "m n", "o p", "q r", "s"]);
    assert_eq!(it.check_deadlock, Some(false));
    assert_eq!(config("").clean().tree, Config::default());
}

#[test]
fn assignments() {
    check(r#"CONSTANTS N = 3 S = {a, "b", {}} Nil = Nil"#, r#"N=3 S=(set a "b" set) Nil=Nil"#);
    check("CONSTANT A <- B C <- [M] D I!E = [M] e Op(a, 1) = b", "A<-B M:C<-D M:I!E=e Op[a 1]=b");
    check("CONSTANT A = a\n\\circ <- Join B = b ^+ <- Closure", r"A=a \o<-Join B=b ^+<-Closure");
}

#[test]
fn any_expression_is_a_value() {
    check("CONSTANT N = -1 S = 1..3 T = <<a, b>> INIT I", "N=(-. 1) S=(.. 1 3) T=(tuple a b)");
    check(r"CONSTANT F = [x \in {1} |-> 0] G = LET a == 1 IN a", "F=(function [x : (set 1)] 0) G=(let {a == 1} a)");
}

#[test]
fn keywords_can_be_model_values_and_names() {
    check(
        "CONSTANT S = {NEW, CASE,\nINIT} A = OTHER B = NEXT C = IF\nINIT INIT",
        "S=(set NEW CASE INIT) A=OTHER B=NEXT C=IF",
    );
}

#[test]
fn errors() {
    for (text, code, place, hint) in [
        ("INIT A\nNETX B", "unknown-keyword", "NETX", "`NEXT`"),
        ("init A", "unknown-keyword", "init", "`INIT`"),
        ("CONSTANT N = 3\nINVARIENT A", "unknown-keyword", "INVARIENT", "`INVARIANT`"),
        ("N = 3", "unknown-keyword", "N", "`CONSTANT`"),
        ("INIT A\nINIT B", "repeated-keyword", "INIT", "remove"),
        ("INIT\nNEXT B", "unexpected-token", "INIT", "name of a definition"),
        ("INVARIANT A, B", "unexpected-token", ",", "spaces"),
        ("INVARIANT x < 3", "unexpected-token", "<", "definition"),
        ("CONSTANT N == 3", "unexpected-token", "==", "`N = value`"),
        ("CONSTANT N\nM = 1", "unexpected-token", "N", "`N = N`"),
        ("CONSTANT N <- 3", "unexpected-token", "3", "`N = ...`"),
        ("CONSTANT N =\nINIT A", "missing-expression", "=", "expression"),
        ("CONSTANT S = {a\nINIT A", "unclosed-bracket", "{", "`}`"),
        ("CHECK_DEADLOCK no", "unexpected-token", "no", "FALSE"),
        ("INIT A (* NEXT B", "unclosed-comment", "(*", "*)"),
    ] {
        let parsed = config(text);
        parsed.assert_only(code, place, hint);
        assert!(parsed.diagnostics[0].is_error() && parsed.diagnostics[0].phase == Phase::Config);
    }
}

#[test]
fn a_misspelt_keyword_in_a_list_may_still_be_a_name() {
    let parsed = config("INVARIANT A\nPROPERTYS B");
    parsed.assert_only("unknown-keyword", "PROPERTYS", "`PROPERTY`");
    assert!(!parsed.diagnostics[0].is_error());
    assert_eq!(show::names(&parsed.tree.invariants), "A PROPERTYS B");
}

#[test]
fn reading_goes_on_after_an_error() {
    let parsed = config("CONSTANTS\n A = {1 2}\n B = 2\nINIT 3\nNEXT Step");
    assert_eq!(parsed.codes(), ["unclosed-bracket", "unexpected-token"]);
    assert_eq!(constants(&parsed.tree), "A=(set 1) B=2");
    assert_eq!(parsed.tree.next.unwrap().text, "Step");
}
