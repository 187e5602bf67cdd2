//! Tells from the way that a spec uses its constants what sort of value each one is.

use alloc::collections::BTreeSet;

use hashbrown::HashMap;

use super::{Subject, mentions};
use crate::{Builtin, DefId, ExprId, ExprKind, LocalId, Pattern, VarId};

/// Where uses disagree, the later one here counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sort {
    Boolean,
    Text,
    Number,
    Set,
    Numbers,
    Sets,
    /// Anything that is applied to a key.
    Function,
    Sequence,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    Constant(DefId),
    Local(LocalId),
    Variable(VarId),
}

pub struct Usage<'a> {
    subject: Subject<'a>,
    sorts: HashMap<Holder, Sort>,
    /// The set that a bound name runs through.
    ranges: HashMap<LocalId, ExprId>,
    /// For a function, a set that its keys come from. For a set of sets, one that their elements come from.
    domains: HashMap<DefId, ExprId>,
    /// The fields that are read from a record.
    fields: HashMap<DefId, BTreeSet<&'a str>>,
}

impl<'a> Usage<'a> {
    pub fn new(subject: Subject<'a>) -> Self {
        let mut usage = Self {
            subject,
            sorts: HashMap::new(),
            ranges: HashMap::new(),
            domains: HashMap::new(),
            fields: HashMap::new(),
        };
        // Parts come before the whole and operators before their calls. The second round carries what is learnt late.
        for _ in 0..2 {
            subject.spec.exprs.iter().for_each(|expr| usage.learn(&expr.kind));
        }
        usage
    }

    /// Where no use tells, the name may.
    pub fn sort(&self, constant: DefId) -> Option<Sort> {
        let name = &*self.subject.spec[constant].name;
        let is_count = matches!(name, "N" | "M" | "K") || ["Max", "Min", "Num"].iter().any(|it| name.starts_with(it));
        self.sorts.get(&Holder::Constant(constant)).copied().or(is_count.then_some(Sort::Number))
    }

    pub fn domain(&self, constant: DefId) -> Option<ExprId> {
        self.domains.get(&constant).copied()
    }

    pub fn fields(&self, constant: DefId) -> Option<&BTreeSet<&'a str>> {
        self.fields.get(&constant)
    }

    /// The set that `expr` runs through, if it is a bound name.
    fn range(&self, expr: ExprId) -> Option<ExprId> {
        if let Holder::Local(local) = self.holder(expr)? { self.ranges.get(&local).copied() } else { None }
    }

    fn holder(&self, expr: ExprId) -> Option<Holder> {
        let subject = self.subject;
        match &subject.spec[subject.unfold(expr)].kind {
            ExprKind::Local(local, _) => Some(Holder::Local(*local)),
            ExprKind::Var(var) => Some(Holder::Variable(*var)),
            _ => subject.constant(expr).map(Holder::Constant),
        }
    }

    fn sort_of(&self, expr: ExprId) -> Option<Sort> {
        use Builtin::*;
        match (&self.subject.spec[self.subject.unfold(expr)].kind, self.subject.operator(expr)) {
            (ExprKind::Int(_), _) => Some(Sort::Number),
            (ExprKind::Bool(_), _) => Some(Sort::Boolean),
            (ExprKind::String(_), _) => Some(Sort::Text),
            (_, Some((Add | Subtract | Multiply | Divide | Modulo | Len | Cardinality, _))) => Some(Sort::Number),
            (_, Some((Nat | Int | Range, _))) => Some(Sort::Numbers),
            (_, Some((Set | Union | Intersection | Difference, _))) => Some(Sort::Set),
            (_, Some((Powerset, _))) => Some(Sort::Sets),
            _ => self.sorts.get(&self.holder(expr)?).copied(),
        }
    }

    fn note(&mut self, expr: ExprId, sort: impl Into<Option<Sort>>) {
        if let (Some(holder), Some(sort)) = (self.holder(expr), sort.into()) {
            let known = self.sorts.entry(holder).or_insert(sort);
            *known = sort.max(*known);
        }
    }

    /// A constant for "nothing" is compared with values of any sort, and is none of them.
    fn note_equal(&mut self, expr: ExprId, sort: Option<Sort>) {
        let name = self.subject.constant(expr).map_or("", |def| &self.subject.spec[def].name);
        let is_no = name.strip_prefix("No").is_some_and(|rest| rest.starts_with(|c: char| !c.is_ascii_lowercase()));
        if !is_no && !mentions(name, "null nil none nothing undef default empty bottom") {
            self.note(expr, sort);
        }
    }

    fn note_set(&mut self, set: ExprId, element: Option<Sort>) {
        let sort = match element {
            Some(Sort::Number) => Sort::Numbers,
            Some(Sort::Set | Sort::Numbers) => Sort::Sets,
            _ => Sort::Set,
        };
        self.note(set, sort);
    }

    fn learn(&mut self, kind: &ExprKind) {
        for bound in kind.binder().map_or(&[][..], |(bounds, _)| bounds) {
            let (Some(set), Pattern::One(local)) = (bound.set, &bound.pattern) else { continue };
            self.ranges.insert(*local, set);
            self.note_set(set, self.sorts.get(&Holder::Local(*local)).copied());
        }
        match kind {
            ExprKind::Builtin(builtin, args) => self.learn_operands(*builtin, args),
            ExprKind::Call(def, args) => {
                for (param, &arg) in self.subject.spec[*def].params.iter().zip(args) {
                    self.note(arg, self.sorts.get(&Holder::Local(*param)).copied());
                }
            }
            ExprKind::If(condition, ..) => self.note(*condition, Sort::Boolean),
            ExprKind::RecordSet(fields) => fields.iter().for_each(|(_, set)| self.note(*set, Sort::Set)),
            _ => {}
        }
    }

    fn learn_operands(&mut self, builtin: Builtin, args: &[ExprId]) {
        use Builtin::*;
        let sort = match (builtin, args) {
            (And | Or | Not | Implies | Equivalent, _) => Sort::Boolean,
            (Add | Subtract | Multiply | Divide | Modulo | Power | Negate | Range, _) => Sort::Number,
            (Less | LessEq | Greater | GreaterEq, _) => Sort::Number,
            (Union | Intersection | Difference | Powerset | Product | FunctionSet, _) => Sort::Set,
            (Cardinality | IsFiniteSet | Seq, _) => Sort::Set,
            (Flatten, _) => Sort::Sets,
            (Domain, _) => Sort::Function,
            (Len | Head | Tail | Concat, _) => Sort::Sequence,
            (Append | SubSeq, &[sequence, ..]) => return self.note(sequence, Sort::Sequence),
            (SubsetEq, &[part, whole]) => {
                self.domains.extend(self.range(part).and_then(|sets| self.subject.constant(sets)).zip(Some(whole)));
                self.note(whole, Sort::Set);
                return self.note(part, self.sort_of(whole).max(Some(Sort::Set)));
            }
            (Apply, &[function, key]) => {
                let (constant, Subject { spec, sources }) = (self.subject.constant(function), self.subject);
                self.domains.extend(constant.zip(self.range(key)));
                let field = sources.text(spec[key].span);
                if let (Some(def), ExprKind::String(_), false) = (constant, &spec[key].kind, field.starts_with('"')) {
                    self.fields.entry(def).or_default().insert(field);
                }
                return self.note(function, Sort::Function);
            }
            (Equal | NotEqual, &[left, right]) => {
                self.note_equal(left, self.sort_of(right));
                return self.note_equal(right, self.sort_of(left));
            }
            (In | NotIn, &[element, set]) => {
                let sort = match (self.subject.operator(set), self.sort_of(set)) {
                    (Some((Booleans, _)), _) => Some(Sort::Boolean),
                    (Some((Strings, _)), _) => Some(Sort::Text),
                    (_, Some(Sort::Numbers)) => Some(Sort::Number),
                    (_, Some(Sort::Sets)) => Some(Sort::Set),
                    _ => None,
                };
                self.note(element, sort.filter(|_| builtin == In));
                return self.note_set(set, self.sort_of(element));
            }
            _ => return,
        };
        args.iter().for_each(|&arg| self.note(arg, sort));
    }
}
