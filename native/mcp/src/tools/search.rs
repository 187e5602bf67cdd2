//! `check`, `simulate` and `prove`.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};

use ravel_api::{Check, Prove};
use ravel_report::{CheckRequest, Report, Simulation, Stats, Trace, Violation};
use serde_json::{Value, json};

use super::{Call, action, assignments};
use crate::catalogue::Kind;
use crate::job::{Answer, Counterexample};
use crate::reply::{Reply, place};

const WALKS: u64 = 1000;

impl Call {
    pub fn search(&self) -> Result<Answer, String> {
        let (given, mut request) = (&self.job.arguments, self.request()?);
        let report = if self.job.kind == Kind::Prove {
            request.depth = given.depth;
            self.complete(Prove::new(request.clone(), self.host.clone()), Prove::run, Prove::progress).report
        } else {
            (request.keep_going, request.coverage) = (given.keep_going, given.coverage);
            request.max_states = Some(self.job.budgets.states);
            if self.job.kind == Kind::Simulate {
                let mut simulation = Simulation::default();
                (simulation.walks, simulation.depth) = (given.walks.or(Some(WALKS)), given.depth);
                request.simulation = Some(simulation);
                request.seed = given.seed.unwrap_or((RandomState::new().hash_one(()) as u32).into());
            }
            self.complete(Check::new(request.clone(), self.host.clone()), Check::run, Check::progress)
        };
        let reply = self.describe(&request, &report);
        let has_story = report.trace.is_some() || report.violation.is_some();
        Ok(Answer { reply, counterexample: has_story.then(|| Box::new(self.keep(request, report))) })
    }

    fn keep(&self, request: CheckRequest, mut report: Report) -> Counterexample {
        let mut files = self.job.arguments.files.clone();
        files.extend(self.host.seen().files.iter().map(|(path, bytes)| (path.clone(), ravel_api::decode(bytes))));
        // Values are taken up as TLA+ text. As JSON they may nest too deeply to be read back.
        report.trace.iter_mut().flat_map(|trace| &mut trace.states).for_each(|state| state.values.clear());
        (report.further, report.coverage, report.proof) = (Vec::new(), None, None);
        Counterexample { request, files, report }
    }

    fn describe(&self, request: &CheckRequest, report: &Report) -> Reply {
        // The verdict's paragraph would point at an invariant and at violations above it, which are told below.
        let (mut brief, invariant) = (report.clone(), report.proof.as_ref().and_then(|it| it.invariant.as_ref()));
        brief.further.clear();
        brief.proof.iter_mut().for_each(|proof| proof.invariant = None);
        let mut reply = Reply::outcome(&brief);
        reply.set("violation", report.violation.as_ref().map(violation));
        if report.engine != "none" {
            reply.set("scope", &report.scope);
            reply.set("stats", stats(&report.stats));
        }
        if let Some(constraints) = report.proof.as_ref().map(|it| &it.constraints).filter(|it| !it.is_empty()) {
            reply.note(&format!("nothing is claimed of states beyond the constraints {}", constraints.join(", ")));
        }
        reply.list("This invariant is inductive, and implies all that:", invariant.cloned());
        reply.set("invariant", invariant);
        if request.simulation.is_some() {
            reply.say(&format!("The `seed` {} repeats these walks.", request.seed));
            reply.set("seed", request.seed);
        }
        let further = report.further.iter().map(|finding| &finding.violation);
        reply.list("Also violated:", further.clone().map(|it| it.name.clone().unwrap_or(format!("{:?}", it.kind))));
        reply.set("further", further.map(violation).collect::<Vec<_>>());
        let actions = report.coverage.iter().flat_map(|coverage| &coverage.actions);
        reply.list("Steps of each action:", actions.clone().map(|it| format!("{}: {}", it.name, it.generated)));
        reply
            .set("coverage", actions.map(|it| json!({ "action": it.name, "steps": it.generated })).collect::<Vec<_>>());
        let printed = self.host.seen().printed.clone();
        reply.set("printed", &printed);
        reply.list("The spec printed:", printed);
        report.trace.iter().for_each(|trace| tell(trace, &mut reply));
        reply
    }
}

pub fn violation(it: &Violation) -> Value {
    let at = it.location.as_ref().map(place);
    json!({ "kind": it.kind, "name": it.name, "at": at, "message": it.message, "hint": it.hint })
}

pub(super) fn stats(it: &Stats) -> Value {
    let (walks, seconds) = ((it.walks > 0).then_some(it.walks), (it.seconds * 1000.0).round() / 1000.0);
    json!({ "distinct": it.distinct, "generated": it.generated, "depth": it.depth, "walks": walks, "seconds": seconds })
}

fn tell(trace: &Trace, reply: &mut Reply) {
    let (mut lines, mut states) = (Vec::new(), Vec::new());
    for (number, state) in (1..).zip(trace.states.iter().map(|state| &state.meta)) {
        let values = trace.vars.iter().zip(&state.text).filter(|(_, value)| !value.is_empty());
        let changed: BTreeMap<_, _> = values.filter(|(name, _)| number == 1 || state.changed.contains(name)).collect();
        lines.push(format!("{number}. {}: {}", action(state), assignments(&changed)));
        states.push(json!({ "state": number, "action": action(state), "changed": changed }));
    }
    let loop_start = trace.loop_start.map(|start| start as usize + 1);
    lines.extend(loop_start.map(|start| match start == states.len() {
        true => "and then nothing changes, for ever".into(),
        false => format!("and then back to state {start}, for ever"),
    }));
    reply.list("The states, each with the variables that changed:", lines);
    reply.set("trace", states);
    reply.set("loop_start", loop_start);
}
