//! Each cell, and the checker of certificates, against going through all states with the reference evaluator.

use std::collections::BTreeSet;
use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use fastrand::Rng;
use ravel_api::report::{Inductive, Standing, VerifyRequest};
use ravel_api::{Host, MemoryHost};
use ravel_base::{Meter, Sources};
use ravel_certificate::tla::invariant_evidence;
use ravel_certificate::{Certificate, Kind, Origin, Source};
use ravel_tla_reference::{Evaluator, Value};
use ravel_tla_resolve::{Input, load};

use crate::{host, induct};

const ROWS: [&str; 5] = ["TypeX", "TypeB", "TypeS", "P", "Q"];

fn pick<'a>(random: &mut Rng, texts: &[&'a str]) -> &'a str {
    texts[random.usize(..texts.len())]
}

fn clause(random: &mut Rng, length: usize) -> String {
    let atoms = ["x = 0", "x < 2", "x > 1", "b", "s = {}", "x \\in s", "2 \\in s", "Cardinality(s) <= x", "x <= 2"];
    let literal = |_| format!("{}({})", pick(random, &["", "", "~"]), pick(random, &atoms));
    format!("({})", (0..length).map(literal).collect::<Vec<_>>().join(" \\/ "))
}

fn generate(random: &mut Rng) -> (String, String) {
    let mut body = String::from(
        "VARIABLES x, b, s\nTypeX == x \\in 0..2\nTypeB == b \\in BOOLEAN\nTypeS == s \\subseteq 0..2\n\
         All == TypeX /\\ TypeB /\\ s \\in SUBSET (0..2)\nInit == x \\in 0..1 /\\ b = TRUE /\\ s = {}\n",
    );
    for name in ["A", "B"] {
        let x = pick(random, &["x", "x", "n", "(x + n) % 3", "x + n", "0"]);
        let b = pick(random, &["b", "b", "~b", "(x = n)"]);
        let s = pick(random, &["s", "s", "s \\cup {x}", "s \\ {n}", "{n}"]);
        body += &format!("{name}(n) == {} /\\ x' = {x} /\\ b' = {b} /\\ s' = {s}\n", clause(random, 3));
    }
    for name in ["P", "Q", "Goal", "Within"] {
        body += &format!("{name} == ~~{}\n", clause(random, if name == "Goal" { 5 } else { 3 }));
    }
    body += "Next == \\E n \\in 0..1 : A(n) \\/ B(n)\n";
    (body + "Inv == " + &ROWS.join(" /\\ "), format!("INVARIANT Goal {}", pick(random, &["", "CONSTRAINT Within"])))
}

/// The cells and goals that have a counterexample.
fn enumerate(body: &str, config: &str) -> BTreeSet<String> {
    let (host, mut sources) = (Arc::new(host(body, config)), Sources::default());
    let input = Input { spec: "T.tla", ..Input::default() };
    let mut model = load(&*host, &mut sources, &input, &mut Vec::new()).unwrap();
    let meter = Meter::new(host, None, None);
    let definition = |name: &str| model.spec.defs.iter().find(|def| def.name == name).unwrap().body;
    let (rows, goal, all) = (ROWS.map(definition), definition("Goal"), definition("All"));

    let (start, mut states) = (std::mem::replace(&mut model.behavior.as_mut().unwrap().init.expr, all), Vec::new());
    let collect = &mut |state, _| {
        states.push(Some(state));
        Continue(())
    };
    Evaluator::new(&model, &sources, meter.clone()).initial(collect).unwrap();
    assert_eq!(states.len(), 48);
    model.behavior.as_mut().unwrap().init.expr = start;

    let (mut walker, mut judge) = [(); 2].map(|()| Evaluator::new(&model, &sources, meter.clone())).into();
    let mut holds = |formula, state: &[Value]| judge.holds(formula, Some(state), None).unwrap();
    let (within, mut broken) = (model.constraints.first().map(|it| it.expr), BTreeSet::new());
    for from in states.into_iter().chain([None]) {
        let mut steps = Vec::new();
        let visit = &mut |state: Vec<Value>, label: ravel_tla_reference::Label| {
            steps.push((state, label.name));
            Continue(())
        };
        match &from {
            None => walker.initial(visit).unwrap(),
            Some(from) if rows.into_iter().chain(within).all(|row| holds(row, from)) => {
                walker.successors(from, visit).unwrap();
                broken.extend((!holds(goal, from)).then(|| "Goal".into()));
                broken.extend(steps.is_empty().then(|| "no deadlock".into()));
            }
            Some(_) => {}
        }
        for (to, action) in steps {
            if within.is_none_or(|within| holds(within, &to)) {
                let false_rows = ROWS.into_iter().zip(rows).filter(|row| !holds(row.1, &to));
                broken.extend(false_rows.map(|row| format!("{} {action}", row.0)));
            } else if !holds(goal, &to) {
                broken.insert("Goal".into());
            }
        }
    }
    broken
}

fn standing(body: &str, config: &str) -> Standing {
    let host = host(body, config);
    let source = |path: &str| Source { path: path.into(), origin: Origin::File, bytes: host.read(path).unwrap() };
    let (sources, evidence) = (["T.tla", "T.cfg"].map(source).into(), invariant_evidence("Inv", 0));
    let file = Certificate { kind: Kind::TlaInvariant, sources, options: Vec::new(), evidence }.write().unwrap();
    let mut request = VerifyRequest::default();
    request.workers = Some(1);
    ravel_api::verify(&file, &request, Arc::new(MemoryHost::default())).standing
}

#[test]
fn the_table_agrees_with_enumeration() {
    let mut answers = [0, 0];
    for seed in 0..300 {
        let (body, config) = generate(&mut Rng::with_seed(seed));
        let (report, expected) = (induct(&body, &config, "Inv"), enumerate(&body, &config));
        let mut cells: Vec<_> = report.goals.iter().map(|goal| (goal.name.clone(), goal.cell)).collect();
        for row in &report.conjuncts {
            let names = report.actions.iter().map(|action| format!("{} {}", row.text, action.name));
            cells.extend(names.zip(row.cells.iter().copied()));
        }
        let context = format!("seed {seed}\n{body}\n{config}\n{:?}", report.reason);
        assert!(cells.iter().all(|(_, cell)| cell.met != cell.counterexample.is_some()), "{context}");
        let broken: BTreeSet<_> = cells.into_iter().filter(|it| !it.1.met).map(|it| it.0).collect();
        assert_eq!(broken, expected, "{context}");
        let answer =
            if expected.is_empty() { (Inductive::Yes, Standing::Accepted) } else { (Inductive::No, Standing::Refused) };
        assert_eq!((report.inductive, standing(&body, &config)), answer, "{context}");
        answers[usize::from(expected.is_empty())] += 1;
    }
    assert!(answers.iter().all(|&count| count >= 20), "{answers:?}");
}
