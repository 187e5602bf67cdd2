//! Turns the routes to an action into definitions that take an event's arguments.
//!
//! A step by an event is exactly a step of the next-state relation in which the action has those arguments. Where the
//! relation draws an argument from a set, the set is only tested, so it may be infinite.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::Sources;
use ravel_tla_resolve::{
    Bound, Builtin, Def, DefId, DefKind, ExprId, ExprKind, Level, Levels, Local, LocalId, Pattern, Spec,
};

use super::routes::{Link, Route};
use crate::words::on_one_line;

pub struct Action {
    pub name: String,
    pub parameters: Vec<String>,
    pub offered: bool,
    /// Takes the arguments.
    pub step: DefId,
    /// Takes, for each argument, whether it is known and its value. Gives tuples, among them all that the relation has
    /// for the action and that agree with the known arguments.
    pub domain: DefId,
    pub conditions: Vec<Condition>,
}

/// A conjunct without primes that guards an action.
pub struct Condition {
    /// The name of its definition, or else its text.
    pub rule: String,
    /// Takes the action's arguments.
    pub test: DefId,
    pub reads_arguments: bool,
}

pub struct Builder<'a> {
    pub spec: &'a mut Spec,
    pub sources: &'a Sources,
    pub levels: &'a mut Levels,
}

/// For each local that is passed straight on to the action, the position of that argument.
type Pins = BTreeMap<LocalId, usize>;

impl Builder<'_> {
    /// All routes lead to `def`.
    pub fn action(&mut self, def: DefId, routes: &[&Route]) -> Action {
        let (params, place) = (self.spec[def].params.clone(), self.spec[def].body);
        let values: Vec<_> = params.iter().map(|&param| self.local_like(param)).collect();
        let known: Vec<_> = params.iter().map(|&param| self.local_like(param)).collect();
        let steps = routes.iter().map(|route| self.step(route, &values)).collect();
        let step = self.builtin(Builtin::Or, steps, place);
        let domains = routes.iter().map(|route| self.domain(route, &known, &values)).collect();
        let domain = self.builtin(Builtin::Set, domains, place);
        let domain = self.builtin(Builtin::Flatten, [domain].into(), place);
        let pairs = known.iter().zip(&values).flat_map(|(&known, &value)| [known, value]).collect();
        Action {
            name: self.spec[def].name.clone(),
            parameters: params.iter().map(|&param| self.spec[param].name.clone()).collect(),
            offered: routes.iter().any(|route| route.offered),
            conditions: self.conditions(def, routes),
            step: self.define(def, values, step),
            domain: self.define(def, pairs, domain),
        }
    }

    /// For a policy without a next-state relation: a call whose arguments come from these sets, or from anywhere.
    pub fn direct_route(&mut self, action: DefId, sets: &[Option<ExprId>], offered: bool) -> Route {
        let (params, place) = (self.spec[action].params.clone(), self.spec[action].body);
        let locals: Vec<_> = params.iter().map(|&param| self.local_like(param)).collect();
        let args = locals.iter().map(|&local| self.read(local, place)).collect();
        let bounds = locals.iter().zip(sets).map(|(&local, &set)| Bound { pattern: Pattern::One(local), set });
        let links = if locals.is_empty() { Vec::new() } else { [Link::Exists(bounds.collect())].into() };
        Route { links, action, args, place, offered }
    }

    fn step(&mut self, route: &Route, values: &[LocalId]) -> ExprId {
        let (pins, place) = (self.pins(route), route.place);
        let mut parts = Vec::new();
        for (&arg, &value) in route.args.iter().zip(values) {
            let value = self.read(value, place);
            parts.push(self.builtin(Builtin::Equal, [arg, value].into(), place));
        }
        parts.push(self.spec.add_expr_at(ExprKind::Call(route.action, route.args.clone().into()), place));
        let mut expr = self.builtin(Builtin::And, parts, place);
        for link in route.links.iter().rev() {
            expr = match link {
                Link::Exists(bounds) => {
                    let bounds = self.narrowed(bounds, &pins, |this, at, set| this.only(values[at], set, place));
                    self.spec.add_expr_at(ExprKind::Exists(bounds.into(), expr), place)
                }
                Link::And(before, after) => self.builtin(Builtin::And, [before, &[expr][..], after].concat(), place),
                &Link::When(test, truth) => {
                    let never = self.spec.add_expr_at(ExprKind::Bool(false), place);
                    let (yes, no) = if truth { (expr, never) } else { (never, expr) };
                    self.spec.add_expr_at(ExprKind::If(test, yes, no), place)
                }
                _ => self.scoped(link, expr, place),
            };
        }
        expr
    }

    fn domain(&mut self, route: &Route, known: &[LocalId], values: &[LocalId]) -> ExprId {
        let (pins, place) = (self.pins(route), route.place);
        let tuple = self.builtin(Builtin::Tuple, route.args.clone(), place);
        let mut expr = self.builtin(Builtin::Set, [tuple].into(), place);
        for link in route.links.iter().rev() {
            let Link::Exists(bounds) = link else {
                expr = self.scoped(link, expr, place);
                continue;
            };
            let bounds = self.narrowed(bounds, &pins, |this, at, set| {
                let (known, only) = (this.read(known[at], place), this.only(values[at], set, place));
                let all = set.unwrap_or_else(|| this.builtin(Builtin::Strings, Vec::new(), place));
                this.spec.add_expr_at(ExprKind::If(known, only, all), place)
            });
            let sets = self.spec.add_expr_at(ExprKind::Map(bounds.into(), expr), place);
            expr = self.builtin(Builtin::Flatten, [sets].into(), place);
        }
        expr
    }

    fn pins(&self, route: &Route) -> Pins {
        let bare = |expr: ExprId| match &self.spec[expr].kind {
            ExprKind::Local(local, args) if args.is_empty() => Some(*local),
            _ => None,
        };
        let mut pins: Pins = route.args.iter().enumerate().filter_map(|(at, &arg)| Some((bare(arg)?, at))).collect();
        for link in route.links.iter().rev() {
            let Link::Bind(params, args) = link else { continue };
            for (param, &arg) in params.iter().zip(args) {
                pins.extend(bare(arg).zip(pins.get(param).copied()));
            }
        }
        pins
    }

    fn narrowed(
        &mut self,
        bounds: &[Bound],
        pins: &Pins,
        narrow: impl Fn(&mut Self, usize, Option<ExprId>) -> ExprId,
    ) -> Vec<Bound> {
        let one = |bound: &Bound| match bound.pattern {
            Pattern::One(local) if let Some(&at) = pins.get(&local) => {
                Bound { set: Some(narrow(self, at, bound.set)), ..bound.clone() }
            }
            _ => bound.clone(),
        };
        bounds.iter().map(one).collect()
    }

    /// `{value} \cap set`
    fn only(&mut self, value: LocalId, set: Option<ExprId>, place: ExprId) -> ExprId {
        let value = self.read(value, place);
        let single = self.builtin(Builtin::Set, [value].into(), place);
        set.map_or(single, |set| self.builtin(Builtin::Intersection, [single, set].into(), set))
    }

    /// Puts the names of a link in scope.
    fn scoped(&mut self, link: &Link, expr: ExprId, place: ExprId) -> ExprId {
        match link {
            Link::Let(defs) => self.spec.add_expr_at(ExprKind::Let(defs.clone().into(), expr), place),
            Link::Bind(params, args) if !params.is_empty() => self.spec.bind(params.clone(), expr, args.clone(), place),
            _ => expr,
        }
    }

    fn conditions(&mut self, def: DefId, routes: &[&Route]) -> Vec<Condition> {
        let mut found = Vec::new();
        // What the relation itself demands can be tested by itself only where no names are in scope.
        if let [route] = routes {
            for link in &route.links {
                let Link::And(before, after) = link else { break };
                before.iter().chain(after).for_each(|&part| self.conjuncts(part, &mut Vec::new(), &mut found));
            }
        }
        self.conjuncts(self.spec[def].body, &mut Vec::new(), &mut found);
        let params = self.spec[def].params.clone();
        let condition = |(rule, body): (String, ExprId)| {
            let reads_arguments = self.mentions(body, &params);
            Condition { rule, test: self.define(def, params.clone(), body), reads_arguments }
        };
        found.into_iter().map(condition).collect()
    }

    /// Goes through `/\`, LET and the actions that `expr` calls.
    fn conjuncts(&mut self, expr: ExprId, links: &mut Vec<Link>, found: &mut Vec<(String, ExprId)>) {
        const DEPTH: usize = 8;
        let is_test = self.levels.of(self.spec, expr) <= Level::State;
        let (link, body) = match self.spec[expr].kind.clone() {
            ExprKind::Builtin(Builtin::And, parts) => {
                return parts.iter().for_each(|&part| self.conjuncts(part, links, found));
            }
            ExprKind::Let(defs, body) => (Link::Let(defs.into()), body),
            ExprKind::Call(def, args) if !is_test && links.len() < DEPTH => {
                (Link::Bind(self.spec[def].params.clone(), args.into()), self.spec[def].body)
            }
            kind if is_test => {
                let rule = match kind {
                    ExprKind::Call(def, _) if self.is_named(def) => self.spec[def].name.clone(),
                    _ => on_one_line(self.sources.text(self.spec[expr].span)),
                };
                return found.push((rule, links.iter().rev().fold(expr, |inner, link| self.scoped(link, inner, expr))));
            }
            _ => return,
        };
        links.push(link);
        self.conjuncts(body, links, found);
        links.pop();
    }

    fn is_named(&self, def: DefId) -> bool {
        self.spec[def].kind == DefKind::Operator && !self.sources[self.spec[def].span.file].built_in
    }

    fn mentions(&self, expr: ExprId, locals: &[LocalId]) -> bool {
        let (mut waiting, mut seen) = (Vec::from([expr]), BTreeSet::new());
        while let Some(root) = waiting.pop() {
            for part in self.spec.subexpressions(root) {
                match &self.spec[part].kind {
                    ExprKind::Local(local, _) if locals.contains(local) => return true,
                    ExprKind::Call(def, _) if self.spec[*def].local && seen.insert(*def) => {
                        waiting.push(self.spec[*def].body);
                    }
                    _ => {}
                }
            }
        }
        false
    }

    fn local_like(&mut self, local: LocalId) -> LocalId {
        self.spec.locals.push(Local { primed: false, ..self.spec[local].clone() });
        LocalId(self.spec.locals.len() as u32 - 1)
    }

    fn read(&mut self, local: LocalId, place: ExprId) -> ExprId {
        self.spec.add_expr_at(ExprKind::Local(local, [].into()), place)
    }

    fn builtin(&mut self, op: Builtin, args: Vec<ExprId>, place: ExprId) -> ExprId {
        self.spec.add_expr_at(ExprKind::Builtin(op, args.into()), place)
    }

    fn define(&mut self, like: DefId, params: Vec<LocalId>, body: ExprId) -> DefId {
        let like = self.spec[like].clone();
        self.spec.add_def(Def { kind: DefKind::Hidden, params, instance_params: 0, body, recursive: false, ..like })
    }
}
