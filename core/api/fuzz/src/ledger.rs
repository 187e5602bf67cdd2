//! Ledgers.

use ravel_ledger::{Check, DEFAULT_STAGE, Kind, Ledger, NewEntry, Stamp};

/// Whatever is done to a ledger, it can be read again and has lost no entry.
pub fn read(bytes: &[u8]) {
    let Ok(mut ledger) = Ledger::parse(bytes) else { return };
    let ids: Vec<String> = ledger.entries().map(|entry| entry.id().into()).collect();
    let reread = |ledger: &Ledger| {
        let again = Ledger::parse(ledger.to_jsonl().as_bytes()).expect("a ledger that Ravel wrote");
        assert!(ids.iter().all(|id| again.get(id).is_some()), "an entry is lost");
        assert!(again.entries().map(|it| it.status()).eq(ledger.entries().map(|it| it.status())), "a status is lost");
    };
    reread(&ledger);
    drop((ledger.graph(), ledger.aggregate(DEFAULT_STAGE), ledger.check(Check::ALL, bytes.len().is_multiple_of(2))));
    drop(ledger.view(false, None).map(|view| serde_json::to_string(&view)));

    let stamp = Stamp { author: "fuzzer".into(), time: "2026-01-01T00:00:00Z".into(), reason: None };
    if let (Some(chosen), Some(last)) = (ids.get(bytes.len() % ids.len().max(1)), ids.last()) {
        drop(ledger.impact(chosen, DEFAULT_STAGE));
        drop(ledger.add(NewEntry::new(Kind::Claim, "fuzzer", "more").citing([chosen])));
        match bytes.len() % 3 {
            0 => drop(ledger.supersede(chosen, last, &stamp)),
            1 => drop(ledger.retract(chosen, &stamp)),
            _ => (),
        }
        reread(&ledger);
    }
    drop(ledger.undo(None, &stamp));
    reread(&ledger);
}
