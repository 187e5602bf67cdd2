use ravel_base::MemoryHost;

use super::*;
use crate::{Changes, Sink, Successor, Successors};

/// Three initial states, and no steps.
struct Three;

impl Model for Three {
    type Word = u64;
    type Worker = ();
    type Fault = Stop;

    fn width(&self) -> usize {
        1
    }

    fn worker(&self) {}

    fn initial(&self, (): &mut (), sink: &mut Sink<u64>) -> Result<(), Stop> {
        for state in 1..=3 {
            let fingerprint = Fingerprint(state << 60, state << 60);
            let _ = sink(Successor { fingerprint, ways: 1, cut: false, action: 0, changes: Changes::ALL }, &[state]);
        }
        Ok(())
    }

    fn expand(&self, (): &mut (), _: &[u64], _: &mut Successors<u64>) -> Result<(), Stop> {
        Ok(())
    }

    fn admits(&self, (): &mut (), _: &[u64]) -> Result<bool, Stop> {
        Ok(true)
    }

    fn check(&self, (): &mut (), _: &[u64], _: Option<Changes>) -> Result<(), Stop> {
        Ok(())
    }
}

// Limit: Distinct states
#[test]
fn the_search_stops_before_it_runs_out_of_ranks() {
    let meter = Meter::new(Arc::new(MemoryHost::default()), None, None);
    let settings = Settings { workers: 1, deadlock: false, max_states: None, in_order: false };
    let mut search = Search::new(&Three, settings, Vec::new(), &meter).unwrap();
    search.counts.distinct = (1 << 32) - 4;
    let outcome = search.run(&Three, Budget { seconds: 1.0 });
    assert!(matches!(outcome, Step::Done(Outcome::Stopped(Stop::States))));
    assert_eq!(search.counts.distinct, (1 << 32) - 3);
}
