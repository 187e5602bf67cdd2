//! The operators that make sets. Like the reference evaluator, they leave a set unlisted until its elements are needed.

use alloc::rc::Rc;
use alloc::vec::Vec;
use core::cell::OnceCell;

use ravel_circuit::Lit;
use ravel_tla_reference::Value;
use ravel_tla_resolve::{Bound, Builtin, ExprId, ExprKind, Pattern, StringId};

use super::binders::Candidates;
use super::{Encoder, Env, Operand};
use crate::builder::Encoded;
use crate::term::{Guarded, Kind, Term};
use crate::trouble::Trouble;

/// The cases up to which a term is split to be an element of a set.
const FEW_CASES: u64 = 512;

/// The most sets within sets that are not listed.
const DEEPEST: u32 = 64;

pub struct Unlisted<'a> {
    pub form: Form<'a>,
    /// At least the number of its possible elements. Absent if that may be infinite.
    pub most: Option<u64>,
    depth: u32,
    pub(super) listed: OnceCell<(Guarded, Trouble)>,
}

pub enum Form<'a> {
    Nat,
    Int,
    Strings,
    Any,
    Range(Term, Term),
    Seq(Operand<'a>),
    Powerset(Operand<'a>),
    /// The domain and the range.
    Functions(Operand<'a>, Operand<'a>),
    /// `UNION {[D -> range] : D \in SUBSET keys}`
    Partial(Operand<'a>, Operand<'a>),
    /// Records or tuples: each key with its set, ascending by key.
    Fields(Vec<(Value, Operand<'a>)>),
    /// A part counts only where its literal is true.
    Union(Vec<(Lit, Operand<'a>)>),
    /// The elements of the first set that are in the second, or else those that are not.
    Restricted(Operand<'a>, Operand<'a>, bool),
    Filter(Operand<'a>, &'a Bound, ExprId, Env<'a>),
    /// Elements that have too many cases.
    Terms(Candidates),
}

impl<'a> Form<'a> {
    fn parts(&self) -> Vec<&Operand<'a>> {
        match self {
            Form::Seq(set) | Form::Powerset(set) | Form::Filter(set, ..) => Vec::from([set]),
            Form::Functions(a, b) | Form::Partial(a, b) | Form::Restricted(a, b, _) => Vec::from([a, b]),
            Form::Fields(fields) => fields.iter().map(|field| &field.1).collect(),
            Form::Union(parts) => parts.iter().map(|part| &part.1).collect(),
            _ => Vec::new(),
        }
    }
}

impl<'a> Encoder<'a> {
    pub(super) fn unlisted(&mut self, form: Form<'a>) -> Encoded<Operand<'a>> {
        let depth = |part: &&Operand| if let Operand::Set(set) = part { set.depth } else { 0 };
        let (most, depth) = (form.most(), 1 + form.parts().iter().map(depth).max().unwrap_or(0));
        let set = Operand::Set(Rc::new(Unlisted { form, most, depth, listed: OnceCell::new() }));
        if depth > DEEPEST { self.settle(set).map(Operand::Term) } else { Ok(set) }
    }

    /// What has to be a set.
    pub(crate) fn set(&mut self, expr: ExprId, env: &Env<'a>) -> Encoded<Operand<'a>> {
        let operand = self.eval(expr, env)?;
        self.nested(Some(expr), |this| Ok(this.demand_set(operand)))
    }

    fn demand_set(&mut self, operand: Operand<'a>) -> Operand<'a> {
        match &operand {
            Operand::Set(_) | Operand::Term(Term::Known(Value::Set(_))) => return operand,
            Operand::Rule(_) => drop(self.fail()),
            Operand::Term(term) => {
                let open = term.open();
                if let Some((Lit::TRUE, _)) = open.set {
                    return operand;
                }
                self.out.demand(&open, Some(Kind::Set), |_| false);
                return Term::set(open.set.clone().unwrap_or_default().1).into();
            }
        }
        Term::set(Vec::new()).into()
    }

    #[inline(never)]
    pub(super) fn set_constructor(&mut self, op: Builtin, args: &[ExprId], env: &Env<'a>) -> Encoded<Operand<'a>> {
        let form = match op {
            Builtin::Set => {
                let elements = self.all_settled(args, env)?;
                return self.enumerated(elements.into_iter().map(|element| (Lit::TRUE, element)).collect());
            }
            Builtin::Booleans => return Ok(Term::Known(Value::set([false, true].map(Value::Bool).into())).into()),
            Builtin::Strings => Form::Strings,
            Builtin::Nat => Form::Nat,
            Builtin::Int => Form::Int,
            Builtin::Range => {
                let (low, high) = (self.settled(args[0], env)?, self.settled(args[1], env)?);
                self.out.demand_integer(&low);
                self.out.demand_integer(&high);
                Form::Range(low, high)
            }
            Builtin::Powerset => Form::Powerset(self.set(args[0], env)?),
            Builtin::Seq => Form::Seq(self.set(args[0], env)?),
            Builtin::FunctionSet => Form::Functions(self.set(args[0], env)?, self.set(args[1], env)?),
            Builtin::Product => {
                let factor = |(at, &arg)| Ok((Value::Int(at), self.set(arg, env)?));
                Form::Fields((1..).zip(args).map(factor).collect::<Encoded<_>>()?)
            }
            _ => Form::Any,
        };
        self.unlisted(form)
    }

    #[inline(never)]
    pub(super) fn record_set(&mut self, fields: &[(StringId, ExprId)], env: &Env<'a>) -> Encoded<Operand<'a>> {
        let field = |&(name, set): &(StringId, _)| Ok((self.strings[name.0 as usize].clone(), self.set(set, env)?));
        let mut fields = fields.iter().map(field).collect::<Encoded<Vec<_>>>()?;
        fields.sort_by(|a, b| a.0.cmp(&b.0));
        self.unlisted(Form::Fields(fields))
    }

    /// `{a, b}` is `{a} \cup {b}` if the two may fail to be distinct.
    pub(super) fn enumerated(&mut self, elements: Candidates) -> Encoded<Operand<'a>> {
        if elements.iter().any(|element| element.1.count() > FEW_CASES) {
            return self.unlisted(Form::Terms(elements));
        }
        let mut parts = Vec::with_capacity(elements.len());
        for (guard, element) in &elements {
            let cases = self.out.cases(element)?;
            parts.push(self.out.guarded(cases, *guard));
        }
        match self.out.united(parts)? {
            (members, clash) if clash == Lit::FALSE || elements.len() == 1 => Ok(Term::set(members).into()),
            _ => self.unlisted(Form::Terms(elements)),
        }
    }

    #[inline(never)]
    pub(super) fn set_operator(&mut self, op: Builtin, args: &[ExprId], env: &Env<'a>) -> Encoded<Operand<'a>> {
        let (a, b) = (self.set(args[0], env)?, self.set(args[1], env)?);
        if op == Builtin::Union {
            return self.union(Vec::from([(Lit::TRUE, a), (Lit::TRUE, b)]));
        }
        let inside = op == Builtin::Intersection;
        let (from, other) = if inside && !a.is_at_hand() && b.most() < a.most().or(Some(u64::MAX)) && b.most().is_some()
        {
            (b, a)
        } else {
            (a, b)
        };
        let set = self.unlisted(Form::Restricted(from.clone(), other, inside))?;
        if !from.is_at_hand() {
            return Ok(set);
        }
        // A union whose elements are not distinct can still be asked whether it has one.
        let is_sound = matches!(from, Operand::Term(_)) || self.apart(|this| this.list(&from))?.1.lit == Lit::FALSE;
        if is_sound { self.settle(set).map(Operand::Term) } else { Ok(set) }
    }

    pub(super) fn union(&mut self, sets: Vec<(Lit, Operand<'a>)>) -> Encoded<Operand<'a>> {
        let mut parts = Vec::with_capacity(sets.len());
        for (guard, set) in sets {
            match &self.under(&[guard], |this| Ok(this.demand_set(set)))? {
                Operand::Set(set) if let Form::Union(inner) = &set.form => {
                    parts.extend(inner.iter().map(|(lit, part)| (self.out.aig.and(guard, *lit), part.clone())));
                }
                set => parts.push((guard, set.clone())),
            }
        }
        // Sets of functions are far cheaper to test than to list.
        let is_plain = |set: &Operand| match set {
            Operand::Set(it) => set.is_at_hand() && !matches!(it.form, Form::Functions(..) | Form::Powerset(_)),
            _ => true,
        };
        let is_listed = parts.iter().all(|part| is_plain(&part.1));
        let union = self.unlisted(Form::Union(parts))?;
        if is_listed
            && let (members, trouble) = self.apart(|this| this.list(&union))?
            && trouble.lit == Lit::FALSE
        {
            return Ok(Term::set(members).into());
        }
        Ok(union)
    }

    #[inline(never)]
    pub(super) fn flatten(&mut self, family: ExprId, env: &Env<'a>) -> Encoded<Operand<'a>> {
        // The members are only joined, so they need be neither listed nor distinct from each other.
        let sets = match &self.spec[family].kind {
            ExprKind::Builtin(Builtin::Set, members) => {
                members.iter().map(|&member| Ok((Lit::TRUE, self.eval(member, env)?))).collect::<Encoded<_>>()?
            }
            ExprKind::Map(bounds, body) => match self.as_partial_functions(bounds, *body) {
                Some((keys, range)) => {
                    let form = Form::Partial(self.set(keys, env)?, self.set(range, env)?);
                    return self.unlisted(form);
                }
                None => self.images(bounds, env, |this, inner| this.eval(*body, inner))?,
            },
            _ => {
                let family = self.set(family, env)?;
                self.candidates(&family)?.into_iter().map(|(guard, set)| (guard, set.into())).collect()
            }
        };
        self.union(sets)
    }

    /// The keys and the range in `{[D -> range] : D \in SUBSET keys}`, which is how TLA+ says "partial function".
    fn as_partial_functions(&self, bounds: &[Bound], body: ExprId) -> Option<(ExprId, ExprId)> {
        let spec = self.spec;
        let [Bound { pattern: Pattern::One(domain), set: Some(set) }] = bounds else { return None };
        let (ExprKind::Builtin(Builtin::Powerset, keys), ExprKind::Builtin(Builtin::FunctionSet, parts)) =
            (&spec[*set].kind, &spec[body].kind)
        else {
            return None;
        };
        let is_domain = |expr: ExprId| matches!(spec[expr].kind, ExprKind::Local(local, _) if local == *domain);
        let mut within = Vec::from([parts[1]]);
        while let Some(expr) = within.pop() {
            if is_domain(expr) || matches!(spec[expr].kind, ExprKind::Let(..)) {
                return None;
            }
            spec[expr].kind.for_each_child(|child| within.push(child));
        }
        is_domain(parts[0]).then_some((keys[0], parts[1]))
    }

    #[inline(never)]
    pub(super) fn filter(&mut self, bound: &'a Bound, body: ExprId, env: &Env<'a>) -> Encoded<Operand<'a>> {
        let set = self.set_of(bound, env)?;
        self.unlisted(Form::Filter(set, bound, body, env.clone()))
    }

    #[inline(never)]
    pub(super) fn size(&mut self, op: Builtin, set: ExprId, env: &Env<'a>) -> Encoded<Term> {
        let set = self.set(set, env)?;
        let form = if let Operand::Set(set) = &set { Some(&set.form) } else { None };
        match (op, form) {
            (Builtin::IsFiniteSet, Some(Form::Nat | Form::Int | Form::Strings)) => Ok(Term::boolean(Lit::FALSE)),
            (Builtin::IsFiniteSet, _) if set.most().is_none() => Ok(self.unsupported("a set that may not be finite")),
            (Builtin::IsFiniteSet, _) if !set.is_at_hand() || matches!(form, Some(Form::Union(_))) => {
                Ok(Term::boolean(Lit::TRUE))
            }
            (Builtin::IsFiniteSet, _) => self.list(&set).map(|_| Term::boolean(Lit::TRUE)),
            (_, Some(Form::Range(low, high))) if !set.is_at_hand() => {
                let (is_empty, gap) = (self.out.less(high, low)?, self.out.arithmetic(Builtin::Subtract, high, low)?);
                let count = self.out.arithmetic(Builtin::Add, &gap, &Term::Known(Value::Int(1)))?;
                self.out.if_else(is_empty, Term::Known(Value::Int(0)), count)
            }
            _ => {
                let members = self.list(&set)?;
                self.out.tally(members.iter().map(|member| member.1))
            }
        }
    }
}
