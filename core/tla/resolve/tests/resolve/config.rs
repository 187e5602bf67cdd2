use ravel_tla_resolve::Input;

use crate::support::*;

#[test]
fn in_tlc_syntax_a_name_is_a_model_value() {
    assumes(
        r#"CONSTANT S, N, Text  Known == 1  None == CHOOSE v : v \notin S
        ASSUME Known \notin S /\ None \notin S /\ TRUE \in N /\ Text = "hi""#,
        r#"CONSTANT S = {Known, other} None = None N = {TRUE} Text = "hi" other = other"#,
    );
}

#[test]
fn a_value_may_be_any_expression() {
    assumes(
        "CONSTANT A, B, C, D  Known == 2  ASSUME A = {1, 2, 3} /\\ B.size = 2 /\\ B.owner = C /\\ D # 1",
        "CONSTANT A = 1..Known + 1\nB = [size |-> Len(<<1, 1>>), owner |-> someone]\nC = someone\nD = -1",
    );
    fails("CONSTANT N", "CONSTANT N = N + 1", "circular-replacement");
    fails("CONSTANT N", "CONSTANT N = Missing(1)", "unknown-name");
}

#[test]
fn the_command_line_wins() {
    let root = module("T", "CONSTANT N, M  Two == 2  ASSUME N = 6 /\\ M = 1");
    let with = |constants: &[&str]| {
        let constants: Vec<_> = constants.iter().map(|&it| it.into()).collect();
        load_files(&[("T.tla", &root), ("T.cfg", "CONSTANT N <- Two")], &Input { constants: &constants, ..INPUT })
    };
    let loaded = with(&["N=(1 + 2) * Two", "M = 1"]);
    loaded.assumptions_hold();
    assert_eq!(loaded.model().constants, [("N".into(), "(1 + 2) * Two".into()), ("M".into(), "1".into())]);
    with(&["M"]).error("bad-constant");
    with(&["M=1", "Nn=1"]).error("unknown-config-name");
}

#[test]
fn a_constant_needs_a_value() {
    let loaded = spec("CONSTANT Given, Open", "CONSTANT Given = 1");
    assert!(loaded.error("constant-without-value").contains("`CONSTANT Open = 3`"));
    assert_eq!(loaded.place(), "Open");
}

#[test]
fn operators_and_library_definitions_can_be_replaced() {
    assumes(
        r"EXTENDS Naturals, Sequences
        CONSTANT Op(_), Table(_, _)
        Small == 0..2  Short(S) == {<<>>}  Double(n) == 2 * n  Old(F(_)) == 0  New(F(_)) == F(4)
        ASSUME Nat = {0, 1, 2} /\ Seq({1}) = {<<>>} /\ Old(Op) = 8 /\ Table(1, 2) = 5 /\ Table(2, 1) = 6",
        "CONSTANT Nat <- Small Seq <- Short Op <- Double Old <- New Table(1, 2) = 5 Table(2, 1) = 6",
    );
}

const INNER: &str = "@@@ M CONSTANT C  Part == 1  Whole == Part";

#[test]
fn replacing_what_an_instance_passes_on_leaves_its_inside_alone() {
    assumes(
        &format!("Two == 2  INSTANCE M WITH C <- 0  ASSUME Part = 2 /\\ Whole = 1 {INNER}"),
        "CONSTANT Part <- Two",
    );
    let named = "Two == 2  I == INSTANCE M WITH C <- 0  J == INSTANCE M WITH C <- 0";
    assumes(&format!("{named} ASSUME <<I!Part, I!Whole, J!Part>> = <<2, 1, 1>> {INNER}"), "CONSTANT I!Part <- Two");
}

#[test]
fn replacing_in_a_module_reaches_all_its_instances() {
    let body = format!("Two == 2  I(c) == INSTANCE M WITH C <- c  ASSUME I(0)!Part = 2 /\\ I(0)!Whole = 2 {INNER}");
    assumes(&body, "CONSTANT Part <- [M] Two");
    assumes(&body, "CONSTANT Part = [M] 2");
    fails(&body, "CONSTANT Part <- [N] Two", "unknown-config-name");
}

#[test]
fn a_replacement_inside_an_instance_takes_its_substitutions() {
    assumes(
        &format!(
            "EXTENDS M  Boxed == LET inner(n) == <<C, n>> IN inner(0)  Mine == {{Boxed}}  I(c) == INSTANCE M WITH C <- c
            ASSUME Whole = {{<<5, 0>>}} /\\ I(6)!Whole = {{<<6, 0>>}} /\\ I(6)!Part = 1 {INNER}"
        ),
        "CONSTANT C = 5 Part <- Mine",
    );
}

#[test]
fn a_local_instance_keeps_the_library_definition() {
    assumes(
        "EXTENDS Naturals, M  Few == {1}  ASSUME Has(2) /\\ 2 \\notin Nat @@@ M LOCAL INSTANCE Naturals Has(n) == n \\in Nat",
        "CONSTANT Nat <- Few",
    );
}

#[test]
fn faulty_replacements() {
    let body = "EXTENDS TLC  CONSTANT C  VARIABLE x  One(a) == a  Zero == 0  Now == x  Size == TLCGet(\"distinct\")";
    let with = |line: &str, code| fails(body, &format!("INIT Now NEXT Now CONSTANT {line}"), code);
    with("C <- One", "replacement-arity");
    with("C(1) = 1", "replacement-arity");
    assert!(with("C <- Zreo", "unknown-config-name").contains("`Zero`"));
    with("C = 1 D <- Zero", "unknown-config-name");
    with("C <- Zero Zero <- Now", "circular-replacement");
    with("C <- Now", "constant-not-constant");
    with("C <- Size", "constant-not-constant");
}

#[test]
fn doubtful_entries_get_a_warning() {
    assert_eq!(spec("CONSTANT C", "CONSTANT C = 1 D = 2 e = e").codes(), ["unused-config-entry"]);
    let twice = spec("CONSTANT C  ASSUME C = 2", "CONSTANT C = 1 C = 2");
    twice.assumptions_hold();
    assert_eq!(twice.place(), "C = 1");
    assert_eq!(spec("F(n) == n  G(n) == {F(n)}", "CONSTANT F <- G").codes(), ["circular-replacement"]);
}
