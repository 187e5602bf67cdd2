use std::fs;

use crate::{COUNTER, Folder};

#[test]
fn a_new_spec_passes_check_and_lint() {
    for flag in ["", " --pluscal"] {
        let folder = Folder::with(&[]);
        let ran = folder.run(&format!("init specs/Bank_2{flag}"));
        assert_eq!(ran.stdout, "wrote specs/Bank_2.tla and specs/Bank_2.cfg\nnext: ravel check specs/Bank_2.tla\n");
        for command in ["check --deny-warnings", "lint"] {
            let ran = folder.run(&format!("{command} specs/Bank_2.tla"));
            assert_eq!(ran.code, 0, "{}", ran.stdout);
        }
    }
}

#[test]
fn an_existing_spec_gets_only_a_configuration() {
    let folder = Folder::with(&[("Counter.tla", COUNTER)]);
    let before = fs::read(folder.path("Counter.tla")).unwrap();
    assert_eq!(folder.run("init Counter --pluscal --output json").codes(), ["file-exists"]);
    assert_eq!(folder.run("init Counter.tla --output json").json()["files"], serde_json::json!(["Counter.cfg"]));
    assert_eq!(folder.run("check Counter.tla --output json").json()["scope"]["checked"][0], "Typed");
    assert_eq!(fs::read(folder.path("Counter.tla")).unwrap(), before);
}

#[test]
fn nothing_is_overwritten_and_nothing_is_left_after_a_refusal() {
    let folder = Folder::with(&[("Mine.cfg", "mine"), ("Broken.tla", "A == B")]);
    let cases = [
        ("Mine", "file-exists"),
        ("Broken", "unknown-name"),
        ("my-spec", "usage"),
        ("123", "usage"),
        ("MODULE", "usage"),
        ("Naturals", "usage"),
    ];
    for (name, code) in cases {
        let ran = folder.run(&format!("init {name} --output json"));
        assert_eq!((ran.code, ran.codes()), (2, vec![code.into()]), "{name}");
    }
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 2);
    assert_eq!(fs::read(folder.path("Mine.cfg")).unwrap(), b"mine");
}
