use ravel_ledger::{Kind, Ledger, NewEntry};
use serde_json::Value;

use crate::{line, parse, stamp, text_of, without_history};

const VERSION_1: &str = include_str!("version-1.jsonl");

#[test]
fn version_1_is_read_undone_and_written_again() {
    let mut ledger = parse(VERSION_1);
    let event = &ledger.history()[0];
    assert_eq!((&event.author, &event.time, &event.reason), (&stamp().author, &stamp().time, &stamp().reason));
    assert_eq!(ledger.undo(Some("e2"), &stamp()).unwrap().restored, ["e2"]);
    assert_eq!(ledger.undo(None, &stamp()).unwrap().restored, ["e3"]);
    assert_eq!(ledger.get("e3").unwrap().citations(), ["e2"]);

    let mut ledger = parse(&without_history(&ledger.to_jsonl()));
    ledger.supersede("e2", "e3", &stamp()).unwrap();
    ledger.retract("e3", &stamp()).unwrap();
    assert_eq!(ledger.to_jsonl(), VERSION_1);
}

#[test]
fn spelling_spacing_and_unknown_fields_survive() {
    let deep = "[".repeat(5000) + &"]".repeat(5000);
    let text = [
        "\u{feff}\r\n",
        r#" { "z" : 1.50e+3 , "status" : "\u0061ctive", "id":"e1","type":"claim","author":"A","text":"\"status\":\"active\" é" } "#,
        "\r\n\r\n",
        r#"{"id":"e2","type":"claim","status":"active","author":"A","text":"","citations":["e1"],"meta":{ "n":1e999, "retracted_by":[ 0.10 ], "n":-0,"deep":"#,
        &deep,
        " }}\r\n",
        r#"{"id":"e3","type":"claim","status":"active","author":"A","text":"","citations":["e2"],"m\u0065ta":{  },"x":{"meta":1}}"#,
        "\r\n",
    ]
    .concat();
    let mut ledger = parse(&text);
    assert_eq!(ledger.to_jsonl(), text);
    assert_eq!(ledger.retract("e1", &stamp()).unwrap().closure, ["e2", "e3"]);
    let retracted = ledger.to_jsonl();
    assert!(retracted.contains(r#""z" : 1.50e+3 , "#) && retracted.ends_with("}\r\n"));
    let mut ledger = parse(&retracted);
    assert!(ledger.entries().all(|entry| entry.meta()["retracted_by"] == "auditor"));
    ledger.undo(None, &stamp()).unwrap();
    assert_eq!(without_history(&ledger.to_jsonl()), text);
}

#[test]
fn an_undo_works_after_another_tool_has_sorted_the_keys() {
    let sorted = |line| serde_json::from_str::<Value>(line).unwrap().to_string() + "\n";
    let mut ledger = parse(&VERSION_1.lines().map(sorted).collect::<String>());
    (0..2).for_each(|_| drop(ledger.undo(None, &stamp()).unwrap()));
    assert!(parse(&ledger.to_jsonl()).entries().all(|entry| entry.is_active() && entry.meta().is_empty()));
}

#[test]
fn a_bad_line_is_named() {
    let good = line(1, "active", &[]);
    let cases = [
        ("[]\n".into(), "object"),
        ("{\"id\":\"e2\"\n".into(), "EOF"),
        (good.replace("claim", "rumour"), "rumour"),
        (good.replace("\"author\":\"A\",", ""), "author"),
        (good.replace('}', ",\"meta\":null}"), "`meta`"),
        (good.replace("e2", "e1"), "already that of line 1"),
        (VERSION_1.lines().last().unwrap().replace("\"version\":1", "\"version\":2"), "version 2"),
    ];
    for (bad, words) in cases {
        let error = Ledger::parse(format!("{}\n{bad}", line(0, "active", &[])).as_bytes()).unwrap_err();
        assert!(error.line == Some(3) && error.message.contains(words), "{bad}: {error}");
    }
    assert_eq!(Ledger::parse(b"\n\xff\n").unwrap_err().line, Some(2));
}

#[test]
fn a_last_line_may_be_cut_anywhere() {
    let first = line(0, "active", &[]);
    let last = r#"{"id":"e2","type":"claim","status":"active","author":"判\u00e9","text":"","x":[-1.5e+3,true,null]}"#;
    for cut in 1..=last.len() {
        let ledger = Ledger::parse(&[first.as_bytes(), &last.as_bytes()[..cut]].concat()).unwrap();
        let torn = ledger.torn().map(|torn| (torn.line, &torn.bytes[..]));
        assert_eq!(torn, (cut < last.len()).then_some((2, &last.as_bytes()[..cut])));
    }
}

#[test]
fn a_new_id_is_neither_taken_nor_cited() {
    let add = |text: &str| {
        let mut ledger = parse(text.trim_end());
        let id = ledger.add(NewEntry::new(Kind::Claim, "A", "two\nlines")).unwrap();
        assert_eq!(parse(&ledger.to_jsonl()).get(&id).unwrap().text(), "two\nlines");
        id
    };
    assert_eq!(add(""), "e1");
    assert_eq!(add(&text_of(&[vec![1]])), "e3");
    let alike = ["e01", "e+1", "e9", "e1"].map(|id| line(0, "active", &[]).replace("e1", id)).concat();
    assert_eq!(add(&alike), "e10");
    assert!(["e01", "e+1", "e9", "e1"].iter().all(|&id| parse(&alike).get(id).unwrap().id() == id));
    let huge = |number: u128| line(0, "active", &[]).replace("e1", &format!("e{number}"));
    assert_eq!(add(&(huge(u64::MAX.into()) + &huge(1 << 64))), "e18446744073709551617");
}
