//! `ravel tlc`. `ravel_report::tlc` says what the flags mean and what to write, and this module writes it.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{self, Path};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use ravel_api::{Host, ReadError, Watched, Watcher};
use ravel_machine::{ProcessHost, console};
use ravel_report::tlc::{self, GraphFormat, Machine, Output, Run, Written};
use ravel_report::{CheckRequest, Progress, Report, Verdict};

use crate::check;
use crate::ending::Ending;
use crate::heavy::{Event, Heavy};
use crate::presenter::{Exit, Presenter};

/// A violation can end the check of an infinite model, so `-dump` then looks no further than this.
const STATES_AFTER_A_VIOLATION: u64 = 100_000;

struct Session {
    run: Run,
    output: Mutex<Output>,
    user_file: Option<File>,
}

pub fn run(arguments: &[OsString], fresh_seed: u32) -> ! {
    let arguments: Vec<String> = arguments.iter().map(|word| word.to_string_lossy().into()).collect();
    let tool = arguments.iter().any(|word| word == "-tool");
    let machine = Machine {
        cores: std::thread::available_parallelism().map_or(1, |cores| cores.get() as u32),
        seed: fresh_seed.into(),
        path_separator: if cfg!(windows) { ';' } else { ':' },
        exists: &|path| Path::new(path).exists(),
    };
    let run = match tlc::parse(&arguments, &machine) {
        Ok(Some(run)) => run,
        Ok(None) => console::exit(tlc::HELP, "", 0),
        Err(mistake) => refuse(&mistake, tool),
    };
    let user_file = match run.user_file.as_ref().map(File::create).transpose() {
        Ok(file) => file,
        Err(error) => refuse(&format!("cannot write the file that -userFile names: {}", error.kind()), tool),
    };
    let (output, text) = Output::start(run.clone(), now());
    show(&text);
    let session: &Session = Box::leak(Box::new(Session { run, output: Mutex::new(output), user_file }));
    let mut request = session.run.request.clone();
    let heavy = Heavy::new(&mut request, session.run.storage.clone());
    check::supervise_heavy(request, Some(heavy), session, move |request, host, ending| {
        work(session, heavy, request, host, ending)
    })
}

fn refuse(mistake: &str, tool: bool) -> ! {
    console::exit(&tlc::usage(mistake, tool), "", tlc::USAGE)
}

fn work(session: &'static Session, heavy: &Heavy, request: CheckRequest, host: Arc<ProcessHost>, ending: Ending) -> ! {
    let narrated = Arc::new(Watched { host: host.clone(), watcher: Narrator(Some(session)) });
    let (check, report) = heavy.check(request.clone(), &host, narrated, ending, |event| {
        let mut output = session.output();
        show(&match event {
            Event::Resumed(folder, Progress { stats, .. }) => {
                output.recovered(folder, stats.distinct, stats.queued, now())
            }
            Event::Paused(progress) => output.progress(&progress.stats, now()),
            Event::Saving(folder) => output.checkpointing(folder),
            Event::Saved => output.checkpointed(now()),
        });
    });
    let mut files = session.write_traces(&report);
    if let Some((format, path)) = &session.run.graph_file {
        ending.record(check.progress());
        drop(check);
        files.extend(write_graph(request, host, &report, *format, path));
    }
    ending.exit(&session.exit(&report, &files))
}

/// The check keeps no edges, so this explores the model again.
fn write_graph(
    mut request: CheckRequest,
    host: Arc<ProcessHost>,
    report: &Report,
    format: GraphFormat,
    path: &str,
) -> Option<Written> {
    let skipped = |why: &str| Some(Written::Skipped(format!("{path} is not written: {why}.")));
    match report.verdict {
        Verdict::Holds => request.max_states = Some(u32::MAX.into()),
        Verdict::Violated => request.max_states = Some(report.stats.distinct.max(STATES_AFTER_A_VIOLATION)),
        Verdict::Error | Verdict::Unknown => return skipped("the search did not finish"),
    }
    request.timeout = request.timeout.map(|seconds| (seconds - host.seconds()).max(0.0));
    match ravel_api::graph(request, Arc::new(Watched { host, watcher: Narrator(None) })) {
        Ok(graph) => write(path, &tlc::graph_file(&graph, format)).err(),
        Err(failure) => {
            let why = failure.reason.as_deref().unwrap_or("not every state can be explored");
            match report.verdict {
                Verdict::Holds => Some(Written::Failed(format!("{path} is not written: {why}."))),
                _ => skipped(why),
            }
        }
    }
}

impl Session {
    fn output(&self) -> MutexGuard<'_, Output> {
        self.output.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn write_traces(&self, report: &Report) -> Vec<Written> {
        let Some(trace) = &report.trace else { return Vec::new() };
        let files = self.run.trace_files.iter().map(|(format, path)| match tlc::trace_file(trace, *format, path) {
            Some(text) => write(path, &text).err().unwrap_or_else(|| Written::Trace(path.clone())),
            None => Written::Skipped(format!("{path} is not written: Ravel does not have TLC's binary trace format.")),
        });
        files.collect()
    }

    fn exit(&self, report: &Report, files: &[Written]) -> Exit {
        let output = self.output().clone();
        Exit { stdout: output.finish(report, files, now()), stderr: String::new(), code: tlc::exit_code(report, files) }
    }
}

impl Presenter for &Session {
    /// The search shows its own progress, since only it knows that parsing is over.
    fn progress(&self, _: &Progress) {}

    fn print(&self, line: &str) {
        let mut output = self.output();
        if self.user_file.as_ref().is_none_or(|mut file| file.write_all(format!("{line}\n").as_bytes()).is_err()) {
            show(&output.print(line, now()));
        }
    }

    fn render(&self, report: &Report) -> Exit {
        self.exit(report, &[])
    }
}

/// With a session it names each file that is read, and without one it shows nothing.
struct Narrator(Option<&'static Session>);

impl Watcher for Narrator {
    fn read(&self, path: &str, outcome: &Result<Vec<u8>, ReadError>) {
        if let Some(session) = self.0.filter(|_| outcome.is_ok()) {
            show(&session.output().read(&path::absolute(path).unwrap_or_else(|_| path.into()).to_string_lossy()));
        }
    }

    fn print(&self, line: &str, _: &dyn Host) {
        self.0.iter().for_each(|session| session.print(line));
    }
}

fn write(path: &str, text: &str) -> Result<(), Written> {
    let written = Path::new(path).parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, text));
    written.map_err(|error| Written::Failed(format!("{path} cannot be written: {}.", error.kind())))
}

/// A reader that has gone away is no reason to stop.
fn show(text: &str) {
    let _ = io::stdout().write_all(text.as_bytes());
}

fn now() -> f64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64()
}
