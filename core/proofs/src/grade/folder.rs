//! The files of a submission. Only the task's own is ever loaded, but another grader would read the rest too.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::Sources;

use super::{Cause, Finding, Task};

#[derive(Default)]
pub struct Submission {
    /// The task's file, if it is there and is a plain file.
    pub text: Option<Arc<[u8]>>,
    /// The other modules in its folder, by file name. `None` for one that cannot be read.
    pub beside: BTreeMap<String, Option<Arc<[u8]>>>,
    /// Whether the folder was handed in, and not just the one file.
    pub whole_folder: bool,
    /// The names of the modules that were in that folder before the work began.
    pub expected: BTreeSet<String>,
}

impl Submission {
    pub(super) fn review(&self, task: &Task) -> Vec<Finding> {
        let finding = |(name, bytes): (&String, &Option<Arc<[u8]>>)| {
            let (cause, message) = match task.context.get(name) {
                Some(original) if bytes.as_ref().is_some_and(|it| cleaned(it) == cleaned(original)) => return None,
                Some(_) => (Cause::ChangedContext, format!("{name} is read-only context, and has been changed")),
                None if self.expected.contains(name) => return None,
                None if task.built_in.contains(name) => {
                    (Cause::ShadowedModule, format!("{name} would take the place of the built-in module"))
                }
                None if self.whole_folder => (Cause::ExtraModule, format!("{name} is no module of the task")),
                None => return None,
            };
            Some(Finding::new(cause, message, None))
        };
        let missing = || Finding::new(Cause::MissingFile, format!("there is no plain file {}", task.name), None);
        self.text.is_none().then(missing).into_iter().chain(self.beside.iter().filter_map(finding)).collect()
    }
}

/// The text, however it was saved.
fn cleaned(bytes: &[u8]) -> String {
    let mut sources = Sources::default();
    let file = sources.add("", bytes);
    sources[file].text.trim_end_matches('\n').into()
}
