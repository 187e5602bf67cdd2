//! `ravel tlc`. JavaScript runs the check, and shows the text that each method gives.

use ravel_report::command_line::Exit;
use ravel_report::tlc::{self, Machine, Output, Run, Written};
use ravel_report::{CheckRequest, Graph, Progress, Report, Verdict};
use wasm_bindgen::prelude::*;

use crate::read_deep;

/// A violation can end the check of an infinite model, so `-dump` then looks no further than this.
const STATES_AFTER_A_VIOLATION: u64 = 100_000;

#[wasm_bindgen(raw_module = "../../src/disk.ts")]
extern "C" {
    fn exists(path: &str) -> bool;

    /// Returns the reason if it fails.
    #[wasm_bindgen(js_name = tryWrite)]
    fn try_write(path: &str, text: &str, append: bool) -> Option<String>;
}

#[wasm_bindgen]
pub struct Tlc {
    run: Run,
    output: Output,
    opening: String,
    report: Option<Report>,
    files: Vec<Written>,
}

#[wasm_bindgen]
impl Tlc {
    /// Throws an `Exit` as JSON if there is nothing to check. Times are in seconds since 1970.
    #[wasm_bindgen(constructor)]
    pub fn new(words: Vec<String>, cores: u32, seed: u32, path_separator: char, now: f64) -> Result<Tlc, String> {
        let exit = |stdout, code| serde_json::json!(Exit { stdout, stderr: String::new(), code }).to_string();
        let refuse = |mistake: String| exit(tlc::usage(&mistake, words.iter().any(|word| word == "-tool")), tlc::USAGE);
        let machine = Machine { cores, seed: seed.into(), path_separator, exists: &exists };
        let run = tlc::parse(&words, &machine).map_err(refuse)?.ok_or_else(|| exit(tlc::HELP.into(), 0))?;
        if run.storage.resume {
            return Err(refuse("-recover needs the native ravel binary".into()));
        }
        if let Some(reason) = run.user_file.as_ref().and_then(|path| try_write(path, "", false)) {
            return Err(refuse(format!("cannot write the file that -userFile names: {reason}")));
        }
        let (output, opening) = Output::start(run.clone(), now);
        Ok(Tlc { run, output, opening, report: None, files: Vec::new() })
    }

    pub fn opening(&self) -> String {
        self.opening.clone()
    }

    pub fn request(&self) -> Result<String, JsError> {
        Ok(serde_json::to_string(&self.run.request)?)
    }

    pub fn read(&self, path: &str) -> String {
        self.output.read(path)
    }

    pub fn print(&mut self, line: &str, now: f64) -> String {
        let saved = |path: &String| try_write(path, &format!("{line}\n"), true).is_none();
        if self.run.user_file.as_ref().is_some_and(saved) { String::new() } else { self.output.print(line, now) }
    }

    pub fn progress(&mut self, progress: &str, now: f64) -> Result<String, JsError> {
        Ok(self.output.progress(&serde_json::from_str::<Progress>(progress)?.stats, now))
    }

    /// Takes the report and writes its trace. Returns the request for the state graph, if that is to be written.
    pub fn checked(&mut self, report: &str) -> Result<Option<String>, JsError> {
        let report = self.report.insert(read_deep(report)?);
        for (trace, (format, path)) in report.trace.iter().cycle().zip(&self.run.trace_files) {
            self.files.push(match tlc::trace_file(trace, *format, path) {
                Some(text) => write(path, &text).unwrap_or_else(|| Written::Trace(path.clone())),
                None => Written::Skipped(not_written(path, "Ravel does not have TLC's binary trace format")),
            });
        }
        let Some((_, path)) = &self.run.graph_file else { return Ok(None) };
        let mut request: CheckRequest = self.run.request.clone();
        request.max_states = Some(match report.verdict {
            Verdict::Holds => u32::MAX.into(),
            Verdict::Violated => report.stats.distinct.max(STATES_AFTER_A_VIOLATION),
            Verdict::Error | Verdict::Unknown => {
                self.files.push(Written::Skipped(not_written(path, "the search did not finish")));
                return Ok(None);
            }
        });
        request.timeout = request.timeout.map(|seconds| (seconds - report.stats.seconds).max(0.0));
        request.workers = Some(1);
        Ok(Some(serde_json::to_string(&request)?))
    }

    /// Takes the state graph, or the report that says why there is none.
    pub fn explored(&mut self, outcome: &str) -> Result<(), JsError> {
        let Some(((format, path), report)) = self.run.graph_file.as_ref().zip(self.report.as_ref()) else {
            return Ok(());
        };
        if let Ok(graph) = serde_json::from_str::<Graph>(outcome) {
            self.files.extend(write(path, &tlc::graph_file(&graph, *format)));
        } else {
            let reason = read_deep::<Report>(outcome)?.reason;
            let text = not_written(path, reason.as_deref().unwrap_or("not every state can be explored"));
            self.files.push(if report.verdict == Verdict::Holds {
                Written::Failed(text)
            } else {
                Written::Skipped(text)
            });
        }
        Ok(())
    }

    /// Returns an `Exit`.
    pub fn finish(self, now: f64) -> Result<String, JsError> {
        let report = self.report.ok_or_else(|| JsError::new("there is no report yet"))?;
        let (stdout, code) = (self.output.finish(&report, &self.files, now), tlc::exit_code(&report, &self.files));
        Ok(serde_json::to_string(&Exit { stdout, stderr: String::new(), code })?)
    }
}

/// Gives the failure, if there is one.
fn write(path: &str, text: &str) -> Option<Written> {
    try_write(path, text, false).map(|reason| Written::Failed(format!("{path} cannot be written: {reason}.")))
}

fn not_written(path: &str, why: &str) -> String {
    format!("{path} is not written: {why}.")
}
