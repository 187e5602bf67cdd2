//! Properties share the time. The clock here moves on whenever it is read, so no real time matters.

use std::fmt::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use ravel_api::report::{CheckRequest, Report, Verdict};
use ravel_api::{Check, Host, ReadError};

use crate::{codes, request};

pub struct Ticking {
    file: String,
    readings: AtomicU32,
}

pub fn ticking(file: &str) -> Arc<Ticking> {
    Arc::new(Ticking { file: file.into(), readings: AtomicU32::new(0) })
}

impl Host for Ticking {
    fn read(&self, _: &str) -> Result<Vec<u8>, ReadError> {
        Ok(self.file.clone().into())
    }

    fn now(&self) -> f64 {
        f64::from(self.readings.fetch_add(1, Relaxed)) / 100.0
    }

    fn cancelled(&self) -> bool {
        false
    }

    fn print(&self, _: &str) {}

    fn stack_bytes(&self) -> usize {
        2 << 20
    }
}

/// First `hard` properties that fail only after 2^64 steps, and then one on the node `last`.
fn check(hard: usize, last: &str, adjust: impl FnOnce(&mut CheckRequest)) -> Report {
    let mut design = "1 sort bitvec 1\n2 sort bitvec 64\n3 zero 2\n4 state 2\n5 init 2 4 3\n6 inc 2 4\n7 next 2 4 6\n\
        8 redand 1 4\n9 redor 1 4\n10 zero 1\n"
        .to_string();
    (0..hard).for_each(|at| writeln!(design, "{} bad 8", 11 + at).unwrap());
    writeln!(design, "100 bad {last} last").unwrap();
    Check::new(request("count.btor2", adjust), ticking(&design)).finish()
}

#[test]
fn hard_properties_do_not_hide_an_easy_violation() {
    for hard in [1, 12] {
        assert_eq!(check(hard, "9", |request| request.timeout = Some(60.0)).violation.unwrap().name.unwrap(), "last");
    }
}

#[test]
fn an_open_property_keeps_the_design_from_holding() {
    let report = check(1, "10", |request| request.timeout = Some(5.0));
    assert_eq!(
        (report.verdict, report.reason.unwrap()),
        (Verdict::Unknown, "the time limit of 5 s was reached".into())
    );
    assert_eq!(report.design.unwrap().properties[1].verdict, Verdict::Holds);
}

#[test]
fn going_on_says_when_it_was_cut_short() {
    let report = check(1, "9", |request| (request.timeout, request.keep_going) = (Some(5.0), true));
    assert_eq!((report.verdict, codes(&report)), (Verdict::Violated, vec!["ended-early"]));
}
