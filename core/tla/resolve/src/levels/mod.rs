//! Level checking. Each definition is summarised once, callees first: its own level, and what it does with each local.

mod check;

use alloc::vec;
use alloc::vec::Vec;

use ravel_base::CompactSort;

use hashbrown::HashMap;

use crate::{Builtin, DefId, DefKind, ExprId, ExprKind, Level, LocalId, Spec, graph, walk};

pub use check::{Demand, Obligations, Reason, check, describe};

/// What an expression does with a local that it does not bind.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Use {
    local: LocalId,
    /// Whether the local's level counts towards the expression's.
    counts: bool,
    /// The highest level that the local may have.
    most: Level,
    primed: bool,
    /// Whether it is handed to an operator parameter, which may prime it.
    handed: bool,
}

/// A position that leaves its operand's level as it is.
const fn plain(most: Level) -> Use {
    Use { local: LocalId(0), counts: true, most, primed: false, handed: false }
}

/// A position whose operand is evaluated in other states.
const fn shifted(most: Level) -> Use {
    Use { counts: false, primed: true, ..plain(most) }
}

/// An argument of an operator parameter. Whether it fits shows only where an operator is passed for that parameter.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Handover {
    operator: LocalId,
    index: usize,
    level: Level,
    /// A local whose level counts towards the argument's.
    from: Option<LocalId>,
}

#[derive(Clone, PartialEq, Eq)]
struct Summary {
    level: Level,
    /// Sorted by local, one for each.
    uses: Vec<Use>,
    handovers: Vec<Handover>,
}

impl Summary {
    const EMPTY: Self = Self { level: Level::Constant, uses: Vec::new(), handovers: Vec::new() };

    fn of(&self, local: LocalId) -> Option<Use> {
        self.uses.binary_search_by_key(&local, |it| it.local).ok().map(|at| self.uses[at])
    }
}

pub struct Levels {
    summaries: Vec<Summary>,
    local_levels: HashMap<LocalId, Level>,
    /// The uses in the expressions that are being visited, innermost last.
    uses: Vec<Use>,
    handovers: Vec<Handover>,
    /// The use of each parameter of a LAMBDA.
    lambda_params: HashMap<LocalId, Use>,
    /// The use of each `@` that may be primed.
    ats: Vec<Use>,
    recursive: Vec<DefId>,
    errors: Vec<Fault>,
}

/// An error, kept small until it is reported.
#[derive(Clone, Copy)]
enum Fault {
    Operand { parent: ExprId, operand: ExprId, found: Level, most: Level },
    Operator { operator: ExprId, found: Level },
    BareAction { parent: ExprId, operand: ExprId },
}

/// The level that the operator has by itself, and what it does with the operand at `index`.
fn position(builtin: Builtin, index: usize) -> (Level, Use) {
    use Builtin::*;
    let subscripted = shifted(if index == 0 { Level::Action } else { Level::State });
    match builtin {
        Prime | Unchanged => (Level::Action, shifted(Level::State)),
        Enabled => (Level::State, shifted(Level::Action)),
        Compose => (Level::Action, shifted(Level::Action)),
        Square | Angle => (Level::Action, subscripted),
        WeakFairness | StrongFairness => (Level::Temporal, subscripted),
        Always | Eventually | LeadsTo | WhilePlus => (Level::Temporal, shifted(Level::Temporal)),
        // In the standard modules these ignore an argument, and so put no bound on it.
        And | Or | Not | Implies | Equivalent | Print | Assert | Eval | Native(crate::Native::TlcSet) => {
            (Level::Constant, plain(Level::Temporal))
        }
        // It applies its test to `s[i]`, which the test may prime.
        SelectSeq if index == 0 => (Level::Constant, Use { handed: true, ..plain(Level::Action) }),
        _ => (Level::Constant, plain(Level::Action)),
    }
}

impl Levels {
    pub fn new(spec: &Spec, local_levels: HashMap<LocalId, Level>) -> Self {
        let summaries = vec![Summary::EMPTY; spec.defs.len()];
        let mut levels = Self {
            summaries,
            local_levels,
            uses: Vec::new(),
            handovers: Vec::new(),
            lambda_params: HashMap::new(),
            ats: Vec::new(),
            recursive: Vec::new(),
            errors: Vec::new(),
        };
        for component in graph::components(spec) {
            let errors = levels.errors.len();
            // Summaries only grow, so this ends. What the last round finds is what counts.
            while component.defs.iter().rev().fold(false, |changed, &def| levels.summarise(spec, def) | changed)
                && component.recursive
            {
                levels.errors.truncate(errors);
            }
            if component.recursive {
                levels.recursive.extend(component.defs);
            }
        }
        levels
    }

    /// The level of an expression whose locals are constant. It may call definitions that are newer than `self`.
    pub fn of(&mut self, spec: &Spec, expr: ExprId) -> Level {
        for def in self.summaries.len()..spec.defs.len() {
            self.summaries.push(Summary::EMPTY);
            self.summarise(spec, DefId(def as u32));
        }
        let level = self.visit(spec, expr);
        self.uses.clear();
        self.handovers.clear();
        level
    }

    /// Drops the summaries of the definitions from this index on, which have been taken out of the spec.
    pub fn forget_from(&mut self, defs: usize) {
        self.summaries.truncate(defs);
    }

    /// Fills in [`crate::Local::primed`] and [`crate::Def::recursive`].
    pub fn annotate(&self, spec: &mut Spec) {
        // Which LAMBDA reaches which operator parameter is not tracked, since hardly any primes its parameter.
        let handing_primes = self.lambda_params.values().any(|it| it.primed);
        let params = spec
            .defs
            .iter()
            .zip(&self.summaries)
            .flat_map(|(def, summary)| def.params.iter().filter_map(|&it| summary.of(it)));
        for used in params.chain(self.lambda_params.values().copied()) {
            spec.locals[used.local.0 as usize].primed |= used.primed || used.handed && handing_primes;
        }
        self.recursive.iter().for_each(|&def| spec.def_mut(def).recursive = true);
    }

    /// An `@` in a definition that may be looked at in another state.
    #[cfg(feature = "proofs")]
    pub(crate) fn primed_at(&self) -> Option<LocalId> {
        let handing_primes = self.lambda_params.values().any(|it| it.primed);
        self.ats.iter().find(|it| it.primed || handing_primes).map(|it| it.local)
    }

    /// Gives whether the summary changed.
    fn summarise(&mut self, spec: &Spec, def: DefId) -> bool {
        let level = self.visit(spec, spec[def].body);
        self.merge_uses(0);
        self.handovers.compact_sort();
        self.handovers.dedup();
        let summary =
            Summary { level, uses: self.uses.drain(..).collect(), handovers: self.handovers.drain(..).collect() };
        core::mem::replace(&mut self.summaries[def.0 as usize], summary) != self.summaries[def.0 as usize]
    }

    /// Leaves one use for each local among those from `start` on.
    #[inline(never)]
    fn merge_uses(&mut self, start: usize) {
        self.uses[start..].compact_sort_by_key(|it| it.local);
        let mut kept = start;
        for next in start..self.uses.len() {
            let new = self.uses[next];
            match self.uses[start..kept].last_mut().filter(|last| last.local == new.local) {
                Some(last) => {
                    last.counts |= new.counts;
                    last.most = last.most.min(new.most);
                    last.primed |= new.primed;
                    last.handed |= new.handed;
                }
                None => {
                    self.uses[kept] = new;
                    kept += 1;
                }
            }
        }
        self.uses.truncate(kept);
    }

    /// Takes out the uses of `locals` among those from `start` on.
    #[inline(never)]
    fn unbind(&mut self, start: usize, locals: &[LocalId]) -> Vec<Use> {
        self.merge_uses(start);
        self.uses.extract_if(start.., |it| locals.contains(&it.local)).collect()
    }

    /// Visits an operand of `parent` that stands in `position`. Gives the operand's own level.
    fn operand(&mut self, spec: &Spec, parent: ExprId, operand: ExprId, position: Use) -> Level {
        let start = self.uses.len();
        let found = self.visit(spec, operand);
        if found > position.most {
            self.errors.push(Fault::Operand { parent, operand, found, most: position.most });
        }
        for used in &mut self.uses[start..] {
            if used.counts {
                used.most = used.most.min(position.most);
            }
            used.counts &= position.counts;
            used.primed |= position.primed;
            used.handed |= position.handed;
        }
        found
    }

    fn visit(&mut self, spec: &Spec, expr: ExprId) -> Level {
        match &spec[expr].kind {
            ExprKind::Var(_) => Level::State,
            ExprKind::Local(local, args) => self.local(spec, expr, *local, args),
            ExprKind::Call(def, args) => self.call(spec, expr, *def, args),
            ExprKind::Builtin(builtin, args) => self.builtin(spec, expr, *builtin, args),
            ExprKind::Mapped { value: body, .. } | ExprKind::Let(_, body) => self.visit(spec, *body),
            _ => self.construct(spec, expr),
        }
    }

    #[inline(never)]
    fn local(&mut self, spec: &Spec, expr: ExprId, local: LocalId, args: &[ExprId]) -> Level {
        self.uses.push(Use { local, ..plain(Level::Temporal) });
        let mut highest = self.local_levels.get(&local).copied().unwrap_or(Level::Constant);
        for (index, &arg) in args.iter().enumerate() {
            let start = self.uses.len();
            let level = self.operand(spec, expr, arg, Use { handed: true, ..plain(Level::Temporal) });
            let sources = self.uses[start..].iter().filter(|it| it.counts).map(|it| Some(it.local)).chain([None]);
            self.handovers.extend(sources.map(|from| Handover { operator: local, index, level, from }));
            highest = highest.max(level);
        }
        highest
    }

    #[inline(never)]
    fn call(&mut self, spec: &Spec, expr: ExprId, def: DefId, args: &[ExprId]) -> Level {
        let (params, index) = (&spec[def].params, def.0 as usize);
        let (mut level, mut found) = (self.summaries[index].level, Vec::new());
        for (&param, &arg) in params.iter().zip(args) {
            // The configuration may put any operator in place of a declared one.
            let declared = (spec[def].kind == DefKind::Constant).then_some(plain(Level::Temporal));
            let (position, start) = (self.summaries[index].of(param).or(declared), self.uses.len());
            let own = self.operand(spec, expr, arg, position.unwrap_or(plain(Level::Temporal)));
            match position {
                Some(Use { counts: true, .. }) => level = level.max(own),
                Some(_) => {}
                None => self.uses.truncate(start),
            }
            found.extend((!self.summaries[index].handovers.is_empty()).then_some(own));
        }
        self.finish_call(spec, def, args, &found);
        level
    }

    /// Takes over what `def` does with the locals around its LET, and checks what it hands to its operator arguments.
    #[inline(never)]
    fn finish_call(&mut self, spec: &Spec, def: DefId, args: &[ExprId], levels: &[Level]) {
        let (params, summary) = (&spec[def].params, &self.summaries[def.0 as usize]);
        if spec[def].local {
            self.uses.extend(summary.uses.iter().filter(|it| !params.contains(&it.local)));
        }
        let place = |local: LocalId| params.iter().position(|&param| param == local);
        for &Handover { operator, index, level, from } in &summary.handovers {
            let found = from.and_then(place).map_or(level, |from| level.max(levels[from]));
            let handover = |operator| Handover { operator, index, level: found, from: None };
            match place(operator).map(|at| (args[at], &spec[args[at]].kind)) {
                Some((operator, ExprKind::Lambda(params, _))) => {
                    let most = self.lambda_params.get(&params[index]).map_or(Level::Temporal, |it| it.most);
                    self.errors.extend((found > most).then_some(Fault::Operator { operator, found }));
                }
                Some((_, &ExprKind::Local(outer, _))) => self.handovers.push(handover(outer)),
                _ => self.handovers.push(handover(operator)),
            }
        }
    }

    #[inline(never)]
    fn builtin(&mut self, spec: &Spec, expr: ExprId, builtin: Builtin, args: &[ExprId]) -> Level {
        let (mut level, mut action) = (position(builtin, 0).0, None);
        for (index, &arg) in args.iter().enumerate() {
            let position = position(builtin, index).1;
            let found = self.operand(spec, expr, arg, position);
            level = if position.counts { level.max(found) } else { level };
            action = action.or((found == Level::Action).then_some(arg));
        }
        if let (Some(operand), Level::Temporal) = (action, level) {
            let allowed = matches!(
                (builtin, &spec[operand].kind),
                (Builtin::WeakFairness | Builtin::StrongFairness | Builtin::Print | Builtin::Assert, _)
                    | (Builtin::Always, ExprKind::Builtin(Builtin::Square, _))
                    | (Builtin::Eventually, ExprKind::Builtin(Builtin::Angle, _))
            );
            self.errors.extend((!allowed).then_some(Fault::BareAction { parent: expr, operand }));
        }
        level
    }

    /// Every form that is not the application of an operator.
    #[inline(never)]
    fn construct(&mut self, spec: &Spec, expr: ExprId) -> Level {
        let (kind, start) = (&spec[expr].kind, self.uses.len());
        let most = match kind {
            ExprKind::Choose(..)
            | ExprKind::Filter(..)
            | ExprKind::Map(..)
            | ExprKind::RecordSet(_)
            | ExprKind::Except(..) => Level::Action,
            _ => Level::Temporal,
        };
        if let Some((bounds, body)) = kind.binder() {
            let mut level = self.operand(spec, expr, body, plain(most));
            self.unbind(start, &bounds.iter().flat_map(|bound| bound.pattern.locals()).copied().collect::<Vec<_>>());
            for set in walk::sets(bounds) {
                let found = self.operand(spec, expr, set, plain(Level::Action));
                if (found, level) == (Level::Action, Level::Temporal) {
                    self.errors.push(Fault::BareAction { parent: expr, operand: set });
                }
                level = level.max(found);
            }
            return level;
        }
        let (mut level, mut position) = (Level::Constant, plain(most));
        if let ExprKind::TemporalQuantifier { .. } = kind {
            (level, position) = (Level::Temporal, shifted(Level::Temporal));
        }
        kind.for_each_child(|child| level = level.max(self.operand(spec, expr, child, position)));
        match kind {
            ExprKind::Lambda(params, _) => {
                let uses = self.unbind(start, params);
                self.lambda_params.extend(uses.into_iter().map(|it| (it.local, it)));
            }
            ExprKind::TemporalQuantifier { locals, .. } => drop(self.unbind(start, locals)),
            ExprKind::Except(_, updates) => {
                let uses = self.unbind(start, &updates.iter().map(|it| it.at).collect::<Vec<_>>());
                self.ats.extend(uses.into_iter().filter(|it| it.primed || it.handed));
            }
            _ => {}
        }
        level
    }
}
