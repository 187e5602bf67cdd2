//! One bug must not be able both to make a proof and to accept it.

use std::collections::BTreeSet;
use std::path::Path;

/// The workspace's crates that `name` depends on under any feature, and itself.
fn gather(root: &Path, name: &str, found: &mut BTreeSet<String>) {
    if !found.insert(name.into()) {
        return;
    }
    let read = |folder: &str| std::fs::read_to_string(root.join(folder).join("Cargo.toml")).unwrap();
    let workspace = read("");
    let entry = workspace.lines().find(|line| line.starts_with(&format!("{name} = "))).unwrap();
    let (manifest, mut counts) = (read(entry.split('"').nth(1).unwrap()), false);
    for line in manifest.lines() {
        if line.starts_with('[') {
            counts = line.contains("dependencies") && !line.contains("dev-dependencies");
        }
        if let Some(start) = line.find("ravel-").filter(|_| counts) {
            let mut words = line[start..].split(|c: char| !c.is_alphanumeric() && c != '-');
            gather(root, words.next().unwrap(), found);
        }
    }
}

#[test]
fn the_checker_depends_on_no_engine_and_not_on_the_fast_evaluator() {
    let mut found = BTreeSet::new();
    gather(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."), "ravel-certificate", &mut found);
    // `code` only describes generated code, for `Host`. It neither makes nor runs any.
    let trusted = "base certificate circuit code hardware petri-net report \
        tla-encode tla-pluscal tla-reference tla-resolve tla-syntax";
    assert_eq!(found, trusted.split(' ').map(|name| format!("ravel-{name}")).collect());
}
