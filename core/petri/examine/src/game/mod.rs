//! The token game, played fast: one marking, with its enabled transitions and its hash kept up to date.

mod rules;
mod watch;

use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use fastrand::Rng;
use ravel_base::Stop;
use ravel_explicit::Fingerprint;
use ravel_explicit::depth::Cursor;
use ravel_petri_net::limits::TOKENS;

use self::rules::Hash;
pub use self::rules::{Lists, Rules};
pub use self::watch::{Readings, Watch};

pub struct Game {
    pub rules: Arc<Rules>,
    pub watch: Watch,
    pub marking: Vec<i64>,
    pub readings: Readings,
    hash: Hash,
    /// For each transition, how many of its places have too few tokens.
    short: Vec<u32>,
    /// The transitions in the order in which they are tried, and the rank of each in that order.
    order: Vec<u32>,
    ranks: Vec<u32>,
    /// A bit for each rank.
    enabled: Vec<u64>,
    enabled_count: u32,
    /// The entries that it has touched, each a nanosecond or two.
    pub work: usize,
    pub firings: u64,
}

impl Game {
    pub fn new(rules: Arc<Rules>, watch: Watch) -> Game {
        let order: Vec<_> = (0..rules.transitions).collect();
        let mut game = Game {
            watch,
            marking: Vec::new(),
            readings: Readings::default(),
            hash: Hash::default(),
            short: vec![0; order.len()],
            enabled: vec![0; order.len().div_ceil(64)],
            ranks: order.clone(),
            order,
            enabled_count: 0,
            rules,
            work: 0,
            firings: 0,
        };
        game.restart();
        game
    }

    pub fn restart(&mut self) {
        self.marking.clone_from(&self.rules.initial);
        self.readings.clone_from(&self.watch.initial);
        self.hash = self.rules.hash(&self.marking);
        self.enabled.fill(0);
        self.enabled_count = 0;
        for (transition, &rank) in (0..).zip(&self.ranks) {
            let is_short = |&&(place, weight): &&(u32, i64)| self.marking[place as usize] < weight;
            let short = self.rules.takes[transition].iter().filter(is_short).count() as u32;
            self.short[transition as usize] = short;
            self.enabled[rank as usize / 64] |= u64::from(short == 0) << (rank % 64);
            self.enabled_count += u32::from(short == 0);
        }
        self.work += self.rules.size() + self.readings.sums.len();
    }

    /// Starts again, with the transitions in a random order.
    pub fn shuffle(&mut self, random: &mut Rng) {
        random.shuffle(&mut self.order);
        (0..).zip(&self.order).for_each(|(rank, &transition)| self.ranks[transition as usize] = rank);
        self.restart();
    }

    pub fn rank(&self, transition: u32) -> u32 {
        self.ranks[transition as usize]
    }

    pub fn enabled_count(&self) -> u32 {
        self.enabled_count
    }

    pub fn is_enabled(&self, transition: u32) -> bool {
        self.short[transition as usize] == 0
    }

    /// Any enabled transition, of which there is one.
    #[inline]
    pub fn draw(&mut self, random: &mut Rng) -> u32 {
        let (mut skip, mut at) = (random.u32(..self.enabled_count), 0);
        while skip >= self.enabled[at].count_ones() {
            skip -= self.enabled[at].count_ones();
            at += 1;
        }
        self.work += 4 + at + skip as usize;
        let word = (0..skip).fold(self.enabled[at], |word, _| word & (word - 1));
        self.order[at * 64 + word.trailing_zeros() as usize]
    }

    /// Fires an enabled transition, unless a place would get more tokens than the limit.
    #[inline]
    pub fn fire(&mut self, transition: u32) -> Result<(), Stop> {
        if self.rules.effects[transition].iter().any(|&(place, by)| self.marking[place as usize] + by > TOKENS) {
            return Err(Stop::States);
        }
        self.firings += 1;
        self.shift(transition, 1);
        Ok(())
    }

    /// What `measure` gives for the readings after a firing. Nothing changes.
    #[inline]
    pub fn foresee<T>(&mut self, transition: u32, measure: impl FnOnce(&Watch, &Readings, &mut usize) -> T) -> T {
        let (effect, risen) = (&self.rules.effects[transition], self.readings.risen.len());
        effect.iter().for_each(|&(place, by)| self.work += 2 * self.watch.update(&mut self.readings, place, by));
        let result = measure(&self.watch, &self.readings, &mut self.work);
        effect.iter().for_each(|&(place, by)| _ = self.watch.update(&mut self.readings, place, -by));
        self.readings.risen.truncate(risen);
        result
    }

    /// How many transitions are enabled after a firing. Nothing changes.
    pub fn enabled_after(&mut self, transition: u32) -> u32 {
        let risen = self.readings.risen.len();
        self.shift(transition, 1);
        let count = self.enabled_count;
        self.shift(transition, -1);
        self.readings.risen.truncate(risen);
        count
    }

    #[inline]
    fn shift(&mut self, transition: u32, sign: i64) {
        for at in 0..self.rules.effects[transition].len() {
            let (place, by) = self.rules.effects[transition][at];
            self.add(place, sign * by);
        }
        self.hash = self.hash.plus(sign, self.rules.effect_hashes[transition as usize]);
    }

    /// Adds tokens to a place, and leaves the hash alone.
    #[inline]
    pub fn add(&mut self, place: u32, tokens: i64) {
        let old = self.marking[place as usize];
        let (new, takers) = (old + tokens, &self.rules.takers[place]);
        self.marking[place as usize] = new;
        for &(transition, weight) in takers {
            if (old >= weight) != (new >= weight) {
                let (short, rank) = (&mut self.short[transition as usize], self.ranks[transition as usize]);
                let was_enabled = *short == 0;
                *short = if tokens > 0 { *short - 1 } else { *short + 1 };
                if was_enabled || *short == 0 {
                    self.enabled[rank as usize / 64] ^= 1 << (rank % 64);
                    self.enabled_count = self.enabled_count + u32::from(!was_enabled) - u32::from(was_enabled);
                }
            }
        }
        self.work += 6 + takers.len() + self.watch.update(&mut self.readings, place, tokens);
    }
}

/// Its atoms are the predicates that it watches.
impl Cursor for Game {
    fn fingerprint(&self) -> Fingerprint {
        self.hash.fingerprint()
    }

    #[inline]
    fn step_after(&self, last: Option<u32>) -> Option<u32> {
        let from = last.map_or(0, |last| self.rank(last) as usize + 1);
        let (mut at, mut word) = (from / 64, self.enabled.get(from / 64)? & !0 << (from % 64));
        while word == 0 {
            at += 1;
            word = *self.enabled.get(at)?;
        }
        Some(self.order[at * 64 + word.trailing_zeros() as usize])
    }

    #[inline]
    fn peek(&self, step: u32) -> Fingerprint {
        self.hash.plus(1, self.rules.effect_hashes[step as usize]).fingerprint()
    }

    #[inline]
    fn take(&mut self, step: u32) -> Result<(), Stop> {
        self.readings.risen.clear();
        self.fire(step)
    }

    #[inline]
    fn undo(&mut self, step: u32) {
        self.readings.risen.clear();
        self.shift(step, -1);
    }

    #[inline]
    fn holds(&self, atom: u32) -> bool {
        self.readings.holds(atom)
    }
}

/// The sequence 1, 1, 2, 1, 1, 2, 4 and so on, which is near the best for restarts when nothing is known (Luby, Sinclair
/// and Zuckerman, "Optimal speedup of Las Vegas algorithms", 1993).
pub fn luby(round: u64) -> usize {
    let mut at = round + 1;
    while !(at + 1).is_power_of_two() {
        at -= (1 << at.ilog2()) - 1;
    }
    1 << at.ilog2().min(20)
}
