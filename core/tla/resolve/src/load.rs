//! The entry point: from paths to a [`Model`].

use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::{Diagnostic, Host, Sources};
use ravel_tla_syntax::ast::{Assignment, AssignmentKind, Expr, ExprKind};

use crate::files::Reader;
use crate::queries::Queries;
use crate::resolver::Resolver;
use crate::{Model, Survey, config, effects, levels, library, proposal};

/// What to load. Paths are the host's.
#[derive(Clone, Copy, Debug, Default)]
pub struct Input<'a> {
    /// The root module's file, with or without `.tla`.
    pub spec: &'a str,
    /// A `.cfg` file, or a `.tla` file with a CONFIG block. The default is the spec's own.
    pub config: Option<&'a str>,
    /// Folders to search for modules, after the spec's own.
    pub library: &'a [String],
    /// Each is `Name=expression`, and overrides the configuration.
    pub constants: &'a [String],
    /// Whether to check PlusCal algorithms even where a translation is stored.
    pub translate: bool,
}

/// Reads a spec and its configuration. Appends errors and warnings to `diagnostics`, and gives `None` after any error.
pub fn load(host: &dyn Host, sources: &mut Sources, input: &Input, diagnostics: &mut Vec<Diagnostic>) -> Option<Model> {
    let mut found = Vec::new();
    let model = build(host, sources, input, None, None, None, &mut found);
    diagnostics.append(&mut found);
    model
}

/// As [`load`], but the configuration may be missing, or name no behaviour, or only an INIT. In that last case the
/// next-state relation has no name and is false. Also tells whether there is a configuration.
pub fn load_partial(
    host: &dyn Host,
    sources: &mut Sources,
    input: &Input,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<(Model, bool)> {
    let (mut found, mut configured) = (Vec::new(), false);
    let model = build(host, sources, input, None, None, Some(&mut configured), &mut found);
    diagnostics.append(&mut found);
    Some((model?, configured))
}

pub(crate) fn build(
    host: &dyn Host,
    sources: &mut Sources,
    input: &Input,
    mut queries: Option<&mut Queries>,
    mut survey: Option<&mut Option<Survey>>,
    partial: Option<&mut bool>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Model> {
    let mut reader = Reader::new(host, sources, input.translate, diagnostics);
    let blocks = reader.root(input.spec, input.library)?;
    let mut settings = config::read(&mut reader, input, &blocks);
    if let Some(configured) = partial {
        (settings.partial, *configured) = (true, settings.config.is_some());
    }
    if let Some(span) = settings.first_expression() {
        library::FOR_VALUES.iter().for_each(|name| reader.also(name, span));
    }
    let trees = queries.as_mut().map(|queries| queries.read(&mut reader));
    let modules = reader.finish()?;
    // A translator would have written this line into the configuration.
    if let Some(name) = modules.default_init_value(sources)
        && !settings.replaced_names().contains(&*name.text)
    {
        let value = Expr { kind: ExprKind::Apply(name.clone(), Vec::new()), span: name.span };
        let kind = AssignmentKind::Value { arguments: Vec::new(), value };
        settings.overrides.push(Assignment { name: name.clone(), module: None, kind, span: name.span });
    }

    let mut resolver = Resolver::new(sources, &modules, settings.replaced_names(), diagnostics);
    let root = resolver.top_level(0);
    if let Some(survey) = &mut survey {
        resolver.note_root(&root);
        **survey = Some(Survey::new(&mut resolver, &blocks));
    }
    resolver.ok()?;
    for error in levels::check(&resolver.spec, core::mem::take(&mut resolver.obligations)) {
        resolver.report(error);
    }
    resolver.ok()?;

    if let (Some(Some(survey)), None) = (survey, &settings.config) {
        survey.proposal = Some(proposal::propose(&resolver, &root));
    }
    let only_constants = queries.as_ref().is_some_and(|queries| !queries.with_formulas);
    let mut model = config::apply(&mut resolver, &root, &settings, only_constants)?;
    if let Some((queries, trees)) = queries.zip(trees.as_ref()) {
        queries.resolve(&mut resolver, &root, trees)?;
    }
    model.spec = resolver.spec;
    resolver.atoms.rank(&mut model.spec, &modules, sources);
    effects::prepare(&mut model.spec);
    Some(model)
}
