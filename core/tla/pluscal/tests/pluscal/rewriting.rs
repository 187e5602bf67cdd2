//! The text that `rewrite` produces.

use crate::support::{module, rewritten, try_rewrite};

const SMALL: &str = "--algorithm A { variables x = 0, total; { a: if (x = 0) x := 1 else total := 2 } }";

#[test]
fn the_translation_follows_the_algorithm_and_is_stable() {
    let expected = r#"\* BEGIN TRANSLATION
CONSTANT defaultInitValue
VARIABLES pc, x, total

vars == << pc, x, total >>

Init == (* Global variables *)
        /\ x = 0
        /\ total = defaultInitValue
        /\ pc = "a"

a == /\ pc = "a"
     /\ IF x = 0
           THEN /\ x' = 1
                /\ total' = total
           ELSE /\ total' = 2
                /\ x' = x
     /\ pc' = "Done"

(* Allow infinite stuttering to prevent deadlock on termination. *)
Terminating == pc = "Done" /\ UNCHANGED vars

Next == a
           \/ Terminating

Spec == Init /\ [][Next]_vars

Termination == <>(pc = "Done")

\* END TRANSLATION
Last == 1"#;
    let text = rewritten(&module(SMALL, "Last == 1"), "");
    assert_eq!(text, module(SMALL, expected));
    let summed = text.replace("BEGIN TRANSLATION", r#"BEGIN TRANSLATION (chksum(pcal) = "1" /\ chksum(tla) = "2")"#);
    assert_eq!(rewritten(&summed, ""), text);
}

/// What `Spec` says after its safety part.
fn fairness(algorithm: &str, flags: &str) -> String {
    let text = rewritten(&module(algorithm, ""), flags);
    let rest = text.split_once("[][Next]_vars").unwrap().1.split_once("\n\n").unwrap().0;
    rest.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn fairness_comes_from_the_algorithm_and_the_options() {
    let next = r"/\ WF_vars(Next)";
    for (flags, expected) in [("", ""), ("-sf", next), ("-termination", next), ("-termination -nof", "")] {
        assert_eq!(fairness(SMALL, flags), expected);
    }
    assert_eq!(fairness(&SMALL.replace("--", "--fair "), ""), next);
    assert_eq!(fairness(&format!("PlusCal options (wf)\n{SMALL}"), "-nof"), next);

    let algorithm = r"--algorithm A {
        procedure Far() { f:- return } procedure Near() { n: call Far(); return }
        fair process (p \in 1..2) { a:- skip; b:+ call Near() }
        fair+ process (q = 3) { c: skip }
        process (r = 4) { d: skip } }";
    let declared = concat!(
        r#"/\ \A self \in 1..2 : /\ WF_vars((pc[self] # "a") /\ p(self)) /\ SF_vars(b(self)) /\ WF_vars(Near(self)) "#,
        r#"/\ WF_vars((pc[self] # "f") /\ Far(self)) /\ SF_vars(q)"#
    );
    assert_eq!(fairness(algorithm, ""), declared);
    assert_eq!(fairness(algorithm, "-wf"), format!(r"{declared} /\ WF_vars(r)"));
    assert_eq!(fairness(algorithm, "-wfNext"), format!("{next} {declared}"));
    assert_eq!(fairness(algorithm, "-nof"), "");
}

#[test]
fn the_configuration_keeps_what_the_user_wrote() {
    let config = |flags, old| try_rewrite(&module(SMALL, ""), flags, old).unwrap().config;
    let own = "CONSTANT defaultInitValue = defaultInitValue\n\\* Add statements after this line.\nINVARIANT Safe\n";
    let first = config("-termination", Some("INVARIANT Safe")).unwrap();
    assert_eq!(first, format!("SPECIFICATION Spec\nPROPERTY Termination\n{own}"));
    assert_eq!(config("", Some(&first)).unwrap(), format!("SPECIFICATION Spec\n{own}"));
    assert_eq!(config("", Some("SPECIFICATION Mine")).unwrap().matches("SPECIFICATION").count(), 1);
    assert_eq!(config("-nocfg", None), None);
}

#[test]
fn added_labels_are_named_and_reported() {
    let text = module("--algorithm A { variable x = 0; { x := 1; S1: x := 2; x := 3 } }", "");
    let result = try_rewrite(&text, "-reportLabels -labelRoot S", None).unwrap();
    assert!(result.text.contains(r"Next == S2 \/ S1 \/ S3"));
    assert_eq!(result.warnings.iter().map(|it| it.code).collect::<Vec<_>>(), ["added-label"; 2]);
}

#[test]
fn bad_flags_are_refused_by_name() {
    for flags in ["-writeAST", "-bogus", "-wf -sf", "-lineWidth", "-labelRoot"] {
        let errors = try_rewrite(&module(SMALL, ""), flags, None).unwrap_err();
        assert!(errors[0].message.contains(flags.rsplit(' ').next().unwrap()), "{errors:?}");
    }
    let in_file = try_rewrite(&module(&format!("PlusCal options (bogus)\n{SMALL}"), ""), "", None).unwrap();
    assert_eq!(in_file.warnings[0].code, "pluscal-option");
}

#[test]
fn a_translation_never_lands_inside_its_algorithm() {
    let place = |between: &str| {
        let text = module(&format!("--algorithm A {{ variable x = 0; {{ a: x := 1;\n{between}\nb: x := 2 }} }}"), "");
        let error = try_rewrite(&text, "", None).unwrap_err().remove(0);
        assert_eq!(error.code, "misplaced-translation", "{between}");
        error.span.map(|span| text[span.start as usize..span.end as usize].to_string()).unwrap()
    };
    assert_eq!(place("\\* a remark *)"), "*)");
    assert_eq!(place("print \"*)\";"), "*)");
    assert_eq!(place("\\* BEGIN TRANSLATION\nc: x := 3;\n\\* END TRANSLATION"), "--algorithm");
}

#[test]
fn a_translation_that_would_hide_its_algorithm_is_refused() {
    let text = "--algorithm A { variable x = 0; { a: x := 1\n---- MODULE T\n+ 1 } } *)\n====\n(* --algorithm B *)\n";
    let error = try_rewrite(text, "", None).unwrap_err().remove(0);
    assert!(error.message.contains("would change where"), "{error:?}");
}

#[test]
fn a_file_without_a_place_for_the_translation_is_left_alone() {
    let code = |text: String| try_rewrite(&text, "", None).unwrap_err()[0].code;
    assert_eq!(code(module("nothing", "")), "no-algorithm");
    assert_eq!(code(module(SMALL, "\\* BEGIN TRANSLATION")), "misplaced-translation");
    assert_eq!(
        code(module(&format!("\n\\* BEGIN TRANSLATION\n{SMALL}"), "\\* END TRANSLATION")),
        "misplaced-translation"
    );
}
