//! The text around the resolved spec: its proofs, its configuration, and the other files that build on it.

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::limits::FILE_BYTES;
use ravel_base::{FileId, Host, Sources, Span};
use ravel_report::CheckRequest;
use ravel_tla_resolve::Model;
use ravel_tla_syntax::ast::{Module, UnitKind};
use ravel_tla_syntax::{Operator, parse_file, tokens, whole_file, words};

use super::mentions::Mentions;

/// What PlusCal's translator defines whether or not anything needs it.
const GENERATED: [&str; 9] =
    ["vars", "ProcSet", "Init", "Next", "Spec", "Terminating", "Termination", "pc", "defaultInitValue"];

#[derive(Default)]
pub struct Names {
    /// Named by a configuration.
    pub configured: BTreeSet<String>,
    /// Mentioned by a module that builds on this one.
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
    pub has_algorithm: bool,
}

impl Surroundings {
    /// `sources` are those from which `model` was loaded.
    pub fn new(
        sources: &mut Sources,
        model: &Model,
        request: &CheckRequest,
        neighbours: &[String],
        host: &dyn Host,
    ) -> Option<Self> {
        // A translation has the path of its algorithm, and comes later.
        let mut paths = BTreeSet::new();
        let own = (0..).map(FileId).zip(sources.iter()).filter(|(_, it)| !it.built_in && paths.insert(it.path.clone()));
        let files: Vec<FileId> = own.map(|(file, _)| file).collect();
        let (mut root, mut names, mut algorithms) = (None, Names::default(), BTreeSet::new());
        for &file in &files {
            if !sources[file].path.ends_with(".tla") {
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
        let neighbours = neighbours.iter().filter(|path| !paths.contains(*path));
        names.take_neighbours(&model.name, neighbours, host);
        let has_algorithm = algorithms.contains(&sources[FileId(0)].path);
        Some(Self { root: root?, names, algorithms, has_algorithm })
    }

    pub fn is_generated_in_root(&self, name: &str) -> bool {
        self.has_algorithm && GENERATED.contains(&name)
    }

    pub fn is_generated(&self, name: &str, path: &str) -> bool {
        self.algorithms.contains(path) && GENERATED.contains(&name)
    }
}

impl Names {
    pub fn is_used_elsewhere(&self, name: &str) -> bool {
        self.configured.contains(name) || self.borrowed.contains(name)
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
                UnitKind::Theorem { proof: Some(proof), .. }
                    if proof.kind != ravel_tla_syntax::ast::ProofKind::Omitted =>
                {
                    self.proved.unit(unit);
                }
                UnitKind::Use(_) | UnitKind::Hide(_) => self.proved.unit(unit),
                _ => {}
            }
        }
    }

    /// A module counts if it names the root, or another that counts. So does any configuration but a stranger's own.
    fn take_neighbours<'a>(&mut self, root: &str, paths: impl Iterator<Item = &'a String>, host: &dyn Host) {
        let (mut modules, mut configs) = (Vec::new(), Vec::new());
        for path in paths {
            let Some(bytes) = host.read(path).ok().filter(|bytes| bytes.len() <= FILE_BYTES) else { continue };
            let mut sources = Sources::default();
            let file = sources.add(path, &bytes);
            let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
            match name.strip_suffix(".tla") {
                Some(name) => modules.push((name, sources)),
                None => configs.push((name.trim_end_matches(".cfg"), spelt(&sources, whole_file(&sources, file)))),
            }
        }
        // The root's own file may be among them under another path.
        modules.retain(|(name, _)| *name != root);
        let mut users = Vec::from([root]);
        while let Some(used) = users.pop() {
            let names_it = |(_, sources): &mut (&str, Sources)| {
                let text = &sources[FileId(0)].text;
                // Text before the header is not TLA+, and need not lex.
                let whole = Span { start: text.find("----").unwrap_or(0) as u32, ..whole_file(sources, FileId(0)) };
                text.contains(used) && words(sources, whole).iter().any(|&word| sources.text(word) == used)
            };
            for (name, sources) in modules.extract_if(.., names_it) {
                users.push(name);
                let tree = parse_file(&sources, FileId(0), &mut Vec::new());
                self.borrowed.extend(tree.modules.iter().flat_map(|module| spelt(&sources, module.span)));
                self.configured.extend(tree.configs.iter().flat_map(|block| spelt(&sources, block.body)));
            }
        }
        configs.retain(|(stem, _)| modules.iter().all(|(stranger, _)| stranger != stem));
        self.configured.extend(configs.into_iter().flat_map(|(_, names)| names));
    }
}

/// The tokens, with each operator spelt as the syntax tree spells it.
fn spelt(sources: &Sources, span: Span) -> BTreeSet<String> {
    let texts = tokens(sources, span).into_iter().map(|token| sources.text(token));
    let texts: BTreeSet<&str> = texts.collect();
    texts.into_iter().map(|text| Operator::find(text).map_or(text, |operator| operator.name).into()).collect()
}
