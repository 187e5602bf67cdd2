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

fn is_constant(formula: &Formula, truth: bool) -> bool {
    matches!(formula, Ctl::Atom(predicate) if predicate.as_constant() == Some(truth))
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
                    let (parts, one_will_do) = (cheapest_first(parts), matches!(formula, Ctl::Or(_)) == truth);
                    if !one_will_do && !is_single {
                        return self.some_for_all(parts, truth, care, near).await;
                    }
                    let jobs = parts.into_iter().map(|part| self.some(part, truth, care, near));
                    any(one_will_do, jobs.collect()).await? == one_will_do
                }
                _ if !truth && is_single => !self.some(formula, true, care, near).await?,
                _ if !truth => self.satisfying(formula, care, near).await? != *care,
                Ctl::Next(inner) => self.some(inner, true, &self.step(Forward, care, &self.all).await?, near).await?,
                Ctl::Until(before, goal) | Ctl::Unless(before, goal) => {
                    let weak = matches!(formula, Ctl::Unless(..));
                    if is_constant(before, true) && !self.forest.meet(care, &self.initial).await?.is_empty() {
                        return Ok(weak || self.some(goal, true, &self.all, false).await?);
                    }
                    if near && self.some(goal, true, care, near).await? {
                        return Ok(true);
                    }
                    if near && !self.some(before, true, care, near).await? {
                        return Ok(false);
                    }
                    let backward = async { Ok(!self.satisfying(formula, care, near).await?.is_empty()) };
                    with_shortcut(2, backward, async { self.forward(before, goal, weak, care).await.map(Some) }).await?
                }
            })
        })
    }

    /// Whether all parts have the value `truth` in one marking of `care`.
    async fn some_for_all(&self, mut parts: Vec<&Formula>, truth: bool, care: &Set, near: bool) -> Outcome<bool> {
        // It is far cheaper to find one marking for a predicate than all of them, so a wide set meets it last.
        if let Some(first @ Ctl::Atom(_)) = parts.first().filter(|_| !near) {
            if !self.some(first, truth, care, near).await? {
                return Ok(false);
            }
            parts.rotate_left(1);
        }
        let Some(last) = parts.pop() else { return Ok(true) };
        let mut care = care.clone();
        for part in parts {
            care = self.with_value(part, truth, &care, near).await?;
        }
        self.some(last, truth, &care, near).await
    }

    /// Whether a path from `care` keeps to `before` until `goal` holds or, if `weak`, throughout.
    async fn forward(&self, before: &Formula, goal: &Formula, weak: bool, care: &Set) -> Outcome<bool> {
        let passed = self.forest.close(Forward, care, &self.satisfying(before, &self.all, false).await?).await?;
        let mut jobs = VecDeque::<Job<_>>::new();
        if !is_constant(goal, false) {
            jobs.push_back(Box::pin(async {
                let ahead = self.forest.union(care, &self.step(Forward, &passed, &self.all).await?).await?;
                self.some(goal, true, &ahead, false).await
            }));
        }
        if weak {
            jobs.push_back(Box::pin(self.can_stay_in(&passed)));
        }
        any(true, jobs).await
    }

    /// The markings of `care` where such a path starts.
    async fn backward(&self, before: &Formula, goal: &Formula, weak: bool, care: &Set) -> Outcome<Set> {
        let (forest, found) = (&self.forest, self.satisfying(goal, &self.all, false).await?);
        if !weak && found.is_empty() || forest.minus(care, &found).await?.is_empty() {
            return forest.meet(care, &found).await;
        }
        let allowed = forest.union(&self.satisfying(before, &self.all, false).await?, &found).await?;
        let care = forest.meet(care, &allowed).await?;
        if care.is_empty() || weak && allowed == self.all {
            return Ok(care);
        }
        let starts = match weak {
            true => forest.trim(&allowed, &forest.union(&found, &self.dead_in(&allowed).await?).await?).await?,
            false => forest.close(Backward, &found, &allowed).await?,
        };
        forest.meet(&care, &starts).await
    }

    /// The markings of `care` that can reach `goal`. Where all markings can reach one bottom component, a look at that
    /// often settles it.
    async fn eventually(&self, always: &Formula, goal: &Formula, care: &Set) -> Outcome<Set> {
        let backward = || self.backward(always, goal, false, care);
        let home = async {
            if !self.dead.get().await?.is_empty() {
                return Ok(None);
            }
            let (bottom, basin) = self.bottom.get().await?;
            Ok((basin == self.all).then_some(Err(bottom)))
        };
        match with_shortcut(1, async { backward().await.map(Ok) }, home).await? {
            Ok(starts) => Ok(starts),
            Err(home) if self.some(goal, true, &home, false).await? => Ok(care.clone()),
            Err(home) if home == self.all => Ok(Set::default()),
            Err(_) => backward().await,
        }
    }

    async fn with_value(&self, formula: &Formula, truth: bool, care: &Set, near: bool) -> Outcome<Set> {
        let satisfying = self.satisfying(formula, care, near).await?;
        if truth { Ok(satisfying) } else { self.forest.minus(care, &satisfying).await }
    }

    /// The markings of `care` that satisfy the formula.
    fn satisfying<'a>(&'a self, formula: &'a Formula, care: &'a Set, near: bool) -> Job<'a, Outcome<Set>> {
        Box::pin(async move {
            match formula {
                _ if care.is_empty() => Ok(care.clone()),
                Ctl::Atom(predicate) => self.select(care, predicate).await,
                Ctl::Not(inner) => self.with_value(inner, false, care, near).await,
                Ctl::And(parts) | Ctl::Or(parts) => {
                    let (mut open, is_and) = (care.clone(), matches!(formula, Ctl::And(_)));
                    for part in cheapest_first(parts) {
                        open = self.with_value(part, is_and, &open, near).await?;
                    }
                    if is_and { Ok(open) } else { self.forest.minus(care, &open).await }
                }
                Ctl::Next(inner) => {
                    let ahead = if near { self.step(Forward, care, &self.all).await? } else { self.all.clone() };
                    self.step(Backward, &self.satisfying(inner, &ahead, near).await?, care).await
                }
                Ctl::Until(before, goal) if is_constant(before, true) => self.eventually(before, goal, care).await,
                Ctl::Until(before, goal) => self.backward(before, goal, false, care).await,
                Ctl::Unless(before, goal) => self.backward(before, goal, true, care).await,
            }
        })
    }
}
