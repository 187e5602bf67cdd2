//! The shape of the workspace: which crate may depend on which, as `docs/architecture.md` draws it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::Command;

use serde_json::Value;

/// From the bottom up.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
enum Layer {
    Base,
    /// These know no language.
    Engine,
    FrontEnd,
    Api,
    Native,
    Wasm,
    Playground,
    /// Nothing that is shipped depends on these.
    Tool,
}

use Layer::*;

/// Every crate, as a layer, a folder, and the names in that folder. `.` is the folder itself.
const LAYERS: &[(Layer, &str, &str)] = &[
    (Base, "core", "base code codes report"),
    (Engine, "core", "circuit explicit symbolic symbolic/diagram"),
    (FrontEnd, "core", "agents certificate hardware"),
    (FrontEnd, "core/petri", "equation examine net"),
    (FrontEnd, "core/tla", "compile encode pluscal proof prove reference resolve rust syntax types"),
    (Api, "core", "agents/ledger api proofs tutorial"),
    (Native, "native", ". cluster coordination cranelift design evidence guard launch ledger llm lsp machine mcp"),
    (Native, "native", "proof scenario workspace"),
    (Wasm, "wasm", ". agents command full ledger petri tla"),
    (Playground, "playground", "."),
    (Tool, "core", "api/fuzz"),
    (Tool, "wasm", "patch"),
];

/// The one way past the API: `ravel proof` runs solvers between the kernel's steps, so it drives the kernel itself.
const PAST_THE_API: (&str, &[&str]) = ("native/proof", &["core/tla/proof", "core/tla/resolve", "core/tla/syntax"]);

/// For each crate's folder, those that it needs under any feature and on any target. Its tests may need more.
type Graph = BTreeMap<String, Vec<String>>;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn workspace() -> Graph {
    let words = ["metadata", "--offline", "--no-deps", "--format-version", "1"];
    let output = Command::new(env!("CARGO")).args(words).current_dir(root()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let path = |value: &Value| Path::new(value.as_str().unwrap()).to_owned();
    let top = path(&metadata["workspace_root"]);
    let folder = |path: &Path| path.strip_prefix(&top).unwrap().to_string_lossy().replace('\\', "/");
    let entry = |package: &Value| {
        let needs = package["dependencies"].as_array().unwrap().iter();
        let needs = needs.filter(|need| need["kind"] != "dev" && need["path"].is_string());
        (
            folder(path(&package["manifest_path"]).parent().unwrap()),
            needs.map(|need| folder(&path(&need["path"]))).collect(),
        )
    };
    metadata["packages"].as_array().unwrap().iter().map(entry).collect()
}

fn layer(folder: &str) -> Option<Layer> {
    let has =
        |parent: &str, names: &str| names.split(' ').any(|name| Path::new(parent).join(name) == Path::new(folder));
    LAYERS.iter().find(|(_, parent, names)| has(parent, names)).map(|(layer, ..)| *layer)
}

fn may_depend(user: Layer, used: Layer) -> bool {
    match user {
        Base | Engine | FrontEnd | Api => used <= user,
        Native | Wasm => used == user || matches!(used, Base | Api),
        Playground => matches!(used, Base | Api),
        Tool => true,
    }
}

fn faults(graph: &Graph) -> Vec<String> {
    let mut faults = Vec::new();
    for (folder, needs) in graph {
        let Some(user) = layer(folder) else {
            faults.push(format!("{folder} has no layer"));
            continue;
        };
        for need in needs {
            let is_excused = folder == PAST_THE_API.0 && PAST_THE_API.1.contains(&need.as_str());
            if let Some(used) = layer(need).filter(|used| !may_depend(user, *used) && !is_excused) {
                faults.push(format!("{folder} ({user:?}) depends on {need} ({used:?})"));
            }
        }
    }
    faults
}

/// All that is built for a crate, and itself.
fn closure<'a>(graph: &'a Graph, folder: &'a str) -> BTreeSet<&'a str> {
    let (mut found, mut open) = (BTreeSet::new(), vec![folder]);
    while let Some(folder) = open.pop() {
        if found.insert(folder) {
            open.extend(graph[folder].iter().map(String::as_str));
        }
    }
    found
}

#[test]
fn dependencies_point_one_way() {
    assert_eq!(faults(&workspace()), [""; 0]);
}

#[test]
fn a_dependency_the_wrong_way_and_a_crate_without_a_layer_are_found() {
    let wrong = [
        ("core/base", "core/explicit"),
        ("core/explicit", "core/tla/syntax"),
        ("core/tla/compile", "core/api"),
        ("core/api", "native/cranelift"),
        ("core/api", "wasm"),
        ("native/lsp", "core/tla/syntax"),
        ("native/proof", "core/explicit"),
        ("wasm/tla", "native/machine"),
        ("playground", "wasm"),
        ("core/tla/unheard-of", "core/base"),
    ];
    for (user, used) in wrong {
        assert_eq!(faults(&Graph::from([(user.into(), vec![used.into()])])).len(), 1, "{user} -> {used}");
    }
}

/// One bug must not be able both to make a proof and to accept it.
#[test]
fn the_certificate_checker_has_no_search_engine_and_not_the_fast_evaluator() {
    // `code` only describes generated code, for `Host`. It neither makes nor runs any.
    let trusted = "base certificate circuit code hardware petri/net report \
        tla/encode tla/pluscal tla/reference tla/resolve tla/syntax";
    let trusted: Vec<_> = trusted.split(' ').map(|name| format!("core/{name}")).collect();
    assert_eq!(Vec::from_iter(closure(&workspace(), "core/certificate")), trusted);
}

#[test]
fn the_playground_has_no_checker_of_its_own() {
    let graph = workspace();
    let mut checkers = closure(&graph, "playground");
    checkers.retain(|folder| matches!(layer(folder), Some(Engine | FrontEnd)));
    assert!(checkers.is_empty(), "{checkers:?}");
}

#[test]
fn the_npm_package_has_the_version_of_the_crates() {
    let package: Value = serde_json::from_slice(&std::fs::read(root().join("wasm/npm/package.json")).unwrap()).unwrap();
    assert_eq!(package["version"], env!("CARGO_PKG_VERSION"));
}
