//! The kernel with a real z3, which `./dev` installs. Each theorem in `specs` is one case.

use std::io::Write;
use std::process::{Command, Stdio};

use ravel_base::{MemoryHost, Sources};
use ravel_tla_proof::{Answer, Checker, Outcome, Query, Solver, Standing, StatementKind, load};
use ravel_tla_resolve::Input;

const FILES: [(&str, &str); 7] = [
    ("Valid.tla", include_str!("specs/Valid.tla")),
    ("Untyped.tla", include_str!("specs/Untyped.tla")),
    ("Fallacies.tla", include_str!("specs/Fallacies.tla")),
    ("Lamp.tla", include_str!("specs/Lamp.tla")),
    ("Congruence.tla", include_str!("specs/Congruence.tla")),
    ("Claims.tla", include_str!("specs/Claims.tla")),
    ("Absurd.tla", include_str!("specs/Absurd.tla")),
];

fn solve(query: &Query, seconds: f64) -> Answer {
    let mut command = Command::new("z3");
    command.args(Solver::Z3.arguments(query.search, seconds)).arg(format!("-T:{}", seconds.ceil() + 1.0));
    let mut z3 = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("z3, which `./dev` installs");
    z3.stdin.take().unwrap().write_all(query.text.as_bytes()).unwrap();
    let output = String::from_utf8(z3.wait_with_output().unwrap().stdout).unwrap();
    let answer = Answer::read(&output, output.trim() == "timeout");
    assert!(!matches!(answer, Answer::Unavailable(_)), "{output}\n{}", query.text);
    answer
}

/// The text of each theorem, and how it stands.
fn check(files: &[(&str, &str)], spec: &str, seconds: f64) -> Vec<(String, Standing)> {
    let (mut sources, mut errors) = (Sources::default(), Vec::new());
    let development = load(&MemoryHost::new(files), &mut sources, &Input { spec, ..Input::default() }, &mut errors);
    let place =
        |error: &ravel_base::Diagnostic| (error.span.map(|it| sources.position(it).line), error.message.clone());
    let development = development.unwrap_or_else(|| panic!("{:?}", errors.iter().map(place).collect::<Vec<_>>()));
    let statements = &development.proofs.statements;
    let mut checker = Checker::new(&development, |it| matches!(statements[it].kind, StatementKind::Theorem(..)));
    while let Some(query) = checker.next_query() {
        checker.answer(&query, solve(&query, seconds));
    }
    checker.wanted().iter().map(|&it| sources.text(statements[it].span).into()).zip(checker.standings()).collect()
}

fn assert_each(spec: &str, proved: bool, at_least: usize) {
    let standings = check(&FILES, spec, if proved { 20.0 } else { 0.15 });
    let wrong = standings.iter().filter(|(_, standing)| standing.is_proved() != proved);
    let wrong: Vec<_> = wrong.map(|(text, standing)| format!("{text}\n{standing:?}")).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
    assert!(standings.len() >= at_least);
}

fn module(body: &str) -> String {
    format!("---- MODULE M ----\nEXTENDS Integers, TLAPS, NaturalsInduction\n{body}\n====\n")
}

fn queries(body: &str) -> Vec<String> {
    let (host, mut sources) = (MemoryHost::new(&[("M.tla", &module(body))]), Sources::default());
    let development = load(&host, &mut sources, &Input { spec: "M", ..Input::default() }, &mut Vec::new()).unwrap();
    let mut checker = Checker::new(&development, |_| true);
    std::iter::from_fn(|| checker.next_query().map(|query| query.text)).collect()
}

#[test]
fn valid_proofs_of_every_form_are_accepted() {
    assert_each("Valid", true, 50);
}

#[test]
fn what_the_language_leaves_open_is_never_proved() {
    assert_each("Untyped", false, 50);
}

#[test]
fn no_fallacy_of_proof_steps_primes_or_instances_is_accepted() {
    assert_each("Fallacies", false, 40);
}

#[test]
fn a_theorem_says_what_it_rests_on() {
    let text = module(
        r"CONSTANT N
          ASSUME Large == N \in Nat /\ N > 9
          LEMMA Open == N = 10 OMITTED
          LEMMA Between == N < 11 BY Open
          THEOREM N < 12 BY Between, Large
          THEOREM N > 0 BY Large, NatInduction",
    );
    let standings = check(&[("M.tla", &text)], "M", 20.0);
    let counts = |at: usize| {
        let Standing { own, unproved, assumptions, trusted } = &standings[at].1;
        (own.is_proved(), unproved.len(), assumptions.len(), trusted.len())
    };
    assert_eq!(standings[0].1.own, Outcome::Omitted);
    assert_eq!([counts(1), counts(2), counts(3)], [(true, 1, 0, 0), (true, 1, 1, 0), (true, 0, 1, 1)]);
}

#[test]
fn the_library_does_not_vouch_for_a_projects_copy_of_a_module() {
    let folds = "---- MODULE Folds ----\nMapThenFoldSet(op(_, _), base, f(_), choose(_), S) == 1\n====";
    let text = r"---- MODULE M ----
        EXTENDS FoldsTheorems
        THEOREM MapThenFoldSet(LAMBDA a, b : a, 0, LAMBDA a : a, LAMBDA a : a, {}) = 0 BY MapThenFoldSetEmpty
        ====";
    assert!(check(&[("M.tla", text)], "M", 20.0)[0].1.is_proved());
    let shadowed = check(&[("M.tla", text), ("Folds.tla", folds)], "M", 20.0).remove(0).1;
    assert!(shadowed.own.is_proved() && shadowed.unproved.len() == 1);
}

#[test]
fn a_step_fails_only_if_all_that_it_cites_could_be_used() {
    let text = module(
        r"VARIABLE v
          I == INSTANCE Lamp WITH on <- v, spare <- v
          RECURSIVE R
          R == TRUE \/ R
          THEOREM <>(v = 0) => [](v = 0) BY PTL
          THEOREM []I!CanDiffer => []ENABLED I!Split BY PTL DEF I!CanDiffer, I!Split
          THEOREM []R BY PTL DEF R",
    );
    let standings = check(&[("M.tla", &text), FILES[3]], "M", 0.15);
    let outcomes: Vec<_> = standings.iter().map(|(_, standing)| &standing.own).collect();
    assert!(matches!(outcomes[..], [Outcome::Failed(_), Outcome::Undecided(_), Outcome::Undecided(_)]), "{outcomes:?}");
}

#[test]
fn an_old_value_under_a_prime_is_refused() {
    for value in ["@'", "Next(@)", "Apply(Next, @)", "LET old == @ IN old'"] {
        let text = module(&format!("Next(a) == a'\nApply(F(_), a) == F(a)\nNew(f) == [f EXCEPT ![1] = {value}]"));
        let (host, mut errors) = (MemoryHost::new(&[("M.tla", &text)]), Vec::new());
        assert!(load(&host, &mut Sources::default(), &Input { spec: "M", ..Input::default() }, &mut errors).is_none());
        assert_eq!(errors[0].code, "unsupported-proof", "{value}");
    }
}

#[test]
fn a_query_does_not_depend_on_the_rest_of_the_file() {
    let theorem = r#"THEOREM \A S : {x \in S : x = "a"} \subseteq S OBVIOUS"#;
    let other = r#"THEOREM \A T : [y \in T |-> "b"] \in [T -> STRING] OBVIOUS"#;
    assert_eq!(queries(theorem)[0], queries(&format!("{other}\n{theorem}"))[1]);
}

#[test]
fn definitions_that_unfold_past_all_limits_end_in_undecided() {
    for body in [r"D# + D#", r"{D#}"] {
        let chain: String =
            (0..700).map(|at| format!("D{} == {}\n", at + 1, body.replace('#', &at.to_string()))).collect();
        let names: Vec<_> = (0..=700).map(|at| format!("D{at}")).collect();
        for last in [60, 700] {
            let text = module(&format!("D0 == 1\n{chain}THEOREM D{last} = 0 BY DEF {}", names.join(", ")));
            let run = move || check(&[("M.tla", &text)], "M", 0.1).remove(0).1.own;
            let outcome = std::thread::Builder::new().stack_size(16 << 20).spawn(run).unwrap().join().unwrap();
            assert!(!outcome.is_proved(), "{outcome:?}");
        }
    }
}
