//! Making certificates, and checking them.

mod against;
mod files;
mod prove;

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Budget, Diagnostic, Host, Meter, Phase, Sources, Step};
use ravel_certificate::{Certificate, Kind, LARGEST, Origin, Refusal, petri, sha256, tla};
use ravel_explicit::enter_pool;
use ravel_report::{
    CertifiedSource, CheckRequest, Progress, Report, Standing, VERSION, Verdict, Verification, VerifyRequest, places,
};

use self::files::Recorder;
pub use self::prove::Prove;
use crate::check::{Check, Front};
use crate::{Watched, spending};

/// The most bytes that a certificate may have.
pub const CERTIFICATE_BYTES: usize = LARGEST;

/// A check that ends with a certificate for its verdict. Call [`Certify::run`] until it is done.
pub struct Certify {
    check: Check,
    request: CheckRequest,
    host: Arc<Watched<Recorder>>,
    meter: Arc<Meter>,
    done: Option<Certified>,
}

/// What [`Certify`] and [`Prove`] end with.
#[derive(Clone, Debug)]
pub struct Certified {
    /// The answer. If a verdict has no certificate, the warning `no-certificate` says why.
    pub report: Report,
    /// The certificate, which [`verify`] checks.
    pub file: Option<Vec<u8>>,
}

fn reason(refusal: Refusal, limits: &CheckRequest) -> String {
    match refusal {
        Refusal::Malformed(reason) | Refusal::Unproved(reason) | Refusal::Undecided(reason) => reason,
        Refusal::Stopped(stop) => spending::reason(stop, limits),
    }
}

impl Certify {
    /// Reads the files, on the calling thread.
    pub fn new(request: CheckRequest, host: Arc<dyn Host>) -> Certify {
        Certify::of(request, host, |request, host| {
            let mut check = Check::new(request, host);
            if let Front::Tla(check) = &mut check.0 {
                check.keep_states();
            }
            check
        })
    }

    fn of(request: CheckRequest, host: Arc<dyn Host>, check: fn(CheckRequest, Arc<dyn Host>) -> Check) -> Certify {
        let meter = spending::meter(&request, host.clone(), request.timeout);
        let host = Arc::new(Watched { host, watcher: Recorder::default() });
        let mut check = check(request.clone(), host.clone());
        host.watcher.end_loading();
        check.keep_invariants();
        Certify { check, request, host, meter, done: None }
    }

    /// As [`Check::run`]. The call that ends the search also makes the certificate, whatever its budget.
    pub fn run(&mut self, budget: Budget) -> Step<Certified> {
        if self.done.is_none()
            && let Step::Done(report) = self.check.run(budget)
        {
            self.done = Some(self.conclude(report));
        }
        self.done.clone().map_or(Step::Paused, Step::Done)
    }

    /// Runs to the end.
    pub fn finish(&mut self) -> Certified {
        loop {
            if let Step::Done(certified) = self.run(Budget { seconds: f64::INFINITY }) {
                return certified;
            }
        }
    }

    /// The counts so far.
    pub fn progress(&self) -> Progress {
        self.check.progress()
    }

    fn conclude(&mut self, mut report: Report) -> Certified {
        if !matches!(report.verdict, Verdict::Holds | Verdict::Violated) {
            return Certified { report, file: None };
        }
        let too_large = || format!("it would be larger than the limit of {} GiB", LARGEST >> 30);
        let file = self.certificate(&report).and_then(|certificate| certificate.write().ok_or_else(too_large));
        if let (Err(reason), Verdict::Holds, Some(proof)) = (&file, report.verdict, &mut report.proof) {
            // The invariant is only the word of the search until it has been checked.
            (report.verdict, proof.invariant) = (Verdict::Unknown, None);
            report.reason = Some(format!("an inductive invariant was found, but could not be confirmed: {reason}"));
        } else if let Err(reason) = &file {
            let message = format!("there is no certificate: {reason}");
            let warning = Diagnostic::warning(Phase::Evaluation, "no-certificate", None, message);
            let warning = warning.hint("the verdict stands, but nothing can check it again except another search");
            report.diagnostics.push(places::diagnostic(&Sources::default(), warning));
        }
        report.stats.seconds = self.meter.seconds();
        Certified { report, file: file.ok() }
    }

    fn certificate(&mut self, report: &Report) -> Result<Certificate, String> {
        let check = match &mut self.check.0 {
            Front::Tla(check) => check,
            Front::Design(check) => return check.certificate(),
            Front::Net(check) => {
                let (kind, evidence) = check.evidence(&self.meter)?;
                return self.net_certificate(kind, evidence, report);
            }
            Front::Refused(_) => return Err("nothing was checked".into()),
        };
        let (kind, evidence) = check.evidence(report)?;
        let (mut sources, request) = self.host.watcher.sources(&self.request)?;
        sources.extend(check.built_in_sources());
        let mut certificate = Certificate { kind, sources, options: tla::options(&request), evidence };
        let (meter, workers) = (&self.meter, spending::workers(request.workers));
        enter_pool(workers, || match kind {
            Kind::TlaStates => tla::complete(&mut certificate, meter, workers),
            // A trace is quickly checked, and some do not stand by themselves, such as those that depend on a draw.
            _ => ravel_certificate::verify(&certificate, meter, workers).map(drop),
        })
        .map_err(|refusal| reason(refusal, &request))?;
        Ok(certificate)
    }

    fn net_certificate(&self, kind: Kind, evidence: Vec<u8>, report: &Report) -> Result<Certificate, String> {
        let (sources, request) = self.host.watcher.sources(&self.request)?;
        let options = request.formula.iter().map(|text| (petri::FORMULA.into(), text.clone())).collect();
        let certificate = Certificate { kind, sources, options, evidence };
        let proved = ravel_certificate::verify(&certificate, &self.meter, 1);
        if proved.map_err(|refusal| reason(refusal, &request))?.verdict != report.verdict {
            return Err("its evidence shows the opposite verdict, which is a bug in Ravel".into());
        }
        Ok(certificate)
    }
}

/// Checks the bytes of a certificate. The host's files are read only for `against`. With several workers, it runs on
/// the current rayon pool.
pub fn verify(file: &[u8], request: &VerifyRequest, host: Arc<dyn Host>) -> Verification {
    let mut limits = CheckRequest::default();
    (limits.timeout, limits.memory) = (request.timeout, request.memory);
    let (meter, workers, mut sources) =
        (spending::meter(&limits, host, request.timeout), spending::workers(request.workers), Vec::new());
    let proved = enter_pool(workers, || {
        let certificate = Certificate::read(file, &meter)?;
        let _lease = meter.lease(certificate.evidence.len())?;
        sources.extend(certificate.sources.iter().map(|source| CertifiedSource {
            path: source.path.clone(),
            sha256: sha256(&source.bytes),
            built_in: source.origin == Origin::BuiltIn,
            same_as: None,
        }));
        against::compare(&certificate, &request.against, &mut sources, &meter)?;
        ravel_certificate::verify(&certificate, &meter, workers)
    });
    let seconds = meter.seconds();
    match proved {
        Ok(proved) => Verification {
            version: VERSION,
            standing: Standing::Accepted,
            reason: None,
            verdict: Some(proved.verdict),
            claim: proved.claim,
            evidence: Some(proved.evidence),
            sources,
            trusted: proved.trusted,
            seconds,
        },
        Err(refusal) => {
            let standing = match refusal {
                Refusal::Malformed(_) => Standing::Unreadable,
                Refusal::Unproved(_) => Standing::Refused,
                Refusal::Undecided(_) | Refusal::Stopped(_) => Standing::Unknown,
            };
            Verification { sources, seconds, ..Verification::without_claim(standing, reason(refusal, &limits)) }
        }
    }
}
