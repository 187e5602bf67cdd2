//! The `\* domain:` comments, which say what real work a step stands for.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::{Sources, Span};

use super::flow::{Process, Step};

pub struct Work {
    pub task: String,
    /// What follows `[tool:`.
    pub tag: Option<String>,
    pub span: Span,
}

/// By the start of their step's label.
pub struct Comments(BTreeMap<u32, Vec<Work>>);

impl Comments {
    /// A comment belongs to the last label before it. After a `}`, that is again the last one before the `{`.
    pub fn read(sources: &Sources, algorithm: Span, processes: &[Process]) -> Comments {
        let labels = processes.iter().flat_map(|process| &process.steps).map(|step| step.label.name.span.start);
        let mut found: BTreeMap<_, Vec<_>> = labels.map(|start| (start, Vec::new())).collect();
        let text = &sources[algorithm.file].text;
        let (mut at, mut depth, mut owner, mut outer) = (algorithm.start as usize, 1, None, Vec::new());
        while at < text.len() && depth > 0 {
            owner = if found.contains_key(&(at as u32)) { Some(at as u32) } else { owner };
            let rest = &text.as_bytes()[at..];
            let until = |end: fn(&[u8]) -> bool| 1 + rest.windows(2).position(end).unwrap_or(rest.len() - 1);
            at += match rest {
                [b'(', b'*', ..] | [b'*', b')', ..] => {
                    depth += if rest[0] == b'(' { 1 } else { -1 };
                    2
                }
                [b'"', ..] if depth == 1 => 1 + until(|pair| pair[1] == b'\n' || (pair[1] == b'"' && pair[0] != b'\\')),
                [b'\\', b'*', ..] if depth == 1 => {
                    let end = at + until(|pair| pair[1] == b'\n');
                    let work = work(&text[at + 2..end], Span { start: at as u32, end: end as u32, ..algorithm });
                    owner
                        .and_then(|owner| found.get_mut(&owner))
                        .into_iter()
                        .zip(work)
                        .for_each(|(all, it)| all.push(it));
                    end - at
                }
                [b'{', ..] if depth == 1 => {
                    outer.push(owner);
                    1
                }
                // A comment after the brace, on its line, is still about what stands before it.
                [b'}', after @ ..] if depth == 1 => {
                    let restored = outer.pop().flatten();
                    let next = after.iter().find(|byte| !b" ;".contains(byte));
                    owner = if next == Some(&b'\\') { owner } else { restored };
                    1
                }
                _ => 1,
            };
        }
        Comments(found)
    }

    pub fn at(&self, step: &Step) -> &[Work] {
        self.0.get(&step.label.name.span.start).map_or(&[], Vec::as_slice)
    }
}

fn work(comment: &str, span: Span) -> Option<Work> {
    let prose = comment.trim().strip_prefix("domain:")?;
    let (task, tag) = prose.split_once("[tool:").map_or((prose, None), |(task, tag)| (task, Some(tag.into())));
    Some(Work { task: task.trim().into(), tag, span })
}
