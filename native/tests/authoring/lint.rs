use crate::Folder;

const HEAD: &str = "EXTENDS Naturals, TLC\nVARIABLES x, y\nInit == x = 0 /\\ y = 0\n";
const STEP: &str = "Next == x' = y /\\ y' = x\n";
const CONFIG: &str = "INIT Init NEXT Next ";

/// Each as its code, the text at its place, and for an open variable the message.
fn findings(folder: &Folder, words: &str) -> Vec<String> {
    let ran = folder.run(&format!("lint {words} --output json"));
    let found = ran.json()["diagnostics"].as_array().unwrap().clone();
    assert_eq!(ran.code, i32::from(!found.is_empty()), "{}", ran.stdout);
    let show = |it: &serde_json::Value| {
        let column = |key: &str| it[key].as_u64().unwrap() as usize - 1;
        let text = &it["source"].as_str().unwrap()[column("column")..column("end_column")];
        let code = it["code"].as_str().unwrap();
        let open = it["message"].as_str().unwrap().split_once("leaves ").and_then(|(_, it)| it.split_once(" open"));
        format!("{code} {text}{}", open.map(|(names, _)| format!(": {names}")).unwrap_or_default())
    };
    found.iter().map(show).collect()
}

fn lint(text: &str, config: &str) -> Vec<String> {
    findings(&Folder::with(&[("M.tla", &format!("{HEAD}{text}")), ("M.cfg", &format!("{CONFIG}{config}"))]), "M.tla")
}

#[test]
fn an_open_variable_is_blamed_on_its_action_or_branch() {
    let cases = [
        ("A == x' = 1\nB == x' = 2 /\\ y' = 2\nNext == A \\/ B", "A: `y`"),
        ("A(i) == x' = i\nB == y' = 1 /\\ UNCHANGED x\nNext == \\E i \\in 1..2 : x < 9 /\\ (A(i) \\/ B)", "A: `y`"),
        ("Next == x' = 1 /\\ IF x = 0 THEN y' = 1 ELSE y > 7", "y > 7: `y`"),
        ("Next == x' = 1 /\\ (x = 0 => y' = 1)", "x = 0: `y`"),
        ("Next == CASE y = 0 -> UNCHANGED <<x, y>> [] OTHER -> x' = 3", "x' = 3: `y`"),
        ("Next == IF x = y THEN x' = 1 ELSE x' = 2", "Next: `y`"),
        ("Next == x' = 1 /\\ y'[1] = 2", "Next: `y`"),
        ("Next == x' = y' + 1", "Next: `y`"),
        ("Done == x = 3\nNext == Done \\/ (x' = y /\\ y' = x)", "Done: `x`, `y`"),
        ("Set(v, e) == v' = e\nA == y > 0 /\\ Set(x, 1)\nNext == A \\/ UNCHANGED <<x, y>>", "A: `y`"),
        ("Next == x' = 1 /\\ ENABLED (y' = 1)", "Next: `y`"),
    ];
    for (text, expected) in cases {
        assert_eq!(lint(text, ""), [format!("open-variable {expected}")], "{text}");
    }
}

#[test]
fn missing_parentheses_get_a_hint_of_their_own() {
    let folder = Folder::with(&[("M.tla", &format!("{HEAD}Next == /\\ x' = x \\/ y\n        /\\ y' = x"))]);
    assert!(folder.run("lint M.tla").stdout.contains("write `x' = (a \\/ b)`"));
    let folder = Folder::with(&[("M.tla", &format!("{HEAD}Next == (x' = 1 /\\ y' = 1) \\/ x' = 2"))]);
    assert!(folder.run("lint M.tla").stdout.contains("UNCHANGED y"));
}

#[test]
fn a_proof_beside_an_extended_module_covers_its_property() {
    let folder = Folder::with(&[
        ("M.tla", &format!("{HEAD}{STEP}Low == x < 9\nEqual == x = y")),
        ("Model.tla", "EXTENDS M"),
        ("Model.cfg", CONFIG),
        ("Proof.tla", "EXTENDS M\nTHEOREM Init => Low OBVIOUS"),
    ]);
    assert_eq!(findings(&folder, "Model.tla"), ["unchecked-property Equal"]);
}

#[test]
fn every_way_to_give_a_value_counts() {
    let cases = [
        "both == <<x, y>>\nNext == UNCHANGED both",
        "Set(v, e) == v' = e\nNext == Set(x, y) /\\ Set(y, x)",
        "Do(A(_)) == A(1) /\\ x' = y\nNext == Do(LAMBDA i : y' = i + x)",
        "Next == x' \\in {y} /\\ (x = 0 => y' = 1) /\\ (x # 0 => y' = 2)",
        "Next == IF x < y THEN x' = 1 /\\ y' = 1 ELSE Assert(FALSE, \"no\")",
        "Next == (x > y /\\ FALSE) \\/ LET a == x' = 1 IN a /\\ y' = x'",
        "RECURSIVE R(_)\nR(n) == IF n = 0 THEN x' = y ELSE R(n - 1)\nNext == R(2) /\\ y' = x",
        "---- MODULE Part ----\nVARIABLE v\nGo == v' = 1\n====\nP == INSTANCE Part WITH v <- x\nNext == P!Go /\\ y' = x",
    ];
    for text in cases {
        assert_eq!(lint(text, ""), [""; 0], "{text}");
    }
}

#[test]
fn unused_names_are_found() {
    let text =
        "CONSTANT K\nVARIABLE z\nvars == <<x, y, z>>\nNext == UNCHANGED vars \\/ (x' = y /\\ y' = x /\\ UNCHANGED z)
RECURSIVE Loop(_)\nLoop(n) == Loop(n)\nStep == x' = 1\nASSUME LET a == 1 IN TRUE\nUsed == LET b == 1  c == 2 IN c
ASSUME Used = [Step |-> 1].Step";
    let expected = ["constant K", "variable z", "definition Loop", "definition Step", "definition b"]
        .map(|it| format!("unused-{it}"));
    assert_eq!(lint(text, "CONSTANT K = 1"), expected);
}

#[test]
fn a_use_by_a_proof_a_configuration_or_an_instance_counts() {
    let text = format!(
        "{STEP}Lemma(n) == n = n\nTHEOREM TRUE BY Lemma(1)\nSmall == 1..3\n_spare == 1\na ++ b == a\nASSUME 1 ++ 2 = 1
Size == 3\nINSTANCE Sized\nProved == x = y\nTHEOREM Init => Proved BY DEF Init"
    );
    let config = format!("{CONFIG}CONSTANT Nat <- Small");
    let files = [("M.tla", &*format!("{HEAD}{text}")), ("M.cfg", &config), ("Sized.tla", "CONSTANT Size")];
    assert_eq!(findings(&Folder::with(&files), "M.tla"), [""; 0]);
}

#[test]
fn a_library_keeps_what_it_exports() {
    let folder = Folder::with(&[("L.tla", "CONSTANT C\nPublic(a) == a\nLOCAL Private == 1")]);
    assert_eq!(findings(&folder, "L.tla"), ["unused-definition Private"]);
}

#[test]
fn the_files_that_build_on_a_module_count_and_strangers_do_not() {
    let folder = Folder::with(&[
        ("M.tla", &format!("{HEAD}{STEP}Twice(n) == 2 * n\nHalf(n) == n \\div 2\nLow == x < 9\nEqual == x = y")),
        ("M.cfg", CONFIG),
        ("Middle.tla", "EXTENDS M"),
        ("Top.tla", "EXTENDS Middle\nASSUME Twice(1) = 2"),
        ("Larger.cfg", "INVARIANT Low"),
        ("Stranger.tla", "Half == 1\nEqual == Half"),
        ("Stranger.cfg", "INVARIANT Equal"),
    ]);
    assert_eq!(findings(&folder, "M.tla"), ["unused-definition Half", "unchecked-property Equal"]);
}

#[test]
fn only_a_formula_that_adds_a_claim_is_unchecked() {
    let text = format!(
        "{STEP}A == x < 9\nB == y < 9\nBoth == A /\\ B\nSafe == []A\nPart == x = y\nWhole == A /\\ Part\nLive == <>(x = 1)
Fair == WF_x(Next)\nSpec == Init /\\ [][Next]_<<x, y>>\nOtherInit == x = 1 /\\ y = 1\nTHEOREM Spec => Live"
    );
    assert_eq!(lint(&text, "INVARIANTS A B"), ["unchecked-property Whole", "unchecked-property Live"]);
}

#[test]
fn what_the_translator_defines_is_no_finding() {
    let text = "(* --fair algorithm A\nvariables a = TRUE, idle = 0;\nbegin One: a := ~a;\nend algorithm; *)";
    let folder = Folder::with(&[("P.tla", text), ("P.cfg", "SPECIFICATION Spec")]);
    assert_eq!(findings(&folder, "P.tla"), ["unused-variable idle"]);
    assert_eq!(folder.run("pcal -nocfg P.tla").code, 0);
    assert_eq!(findings(&folder, "P.tla"), ["unused-variable idle"]);
}

#[test]
fn a_flag_or_a_comment_allows_a_code() {
    let text = format!(
        "{STEP}A == 1 \\* ravel: allow(unused-definition)\nB == 2\n\\* ravel: allow(other, unused-definition)\nC == 3"
    );
    assert_eq!(lint(&text, ""), ["unused-definition B"]);
    assert_eq!(lint(&format!("{text}\n(* ravel: allow-file(unused-definition) *)"), ""), [""; 0]);
    let folder = Folder::with(&[("M.tla", &format!("{HEAD}{text}"))]);
    assert_eq!(findings(&folder, "M.tla --allow open-variable"), ["unused-definition B"]);
    assert_eq!(findings(&folder, "M.tla --allow open-variable,unused-definition"), [""; 0]);
    assert_eq!(folder.run("lint M.tla --allow unused").code, 2);
}

#[test]
fn a_spec_with_an_error_does_not_pass() {
    let ran = Folder::with(&[("M.tla", "A == B")]).run("lint M.tla Gone.tla --output json");
    assert_eq!((ran.code, ran.codes()), (2, ["unknown-name", "file-not-found"].map(String::from).into()));
}

// Limit: The next-state relation that `ravel lint` unfolds
#[test]
fn an_action_that_is_too_large_to_unfold_gives_no_finding() {
    let doubling: String = (1..40).map(|n| format!("A{n} == A{0} \\/ A{0}\n", n - 1)).collect();
    assert_eq!(lint(&format!("A0 == x' = y\n{doubling}Next == A39"), ""), [""; 0]);
}
