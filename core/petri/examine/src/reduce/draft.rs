//! A net while it is being reduced. Places keep their numbers until the end.

use alloc::vec;
use alloc::vec::Vec;

use ravel_petri_net::{Net, Transition};

use crate::game::Lists;

/// What has to stay as it is. Each includes the one before.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Keep {
    /// What the observed places can hold together.
    Markings,
    Deadlocks,
    /// Every step, up to bisimulation.
    Steps,
}

pub struct Composite {
    pub arcs: Transition,
    pub effect: Vec<(u32, i64)>,
    /// The transitions of the original that it fires.
    pub steps: Vec<u32>,
}

impl Composite {
    pub fn new(arcs: Transition, steps: Vec<u32>) -> Composite {
        Composite { effect: arcs.effect(), arcs, steps }
    }
}

pub struct Draft {
    pub keep: Keep,
    pub initial: Vec<i64>,
    pub observed: Vec<bool>,
    pub present: Vec<bool>,
    pub transitions: Vec<Composite>,
    /// The firings before the start, and the places that they have emptied.
    pub opening: Vec<u32>,
    pub opened: Vec<bool>,
}

impl Draft {
    pub fn new(net: &Net, keep: Keep) -> Draft {
        let transitions = (0..).zip(&net.transitions).map(|(at, it)| Composite::new(it.clone(), vec![at])).collect();
        let (observed, present) = (vec![false; net.places()], vec![true; net.places()]);
        Draft {
            keep,
            initial: net.initial.clone(),
            opened: observed.clone(),
            observed,
            present,
            transitions,
            opening: Vec::new(),
        }
    }

    pub fn places(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.present).filter(|it| *it.1).map(|it| it.0)
    }

    /// For each place, the transitions in whose chosen list it is, with its amount there.
    pub fn by_place(&self, list: impl Fn(&Composite) -> &[(u32, i64)]) -> Lists<(u32, i64)> {
        let arcs = (0..).zip(&self.transitions);
        let arcs = arcs.flat_map(|(at, it)| list(it).iter().map(move |&(place, amount)| (place, (at, amount))));
        Lists::grouped(self.initial.len(), arcs)
    }

    pub fn is_visible(&self, transition: &Composite) -> bool {
        transition.effect.iter().any(|it| self.observed[it.0 as usize])
    }

    /// Says whether any has gone.
    pub fn keep_transitions(&mut self, kept: &[bool]) -> bool {
        let mut each = kept.iter();
        self.transitions.retain(|_| each.next().is_none_or(|&kept| kept));
        kept.contains(&false)
    }

    /// Says whether there were any.
    pub fn remove_places(&mut self, places: &[u32]) -> bool {
        places.iter().for_each(|&place| self.present[place as usize] = false);
        for Composite { arcs, effect, .. } in self.transitions.iter_mut().filter(|_| !places.is_empty()) {
            for list in [&mut arcs.takes, &mut arcs.gives, effect] {
                list.retain(|arc| self.present[arc.0 as usize]);
            }
        }
        !places.is_empty()
    }

    /// The net, and the new number of each place that is left.
    pub fn net(&self) -> (Net, Vec<Option<u32>>) {
        let mut numbers = vec![None; self.initial.len()];
        self.places().zip(0..).for_each(|(place, number)| numbers[place as usize] = Some(number));
        let renumber =
            |arcs: &[(u32, i64)]| arcs.iter().filter_map(|it| Some((numbers[it.0 as usize]?, it.1))).collect();
        let transition =
            |it: &Composite| Transition { takes: renumber(&it.arcs.takes), gives: renumber(&it.arcs.gives) };
        let initial = self.places().map(|place| self.initial[place as usize]).collect();
        (Net { initial, transitions: self.transitions.iter().map(transition).collect() }, numbers)
    }
}
