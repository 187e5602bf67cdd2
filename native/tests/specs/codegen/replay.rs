//! Two-phase commit by hand, with a fault that can be switched on, and a stand-in that only follows its trace.

pub mod names;
pub mod two_phase_commit;

use std::collections::BTreeSet;

use two_phase_commit::harness::{Implementation, replay_path};
use two_phase_commit::{Action, State, Str};

struct Cluster<const FORGETS: bool> {
    phases: Vec<Str>,
    sent: BTreeSet<i64>,
    counted: BTreeSet<i64>,
    decision: Str,
}

impl<const FORGETS: bool> Implementation for Cluster<FORGETS> {
    fn start(initial: &State) -> Self {
        let phases = vec![Str::Working; initial.phase.len()];
        Cluster { phases, sent: BTreeSet::new(), counted: BTreeSet::new(), decision: Str::Open }
    }

    fn apply(&mut self, action: &Action, _: &State) -> Result<(), String> {
        match *action {
            Action::VoteYes { m } => {
                self.phases[m as usize - 1] = Str::Promised;
                self.sent.extend((!FORGETS).then_some(m));
            }
            Action::GiveUp { m } => self.phases[m as usize - 1] = Str::Aborted,
            Action::Count { m } => self.counted.extend([m]),
            Action::Commit => self.decision = Str::Committed,
            Action::TimeOut => self.decision = Str::Aborted,
            Action::Learn { m } => self.phases[m as usize - 1] = self.decision,
        }
        Ok(())
    }

    fn state(&self) -> State {
        let phase = (1..).zip(self.phases.clone()).collect();
        State { phase, sent: self.sent.clone(), counted: self.counted.clone(), decision: self.decision }
    }
}

struct Follower(names::State);

impl names::harness::Implementation for Follower {
    fn start(initial: &names::State) -> Self {
        Follower(initial.clone())
    }

    fn apply(&mut self, _: &names::Action, target: &names::State) -> Result<(), String> {
        self.0 = target.clone();
        Ok(())
    }

    fn state(&self) -> names::State {
        self.0.clone()
    }
}

fn main() {
    let arguments: Vec<_> = std::env::args().collect();
    match arguments[1].as_str() {
        "right" => print!("{:?}", replay_path::<Cluster<false>>(&arguments[2])),
        "wrong" => print!("{:?}", replay_path::<Cluster<true>>(&arguments[2])),
        _ => print!("{:?}", names::harness::replay_path::<Follower>(&arguments[2])),
    }
}
