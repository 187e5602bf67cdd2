use ravel_api::meaning;
use ravel_api::report::{Meaning, SymbolKind};

use crate::{CHANNEL, CURSOR, algorithm, at_cursor, module};

fn find(files: &[(&str, &str)]) -> Option<Meaning> {
    let (request, cursor, host) = at_cursor(files);
    meaning(&request, &cursor, host)
}

/// The body starts on line 2.
fn in_body(body: &str) -> Option<Meaning> {
    find(&[("T.tla", &module("T", body)), ("Channel.tla", CHANNEL)])
}

fn shown(meaning: Option<Meaning>) -> String {
    let Some(Meaning { symbol, library, .. }) = meaning else { return "nothing".into() };
    let place = symbol.location.map_or(String::new(), |at| match library {
        Some(_) => format!(" in {}", at.file),
        None => format!(" at {}:{}:{}", at.file, at.line, at.column),
    });
    format!("{:?} {}{place}", symbol.kind, symbol.signature)
}

#[track_caller]
fn expect(cases: &[(&str, &str)]) {
    for (body, expected) in cases {
        assert_eq!(shown(in_body(body)), *expected, "{body}");
    }
}

#[test]
fn names_lead_to_where_they_are_introduced() {
    expect(&[
        ("CONSTANT N\nA == ¦N", "Constant N at T.tla:2:10"),
        ("CONSTANT F(_, _)\nA == F¦(1, 2)", "Constant F(_, _) at T.tla:2:10"),
        ("VARIABLES x, y\nA == ¦y' = x", "Variable y at T.tla:2:14"),
        ("VARIABLES x, ¦y", "Variable y at T.tla:2:14"),
        ("F(a, G(_)) == G(a)\nA == ¦F(1, LAMBDA b : b)", "Definition F(a, G(_)) at T.tla:2:1"),
        ("F(a) == a\nG(a) == ¦a", "Bound a at T.tla:3:3"),
        ("A == (\\E i \\in {} : i) /\\ \\A i \\in {} : ¦i", "Bound i at T.tla:2:30"),
        ("A == {¦e : e \\in {}}", "Bound e at T.tla:2:11"),
        ("A == LET B(c) == c IN ¦B(1)", "Definition B(c) at T.tla:2:10"),
        ("f[m, n \\in {}] == ¦f[n, m]", "Definition f[m, n] at T.tla:2:1"),
        ("a ++ b == a\nA == 1 +¦+ 2", "Definition a ++ b at T.tla:2:3"),
        ("RECURSIVE R(_)\nA == ¦R(1)\nR(n) == n", "Definition R(n) at T.tla:4:1"),
        ("VARIABLE v\nA == WF_¦v(v' = v)", "Variable v at T.tla:2:10"),
        ("A == TRUE\nTHEOREM A BY DEF ¦A", "Definition A at T.tla:2:1"),
        ("VARIABLE x\nA == [x |-> 1].¦x", "nothing"),
        ("VARIABLE x\nA == [¦x |-> 1]", "nothing"),
        ("VARIABLE x\nA == \"¦x\" \\* x", "nothing"),
        ("VARIABLE x\nA == 1 \\* ¦x", "nothing"),
    ]);
}

#[test]
fn names_of_other_modules() {
    let instance = "VARIABLE w\nC == INSTANCE Channel WITH Data <- {}, wire <- w\n";
    expect(&[
        ("EXTENDS Channel\nA == ¦Send(1)", "Definition Send(d) at Channel.tla:6:1"),
        ("EXTENDS Chan¦nel", "Module Channel at Channel.tla:1:13"),
        (&format!("{instance}A == C!¦Send(1)"), "Definition Send(d) at Channel.tla:6:1"),
        (&format!("{instance}A == ¦C!Send(1)"), "Module C at T.tla:3:1"),
        (&format!("{instance}A == C!¦Hidden"), "nothing"),
        (&instance.replace("wire", "¦wire"), "Variable wire at Channel.tla:4:10"),
        ("CONSTANT Data\nVARIABLE wire\nINSTANCE ¦Channel", "Module Channel at Channel.tla:1:13"),
        ("EXTENDS Sequences\nA == ¦Len(<<>>)", "Definition Len(s) in Sequences.tla"),
        ("EXTENDS Integers\nA == 1 ¦<= 2", "Definition a \\leq b in Naturals.tla"),
        ("EXTENDS Integers\nA == ¦-1", "Definition -a in Integers.tla"),
        ("EXTENDS Integers\nA == ¦ℕ", "Definition Nat in Naturals.tla"),
        ("EXTENDS ¦TLC", "Module TLC in TLC.tla"),
    ]);
    let two = module("T", "EXTENDS U") + &module("U", "F(a) == ¦a");
    assert_eq!(shown(find(&[("T.tla", &two)])), "Bound a at T.tla:5:3");
    let other = CHANNEL.replace("= d", "= ¦d");
    assert_eq!(shown(find(&[("T.tla", ""), ("Channel.tla", &other)])), "Bound d at Channel.tla:6:6");
}

#[test]
fn a_built_in_operator_comes_with_its_comment_and_its_module() {
    let found = in_body("EXTENDS Sequences\nA == ¦Head(<<1>>)").unwrap();
    assert!(found.symbol.comment.unwrap().starts_with("The first item"));
    let line = found.symbol.location.unwrap().line as usize;
    assert!(found.library.unwrap().lines().nth(line - 1).unwrap().starts_with("Head(s) =="));
    assert_eq!(found.definition, None);
}

#[test]
fn the_language_explains_itself() {
    expect(&[
        ("A == 1 ¦\\in {}", "Keyword x \\in S"),
        ("A == 1 ¦∈ {}", "Keyword x \\in S"),
        ("A == ¦ENABLED TRUE", "Keyword ENABLED A"),
        ("A == TRUE ¦~> TRUE", "Keyword P ~> Q"),
        ("VARIABLE v\nA == ¦WF_v(TRUE)", "Keyword WF_v(A)"),
        ("A == ¦[]TRUE", "Keyword []P"),
        ("A == CASE TRUE -> 1 ¦[] OTHER -> 2", "Keyword CASE P -> a [] Q -> b [] OTHER -> c"),
        ("A == [<<1>> EXCEPT ¦![1] = 2]", "Keyword [f EXCEPT ![k] = e]"),
        ("A == ¦CHOOSE x \\in {} : x", "Keyword CHOOSE x \\in S : P"),
        ("A == ¦arm", "nothing"),
    ]);
}

#[test]
fn errors_do_not_get_in_the_way() {
    expect(&[
        ("VARIABLE x\nA == (1 +\nB == ¦x", "Variable x at T.tla:2:10"),
        ("F(a) == ) /\\ ¦a", "Bound a at T.tla:2:3"),
        ("A == Unknown(\\E i \\in {} : ¦i)", "Bound i at T.tla:2:17"),
        ("EXTENDS Missing\nCONSTANT N\nA == ¦N", "Constant N at T.tla:3:10"),
        ("A == ¦B\nB == 1", "Definition B at T.tla:3:1"),
    ]);
    assert_eq!(shown(find(&[("T.tla", "---- MODULE Other ----\nA == 1\nB == ¦A")])), "Definition A at T.tla:2:1");
}

#[test]
fn columns_count_characters() {
    let found = in_body("(* é😀 *) CONSTANT Set\r\nA ≜ \"😀\" ∈ S¦et").unwrap();
    assert_eq!((found.name.line, found.name.column, found.name.end_column), (3, 11, 14));
    assert_eq!(found.symbol.location.unwrap().column, 19);
}

#[test]
fn comments_lose_their_frames() {
    for (body, comment) in [
        ("\\* One.\n\\* Two.\n¦A == 1", Some("One.\nTwo.")),
        ("(*******)\n(* Box *)\n(*******)\n¦A == 1", Some("Box")),
        ("(* One\n   two *)\n¦A == 1", Some("One\ntwo")),
        ("¦A ==\n  (* Inside. *)\n  1", Some("Inside.")),
        ("VARIABLES a, \\* first\n  ¦b \\* second", Some("second")),
        ("\\* Counts.\nRECURSIVE R(_)\n¦R(n) == n", Some("Counts.")),
        ("\\* Far away.\n\n¦A == 1", None),
        ("B == 1 (* of B *)\n¦A == 1", None),
        ("¦A == \"\\\\* text\"", None),
        ("EXTENDS ¦Channel", Some("Carries one value at a time.")),
    ] {
        assert_eq!(in_body(body).unwrap().symbol.comment.as_deref(), comment, "{body}");
    }
}

// Limit: Lines of a definition in a hover
#[test]
fn a_definition_shows_its_first_lines() {
    let definition = |body: &str| in_body(body).unwrap().definition.unwrap();
    assert_eq!(definition("  A == /\\ TRUE\n       /\\ (TRUE)\nB == ¦A"), "A == /\\ TRUE\n     /\\ (TRUE)");
    let long = definition(&format!("¦A ==\n{}", "  /\\ TRUE\n".repeat(40)));
    assert_eq!((long.lines().count(), long.lines().last()), (13, Some("...")));
}

#[test]
fn names_in_an_algorithm() {
    for (piece, expected) in [
        ("await ¦total", "Variable total at T.tla:5:11"),
        ("gain + ¦step", "Variable step at T.tla:13:11"),
        ("total > ¦step", "Variable step at T.tla:19:11"),
        ("Add(¦gain", "Bound gain at T.tla:15:14"),
        ("do ¦Add", "Definition Add(amount) at T.tla:9:7"),
        ("+ ¦amount", "Bound amount at T.tla:9:11"),
        ("~¦Over", "Definition Over(limit) at T.tla:7:3"),
        ("> ¦limit", "Bound limit at T.tla:7:8"),
        ("goto ¦Work", "Definition Work: at T.tla:15:3"),
        ("1..¦N", "Constant N at T.tla:3:10"),
        ("¦await", "Keyword await P;"),
        ("¦self", "Keyword self"),
        ("Small == ¦total", "Variable total at T.tla:5:11"),
    ] {
        let text = algorithm(&piece.replace(CURSOR, ""), piece);
        let stored = text.replace("*)\nSmall", "*)\n\\* BEGIN TRANSLATION\nOld == 1\n\\* END TRANSLATION\nSmall");
        for text in [text.replace("end if;", "end;"), text.replace("< 9", "< <"), stored, text] {
            let found = shown(find(&[("T.tla", &text)])).replace("step_", "step");
            // Without a translation, nothing binds the parameters in a `define` block.
            if !(piece.contains("limit") && text.contains(" end;")) {
                assert_eq!(found, expected, "{text}");
            }
        }
    }
    let total = find(&[("T.tla", &algorithm("await total", "await ¦total"))]).unwrap();
    assert_eq!(total.symbol.comment.as_deref(), Some("the sum so far"));
    let pc = find(&[("T.tla", &algorithm("pc[0]", "¦pc[0]"))]).unwrap();
    assert_eq!((pc.symbol.kind, pc.symbol.comment.is_some()), (SymbolKind::Variable, true));
}

#[test]
fn names_in_a_configuration() {
    let spec = module("T", "CONSTANT Data\nVARIABLE wire\nC == INSTANCE Channel\nInv == TRUE");
    for (config, expected) in [
        ("INVARIANT ¦Inv", "Definition Inv at T.tla:5:1"),
        ("CONSTANT ¦Data = {a, b}", "Constant Data at T.tla:2:10"),
        ("CONSTANT Data = {a, ¦b}", "Constant b"),
        ("CONSTANT C!¦Send <- Inv", "Definition Send(d) at Channel.tla:6:1"),
        ("¦INVARIANT Inv,,", "Keyword INVARIANT TypeOK"),
        ("INVARIANT ¦Other", "nothing"),
    ] {
        assert_eq!(shown(find(&[("T.tla", &spec), ("T.cfg", config), ("Channel.tla", CHANNEL)])), expected);
        let block = format!("{spec}---- CONFIG T ----\n{config}\n====");
        assert_eq!(shown(find(&[("T.tla", &block), ("Channel.tla", CHANNEL)])), expected);
    }
}
