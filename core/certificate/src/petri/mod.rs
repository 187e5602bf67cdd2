//! Certificates for Petri nets: a run, or a proof that no reachable marking is of some kind.
//!
//! The claim is about the formula that the option `formula` has, and without one about deadlock.

mod closure;
mod diagram;
mod evidence;
mod lemmas;
mod work;

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec;

use ravel_base::{Meter, Sources};
use ravel_petri_net::{Failure, Formula, Model, Net, Predicate, Query, Run, confirm, limits, parse_formula, read_net};
use ravel_report::Verdict;
use ravel_report::numbers::counted;

use crate::bytes::{Reader, malformed};
use crate::{Certificate, Kind, Proved, Refusal, quoted};
use diagram::Diagram;
pub use evidence::{Level, write_markings, write_refutation, write_run};
use work::Work;

/// The name of the option that has the text of the formula.
pub const FORMULA: &str = "formula";

/// The most steps that confirming a run may take, since it cannot be stopped.
const MOST_REPLAY: u64 = 1 << 31;

/// The truth of the formula, or whether there is a deadlock; what the evidence is; and the code that checked it.
type Shown = (bool, String, &'static str);

pub(crate) fn verify(certificate: &Certificate, meter: &Arc<Meter>) -> Result<Proved, Refusal> {
    let [source] = &certificate.sources[..] else { return Err(malformed("it has sources beside its net")) };
    let text = match &certificate.options[..] {
        [] => None,
        [(name, text)] if name == FORMULA => Some(text),
        _ => return Err(malformed("it has an option that this release does not know")),
    };
    if source.bytes.len().max(text.map_or(0, String::len)) > limits::FILE_BYTES {
        return Err(Refusal::Undecided(format!("it has a source of more than {} MiB", limits::FILE_BYTES >> 20)));
    }
    let (mut work, mut sources) = (Work::new(meter)?, Sources::default());
    work.keep(2 * source.bytes.len())?;
    let file = sources.add(&source.path, &source.bytes);
    let model = read_net(&sources, file, meter).map_err(|failure| unreadable("net", failure))?;
    for transition in &model.net.transitions {
        work.keep(128 + 16 * (transition.takes.len() + transition.gives.len()))?;
    }
    let query = text.map(|text| {
        let file = sources.add(FORMULA, text.as_bytes());
        parse_formula(&sources, file, &model).map_err(|failure| unreadable(FORMULA, failure))
    });
    let query = query.transpose()?;
    let show = if certificate.kind == Kind::NetRun { reached } else { unreachable };
    let shown = show(certificate, &model.net, query.as_ref(), &mut work)?;
    Ok(proved(&model, &quoted(&source.path), text, shown))
}

fn unreadable(what: &str, failure: Failure) -> Refusal {
    match failure {
        Failure::Invalid(error) => malformed(format!("its {what} cannot be read: {}", error.message.escape_debug())),
        Failure::TooLarge(error) => {
            Refusal::Undecided(format!("its {what} is too large: {}", error.message.escape_debug()))
        }
        Failure::Stopped(stop) => stop.into(),
    }
}

/// How many operators and atoms a query has, and how many numbers its atoms read.
fn size(net: &Net, query: Option<&Query>) -> (u64, u64) {
    let arcs = |at: usize| 1 + net.transitions[at].takes.len() as u64;
    let mut pending = match query {
        Some(Query::Branching(formula) | Query::Linear(formula)) => vec![formula],
        _ => return (1, (0..net.transitions.len()).map(arcs).sum()),
    };
    let (mut nodes, mut reads) = (0, 0);
    while let Some(formula) = pending.pop() {
        nodes += 1;
        match formula {
            Formula::Const(_) => {}
            Formula::AtMost(sum, _) => reads += sum.0.len() as u64,
            Formula::Fireable(any) => reads += any.iter().map(|&at| arcs(at as usize)).sum::<u64>(),
            Formula::And(parts) | Formula::Or(parts) => pending.extend(parts),
            Formula::Until(before, reach) => pending.extend([&**before, reach]),
            Formula::Not(inner)
            | Formula::Next(inner)
            | Formula::Finally(inner)
            | Formula::Globally(inner)
            | Formula::All(inner)
            | Formula::Exists(inner) => pending.push(inner),
        }
    }
    (nodes, reads)
}

fn room(count: u64, each: u64) -> usize {
    usize::try_from(count.saturating_mul(each)).unwrap_or(usize::MAX)
}

/// Counts the time and the memory that confirming a run takes.
fn afford(net: &Net, query: Option<&Query>, run: &Run, work: &mut Work) -> Result<(), Refusal> {
    let fired = run.firings.iter().map(|&at| &net.transitions[at as usize]);
    let mut steps = fired.map(|it| (1 + it.takes.len() + it.gives.len()) as u64).sum::<u64>() + net.places() as u64;
    if let Some(Query::Linear(_)) = query {
        let ((nodes, reads), length) = (size(net, query), run.firings.len() as u64);
        steps = steps.saturating_mul(nodes).saturating_add(length.saturating_mul(reads));
        work.keep(room(length, 2 * nodes))?;
    }
    if steps > MOST_REPLAY {
        return Err(Refusal::Undecided("its run is too long to confirm against its formula".into()));
    }
    Ok(())
}

fn reached(certificate: &Certificate, net: &Net, query: Option<&Query>, work: &mut Work) -> Result<Shown, Refusal> {
    let mut reader = Reader::new(&certificate.evidence);
    let run = evidence::read_run(&mut reader, net, work)?;
    reader.end()?;
    afford(net, query, &run, work)?;
    let Some(last) = net.replay(&run.firings) else {
        return Err(Refusal::Unproved("its firings cannot happen in that order".into()));
    };
    let truth = match query {
        None => net.is_dead(&last).then_some(true).ok_or("its run does not end in a deadlock"),
        Some(query) => {
            let truth = [false, true].into_iter().find(|&truth| confirm(net, query, truth, &run));
            truth.ok_or("its run does not settle the formula")
        }
    };
    let is_lasso = matches!(query, Some(Query::Linear(_))) && run.loop_start.is_some();
    let shape = if is_lasso { "lasso" } else { "run" };
    Ok((
        truth.map_err(|reason| Refusal::Unproved(reason.into()))?,
        format!("a {shape} of {}", counted(run.firings.len() as u64, "firing")),
        "the firing rule, and the evaluation of a formula on one run",
    ))
}

fn unreachable(certificate: &Certificate, net: &Net, query: Option<&Query>, work: &mut Work) -> Result<Shown, Refusal> {
    let (nodes, reads) = size(net, query);
    work.keep(room(nodes + reads, 192))?;
    let (target, if_reached) = match query {
        None => Some((Predicate::dead(net), true)),
        Some(query) => query.reachability(net),
    }
    .ok_or_else(|| Refusal::Unproved("its formula is about more than which markings can be reached".into()))?;
    let mut reader = Reader::new(&certificate.evidence);
    if certificate.kind == Kind::NetRefutation {
        let parts = target.parts();
        let proof = evidence::read_refutation(&mut reader, net, parts.len(), work)?;
        reader.end()?;
        lemmas::check(net, &parts, &proof, work)?;
        let evidence = format!("a proof from the state equation in {}", counted(proof.lemmas.len() as u64, "lemma"));
        return Ok((!if_reached, evidence, "the checker of lemmas about the state equation, traps and siphons"));
    }
    let levels = evidence::read_markings(&mut reader, net, work)?;
    reader.end()?;
    closure::check(net, &target, &mut Diagram::new(&levels, Work::new(work.meter)?)?, work)?;
    let nodes = counted(levels.iter().map(|level| level.1.len() as u64).sum(), "node");
    let evidence = format!("a closed set of markings, as a decision diagram of {nodes}");
    Ok((!if_reached, evidence, "the checker of closed sets, with its own decision diagrams"))
}

fn proved(model: &Model, path: &str, formula: Option<&String>, (truth, evidence, checker): Shown) -> Proved {
    let (holds, claim) = match formula {
        None if truth => (false, format!("The net {path} can reach a deadlock.")),
        None => (true, format!("The net {path} cannot reach a deadlock.")),
        Some(text) if truth => (true, format!("The net {path} satisfies {text:?}.")),
        Some(text) => (false, format!("The net {path} violates {text:?}.")),
    };
    let readers = [
        Some("the PNML reader, which the search uses too"),
        model.coloured.then_some("its unfolding of colours"),
        formula.map(|_| "the reader of formulas, which the search uses too"),
    ];
    Proved {
        verdict: if holds { Verdict::Holds } else { Verdict::Violated },
        claim: vec![claim],
        evidence,
        trusted: readers.into_iter().flatten().chain([checker]).map(String::from).collect(),
    }
}
