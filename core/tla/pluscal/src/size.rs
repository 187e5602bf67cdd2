//! Refuses an algorithm whose translation would take too long to make. A translation repeats things: every step lists
//! the variables, every call its procedure's, and every use of a process's variable the process's id.

use crate::tree::{Algorithm, Kind, Routine, change};
use crate::{Fallible, REPETITIONS, fail};

/// What one token of a call's frame counts for. It takes far more memory than a name in a list.
const FRAME_WEIGHT: u64 = 32;

pub fn check(algorithm: &mut Algorithm) -> Fallible<()> {
    let sizes = |routine: &Routine| routine.locals().map(|it| it.value.expr.tokens.len() as u64).sum::<u64>();
    let locals = algorithm.routines.iter().map(|routine| routine.locals().count()).sum::<usize>();
    let names = (algorithm.variables.len() + locals + algorithm.routines.len()) as u64;
    let frame = algorithm.procedures().iter().map(sizes).sum::<u64>() * FRAME_WEIGHT;
    let ids = algorithm.routines.iter().filter_map(Routine::id);
    let id = ids.map(|id| id.expr.tokens.len() as u64).max().unwrap_or(1);
    let (mut total, span) = (algorithm.routines.iter().map(sizes).sum::<u64>() * id, algorithm.span);
    algorithm.routines.iter_mut().try_for_each(|routine| {
        change(&mut routine.body, &mut |statement| {
            let tokens = statement.exprs_mut().iter().map(|expr| expr.tokens.len() as u64).sum::<u64>();
            let has_frame = matches!(statement.kind, Kind::Call(..) | Kind::Return);
            total += names + tokens * id + if has_frame { frame } else { 0 };
            if total > REPETITIONS {
                let hint = "use fewer statements or variables, and give a long process id a name";
                return fail("algorithm-too-large", span, "this algorithm is too large to translate", hint);
            }
            Ok(())
        })
    })
}
