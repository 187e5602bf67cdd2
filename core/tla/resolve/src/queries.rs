//! Expressions from outside the spec, such as those of a REPL, read as if they stood at the end of the root module.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::{Diagnostic, FileId, Host, Phase, Sources, Span};
use ravel_tla_syntax::{ast, parse_expression, whole_file};

use crate::files::Reader;
use crate::levels::{self, Levels};
use crate::resolver::{Resolver, Table};
use crate::{ExprId, ExprKind, Input, Level, Model, Spec, library, load};

/// The definition that draws a state. It stands in the spec, or else in the module `<Spec>_anim`.
const ANIMATION: &str = "AnimView";

/// What diagnostics give as the file of an expression.
const FILE: &str = "expression";

#[derive(Clone, Copy, Debug)]
pub struct Query {
    pub expr: ExprId,
    pub level: Level,
}

/// An expression, or its first error.
pub type Resolved = Result<Query, Box<Diagnostic>>;

/// Reads a spec with the constants of its configuration, if it has one, and resolves each of `texts` in it. The model
/// has no formulas, and a constant may be left without a value. Gives `None` after an error in the spec.
pub fn load_queries(
    host: &dyn Host,
    sources: &mut Sources,
    input: &Input,
    texts: &[String],
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<(Model, Vec<Resolved>)> {
    let mut attempt = |animated, diagnostics: &mut Vec<Diagnostic>| {
        let mut queries = Queries { texts, with_formulas: false, animated, animation: None, resolved: Vec::new() };
        let mut found = Vec::new();
        let model = load::build(host, sources, input, Some(&mut queries), None, None, &mut found);
        diagnostics.append(&mut found);
        Some((model?, queries.resolved))
    };
    if !texts.iter().any(|text| text.contains(ANIMATION)) {
        return attempt(false, diagnostics);
    }
    let mut faults = Vec::new();
    attempt(true, &mut faults).or_else(|| {
        // A faulty animation spoils only the expressions that need it.
        let (model, mut resolved) = attempt(false, diagnostics)?;
        let fault = faults.into_iter().find(Diagnostic::is_error)?;
        let lacks_it = |error: &&mut Box<Diagnostic>| {
            error.code == "unknown-name" && error.message.contains(&alloc::format!("`{ANIMATION}`"))
        };
        let errors = resolved.iter_mut().filter_map(|it| it.as_mut().err());
        errors.filter(lacks_it).for_each(|error| **error = fault.clone());
        Some((model, resolved))
    })
}

/// As [`crate::load`], and resolves one more expression in the same model. Its new strings have no rank.
pub fn load_with(
    host: &dyn Host,
    sources: &mut Sources,
    input: &Input,
    text: &str,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<(Model, Resolved)> {
    let (texts, mut found) = (&[text.into()], Vec::new());
    let mut queries = Queries { texts, with_formulas: true, animated: false, animation: None, resolved: Vec::new() };
    let model = load::build(host, sources, input, Some(&mut queries), None, None, &mut found);
    diagnostics.append(&mut found);
    model.zip(queries.resolved.pop())
}

pub struct Queries<'t> {
    texts: &'t [String],
    /// Whether the model is to have the formulas of its configuration.
    pub with_formulas: bool,
    /// Whether to look for an animation beside the spec.
    animated: bool,
    animation: Option<usize>,
    resolved: Vec<Resolved>,
}

/// The parsed expressions, which must outlive the resolver.
pub struct Trees(Vec<(FileId, Result<ast::Expr, Box<Diagnostic>>)>);

impl Queries<'_> {
    /// Comes after all that a check reads, so that the modules of the spec keep their order.
    pub fn read(&mut self, reader: &mut Reader) -> Trees {
        library::FOR_VALUES.iter().for_each(|name| reader.also(name, Span::default()));
        self.animation = if self.animated { reader.animation() } else { None };
        let parse = |text: &String| {
            let (file, mut found) = (reader.sources.add(FILE, text.as_bytes()), Vec::new());
            let tree = parse_expression(reader.sources, whole_file(reader.sources, file), &mut found);
            (file, found.into_iter().find(Diagnostic::is_error).map_or(Ok(tree), |error| Err(error.into())))
        };
        Trees(self.texts.iter().map(parse).collect())
    }

    /// Gives `None` if the animation has an error.
    pub fn resolve<'a>(&mut self, resolver: &mut Resolver<'a>, root: &Table<'a>, trees: &'a Trees) -> Option<()> {
        resolver.atoms.close();
        let mut table = resolver.with_standard_modules(root);
        if let Some(module) = self.animation.filter(|_| !root.names.contains_key(ANIMATION)) {
            animate(resolver, module, &mut table)?;
        }
        let mut exprs = Vec::new();
        for (file, tree) in &trees.0 {
            let expr = tree.as_ref().map_err(Box::clone).and_then(|tree| resolver.query(tree, &table));
            exprs.push(expr.inspect_err(|_| erase(&mut resolver.spec, *file)));
        }
        resolver.obligations.formulas.extend(exprs.iter().flatten());
        for error in levels::check(&resolver.spec, core::mem::take(&mut resolver.obligations)) {
            let owner = trees.0.iter().position(|(file, _)| error.span.is_some_and(|span| span.file == *file));
            if let Some(at) = owner.filter(|&at| exprs[at].is_ok()) {
                erase(&mut resolver.spec, trees.0[at].0);
                exprs[at] = Err(error.into());
            }
        }
        let mut levels = Levels::new(&resolver.spec, Default::default());
        levels.annotate(&mut resolver.spec);
        let mut query = |expr| Query { expr, level: levels.of(&resolver.spec, expr) };
        self.resolved = exprs.into_iter().map(|expr| expr.map(&mut query)).collect();
        Some(())
    }
}

/// Adds the names of the animation's module to `table`.
fn animate<'a>(resolver: &mut Resolver<'a>, module: usize, table: &mut Table<'a>) -> Option<()> {
    let variables = resolver.spec.variables.len();
    let own = resolver.top_level(module);
    if let Some(variable) = resolver.spec.variables.get(variables) {
        let message = alloc::format!("the animation declares `{}`, which is no variable of the spec", variable.name);
        let error = Diagnostic::error(Phase::Semantic, "animation-variable", variable.span, message);
        resolver.report(error.hint("extend the spec, and draw only its variables"));
    }
    resolver.ok()?;
    for error in levels::check(&resolver.spec, core::mem::take(&mut resolver.obligations)) {
        resolver.report(error);
    }
    table.names.extend(own.names.get_key_value(ANIMATION).map(|(name, entry)| (*name, entry.clone())));
    resolver.ok()
}

/// The passes that follow take the tree to be sound, so nothing of a faulty expression may remain in it.
fn erase(spec: &mut Spec, file: FileId) {
    spec.exprs.iter_mut().filter(|expr| expr.span.file == file).for_each(|expr| expr.kind = ExprKind::Opaque);
}
