//! Seeded comparisons with models that are written directly in Rust.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use fastrand::Rng;
use ravel_api::report::{Call, Ruling, Verdict};
use serde_json::json;

use crate::monitor::{acquire, receive, release, send};
use crate::{monitor, record, release as release_policy, verify, workspace};

#[test]
fn the_guard_agrees_with_a_policy_in_rust() {
    let (mut guard, mut dice) = (release_policy(), Rng::with_seed(7));
    let (mut green, mut built, mut staged, mut refusals) = (false, false, false, BTreeSet::new());
    for _ in 0..3000 {
        let (ok, choice) = (dice.u8(..4) > 0, dice.usize(..8));
        let deploy = |target| json!({ "action": "deploy", "args": [target] });
        let (event, rules) = match choice {
            0 => (
                json!({ "action": "edit", "args": [if ok { "src/app.rs" } else { ".env" }] }),
                vec![(!ok, "NoSecrets")],
            ),
            1 | 2 => (json!({ "action": "run_tests", "ok": ok }), vec![]),
            3 | 4 => (json!("build"), vec![(!green, "TestsAreGreen")]),
            5 => (deploy("staging"), vec![(!built, "BuildIsFresh"), (!green, "TestsAreGreen")]),
            _ => (
                deploy("production"),
                vec![(!built, "BuildIsFresh"), (built && green && !staged, "StagingFirst"), (!green, "TestsAreGreen")],
            ),
        };
        let rules: Vec<_> = rules.into_iter().filter(|rule| rule.0).map(|rule| rule.1).collect();
        assert_eq!(record(&mut guard, event).rules, rules);
        match choice {
            _ if !rules.is_empty() => refusals.extend(rules),
            0 => (green, built, staged) = (false, false, false),
            1 | 2 => green = ok,
            3 | 4 => built = true,
            _ => staged = true,
        }
    }
    assert_eq!(refusals.len(), 4);
}

/// For each of two agents, the ways that it can go. It chooses one by itself, before any call.
type Plans = [Vec<Vec<Call>>; 2];

const AGENTS: [&str; 2] = ["a", "b"];

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct World {
    made: [usize; 2],
    /// The counter has one unit, so it is just like a lock.
    held: BTreeMap<String, usize>,
    queues: BTreeMap<String, VecDeque<String>>,
}

impl World {
    /// None if the call has to wait.
    fn after(&self, agent: usize, call: &Call) -> Option<World> {
        let mut next = self.clone();
        next.made[agent] += 1;
        match call {
            Call::Acquire { resource } => next.held.insert(resource.clone(), agent).is_none().then_some(())?,
            Call::Release { resource } => drop(next.held.remove(resource)),
            Call::Send { channel, label } => next.queues.entry(channel.clone()).or_default().push_back(label.clone()),
            Call::Receive { channel, .. } => drop(next.queues.get_mut(channel)?.pop_front()?),
            Call::Done => {}
        }
        Some(next)
    }

    fn ends_well(&self, ways: [&[Call]; 2], seen: &mut BTreeSet<World>) -> bool {
        let next: Vec<_> = (0..2).filter_map(|agent| self.after(agent, ways[agent].get(self.made[agent])?)).collect();
        if next.is_empty() {
            return self.made == ways.map(<[Call]>::len)
                && self.held.is_empty()
                && self.queues.values().all(VecDeque::is_empty);
        }
        next.into_iter().all(|world| !seen.insert(world.clone()) || world.ends_well(ways, seen))
    }
}

fn plans(dice: &mut Rng) -> Plans {
    let messages = [dice.usize(..3), dice.usize(..2)];
    [0, 1].map(|agent| {
        let way = |dice: &mut Rng| {
            let (out, back) = (["ab", "ba"][agent], ["ba", "ab"][agent]);
            let mut calls: Vec<_> = (0..messages[agent]).map(|_| send(out, ["x", "y"][dice.usize(..2)])).collect();
            calls.extend((0..messages[1 - agent] + usize::from(dice.u8(..20) == 0)).map(|_| receive(back)));
            dice.shuffle(&mut calls);
            for resource in ["l", "m", "c"] {
                if dice.bool() {
                    let first = dice.usize(..=calls.len());
                    calls.insert(first, acquire(resource));
                    calls.insert(dice.usize(first + 1..=calls.len()), release(resource));
                }
            }
            calls
        };
        (0..dice.usize(1..=2)).map(|_| way(dice)).collect()
    })
}

/// Calls share a label at random, where PlusCal lets them.
fn body(agent: &str, ways: &[Vec<Call>], dice: &mut Rng) -> String {
    let mut labels = 0;
    let mut arm = |calls: &Vec<Call>| {
        labels += 1;
        let (mut text, mut used) = (format!("{agent}{labels}: skip; "), BTreeSet::new());
        for call in calls {
            let kind = |resource: &str| if resource == "c" { "counter" } else { "lock" };
            let (object, statement) = match call {
                Call::Acquire { resource } => (resource, format!("acquire_{}({resource}); ", kind(resource))),
                Call::Release { resource } => (resource, format!("release_{}({resource}); ", kind(resource))),
                Call::Send { channel, label } => (channel, format!("send({channel}, {label:?}); ")),
                Call::Receive { channel, .. } => (channel, format!("receive({channel}, msg); ")),
                Call::Done => unreachable!(),
            };
            if used.contains(object) || dice.u8(..3) == 0 {
                labels += 1;
                text += &format!("{agent}{labels}: ");
                used.clear();
            }
            used.insert(object.clone());
            text += &statement;
        }
        format!("{{ {text} }}")
    };
    format!("{agent}0: either {} or {};", arm(&ways[0]), arm(&ways[ways.len() - 1]))
}

#[test]
fn verify_and_the_monitor_agree_with_a_service_in_rust() {
    let mut verdicts = BTreeMap::new();
    for seed in 0..120 {
        let mut dice = Rng::with_seed(seed);
        let plans = plans(&mut dice);
        let [a, b] = [0, 1].map(|agent| body(AGENTS[agent], &plans[agent], &mut dice));
        let sound =
            plans[0].iter().all(|a| plans[1].iter().all(|b| World::default().ends_well([a, b], &mut BTreeSet::new())));
        let report = verify(workspace(&a, &b));
        // The spec as written can also deadlock, by waiting for several calls at once.
        let by_call = report.flaw.as_ref().is_none_or(|flaw| flaw.message.contains("as it is written"));
        assert!(
            matches!(report.verdict, Verdict::Holds | Verdict::Violated) && by_call == sound,
            "{a}\n{b}\n{report:#?}"
        );
        *verdicts.entry(report.verdict.exit_code()).or_insert(0) += 1;

        let (mut monitor, mut world, mut open) = (monitor(workspace(&a, &b)), World::default(), plans.clone());
        for _ in 0..40 {
            let agent = dice.usize(..2);
            let due = |way: &Vec<Call>| way.get(world.made[agent]).cloned().unwrap_or(Call::Done);
            let legal: BTreeSet<_> = open[agent].iter().map(due).collect();
            assert_eq!(BTreeSet::from_iter(monitor.legal(AGENTS[agent])), legal, "{a}\n{b}");
            let Some(call) = dice.choice(legal).filter(|call| *call != Call::Done) else { continue };
            let (next, ruling) = (world.after(agent, &call), monitor.call(AGENTS[agent], &call));
            assert!(matches!((&next, &ruling), (Some(_), Ruling::Made(_)) | (None, Ruling::Wait { .. })), "{ruling:?}");
            if let Some(next) = next {
                open[agent].retain(|way| due(way) == call);
                world = next;
            }
        }
    }
    assert!(verdicts[&0] >= 20 && verdicts[&1] >= 20, "{verdicts:?}");
}
