//! Finds an SMT solver, and asks it.

use std::process::Command;
use std::time::Instant;

use ravel_tla_proof::{Answer, Query, Solver};

use crate::process::{self, Finished};

/// How long a solver may overrun its own limit before it is killed.
const GRACE_SECONDS: f64 = 0.5;

/// How long a program gets to say its version.
const VERSION_SECONDS: f64 = 20.0;

const INSTALL: &str = "install z3 with `apt install z3`, `brew install z3` or `conda install -c conda-forge z3-solver`";

pub struct Program {
    pub solver: Solver,
    /// A path, or a name to look for on the PATH.
    pub path: String,
    pub version: String,
}

impl Program {
    /// The one that was chosen, or z3, or cvc5. An error says what to do.
    pub fn find(choice: Option<&str>) -> Result<Self, String> {
        match choice {
            Some(path) => Self::identify(path).map_err(|why| format!("the solver `{path}` {why}; {INSTALL}")),
            None => Self::identify("z3")
                .or_else(|_| Self::identify("cvc5"))
                .map_err(|_| format!("neither z3 nor cvc5 is on the PATH; {INSTALL}")),
        }
    }

    fn identify(path: &str) -> Result<Self, String> {
        let line = version_line(path)?;
        let names = |solver: &Solver| line.split(' ').any(|word| word.eq_ignore_ascii_case(solver.name()));
        let version =
            line.split(' ').find(|word| word.starts_with(|it: char| it.is_ascii_digit()) && word.contains('.'));
        match [Solver::Z3, Solver::Cvc5].into_iter().find(names).zip(version) {
            Some((solver, version)) => Ok(Self { solver, path: path.into(), version: version.into() }),
            None => Err("is neither z3 nor cvc5, to judge by its `--version`".into()),
        }
    }

    pub fn ask(&self, query: &Query, seconds: f64, stop: &dyn Fn() -> bool) -> Answer {
        let (mut command, start) = (Command::new(&self.path), Instant::now());
        command.args(self.solver.arguments(query.search, seconds));
        let finished = process::run(&mut command, &query.text, seconds + GRACE_SECONDS, stop);
        // Its own clock may run out a little before this one.
        let is_late = start.elapsed().as_secs_f64() >= seconds * 0.9;
        match finished {
            Err(error) => Answer::Unavailable(format!("the solver cannot start: {}", error.kind())),
            Ok(Finished { killed: true, .. }) => Answer::TimedOut,
            Ok(Finished { code: Some(0), stdout, .. }) => Answer::read(&stdout, is_late),
            Ok(_) if is_late => Answer::TimedOut,
            Ok(Finished { stdout, stderr, .. }) => {
                let words = stderr.lines().chain(stdout.lines()).find(|line| !line.trim().is_empty());
                Answer::Unavailable(format!("the solver failed: {}", words.unwrap_or("it wrote nothing")))
            }
        }
    }
}

/// The first line that a program writes for `--version`. An error continues a sentence about the program.
pub(crate) fn version_line(path: &str) -> Result<String, String> {
    let finished = process::run(Command::new(path).arg("--version"), "", VERSION_SECONDS, &|| false);
    let finished = finished.map_err(|error| format!("cannot be started ({})", error.kind()))?;
    Ok(finished.stdout.trim().lines().next().unwrap_or_default().into())
}
