//! Reads a module for an editor. Where [`crate::load`] stops at an error, this goes on with what there is.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::vec::Vec;

use ravel_base::{Host, Sources, Span};
use ravel_tla_syntax::ast::Name;

use crate::files::Reader;
use crate::resolver::{Notes, Resolver};
use crate::{Index, Input, Proposal, library, proposal};

pub struct Survey {
    /// The root module's name, in its header.
    pub name: Name,
    /// The root module, which is also the extent of the scopes of its names.
    pub span: Span,
    pub units: Vec<Span>,
    /// The bodies of the CONFIG blocks in its file.
    pub configs: Vec<Span>,
    pub index: Index,
    pub proposal: Option<Proposal>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Names,
    /// Also propose a configuration. The modules must be known to have no errors.
    Proposal,
}

/// Ignores the configuration. `None` if the file holds no module, or if modules use each other in a circle.
pub fn survey(host: &dyn Host, sources: &mut Sources, input: &Input, purpose: Purpose) -> Option<Survey> {
    let stem = input.spec.strip_suffix(".tla").unwrap_or(input.spec);
    let mut ignored = Vec::new();
    let mut reader = Reader::new(host, sources, input.translate, &mut ignored);
    reader.lenient = true;
    let configs = reader.root(&format!("{stem}.tla"), input.library)?;
    let modules = reader.finish()?;

    let mut resolver = Resolver::new(sources, &modules, BTreeSet::new(), &mut ignored);
    resolver.notes = Some(Notes::default());
    let root = resolver.top_level(0);
    let tree = &modules.list[0].tree;
    Some(Survey {
        name: tree.name.clone(),
        span: tree.span,
        units: tree.units.iter().map(|unit| unit.span).collect(),
        configs: configs.iter().map(|block| block.body).collect(),
        index: resolver.take_index(),
        proposal: (purpose == Purpose::Proposal).then(|| proposal::propose(&resolver, &root)),
    })
}

/// The name and the text of each.
pub fn built_in_modules() -> impl Iterator<Item = (&'static str, &'static str)> {
    library::MODULES.iter().map(|module| (module.name, module.text))
}
