//! Words a mistake on the command line as a message and a hint, with a guess at what was meant.

use clap::Command;
use clap::error::{ContextKind, ContextValue, ErrorKind};

use super::tree::spelling;

/// What other tools call a job.
const SYNONYMS: [(&[&str], &str); 5] = [
    (&["run", "test", "verify", "model-check"], "check"),
    (&["new"], "init"),
    (&["translate", "pluscal"], "pcal"),
    (&["sany"], "parse"),
    (&["version"], "--version"),
];

/// `path` is that of `words`.
pub(super) fn describe(error: &clap::Error, path: &[&Command], words: &[String]) -> (String, String) {
    let (name, context) = (spelling(path), |kind| error.get(kind).map(ToString::to_string).unwrap_or_default());
    let (argument, value) = (context(ContextKind::InvalidArg), context(ContextKind::InvalidValue));
    let (message, guess) = match error.kind() {
        ErrorKind::InvalidSubcommand => {
            let word = context(ContextKind::InvalidSubcommand);
            let similar = || similar(error, ContextKind::SuggestedSubcommand).map(|it| format!("{name} {it}"));
            let meant = command_meant(&word, path).or_else(similar);
            (format!("`{name}` has no command `{word}`"), meant.map(|meant| format!("did you mean `{meant}`?")))
        }
        ErrorKind::UnknownArgument if argument.starts_with('-') => {
            // clap reads `-workers` as `-w` and more.
            let whole = words.iter().find(|word| argument.len() == 2 && word.starts_with(&argument));
            let flag = whole.unwrap_or(&argument);
            (
                format!("`{name}` has no flag `{flag}`"),
                flag_meant(flag, path, similar(error, ContextKind::SuggestedArg)),
            )
        }
        ErrorKind::UnknownArgument => {
            let is_config =
                ravel_base::path::is_config(&argument) && path.last().is_some_and(|it| has_flag(it, "config"));
            let hint = match usage(error) {
                _ if is_config => format!("write `--config {argument}`"),
                usage if usage.contains("EXPR>") || usage.contains("REQUIREMENT") => {
                    usage + ", with the text in quotes"
                }
                usage => usage,
            };
            (format!("`{name}` does not expect `{argument}`"), Some(hint))
        }
        ErrorKind::MissingRequiredArgument => (format!("`{name}` needs {argument}"), Some(usage(error))),
        ErrorKind::InvalidValue if argument.starts_with("--output") && value.contains('.') => {
            (own_words(error), Some(format!("--output chooses a form; `> {value}` saves the report")))
        }
        _ => (own_words(error), None),
    };
    (message, guess.unwrap_or_else(|| format!("see `{name} --help`")))
}

/// The first paragraph of clap's message, on one line.
fn own_words(error: &clap::Error) -> String {
    let text = error.render().to_string();
    let lines = text.trim_start_matches("error: ").lines().take_while(|line| !line.is_empty());
    lines.map(str::trim).collect::<Vec<_>>().join(" ")
}

fn usage(error: &clap::Error) -> String {
    let usage = error.get(ContextKind::Usage).map(ToString::to_string).unwrap_or_default();
    format!("write `{}`", usage.trim_start_matches("Usage: ").trim())
}

/// The closest of clap's suggestions, which is its last.
fn similar(error: &clap::Error, kind: ContextKind) -> Option<String> {
    match error.get(kind)? {
        ContextValue::Strings(names) => names.last().cloned(),
        name => Some(name.to_string()),
    }
}

fn command_meant(word: &str, path: &[&Command]) -> Option<String> {
    let (name, last) = (spelling(path), path.last()?);
    if word.contains('.') && last.find_subcommand("check")?.get_positionals().next().is_some() {
        return Some(format!("{name} check {word}"));
    }
    let synonym = SYNONYMS.iter().find(|(synonyms, _)| path.len() == 1 && synonyms.contains(&word));
    let group = last.get_subcommands().find(|group| group.find_subcommand(word).is_some());
    let inner = group.map(|group| format!("{} {word}", group.get_name()));
    Some(format!("{name} {}", synonym.map(|(_, command)| command.to_string()).or(inner)?))
}

fn flag_meant(flag: &str, path: &[&Command], similar: Option<String>) -> Option<String> {
    let (root, last, bare) = (path.first()?, path.last()?, flag.trim_start_matches('-'));
    let owners = |group: &Command| -> Vec<String> {
        group.get_subcommands().filter(|it| has_flag(it, bare)).map(|it| format!("`{}`", it.get_name())).collect()
    };
    let is_tlc_flag = !flag.starts_with("--") && crate::tlc::HELP.split([' ', '\n', ',']).any(|word| word == flag);
    Some(match similar {
        _ if has_flag(last, bare) => format!("did you mean `--{bare}`?"),
        _ if flag == "-v" => "did you mean `ravel --version`?".into(),
        _ if flag == "-o" && has_flag(last, "out") => "did you mean `--out`?".into(),
        _ if is_tlc_flag => "that is a flag of TLC, which `ravel tlc` takes".into(),
        _ if !owners(last).is_empty() => "write it after the name of the command".into(),
        // `--no-X` is like `--X`, and the opposite of it.
        Some(similar) if similar.starts_with("--no-") == flag.starts_with("--no-") => {
            format!("did you mean `{similar}`?")
        }
        _ if !owners(root).is_empty() => format!("it is a flag of {}", owners(root).join(", ")),
        _ => return None,
    })
}

fn has_flag(command: &Command, name: &str) -> bool {
    command.get_arguments().any(|argument| argument.get_long() == Some(name) && !argument.is_hide_set())
}
