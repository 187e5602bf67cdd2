//! `typecheck`, as the shells call it. Inference itself is tested in its own crate.

use std::sync::Arc;

use ravel_api::report::{CheckRequest, DomainOrigin, Severity, TypeReport};
use ravel_api::{MemoryHost, typecheck};

const LAMPS: &str = r#"CONSTANT Lamp VARIABLES lit, mode, presses
Init == lit = {} /\ mode = "off" /\ presses = 0
Next == \E lamp \in Lamp : lit' = lit \cup {lamp} /\ mode' = "on" /\ presses' = presses + 1
TypeOK == lit \subseteq Lamp
Few == presses < 3"#;

const CONFIG: &str = "CONSTANT Lamp = {a, b} INIT Init NEXT Next INVARIANT TypeOK CONSTRAINT Few";

fn report_with(body: &str, config: Option<&str>, adjust: impl FnOnce(&mut CheckRequest)) -> TypeReport {
    let mut host = MemoryHost::new(&[("T.tla", &format!("---- MODULE T ---- EXTENDS Integers, TLC\n{body}\n===="))]);
    host.files.extend(config.map(|config| ("T.cfg".into(), config.into())));
    let mut request = CheckRequest::default();
    request.spec = "T.tla".into();
    adjust(&mut request);
    typecheck(&request, Arc::new(host))
}

fn report(body: &str, config: Option<&str>) -> TypeReport {
    report_with(body, config, |_| {})
}

fn types(report: &TypeReport) -> Vec<&str> {
    report.variables.iter().map(|variable| &*variable.text).collect()
}

fn codes(report: &TypeReport) -> Vec<&str> {
    report.diagnostics.iter().map(|diagnostic| &*diagnostic.code).collect()
}

#[track_caller]
fn lacks_domains(report: &TypeReport, why: &str) {
    assert!(report.variables.iter().all(|variable| variable.domain.is_none()), "{report:#?}");
    assert!(report.reason.as_ref().is_some_and(|reason| reason.contains(why)), "{report:#?}");
}

#[test]
fn each_variable_has_a_type_and_a_domain() {
    let report = report(LAMPS, Some(CONFIG));
    assert_eq!((types(&report), codes(&report), &report.reason), (vec!["Set(Lamp)", "Str", "Int"], vec![], &None));
    let domains: Vec<_> = report.variables.iter().flat_map(|variable| &variable.domain).collect();
    let origins: Vec<_> = domains.iter().map(|domain| domain.origin).collect();
    assert_eq!(origins, [DomainOrigin::Declared, DomainOrigin::Closed, DomainOrigin::Assumed]);
    assert_eq!(domains[0].location.as_ref().map(|location| location.line), Some(5));
}

#[test]
fn types_need_no_configuration() {
    let gaps = [(None, "T.cfg"), (Some("INIT Init NEXT Next"), "`Lamp`"), (Some("CONSTANT Lamp = {a}"), "behaves")];
    for (config, why) in gaps {
        let report = report(LAMPS, config);
        assert_eq!((types(&report), codes(&report)), (vec!["Set(Lamp)", "Str", "Int"], vec![]));
        lacks_domains(&report, why);
    }
}

#[test]
fn a_spec_that_draws_has_types_but_no_domains() {
    let report = report("VARIABLE x Init == x = 0 Next == x' = RandomElement(1..9)", Some("INIT Init NEXT Next"));
    assert_eq!(types(&report), ["Int"]);
    lacks_domains(&report, "RandomElement");
}

#[test]
fn a_conflict_has_its_places() {
    let report = report("VARIABLE x\nInit == x = \"none\"\nNext == x' = x + 1", Some("INIT Init NEXT Next"));
    let [conflict] = &report.diagnostics[..] else { panic!("{report:#?}") };
    assert_eq!((conflict.severity, &*conflict.code), (Severity::Error, "wrong-type"));
    assert_eq!((conflict.location.as_ref().unwrap().line, conflict.notes[0].location.line), (4, 3));
    assert_eq!(types(&report), ["Str"]);
    lacks_domains(&report, "conflict");
}

#[test]
fn a_spec_that_cannot_be_read_has_only_errors() {
    for (body, config, code) in [
        ("VARIABLE x Init == x = y", None, "unknown-name"),
        (LAMPS, Some("CONSTANT Lamp = {a} INIT Begin NEXT Next"), "unknown-config-name"),
    ] {
        let report = report(body, config);
        assert_eq!((types(&report), codes(&report)), (vec![], vec![code]));
    }
}

#[test]
fn the_limits_of_the_request_count() {
    let late = report_with(LAMPS, Some(CONFIG), |request| request.timeout = Some(-1.0));
    let cramped = report_with(LAMPS, Some(CONFIG), |request| request.memory = Some(100));
    for (report, why) in [(late, "time limit"), (cramped, "memory")] {
        assert_eq!((types(&report), report.exit_code()), (vec![], 3));
        lacks_domains(&report, why);
    }
}
