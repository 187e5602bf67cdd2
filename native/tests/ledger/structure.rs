use std::cmp::Reverse;

use fastrand::Rng;
use ravel_ledger::{Check, Kind, NewEntry};
use serde_json::json;

use crate::{id, parse, random_graph, stamp, text_of};

/// Which nodes are reached from those in `found`, by steps that avoid `without`.
fn spread(mut found: Vec<bool>, without: Option<usize>, step: impl Fn(usize, usize) -> bool) -> Vec<bool> {
    without.into_iter().for_each(|node| found[node] = false);
    for _ in 0..found.len() {
        for to in (0..found.len()).filter(|&to| Some(to) != without) {
            found[to] |= (0..found.len()).any(|from| found[from] && step(from, to));
        }
    }
    found
}

#[test]
fn cones_cycles_cut_points_and_dominators_follow_their_definitions() {
    for seed in 0..1000 {
        let graph = random_graph(&mut Rng::with_seed(seed));
        let (ledger, nodes) = (parse(&text_of(&graph)), || 0..graph.len());
        let cited_by = |from: usize, to: usize| graph[to].contains(&from);
        let findings = ledger.check(Check::ALL, false).findings;
        let found = |part: &str| -> Vec<_> {
            findings.iter().filter(|it| it.id.contains(part)).map(|it| it.source_entry_ids.clone()).collect()
        };

        let after: Vec<_> =
            nodes().map(|n| spread(nodes().map(|it| cited_by(n, it)).collect(), None, cited_by)).collect();
        for (node, (_, cone)) in ledger.view(false, None).unwrap().cones().enumerate() {
            let mut cone: Vec<_> = cone.collect();
            cone.sort_by_key(|id| (id.len(), *id));
            assert_eq!(cone, nodes().filter(|&it| it != node && after[node][it]).map(id).collect::<Vec<_>>());
        }

        let group = |node: usize| nodes().filter(|&it| after[node][it] && after[it][node]).collect::<Vec<_>>();
        let firsts = nodes().filter(|&node| group(node).first() == Some(&node));
        let cycles: Vec<Vec<_>> = firsts.map(|node| group(node).into_iter().map(id).collect()).collect();
        assert_eq!(found("acyclicity"), cycles, "seed {seed}");

        let linked = |a: usize, b: usize| cited_by(a, b) || cited_by(b, a);
        let is_cut = |&node: &usize| {
            let near: Vec<_> = nodes().filter(|&it| it != node && linked(node, it)).collect();
            let joined = spread(nodes().map(|it| near.first() == Some(&it)).collect(), Some(node), linked);
            near.iter().any(|&it| !joined[it])
        };
        let mut cuts: Vec<_> = nodes().filter(is_cut).collect();
        cuts.sort_by_key(|&node| Reverse(nodes().filter(|&it| cited_by(node, it)).count()));
        assert_eq!(found("cut_cell"), cuts.iter().take(5).map(|&it| vec![id(it)]).collect::<Vec<_>>(), "seed {seed}");

        let grounded = |without| spread(graph.iter().map(Vec::is_empty).collect(), without, cited_by);
        let dominated = |node: usize| -> Vec<_> {
            let (with, without) = (grounded(None), grounded(Some(node)));
            [node].into_iter().chain(nodes().filter(|&it| it != node && with[it] && !without[it])).map(id).collect()
        };
        let mut dominators: Vec<_> = nodes().map(dominated).filter(|ids| ids.len() > 2).collect();
        dominators.sort_by_key(|ids| Reverse(ids.len()));
        dominators.truncate(5);
        assert_eq!(found("dominator"), dominators, "seed {seed}");
    }
}

#[test]
fn meta_declares_obstructions_and_things_to_review() {
    let mut ledger = parse(&text_of(&[vec![], vec![98]]));
    let entry = || NewEntry::new(Kind::Observation, "B", "t");
    let entries = [
        entry().with("refutes", "e1").with("severity", "critical"),
        entry().citing(["e1"]).with("kind", "obstruction"),
        entry().with("kind", "invariant"),
        entry().with("kind", "invariant").with("review_status", "accepted"),
        entry().with("kind", "completion_candidate"),
    ];
    entries.into_iter().for_each(|entry| drop(ledger.add(entry).unwrap()));
    let lines = |ledger: &ravel_ledger::Ledger| -> Vec<_> {
        ledger.check(Check::DEFAULT, false).findings.iter().map(|it| format!("{}: {}", it.status, it.text)).collect()
    };
    let expected = [
        "blocked: e3 refutes e1",
        "needs_review: e4 is an obstacle (obstruction)",
        "blocked: e2 cites e99, which is missing",
        "needs_review: e5 is an invariant that nobody has reviewed",
        "needs_review: e7 is a completion candidate that nobody has reviewed",
    ];
    assert_eq!(lines(&ledger), expected);

    let view = serde_json::to_value(ledger.view(false, Some("e1")).unwrap()).unwrap();
    assert_eq!(
        view["impact_cones"][0]["obstruction_impact_ids"],
        json!(["obstruction:e3:refutes:e1", "obstruction:e4:2"])
    );
    assert_eq!(view["incidences"][0]["target_present"], false);
    assert_eq!(view["invariants"][0]["invariant_type"], "invariant");

    ledger.retract("e1", &stamp()).unwrap();
    assert!(lines(&ledger).contains(&"blocked: e3 refutes e1, which is retracted".into()));
    assert_eq!(ledger.check(&[Check::Dangling], true).findings.len(), 1);
}

// Limit: Citations that `ravel ledger view` follows for the impact cones of all entries
#[test]
fn cones_that_are_quadratic_are_refused_but_one_is_not() {
    let ledger = parse(&text_of(&(0..5000_usize).map(|node| Vec::from_iter(node.checked_sub(1))).collect::<Vec<_>>()));
    assert!(ledger.view(false, None).err().unwrap().hint.unwrap().contains("--entry"));
    assert_eq!(ledger.view(false, Some("e1")).unwrap().cones().next().unwrap().1.len(), 4999);
}
