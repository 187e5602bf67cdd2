//! Finds and parses the modules of a spec. They are read in the order in which TLC reads them, since the order of
//! strings follows from it.

use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use ravel_base::limits::FILE_BYTES;
use ravel_base::path::{find, module_path, split};
use ravel_base::{Diagnostic, FileId, Host, Phase, ReadError, Sources, Span, Unread};
use ravel_tla_syntax::ast::{self, ConfigBlock, Name, UnitKind};

use crate::modules::{Link, Module, Modules, Target};
use crate::{library, limits, suggest};

pub struct Reader<'a> {
    host: &'a dyn Host,
    pub sources: &'a mut Sources,
    pub diagnostics: &'a mut Vec<Diagnostic>,
    /// As in [`crate::Input`].
    translate: bool,
    /// Whether to make the most of files with errors.
    pub lenient: bool,
    folders: Vec<String>,
    /// Modules that follow another in a file, and that nothing has used yet.
    spare: Vec<ast::Module>,
    /// The names of all nested modules so far.
    nested: Vec<String>,
    modules: Modules,
}

impl<'a> Reader<'a> {
    pub fn new(
        host: &'a dyn Host,
        sources: &'a mut Sources,
        translate: bool,
        diagnostics: &'a mut Vec<Diagnostic>,
    ) -> Self {
        let modules = Modules::default();
        Self {
            host,
            sources,
            diagnostics,
            translate,
            lenient: false,
            folders: Vec::new(),
            spare: Vec::new(),
            nested: Vec::new(),
            modules,
        }
    }

    /// `Ok(None)` if there is no such file. `wanted` is the place that asks for it.
    pub fn read(&mut self, path: &str, wanted: Option<Span>) -> Result<Option<FileId>, ()> {
        self.accept(path, self.host.read(path), wanted)
    }

    /// The same for a file that is looked for by its name, whose extension may be in capitals.
    pub fn look_for(&mut self, stem: &str, extension: &str, wanted: Option<Span>) -> Result<Option<FileId>, ()> {
        let (path, outcome) = find(self.host, stem, extension);
        self.accept(&path, outcome, wanted)
    }

    fn accept(
        &mut self,
        path: &str,
        outcome: Result<Vec<u8>, ReadError>,
        wanted: Option<Span>,
    ) -> Result<Option<FileId>, ()> {
        let error = match Unread::check(outcome, path, FILE_BYTES) {
            Ok(bytes) => return Ok(Some(self.sources.add(path, &bytes))),
            Err(it) if it.is_absent() => return Ok(None),
            Err(it) => Diagnostic::error(Phase::Syntax, it.code, wanted, &it.message).hint(it.module_hint()),
        };
        self.diagnostics.push(error);
        Err(())
    }

    /// Reads the root module and all that it uses. Gives the CONFIG blocks of its file. `.tla` may be left out.
    pub fn root(&mut self, path: &str, library: &[String]) -> Option<Vec<ConfigBlock>> {
        let path = &module_path(path);
        let (folder, name) = split(path);
        let closed = |folder: &String| {
            if folder.is_empty() || folder.ends_with(['/', '\\']) { folder.clone() } else { format!("{folder}/") }
        };
        self.folders = [folder.into()].into_iter().chain(library.iter().map(closed)).collect();
        let Some(file) = self.read(path, None).ok()? else {
            let error = Diagnostic::error(Phase::Syntax, "file-not-found", None, Unread::absence(path));
            self.diagnostics.push(error.hint("give the path of a .tla file"));
            return None;
        };
        let name = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let (tree, configs) = self.parse(file, name)?;
        self.add_own(tree);
        self.follow_links();
        self.modules.used = self.modules.list.len();
        Some(configs)
    }

    /// Also reads a module that the spec itself may not use.
    pub fn also(&mut self, name: &str, span: Span) {
        self.find(&Name { text: name.into(), span });
        self.follow_links();
    }

    /// Also reads the module `<Root>_anim`, if it stands beside the root.
    pub fn animation(&mut self) -> Option<usize> {
        let root = &self.modules.list.first()?.tree.name;
        let name = Name { text: format!("{}_anim", root.text), span: root.span };
        if find(self.host, &format!("{}{}", self.folders.first()?, name.text), "tla").1 == Err(ReadError::NotFound) {
            return None;
        }
        let module = self.find(&name);
        self.follow_links();
        module
    }

    /// Checks that no module uses itself, and works out which are shared. `None` if there has been any error.
    pub fn finish(mut self) -> Option<Modules> {
        if !self.lenient && self.diagnostics.iter().any(Diagnostic::is_error) {
            return None;
        }
        let mut heights = vec![None; self.modules.list.len()];
        for module in 0..heights.len() {
            self.modules
                .analyse(module, &mut Vec::new(), &mut heights)
                .map_err(|error| self.diagnostics.push(*error))
                .ok()?;
        }
        Some(self.modules)
    }

    fn parse(&mut self, file: FileId, name: &str) -> Option<(ast::Module, Vec<ConfigBlock>)> {
        let ast::File { mut modules, configs } = if self.sources[file].built_in {
            ravel_tla_syntax::parse_file(self.sources, file, self.diagnostics)
        } else if self.lenient {
            ravel_tla_pluscal::parse_unfinished(self.sources, file, self.translate)
        } else {
            ravel_tla_pluscal::parse_file(self.sources, file, self.translate, self.diagnostics)
        };
        let named = modules.iter().position(|module| module.name.text == name);
        let Some(at) = named.or((self.lenient && !modules.is_empty()).then_some(0)) else {
            let path = &self.sources[file].path;
            if let Some(Name { text, span }) = modules.first().map(|module| &module.name) {
                let message =
                    format!("{} holds module {text}, but a file and its module must have one name", split(path).1);
                let hint = format!("write `MODULE {name}`, or rename the file to {text}.tla");
                self.diagnostics
                    .push(Diagnostic::error(Phase::Syntax, "module-name-mismatch", *span, message).hint(hint));
            } else if !self.diagnostics.iter().any(Diagnostic::is_error) {
                let span = Span { file, start: 0, end: 0 };
                let error =
                    Diagnostic::error(Phase::Syntax, "module-not-found", span, format!("{path} holds no module"));
                self.diagnostics.push(error.hint(format!("start it with `---- MODULE {name} ----`")));
            }
            return None;
        };
        let tree = modules.remove(at);
        self.spare.extend(modules);
        Some((tree, configs))
    }

    fn add(&mut self, tree: ast::Module, library: Option<&'static library::Module>) -> usize {
        let (mut extends, mut nested, mut waiting) = (Vec::new(), Vec::new(), vec![&tree]);
        while let Some(module) = waiting.pop() {
            extends.extend(module.extends.iter().cloned());
            for unit in module.units.iter().rev() {
                if let UnitKind::Module(inner) = &unit.kind {
                    nested.push(inner.name.text.clone());
                    waiting.push(inner);
                }
            }
        }
        // The words show each INSTANCE, however deep in a LET it stands. After a dot, the word is a field's name.
        let text = |span: Span| self.sources.text(span);
        let is_instance =
            |word: Span| text(word) == "INSTANCE" && !text(Span { start: 0, end: word.start, ..word }).ends_with('.');
        let instances = tree.words.windows(2).filter(|pair| is_instance(pair[0]));
        let instances = instances.map(|pair| Name { text: text(pair[1]).into(), span: pair[1] });
        let link = |name: Name| Link {
            target: if nested.contains(&name.text) { Target::Other } else { Target::Unknown },
            name,
        };
        let binds_primes = tree.words.iter().any(|&word| matches!(text(word), "ENABLED" | "WF_" | "SF_"))
            || [r"\cdot", "⋅"].iter().any(|symbol| text(tree.span).contains(symbol));
        let (extends, instances) = (extends.into_iter().map(link).collect(), instances.map(link).collect());
        self.nested.extend(nested);
        self.modules.list.push(Module {
            tree,
            library,
            extends,
            instances,
            original: None,
            shared: false,
            binds_primes,
        });
        self.modules.list.len() - 1
    }

    /// Adds a module of the project.
    fn add_own(&mut self, tree: ast::Module) -> usize {
        let name = tree.name.text.clone();
        let module = self.add(tree, None);
        self.modules.list[module].original =
            library::find(&name).filter(|it| it.native).and_then(|it| self.add_built_in(it));
        self.modules.by_name.insert(name, module);
        module
    }

    pub fn add_built_in(&mut self, module: &'static library::Module) -> Option<usize> {
        let file = self.sources.add_built_in(&format!("{}.tla", module.name), module.text);
        let (tree, _) = self.parse(file, module.name)?;
        Some(self.add(tree, Some(module)))
    }

    fn follow_links(&mut self) {
        while let Some((module, name)) = self.modules.next_link() {
            let target = self.find(&name).map_or(Target::Other, Target::Module);
            let module = &mut self.modules.list[module];
            let links = module.extends.iter_mut().chain(&mut module.instances);
            links.filter(|link| link.name.text == name.text).for_each(|link| link.target = target);
        }
    }

    fn find(&mut self, name: &Name) -> Option<usize> {
        if let Some(&module) = self.modules.by_name.get(&name.text) {
            return Some(module);
        }
        if self.modules.list.len() >= limits::MODULES {
            let message = format!("the spec uses more than {} modules", limits::MODULES);
            return self.fail("too-many-modules", name, message, "merge some of them".into());
        }
        if let Some(at) = self.spare.iter().position(|module| module.name.text == name.text) {
            let tree = self.spare.remove(at);
            return Some(self.add_own(tree));
        }
        for folder in 0..self.folders.len() {
            let stem = format!("{}{}", self.folders[folder], name.text);
            if let Some(file) = self.look_for(&stem, "tla", Some(name.span)).ok()? {
                let (tree, _) = self.parse(file, &name.text)?;
                return Some(self.add_own(tree));
            }
        }
        if let Some(module) = library::find(&name.text) {
            let module = self.add_built_in(module)?;
            self.modules.by_name.insert(name.text.clone(), module);
            return Some(module);
        }
        // A module that extends another sees that one's nested modules.
        if self.nested.contains(&name.text) { None } else { self.missing(name) }
    }

    fn missing(&mut self, name: &Name) -> Option<usize> {
        let text = &name.text;
        let supply = format!("put {text}.tla beside the spec, or name its folder with --library");
        if library::ELSEWHERE.split(' ').any(|other| other == text) {
            return self.fail("unsupported-module", name, format!("module {text} is not built into Ravel"), supply);
        }
        let own = self.modules.list.iter().map(|module| &module.tree).chain(&self.spare).map(|tree| &*tree.name.text);
        let known = library::MODULES.iter().map(|module| module.name).chain(library::ELSEWHERE.split(' '));
        let hint = suggest::did_you_mean(text, own.chain(known.map(|name| -> &str { name }))).unwrap_or(supply);
        self.fail("module-not-found", name, format!("cannot find module {text}"), hint)
    }

    fn fail(&mut self, code: &'static str, name: &Name, message: String, hint: String) -> Option<usize> {
        if !self.diagnostics.iter().any(|earlier| earlier.message == message) {
            self.diagnostics.push(Diagnostic::error(Phase::Semantic, code, name.span, message).hint(hint));
        }
        None
    }
}
