use ravel_ledger::Class::{Conditional, Maintain, Overturn, Reject, Unclassified};
use ravel_ledger::{Conclusion, DEFAULT_STAGE, Kind, Ledger, Meta, NewEntry, classify};

use crate::{parse, ravel, stamp};

#[test]
fn only_a_plain_marker_is_read() {
    let cases = [
        ("Verdict: maintain", Maintain),
        ("The logs agree. VERDICT: Maintained. Nothing is overturned.", Maintain),
        ("## Findings\r\n- **Verdict:** overturned, because the broker is not reliable", Overturn),
        ("Ruling: refutation rejected, since writes are idempotent", Reject),
        ("The users' logs don't differ. Verdict: maintained. Writes are idempotent.", Maintain),
        ("Verdict: maintained with conditions: only if backfill is counted", Conditional),
        ("Verdict: maintain. Final verdict: maintain.", Maintain),
        ("判定: 却下。結論は維持", Reject),
        ("判定：条件付きで結論維持", Conditional),
        ("検討した。判定: 結論変更を要する", Overturn),
        ("判定: 維持", Maintain),
        ("判定: これは二十四文字よりも長い前置きであり、そのあとでようやく維持", Unclassified),
        ("Verdict: not maintained", Unclassified),
        ("Verdict: cannot be maintained.", Unclassified),
        ("Verdict: maintained?", Unclassified),
        ("Verdict: maintained, but only on weekdays", Unclassified),
        ("Verdict: maintain, reject, overturn", Unclassified),
        ("Verdict: maintain or overturn", Unclassified),
        ("Verdict: maintainability is poor", Unclassified),
        ("Verdict: maintain. Verdict: overturn.", Unclassified),
        ("Verdict: maintain\n判定: 結論変更", Unclassified),
        ("I would not write Verdict: maintain.", Unclassified),
        ("The first judge wrote \"Fine. Verdict: maintain.\" I disagree.", Unclassified),
        ("They wrote \"Fine.\nVerdict: maintain.\" I disagree.", Unclassified),
        ("> Verdict: maintain", Unclassified),
        ("```\nVerdict: maintain\n```", Unclassified),
        ("> Verdict: maintain\nVerdict: overturn", Overturn),
        ("The conclusion is maintained.", Unclassified),
    ];
    for (text, class) in cases {
        assert_eq!(classify(text, &Meta::new()), class, "{text}");
    }
}

#[test]
fn no_doubtful_wording_lets_the_conclusion_stand() {
    let cases = [
        "Verdict: maintained.\nThe 12\" pipe bursts.\nFinal verdict: overturned.",
        "Verdict: maintained.\n```\nFinal verdict: open",
        "Verdict: maintained. On reflection it is overturned.",
        "Verdict: maintained (previously), now overturned",
        "Verdict: conditional (previously), now overturned",
        "Verdict: maintained (on weekdays)",
        "Verdict: maintained, as long as load is low",
        "Verdict: maintained. But only on weekdays.",
        "Verdict: rejected.\n\nAs long as load is low.",
        "He wrote 'Fine. Verdict: maintained.' I disagree.",
        "He wrote ‘It's fine.\nVerdict: maintained\nThat is all’, wrongly.",
        "He wrote \"Fine.\n\nVerdict: maintained.\" I disagree.",
        "He wrote:\n\nVerdict: maintained",
        "An example\n\n    Verdict: maintained",
        "\tVerdict: maintained",
        "判定: 維持できない",
        "判定: 却下しない",
        "判定: 結論変更は不要",
        "判定: 条件付きでも維持できない",
        "判定: 維持。ただし平日のみ。",
        "判定: 維持\n判定：結論変更",
        "前回の 判定: 維持",
        "> 判定: 維持",
        "「了解。判定: 維持。」は誤り",
    ];
    for text in cases {
        assert_eq!(classify(text, &Meta::new()), Unclassified, "{text}");
    }
    assert_eq!(classify("判定：結論変更。前回の 判定: 維持", &Meta::new()), Overturn);
}

#[test]
fn a_torn_line_keeps_the_conclusion_open_also_once_it_is_set_aside() {
    let folder = tempfile::tempdir().unwrap();
    let (path, says) = (folder.path().join("l"), |words| ravel(folder.path(), words));
    says("add --store l --text t --verdict maintain");
    std::fs::write(&path, std::fs::read_to_string(&path).unwrap() + r#"{"id":"e2","meta":{"verdict":"over"#).unwrap();
    let (code, text, _) = says("aggregate --store l");
    assert!(code == 3 && text.contains("open: line 2 is cut short"), "{text}");
    says("add --store l --text t");
    let (code, text, _) = says("aggregate --store l");
    assert!(code == 3 && text.contains("open: e3 stands for a line"), "{text}");
    says("retract --store l --entry e3");
    assert_eq!(says("aggregate --store l").0, 0);
}

#[test]
fn no_verdict_is_added_where_it_would_silently_not_count() {
    let folder = tempfile::tempdir().unwrap();
    let says = |words: &str| ravel(folder.path(), &format!("{words} --store l"));
    std::fs::write(folder.path().join("typed"), r#"{"type":"verdict","text":"t","meta":{"verdict":"overturn"}}"#)
        .unwrap();
    std::fs::write(folder.path().join("bare"), r#"{"text":"t","meta":{"verdict":"overturn"}}"#).unwrap();
    for flags in
        ["--text t --type verdict --verdict overturn", "--text t --type claim --meta verdict=x", "--from typed"]
    {
        let (code, _, error) = says(&format!("add {flags}"));
        assert!(code == 2 && error.contains("only in an entry of type decision"), "{error}");
    }
    assert!(says("add --type decision --text Verdict:overturn").2.contains("counts only a decision that has a stage"));
    assert_eq!([says("add --from bare").0, says("add --text t --meta verdict=overturn").0], [0, 0]);
    assert!(says("aggregate").1.starts_with("changed: overturned by e2, e3\n"));
}

#[test]
fn the_state_of_a_run_is_read_in_version_1() {
    let state = r#"{"ravel_run":{"version":1,"flow":"f","stages":["adjudication"],"open":["e9 is unjudged"]}}"#;
    let line = format!(r#"{{"id":"r1","type":"audit","status":"active","author":"runner","text":"","meta":{state}}}"#);
    let ledger = parse(&line);
    assert_eq!(ledger.aggregate(DEFAULT_STAGE).open, ["e9 is unjudged"]);
    assert_eq!((ledger.aggregate("other").conclusion, ledger.entries().count()), (Conclusion::NoEvidence, 0));
    assert!(Ledger::parse(line.replace(":1,", ":2,").as_bytes()).is_err());
}

#[test]
fn the_field_wins_over_the_text() {
    let class = |field: &str| classify("Verdict: maintain", &Meta::from_iter([("verdict".into(), field.into())]));
    assert_eq!([class("Overturn"), class("fine")], [Overturn, Unclassified]);
}

#[test]
fn the_conclusion_follows_the_active_decisions_of_the_stage() {
    let mut ledger = Ledger::default();
    let ruling = |kind, stage, verdict| NewEntry::new(kind, "J", "").with("stage", stage).with("verdict", verdict);
    for verdict in ["overturn", "unsure", "reject"] {
        ledger.add(ruling(Kind::Decision, DEFAULT_STAGE, verdict)).unwrap();
    }
    ledger.add(ruling(Kind::Verdict, DEFAULT_STAGE, "overturn")).unwrap();
    ledger.add(ruling(Kind::Decision, "draft", "overturn")).unwrap();
    assert_eq!(ledger.aggregate(DEFAULT_STAGE).conclusion, Conclusion::Changed);
    for (id, left) in
        [("e1", Conclusion::Indeterminate), ("e2", Conclusion::Maintained), ("e3", Conclusion::NoEvidence)]
    {
        assert_eq!(ledger.impact(id, DEFAULT_STAGE).unwrap().conclusion_without, left);
        ledger.retract(id, &stamp()).unwrap();
        assert_eq!(ledger.aggregate(DEFAULT_STAGE).conclusion, left);
    }
}
