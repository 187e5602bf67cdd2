//! The processes that a run starts, and all that they start. None outlives the run.
//!
//! Each child leads a process group. A process can leave its group, as opencode's shell commands do, so on Linux this
//! process also adopts orphans, and at the end looks for whatever still descends from it.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};
use tempfile::TempDir;
use tokio::process::{Child, Command};

/// Between the request to end and the end.
pub const GRACE: Duration = Duration::from_secs(3);

pub struct Family {
    /// Children from before, which a shell leaves to the program that it becomes. They are not ours to end.
    inherited: BTreeSet<Pid>,
    /// Those whose exit status someone waits for.
    started: Mutex<BTreeSet<Pid>>,
    scratch: TempDir,
}

/// A child and its process group, which are killed when this is dropped.
pub struct Group {
    pub child: Child,
    #[cfg(unix)]
    leader: Option<rustix::process::Pid>,
}

impl Family {
    pub fn new() -> io::Result<Arc<Family>> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let scratch = builder.prefix("ravel-").tempdir()?;
        let inherited = descendants(&processes(), &BTreeSet::new()).into_iter().collect();
        let family = Arc::new(Family { inherited, started: Mutex::default(), scratch });
        #[cfg(target_os = "linux")]
        if rustix::process::set_child_subreaper(Some(rustix::process::getpid())).is_ok() {
            tokio::spawn(bury_orphans(Arc::downgrade(&family)));
        }
        Ok(family)
    }

    /// A folder that only the user can enter, and that is removed at the end.
    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    pub fn spawn(&self, mut command: Command) -> Result<Group, String> {
        // A process that is killed cannot remove its temporary files.
        let temporary = tempfile::Builder::new().prefix("").tempdir_in(self.scratch());
        let temporary = temporary.map_err(|error| format!("cannot make a temporary folder: {error}"))?.keep();
        for name in ["TMPDIR", "TMP", "TEMP"] {
            command.env(name, &temporary);
        }
        #[cfg(unix)]
        command.process_group(0);
        let child = command.kill_on_drop(true).spawn();
        let child =
            child.map_err(|error| format!("cannot start {}: {error}", command.as_std().get_program().display()))?;
        self.started.lock().unwrap_or_else(PoisonError::into_inner).extend(child.id().map(Pid::from_u32));
        Ok(Group {
            #[cfg(unix)]
            leader: child.id().and_then(|id| rustix::process::Pid::from_raw(id as i32)),
            child,
        })
    }

    /// Kills every descendant and removes the scratch folder. Says so if some process would not end.
    pub fn end(&self) -> Option<String> {
        let mut left = Vec::new();
        // Again and again, since a process may start another between the look and the signal.
        for _ in 0..500 {
            let system = processes();
            left = descendants(&system, &self.inherited);
            if left.is_empty() {
                break;
            }
            for process in left.iter().filter_map(|&pid| system.as_ref()?.process(pid)) {
                process.kill();
            }
            std::thread::sleep(Duration::from_millis(10));
            left.iter().for_each(|&pid| bury(pid));
        }
        let _ = std::fs::remove_dir_all(self.scratch());
        (!left.is_empty()).then(|| {
            format!(
                "these processes could not be ended: {}",
                left.iter().map(Pid::to_string).collect::<Vec<_>>().join(", ")
            )
        })
    }
}

impl Group {
    /// Asks the group to end, and gives its leader a moment to do so.
    pub async fn stop(mut self) {
        #[cfg(unix)]
        self.signal(rustix::process::Signal::TERM);
        #[cfg(not(unix))]
        let _ = self.child.start_kill();
        let _ = tokio::time::timeout(GRACE, self.child.wait()).await;
    }

    #[cfg(unix)]
    fn signal(&self, signal: rustix::process::Signal) {
        if let Some(leader) = self.leader {
            let _ = rustix::process::kill_process_group(leader, signal);
        }
    }
}

#[cfg(unix)]
impl Drop for Group {
    fn drop(&mut self) {
        self.signal(rustix::process::Signal::KILL);
    }
}

fn processes() -> Option<System> {
    let mut system = System::new().ok()?;
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, ProcessRefreshKind::nothing().without_tasks());
    Some(system)
}

/// The descendants of this process, but for `spared` and theirs.
fn descendants(system: &Option<System>, spared: &BTreeSet<Pid>) -> Vec<Pid> {
    let mut children = BTreeMap::<_, Vec<_>>::new();
    for (pid, process) in system.iter().flat_map(System::processes).filter(|(pid, _)| !spared.contains(pid)) {
        children.entry(process.parent()).or_default().push(*pid);
    }
    let (mut found, mut parents) = (Vec::new(), vec![Pid::from_u32(std::process::id())]);
    while let Some(parent) = parents.pop() {
        let next = children.remove(&Some(parent)).unwrap_or_default();
        found.extend(&next);
        parents.extend(next);
    }
    found
}

/// Collects the exit status of a child that has ended, so that its id no longer looks alive.
#[cfg(unix)]
fn bury(pid: Pid) {
    use rustix::process::{WaitOptions, waitpid};
    if let Some(pid) = rustix::process::Pid::from_raw(pid.as_u32() as i32) {
        let _ = waitpid(Some(pid), WaitOptions::NOHANG);
    }
}

#[cfg(not(unix))]
fn bury(_: Pid) {}

#[cfg(target_os = "linux")]
async fn bury_orphans(family: std::sync::Weak<Family>) {
    use tokio::signal::unix::{SignalKind, signal};
    let Ok(mut deaths) = signal(SignalKind::child()) else { return };
    while let (Some(()), Some(family)) = (deaths.recv().await, family.upgrade()) {
        let system = processes();
        let started = family.started.lock().unwrap_or_else(PoisonError::into_inner);
        let dead = system
            .iter()
            .flat_map(System::processes)
            .filter(|(_, process)| process.status() == sysinfo::ProcessStatus::Zombie);
        let ours = dead.filter(|(_, process)| process.parent() == Some(Pid::from_u32(std::process::id())));
        ours.filter(|(pid, _)| !started.contains(pid)).for_each(|(&pid, _)| bury(pid));
    }
}
