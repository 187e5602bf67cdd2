//! Each kind of input is noticed when it changes.

use super::*;

#[track_caller]
fn assert_refresh(project: &Project, code: i32, change: &str) {
    let refreshed = project.refresh(code);
    assert_eq!(column(&refreshed["changed"], "change"), [change]);
    assert_eq!(column(&refreshed["runs"], "job").len(), 1);
}

#[test]
fn a_module_that_comes_to_shadow_a_built_in_one() {
    let project = Project::new();
    project.write("Uses.tla", "EXTENDS Bit, Functions\nASSUME Range(<<1>>) = {1}");
    project.record("check Uses.tla --config Bit.cfg").ends(0);
    project.write("Functions.tla", "Range(f) == {}");
    assert_refresh(&project, 1, "Functions.tla now exists");
}

#[test]
#[cfg(target_os = "linux")]
fn a_configuration_that_comes_to_shadow_its_twin_in_capitals() {
    let project = Project::new();
    fs::rename(project.root.join("Counter.cfg"), project.root.join("Counter.CFG")).unwrap();
    project.record("check Counter.tla").ends(0);
    assert_eq!(project.refresh(0)["current"], 1);
    project.write("Counter.cfg", "INIT Init NEXT Next INVARIANT Low CONSTANT N = 3");
    assert_refresh(&project, 1, "Counter.cfg now exists");
}

#[test]
fn a_data_file() {
    let project = Project::new();
    project.write("specs/Data.tla", "EXTENDS Json\nASSUME JsonDeserialize(\"../data/n.json\") = 1");
    project.write("specs/Data.cfg", "");
    project.write("data/n.json", "1");
    project.record("check specs/Data.tla").ends(0);
    project.write("data/n.json", "2");
    assert_refresh(&project, 1, "data/n.json has changed");
}

#[test]
fn the_hash_is_of_what_was_read_although_the_file_changes_during_the_run() {
    let project = Project::new();
    let body = "EXTENDS Json\nASSUME JsonDeserialize(\"n.json\") = <<1>>\nASSUME JsonSerialize(\"n.json\", <<2>>)";
    project.write("Data.tla", body);
    project.write("Data.cfg", "");
    project.write("n.json", "[1]");
    project.record("check Data.tla --allow-write").ends(0);
    assert_eq!(project.read("n.json"), "[2]");
    // The hash of `[1]`.
    assert!(project.cited("check Data.tla").contains(&"n.json, with SHA-256 080a9ed42855".into()));
    project.ledger("refresh --dry-run").says("n.json has changed");
}

#[test]
fn an_environment_variable_that_the_spec_names() {
    let project = Project::new();
    project.write("Env.tla", "EXTENDS IOUtils\nASSUME IOEnv.MODE = \"on\" /\\ \"EXTRA\" \\notin DOMAIN IOEnv");
    project.write("Env.cfg", "");
    project.write("Named.tla", "EXTENDS Bit, IOUtils\nName == \"MODE\"");
    project.run_with("check Env.tla --ledger L.jsonl", &[("MODE", "on")]).ends(0);
    project.run_with("check Named.tla --config Bit.cfg --ledger L.jsonl", &[("MODE", "on")]).ends(0);
    let refresh = |variables| project.run_with("ledger refresh --store L.jsonl --json", variables).json();
    assert_eq!(refresh(&[("MODE", "on"), ("UNRELATED", "1")])["current"], 2);
    assert_eq!(column(&refresh(&[("MODE", "on"), ("EXTRA", "secret")])["runs"], "verdict"), ["violated"]);
    assert!(!project.read("L.jsonl").contains("secret"));
}

#[test]
fn a_design_and_a_net() {
    let project = Project::new();
    project.write("latch.aag", "aag 1 0 1 0 0 1\n2 2\n2\n");
    let net = |arcs: &str| {
        let nodes = r#"<place id="p"><initialMarking><text>1</text></initialMarking></place><transition id="t"/>"#;
        let start = r#"<pnml><net id="n" type="http://www.pnml.org/version-2009/grammar/ptnet"><page id="g">"#;
        format!(r#"{start}{nodes}<arc id="a" source="p" target="t"/>{arcs}</page></net></pnml>"#)
    };
    project.write("loop.pnml", &net(r#"<arc id="b" source="t" target="p"/>"#));
    project.record("prove latch.aag").ends(0);
    project.record("check loop.pnml").ends(0);
    project.write("latch.aag", "aag 1 0 1 0 0 1\n2 3\n2\n");
    assert_refresh(&project, 1, "latch.aag has changed");
    project.write("loop.pnml", &net(""));
    assert_refresh(&project, 1, "loop.pnml has changed");
}

#[test]
fn the_runs_and_the_default_configuration_of_a_guard() {
    let project = Project::new();
    let policy = "VARIABLE open\nInit == open = FALSE\nUnlock == open' = TRUE\nTake == open /\\ UNCHANGED open";
    project.write("Vault.tla", &format!("{policy}\nNext == Unlock \\/ Take\nShut == TRUE"));
    let (good, bad) = ("{\"action\": \"Unlock\"}\n{\"action\": \"Take\"}\n", "{\"action\": \"Take\"}\n");
    project.write("runs/a.jsonl", good);
    project.record("guard Vault.tla --trace runs").ends(0).says("recorded as");
    project.entry("guard Vault.tla --trace runs: holds: 1 run kept to Vault");
    project.write("runs/notes.txt", "");
    assert_eq!(project.refresh(0)["current"], 1);

    project.write("runs/b.jsonl", bad);
    assert_refresh(&project, 1, "there are other runs in runs");
    project.write("runs/b.jsonl", good);
    assert_refresh(&project, 0, "runs/b.jsonl has changed");
    project.write("Vault.cfg", "INIT Init NEXT Next INVARIANT Shut");
    assert_refresh(&project, 0, "Vault.cfg now exists");
}

#[cfg(unix)]
#[test]
fn a_link_that_is_pointed_elsewhere() {
    let project = Project::new();
    fs::remove_file(project.root.join("Base.tla")).unwrap();
    project.write("one/Base.tla", BASE);
    project.write("two/Base.tla", "EXTENDS Naturals\nStep(n) == n + 2");
    let link = project.root.join("lib");
    std::os::unix::fs::symlink("one", &link).unwrap();
    project.record("check Counter.tla --library lib").ends(0);
    fs::remove_file(&link).unwrap();
    std::os::unix::fs::symlink("two", &link).unwrap();
    assert_refresh(&project, 1, "lib/Base.tla has changed");
}
