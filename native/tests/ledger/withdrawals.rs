use fastrand::Rng;
use ravel_ledger::{Check, Kind, Ledger, NewEntry, Status};

use crate::{id, line, parse, random_graph, stamp, text_of, without_history};

fn active(ledger: &Ledger) -> Vec<&str> {
    ledger.active().map(|entry| entry.id()).collect()
}

/// Sweeps until nothing more falls.
fn naive(graph: &[Vec<usize>], is_active: &[bool], root: usize, spared: Option<usize>) -> Vec<bool> {
    let mut fallen: Vec<_> = (0..graph.len()).map(|node| node == root).collect();
    for _ in graph {
        for (node, cited) in graph.iter().enumerate() {
            fallen[node] |= is_active[node] && Some(node) != spared && cited.iter().any(|&it| fallen[it]);
        }
    }
    fallen
}

#[test]
fn the_closure_is_the_naive_one_and_undo_restores_every_byte() {
    for seed in 0..1500 {
        let mut rng = Rng::with_seed(seed);
        let graph = random_graph(&mut rng);
        let is_active: Vec<_> = graph.iter().map(|_| rng.u8(0..6) > 0).collect();
        let status = |node: usize| if is_active[node] { "active" } else { ["retracted", "superseded"][node % 2] };
        let text: String = graph.iter().enumerate().map(|(node, cited)| line(node, status(node), cited)).collect();
        let (root, other) = (rng.usize(0..graph.len()), rng.usize(0..graph.len()));
        let spared = (other != root && is_active[other] && rng.bool()).then_some(other);

        let mut ledger = parse(&text);
        let done = match spared {
            Some(new) => ledger.supersede(&id(root), &id(new), &stamp()).unwrap(),
            None => ledger.retract(&id(root), &stamp()).unwrap(),
        };
        let fallen = naive(&graph, &is_active, root, spared);
        let on_cycle = is_active[root] && graph[root].iter().any(|&it| fallen[it]);
        let nodes = || 0..graph.len();
        let closure: Vec<_> = nodes().filter(|&it| fallen[it] && (it != root || on_cycle)).map(id).collect();
        assert_eq!(done.closure, closure, "seed {seed}");
        let left: Vec<_> = nodes().filter(|&it| is_active[it] && !fallen[it]).map(id).collect();
        let mut ledger = parse(&ledger.to_jsonl());
        assert_eq!(active(&ledger), left, "seed {seed}");

        ledger.undo(None, &stamp()).unwrap();
        assert_eq!(without_history(&ledger.to_jsonl()), text, "seed {seed}");
    }
}

/// Gives the event, unless it was refused or changed nothing.
fn perform(ledger: &mut Ledger, (old, new): (usize, Option<usize>)) -> Option<String> {
    match new {
        Some(new) => ledger.supersede(&id(old), &id(new), &stamp()).ok()?.event,
        None => ledger.retract(&id(old), &stamp()).unwrap().event,
    }
}

#[test]
fn overlapping_withdrawals_can_be_undone_in_any_order() {
    for seed in 0..1000 {
        let mut rng = Rng::with_seed(seed);
        let graph = random_graph(&mut rng);
        let (text, size, only_retractions) = (text_of(&graph), graph.len(), seed % 2 == 0);
        let (mut ledger, mut standing) = (parse(&text), Vec::new());
        for step in 0.. {
            if step < 8 && (standing.is_empty() || rng.u8(0..3) > 0) {
                let change = (rng.usize(0..size), (!only_retractions && rng.bool()).then(|| rng.usize(0..size)));
                standing.extend(perform(&mut ledger, change).map(|event| (event, change.0)));
            } else if standing.is_empty() {
                break;
            } else {
                let (event, _) = standing.remove(rng.usize(0..standing.len()));
                ledger.undo(Some(&event), &stamp()).unwrap();
            }
            if rng.bool() {
                ledger = parse(&ledger.to_jsonl());
            }
            assert_eq!(ledger.check(&[Check::Dangling], false).findings, [], "seed {seed}");
            assert!(standing.iter().all(|(_, root)| !ledger.get(&id(*root)).unwrap().is_active()), "seed {seed}");
            if only_retractions {
                let falls = |node: usize| standing.iter().any(|it| naive(&graph, &vec![true; size], it.1, None)[node]);
                assert_eq!(
                    active(&ledger),
                    (0..size).filter(|&it| !falls(it)).map(id).collect::<Vec<_>>(),
                    "seed {seed}"
                );
            }
        }
        assert_eq!(without_history(&ledger.to_jsonl()), text, "seed {seed}");
    }
}

#[test]
fn a_replacement_comes_to_cite_the_grounds_of_what_it_replaces() {
    let mut ledger = parse(&text_of(&[vec![], vec![0], vec![1], vec![1, 2], vec![3]]));
    assert_eq!(ledger.supersede("e2", "e4", &stamp()).unwrap().closure, ["e3"]);
    assert_eq!(ledger.get("e4").unwrap().citations(), ["e1"]);
    assert_eq!(ledger.get("e3").unwrap().meta_str("superseded_by").unwrap(), "e4");
    assert!(ledger.supersede("e2", "e5", &stamp()).unwrap_err().message.contains("already"));
    assert!(ledger.supersede("e5", "e2", &stamp()).unwrap_err().message.contains("superseded"));
    assert_eq!(ledger.retract("e1", &stamp()).unwrap().closure, ["e4", "e5"]);
}

#[test]
fn a_replacement_falls_when_what_it_once_rested_on_is_retracted() {
    // e5 replaces e2, on which it rests through e4 and e3. e7 rests on e2 too, and has nothing to do with e5.
    let text = text_of(&[vec![], vec![0], vec![1], vec![2], vec![3], vec![4], vec![1]]);
    for (entry, falls) in [("e2", true), ("e3", true), ("e4", true), ("e7", false)] {
        let mut ledger = parse(&text);
        ledger.supersede("e2", "e5", &stamp()).unwrap();
        let mut ledger = parse(&ledger.to_jsonl());
        let expected: &[&str] = if falls { &["e5", "e6"] } else { &[] };
        assert_eq!(ledger.impact(entry, "").unwrap().closure, expected);
        assert_eq!(ledger.retract(entry, &stamp()).unwrap().closure, expected);
        ledger.undo(None, &stamp()).unwrap();
        assert_eq!(active(&ledger), ["e1", "e5", "e6"]);
    }
}

#[test]
fn what_another_tool_retracts_meanwhile_still_counts() {
    let mut ledger = parse(&text_of(&[vec![], vec![], vec![0, 1], vec![2]]));
    ledger.retract("e1", &stamp()).unwrap();
    let mut ledger = parse(&ledger.to_jsonl().replace(&line(1, "active", &[]), &line(1, "retracted", &[])));
    assert!(ledger.undo(Some("e2"), &stamp()).unwrap_err().message.contains("another tool"));
    assert!(ledger.undo(Some("e4"), &stamp()).unwrap_err().message.contains("rests on `e1`"));
    let undone = ledger.undo(Some("e1"), &stamp()).unwrap();
    assert_eq!(undone.restored, ["e1"]);
    assert_eq!(undone.kept, ["e3", "e4"]);
}

#[test]
fn a_retraction_that_is_repeated_is_recorded_once() {
    let mut ledger = parse(&text_of(&[vec![], vec![0]]));
    assert_eq!(ledger.retract("e1", &stamp()).unwrap().event.unwrap(), "h1");
    assert_eq!(ledger.retract("e1", &stamp()).unwrap().event, None);
    assert!(ledger.add(NewEntry::new(Kind::Claim, "A", "t").citing(["e2"])).is_err());
    assert!(ledger.retract("h1", &stamp()).is_err());
    assert_eq!(ledger.history().len(), 1);
}

#[test]
fn a_long_cycle_needs_no_stack() {
    const SIZE: usize = 30_000;
    let mut graph: Vec<_> = (0..SIZE).map(|node| Vec::from_iter(node.checked_sub(1))).collect();
    graph[1].push(SIZE - 1);
    let work = move || {
        let mut ledger = parse(&text_of(&graph));
        let findings = ledger.check(&[Check::Cycles, Check::Analytics], false).findings;
        assert_eq!(findings[0].source_entry_ids.len(), SIZE - 1);
        assert!(findings.iter().any(|it| it.text.starts_with(&format!("e1 dominates {} ", SIZE - 1))));
        assert_eq!(ledger.retract("e1", &stamp()).unwrap().closure.len(), SIZE - 1);
        assert_eq!(ledger.get(&id(SIZE - 1)).unwrap().status(), Status::Retracted);
        assert_eq!(ledger.undo(None, &stamp()).unwrap().restored.len(), SIZE);
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap();
}
