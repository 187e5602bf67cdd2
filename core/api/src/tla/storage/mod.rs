//! A check that may use a disk and other processes: what it refuses, and the words for what goes wrong.

mod identity;

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use ravel_base::{Diagnostic, Host, Phase, Stop};
use ravel_explicit::disk::{Disk, Mishap};
use ravel_explicit::{Peers, Wish};
use ravel_report::{CheckRequest, Verdict};
use ravel_tla_compile::Checker;
use ravel_tla_resolve::Model;

use self::identity::{Identity, Notes};
use super::Check;
use super::answer::Answer;
use crate::Watched;

/// What a shell lends to a search.
pub struct Storage {
    /// Where it keeps its files.
    pub disk: Arc<dyn Disk>,
    /// Present in a cluster.
    pub peers: Option<Box<dyn Peers>>,
    /// Go on from the disk's checkpoint.
    pub resume: bool,
    /// Without checkpoints, the disk only takes what memory cannot.
    pub checkpoints: bool,
    /// Whether the user counts on checkpoints. There is then one from the start, or a warning that there can be none.
    pub is_expected: bool,
}

pub struct Lent {
    storage: Storage,
    identity: Arc<Identity>,
}

fn error(code: &'static str, message: String, hint: &str) -> Answer {
    let diagnostic = Diagnostic::error(Phase::Config, code, None, message).hint(hint);
    Answer { diagnostics: vec![diagnostic], ..Answer::new(Verdict::Error) }
}

/// What a cluster cannot check.
fn unshared(model: &Model, request: &CheckRequest) -> Option<String> {
    let flags = [
        ("--reduce", request.reduce),
        ("--continue", request.keep_going),
        ("--max-states", request.max_states.is_some()),
    ];
    let flag = flags.into_iter().find(|flag| flag.1).map(|flag| format!("`{}` does not apply to a cluster", flag.0));
    let property = model.temporal_properties.first().map(|property| &property.name);
    flag.or(property.map(|name| format!("a cluster checks only safety, and {name} is a temporal property")))
}

impl Lent {
    /// Gives the answer if the search cannot begin.
    pub fn attach(
        &mut self,
        checker: &mut Checker,
        model: &Model,
        request: &CheckRequest,
        warnings: &mut Vec<Diagnostic>,
    ) -> Option<Answer> {
        const WHY: &str =
            "the spec depends on the order of the search, through TLCGet, TLCSet, Trace, the clock or output";
        let Storage { disk, peers, resume, checkpoints, is_expected } = &mut self.storage;
        if let Some(message) = peers.as_ref().and_then(|_| unshared(model, request)) {
            return Some(error("not-for-clusters", message, "check that on one machine"));
        } else if !checker.is_storable() && (*resume || peers.is_some()) {
            let message = format!("the search can be neither resumed nor shared: {WHY}");
            return Some(error("not-storable", message, "leave out --resume and --hosts"));
        } else if !checker.is_storable() {
            let message = format!("the search stayed in memory, with no checkpoints: {WHY}");
            warnings.extend(
                core::mem::take(is_expected).then(|| Diagnostic::warning(Phase::Config, "not-storable", None, message)),
            );
            return None;
        }
        // With `--continue` further searches follow, which are no longer the one that the user asked for.
        let (resume, checkpoints) = (core::mem::take(resume), core::mem::take(checkpoints));
        let storage = ravel_explicit::Storage {
            disk: disk.clone(),
            identity: self.identity.clone(),
            peers: peers.take(),
            resume,
            checkpoints,
            from_the_start: *is_expected,
        };
        checker.attach(storage).err().map(|stop| stopped(checker, stop, request))
    }
}

pub fn stopped(checker: &Checker, stop: Stop, request: &CheckRequest) -> Answer {
    match checker.mishap().cloned() {
        Some(Mishap::Refused(reason) | Mishap::Lost(reason)) => Answer::unknown(reason),
        Some(Mishap::Damaged(message)) => {
            error("damaged-checkpoint", message, "restore the folder from a copy, or remove it and start again")
        }
        Some(Mishap::Unfit(message, hint)) => error("wrong-checkpoint", message, hint),
        None => Answer::stopped(stop, request),
    }
}

impl Check {
    pub fn with_storage(request: CheckRequest, host: Arc<dyn Host>, storage: Storage) -> Check {
        let notes = Notes::default();
        let mut check = Check::new(request, Arc::new(Watched { host: host.clone(), watcher: notes.clone() }));
        let identity = |model| Arc::new(Identity::new(model, &check.sources, &check.request, &notes, host));
        check.lent = check.model.as_ref().map(identity).map(|identity| Lent { storage, identity });
        check
    }

    pub fn wish(&mut self, wish: Wish) {
        self.checker.iter_mut().for_each(|checker| checker.wish(wish));
    }

    pub(super) fn storage(&self) -> Option<ravel_report::Storage> {
        let ravel_explicit::Usage { disk, disk_peak, saved, resumed, processes, sent } =
            self.checker.as_ref()?.usage()?;
        Some(ravel_report::Storage {
            disk,
            disk_peak: disk_peak.max(disk),
            saved,
            resumed,
            processes: processes as u32,
            sent,
        })
    }
}
