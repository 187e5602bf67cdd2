//! Random walks, each in a style of its own. They find markings, and raise the lower ends of bounds.

mod pump;
mod style;

use alloc::sync::Arc;
use alloc::vec::Vec;

use fastrand::Rng;
use ravel_base::Stop;
use ravel_petri_net::Run;

pub use self::pump::Pump;
use self::style::{Chooser, Style};
use crate::engine::{Engine, Finding, Flow, Goal, STEP_WORK, Task, Turn};
use crate::game::{Game, Rules, Watch, luby};
use crate::{Progress, Technique};

/// The firings of the shortest walks, and of the longest.
const SHORT: usize = 64;
const LONG: usize = 1 << 20;

/// Takes walks, and reports what they pass.
pub struct Walker {
    game: Game,
    chooser: Chooser,
    /// The goal of each predicate that the game watches, and of each sum with its largest value so far.
    predicates: Vec<usize>,
    sums: Vec<(usize, i64)>,
    deadlocks: Vec<usize>,
    /// Whether each goal is still sought.
    sought: Vec<bool>,
    firings: Vec<u32>,
    length: usize,
}

impl Walker {
    pub fn new(rules: Arc<Rules>, task: &Task, open: &[bool], seed: u64) -> Walker {
        let (mut predicates, mut sums, mut deadlocks) =
            ((Vec::new(), Vec::new()), (Vec::new(), Vec::new()), Vec::new());
        for (at, goal) in task.goals.iter().enumerate().filter(|&(at, _)| open[at]) {
            match goal {
                Goal::Reach(predicate) => predicates.extend([(at, predicate)]),
                Goal::Bound(sum) => sums.extend([((at, -1), sum)]),
                Goal::Deadlock => deadlocks.push(at),
                _ => {}
            }
        }
        let watch = Watch::new(&rules, &predicates.1, &sums.1);
        Walker {
            chooser: Chooser::new(&rules, Rng::with_seed(seed)),
            game: Game::new(rules, watch),
            predicates: predicates.0,
            sums: sums.0,
            deadlocks,
            sought: open.to_vec(),
            firings: Vec::new(),
            length: 0,
        }
    }

    /// Starts a walk that fires each transition about as often as `counts` says.
    pub fn follow(&mut self, counts: &[u64]) {
        let total = counts.iter().fold(0u64, |total, &count| total.saturating_add(count));
        self.chooser.follow(counts, &mut self.game);
        self.firings.clear();
        self.length = (total.min(LONG as u64) as usize).saturating_mul(2) + SHORT;
    }

    pub fn seeks(&self, goal: usize) -> bool {
        self.sought[goal]
    }

    /// Whether it has done one step's work. If so, the count starts again.
    pub fn rests(&mut self) -> bool {
        let rests = self.game.work >= STEP_WORK;
        self.game.work *= usize::from(!rests);
        rests
    }

    /// Goes on with the walk until it is time to rest, and says whether the walk is over.
    pub fn advance(&mut self, turn: &mut Turn) -> bool {
        let (before, mut over) = (self.sums.clone(), false);
        while !over && self.game.work < STEP_WORK {
            self.game.work += 8 + self.sums.len();
            self.notice(turn);
            over = self.game.enabled_count() == 0 || self.firings.len() >= self.length;
            if !over {
                let transition = self.chooser.choose(&mut self.game);
                over = self.game.fire(transition).is_err();
                self.firings.push(transition);
            }
        }
        for (&(goal, most), _) in self.sums.iter().zip(before).filter(|(now, before)| now.1 > before.1) {
            turn.found.push((goal, Finding::Between(most, None), Technique::Walk));
        }
        over
    }

    #[inline]
    fn notice(&mut self, turn: &mut Turn) {
        let mut report = |goal: usize| {
            if core::mem::take(&mut self.sought[goal]) && turn.open[goal] {
                let run = Run { firings: self.firings.clone(), loop_start: None };
                turn.found.push((goal, Finding::Truth(true, Some(run)), Technique::Walk));
            }
        };
        while let Some(risen) = self.game.readings.risen.pop() {
            if self.game.readings.holds(risen) {
                report(self.predicates[risen as usize]);
            }
        }
        if self.game.enabled_count() == 0 {
            self.deadlocks.iter().copied().for_each(report);
        }
        self.sums.iter_mut().zip(&self.game.readings.sums).for_each(|(sum, &value)| sum.1 = sum.1.max(value));
    }

    fn goals(&self) -> impl Iterator<Item = usize> {
        self.predicates.iter().chain(self.sums.iter().map(|sum| &sum.0)).chain(&self.deadlocks).copied()
    }

    fn start(&mut self, round: u64, open: &[bool]) {
        let random = &mut self.chooser.random;
        let aims = (0..).zip(&self.predicates).map(|(at, &goal)| (Style::Near(at), goal));
        let aims = aims.chain((0..).zip(&self.sums).map(|(at, sum)| (Style::High(at), sum.0)));
        let aims = aims.chain(self.deadlocks.iter().map(|&goal| (Style::Narrow, goal)));
        let aims: Vec<_> = aims.filter(|&(_, goal)| open[goal]).map(|aim| aim.0).collect();
        let style = match random.u32(..8) {
            0 => Style::Uniform,
            1 => Style::Rare,
            2 | 3 => Style::Ranked,
            _ => random.choice(aims).unwrap_or(Style::Uniform),
        };
        self.chooser.start(style, &mut self.game);
        self.firings.clear();
        // Starting again costs as much as a pass over the net.
        self.length = (luby(round) * SHORT.max(self.game.rules.size() / 32)).min(LONG);
    }
}

pub struct Walks {
    rules: Arc<Rules>,
    walker: Option<Walker>,
    rounds: u64,
    firings: u64,
}

impl Walks {
    pub fn new(rules: Arc<Rules>) -> Walks {
        Walks { rules, walker: None, rounds: 0, firings: 0 }
    }
}

impl Engine for Walks {
    fn step(&mut self, task: &Task, turn: &mut Turn) -> Result<Flow, Stop> {
        // Goals that are closed cost as much to watch as open ones.
        self.walker.take_if(|it| 2 * it.goals().filter(|&goal| turn.open[goal]).count() <= it.goals().count());
        let walker = self.walker.get_or_insert_with(|| Walker::new(self.rules.clone(), task, turn.open, self.rounds));
        if walker.goals().next().is_none() {
            return Ok(Flow::Spent);
        }
        while !walker.rests() {
            if walker.advance(turn) {
                walker.start(self.rounds, turn.open);
                self.rounds += 1;
            }
        }
        self.firings += core::mem::take(&mut walker.game.firings);
        Ok(Flow::More)
    }

    fn progress(&self) -> Progress {
        Progress { markings: 0, firings: self.firings }
    }
}
