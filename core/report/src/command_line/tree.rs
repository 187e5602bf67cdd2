//! All the commands of one program as one tree, from which come parsing, help and completions.

use clap::{Arg, ColorChoice, Command, Subcommand, ValueHint, value_parser};

use super::commands::Shared;

/// For a command that judges nothing, and so lists none of its own.
const PLAIN_EXIT_CODES: &str = "\
Exit codes:
  0  it is done
  2  the command line or an input is at fault
  3  a limit was reached, or the command was interrupted";

/// `columns` is the width of the terminal that help goes to.
pub(super) fn tree<Own: Subcommand>(columns: Option<u16>) -> Command {
    grow(Own::augment_subcommands, columns)
}

/// Enough to parse a line that starts with a shared command. Building the rest would slow every small check.
pub(super) fn shared(columns: Option<u16>) -> Command {
    grow(|root| root, columns)
}

fn grow(add_own: fn(Command) -> Command, columns: Option<u16>) -> Command {
    let color = Arg::new("color")
        .long("color")
        .alias("colour")
        .global(true)
        .value_name("WHEN")
        .value_parser(value_parser!(ColorChoice))
        .default_value("auto")
        .help("When to use colour")
        .help_heading("Output")
        .display_order(900);
    let root = Command::new("ravel").bin_name("ravel").version(env!("CARGO_PKG_VERSION")).arg(color);
    add_own(Shared::augment_subcommands(root))
        .about("Ravel checks TLA+ and PlusCal specs, Petri nets and hardware designs.")
        .subcommand_required(true)
        .term_width(columns.filter(|&columns| columns > 0).map_or(80, |columns| columns.min(120).into()))
        .mut_subcommands(conform)
}

/// Adds what is the same for every command.
fn conform(command: Command) -> Command {
    if command.has_subcommands() {
        return command.mut_subcommands(conform);
    }
    let after_help = match command.get_after_help().map(ToString::to_string) {
        Some(own) if own.contains("Exit codes:") => own,
        Some(own) => format!("{own}\n\n{PLAIN_EXIT_CODES}"),
        None => PLAIN_EXIT_CODES.into(),
    };
    command.after_help(after_help).mut_args(by_value_name)
}

fn by_value_name(argument: Arg) -> Arg {
    match argument.get_value_names().and_then(<[_]>::first).map(|name| name.as_str()) {
        // So that `--timeout -1` is a bad value, and not an unknown flag.
        Some("N" | "SECONDS" | "SIZE") => argument.allow_negative_numbers(true).value_hint(ValueHint::Other),
        Some("FILE" | "CERT") => argument.value_hint(ValueHint::FilePath),
        Some("DIR") if !argument.is_positional() => argument.value_hint(ValueHint::DirPath),
        _ => argument,
    }
}

/// The commands that `words` go through, from the root to the one that they run or ask about.
pub(super) fn path<'a>(root: &'a Command, words: &[String]) -> Vec<&'a Command> {
    let (mut path, mut words) = (vec![root], words.iter());
    while let Some((last, word)) = path.last().filter(|last| last.has_subcommands()).zip(words.next()) {
        match last.find_subcommand(word) {
            Some(command) => path.push(command),
            None if word == "--color" || word == "--colour" => drop(words.next()),
            None if word == "help" || word.starts_with("--col") => {}
            None => break,
        }
    }
    path
}

/// As it is typed, such as `ravel ledger add`.
pub(super) fn spelling(path: &[&Command]) -> String {
    path.iter().map(|command| command.get_name()).collect::<Vec<_>>().join(" ")
}
