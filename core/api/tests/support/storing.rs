//! A disk in memory that can fill up and lose power, and checks that use it.

#![allow(dead_code, reason = "each test program uses a part of this")]

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};

use ravel_api::report::{CheckRequest, Report};
use ravel_api::storage::{Disk, File, Storage, Wish};
use ravel_api::{Budget, Check, Host, INTERRUPTED, Step};

#[derive(Clone, Default)]
pub struct Contents {
    pub bytes: Vec<u8>,
    synced: usize,
}

#[derive(Clone, Default)]
pub struct State {
    pub files: BTreeMap<String, Contents>,
    /// How many changes have been asked for, and from which one on they all fail.
    pub changes: u64,
    pub fails_from: Option<u64>,
    /// The kinds of file that have been made.
    pub kinds: Vec<String>,
}

#[derive(Clone, Default)]
pub struct Shelf(Arc<Mutex<State>>);

impl Shelf {
    pub fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap()
    }

    pub fn copy(&self) -> Shelf {
        Shelf(Arc::new(Mutex::new(self.state().clone())))
    }

    /// Loses some of what was not synced, and works again.
    pub fn reboot(&self, random: &mut impl FnMut(usize) -> usize) {
        let mut state = self.state();
        state.fails_from = None;
        for Contents { bytes, synced } in state.files.values_mut() {
            bytes.truncate(*synced + random(bytes.len() - *synced + 1));
        }
    }

    fn change(&self, change: impl FnOnce(&mut State)) -> Result<(), String> {
        let mut state = self.state();
        state.changes += 1;
        if state.fails_from.is_some_and(|from| state.changes > from) {
            return Err("the disk is full".into());
        }
        change(&mut state);
        Ok(())
    }

    pub fn storage(&self, resume: bool) -> Storage {
        Storage { disk: Arc::new(self.clone()), peers: None, resume, checkpoints: true, is_expected: false }
    }
}

impl Disk for Shelf {
    fn describe(&self, name: &str) -> String {
        format!("shelf/{name}")
    }

    fn list(&self) -> Result<Vec<String>, String> {
        Ok(self.state().files.keys().cloned().collect())
    }

    fn create(&self, name: &str) -> Result<Box<dyn File>, String> {
        self.change(|state| {
            assert!(state.files.insert(name.into(), Contents::default()).is_none(), "{name} is there already");
            state.kinds.extend(name.split('-').next().map(String::from));
        })?;
        self.open(name)
    }

    fn open(&self, name: &str) -> Result<Box<dyn File>, String> {
        Ok(Box::new(Handle(self.clone(), name.into())))
    }

    fn rename(&self, from: &str, to: &str) -> Result<(), String> {
        self.change(|state| {
            let contents = state.files.remove(from).unwrap();
            state.files.insert(to.into(), contents);
        })
    }

    fn remove(&self, name: &str) -> Result<(), String> {
        self.change(|state| drop(state.files.remove(name).unwrap()))
    }

    fn bytes_used(&self) -> u64 {
        self.state().files.values().map(|file| file.bytes.len() as u64).sum()
    }
}

struct Handle(Shelf, String);

impl Handle {
    fn change(&self, change: impl FnOnce(&mut Contents)) -> Result<(), String> {
        self.0.change(|state| change(state.files.get_mut(&self.1).unwrap()))
    }
}

impl File for Handle {
    fn size(&self) -> u64 {
        self.0.state().files[&self.1].bytes.len() as u64
    }

    fn append(&mut self, bytes: &[u8]) -> Result<(), String> {
        self.change(|file| file.bytes.extend_from_slice(bytes))
    }

    fn read(&self, offset: u64, buffer: &mut [u8]) -> Result<(), String> {
        let state = self.0.state();
        let bytes = state.files[&self.1].bytes.get(offset as usize..).and_then(|rest| rest.get(..buffer.len()));
        bytes.map(|bytes| buffer.copy_from_slice(bytes)).ok_or("the file ends early".into())
    }

    fn truncate(&mut self, size: u64) -> Result<(), String> {
        self.change(|file| {
            file.bytes.truncate(size as usize);
            file.synced = file.synced.min(size as usize);
        })
    }

    fn sync(&self) -> Result<(), String> {
        self.change(|file| file.synced = file.bytes.len())
    }
}

/// Runs batch by batch. `wish` is asked after each, with their number so far.
pub fn drive(mut check: Check, mut wish: impl FnMut(usize) -> Wish) -> Report {
    for batches in 0.. {
        match check.run(Budget { seconds: 0.0 }) {
            Step::Done(report) => return report,
            Step::Paused => check.wish(wish(batches)),
        }
    }
    unreachable!()
}

pub fn leave_after(batches: usize) -> impl FnMut(usize) -> Wish {
    move |done| if done >= batches { Wish::Leave } else { Wish::Nothing }
}

pub fn was_left(report: &Report) -> bool {
    report.reason.as_deref() == Some(INTERRUPTED)
}

/// Leaves after so many batches for each of the `stages`, and goes on each time in a new check.
pub fn in_stages(request: &CheckRequest, host: Arc<dyn Host>, shelf: &Shelf, stages: &[usize]) -> Report {
    // Only the first of its searches has checkpoints.
    let stages = if request.keep_going { &[] } else { stages };
    for (stage, &batches) in stages.iter().chain([&usize::MAX]).enumerate() {
        let report =
            drive(Check::with_storage(request.clone(), host.clone(), shelf.storage(stage > 0)), leave_after(batches));
        if !was_left(&report) {
            return report;
        }
    }
    unreachable!()
}

/// Without what only a search on disk reports.
pub fn plain(report: Report) -> Report {
    Report { storage: None, ..report }
}
