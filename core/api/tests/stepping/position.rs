use ravel_api::report::{Graph, Move};

use crate::{Project, choices, codes, path_of, state, states_of, to};

const COUNTER: &str = r"VARIABLE x
Init == x \in {0, 1}
Add(n) == x + n <= 3 /\ x' = x + n
Double == x > 0 /\ \E i \in 1..3 : x' = 2 * x
Next == Double \/ \E n \in 1..2 : Add(n)
Small == x < 3
Gentle == [][x' - x < 2]_x
Zero == x = 0
Short == x' - x < 2
Shown == [twice |-> 2 * x]";

fn counter(config: &str) -> Project {
    Project::new(COUNTER, &format!("INIT Init NEXT Next {config}"))
}

#[test]
fn an_empty_path_offers_the_initial_states() {
    let position = counter("").position(&[]);
    assert_eq!(choices(&position), ["Init 0", "Init 1"]);
    assert_eq!(position.choices[0].changed, ["x"]);
    assert_eq!(position.trace.vars, ["x"]);
    assert!(position.trace.states.is_empty() && position.diagnostics.is_empty() && !position.more);
}

#[test]
fn each_action_and_state_is_offered_once() {
    let position = counter("").position(&[to("Init", "1")]);
    assert_eq!(choices(&position), ["Double 2", "Add(1) 2", "Add(2) 3"]);
    assert_eq!(position.choices[1].location.line, 4);
    assert!(position.disabled.is_empty());
}

#[test]
fn a_disabled_action_comes_with_its_guard() {
    let disabled = |path: &[Move]| -> Vec<_> {
        let position = counter("").position(path);
        position.disabled.iter().map(|it| format!("{}: {} at {}", it.action, it.guard, it.location.line)).collect()
    };
    assert_eq!(disabled(&[to("", "0")]), ["Double: x > 0 at 5"]);
    assert_eq!(disabled(&[to("", "0"), to("", "2")]), ["Add(2): x + n <= 3 at 4"]);
}

#[test]
fn the_action_only_settles_which_is_meant() {
    for (named, taken) in [("Add(1)", "Add"), ("Double", "Double"), ("Add(2)", "Double"), ("Gone", "Double")] {
        let position = counter("").position(&[to("", "1"), to(named, "2")]);
        assert_eq!(position.trace.states[1].meta.action, taken);
    }
}

#[test]
fn the_path_ends_where_it_leaves_the_spec() {
    for wrong in ["3", "0", "\"a\"", "0 + 1", "{", ""] {
        let position = counter("").position(&[to("", "0"), to("Add(1)", wrong), to("", "1")]);
        assert_eq!(position.trace.states.len(), 1, "{wrong}");
        assert_eq!(choices(&position), ["Add(1) 1", "Add(2) 2"]);
        assert_eq!(codes(&position), ["path-left"]);
    }
    assert_eq!(choices(&counter("").position(&[to("Init", "2")])), ["Init 0", "Init 1"]);
    assert!(counter("").position(&[Move::default()]).diagnostics[0].message.ends_with("no value for `x`"));
}

#[test]
fn a_step_that_leaves_a_variable_open_is_not_taken() {
    let spec = "VARIABLES x, y\nInit == x = 0 /\\ y = 0\nNext == x' = 1";
    let path = ["0", "1"].map(|n| Move { state: state(&[("x", n), ("y", n)]), ..Move::default() });
    let position = Project::new(spec, "INIT Init NEXT Next").position(&path);
    assert_eq!((position.trace.states.len(), codes(&position)), (1, vec!["path-left", "incomplete-state"]));
}

#[test]
fn violations_are_those_of_the_last_state_and_step() {
    let project = counter("INVARIANT Small PROPERTIES Gentle Zero");
    assert_eq!(project.position(&[to("", "1")]).violated, ["Zero"]);
    assert_eq!(project.position(&[to("", "1"), to("", "3")]).violated, ["Small", "Gentle"]);
    assert_eq!(project.position(&[to("", "0"), to("", "2"), to("", "3")]).violated, ["Small"]);
    assert!(project.position(&[to("", "1"), to("", "2")]).violated.is_empty());
}

#[test]
fn constraints_mark_choices_without_hiding_them() {
    for constraint in ["CONSTRAINT Small", "ACTION_CONSTRAINT Short"] {
        let position = counter(constraint).position(&[to("", "1")]);
        assert_eq!(position.choices.iter().map(|choice| choice.cut).collect::<Vec<_>>(), [false, false, true]);
    }
}

#[test]
fn errors_leave_what_was_found() {
    let spec = r"VARIABLE x
ASSUME Wrong == 1 > 2
Init == x = 0
Next == x' = 1 \/ x' = 1 \div x
Broken == <<>>[1]
Positive == x > 0";
    let position = Project::new(spec, "INIT Init NEXT Next INVARIANTS Broken Positive").position(&[to("", "0")]);
    assert_eq!(codes(&position), ["false-assumption", "outside-domain", "undefined-arithmetic"]);
    assert_eq!(choices(&position), ["Next 1"]);
    assert_eq!(position.violated, ["Positive"]);
    assert_eq!(codes(&Project::bare("VARIABLE x").position(&[])), ["missing-config"]);
    assert_eq!(codes(&Project::new("", "").position(&[])), ["incomplete-behavior"]);
}

#[test]
fn a_trace_under_an_alias_can_be_explored() {
    let project = counter("INVARIANT Small ALIAS Shown");
    let trace = project.check().trace.unwrap();
    assert_eq!(trace.vars, ["twice"]);
    assert_eq!(states_of(&trace), [state(&[("x", "1")]), state(&[("x", "3")])]);
    let position = project.position(&path_of(&trace));
    assert_eq!(Some(position.trace), counter("INVARIANT Small").check().trace);
    assert_eq!(position.violated, ["Small"]);
}

#[test]
fn a_step_with_a_draw_can_be_taken() {
    let spec = "VARIABLE x\nInit == x = RandomElement(1..999)\nNext == \\E i \\in 1..3 : x' = RandomElement(1..999)";
    let (project, mut path) = (Project::new(spec, "INIT Init NEXT Next"), Vec::new());
    for length in 0..6 {
        let mut position = project.position(&path);
        assert_eq!((position.trace.states.len(), codes(&position)), (length, vec![]));
        path.push(position.choices.pop().unwrap().step);
    }
}

#[test]
fn an_algorithm_can_be_stepped_through() {
    let algorithm = "(* --algorithm A\nvariable x = 0;\nprocess P \\in {1, 2} begin\nGo: await x = self - 1; x := self;\n\
        end process end algorithm *)";
    let project = Project::new(algorithm, "SPECIFICATION Spec");
    let position = project.position(&[project.position(&[]).choices.remove(0).step]);
    assert_eq!(choices(&position), [r#"Go(1) <<"Done", "Go">> 1"#]);
    let waiting = position.disabled.iter().find(|it| it.action == "Go(2)").unwrap();
    assert_eq!((&*waiting.guard, waiting.location.line), ("x = self - 1", 5));
}

#[test]
fn a_label_is_explained_by_its_test_of_pc() {
    let guards = |threads: &str| -> Vec<_> {
        let project = Project::new(&format!("(* --algorithm A {{ {threads} }} *)"), "SPECIFICATION Spec");
        let position = project.position(&[project.position(&[]).choices.remove(0).step]);
        position.disabled.into_iter().map(|it| it.guard).collect()
    };
    assert_eq!(guards("{ a: skip; b: skip }"), [r#"pc = "b""#, r#"pc = "Done""#]);
    let mut several = guards(r#"process (P \in {"p"}) { a: skip; b: skip } process (Q = "q") { c: skip; d: skip }"#);
    several.sort();
    assert_eq!(several, [r#"pc["q"] = "d""#, r#"pc[self] = "Done""#, r#"pc[self] = "b""#]);
}

#[test]
fn an_action_may_be_the_entry_of_a_function() {
    let spec = "VARIABLE x\nInit == x = 0\nSet[n \\in 1..2] == x' = n\nNext == \\E n \\in 1..2 : Set[n]";
    let position = Project::new(spec, "INIT Init NEXT Next").position(&[to("", "0"), to("", "2")]);
    assert_eq!((position.trace.states.len(), codes(&position)), (2, vec![]));
}

#[test]
fn the_graph_of_a_lasso_names_its_closing_step() {
    let spec = r"VARIABLE x
Set(n) == x # n /\ x' = n
Next == \E n \in 0..1 : Set(n)
Lazy == x = 0 /\ [][Next]_x
Fair == Lazy /\ WF_x(Next)
Two == <>(x = 2)";
    for (behavior, action) in [("Fair", "Set(0)"), ("Lazy", "(stutters)")] {
        let trace = Project::new(spec, &format!("SPECIFICATION {behavior} PROPERTY Two")).check().trace.unwrap();
        assert_eq!(Graph::from(&trace).edges.last().unwrap().action, action);
    }
}
