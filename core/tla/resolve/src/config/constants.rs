//! Gives constants their values, and replaces definitions.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::CompactSort;
use ravel_tla_syntax::ast::{self, Assignment, AssignmentKind, Name};

use super::{Configurer, error, lookup, warning};
use crate::levels::{self, Levels};
use crate::resolver::Symbol;
use crate::{Builtin, DefId, DefKind, ExprId, ExprKind, Level, LocalId, suggest};

/// What the configuration says about one name.
pub struct Assigned<'a> {
    /// The line that counts, or all the rows of an operator's table.
    lines: Vec<&'a Assignment>,
    def: DefId,
}

/// The arguments and the value of each row. A plain value is one row without arguments.
type Rows = Vec<(Vec<ExprId>, ExprId)>;

enum Meaning {
    Rows(Rows),
    Operator(DefId),
}

fn is_row(assignment: &Assignment) -> bool {
    matches!(&assignment.kind, AssignmentKind::Value { arguments, .. } if !arguments.is_empty())
}

fn is_replacement(assignment: &Assignment) -> bool {
    matches!(assignment.kind, AssignmentKind::Replacement(_))
}

impl<'a> Configurer<'a, '_> {
    pub(super) fn assign_constants(&mut self, may_stay_open: bool) -> Vec<Assigned<'a>> {
        let mut assigned = self.gather();
        // Values come first, because they may select parts of the definitions as the spec has them.
        let meanings: Vec<_> = assigned.iter().map(|it| self.meaning(it, &assigned)).collect();
        // What is said about a name in the root wins over what is said about it in a module.
        let mut pairs: Vec<_> = assigned.iter().zip(meanings).collect();
        pairs.compact_sort_by_key(|(it, _)| it.lines[0].module.is_none());
        let mut copies = Vec::new();
        for (Assigned { lines, def }, meaning) in pairs {
            let Some(meaning) = meaning else { continue };
            for copy in self.copies(lines[0], *def) {
                self.replace(copy, lines[0], &meaning);
                copies.push(copy);
            }
        }
        self.substitute_in(&copies);
        self.model.constants = assigned.iter().map(|it| self.describe(&it.lines)).collect();
        for def in self.open_constants() {
            if !may_stay_open && !assigned.iter().any(|it| it.def == def) {
                let constant = &self.resolver.spec[def];
                let message = format!("the constant `{}` has no value in {}", constant.name, self.settings.file);
                let error = error("constant-without-value", constant.span, message);
                self.resolver.report(error.hint(format!("add a line such as `{}`", self.example(def))));
            }
        }
        assigned.retain(|it| !is_row(it.lines[0]));
        assigned
    }

    /// As in TLC, a later line wins over an earlier one, and `<-` over `=`. The command line wins over both.
    fn gather(&mut self) -> Vec<Assigned<'a>> {
        let mut assigned: Vec<Assigned> = Vec::new();
        let in_file = self.settings.config.as_ref().map_or(0, |config| config.constants.len());
        let mut places = hashbrown::HashMap::new();
        for (index, line) in self.settings.assignments().enumerate() {
            let Some(def) = self.target(line, index >= in_file) else { continue };
            let place = *places.entry((def, line.module.is_some())).or_insert(assigned.len());
            let Some(earlier) = assigned.get_mut(place) else {
                assigned.push(Assigned { lines: [line].into(), def });
                continue;
            };
            let first = earlier.lines[0];
            if is_row(line) && is_row(first) {
                earlier.lines.push(line);
                continue;
            }
            let wins = index >= in_file || is_replacement(line) || !is_replacement(first);
            if wins {
                earlier.lines = [line].into();
            }
            if index < in_file {
                let (ignored, counts) = if wins { (first, line) } else { (line, first) };
                let message = format!("`{}` is given twice, and this line is ignored", line.name.text);
                let warning = warning("unused-config-entry", ignored.span, message).hint("remove it");
                self.resolver.report(warning.note(counts.span, "this one counts"));
            }
        }
        assigned
    }

    /// The definition that a line is about. TLC lets a value for an unknown name pass, but not a replacement.
    fn target(&mut self, line: &Assignment, strict: bool) -> Option<DefId> {
        let table = match &line.module {
            None => Some(self.root.clone()),
            Some(module) => self.resolver.tables.get(&*module.text).cloned(),
        };
        let strict = strict || is_replacement(line);
        let (span, message, hint) = match (&table, &line.module) {
            (Some(table), _) if strict => return self.definition(table, &line.name),
            (Some(table), _) => match lookup(table, &line.name.text) {
                Ok(Symbol::Def(def) | Symbol::Constant(def)) => return Some(def),
                // This is how a configuration for TLC introduces a model value.
                Err(_) if names_itself(line) => return None,
                found => {
                    let hint = suggest::did_you_mean(&line.name.text, found.err().unwrap_or_default());
                    (line.name.span, format!("the spec has no constant or definition `{}`", line.name.text), hint)
                }
            },
            (None, module) => {
                let module = module.as_ref()?;
                let hint = suggest::did_you_mean(&module.text, self.resolver.tables.keys().copied());
                (module.span, format!("the spec does not use a module {}", module.text), hint)
            }
        };
        let diagnostic = if strict {
            error("unknown-config-name", span, message)
        } else {
            warning("unused-config-entry", span, message)
        };
        self.resolver.report(diagnostic.hint(hint.unwrap_or_else(|| "remove this line".into())));
        None
    }

    /// The parameters that the configuration speaks of. Only a name such as `I!Op` includes those of its instances.
    fn params(&self, def: DefId, line: &Assignment) -> Vec<LocalId> {
        let def = &self.resolver.spec[def];
        def.params[if is_path(&line.name) && line.module.is_none() { 0 } else { def.instance_params as usize }..]
            .to_vec()
    }

    fn meaning(&mut self, Assigned { lines, def }: &Assigned<'a>, all: &[Assigned<'a>]) -> Option<Meaning> {
        let (name, params) = (&lines[0].name.text, self.params(*def, lines[0]));
        let mut rows = Rows::new();
        for line in lines {
            match &line.kind {
                AssignmentKind::Replacement(other) => {
                    return self.replacement(line, &params, other, all).map(Meaning::Operator);
                }
                AssignmentKind::Value { arguments, .. }
                    if is_row(line)
                        && (arguments.len() != params.len()
                            || params.iter().any(|&it| self.resolver.spec[it].arity > 0)) =>
                {
                    let message = format!(
                        "these arguments do not fit `{name}`, which takes {}",
                        suggest::count(params.len(), "argument")
                    );
                    self.resolver.report(
                        error("replacement-arity", line.span, message)
                            .hint(format!("write `{name} <- Other`, with a definition from the spec")),
                    );
                    return None;
                }
                AssignmentKind::Value { arguments, value } => {
                    let arguments = arguments.iter().map(|it| self.resolver.value(it, self.root)).collect();
                    rows.push((arguments, self.resolver.value(value, self.root)));
                }
            }
        }
        Some(Meaning::Rows(rows))
    }

    fn replacement(
        &mut self,
        line: &Assignment,
        params: &[LocalId],
        other: &Name,
        all: &[Assigned<'a>],
    ) -> Option<DefId> {
        let def = self.definition(self.root, other)?;
        let (spec, name) = (&self.resolver.spec, &line.name.text);
        let arities = |params: &[LocalId]| params.iter().map(|&it| spec[it].arity).collect::<Vec<_>>();
        let same_module =
            |it: &Assignment| it.module.as_ref().map(|it| &it.text) == line.module.as_ref().map(|it| &it.text);
        let diagnostic = if arities(params) != arities(&spec[def].params) {
            let (needed, found) =
                (suggest::count(params.len(), "argument"), suggest::count(spec[def].params.len(), "argument"));
            let message = match needed == found {
                true => format!("`{name}` and `{}` take operators in different places", other.text),
                false => format!("`{name}` takes {needed}, but `{}` takes {found}", other.text),
            };
            error("replacement-arity", line.span, message)
                .hint("give both the same parameters")
                .note(spec[def].span, "it is defined here")
        } else if all.iter().any(|it| it.def == def && is_replacement(it.lines[0]) && same_module(it.lines[0])) {
            error("circular-replacement", other.span, format!("`{}` is itself replaced", other.text))
                .hint("name the final definition here")
        } else {
            return Some(def);
        };
        self.resolver.report(diagnostic);
        None
    }

    /// `def`, and the same definition in every instance of its module.
    fn copies(&self, line: &Assignment, def: DefId) -> Vec<DefId> {
        let (spec, facts) = (&self.resolver.spec, |def| self.resolver.facts(def));
        if spec[def].kind == DefKind::Constant || is_path(&line.name) && line.module.is_none() {
            return [def].into();
        }
        let same = |other: DefId| spec[other].span == spec[def].span && spec[other].kind == spec[def].kind;
        spec.def_ids()
            .filter(|&other| same(other) && (line.module.is_some() || facts(other).route == facts(def).route))
            .collect()
    }

    fn replace(&mut self, def: DefId, line: &Assignment, meaning: &Meaning) {
        let (params, span) = (self.params(def, line), line.span);
        let resolver = &mut *self.resolver;
        let args: Vec<_> = params.into_iter().map(|param| resolver.mention(param, span)).collect();
        let body = match meaning {
            Meaning::Operator(other) => resolver.node(ExprKind::Call(*other, args.into()), span),
            Meaning::Rows(rows) if !is_row(line) => rows[0].1,
            Meaning::Rows(rows) => {
                let mut node = |builtin, args: &[ExprId]| resolver.node(ExprKind::Builtin(builtin, args.into()), span);
                let arms = rows.iter().map(|(keys, value)| {
                    let tests: Vec<_> =
                        args.iter().zip(keys).map(|(&arg, &key)| node(Builtin::Equal, &[arg, key])).collect();
                    (node(Builtin::And, &tests), *value)
                });
                let arms = arms.collect();
                resolver.node(ExprKind::Case { arms, other: None }, span)
            }
        };
        resolver.spec.def_mut(def).body = body;
    }

    fn describe(&self, lines: &[&Assignment]) -> (String, String) {
        let sources = self.resolver.sources;
        let texts = lines.iter().map(|line| match &line.kind {
            AssignmentKind::Replacement(other) => &other.text,
            AssignmentKind::Value { .. } if is_row(line) => sources.text(line.span),
            // The value's own span leaves out parentheses at its ends.
            AssignmentKind::Value { .. } => {
                sources.text(line.span).split_once('=').map_or("", |(_, value)| value.trim())
            }
        });
        (lines[0].name.text.clone(), texts.collect::<Vec<_>>().join(", "))
    }

    /// What can be said only once all replacements are in place.
    pub(super) fn check_assigned(&mut self, assigned: &[Assigned<'a>], levels: &mut Levels) {
        for &Assigned { ref lines, def } in assigned {
            let (spec, line) = (&self.resolver.spec, lines[0]);
            let (name, level) = (&line.name.text, levels.of(spec, spec[def].body));
            let is_constant = spec[def].kind == DefKind::Constant && spec[def].params.is_empty();
            // A declared operator has no meaning of its own, so a replacement that calls it can only mean recursion.
            let is_declared_operator = spec[def].kind == DefKind::Constant && !spec[def].params.is_empty();
            let diagnostic = if spec[def].recursive && !is_declared_operator {
                let message =
                    format!("what replaces `{name}` uses `{name}`, and there that means the replacement again");
                let diagnostic = if is_replacement(line) {
                    warning("circular-replacement", line.span, message)
                } else {
                    error("circular-replacement", line.span, message)
                };
                diagnostic.hint(format!("write it without `{name}`"))
            } else if is_constant && level > Level::Constant {
                let message = format!("`{name}` is a constant, but is given {}", levels::describe(level));
                error("constant-not-constant", line.span, message).hint("give it a value that mentions no variable")
            } else if is_constant && self.reads_progress(def) {
                let message =
                    format!("`{name}` is a constant, but is given a value that depends on how far the search is");
                error("constant-not-constant", line.span, message).hint("call TLCGet where the value is used")
            } else {
                continue;
            };
            self.resolver.report(diagnostic);
        }
    }

    /// Whether `def` calls TLCGet for a figure that exists only during the search.
    fn reads_progress(&self, def: DefId) -> bool {
        let spec = &self.resolver.spec;
        let keys = ["diameter", "distinct", "generated", "queue"].map(|key| self.resolver.atoms.find_string(key));
        let mut exprs = spec.reachable(def).into_iter().flat_map(|def| spec.subexpressions(spec[def].body));
        exprs.any(|expr| {
            let ExprKind::Call(callee, args) = &spec[expr].kind else { return false };
            let is_key = |&arg: &ExprId| matches!(spec[arg].kind, ExprKind::String(key) if keys.contains(&Some(key)));
            matches!(spec[spec[*callee].body].kind, ExprKind::Builtin(Builtin::Native(crate::Native::TlcGet), _))
                && args.iter().any(is_key)
        })
    }
}

fn is_path(name: &Name) -> bool {
    name.text.contains('!') && name.text != "!!"
}

/// `a = a`
fn names_itself(line: &Assignment) -> bool {
    let AssignmentKind::Value { value, .. } = &line.kind else { return false };
    matches!(&value.kind, ast::ExprKind::Apply(name, _) if name.text == line.name.text)
}
