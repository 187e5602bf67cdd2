//! Finds the places and transitions that a formula names, and builds its atoms within the limits.

use alloc::boxed::Box;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::ops::Range;

use hashbrown::HashMap;
use ravel_base::Span;

use crate::failure::{Failure, Result, quoted};
use crate::{Formula, Model, Node, Query, Sum, limits};

#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Place,
    Transition,
}

pub(crate) struct Names<'a> {
    model: &'a Model,
    ids: [HashMap<&'a str, &'a Node>; 2],
    mentions: usize,
}

impl<'a> Names<'a> {
    pub fn new(model: &'a Model) -> Names<'a> {
        let ids = [&model.places, &model.transitions].map(|nodes| nodes.iter().map(|node| (&*node.id, node)).collect());
        Names { model, ids, mentions: 0 }
    }

    fn nodes(&self, kind: Kind) -> &'a [Node] {
        [&self.model.places, &self.model.transitions][kind as usize]
    }

    pub fn has(&self, kind: Kind, name: &str) -> bool {
        self.ids[kind as usize].contains_key(name) || self.nodes(kind).iter().any(|node| node.name == name)
    }

    /// The longest id or label that the text starts with.
    pub fn longest_prefix(&self, kind: Kind, text: &str) -> Option<&'a str> {
        let names = self.nodes(kind).iter().flat_map(|node| [&*node.id, &*node.name]);
        names.filter(|name| text.starts_with(name)).max_by_key(|name| name.len())
    }

    /// The members of the node with this id, or else of the only one with this label.
    pub fn members(&mut self, kind: Kind, name: &str, span: Span) -> Result<Range<u32>> {
        let node = match self.ids[kind as usize].get(name) {
            Some(node) => node,
            None => self.labelled(kind, name, span)?,
        };
        self.mention(node.members.clone(), span)
    }

    fn mention(&mut self, members: Range<u32>, span: Span) -> Result<Range<u32>> {
        self.mentions += members.len();
        if self.mentions > limits::MENTIONS {
            return Err(Failure::past(span, limits::MENTIONS, "places and transitions in formulas"));
        }
        Ok(members)
    }

    fn labelled(&self, kind: Kind, name: &str, span: Span) -> Result<&'a Node> {
        let (what, other, hint) = match kind {
            Kind::Place => ("place", Kind::Transition, "that is a transition; `fireable(...)` says that it is enabled"),
            Kind::Transition => ("transition", Kind::Place, "that is a place"),
        };
        let mut labelled = self.nodes(kind).iter().filter(|node| node.name == name);
        match (labelled.next(), labelled.next()) {
            (Some(only), None) => Ok(only),
            (Some(first), Some(second)) => {
                let failure =
                    Failure::semantic("ambiguous-node", span, format!("several {what}s are labelled {}", quoted(name)));
                Err(failure.hint(format!("use an id, such as {} or {}", quoted(&first.id), quoted(&second.id))))
            }
            _ => {
                let failure =
                    Failure::semantic("unknown-node", span, format!("the net has no {what} {}", quoted(name)));
                let names = self.nodes(kind).iter().flat_map(|node| [&*node.id, &*node.name]);
                Err(if self.has(other, name) { failure.hint(hint) } else { closest(failure, name, names) })
            }
        }
    }

    pub fn deadlock(&mut self, span: Span) -> Result<Formula> {
        let all = self.mention(0..self.model.net.transitions.len() as u32, span)?;
        Ok(not(Formula::Fireable(all.collect())))
    }
}

pub(crate) fn not(formula: Formula) -> Formula {
    Formula::Not(Box::new(formula))
}

pub(crate) fn fireable(mut transitions: Vec<u32>) -> Formula {
    transitions.sort_unstable();
    transitions.dedup();
    Formula::Fireable(transitions)
}

/// Adds a hint with the candidate that `name` is most likely a slip for.
pub(crate) fn closest<'a>(failure: Failure, name: &str, candidates: impl Iterator<Item = &'a str>) -> Failure {
    // How much is left of the longer without their common start and end, whatever the case.
    let difference = |other: &str| {
        let same = |pair: &(u8, u8)| pair.0.eq_ignore_ascii_case(&pair.1);
        let start = name.bytes().zip(other.bytes()).take_while(same).count();
        let end = name.bytes().rev().zip(other.bytes().rev()).take_while(same).count();
        name.len().max(other.len()) - (start + end).min(name.len()).min(other.len())
    };
    let nearest = candidates.map(|candidate| (difference(candidate), candidate)).min();
    match nearest.filter(|nearest| nearest.0 <= (name.len() / 2).min(2)) {
        Some((_, candidate)) => failure.hint(format!("did you mean {}?", quoted(candidate))),
        None => failure,
    }
}

/// A sum of tokens and a constant, within the limits.
#[derive(Default)]
pub(crate) struct Number {
    terms: Vec<(u32, i64)>,
    /// The total of the factors, without their signs.
    weight: i64,
    constant: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
}

impl Number {
    pub fn constant(constant: i64) -> Number {
        Number { constant, ..Number::default() }
    }

    pub fn tokens(places: Range<u32>) -> Number {
        Number { weight: places.len() as i64, terms: places.map(|place| (place, 1)).collect(), constant: 0 }
    }

    /// Adds `other`, times `factor`.
    pub fn plus(mut self, factor: i64, other: Number, span: Span) -> Result<Number> {
        self.weight = self.weight.saturating_add(other.weight.saturating_mul(factor.abs()));
        self.constant = self.constant.saturating_add(other.constant.saturating_mul(factor));
        if self.weight > limits::PLACES as i64 {
            return Err(Failure::past(span, limits::PLACES, "for the factors of a sum together"));
        }
        // A strict comparison adds one.
        if self.constant.unsigned_abs() >= limits::CONSTANT as u64 {
            return Err(Failure::past(span, limits::CONSTANT - 1, "for a constant"));
        }
        self.terms.extend(other.terms.into_iter().map(|(place, own)| (place, own * factor)).filter(|term| term.1 != 0));
        Ok(self)
    }

    pub fn times(self, other: Number, span: Span) -> Result<Number> {
        let (constant, other) = if self.terms.is_empty() { (self, other) } else { (other, self) };
        if !constant.terms.is_empty() {
            return Err(Failure::semantic("invalid-formula", span, "a place can be multiplied only by a constant"));
        }
        Number::default().plus(constant.constant, other, span)
    }

    pub fn compare(self, relation: Relation, other: Number, span: Span) -> Result<Formula> {
        let Number { terms, constant, .. } = self.plus(-1, other, span)?;
        let sum = Sum::new(terms);
        let atom =
            |sum: Sum, most| if sum.0.is_empty() { Formula::Const(most >= 0) } else { Formula::AtMost(sum, most) };
        Ok(match relation {
            Relation::Less => atom(sum, -constant - 1),
            Relation::AtMost => atom(sum, -constant),
            Relation::AtLeast => atom(-sum, constant),
            Relation::Greater => atom(-sum, constant - 1),
            Relation::Equal => Formula::And(vec![atom(sum.clone(), -constant), atom(-sum, constant)]),
            Relation::Unequal => Formula::Or(vec![atom(sum.clone(), -constant - 1), atom(-sum, constant - 1)]),
        })
    }

    pub fn bound(self, span: Span) -> Result<Query> {
        let sum = Sum::new(self.terms);
        if self.constant != 0 || sum.0.is_empty() || sum.0.iter().any(|term| term.1 < 0) {
            return Err(Failure::semantic(
                "invalid-formula",
                span,
                "a bound is of a sum of places with positive factors",
            ));
        }
        Ok(Query::Bound(sum))
    }
}
