//! `states.json`, tools and prompts.

use serde_json::json;

use crate::{edited, protocol, workspace};

const A: &str = "a1: while (n < 2) {
    a2: acquire_lock(l); send(ab, \"x\"); \\* domain: bill them [tool: charge(amount: number, note) -> {ok}; impl: local]
    a3: release_lock(l); n := n + 1;
  };
  a4: send(ab, \"y\");
  a5: skip; \\* domain: look around [tool: read(path); impl: builtin]";

const B: &str = "b1: receive(ab, msg);\n  b2: if (msg = \"x\") { goto b1 };\n  b3: either { acquire_lock(m); b4: release_lock(m) } or { skip };";

#[test]
fn the_automata_have_loops_dispatch_tasks_and_tools() {
    let host = edited(workspace(A, B), "ir.json", "{", "{\"state_tasks\": {\"a4\": \"say so\", \"gone\": \"x\"},");
    let automata = protocol(&host).states();
    let received = |label| json!({ "channel": "ab", "label": label });
    let states = json!([
        { "id": "a1", "agent": "a", "actions": [{ "next_state": "a2", "guard": { "var": "n", "op": "<", "value": 2 } }, { "next_state": "a4" }] },
        { "id": "a2", "agent": "a", "actions": [{ "next_state": "a3", "acquire": "l", "send": received("x") }], "task": "bill them", "tool": "charge" },
        { "id": "a3", "agent": "a", "actions": [{ "next_state": "a1", "release": "l", "increment": "n" }] },
        { "id": "a4", "agent": "a", "actions": [{ "next_state": "a5", "send": received("y") }], "task": "say so" },
        { "id": "a5", "agent": "a", "actions": [], "task": "look around" },
        { "id": "b1", "agent": "b", "actions": [{ "next_state": "b1", "receive": received("x") }, { "next_state": "b3", "receive": received("y") }], "tool_hint": "receive_any" },
        { "id": "b3", "agent": "b", "actions": [{ "next_state": "b4", "acquire": "m" }, { "next_state": "__done__" }] },
        { "id": "b4", "agent": "b", "actions": [{ "next_state": "__done__", "release": "m" }] },
    ]);
    let locals = json!({ "n": { "initial": 0, "agent": "a" } });
    assert_eq!(
        automata.json,
        json!({ "states": states, "initial_states": { "a": "a1", "b": "b1" }, "local_variables": locals })
    );
    assert_eq!(
        automata.warnings,
        [
            "b3 acquires m and b4 releases it, with no work between",
            "state_tasks in ir.json has `gone`, which is no label"
        ]
    );
}

#[test]
fn a_tag_becomes_a_typed_tool_of_its_owner() {
    let protocol = protocol(&workspace(A, B));
    let [tool] = protocol.tools() else { panic!("{:?}", protocol.tools()) };
    let properties = json!({ "amount": { "type": "number" }, "note": { "type": "string" } });
    assert_eq!(tool.parameters, json!({ "type": "object", "properties": properties, "required": ["amount", "note"] }));
    assert_eq!((&tool.agents[..], tool.local), (&["a".to_string()][..], true));
    assert!(protocol.prompt("a", "").contains("`charge`") && !protocol.prompt("b", "").contains("charge"));
}

#[test]
fn a_prompt_keeps_the_conditions_and_the_users_names() {
    let prompt = protocol(&workspace(A, B)).prompt("a", "Sell things.");
    let steps = "1. **a1**\n   - If `n < 2`:\n     - Go to step 2.\n   - Otherwise:\n     - Go to step 4.\n2. **a2**\n   - Work: bill them\n";
    assert!(prompt.contains("Sell things.") && prompt.contains(steps), "{prompt}");
    assert!(
        prompt.contains("   - Call `release_lock(\"l\")`.\n   - Set `n` to `n + 1`.\n   - Go to step 1.\n"),
        "{prompt}"
    );
}

#[test]
fn a_comment_belongs_to_the_step_that_runs_its_branch() {
    let a = "a1: either { a2: skip; \\* domain: one } {\n } or { msg := \"}\"; \\* domain: two\n };";
    let states = protocol(&workspace(a, B)).states().json;
    assert_eq!([&states["states"][0]["task"], &states["states"][1]["task"]], ["two", "one } {"]);
}

#[test]
fn a_prompt_says_what_its_names_stand_for() {
    let host = edited(
        workspace("a1: if (n < Most /\\ self = A) { skip };", B),
        "Protocol.tla",
        "(* --",
        "Least == 1\nMost == Least + 1\n(* --",
    );
    let terms = "In these steps, `A == \"a\"`, `Least == 1`, `Most == Least + 1` and `self` is `\"a\"`.";
    let prompt = protocol(&host).prompt("a", "");
    assert!(prompt.contains(terms), "{prompt}");
}
