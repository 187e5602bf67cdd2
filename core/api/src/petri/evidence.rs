//! The evidence for a verdict about a net. A proof that no marking is of some kind is made afresh, on the net as it
//! was read, since the search may have settled that on a reduced net or by a method that leaves no proof.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use ravel_base::{Meter, Stop};
use ravel_certificate::Kind;
use ravel_certificate::petri::{write_markings, write_refutation, write_run};
use ravel_petri_equation::{Equation, Solution};
use ravel_petri_examine::diagrams::Diagrams;
use ravel_petri_examine::engine::{Engine, Flow, Goal, Task, Turn};
use ravel_petri_examine::{Question, Value};
use ravel_petri_net::{Model, Predicate};

use super::Check;
use crate::spending::reason;

/// The state equation's effort and then the diagrams' steps, in each round. They take about as long as each other.
const ROUNDS: [(u64, usize); 4] =
    [(10_000_000, 30), (100_000_000, 300), (1_000_000_000, 3_000), (10_000_000_000, usize::MAX)];

type Evidence = (Kind, Vec<u8>);

impl Check {
    /// Or why there is none. It has not been checked.
    pub fn evidence(&self, meter: &Arc<Meter>) -> Result<Evidence, String> {
        let search = self.search.as_ref().map_err(|_| "nothing was checked")?;
        let (answer, net) = (search.answer(0).ok_or("nothing was decided")?, &search.model.net);
        let sought = match &search.questions[0] {
            Question::Query(query) => query.reachability(net),
            _ => Some((Predicate::dead(net), true)),
        };
        match (sought, &answer.run) {
            (Some((target, if_reached)), _) if answer.value == Value::Truth(!if_reached) => {
                let why = "neither the state equation nor a decision diagram shows which markings cannot be reached";
                refute(&search.model, &target, meter).map_err(|stop| reason(stop, &self.request))?.ok_or(why.into())
            }
            (_, Some(run)) if matches!(answer.value, Value::Truth(_)) => Ok((Kind::NetRun, write_run(run))),
            _ => Err("a net has one only for deadlock, for EF or AG of a condition, and for a violation of LTL".into()),
        }
    }
}

fn refute(model: &Model, target: &Predicate, meter: &Arc<Meter>) -> Result<Option<Evidence>, Stop> {
    let task = Task { net: model.net.clone(), goals: vec![Goal::Count], units: model.units.clone(), wants_runs: false };
    let (mut diagrams, mut ending) = (Some(Diagrams::default()), Ok(None));
    for (effort, steps) in ROUNDS {
        if let Solution::Impossible(proof) = Equation::new(&model.net).solve_metered(target, effort, meter) {
            return Ok(Some((Kind::NetRefutation, write_refutation(&proof))));
        }
        meter.poll()?;
        for _ in 0..steps {
            let Some(engine) = &mut diagrams else { break };
            // The count itself is not wanted, so its goal is not open.
            let flow = engine.step(&task, &mut Turn { open: &[false], meter, found: Vec::new() });
            if let Some(set) = engine.reachable() {
                return Ok(Some((Kind::NetMarkings, write_markings(&set.order, &set.levels))));
            } else if flow != Ok(Flow::More) {
                (diagrams, ending) = (None, flow.map(|_| None));
            }
        }
    }
    ending
}
