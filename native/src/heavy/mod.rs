//! A check with a disk, and perhaps with other processes: where its files go, when it saves, and what is left at its end.

mod workdir;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use ravel_api::storage::{Peers, Storage, Wish};
use ravel_api::{Budget, Check, Host, INTERRUPTED, Step};
use ravel_machine::ProcessHost;
use ravel_report::{CheckRequest, Progress, Report, StorageOptions, Verdict};

use self::workdir::{ENDING, Workdir, room};
use crate::check::TICK;
use crate::departure::Departure;
use crate::ending::Ending;

const CHECKPOINT_SECONDS: f64 = 900.0;

/// A run that was told nothing of checkpoints leaves one only after this long.
const WORTH_SAVING_SECONDS: f64 = 60.0;

pub struct Heavy {
    options: StorageOptions,
    pub departure: Departure,
    workdir: OnceLock<Arc<Workdir>>,
}

/// What a run has to tell between two calls of the engine. A text is the run's folder.
pub enum Event<'a> {
    Resumed(&'a str, &'a Progress),
    Paused(&'a Progress),
    Saving(&'a str),
    Saved,
}

fn unusable(message: String, hint: &str) -> Box<Report> {
    Box::new(Report::error("unusable-workdir", message, Some(hint.into())))
}

impl Heavy {
    /// Takes over the request's time limit, if the run is to be saved when that is reached.
    pub fn new(request: &mut CheckRequest, options: StorageOptions) -> &'static Heavy {
        let departure = match options.demand() {
            _ if options.no_disk || options.checkpoint == Some(0.0) => Departure::at_once(),
            Some(_) => Departure::new(0.0, request.timeout.take()),
            None => Departure::new(WORTH_SAVING_SECONDS, None),
        };
        Box::leak(Box::new(Heavy { options, departure, workdir: OnceLock::new() }))
    }

    /// Runs the check to its end. It is given back since exiting is much quicker than freeing its states.
    pub fn check(
        &self,
        request: CheckRequest,
        process: &Arc<ProcessHost>,
        host: Arc<dyn Host>,
        ending: Ending,
        mut tell: impl FnMut(Event),
    ) -> (Check, Report) {
        let mut check = match self.storage(&request, process) {
            Ok(Some(storage)) => Check::with_storage(request, host, storage),
            Ok(None) => Check::new(request, host),
            Err(mut report) => {
                self.conclude(&mut report, 0.0);
                ending.finish(&report)
            }
        };
        let interval =
            self.options.checkpoint.map_or(CHECKPOINT_SECONDS, |it| if it > 0.0 { it } else { f64::INFINITY });
        let (mut due, mut saved, mut is_saving) = (interval, None, false);
        // The first call only takes a checkpoint up, or finds the initial states.
        let (mut seconds, mut is_first) = (0.0, true);
        let mut report = loop {
            let step = check.run(Budget { seconds });
            let progress = check.progress();
            let storage = progress.storage.unwrap_or_default();
            if std::mem::take(&mut is_first) && storage.resumed.is_some() {
                tell(Event::Resumed(&self.folder(), &progress));
            }
            let has_saved = std::mem::replace(&mut saved, storage.saved) < storage.saved;
            if std::mem::take(&mut is_saving) && storage.saved.is_some() {
                tell(Event::Saved);
                due = process.seconds() + interval;
            } else if has_saved && storage.saved > Some(0) {
                due = process.seconds() + interval;
            }
            if let Step::Done(report) = step {
                break report;
            }
            ending.record(progress);
            tell(Event::Paused(&progress));
            seconds = TICK.as_secs_f64().min(interval);
            let leaves = self.departure.starts_saving();
            match self.workdir.get().filter(|_| progress.storage.is_some()) {
                Some(workdir) if (leaves || process.seconds() >= due) && workdir.open().is_ok() => {
                    check.wish(if leaves { Wish::Leave } else { Wish::Checkpoint });
                    tell(Event::Saving(&self.folder()));
                    is_saving = true;
                }
                _ if leaves => process.cancel(),
                _ => {}
            }
        };
        self.conclude(&mut report, process.seconds());
        (check, report)
    }

    fn storage(&self, request: &CheckRequest, process: &Arc<ProcessHost>) -> Result<Option<Storage>, Box<Report>> {
        let options = &self.options;
        let Some((mut path, is_fresh)) = self.place(request) else { return Ok(None) };
        let peers = options.cluster.as_ref().map(|(hosts, index)| join(hosts, *index, process)).transpose()?;
        path.extend(options.cluster.iter().map(|(_, index)| format!("process-{index}")));
        let workdir = self.workdir.get_or_init(|| Workdir::new(path, is_fresh, options.max_disk));
        if !is_fresh && (!options.resume || workdir.path().exists()) {
            let message = |why| format!("cannot use the folder {}: {why}", workdir.path().display());
            workdir.open().map_err(|why| unusable(message(why), "name another with --workdir"))?;
        }
        let (checkpoints, is_expected) = (options.checkpoint != Some(0.0), options.demand().is_some());
        Ok(Some(Storage { disk: workdir.clone(), peers, resume: options.resume, checkpoints, is_expected }))
    }

    /// The run's folder, and whether it is to be a new one.
    fn place(&self, request: &CheckRequest) -> Option<(PathBuf, bool)> {
        let options = Some(&self.options).filter(|options| !options.no_disk)?;
        if let Some(workdir) = &options.workdir {
            return Some((workdir.into(), false));
        }
        let name = format!("{}{ENDING}", Path::new(&request.spec).file_stem()?.display());
        // A search turns to the disk well before memory is full, so a small disk would only end it sooner.
        let is_roomy = |folder: &Path| room(folder).is_none_or(|free| free >= request.memory.unwrap_or(0) / 2);
        let parent = match &options.parent {
            Some(parent) => parent.into(),
            None if options.demand().is_some() || is_roomy(Path::new(".")) => PathBuf::new(),
            None => Some(std::env::temp_dir()).filter(|folder| is_roomy(folder))?,
        };
        Some((parent.join(name), !options.resume && options.cluster.is_none()))
    }

    /// What `--workdir` has to be, for this run to go on.
    fn folder(&self) -> String {
        let mut folders = self.workdir.get().into_iter().flat_map(|workdir| workdir.path().ancestors());
        folders.nth(self.options.cluster.is_some().into()).map(|it| it.display().to_string()).unwrap_or_default()
    }

    /// Leaves a checkpoint that is worth having, and names it. Of anything else, nothing stays.
    pub fn conclude(&self, report: &mut Report, seconds: f64) {
        if report.reason.as_deref() == Some(INTERRUPTED) {
            report.reason = Some(self.departure.reason());
        }
        let Some(workdir) = self.workdir.get().filter(|workdir| workdir.is_open()) else { return };
        let is_wanted = |number: u64| {
            self.options.demand().is_some() || workdir.is_full() || number > 0 && seconds >= WORTH_SAVING_SECONDS
        };
        match workdir.last_checkpoint() {
            Some(number) if report.verdict == Verdict::Unknown && is_wanted(number) => {
                report.checkpoint = Some(self.folder());
            }
            // This run never got to take it up, or has found it damaged.
            Some(_) if self.options.demand().is_some() => {}
            _ => {
                workdir.clear();
                report.storage.iter_mut().for_each(|storage| (storage.disk, storage.saved) = (0, None));
                let depth = 1 + usize::from(self.options.cluster.is_some());
                let was_chosen = self.options.workdir.is_none() || self.options.resume;
                let is_own =
                    |name: &str| was_chosen && name.contains(ENDING) || depth == 2 && name.starts_with("process-");
                for folder in workdir.path().ancestors().take(depth) {
                    if folder.file_name().is_some_and(|name| is_own(&name.to_string_lossy())) {
                        // This removes only an empty one.
                        let _ = std::fs::remove_dir(folder);
                    }
                }
            }
        }
    }
}

#[cfg(feature = "cluster")]
fn join(hosts: &str, index: usize, process: &Arc<ProcessHost>) -> Result<Box<dyn Peers>, Box<Report>> {
    let host = process.clone();
    let cluster =
        ravel_cluster::Hosts::read(hosts, &*host).and_then(|hosts| ravel_cluster::Cluster::bind(hosts, index, host));
    Ok(Box::new(cluster.map_err(|(message, hint)| Report::error("bad-hosts", message, Some(hint.into())))?))
}

#[cfg(not(feature = "cluster"))]
fn join(_: &str, _: usize, _: &Arc<ProcessHost>) -> Result<Box<dyn Peers>, Box<Report>> {
    let hint = "build it with its default features".into();
    Err(Box::new(Report::error("usage", "this build of Ravel has no support for clusters", Some(hint))))
}
