//! Reductions that do away with a place which tokens only pass through: each transition that fills it is fused with each
//! that drains it (Berthelot, "Transformations and decompositions of nets", 1987).

use alloc::vec;
use alloc::vec::Vec;

use ravel_petri_net::limits::TOKENS;
use ravel_petri_net::{Sum, Transition};

use super::draft::{Composite, Draft, Keep};
use crate::game::Lists;

/// The most firings that one transition stands for, and the most that are made before the start.
const STEPS: usize = 256;
const OPENING: usize = 1 << 16;

/// A place that is not observed, with transitions that give to it and others that take from it, all by one weight.
struct Passage<'a> {
    givers: Vec<&'a Composite>,
    takers: Vec<&'a Composite>,
    /// For each place, the transitions that take from it.
    all_takers: &'a Lists<(u32, i64)>,
}

/// Takers that are invisible and need nothing else may as well fire at once.
pub fn hasten(draft: &mut Draft) -> bool {
    draft.keep < Keep::Steps && (open(draft) | fuse(draft, |draft, it| it.takers.iter().all(|it| is_eager(draft, it))))
}

fn is_eager(draft: &Draft, taker: &Composite) -> bool {
    taker.arcs.takes.len() == 1 && !draft.is_visible(taker)
}

/// Givers that are invisible and give nothing else may as well wait for a taker. For deadlocks to be kept, they must not
/// go on for ever, and nothing else may use up what they wait with.
pub fn delay(draft: &mut Draft) -> bool {
    let can_wait = |draft: &Draft, passage: &Passage| {
        passage.givers.iter().all(|giver| {
            let Transition { takes, gives } = &giver.arcs;
            let is_sure = || !takes.is_empty() && takes.iter().all(|it| passage.all_takers[it.0].len() == 1);
            gives.len() == 1 && !draft.is_visible(giver) && (draft.keep == Keep::Markings || is_sure())
        })
    };
    draft.keep < Keep::Steps && fuse(draft, can_wait)
}

/// Fires before the start what would be hastened if its place were empty.
fn open(draft: &mut Draft) -> bool {
    let (takers, known) = (draft.by_place(|it| &it.arcs.takes), draft.opening.len());
    for place in draft.places().collect::<Vec<_>>() {
        let &[(at, weight)] = &takers[place] else { continue };
        let (taker, times) = (&draft.transitions[at as usize], draft.initial[place as usize] / weight);
        // Each place is opened once, or its tokens might go round for ever.
        let moves_on = |it: &(u32, i64)| it.0 == place || draft.opened[it.0 as usize];
        let fits =
            |it: &(u32, i64)| it.1.checked_mul(times).is_some_and(|by| draft.initial[it.0 as usize] + by <= TOKENS);
        if times == 0
            || times > ((OPENING - draft.opening.len()) / taker.steps.len()) as i64
            || !is_eager(draft, taker)
            || taker.arcs.gives.iter().any(|it| moves_on(it) || !fits(it))
        {
            continue;
        }
        taker.effect.iter().for_each(|&(place, by)| draft.initial[place as usize] += by * times);
        (0..times).for_each(|_| draft.opening.extend(&taker.steps));
        draft.opened[place as usize] = true;
    }
    draft.opening.len() > known
}

fn fuse(draft: &mut Draft, applies: impl Fn(&Draft, &Passage) -> bool) -> bool {
    let (all_givers, all_takers) = (draft.by_place(|it| &it.arcs.gives), draft.by_place(|it| &it.arcs.takes));
    let (mut kept, mut fused, mut places) = (vec![true; draft.transitions.len()], Vec::new(), Vec::new());
    for place in draft.places().filter(|&it| draft.initial[it as usize] == 0 && !draft.observed[it as usize]) {
        let (givers, takers) = (&all_givers[place], &all_takers[place]);
        let (Some(&(_, weight)), false) = (givers.first(), takers.is_empty()) else { continue };
        let arcs = || givers.iter().chain(takers);
        if givers.len().saturating_mul(takers.len()) > givers.len() + takers.len() + 2
            || arcs().any(|it| it.1 != weight || !kept[it.0 as usize])
            || givers.iter().any(|it| takers.binary_search(it).is_ok())
        {
            continue;
        }
        let list = |arcs: &[(u32, i64)]| arcs.iter().map(|it| &draft.transitions[it.0 as usize]).collect();
        let passage = Passage { givers: list(givers), takers: list(takers), all_takers: &all_takers };
        let pairs =
            || passage.givers.iter().flat_map(|giver| passage.takers.iter().map(|taker| join(giver, taker, place)));
        let Some(pairs) = applies(draft, &passage).then(|| pairs().collect::<Option<Vec<_>>>()).flatten() else {
            continue;
        };
        arcs().for_each(|it| kept[it.0 as usize] = false);
        fused.extend(pairs);
        places.push(place);
    }
    draft.keep_transitions(&kept);
    draft.transitions.extend(fused);
    draft.remove_places(&places)
}

/// The taker needs nothing that the giver gives but what passes through the place, so the needs just add up.
fn join(giver: &Composite, taker: &Composite, place: u32) -> Option<Composite> {
    let both = |first: &[(u32, i64)], second: &[(u32, i64)]| {
        let arcs = Sum::new(first.iter().chain(second).copied().filter(|it| it.0 != place)).0;
        arcs.iter().all(|it| it.1 <= TOKENS).then_some(arcs)
    };
    let (takes, gives) = (both(&giver.arcs.takes, &taker.arcs.takes)?, both(&giver.arcs.gives, &taker.arcs.gives)?);
    let steps = [&giver.steps[..], &taker.steps].concat();
    (steps.len() <= STEPS).then(|| Composite::new(Transition { takes, gives }, steps))
}
