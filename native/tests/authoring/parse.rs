use std::fs;

use serde_json::json;

use crate::{Folder, counter, examples};

#[test]
fn the_tree_has_kinds_and_spans_in_characters() {
    let ran = Folder::with(&[("M.tla", "A(s) == \"é\" ∈ s")]).run("parse M.tla --output json");
    let report = ran.json();
    assert_eq!((ran.code, &report["version"], &report["files"][0]["ok"]), (0, &json!(1), &json!(true)));
    let name = |text, from: u32| json!({ "kind": "name", "span": [2, from, 2, from + 1], "text": text });
    let expected = json!({ "kind": "apply", "span": [2, 9, 2, 16], "name": name("\\in", 13), "arguments": [
        { "kind": "string", "span": [2, 9, 2, 12], "text": "é" },
        { "kind": "apply", "span": [2, 15, 2, 16], "name": name("s", 15), "arguments": [] },
    ]});
    assert_eq!(report["files"][0]["tree"]["modules"][0]["units"][0]["body"], expected);
}

#[test]
fn names_are_resolved_unless_only_syntax_is_asked_for() {
    let folder = Folder::with(&[("M.tla", "EXTENDS Naturals\nA == B"), ("M.cfg", "INIT (")]);
    let ran = folder.run("parse M.tla --output json");
    assert_eq!((ran.code, ran.codes()), (2, vec!["unknown-name".into()]));
    assert_eq!(folder.run("parse M.tla --syntax-only").stdout, "ok: nothing found in 1 file\n");
    assert_eq!(folder.run("parse M.cfg --syntax-only").code, 2);
}

#[test]
fn a_configuration_is_matched_against_its_module() {
    let folder = counter("Typed Smal");
    assert_eq!(folder.run("parse Counter.tla").code, 0);
    let ran = folder.run("parse Counter.cfg --output json");
    assert_eq!(ran.codes(), ["unknown-config-name"]);
    let entry = &ran.json()["files"][0]["tree"]["entries"][3];
    assert_eq!((&entry["keyword"], &entry["name"]["text"]), (&json!("INVARIANT"), &json!("Smal")));
}

#[test]
fn a_faulty_algorithm_is_an_error_if_the_module_needs_it_or_it_is_asked_for() {
    let algorithm = "(* --fair algorithm A\nvariable v = 0;\nbegin L: v := ;\nend algorithm; *)";
    let folder = Folder::with(&[("Alone.tla", algorithm), ("Needs.tla", &format!("{algorithm}\nZero == v = 0"))]);
    let cases = [("Alone.tla", 0), ("Alone.tla --deny-warnings", 2), ("Alone.tla --translate", 2), ("Needs.tla", 2)];
    for (words, code) in cases {
        let ran = folder.run(&format!("parse {words} --output json"));
        assert_eq!((ran.code, ran.codes().len()), (code, 1), "{words}");
    }
}

#[test]
fn a_folder_stands_for_its_modules() {
    let folder = Folder::with(&[]);
    for name in ["specs/deep", "specs/.hidden", "empty"] {
        fs::create_dir_all(folder.path(name)).unwrap();
    }
    for name in ["specs/A", "specs/deep/B", "specs/.hidden/C"] {
        assert_eq!(folder.run(&format!("init {name}")).code, 0);
    }
    for command in ["parse", "lint"] {
        assert_eq!(folder.run(&format!("{command} specs")).stdout, "ok: nothing found in 2 files\n");
        assert_eq!(folder.run(&format!("{command} empty")).code, 2);
    }
}

#[test]
fn the_deepest_tree_is_written_whole() {
    let folder = Folder::with(&[("M.tla", &format!("EXTENDS Naturals\nA == 0{}", " + 1".repeat(990)))]);
    let ran = folder.run("parse M.tla --output json");
    assert_eq!((ran.code, ran.stdout.matches(r#""kind":"apply""#).count()), (0, 990));
    assert_eq!(ran.stdout.matches('{').count(), ran.stdout.matches('}').count());
}

#[test]
fn every_example_parses_and_no_cut_of_one_panics() {
    let (folder, mut random) = (Folder::with(&[]), fastrand::Rng::with_seed(11));
    let originals = [examples("tla"), examples("cfg")].concat();
    let whole: Vec<_> = ["parse"].into_iter().chain(originals.iter().map(|path| path.to_str().unwrap())).collect();
    assert_eq!(folder.feed(&whole, "").code, 0);

    let mut names = Vec::new();
    for round in 0..12 {
        fs::create_dir(folder.path(&round.to_string())).unwrap();
        for path in &originals {
            let mut bytes = fs::read(path).unwrap();
            let from = random.usize(..bytes.len());
            bytes.drain(from..if round % 2 == 0 { bytes.len() } else { bytes.len().min(from + random.usize(1..40)) });
            names.push(format!("{round}/{}", path.file_name().unwrap().display()));
            fs::write(folder.path(&names[names.len() - 1]), bytes).unwrap();
        }
    }
    let ran = folder.run(&format!("parse --output json {}", names.join(" ")));
    assert_eq!((ran.code, ran.json()["files"].as_array().map(Vec::len)), (2, Some(names.len())));
    names.retain(|name| name.ends_with(".tla"));
    let ran = folder.run(&format!("lint --output json {}", names.join(" ")));
    assert_eq!((ran.code, ran.json()["files"].as_array().map(Vec::len)), (2, Some(names.len())));
}
