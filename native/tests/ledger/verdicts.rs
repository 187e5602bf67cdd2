use ravel_ledger::Class::{Conditional, Maintain, Overturn, Reject, Unclassified};
use ravel_ledger::{Conclusion, DEFAULT_STAGE, Kind, Ledger, Meta, NewEntry, classify};

use crate::stamp;

#[test]
fn only_a_plain_marker_is_read() {
    let cases = [
        ("Verdict: maintain", Maintain),
        ("The logs agree. VERDICT: Maintained. Nothing is overturned.", Maintain),
        ("## Findings\r\n- **Verdict:** overturned, because the broker is not reliable", Overturn),
        ("Ruling: refutation rejected (writes are idempotent)", Reject),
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
