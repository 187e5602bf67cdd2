//! Running a recorded job again, in this process. The current folder is the ledger's.

use std::fs::File;
use std::io::Read;
use std::sync::Arc;

use ravel_api::{Certified, Certify, Prove};
use ravel_evidence::{Answer, Command, Home, Job, Witness};
use ravel_machine::{ProcessHost, Share};
use ravel_report::command_line::Output;
use ravel_report::{Progress, StorageOptions};

use crate::check;
use crate::ending::Ending;
use crate::heavy::{Event, Heavy};
use crate::presenter::Presenter;

const QUIET_SECONDS: f64 = 0.3;

/// Every certificate starts with the same bytes.
const SIGNATURE_BYTES: usize = 8;

pub struct Runner<'a> {
    pub share: &'a Share,
    pub home: &'a Home,
    pub output: &'static Output,
    pub ending: Ending,
    /// Takes the place of each job's own.
    pub timeout: Option<f64>,
}

impl Runner<'_> {
    /// Call it on the pool. Also gives the reason if a certificate was not written.
    pub fn run(&self, job: &Job, witness: &Witness) -> (Answer, Option<String>) {
        let (output, ending) = (self.output, self.ending);
        let process = Arc::new(ProcessHost::new(self.share.stack_bytes, |line| output.print(line)));
        let host = witness.watch(process.clone());
        let mut request = job.check_request();
        request.timeout = self.timeout.or(request.timeout);
        request.memory = request.memory.into_iter().chain(self.share.memory).min();
        ending.record(Progress::default());
        let certified = match job.command {
            Command::Guard => {
                let (mut policy, all) = job.guard_request();
                policy.timeout = request.timeout;
                return (ravel_guard::regrade(&policy, &job.trace, all, process, witness), None);
            }
            Command::Check => {
                let show = |event: Event| match event {
                    Event::Paused(progress) if process.seconds() > QUIET_SECONDS => output.progress(progress),
                    _ => {}
                };
                let heavy = Heavy::new(&mut request, StorageOptions::default());
                return (Answer::of(&heavy.check(request, &process, host, ending, show).1), None);
            }
            Command::Prove => check::complete(&mut Prove::new(request, host), Prove::run, Prove::progress, ending),
            Command::Certify => {
                check::complete(&mut Certify::new(request, host), Certify::run, Certify::progress, ending)
            }
        };
        let Certified { report, file } = certified;
        let answer = Answer::of(&report);
        match (&job.out, file) {
            (None, _) => (answer, None),
            (Some(path), None) => (answer, Some(format!("{path} was left alone: there is no new certificate"))),
            (Some(path), Some(file)) => match self.replace(path, &file) {
                Ok(()) => (answer.with_certificate(Some(&file)), None),
                Err(why) => (answer, Some(format!("{path} was not written: {why}"))),
            },
        }
    }

    /// The path is the ledger's word and not the user's, so it may only replace a certificate within the checkout.
    fn replace(&self, stored: &str, file: &[u8]) -> Result<(), String> {
        let (path, mut start) = (self.home.find(stored), [0; SIGNATURE_BYTES]);
        let is_own = self.home.contains(stored)
            && path.is_file()
            && File::open(&path).and_then(|mut old| old.read_exact(&mut start)).is_ok()
            && file.starts_with(&start);
        if !is_own {
            return Err("a refresh only replaces a certificate that is there, within the ledger's checkout".into());
        }
        ravel_machine::replace(&path, file).map_err(|error| error.kind().to_string())
    }
}
