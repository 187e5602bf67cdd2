//! `ravel tutorial`, with its answers on standard input.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use ravel_report::command_line::{Invocation, Surroundings, parse_for_npm};
use ravel_tutorial::LESSONS;

const LIGHT: &str = "ravel-tutorial/1-steps/Light.tla";

struct Home(PathBuf);

impl Home {
    fn new() -> Home {
        let name = format!("{}-{}", std::thread::current().name().unwrap(), std::process::id());
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        fs::create_dir_all(&path).unwrap();
        Home(path)
    }

    /// The exit code, and all of the output.
    fn run(&self, words: &str, answers: impl AsRef<[u8]>) -> (i32, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ravel"));
        command.arg("tutorial").args(words.split_whitespace()).current_dir(&self.0).env_remove("CLICOLOR_FORCE");
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(answers.as_ref()).unwrap();
        let output = child.wait_with_output().unwrap();
        (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    }

    fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.0.join(path).parent().unwrap()).unwrap();
        fs::write(self.0.join(path), text).unwrap();
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.0.join(path)).unwrap()
    }
}

impl Drop for Home {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}

#[track_caller]
fn assert_shows((code, output): (i32, String), expected_code: i32, parts: &[&str]) {
    assert_eq!(code, expected_code, "{output}");
    let mut rest = output.as_str();
    for part in parts {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("`{part}` is missing or too early in:\n{output}")).1;
    }
}

#[test]
fn a_learner_fails_gets_help_solves_and_resumes() {
    let home = Home::new();
    let help = ["Lesson 1 of 9", LIGHT, "violated: deadlock", "Not yet.", "Hint.", "+ Stop ==", "none of", "0 of 9"];
    assert_shows(home.run("", b"\nhint\nSolution\n\xff\n"), 0, &help);
    assert_eq!(home.read(LIGHT), LESSONS[0].files[0].1);

    home.write(LIGHT, LESSONS[0].solution[0].1);
    assert_shows(
        home.run("", "\n\nskip\nq\n"),
        0,
        &["holds", "Solved.", "Lesson 2 of", "Lesson 3 of", "1 of 9 solved"],
    );
    assert_eq!(home.read(LIGHT), LESSONS[0].solution[0].1);
    assert!(home.run("", "").1.starts_with("Lesson 3 of"));
    assert_shows(home.run("--list", ""), 0, &["1  States", "solved\n", "2  Inv", "3  Non", "next\n", "8  PlusCal\n"]);
}

#[test]
fn the_solutions_lead_to_the_end() {
    let home = Home::new();
    for (index, lesson) in LESSONS.iter().enumerate() {
        home.write(&format!("mine/{}-{}/{}", index + 1, lesson.name, lesson.solution[0].0), lesson.solution[0].1);
    }
    assert_shows(home.run("--folder ./mine/ 2", "\n".repeat(15)), 0, &["Lesson 9 of", "Solved.", "the last lesson"]);
    assert_shows(home.run("--folder mine", "\nq\n"), 0, &["Lesson 1 of", "9 of 9 solved"]);
    assert_shows(home.run("--folder mine 9", "\n"), 0, &["solved every lesson"]);
}

#[test]
fn the_text_is_wrapped_and_plain_unless_colour_is_asked_for() {
    let home = Home::new();
    let (_, output) = home.run("", "hint\nskip\n".repeat(LESSONS.len()));
    assert!(output.contains("Lesson 9 of") && !output.contains(['\x1b', '\u{a0}']) && !output.contains("**"));
    assert_eq!(output.lines().find(|line| line.chars().count() > 80), None);
    assert!(home.run("--color always", "").1.contains('\x1b'));
}

// Limit: A check in `ravel tutorial`
#[test]
fn a_broken_or_endless_spec_is_reported_and_the_lesson_goes_on() {
    let home = Home::new();
    home.write(LIGHT, &LESSONS[0].files[0].1.replace("Go \\/ Slow", "Go \\/ Slwo"));
    assert_shows(home.run("", "\nhint\n"), 0, &["Slwo", "Not yet. There is an error in line 9", "Hint."]);
    home.write(
        LIGHT,
        "---- MODULE Light ----\nEXTENDS Naturals VARIABLE light\nInit == light = 0\nNext == light' = light + 1\n\
         IsColour == TRUE\n====",
    );
    assert_shows(home.run("", "\nhint\n"), 0, &["unknown", "limit of 100000 states", "Not yet.", "Hint."]);
}

#[test]
fn mistakes_on_the_command_line_write_nothing() {
    let home = Home::new();
    assert_shows(home.run("10", ""), 2, &["there is no lesson 10", "from 1 to 9"]);
    assert_shows(home.run("0", ""), 2, &["there is no lesson 0"]);
    assert_shows(home.run("--list", ""), 0, &["next"]);
    assert_eq!(fs::read_dir(&home.0).unwrap().count(), 0);
    home.write("taken", "a file");
    assert_shows(home.run("--folder taken", ""), 2, &["cannot write taken/1-steps"]);
}

#[test]
fn a_shell_without_the_tutorial_points_to_those_that_have_it() {
    let invocation = parse_for_npm(&["tutorial".into()], &Surroundings::default());
    let Invocation::Reply(exit) = invocation else { panic!("{invocation:?}") };
    assert_shows((exit.code.into(), exit.stderr), 2, &["native ravel binary", "playground"]);
}
