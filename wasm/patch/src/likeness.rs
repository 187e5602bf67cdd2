//! An order of functions that suits gzip: each comes soon after those with which it shares the most runs of bytes.

use std::collections::VecDeque;

/// How many equal bytes make a run.
const RUN_BYTES: usize = 6;
/// Somewhat less than gzip can look back, since a function needs its matches in reach until its own end.
const WINDOW_BYTES: usize = 24_000;
/// A run that more functions have is in reach nearly everywhere.
const MOST_SHARERS: usize = 100;
/// What is added to a function's length, so that a tiny one does not win by a single run.
const HANDICAP_BYTES: usize = 20;

/// The places of the bodies, in the order in which to write them.
pub fn order(bodies: &[&[u8]]) -> Vec<usize> {
    let mut window = Window::new(bodies);
    let mut left: Vec<usize> = (0..bodies.len()).collect();
    let (mut order, mut in_reach, mut bytes) = (Vec::new(), VecDeque::new(), 0);
    while !left.is_empty() {
        let (mut best, mut most) = (0, 0);
        for (at, &body) in left.iter().enumerate() {
            let share = window.scores[body] / (bodies[body].len() + HANDICAP_BYTES) as u64;
            if share > most {
                (best, most) = (at, share);
            }
        }
        let body = left.remove(best);
        order.push(body);
        in_reach.push_back(body);
        bytes += bodies[body].len();
        window.enter(body);
        while bytes > WINDOW_BYTES
            && in_reach.len() > 1
            && let Some(oldest) = in_reach.pop_front()
        {
            bytes -= bodies[oldest].len();
            window.leave(oldest);
        }
    }
    order
}

/// The runs that the latest bodies have.
struct Window {
    /// For each run that several bodies have, those bodies.
    sharers: Vec<Vec<usize>>,
    /// For each body, its runs.
    runs: Vec<Vec<usize>>,
    /// For each run, how many bodies in the window have it.
    present: Vec<u32>,
    /// For each body, the sum of the weights of its runs that are present.
    scores: Vec<u64>,
}

impl Window {
    fn new(bodies: &[&[u8]]) -> Window {
        let mut found: Vec<(u64, usize)> = Vec::new();
        for (body, bytes) in bodies.iter().enumerate() {
            let number = |run: &[u8]| run.iter().fold(0_u64, |number, &byte| (number << 8) | u64::from(byte));
            found.extend(bytes.windows(RUN_BYTES).map(|run| (number(run), body)));
        }
        found.sort_unstable();
        found.dedup();
        let (mut sharers, mut runs) = (Vec::new(), vec![Vec::new(); bodies.len()]);
        for same in found.chunk_by(|a, b| a.0 == b.0).filter(|same| (2..=MOST_SHARERS).contains(&same.len())) {
            for &(_, body) in same {
                runs[body].push(sharers.len());
            }
            sharers.push(same.iter().map(|&(_, body)| body).collect::<Vec<_>>());
        }
        Window { present: vec![0; sharers.len()], scores: vec![0; bodies.len()], sharers, runs }
    }

    fn enter(&mut self, body: usize) {
        for &run in &self.runs[body] {
            self.present[run] += 1;
            if self.present[run] == 1 {
                let weight = weight(&self.sharers[run]);
                for &other in &self.sharers[run] {
                    self.scores[other] += weight;
                }
            }
        }
    }

    fn leave(&mut self, body: usize) {
        for &run in &self.runs[body] {
            self.present[run] -= 1;
            if self.present[run] == 0 {
                let weight = weight(&self.sharers[run]);
                for &other in &self.sharers[run] {
                    self.scores[other] -= weight;
                }
            }
        }
    }
}

/// A rare run counts for more, since it may not come into reach again.
fn weight(sharers: &[usize]) -> u64 {
    (1 << 32) / sharers.len() as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn like_bodies_come_together() {
        let bodies: [&[u8]; 5] =
            [b"the quick brown fox", b"0123456789", b"", b"a quick brown dog", b"-- 0123456789 --"];
        assert_eq!(order(&bodies), [0, 3, 1, 4, 2]);
    }

    #[test]
    fn a_body_that_is_out_of_reach_draws_no_other() {
        let order_with = |filler: usize| {
            let second: Vec<u8> = (0..=u8::MAX).cycle().take(filler).collect();
            let first = [b"fedcba".as_slice(), &second].concat();
            order(&[&first, &second, b"other", &[b"fedcba".as_slice(), &[0; 5000]].concat()])
        };
        assert_eq!(order_with(300), [0, 1, 3, 2]);
        assert_eq!(order_with(WINDOW_BYTES), [0, 1, 2, 3]);
    }
}
