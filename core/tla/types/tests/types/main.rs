//! Inference, from the text of a spec to types and conflicts.

mod conflicts;
mod inference;
mod limits;
mod soundness;

use ravel_base::{MemoryHost, Meter, Sources};
use ravel_tla_resolve::{Input, Model, VarId, load, load_queries};
use ravel_tla_types::{Types, infer};
use std::sync::Arc;

const EXTENDS: &str = "EXTENDS Integers, Sequences, FiniteSets, TLC, Bags, SequencesExt";
const CONSTANTS: &str = "CONSTANTS RM = {r1, r2} Val = {v1, v2} None = None";

struct Case {
    model: Model,
    sources: Sources,
    types: Types,
}

/// Without a configuration, the constants stay open.
fn read(body: &str, config: Option<&str>) -> (Model, Sources) {
    let text = format!("---- MODULE T ---- {EXTENDS} CONSTANTS RM, Val, None\n{body}\n====");
    let mut host = MemoryHost::new(&[("T.tla", &text)]);
    host.files.extend(config.map(|config| ("T.cfg".into(), format!("{CONSTANTS} {config}").into())));
    let (mut sources, mut errors, input) = (Sources::default(), Vec::new(), Input { spec: "T", ..Input::default() });
    let model = match config {
        Some(_) => load(&host, &mut sources, &input, &mut errors),
        None => load_queries(&host, &mut sources, &input, &[], &mut errors).map(|found| found.0),
    };
    (model.unwrap_or_else(|| panic!("{body:.2000}\n{errors:#?}")), sources)
}

fn meter() -> Arc<Meter> {
    Meter::new(Arc::new(MemoryHost::default()), None, None)
}

fn case(body: &str, config: Option<&str>) -> Case {
    let (model, sources) = read(body, config);
    Case { types: infer(&model, &sources, &meter()), model, sources }
}

/// A spec of the variables `x` and `y` that has `Init` and `Next`, and perhaps `Inv`.
fn system(body: &str) -> Case {
    let invariant = if body.contains(" Inv ==") { "INVARIANT Inv" } else { "" };
    case(&format!("VARIABLES x, y {body}"), Some(&format!("INIT Init NEXT Next {invariant}")))
}

/// `x` is the last line of `text`, and `y` never changes.
fn expression(text: &str) -> Case {
    let (definitions, value) = text.rsplit_once('\n').unwrap_or(("", text));
    system(&format!("{definitions} Init == y = 0 /\\ x = ({value}) Next == UNCHANGED <<x, y>>"))
}

impl Case {
    fn variable(&self, at: u32) -> String {
        self.types.variable(&self.model.spec, VarId(at)).to_string()
    }

    /// Each as `severity code: place <- note <- note`.
    fn conflicts(&self) -> String {
        let word = |it: &ravel_base::Diagnostic| {
            let spans = it.span.into_iter().chain(it.notes.iter().map(|note| note.span));
            let places: Vec<_> = spans.map(|span| self.sources.text(span)).collect();
            assert!(it.hint.is_some());
            format!("{} {}: {}", if it.is_error() { "error" } else { "warning" }, it.code, places.join(" <- "))
        };
        self.types.diagnostics.iter().map(word).collect::<Vec<_>>().join("; ")
    }
}

/// Fails with all the rows whose answer is not the one expected.
#[track_caller]
fn table(rows: &[(&str, &str)], answer: impl Fn(&str) -> String) {
    let wrong = rows.iter().map(|(text, expected)| (text, expected, answer(text))).filter(|row| *row.1 != row.2);
    let lines: Vec<_> =
        wrong.map(|(text, expected, found)| format!("{text}\n  is  {found}\n  not {expected}")).collect();
    assert!(lines.is_empty(), "\n{}", lines.join("\n"));
}
