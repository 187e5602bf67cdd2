//! Tidies an invariant that is a list of lemmas: finds which guesses hold too, and which lemmas are needed.

use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use ravel_base::{Lease, Meter, Stop};
use ravel_circuit::{Lit, System};

use crate::engine::spend;
use crate::formula::Formula;
use crate::sat::{Cdcl, Outcome, Solver};

/// Cubes that are excluded together or not at all. Their literals are those of latches.
pub type Group = Vec<Vec<Lit>>;

/// A system with a bad literal, and how many ticks each stage of the work may take.
#[derive(Clone, Copy)]
pub struct Lemmas<'a> {
    pub system: &'a System,
    pub bad: Lit,
    pub ticks: u64,
    pub meter: &'a Arc<Meter>,
}

/// One step of the system, from a state that meets the constraints.
struct Step<'a> {
    formula: Formula<Cdcl>,
    nexts: Vec<Lit>,
    ticks: u64,
    meter: &'a Meter,
    _lease: Option<Lease>,
}

impl Step<'_> {
    /// Excludes the cubes wherever `switch` is true.
    fn exclude(&mut self, cubes: &[Vec<Lit>], switch: Lit) {
        for cube in cubes {
            let clause: Vec<Lit> = cube.iter().chain([&switch]).map(|&lit| !lit).collect();
            self.formula.require(&clause, &mut self.ticks);
        }
    }

    fn switched(&mut self, cubes: &[Vec<Lit>]) -> Lit {
        let switch = self.formula.aig.leaf();
        self.exclude(cubes, switch);
        switch
    }

    fn allows(&mut self, lits: impl Iterator<Item = Lit>) -> Result<Outcome, Stop> {
        let lits: Vec<Lit> = lits.map(|lit| self.formula.load(lit, &mut self.ticks)).collect();
        spend(&mut self.ticks, 1 + lits.len());
        if self.ticks == 0 {
            Ok(Outcome::Paused)
        } else {
            self.formula.solver.solve(&lits, &mut self.ticks, self.meter)
        }
    }

    fn entering(&self, cube: &[Lit]) -> Vec<Lit> {
        cube.iter().map(|lit| lit.through(&self.nexts)).collect()
    }

    /// The first outcome for one of the targets that is not `Unsat`.
    fn reaches(&mut self, switches: &[Lit], targets: &[Vec<Lit>]) -> Result<Outcome, Stop> {
        self.meter.poll()?;
        for target in targets {
            match self.allows(switches.iter().chain(target).copied())? {
                Outcome::Unsat => {}
                outcome => return Ok(outcome),
            }
        }
        Ok(Outcome::Unsat)
    }

    fn targets(&self, group: &Group) -> Group {
        group.iter().map(|cube| self.entering(cube)).collect()
    }
}

impl<'a> Lemmas<'a> {
    fn step(&self) -> Step<'a> {
        let mut formula = Formula::by_cones();
        formula.aig = self.system.aig.clone();
        let mut nexts = vec![Lit::FALSE; formula.aig.nodes().len()];
        self.system.latches.iter().for_each(|latch| nexts[latch.current.node()] = latch.next);
        let lease = self.meter.lease(4 * formula.bytes()).ok();
        let ticks = if lease.is_some() { self.ticks } else { 0 };
        let mut step = Step { formula, nexts, ticks, meter: self.meter, _lease: lease };
        self.system.constraints.iter().for_each(|&lit| step.formula.require(&[lit], &mut step.ticks));
        step
    }

    /// For each guess, whether it has been shown to be inductive, together with the others that have and with `known`,
    /// which is (Flanagan and Leino, "Houdini, an annotation assistant for ESC/Java").
    pub fn confirmed(&self, known: &[Vec<Lit>], guesses: &[Group]) -> Result<Vec<bool>, Stop> {
        let mut step = self.step();
        step.exclude(known, Lit::TRUE);
        let mut resets = vec![None; step.nexts.len()];
        self.system.latches.iter().for_each(|latch| resets[latch.current.node()] = latch.reset);
        let is_late =
            |cube: &Vec<Lit>| cube.iter().any(|it| resets[it.node()] == Some(Lit::FALSE.negated_if(it.is_negated())));
        let mut switches: Vec<Option<Lit>> =
            guesses.iter().map(|group| group.iter().all(is_late).then(|| step.switched(group))).collect();
        // It goes round until every guess that is left has passed since the last one failed.
        let (mut at, mut passed) = (0, 0);
        while passed < guesses.len() {
            passed += 1;
            if switches[at].is_some() {
                let on: Vec<Lit> = switches.iter().flatten().copied().collect();
                match step.reaches(&on, &step.targets(&guesses[at]))? {
                    Outcome::Unsat => {}
                    Outcome::Sat => (switches[at], passed) = (None, 0),
                    Outcome::Paused => return Ok(vec![false; guesses.len()]),
                }
            }
            at = (at + 1) % guesses.len();
        }
        Ok(switches.iter().map(Option::is_some).collect())
    }

    /// The places of some groups that are an invariant by themselves, as all of them together are. It favours the
    /// earlier ones. While its ticks last, it then leaves out each one that the rest can do without.
    pub fn needed(&self, groups: &[Group]) -> Result<Vec<usize>, Stop> {
        let mut chosen = self.gather(groups)?.unwrap_or_else(|| (0..groups.len()).map(|at| (at, None)).collect());
        chosen.sort_unstable();
        let mut step = self.step();
        step.ticks /= 4;
        let mut switches = vec![None; groups.len()];
        chosen.iter().for_each(|&(at, _)| switches[at] = Some(step.switched(&groups[at])));
        for &(at, reason) in chosen.iter().rev() {
            let own = switches[at].take();
            let on: Vec<Lit> = switches.iter().flatten().copied().collect();
            // What it was gathered for most likely needs it still.
            let others = chosen.iter().map(|it| Some(it.0)).chain([None]).filter(|&goal| goal != reason);
            for goal in [reason].into_iter().chain(others) {
                let targets = match goal {
                    Some(goal) if switches[goal].is_none() => continue,
                    Some(goal) => step.targets(&groups[goal]),
                    None => vec![vec![self.bad]],
                };
                if step.reaches(&on, &targets)? != Outcome::Unsat {
                    switches[at] = own;
                    break;
                }
            }
            if step.ticks == 0 {
                break;
            }
        }
        Ok((0..groups.len()).filter(|&at| switches[at].is_some()).collect())
    }

    /// Starts from no lemma, and takes a group whenever a state that it excludes is bad, or leaves one that was taken.
    /// Each comes with the one that it was taken for. Nothing if the ticks run out.
    fn gather(&self, groups: &[Group]) -> Result<Option<Vec<Taken>>, Stop> {
        let (mut step, mut chosen) = (self.step(), Vec::<Taken>::new());
        let (mut goal, mut targets, mut done) = (None, vec![vec![self.bad]], 0);
        loop {
            while let Some(target) = targets.last() {
                match step.reaches(&[], core::slice::from_ref(target))? {
                    Outcome::Unsat => drop(targets.pop()),
                    Outcome::Paused => return Ok(None),
                    Outcome::Sat => {
                        let mut tested = 0;
                        let excludes = |group: &Group| {
                            tested += group.len();
                            group.iter().any(|cube| cube.iter().all(|&lit| step.formula.chosen(lit)))
                        };
                        let Some(at) = groups.iter().position(excludes) else { return Ok(None) };
                        spend(&mut step.ticks, tested / 8);
                        step.exclude(&groups[at], Lit::TRUE);
                        chosen.push((at, goal));
                    }
                }
            }
            let Some(&(at, _)) = chosen.get(done) else { return Ok(Some(chosen)) };
            (goal, targets, done) = (Some(at), step.targets(&groups[at]), done + 1);
        }
    }
}

/// A group, and the one that needs it, unless that is the property itself.
type Taken = (usize, Option<usize>);
