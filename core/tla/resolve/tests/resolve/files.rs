use ravel_tla_resolve::Input;

use crate::support::*;

#[test]
fn modules_come_from_the_file_then_its_folder_then_the_library_folders() {
    let root = module("T", "EXTENDS A, B, C\nASSUME <<a, b, c>> = <<1, 2, 3>>") + &module("A", "a == 1");
    let (a, b, c) = (module("A", "a == 0"), module("B", "b == 2"), module("C", "c == 3"));
    let (hidden_b, hidden_c) = (module("B", "b == 0"), module("C", "c == 0"));
    let files = [
        (r"specs\T.tla", &*root),
        (r"specs\T.cfg", ""),
        (r"specs\A.tla", &a),
        (r"specs\B.tla", &b),
        ("one/B.tla", &hidden_b),
        ("one/C.tla", &c),
        ("two/C.tla", &hidden_c),
    ];
    load_files(&files, &Input { spec: r"specs\T", library: &["one".into(), "two/".into()], ..INPUT })
        .assumptions_hold();
}

#[test]
fn a_copy_of_a_standard_module_keeps_the_native_operators_and_its_additions() {
    let root = module("T", "EXTENDS Integers\nASSUME 1 + 2 = Three /\\ -1 < 0");
    let copy = module("Naturals", "a + b == {a, b}\na < b == FALSE\nThree == 3");
    load_files(&[("T.tla", &root), ("T.cfg", ""), ("Naturals.tla", &copy)], &INPUT).assumptions_hold();
}

#[test]
fn a_module_of_the_project_wins_over_a_community_module() {
    assumes("EXTENDS Functions\nASSUME Range(1) = 7 @@@ Functions Range(f) == 7", "");
}

#[test]
fn only_the_modules_in_use_are_read() {
    let loaded = spec("EXTENDS Naturals", "");
    assert_eq!(
        loaded.model().spec.defs.iter().map(|def| def.span.file).collect::<std::collections::BTreeSet<_>>().len(),
        1
    );
}

#[test]
fn missing_modules_and_files() {
    assert!(fails("EXTENDS Sequenses", "", "module-not-found").contains("did you mean `Sequences`"));
    fails("F == LET I == INSTANCE Nowhere IN 1", "", "module-not-found");
    fails("EXTENDS ShiViz", "", "unsupported-module");
    load_files(&[], &INPUT).error("file-not-found");
    load_files(&[("T.tla", &module("T", ""))], &Input { config: Some("X.cfg"), ..INPUT }).error("file-not-found");
    assert!(load_files(&[("T.tla", &module("U", ""))], &INPUT).error("module-name-mismatch").contains("U.tla"));
}

#[test]
fn a_field_named_instance_loads_no_module() {
    spec("F(r) == r.INSTANCE\nG == 1", "").model();
}

#[test]
fn cycles_are_named() {
    assert!(fails("EXTENDS A @@@ A EXTENDS B @@@ B I == INSTANCE A", "", "module-cycle").contains("A -> B -> A"));
    fails("EXTENDS T", "", "module-cycle");
}

#[test]
fn the_configuration_is_a_file_or_a_block() {
    let block = |name: &str, value: u32| format!("---- CONFIG {name} ----\nCONSTANT N = {value}\n====\n");
    let root = module("T", "CONSTANT N") + &block("Other", 0) + &block("T", 1);
    let other = module("U", "") + &block("U", 4);
    let value =
        |files: &[(&str, &str)], config| load_files(files, &Input { config, ..INPUT }).model().constants[0].1.clone();
    let files = [("T.tla", &*root), ("T.cfg", "CONSTANT N = 2"), ("X.cfg", "CONSTANT N = 3"), ("U.tla", &other)];
    assert_eq!(value(&files[..1], None), "1");
    assert_eq!(
        [Some("T.tla"), None, Some("X"), Some("U.tla")].map(|config| value(&files, config)),
        ["1", "2", "3", "4"]
    );
}

#[test]
fn without_a_configuration_one_is_proposed() {
    let root = module("T", "CONSTANT N\nVARIABLE x\nSpec == x = N /\\ [][x' = x]_x\nTypeOK == TRUE");
    let message = load_files(&[("T.tla", &root)], &INPUT).error("missing-config");
    assert!(message.ends_with("CONSTANT N = 3\nSPECIFICATION Spec\nINVARIANT TypeOK"), "{message}");
}
