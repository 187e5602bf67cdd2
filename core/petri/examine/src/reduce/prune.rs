//! Reductions that only take places or transitions away. Each says whether it has changed anything.

use alloc::vec;
use alloc::vec::Vec;

use super::draft::{Draft, Keep};

/// How many transitions with its effect one is compared with.
const RIVALS: usize = 64;

/// A transition is dead if it needs more than a place starts with, and only dead ones fill that place.
pub fn dead_transitions(draft: &mut Draft) -> bool {
    let takers = draft.by_place(|it| &it.arcs.takes);
    let lacks = |&(place, weight): &(u32, i64)| draft.initial[place as usize] < weight;
    let mut short: Vec<_> =
        draft.transitions.iter().map(|it| it.arcs.takes.iter().filter(|it| lacks(it)).count()).collect();
    let mut ready: Vec<_> = (0..short.len()).filter(|&at| short[at] == 0).collect();
    let mut filled = vec![false; draft.initial.len()];
    while let Some(at) = ready.pop() {
        for &(place, _) in draft.transitions[at].effect.iter().filter(|it| it.1 > 0) {
            if core::mem::replace(&mut filled[place as usize], true) {
                continue;
            }
            for &(taker, _) in takers[place].iter().filter(|it| lacks(&(place, it.1))) {
                short[taker as usize] -= 1;
                ready.extend((short[taker as usize] == 0).then_some(taker as usize));
            }
        }
    }
    draft.keep_transitions(&short.iter().map(|&short| short == 0).collect::<Vec<_>>())
}

/// A place that never holds a transition back matters only if it is observed, and changes.
pub fn idle_places(draft: &mut Draft) -> bool {
    let (takers, changers) = (draft.by_place(|it| &it.arcs.takes), draft.by_place(|it| &it.effect));
    let is_idle = |&place: &u32| {
        takers[place].iter().all(|it| it.1 <= draft.initial[place as usize])
            && changers[place].iter().all(|it| it.1 > 0 && !draft.observed[place as usize])
    };
    draft.remove_places(&draft.places().filter(is_idle).collect::<Vec<_>>())
}

/// Of places with the same arcs, only the one with the fewest tokens holds transitions back.
pub fn twin_places(draft: &mut Draft) -> bool {
    let (takers, changers) = (draft.by_place(|it| &it.arcs.takes), draft.by_place(|it| &it.effect));
    let arcs = |place: u32| (&takers[place], &changers[place]);
    let mut places: Vec<_> = draft.places().collect();
    places.sort_by_key(|&place| (arcs(place), draft.initial[place as usize], !draft.observed[place as usize]));
    let later = places.chunk_by(|&left, &right| arcs(left) == arcs(right)).flat_map(|twins| &twins[1..]);
    draft.remove_places(&later.copied().filter(|&place| !draft.observed[place as usize]).collect::<Vec<_>>())
}

/// A transition adds nothing if another has its effect and needs no more.
pub fn dominated_transitions(draft: &mut Draft) -> bool {
    let transitions = &draft.transitions;
    let needs = |at: usize| &transitions[at].arcs.takes;
    let mut order: Vec<_> = (0..transitions.len()).collect();
    order.sort_by_cached_key(|&at| (&transitions[at].effect, needs(at).iter().map(|it| it.1).sum::<i64>(), needs(at)));
    let covers = |more: usize, less: usize| {
        let weight = |place| needs(more).binary_search_by_key(&place, |it| it.0).map_or(0, |at| needs(more)[at].1);
        needs(less).iter().all(|&(place, least)| weight(place) >= least)
    };
    let mut kept = vec![true; order.len()];
    for alike in order.chunk_by(|&left, &right| transitions[left].effect == transitions[right].effect) {
        for at in 1..alike.len() {
            let mut rivals = alike[..at].iter().take(RIVALS).chain([&alike[at - 1]]);
            kept[alike[at]] = !rivals.any(|&rival| covers(alike[at], rival));
        }
    }
    draft.keep_transitions(&kept)
}

/// A run can do without the transitions that neither change an observed place nor fill a place that the others need.
pub fn irrelevant_transitions(draft: &mut Draft) -> bool {
    if draft.keep > Keep::Markings {
        return false;
    }
    let changers = draft.by_place(|it| &it.effect);
    let mut kept: Vec<_> = draft.transitions.iter().map(|it| draft.is_visible(it)).collect();
    let mut waiting: Vec<_> = (0..kept.len()).filter(|&at| kept[at]).collect();
    let mut needed = vec![false; draft.initial.len()];
    while let Some(at) = waiting.pop() {
        for &(place, _) in &draft.transitions[at].arcs.takes {
            if !core::mem::replace(&mut needed[place as usize], true) {
                let fillers = changers[place].iter().filter(|it| it.1 > 0).map(|it| it.0 as usize);
                waiting.extend(fillers.filter(|&filler| !core::mem::replace(&mut kept[filler], true)));
            }
        }
    }
    draft.keep_transitions(&kept)
}
