//! The modules of a spec, and how they use each other.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use ravel_base::{Diagnostic, Phase, Sources, Span};
use ravel_tla_syntax::ast::{self, Name, UnitKind};

use crate::{library, limits};

/// A module that stands at the top level of a file.
pub struct Module {
    pub tree: ast::Module,
    pub library: Option<&'static library::Module>,
    /// The modules that it and its nested modules extend and instantiate.
    pub extends: Vec<Link>,
    pub instances: Vec<Link>,
    /// For a project's copy of a standard module, the built-in one, whose operators it takes.
    pub original: Option<usize>,
    /// Whether it means the same in every instance, so that one resolved copy serves them all.
    pub shared: bool,
    /// Whether it or a module that it uses has an operator that binds primed variables, such as ENABLED.
    pub binds_primes: bool,
}

pub struct Link {
    pub name: Name,
    pub target: Target,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Unknown,
    Module(usize),
    /// A nested module, or one that was reported as missing.
    Other,
}

impl Target {
    fn module(self) -> Option<usize> {
        if let Target::Module(module) = self { Some(module) } else { None }
    }
}

impl Module {
    fn uses(&self) -> impl Iterator<Item = (usize, Span)> {
        let links = self.extends.iter().chain(&self.instances);
        links.filter_map(|link| Some((link.target.module()?, link.name.span)))
    }
}

#[derive(Default)]
pub struct Modules {
    /// In the order of reading. The first is the root.
    pub list: Vec<Module>,
    /// How many of them the spec uses. The others serve only the configuration.
    pub used: usize,
    pub by_name: BTreeMap<String, usize>,
    /// The order in which TLC analyses them: each after those that it uses.
    pub analysed: Vec<usize>,
}

impl Modules {
    /// The constant `defaultInitValue`, if the root has it from an algorithm that was translated as it was read.
    pub fn default_init_value(&self, sources: &Sources) -> Option<&Name> {
        let (mut seen, mut waiting) = (vec![false; self.list.len()], vec![0]);
        while let Some(id) = waiting.pop() {
            if core::mem::replace(&mut seen[id], true) {
                continue;
            }
            let module = &self.list[id];
            for unit in &module.tree.units {
                if let UnitKind::Constants(list) = &unit.kind
                    && let [ast::Declaration { name, .. }] = &list[..]
                    && name.text == "defaultInitValue"
                    && sources.text(name.span) != name.text
                {
                    return Some(name);
                }
            }
            waiting.extend(module.extends.iter().filter_map(|link| link.target.module()));
        }
        None
    }

    /// A module and a name that it uses, which is the next to look up. TLC takes every EXTENDS that it can reach before
    /// any INSTANCE, and all those of one module before it goes deeper.
    pub fn next_link(&self) -> Option<(usize, Name)> {
        [false, true].into_iter().find_map(|instance| {
            let mut seen = vec![false; self.list.len()];
            let mut waiting: Vec<usize> = (0..self.list.len()).rev().collect();
            while let Some(id) = waiting.pop() {
                if core::mem::replace(&mut seen[id], true) {
                    continue;
                }
                let module = &self.list[id];
                let links = if instance { &module.instances } else { &module.extends };
                if let Some(link) = links.iter().find(|link| link.target == Target::Unknown) {
                    return Some((id, link.name.clone()));
                }
                let below = waiting.len();
                waiting.extend(module.uses().map(|(used, _)| used));
                waiting[below..].reverse();
            }
            None
        })
    }

    /// Gives the length of the longest chain of modules from `id`.
    pub fn analyse(
        &mut self,
        id: usize,
        path: &mut Vec<usize>,
        heights: &mut [Option<usize>],
    ) -> Result<usize, Box<Diagnostic>> {
        if let Some(height) = heights[id] {
            return Ok(height);
        }
        path.push(id);
        let module = &self.list[id];
        let uses: Vec<_> = module.uses().chain(module.original.map(|it| (it, module.tree.name.span))).collect();
        let mut height = 1;
        for (used, span) in uses {
            if let Some(start) = path.iter().position(|&earlier| earlier == used) {
                let names: Vec<_> =
                    path[start..].iter().chain([&used]).map(|&it| &*self.list[it].tree.name.text).collect();
                let message = format!("modules use each other in a circle: {}", names.join(" -> "));
                let error = Diagnostic::error(Phase::Semantic, "module-cycle", span, message);
                return Err(error.hint("move what they share into a module of its own").into());
            }
            let below = if path.len() < limits::MODULE_DEPTH { self.analyse(used, path, heights)? } else { 1 };
            if path.len() + below > limits::MODULE_DEPTH {
                let message = format!("modules use each other more than {} deep", limits::MODULE_DEPTH);
                return Err(Diagnostic::error(Phase::Semantic, "modules-too-deep", span, message)
                    .hint("merge some of them")
                    .into());
            }
            height = height.max(below + 1);
            self.list[id].binds_primes |= self.list[used].binds_primes;
        }
        path.pop();
        let module = &self.list[id];
        let declares = |unit: &ast::Unit| matches!(unit.kind, UnitKind::Constants(_) | UnitKind::Variables(_));
        let is_shared = |name: &Name| self.by_name.get(&name.text).is_some_and(|&used| self.list[used].shared);
        self.list[id].shared = !module.binds_primes
            && !module.tree.units.iter().any(declares)
            && module.tree.extends.iter().all(is_shared);
        self.analysed.push(id);
        heights[id] = Some(height);
        Ok(height)
    }
}
