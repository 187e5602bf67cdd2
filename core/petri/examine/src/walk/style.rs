//! How a walk picks its next transition: it draws a few that are enabled, and takes the one that its style likes best.

use alloc::vec;
use alloc::vec::Vec;

use fastrand::Rng;
use ravel_explicit::depth::Cursor;

use crate::game::{Game, Rules};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Uniform,
    /// By a random order of the transitions, so that some processes run ahead and some places fill up.
    Ranked,
    /// Whatever has been fired least in all walks.
    Rare,
    /// Towards one of the watched predicates, or a higher value of one of the sums.
    Near(u32),
    High(u32),
    /// Towards markings that enable little.
    Narrow,
    /// Whatever is still to be fired by a solution of the state equation.
    Planned,
}

pub struct Chooser {
    pub random: Rng,
    style: Style,
    draws: u32,
    /// The chance in 256 of firing the last transition again. Many tokens take long to move one by one.
    habit: u8,
    /// Whether the rank breaks a tie. Otherwise chance does.
    biased: bool,
    last: Option<u32>,
    fired: Vec<u32>,
    plan: Vec<u64>,
}

impl Chooser {
    pub fn new(rules: &Rules, random: Rng) -> Chooser {
        let (fired, plan) = (vec![0; rules.transitions as usize], Vec::new());
        Chooser { random, style: Style::Uniform, draws: 1, habit: 0, biased: false, last: None, fired, plan }
    }

    pub fn start(&mut self, style: Style, game: &mut Game) {
        self.draws = if style == Style::Uniform { 1 } else { 2 << self.random.u32(..5) };
        self.habit = [0, 0, 200, 252][self.random.u32(..4) as usize];
        self.biased = style == Style::Ranked || self.random.bool();
        (self.style, self.last) = (style, None);
        game.shuffle(&mut self.random);
    }

    pub fn follow(&mut self, counts: &[u64], game: &mut Game) {
        self.start(Style::Planned, game);
        self.plan = counts.to_vec();
    }

    #[inline]
    pub fn choose(&mut self, game: &mut Game) -> u32 {
        let again = self.last.filter(|&last| self.random.u8(..) < self.habit && game.is_enabled(last));
        let chosen = match self.style {
            Style::Planned => self.planned(game, again),
            Style::Uniform | Style::Ranked | Style::Rare => again.unwrap_or_else(|| self.best(game, None)),
            _ => self.best(game, again),
        };
        self.fired[chosen as usize] = self.fired[chosen as usize].saturating_add(1);
        *self.last.insert(chosen)
    }

    fn best(&mut self, game: &mut Game, favourite: Option<u32>) -> u32 {
        let mut best = favourite.unwrap_or_else(|| game.draw(&mut self.random));
        let draws = self.draws.min(2 * game.enabled_count() - 1);
        if draws > 1 {
            let mut least = self.cost(game, best);
            least.1 *= u32::from(favourite.is_none());
            for _ in 1..draws {
                let other = game.draw(&mut self.random);
                let cost = if other == best { least } else { self.cost(game, other) };
                if cost < least {
                    (best, least) = (other, cost);
                }
            }
        }
        best
    }

    fn cost(&self, game: &mut Game, transition: u32) -> (i64, u32) {
        let cost = match self.style {
            Style::Rare => self.fired[transition as usize].into(),
            Style::Near(at) => game.foresee(transition, |watch, readings, work| watch.distance(readings, at, work)),
            Style::High(at) => game.foresee(transition, |_, readings, _| -readings.sums[at as usize]),
            Style::Narrow => game.enabled_after(transition).into(),
            Style::Uniform | Style::Ranked | Style::Planned => 0,
        };
        (cost, game.rank(transition) * u32::from(self.biased))
    }

    /// If the plan is stuck, some other transition may lend it the tokens that it needs.
    fn planned(&mut self, game: &mut Game, again: Option<u32>) -> u32 {
        let (from, wanted) = (game.draw(&mut self.random), |&at: &u32| self.plan[at as usize] > 0);
        let all = || core::iter::successors(game.step_after(None), |&last| game.step_after(Some(last)));
        let later = core::iter::successors(Some(from), |&last| game.step_after(Some(last))).filter(|_| !self.biased);
        let chosen = again.into_iter().chain(later).chain(all()).find(wanted).unwrap_or(from);
        game.work += game.enabled_count() as usize;
        self.plan[chosen as usize] = self.plan[chosen as usize].saturating_sub(1);
        chosen
    }
}
