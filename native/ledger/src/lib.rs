//! A ledger's file, and the commands of `ravel ledger` that read and write it.

mod add;
mod command;
mod lock;
mod store;
mod text;

use std::time::SystemTime;

use ravel_ledger::Stamp;

pub use command::{Command, StoreFlag};
pub use store::{Failure, Store};

/// In RFC 3339, and UTC.
pub fn now() -> String {
    let seconds = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64();
    ravel_report::tlc::date(seconds).replace(' ', "T") + "Z"
}

pub fn stamp(author: &str, reason: Option<&str>) -> Stamp {
    Stamp { author: author.into(), time: now(), reason: reason.map(String::from) }
}
