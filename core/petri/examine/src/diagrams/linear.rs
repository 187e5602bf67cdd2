//! Whether an automaton accepts some run. The product with the net is a set of markings for each state of the automaton,
//! and is worked out one strongly connected component of the automaton at a time.

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, VecDeque};
use alloc::vec;
use alloc::vec::Vec;

use ravel_diagram::Direction::{Backward, Forward};
use ravel_diagram::pace::Job;
use ravel_diagram::{Condition, Outcome, Set};
use ravel_explicit::temporal::{Automaton, Move};
use ravel_petri_net::Predicate;

use super::markings::Markings;
use super::race::any;

/// For some states of the automaton, the markings that they are about to read.
type Pairs = BTreeMap<u32, Set>;

struct Product<'a> {
    markings: &'a Markings,
    automaton: &'a Automaton,
    /// For each atom, that it is false and that it is true.
    literals: Vec<[Condition; 2]>,
}

pub(super) async fn accepts(markings: &Markings, automaton: &Automaton, atoms: &[Predicate]) -> Outcome<bool> {
    let literals = atoms.iter().map(|atom| [markings.condition(&!atom.clone()), markings.condition(atom)]).collect();
    let product = Product { markings, automaton, literals };
    let (mut entered, mut cycles) = (Pairs::from([(0, markings.initial.clone())]), VecDeque::<Job<_>>::new());
    for states in components(automaton) {
        let seeds: Pairs = states.iter().map(|state| (*state, entered.remove(state).unwrap_or_default())).collect();
        if seeds.values().all(Set::is_empty) {
            continue;
        }
        if automaton.content.is_some_and(|content| states.contains(&content)) {
            return Ok(true);
        }
        let reached = product.close(seeds, None).await?;
        for (&state, set) in &reached {
            for target in product.targets(state).into_iter().filter(|target| !reached.contains_key(target)) {
                let leaving = markings.forest.select(set, product.guard(state, target, 0)).await?;
                if automaton.content == Some(target) && !leaving.is_empty() {
                    return Ok(true);
                }
                let known = entered.entry(target).or_default();
                *known = markings.forest.union(known, &product.after(&leaving, &markings.all).await?).await?;
            }
        }
        cycles.push_back(Box::pin(product.has_fair_cycle(reached)));
    }
    any(true, cycles).await
}

impl Product<'_> {
    fn targets(&self, state: u32) -> Vec<u32> {
        let mut targets: Vec<_> = self.automaton.moves[state as usize].iter().map(|step| step.target).collect();
        targets.sort_unstable();
        targets.dedup();
        targets
    }

    /// When there is a move between two states that has all of these marks.
    fn guard(&self, state: u32, target: u32, marks: u64) -> Condition {
        let forest = &self.markings.forest;
        let label = |step: &Move| {
            let literals = self.literals.iter().enumerate().flat_map(|(atom, &[no, yes])| {
                [(step.bans >> atom & 1 == 1).then_some(no), (step.needs >> atom & 1 == 1).then_some(yes)]
            });
            forest.join(true, &literals.flatten().collect::<Vec<_>>())
        };
        let moves = self.automaton.moves[state as usize].iter();
        let moves = moves.filter(|step| step.target == target && step.marks & marks == marks);
        forest.join(false, &moves.map(label).collect::<Vec<_>>())
    }

    /// The successors in `within`, where a dead marking is its own.
    async fn after(&self, set: &Set, within: &Set) -> Outcome<Set> {
        let stay = self.markings.forest.meet(&self.markings.dead_in(set).await?, within).await?;
        self.markings.forest.union(&stay, &self.markings.step(Forward, set, within).await?).await
    }

    /// All that the pairs lead to without leaving their states, or `within`.
    async fn close(&self, mut pairs: Pairs, within: Option<&Pairs>) -> Outcome<Pairs> {
        let forest = &self.markings.forest;
        let room = |state: u32| within.map_or(&self.markings.all, |within| &within[&state]);
        let mut queue: VecDeque<_> = pairs.iter().filter(|pair| !pair.1.is_empty()).map(|pair| *pair.0).collect();
        while let Some(state) = queue.pop_front() {
            let (mut set, targets) = (pairs[&state].clone(), self.targets(state));
            if targets.contains(&state) && set != *room(state) {
                let staying = forest.select(room(state), self.guard(state, state, 0)).await?;
                let from_start = !forest.meet(&set, &self.markings.initial).await?.is_empty();
                if from_start && staying == self.markings.all {
                    set = staying;
                } else {
                    let passed = forest.close(Forward, &set, &staying).await?;
                    set = forest.union(&set, &self.markings.step(Forward, &passed, room(state)).await?).await?;
                }
            }
            for target in targets.into_iter().filter(|&target| target != state) {
                let Some(known) = pairs.get_mut(&target).filter(|known| *known != room(target)) else { continue };
                let leaving = forest.select(&set, self.guard(state, target, 0)).await?;
                let grown = forest.union(known, &self.after(&leaving, room(target)).await?).await?;
                if core::mem::replace(known, grown) != *known && !queue.contains(&target) {
                    queue.push_back(target);
                }
            }
            pairs.insert(state, set);
        }
        Ok(pairs)
    }

    /// The pairs that follow one of them by a move with these marks.
    async fn follow(&self, pairs: &Pairs, marks: u64) -> Outcome<Pairs> {
        let (forest, mut next) = (&self.markings.forest, Pairs::new());
        for (&target, within) in pairs {
            let mut leaving = Set::default();
            for (&state, set) in pairs {
                leaving = forest.union(&leaving, &forest.select(set, self.guard(state, target, marks)).await?).await?;
            }
            next.insert(target, self.after(&leaving, within).await?);
        }
        Ok(next)
    }

    /// For each state in turn, drops the markings from which the product can neither stay there nor go on to another pair.
    async fn trim(&self, pairs: &mut Pairs) -> Outcome<()> {
        let (markings, forest) = (self.markings, &self.markings.forest);
        for state in pairs.keys().rev().copied().collect::<Vec<_>>() {
            let (set, mut leaving) = (&pairs[&state], Set::default());
            for target in self.targets(state).into_iter().filter(|&target| target != state) {
                let Some(ahead) = pairs.get(&target) else { continue };
                let allowed = forest.select(set, self.guard(state, target, 0)).await?;
                let stay = forest.meet(&markings.dead_in(ahead).await?, &allowed).await?;
                let before = forest.union(&stay, &markings.step(Backward, ahead, &allowed).await?).await?;
                leaving = forest.union(&leaving, &before).await?;
            }
            let staying = forest.select(set, self.guard(state, state, 0)).await?;
            let ends = forest.union(&leaving, &markings.dead_in(&staying).await?).await?;
            pairs.insert(state, forest.trim(&forest.union(&staying, &leaving).await?, &ends).await?);
        }
        Ok(())
    }

    async fn has_fair_cycle(&self, mut pairs: Pairs) -> Outcome<bool> {
        let (markings, marks) = (self.markings, self.automaton.marks);
        let moves = pairs.keys().flat_map(|&state| &self.automaton.moves[state as usize]);
        let inner = moves.filter(|step| pairs.contains_key(&step.target));
        let (somewhere, everywhere) = inner.fold((0, marks), |(any, all), step| (any | step.marks, all & step.marks));
        if somewhere & marks != marks {
            return Ok(false);
        }
        if let Some((&state, set)) = pairs.first_key_value().filter(|_| pairs.len() == 1 && everywhere == marks) {
            let staying = markings.forest.select(set, self.guard(state, state, 0)).await?;
            return markings.can_stay_in(&staying).await;
        }
        // The method of Emerson and Lei: only what follows each mark can lie on a fair cycle.
        loop {
            let before = pairs.clone();
            self.trim(&mut pairs).await?;
            for mark in (0..64).map(|bit| 1 << bit).filter(|mark| marks & !everywhere & mark != 0) {
                pairs = self.close(self.follow(&pairs, mark).await?, Some(&pairs)).await?;
            }
            if pairs == before {
                return Ok(pairs.values().any(|set| !set.is_empty()));
            }
        }
    }
}

/// The strongly connected components that state 0 leads to, each before those that it leads to (Kosaraju).
fn components(automaton: &Automaton) -> Vec<Vec<u32>> {
    let states = automaton.moves.len();
    let (mut seen, mut sources, mut finished) = (vec![false; states], vec![Vec::new(); states], Vec::new());
    let mut path: Vec<_> = automaton.moves.first().map(|moves| (0, moves.iter())).into_iter().collect();
    while let Some((state, moves)) = path.last_mut() {
        seen[*state as usize] = true;
        match moves.next() {
            Some(step) => {
                sources[step.target as usize].push(*state);
                if !seen[step.target as usize] {
                    path.push((step.target, automaton.moves[step.target as usize].iter()));
                }
            }
            None => finished.extend(path.pop().map(|top| top.0)),
        }
    }
    let mut components = Vec::new();
    for &root in finished.iter().rev() {
        let (mut component, mut stack) = (Vec::new(), vec![root]);
        while let Some(state) = stack.pop() {
            if core::mem::take(&mut seen[state as usize]) {
                component.push(state);
                stack.extend(&sources[state as usize]);
            }
        }
        components.extend((!component.is_empty()).then_some(component));
    }
    components
}
