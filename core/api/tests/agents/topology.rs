//! `ir.json`, and the scaffold that is made from it.

use ravel_api::MemoryHost;
use ravel_api::agents::{read_topology, scaffold};
use ravel_api::report::Verdict;
use serde_json::{Value as Json, json};

use crate::{two_agents, verify};

// Limit: Entries of a list in `ir.json`, and the characters of an id
#[test]
fn the_longest_list_and_id_are_read() {
    let mut ir = two_agents();
    let agents = ir["agents"].as_array_mut().unwrap();
    agents.extend((2..256).map(|n| json!({ "id": format!("a{n:099}") })));
    assert_eq!(read_topology(ir.to_string().as_bytes()).err(), None);
}

// Limit: Entries of a list in `ir.json`, and the characters of an id
#[test]
fn each_mistake_is_named_with_its_place() {
    let many: Vec<_> = (0..257).map(|n| json!({ "id": format!("a{n}") })).collect();
    for (place, value, error) in [
        ("/agents", json!([]), "agents must be a list of at least one"),
        ("/agents", json!(many), "agents must be a list of at most 256"),
        ("/agents/1", json!({ "id": "b", "role": 1 }), "agents[1] has `role`, but takes only id and tools"),
        ("/agents/1/id", json!("A"), "agents[1].id: \"A\" becomes `A`, and so does agents[0]"),
        ("/agents/1/id", json!("../b"), "agents[1].id: \"../b\" must start with a letter"),
        ("/agents/1/id", json!("b".repeat(101)), "agents[1].id: \"bbb"),
        ("/agents/1/id", json!("init"), "agents[1].id: \"init\" becomes `Init`, which already has a meaning"),
        ("/resources/0/id", json!("CHOOSE"), "resources[0].id: \"CHOOSE\" becomes `CHOOSE`, which already"),
        ("/resources/0/id", json!("ab"), "channels[0].id: \"ab\" becomes `ab`, and so does resources[0]"),
        ("/resources/0/type", json!("Counter"), "resources[0].config.initial must be a whole number"),
        ("/resources/2/config/initial", json!(-1), "resources[2].config.initial must be a whole number"),
        ("/channels/0/to", json!(["b", "z"]), "channels[0].to: \"z\" is no agent"),
        ("/channels/0/labels", json!([""]), "channels[0].labels[0] must be a string that is not empty"),
        ("/channels/0/labels", json!(["x *) y"]), "channels[0].labels: \"x *) y\" has a quote"),
        (
            "/channels/1",
            json!({ "id": "ba", "from": ["b", "a"], "to": "b", "labels": ["x"] }),
            "channels[1].id: \"ba\" goes from a to b",
        ),
    ] {
        let mut ir = two_agents();
        *ir.pointer_mut(place).unwrap() = value;
        let errors = read_topology(ir.to_string().as_bytes()).unwrap_err();
        assert!(errors[0].starts_with(error), "{errors:?}");
    }
    assert!(read_topology(b"{\n\"agents\": [,").unwrap_err()[0].contains("line 2"));
}

#[test]
fn a_fresh_scaffold_holds() {
    let odd = json!({
        "agents": [{ "id": "night shift" }, { "id": "day-shift" }],
        "resources": [{ "id": "front-door", "type": "Lock" }],
        "channels": [{ "id": "hand over", "from": "day-shift", "to": "night shift", "labels": ["all's wëll"] }],
    });
    let bare = json!({ "agents": [{ "id": "solo" }], "resources": [], "channels": [] });
    for ir in [two_agents(), odd, bare].iter().map(Json::to_string) {
        let made = scaffold(&read_topology(ir.as_bytes()).unwrap(), 2, 50);
        let report =
            verify(MemoryHost::new(&[("ir.json", &ir), ("Protocol.tla", &made.spec), ("Protocol.cfg", &made.config)]));
        assert_eq!(report.verdict, Verdict::Holds, "{report:#?}");
    }
}
