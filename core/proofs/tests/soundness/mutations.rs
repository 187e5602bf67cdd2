//! Changes one word of a proved spec. If a model check then refutes the theorem, its proof must fail.

use std::sync::Arc;

use ravel_api::report::{CheckRequest, Verdict};
use ravel_api::{Check, MemoryHost};

use crate::{Prover, load, spec};

/// Each with the configuration that checks its last theorem.
pub const SPECS: [(&str, &str); 3] = [
    ("Lock", "CONSTANT Proc = {a, b, c}"),
    ("Buffer", "CONSTANTS Item = {a, b} Room = 2"),
    ("Countdown", "CONSTANT Start = 3"),
];

/// The definitions between these lines are changed.
const REGION: [&str; 2] = ["\\* The spec.\n", "\\* The proof.\n"];

/// How many false variants of each spec are tried.
const REFUTED: usize = 12;

/// Any word of a row may take the place of another.
const SWAPS: [&[&str]; 11] = [
    &["=", "#"],
    &["<", "<=", ">", ">="],
    &["+", "-"],
    &["0", "1", "2"],
    &["\\in", "\\notin"],
    &["\\cup", "\\cap", "\\"],
    &["\\A", "\\E"],
    &["=>", "<=>"],
    &["\"idle\"", "\"waiting\"", "\"inside\""],
    &["WF_vars(Tick)", "WF_vars(Finish)", "TRUE"],
    &["<>", "[]"],
];

fn mutants(text: &str) -> Vec<String> {
    let [start, end] = REGION.map(|line| text.find(line).unwrap());
    let (mut mutants, mut at) = (Vec::new(), start);
    for word in text[start..end].split([' ', '\n']) {
        let others = SWAPS.iter().filter(|row| row.contains(&word)).flat_map(|row| *row).filter(|it| **it != word);
        mutants.extend(others.map(|other| [&text[..at], other, &text[at + word.len()..]].concat()));
        at += word.len() + 1;
    }
    mutants
}

fn model_check(file: &str, text: &str, constants: &str) -> Verdict {
    let config = format!("{constants}\nSPECIFICATION Spec\nPROPERTY Goal\nCHECK_DEADLOCK FALSE\nCONSTRAINT Small");
    let mut request = CheckRequest::default();
    (request.spec, request.workers) = (file.into(), Some(1));
    let host = MemoryHost::new(&[(file, text), (&file.replace(".tla", ".cfg"), &config)]);
    Check::new(request, Arc::new(host)).finish().verdict
}

#[test]
fn no_mutant_that_a_model_check_refutes_is_proved() {
    let (mut prover, mut rng) = (Prover::default(), fastrand::Rng::with_seed(13));
    for (name, constants) in SPECS {
        let (file, text) = (format!("{name}.tla"), spec(name));
        assert_eq!(model_check(&file, &text, constants), Verdict::Holds, "{name}");
        // With the same effort as the mutants get, so it is not for want of effort that they fail.
        assert!(prover.proves(&load(&[(&file, &text)]).0), "{name}");
        let mut mutants = mutants(&text);
        rng.shuffle(&mut mutants);
        mutants.retain(|mutant| model_check(&file, mutant, constants) == Verdict::Violated);
        assert!(mutants.len() >= REFUTED, "{name} has only {} false mutants", mutants.len());
        for mutant in &mutants[..REFUTED] {
            assert!(!prover.proves(&load(&[(&file, mutant)]).0), "{mutant}");
        }
    }
}
