//! Questions to the user, on standard error. Answers are lines of standard input, be it a terminal or not.

use std::io::{self, BufRead, Read};

use ravel_machine::console;

use crate::{Fallible, error};

const LINE_BYTES: u64 = 64 << 10;

pub fn ask(question: &str) -> Fallible<String> {
    console::print(question);
    let mut line = Vec::new();
    match io::stdin().lock().take(LINE_BYTES + 1).read_until(b'\n', &mut line) {
        Ok(length) if length as u64 > LINE_BYTES && !line.ends_with(b"\n") => {
            Err(error("task-too-large", format!("an answer has over {} KiB", LINE_BYTES >> 10), "shorten it"))
        }
        Ok(1..) => Ok(String::from_utf8_lossy(&line).trim().into()),
        _ => Err(error(
            "no-input",
            "standard input ended while a question was open",
            "give one line for each question and one for the plan, or pass --yes",
        )),
    }
}

pub enum Answer {
    Yes,
    No,
    Other(String),
}

/// An empty line approves nothing.
pub fn approve(question: &str) -> Fallible<Answer> {
    loop {
        let answer = ask(question)?;
        match &*answer.to_lowercase() {
            "" => {}
            "y" | "yes" => return Ok(Answer::Yes),
            "n" | "no" => return Ok(Answer::No),
            _ => return Ok(Answer::Other(answer)),
        }
    }
}
