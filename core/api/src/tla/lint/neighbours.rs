//! The files that a check does not read, but that may build on its modules.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::OnceCell;

use ravel_base::limits::FILE_BYTES;
use ravel_base::path::{file_name, folder, is_module};
use ravel_base::{FileId, Host, Sources, Span};
use ravel_tla_syntax::{Operator, tokens, whole_file};

struct File {
    stem: String,
    is_module: bool,
    /// The folder for whose specs it counts, unless it counts for all.
    only_in: Option<String>,
    sources: Sources,
    /// Most files of a folder are never looked at this closely.
    words: OnceCell<BTreeSet<String>>,
}

/// Modules and configurations that may use a spec's names. They are read once, for any number of specs.
#[derive(Default)]
pub struct Neighbours {
    files: Vec<File>,
    /// The positions of the files with each name.
    named: BTreeMap<String, Vec<usize>>,
    /// For each of those names, the modules whose text has it.
    mentions: BTreeMap<String, Vec<usize>>,
    /// The names of the configurations that may be for any spec, since no module with that name is sure to count.
    loose: BTreeSet<String>,
}

impl Neighbours {
    /// The files in `everywhere` count for every spec, and those in `beside` only for the specs in their own folder.
    pub fn read(everywhere: &[String], beside: &[String], host: &dyn Host) -> Self {
        let mut paths = BTreeMap::from_iter(beside.iter().map(|path| (path, Some(folder(path)))));
        paths.extend(everywhere.iter().map(|path| (path, None)));
        let mut all = Self::default();
        for (path, only_in) in paths {
            let Some(bytes) = host.read(path).ok().filter(|bytes| bytes.len() <= FILE_BYTES) else { continue };
            let (mut sources, stem, only_in) =
                (Sources::default(), String::from(stem(path)), only_in.map(String::from));
            sources.add(path, &bytes);
            all.named.entry(stem.clone()).or_default().push(all.files.len());
            all.files.push(File { stem, is_module: is_module(path), only_in, sources, words: OnceCell::new() });
        }
        for (name, files) in &all.named {
            all.mentions.insert(name.clone(), Vec::new());
            let mut files = files.iter().map(|&at| &all.files[at]);
            if files.clone().any(|it| !it.is_module) && !files.any(|it| it.is_module && it.only_in.is_none()) {
                all.loose.insert(name.clone());
            }
        }
        for (at, file) in all.files.iter().enumerate().filter(|(_, file)| file.is_module) {
            for word in file.text().split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|it| !it.is_empty())
            {
                if let Some(files) = all.mentions.get_mut(word).filter(|files| files.last() != Some(&at)) {
                    files.push(at);
                }
            }
        }
        all
    }

    /// The words of the modules that build on `module`, directly or not, and those of the configurations that may be
    /// for any of them: all but those with the name of another module. `loaded` has the names of the modules of `spec`.
    pub(super) fn users(
        &self,
        module: &str,
        spec: &str,
        loaded: &BTreeSet<&str>,
    ) -> (BTreeSet<String>, BTreeSet<String>) {
        let counts = |file: &File| file.only_in.as_ref().is_none_or(|only| only == folder(spec));
        let is_other = |file: &File| file.is_module && counts(file) && !loaded.contains(&*file.stem);
        let (mut users, mut borrowed, mut waiting) = (BTreeSet::new(), BTreeSet::new(), Vec::from([module]));
        let mut names: BTreeSet<&str> = loaded.iter().copied().chain(self.loose.iter().map(|name| &**name)).collect();
        while let Some(used) = waiting.pop() {
            for at in self.mentions.get(used).cloned().unwrap_or_else(|| (0..self.files.len()).collect()) {
                let file = &self.files[at];
                if is_other(file) && file.text().contains(used) && file.words().contains(used) && users.insert(at) {
                    waiting.push(&file.stem);
                    names.insert(&file.stem);
                    borrowed.extend(file.words().iter().cloned());
                }
            }
        }
        let namesakes = names.into_iter().filter_map(|name| self.named.get(name));
        let related = namesakes.filter(|all| all.iter().all(|at| users.contains(at) || !is_other(&self.files[*at])));
        let configs = related.flatten().map(|&at| &self.files[at]).filter(|file| !file.is_module && counts(file));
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
