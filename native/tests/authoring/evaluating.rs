use serde_json::json;

use crate::{Folder, counter};

const ENDLESS: &str = "\\A a, b \\in 1..1000000 : a + b > 0";

#[test]
fn eval_has_the_standard_modules_or_a_spec() {
    let folder = counter("Typed");
    let cases: [(&[&str], &str); 5] = [
        (&["-Cardinality({1, 2}) * Len(<<7>>)"], "-2"),
        (&["BagCardinality(SetToBag({1}))"], "1"),
        (&["Reverse(<<1, 2>>)", "--extends", "SequencesExt"], "<<2, 1>>"),
        (&["Top + 1", "Counter.tla"], "5"),
        (&["Top > 9", "Counter.tla", "--constant", "Top=9"], "FALSE"),
    ];
    for (words, value) in cases {
        let ran = folder.feed(&[&["eval"], words].concat(), "");
        assert_eq!((ran.code, ran.stdout.trim_end()), (0, value), "{}", ran.stderr);
    }
    let ran = folder.run("eval {1} --output json");
    assert_eq!((&ran.json()["text"], &ran.json()["value"]), (&json!("{1}"), &json!({ "#set": [{ "#bigint": "1" }] })));
}

#[test]
fn eval_tells_a_fault_from_a_limit() {
    let folder = counter("Typed");
    let cases: [(&[&str], i32, &str); 4] = [
        (&["1 +"], 2, "missing-expression"),
        (&["n", "Counter.tla"], 2, "needs-state"),
        (&["1", "Gone.tla"], 2, "file-not-found"),
        (&["1.5"], 3, "unsupported-number"),
    ];
    for (words, code, name) in cases {
        let ran = folder.feed(&[&["eval"], words].concat(), "");
        assert!(ran.code == code && ran.stdout.is_empty() && ran.stderr.contains(name), "{}", ran.stderr);
    }
    assert_eq!(folder.feed(&["eval", ENDLESS, "--timeout", "0.1"], "").code, 3);
}

#[test]
fn later_lines_use_definitions_and_entries_may_span_lines() {
    let input = "Base == 2\r\nTwice(k) ==\n  Base * k\nTwice(4)\nBase == 3\nTwice(4) \\* again\n\n(* a\ncomment *)
RECURSIVE Sum(_)\nSum(k) == IF k = 0 THEN 0\nELSE k + Sum(k - 1)\nSum(4)\n{1,\n2}\n/\\ TRUE\n/\\ FALSE\n7
Both == \\/ FALSE\n        \\/ TRUE\nBoth\nEXTENDS FiniteSetsExt\nMax({1, 5})\nLET a == 1\nIN a\n:quit\n9";
    let ran = Folder::with(&[]).feed(&["repl"], input);
    assert_eq!((ran.code, &*ran.stderr, &*ran.stdout), (0, "", "8\n12\n10\n{1, 2}\nFALSE\n7\nTRUE\n5\n1\n"));
}

#[test]
fn an_error_points_at_what_was_typed_and_loses_nothing() {
    let input = "A == 1\nA == Nope\nB(k) == 1 \\div k\nA + Gone\nB(0)\n:what\n(1 +\n\nA\n:defs";
    let ran = Folder::with(&[]).feed(&["repl"], input);
    assert_eq!((ran.code, &*ran.stdout), (2, "1\nA == 1\nB(k) == 1 \\div k\n"));
    for expected in ["expression:1:6", "expression:1:5", "definition:1:", "no command `:what`", "missing-expression"] {
        assert!(ran.stderr.contains(expected), "{expected}: {}", ran.stderr);
    }
}

#[test]
fn the_time_limit_ends_only_its_entry() {
    let ran = Folder::with(&[]).feed(&["repl", "--timeout", "2"], &format!("{ENDLESS}\n:help"));
    assert!(ran.code == 3 && ran.stderr.contains("stopped") && ran.stdout.contains(":defs"), "{}", ran.stderr);
}

// Limit: A line piped to `ravel repl`
#[test]
fn a_piped_line_has_a_limit() {
    let ran = Folder::with(&[]).feed(&["repl"], &format!("1\n{}2", " ".repeat(16 << 20)));
    assert!(ran.code == 2 && ran.stdout == "1\n" && ran.stderr.contains("longer than 16 MiB"), "{}", ran.stderr);
}

#[test]
fn steps_give_the_variables_their_values() {
    let input = ":init\nn\n:next\n:step Up(2)\n:step 1\nn * 10\n:back\nENABLED Reset\n:step Up\n:trace";
    let ran = counter("Small").feed(&["repl", "Counter.tla"], input);
    assert_eq!((ran.code, &*ran.stderr), (0, ""));
    let expected = [
        "State 1: Init",
        "\n0\n",
        "2  Up(2): n' = 2",
        "Reset is disabled by n = Top",
        "State 2: Up(2)",
        "* n = 3\nSmall is violated here\n30\n",
        "FALSE\n",
        "choose one with `:step N`\nState 1",
    ];
    expected.iter().fold(&*ran.stdout, |rest, text| rest.split_once(text).expect(&ran.stdout).1);
}

#[test]
fn an_action_has_no_value_in_one_state() {
    let ran =
        counter("Small").feed(&["repl", "Counter.tla"], ":init\nNext\nAfter == n'\nAfter\n/\\ ENABLED Next\n/\\ Small");
    assert!(ran.stdout.ends_with("n = 0\nTRUE\n") && ran.stderr.matches("about a step").count() == 2, "{}", ran.stderr);
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_only_the_evaluation() {
    use std::io::{BufRead, BufReader, Write};

    use rustix::process::{Pid, Signal, kill_process};

    // Opening a pipe waits for its other end, which shows that the entry is under way.
    let folder = Folder::with(&[]);
    assert!(std::process::Command::new("mkfifo").arg(folder.path("ready")).status().unwrap().success());
    let mut child = folder.command(&["repl", "--timeout", "600", "--extends", "Json"]).spawn().unwrap();
    write!(child.stdin.take().unwrap(), "JsonDeserialize(\"ready\") /\\ {ENDLESS}\n6 * 7\n").unwrap();
    std::fs::write(folder.path("ready"), "true").unwrap();
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    let lines: Vec<_> = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap).collect();
    assert_eq!((lines, child.wait().unwrap().code()), (vec!["42".into()], Some(3)));
}
