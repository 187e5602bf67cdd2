//! What an author does between checks: start a spec, parse it, and try expressions out.

mod entry;
mod overlay;
mod parse;
mod session;
mod start;
mod tree;

pub use self::entry::{Extent, extent};
pub use self::parse::{ParseOptions, Parsed, parse};
pub use self::session::{Session, is_limit};
pub use self::start::{NewFile, start};
