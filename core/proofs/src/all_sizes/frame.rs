//! The file that a proof goes into: a task, whose regions are filled, or a new module that extends the spec.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use ravel_base::{Diagnostic, Host, Sources};
use ravel_tla_resolve::Input;
use sha2::{Digest, Sha256};

use super::reading::Module;

/// The start of the comment by which a file is known to be ours, and unedited. A checksum of the file follows.
const STAMP: &str = "\\* Written by `ravel prove --all-sizes`, which replaces it only if it is unedited: ";
const BLANK: &str = "0000000000000000";

pub fn load(host: &dyn Host, path: &str, library: &[String]) -> (Result<Module, Sources>, Vec<Diagnostic>) {
    let (mut sources, mut diagnostics) = (Sources::default(), Vec::new());
    let input = Input { spec: path, library, ..Input::default() };
    match ravel_tla_proof::load(host, &mut sources, &input, &mut diagnostics) {
        Some(development) => (Ok(Module { development, sources }), diagnostics),
        None => (Err(sources), diagnostics),
    }
}

pub struct Frame {
    /// Where the file is taken to be, which is beside the spec.
    pub path: String,
    /// The text before the new definitions, between them and the proof, and after the proof.
    parts: [String; 3],
    /// If not, the proof has to make its definitions itself.
    pub has_definitions: bool,
    is_crlf: bool,
}

/// The lines between the two markers.
fn region(text: &str, name: &str) -> Option<Range<usize>> {
    let line = |word: &str| {
        let (marker, mut start) = (format!("\\* {word} AGENT {name}"), 0);
        text.split_inclusive('\n').find_map(|line| {
            start += line.len();
            (line.trim() == marker).then_some(start - line.len()..start)
        })
    };
    Some(line("BEGIN")?.end..line("END")?.start).filter(|region| region.start <= region.end)
}

impl Frame {
    /// `None` if the text has no region for a proof. What the helpers' region has already stays.
    pub fn task(path: &str, text: &str) -> Option<Frame> {
        let proof = region(text, "PROOF")?;
        let helpers = region(text, "HELPERS").map(|it| it.end).filter(|&end| end <= proof.start);
        let cut = helpers.unwrap_or(proof.start);
        let parts = [&text[..cut], &text[cut..proof.start], &text[proof.end..]].map(String::from);
        let is_crlf = text[..proof.start].ends_with("\r\n");
        Some(Frame { path: path.into(), parts, has_definitions: helpers.is_some(), is_crlf })
    }

    /// `head` comes after the module's first line.
    pub fn module(folder: &str, name: &str, head: &str, theorem: &str) -> Frame {
        let parts = [format!("---- MODULE {name} ----\n{head}\n\n"), format!("\n{theorem}\n"), "====\n".into()];
        Frame { path: format!("{folder}{name}.tla"), parts, has_definitions: true, is_crlf: false }
    }

    /// The text, and the number of the proof's first line. Each argument is empty or ends a line.
    pub fn fill(&self, definitions: &str, proof: &str) -> (String, u32) {
        let own = |text: &str| if self.is_crlf { text.replace('\n', "\r\n") } else { text.into() };
        let [before, between, after] = &self.parts;
        let head = format!("{before}{}{between}", own(&format!("{STAMP}{BLANK}\n{definitions}")));
        let line = head.matches('\n').count() + head.matches('\r').count() - head.matches("\r\n").count() + 1;
        let mut text = format!("{head}{}{after}", own(proof));
        let at = before.len() + STAMP.len();
        text.replace_range(at..at + BLANK.len(), &checksum(&text));
        (text, line as u32)
    }
}

fn checksum(text: &str) -> String {
    format!("{:.*x}", BLANK.len(), Sha256::digest(text))
}

/// Whether nothing is lost if a file with this content is replaced.
pub fn is_replaceable(content: &[u8]) -> bool {
    let is_unedited = |text: &str| {
        let at = text.rfind(STAMP)? + STAMP.len();
        let stated = text.get(at..at + BLANK.len())?;
        Some(stated == checksum(&format!("{}{BLANK}{}", &text[..at], &text[at + BLANK.len()..])))
    };
    content.is_empty() || core::str::from_utf8(content).ok().and_then(is_unedited) == Some(true)
}
