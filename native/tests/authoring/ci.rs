use serde_json::{Value, json};
use xmlparser::{ElementEnd, Token, Tokenizer};

use crate::{Folder, counter};

/// Each case, with the name of its child element or `pass`. Fails unless the text is well-formed.
fn cases(xml: &str) -> Vec<String> {
    let (mut open, mut cases) = (Vec::new(), Vec::<(&str, &str)>::new());
    for token in Tokenizer::from(xml) {
        match token.expect(xml) {
            Token::ElementStart { local, .. } => {
                if open.last() == Some(&"testcase") {
                    cases.last_mut().unwrap().1 = local.as_str();
                }
                open.push(local.as_str());
            }
            Token::Attribute { local, value, .. } if local == "name" && open.last() == Some(&"testcase") => {
                cases.push((value.as_str(), "pass"));
            }
            Token::ElementEnd { end: ElementEnd::Close(_, name), .. } => assert_eq!(open.pop(), Some(name.as_str())),
            Token::ElementEnd { end: ElementEnd::Empty, .. } => drop(open.pop()),
            _ => {}
        }
    }
    let is_entity = |rest: &str| ["amp;", "lt;", "gt;", "quot;", "#10;", "#9;"].iter().any(|it| rest.starts_with(it));
    assert!(open.is_empty() && xml.split('&').skip(1).all(is_entity), "{xml}");
    cases.iter().map(|(name, outcome)| format!("{name}: {outcome}")).collect()
}

fn junit(folder: &Folder, words: &str) -> (i32, String) {
    let ran = folder.run(&format!("{words} --output junit"));
    (ran.code, cases(&ran.stdout).join(", "))
}

fn sarif(folder: &Folder, words: &str) -> Value {
    let log = folder.run(&format!("{words} --output sarif")).json();
    assert_eq!(log["version"], "2.1.0");
    let run = log["runs"][0].clone();
    for result in run["results"].as_array().unwrap() {
        assert_eq!(
            run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize]["id"],
            result["ruleId"]
        );
    }
    run
}

#[test]
fn a_case_passes_only_if_its_formula_is_known_to_hold() {
    let (sound, faulty) = (counter("Typed"), counter("Typed Small"));
    let passed = "Typed: pass, no deadlock: pass";
    let undecided = "Typed: error, no deadlock: error";
    let expected = [
        (&sound, "check Counter.tla", 0, passed),
        (&sound, "prove Counter.tla", 0, passed),
        (&sound, "certify Counter.tla --out c.cert", 0, passed),
        (&sound, "check Counter.tla --max-states 2", 3, undecided),
        (&sound, "simulate Counter.tla --walks 2", 3, undecided),
        (&sound, "check Gone.tla", 2, "check: error"),
        (&faulty, "check Counter.tla", 1, "Typed: skipped, Small: failure, no deadlock: skipped"),
        (&faulty, "check Counter.tla --continue", 1, "Typed: pass, Small: failure, no deadlock: pass"),
        (
            &faulty,
            "check Counter.tla --continue --constant Top=999 --max-states 99",
            1,
            "Typed: skipped, Small: failure, no deadlock: skipped",
        ),
        (
            &faulty,
            "simulate Counter.tla --continue --walks 9",
            1,
            "Typed: skipped, Small: failure, no deadlock: skipped",
        ),
        (&faulty, "lint Counter.tla", 0, "Counter.tla: pass"),
        (&sound, "lint Counter.tla", 1, "Counter.tla: failure"),
        (&sound, "parse Counter.cfg Gone.tla", 2, "Counter.cfg: pass, Gone.tla: error"),
    ];
    for (folder, words, code, cases) in expected {
        assert_eq!(junit(folder, words), (code, cases.into()), "{words}");
    }
}

#[test]
fn any_text_of_a_spec_stays_text() {
    let text = "]]></failure><x a='&b;'>\u{1}\u{1b}\u{ffff}\\\"";
    let spec = format!("EXTENDS TLC\nVARIABLE v\nInit == v = \"{text}\"\nNext == Assert(FALSE, v) \\* {text}");
    let folder = Folder::with(&[("M.tla", &spec), ("M.cfg", "INIT Init NEXT Next")]);
    assert_eq!(junit(&folder, "check M.tla"), (1, "no deadlock: skipped, assertion: failure".into()));
    assert_eq!(sarif(&folder, "check M.tla")["results"][0]["ruleId"], "assertion");
    assert_eq!(junit(&folder, "parse <&\">.tla"), (2, "&lt;&amp;&quot;&gt;.tla: error".into()));
}

#[test]
fn a_trace_is_a_code_flow() {
    let run = sarif(&counter("Small"), "check Counter.tla");
    let result = &run["results"][0];
    assert_eq!((&result["ruleId"], &result["level"]), (&json!("invariant"), &json!("error")));
    let place = &result["locations"][0]["physicalLocation"];
    assert_eq!((&place["artifactLocation"]["uri"], &place["region"]["startLine"]), (&json!("Counter.tla"), &json!(10)));
    let steps = result["codeFlows"][0]["threadFlows"][0]["locations"].as_array().unwrap();
    assert_eq!(steps.iter().map(|step| step["state"]["n"]["text"].clone()).collect::<Value>(), json!(["0", "1", "3"]));
    assert_eq!(steps[2]["location"]["message"]["text"], "State 3: Up(2)\nn = 3");
}

#[test]
fn only_a_verdict_is_a_successful_run() {
    let folder = counter("Typed");
    let expected = [
        ("check Counter.tla", true, Value::Null),
        ("lint Counter.tla", true, json!("unchecked-property")),
        ("check Counter.tla --max-states 2", false, json!("unknown")),
        ("parse Gone.tla", false, json!("file-not-found")),
    ];
    for (words, is_successful, rule) in expected {
        let run = sarif(&folder, words);
        assert_eq!(run["invocations"][0]["executionSuccessful"], is_successful, "{words}");
        assert_eq!(run["results"][0]["ruleId"], rule, "{words}");
    }
}

#[test]
fn a_usage_error_has_the_form_that_was_asked_for() {
    let folder = Folder::with(&[]);
    for command in ["check", "simulate", "prove", "certify", "lint", "parse"] {
        assert_eq!(sarif(&folder, &format!("{command} --nonsense"))["results"][0]["ruleId"], "usage");
        assert_eq!(junit(&folder, &format!("{command} --nonsense")), (2, "check: error".into()));
    }
}

#[test]
fn other_commands_refuse_these_forms() {
    let commands = ["typecheck A.tla --output", "cert-check A --output", "eval 1 --output", "check A.tla --progress"];
    for words in commands.iter().flat_map(|command| ["sarif", "junit"].map(|form| format!("{command} {form}"))) {
        let ran = Folder::with(&[]).run(&words);
        assert!(ran.code == 2 && ran.stderr.contains("invalid value"), "{words}: {}", ran.stderr);
    }
}
