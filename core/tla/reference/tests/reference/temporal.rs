//! Temporal formulas on behaviors that end in a loop.

use ravel_tla_reference::{ErrorKind, Value};

use crate::support::{Loaded, rows};

const DEFINITIONS: &str = r"
VARIABLE x
  ---- MODULE Counter ----
  VARIABLE n
  Bump == n' = n + 1
  Fair == WF_n(Bump)
  ====
Half == INSTANCE Counter WITH n <- x \div 2
Still(k) == INSTANCE Counter WITH n <- k
Init == x = 0
Next == x' = x
Go(a, b) == x = a /\ x' = b
Often(P) == []<>P
Both(F(_)) == F(1) /\ F(2)
RECURSIVE Climbs(_, _)
Climbs(low, high) == IF low > high THEN TRUE ELSE <>(x = low /\ Climbs(low + 1, high))
";

/// `behavior` lists the values of `x`, with a bar before the loop.
fn answer(behavior: &str, formula: &str) -> String {
    let loaded = Loaded::new(&format!("{DEFINITIONS}\nAsked == {formula}"), "INIT Init NEXT Next");
    let loop_start = behavior.split(' ').position(|word| word == "|").unwrap();
    let states: Vec<_> = behavior.split(' ').flat_map(str::parse).map(|x| vec![Value::Int(x)]).collect();
    match loaded.evaluator().holds_on_lasso(loaded.asked(), &states, loop_start) {
        Ok(truth) => truth.to_string(),
        Err(error) if error.kind == ErrorKind::Limit => "limit".into(),
        Err(error) => error.diagnostic.code.into(),
    }
}

#[track_caller]
fn table(behavior: &str, table: &str) {
    let answers = rows(table).map(|(formula, expected)| (formula, expected, answer(behavior, formula)));
    let wrong: Vec<_> = answers.filter(|(_, expected, found)| expected != found).collect();
    assert!(wrong.is_empty(), "each is the formula, what was expected and what was found: {wrong:#?}");
}

#[test]
fn operators_follow_their_definitions() {
    table(
        "0 1 | 2 3",
        r"
        x = 0                                       ==> true
        [](x < 3)                                   ==> false
        <>(x = 1) /\ ~[]<>(x = 1)                   ==> true
        <>[](x > 1)                                 ==> true
        <>[](x > 2)                                 ==> false
        (x = 3) ~> (x = 2)                          ==> true
        (x = 1) ~> (x = 1)                          ==> true
        (x = 2) ~> (x = 1)                          ==> false
        (x = 9) ~> FALSE                            ==> true
        (x = 1) ~> [](x > 1)                        ==> true
        [][x' > x]_x                                ==> false
        [][x' > x]_(x > 1)                          ==> true
        []<><<x' < x>>_x                            ==> true
        <><<x' < x>>_(x > 1)                        ==> false
        [](x = 0) \/ <>(x = 3)                      ==> true
        <>(x = 3) => [](x = 0)                      ==> false
        [](x > 1 <=> [](x > 1))                     ==> true
        [](x > 2 <=> [](x > 1))                     ==> false
        [](IF x < 2 THEN <>(x = 1) ELSE [](x # 1))  ==> true
        [](CASE x = 0 -> <>(x = 1) [] OTHER -> [](x > 0)) ==> true
        [](CASE x = 0 -> <>(x = 1))                 ==> no-case-applies
        [](x # 0 => <>(6 \div x = 3) \/ x = 3)      ==> true
        \A k \in 0..3 : <>(x = k)                   ==> true
        \A k \in 0..3 : []<>(x = k)                 ==> false
        \E j, k \in 0..3 : j < k /\ Often(x = j) /\ Often(x = k) ==> true
        \E k \in {} : <>(x = k)                     ==> false
        [](\E k \in {x + 1} : <>(x = k))            ==> false
        [](\A k \in x..3 : <>(x = k))               ==> true
        Both(LAMBDA k : <>(x = k))                  ==> true
        Both(LAMBDA k : Often(x = k))               ==> false
        LET Big == x > 1 IN ~Big /\ <>[]Big         ==> true
        Climbs(0, 3)                                ==> true
        <>(x = 2 /\ Climbs(1, 3))                   ==> false
        (x = 0) -+-> (x = 0)                        ==> limit
        \EE y : [](y = x)                           ==> limit
    ",
    );
}

#[test]
fn fairness_asks_for_steps_that_change_the_subscript() {
    table(
        "0 | 1 2",
        r"
        WF_x(Go(1, 5))                              ==> true
        SF_x(Go(1, 5))                              ==> false
        SF_x(Go(0, 5))                              ==> true
        SF_x(Go(2, 1))                              ==> true
        WF_x(Go(1, 5) \/ Go(2, 5))                  ==> false
        WF_x(x' = x)                                ==> true
        WF_(x > 0)(x' = 5)                          ==> true
        WF_(x > 0)(x' = 0)                          ==> false
        []<>ENABLED Go(1, 5)                        ==> true
    ",
    );
    table("4 | 3", r"WF_x(\E less \in 0..x : x' = x - less) ==> false");
    table("4 | 0", r"WF_x(\E less \in 0..x : x' = x - less) ==> true");
}

#[test]
fn fairness_of_an_instance_is_about_its_own_variables() {
    table("| 0 1", "Half!Fair ==> false \n Still(7)!Fair ==> false \n WF_(7)(Still(7)!Bump) ==> true");
    table("| 0 1 2", "Half!Fair ==> true");
}

#[test]
fn nesting_does_not_multiply_the_work() {
    let behavior = format!("| {}", (0..300).rev().map(|x| x.to_string()).collect::<Vec<_>>().join(" "));
    assert_eq!(answer(&behavior, "[]Climbs(0, 20)"), "true");
    assert_eq!(answer(&behavior, "[]Climbs(280, 300)"), "false");
}
