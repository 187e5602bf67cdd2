//! The `ravel` command. `ravel_report::command_line` says what the arguments ask for, and one module here does each job.

#[cfg(feature = "agents")]
mod agents;
#[cfg(feature = "proofs")]
mod all_sizes;
#[cfg(feature = "authors")]
mod authors;
mod certificate;
mod check;
mod compare;
mod competition;
mod contest;
mod departure;
mod ending;
#[cfg_attr(not(feature = "agents"), path = "evidence/absent.rs")]
mod evidence;
mod graph;
#[cfg(target_os = "linux")]
mod heap;
mod heavy;
mod inference;
#[cfg(any(feature = "agents", feature = "authors", feature = "proofs"))]
mod own_flags;
mod pcal;
mod presenter;
mod tlc;
mod tutorial;
mod watch;

use std::hash::{BuildHasher, RandomState};

use ravel_machine::console;
use ravel_report::command_line::{self, Invocation};

fn main() {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let fresh_seed = RandomState::new().hash_one(()) as u32;
    if arguments.first().is_some_and(|command| command == "tlc") {
        tlc::run(&arguments[1..], fresh_seed);
    }
    let colors = console::automatic_colors();
    #[cfg(feature = "agents")]
    own_flags::intercept(&arguments, colors, agents::run);
    #[cfg(feature = "authors")]
    own_flags::intercept(&arguments, colors, authors::run);
    #[cfg(feature = "proofs")]
    own_flags::intercept(&arguments, colors, ravel_proof_command::run);
    if let Some((options, output)) = command_line::comparison(&arguments, colors) {
        compare::run(&options, &output);
    }
    if let Some((options, colors)) = command_line::tutorial(&arguments, colors) {
        tutorial::run(&options, colors);
    }
    let variable = |name: &str| std::env::var_os(name).map(|value| value.to_string_lossy().into());
    match command_line::parse_in(&variable, &arguments, colors, fresh_seed) {
        Invocation::Reply(exit) => console::exit(&exit.stdout, &exit.stderr, exit.code),
        Invocation::Check { request, output, storage } => check::run(request, storage, output),
        Invocation::Watch { request, output } => watch::run(request, output),
        Invocation::Certify { request, path, output } => certificate::certify(request, path, output),
        Invocation::Prove { request, path, output } => certificate::prove(request, path, output),
        #[cfg(feature = "proofs")]
        Invocation::ProveAllSizes { request, path, output } => all_sizes::run(request, path, output),
        #[cfg(not(feature = "proofs"))]
        Invocation::ProveAllSizes { output, .. } => {
            let report = ravel_report::Report::error("usage", "this build of Ravel has no `--all-sizes`", None);
            let exit = output.report(&report, None);
            console::exit(&exit.stdout, &exit.stderr, exit.code)
        }
        Invocation::Induct { request, output } => inference::induct(request, output),
        Invocation::Typecheck { request, output } => inference::typecheck(request, output),
        Invocation::Verify { request, path, output } => certificate::verify(request, path, output),
        Invocation::Competition { request, circuit, output } => competition::run(request, circuit, output),
        Invocation::Examine { request, agenda, output } => contest::run(request, agenda, output),
        Invocation::Graph { request, output } => graph::run(request, output),
        Invocation::Pcal { request, flags, output } => pcal::run(request, flags, output),
    }
}
