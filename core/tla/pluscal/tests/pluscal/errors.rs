//! Bad algorithms.

use ravel_tla_pluscal::NESTING;

use crate::support::{Loaded, module, try_rewrite};

fn algorithm(rest: &str) -> String {
    module(&format!("--algorithm A {{ variable x = 0; {rest} }}"), "")
}

#[test]
fn each_error_has_a_place_and_a_hint() {
    let cases = [
        ("{ x = 1 }", "pluscal-syntax", "="),
        ("{ a: x := 1\n b: skip }", "pluscal-syntax", "1"),
        ("{ x := (1; }", "pluscal-syntax", "("),
        ("{ either skip }", "pluscal-syntax", "either"),
        ("{ if x = 1 skip }", "pluscal-syntax", "x"),
        ("procedure P() { p: return } macro m() { skip } { skip }", "pluscal-syntax", "macro"),
        ("{ a: x := 1; x := 2 }", "missing-label", "x := 2"),
        ("{ a: skip; while (x < 1) skip }", "missing-label", "while (x < 1) skip"),
        ("{ a: if (x = 0) goto a; x := 2 }", "missing-label", "x := 2"),
        ("process (p = 1) { skip }", "missing-label", "skip"),
        ("{ with (i = 1) { b: skip } }", "misplaced-label", "b"),
        ("{ with (i = 1) { x := 1; x := 2 } }", "misplaced-label", "x := 2"),
        ("macro m() { b: skip } { m() }", "misplaced-label", "b"),
        ("{ Done: skip }", "misplaced-label", "Done"),
        ("{ a: skip; a: skip }", "duplicate-name", "a"),
        ("process (p = 1) variable x = 1; { a: skip }", "duplicate-name", "x"),
        ("{ goto b }", "unknown-label", "b"),
        ("{ m(1) }", "unknown-macro", "m"),
        ("{ call P() }", "unknown-procedure", "P"),
        ("procedure P(k) { return } { call P() }", "wrong-call", "P"),
        ("{ return }", "wrong-call", "return"),
        ("{ y := 1 }", "invalid-assignment", "y"),
        ("{ x := 1 || x[1] := 2 }", "invalid-assignment", "x"),
        ("macro m(v) { v := 1 } { m(3) }", "invalid-assignment", "3"),
    ];
    for (rest, code, place) in cases {
        let loaded = Loaded::new(&algorithm(rest), "");
        let error = &loaded.diagnostics[0];
        assert_eq!((error.code, loaded.sources.text(error.span.unwrap())), (code, place), "{rest}");
        assert!(loaded.model.is_none() && error.hint.is_some());
    }
}

// Limit: Nesting of statements
#[test]
fn nesting_is_bounded_and_fits_a_small_stack() {
    let check = || {
        for level in ["if (x = 0) ", "{ ", "with (i = 1) ", "while (x = 0) "] {
            let nested = |depth: usize| {
                let close = if level == "{ " { "}" } else { "" };
                try_rewrite(
                    &algorithm(&format!("{{ {} skip {} }}", level.repeat(depth), close.repeat(depth))),
                    "",
                    None,
                )
            };
            assert!(nested(NESTING).is_ok());
            assert_eq!(nested(10_000).unwrap_err()[0].code, "algorithm-too-large");
        }
        let deepest = algorithm(&format!("{{ {} x := 1 }}", "if (x = 0) ".repeat(NESTING)));
        assert_eq!(Loaded::new(&deepest, "").diagnostics, []);
    };
    std::thread::Builder::new().stack_size(900 << 10).spawn(check).unwrap().join().unwrap();
}

// Limit: Tokens and statements that macros expand to
#[test]
fn macros_cannot_blow_up() {
    for body in ["m#(e + e)", "m#(e); m#(e)"] {
        let macros: String =
            (0..40).map(|n| format!("macro m{}(e) {{ {} }} ", n + 1, body.replace('#', &n.to_string()))).collect();
        let errors = try_rewrite(&algorithm(&format!("macro m0(e) {{ print e }} {macros} {{ m40(1) }}")), "", None);
        assert_eq!(errors.unwrap_err()[0].code, "algorithm-too-large");
    }
}

#[test]
fn a_damaged_algorithm_loads_or_gets_an_error_in_its_own_file() {
    let words = "define { D == { 1 } } macro m ( v ) { v := \"é\" } \
        procedure P ( k ) variable t ; { p :+ call P ( 1 ) ; return } \
        fair process ( q \\in D ) { a : while ( x < 1 ) { either m ( x [ 1 ] ) or \n with ( i ∈ D ) goto a } }";
    let words: Vec<_> = words.split(' ').collect();
    let spares = [&words[..], &["", "", "\"", "\\", "(**)", "====", "----"]].concat();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..400 {
        let mut damaged = words.clone();
        for _ in 0..random.usize(1..3) {
            let spare = random.choice(&spares).unwrap();
            damaged[random.usize(..words.len())] = spare;
        }
        let loaded = Loaded::new(&algorithm(&damaged.join(" ")), "");
        assert!(loaded.model.is_some() || !loaded.diagnostics.is_empty());
        let is_read = |file: ravel_base::FileId| file.0 == 0 || loaded.sources[file].path != "T.tla";
        assert!(loaded.diagnostics.iter().all(|it| it.span.is_none_or(|span| is_read(span.file))), "{damaged:?}");
    }
}
