//! One round of work: each thread takes some jobs, and steps the one that is furthest behind its share (stride scheduling).

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::sync::atomic::Ordering::SeqCst;
use core::sync::atomic::{AtomicBool, AtomicUsize};

use ravel_base::{Meter, Stop};
use ravel_explicit::each;

use crate::Technique;
use crate::engine::{Finding, Flow, Turn};
use crate::jobs::{Job, Scope};

/// What a step is taken to last at least, so that turns go round even if the clock stands still.
const LEAST_SECONDS: f64 = 0.0002;

/// What one thread has done.
#[derive(Default)]
pub struct Yield {
    pub found: Vec<(Arc<Scope>, usize, Finding, Technique)>,
    pub seconds: f64,
    pub stop: Option<Stop>,
    /// The jobs that have ended.
    pub spent: Vec<Job>,
}

struct Round<'a> {
    seconds: f64,
    meter: &'a Arc<Meter>,
    over: AtomicBool,
    /// The threads that are in a step which began before the round was over. The others go on rather than wait for them.
    late: AtomicUsize,
}

pub fn run(jobs: &mut Vec<Job>, open: &[bool], workers: usize, seconds: f64, meter: &Arc<Meter>) -> Vec<Yield> {
    let mut classes = BTreeMap::new();
    jobs.iter().for_each(|job| *classes.entry(job.class).or_insert(0.0) += 1.0);
    jobs.sort_by(|left, right| left.pass.total_cmp(&right.pass));
    let mut hands: Vec<Vec<_>> = (0..workers.clamp(1, jobs.len().max(1))).map(|_| Vec::new()).collect();
    for (job, hand) in jobs.drain(..).zip((0..hands.len()).cycle()) {
        let (open, part) = (job.scope.goals.iter().map(|&goal| open[goal]).collect(), job.share / classes[&job.class]);
        hands[hand].push((job, open, part));
    }
    let round = Round { seconds, meter, over: AtomicBool::new(false), late: AtomicUsize::new(0) };
    let yields = each(&mut hands, |_, hand| round.work(hand));
    jobs.extend(hands.into_iter().flatten().map(|it| it.0));
    yields
}

impl Round<'_> {
    fn work(&self, hand: &mut Vec<(Job, Vec<bool>, f64)>) -> Yield {
        let mut done = Yield::default();
        while let Some(at) = (0..hand.len()).min_by(|&left, &right| hand[left].0.pass.total_cmp(&hand[right].0.pass)) {
            let in_time = !self.over.load(SeqCst);
            if !in_time && (self.late.load(SeqCst) == 0 || self.meter.poll().is_err()) {
                break;
            }
            self.late.fetch_add(usize::from(in_time), SeqCst);
            let ((job, open, part), start) = (&mut hand[at], self.meter.seconds());
            let mut turn = Turn { open, meter: self.meter, found: Vec::new() };
            let flow = job.engine.step(&job.scope.task, &mut turn);
            let (found, seconds) = (turn.found, (self.meter.seconds() - start).max(LEAST_SECONDS));
            job.pass += seconds / *part;
            done.seconds += seconds;
            let settled = found.iter().filter(|it| !matches!(it.1, Finding::Between(..)));
            if settled.map(|it| open[it.0] = false).count() > 0 || done.seconds >= self.seconds {
                self.over.store(true, SeqCst);
            }
            self.late.fetch_sub(usize::from(in_time), SeqCst);
            done.found.extend(found.into_iter().map(|it| (job.scope.clone(), it.0, it.1, it.2)));
            done.stop = flow.err().or(done.stop);
            if flow != Ok(Flow::More) || !open.contains(&true) {
                done.spent.push(hand.remove(at).0);
            }
        }
        done
    }
}
