//! What is checked directly points at the algorithm.

use ravel_base::FileId;
use ravel_tla_reference::Outcome;

use crate::support::{Loaded, module, rewritten};

const RELAY: &str = "--algorithm A { variable x = \"zebra\";
    macro pass(to) { x := to }
    procedure P(k) { inside: pass(\"yak\"); return }
    process (p \\in 1..1) variable t = [apple |-> 0]; {
      first: call P(1);
      second: assert t.apple = 1 } }";

#[test]
fn trace_steps_and_assertions_point_at_their_lines() {
    let loaded = Loaded::new(&module(RELAY, ""), "");
    let found = loaded.explore();
    let steps =
        found.trace[1..].iter().map(|(_, it)| (loaded.sources.text(it.span), loaded.sources.position(it.span).line));
    assert_eq!(steps.collect::<Vec<_>>(), [("first", 7), ("inside", 5)]);
    let Outcome::Failed(error) = found.outcome else { panic!("{:?}", found.outcome) };
    assert_eq!(loaded.sources.text(error.diagnostic.span.unwrap()), "assert t.apple = 1");
}

#[test]
fn every_span_is_in_a_file_that_was_read() {
    let loaded = Loaded::new(&module(RELAY, ""), "");
    let spec = &loaded.model().spec;
    for span in spec.exprs.iter().map(|expr| expr.span).chain(spec.defs.iter().map(|def| def.span)) {
        assert!(span.file == FileId(0) || loaded.sources[span.file].built_in);
        assert!(span.start < span.end);
    }
}

#[test]
fn strings_rank_as_with_the_translation_in_the_file() {
    let text = module(RELAY, "Later == [yak |-> \"first\", mole |-> \"apple\"]");
    let stored = Loaded::new(&rewritten(&text, ""), "CONSTANT defaultInitValue = defaultInitValue");
    assert_eq!(Loaded::new(&text, "").model().spec.strings, stored.model().spec.strings);
}

#[test]
fn errors_in_expressions_point_at_what_the_user_wrote() {
    let place = |body: &str| {
        let algorithm = format!("--algorithm A {{ variable x = 0; macro m(e) {{ x := e + 1 }} {{\n{body} }} }}");
        let loaded = Loaded::new(&module(&algorithm, ""), "");
        let span = loaded.diagnostics[0].span.unwrap();
        (span.file, loaded.sources.position(span).line, loaded.sources.text(span).to_string())
    };
    assert_eq!(place("x := 1 + nowhere"), (FileId(0), 4, "nowhere".into()));
    assert_eq!(place("m(2 * nowhere)"), (FileId(0), 4, "nowhere".into()));
    assert_eq!(place("x := 1 ? 2"), (FileId(0), 4, "?".into()));
}
