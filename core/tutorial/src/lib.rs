//! The lessons of the tutorial, for the playground and for `ravel tutorial`.
//!
//! A shell shows a [`Lesson`], lets the learner edit its files, checks each of its [`Trial`]s, and has it grade the
//! reports. A trial puts the lesson's own claims and configuration over the learner's module, so it does not help to
//! weaken a property or to edit the configuration.

#![no_std]

extern crate alloc;

mod grading;
mod lessons;

use alloc::collections::BTreeMap;
use alloc::string::String;

use grading::Criterion;
pub use lessons::LESSONS;

pub struct Lesson {
    /// One word, for a folder or an address.
    pub name: &'static str,
    pub title: &'static str,
    /// Markdown, as are the task and the hint.
    pub text: &'static str,
    pub task: &'static str,
    pub hint: &'static str,
    /// The name and the text of each file that the learner starts with. The root module is first.
    pub files: &'static [(&'static str, &'static str)],
    /// The same files, with the exercise done.
    pub solution: &'static [(&'static str, &'static str)],
    /// A module that extends the learner's, and defines what the criteria name.
    grader: &'static str,
    criteria: &'static [Criterion],
    praise: &'static str,
}

/// One check, with the configuration that lies beside its spec.
#[derive(Clone, Debug)]
pub struct Trial {
    pub spec: String,
    pub files: BTreeMap<String, String>,
}

/// For a lesson's own Markdown. HTML in it is passed through.
#[cfg(feature = "html")]
pub fn html(markdown: &str) -> String {
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, pulldown_cmark::Parser::new(markdown));
    html
}
