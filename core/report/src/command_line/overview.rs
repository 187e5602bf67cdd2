//! `ravel --help` and `ravel help`: the commands of a tree, grouped by job.

use anstyle::Style;
use clap::Command;

/// Every command that any build has. A tree's command that is not here is shown under `OTHER`, which a test forbids.
const JOBS: [(&str, &[&str]); 7] = [
    ("Find bugs", &["check", "simulate", "explain", "graph"]),
    ("Prove", &["prove", "induct", "typecheck", "proof"]),
    ("Keep evidence", &["certify", "cert-check", "ledger"]),
    ("Write specs", &["init", "parse", "lint", "eval", "repl", "pcal", "codegen", "docs"]),
    ("Verify AI agents", &["guard", "protocol", "repair", "mcp", "doctor"]),
    ("Match other tools", &["tlc", "compare", "mcc", "aiger", "btor2"]),
    ("Learn and set up", &["tutorial", "lsp", "completions"]),
];
const OTHER: &str = "Other";

const FIRST_STEPS: [(&str, &str, &str); 3] = [
    ("tutorial", "", "learn TLA+ in short lessons"),
    ("init", "Spec", "write a small spec to start from"),
    ("check", "Spec.tla", "explore all its states, and show any counterexample"),
];

const SHARED_FLAGS: &str = "  --output json, --timeout <SECONDS>, --workers <N>, --color <WHEN>, --version";

const WIDTH: usize = 80;

/// Which of the two programs called `ravel` is running.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edition {
    Native,
    Npm,
}

/// Where a command is that this program lacks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Elsewhere {
    NativeBinary,
    FullBuild,
    NpmPackage,
}

impl Edition {
    /// For the name of a command that the tree lacks.
    pub(super) fn elsewhere(self, name: &str) -> Option<Elsewhere> {
        known().any(|known| known == name).then_some(match (self, name) {
            (Edition::Npm, _) => Elsewhere::NativeBinary,
            (Edition::Native, "docs") => Elsewhere::NpmPackage,
            (Edition::Native, _) => Elsewhere::FullBuild,
        })
    }
}

pub(super) fn known() -> impl Iterator<Item = &'static str> {
    JOBS.iter().flat_map(|(_, names)| names.iter().copied())
}

pub(super) struct Overview<'a> {
    pub tree: &'a Command,
    pub edition: Edition,
    pub color: bool,
}

impl Overview<'_> {
    /// Fits a screen of 80 by 24.
    pub fn brief(&self) -> String {
        let mut text = self.opening() + &self.heading("Start here:");
        for (name, argument, what) in FIRST_STEPS.iter().filter(|step| self.tree.find_subcommand(step.0).is_some()) {
            text += &format!("  {} {what}\n", self.bold(&format!("{:21}", format!("ravel {name} {argument}"))));
        }
        text += &self.heading("Commands:");
        for (job, commands) in self.jobs() {
            let names: Vec<_> = commands.iter().map(|command| self.bold(command.get_name())).collect();
            text += &format!("  {job:21} {}\n", names.join(", "));
        }
        text + &self.absent()
            + &self.heading("Common flags:")
            + SHARED_FLAGS
            + "\nExit codes: 0 holds or done, 1 violated, 2 error in the input, 3 unknown.\n"
            + "`ravel help` says what each command does, and `ravel help COMMAND` how.\n"
    }

    /// With a line for each command.
    pub fn full(&self) -> String {
        let mut text = self.opening();
        for (job, commands) in self.jobs() {
            text += &self.heading(&format!("{job}:"));
            for command in commands {
                let about = command.get_about().map(ToString::to_string).unwrap_or_default();
                text += &format!("  {} {about}\n", self.bold(&format!("{:12}", command.get_name())));
            }
        }
        text + "\n" + &self.absent() + "`ravel help COMMAND` gives a command's flags and exit codes.\n"
    }

    fn opening(&self) -> String {
        format!("{}\nUsage: ravel [OPTIONS] <COMMAND>\n", self.tree.get_about().cloned().unwrap_or_default())
    }

    fn jobs(&self) -> impl Iterator<Item = (&'static str, Vec<&Command>)> {
        let present = |names: &[&str]| names.iter().filter_map(|name| self.tree.find_subcommand(name)).collect();
        let other = self.tree.get_subcommands().filter(|command| known().all(|name| name != command.get_name()));
        let jobs = JOBS.map(|(job, names)| (job, present(names))).into_iter().chain([(OTHER, other.collect())]);
        jobs.filter(|(_, commands): &(_, Vec<_>)| !commands.is_empty())
    }

    /// Says where the commands are that this program lacks.
    fn absent(&self) -> String {
        let places = [
            (Elsewhere::NativeBinary, "In the native binary"),
            (Elsewhere::FullBuild, "In a full build"),
            (Elsewhere::NpmPackage, "In the npm package"),
        ];
        let mut text = String::new();
        for (place, label) in places {
            let absent = known().filter(|name| self.tree.find_subcommand(name).is_none());
            let mut line = format!("  {label:21}");
            for name in absent.filter(|name| self.edition.elsewhere(name) == Some(place)) {
                if line.len() + name.len() + 2 > WIDTH {
                    text += &(line + "\n");
                    line = format!("  {:21}", "");
                }
                line += &format!(" {name},");
            }
            text.extend(line.strip_suffix(',').map(|line| format!("{line}\n")));
        }
        text
    }

    fn heading(&self, text: &str) -> String {
        format!("\n{}\n", self.paint(Style::new().bold().underline(), text))
    }

    fn bold(&self, text: &str) -> String {
        self.paint(Style::new().bold(), text)
    }

    fn paint(&self, style: Style, text: &str) -> String {
        if self.color { format!("{style}{text}{style:#}") } else { text.into() }
    }
}
