//! Reads a policy: its initial states, its actions and its rules. What no configuration says is told from the spec.

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Diagnostic, Host, Phase, Sources, Span};
use ravel_report::{GuardRequest, PolicyAction, PolicyOutline, Report, places};
use ravel_tla_reference::{Error, Value};
use ravel_tla_resolve::{
    Behavior, Builtin, DefId, ExprId, ExprKind, Input, Level, Levels, LocalId, Model, Named, Spec, load_partial,
};

use super::actions::{Action, Builder};
use super::routes::{self, DEPTH, ROUTES, Route};
use super::rules::{self, Rule};
use crate::stepper::{DECISION_SECONDS, Loaded, States, Stepper, demand_purity, failure, refusal};
use crate::words::joined;

/// The action that takes the name of any tool without an action of its own.
pub const DISPATCHER: &str = "Step";

/// Where there is no next-state relation, the set of the names that the dispatcher takes.
const EVENTS: &str = "Events";

pub struct Policy {
    pub stepper: Stepper,
    pub actions: Vec<Action>,
    pub rules: Vec<Rule>,
    pub initial: States,
    pub outline: PolicyOutline,
}

type Fallible<T> = Result<T, Box<Diagnostic>>;

fn fail<T>(span: impl Into<Option<Span>>, message: impl Into<String>, hint: &str) -> Fallible<T> {
    Err(Diagnostic::error(Phase::Config, "invalid-policy", span, message).hint(hint).into())
}

impl Policy {
    pub fn dispatcher(&self) -> Option<usize> {
        self.actions.iter().position(|action| action.name == DISPATCHER && !action.parameters.is_empty())
    }

    pub fn load(request: &GuardRequest, host: Arc<dyn Host>) -> Result<Policy, Box<Report>> {
        let (mut sources, mut warnings) = (Sources::default(), Vec::new());
        let GuardRequest { policy: spec, config, library, constants, .. } = request;
        let input = Input { spec, config: config.as_deref(), library, constants, translate: false };
        let Some((model, configured)) = load_partial(&*host, &mut sources, &input, &mut warnings) else {
            return Err(refusal(&sources, warnings));
        };
        warnings.extend(unenforced(&model));
        let (name, assumptions) = (model.name.clone(), model.assumptions.clone());
        let mut loaded = Loaded { model, sources };
        let parts = Reader::new(&mut loaded).parts(configured, &mut warnings);
        let Parts { actions, mut rules, guessed, at_start } =
            parts.map_err(|error| refusal(&loaded.sources, [*error].into()))?;

        let mut stepper = Stepper::new(loaded, host, request.timeout.unwrap_or(DECISION_SECONDS));
        let initial = start(&mut stepper, [&assumptions, &at_start], guessed, &mut rules);
        let initial = initial.map_err(|error| stepper.refusal(error))?;
        let shown = |action: &Action| PolicyAction { name: action.name.clone(), parameters: action.parameters.clone() };
        let outline = PolicyOutline {
            name,
            actions: actions.iter().map(shown).collect(),
            rules: rules.iter().map(|rule| rule.formula.name.clone()).collect(),
            warnings: warnings.into_iter().map(|it| places::diagnostic(stepper.sources(), it)).collect(),
        };
        Ok(Policy { stepper, actions, rules, initial, outline })
    }
}

fn unenforced(model: &Model) -> impl Iterator<Item = Diagnostic> {
    let lists = [
        (&model.temporal_properties, "is about whole behaviours", "write it as an invariant, or as `[][A]_vars`"),
        (&model.constraints, "is a CONSTRAINT", "list it under INVARIANT if it is a rule"),
        (&model.action_constraints, "is an ACTION_CONSTRAINT", "list `[][A]_vars` under PROPERTY if it is a rule"),
    ];
    lists
        .into_iter()
        .flat_map(|(formulas, what, hint)| formulas.iter().map(move |formula| left_out(formula, what, hint)))
}

fn left_out(formula: &Named, what: &str, hint: &str) -> Diagnostic {
    let message = format!("`{}` {what}, so the guard does not enforce it", formula.name);
    Diagnostic::warning(Phase::Config, "unenforced-formula", formula.span, message).hint(hint)
}

/// The initial states, which have to obey the rules. Of the `guessed` definitions, the predicates become rules.
fn start(
    stepper: &mut Stepper,
    [assumptions, at_start]: [&[Named]; 2],
    guessed: Vec<Named>,
    rules: &mut Vec<Rule>,
) -> Result<States, Error> {
    let invalid = |span, message, hint| Err(failure("invalid-policy", span, message, hint));
    for assumption in assumptions {
        if !stepper.holds(assumption.expr, None, None)? {
            return invalid(Some(assumption.span), "this assumption is false".into(), "change the constants");
        }
    }
    let initial = stepper.initial()?;
    let Some(first) = initial.first() else {
        return invalid(None, "the policy has no initial state".into(), "weaken its initial predicate");
    };
    for formula in guessed {
        if let Value::Bool(_) = stepper.value(formula.expr, first)? {
            rules::invariant(stepper.spec(), formula, 0, rules);
        }
    }
    let formulas = rules.iter().filter(|rule| !rule.on_steps).map(|rule| &rule.formula).chain(at_start);
    for (formula, state) in formulas.flat_map(|formula| initial.iter().map(move |state| (formula, state))) {
        if !stepper.holds(formula.expr, Some(state), None)? {
            let message = format!("the rule `{}` is broken before any call", formula.name);
            return invalid(Some(formula.span), message, "if it is no rule, list the rules under INVARIANT in a .cfg");
        }
    }
    Ok(initial)
}

struct Parts {
    actions: Vec<Action>,
    rules: Vec<Rule>,
    /// Rules, if they turn out to be predicates.
    guessed: Vec<Named>,
    at_start: Vec<Named>,
}

struct Reader<'a> {
    loaded: &'a mut Loaded,
    levels: Levels,
    /// The user's top-level definitions.
    own: Vec<(DefId, Level)>,
}

impl<'a> Reader<'a> {
    fn new(loaded: &'a mut Loaded) -> Self {
        let spec = &loaded.model.spec;
        let mut levels = Levels::new(spec, Default::default());
        let is_own = |&def: &DefId| routes::is_nameable(spec, &loaded.sources, def) && !spec[def].name.contains('!');
        let own: Vec<_> = spec.def_ids().filter(is_own).map(|def| (def, levels.of(spec, spec[def].body))).collect();
        Reader { loaded, levels, own }
    }

    fn spec(&self) -> &Spec {
        &self.loaded.model.spec
    }

    fn formulas(&self, level: Level) -> impl Iterator<Item = (DefId, Named)> {
        let spec = self.spec();
        let defs = self.own.iter().filter(move |own| own.1 == level && spec[own.0].params.is_empty());
        defs.map(|&(def, _)| (def, Named { name: spec[def].name.clone(), span: spec[def].span, expr: spec[def].body }))
    }

    fn parts(mut self, configured: bool, warnings: &mut Vec<Diagnostic>) -> Fallible<Parts> {
        let behavior = self.loaded.model.behavior.take();
        let init = behavior.as_ref().map_or_else(|| self.init(), |behavior| Ok(behavior.init.clone()))?;
        let next = behavior.map(|behavior| behavior.next).filter(|next| !next.name.is_empty());
        let next = next.or_else(|| self.formulas(Level::Action).map(|it| it.1).find(|it| it.name == "Next"));

        let (model, mut rules) = (&self.loaded.model, Vec::new());
        model.invariants.iter().for_each(|formula| rules::invariant(&model.spec, formula.clone(), 0, &mut rules));
        rules.extend(model.action_properties.iter().cloned().map(rules::on_steps));
        let at_start = model.initial_properties.clone();

        let routes = self.routes(next.as_ref())?;
        let actions = self.actions(&routes);
        if actions.is_empty() {
            let hint = "define an action for each tool, and let Next be their disjunction";
            return fail(next.map(|next| next.span), "the policy has no action that an event could name", hint);
        }
        let mut guessed = Vec::new();
        if !configured {
            self.temporal_rules(&mut rules, warnings);
            guessed = self.free_predicates(&init, &actions);
        }
        let formulas = rules.iter().map(|rule| &rule.formula).chain(&guessed).chain([&init]).map(|it| it.expr);
        let formulas: Vec<_> = formulas.chain(actions.iter().map(|action| self.spec()[action.step].body)).collect();
        demand_purity(self.loaded, &formulas, "a policy")?;
        self.loaded.model.behavior = Some(Behavior { next: init.clone(), init, fairness: Vec::new() });
        Ok(Parts { actions, rules, guessed, at_start })
    }

    fn init(&self) -> Fallible<Named> {
        let is_init = |name: &str| name.starts_with("Init") || name.ends_with("Init");
        let all: Vec<_> = self.formulas(Level::State).map(|it| it.1).filter(|it| is_init(&it.name)).collect();
        let hint = "call it Init, or name it under INIT in a .cfg";
        match (all.iter().find(|it| it.name == "Init"), &all[..]) {
            (Some(init), _) | (_, [init]) => Ok(init.clone()),
            (_, []) => fail(None, format!("{} has no initial predicate", self.loaded.model.name), hint),
            (_, [first, ..]) => {
                let names = joined(all.iter().map(|it| &it.name), "or");
                fail(first.span, format!("the initial predicate could be {names}"), hint)
            }
        }
    }

    /// The definitions that these expressions call, directly or not.
    fn called_by(&self, exprs: impl Iterator<Item = ExprId>) -> BTreeSet<DefId> {
        let (spec, mut waiting, mut found) = (self.spec(), Vec::from_iter(exprs), BTreeSet::new());
        while let Some(root) = waiting.pop() {
            for part in spec.subexpressions(root) {
                waiting.extend(if let ExprKind::Call(def, _) = spec[part].kind {
                    found.insert(def).then(|| spec[def].body)
                } else {
                    None
                });
            }
        }
        found
    }

    /// The definitions about one state that neither the behaviour nor another such definition uses.
    fn free_predicates(&self, init: &Named, actions: &[Action]) -> Vec<Named> {
        let steps = actions.iter().map(|action| self.spec()[action.step].body);
        let used = self.called_by(steps.chain([init.expr]).chain(self.formulas(Level::State).map(|it| it.1.expr)));
        self.formulas(Level::State)
            .filter(|(def, it)| !used.contains(def) && it.name != init.name)
            .map(|it| it.1)
            .collect()
    }

    /// Takes each `[]P` and `[][A]_v` among the conjuncts of a definition, and warns of any other `[]` in it.
    fn temporal_rules(&mut self, rules: &mut Vec<Rule>, warnings: &mut Vec<Diagnostic>) {
        for (_, formula) in self.formulas(Level::Temporal).collect::<Vec<_>>() {
            let spec = &self.loaded.model.spec;
            let parts = match &spec[formula.expr].kind {
                ExprKind::Builtin(Builtin::And, parts) => parts.to_vec(),
                _ => [formula.expr].into(),
            };
            let operand = |part: ExprId| match &spec[part].kind {
                ExprKind::Builtin(Builtin::Always, inner) => Some(inner[0]),
                _ => None,
            };
            let mut left = spec.subexpressions(formula.expr).filter_map(operand).count();
            for inner in parts.into_iter().filter_map(operand) {
                let rule = Named { expr: inner, ..formula.clone() };
                match (self.levels.of(spec, inner), &spec[inner].kind) {
                    (Level::Temporal, _) => continue,
                    (_, ExprKind::Builtin(Builtin::Square, args)) if matches!(spec[args[0]].kind, ExprKind::Call(def, _) if spec[def].name.ends_with("Next")) =>
                        {}
                    (Level::Action, _) => rules.push(rules::on_steps(rule)),
                    _ => rules::invariant(spec, rule, 0, rules),
                }
                left -= 1;
            }
            let hint = "if it is a rule, list it under PROPERTY in a .cfg";
            warnings.extend((left > 0).then(|| left_out(&formula, "is not a plain `[]P` or `[][A]_v`", hint)));
        }
    }

    fn routes(&mut self, next: Option<&Named>) -> Fallible<Vec<Route>> {
        if let Some(next) = next {
            let found = routes::find(&self.loaded.model.spec, &self.loaded.sources, &mut self.levels, next);
            let message = format!("`{}` unfolds to more than {ROUTES} parts, or more than {DEPTH} levels", next.name);
            return found.map_or_else(|| fail(next.span, message, "write repeated disjuncts with `\\E`"), Ok);
        }
        let used =
            self.called_by(self.own.iter().filter(|own| own.1 == Level::Action).map(|own| self.spec()[own.0].body));
        let events = self.formulas(Level::Constant).find(|it| it.1.name == EVENTS).map(|it| it.1.expr);
        let Loaded { model: Model { spec, .. }, sources } = &mut *self.loaded;
        let mut builder = Builder { spec, sources, levels: &mut self.levels };
        let direct = |&(def, _): &(DefId, Level)| {
            let spec = &mut *builder.spec;
            let booleans = spec.add_expr_at(ExprKind::Builtin(Builtin::Booleans, [].into()), spec[def].body);
            let dispatches = spec[def].name == DISPATCHER;
            let set = |(at, &param): (usize, &LocalId)| match at {
                0 if dispatches => events,
                _ => (spec[param].name == "ok").then_some(booleans),
            };
            let sets: Vec<_> = spec[def].params.iter().enumerate().map(set).collect();
            builder.direct_route(def, &sets, dispatches || !used.contains(&def))
        };
        Ok(self.own.iter().filter(|own| own.1 == Level::Action).map(direct).collect())
    }

    fn actions(&mut self, routes: &[Route]) -> Vec<Action> {
        let mut by_action: BTreeMap<DefId, Vec<&Route>> = BTreeMap::new();
        routes.iter().for_each(|route| by_action.entry(route.action).or_default().push(route));
        let Loaded { model: Model { spec, .. }, sources } = &mut *self.loaded;
        let mut builder = Builder { spec, sources, levels: &mut self.levels };
        by_action.iter().map(|(&def, routes)| builder.action(def, routes)).collect()
    }
}
