use std::collections::BTreeMap;
use std::sync::Arc;

use ravel_api::report::{Cursor, Verdict};
use ravel_api::{Check, MemoryHost, Project, pcal};

use crate::{CHANNEL, applied, at_cursor, host, module, request, sound_algorithm};

fn project(host: Arc<MemoryHost>) -> Project {
    Project { files: host.files.keys().cloned().collect(), library: Vec::new(), host }
}

fn renamed(files: &[(&str, &str)], new: &str) -> Result<BTreeMap<String, String>, String> {
    let (_, cursor, host) = at_cursor(files);
    let edits = project(host.clone()).rename(&cursor, new)?;
    let files = applied(&host, &edits).files.into_iter();
    Ok(files.map(|(path, bytes)| (path, String::from_utf8(bytes).unwrap())).collect())
}

#[track_caller]
fn becomes(body: &str, new: &str, expected: &str) {
    let files = renamed(&[("T.tla", &module("T", body)), ("Channel.tla", CHANNEL)], new).unwrap();
    assert_eq!(files["T.tla"], module("T", expected));
}

#[track_caller]
fn is_refused(files: &[(&str, &str)], new: &str, reason: &str) {
    let refusal = renamed(files, new).unwrap_err();
    assert!(refusal.contains(reason), "{refusal}");
}

/// Each as `file:line`, with `*` for the declaration.
fn references(files: &[(&str, &str)]) -> String {
    let (_, cursor, host) = at_cursor(files);
    let found = project(host).references(&cursor).into_iter();
    let shown = found
        .map(|it| format!("{}:{}{}", it.location.file, it.location.line, if it.is_declaration { "*" } else { "" }));
    shown.collect::<Vec<_>>().join(" ")
}

fn translated(text: &str) -> String {
    let flags = ["-nocfg", "-noold", "-wf"].map(String::from);
    String::from_utf8(pcal("T.tla", &flags, &*host(&[("T.tla", text)])).unwrap().files.remove(0).bytes).unwrap()
}

#[test]
fn only_what_means_the_same_is_renamed() {
    becomes(
        "VARIABLE ¦a\nF == [a |-> a, b |-> \"a\"].a \\* a\nG == [b : {a}, a : {1}]\nH == WF_a(a' = 1) /\\ [][F]_a",
        "z",
        "VARIABLE z\nF == [a |-> z, b |-> \"a\"].a \\* a\nG == [b : {z}, a : {1}]\nH == WF_z(z' = 1) /\\ [][F]_z",
    );
    becomes("F(¦x) == x\nG(x) == x", "y", "F(y) == y\nG(x) == x");
    becomes("RECURSIVE F(_)\n¦F(x) == F(x)", "G", "RECURSIVE G(_)\nG(x) == G(x)");
}

#[test]
fn bulleted_lists_move_with_their_first_bullet() {
    let short = "A == /\\ \\/ TRUE\n        \\* why\n        \\/ FALSE\n     /\\ TRUE\nB == TRUE";
    let long = "Long == /\\ \\/ TRUE\n           \\* why\n           \\/ FALSE\n        /\\ TRUE\nB == TRUE";
    becomes(&format!("¦{short}"), "Long", long);
    becomes(&format!("¦{long}"), "A", short);
    becomes("¦Abcd == /\\ TRUE\n\t/\\ FALSE", "A", "A == /\\ TRUE\n     /\\ FALSE");
    becomes("¦A ==\n  /\\ TRUE\n  /\\ FALSE", "Long", "Long ==\n  /\\ TRUE\n  /\\ FALSE");
    // The `\/` is outside the list, and would end up inside it.
    let outdented = module("T", "¦Lengthy == /\\ TRUE\n           /\\ FALSE\n        \\/ TRUE");
    is_refused(&[("T.tla", &outdented)], "A", "cannot become");
}

#[test]
fn an_implicit_substitution_is_written_out() {
    becomes(
        "CONSTANT Data\nVARIABLE ¦wire\nI == INSTANCE Channel\nJ == INSTANCE Channel WITH Data <- {}",
        "w",
        "CONSTANT Data\nVARIABLE w\nI == INSTANCE Channel WITH wire <- w\nJ == INSTANCE Channel WITH wire <- w, Data <- {}",
    );
    let spec =
        module("T", "CONSTANT Data\nVARIABLE wire\nI == INSTANCE Channel\nJ == INSTANCE Channel WITH ¦wire <- wire");
    let files = [("T.tla", &*spec), ("Channel.tla", CHANNEL)];
    assert_eq!(references(&files), "Channel.tla:4* Channel.tla:6 T.tla:4 T.tla:5");
    let new = renamed(&files, "w").unwrap();
    let body =
        "CONSTANT Data\nVARIABLE wire\nI == INSTANCE Channel WITH w <- wire\nJ == INSTANCE Channel WITH w <- wire";
    assert_eq!(new["T.tla"], module("T", body));
    assert!(new["Channel.tla"].contains("Send(d) == w' = d"));
}

#[test]
fn configurations_follow_but_their_model_values_do_not() {
    let spec = module("T", "CONSTANT ¦a, b\nInit == TRUE") + "---- CONFIG T ----\nCONSTANT a = 1 b = 2\n====";
    let files = [
        ("T.tla", &*spec),
        ("T.cfg", "CONSTANTS a = a b = {a}"),
        ("Wide.cfg", "CONSTANTS a = 1 b = a + 1"),
        ("Other.tla", &module("Other", "CONSTANT a")),
        ("Other.cfg", "CONSTANT a = 1"),
    ];
    let new = renamed(&files, "z").unwrap();
    assert_eq!((&*new["T.cfg"], &*new["Wide.cfg"]), ("CONSTANTS z = a b = {a}", "CONSTANTS z = 1 b = z + 1"));
    assert!(new["T.tla"].contains("CONSTANT z = 1 b = 2"));
    assert_eq!(new["Other.cfg"], "CONSTANT a = 1");
}

#[test]
fn proofs_follow() {
    let body =
        "CONSTANT Data\nVARIABLE wire\nI == INSTANCE Channel\nTHEOREM TRUE\n<1>1. I!Send(1) BY DEF I!Send\n<1> QED";
    let channel = CHANNEL.replace("Send", "¦Send");
    let new = renamed(&[("T.tla", &module("T", body)), ("Channel.tla", &channel)], "Put").unwrap();
    assert_eq!(new["T.tla"], module("T", &body.replace("Send", "Put")));
    let captured = module("T", "¦F == 1\nTHEOREM TRUE\n<1>1. ASSUME NEW p PROVE p = F\n<1> QED");
    is_refused(&[("T.tla", &captured)], "p", "would mean something else");
    let unseen = module("T", "THEOREM ASSUME NEW ¦p PROVE p = p\n<1>1. p = p\n<1> QED");
    is_refused(&[("T.tla", &unseen)], "q", "not certain");
}

#[test]
fn what_might_change_the_meaning_is_refused() {
    let spec = module("T", "EXTENDS Sequences\nVARIABLE ¦x\nF(y) == x = y");
    let user = module("User", "EXTENDS T\nMine == 1");
    for (new, reason) in [
        ("F", "already taken"),
        ("y", "already taken"),
        ("Len", "`Len`"),
        ("Mine", "User.tla:3"),
        ("IF", "reserved"),
        ("WF_x", "reserved"),
        ("TRUE", "TRUE"),
        ("a b", "no name"),
        ("12", "no name"),
        ("", "no name"),
    ] {
        is_refused(&[("T.tla", &spec), ("User.tla", &user)], new, reason);
    }
    is_refused(&[("T.tla", &spec), ("User.tla", &module("User", "EXTENDS T\nG == (x"))], "z", "first correct User.tla");
    is_refused(&[("T.tla", &module("T", "¦Inv == TRUE")), ("T.cfg", "INVARIANT Inv")], "VIEW", "cannot become");
    is_refused(&[("T.tla", &module("T", "¦F == 1")), ("T.cfg", "CONSTANT m = m")], "m", "something else");
    is_refused(&[("T.tla", &module("T", "EXTENDS Sequences\nF == ¦Len(<<>>)"))], "z", "standard module Sequences");
    is_refused(&[("T.tla", &module("T", "F == ¦nothing"))], "z", "no name here");
    is_refused(&[("T.tla", &module("T", "EXTENDS ¦Channel")), ("Channel.tla", CHANNEL)], "z", "is a module");
    let twice = [
        ("T.tla", &*module("T", "EXTENDS A, B")),
        ("A.tla", &module("A", "VARIABLE ¦v")),
        ("B.tla", &module("B", "VARIABLE v")),
    ];
    is_refused(&twice, "w", "twice");
}

#[test]
fn an_algorithm_and_its_stored_translation_change_together() {
    let spec = sound_algorithm().replace("Again", "Retry");
    for (old, new) in [
        ("total", "sum"),
        ("Retry", "Again"),
        ("limit", "most"),
        ("gain", "g"),
        ("Over", "Exceeds"),
        ("amount", "n"),
        ("Add", "Put"),
    ] {
        let expected = spec.replace(old, new);
        let mark = |text: &str| text.replacen(old, &format!("¦{old}"), 1);
        assert_eq!(renamed(&[("T.tla", &mark(&spec))], new).unwrap()["T.tla"], expected);
        let stored = renamed(&[("T.tla", &mark(&translated(&spec)))], new).unwrap().remove("T.tla").unwrap();
        let words = |text: &str| text.split_whitespace().map(String::from).collect::<Vec<_>>();
        assert_eq!(words(&stored), words(&translated(&expected)), "{old}");
    }
    let listed = sound_algorithm().replace("Wait: await total", "¦Wait: await /\\ TRUE\n              /\\ total");
    assert!(
        renamed(&[("T.tla", &listed)], "W").unwrap()["T.tla"].contains("  W: await /\\ TRUE\n           /\\ total")
    );
    assert_eq!(references(&[("T.tla", &sound_algorithm().replace("goto Work", "goto ¦Work"))]), "T.tla:15* T.tla:16");
    assert_eq!(references(&[("T.tla", &sound_algorithm().replace("step = 2", "¦step = 2"))]), "T.tla:19* T.tla:21");
}

#[test]
fn what_a_translation_would_change_in_silence_is_refused() {
    let with_string = sound_algorithm().replace("Wait:", "¦Wait:").replace("\"x\"", "\"Wait\"");
    is_refused(&[("T.tla", &with_string)], "Rest", "\"Wait\" at T.tla:24");
    is_refused(&[("T.tla", &sound_algorithm().replace("total = 0", "¦total = 0"))], "Work", "already taken");
    is_refused(&[("T.tla", &sound_algorithm().replace("total = 0", "¦total = 0"))], "await", "keyword of PlusCal");
    is_refused(&[("T.tla", &sound_algorithm().replace("Add(amount)", "¦Add(amount)"))], "when", "keyword of PlusCal");
    let parameter = sound_algorithm().replace("Add(amount)", "Add(¦amount)").replace("+ amount", "+ amount + N");
    is_refused(&[("T.tla", &parameter)], "N", "would mean something else");
    is_refused(&[("T.tla", &sound_algorithm().replace("pc[0]", "¦pc[0]"))], "z", "translator");
    let stale = translated(&sound_algorithm()).replacen("total = 0", "¦total = 1", 1);
    is_refused(&[("T.tla", &stale)], "sum", "has changed");
}

#[test]
fn no_renaming_changes_what_a_check_finds() {
    let spec = module(
        "T",
        "EXTENDS Naturals\nCONSTANT Data\nVARIABLES wire, count\nI == INSTANCE Channel
Init == /\\ wire = 0\n        /\\ count = 0
Next == \\E v \\in Data : \\/ /\\ count < 3 /\\ \\/ I!Send(v)
                                           \\/ wire' = 7
                           /\\ count' = count + 1
                        \\/ /\\ UNCHANGED wire
                           /\\ count' = 0",
    );
    let files =
        host(&[("T.tla", &spec), ("Channel.tla", CHANNEL), ("T.cfg", "INIT Init NEXT Next CONSTANT Data = {1, 2}")]);
    let outcome = |host: MemoryHost| {
        let report = Check::new(request("T.tla"), Arc::new(host)).finish();
        (report.verdict, report.stats.distinct, report.stats.generated)
    };
    let (expected, project, mut done) = (outcome((*files).clone()), project(files.clone()), 0);
    assert_eq!(expected.0, Verdict::Holds);
    for file in ["T.tla", "Channel.tla"] {
        for (token, new) in
            project.tokens(file).iter().filter(|it| it.is_declaration).flat_map(|it| [(it, "q"), (it, "MuchLonger")])
        {
            let cursor = Cursor { file: file.into(), line: token.line, column: token.column };
            let Ok(edits) = project.rename(&cursor, new) else { continue };
            assert_eq!(outcome(applied(&files, &edits)), expected, "{cursor:?}");
            done += 1;
        }
    }
    assert_eq!(done, 2 * 12);
}
