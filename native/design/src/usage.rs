//! Whether a protocol uses what it declares. One that does nothing has no flaws either.

use ravel_api::agents;
use ravel_api::repair::{Activity, activity};
use ravel_report::{CheckRequest, Topology};

use crate::processes::Process;
use crate::rules::MACROS;
use crate::sealed::{Engine, Files};

/// The processes that neither make a call nor say what work they do.
pub fn idle(processes: &[Process]) -> Vec<String> {
    let calls = |process: &Process| {
        process.tokens.windows(2).any(|pair| pair[1] == "(" && MACROS.iter().any(|it| it.0 == pair[0]))
    };
    let is_idle = |process: &&Process| !calls(process) && (processes.len() > 1 || !process.text.contains("domain:"));
    processes
        .iter()
        .filter(is_idle)
        .map(|process| format!("{} has an empty body: it makes no call", process.name))
        .collect()
}

/// The resources that `old` acquires and `new` does not, each with a sentence. That too would end a deadlock.
pub fn unguarded<'a>(old: &'a Process, new: &Process) -> impl Iterator<Item = (&'a str, String)> {
    let is_lost = |call: &&[String]| {
        call[0].starts_with("acquire_") && call[1] == "(" && new.tokens.windows(3).all(|it| it != *call)
    };
    old.tokens
        .windows(3)
        .filter(is_lost)
        .map(|call| (&*call[2], format!("{} no longer has {})", old.name, call.concat())))
}

/// A resource that no run takes, or a label that no run sends.
#[derive(PartialEq)]
pub struct Unused {
    pub variable: String,
    pub sentence: String,
}

/// Searches the protocol.
pub fn unused(
    engine: &Engine,
    request: &CheckRequest,
    files: &Files,
    topology: &Topology,
) -> Option<(Vec<Unused>, Activity)> {
    let resources = topology.resources.iter().map(|resource| {
        let at_rest = resource.units.map_or("\"FREE\"".into(), |units| units.to_string());
        let variable = agents::variable(&resource.id);
        (format!("{variable} # {at_rest}"), Unused { variable, sentence: format!("no run takes {}", resource.id) })
    });
    let labels = topology.channels.iter().flat_map(|channel| {
        channel.labels.iter().map(|label| {
            let queue = agents::variable(&channel.id);
            // Every message is the last of its queue once. A valid label needs no escapes.
            let sentence = format!("no run sends {label:?} on {}", channel.id);
            (
                format!("(Len({queue}) > 0 /\\ {queue}[Len({queue})] = \"{label}\")"),
                Unused { variable: queue, sentence },
            )
        })
    });
    let (conditions, parts): (Vec<_>, Vec<_>) = resources.chain(labels).unzip();
    let host = engine.host(files);
    let activity = engine.run(|| activity(request, &host, &conditions))?;
    let unused = parts.into_iter().zip(&activity.reached).filter(|(_, reached)| !**reached);
    Some((unused.map(|(part, _)| part).collect(), activity))
}
