//! Checks a refutation. For each lemma it supposes that all cases fail, and the reason must then show a contradiction.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use ravel_petri_net::refutation::{Bound, Quantity, Reason, Refutation};
use ravel_petri_net::{Net, Predicate, Sum, Transition};

use super::work::Work;
use crate::Refusal;

/// A quantity, times a sign of 1 or -1, is at most a number.
type Limit = (Quantity, i128, i128);

/// What the state equation makes of a quantity: its first value, plus so much for each firing of some transitions.
#[derive(Default)]
struct Form {
    origin: i128,
    changes: BTreeMap<u32, i128>,
    /// Divides all changes. It is 0 if there are none.
    step: i128,
}

struct Checker<'a> {
    net: &'a Net,
    proof: &'a Refutation,
    parts: &'a [(&'a Predicate, Range<usize>)],
    sums: BTreeMap<&'a Sum, u32>,
    /// Of every quantity but the parts.
    forms: BTreeMap<Quantity, Form>,
    supposed: BTreeMap<(Quantity, i128), i128>,
}

pub fn check(
    net: &Net,
    parts: &[(&Predicate, Range<usize>)],
    proof: &Refutation,
    work: &mut Work,
) -> Result<(), Refusal> {
    let (sums, forms) = (proof.sums.iter().zip(0..).collect(), forms(net, &proof.sums, work)?);
    let mut checker = Checker { net, proof, parts, sums, forms, supposed: BTreeMap::new() };
    for (at, lemma) in proof.lemmas.iter().enumerate() {
        work.step(lemma.cases.len())?;
        let _lease = work.meter.lease(128 * lemma.cases.len())?;
        checker.supposed.clear();
        lemma.cases.iter().for_each(|&case| checker.suppose(negation(limit(case))));
        if !checker.contradicts(&lemma.reason, work)? {
            return Err(Refusal::Unproved(format!("lemma {at} does not follow from its reason")));
        }
    }
    match proof.lemmas.last() {
        Some(last) if last.cases.is_empty() => Ok(()),
        _ => Err(Refusal::Unproved("its lemmas do not end in a contradiction".into())),
    }
}

fn limit(bound: Bound) -> Limit {
    match bound {
        Bound::AtMost(quantity, most) => (quantity, 1, most.into()),
        Bound::AtLeast(quantity, least) => (quantity, -1, -i128::from(least)),
    }
}

fn negation((quantity, sign, most): Limit) -> Limit {
    (quantity, -sign, -most - 1)
}

fn at_least_one(quantity: Quantity) -> Limit {
    (quantity, -1, -1)
}

/// Adds a product to a total, which stays far enough from overflow for bounds to be added to it unchecked.
fn add(total: &mut i128, factor: i64, value: i128) -> Result<(), Refusal> {
    let sum = value.checked_mul(factor.into()).and_then(|product| product.checked_add(*total));
    let sum = sum.filter(|sum| sum.unsigned_abs() < 1 << 124);
    *total = sum.ok_or_else(|| Refusal::Undecided("a number in its lemmas has more than 124 bits".into()))?;
    Ok(())
}

impl Form {
    fn add(&mut self, factor: i64, other: &Form, work: &mut Work) -> Result<(), Refusal> {
        let before = self.changes.len();
        add(&mut self.origin, factor, other.origin)?;
        for (&transition, &change) in &other.changes {
            add(self.changes.entry(transition).or_default(), factor, change)?;
        }
        work.step(other.changes.len())?;
        Ok(work.keep(48 * (self.changes.len() - before))?)
    }
}

fn forms(net: &Net, sums: &[Sum], work: &mut Work) -> Result<BTreeMap<Quantity, Form>, Refusal> {
    work.keep((net.places() + net.transitions.len() + sums.len()).saturating_mul(400))?;
    let mut places: Vec<_> =
        net.initial.iter().map(|&tokens| Form { origin: tokens.into(), ..Form::default() }).collect();
    let mut forms = BTreeMap::new();
    for (transition, at) in net.transitions.iter().zip(0..) {
        forms.insert(Quantity::Firings(at), Form { changes: [(at, 1)].into(), ..Form::default() });
        for (place, change) in transition.effect() {
            work.keep(48)?;
            places[place as usize].changes.insert(at, change.into());
        }
    }
    for (sum, at) in sums.iter().zip(0..) {
        let mut form = Form::default();
        sum.0.iter().try_for_each(|&(place, factor)| form.add(factor, &places[place as usize], work))?;
        forms.insert(Quantity::Sum(at), form);
    }
    forms.extend((0..).map(Quantity::Place).zip(places));
    for form in forms.values_mut() {
        work.step(form.changes.len())?;
        for mut other in form.changes.values().map(|change| change.abs()) {
            while other != 0 {
                (form.step, other) = (other, form.step % other);
            }
        }
    }
    Ok(forms)
}

impl Checker<'_> {
    fn suppose(&mut self, (quantity, sign, most): Limit) {
        self.supposed.entry((quantity, sign)).and_modify(|known| *known = most.min(*known)).or_insert(most);
    }

    /// The most that a quantity times a sign can be, rounded to a value that whole firings can give it.
    fn most(&self, quantity: Quantity, sign: i128) -> Option<i128> {
        let natural = (sign < 0 && matches!(quantity, Quantity::Place(_) | Quantity::Firings(_))).then_some(0);
        let most = self.supposed.get(&(quantity, sign)).copied().into_iter().chain(natural).min()?;
        let form = self.forms.get(&quantity).filter(|form| form.step > 1);
        Some(most - form.map_or(0, |form| (most - sign * form.origin).rem_euclid(form.step)))
    }

    fn is_true(&self, (quantity, sign, most): Limit) -> bool {
        self.most(quantity, sign).is_some_and(|known| known <= most)
    }

    fn is_false(&self, limit: Limit) -> bool {
        self.is_true(negation(limit))
    }

    /// Whether a part of the target is known to be false.
    fn fails(&self, part: usize, work: &mut Work) -> Result<bool, Refusal> {
        let Predicate::AtMost(sum, most) = self.parts[part].0 else {
            return Ok(self.is_false(at_least_one(Quantity::Part(part as u32))));
        };
        work.step(sum.0.len())?;
        let sign = sum.0.first().map_or(1, |term| term.1.signum());
        let sum = if sign < 0 { -sum.clone() } else { sum.clone() };
        let quantity = match sum.0[..] {
            [(place, 1)] => Some(Quantity::Place(place)),
            _ => self.sums.get(&sum).copied().map(Quantity::Sum),
        };
        Ok(quantity.is_some_and(|quantity| self.is_false((quantity, sign.into(), (*most).into()))))
    }

    fn contradicts(&mut self, reason: &Reason, work: &mut Work) -> Result<bool, Refusal> {
        let holding =
            |whole: u32| self.is_true(at_least_one(Quantity::Part(whole))).then(|| &self.parts[whole as usize]);
        match reason {
            Reason::Target => self.fails(0, work),
            &Reason::Conjunct(whole, part) => match holding(whole) {
                Some((Predicate::And(_), own)) if own.contains(&(part as usize)) => self.fails(part as usize, work),
                _ => Ok(false),
            },
            &Reason::Disjunction(whole) => match holding(whole) {
                Some((Predicate::Or(_), own)) => {
                    work.step(own.len())?;
                    own.clone().try_fold(true, |all, part| Ok(all && self.fails(part, work)?))
                }
                _ => Ok(false),
            },
            Reason::Linear(terms) => self.linear(terms, work),
            &Reason::Trap(quantity) => self.trap(quantity, work),
            Reason::Siphon(transition, places) => self.siphon(*transition, places, work),
            Reason::Chain(lemmas) => self.chain(lemmas, work),
        }
    }

    /// No firing lowers the combination, and yet the bounds put it below its first value.
    fn linear(&self, terms: &[(Quantity, i64)], work: &mut Work) -> Result<bool, Refusal> {
        let work = &mut Work::new(work.meter)?;
        let (mut combination, mut most) = (Form::default(), 0);
        for &(quantity, factor) in terms {
            let sign = if factor < 0 { -1 } else { 1 };
            let (Some(form), Some(own)) = (self.forms.get(&quantity), self.most(quantity, sign)) else {
                return Ok(false);
            };
            combination.add(factor, form, work)?;
            add(&mut most, factor, sign * own)?;
        }
        Ok(most < combination.origin && combination.changes.values().all(|&change| change >= 0))
    }

    /// Which places are among these, for a look at every transition.
    fn members(&self, places: impl Iterator<Item = u32>, work: &Work) -> Result<Vec<bool>, Refusal> {
        work.meter.poll()?;
        let mut members = vec![false; self.net.places()];
        places.for_each(|place| members[place as usize] = true);
        Ok(members)
    }

    fn trap(&self, quantity: Quantity, work: &Work) -> Result<bool, Refusal> {
        let terms = match quantity {
            Quantity::Place(place) => &[(place, 1)][..],
            Quantity::Sum(sum) => &self.proof.sums[sum as usize].0,
            _ => return Ok(false),
        };
        let members = self.members(terms.iter().map(|term| term.0), work)?;
        let touches = |arcs: &[(u32, i64)]| arcs.iter().any(|arc| members[arc.0 as usize]);
        Ok(terms.iter().all(|term| term.1 > 0)
            && terms.iter().any(|term| self.net.initial[term.0 as usize] > 0)
            && self.net.transitions.iter().all(|transition| !touches(&transition.takes) || touches(&transition.gives))
            && self.is_false(at_least_one(quantity)))
    }

    /// The first transition that adds to one of the places finds no more in them than they started with.
    fn siphon(&self, fired: u32, places: &[u32], work: &Work) -> Result<bool, Refusal> {
        let members = self.members(places.iter().copied(), work)?;
        let waits = |transition: &Transition| {
            let mut takes = transition.takes.iter();
            takes.any(|&(place, weight)| members[place as usize] && weight > self.net.initial[place as usize])
        };
        let adds = |transition: &Transition| {
            transition.effect().iter().any(|&(place, change)| members[place as usize] && change > 0)
        };
        let fires = |at| at_least_one(Quantity::Firings(at));
        let mut all = self.net.transitions.iter().zip(0..);
        Ok(waits(&self.net.transitions[fired as usize])
            && self.is_true(fires(fired))
            && all.all(|(transition, at)| waits(transition) || !adds(transition) || self.is_false(fires(at))))
    }

    fn chain(&mut self, lemmas: &[u32], work: &mut Work) -> Result<bool, Refusal> {
        let _lease = work.meter.lease(128 * lemmas.len().min(self.proof.lemmas.len()))?;
        for &lemma in lemmas {
            let cases = &self.proof.lemmas[lemma as usize].cases;
            work.step(cases.len())?;
            let mut open = cases.iter().map(|&case| limit(case)).filter(|&case| !self.is_false(case));
            match (open.next(), open.next()) {
                (None, _) => return Ok(true),
                (Some(only), None) => self.suppose(only),
                _ => break,
            }
        }
        Ok(false)
    }
}
