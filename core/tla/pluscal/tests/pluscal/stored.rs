//! Files that hold a translation.

use crate::support::{Loaded, module, rewritten};

const COUNTER: &str =
    "--algorithm A { variable n = 0; define { Top == 4 } { while (n < Top) n := n + 1; assert n > 0 } }";

fn edited(from: &str, to: &str) -> String {
    rewritten(&module(COUNTER, ""), "").replacen(from, to, 1)
}

#[test]
fn a_stale_translation_is_checked_with_a_warning() {
    let text = edited("n + 1", "n + 2");
    let loaded = Loaded::new(&text, "");
    assert_eq!(loaded.codes(), ["stale-translation"]);
    let warning = &loaded.diagnostics[0];
    assert_eq!(loaded.sources.text(warning.span.unwrap()), "\\* BEGIN TRANSLATION");
    assert!(warning.message.ends_with("has `n' = n + 2`, but the translation has `n' = n + 1`"), "{warning:?}");
    assert_eq!(loaded.explore().distinct, 6);

    let afresh = Loaded::files(&[("T.tla", &text.replace("Next ==", "Next ?")), ("T.cfg", "SPECIFICATION Spec")], true);
    assert_eq!((afresh.explore().distinct, afresh.codes()), (4, vec![]));
}

#[test]
fn every_part_of_the_algorithm_is_compared() {
    for (from, to) in [("n = 0", "n = 1"), ("n = 0", "n = 0, m = 0"), ("== 4", "== 5"), ("assert", "b: assert")] {
        assert_eq!(Loaded::new(&edited(from, to), "").codes(), ["stale-translation"], "{to}");
    }
}

#[test]
fn flags_and_layout_do_not_make_a_translation_stale() {
    for flags in ["-wf", "-termination", "-noDoneDisjunct", "-labelRoot Go", "-lineWidth 200", "-version 1.4"] {
        assert_eq!(Loaded::new(&rewritten(&module(COUNTER, ""), flags), "").diagnostics, [], "{flags}");
    }
    let harmless = [
        ("{ while", "{\n\n (* moved *) while"),
        ("VARIABLES pc, n", "VARIABLES n, pc"),
        ("n' = n\n", "UNCHANGED << n >>\n"),
        ("\\/ Terminating", "\\/ (pc = \"Done\" /\\ UNCHANGED vars)"),
    ];
    for (from, to) in harmless {
        assert!(edited(from, to).contains(to));
        assert_eq!(Loaded::new(&edited(from, to), "").diagnostics, [], "{to}");
    }
}

#[test]
fn a_broken_or_commented_out_algorithm_stops_nothing() {
    let broken = Loaded::new(&edited("n := n", "n = n"), "");
    assert_eq!((broken.explore().distinct, broken.codes()), (6, vec!["broken-algorithm"]));
    let hidden = edited("(* --algorithm A {", "(* (* --algorithm A { ? *)");
    for translate in [false, true] {
        let loaded = Loaded::files(&[("T.tla", &hidden), ("T.cfg", "SPECIFICATION Spec")], translate);
        assert_eq!((loaded.explore().distinct, loaded.codes()), (6, vec![]));
    }
}

#[test]
fn empty_markers_say_where_the_translation_goes() {
    let algorithm = "--algorithm A { variable n = Start; { n := 0 } }";
    let text = module(algorithm, "Start == 3\n\\* BEGIN TRANSLATION\n\\* END TRANSLATION\nSmall == n <= 3");
    assert_eq!(Loaded::new(&text, "INVARIANT Small").explore().distinct, 2);
}

#[test]
fn a_spec_in_tla_may_keep_an_algorithm_as_a_comment() {
    for comment in [COUNTER, "--algorithm half written", "see the --algorithm keyword"] {
        let loaded = Loaded::new(&module(comment, "VARIABLE v\nSpec == v = 0 /\\ [][v' = 1 - v]_v"), "");
        assert_eq!((loaded.explore().distinct, loaded.codes()), (2, vec![]));
    }
}
