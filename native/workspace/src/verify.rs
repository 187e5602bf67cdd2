//! Verifies a workspace, and leaves the logs and the history that TraceFix does.

use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use ravel_api::agents::{Protocol, VerifyProtocol};
use ravel_api::{Budget, Step};
use ravel_machine::{ProcessHost, Share};
use ravel_report::command_line::{seconds, size, workers};
use ravel_report::text::{self, Terminal};
use ravel_report::{Diagnostic, Progress, ProtocolOptions, ProtocolReport, Report, Severity, Verdict};

use crate::folder::{Fallible, Workspace, write_file};

pub const TRANSLATED: &str = "Protocol_translated.tla";
pub const LOG: &str = "tlc_output.log";
pub const EXPLANATION: &str = "tlc_error.md";

pub const PLAIN: Terminal = Terminal { color: false, columns: None };

#[derive(Args, Clone, Debug)]
pub struct VerifyFlags {
    /// Give up on verifying after this long
    #[arg(long, value_name = "SECONDS", default_value = "600", value_parser = seconds)]
    pub timeout: f64,

    /// How many threads search [default: all cores]
    #[arg(long, value_name = "N", value_parser = workers)]
    pub workers: Option<u32>,

    /// The most memory for verifying, such as 512M or 4G [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    pub memory: Option<u64>,

    /// Do not ask that every fair run ends, only that no agent is stuck for ever
    #[arg(long)]
    pub allow_endless: bool,
}

impl VerifyFlags {
    pub fn options(&self) -> ProtocolOptions {
        let mut options = ProtocolOptions::default();
        (options.timeout, options.workers, options.allow_endless) =
            (Some(self.timeout), self.workers, self.allow_endless);
        options.memory = self.memory;
        options
    }
}

pub struct Verified {
    pub report: ProtocolReport,
    /// The text that was verified, if it could be loaded.
    pub protocol: Option<Protocol>,
    /// Where the failed attempt was kept.
    pub archived: Option<PathBuf>,
}

impl Workspace {
    /// Blocks until there is a verdict, and writes the logs.
    pub fn verify(&self, options: &ProtocolOptions, keep_history: bool) -> Verified {
        let mut verified = self.examine(options, &|_| {}, |_| {});
        self.record(&mut verified, keep_history);
        verified
    }

    /// As [`Self::verify`], but writes nothing. `prepare` sees the host before the search starts.
    pub fn examine(
        &self,
        options: &ProtocolOptions,
        progress: &(dyn Fn(&Progress) + Sync),
        prepare: fn(&ProcessHost),
    ) -> Verified {
        let failed = |report| Verified { report, protocol: None, archived: None };
        let share = match Share::take(options.workers) {
            Ok(share) => share,
            Err(error) => return failed(ProtocolReport::unknown(format!("the system refused a thread ({error})"))),
        };
        let protocol = match share.pool.install(|| self.load()) {
            Ok(protocol) => protocol,
            Err(report) => return failed(*report),
        };
        let (host, mut options) = (ProcessHost::new(share.stack_bytes, |_| {}), options.clone());
        prepare(&host);
        options.memory = options.memory.or(share.memory);
        let report = share.pool.install(|| {
            let mut job = VerifyProtocol::new(protocol.clone(), options, Arc::new(host));
            loop {
                match job.run(Budget { seconds: 0.1 }) {
                    Step::Paused => progress(&job.progress()),
                    Step::Done(report) => return report,
                }
            }
        });
        Verified { report, protocol: Some(protocol), archived: None }
    }

    /// A folder that cannot be written to does not change the verdict.
    pub(crate) fn record(&self, verified: &mut Verified, keep_history: bool) {
        if !self.spec.join("Protocol.tla").exists() {
            return;
        }
        match self.write_logs(verified, keep_history) {
            Ok(archived) => verified.archived = archived,
            Err(error) => {
                let warnings = error.diagnostics.into_iter().map(|it| Diagnostic { severity: Severity::Warning, ..it });
                verified.report.diagnostics.extend(warnings);
            }
        }
    }

    fn write_logs(
        &self,
        Verified { report, protocol, .. }: &Verified,
        keep_history: bool,
    ) -> Fallible<Option<PathBuf>> {
        let log = text::protocol(report, PLAIN);
        if let Some(translated) = protocol.as_ref().and_then(Protocol::translated) {
            write_file(&self.spec.join(TRANSLATED), translated.as_bytes())?;
        }
        write_file(&self.spec.join(LOG), log.as_bytes())?;
        if report.verdict == Verdict::Holds {
            // It would tell of an earlier attempt.
            let _ = fs::remove_file(self.spec.join(EXPLANATION));
            return Ok(None);
        }
        let indented: String = log.lines().map(|line| format!("    {line}").trim_end().to_string() + "\n").collect();
        write_file(&self.spec.join(EXPLANATION), format!("# The protocol is not verified\n\n{indented}").as_bytes())?;
        keep_history.then(|| self.archive()).transpose()
    }

    fn archive(&self) -> Fallible<PathBuf> {
        let history = self.spec.join("history");
        let keep = || {
            fs::create_dir_all(&history)?;
            let number =
                |entry: fs::DirEntry| entry.file_name().to_str()?.strip_prefix("attempt_")?.parse::<u32>().ok();
            let mut last = u64::from(fs::read_dir(&history)?.flatten().filter_map(number).max().unwrap_or(0));
            let folder = loop {
                last += 1;
                let folder = history.join(format!("attempt_{last}"));
                match fs::create_dir(&folder) {
                    Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                    made => break made.map(|()| folder)?,
                }
            };
            for name in ["ir.json", "Protocol.tla", "Protocol.cfg", LOG, EXPLANATION] {
                if self.spec.join(name).is_file() {
                    fs::copy(self.spec.join(name), folder.join(name))?;
                }
            }
            Ok(folder)
        };
        keep().map_err(|error: std::io::Error| {
            Report::error("unwritable-file", format!("cannot write to {}: {}", history.display(), error.kind()), None)
                .into()
        })
    }
}
