//! Brings an obligation into the form that each way of deciding it needs. A premise that has no such form is dropped.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_tla_resolve::{InstanceId, Level};

use crate::logic::{Logic, Moods, Op, Opened, Symbol, Term};
use crate::{Obligation, Premise, schema, temporal};

pub struct FirstOrder {
    pub facts: Vec<Term>,
    pub goal: Term,
}

fn normal(logic: &mut Logic, obligation: &Obligation, opened: &Opened, spell_out: bool) -> (Vec<Premise>, Term) {
    let normal = |&Premise { formula, always }| Premise { formula: logic.normal(formula, opened, spell_out), always };
    let mut premises: Vec<_> = obligation.premises.iter().map(normal).collect();
    premises.retain(|premise| !logic.terms.has(premise.formula, Moods::UNSUPPORTED));
    (premises, logic.normal(obligation.goal, opened, spell_out))
}

/// Whether it is valid in propositional temporal logic. `None` if that is not known.
pub fn by_temporal_logic(logic: &mut Logic, obligation: &Obligation) -> Option<bool> {
    // Definitions of state predicates and actions seldom matter, and each makes the automaton larger.
    let mut few = obligation.opened.clone();
    few.defs.retain(|def| logic.development.def_levels[def.0 as usize] == Level::Temporal);
    let mut decide = |opened| {
        let (premises, goal) = normal(logic, obligation, opened, false);
        if logic.terms.has(goal, Moods::UNSUPPORTED) {
            None
        } else {
            temporal::is_valid(logic, &premises, goal, &obligation.opened)
        }
    };
    match decide(&few) {
        Some(false) | None if few.defs != obligation.opened.defs => decide(&obligation.opened),
        decided => decided,
    }
}

/// Why finding no proof says little about this obligation, if something that it cites was not made full use of.
pub fn reservation(logic: &mut Logic, obligation: &Obligation) -> Option<String> {
    let formulas = obligation.premises.iter().map(|premise| premise.formula).chain([obligation.goal]);
    let formulas: Vec<_> = formulas.map(|formula| logic.normal(formula, &obligation.opened, false)).collect();
    logic.terms.within(&formulas).into_iter().find_map(|part| match logic.terms.op(part) {
        Op::Unsupported(what) => Some(format!("the prover cannot reason about {what}")),
        Op::Schema(_) if !obligation.temporal => Some("a fact about all operators was tried on only a few".into()),
        Op::Enabled(instance) if instance != InstanceId(0) => {
            Some("an instance's ENABLED or fairness is not the same formula as one outside it".into())
        }
        Op::Enabled(_) if obligation.enabled => Some("not every law of ENABLED is known".into()),
        Op::Symbol(Symbol::Def(def), _) if obligation.opened.defs.contains(&def) => {
            Some(format!("the definition of `{}` cannot be opened", logic.development.spec[def].name))
        }
        _ => None,
    })
}

/// Fails with what the goal has that cannot be expressed.
pub fn first_order(logic: &mut Logic, obligation: &Obligation) -> Result<FirstOrder, &'static str> {
    let (premises, goal) = normal(logic, obligation, &obligation.opened, obligation.enabled);
    let goal = logic.terms.coalesce(goal);
    if let Some(obstacle) = logic.terms.obstacle(goal) {
        return Err(obstacle);
    }
    let mut facts: Vec<_> = premises.iter().map(|premise| logic.terms.coalesce(premise.formula)).collect();
    if facts.iter().any(|&fact| matches!(logic.terms.op(fact), Op::Schema(_))) {
        let defined = defined_operators(logic, obligation);
        facts = schema::instantiate(&mut logic.terms, &defined, &facts, goal);
    }
    facts.retain(|&fact| !logic.terms.has(fact, Moods::UNSUPPORTED));
    Ok(FirstOrder { facts, goal })
}

fn defined_operators(logic: &mut Logic, obligation: &Obligation) -> Vec<Term> {
    let (spec, mut operators) = (&logic.development.spec, Vec::new());
    for &def in &obligation.defined {
        if spec[def].params.iter().all(|&param| spec[param].arity == 0) {
            let head = logic.def(def);
            let lambda = logic.terms.as_lambda(head, spec[def].params.len() as u32);
            let lambda = logic.normal(lambda, &obligation.opened, obligation.enabled);
            operators.push(logic.terms.coalesce(lambda));
        }
    }
    operators
}
