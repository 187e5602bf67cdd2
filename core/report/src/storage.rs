//! A search's use of a disk and of other machines. Only the native binary has either.

use alloc::string::String;

use serde::{Deserialize, Serialize};

/// What a search has put on disk and sent, so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Storage {
    /// Bytes on disk now.
    pub disk: u64,
    /// The most that there have been.
    pub disk_peak: u64,
    /// How many distinct states the last checkpoint has.
    pub saved: Option<u64>,
    /// How many the one had from which the search went on.
    pub resumed: Option<u64>,
    /// How many processes share the search.
    pub processes: u32,
    /// Bytes that this process has sent to the others.
    pub sent: u64,
}

/// What a command line says about the disk and the cluster.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StorageOptions {
    /// The folder for the search's files.
    pub workdir: Option<String>,
    /// Where a folder is made if there is no `workdir`. The default is the current folder.
    pub parent: Option<String>,
    /// Go on from the checkpoint in `workdir`.
    pub resume: bool,
    /// Seconds between two checkpoints. With 0 there are none.
    pub checkpoint: Option<f64>,
    /// The most bytes to put on disk.
    pub max_disk: Option<u64>,
    /// Keep everything in memory.
    pub no_disk: bool,
    /// The file that lists a cluster's addresses, and this process's place in it.
    pub cluster: Option<(String, usize)>,
}

impl StorageOptions {
    /// A flag that is set, and that makes no sense without a disk.
    pub fn demand(&self) -> Option<&'static str> {
        let flags = [
            ("--hosts", self.cluster.is_some()),
            ("--resume", self.resume),
            ("--workdir", self.workdir.is_some()),
            ("--checkpoint", self.checkpoint.is_some_and(|seconds| seconds > 0.0)),
            ("--max-disk", self.max_disk.is_some()),
        ];
        flags.into_iter().find(|flag| flag.1).map(|flag| flag.0)
    }
}
