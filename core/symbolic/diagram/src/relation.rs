//! Sets of events, as trees that share what their events do alike. They are worked out as far as diagrams need them.

use alloc::vec;
use alloc::vec::Vec;

use crate::levels::{Levels, Numbered};
use crate::{Change, Direction, Outcome};

pub(crate) type Relation = u32;

/// It changes nothing. As a link, it ends an event.
pub(crate) const IDENTITY: Relation = 0;
/// It has no events.
pub(crate) const NEVER: Relation = 1;

/// What an event does from one level down.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Link {
    level: u32,
    /// For positions in the level, what is needed and what is added.
    effect: Vec<(u32, (i64, i64))>,
    next: u32,
}

/// Links that start at one level, and the relation of those that start lower.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Choice {
    links: Vec<u32>,
    rest: Relation,
}

#[derive(Default)]
struct Known {
    level: u32,
    /// For each distinct effect, a link that has it and what may follow it.
    branches: Vec<(u32, Relation)>,
    /// For each value, its part of `moves`.
    rows: Vec<(u32, u32)>,
}

const UNKNOWN: (u32, u32) = (1, 0);

pub(crate) struct Relations {
    links: Numbered<Link>,
    choices: Numbered<Choice>,
    known: Vec<Known>,
    /// The new value of a level, and what happens below.
    pub moves: Vec<(u32, Relation)>,
    pub bytes: usize,
}

impl Relations {
    pub fn new() -> Relations {
        let (links, choices) = (Numbered::new(), Numbered::new());
        let mut relations = Relations { links, choices, known: Vec::new(), moves: Vec::new(), bytes: 0 };
        relations.links.number(Link::default());
        for rest in [IDENTITY, NEVER] {
            relations.choice(0, Choice { links: Vec::new(), rest });
        }
        relations
    }

    /// The first link of the event.
    pub fn event(&mut self, changes: &[Change], direction: Direction, levels: &Levels) -> u32 {
        let changes = changes.iter().map(|change| change.directed(direction));
        let parts = levels.split(changes.map(|change| (change.counter, (change.needs, change.adds))));
        self.bytes += parts.len() * 160;
        parts.into_iter().fold(IDENTITY, |next, (level, effect)| self.links.number(Link { level, effect, next }))
    }

    pub fn top_of(&self, link: u32) -> u32 {
        self.links[link].level
    }

    pub fn any_of(&mut self, links: impl IntoIterator<Item = u32>) -> Relation {
        let mut links: Vec<_> = links.into_iter().map(|link| (self.top_of(link), link)).collect();
        links.sort_unstable();
        links.dedup();
        links.chunk_by(|left, right| left.0 == right.0).fold(NEVER, |rest, same| match same[0].0 {
            0 => IDENTITY,
            level => self.choice(level, Choice { links: same.iter().map(|link| link.1).collect(), rest }),
        })
    }

    fn choice(&mut self, level: u32, choice: Choice) -> Relation {
        let bytes = 256 + 16 * choice.links.len();
        let relation = self.choices.number(choice);
        if relation as usize == self.known.len() {
            self.known.push(Known { level, ..Known::default() });
            self.bytes += bytes;
        }
        relation
    }

    #[inline]
    pub fn level(&self, relation: Relation) -> u32 {
        self.known[relation as usize].level
    }

    /// The range of `moves` that a value of the relation's level has.
    #[inline]
    pub fn row(&mut self, relation: Relation, value: u32, levels: &mut Levels) -> Outcome<(u32, u32)> {
        match self.known[relation as usize].rows.get(value as usize) {
            Some(&row) if row != UNKNOWN => Ok(row),
            _ => self.new_row(relation, value, levels),
        }
    }

    #[cold]
    fn new_row(&mut self, relation: Relation, value: u32, levels: &mut Levels) -> Outcome<(u32, u32)> {
        if self.known[relation as usize].branches.is_empty() {
            self.branch(relation);
        }
        let (known, start) = (&mut self.known[relation as usize], self.moves.len());
        if self.choices[relation].rest != NEVER {
            self.moves.push((value, self.choices[relation].rest));
        }
        for &(link, next) in &known.branches {
            let (effect, amounts) = (&self.links[link].effect, levels.amounts(known.level, value));
            if effect.iter().all(|&(slot, (needs, _))| amounts[slot as usize] >= needs) {
                let mut amounts = amounts.to_vec();
                effect.iter().for_each(|&(slot, (_, adds))| amounts[slot as usize] += adds);
                let target = match levels.is_complete {
                    true => levels.find(known.level, &amounts),
                    false => Some(levels.value(known.level, amounts)?),
                };
                self.moves.extend(target.map(|target| (target, next)));
            }
        }
        let (rows, row) = (known.rows.len(), (start as u32, self.moves.len() as u32));
        known.rows.resize(rows.max(value as usize + 1), UNKNOWN);
        known.rows[value as usize] = row;
        self.bytes += 12 * (known.rows.len() - rows + self.moves.len() - start);
        Ok(row)
    }

    fn branch(&mut self, relation: Relation) {
        let mut links = self.choices[relation].links.clone();
        links.sort_by(|&left, &right| self.links[left].effect.cmp(&self.links[right].effect));
        let mut branches = vec![];
        for same in links.chunk_by(|&left, &right| self.links[left].effect == self.links[right].effect) {
            branches.push((same[0], same.iter().map(|&link| self.links[link].next).collect::<Vec<_>>()));
        }
        self.known[relation as usize].branches =
            branches.into_iter().map(|(link, tails)| (link, self.any_of(tails))).collect();
    }
}
