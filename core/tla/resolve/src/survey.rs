//! Reads a module for an editor. Where [`crate::load`] stops at an error, this goes on with what there is.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use ravel_base::{Diagnostic, Host, Sources, Span};
use ravel_tla_syntax::ast::{ConfigBlock, Name};

use crate::files::Reader;
use crate::resolver::{Notes, Resolver};
use crate::{Index, Input, Model, Proposal, library, load};

pub struct Survey {
    /// The root module's name, in its header.
    pub name: Name,
    /// The root module, which is also the extent of the scopes of its names.
    pub span: Span,
    pub units: Vec<Span>,
    /// The bodies of the CONFIG blocks in its file.
    pub configs: Vec<Span>,
    pub index: Index,
    /// From [`load_and_survey`], if the modules have no errors and there is no configuration.
    pub proposal: Option<Proposal>,
}

impl Survey {
    pub(crate) fn new(resolver: &mut Resolver, configs: &[ConfigBlock]) -> Self {
        let tree = &resolver.modules.list[0].tree;
        Self {
            name: tree.name.clone(),
            span: tree.span,
            units: tree.units.iter().map(|unit| unit.span).collect(),
            configs: configs.iter().map(|block| block.body).collect(),
            index: resolver.take_index(),
            proposal: None,
        }
    }
}

/// Like [`crate::load`]. The index is sure to have only the root module's own scope. `diagnostics` must be empty.
pub fn load_and_survey(
    host: &dyn Host,
    sources: &mut Sources,
    input: &Input,
    diagnostics: &mut Vec<Diagnostic>,
) -> (Option<Model>, Option<Survey>) {
    let mut found = None;
    let model = load::build(host, sources, input, None, Some(&mut found), None, diagnostics);
    (model, found.or_else(|| survey(host, sources, input)))
}

/// Ignores the configuration. `None` if the file holds no module, or if modules use each other in a circle.
pub fn survey(host: &dyn Host, sources: &mut Sources, input: &Input) -> Option<Survey> {
    let mut ignored = Vec::new();
    let mut reader = Reader::new(host, sources, input.translate, &mut ignored);
    reader.lenient = true;
    let configs = reader.root(input.spec, input.library)?;
    let modules = reader.finish()?;

    let mut resolver = Resolver::new(sources, &modules, BTreeSet::new(), &mut ignored);
    resolver.notes = Some(Notes::default());
    resolver.top_level(0);
    Some(Survey::new(&mut resolver, &configs))
}

/// The name and the text of each.
pub fn built_in_modules() -> impl Iterator<Item = (&'static str, &'static str)> {
    library::MODULES.iter().map(|module| (module.name, module.text))
}
