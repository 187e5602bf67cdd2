//! The `ravel` command. `ravel_report::command_line` says what the arguments ask for, and one module here does each job.

#[cfg(feature = "agents")]
mod agents;
#[cfg(feature = "proofs")]
mod all_sizes;
#[cfg(feature = "authors")]
mod authors;
mod certificate;
mod check;
mod commands;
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
mod pcal;
mod presenter;
mod tlc;
mod tutorial;
mod watch;

use std::hash::{BuildHasher, RandomState};

use ravel_machine::console;
use ravel_report::command_line::{self, Edition, Invocation, Parsed, Surroundings};

use crate::commands::Own;

fn main() {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let fresh_seed = RandomState::new().hash_one(()) as u32;
    if arguments.first().is_some_and(|command| command == "tlc") {
        tlc::run(&arguments[1..], fresh_seed);
    }
    let variable = |name: &str| std::env::var_os(name).map(|value| value.to_string_lossy().into());
    let (colors, columns) = (console::automatic_colors(), console::stdout_columns());
    let around = Surroundings { variable: &variable, colors, columns, fresh_seed };
    let invocation = match command_line::parse::<Own>(Edition::Native, &arguments, &around) {
        Parsed::Shared(invocation) => *invocation,
        Parsed::Own(command, colors) => Invocation::Reply(command.run(colors)),
    };
    match invocation {
        Invocation::Reply(exit) => console::exit(&exit.stdout, &exit.stderr, exit.code),
        Invocation::Check { request, output, storage } => check::run(request, storage, output),
        Invocation::Watch { request, output } => watch::run(request, output),
        Invocation::Certify { request, path, output } => certificate::certify(request, path, output),
        Invocation::Prove { request, path, output } => certificate::prove(request, path, output),
        #[cfg(feature = "proofs")]
        Invocation::ProveAllSizes { request, path, output } => all_sizes::run(request, path, output),
        #[cfg(not(feature = "proofs"))]
        Invocation::ProveAllSizes { output, .. } => {
            let hint = Some("build it with its default features");
            let exit = output.mistake("`--all-sizes` is not in this build of Ravel", hint);
            console::exit(&exit.stdout, &exit.stderr, exit.code)
        }
        Invocation::Induct { request, output } => inference::induct(request, output),
        Invocation::Typecheck { request, output } => inference::typecheck(request, output),
        Invocation::Verify { request, path, output } => certificate::verify(request, path, output),
        Invocation::Competition { request, circuit, output } => competition::run(request, circuit, output),
        Invocation::Examine { request, agenda, output } => contest::run(request, agenda, output),
        Invocation::Graph { request, output } => graph::run(request, output),
        Invocation::Pcal { request, flags, output } => pcal::run(request, flags, output),
        Invocation::Docs { .. } => unreachable!("only the npm package adds that command"),
    }
}
