//! What a run took from outside, in a form that can be looked at again.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use ravel_api::ReadError;
use ravel_ledger::{Kind, NewEntry};
use ravel_report::numbers::counted;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{AUTHOR, Home, digest, sha256};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Gives the files that these values of `--trace` stand for.
pub type Lister = fn(&[String]) -> Vec<String>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Input {
    /// It stands for the built-in modules too.
    Ravel {
        version: String,
    },
    File {
        path: String,
        content: Content,
    },
    /// Which runs there are in the folders of `--trace`.
    Runs {
        paths: Vec<String>,
        files: u64,
        sha256: String,
    },
    /// The variables that a spec can name, whether they are set or not.
    Environment {
        names: Vec<String>,
        sha256: String,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Content {
    Absent,
    /// Absent, so that its [`twin`] was read. It would take the twin's place.
    Bypassed,
    Unreadable,
    Read {
        bytes: u64,
        sha256: String,
    },
}

impl Content {
    pub fn of(outcome: Result<&[u8], &ReadError>) -> Content {
        match outcome {
            Ok(bytes) => Content::Read { bytes: bytes.len() as u64, sha256: sha256(bytes) },
            Err(ReadError::NotFound) => Content::Absent,
            Err(ReadError::Other(_)) => Content::Unreadable,
        }
    }

    /// A ledger may name any path, so this opens only regular files, and reads only one of the expected size.
    fn change(&self, path: &Path) -> Option<&'static str> {
        let found = fs::metadata(path).and_then(|metadata| match metadata.is_file() {
            true => Ok((File::open(path)?, metadata.len())),
            false => Err(ErrorKind::InvalidInput.into()),
        });
        let is_absent = |error: &io::Error| matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory);
        let has_twin = || path.to_str().and_then(twin).is_some_and(|twin| Path::new(&twin).exists());
        match (self, found) {
            (Content::Absent, Err(error)) if is_absent(&error) && !has_twin() => None,
            (Content::Bypassed, Err(error)) if is_absent(&error) => None,
            (Content::Absent | Content::Bypassed, _) => Some("now exists"),
            (_, Err(error)) if is_absent(&error) => Some("is gone"),
            (Content::Unreadable, found) => found.is_ok().then_some("can now be read"),
            (Content::Read { .. }, Err(_)) => Some("cannot be read any more"),
            (Content::Read { bytes, sha256 }, Ok((file, length))) => {
                let is_same = length == *bytes && hash(file.take(length)).is_ok_and(|hash| hash == *sha256);
                (!is_same).then_some("has changed")
            }
        }
    }
}

/// The path with its extension in capitals, under which a module or a configuration is also looked for.
pub(crate) fn twin(path: &str) -> Option<String> {
    let (stem, extension) = path.rsplit_once('.').filter(|(_, extension)| ["tla", "cfg"].contains(extension))?;
    Some(format!("{stem}.{}", extension.to_ascii_uppercase()))
}

fn hash(mut file: impl Read) -> io::Result<String> {
    let (mut hasher, mut block) = (Sha256::new(), vec![0; 1 << 16]);
    loop {
        match file.read(&mut block)? {
            0 => return Ok(format!("{:x}", hasher.finalize())),
            length => hasher.update(&block[..length]),
        }
    }
}

fn variables() -> BTreeMap<String, String> {
    std::env::vars_os().map(|(name, value)| (name.to_string_lossy().into(), value.to_string_lossy().into())).collect()
}

impl Input {
    pub fn ravel() -> Input {
        Input::Ravel { version: VERSION.into() }
    }

    /// `paths` are stored ones, and `files` are this process's.
    pub fn runs(paths: &[String], files: &[String], home: &Home) -> Input {
        let files: BTreeSet<_> = files.iter().map(|file| home.store(file)).collect();
        Input::Runs { paths: paths.into(), files: files.len() as u64, sha256: digest(&files) }
    }

    /// Values may be secrets, so there is only one hash of them all.
    pub fn environment(strings: &[String]) -> Input {
        let is_name = |text: &&String| !text.is_empty() && !text.contains(|c: char| c == '=' || c.is_whitespace());
        let (names, variables) = (strings.iter().filter(is_name).cloned().collect::<BTreeSet<_>>(), variables());
        let sha256 = digest(&names.iter().map(|name| (name, variables.get(name))).collect::<Vec<_>>());
        Input::Environment { names: names.into_iter().collect(), sha256 }
    }

    /// How it differs now, in words. The current folder has to be the ledger's.
    pub fn change(&self, home: &Home, list: Lister) -> Option<String> {
        match self {
            Input::Ravel { version } => (version != VERSION).then(|| format!("Ravel {version} is now {VERSION}")),
            Input::File { path, content } => content.change(&home.find(path)).map(|how| format!("{path} {how}")),
            Input::Runs { paths, .. } => (*self != Input::runs(paths, &list(paths), home))
                .then(|| format!("there are other runs in {}", paths.join(", "))),
            Input::Environment { names, .. } => (*self != Input::environment(names))
                .then(|| "an environment variable that the spec names has changed".into()),
        }
    }

    pub fn entry(&self) -> NewEntry {
        let chunk = |text: String| NewEntry::new(Kind::CorpusChunk, AUTHOR, text);
        match self {
            Input::Ravel { version } => {
                NewEntry::new(Kind::Procedure, AUTHOR, format!("Ravel {version}, with its built-in modules"))
            }
            Input::File { path, content } => chunk(match content {
                Content::Absent | Content::Bypassed => format!("there is no {path}"),
                Content::Unreadable => format!("{path} cannot be read"),
                Content::Read { sha256, .. } => format!("{path}, with SHA-256 {sha256:.12}"),
            })
            .with("path", path.as_str()),
            Input::Runs { paths, files, .. } => chunk(format!("{} in {}", counted(*files, "file"), paths.join(", "))),
            Input::Environment { names, .. } => {
                let variables = variables();
                let set: Vec<&str> = names.iter().filter(|it| variables.contains_key(*it)).map(|it| &**it).collect();
                chunk(match set.is_empty() {
                    true => "no environment variable that the spec names is set".into(),
                    false => format!("the environment, with {}", set.join(", ")),
                })
            }
        }
        .with("kind", "input")
    }
}
