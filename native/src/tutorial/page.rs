//! What the tutorial shows. Each method ends its text with an empty line.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use ravel_machine::console;
use ravel_report::Report;
use ravel_report::text::{self, Terminal, escape_lines};
use ravel_tutorial::{LESSONS, Lesson};
use textwrap::{Options, WordSplitter};

use super::folder::Folder;

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const CODE: Style = AnsiColor::Cyan.on_default();
const GOOD: Style = AnsiColor::BrightGreen.on_default().bold();
const OPEN: Style = AnsiColor::Yellow.on_default().bold();

/// Longer lines of prose are hard to read.
const WIDEST: usize = 80;

/// Stands for a space at which no line may break.
const TIE: &str = "\u{a0}";

pub struct Page {
    pub color: bool,
}

impl Page {
    pub fn lesson(&self, index: usize, spec: &str) {
        let lesson = &LESSONS[index];
        let title = format!("Lesson {} of {}: {}", index + 1, LESSONS.len(), lesson.title);
        self.write(&format!("{}\n{}\n\n", self.paint(BOLD, &title), self.paint(DIM, &"─".repeat(width()))));
        self.markdown(lesson.text);
        self.section("Exercise", lesson.task);
        self.write(&format!("Edit {}\n\n", self.paint(BOLD, &escape_lines(spec))));
    }

    pub fn section(&self, title: &str, markdown: &str) {
        self.markdown(&format!("**{title}.** {markdown}"));
    }

    pub fn report(&self, report: &Report) {
        self.write(&(text::report(report, Terminal { color: self.color, columns: console::stdout_columns() }) + "\n"));
    }

    pub fn grade(&self, grade: &Result<&str, String>) {
        let text = match grade {
            Ok(praise) => format!("{} {praise}", self.paint(GOOD, "Solved.")),
            Err(complaint) => format!("{} {}", self.paint(OPEN, "Not yet."), escape_lines(complaint)),
        };
        self.write(&(fill(&text, "", "") + "\n\n"));
    }

    pub fn solution(&self, lesson: &Lesson) {
        self.section("Solution", "A `+` marks each line that is new or changed. Your file stays as it is.");
        for ((_, before), (_, after)) in lesson.files.iter().zip(lesson.solution).filter(|(a, b)| a != b) {
            let show = |line: &str| match before.lines().any(|old| old == line) {
                true => format!("  {line}").trim_end().to_owned() + "\n",
                false => self.paint(GOOD, &format!("+ {line}")) + "\n",
            };
            self.write(&(after.lines().map(show).collect::<String>() + "\n"));
        }
    }

    pub fn list(&self, folder: &Folder) {
        let widest = LESSONS.iter().map(|lesson| lesson.title.len()).max().unwrap_or(0);
        for (index, lesson) in LESSONS.iter().enumerate() {
            let solved = folder.solved.contains(&index).then(|| self.paint(GOOD, "solved"));
            let current = (folder.current == Some(index)).then(|| self.paint(OPEN, "next"));
            let marks = solved.into_iter().chain(current).collect::<Vec<_>>().join(", ");
            self.write(&(format!("{:3}  {:widest$}  {marks}", index + 1, lesson.title).trim_end().to_owned() + "\n"));
        }
        self.write("\n");
    }

    pub fn farewell(&self, folder: &Folder) {
        let (solved, path) = (folder.solved.len(), escape_lines(&folder.path));
        let text =
            format!("{solved} of {} solved. Your work is in {path}, and the next run resumes it.", LESSONS.len());
        self.write(&(fill(&text, "", "") + "\n"));
    }

    pub fn prompt(&self, choices: &str) {
        self.write(&format!("{}\n{} ", self.paint(DIM, &fill(choices, "", "")), self.paint(BOLD, ">")));
    }

    /// Paragraphs, plain lists, code and emphasis, which is all that lessons use.
    pub fn markdown(&self, markdown: &str) {
        let (mut page, mut block) = (String::new(), String::new());
        let mut style = Style::new();
        for event in Parser::new(markdown) {
            match event {
                Event::Text(text) => block += &self.paint(style, &text),
                Event::Code(code) if self.color => block += &self.paint(CODE, &code.replace(' ', TIE)),
                Event::Code(code) => block += &format!("`{}`", code.replace(' ', TIE)),
                Event::SoftBreak => block.push(' '),
                Event::Start(Tag::Strong) => style = BOLD,
                Event::Start(Tag::Emphasis) => style = Style::new().italic(),
                Event::End(TagEnd::Strong | TagEnd::Emphasis) => style = Style::new(),
                Event::End(TagEnd::List(_)) => page.push('\n'),
                Event::End(end) => {
                    let block = std::mem::take(&mut block);
                    page += &match end {
                        TagEnd::Item => fill(&block, "  - ", "    "),
                        TagEnd::CodeBlock => {
                            block.lines().map(|it| format!("    {}\n", self.paint(CODE, it))).collect()
                        }
                        _ => fill(&block, "", "") + "\n",
                    };
                    page.push('\n');
                }
                _ => {}
            }
        }
        self.write(&page);
    }

    /// A reader that has gone away is no reason to panic.
    pub fn write(&self, text: &str) {
        let _ = io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush());
    }

    fn paint(&self, style: Style, text: &str) -> String {
        if self.color { format!("{style}{text}{style:#}") } else { text.into() }
    }
}

fn width() -> usize {
    console::stdout_columns().filter(|&columns| columns > 0).map_or(WIDEST, usize::from).min(WIDEST)
}

fn fill(text: &str, first: &str, later: &str) -> String {
    let options = Options::new(width()).initial_indent(first).subsequent_indent(later);
    textwrap::fill(text, options.break_words(false).word_splitter(WordSplitter::NoHyphenation)).replace(TIE, " ")
}
