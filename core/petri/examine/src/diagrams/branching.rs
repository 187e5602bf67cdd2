//! CTL. From the initial marking it works forward for as long as it only has to know whether some marking will do.
//! Below that it computes sets, backward.

use alloc::boxed::Box;
use alloc::collections::VecDeque;
use alloc::vec::Vec;

use ravel_diagram::Direction::{Backward, Forward};
use ravel_diagram::pace::Job;
use ravel_diagram::{Outcome, Set};
use ravel_explicit::branching::Ctl;
use ravel_petri_net::Predicate;

use super::markings::Markings;
use super::race::{any, with_shortcut};

type Formula = Ctl<Predicate>;

pub(super) async fn holds(markings: &Markings, formula: &Formula) -> Outcome<bool> {
    markings.some(formula, true, &markings.initial, true).await
}

/// A rough guess, to put cheap parts first.
fn cost(formula: &Formula) -> usize {
    match formula {
        Ctl::Atom(_) => 0,
        Ctl::Not(inner) => cost(inner),
        Ctl::And(parts) | Ctl::Or(parts) => parts.iter().map(cost).sum(),
        Ctl::Next(inner) => 1 + cost(inner),
        Ctl::Until(before, goal) => 4 + cost(before) + cost(goal),
        Ctl::Unless(before, goal) => 16 + cost(before) + cost(goal),
    }
}

fn cheapest_first(parts: &[Formula]) -> Vec<&Formula> {
    let mut parts: Vec<_> = parts.iter().collect();
    parts.sort_by_cached_key(|part| cost(part));
    parts
}

fn is_true(formula: &Formula) -> bool {
    matches!(formula, Ctl::Atom(predicate) if predicate.as_constant() == Some(true))
}

impl Markings {
    /// Whether the formula has the value `truth` in some marking of `care`, which is `near` if it lies within a few
    /// firings of the initial marking.
    fn some<'a>(&'a self, formula: &'a Formula, truth: bool, care: &'a Set, near: bool) -> Job<'a, Outcome<bool>> {
        Box::pin(async move {
            let is_single = *care == self.initial;
            Ok(match formula {
                _ if care.is_empty() => false,
                Ctl::Atom(predicate) if truth => !self.find(care, predicate).await?.is_empty(),
                Ctl::Atom(predicate) => !self.find(care, &!predicate.clone()).await?.is_empty(),
                Ctl::Not(inner) => self.some(inner, !truth, care, near).await?,
                Ctl::And(parts) | Ctl::Or(parts) => {
                    let (mut parts, one_will_do) = (cheapest_first(parts), matches!(formula, Ctl::Or(_)) == truth);
                    if one_will_do || is_single {
                        let jobs = parts.into_iter().map(|part| self.some(part, truth, care, near));
                        return Ok(any(one_will_do, jobs.collect()).await? == one_will_do);
                    }
                    let Some(last) = parts.pop() else { return Ok(true) };
                    let mut care = care.clone();
                    for part in parts {
                        care = self.with_value(part, truth, &care, near).await?;
                    }
                    self.some(last, truth, &care, near).await?
                }
                _ if !truth && is_single => !self.some(formula, true, care, near).await?,
                _ if !truth => self.satisfying(formula, care, near).await? != *care,
                Ctl::Next(inner) => self.some(inner, true, &self.step(Forward, care, &self.all).await?, near).await?,
                Ctl::Until(before, goal) if is_true(before) => {
                    let ahead = if self.forest.meet(care, &self.initial).await?.is_empty() {
                        let by_home = async { Ok(self.home().await?.filter(|home| *home == self.all)) };
                        with_shortcut(self.forest.close(Forward, care, &self.all), by_home).await?
                    } else {
                        self.all.clone()
                    };
                    self.some(goal, true, &ahead, false).await?
                }
                Ctl::Until(before, goal) | Ctl::Unless(before, goal) => {
                    if near && self.some(goal, true, care, near).await? {
                        return Ok(true);
                    }
                    if near && !self.some(before, true, care, near).await? {
                        return Ok(false);
                    }
                    let allowed = self.satisfying(before, &self.all, false).await?;
                    let passed = self.forest.close(Forward, care, &allowed).await?;
                    let mut jobs = VecDeque::<Job<_>>::new();
                    jobs.push_back(Box::pin(async {
                        if matches!(&**goal, Ctl::Atom(predicate) if predicate.as_constant() == Some(false)) {
                            return Ok(false);
                        }
                        let ahead = self.forest.union(care, &self.step(Forward, &passed, &self.all).await?).await?;
                        self.some(goal, true, &ahead, false).await
                    }));
                    if matches!(formula, Ctl::Unless(..)) {
                        jobs.push_back(Box::pin(self.can_stay_in(&passed)));
                    }
                    any(true, jobs).await?
                }
            })
        })
    }

    /// The bottom component that every marking can reach, if there is one and it is not dead.
    async fn home(&self) -> Outcome<Option<Set>> {
        if !self.dead.get().await?.is_empty() {
            return Ok(None);
        }
        let (bottom, basin) = self.bottom.get().await?;
        Ok((basin == self.all).then_some(bottom))
    }

    async fn with_value(&self, formula: &Formula, truth: bool, care: &Set, near: bool) -> Outcome<Set> {
        let satisfying = self.satisfying(formula, care, near).await?;
        if truth { Ok(satisfying) } else { self.forest.minus(care, &satisfying).await }
    }

    /// The markings of `care` that satisfy the formula.
    fn satisfying<'a>(&'a self, formula: &'a Formula, care: &'a Set, near: bool) -> Job<'a, Outcome<Set>> {
        Box::pin(async move {
            let (forest, all) = (&self.forest, &self.all);
            match formula {
                _ if care.is_empty() => Ok(care.clone()),
                Ctl::Atom(predicate) => self.select(care, predicate).await,
                Ctl::Not(inner) => self.with_value(inner, false, care, near).await,
                Ctl::And(parts) | Ctl::Or(parts) => {
                    let (mut open, is_and) = (care.clone(), matches!(formula, Ctl::And(_)));
                    for part in cheapest_first(parts) {
                        open = self.with_value(part, is_and, &open, near).await?;
                    }
                    if is_and { Ok(open) } else { forest.minus(care, &open).await }
                }
                Ctl::Next(inner) => {
                    let ahead = if near { self.step(Forward, care, all).await? } else { all.clone() };
                    self.step(Backward, &self.satisfying(inner, &ahead, near).await?, care).await
                }
                Ctl::Until(before, goal) | Ctl::Unless(before, goal) => {
                    let mut found = self.satisfying(goal, all, false).await?;
                    let is_until = matches!(formula, Ctl::Until(..));
                    if is_until && found.is_empty() || forest.minus(care, &found).await?.is_empty() {
                        return forest.meet(care, &found).await;
                    }
                    let allowed = forest.union(&self.satisfying(before, all, false).await?, &found).await?;
                    let care = forest.meet(care, &allowed).await?;
                    if care.is_empty() || allowed == *all && !is_until {
                        return Ok(care);
                    }
                    found = if is_until {
                        let by_home = async {
                            let Some(home) = self.home().await? else { return Ok(None) };
                            Ok((!forest.meet(&home, &found).await?.is_empty()).then(|| all.clone()))
                        };
                        let direct = forest.close(Backward, &found, &allowed);
                        if allowed == *all { with_shortcut(direct, by_home).await? } else { direct.await? }
                    } else {
                        forest.trim(&allowed, &forest.union(&found, &self.dead_in(&allowed).await?).await?).await?
                    };
                    forest.meet(&care, &found).await
                }
            }
        })
    }
}
