//! The theorems of the built-in modules are trusted, so each is checked for all values in the small sets of
//! `specs/Small.tla`. What is evaluated is the term that a proof would get.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use ravel_base::{MemoryHost, Meter, Sources};
use ravel_proofs::counterexample::{Algorithms, Lowering};
use ravel_tla_proof::logic::Logic;
use ravel_tla_proof::{Development, Statement, StatementKind};
use ravel_tla_reference::{Evaluator, Value};
use ravel_tla_resolve::{DefKind, ExprId, Model};

use crate::finite::{Claim, Reading, bound_everything, def};
use crate::{Prover, load, on_a_large_stack, spec};

/// These say that something holds of an empty bag or of no two items, so a quantifier in them rightly has no instance.
const ABOUT_NOTHING: [&str; 3] = ["Bags_EmptyBag", "SortedEmpty", "SortedSingleton"];

/// These also speak of a function outside its domain, where the evaluator has no value.
const ABOUT_ANYTHING: [&str; 3] = ["FoldFunctionOnSetNonempty", "SubSeqEmpty", "SubSeqProperties"];

fn small() -> (Development, Sources) {
    load(&[("Small.tla", &spec("Small"))])
}

fn evaluator<'a>(model: &'a Model, sources: &'a Sources) -> Evaluator<'a> {
    Evaluator::new(model, sources, Meter::new(Arc::new(MemoryHost::default()), None, None))
}

/// How many statements the library's files have, going by their text.
fn statements_in_the_files() -> usize {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../tla/resolve/library")).unwrap();
    let text: String = files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    let words = text.lines().filter_map(|line| line.split_whitespace().next());
    words.filter(|word| ["THEOREM", "LEMMA", "COROLLARY", "PROPOSITION", "AXIOM", "ASSUMPTION"].contains(word)).count()
}

/// A claim, as expressions. Each premise comes with the number of identifiers that it needs.
struct Lowered {
    sets: Vec<ExprId>,
    premises: Vec<(usize, ExprId)>,
    conclusion: ExprId,
}

/// What became of the conclusion, in the instances whose premises are true.
#[derive(Debug, Default)]
struct Tally {
    held: u64,
    without_value: u64,
    failed_at: Option<String>,
}

impl Lowered {
    fn check(&self, evaluator: &mut Evaluator, state: &mut [Value], bound: usize, tally: &mut Tally) {
        let mut premises = self.premises.iter().filter(|premise| premise.0 == bound);
        if !premises.all(|premise| matches!(evaluator.holds(premise.1, Some(state), None), Ok(true))) {
            return;
        }
        let Some(&set) = self.sets.get(bound) else {
            match evaluator.holds(self.conclusion, Some(state), None) {
                Ok(true) => tally.held += 1,
                Ok(false) => tally.failed_at = Some(Value::tuple(state[..bound].to_vec()).to_string()),
                Err(_) => tally.without_value += 1,
            }
            return;
        };
        if let Ok(Value::Set(elements)) = evaluator.value(set, Some(state), None) {
            for element in elements.iter() {
                state[bound] = element.clone();
                self.check(evaluator, state, bound + 1, tally);
            }
        }
    }
}

/// For each theorem that `pick` gives the formula of, a tally for each of its conclusions.
fn tallies(pick: fn(&Statement) -> Option<ExprId>) -> BTreeMap<String, Vec<Tally>> {
    let (mut development, sources) = small();
    let operators = bound_everything(&mut development, &sources);
    let (mut logic, mut lowering) = (Logic::new(&development), Lowering::new(&development, Algorithms::All));
    let mut reading = Reading::new(&mut logic);
    // They come first, so the place of each in a state is its number.
    for &symbol in &reading.symbols {
        lowering.lower(&reading.logic.terms, symbol);
    }
    let mut theorems = BTreeMap::new();
    for statement in &development.proofs.statements {
        let Some(stated) = pick(statement) else { continue };
        let claims = reading.claims(stated, operators.get(&stated).map_or(&[], Vec::as_slice));
        let lower = |Claim { sets, premises, conclusion }| {
            let mut lower = |term| {
                let expr = lowering.lower(&reading.logic.terms, term);
                (lowering.reads(&reading.logic.terms, term).last().map_or(0, |last| last + 1), expr)
            };
            let (sets, conclusion) = (sets.into_iter().map(|set| lower(set).1).collect(), lower(conclusion).1);
            Lowered { sets, premises: premises.into_iter().map(lower).collect(), conclusion }
        };
        theorems.insert(statement.name.clone().unwrap(), claims.into_iter().map(lower).collect::<Vec<_>>());
    }
    let (model, unknowns) = lowering.finish();
    assert_eq!(unknowns, reading.symbols);
    let (mut evaluator, mut state) = (evaluator(&model, &sources), vec![Value::Int(0); unknowns.len()]);
    let mut tally = |claim: &Lowered| {
        let mut tally = Tally::default();
        claim.check(&mut evaluator, &mut state, 0, &mut tally);
        tally
    };
    theorems.into_iter().map(|(name, claims)| (name, claims.iter().map(&mut tally).collect())).collect()
}

#[test]
fn every_theorem_holds_on_small_sets_and_not_vacuously() {
    on_a_large_stack(|| {
        let tallies = tallies(|it| if let StatementKind::Trusted(stated) = it.kind { Some(stated) } else { None });
        assert_eq!(tallies.len(), statements_in_the_files());
        let is_good = |name, tally: &Tally| {
            tally.failed_at.is_none()
                && (tally.held > 0 || ABOUT_NOTHING.contains(&name))
                && (tally.without_value == 0 || ABOUT_ANYTHING.contains(&name))
        };
        let bad = tallies.iter().filter(|(name, tallies)| !tallies.iter().all(|it| is_good(name.as_str(), it)));
        let bad: Vec<_> = bad.map(|(name, tallies)| format!("{name}: {tallies:?}")).collect();
        assert!(bad.is_empty(), "{}", bad.join("\n"));
        println!("{} theorems, {} instances", tallies.len(), tallies.values().flatten().map(|it| it.held).sum::<u64>());
    });
}

#[test]
fn falsified_copies_are_caught() {
    on_a_large_stack(|| {
        let tallies = tallies(|it| if let StatementKind::Theorem(stated, _) = it.kind { Some(stated) } else { None });
        assert!(tallies.len() >= 12);
        for (name, tallies) in tallies {
            assert!(tallies.iter().any(|tally| tally.failed_at.is_some()), "{name}: {tallies:?}");
        }
    });
}

#[test]
fn what_an_operator_means_in_a_proof_is_what_it_evaluates_to() {
    let (development, sources) = small();
    let model = Model { spec: development.spec.clone(), ..Model::default() };
    let (spec, mut evaluator, mut checked) = (&model.spec, evaluator(&model, &sources), BTreeSet::new());
    for (&operator, &meaning) in &development.meanings {
        let name = &spec[meaning].name;
        let arguments = evaluator.apply(def(spec, &format!("ArgumentsOf{name}")).expect(name), &[], &[]);
        let Ok(Value::Set(arguments)) = arguments else { panic!("{name}") };
        for argument in arguments.iter() {
            let [computed, meant] =
                [operator, meaning].map(|def| evaluator.apply(def, std::slice::from_ref(argument), &[]).expect(name));
            assert_eq!(computed, meant, "{name}({argument})");
            checked.insert(name);
        }
    }
    let meanings = sources.iter().find(|source| source.path.contains("_Meanings")).unwrap();
    assert_eq!(checked.len(), meanings.text.matches(" == ").count());
}

#[test]
fn false_does_not_follow_from_the_theorems_of_any_module() {
    let (development, sources) = small();
    let (spec, proofs) = (&development.spec, &development.proofs);
    let mut modules = BTreeMap::<_, Vec<_>>::new();
    for statement in proofs.statements.iter().filter(|it| matches!(it.kind, StatementKind::Trusted(_))) {
        modules.entry(&sources[statement.span.file].path).or_default().extend(statement.name.as_deref());
    }
    let public = spec.def_ids().filter(|def| !proofs.private.contains(def)).map(|def| &spec[def]).filter(|def| {
        let is_operator = def.kind == DefKind::Operator && !def.local && !proofs.stated.contains_key(&def.body);
        is_operator && sources[def.span.file].built_in && def.name.chars().all(char::is_alphanumeric)
    });
    let definitions = Vec::from_iter(public.map(|def| &*def.name).collect::<BTreeSet<_>>()).join(", ");
    let small = crate::spec("Small");
    let mut prover = Prover::default();
    let mut contradicts = |theorems: &str| {
        let proof = format!("THEOREM FALSE BY {theorems} DEF {definitions}");
        let text = format!("---- MODULE M ----\nEXTENDS Small\nASSUME Wrong == ~IsFiniteSet(1..2)\n{proof}\n====");
        prover.proves(&load(&[("M.tla", &text), ("Small.tla", &small)]).0)
    };
    assert!(contradicts("FS_Interval, Wrong"));
    assert!(modules.len() >= 11);
    for (module, theorems) in modules {
        assert!(!contradicts(&theorems.join(", ")), "{module}");
    }
}
