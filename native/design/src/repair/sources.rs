//! The user's files, and the modules among them that a repair may change.

use std::fs;
use std::path::{Component, Path};

use ravel_api::path::{is_config, is_module};
use ravel_api::repair::{clean, modules, stores_translation, translated};
use ravel_workspace::write_file;
use similar::TextDiff;

use crate::sealed::Files;
use crate::{Fallible, error};

/// The most text that a request may quote.
const SOURCE_BYTES: usize = 256 << 10;

pub struct Sources {
    /// The spec's folder: empty, or with a separator at its end.
    pub folder: String,
    /// Every file that the spec has read, as it is on the disk.
    pub original: Files,
}

impl Sources {
    /// The path within the spec's folder, if the file is there.
    pub fn relative<'a>(&self, path: &'a str) -> Option<&'a str> {
        let is_inside = |path: &&str| Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
        path.strip_prefix(&self.folder).filter(is_inside)
    }

    /// A module from a library is shared with other specs, and stays as it is.
    pub fn is_editable(&self, path: &str) -> bool {
        self.relative(path).is_some_and(|name| is_module(name) && !name.contains(std::path::is_separator))
    }

    /// The files as the model sees them and as its replies are first checked: without stored translations, so that a
    /// counterexample points at the algorithm.
    pub fn bare(&self) -> Fallible<Files> {
        let mut files = self.original.clone();
        for (path, bytes) in files.iter_mut().filter(|(path, _)| self.is_editable(path)) {
            let text = clean(bytes);
            *bytes = if stores_translation(&text) { translated(path, &text)?.bare } else { text }.into();
        }
        let quoted = files.iter().filter(|(path, _)| is_quoted(path));
        if quoted.map(|(_, bytes)| bytes.len()).sum::<usize>() > SOURCE_BYTES {
            let message =
                format!("the spec's files have over {} KiB, which is too much for a request", SOURCE_BYTES >> 10);
            return Err(error("task-too-large", message, "repair a smaller part of it"));
        }
        Ok(files)
    }

    /// Puts the modules of a reply in place of their namesakes. What surrounds a module, such as a CONFIG block, stays.
    pub fn with_modules(&self, files: &Files, blocks: &[String]) -> Result<Files, String> {
        let (mut files, mut is_any) = (files.clone(), false);
        for block in blocks {
            for (name, place) in modules(block) {
                let mut editable = files.iter_mut().filter(|(path, _)| self.is_editable(path));
                let found = editable.find_map(|(path, bytes)| {
                    let text = clean(bytes);
                    Some((modules(&text).into_iter().find(|module| module.0 == name)?.1, text, path, bytes))
                });
                let (old, mut text, path, bytes) =
                    found.ok_or_else(|| format!("{name} is no module that may be changed"))?;
                let module = &block[place];
                if !module.trim_end().ends_with("====") {
                    return Err(format!("the module {name} does not end with `====`"));
                }
                text.replace_range(old, module);
                if stores_translation(&text) {
                    // A translation of the model's own could say anything.
                    text = translated(path, &text).map_err(|report| problem(&report))?.bare;
                }
                (*bytes, is_any) = (text.into(), true);
            }
        }
        if is_any { Ok(files) } else { Err("the reply has no module".into()) }
    }

    /// The files as they are to be saved: untouched if they have not changed, and else with the translation and the
    /// line endings that they had.
    pub fn finished(&self, files: &Files) -> Fallible<Files> {
        let (mut finished, bare) = (self.original.clone(), self.bare()?);
        for (path, bytes) in finished.iter_mut().filter(|(path, _)| files.get(*path) != bare.get(*path)) {
            let mut text = clean(&files[path]);
            if stores_translation(&clean(bytes)) || stores_translation(&text) {
                text = translated(path, &text)?.full;
            }
            *bytes =
                if bytes.windows(2).any(|pair| pair == b"\r\n") { text.replace('\n', "\r\n") } else { text }.into();
        }
        Ok(finished)
    }

    fn changes<'a>(&'a self, files: &'a Files) -> impl Iterator<Item = (&'a String, &'a Vec<u8>, &'a Vec<u8>)> {
        self.original.iter().filter_map(|(path, old)| Some((path, old, files.get(path).filter(|new| *new != old)?)))
    }

    pub fn diff(&self, files: &Files) -> String {
        let diffs = self.changes(files).map(|(path, old, new)| {
            let (old, new) = (clean(old), clean(new));
            TextDiff::from_lines(&old, &new).unified_diff().header(path, path).to_string()
        });
        diffs.collect()
    }

    /// Copies what is within the spec's folder, so that the copy can be checked by itself.
    pub fn copy(&self, files: &Files, folder: &Path) -> Fallible<()> {
        let mut inside = files.iter().filter_map(|(path, bytes)| Some((self.relative(path)?, bytes)));
        inside.try_for_each(|(name, bytes)| write_file(&folder.join(name), bytes))
    }

    /// Replaces the user's files, unless any has been edited meanwhile.
    pub fn replace(&self, files: &Files) -> Fallible<()> {
        let is_writable = |path: &str| fs::metadata(path).is_ok_and(|it| !it.permissions().readonly());
        let edited = self.original.iter().find(|(path, bytes)| fs::read(path).ok().as_ref() != Some(bytes));
        let problem = edited.map(|(path, _)| format!("{path} has changed since it was read"));
        let locked = || self.changes(files).find(|it| !is_writable(it.0)).map(|it| format!("{} is read-only", it.0));
        if let Some(problem) = problem.or_else(locked) {
            return Err(error(
                "not-replaced",
                format!("{problem}, so no file is replaced"),
                "take the repair from its folder",
            ));
        }
        self.changes(files).try_for_each(|(path, _, new)| write_file(Path::new(path), new))
    }
}

/// Data that the spec reads is not sent to the model.
pub fn is_quoted(path: &str) -> bool {
    is_module(path) || is_config(path) || path.ends_with("ir.json")
}

fn problem(report: &ravel_report::Report) -> String {
    let errors = report.diagnostics.iter().map(|error| match &error.location {
        Some(at) => format!("{}, at `{}`", error.message, at.source.trim()),
        None => error.message.clone(),
    });
    errors.collect::<Vec<_>>().join("; ")
}
