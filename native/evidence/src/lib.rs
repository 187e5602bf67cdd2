//! Verdicts as evidence. A [`Recorder`] watches what a run reads, and enters its verdict in a ledger, citing all of
//! that. [`withdraw`] finds the inputs that have changed since, and leaves a pending entry for each verdict that goes
//! with them, so that the question stays open until it has been answered again.

mod answer;
mod enter;
mod home;
mod input;
mod job;
mod premise;
mod record;
mod recorder;
mod standing;
mod withdraw;
mod witness;

use sha2::{Digest, Sha256};

pub use answer::Answer;
pub use enter::Entered;
pub use home::Home;
pub use input::Lister;
pub use job::{Command, Job};
pub use recorder::Recorder;
pub use withdraw::{Changed, Pending, Stale, Withdrawn, withdraw};
pub use witness::Witness;

/// The author of every entry and withdrawal made here. Any other withdrawal is somebody's judgement, and stands.
const AUTHOR: &str = "ravel";

fn sha256(bytes: impl AsRef<[u8]>) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

/// The hash of a value's JSON.
fn digest(value: &impl serde::Serialize) -> String {
    sha256(serde_json::to_vec(value).expect("every key is a string"))
}
