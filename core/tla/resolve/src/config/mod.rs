//! Applies a configuration to a resolved spec.

mod constants;
mod formulas;
mod settings;
mod substitute;
mod unfold;

use alloc::format;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::{CompactSort, Diagnostic, Phase, Severity, Span};
use ravel_tla_syntax::ast::{self, Name};

use crate::levels::{self, Levels};
use crate::resolver::{ROOT, Resolver, Symbol, Table};
use crate::{Behavior, Builtin, DefId, ExprId, ExprKind, Level, Model, Named, Proposal, proposal, suggest};

pub use settings::{Settings, read};

struct Configurer<'a, 'r> {
    resolver: &'r mut Resolver<'a>,
    root: &'r Rc<Table<'a>>,
    settings: &'a Settings,
    model: Model,
    /// How much unfolding has taken of [`crate::limits::FORMULA_SIZE`].
    spent: usize,
}

fn error(code: &'static str, span: impl Into<Option<Span>>, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Phase::Config, code, span, message)
}

fn warning(code: &'static str, span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::warning(Phase::Config, code, span, message)
}

/// Gives the model without its spec, which stays with the resolver. With `only_constants`, it has no formulas, and
/// neither the configuration nor the value of a constant is needed.
pub fn apply<'a>(
    resolver: &mut Resolver<'a>,
    root: &Rc<Table<'a>>,
    settings: &'a Settings,
    only_constants: bool,
) -> Option<Model> {
    let name = resolver.modules.list[0].tree.name.text.clone();
    let model = Model { name, assumptions: root.assumptions.clone(), ..Model::default() };
    let mut this = Configurer { resolver, root, settings, model, spent: 0 };
    if settings.config.is_none() && !only_constants && !settings.partial {
        this.propose_config();
        return None;
    }
    let assigned = this.assign_constants(only_constants);
    this.resolver.ok()?;
    let mut levels = Levels::new(&this.resolver.spec, Default::default());
    levels.annotate(&mut this.resolver.spec);
    this.check_assigned(&assigned, &mut levels);
    if let Some(config) = settings.config.as_ref().filter(|_| !only_constants) {
        this.formulas(config, &mut levels);
    }
    this.resolver.ok()?;
    Some(this.model)
}

/// The symbol that a name such as `I!Op` has in `table`, or else the names that could have stood there.
fn lookup<'a>(table: &Table<'a>, name: &str) -> Result<Symbol<'a>, Vec<&'a str>> {
    // The name of an operator such as `!!` is no path.
    if let Some(entry) = table.names.get(name) {
        return Ok(entry.symbol.clone());
    }
    let (mut names, mut parts) = (&table.names, name.split('!'));
    let mut entry = parts.next().and_then(|first| table.path_start(first));
    loop {
        match (entry.map(|entry| &entry.symbol), parts.next()) {
            (Some(Symbol::Instance(instance)), Some(part)) => {
                (names, entry) = (&instance.members, instance.members.get(part))
            }
            (Some(symbol), None) => return Ok(symbol.clone()),
            _ => return Err(names.keys().copied().collect()),
        }
    }
}

impl<'a> Configurer<'a, '_> {
    fn propose_config(&mut self) {
        let Proposal { constants, lines: rest } = proposal::propose(self.resolver, self.root);
        let constants = constants.iter().map(|guess| format!("CONSTANT {} = {}", guess.name, guess.value));
        let lines: Vec<String> = constants.chain(rest).collect();
        let file = &self.settings.file;
        let hint = format!("create {file} beside the spec, with lines such as:\n{}", lines.join("\n"));
        let message = format!("there is no {file} to say what to check");
        self.resolver.report(error("missing-config", self.resolver.modules.list[0].tree.name.span, message).hint(hint));
    }

    /// The root's constants, in the order of their declarations.
    fn open_constants(&self) -> Vec<DefId> {
        let parameters = self.resolver.contexts[ROOT].parameters.values();
        let mut defs: Vec<_> =
            parameters.filter_map(|it| if let Symbol::Constant(def) = it { Some(*def) } else { None }).collect();
        defs.compact_sort();
        defs
    }

    /// A line that would give the constant a value.
    fn example(&self, constant: DefId) -> String {
        let def = &self.resolver.spec[constant];
        format!("CONSTANT {} {}", def.name, if def.params.is_empty() { "= 3" } else { "<- SomeOperator" })
    }

    /// The definition or constant that `name` stands for in `table`.
    fn definition(&mut self, table: &Table<'a>, name: &Name) -> Option<DefId> {
        let text = &name.text;
        let (message, hint) = match lookup(table, text) {
            Ok(Symbol::Def(def) | Symbol::Constant(def)) => return Some(def),
            Ok(Symbol::Instance(_)) => (
                format!("`{text}` is an instance, not a definition"),
                format!("name one of its definitions: `{text}!Name`"),
            ),
            Ok(_) => (
                format!("`{text}` is a variable, not a definition"),
                "write a definition in the spec, and name that here".into(),
            ),
            Err(names) => {
                let hint = suggest::did_you_mean(text.rsplit('!').next().unwrap_or(text), names);
                (
                    format!("the spec does not define `{text}`"),
                    hint.unwrap_or_else(|| "define it in the spec, or remove it here".into()),
                )
            }
        };
        self.resolver.report(error("unknown-config-name", name.span, message).hint(hint));
        None
    }

    /// A call of the definition that `keyword` names, whose level may be at most `most`.
    fn named(&mut self, keyword: &str, name: &Name, most: Level, levels: &mut Levels) -> Option<Named> {
        let def = self.definition(self.root, name)?;
        let (text, span) = (&name.text, self.resolver.spec[def].span);
        if !self.resolver.spec[def].params.is_empty() {
            let error = error(
                "config-name-has-parameters",
                name.span,
                format!("`{text}` has parameters, so it cannot stand under {keyword}"),
            );
            self.resolver
                .report(error.hint(format!("define a formula such as `\\A x \\in S : {text}(x)`, and name that here")));
            return None;
        }
        let expr = self.resolver.call(def, &[], span);
        let level = levels.of(&self.resolver.spec, expr);
        if level > most {
            let file = &self.settings.file;
            let hint = match (keyword, level) {
                ("INIT" | "NEXT", Level::Temporal) => {
                    format!("name it under SPECIFICATION in {file}, in place of INIT and NEXT")
                }
                ("CONSTRAINT", Level::Action) => format!("list it under ACTION_CONSTRAINT in {file}"),
                ("INVARIANT", Level::Temporal) => format!("list it under PROPERTY in {file}"),
                ("INVARIANT", _) => format!("define `[][{text}]_vars`, and list that under PROPERTY in {file}"),
                _ => format!(
                    "name a definition without {}",
                    if most == Level::Action { "temporal operators" } else { "primes or temporal operators" }
                ),
            };
            let what = match self.temporal_operator(def) {
                Some(operator) if level == Level::Temporal => {
                    format!("uses {operator}, so it is about whole behaviours and")
                }
                _ => format!("is {}, so it", levels::describe(level)),
            };
            // TLC objects to such a NEXT only once there is a state to apply it to, and so does evaluation here.
            let severity = if keyword == "NEXT" { Severity::Warning } else { Severity::Error };
            let error = error("wrong-formula-level", span, format!("`{text}` {what} cannot be used as {keyword}"));
            let error = error.hint(hint).note(name.span, format!("it stands under {keyword} here"));
            self.resolver.report(Diagnostic { severity, ..error });
        }
        Some(Named { name: text.clone(), span, expr })
    }

    fn temporal_operator(&self, def: DefId) -> Option<&'static str> {
        let spec = &self.resolver.spec;
        let mut exprs = spec.reachable(def).into_iter().flat_map(|def| spec.subexpressions(spec[def].body));
        exprs.find_map(|expr: ExprId| match spec[expr].kind {
            ExprKind::Builtin(Builtin::Always, _) => Some("[]"),
            ExprKind::Builtin(Builtin::Eventually, _) => Some("<>"),
            ExprKind::Builtin(Builtin::LeadsTo, _) => Some("~>"),
            ExprKind::Builtin(Builtin::WeakFairness | Builtin::StrongFairness, _) => Some("fairness"),
            _ => None,
        })
    }

    fn formulas(&mut self, config: &ast::Config, levels: &mut Levels) {
        let mut all = |keyword: &str, names: &[Name], most: Level| -> Vec<Named> {
            let mut seen = hashbrown::HashSet::new();
            names
                .iter()
                .filter(|name| seen.insert(&name.text))
                .filter_map(|name| self.named(keyword, name, most, levels))
                .collect()
        };
        let init = all("INIT", config.init.as_slice(), Level::State).pop();
        let next = all("NEXT", config.next.as_slice(), Level::Action).pop();
        let specification = all("SPECIFICATION", config.specification.as_slice(), Level::Temporal).pop();
        let properties = all("PROPERTY", &config.properties, Level::Temporal);
        self.model = Model {
            invariants: all("INVARIANT", &config.invariants, Level::State),
            constraints: all("CONSTRAINT", &config.constraints, Level::State),
            action_constraints: all("ACTION_CONSTRAINT", &config.action_constraints, Level::Action),
            view: all("VIEW", config.view.as_slice(), Level::State).pop(),
            symmetry: all("SYMMETRY", config.symmetry.as_slice(), Level::State).pop(),
            alias: all("ALIAS", config.alias.as_slice(), Level::Action).pop(),
            postconditions: all("POSTCONDITION", &config.postconditions, Level::Action),
            possible: all("_POSSIBLE", &config.possible, Level::Action),
            check_deadlock: config.check_deadlock.unwrap_or(true),
            ..core::mem::take(&mut self.model)
        };
        for (keyword, name) in [("_PERIODIC", &config.periodic), ("_RL_REWARD", &config.rl_reward)] {
            if let Some(name) = name {
                self.named(keyword, name, Level::Action, levels);
                self.model.other_keywords.push((keyword.into(), name.span));
            }
        }
        properties.iter().for_each(|property| self.property(property, levels));
        if self.resolver.ok().is_some() {
            self.model.behavior = self.behavior(config, specification, (init, next), levels);
        }
    }

    /// Whether there is nothing that would need a behaviour.
    fn has_only_assumptions(&self) -> bool {
        let asks = |config: &ast::Config| !config.invariants.is_empty() || !config.properties.is_empty();
        self.resolver.spec.variables.is_empty() && !self.settings.config.as_ref().is_some_and(asks)
    }

    fn behavior(
        &mut self,
        config: &ast::Config,
        specification: Option<Named>,
        parts: (Option<Named>, Option<Named>),
        levels: &mut Levels,
    ) -> Option<Behavior> {
        let (message, hint, span) = match (specification, parts) {
            (Some(specification), (None, None)) => return self.specification(&specification, levels),
            (None, (Some(init), Some(next))) => return Some(Behavior { init, next, fairness: Vec::new() }),
            (Some(_), _) => (
                "SPECIFICATION cannot be given together with INIT or NEXT",
                "keep either SPECIFICATION, or INIT and NEXT",
                &config.specification,
            ),
            (None, (init, None)) if self.settings.partial => {
                let init = init?;
                let expr = self.resolver.spec.add_expr_at(ExprKind::Bool(false), init.expr);
                let next = Named { name: String::new(), span: init.span, expr };
                return Some(Behavior { init, next, fairness: Vec::new() });
            }
            (None, (Some(_), None)) => ("there is an INIT but no NEXT", "add a line such as `NEXT Next`", &config.init),
            (None, (None, Some(_))) => ("there is a NEXT but no INIT", "add a line such as `INIT Init`", &config.next),
            (None, (None, None)) if self.has_only_assumptions() => return None,
            (None, (None, None)) => (
                "the configuration does not say how the spec behaves",
                "add `SPECIFICATION Spec`, or `INIT Init` and `NEXT Next`",
                &None,
            ),
        };
        let span = span.as_ref().map(|name| name.span).or(self.settings.span);
        self.resolver.report(error("incomplete-behavior", span, message).hint(hint));
        None
    }
}
