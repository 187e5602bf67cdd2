//! A run of a net in the Informal Trace Format: a state for each marking, and a variable for each place of the file.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::cmp::Reverse;

use ravel_petri_net::{Model, Node, Run};
use ravel_report::{StateMeta, Trace, TraceState};
use serde_json::{Value as Json, json};

/// A longer run shows only its end.
const FIRINGS_SHOWN: usize = 2000;
const CHANGES_LISTED: usize = 40;

/// Names are repeated in every state.
const LONGEST_NAME: usize = 200;

/// About how much memory a count takes as JSON, where each tagged number is a map of its own.
const COUNT_BYTES: usize = 800;

pub struct Shown {
    pub trace: Trace,
    /// How many firings come before the first state.
    pub skipped: usize,
    /// For each firing after those, the tokens that it takes and gives.
    pub effects: Vec<String>,
}

/// Has as many of the places as fit in about `bytes`.
pub fn itf(model: &Model, run: &Run, bytes: u64) -> Shown {
    let skipped = run.firings.len().saturating_sub(FIRINGS_SHOWN);
    let (before, firings) = run.firings.split_at(skipped);
    let transition = |firing: u32| &model.net.transitions[firing as usize];
    let mut marking = model.net.initial.clone();
    before.iter().for_each(|&firing| transition(firing).fire(&mut marking));

    let names = names(&model.places);
    let shown = places_shown(model, &marking, firings, &names, bytes);
    let vars: Vec<String> = shown.iter().map(|&place| names[place].clone()).collect();
    let (text, values): (_, Vec<_>) = shown.iter().map(|&place| tokens(model, place, &marking)).unzip();
    let action = if skipped == 0 { "Init".into() } else { format!("After {skipped} firings") };
    let (arguments, changed) = (Vec::new(), Vec::new());
    let meta = StateMeta { index: 0, action, arguments, location: None, body: None, changed, text, variables: None };
    let mut state = TraceState { meta, values: vars.iter().cloned().zip(values).collect() };

    let (mut states, mut effects) = (Vec::from([state.clone()]), Vec::new());
    for &firing in firings {
        transition(firing).fire(&mut marking);
        let effect = transition(firing).effect();
        state.meta.index += 1;
        state.meta.action = shortened(&model.transitions[owner(&model.transitions, firing)].name);
        let binding = model.bindings.get(firing as usize).filter(|binding| !binding.is_empty());
        state.meta.arguments = binding.map(|binding| shortened(binding)).into_iter().collect();
        state.meta.changed.clear();
        for place in effect.iter().map(|change| owner(&model.places, change.0)).collect::<BTreeSet<_>>() {
            let Ok(var) = shown.binary_search(&place) else { continue };
            let (text, value) = tokens(model, place, &marking);
            state.meta.text[var] = text;
            state.meta.changed.push(vars[var].clone());
            state.values.insert(vars[var].clone(), value);
        }
        states.push(state.clone());
        effects.push(describe(model, effect, &names));
    }

    let loop_start = run.loop_start.and_then(|start| start.checked_sub(skipped));
    // The last firing of a cycle leads to a state that the trace has already.
    let closing = loop_start.filter(|&start| start < firings.len()).and_then(|start| {
        let last = states.pop()?;
        Some(StateMeta { index: start as u32, ..last.meta })
    });
    let loop_start = loop_start.map(|start| start as u32);
    Shown { trace: Trace { vars, states, loop_start, closing, export: None }, skipped, effects }
}

/// The position of the file's node that a place or a transition of the unfolded net belongs to.
fn owner(nodes: &[Node], member: u32) -> usize {
    nodes.partition_point(|node| node.members.end <= member)
}

/// The colours that a place of the file has tokens of, with their counts. That of a plain place is empty.
pub fn contents<'a>(model: &'a Model, place: usize, marking: &'a [i64]) -> impl Iterator<Item = (&'a str, i64)> {
    let members = model.places[place].members.clone().map(|member| member as usize);
    members.filter(|&at| marking[at] != 0).map(|at| (model.colours.get(at).map_or("", String::as_str), marking[at]))
}

fn shortened(name: &str) -> String {
    ravel_base::words::shortened(name, LONGEST_NAME, "…")
}

/// One for each place, and no two alike. Places that share a label go by their ids.
fn names(places: &[Node]) -> Vec<String> {
    let mut uses = BTreeMap::<&str, usize>::new();
    places.iter().for_each(|place| *uses.entry(&place.name).or_default() += 1);
    let mut taken = BTreeSet::new();
    let name = |(at, place): (usize, &Node)| {
        let mut name = shortened(if uses[&*place.name] == 1 { &place.name } else { &place.id });
        // A name that begins with `#` would be taken for one of the format's own tags.
        if name.starts_with(['#', '\\']) {
            name.insert(0, '\\');
        }
        while !taken.insert(name.clone()) {
            name += &format!(" ({})", at + 1);
        }
        name
    };
    places.iter().enumerate().map(name).collect()
}

/// In ascending order. Those that changed last are the likeliest to explain the end, and then those that have tokens.
fn places_shown(model: &Model, marking: &[i64], firings: &[u32], names: &[String], mut bytes: u64) -> Vec<usize> {
    let mut used: Vec<bool> = marking.iter().map(|&tokens| tokens != 0).collect();
    let mut last_change = alloc::vec![None; names.len()];
    for (step, &firing) in firings.iter().enumerate() {
        for (member, _) in model.net.transitions[firing as usize].effect() {
            used[member as usize] = true;
            last_change[owner(&model.places, member)] = Some(step);
        }
    }
    let members = |place: usize| model.places[place].members.clone().map(|at| at as usize).filter(|&at| used[at]);
    let mut places: Vec<usize> = (0..names.len()).collect();
    places.sort_by_cached_key(|&place| Reverse((last_change[place], members(place).next().is_some())));
    places.retain(|&place| {
        let colours = members(place).filter_map(|at| model.colours.get(at));
        let colours: u64 = colours.map(|colour| (COUNT_BYTES + 2 * colour.len()) as u64).sum();
        let size = (colours + (COUNT_BYTES + 2 * names[place].len()) as u64) * (firings.len() as u64 + 1);
        bytes.checked_sub(size).map(|left| bytes = left).is_some()
    });
    places.sort_unstable();
    places
}

/// As text and in ITF. A coloured place is a multiset, such as `2'red + 1'blue`.
fn tokens(model: &Model, place: usize, marking: &[i64]) -> (String, Json) {
    let number = |count: i64| json!({ "#bigint": count.to_string() });
    if !model.coloured {
        let count: i64 = contents(model, place, marking).map(|(_, count)| count).sum();
        return (count.to_string(), number(count));
    }
    let entry = |(colour, count)| (format!("{count}'{colour}"), json!([colour, number(count)]));
    let (texts, pairs): (Vec<_>, Vec<_>) = contents(model, place, marking).map(entry).unzip();
    (if texts.is_empty() { "0".into() } else { texts.join(" + ") }, json!({ "#map": pairs }))
}

/// Such as `idle -1, busy +1`, with what is taken first.
fn describe(model: &Model, mut effect: Vec<(u32, i64)>, names: &[String]) -> String {
    effect.sort_by_key(|change| change.1 > 0);
    let change = |&(member, count): &(u32, i64)| {
        let colour = model.colours.get(member as usize).map(|colour| format!("'{}", shortened(colour)));
        format!("{} {count:+}{}", names[owner(&model.places, member)], colour.unwrap_or_default())
    };
    let mut changes: Vec<String> = effect.iter().take(CHANGES_LISTED).map(change).collect();
    if effect.len() > CHANGES_LISTED {
        changes.push(format!("and {} more", effect.len() - CHANGES_LISTED));
    }
    changes.join(", ")
}
