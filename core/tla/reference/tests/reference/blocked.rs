//! The actions that can take a step, and the guards of those that cannot.

use ravel_tla_reference::Value;

use crate::support::{Loaded, rows};

const STATE: [Value; 1] = [Value::Int(0)];

fn load(definitions: &str) -> Loaded {
    Loaded::new(&format!("VARIABLE x\nInit == x = 0\n{definitions}"), "INIT Init NEXT Next")
}

fn blocked(definitions: &str) -> Vec<String> {
    let loaded = load(definitions);
    let blocked = loaded.evaluator().blocked(&STATE).unwrap();
    blocked.iter().map(|blocked| format!("{}: {}", blocked.label, loaded.sources.text(blocked.guard))).collect()
}

#[test]
fn the_guard_is_where_the_furthest_way_ended() {
    let table = r"
        x > 0 /\ x' = 1                                         ==> x > 0
        x = 0 /\ x' = 1 /\ x' < 1                               ==> x' < 1
        (x = 1 \/ x = 2) /\ x' = 1                              ==> x = 1 \/ x = 2
        (x = 1 /\ x' = 0) \/ (x = 0 /\ x > 5 /\ x' = 0)         ==> x > 5
        \E m \in {1}, n \in 1..x : x' = n                       ==> 1..x
        x = 0 /\ \E n \in 1..3 : n > 1 /\ n < x /\ x' = n       ==> n < x
        x = 0 /\ x' \in 1..x                                    ==> x' \in 1..x
        x' \in 1..2 /\ x' > 2                                   ==> x' > 2
        (\A n \in 0..1 : x = n) /\ x' = 1                       ==> x = n
        LET Ready == x = 0 /\ x # 0 IN Ready /\ x' = 1          ==> x # 0
        ENABLED (x = 0 /\ FALSE) /\ x' = 1                      ==> ENABLED (x = 0 /\ FALSE)
        x > 3                                                   ==> x > 3
    ";
    for (action, guard) in rows(table) {
        assert_eq!(blocked(&format!("Next == {action}")), [format!("Next: {guard}")], "{action}");
    }
}

#[test]
fn each_action_is_listed_with_its_arguments() {
    let definitions = r"
Take(n) == n = 1 /\ x = n /\ x' = 0
Drain == \E n \in 1..x : x' = n
Free == x = 1 \/ x' = 1
Next == (\E n \in 1..2 : Take(n)) \/ Drain \/ Free";
    assert_eq!(blocked(definitions), ["Take(1): x = n", "Take(2): n = 1", "Drain: 1..x"]);
}

// Limit: Disabled actions listed
#[test]
fn an_action_with_many_arguments_leaves_room_for_others() {
    let all = blocked("Take(n) == x = n /\\ x' = 0\nLast == x < 0\nNext == (\\E n \\in 1..500 : Take(n)) \\/ Last");
    assert_eq!((all.len(), all[12].as_str()), (13, "Last: x < 0"));
}

#[test]
fn enabled_actions_change_the_state() {
    let loaded = load("Set(n) == x' \\in {0, n, 2 * n}\nNext == \\E n \\in 0..2 : Set(n)");
    let labels = loaded.evaluator().enabled_actions(&STATE).unwrap();
    assert_eq!(labels.iter().map(ToString::to_string).collect::<Vec<_>>(), ["Set(1)", "Set(2)"]);
}

// Limit: Disabled actions listed
#[test]
fn at_most_a_hundred_actions_are_listed() {
    let definitions: String = (1..=101).map(|n| format!("A{n} == x = {n} /\\ x' = 0\n")).collect();
    let next: String = (1..=101).map(|n| format!(" \\/ A{n}")).collect();
    assert_eq!(blocked(&format!("{definitions}Next == FALSE{next}")).len(), 100);
}
