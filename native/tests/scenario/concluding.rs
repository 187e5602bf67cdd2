//! `run` and `aggregate` agree, and neither says `maintained` while a verdict is missing.

use serde_json::json;

use crate::stage::{PANEL, Stage};

const JUDGES: &str = "[stages.adjudication]
organ = 'script'
inputs = ['stage:verify']
outputs = ['decision']
retract_overturned = true
actors = { mode = 'per_input' }
";

/// The claims e6 and e7, and their refutations e8 and e9. A rejects the first in e10, and B rules on the second in e11.
fn trial(second: &str) -> Stage {
    let stage = Stage::new(&format!("{PANEL}{JUDGES}"));
    stage.write("analysis.json", json!({ "entries": [{ "text": "it is safe" }] }));
    stage.write("verify.json", json!({ "entries": [{ "text": "it is not", "meta": { "refutes": ["e6", "e7"] } }] }));
    for (judge, verdict) in [("A", "reject"), ("B", second)] {
        let entries = json!({ "entries": [{ "text": "so", "meta": { "verdict": verdict } }] });
        stage.write(&format!("adjudication-{judge}.json"), entries);
    }
    stage
}

#[test]
fn a_verdict_that_fell_with_its_claim_counts_until_it_or_its_grounds_are_retracted() {
    let stage = trial("overturn");
    assert_eq!(stage.run()["conclusion"], "changed");
    let ran = stage.ledger("aggregate --store s/ledger.jsonl --json");
    assert_eq!((ran.code, &ran.json()["overturn"]), (Some(1), &json!(["e11"])));
    let ledger = stage.read("ledger.jsonl");
    for (id, left) in [("e11", "indeterminate"), ("e9", "indeterminate"), ("e3", "indeterminate"), ("e6", "changed")] {
        let impact = stage.ledger(&format!("show --store s/ledger.jsonl --json --entry {id}")).json();
        stage.retract(id);
        assert_eq!((&impact["conclusion_without"], &*stage.conclusion()), (&json!(left), left), "{id}");
        stage.write("ledger.jsonl", &ledger);
    }
}

#[test]
fn an_overturn_in_another_stage_counts_only_for_its_own_flow() {
    let stage = trial("overturn");
    let last = "[stages.adjudication]\norgan = 'script'\ninputs = ['kind:input']\noutputs = ['decision']";
    stage.flow(&format!("{PANEL}{}{last}", JUDGES.replace("adjudication", "review")));
    stage.write("review-A.json", stage.read("adjudication-A.json"));
    stage.write("review-B.json", stage.read("adjudication-B.json"));
    assert_eq!(stage.run()["conclusion"], "changed");

    let other = JUDGES.replace("adjudication", "other").replace("stage:verify", "kind:input");
    stage.flow(&format!("flow.profile = 'other'\n{other}"));
    stage.write("other.json", stage.read("adjudication-A.json"));
    assert_eq!(stage.run()["conclusion"], "maintained");
    assert_eq!(stage.conclusion(), "changed");
}

#[test]
fn a_run_that_stops_early_leaves_the_ledger_indeterminate() {
    let stage = trial("reject");
    assert_eq!(stage.try_run("--budget 5").json()["conclusion"], "indeterminate");
    assert_eq!((stage.active("adjudication").len(), &*stage.conclusion()), (1, "indeterminate"));
    assert_eq!(stage.run()["conclusion"], "maintained");

    for failure in ["kill -9 $PPID; exit", "exit 1"] {
        let stage = trial("reject");
        stage.write("before-6.sh", failure);
        assert_ne!(stage.try_run("").code, Some(0));
        assert_eq!((stage.active("adjudication").len(), &*stage.conclusion()), (1, "indeterminate"));
    }
}

#[test]
fn a_silent_judge_leaves_the_conclusion_open_until_asked_again() {
    let stage = trial("reject");
    stage.write("reply-6.json", json!({ "entries": [] }));
    let outcome = stage.run();
    assert_eq!(outcome["conclusion"], "indeterminate");
    assert_eq!(outcome["notes"], json!(["a judge of the stage adjudication gave no verdict on e9"]));
    stage.retract("e11");
    assert_eq!(stage.run()["conclusion"], "maintained");
}

#[test]
fn a_retracted_verdict_that_is_only_repeated_is_no_verdict() {
    for verdict in ["overturn", "reject"] {
        let stage = trial(verdict);
        stage.run();
        stage.retract("e11");
        assert_eq!(stage.conclusion(), "indeterminate");
        assert_eq!(stage.run()["conclusion"], "indeterminate");
    }
}

#[test]
fn a_judge_who_names_one_of_two_refutations_has_not_judged_the_other() {
    let stage = trial("reject");
    stage.flow(&format!("{PANEL}{}", JUDGES.replace("per_input", "fixed")));
    let verdict = json!({ "text": "so", "citations": ["e8"], "meta": { "verdict": "reject" } });
    stage.write("adjudication-A.json", json!({ "entries": [verdict] }));
    assert_eq!(stage.run()["conclusion"], "indeterminate");
}
