//! What a finished check can show for its verdict.

use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::Stop;
use ravel_certificate::tla::{Evidence, invariant_evidence};
use ravel_certificate::{Kind, Origin, Source};
use ravel_report::Report;
use ravel_tla_compile::Keeper;
use ravel_tla_reference::Value;

use super::Check;
use super::proving::Proving;
use crate::spending;

/// The states that the search has explored.
pub struct Kept(Evidence);

impl Keeper for Kept {
    fn number(&mut self, value: &Value) -> Result<u32, Stop> {
        self.0.number(value)
    }

    fn keep(&mut self, state: &[u32]) -> Result<(), Stop> {
        self.0.push(state)
    }
}

impl Check {
    fn no_evidence(&self) -> Evidence {
        let variables = self.model.iter().flat_map(|model| &model.spec.variables);
        Evidence::new(variables.map(|variable| variable.name.clone()).collect(), &self.meter)
    }

    /// Call it before the first `run`.
    pub fn keep_states(&mut self) {
        self.kept = Some(Kept(self.no_evidence()));
        if let Some(model) = &self.model {
            self.diagnostics.extend(super::reduction::refuse(model, &mut self.request, true));
        }
    }

    pub fn built_in_sources(&self) -> impl Iterator<Item = Source> {
        let modules = self.sources.iter().filter(|source| source.built_in);
        modules.map(|it| Source { path: it.path.clone(), origin: Origin::BuiltIn, bytes: it.text.clone().into() })
    }

    /// For the report of this check, whose verdict is `holds` or `violated`. An `Err` says why there is none.
    pub fn evidence(&mut self, report: &Report) -> Result<(Kind, Vec<u8>), String> {
        // What follows needs the memory.
        let (kept, _) = (self.kept.take(), self.checker.take());
        let Some(violation) = &report.violation else {
            if let Some(Proving { proof: Some(proof), prover }) = &self.proving {
                let recursion = prover.iter().flat_map(|prover| prover.domains()).map(|it| it.bounds.recursion).max();
                return Ok((Kind::TlaInvariant, invariant_evidence(&proof.text, recursion.unwrap_or(0))));
            } else if report.scope.unsound_symmetry {
                return Err("SYMMETRY was on beside a temporal property".into());
            }
            return Ok((Kind::TlaStates, kept.ok_or("the states were not kept")?.0.into_set()));
        };
        drop(kept);
        let (mut evidence, behavior) = (self.no_evidence(), self.counterexample.as_ref());
        let mut add = |state: &Vec<Value>| {
            let numbers = state.iter().map(|value| evidence.number(value)).collect::<Result<Vec<_>, _>>()?;
            evidence.push(&numbers)
        };
        let added = behavior.iter().flat_map(|behavior| &behavior.states).try_for_each(&mut add);
        added.map_err(|stop| spending::reason(stop, &self.request))?;
        let trace = evidence.into_trace(violation.kind, behavior.and_then(|behavior| behavior.loop_start));
        Ok((Kind::TlaTrace, trace.ok_or("no trace shows that a postcondition is false")?))
    }
}
