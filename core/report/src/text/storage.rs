//! The lines below a verdict that tell of the disk, the cluster and the checkpoint.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::Report;
use crate::numbers::{bytes, counted};

/// Less than this is only the note that a search has begun.
const WORTH_A_LINE: u64 = 1 << 16;

pub(super) fn details(report: &Report) -> Vec<(&'static str, String)> {
    let (storage, mut lines) = (report.storage.unwrap_or_default(), Vec::new());
    lines.extend(
        storage.resumed.map(|states| ("resumed", format!("from a checkpoint with {}", counted(states, "state")))),
    );
    if storage.disk_peak >= WORTH_A_LINE {
        lines.push(("disk", format!("{} at most", bytes(storage.disk_peak))));
    }
    if storage.processes > 1 {
        lines.push(("cluster", format!("{} processes; this one sent {}", storage.processes, bytes(storage.sent))));
    }
    if let Some(folder) = &report.checkpoint {
        let states = storage.saved.map_or("the last checkpoint".into(), |states| counted(states, "state"));
        lines.push(("saved", format!("{states}, in {folder}")));
        lines.push(("", "to go on, add --resume, with that folder as --workdir".into()));
    }
    lines
}
