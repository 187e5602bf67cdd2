//! Writes `Spec`, with the fairness that the algorithm and the options ask for.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::vec::Vec;

use crate::Fallible;
use crate::expr::Expr;
use crate::options::{Fairness, Options};
use crate::tree::{Algorithm, Choice, Modifier, Routine, RoutineKind, Strength};
use crate::writer::Writer;

const SAFETY: &str = "Init /\\ [][Next]_vars";

pub fn write_spec(out: &mut Writer, algorithm: &Algorithm, options: &Options) -> Fallible<()> {
    let (of_next, default) = match options.fairness {
        Some(Fairness::Off) => (algorithm.fair && !algorithm.has_processes(), None),
        Some(Fairness::Next) => (true, None),
        Some(Fairness::Processes(strength)) => (algorithm.fair || !algorithm.has_processes(), Some(strength)),
        None => (algorithm.fair, None),
    };
    let fair = algorithm.threads().iter().filter_map(|process| match &process.kind {
        RoutineKind::Process { id, fairness } if options.fairness != Some(Fairness::Off) => {
            Some((process, id, fairness.or(default)?))
        }
        _ => None,
    });
    let fair: Vec<_> = fair.collect();
    let left = out.put("Spec == ").column;
    out.put(if of_next || !fair.is_empty() { "/\\ " } else { "" }).put(SAFETY);
    if of_next {
        out.line(left).put("/\\ WF_vars(Next)");
    }
    for (process, id, strength) in fair {
        out.origin = process.name.span;
        write_process(out.line(left).put("/\\ "), algorithm, process, id, strength);
        out.check()?;
    }
    out.origin = algorithm.span;
    out.end();
    Ok(())
}

fn write_process(out: &mut Writer, algorithm: &Algorithm, process: &Routine, id: &Choice, strength: Strength) {
    let own = Expr::generated("self", process.name.span);
    let this = if id.is_set { &own } else { &id.expr };
    if id.is_set {
        out.put("\\A self \\in ").expr(&id.expr).put(" : ");
    }
    let labelled = |routine: &Routine, modifier| -> Vec<_> {
        routine.labels().into_iter().filter(|it| it.modifier == Some(modifier)).map(|it| it.name.clone()).collect()
    };
    let strong = |routine| if strength == Strength::Weak { labelled(routine, Modifier::Plus) } else { Vec::new() };
    let routines: Vec<_> = [process].into_iter().chain(reachable(algorithm, process)).collect();
    let (left, is_list) = (out.column, routines.len() > 1 || !strong(process).is_empty());
    for (index, routine) in routines.into_iter().enumerate() {
        let action = |out: &mut Writer, name: &str| {
            out.put(name);
            if id.is_set || index > 0 {
                out.put("(").expr(this).put(")");
            }
            out.put(")");
        };
        if is_list {
            if index > 0 { out.line(left) } else { &mut *out }.put("/\\ ");
        }
        out.put(if strength == Strength::Weak { "WF_vars(" } else { "SF_vars(" });
        let unfair: Vec<_> = labelled(routine, Modifier::Minus).iter().map(|it| format!("\"{}\"", it.text)).collect();
        if !unfair.is_empty() {
            let test = if let [only] = &unfair[..] {
                format!("# {only}")
            } else {
                format!("\\notin {{{}}}", unfair.join(", "))
            };
            out.put("(pc[").expr(this).put("] ").put(&test).put(") /\\ ");
        }
        action(out, &routine.name.text);
        for label in strong(routine) {
            action(out.line(left).put("/\\ SF_vars("), &label.text);
        }
    }
}

/// The procedures that the process can get into.
fn reachable<'a>(algorithm: &'a Algorithm, process: &Routine) -> Vec<&'a Routine> {
    let mut seen = BTreeSet::new();
    let mut found: Vec<_> = process.calls.iter().filter(|&&index| seen.insert(index)).collect();
    let mut next = 0;
    while let Some(&&caller) = found.get(next) {
        found.extend(algorithm.routines[caller].calls.iter().filter(|&&index| seen.insert(index)));
        next += 1;
    }
    found.into_iter().map(|&index| &algorithm.routines[index]).collect()
}
