//! Nothing false is proved, and nothing valid is called false. These need a real z3, which `./dev` installs.

mod counterexamples;
mod finite;
mod library;
mod mutations;

use std::collections::HashMap;
use std::io::Write;
use std::process::{Command, Stdio};

use ravel_base::{MemoryHost, Sources};
use ravel_tla_proof::{Answer, Checker, Development, Query, Search, Solver, Standing};
use ravel_tla_resolve::Input;

/// What z3 may spend on a query, in its own counted units, so that a busy machine changes no answer.
const EFFORT: u32 = 150_000;

fn spec(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/soundness/specs/{name}.tla", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// The first file is the root.
fn load(files: &[(&str, &str)]) -> (Development, Sources) {
    let (mut sources, mut errors) = (Sources::default(), Vec::new());
    let input = Input { spec: files[0].0, ..Input::default() };
    let development = ravel_tla_proof::load(&MemoryHost::new(files), &mut sources, &input, &mut errors);
    let errors: Vec<_> =
        errors.iter().map(|it| (it.span.map(|span| sources.position(span).line), &it.message)).collect();
    (development.unwrap_or_else(|| panic!("{errors:?}")), sources)
}

fn on_a_large_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(32 << 20).spawn(test).unwrap().join().unwrap();
}

/// z3, with its answers so far.
#[derive(Default)]
struct Prover(HashMap<(String, bool), Answer>);

impl Prover {
    fn ask(&mut self, query: &Query) -> Answer {
        let run = || {
            let mut command = Command::new("z3");
            command.args(Solver::Z3.arguments(query.search, 60.0)).arg(format!("rlimit={EFFORT}"));
            let mut z3 = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("z3");
            z3.stdin.take().unwrap().write_all(query.text.as_bytes()).unwrap();
            let output = String::from_utf8(z3.wait_with_output().unwrap().stdout).unwrap();
            let answer = Answer::read(&output, output.contains("resource limit") || output.contains("canceled"));
            assert!(!matches!(answer, Answer::Unavailable(_)), "{output}");
            answer
        };
        self.0.entry((query.text.clone(), query.search == Search::Guessing)).or_insert_with(run).clone()
    }

    /// Whether every theorem of the root is proved. Stops at the first obligation that has failed its last attempt.
    fn proves(&mut self, development: &Development) -> bool {
        let mut checker = Checker::new(development, |_| true);
        while let Some(query) = checker.next_query() {
            let answer = self.ask(&query);
            if answer != Answer::Proved && query.search == Search::Guessing {
                checker.retain(|_| false);
            }
            checker.answer(&query, answer);
        }
        assert!(!checker.wanted().is_empty());
        checker.standings().iter().all(Standing::is_proved)
    }
}
