//! Shows that places are unbounded. If a walk comes to a marking that covers an earlier one, the firings between can be
//! repeated at will, and each place that they fill counts as endless from then on (Karp and Miller, 1969).

use alloc::sync::Arc;
use alloc::vec::Vec;

use fastrand::Rng;
use ravel_base::Stop;
use ravel_petri_net::limits::TOKENS;

use super::style::{Chooser, Style};
use crate::Technique;
use crate::engine::{Engine, Finding, Flow, Goal, STEP_WORK, Task, Turn};
use crate::game::{Game, Rules, Watch, luby};

pub struct Pump {
    game: Game,
    chooser: Chooser,
    endless: Vec<bool>,
    /// The earlier marking, and how many places that are not endless now have fewer tokens than it, and more.
    anchor: Vec<i64>,
    fewer: u32,
    more: u32,
    /// The firings until the anchor moves, and the anchors until the walk starts again.
    firings_left: usize,
    anchors_left: usize,
    anchors: u64,
    walks: u64,
}

impl Pump {
    pub fn new(rules: Arc<Rules>) -> Pump {
        Pump {
            chooser: Chooser::new(&rules, Rng::with_seed(0)),
            endless: alloc::vec![false; rules.initial.len()],
            game: Game::new(rules.clone(), Watch::new(&rules, &[], &[])),
            anchor: Vec::new(),
            fewer: 0,
            more: 0,
            firings_left: 0,
            anchors_left: 0,
            anchors: 0,
            walks: 0,
        }
    }

    fn move_anchor(&mut self) {
        if self.anchors_left == 0 {
            let style = [Style::Uniform, Style::Ranked, Style::Rare, Style::Ranked][self.walks as usize % 4];
            self.chooser.start(style, &mut self.game);
            self.endless.fill(false);
            self.anchors_left = 32 * luby(self.walks);
            self.walks += 1;
        }
        self.anchor.clone_from(&self.game.marking);
        self.game.work += self.anchor.len() / 4;
        (self.fewer, self.more, self.firings_left) = (0, 0, 8 * luby(self.anchors));
        (self.anchors, self.anchors_left) = (self.anchors + 1, self.anchors_left - 1);
    }

    /// Says whether the marking now covers the anchor, and is larger.
    fn fire(&mut self) -> bool {
        let transition = (self.game.enabled_count() > 0).then(|| self.chooser.choose(&mut self.game));
        let Some(transition) = transition.filter(|&transition| self.game.fire(transition).is_ok()) else {
            (self.firings_left, self.anchors_left) = (0, 0);
            return false;
        };
        for &(place, by) in self.game.rules.effects[transition].iter().filter(|it| !self.endless[it.0 as usize]) {
            let excess = self.game.marking[place as usize] - self.anchor[place as usize];
            self.fewer = self.fewer + u32::from(excess < 0) - u32::from(excess - by < 0);
            self.more = self.more + u32::from(excess > 0) - u32::from(excess - by > 0);
        }
        self.firings_left -= 1;
        self.fewer == 0 && self.more > 0
    }

    fn accelerate(&mut self) {
        for place in 0..self.anchor.len() {
            if self.game.marking[place] > self.anchor[place] {
                self.endless[place] = true;
                self.game.add(place as u32, TOKENS / 2 - self.game.marking[place]);
            }
        }
        self.firings_left = 0;
    }

    /// Any marking of the walk can be covered, so its sums are reached or passed.
    fn report(&mut self, task: &Task, turn: &mut Turn) {
        for (at, goal) in task.goals.iter().enumerate().filter(|&(at, _)| turn.open[at]) {
            let finding = match goal {
                Goal::Count if self.endless.contains(&true) => Finding::Infinite,
                Goal::Bound(sum) if sum.0.iter().any(|term| self.endless[term.0 as usize]) => Finding::Infinite,
                Goal::Bound(sum) => Finding::Between(sum.value(&self.game.marking), None),
                _ => continue,
            };
            turn.found.push((at, finding, Technique::Walk));
        }
        self.game.work += 16 * task.goals.len() + self.anchor.len();
    }
}

impl Engine for Pump {
    fn step(&mut self, task: &Task, turn: &mut Turn) -> Result<Flow, Stop> {
        self.game.work = 0;
        while self.game.work < STEP_WORK {
            self.game.work += 8;
            if self.firings_left == 0 {
                self.move_anchor();
            } else if self.fire() {
                self.accelerate();
                self.report(task, turn);
            }
        }
        self.report(task, turn);
        Ok(Flow::More)
    }
}
