//! The order of the work: settle the variables, seek conflicts, add what `TypeOK` declares, and note every type.

use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;

use ravel_base::{CompactSort, Diagnostic, Meter, Phase, Sources, stack_position};
use ravel_tla_resolve::{Builtin, Def, DefId, DefKind, ExprId, ExprKind, InstanceId, Model, Named};

use super::{Context, Flow, Mode, Pass, Variable};
use crate::lattice::{Lattice, Ty};
use crate::{Seen, Types};

/// The names of an invariant that gives types, in any case.
const DECLARATIONS: [&str; 3] = ["TypeOK", "TypeInvariant", "TypeInv"];

/// How often inference starts again with what it has learnt about open constants.
const RESTARTS: usize = 3;

/// What makes the states.
#[derive(Clone, Copy)]
enum Root {
    Formula(ExprId, Mode),
    Definition(DefId, Mode),
}

pub fn run(model: &Model, sources: &Sources, meter: &Arc<Meter>) -> Types {
    let spec = &model.spec;
    let mut flow = Flow {
        spec,
        sources,
        meter,
        lattice: Lattice::new(),
        scopes: Default::default(),
        calls: Default::default(),
        recursions: Default::default(),
        names: Default::default(),
        variables: Vec::new(),
        has_grown: false,
        pass: Pass::Settle,
        seen: Seen {
            exprs: vec![None; spec.exprs.len()],
            locals: vec![None; spec.locals.len()],
            results: vec![None; spec.defs.len()],
            ..Seen::default()
        },
        learnt: Default::default(),
        is_assuming: false,
        must_fail: false,
        latest: vec![Ty::ANY; spec.exprs.len()],
        givers: vec![None; spec.locals.len()],
        site: None,
        conflicts: Default::default(),
        is_lenient: false,
        depth: 0,
        stack_start: stack_position(),
        stack_bytes: meter.host().stack_bytes(),
        too_deep: None,
        next_poll: 0,
        leased: 0,
        leases: Vec::new(),
        halt: None,
    };
    flow.run_all(model);
    let mut diagnostics: Vec<_> = flow.conflicts.into_values().collect();
    if let Some(expr) = flow.too_deep.filter(|_| flow.halt.is_none()) {
        let span = Some(spec[expr].span).filter(|span| !sources[span.file].built_in);
        let message = "definitions nest too deeply here for their types to be followed";
        let warning = Diagnostic::warning(Phase::Semantic, "types-incomplete", span, message);
        diagnostics.push(warning.hint("what depends on them has the type Any, and is not checked"));
    }
    let variables = flow.variables.iter().map(|variable| variable.ty).collect();
    Types { diagnostics, halt: flow.halt, lattice: flow.lattice, names: flow.names, variables, seen: flow.seen }
}

impl Flow<'_> {
    fn run_all(&mut self, model: &Model) {
        let roots = self.roots(model);
        let is_declaration = |name: &str| DECLARATIONS.iter().any(|it| it.eq_ignore_ascii_case(name));
        let declarations = self.definitions(|def| self.is_root_formula(def) && is_declaration(&def.name));
        for _ in 0..=RESTARTS {
            let learnt = self.learnt.len();
            self.variables = vec![Variable { ty: Ty::NOTHING, history: Vec::new() }; self.spec.variables.len()];
            self.conflicts.clear();
            self.settle_variables(&roots);
            if self.names.0.is_empty() {
                self.name_sets();
            }
            self.pass = Pass::Check;
            self.visit_all(model, &roots);
            self.check_stored_sets();
            // No check evaluates these. Without a behaviour, any definition is worth a look.
            self.is_lenient = true;
            let others = self.definitions(|def| model.behavior.is_none() && self.is_root_formula(def));
            for &def in declarations.iter().chain(&others) {
                self.visit(Root::Definition(def, Mode::Trial));
            }
            self.is_lenient = false;
            if self.learnt.len() == learnt {
                break;
            }
        }
        // A declaration may allow more than ever happens, which would hide conflicts or invent them. So it comes last.
        (self.pass, self.has_grown) = (Pass::Settle, false);
        declarations.iter().for_each(|&def| self.visit(Root::Definition(def, Mode::Declare)));
        if self.has_grown {
            self.settle_variables(&roots);
        }
        self.pass = Pass::Record;
        self.visit_all(model, &roots);
        // Later definitions call earlier ones, and so give their parameters types.
        for def in self.definitions(|def| !def.local).into_iter().rev() {
            self.record_unused(def, Context::top(Mode::Read));
        }
    }

    /// The user's definitions that `keep` accepts.
    fn definitions(&self, keep: impl Fn(&Def) -> bool) -> Vec<DefId> {
        let defs = (0..).map(DefId).zip(&self.spec.defs);
        defs.filter(|(_, def)| !self.is_built_in(def.span) && keep(def)).map(|(id, _)| id).collect()
    }

    /// Whether a configuration could name it.
    fn is_root_formula(&self, def: &Def) -> bool {
        let is_own = self.spec[def.body].instance == InstanceId(0) || !def.name.contains('!');
        is_own && !def.local && def.kind == DefKind::Operator && def.params.len() == def.instance_params as usize
    }

    fn roots(&self, model: &Model) -> Vec<Root> {
        if let Some(behavior) = &model.behavior {
            return vec![Root::Formula(behavior.init.expr, Mode::Init), Root::Formula(behavior.next.expr, Mode::Next)];
        }
        let mut roots = Vec::new();
        for (word, mode) in [("Init", Mode::Init), ("Next", Mode::Next), ("Spec", Mode::Init)] {
            let mut defs = self.definitions(|def| self.is_root_formula(def) && def.name.contains(word));
            if let Some(&exact) = defs.iter().find(|&&def| self.spec[def].name == word) {
                defs = vec![exact];
            }
            roots.extend(defs.into_iter().map(|def| Root::Definition(def, mode)));
        }
        roots
    }

    fn visit(&mut self, root: Root) {
        match root {
            Root::Formula(expr, mode) => {
                self.test(expr, Context::top(mode));
            }
            Root::Definition(def, mode) => {
                self.run_blindly(def, Context::top(mode));
            }
        }
    }

    fn settle_variables(&mut self, roots: &[Root]) {
        self.pass = Pass::Settle;
        self.settle(&mut |this| {
            this.has_grown = false;
            for &root in roots {
                this.calls.forget();
                this.visit(root);
            }
            this.has_grown
        });
    }

    /// All that a check evaluates.
    fn visit_all(&mut self, model: &Model, roots: &[Root]) {
        self.is_assuming = true;
        model.assumptions.iter().for_each(|it| self.visit(Root::Formula(it.expr, Mode::Read)));
        self.is_assuming = false;
        roots.iter().for_each(|&root| self.visit(root));
        let lists: [&[Named]; 8] = [
            &model.invariants,
            &model.initial_properties,
            &model.action_properties,
            &model.temporal_properties,
            &model.constraints,
            &model.action_constraints,
            &model.postconditions,
            &model.possible,
        ];
        let fairness = model.behavior.iter().flat_map(|behavior| &behavior.fairness).copied();
        for expr in lists.into_iter().flatten().map(|formula| formula.expr).chain(fairness) {
            self.visit(Root::Formula(expr, Mode::Read));
        }
        for named in [&model.view, &model.symmetry, &model.alias].into_iter().flatten() {
            self.operand(named.expr, Context::top(Mode::Read));
        }
    }

    /// Finds the constants that are sets of model values, and for values in none of them a definition that lists them.
    fn name_sets(&mut self) {
        let spec = self.spec;
        let is_listed = |def: &Def| matches!(spec[def.body].kind, ExprKind::Builtin(Builtin::Set, _));
        let constants = self.definitions(|def| def.kind == DefKind::Constant && def.params.is_empty());
        let listed = self.definitions(|def| self.is_root_formula(def) && def.params.is_empty() && is_listed(def));
        let mut is_named = vec![false; spec.model_values.len()];
        for def in constants.into_iter().chain(listed).filter(|_| !spec.model_values.is_empty()) {
            let ty = self.run_blindly(def, Context::top(Mode::Read));
            let element = self.lattice.elements(ty).element;
            let values = self.lattice[element].models.clone();
            let is_new = spec[def].kind == DefKind::Constant || values.iter().all(|it| !is_named[it.0 as usize]);
            if is_new && !values.is_empty() && self.lattice.models(values.clone()) == element {
                values.iter().for_each(|value| is_named[value.0 as usize] = true);
                self.names.0.push((def, values));
            }
        }
        self.names.0.compact_sort_by_key(|(_, values)| Reverse(values.len()));
    }
}
