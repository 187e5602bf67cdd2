//! The learner's folder: the files of each lesson, and how far they have come.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};

use ravel_tutorial::LESSONS;

/// Each line is `solved` or `current`, and a lesson's name.
const PROGRESS: &str = "progress.txt";

pub struct Folder {
    pub path: String,
    pub solved: BTreeSet<usize>,
    /// The lesson to resume with, unless there is none left.
    pub current: Option<usize>,
}

pub struct Unwritable {
    pub path: String,
    pub error: io::Error,
}

impl Folder {
    /// Writes nothing. Progress that cannot be read counts as none.
    pub fn open(path: &str) -> Self {
        let path = if path.is_empty() { "." } else { path.strip_suffix('/').unwrap_or(path) };
        let progress = fs::read_to_string(format!("{path}/{PROGRESS}")).unwrap_or_default();
        let marked = |mark: &str| -> BTreeSet<_> {
            let names = progress.lines().filter_map(|line| line.strip_prefix(mark));
            names.filter_map(|name| LESSONS.iter().position(|lesson| lesson.name == name.trim())).collect()
        };
        let mut folder = Self { path: path.into(), solved: marked("solved "), current: None };
        folder.current = marked("current ").pop_first().or(folder.first_open());
        folder
    }

    pub fn directory(&self, index: usize) -> String {
        format!("{}/{}-{}", self.path, index + 1, LESSONS[index].name)
    }

    /// Writes those of the lesson's files that are not there yet.
    pub fn begin(&mut self, index: usize) -> Result<(), Unwritable> {
        let directory = self.directory(index);
        fs::create_dir_all(&directory).map_err(|error| Unwritable { path: directory.clone(), error })?;
        for (name, text) in LESSONS[index].files {
            let path = format!("{directory}/{name}");
            match File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes())) {
                Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(Unwritable { path, error }),
                _ => {}
            }
        }
        self.current = Some(index);
        self.save()
    }

    pub fn end(&mut self, index: usize, solved: bool) -> Result<(), Unwritable> {
        self.solved.extend(solved.then_some(index));
        self.current = Some(index + 1).filter(|&next| next < LESSONS.len()).or(self.first_open());
        self.save()
    }

    fn first_open(&self) -> Option<usize> {
        (0..LESSONS.len()).find(|index| !self.solved.contains(index))
    }

    fn save(&self) -> Result<(), Unwritable> {
        let marks = self.solved.iter().map(|&index| ("solved", index)).chain(self.current.map(|it| ("current", it)));
        let text: String = marks.map(|(mark, index)| format!("{mark} {}\n", LESSONS[index].name)).collect();
        let path = format!("{}/{PROGRESS}", self.path);
        fs::write(&path, text).map_err(|error| Unwritable { path, error })
    }
}
