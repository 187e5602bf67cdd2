//! From resolved expressions to terms, by the definitions of the language. Calls stay calls.

use alloc::vec;
use alloc::vec::Vec;

use hashbrown::HashMap;
use ravel_tla_resolve::proofs::{Development, Hypothesis, Sequent};
use ravel_tla_resolve::{Bound, Builtin, DefId, DefKind, ExprId, ExprKind, Level, LocalId, Pattern, StringId, Update};

use super::{Logic, Moods, Op, Symbol, Term, Terms};

struct Translator<'a, 't> {
    development: &'a Development,
    terms: &'t mut Terms,
    locals: HashMap<LocalId, Term>,
    /// The definitions of the LETs around, and a function within its own definition.
    lets: HashMap<DefId, Term>,
}

impl<'a> Logic<'a> {
    fn translator(&mut self) -> Translator<'a, '_> {
        Translator {
            development: self.development,
            terms: &mut self.terms,
            locals: HashMap::new(),
            lets: HashMap::new(),
        }
    }

    /// Its free locals become symbols. An ASSUME ... PROVE becomes an implication.
    pub fn translate(&mut self, expr: ExprId) -> Term {
        self.translator().expr(expr)
    }

    /// The body of a definition, as a function of its parameters.
    pub(super) fn translate_definition(&mut self, def: DefId) -> Term {
        self.translator().definition(def)
    }

    pub fn local(&mut self, local: LocalId) -> Term {
        self.translator().local(local)
    }

    pub fn def(&mut self, def: DefId) -> Term {
        self.translator().def(def)
    }
}

impl Translator<'_, '_> {
    fn local(&mut self, local: LocalId) -> Term {
        self.locals.get(&local).copied().unwrap_or_else(|| {
            let level = self.development.new_levels.get(&local).copied().unwrap_or(Level::Constant);
            let shifts = level > Level::Constant && self.development.spec[local].arity > 0;
            self.symbol(Symbol::Local(local), level, shifts)
        })
    }

    fn def(&mut self, def: DefId) -> Term {
        let Development { spec, proofs, def_levels, .. } = self.development;
        if let Some(&term) = self.lets.get(&def) {
            return term;
        }
        if spec[def].local && !proofs.defined.contains(&def) && !proofs.steps.contains(&def) {
            return self.terms.unsupported("a definition outside its LET");
        }
        let shifts = spec[def].params.iter().any(|&param| spec[param].primed);
        self.symbol(Symbol::Def(def), def_levels[def.0 as usize], shifts)
    }

    fn symbol(&mut self, symbol: Symbol, level: Level, shifts: bool) -> Term {
        self.terms.leaf(Op::Symbol(symbol, Moods::of(level) | if shifts { Moods::SHIFTS } else { Moods::NONE }))
    }

    /// Translates `body` with a fresh symbol for each of `locals`, and gives those too.
    fn under(&mut self, locals: &[LocalId], body: impl FnOnce(&mut Self, &[Term]) -> Term) -> (Vec<Term>, Term) {
        let symbols: Vec<_> = locals.iter().map(|_| self.terms.fresh()).collect();
        let body = self.with(locals, &symbols, |own| body(own, &symbols));
        (symbols, body)
    }

    fn with(&mut self, locals: &[LocalId], values: &[Term], body: impl FnOnce(&mut Self) -> Term) -> Term {
        let outer: Vec<_> =
            locals.iter().zip(values).map(|(&local, &value)| self.locals.insert(local, value)).collect();
        let body = body(self);
        for (local, outer) in locals.iter().zip(outer).rev() {
            match outer {
                Some(outer) => self.locals.insert(*local, outer),
                None => self.locals.remove(local),
            };
        }
        body
    }

    fn lambda(&mut self, locals: &[LocalId], body: ExprId) -> Term {
        let (symbols, body) = self.under(locals, |own, _| own.expr(body));
        self.terms.bind_all(&symbols, body)
    }

    fn definition(&mut self, def: DefId) -> Term {
        let definition = &self.development.spec[def];
        if definition.kind != DefKind::Function {
            return self.lambda(&definition.params, definition.body);
        }
        let (params, body) = self.under(&definition.params, |own, params| {
            let itself = own.terms.fresh();
            // Its only parameters are those of its instances, which its own text can only pass on.
            let called = params.iter().fold(itself, |body, _| own.terms.make(Op::Lambda, &[body]));
            own.lets.insert(def, called);
            let body = own.expr(definition.body);
            own.lets.remove(&def);
            if !own.terms.within(&[body]).contains(&itself) {
                return body;
            }
            let equation = own.terms.make(Op::Equal, &[itself, body]);
            own.terms.quantify(Op::Choose, &[itself], equation)
        });
        self.terms.bind_all(&params, body)
    }

    fn all(&mut self, exprs: &[ExprId]) -> Vec<Term> {
        exprs.iter().map(|&expr| self.expr(expr)).collect()
    }

    fn node(&mut self, op: Op, exprs: &[ExprId]) -> Term {
        let args = self.all(exprs);
        self.terms.make(op, &args)
    }

    fn expr(&mut self, expr: ExprId) -> Term {
        let spec = &self.development.spec;
        match &spec[expr].kind {
            &ExprKind::Bool(truth) => self.terms.leaf(Op::Bool(truth)),
            &ExprKind::Int(number) => self.terms.leaf(Op::Int(number)),
            &ExprKind::String(text) => self.terms.leaf(Op::String(text)),
            &ExprKind::Var(var) => self.symbol(Symbol::Variable(var), Level::State, false),
            &ExprKind::Mapped { var, value } => self.node(Op::Mapped(var), &[value]),
            ExprKind::Local(local, args) => {
                let (head, args) = (self.local(*local), self.all(args));
                if args.is_empty() {
                    self.terms.as_lambda(head, spec[*local].arity)
                } else {
                    self.terms.call(head, &args)
                }
            }
            ExprKind::Call(def, args) => self.call(expr, *def, args),
            ExprKind::Builtin(builtin, args) => {
                let args = self.all(args);
                self.builtin(expr, *builtin, &args)
            }
            ExprKind::Lambda(locals, body) => self.lambda(locals, *body),
            ExprKind::Let(defs, body) => self.let_in(defs, *body),
            &ExprKind::If(condition, then, otherwise) => self.node(Op::If, &[condition, then, otherwise]),
            ExprKind::Case { arms, other } => {
                let parts: Vec<_> = arms.iter().flat_map(|&(guard, value)| [guard, value]).chain(*other).collect();
                self.node(Op::Case, &parts)
            }
            ExprKind::Forall(bounds, body) => self.quantifier(Op::Forall, Op::Implies, bounds, *body),
            ExprKind::Exists(bounds, body) => self.quantifier(Op::Exists, Op::And, bounds, *body),
            ExprKind::Choose(bound, body) => self.selection(Op::Choose, bound, *body),
            ExprKind::Filter(bound, body) => self.selection(Op::Filter, bound, *body),
            ExprKind::Map(bounds, body) => self.image(Op::Map, bounds, *body),
            ExprKind::Function(bounds, body) => self.image(Op::Function, bounds, *body),
            ExprKind::Record(fields) => self.record(Op::Record, fields),
            ExprKind::RecordSet(fields) => self.record(Op::RecordSet, fields),
            ExprKind::Except(function, updates) => {
                let function = self.expr(*function);
                updates.iter().fold(function, |function, update| self.update(function, &update.path, update))
            }
            ExprKind::TemporalQuantifier { .. } => self.terms.unsupported(r"`\EE` or `\AA`"),
            ExprKind::Number => self.terms.unsupported("a fraction, or an integer beyond 64 bits"),
            ExprKind::Opaque | ExprKind::ModelValue(_) => match self.development.proofs.sequents.get(&expr) {
                Some(sequent) => self.sequent(sequent),
                None => self.terms.unsupported("a name that stands for no formula"),
            },
        }
    }

    fn call(&mut self, expr: ExprId, def: DefId, args: &[ExprId]) -> Term {
        let spec = &self.development.spec;
        let (head, mut args) = (self.def(def), self.all(args));
        if spec.encloses(spec[expr].instance, spec[spec[def].body].instance) {
            for (arg, _) in args.iter_mut().zip(&spec[def].params).filter(|(_, param)| spec[**param].primed) {
                *arg = self.handed(*arg);
            }
        }
        self.terms.call(head, &args)
    }

    fn handed(&mut self, arg: Term) -> Term {
        let (op, body) = match self.terms.op(arg) {
            Op::Lambda => (Op::Lambda, self.handed(self.terms.args(arg)[0])),
            _ => (Op::Handed, arg),
        };
        self.terms.make(op, &[body])
    }

    fn let_in(&mut self, defs: &[DefId], body: ExprId) -> Term {
        let recursive = self.terms.unsupported("a RECURSIVE operator in a LET");
        let outer = self.lets.clone();
        self.lets.extend(defs.iter().map(|&def| (def, recursive)));
        for &def in defs {
            let term = self.definition(def);
            self.lets.insert(def, term);
        }
        let body = self.expr(body);
        self.lets = outer;
        body
    }

    fn sets(&mut self, bounds: &[Bound]) -> Vec<Option<Term>> {
        let mut sets: Vec<Option<Term>> = Vec::new();
        for (at, bound) in bounds.iter().enumerate() {
            let shared = at > 0 && bounds[at - 1].set == bound.set;
            sets.push(if shared { sets[at - 1] } else { bound.set.map(|set| self.expr(set)) });
        }
        sets
    }

    fn quantifier(&mut self, op: Op, guard: Op, bounds: &[Bound], body: ExprId) -> Term {
        let sets = self.sets(bounds);
        let locals: Vec<_> = bounds.iter().flat_map(|bound| bound.pattern.locals()).copied().collect();
        let (mut symbols, mut body) = self.under(&locals, |own, _| own.expr(body));
        for (bound, set) in bounds.iter().zip(sets).rev() {
            let own = symbols.split_off(symbols.len() - bound.pattern.locals().len());
            if let Some(set) = set {
                let element =
                    if let Pattern::One(_) = bound.pattern { own[0] } else { self.terms.make(Op::Tuple, &own) };
                let member = self.terms.make(Op::In, &[element, set]);
                body = self.terms.make(guard, &[member, body]);
            }
            body = self.terms.quantify(op, &own, body);
        }
        body
    }

    /// CHOOSE, or `{x \in S : P}`.
    fn selection(&mut self, op: Op, bound: &Bound, body: ExprId) -> Term {
        let set = bound.set.map(|set| self.expr(set));
        let (symbols, mut body) = self.under(bound.pattern.locals(), |own, _| own.expr(body));
        let element = if let Pattern::One(_) = bound.pattern { symbols[0] } else { self.terms.fresh() };
        if let Pattern::Tuple(_) = bound.pattern {
            let tuple = self.terms.make(Op::Tuple, &symbols);
            let fits = self.terms.make(Op::Equal, &[element, tuple]);
            body = self.terms.make(Op::And, &[fits, body]);
            body = self.terms.quantify(Op::Exists, &symbols, body);
        }
        if let (Op::Filter, Some(set)) = (op, set) {
            let test = self.terms.bind(element, body);
            return self.terms.make(op, &[set, test]);
        }
        if let Some(set) = set {
            let member = self.terms.make(Op::In, &[element, set]);
            body = self.terms.make(Op::And, &[member, body]);
        }
        self.terms.quantify(Op::Choose, &[element], body)
    }

    fn components(&mut self, tuple: Term, count: usize) -> Vec<Term> {
        let component = |index| {
            let index = self.terms.leaf(Op::Int(index));
            self.terms.make(Op::Apply, &[tuple, index])
        };
        (1..=count as i64).map(component).collect()
    }

    /// `{e : x \in S, y \in T}`, or `[x \in S, y \in T |-> e]`.
    fn image(&mut self, op: Op, bounds: &[Bound], body: ExprId) -> Term {
        let mut sets: Vec<_> = self.sets(bounds).into_iter().flatten().collect();
        let joined = op == Op::Function && bounds.len() > 1;
        let symbols: Vec<_> = (0..if joined { 1 } else { bounds.len() }).map(|_| self.terms.fresh()).collect();
        let elements = if joined { self.components(symbols[0], bounds.len()) } else { symbols.clone() };
        let mut values = Vec::new();
        for (bound, element) in bounds.iter().zip(elements) {
            match &bound.pattern {
                Pattern::One(_) => values.push(element),
                Pattern::Tuple(locals) => values.extend(self.matched(element, locals.len())),
            }
        }
        let locals: Vec<_> = bounds.iter().flat_map(|bound| bound.pattern.locals()).copied().collect();
        let body = self.with(&locals, &values, |own| own.expr(body));
        if joined {
            sets = vec![self.terms.make(Op::Product, &sets)];
        }
        sets.push(self.terms.bind_all(&symbols, body));
        self.terms.make(op, &sets)
    }

    /// What `<<x, y>>` takes from an element. If that is no such tuple, the language leaves it to CHOOSE.
    fn matched(&mut self, element: Term, count: usize) -> Vec<Term> {
        let components = self.components(element, count);
        let tuple = self.terms.make(Op::Tuple, &components);
        let fits = self.terms.make(Op::Equal, &[element, tuple]);
        let (any, never) = (self.terms.fresh(), self.terms.leaf(Op::Bool(false)));
        let unspecified = self.terms.quantify(Op::Choose, &[any], never);
        components.into_iter().map(|component| self.terms.make(Op::If, &[fits, component, unspecified])).collect()
    }

    fn record(&mut self, op: Op, fields: &[(StringId, ExprId)]) -> Term {
        let mut fields = fields.to_vec();
        fields.sort_unstable();
        let field = |&(name, value)| [self.terms.leaf(Op::String(name)), self.expr(value)];
        let args: Vec<_> = fields.iter().flat_map(field).collect();
        self.terms.make(op, &args)
    }

    fn update(&mut self, old: Term, path: &[ExprId], update: &Update) -> Term {
        let mut steps = Vec::new();
        let at = path.iter().fold(old, |function, &key| {
            let key = self.expr(key);
            steps.push((function, key));
            self.terms.make(Op::Apply, &[function, key])
        });
        let value = self.with(&[update.at], &[at], |own| own.expr(update.value));
        steps
            .into_iter()
            .rev()
            .fold(value, |value, (function, key)| self.terms.make(Op::Except, &[function, key, value]))
    }

    fn sequent(&mut self, sequent: &Sequent) -> Term {
        let Development { spec, new_levels, .. } = self.development;
        let new =
            |hypothesis: &Hypothesis| if let &Hypothesis::New(local, _) = hypothesis { Some(local) } else { None };
        let locals: Vec<_> = sequent.hypotheses.iter().filter_map(new).collect();
        if sequent.boxed || locals.iter().any(|local| new_levels.get(local) != Some(&Level::Constant)) {
            return self.terms.unsupported("an ASSUME ... PROVE that is boxed, or has a NEW that is no constant");
        }
        let (symbols, body) = self.under(&locals, |own, _| {
            let goal = own.expr(sequent.goal);
            sequent.hypotheses.iter().rev().fold(goal, |body, hypothesis| own.assuming(*hypothesis, body))
        });
        // Operators come first, where they can be instantiated.
        let operators = locals.iter().zip(symbols).filter(|(local, _)| spec[**local].arity > 0);
        operators
            .rev()
            .fold(body, |body, (local, symbol)| self.terms.quantify(Op::Schema(spec[*local].arity), &[symbol], body))
    }

    fn assuming(&mut self, hypothesis: Hypothesis, mut body: Term) -> Term {
        match hypothesis {
            Hypothesis::Fact(fact) => {
                let fact = self.expr(fact);
                self.terms.make(Op::Implies, &[fact, body])
            }
            Hypothesis::New(local, _) if self.development.spec[local].arity > 0 => body,
            Hypothesis::New(local, set) => {
                let symbol = self.local(local);
                if let Some(set) = set.map(|set| self.expr(set)) {
                    let member = self.terms.make(Op::In, &[symbol, set]);
                    body = self.terms.make(Op::Implies, &[member, body]);
                }
                self.terms.quantify(Op::Forall, &[symbol], body)
            }
        }
    }

    fn builtin(&mut self, expr: ExprId, builtin: Builtin, args: &[Term]) -> Term {
        super::operators::apply(self.terms, builtin, args, self.development.spec[expr].instance)
    }
}
