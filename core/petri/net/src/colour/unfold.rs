//! Unfolds a symmetric net, leaving out the colours that can never be in a place and the bindings that need them.
//!
//! The possible colours are a least fixpoint: those of the initial marking, and those that a binding gives if all that
//! it takes is possible. What is left out is never marked or enabled, so no answer changes. Bindings with the same arcs
//! stay apart, because the size of a state space counts each.

use alloc::collections::VecDeque;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use hashbrown::HashSet;
use ravel_base::Meter;

use super::bindings::{Bindings, Possible, spend};
use super::sorts::components;
use super::terms::{Bag, Excess, Lister};
use super::{ColouredNet, Rule};
use crate::failure::{Failure, Result};
use crate::pnml::merge_parallel;
use crate::spending::Spending;
use crate::xml::Element;
use crate::{Model, Transition, limits};

/// A long chain of colours takes a round for each. After this many steps, a place that still gains colours is taken to
/// hold any.
const PRECISE_STEPS: u64 = 1 << 25;

pub(super) fn unfold(net: &ColouredNet, model: &mut Model, meter: &Arc<Meter>) -> Result<()> {
    let mut unfolder = Unfolder {
        net,
        possible: vec![Possible::default(); net.places.len()],
        found: net.transitions.iter().map(|_| Found::default()).collect(),
        total: Size::default(),
        lister: Lister::default(),
        spending: Spending::new(meter),
    };
    unfolder.saturate()?;
    unfolder.write(model)
}

struct Unfolder<'a> {
    net: &'a ColouredNet<'a>,
    possible: Vec<Possible>,
    found: Vec<Found>,
    total: Size,
    lister: Lister,
    spending: Spending,
}

#[derive(Default)]
struct Size {
    places: usize,
    transitions: usize,
    arcs: usize,
}

/// The bindings of a transition.
#[derive(Default)]
struct Found {
    count: usize,
    arcs: usize,
    /// One binding after another.
    values: Vec<u64>,
}

fn list<'l>(lister: &'l mut Lister, bag: &Bag, binding: &[u64], owner: Element) -> Result<&'l [(u64, i64)]> {
    lister.list(bag, binding).map_err(|excess| match excess {
        Excess::Colours => Failure::past(owner.span(), limits::LISTED, "colours in one marking or arc"),
        Excess::Tokens => Failure::past(owner.span(), limits::TOKENS, "tokens"),
    })
}

fn too_many_places(owner: Element) -> Failure {
    Failure::past(owner.span(), limits::PLACES, "places after unfolding")
}

impl Size {
    fn check(&self, owner: Element) -> Result<()> {
        if self.places > limits::PLACES {
            Err(too_many_places(owner))
        } else if self.transitions > limits::TRANSITIONS {
            Err(Failure::past(owner.span(), limits::TRANSITIONS, "transitions after unfolding"))
        } else if self.arcs > limits::ARCS {
            Err(Failure::past(owner.span(), limits::ARCS, "arcs after unfolding"))
        } else {
            Ok(())
        }
    }
}

impl Unfolder<'_> {
    fn saturate(&mut self) -> Result<()> {
        for (place, possible) in self.net.places.iter().zip(&mut self.possible) {
            let tokens = list(&mut self.lister, &place.initial, &[], place.element)?;
            self.total.places += tokens.len();
            self.total.check(place.element)?;
            self.spending.keep(tokens.len() * 16)?;
            possible.colours.extend(tokens.iter().map(|token| token.0));
            self.spending.work(self.lister.work)?;
        }
        let mut takers = vec![Vec::new(); self.net.places.len()];
        for (at, rule) in self.net.transitions.iter().enumerate() {
            rule.takes.iter().for_each(|arc| takers[arc.0 as usize].push(at));
        }
        let mut queue: VecDeque<_> = (0..self.net.transitions.len()).collect();
        let mut queued = vec![true; queue.len()];
        while let Some(at) = queue.pop_front() {
            queued[at] = false;
            for (place, new) in self.bind(at)? {
                let possible = &mut self.possible[place];
                possible.colours.extend(new);
                if !possible.any {
                    possible.any = self.spending.steps() > PRECISE_STEPS;
                    queue.extend(takers[place].iter().filter(|&&taker| !core::mem::replace(&mut queued[taker], true)));
                }
            }
        }
        Ok(())
    }

    /// Finds the bindings of a transition anew. Returns the colours that are new to each place.
    fn bind(&mut self, at: usize) -> Result<Vec<(usize, HashSet<u64>)>> {
        let Unfolder { net, possible, found, total, lister, spending } = self;
        let (rule, found) = (&net.transitions[at], &mut found[at]);
        total.transitions -= core::mem::take(&mut found.count);
        total.arcs -= core::mem::take(&mut found.arcs);
        let counted = found.values.len();
        found.values.clear();

        let mut new: Vec<(usize, HashSet<u64>)> = Vec::new();
        let mut bindings = Bindings::new(rule, possible, spending)?;
        'bindings: while let Some(binding) = bindings.next(spending)? {
            let mut arcs = 0;
            for (place, bag) in &rule.takes {
                let tokens = list(lister, bag, binding, rule.element)?;
                arcs += tokens.len();
                let can_be = tokens.iter().all(|token| possible[*place as usize].contains(token.0));
                spend(spending, lister.work, rule)?;
                if !can_be {
                    continue 'bindings;
                }
            }
            // What is taken from a place that may hold any colour needs a place of the unfolding too.
            for (place, bag) in rule.takes.iter().filter(|arc| possible[arc.0 as usize].any).chain(&rule.gives) {
                let place = *place as usize;
                let tokens = list(lister, bag, binding, rule.element)?;
                for token in tokens.iter().filter(|token| !possible[place].colours.contains(&token.0)) {
                    let at = new.iter().position(|entry| entry.0 == place).unwrap_or(new.len());
                    new.extend((at == new.len()).then(|| (place, HashSet::new())));
                    if new[at].1.insert(token.0) {
                        total.places += 1;
                        spending.keep(16)?;
                    }
                }
                arcs += tokens.len();
                spend(spending, lister.work, rule)?;
            }
            found.values.extend(binding);
            if found.values.len() > counted {
                spending.keep(size_of_val(binding))?;
            }
            (found.count, found.arcs) = (found.count + 1, found.arcs + arcs);
            (total.transitions, total.arcs) = (total.transitions + 1, total.arcs + arcs);
            total.check(rule.element)?;
        }
        Ok(new)
    }

    fn write(mut self, model: &mut Model) -> Result<()> {
        let ColouredNet { sorts, places, transitions } = self.net;
        let mut kept = Vec::new();
        for ((place, possible), node) in places.iter().zip(self.possible).zip(&mut model.places) {
            let mut colours: Vec<u64> = possible.colours.into_iter().collect();
            // Every place of the file has a member.
            colours.extend(colours.is_empty().then_some(0));
            colours.sort_unstable();
            let start = model.net.initial.len();
            if start + colours.len() > limits::PLACES {
                return Err(too_many_places(place.element));
            }
            node.members = start as u32..(start + colours.len()) as u32;
            model.net.initial.resize(start + colours.len(), 0);
            for &(colour, count) in list(&mut self.lister, &place.initial, &[], place.element)? {
                model.net.initial[start + colours.partition_point(|&other| other < colour)] = count;
            }
            for &colour in &colours {
                let name = sorts.colour_name(&place.shape, &components(&place.shape, colour));
                self.spending.keep(size_of::<String>() + 16 + name.len())?;
                model.colours.push(name);
            }
            kept.push((start, colours));
        }

        model.net.transitions.reserve_exact(self.total.transitions);
        for ((rule, found), node) in transitions.iter().zip(self.found).zip(&mut model.transitions) {
            let start = model.net.transitions.len() as u32;
            node.members = start..start + found.count as u32;
            let width = rule.domains.len();
            for binding in (0..found.count).map(|at| &found.values[at * width..][..width]) {
                let mut arcs = |bags: &[(u32, Bag)]| {
                    let mut arcs = Vec::with_capacity(bags.len());
                    for (place, bag) in bags {
                        let (start, colours) = &kept[*place as usize];
                        let member = |colour| (start + colours.partition_point(|&other| other < colour)) as u32;
                        let tokens = list(&mut self.lister, bag, binding, rule.element)?;
                        arcs.extend(tokens.iter().map(|&(colour, count)| (member(colour), count)));
                    }
                    merge_parallel(&mut arcs, rule.element).map(|()| arcs)
                };
                let (takes, gives) = (arcs(&rule.takes)?, arcs(&rule.gives)?);
                let name = binding_name(self.net, rule, binding);
                let owned = size_of_val(&takes[..]) + size_of_val(&gives[..]) + name.len();
                self.spending.keep(size_of::<Transition>() + size_of::<String>() + owned)?;
                model.net.transitions.push(Transition { takes, gives });
                model.bindings.push(name);
            }
        }
        Ok(())
    }
}

/// Such as `x = a, y = (b, 2)`.
fn binding_name(net: &ColouredNet, rule: &Rule, mut binding: &[u64]) -> String {
    let mut text = String::new();
    for (name, shape) in &rule.variables {
        let (own, rest) = binding.split_at(shape.len());
        text.extend([if text.is_empty() { "" } else { ", " }, name, " = ", &net.sorts.colour_name(shape, own)]);
        binding = rest;
    }
    text
}
