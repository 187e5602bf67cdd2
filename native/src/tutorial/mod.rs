//! `ravel tutorial`: the lessons as a dialogue. The learner edits the files in an editor of their own.

mod checker;
mod folder;
mod page;

use std::io::{self, BufRead, IsTerminal};

use ravel_machine::console;
use ravel_report::command_line::{Colors, Output};
use ravel_report::{Report, Verdict};
use ravel_tutorial::LESSONS;

use checker::Checker;
use folder::{Folder, Unwritable};
use page::Page;

const CHOICES: &str = "Enter checks. Or type hint, solution, read, skip or quit.";

#[derive(clap::Args)]
pub struct Tutorial {
    /// The number of the lesson to start with [default: where you left off]
    lesson: Option<usize>,

    /// List the lessons, and which of them you have solved
    #[arg(long, conflicts_with = "lesson")]
    list: bool,

    /// Where your files and your progress are kept
    #[arg(long, value_name = "DIR", default_value = "ravel-tutorial")]
    folder: String,
}

pub fn run(options: &Tutorial, colors: Colors) -> ! {
    let output = Output::new(None, colors);
    let refuse = |report: Report| -> ! {
        let exit = output.report(&report, None);
        console::exit(&exit.stdout, &exit.stderr, exit.code)
    };
    let (folder, page) = (Folder::open(&options.folder), Page { color: colors.stdout });
    if options.list {
        page.list(&folder);
        console::exit("", "", 0);
    }
    let first = match options.lesson {
        None => folder.current,
        Some(number) if (1..=LESSONS.len()).contains(&number) => Some(number - 1),
        Some(number) => {
            let hint = format!("the lessons go from 1 to {}; `ravel tutorial --list` names them", LESSONS.len());
            refuse(Report::error("usage", format!("there is no lesson {number}"), Some(hint)))
        }
    };
    let checker = Checker::new().unwrap_or_else(|reason| refuse(Report::unknown(reason, Default::default())));
    match (Course { folder, page, checker }).follow(first) {
        Ok(()) => console::exit("", "", 0),
        Err(Unwritable { path, error }) => {
            console::exit("", &output.unwritable(&path, &error.kind().to_string()), Verdict::Error.exit_code())
        }
    }
}

struct Course {
    folder: Folder,
    page: Page,
    checker: Checker,
}

enum Outcome {
    Solved,
    Skipped,
    Quit,
}

impl Course {
    fn follow(&mut self, mut next: Option<usize>) -> Result<(), Unwritable> {
        while let Some(index) = next {
            self.folder.begin(index)?;
            let solved = match self.exercise(index) {
                Outcome::Solved => true,
                Outcome::Skipped => false,
                Outcome::Quit => return self.leave(),
            };
            self.folder.end(index, solved)?;
            next = Some(index + 1).filter(|&next| next < LESSONS.len());
            if solved && next.is_some() && !self.goes_on() {
                return self.leave();
            }
        }
        self.page.list(&self.folder);
        self.page.markdown(match self.folder.current {
            Some(_) => "That was the last lesson. The next run starts with the first that is still open.",
            None => "You have solved every lesson. `ravel check FILE` checks a spec of your own.",
        });
        Ok(())
    }

    fn exercise(&self, index: usize) -> Outcome {
        let (lesson, directory) = (&LESSONS[index], self.folder.directory(index));
        let spec = format!("{directory}/{}", lesson.files[0].0);
        self.page.lesson(index, &spec);
        loop {
            match self.ask(CHOICES).as_str() {
                "" => {
                    self.page.report(&self.checker.check(&spec));
                    let grade = self.checker.grade(lesson, &directory);
                    self.page.grade(&grade);
                    if grade.is_ok() {
                        return Outcome::Solved;
                    }
                }
                "h" | "hint" => self.page.section("Hint", lesson.hint),
                "solution" => self.page.solution(lesson),
                "r" | "read" => self.page.lesson(index, &spec),
                "skip" => return Outcome::Skipped,
                "q" | "quit" | "exit" => return Outcome::Quit,
                _ => self.page.markdown("That is none of the choices."),
            }
        }
    }

    fn goes_on(&self) -> bool {
        !matches!(self.ask("Enter goes on to the next lesson. Or type quit.").as_str(), "q" | "quit" | "exit")
    }

    fn leave(&self) -> Result<(), Unwritable> {
        self.page.farewell(&self.folder);
        Ok(())
    }

    /// The end of the input counts as `quit`.
    fn ask(&self, choices: &str) -> String {
        self.page.prompt(choices);
        let mut line = Vec::new();
        let ended = !matches!(io::stdin().lock().read_until(b'\n', &mut line), Ok(1..));
        // A terminal has echoed the learner's line break.
        self.page.write(if ended || !io::stdin().is_terminal() { "\n\n" } else { "\n" });
        if ended { "quit".into() } else { String::from_utf8_lossy(&line).trim().to_lowercase() }
    }
}
