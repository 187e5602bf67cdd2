//! Takes copies of tasks, and of the models beside them. Nothing of a task is read from the disk afterwards.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ravel_base::Host;
use ravel_proofs::grade::{Files, Mode, Model, Task, Unloadable};

use super::folder::{self, Links};
use super::{Manifest, file_name};

pub struct Original {
    pub task: Task,
    /// With no link in its folder.
    pub path: PathBuf,
    /// The folder of its manifest.
    pub root: Option<PathBuf>,
    pub models: Vec<Model>,
    /// The names of the files in its folder.
    pub neighbours: BTreeSet<String>,
}

/// A task in a manifest.
pub struct Found {
    root: PathBuf,
    pub name: String,
    pub spec: Option<String>,
    context: Option<Vec<String>>,
}

/// Remembers folders and manifests, which tasks share.
pub struct Shelf {
    host: Arc<dyn Host>,
    mode: Option<Mode>,
    /// The user's model.
    named: Option<Model>,
    folders: BTreeMap<PathBuf, Files>,
    manifests: BTreeMap<PathBuf, Manifest>,
}

impl Original {
    pub fn is(&self, path: &Path) -> bool {
        let path = if path.is_dir() { path.join(&self.task.name) } else { path.into() };
        fs::canonicalize(path).is_ok_and(|path| fs::canonicalize(&self.path).is_ok_and(|own| own == path))
    }
}

impl Shelf {
    pub fn new(
        host: Arc<dyn Host>,
        mode: Option<Mode>,
        config: Option<&Path>,
        module: Option<&Path>,
    ) -> Result<Self, String> {
        let config = config.map(PathBuf::from).or_else(|| module.map(|module| module.with_extension("cfg")));
        let named = config.map(|config| -> Result<Model, String> {
            let mut files = copies(folder::parent(module.unwrap_or(&config)));
            for path in module.into_iter().chain([&*config]) {
                files.insert(file_name(path), folder::read(path)?);
            }
            Ok(Model { files, config: file_name(&config), module: module.map(file_name), named: true })
        });
        Ok(Self { host, mode, named: named.transpose()?, folders: BTreeMap::new(), manifests: BTreeMap::new() })
    }

    /// What the nearest manifest that lists a task says of it.
    pub fn listing(&mut self, task: &Path) -> Result<Option<Found>, String> {
        let path = located(task)?;
        for root in path.ancestors().skip(1) {
            let manifest = match self.manifests.entry(root.into()) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(Manifest::of(root)?),
            };
            if let Some((name, listing)) = manifest.0.iter().find(|(name, _)| root.join(name) == path) {
                let paths = |names: &Vec<String>| names.iter().map(|it| root.join(it).display().to_string()).collect();
                let (spec, context) = (listing.spec_id.clone(), listing.context.as_ref().map(paths));
                return Ok(Some(Found { root: root.into(), name: name.clone(), spec, context }));
            }
        }
        Ok(None)
    }

    pub fn load(&mut self, given: &Path) -> Result<Original, Unloadable> {
        if given.is_dir() {
            return Err(format!("{} is a folder; name the task's .tla file", given.display()).into());
        }
        let (path, listing) = (located(given)?, self.listing(given)?);
        let folder = folder::parent(&path).to_owned();
        let (root, context) = listing.map_or((None, None), |it| (Some(it.root), it.context));
        // These are the names of TLAPS-Bench's two folders.
        let mode = self.mode.or_else(|| {
            folder.iter().rev().find_map(|name| match name.to_str()? {
                "proof-from-scratch" => Some(Mode::FromScratch),
                "proof-completion" => Some(Mode::Completion),
                _ => None,
            })
        });
        let task = Task::load(self.host.clone(), &given.display().to_string(), context, mode)?;

        let files = self.folders.entry(folder).or_insert_with_key(|folder| copies(folder));
        let models = match &self.named {
            Some(named) => {
                let files = files.clone().into_iter().chain(named.files.clone()).collect();
                vec![Model { files, config: named.config.clone(), module: named.module.clone(), named: true }]
            }
            None => {
                let model = |config: &String| Model {
                    files: files.clone(),
                    config: config.clone(),
                    module: None,
                    named: false,
                };
                files.keys().filter(|name| name.ends_with(".cfg")).map(model).collect()
            }
        };
        Ok(Original { task, path, root, models, neighbours: files.keys().cloned().collect() })
    }
}

fn located(task: &Path) -> Result<PathBuf, String> {
    let folder = fs::canonicalize(folder::parent(task)).map_err(|_| format!("there is no file {}", task.display()))?;
    Ok(folder.join(file_name(task)))
}

/// The modules and configurations of a folder that can be read.
fn copies(folder: &Path) -> Files {
    let files = folder::files(folder, Links::Follow, |name| name.ends_with(".tla") || name.ends_with(".cfg"));
    files.into_iter().filter_map(|(name, bytes)| Some((name, bytes?))).collect()
}
