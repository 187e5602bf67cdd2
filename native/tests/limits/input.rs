//! Files, texts and flags.

use crate::{BOUNDED, Folder, LIVE, STEPS, items, nested, repeated};

// Limit: A file, unless another row names it
#[test]
fn every_command_refuses_a_file_past_16_mib() {
    let folder = Folder::with("EXTENDS Json\nASSUME JsonDeserialize(\"B.json\") = 1", "");
    ["B.tla", "B.cfg", "B.json", "ir.json"].iter().for_each(|name| folder.sparse(name, (16 << 20) + 1));
    for command in ["check", "parse", "lint", "pcal", "typecheck", "prove", "codegen", "proof check", "guard"] {
        folder.says(2, &format!("{command} B.tla"), &["file-too-large", "B.tla", "16 MiB"]);
    }
    folder.says(2, "check T.tla --config B.cfg", &["file-too-large", "B.cfg", "16 MiB"]);
    folder.says(2, "protocol verify .", &["file-too-large", "ir.json", "16 MiB"]);
    folder.says(3, "check T.tla", &["file-too-large", "B.json", "16 MiB", "T.tla:4"]);
}

// Limit: An AIGER or BTOR2 file
// Limit: A PNML or property file
#[test]
fn designs_and_nets_have_larger_limits() {
    let folder = Folder::empty();
    for (name, mebibytes) in [("d.aag", 256), ("d.btor2", 256), ("n.pnml", 1024)] {
        folder.sparse(name, (mebibytes << 20) + 1);
        folder.says(2, &format!("check {name}"), &["file-too-large", name, &format!("{mebibytes} MiB")]);
    }
}

// Limit: A file for `--trace`
#[test]
fn a_trace_may_be_too_large_or_too_deep() {
    let folder = Folder::machine("", "0", "x' = x", STEPS);
    folder.sparse("t.json", (256 << 20) + 1);
    folder.says(2, "explain T.tla --trace t.json", &["invalid-trace", "t.json", "256 MiB"]);
    folder.write("t.json", &nested("[", "", "]", 128));
    folder.says(2, "explain T.tla --trace t.json", &["invalid-trace", "recursion limit", "column 128"]);
}

// Limit: Errors and warnings about names
#[test]
fn a_flood_of_unknown_names_is_cut_off() {
    let report = Folder::with(&repeated(51, "A# == b#", "\n"), "").json(2, "check T.tla");
    assert_eq!(items(&report["diagnostics"]).len(), 50);
}

// Limit: Modules in a spec
#[test]
fn a_spec_has_a_thousand_modules_in_chains_of_a_hundred() {
    // `T` counts too.
    let with = |count: usize, extended: &str, body: &str| {
        let folder = Folder::with(&format!("EXTENDS {extended}\nASSUME TRUE"), "");
        for at in 1..count {
            let body = if at == 1 { String::new() } else { body.replace('%', &(at - 1).to_string()) };
            folder.write(&format!("M{at}.tla"), &format!("---- MODULE M{at} ----\n{body}\n====\n"));
        }
        folder
    };
    let flat = |count| with(count, &repeated(count - 1, "M#", ", "), "");
    flat(1000).run(0, "check T.tla");
    flat(1001).says(2, "check T.tla", &["too-many-modules", "more than 1000 modules"]);
    let chain = |count| with(count, &format!("M{}", count - 1), "EXTENDS M%");
    chain(100).run(0, "check T.tla");
    chain(101).says(2, "check T.tla", &["modules-too-deep", "more than 100 deep"]);
}

// Limit: Definitions that a `SPECIFICATION` or `PROPERTY` is unfolded through
#[test]
fn a_property_is_unfolded_up_to_a_depth_and_a_size() {
    // `P` and `P0` are definitions too. Fifteen doublings make 131,000 parts.
    for (link, most) in [("P# == P%", 498), (r"P# == P% /\ P%", 15)] {
        let through = |count| {
            let definitions = format!("P0 == [](x = 0)\n{}\nP == P{count}", repeated(count, link, "\n"));
            Folder::machine(&definitions, "0", "x' = x", LIVE)
        };
        through(most).run(0, &format!("check T.tla {BOUNDED}"));
        through(most + 1).says(2, "check T.tla", &["formula-too-large", "200000 parts", "500 levels"]);
    }
}

fn algorithm(text: &str) -> Folder {
    Folder::with(&format!("(* --algorithm A {{ variables {text} }} *)"), "")
}

// Limit: Nesting of statements
#[test]
fn each_elsif_and_each_name_of_a_with_is_a_level() {
    let arms = |count: usize| {
        let rest = repeated(count - 1, "elsif x = # then skip;", " ");
        let text = format!("(* --algorithm A variables x; begin if x = 0 then skip; {rest} end if; end algorithm *)");
        Folder::with(&text, "")
    };
    let names = |count| algorithm(&format!("x; {{ with ({}) skip }}", repeated(count, "a# = 1", ", ")));
    for (most, more) in [(arms(90), arms(91)), (names(90), names(91))] {
        most.run(0, "pcal T.tla");
        more.says(2, "pcal T.tla", &["algorithm-too-large"]);
    }
}

// Limit: Statements times variables, plus the stack frames and process ids that the translation repeats
// Limit: The translation
#[test]
fn a_translation_that_would_be_huge_is_refused() {
    let square = format!("{}; {{ {} }}", repeated(3200, "v#", ", "), "skip; ".repeat(3200));
    let long = format!("<<{}>>", repeated(2000, "#", ", "));
    let frames = format!("x; procedure P() variables v = {long}; {{ p: return }} {{ {} }}", "call P(); ".repeat(80));
    let ids = format!("x; process (P = {long}) variables v; {{ a: print <<{}>> }}", repeated(1300, "v", ", "));
    for text in [square, frames, ids] {
        algorithm(&text).says(2, "pcal T.tla", &["algorithm-too-large", "too large to translate", "T.tla:3"]);
    }
    let wordy = format!("x; macro m() {{ print \"{}\" }} {{ {} }}", "a".repeat(100_000), "m(); ".repeat(170));
    algorithm(&wordy).says(2, "pcal T.tla", &["algorithm-too-large", "16 MiB", "T.tla:3"]);
}

// Limit: Missing labels that are reported
#[test]
fn a_flood_of_missing_labels_is_cut_off() {
    let text = algorithm(&format!("x; {{ a: {} }}", "x := 1; ".repeat(30))).run(2, "pcal T.tla").concat();
    assert_eq!(text.matches("[missing-label]").count(), 20);
}

// Limit: Atoms and untils of an LTL formula
#[test]
fn an_ltl_formula_may_be_too_large_for_an_automaton() {
    let folder = Folder::empty();
    let nodes = r#"<place id="p"><initialMarking><text>100</text></initialMarking></place><place id="q"/>
        <transition id="t"/><transition id="u"/>"#;
    let arcs =
        ["pt", "tq", "qu", "up"].map(|id| format!(r#"<arc id="{id}" source="{}" target="{}"/>"#, &id[..1], &id[1..]));
    let start = r#"<pnml><net id="n" type="http://www.pnml.org/version-2009/grammar/ptnet"><page id="g">"#;
    folder.write("n.pnml", &format!("{start}{nodes}{}</page></net></pnml>", arcs.concat()));
    let atoms = |count| format!("({})", repeated(count, "F p = %", " || "));
    // These share 16 atoms.
    let untils = |count| {
        let each: Vec<_> = (0..count).map(|at| format!("(p > {} U q = {})", at / 8, at % 8 + 1)).collect();
        format!("!({})", each.join(" || "))
    };
    // Each `X` doubles the states, so ten make 1,024.
    let states = |count| format!("F (p = 5 && {}p = 7)", "X ".repeat(count));
    let check = |formula| format!("check n.pnml {BOUNDED} --formula 'A {formula}'");
    for (most, more) in [(atoms(64), atoms(65)), (untils(63), untils(64)), (states(10), states(11))] {
        folder.says(1, &check(most), &["violated"]);
        folder.says(3, &check(more), &["no method can go on"]);
    }
}

// Limit: `--workers`
// Limit: `--max-states`, `--walks`, `--depth` and `--seed`
// Limit: `--traces` and `--depth` of `ravel codegen`
// Limit: `--attempts`, `--retries` and `--model-timeout`
// Limit: A web page
#[test]
fn a_number_past_its_range_is_refused_by_its_flag() {
    for (command, flag, number) in [
        ("check T.tla", "--workers", 1025),
        ("check T.tla", "--max-states", 1_u64 << 53),
        ("simulate T.tla", "--walks", 1 << 53),
        ("simulate T.tla", "--depth", 1 << 53),
        ("simulate T.tla", "--seed", 1 << 53),
        ("codegen T.tla", "--traces", 10_000),
        ("codegen T.tla --traces 1", "--depth", 10_001),
        ("repair T.tla", "--attempts", 51),
        ("repair T.tla", "--retries", 101),
        ("repair T.tla", "--model-timeout", 86_401),
        ("ledger web-input", "--max-bytes", (4 << 20) + 1),
    ] {
        // The value is read before `--help`, which keeps the command from running.
        let line = |number| format!("{command} {flag} {number} --help");
        Folder::empty().run(0, &line(number - 1));
        Folder::empty().says(2, &line(number), &[&format!("invalid value '{number}'"), flag]);
    }
}

// Limit: A check from the code lens
// Limit: Time to look for a counterexample to a task's goal
// Limit: Fetching a page, and then reading its HTML
#[test]
fn a_time_limit_has_its_default() {
    for (command, flag, seconds) in
        [("lsp", "--timeout", 60), ("proof grade", "--search-timeout", 10), ("ledger web-input", "--timeout", 30)]
    {
        let [help, _] = Folder::empty().run(0, &format!("{command} --help"));
        let entry = help.split_once(&format!("{flag} <SECONDS>")).unwrap().1;
        let default = entry.split_once("[default:").unwrap().1.trim_start();
        assert!(default.starts_with(&format!("{seconds}]")), "{command}: {entry}");
    }
}

// Limit: Ids that a list names, as text
#[test]
fn a_long_list_of_entries_counts_the_rest() {
    let folder = Folder::empty();
    let entry = r#"{"id":"e#","type":"claim","status":"active","author":"A","text":"t","citations":["e%"]}"#;
    folder.write("l.jsonl", &(repeated(103, entry, "\n").replacen(r#""e0""#, "", 1) + "\n"));
    folder.says(0, "ledger retract --store l.jsonl --entry e1", &["closure 102 entries", "e101 ", "and 2 more"]);
}
