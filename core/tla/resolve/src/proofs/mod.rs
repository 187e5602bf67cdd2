//! Theorems with their proofs, resolved. A check skips all this; only a proof checker asks for it.

mod tree;

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use hashbrown::HashMap;
use ravel_base::{Diagnostic, Host, Phase, Sources};

use crate::files::Reader;
use crate::modules::Modules;
use crate::resolver::{Resolver, Symbol};
use crate::{DefId, ExprKind, Input, Level, Levels, LocalId, Spec, VarId, levels, library};

pub use tree::*;

/// What the library's operators mean where their own text is an algorithm.
static MEANINGS: library::Module = library::Module::unlisted("_Meanings", include_str!("../../library/_Meanings.tla"));

/// Reads a module with all its proofs, and no configuration. Gives `None` after any error.
pub fn load(
    host: &dyn Host,
    sources: &mut Sources,
    input: &Input,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Development> {
    let mut found = Vec::new();
    let development = build(host, sources, input, &mut found);
    diagnostics.append(&mut found);
    development
}

fn build(
    host: &dyn Host,
    sources: &mut Sources,
    input: &Input,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Development> {
    let mut reader = Reader::new(host, sources, input.translate, diagnostics);
    reader.root(input.spec, input.library)?;
    let meanings = reader.add_built_in(&MEANINGS)?;
    let modules = reader.finish()?;

    let mut resolver = Resolver::new(sources, &modules, BTreeSet::new(), diagnostics);
    resolver.proofs = Some(Proofs::default());
    resolver.top_level(0);
    let meanings = resolver.top_level(meanings);
    resolver.ok()?;
    let new_levels = resolver.obligations.local_levels.clone();
    for error in levels::check(&resolver.spec, core::mem::take(&mut resolver.obligations)) {
        resolver.report(error);
    }
    resolver.ok()?;

    let levels = Levels::new(&resolver.spec, new_levels.clone());
    levels.annotate(&mut resolver.spec);
    // It would prime a parameter without that parameter being marked.
    if let Some(at) = levels.primed_at() {
        let message = "a module with proofs cannot have `@` under a prime";
        let error = Diagnostic::error(Phase::Semantic, "unsupported-proof", resolver.spec[at].span, message);
        resolver.report(error.hint("write out the old value"));
        return None;
    }

    let (mut spec, mut proofs) = (resolver.spec, resolver.proofs?);
    set_apart_instances(&modules, &mut proofs.statements);
    resolver.atoms.rank(&mut spec, &modules, sources);
    let is_public = |def: &DefId| proofs.native.contains(&spec[*def].body) && !proofs.private.contains(def);
    let meaning = |def: DefId| match meanings.names.get(spec[def].name.rsplit('!').next()?)?.symbol {
        Symbol::Def(meaning) if meaning != def && spec[meaning].params.len() == spec[def].params.len() => {
            Some((def, meaning))
        }
        _ => None,
    };
    Some(Development {
        root: modules.list[0].tree.name.clone(),
        meanings: spec.def_ids().filter(is_public).filter_map(meaning).collect(),
        def_levels: def_levels(spec.clone(), new_levels.clone()),
        new_levels,
        proofs,
        spec,
    })
}

/// A module without parameters is resolved once, as if the root extended it. But only EXTENDS passes assumptions on.
fn set_apart_instances(modules: &Modules, statements: &mut [Statement]) {
    let (mut extended, mut waiting) = (BTreeSet::new(), alloc::vec![0]);
    while let Some(module) = waiting.pop() {
        if extended.insert(module) {
            waiting.extend(modules.list[module].tree.extends.iter().filter_map(|name| modules.by_name.get(&name.text)));
        }
    }
    let spans: Vec<_> = extended.into_iter().map(|module| modules.list[module].tree.span).collect();
    for Statement { span, context, .. } in statements.iter_mut().filter(|statement| statement.context == 0) {
        if !spans.iter().any(|module| module.file == span.file && (module.start..module.end).contains(&span.start)) {
            *context = usize::MAX;
        }
    }
}

/// A variable of an instance counts as one even if a constant is substituted for it, since an ENABLED may bind it.
fn def_levels(mut spec: Spec, new_levels: HashMap<LocalId, Level>) -> Vec<Level> {
    for expr in spec.exprs.iter_mut().filter(|expr| matches!(expr.kind, ExprKind::Mapped { .. })) {
        expr.kind = ExprKind::Var(VarId(0));
    }
    let mut levels = Levels::new(&spec, new_levels);
    spec.defs.iter().map(|def| levels.of(&spec, def.body)).collect()
}
