//! Explanations of counterexamples. Each claim of each one is evaluated again, from its text alone.

mod kinds;
mod random;
mod traces;

use std::collections::BTreeMap;
use std::sync::Arc;

use ravel_api::report::{CheckRequest, Claim, Explanation, Reason, Report, Trace, Verdict};
use ravel_api::{Check, MemoryHost};
use serde_json::{Value, json};

type State = BTreeMap<String, String>;

struct Project {
    files: Vec<(String, String)>,
}

fn module(name: &str, body: &str) -> (String, String) {
    let extends = if body.starts_with("EXTENDS") { "" } else { "EXTENDS Integers, Sequences, FiniteSets, TLC" };
    (format!("{name}.tla"), format!("---- MODULE {name} ---- {extends}\n{body}\n===="))
}

fn request(spec: &str) -> CheckRequest {
    let mut request = CheckRequest::default();
    (request.spec, request.workers) = (spec.into(), Some(1));
    request
}

impl Project {
    /// The body starts on line 2.
    fn new(body: &str, config: &str) -> Project {
        let behavior = if config.contains("SPECIFICATION") { "" } else { "INIT Init NEXT Next" };
        Project { files: vec![module("T", body), ("T.cfg".into(), format!("{behavior} {config}"))] }
    }

    fn host(&self, more: &[(String, String)]) -> Arc<MemoryHost> {
        let files: Vec<_> = self.files.iter().chain(more).map(|(path, text)| (&**path, &**text)).collect();
        Arc::new(MemoryHost::new(&files))
    }

    fn check(&self) -> Report {
        Check::new(request("T.tla"), self.host(&[])).finish()
    }

    fn explain(&self, counterexample: &Value) -> Explanation {
        ravel_api::explain(&request("T.tla"), counterexample, self.host(&[]))
    }

    /// The explanation of what a check finds, which has to agree with the check.
    #[track_caller]
    fn explained(&self) -> (Report, Explanation) {
        let report = self.check();
        let explanation = self.explain(&json!(report));
        let violation = |it: Option<&ravel_api::report::Violation>| it.map(|it| (it.kind, it.name.clone()));
        assert_eq!(
            (explanation.outcome.verdict(), violation(explanation.violation.as_ref())),
            (report.verdict, violation(report.violation.as_ref())),
            "{}\n{explanation:#?}\n{:#?}",
            self.files[0].1,
            report.diagnostics
        );
        (report, explanation)
    }

    /// Evaluates each claim again, and says how many there were.
    #[track_caller]
    fn verify(&self, trace: &Trace, explanation: &Explanation) -> usize {
        let named = |texts: &[String]| trace.vars.iter().cloned().zip(texts.iter().cloned()).collect();
        let mut states: Vec<State> = trace.states.iter().map(|state| named(&state.meta.text)).collect();
        states.extend(trace.loop_start.map(|start| states[start as usize].clone()));
        let mut claims = Vec::new();
        for reasons in [&explanation.causes, &explanation.fairness, &explanation.last_changes] {
            collect(reasons, &mut claims);
        }
        claims.retain(|claim| claim.states.is_some());
        let closed = |claim: &&Claim| {
            let lets: String =
                claim.bindings.iter().map(|(name, value)| format!("LET {name} == {value} IN ")).collect();
            let same = if matches!(&*claim.value, "TRUE" | "FALSE") { "<=>" } else { "=" };
            format!("{lets}((\n{}\n) {same} ({}))", claim.expression, claim.value)
        };
        let formulas: Vec<_> = claims.iter().map(closed).collect();
        let rows = ravel_api::evaluate(&request("T.tla"), &formulas, &states, self.host(&[]));
        for (column, (claim, formula)) in claims.iter().zip(&formulas).enumerate() {
            for at in claim.states.iter().flat_map(|it| it.first as usize - 1..it.last as usize) {
                let cell = &rows[at][column];
                let holds = match (&cell.text, trace.loop_start) {
                    (Some(text), _) => text == "TRUE",
                    (None, Some(start)) => self.holds_from(at, &states, start, formula),
                    (None, None) => false,
                };
                assert!(
                    holds,
                    "{}\n{claim:#?}\nin state {}: {cell:#?}\n{}",
                    self.files[0].1,
                    at + 1,
                    outline(explanation)
                );
            }
        }
        for Claim { expression, value, states: told, .. } in explanation.last_changes.iter().flat_map(|it| &it.claim) {
            let Some(before) = (told.unwrap().first as usize).checked_sub(2) else { continue };
            let rows = ravel_api::evaluate(
                &request("T.tla"),
                std::slice::from_ref(expression),
                &states[before..=before],
                self.host(&[]),
            );
            assert_ne!(rows[0][0].text.as_ref(), Some(value), "{expression} did not change");
        }
        claims.len()
    }

    /// Checks a temporal formula on a spec whose one behaviour is the lasso from `at` on. `states` ends with a lap.
    fn holds_from(&self, at: usize, states: &[State], loop_start: u32, formula: &str) -> bool {
        let tuple = |state: &State| format!("<<{}>>", Vec::from_iter(state.values().cloned()).join(", "));
        let (all, count) = (states.iter().map(tuple).collect::<Vec<_>>().join(", "), states.len() - 1);
        let set = |prime: &str| -> String {
            let names = (1..).zip(states[0].keys());
            names.map(|(at, name)| format!(r" /\ {name}{prime} = All[place{prime}][{at}]")).collect()
        };
        let body = format!(
            "EXTENDS T\nVARIABLE place\nAll == <<{all}>>\nStart == place = {}{}\n\
             Go == place' = (IF place = {count} THEN {} ELSE place + 1){}\n\
             Lasso == Start /\\ [][Go]_<<place, vars>> /\\ WF_place(Go)\nClaimed == {}",
            at + 1,
            set(""),
            loop_start + 1,
            set("'"),
            formula.replace('\n', " "),
        );
        let more = [module("R", &body), ("R.cfg".into(), "SPECIFICATION Lasso PROPERTY Claimed".into())];
        let report = Check::new(request("R.tla"), self.host(&more)).finish();
        assert!(matches!(report.verdict, Verdict::Holds | Verdict::Violated), "{body}\n{report:#?}");
        report.verdict == Verdict::Holds
    }
}

fn collect<'r>(reasons: &'r [Reason], claims: &mut Vec<&'r Claim>) {
    for reason in reasons {
        claims.extend(reason.claim.iter().chain(&reason.values));
        collect(&reason.because, claims);
    }
}

/// The summary and the reasons, each with its states after `@` and its values in brackets.
fn outline(explanation: &Explanation) -> String {
    fn write(reasons: &[Reason], indent: &str, text: &mut String) {
        for it in reasons {
            *text += &format!("\n{indent}{}", it.text.replace('`', ""));
            text.extend(it.states.map(|it| {
                if it.first == it.last { format!(" @{}", it.first) } else { format!(" @{}-{}", it.first, it.last) }
            }));
            text.extend(it.values.iter().map(|it| format!(" [{} = {}]", it.expression, it.value)));
            write(&it.because, &format!("{indent}  "), text);
        }
    }
    let mut text = explanation.summary.clone();
    for reasons in [&explanation.causes, &explanation.last_changes, &explanation.fairness] {
        write(reasons, "", &mut text);
    }
    text
}

#[track_caller]
fn assert_says(explanation: &Explanation, parts: &[&str]) {
    let text = outline(explanation);
    parts.iter().for_each(|part| assert!(text.contains(part), "{part}\nis not in\n{text}"));
}
