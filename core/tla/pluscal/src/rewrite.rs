//! Translates a file in place, as `pcal.trans` does.

use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use ravel_base::{Diagnostic, FileId, Phase, Sources, Span, pasted};

use crate::options::Options;
use crate::{Fallible, fail, locate, parser, translate};

/// The translator owns what stands before this line of a configuration.
const CONFIG_DIVIDER: &str = "\\* Add statements after this line.";

#[derive(Clone, Debug)]
pub struct Rewritten {
    /// The whole new file, with `\n` as its line ending.
    pub text: String,
    /// The `.cfg` file to write. Absent with `-nocfg`.
    pub config: Option<String>,
    pub warnings: Vec<Diagnostic>,
}

/// `flags` are those of `pcal.trans`, without the file's name. `old_config` is the text of the `.cfg` file, if any.
pub fn rewrite(
    sources: &Sources,
    file: FileId,
    flags: &[String],
    old_config: Option<&str>,
) -> Result<Rewritten, Vec<Diagnostic>> {
    let (old, mut warnings) = (&sources[file].text, Vec::new());
    let mut options = Options::from_flags(flags).map_err(|error| vec![*error])?;
    options.read_file(old, file, &mut warnings);
    let (keyword, before, after) = surroundings(sources, file).map_err(|error| vec![*error])?;
    let translation = translate(sources, keyword, &options).map_err(|errors| [warnings.clone(), errors].concat())?;
    for label in translation.added_labels.iter().filter(|_| options.report_labels) {
        let message = format!("the label `{}` was added here", label.text);
        let warning = Diagnostic::warning(Phase::Syntax, "added-label", label.span, message);
        warnings.push(warning.hint("write a label of your own to choose its name"));
    }
    let config = options.config.then(|| config(old_config.unwrap_or(""), options.termination, translation.has_default));
    let text = format!("{before}{}{after}", translation.output.text);
    if !reads_alike(&text, (old.len(), keyword), &before, &after) {
        let message = "a copy of this algorithm's expressions would change where its module or its translation ends";
        let hint = "keep `----`, `====` and the words of the translation's markers out of its expressions";
        return fail("misplaced-translation", keyword, message, hint).map_err(|error| vec![*error]);
    }
    Ok(Rewritten { text, config, warnings })
}

/// Whether translating the new text would take the same algorithm, and replace just the translation.
fn reads_alike(text: &str, (old_length, old): (usize, Span), before: &str, after: &str) -> bool {
    let mut sources = Sources::default();
    let file = sources.add("", text.as_bytes());
    surroundings(&sources, file).is_ok_and(|(new, new_before, new_after)| {
        // The algorithm may stand on either side of its translation.
        let is_same = new.start == old.start || text.len() - new.start as usize == old_length - old.start as usize;
        is_same && new_before == before && new_after == after
    })
}

/// The algorithm's keyword, and the text that comes before and after its translation.
pub fn surroundings(sources: &Sources, file: FileId) -> Fallible<(Span, String, String)> {
    let text = &*sources[file].text;
    let Some(locate::Found { keyword, .. }) = locate::algorithm(text, file) else {
        let hint = "write one in a comment, as in `(* --algorithm Name ... *)`";
        // A word processor makes one dash of the two.
        let line = text.lines().find(|line| line.contains("algorithm")).or(text.lines().next()).unwrap_or_default();
        let message = format!("this file holds no PlusCal algorithm{}", pasted::remark(line));
        let start = if line.is_empty() { 0 } else { line.as_ptr().addr() - text.as_ptr().addr() };
        return fail("no-algorithm", locate::span(file, start..start), message, hint);
    };
    // The caller reports an algorithm's own errors.
    let algorithm_end = parser::parse(sources, keyword).map_or(keyword.end, |algorithm| algorithm.end) as usize;
    if let Some(markers) = locate::markers(text, file)? {
        if markers.between().start < algorithm_end && (keyword.start as usize) < markers.between().end {
            let message = "the algorithm stands where its translation would overwrite it";
            return fail("misplaced-translation", keyword, message, "move the `BEGIN TRANSLATION` line below it");
        }
        let before = format!("{}{}\n", &text[..markers.begin.start], without_checksums(&text[markers.begin.clone()]));
        return Ok((keyword, before, text[markers.end.start..].into()));
    }
    let close = locate::after_comment(text, keyword)?;
    if close <= algorithm_end {
        let message = "this ends the comment around the algorithm, before the algorithm's end";
        let hint = "`*)` counts even in a string or after `\\*`, so write it as `* )`";
        return fail("misplaced-translation", locate::span(file, close - 2..close), message, hint);
    }
    let end = locate::line_end(text, close);
    let rest = text[close..end].trim();
    if !rest.is_empty() && !rest.starts_with("\\*") {
        let message = "the translation belongs right after the algorithm's comment, where this text stands";
        return fail("misplaced-translation", locate::span(file, close..end), message, "move it to a line of its own");
    }
    Ok((keyword, format!("{}\n\\* BEGIN TRANSLATION\n", &text[..end]), format!("\\* END TRANSLATION{}", &text[end..])))
}

/// Old checksums would make the TLA+ tools warn, and a line without any is fine by them.
fn without_checksums(line: &str) -> String {
    match (line.find('('), line.rfind(')')) {
        (Some(open), Some(close))
            if open < close && line.contains('"') && line.to_ascii_lowercase().contains("ksum(") =>
        {
            format!("{}{}", line[..open].trim_end(), &line[close + 1..])
        }
        _ => line.into(),
    }
}

fn config(old: &str, termination: bool, has_default: bool) -> String {
    let lines: Vec<_> = old.lines().collect();
    let kept = match lines.iter().position(|line| line.contains(CONFIG_DIVIDER)) {
        Some(divider) => lines[divider..].into(),
        None => [&[CONFIG_DIVIDER], &lines[..]].concat(),
    };
    let code = kept.iter().map(|line| line.split_once("\\*").map_or(*line, |(code, _)| code));
    let has = |word: &str| code.clone().flat_map(|line| line.split([' ', '\t', '=', '<'])).any(|it| it == word);
    let own = [
        (!has("SPECIFICATION") && !has("INIT"), "SPECIFICATION Spec"),
        (termination, "PROPERTY Termination"),
        (has_default && !has("defaultInitValue"), "CONSTANT defaultInitValue = defaultInitValue"),
    ];
    let own = own.into_iter().filter_map(|(wanted, line)| wanted.then_some(line));
    own.chain(kept.iter().copied()).flat_map(|line| [line, "\n"]).collect()
}
