//! The scenario's folder. Every name that a scenario gives goes through here, and none leads out of it.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};

use crate::failure::{self, Fallible};

/// The size of any one file of a scenario.
pub const FILE_BYTES: u64 = 16 << 20;

pub struct Folder {
    /// As it was given, for messages.
    given: PathBuf,
    /// Without links.
    pub root: PathBuf,
}

impl Folder {
    pub fn open(path: &Path) -> Fallible<Self> {
        let root = fs::canonicalize(path).ok().filter(|root| root.is_dir()).ok_or_else(|| {
            let message = format!("there is no folder {}", path.display());
            failure::error("file-not-found", message, "`ravel ledger new NAME` makes a scenario")
        })?;
        Ok(Self { given: path.into(), root })
    }

    pub fn shown(&self, name: &str) -> String {
        self.given.join(name).display().to_string()
    }

    /// Where the name leads, through any links, if that is inside. It need not exist.
    pub fn inside(&self, name: &str) -> Option<PathBuf> {
        let mut path = self.root.clone();
        for part in Path::new(name).components() {
            match part {
                Component::CurDir => {}
                Component::Normal(part) => path.push(part),
                _ => return None,
            }
            if path.is_symlink() {
                path = fs::canonicalize(path).ok().filter(|target| target.starts_with(&self.root))?;
            }
        }
        Some(path)
    }

    pub fn path(&self, name: &str) -> Fallible<PathBuf> {
        self.inside(name).ok_or_else(|| {
            failure::scenario(format!("`{name}` leads out of the scenario's folder"), "put the file itself there")
        })
    }

    pub fn read(&self, name: &str) -> Fallible<String> {
        read_text(&self.path(name)?, &self.shown(name))
    }

    pub fn write(&self, name: &str, text: &str) -> Fallible<()> {
        write(&self.path(name)?, text)
    }

    /// The files under `name`, sorted, but for hidden ones. A link to a folder is not followed.
    pub fn list(&self, name: &str) -> Fallible<Vec<String>> {
        let (mut files, mut folders) = (Vec::new(), Vec::from_iter(self.path(name)?.is_dir().then(|| name.to_owned())));
        while let Some(folder) = folders.pop() {
            let items = fs::read_dir(self.root.join(&folder)).and_then(Iterator::collect::<io::Result<Vec<_>>>);
            for item in items.map_err(|error| unreadable(&self.shown(&folder), &error))? {
                let name = item.file_name().to_string_lossy().into_owned();
                if !name.starts_with('.') && !name.ends_with('~') {
                    let is_folder = item.file_type().is_ok_and(|kind| kind.is_dir());
                    if is_folder { &mut folders } else { &mut files }.push(format!("{folder}/{name}"));
                }
            }
        }
        files.sort();
        Ok(files)
    }
}

/// Without a byte order mark, and with `\n` for line ends, so that saving a file another way does not change it.
/// It is `None` for what is not a file of UTF-8 text.
pub fn read_if_text(path: &Path, shown: &str) -> Fallible<Option<String>> {
    // Opening a pipe would wait for ever.
    if !fs::metadata(path).map_err(|error| unreadable(shown, &error))?.is_file() {
        return Ok(None);
    }
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(FILE_BYTES + 1).read_to_end(&mut bytes));
    if read.map_err(|error| unreadable(shown, &error))? as u64 > FILE_BYTES {
        let message = format!("{shown} is larger than {} MiB", FILE_BYTES >> 20);
        return Err(failure::error("file-too-large", message, "keep only the part that matters"));
    }
    let text = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    Ok(text.map(|text| text.trim_start_matches('\u{feff}').replace("\r\n", "\n")))
}

pub fn read_text(path: &Path, shown: &str) -> Fallible<String> {
    read_if_text(path, shown)?.ok_or_else(|| {
        failure::error("unreadable-file", format!("{shown} is not a file of UTF-8 text"), "save it as UTF-8")
    })
}

pub fn write(path: &Path, text: &str) -> Fallible<()> {
    let written = path.parent().map_or(Ok(()), fs::create_dir_all);
    written.and_then(|()| ravel_machine::replace(path, text.as_bytes())).map_err(|it| unwritable(path, &it))
}

pub fn unwritable(path: &Path, error: &io::Error) -> Box<ravel_report::Report> {
    let message = format!("cannot write {}: {}", path.display(), error.kind());
    failure::error("unwritable-file", message, "check the folder and its permissions")
}

fn unreadable(shown: &str, error: &io::Error) -> Box<ravel_report::Report> {
    match error.kind() {
        ErrorKind::NotFound => failure::error("file-not-found", format!("{shown} does not exist"), "check its name"),
        kind => failure::error("unreadable-file", format!("cannot read {shown}: {kind}"), "check its permissions"),
    }
}

/// The whole path, through any links in the part of it that exists.
pub fn resolved(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    let (real, rest) = path.ancestors().find_map(|it| it.canonicalize().ok().zip(path.strip_prefix(it).ok()))?;
    Some(rest.components().fold(real, |mut whole, part| {
        match part {
            Component::ParentDir => _ = whole.pop(),
            part => whole.push(part),
        }
        whole
    }))
}

/// Whether two names lead to one file, which need not exist.
pub fn is_same(one: &Path, other: &Path) -> bool {
    one == other || resolved(one).is_some_and(|one| Some(one) == resolved(other))
}
