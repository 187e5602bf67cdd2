//! What to try when an obligation is not proved. Most often a definition or an assumption has not been cited.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::Sources;
use ravel_tla_proof::logic::{Logic, Op, Symbol, Term};
use ravel_tla_proof::{Checker, Obligation, StatementKind};
use ravel_tla_resolve::{DefId, DefKind, Level};

/// The most names in one list.
const NAMES: usize = 8;

pub fn hint(sources: &Sources, checker: &mut Checker, obligation: usize) -> String {
    let (logic, obligation) = checker.inspect(obligation);
    let development = logic.development;
    let spec = &development.spec;
    let premises: Vec<_> = obligation.premises.iter().map(|premise| premise.formula).collect();
    let (in_goal, in_facts) =
        (mentioned(logic, obligation, &[obligation.goal]), mentioned(logic, obligation, &premises));
    let is_closed = |def: &&DefId| {
        let can_open =
            spec[**def].kind == DefKind::Function || spec[**def].kind == DefKind::Operator && !spec[**def].recursive;
        let matters = !obligation.temporal || development.def_levels[def.0 as usize] == Level::Temporal;
        let is_own = !sources[spec[**def].span.file].built_in;
        can_open && matters && is_own && !obligation.opened.all && !obligation.opened.defs.contains(*def)
    };
    let name = |def: &DefId| &*spec[*def].name;

    let mut uncited = Vec::new();
    for statement in &development.proofs.statements {
        if let (StatementKind::Assumption(stated), Some(name)) = (&statement.kind, &statement.name) {
            let formula = logic.translate(*stated);
            if obligation.assumed.contains(&formula) && !premises.contains(&formula) && !obligation.temporal {
                let about = mentioned(logic, obligation, &[formula]);
                uncited.extend((!about.is_disjoint(&in_goal) || !about.is_disjoint(&in_facts)).then_some(&**name));
            }
        }
    }
    let parts = [
        ("closed in the goal, until DEF names them", in_goal.iter().filter(is_closed).map(name).collect()),
        ("closed in the facts", in_facts.difference(&in_goal).filter(is_closed).map(name).collect()),
        ("assumptions that BY does not cite", uncited),
    ];
    let parts: Vec<_> =
        parts.iter().filter(|(_, names)| !names.is_empty()).map(|(what, names)| list(what, names)).collect();
    match (parts.is_empty(), obligation.temporal) {
        (false, _) => parts.join("\n"),
        (true, true) => {
            "PTL looks only at how the cited facts combine, and not into state predicates or actions".into()
        }
        (true, false) => "cite the steps that it needs, say which sets its values are in, or split it".into(),
    }
}

/// The constants and the definitions that are left once the cited ones are opened.
fn mentioned(logic: &mut Logic, obligation: &Obligation, formulas: &[Term]) -> BTreeSet<DefId> {
    let opened: Vec<_> = formulas.iter().map(|&formula| logic.unfold(formula, &obligation.opened)).collect();
    let def = |term| if let Op::Symbol(Symbol::Def(def), _) = logic.terms.op(term) { Some(def) } else { None };
    logic.terms.within(&opened).into_iter().filter_map(def).collect()
}

fn list(what: &str, names: &[&str]) -> String {
    let more = if names.len() > NAMES { format!(" and {} more", names.len() - NAMES) } else { String::new() };
    format!("{what}: {}{more}", names[..names.len().min(NAMES)].join(", "))
}
