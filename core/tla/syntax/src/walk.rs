//! Edits every span and every expression of a tree.

use ravel_base::Span;

use crate::ast::{
    Access, AssumeProve, Bound, Declaration, Definition, DefinitionKind, Expr, ExprKind, Fact, Facts, Hypothesis,
    Instance, Name, Proof, ProofKind, Selector, Step, StepKind, Unit, UnitKind,
};

pub struct Walker<'a> {
    pub span: &'a mut dyn FnMut(&mut Span),
    /// Sees each expression after its parts.
    pub expr: &'a mut dyn FnMut(&mut Expr),
}

impl Walker<'_> {
    pub fn unit(&mut self, unit: &mut Unit) {
        (self.span)(&mut unit.span);
        match &mut unit.kind {
            UnitKind::Constants(list) | UnitKind::Recursive(list) => self.declarations(list),
            UnitKind::Variables(names) => self.names(names),
            UnitKind::Definition(definition) => self.definition(definition),
            UnitKind::Instance { instance, .. } => self.instance(instance),
            UnitKind::Assumption { name, body, .. } => {
                self.names(name);
                self.expr(body);
            }
            UnitKind::Theorem { name, body, proof } => {
                self.names(name);
                self.expr(body);
                proof.iter_mut().for_each(|proof| self.proof(proof));
            }
            UnitKind::Use(facts) | UnitKind::Hide(facts) => self.facts(facts),
            UnitKind::Module(module) => {
                (self.span)(&mut module.span);
                self.names(module.extends.iter_mut().chain([&mut module.name]));
                self.units(&mut module.units);
            }
        }
    }

    pub fn definition(&mut self, definition: &mut Definition) {
        self.names([&mut definition.name]);
        match &mut definition.kind {
            DefinitionKind::Operator { params, body } => {
                self.declarations(params);
                self.expr(body);
            }
            DefinitionKind::Function { bounds, body } => self.binder(bounds, body),
            DefinitionKind::Instance { params, instance } => {
                self.declarations(params);
                self.instance(instance);
            }
        }
    }

    pub fn expr(&mut self, expr: &mut Expr) {
        (self.span)(&mut expr.span);
        match &mut expr.kind {
            ExprKind::Int(_) | ExprKind::Number | ExprKind::String(_) | ExprKind::At | ExprKind::Error => {}
            ExprKind::Apply(name, arguments) => {
                self.names([name]);
                self.exprs(arguments);
            }
            ExprKind::Path(selectors) => selectors.iter_mut().for_each(|selector| self.selector(selector)),
            ExprKind::Junction { items, .. }
            | ExprKind::Product(items)
            | ExprKind::Tuple(items)
            | ExprKind::Set(items) => self.exprs(items),
            ExprKind::Index(function, arguments) => {
                self.expr(function);
                self.exprs(arguments);
            }
            ExprKind::Field(record, name) => {
                self.expr(record);
                self.names([name]);
            }
            ExprKind::Filter(bound, body) | ExprKind::Choose(bound, body) => {
                self.binder(core::slice::from_mut(bound), body);
            }
            ExprKind::Map(bounds, body) | ExprKind::Function(bounds, body) | ExprKind::Quantified(_, bounds, body) => {
                self.binder(bounds, body);
            }
            ExprKind::FunctionSet(a, b)
            | ExprKind::Action { action: a, subscript: b, .. }
            | ExprKind::Fairness { subscript: a, action: b, .. } => self.exprs([&mut **a, b]),
            ExprKind::Record(fields) | ExprKind::RecordSet(fields) => self.pairs(fields),
            ExprKind::Except(function, updates) => {
                self.expr(function);
                for update in updates {
                    (self.span)(&mut update.span);
                    update.path.iter_mut().for_each(|access| self.access(access));
                    self.expr(&mut update.value);
                }
            }
            ExprKind::If(test, then, otherwise) => self.exprs([&mut **test, then, otherwise]),
            ExprKind::Case { arms, other } => {
                arms.iter_mut().for_each(|(guard, value)| self.exprs([guard, value]));
                self.exprs(other.as_deref_mut());
            }
            ExprKind::Let(units, body) => {
                self.units(units);
                self.expr(body);
            }
            ExprKind::Lambda(names, body) => {
                self.names(names);
                self.expr(body);
            }
            ExprKind::Label(label) => {
                self.names(label.params.iter_mut().chain([&mut label.name]));
                self.expr(&mut label.body);
            }
            ExprKind::AssumeProve(sequent) => self.sequent(sequent),
        }
        (self.expr)(expr);
    }

    fn units(&mut self, units: &mut [Unit]) {
        units.iter_mut().for_each(|unit| self.unit(unit));
    }

    fn exprs<'e>(&mut self, exprs: impl IntoIterator<Item = &'e mut Expr>) {
        exprs.into_iter().for_each(|expr| self.expr(expr));
    }

    fn names<'n>(&mut self, names: impl IntoIterator<Item = &'n mut Name>) {
        names.into_iter().for_each(|name| (self.span)(&mut name.span));
    }

    fn declarations(&mut self, list: &mut [Declaration]) {
        self.names(list.iter_mut().map(|declaration| &mut declaration.name));
    }

    fn pairs(&mut self, pairs: &mut [(Name, Expr)]) {
        for (name, value) in pairs {
            self.names([name]);
            self.expr(value);
        }
    }

    fn bounds(&mut self, bounds: &mut [Bound]) {
        for bound in bounds {
            self.names(&mut bound.names);
            self.exprs(&mut bound.set);
        }
    }

    fn binder(&mut self, bounds: &mut [Bound], body: &mut Expr) {
        self.bounds(bounds);
        self.expr(body);
    }

    fn instance(&mut self, instance: &mut Instance) {
        (self.span)(&mut instance.span);
        self.names([&mut instance.module]);
        self.pairs(&mut instance.substitutions);
    }

    fn access(&mut self, access: &mut Access) {
        match access {
            Access::Index(arguments, span) => {
                (self.span)(span);
                self.exprs(arguments);
            }
            Access::Field(name) => self.names([name]),
        }
    }

    fn selector(&mut self, selector: &mut Selector) {
        match selector {
            Selector::Name(Name { span, .. }, arguments) | Selector::Arguments(arguments, span) => {
                (self.span)(span);
                self.exprs(arguments);
            }
            Selector::Position(_, span)
            | Selector::Left(span)
            | Selector::Right(span)
            | Selector::Colon(span)
            | Selector::At(span) => (self.span)(span),
        }
    }

    fn sequent(&mut self, sequent: &mut AssumeProve) {
        for hypothesis in &mut sequent.assumptions {
            match hypothesis {
                Hypothesis::Fact(fact) => self.expr(fact),
                Hypothesis::New { declaration, set, .. } => {
                    self.names([&mut declaration.name]);
                    self.exprs(set);
                }
            }
        }
        self.expr(&mut sequent.goal);
    }

    fn facts(&mut self, facts: &mut Facts) {
        for fact in facts.facts.iter_mut().chain(&mut facts.definitions) {
            match fact {
                Fact::Expr(expr) => self.expr(expr),
                Fact::Module(name) => self.names([name]),
            }
        }
    }

    fn proof(&mut self, proof: &mut Proof) {
        (self.span)(&mut proof.span);
        match &mut proof.kind {
            ProofKind::Obvious | ProofKind::Omitted => {}
            ProofKind::By(facts) => self.facts(facts),
            ProofKind::Steps(steps) => steps.iter_mut().for_each(|step| self.step(step)),
        }
    }

    fn step(&mut self, step: &mut Step) {
        (self.span)(&mut step.span);
        self.names(&mut step.name);
        match &mut step.kind {
            StepKind::Assert(it) | StepKind::Suffices(it) | StepKind::Case(it) | StepKind::Have(it) => self.expr(it),
            StepKind::Take(bounds) => self.bounds(bounds),
            StepKind::Witness(values) => self.exprs(values),
            StepKind::Pick(bounds, body) => self.binder(bounds, body),
            StepKind::Use(facts) | StepKind::Hide(facts) => self.facts(facts),
            StepKind::Define(units) => self.units(units),
            StepKind::Instance(instance) => self.instance(instance),
            StepKind::Qed => {}
        }
        step.proof.iter_mut().for_each(|proof| self.proof(proof));
    }
}
