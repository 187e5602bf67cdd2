//! A run's folder, and the trace in it.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Instant, SystemTime};

use ravel_machine::console;
use ravel_report::text::escape_json;
use ravel_report::{Report, Topology};
use serde::Serialize;
use serde_json::json;

use crate::event::{Event, Kind};
use crate::unwritable;

pub const TRACE: &str = "trace.jsonl";

/// Makes the next numbered folder in `runs`. Two runs that start at once get one each.
pub fn new_folder(runs: &Path) -> Result<PathBuf, Box<Report>> {
    let make = || -> io::Result<PathBuf> {
        fs::create_dir_all(runs)?;
        let numbers = fs::read_dir(runs)?.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse::<u32>().ok());
        let mut number = u64::from(numbers.max().unwrap_or(0));
        loop {
            number += 1;
            let folder = runs.join(number.to_string());
            match fs::create_dir(&folder) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                made => return made.map(|()| folder),
            }
        }
    };
    make().map_err(|error| unwritable(runs, &error))
}

pub struct Trace {
    /// Absent after a write has failed.
    file: Option<File>,
    start: Instant,
    count: u64,
    quiet: bool,
}

impl Trace {
    pub fn create(folder: &Path, topology: &Topology, quiet: bool) -> Result<Trace, Box<Report>> {
        let path = folder.join(TRACE);
        let file = File::create_new(&path).map_err(|error| unwritable(&path, &error))?;
        let mut trace = Trace { file: Some(file), start: Instant::now(), count: 0, quiet };
        let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let header = json!({ "version": 1, "event": "start", "time": time, "topology": topology });
        trace.write(&header).map_err(|error| unwritable(&path, &error))?;
        Ok(trace)
    }

    /// The number that the next event gets.
    pub fn next_seq(&self) -> u64 {
        self.count + 1
    }

    /// Writes the event and shows it. Only the first failure to write is given.
    pub fn add(&mut self, kind: Kind) -> (Event, io::Result<()>) {
        self.count += 1;
        let event = Event { seq: self.count, seconds: self.start.elapsed().as_millis() as f64 / 1e3, kind };
        if !self.quiet && !matches!(event.kind, Kind::End { .. }) {
            let agent = event.kind.agent().map(|agent| format!("{agent} ")).unwrap_or_default();
            console::print(&format!("{:7.1}s  {agent}{}", event.seconds, event.kind).replace('\n', " "));
        }
        let written = self.write(&event);
        (event, written)
    }

    /// One write for a line, with no buffer, so that the file is whole however the process ends.
    fn write(&mut self, line: &impl Serialize) -> io::Result<()> {
        let Some(file) = &mut self.file else { return Ok(()) };
        let line = escape_json(&serde_json::to_string(line)?) + "\n";
        file.write_all(line.as_bytes()).inspect_err(|_| self.file = None)
    }
}
