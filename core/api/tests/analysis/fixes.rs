use std::sync::Arc;

use ravel_api::report::{Severity, Verdict};
use ravel_api::{Check, diagnose, fixes, fixes_for, lint, pcal, type_at};

use crate::ticking::ticking;
use crate::{applied, at_cursor, host, module, request, sound_algorithm};

/// Applies the first fix for the code, sees that no such diagnostic and no error is left, and gives the changed file.
#[track_caller]
fn mended(code: &str, files: &[(&str, &str)]) -> String {
    let (request, host) = (request("T.tla"), host(files));
    let fix = fixes(&request, host.clone()).into_iter().find(|fix| fix.code == code);
    let fix = fix.unwrap_or_else(|| panic!("no fix for {code} in {:#?}", diagnose(&request, host.clone())));
    let after = Arc::new(applied(&host, &fix.edits));
    let left = [diagnose(&request, after.clone()), lint(&request, after.clone())].concat();
    assert!(left.iter().all(|it| it.code != code && it.severity != Severity::Error), "{left:#?}");
    String::from_utf8(after.files[&fix.edits[0].location.file].clone()).unwrap()
}

#[test]
fn slips_in_a_module_are_mended() {
    for (code, wrong, right) in [
        ("single-equals", "F = /\\ TRUE\n    /\\ TRUE", "F == /\\ TRUE\n     /\\ TRUE"),
        ("double-equals", "F == IF 1 == 2 THEN 1 ELSE 2", "F == IF 1 = 2 THEN 1 ELSE 2"),
        ("foreign-syntax", "F == 1 != 2", "F == 1 # 2"),
        ("foreign-syntax", "F == 1 = 1 && 2 = 2", "F == 1 = 1 /\\ 2 = 2"),
        ("foreign-syntax", "F == 1 in {1}", "F == 1 \\in {1}"),
        ("foreign-syntax", "F == 'on'", "F == \"on\""),
        ("foreign-syntax", "// a short note\nF == 1", "\\* a short note\nF == 1"),
        ("unknown-operator", "F == {1} \\setminus {2}", "F == {1} \\ {2}"),
        ("unknown-keyword", "F == IF TRUE then 1 ELSE 2", "F == IF TRUE THEN 1 ELSE 2"),
        ("arrow-for-maps-to", "F == [x \\in {1} -> x]", "F == [x \\in {1} |-> x]"),
        ("invalid-character", "F == “on”", "F == \"on\""),
        ("invalid-character", "F ==\u{a0}<<1,\u{a0}\"\u{a0}\">>", "F == <<1, \"\u{a0}\">>"),
        ("invalid-character", "F == 1;", "F == 1"),
        ("short-line", "---\nF == 1", "----\nF == 1"),
        ("missing-extends", "F == 1 + 1", "EXTENDS Naturals\nF == 1 + 1"),
        ("missing-extends", "EXTENDS Naturals\nF == Len(<<>>)", "EXTENDS Naturals, Sequences\nF == Len(<<>>)"),
        ("module-not-found", "EXTENDS Natruals", "EXTENDS Naturals"),
        ("unknown-name", "Limit == 1\nF == Limt", "Limit == 1\nF == Limit"),
        ("unknown-name", "F == Nodes", "CONSTANT Nodes\nF == Nodes"),
        ("used-before-definition", "F(n) == F(n)", "RECURSIVE F(_)\nF(n) == F(n)"),
        ("unused-definition", "LOCAL F == 1\nG == 2", "G == 2"),
        (
            "misaligned-bullets",
            "F == /\\ \\/ TRUE\n     \\/ FALSE\n     /\\ TRUE",
            "F == /\\ \\/ TRUE\n        \\/ FALSE\n     /\\ TRUE",
        ),
    ] {
        assert_eq!(mended(code, &[("T.tla", &module("T", wrong))]), module("T", right));
    }
    let whole = module("T", "F == 1");
    assert_eq!(mended("missing-module-end", &[("T.tla", "---- MODULE T ----\nF == 1")]), whole);
    assert_eq!(mended("missing-module-header", &[("T.tla", "F == 1\n")]), whole);
    assert_eq!(mended("missing-module-header", &[("T.tla", "")]), module("T", ""));
    assert_eq!(mended("module-name-mismatch", &[("T.tla", &module("U", "F == 1"))]), whole);
}

#[test]
fn an_open_variable_is_kept_on_the_whole_branch() {
    let spec = |next: &str| module("T", &format!("VARIABLES x, y\nInit == x = 0 /\\ y = 0\nNext == {next}"));
    for (wrong, right) in [
        ("x = y /\\ x' = 1", "x = y /\\ x' = 1 /\\ UNCHANGED y"),
        ("/\\ x = y\n        /\\ x' = (1) \\* one", "/\\ x = y\n        /\\ x' = (1) \\* one\n        /\\ UNCHANGED y"),
        ("x' = IF y = 0 THEN 1 ELSE 2", "(x' = IF y = 0 THEN 1 ELSE 2) /\\ UNCHANGED y"),
        ("UNCHANGED (x) \\/ (x' = 1 /\\ y' = 1)", "(UNCHANGED (x) /\\ UNCHANGED y) \\/ (x' = 1 /\\ y' = 1)"),
    ] {
        assert_eq!(mended("open-variable", &[("T.tla", &spec(wrong))]), spec(right));
    }
    let partial = host(&[("T.tla", &spec("x' = y /\\ Set").replace("Next", "Set == y'[1] = 2\nNext"))]);
    assert_eq!(lint(&request("T.tla"), partial.clone())[0].code, "open-variable");
    assert_eq!(fixes(&request("T.tla"), partial), []);
}

#[test]
fn a_configuration_is_mended() {
    let spec = module("T", "CONSTANT N\nVARIABLE x\nInit == x = N\nNext == x' = x\nSame == x = N\nEnds == <>(x = 1)");
    let start = "INIT Init NEXT Next CONSTANT N = 1\n";
    for (code, wrong, right) in [
        ("wrong-formula-level", "INVARIANT Ends", "PROPERTY Ends"),
        ("wrong-formula-level", "INVARIANTS Ends Same\n", "INVARIANTS  Same\nPROPERTY Ends\n"),
        ("property-is-state-predicate", "PROPERTY Same", "INVARIANT Same"),
        ("unknown-config-name", "INVARIANT Smae", "INVARIANT Same"),
        ("unknown-keyword", "INVARIENT Same", "INVARIANT Same"),
        ("unchecked-property", "PROPERTY Ends\n", "PROPERTY Ends\nINVARIANT Same\n"),
    ] {
        assert_eq!(mended(code, &[("T.tla", &spec), ("T.cfg", &format!("{start}{wrong}"))]), format!("{start}{right}"));
    }
    let completed = mended("constant-without-value", &[("T.tla", &spec), ("T.cfg", "INIT Init NEXT Next")]);
    assert!(completed.starts_with("INIT Init NEXT Next\nCONSTANT N = "), "{completed}");
}

#[test]
fn a_stale_translation_is_made_again_and_errors_show_in_the_algorithm() {
    let translated = |text: &str| {
        let flags = ["-nocfg", "-noold"].map(String::from);
        String::from_utf8(pcal("T.tla", &flags, &*host(&[("T.tla", text)])).unwrap().files.remove(0).bytes).unwrap()
    };
    let stale = translated(&sound_algorithm()).replacen("total = 0", "total = 5", 1);
    assert_eq!(
        mended("stale-translation", &[("T.tla", &stale)]),
        translated(&sound_algorithm().replace("total = 0", "total = 5"))
    );
    let typo = translated(&sound_algorithm()).replacen("await total", "await totl", 1);
    assert_eq!(mended("unknown-name", &[("T.tla", &typo)]), translated(&sound_algorithm()));
}

#[test]
fn what_a_check_finds_is_mended() {
    for body in [
        "Init == f = <<0, 0>>\nNext == \\E i \\in {1, 2} : f'[i] = 1",
        "Init == f = [a : 0, b : FALSE]\nNext == f' = [f EXCEPT !.a = 1]",
    ] {
        let files = host(&[("T.tla", &module("T", &format!("VARIABLE f\n{body}"))), ("T.cfg", "INIT Init NEXT Next")]);
        let report = Check::new(request("T.tla"), files.clone()).finish();
        let [fix] = &fixes_for(&request("T.tla"), &report.diagnostics, files.clone())[..] else { panic!("{report:?}") };
        assert_eq!(
            Check::new(request("T.tla"), Arc::new(applied(&files, &fix.edits))).finish().verdict,
            Verdict::Holds
        );
    }
}

// Limit: Quick fixes tried for one request
#[test]
fn the_trials_of_one_call_are_limited() {
    let typos: String = (0..50).map(|n| format!("F{n} == Limt\n")).collect();
    assert_eq!(fixes(&request("T.tla"), host(&[("T.tla", &module("T", &format!("Limit == 1\n{typos}")))])).len(), 40);
}

#[test]
fn a_name_has_its_inferred_type() {
    let of = |text: &str| {
        let (request, cursor, host) = at_cursor(&[("T.tla", text)]);
        type_at(&request, &cursor, host)
    };
    let spec = module("T", "EXTENDS Naturals\nVARIABLE s\nAdd(n) == s \\cup {n}\nInit == s = {0}\nNext == s' = Add(1)");
    assert_eq!(of(&spec.replace("s'", "¦s'")).as_deref(), Some("Set(Int)"));
    assert_eq!(of(&spec.replace("{n}", "{¦n}")).as_deref(), Some("Int"));
    assert!(of(&spec.replace("Add(1)", "¦Add(1)")).unwrap().ends_with("=> Set(Int)"));
    assert_eq!(of(&spec.replace("s' = Add(1)", "¦s' = Add(")), None);
    assert_eq!(of(&sound_algorithm().replace("await total", "await ¦total")).as_deref(), Some("Int"));
}

// Limit: Inferring the type for a hover
#[test]
fn a_type_that_takes_over_a_second_is_not_shown() {
    let long = format!("VARIABLE s\nInit == ¦s = {{{}0}}\nNext == s' = s", "0, ".repeat(10_000));
    let (request, cursor, files) = at_cursor(&[("T.tla", &module("T", &long))]);
    let at_pace = |seconds| type_at(&request, &cursor, ticking(files.clone(), seconds));
    assert_eq!([at_pace(0.001), at_pace(1.001)], [Some("Set(Int)".into()), None]);
}
