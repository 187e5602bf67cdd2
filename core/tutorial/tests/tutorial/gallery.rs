use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use ravel_api::Check;
use ravel_report::{Trace, Verdict};
use serde_json::{Value, json};

use crate::{Files, assert_narrow, check, host, request};

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples");

fn read(name: &str) -> String {
    fs::read_to_string(format!("{EXAMPLES}/{name}")).unwrap()
}

/// The specs. The playground's tests check the designs, the nets, the policies and the protocols.
fn gallery() -> Vec<Value> {
    let all: Vec<Value> = serde_json::from_str(&read("gallery.json")).unwrap();
    let is_spec = |path: &str| path.ends_with(".tla") && !path.starts_with("agents/");
    all.into_iter().filter(|entry| is_spec(entry["files"][0].as_str().unwrap())).collect()
}

/// The root module's name, and the files.
fn open(entry: &Value) -> (String, Files) {
    let names: Vec<String> = serde_json::from_value(entry["files"].clone()).unwrap();
    (names[0].clone(), names.iter().map(|name| (name.clone(), read(name))).collect())
}

#[test]
fn every_example_has_its_verdict_and_no_warning() {
    for entry in gallery() {
        let (spec, files) = open(&entry);
        let mut request = request(&spec);
        request.config = entry["config"].as_str().map(String::from);
        let report = Check::new(request, host(&files)).finish();
        assert_eq!(report.diagnostics, [], "{spec}");
        if entry["prove"] == true {
            // The playground's tests prove it.
            assert!(report.advice.is_some_and(|advice| advice.contains("applies:")), "{spec}");
        } else {
            assert_eq!(json!(report.verdict), entry["verdict"], "{spec}");
        }
        assert_eq!(entry["pluscal"], files[&spec].contains("--algorithm"), "{spec}");
        assert_eq!(entry["animated"], files.values().any(|text| text.contains("AnimView ==")), "{spec}");
        assert_narrow(&files);
    }
}

fn states(trace: &Trace) -> Vec<BTreeMap<String, String>> {
    trace.states.iter().map(|state| trace.vars.iter().cloned().zip(state.meta.text.clone()).collect()).collect()
}

#[test]
fn every_animation_draws_a_trace_and_moves_with_it() {
    // An example that holds has no trace, unless it is told that it never gets to its end.
    let ends = [("TwoPhaseCommit", "~Anyone(\"committed\")"), ("RingElection", "leaders = {}")];
    for entry in gallery().iter().filter(|entry| entry["animated"] == true) {
        let (spec, mut files) = open(entry);
        if let Some((name, claim)) = ends.iter().find(|(name, _)| entry["name"] == *name) {
            files.insert(spec.clone(), files[&spec].replace("\n====", &format!("\nUnfinished == {claim}\n====")));
            *files.get_mut(&format!("{name}.cfg")).unwrap() += "INVARIANT Unfinished";
        }
        let states = states(&check(&spec, &files).trace.unwrap());
        let rows = ravel_api::evaluate(&request(&spec), &["AnimView".into()], &states, host(&files));
        let pictures: Vec<_> = rows.iter().map(|row| json!(row[0])).collect();
        assert_eq!(pictures.len(), states.len(), "{spec}");
        for picture in &pictures {
            assert_eq!(picture["value"]["attrs"]["class"], "themed", "{spec}: {}", picture["error"]);
        }
        assert!(pictures.windows(2).all(|pair| pair[0] != pair[1]), "{spec} has a step that does not show");
    }
}

#[test]
fn every_file_is_in_the_gallery() {
    let listed: BTreeSet<_> = gallery().iter().flat_map(|entry| open(entry).1.into_keys()).collect();
    for file in fs::read_dir(EXAMPLES).unwrap() {
        let name = file.unwrap().file_name().into_string().unwrap();
        assert!(listed.contains(&name) || !name.ends_with(".tla") && !name.ends_with(".cfg"), "{name}");
    }
}

#[test]
fn the_changes_that_the_comments_suggest_turn_the_verdict() {
    let ask = "Ask:        wants[self] := TRUE;\n    Offer:      first := Other(self);";
    let changes = [
        ("Bridge", "# \"on bridge\"", "\\notin {\"on bridge\", \"going\"}"),
        ("Peterson", ask, "Ask: first := Other(self); Offer: wants[self] := TRUE;"),
        ("TicketLock", "Numbers = 3", "Numbers = 2"),
        ("Mailbox", "Locking = TRUE", "Locking = FALSE"),
        ("Queens", "Size = 8", "Size = 3"),
        ("Change", "{1, 10, 25}", "{1, 2, 5, 10}"),
        ("Philosophers", "OneRebel = FALSE", "OneRebel = TRUE"),
        ("Hallway", "Polite = {\"ann\", \"bob\"}", "Polite = {\"ann\"}"),
        ("Elevator", "Sweeps = FALSE", "Sweeps = TRUE"),
        ("RingElection", "<<3, 1, 5, 2, 4>>", "<<5, 1, 5, 2, 4>>"),
        ("Lease", "Fencing = FALSE", "Fencing = TRUE"),
        ("RingBuffer", "Wrap(back + 1) # front", "TRUE"),
        ("AgentPolicy", "TrackNotes = FALSE", "TrackNotes = TRUE"),
    ];
    for (name, old, new) in changes {
        let entry = gallery().into_iter().find(|entry| entry["name"] == name).unwrap();
        let (spec, mut files) = open(&entry);
        files.values_mut().for_each(|text| *text = text.replace(old, new));
        let turned = if entry["verdict"] == "holds" { Verdict::Violated } else { Verdict::Holds };
        assert_eq!(check(&spec, &files).verdict, turned, "{name}");
    }
}
