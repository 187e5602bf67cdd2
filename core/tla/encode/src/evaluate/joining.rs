//! Several ways as one, so that what follows them is encoded once.

use alloc::vec::Vec;

use ravel_circuit::Lit;

use super::ways::Way;
use super::{Aim, Encoder, Slot, State};
use crate::builder::Encoded;

impl Encoder<'_> {
    /// The ways of arms whose conditions exclude each other, so that no input need choose among them.
    pub(super) fn exclusive(&mut self, mut arms: Vec<(Lit, Vec<Way>)>, aim: Aim) -> Encoded<Vec<Way>> {
        arms.retain(|arm| arm.0 != Lit::FALSE);
        let (mut singles, mut ways) = (Vec::<(Lit, Way)>::new(), Vec::new());
        for (condition, arm) in arms {
            let mut arm = self.joined(arm, aim)?;
            if arm.len() == 1 && singles.first().is_none_or(|first| assigns_alike(&first.1.state, &arm[0].state)) {
                singles.push((condition, arm.remove(0)));
            } else {
                ways.extend(self.only_if(arm, condition));
            }
        }
        if !singles.is_empty() {
            ways.push(self.merge(&singles, false)?);
        }
        Ok(ways)
    }

    /// Fewer ways with the same outcomes.
    pub(super) fn joined(&mut self, ways: Vec<Way>, aim: Aim) -> Encoded<Vec<Way>> {
        if ways.len() < 2 {
            return Ok(ways);
        }
        let mut groups: Vec<Vec<Way>> = Vec::new();
        for way in ways {
            self.out.spend(groups.len())?;
            let keeps = matches!(aim, Aim::Witness { keeps: true, .. });
            let fits =
                |first: &Way| first.state.id == way.state.id || !keeps && assigns_alike(&first.state, &way.state);
            match groups.iter_mut().find(|group| fits(&group[0])) {
                Some(group) => group.push(way),
                None => groups.push(Vec::from([way])),
            }
        }
        let join = |group: Vec<Way>| {
            if matches!(aim, Aim::Witness { .. }) || group.iter().all(|way| way.state.id == group[0].state.id) {
                return Ok(Way { guard: self.out.aig.any(group.iter().map(|way| way.guard)), ..group[0].clone() });
            }
            let choices: Vec<_> = self.out.choice(group.len()).into_iter().zip(group).collect();
            self.merge(&choices, true)
        };
        groups.into_iter().map(join).collect()
    }

    /// The way whose literal is true. They assign the same variables.
    pub(crate) fn merge(&mut self, choices: &[(Lit, Way)], is_exhaustive: bool) -> Encoded<Way> {
        let mut guards: Vec<_> = choices.iter().map(|(lit, way)| (*lit, way.guard)).collect();
        if !is_exhaustive {
            guards.push((!self.out.aig.any(choices.iter().map(|choice| choice.0)), Lit::FALSE));
        }
        let (guard, first) = (self.out.one_of(&mut guards), &choices[0].1.state);
        if choices.iter().all(|choice| choice.1.state.id == first.id) {
            return Ok(Way { guard, state: first.clone(), action: None });
        }
        let slot = |(at, slot): (usize, &Slot)| match slot {
            Slot::Holds(_) => {
                self.out.select(choices.iter().map(|(lit, way)| (*lit, way.state.term(at))).collect()).map(Slot::Holds)
            }
            _ => Ok(slot.clone()),
        };
        let slots = first.slots.iter().enumerate().map(slot).collect::<Encoded<_>>()?;
        Ok(Way { guard, state: self.state(slots), action: None })
    }
}

fn assigns_alike(a: &State, b: &State) -> bool {
    a.slots.iter().zip(b.slots.iter()).all(|(a, b)| core::mem::discriminant(a) == core::mem::discriminant(b))
}
