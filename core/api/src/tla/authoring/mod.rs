//! What an author does between checks: start a spec, parse it, and try expressions out.

mod entry;
mod parse;
mod session;
mod start;
mod tree;

use alloc::string::String;
use alloc::sync::Arc;

use ravel_base::{Host, Overlay};

pub use self::entry::{Extent, extent};
pub use self::parse::{ParseOptions, Parsed, parse};
pub use self::session::{Session, is_limit};
pub use self::start::{NewFile, start};

/// A host with one more file, which is on no disk.
fn with_file(host: Arc<dyn Host>, path: &str, text: String) -> Arc<dyn Host> {
    Arc::new(Overlay::over(host, [(path.into(), text.into())].into()).printing().with_environment())
}
