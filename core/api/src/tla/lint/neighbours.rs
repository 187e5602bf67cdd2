//! The files that a check does not read, but that may build on its modules.

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::OnceCell;

use ravel_base::limits::FILE_BYTES;
use ravel_base::path::file_name;
use ravel_base::{FileId, Host, Sources, Span};
use ravel_tla_syntax::{Operator, tokens, whole_file};

struct File {
    stem: String,
    is_module: bool,
    sources: Sources,
    /// Most files of a folder are never looked at this closely.
    words: OnceCell<BTreeSet<String>>,
}

pub struct Neighbours(Vec<File>);

impl Neighbours {
    /// `loaded` has the names of the spec's own modules, whose files may be among `paths`.
    pub fn read(paths: &[String], loaded: &BTreeSet<&str>, host: &dyn Host) -> Self {
        let read = |path: &String| {
            let is_module = path.ends_with(".tla");
            let stem = Some(stem(path)).filter(|stem| !is_module || !loaded.contains(stem))?;
            let mut sources = Sources::default();
            sources.add(path, &host.read(path).ok().filter(|bytes| bytes.len() <= FILE_BYTES)?);
            Some(File { stem: stem.into(), is_module, sources, words: OnceCell::new() })
        };
        Self(paths.iter().filter_map(read).collect())
    }

    /// The words of the modules that build on `module`, directly or not, and those of the configurations that may be
    /// for any of them: all but those with the name of another module.
    pub fn users(&self, module: &str) -> (BTreeSet<String>, BTreeSet<String>) {
        let (mut strangers, configs): (Vec<_>, Vec<_>) = self.0.iter().partition(|file| file.is_module);
        let (mut borrowed, mut waiting) = (BTreeSet::new(), Vec::from([module]));
        while let Some(used) = waiting.pop() {
            for user in strangers.extract_if(.., |file| file.text().contains(used) && file.words().contains(used)) {
                waiting.push(&user.stem);
                borrowed.extend(user.words().iter().cloned());
            }
        }
        let strangers: BTreeSet<_> = strangers.into_iter().map(|file| &file.stem).collect();
        let configs = configs.into_iter().filter(|file| !strangers.contains(&file.stem));
        (borrowed, configs.flat_map(File::words).cloned().collect())
    }
}

impl File {
    fn text(&self) -> &str {
        &self.sources[FileId(0)].text
    }

    fn words(&self) -> &BTreeSet<String> {
        self.words.get_or_init(|| {
            // What stands before a module's header is not TLA+.
            let start = self.text().find("----").filter(|_| self.is_module).unwrap_or(0) as u32;
            spelt(&self.sources, Span { start, ..whole_file(&self.sources, FileId(0)) })
        })
    }
}

/// The file's name without its extension.
pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// The tokens, with each operator spelt as the syntax tree spells it.
pub fn spelt(sources: &Sources, span: Span) -> BTreeSet<String> {
    let texts: BTreeSet<&str> = tokens(sources, span).into_iter().map(|token| sources.text(token)).collect();
    texts.into_iter().map(|text| Operator::find(text).map_or(text, |operator| operator.name).into()).collect()
}
