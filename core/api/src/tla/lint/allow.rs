//! Comments that allow a finding: `ravel: allow(CODE)` for one line, and `ravel: allow-file(CODE)` for a file.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use ravel_base::{Diagnostic, Sources};

pub fn remove_allowed(found: &mut Vec<Diagnostic>, sources: &Sources) {
    let (mut in_file, mut on_line) = (BTreeMap::new(), BTreeMap::new());
    found.retain(|finding| {
        let Some(span) = finding.span else { return true };
        let (source, code) = (&sources[span.file], finding.code);
        let line = source.position(span.start).line;
        let allows = || {
            // A comment after other text is about its own line only.
            let above =
                Some(source.line(line - 1).trim_start()).filter(|it| it.starts_with("\\*") || it.starts_with("(*"));
            above.into_iter().chain([source.line(line)]).any(|text| lists(text, "ravel: allow(", code))
        };
        !(*in_file.entry((span.file, code)).or_insert_with(|| lists(&source.text, "ravel: allow-file(", code))
            || *on_line.entry((span.file, line, code)).or_insert_with(allows))
    });
}

fn lists(text: &str, opening: &str, code: &str) -> bool {
    let mut lists = text.split(opening).skip(1).filter_map(|rest| rest.split_once(')'));
    lists.any(|(codes, _)| codes.split(',').any(|listed| listed.trim() == code))
}
