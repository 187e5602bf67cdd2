//! The ways of initial predicates and actions, their labels, and ENABLED.

use std::ops::ControlFlow;

use ravel_tla_reference::Value;

use crate::support::{Loaded, rows};

const CONFIG: &str = "INIT Init NEXT Next";

fn with_next(definitions: &str) -> Loaded {
    Loaded::new(&format!("VARIABLES x, y\nInit == x = 0 /\\ y = 0\n{definitions}"), CONFIG)
}

fn state(values: [i64; 2]) -> [Value; 2] {
    values.map(Value::Int)
}

/// Each successor of `x = 0 /\ y = 0`, or the code of the error.
fn successors(loaded: &Loaded, labelled: bool) -> String {
    let mut all = Vec::new();
    let result = loaded.evaluator().successors(&state([0, 0]), &mut |state, label| {
        all.push(if labelled { label.to_string() } else { format!("{},{}", state[0], state[1]) });
        ControlFlow::Continue(())
    });
    result.map_or_else(
        |error| error.diagnostic.code.into(),
        |()| if all.is_empty() { "none".into() } else { all.join(" ") },
    )
}

#[test]
fn each_form_has_its_ways() {
    let table = r"
        x' \in 1..2 /\ y' \in {x', 5}                      ==> 1,1 1,5 2,2 2,5
        \E m, n \in 1..2 : x' = m /\ y' = n                ==> 1,1 2,1 1,2 2,2
        x' \subseteq {7} /\ UNCHANGED y                    ==> {},0 {7},0
        (TRUE \/ TRUE) /\ x' = 1 /\ y' = 1                 ==> 1,1 1,1
        x' = 1 /\ y' = 1 /\ (TRUE \/ TRUE)                 ==> 1,1
        (\A n \in 1..2 : n > 0 \/ n > 1) /\ UNCHANGED <<x, y>> ==> 0,0 0,0
        x' = 1 /\ x' = 2 /\ y' = 0                         ==> none
        x' = 1 /\ UNCHANGED <<y, <<x>>>>                   ==> none
        x' \in 0..2 /\ UNCHANGED <<x % 2, y>>              ==> 0,0 2,0
        (x = 0 => x' = 4) /\ (x = 1 => FALSE) /\ y' = 0    ==> 4,0
        y' = 0 /\ CASE x = 1 -> x' = 1 [] OTHER -> x' = 2  ==> 2,0
        [x' = 1 /\ y' = 1]_<<x, y>>                        ==> 1,1 0,0
        <<x' \in 0..1 /\ y' = 0>>_x                        ==> 1,0
        <<x' = 0>>_<<x, y>> /\ y' = 0                      ==> unassigned-variable
        LET Set(v, e) == v' = e IN Set(x, 1) /\ Set(y, 2)  ==> 1,2
        LET Do(A) == A /\ y' = 0 IN Do(x' \in 1..2)        ==> 1,0 2,0
        LET d == x' * 2 IN x' \in 1..2 /\ y' = d           ==> 1,2 2,4
        LET s == x + 1 IN x' = s /\ y' = s' + s            ==> 1,3
        LET f == [n \in Nat |-> n + x] IN x' = f[1] /\ y' = f'[1] ==> 1,2
        (x' \in 1..2 /\ y' = 0) \cdot (x' = x * 3 /\ y' = x) ==> 3,1 6,2
        x' \in 1..3 /\ y' = 0 /\ ((x' = 1 /\ y' = y) \cdot (x' = x + 1)) ==> 2,0
        LET Go[n \in 1..2] == x' = n /\ y' = 0 IN Go[2]    ==> 2,0
        y' = x' /\ x' = 1                                  ==> unassigned-variable
        x' = 1                                             ==> incomplete-state
        x' = Nat /\ y' = 0                                 ==> unstorable-value
        x' \in Nat /\ y' = 0                               ==> infinite-set
    ";
    for (action, expected) in rows(table) {
        assert_eq!(successors(&with_next(&format!("Next == {action}")), false), expected, "{action}");
    }
}

#[test]
fn enabled_needs_one_way() {
    let table = r"
        ENABLED (x' = 1)                                   ==> TRUE
        ENABLED (x > 0 /\ x' = 1)                          ==> FALSE
        ENABLED (x' \in 1..2000000000 /\ x' > 2)           ==> TRUE
        ENABLED <<x' = x>>_x                               ==> FALSE
        ENABLED <<x' = x>>_<<x, y>>                        ==> TRUE
        ENABLED (<<x' = x>>_<<x, y>> /\ y' = y)            ==> FALSE
        ENABLED (x' = 3 /\ (ENABLED (x = 3))')             ==> TRUE
        ENABLED ((x' = 1) \cdot (x = 2 /\ x' = 0))         ==> FALSE
        ENABLED ((x' \in 1..2) \cdot (x = 2 /\ x' = 0))    ==> TRUE
        LET d == x' IN ENABLED (x' = 1 /\ d = 1) /\ ENABLED (x' = 2 /\ d = 2) ==> TRUE
    ";
    for (formula, expected) in rows(table) {
        let loaded = with_next(&format!("Next == x' = ({formula}) /\\ y' = 0"));
        assert_eq!(successors(&loaded, false), format!("{expected},0"), "{formula}");
    }
}

#[test]
fn enabled_in_an_instance_assigns_the_variables_of_the_instance() {
    let table = r"
        Sum!CanRise                                        ==> TRUE
        Stuck!CanRise                                      ==> TRUE
        Stuck!Can(Stuck!Rise)                              ==> FALSE
        ENABLED Stuck!Rise                                 ==> FALSE
        Stuck!CanRise /\ ~ENABLED Stuck!Rise               ==> TRUE
        Twin!CanPart                                       ==> TRUE
        ENABLED Twin!Part                                  ==> FALSE
    ";
    let modules = r"
---- MODULE Gauge ----
VARIABLES level, mark
Rise == level' = level + 1
Part == level' = 1 /\ mark' = 2
Can(A) == ENABLED A
CanRise == Can(Rise)
CanPart == ENABLED Part
====
Sum == INSTANCE Gauge WITH level <- x + y, mark <- 0
Stuck == INSTANCE Gauge WITH level <- 0, mark <- 0
Twin == INSTANCE Gauge WITH level <- x, mark <- x
";
    for (formula, expected) in rows(table) {
        let loaded = with_next(&format!("{modules}Next == x' = ({formula}) /\\ y' = 0"));
        assert_eq!(successors(&loaded, false), format!("{expected},0"), "{formula}");
    }
}

#[test]
fn an_argument_follows_the_variable_that_it_names() {
    let loaded = Loaded::new(
        "VARIABLE x\nOdd(v) == \\E n \\in 1..4 : v = n /\\ v % 2 = 1\nInit == Odd(x)\nNext == x' = x",
        CONFIG,
    );
    let mut all = Vec::new();
    let result = loaded.evaluator().initial(&mut |state, _| {
        all.extend(state);
        ControlFlow::Continue(())
    });
    assert_eq!((result, all), (Ok(()), [1, 3].map(Value::Int).to_vec()));
}

#[test]
fn a_way_is_named_after_the_last_definition_before_a_conjunction() {
    let table = r"
        Stay \/ \E n \in 1..2 : Move(n, {n})               ==> Stay Move(1, {1}) Move(2, {2})
        x = 0 /\ Stay                                      ==> Next
        Move(1, 1 \div 0)                                  ==> Move(1)
        Both(x' = 1, LAMBDA v : v' = 1, 2..3)              ==> Both({2, 3})
        LET Here == x' = 0 /\ y' = 0 IN Here               ==> Here
    ";
    let actions = r"
Keep(v) == UNCHANGED v
Stay == Keep(x) /\ Keep(y)
Move(n, note) == x' = n /\ Keep(y)
Both(A, B(_), note) == A /\ B(y)
";
    for (action, expected) in rows(table) {
        assert_eq!(successors(&with_next(&format!("{actions}Next == {action}")), true), expected, "{action}");
    }
}

#[test]
fn a_step_is_confirmed_without_stepping_through_its_choices() {
    let loaded = with_next(
        r#"
Word == y' = 0 /\ (x' = "word" \/ x' \in {"other"})
Small == x' \in 1..9 /\ y' = x'
Large == x' \in Nat /\ y' \in 1..2^40
Next == Word \/ Small \/ Large"#,
    );
    let mut evaluator = loaded.evaluator();
    let mut confirm = |to| evaluator.confirm_step(&state([0, 0]), &state(to)).unwrap().map(|label| label.name);
    assert_eq!(confirm([3, 3]).as_deref(), Some("Small"));
    assert_eq!(confirm([3, 1 << 39]).as_deref(), Some("Large"));
    assert_eq!(confirm([3, 0]), None);
    assert_eq!(evaluator.confirm_initial(&state([0, 0])).unwrap().unwrap().name, "Init");
    assert_eq!(evaluator.confirm_initial(&state([0, 1])), Ok(None));
}

#[test]
fn a_set_is_kept_only_if_it_is_the_same_everywhere() {
    let next = r"
Near == x + 1
Far == IF y = 0 THEN 9 ELSE x
Next == \E n \in 1..2 : LET m == n IN x' \in {Near} \cup {0} /\ y' \in {m * 10} /\ x' \in {Far, 0, Near}";
    let loaded = with_next(next);
    let (mut evaluator, mut all) = (loaded.evaluator(), Vec::new());
    for from in [[0, 0], [5, 1]] {
        let mut visit = |state: &[Value]| {
            all.push(format!("{},{}", state[0], state[1]));
            ControlFlow::Continue(())
        };
        evaluator.states_after(Some(&state(from)), &mut visit).unwrap();
    }
    assert_eq!(all.join(" "), "0,10 1,10 0,20 1,20 0,10 6,10 0,20 6,20");
}
