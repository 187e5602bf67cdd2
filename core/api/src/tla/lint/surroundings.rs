//! The text around the resolved spec: its proofs, its configuration, and the other files that build on it.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::path::is_module;
use ravel_base::{FileId, Sources};
use ravel_report::CheckRequest;
use ravel_tla_resolve::Model;
use ravel_tla_syntax::ast::{Module, ProofKind, UnitKind};
use ravel_tla_syntax::whole_file;

use super::mentions::Mentions;
use super::neighbours::{Neighbours, spelt, stem};

/// What PlusCal's translator defines whether or not anything needs it.
const GENERATED: [&str; 10] =
    ["vars", "ProcSet", "Init", "Next", "Spec", "Terminating", "Termination", "pc", "stack", "defaultInitValue"];

#[derive(Default)]
pub struct Names {
    /// Named by the spec's own configuration.
    configured: BTreeSet<String>,
    /// For the path of each module of the spec, what the neighbours that build on it mention.
    wanted: BTreeMap<String, BTreeSet<String>>,
    /// Mentioned by a module that builds on the root.
    pub borrowed: BTreeSet<String>,
    /// Constants and variables of other modules, for which an INSTANCE may take a namesake without a word.
    pub parameters: BTreeSet<String>,
    /// Mentioned by a proof, or by a theorem that has one.
    pub proved: Mentions,
    /// The names of theorems and assumptions.
    pub statements: BTreeSet<String>,
}

pub struct Surroundings {
    /// With the translation of its algorithm, if it has one.
    pub root: Module,
    pub names: Names,
    /// The paths of the files that hold an algorithm.
    algorithms: BTreeSet<String>,
}

impl Surroundings {
    /// `sources` are those from which `model` was loaded.
    pub fn new(sources: &mut Sources, model: &Model, request: &CheckRequest, neighbours: &Neighbours) -> Option<Self> {
        // A translation has the path of its algorithm, and comes later.
        let mut paths = BTreeSet::new();
        let own = (0..).map(FileId).zip(sources.iter()).filter(|(_, it)| !it.built_in && paths.insert(it.path.clone()));
        let files: Vec<FileId> = own.map(|(file, _)| file).collect();
        let (mut root, mut names, mut algorithms) = (None, Names::default(), BTreeSet::new());
        for &file in &files {
            if !is_module(&sources[file].path) {
                names.configured.extend(spelt(sources, whole_file(sources, file)));
                continue;
            }
            algorithms.extend(ravel_tla_pluscal::outline(sources, file).map(|_| sources[file].path.clone()));
            let tree = ravel_tla_pluscal::parse_file(sources, file, request.translate, &mut Vec::new());
            names.configured.extend(tree.configs.iter().flat_map(|block| spelt(sources, block.body)));
            for mut module in tree.modules {
                let is_root = root.is_none() && module.name.text == model.name;
                names.take(&mut module, is_root);
                if is_root {
                    root = Some(module);
                } else if file == FileId(0) {
                    names.borrowed.extend(spelt(sources, module.span));
                }
            }
        }
        paths.retain(|path| is_module(path));
        let loaded = paths.iter().map(|path| stem(path)).collect();
        for path in &paths {
            let (borrowed, mut wanted) = neighbours.users(stem(path), &request.spec, &loaded);
            if *path == sources[FileId(0)].path {
                names.borrowed.extend(borrowed.iter().cloned());
                wanted.extend(names.borrowed.iter().cloned());
            }
            wanted.extend(borrowed);
            names.wanted.insert(path.clone(), wanted);
        }
        Some(Self { root: root?, names, algorithms })
    }

    pub fn is_generated(&self, name: &str, path: &str) -> bool {
        self.algorithms.contains(path) && GENERATED.contains(&name)
    }
}

impl Names {
    /// `path` is that of the module that defines it.
    pub fn is_used_elsewhere(&self, name: &str, path: &str) -> bool {
        self.configured.contains(name) || self.wanted.get(path).is_some_and(|names| names.contains(name))
    }

    fn take(&mut self, module: &mut Module, is_root: bool) {
        for unit in &mut module.units {
            if let UnitKind::Theorem { name, .. } | UnitKind::Assumption { name, .. } = &unit.kind {
                self.statements.extend(name.iter().map(|name| name.text.clone()));
            }
            match &mut unit.kind {
                UnitKind::Constants(list) if !is_root => {
                    self.parameters.extend(list.iter().map(|it| it.name.text.clone()));
                }
                UnitKind::Variables(list) if !is_root => self.parameters.extend(list.iter().map(|it| it.text.clone())),
                UnitKind::Module(inner) => self.take(inner, false),
                UnitKind::Theorem { proof: Some(proof), .. } if proof.kind != ProofKind::Omitted => {
                    self.proved.unit(unit);
                }
                UnitKind::Use(_) | UnitKind::Hide(_) => self.proved.unit(unit),
                _ => {}
            }
        }
    }
}
