//! Takes SPECIFICATION and PROPERTY apart into their conjuncts, as TLC does.

use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use ravel_base::Span;

use super::unfold::Part;
use super::{Configurer, error, warning};
use crate::levels::Levels;
use crate::{Behavior, Builtin, DefKind, Expr, ExprId, ExprKind, Level, Named, limits, walk};

/// A formula that cannot be split further.
struct Conjunct {
    part: Part,
    level: Level,
    title: Title,
}

/// The expression after which TLC names a conjunct.
#[derive(Clone, Copy)]
enum Title {
    /// The call of the definition whose whole body it is, or else the conjunct as it is written.
    Nearest(ExprId),
    /// TLC does not look into a call with arguments that stands in an instance, so nothing inside changes the name.
    Final(ExprId),
}

impl Title {
    fn expr(self) -> ExprId {
        let (Title::Nearest(expr) | Title::Final(expr)) = self;
        expr
    }

    fn moved_to(self, expr: ExprId) -> Self {
        if let Title::Nearest(_) = self { Title::Nearest(expr) } else { self }
    }
}

impl Configurer<'_, '_> {
    /// Counts a step of unfolding against the limits.
    fn afford(&mut self, part: &Part, depth: usize) -> Option<()> {
        let within = self.spent <= limits::FORMULA_SIZE;
        self.spent += 1 + part.depth();
        if depth > limits::FORMULA_DEPTH {
            self.spent = self.spent.max(limits::FORMULA_SIZE + 1);
        }
        if within && self.spent > limits::FORMULA_SIZE {
            let (size, depth) = (limits::FORMULA_SIZE, limits::FORMULA_DEPTH);
            let message =
                format!("this temporal formula unfolds to more than {size} parts, or more than {depth} levels");
            let error = error("formula-too-large", self.resolver.spec[part.expr].span, message);
            self.resolver.report(error.hint("write repeated conjuncts with `\\A`"));
        }
        (self.spent <= limits::FORMULA_SIZE).then_some(())
    }

    fn level(&mut self, part: &Part, levels: &mut Levels) -> Level {
        // The closed form is needed only for this question.
        let spec = &mut self.resolver.spec;
        let (exprs, defs) = (spec.exprs.len(), spec.defs.len());
        let closed = part.close(spec);
        let level = levels.of(spec, closed);
        spec.exprs.truncate(exprs);
        spec.defs.truncate(defs);
        levels.forget_from(defs);
        level
    }

    /// The conjuncts of a formula, in order. Only temporal formulas are split.
    fn conjuncts(&mut self, formula: ExprId, levels: &mut Levels) -> Vec<Conjunct> {
        let (mut found, mut waiting) = (Vec::new(), vec![(Part::new(formula), Title::Nearest(formula), 0)]);
        while let Some((part, mut title, depth)) = waiting.pop() {
            if self.afford(&part, depth).is_none() {
                break;
            }
            let level = self.level(&part, levels);
            let inner = match self.resolver.spec[part.expr].kind.clone() {
                _ if level < Level::Temporal => Vec::new(),
                ExprKind::Builtin(Builtin::And, items) => {
                    items.iter().map(|&item| (part.operand(item), title.moved_to(item))).collect()
                }
                // A set that depends on variables means the one in the first state, so it cannot move under `[]`.
                ExprKind::Forall(bounds, body)
                    if bounds.iter().all(|bound| bound.set.is_some())
                        && walk::sets(&bounds)
                            .into_iter()
                            .all(|set| self.level(&part.operand(set), levels) == Level::Constant) =>
                {
                    vec![(part.for_all(&bounds, body), title.moved_to(body))]
                }
                _ => {
                    title = self.through(title, part.expr, formula);
                    part.unfold(&self.resolver.spec).map(|inner| (inner, title)).into_iter().collect()
                }
            };
            if inner.is_empty() {
                found.push(Conjunct { part, level, title });
            }
            waiting.extend(inner.into_iter().rev().map(|(part, title)| (part, title, depth + 1)));
        }
        found
    }

    fn is_named_call(&self, expr: ExprId) -> bool {
        let spec = &self.resolver.spec;
        let ExprKind::Call(def, _) = spec[expr].kind else { return false };
        spec[def].kind != DefKind::Hidden && !self.resolver.sources[spec[def].span.file].built_in
    }

    /// What TLC calls a conjunct: a definition by its name where it is used, and anything else by its place.
    fn title(&self, expr: ExprId) -> (String, Span) {
        let (spec, sources) = (&self.resolver.spec, self.resolver.sources);
        let span = spec[expr].span;
        if let (&ExprKind::Call(def, _), true) = (&spec[expr].kind, self.is_named_call(expr)) {
            // The text around a call in an instance does not write the instance's own name.
            let written = sources.text(span).matches('!').count() + 1;
            let parts: Vec<_> = spec[def].name.split('!').collect();
            let skipped = if span == spec[def].span { 0 } else { parts.len().saturating_sub(written) };
            return (parts[skipped..].join("!"), spec[def].span);
        }
        let (start, end) = (sources.position(span), sources[span.file].position(span.end));
        let mut modules = self.resolver.modules.list.iter().map(|module| &module.tree);
        let module = modules.find(|it| it.span.file == span.file && (it.span.start..it.span.end).contains(&span.start));
        let module = module.map_or(&self.model.name, |module| &module.name.text);
        let place = format!(
            "line {}, col {} to line {}, col {}",
            start.line,
            start.column,
            end.line,
            end.column.saturating_sub(1)
        );
        (format!("{place} of module {module}"), span)
    }

    fn closed(&mut self, part: &Part, title: ExprId) -> Named {
        let (name, span) = self.title(title);
        Named { name, span, expr: part.close(&mut self.resolver.spec) }
    }

    /// The last definition that `part` leads to through nothing but other definitions.
    fn innermost_name(&mut self, part: &Part, mut title: Title) -> ExprId {
        let mut inner = Some(part.clone());
        for _ in 0..limits::FORMULA_DEPTH {
            let Some(part) = inner else { break };
            title = self.through(title, part.expr, title.expr());
            inner = part.unfold(&self.resolver.spec);
        }
        title.expr()
    }

    /// The title after a step into `expr`, which is `whole` if TLC would not take that step.
    fn through(&self, title: Title, expr: ExprId, whole: ExprId) -> Title {
        let Expr { kind, instance, .. } = &self.resolver.spec[expr];
        match (title, kind) {
            (Title::Nearest(_), ExprKind::Call(..)) if self.is_named_call(expr) => {
                if instance.0 > 0 && self.has_arguments(expr) { Title::Final(whole) } else { Title::Nearest(expr) }
            }
            _ => title,
        }
    }

    fn has_arguments(&self, call: ExprId) -> bool {
        let spec = &self.resolver.spec;
        matches!(&spec[call].kind, ExprKind::Call(def, args) if args.len() > spec[*def].instance_params as usize)
    }

    /// The operand of `[]`.
    fn always(&self, part: &Part) -> Option<Part> {
        match &self.resolver.spec[part.expr].kind {
            ExprKind::Builtin(Builtin::Always, args) => Some(part.operand(args[0])),
            _ => None,
        }
    }

    /// The `[A]_v` that `part` is, or that it names.
    fn square(&self, part: &Part) -> Option<(Part, ExprId, ExprId)> {
        let spec = &self.resolver.spec;
        let mut forms =
            core::iter::successors(Some(part.clone()), |part| part.unfold(spec)).take(limits::FORMULA_DEPTH);
        forms.find_map(|part| match &spec[part.expr].kind {
            ExprKind::Builtin(Builtin::Square, args) => Some((part, args[0], args[1])),
            _ => None,
        })
    }

    pub(super) fn property(&mut self, property: &Named, levels: &mut Levels) {
        let conjuncts = self.conjuncts(property.expr, levels);
        if let [Conjunct { level: Level::State, .. }] = conjuncts[..] {
            let message =
                format!("`{}` has no temporal operator, so it speaks of the initial states only", property.name);
            let hint = "to check it in every state, list it under INVARIANT";
            self.resolver.report(warning("property-is-state-predicate", property.span, message).hint(hint));
        }
        for Conjunct { part, level, title } in conjuncts {
            match (level, self.always(&part)) {
                (Level::Constant | Level::State, _) => {
                    let title = self.innermost_name(&part, title);
                    let named = self.closed(&part, title);
                    self.model.initial_properties.push(named);
                }
                (Level::Action, _) => {
                    let message = format!(
                        "the property `{}` is an action, which is true or false of one step only",
                        property.name
                    );
                    let error = error("wrong-formula-level", self.resolver.spec[part.expr].span, message);
                    self.resolver
                        .report(error.hint("write `[][A]_vars` for every step, or `<><<A>>_vars` for some step"));
                }
                (_, Some(operand)) if self.square(&operand).is_some() => {
                    let named = self.closed(&operand, title.expr());
                    self.model.action_properties.push(named);
                }
                (_, Some(operand)) if self.level(&operand, levels) <= Level::State => {
                    let is_name = self.is_named_call(operand.expr) && !self.has_arguments(operand.expr);
                    let named =
                        self.closed(&operand, if is_name { title.moved_to(operand.expr) } else { title }.expr());
                    self.model.invariants.push(named);
                }
                _ => {
                    let expr = part.close(&mut self.resolver.spec);
                    self.model.temporal_properties.push(Named { expr, ..property.clone() });
                }
            }
        }
    }

    pub(super) fn specification(&mut self, specification: &Named, levels: &mut Levels) -> Option<Behavior> {
        let (mut inits, mut next, mut fairness) = (Vec::new(), None, Vec::new());
        for Conjunct { part, level, .. } in self.conjuncts(specification.expr, levels) {
            let square = self.always(&part).and_then(|operand| self.square(&operand));
            let (problem, hint) = match (level, square) {
                (Level::Constant | Level::State, _) => {
                    inits.push(self.step(&part, "Init"));
                    continue;
                }
                (Level::Action, _) => ("is an action", "write `[][A]_vars`"),
                (_, Some((square, action, subscript))) if next.is_none() && !square.is_quantified() => {
                    self.check_subscript(square.operand(subscript));
                    next = Some(self.step(&square.operand(action), "Next"));
                    continue;
                }
                (_, Some(_)) => (
                    "is a further or quantified `[][A]_v`",
                    "combine the actions into one, and write `[][Next]_vars` once",
                ),
                _ if matches!(self.resolver.spec[part.expr].kind, ExprKind::TemporalQuantifier { .. }) => {
                    ("has a temporal quantifier", "declare the hidden variables, and name the inner formula")
                }
                _ if self.restricts(&part, true, 0, levels) => (
                    "restricts the steps in a way that is neither `[][Next]_vars` nor fairness",
                    "state it in Init and Next, or list it under CONSTRAINT",
                ),
                _ => {
                    fairness.push(part.close(&mut self.resolver.spec));
                    continue;
                }
            };
            let message = format!("this conjunct of the SPECIFICATION `{}` {problem}", specification.name);
            self.resolver
                .report(error("unsupported-specification", self.resolver.spec[part.expr].span, message).hint(hint));
        }
        self.resolver.ok()?;
        if inits.is_empty() && self.has_only_assumptions() {
            return None;
        }
        let missing = if inits.is_empty() { "initial predicate" } else { "conjunct `[][Next]_vars`" };
        let (Some(init), Some(next)) = (self.conjoin(inits), next) else {
            let error = error(
                "incomplete-behavior",
                specification.span,
                format!("the SPECIFICATION `{}` has no {missing}", specification.name),
            );
            self.resolver.report(error.hint("write it as `Init /\\ [][Next]_vars`"));
            return None;
        };
        Some(Behavior { init, next, fairness })
    }

    /// An initial predicate or the next-state action, under its own name if it has one.
    fn step(&mut self, part: &Part, fallback: &str) -> Named {
        let named = self.closed(part, part.expr);
        if self.is_named_call(part.expr) { named } else { Named { name: fallback.into(), ..named } }
    }

    fn conjoin(&mut self, mut inits: Vec<Named>) -> Option<Named> {
        if inits.len() < 2 {
            return inits.pop();
        }
        let all = ExprKind::Builtin(Builtin::And, inits.iter().map(|init| init.expr).collect());
        Some(Named { name: "Init".into(), span: inits[0].span, expr: self.resolver.node(all, inits[0].span) })
    }

    /// Whether a finite behaviour can already break the formula, or its negation if `positive` is false. A search that
    /// took such a formula for fairness would explore behaviours that the spec does not have.
    fn restricts(&mut self, part: &Part, positive: bool, depth: usize, levels: &mut Levels) -> bool {
        if self.afford(part, depth).is_none() {
            return false;
        }
        let kind = self.resolver.spec[part.expr].kind.clone();
        if self.level(part, levels) < Level::Temporal {
            return !matches!(kind, ExprKind::Bool(value) if value == positive);
        }
        // The operands with their signs, and whether all of them have to hold.
        let (operands, conjunctive): (Vec<(ExprId, bool)>, bool) = match &kind {
            ExprKind::Builtin(builtin, args) => match builtin {
                Builtin::And | Builtin::Or => {
                    (args.iter().map(|&arg| (arg, positive)).collect(), (*builtin == Builtin::And) == positive)
                }
                Builtin::Not => (vec![(args[0], !positive)], true),
                Builtin::Implies => (vec![(args[0], !positive), (args[1], positive)], !positive),
                Builtin::Equivalent => (args.iter().flat_map(|&arg| [(arg, true), (arg, false)]).collect(), true),
                Builtin::Always | Builtin::Eventually if (*builtin == Builtin::Always) == positive => {
                    (vec![(args[0], positive)], true)
                }
                _ => return *builtin == Builtin::WhilePlus,
            },
            ExprKind::If(_, then, otherwise) => (vec![(*then, positive), (*otherwise, positive)], true),
            ExprKind::Case { arms, other } => {
                (arms.iter().map(|arm| arm.1).chain(*other).map(|it| (it, positive)).collect(), true)
            }
            ExprKind::Forall(_, body) | ExprKind::Exists(_, body) => (vec![(*body, positive)], true),
            ExprKind::TemporalQuantifier { .. } => return true,
            _ => match part.unfold(&self.resolver.spec) {
                Some(inner) => return self.restricts(&inner, positive, depth + 1, levels),
                None => return true,
            },
        };
        let mut answers =
            operands.into_iter().map(|(operand, sign)| self.restricts(&part.operand(operand), sign, depth + 1, levels));
        if conjunctive { answers.any(|restricts| restricts) } else { answers.all(|restricts| restricts) }
    }

    /// Warns of variables that `[][Next]_v` lets change freely, which the search does not.
    fn check_subscript(&mut self, subscript: Part) {
        let span = self.resolver.spec[subscript.expr].span;
        let mut covered = vec![false; self.resolver.spec.variables.len()];
        let mut waiting = vec![(subscript, 0)];
        while let Some((part, depth)) = waiting.pop() {
            if self.afford(&part, depth).is_none() {
                return;
            }
            match &self.resolver.spec[part.expr].kind {
                ExprKind::Var(var) => covered[var.0 as usize] = true,
                ExprKind::Builtin(Builtin::Tuple | Builtin::Concat, _)
                | ExprKind::Record(_)
                | ExprKind::Mapped { .. } => {
                    self.resolver.spec[part.expr]
                        .kind
                        .for_each_child(|child| waiting.push((part.operand(child), depth + 1)));
                }
                _ => waiting.extend(part.unfold(&self.resolver.spec).map(|inner| (inner, depth + 1))),
            }
        }
        let variables = self.resolver.spec.variables.iter().zip(covered);
        let omitted: Vec<_> = variables.filter(|(_, covered)| !covered).map(|(variable, _)| &*variable.name).collect();
        if !omitted.is_empty() {
            let message = format!(
                "this subscript leaves out {}, so the spec allows steps that are not checked",
                omitted.join(", ")
            );
            self.resolver
                .report(warning("incomplete-subscript", span, message).hint("list every variable in the subscript"));
        }
    }
}
