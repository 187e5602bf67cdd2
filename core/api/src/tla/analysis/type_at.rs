//! The inferred type of the name at a cursor.

use alloc::collections::BTreeSet;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Host, Span};
use ravel_report::{CheckRequest, Cursor};
use ravel_tla_resolve::{LocalId, Role, VarId};
use ravel_tla_types::{Type, infer};

use super::meaning::binding_at;
use super::place::{Language, Place};
use crate::spending;
use crate::tla::types::{Loaded, read};

/// How long inference may take, unless the request has a `timeout`.
const SECONDS: f64 = 1.0;

/// `None` if the spec has an error, if time runs out, or if nothing is known about the name.
pub fn type_at(request: &CheckRequest, cursor: &Cursor, host: Arc<dyn Host>) -> Option<String> {
    let place = Place::new(request, cursor, &*host)?;
    let (document, binding) = (place.document.as_ref()?, binding_at(&place)?);
    if document.is_built_in(binding) || matches!(binding.role, Role::Module | Role::Instance) {
        return None;
    }
    let mut request = request.clone();
    request.translate |= place.language == Language::PlusCal;
    let meter = spending::meter(&request, host, request.timeout.or(Some(SECONDS)));
    let Loaded { sources, model, .. } = read(&request, meter.host());
    let (model, path) = (model?, &document.sources[binding.span.file].path);
    let (spec, types) = (&model.spec, infer(&model, &sources, &meter));

    // Each instance of a module has a copy of its names, and all that a translator makes up may share one span.
    let is_it = |name: &str, span: Span| {
        (span.start, span.end) == (binding.span.start, binding.span.end)
            && sources[span.file].path == *path
            && name.rsplit('!').next().is_some_and(|name| name.starts_with(&binding.name))
    };
    let variables = (0..).map(VarId).zip(&spec.variables).filter(|(_, it)| is_it(&it.name, it.span));
    let locals = (0..).map(LocalId).zip(&spec.locals).filter(|(_, it)| is_it(&it.name, it.span));
    let definitions = spec.def_ids().filter(|&id| is_it(&spec[id].name, spec[id].span));
    let found = (variables.map(|(id, _)| types.variable(spec, id)))
        .chain(locals.map(|(id, _)| types.local(spec, id)))
        .chain(definitions.map(|id| types.definition(spec, id)));
    let texts: BTreeSet<String> = found.filter(|it| !matches!(it, Type::Any)).map(|it| it.to_string()).collect();
    (types.halt.is_none() && !texts.is_empty()).then(|| Vec::from_iter(texts).join(" or "))
}
