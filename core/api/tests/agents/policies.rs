//! What a guard makes of a policy.

use ravel_api::MemoryHost;
use ravel_api::agents::{FITTING_STATES, Guard, read_event};
use ravel_api::report::GuardRequest;
use serde_json::json;

use crate::ticking::ticking;
use crate::{RELEASE, broken, load_policy, policy, record, release, try_policy};

const NONE: [&str; 0] = [];

fn legal(guard: &mut Guard) -> Vec<String> {
    guard.legal().into_iter().map(|alternative| alternative.text).collect()
}

#[test]
fn a_refusal_names_every_rule_and_what_is_legal_and_changes_nothing() {
    let mut guard = release();
    let before = guard.states();
    let decision = record(&mut guard, json!({ "tool": "deploy", "arguments": { "target": "staging", "note": 1.5 } }));
    assert_eq!(decision.rules, ["BuildIsFresh", "TestsAreGreen"]);
    assert_eq!(
        decision.message.unwrap(),
        "Refused by the policy: deploy would break BuildIsFresh and TestsAreGreen. \
         Legal now: Edit(\"src/app.rs\"), Edit(\"README.md\"), RunTests."
    );
    assert_eq!(guard.states(), before);
    for alternative in decision.alternatives {
        assert_eq!(broken(&mut guard, json!({ "action": alternative.action, "args": alternative.args })), NONE);
    }
}

#[test]
fn an_invariant_refuses_the_call_that_would_break_it() {
    let mut guard = release();
    for event in [json!({ "action": "run_tests", "ok": true }), json!("build")] {
        assert!(record(&mut guard, event).allowed);
    }
    let deploy = |target| json!({ "action": "deploy", "args": [target] });
    assert_eq!(broken(&mut guard, deploy("production")), ["StagingFirst"]);
    assert_eq!(broken(&mut guard, deploy("staging")), NONE);
    assert_eq!(broken(&mut guard, deploy("production")), ["StagingFirst"], "asking is not doing");
    assert!(record(&mut guard, deploy("staging")).allowed);
    assert_eq!(broken(&mut guard, deploy("production")), NONE);
}

#[test]
fn the_caller_cannot_supply_an_outcome_and_an_unknown_one_is_never_taken_for_the_best() {
    let mut guard = release();
    assert!(record(&mut guard, json!({ "action": "run_tests", "args": { "ok": true } })).allowed);
    assert_eq!(guard.states().len(), 2);
    assert_eq!(broken(&mut guard, json!("build")), ["TestsAreGreen"]);
    assert_eq!(broken(&mut guard, json!({ "action": "run_tests", "args": [true] })), ["BadArguments"]);
}

#[test]
fn a_call_is_refused_if_any_outcome_would_break_a_rule() {
    let spec = "VARIABLE n\nInit == n = 0\nRoll(result_pips) == n' = n + result_pips\n\
                Next == \\E p \\in 1..6 : Roll(p)\nSmall == n <= 8";
    let mut guard = policy(spec, "");
    assert_eq!(broken(&mut guard, json!("roll")), NONE);
    assert!(record(&mut guard, json!({ "action": "roll", "result": { "pips": 3 } })).allowed);
    assert_eq!(broken(&mut guard, json!("roll")), ["Small"]);

    let decision = record(&mut policy(&spec.replace("1..6", "Nat"), ""), json!("roll"));
    assert_eq!((decision.allowed, &*decision.failure.unwrap().code), (false, "unforeseeable-outcome"));
}

#[test]
fn an_open_choice_is_settled_by_later_calls() {
    let spec = "VARIABLE way\nInit == way = \"\"\nPlan == way' \\in {\"left\", \"right\"}\n\
                Go(to) == way = to /\\ UNCHANGED way\nNext == Plan \\/ \\E to \\in STRING : Go(to)";
    let (mut guard, go) = (policy(spec, ""), |to| json!({ "action": "go", "args": [to] }));
    record(&mut guard, json!("plan"));
    assert_eq!((broken(&mut guard, go("left")), guard.states().len()), (vec![], 2));
    assert!(record(&mut guard, go("right")).allowed);
    assert_eq!(broken(&mut guard, go("left")), ["way = to"]);
}

#[test]
fn only_the_steps_of_next_are_events() {
    let spec = "CONSTANT Users\nVARIABLES paid, open\nInit == paid = 0 /\\ open = TRUE\n\
                Move(n) == paid' = n /\\ UNCHANGED open\n\
                Pay(user, amount) == amount > paid /\\ Move(amount)\n\
                Acts(u) == \\E a \\in 1..100 : Pay(u, a)\n\
                Close == open' = FALSE /\\ UNCHANGED paid\nUnused == Move(-1)\n\
                Next == open /\\ (Close \\/ \\E u \\in Users : Acts(u))";
    let mut guard = policy(spec, "INIT Init NEXT Next CONSTANT Users = {ann, bo}");
    let pay = |user, amount| json!({ "action": "pay", "args": { "amount": amount, "user": user } });
    assert_eq!(broken(&mut guard, pay("ann", 100)), NONE);
    assert_eq!(broken(&mut guard, pay("ann", 101)), ["BadArguments"]);
    assert_eq!(broken(&mut guard, pay("eve", 1)), ["BadArguments"]);
    for helper in ["Move", "Unused", "Next", "Init"] {
        assert_eq!(broken(&mut guard, json!({ "action": helper, "args": [1] })), ["UnknownTool"]);
    }
    record(&mut guard, json!("close"));
    assert_eq!(broken(&mut guard, pay("ann", 1)), ["open"]);
    assert_eq!(legal(&mut guard), NONE);
}

#[test]
fn an_infinite_set_of_arguments_is_only_tested() {
    let spec = "VARIABLE spent\nInit == spent = 0\nFunded == spent < 50\n\
                Pay(amount) == Funded /\\ spent' = spent + amount\nNext == \\E n \\in Nat : Pay(n)\nCap == spent <= 60";
    let (mut guard, pay) = (policy(spec, ""), |amount| json!({ "action": "pay", "args": { "amount": amount } }));
    assert_eq!(legal(&mut guard), ["Pay with a suitable amount"]);
    assert_eq!(broken(&mut guard, pay(json!(-5))), ["BadArguments"]);
    assert_eq!(broken(&mut guard, pay(json!(61))), ["Cap"]);
    assert_eq!(broken(&mut guard, pay(json!(null))), ["BadArguments"]);
    assert_eq!(broken(&mut guard, json!({ "action": "pay", "args": { "amount": 1, "Amount": 99 } })), ["BadArguments"]);
    for odd in [json!(0.5), json!("7"), json!(u64::MAX), json!([1])] {
        assert!(!record(&mut guard, pay(odd)).allowed);
    }
    assert!(record(&mut guard, pay(json!(55.0))).allowed);
    assert_eq!(legal(&mut guard), NONE);
}

const DOOR: &str = "VARIABLES open, broken\nEvents == {\"open\", \"walk\"}\nDoorInit == open = FALSE /\\ broken = {}\n\
                    Step(e) == /\\ open' = (open \\/ e = \"open\")\n           \
                    /\\ broken' = IF e = \"walk\" /\\ ~open THEN {\"OpenFirst\", \"NoBumps\"} ELSE {}\n\
                    vars == <<open, broken>>\nSafe == broken = {}";

#[test]
fn a_dispatcher_takes_the_names_in_events_and_the_variable_broken_names_the_rules() {
    for config in ["", "INVARIANT Safe", "INIT DoorInit INVARIANT Safe"] {
        let mut guard = policy(DOOR, config);
        assert_eq!(guard.outline().rules, ["Safe"]);
        assert_eq!(broken(&mut guard, json!("walk")), ["NoBumps", "OpenFirst"]);
        assert_eq!(broken(&mut guard, json!({ "action": "Step", "args": ["walk"] })), ["NoBumps", "OpenFirst"]);
        assert_eq!(broken(&mut guard, json!("Walk")), ["UnknownTool"]);
        assert_eq!(legal(&mut guard), ["open"]);
    }
}

#[test]
fn only_a_tool_without_an_action_can_be_ignored() {
    let mut guard = load_policy(&[("Release.tla", RELEASE)], &["search", "build"]).unwrap();
    assert_eq!(broken(&mut guard, json!("search")), NONE);
    assert_eq!(broken(&mut guard, json!("build")), ["TestsAreGreen"]);
    assert_eq!((guard.knows("shell"), broken(&mut guard, json!("shell"))), (false, vec!["UnknownTool".into()]));
    let mut guard = load_policy(&[("Release.tla", RELEASE)], &["*"]).unwrap();
    assert_eq!((broken(&mut guard, json!("shell")).len(), broken(&mut guard, json!("BUILD")).len()), (0, 1));
}

#[test]
fn action_properties_and_the_parts_of_an_invariant_are_rules() {
    let spec = "VARIABLE n\nInit == n = 0\nSet(to) == n' = to\nNext == \\E to \\in Int : Set(to)\n\
                Even == n % 2 = 0\nPositive == n >= 0\nFine == Even /\\ Positive\nGrows == [][n' > n]_n\nEnds == <>(n = 8)";
    for (config, warnings) in [("", 0), ("INIT Init NEXT Next INVARIANT Fine PROPERTIES Grows Ends", 1)] {
        let mut guard = policy(spec, config);
        assert_eq!(broken(&mut guard, json!({ "action": "set", "args": [-1] })), ["Even", "Grows", "Positive"]);
        assert_eq!(guard.outline().warnings.len(), warnings);
    }
}

// Limit: States that fit the events so far
#[test]
fn a_policy_that_cannot_guard_is_refused_when_it_is_loaded() {
    let step = "VARIABLE n\nInit == n = 0\nAdd == n' = n + 1\n";
    for (body, code, words) in [
        (format!("{step}Done == n = 3"), "invalid-policy", "`Done` is broken before any call"),
        (format!("{step}ASSUME 1 > 2"), "invalid-policy", "assumption is false"),
        (format!("{step}Roll == n' = RandomElement(1..6)"), "agent-effect", "cannot print, draw"),
        ("VARIABLE n\nAdd == n' = n + 1".into(), "invalid-policy", "no initial predicate"),
        ("VARIABLE n\nInit == n = 0\nNext == n' = n + 1".into(), "invalid-policy", "no action"),
        ("VARIABLE n\nInit == n \\in {}\nAdd == n' = n".into(), "invalid-policy", "no initial state"),
        (
            format!("VARIABLE n\nInit == n \\in 0..{FITTING_STATES}\nAdd == n' = n"),
            "too-many-fitting-states",
            "more than",
        ),
    ] {
        let error = try_policy(&body, "").err().unwrap().diagnostics.pop().unwrap();
        assert!(error.code == code && error.message.contains(words), "{error:?}");
    }
}

// Limit: Parts of `Next`, with its definitions unfolded down to the actions
#[test]
fn a_next_that_unfolds_too_far_is_refused() {
    let levels: String = (1..20).map(|n| format!("A{n} == A{0} \\/ A{0}\n", n - 1)).collect();
    let body = format!("VARIABLE n\nInit == n = 0\nA0 == n' = n\n{levels}Next == A19");
    assert!(try_policy(&body, "").err().unwrap().diagnostics[0].message.contains("unfolds to more than"));
    let levels: String = (1..=200).map(|n| format!("A{n} == A{}\n", n - 1)).collect();
    let body = format!("VARIABLE n\nInit == n = 0\nA0 == n' = n\n{levels}Next == A200");
    assert!(try_policy(&body, "").err().unwrap().diagnostics[0].message.contains("200 levels"));
}

// Limit: Tuples of arguments with which a legal action is listed
#[test]
fn an_action_with_many_arguments_is_listed_once() {
    let body = "VARIABLE n\nInit == n = 0\nFew(k) == n' = k\nMany(k) == n' = k\n\
        Next == (\\E k \\in 1..64 : Few(k)) \\/ \\E k \\in 1..65 : Many(k)";
    assert_eq!(legal(&mut policy(body, ""))[63..], ["Few(64)", "Many with a suitable k"]);
}

// Limit: Memory for one decision
#[test]
fn a_decision_that_needs_too_much_memory_is_refused() {
    let body = r"VARIABLE n
Init == n = 0
Hoard == LET row == [i \in 1..100000 |-> i] \o <<>> IN n' = Len([j \in 1..1000 |-> Append(row, j)] \o <<>>)";
    let decision = record(&mut policy(body, ""), json!("hoard"));
    assert!(!decision.allowed && decision.failure.unwrap().message.contains("memory ran out"));
}

// Limit: Time for one decision
#[test]
fn whatever_fails_refuses_and_the_guard_goes_on() {
    let spec = "---- MODULE P ----\nEXTENDS Integers\nVARIABLE n\nInit == n = 0\nRECURSIVE Deep(_)\nDeep(k) == Deep(k + 1)\n\
                Divide == n' = 1 \\div n\nSink == n' = Deep(0)\nSpin == (\\A a, b \\in 1..9999 : a + b > 0) /\\ n' = 1\n\
                Add == n' = n + 1\n====";
    let mut request = GuardRequest::default();
    request.policy = "P.tla".into();
    let host = ticking(MemoryHost::new(&[("P.tla", spec)]), 0.05);
    let mut guard = Guard::new(&request, host.clone()).unwrap();
    let [.., spun] = ["divide", "sink", "spin"].map(|tool| {
        let start = host.now();
        let decision = guard.record(&read_event(&json!(tool)).unwrap());
        assert!(!decision.allowed && decision.failure.is_some(), "{decision:?}");
        host.now() - start
    });
    assert_eq!(spun.round(), 5.0);
    assert!(record(&mut guard, json!("add")).allowed);
    assert_eq!(guard.states()[0]["n"], "1");
}

#[test]
fn an_outcome_without_a_step_refuses_the_call_beforehand() {
    let spec = "VARIABLE n\nInit == n = 0\nReady(ok) == ok => n > 0\nShip(ok) == Ready(ok) /\\ UNCHANGED n";
    assert_eq!(broken(&mut policy(spec, ""), json!("ship")), ["Ready"]);
}

#[test]
fn actions_are_found_however_next_is_put_together() {
    let parts =
        "VARIABLES n, log\nInit == n = 0 /\\ log = 0\nLog == log' = log + 1\nSet(to) == n' = to\nLow == n < 2\n";
    for next in ["Log /\\ \\E to \\in 1..2 : Set(to)", "CASE n < 0 -> FALSE [] OTHER -> (Set(1) \\/ Set(2)) /\\ Log"] {
        let mut guard = policy(&format!("{parts}Next == {next}\nInductive == Low /\\ Next => Low'"), "");
        assert_eq!(legal(&mut guard), ["Set(1)"], "{next}");
    }
    let outer = "---- MODULE Outer ----\nVARIABLES tests, built, deployed\nI == INSTANCE Release\nInit == I!Init\nNext == I!Next\n====";
    let mut guard = load_policy(&[("Outer.tla", outer), ("Release.tla", RELEASE)], &["*"]).unwrap();
    assert_eq!(broken(&mut guard, json!("build")), ["I!TestsAreGreen"]);
    assert_eq!(broken(&mut guard, json!("next")), ["UnknownTool"], "a name in the policy is never ignored by `*`");
}

#[test]
fn without_a_configuration_no_temporal_rule_is_dropped_in_silence() {
    let spec = "VARIABLE s\nInit == s = {}\nPut(some) == s' = some\nNext == \\E some \\in SUBSET {1, 2} : Put(some)\n\
                Spec == Init /\\ [][Next]_s /\\ [](1 \\notin s)\nEach == \\A n \\in {2} : [](n \\notin s)";
    let mut guard = policy(spec, "");
    assert_eq!(broken(&mut guard, json!({ "action": "put", "args": [{ "#set": [2, 1] }] })), ["Spec"]);
    let [warning] = &guard.outline().warnings[..] else { panic!("{:?}", guard.outline()) };
    assert!(warning.message.starts_with("`Each` is not a plain"));
}
