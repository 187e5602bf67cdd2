//! The definitions that a spec's root module can name, as syntax.

use std::collections::{BTreeMap, BTreeSet};

use ravel_api::Host;
use ravel_base::{FileId, Sources, Span};
use ravel_report::{CheckRequest, Report};
use ravel_tla_syntax::ast::{Declaration, DefinitionKind, Expr, Module, UnitKind};
use ravel_tla_syntax::parse_file;

use crate::tools::Call;

pub struct Definition {
    pub parameters: Vec<Declaration>,
    pub body: Expr,
    pub span: Span,
}

#[derive(Default)]
pub struct Definitions {
    sources: Sources,
    by_name: BTreeMap<String, Definition>,
    /// The PlusCal translation, which is in no file.
    translation: Option<FileId>,
}

impl Definitions {
    /// From the root module and the user's modules that it extends.
    pub fn read(call: &Call, request: &CheckRequest, report: &Report) -> Definitions {
        let mut all = Definitions::default();
        let (folder, file) = request.spec.split_at(request.spec.rfind(['/', '\\']).map_or(0, |at| at + 1));
        let libraries = request.library.iter().map(|library| format!("{}/", library.trim_end_matches('/')));
        let folders: Vec<String> = [folder.into()].into_iter().chain(libraries).collect();
        let (mut wanted, mut seen) = (vec![file.trim_end_matches(".tla").to_string()], BTreeSet::new());
        let mut spare: Vec<Module> = Vec::new();
        while let Some(name) = wanted.pop() {
            if !seen.insert(name.clone()) {
                continue;
            }
            let mut paths = folders.iter().map(|folder| format!("{folder}{name}.tla"));
            if !spare.iter().any(|module| module.name.text == name)
                && let Some((bytes, path)) = paths.find_map(|path| Some((call.host.read(&path).ok()?, path)))
            {
                spare.extend(all.parse(&path, &bytes));
            }
            if let Some(at) = spare.iter().position(|module| module.name.text == name) {
                let module = spare.swap_remove(at);
                wanted.extend(module.extends.iter().map(|name| name.text.clone()));
                all.add(module, seen.len() == 1, false);
            }
        }
        if let Some(translation) = ravel_api::analyse(request, call.host.clone()).translation {
            let text = format!("---- MODULE Translation ----\n{translation}\n====");
            for module in all.parse("", text.as_bytes()) {
                all.translation = Some(module.span.file);
                all.add(module, true, request.translate);
            }
        }
        // What the configuration replaces does not mean what its text says.
        all.by_name.retain(|name, _| !report.scope.constants.contains_key(name));
        all
    }

    fn parse(&mut self, path: &str, bytes: &[u8]) -> Vec<Module> {
        let file = self.sources.add(path, bytes);
        parse_file(&self.sources, file, &mut Vec::new()).modules
    }

    fn add(&mut self, module: Module, is_root: bool, replaces: bool) {
        for unit in module.units {
            if let UnitKind::Definition(definition) = unit.kind
                && let DefinitionKind::Operator { params, body } = definition.kind
                && (is_root || !definition.local)
                && (replaces || !self.by_name.contains_key(&definition.name.text))
            {
                self.by_name.insert(definition.name.text, Definition { parameters: params, body, span: unit.span });
            }
        }
    }

    pub fn get(&self, name: &str) -> Option<&Definition> {
        self.by_name.get(name)
    }

    /// The text on lines of its own and in its own columns, which carry meaning.
    pub fn code(&self, span: Span) -> String {
        format!("\n{}{}\n", " ".repeat(self.sources.position(span).column as usize - 1), self.sources.text(span))
    }

    /// The text for a reader: as `code`, but as far left as it goes.
    pub fn quote(&self, span: Span) -> String {
        let code = self.code(span);
        let lines = code.lines().filter(|line| !line.trim().is_empty());
        let margin = lines.clone().map(|line| line.len() - line.trim_start_matches(' ').len()).min().unwrap_or(0);
        lines.map(|line| &line[margin..]).collect::<Vec<_>>().join("\n")
    }

    pub fn place(&self, span: Span) -> Option<String> {
        let (path, at) = (&self.sources[span.file].path, self.sources.position(span));
        (Some(span.file) != self.translation).then(|| format!("{path}:{}:{}", at.line, at.column))
    }
}
