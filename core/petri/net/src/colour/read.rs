//! Reads the terms of a symmetric net and checks their sorts.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::cmp::Ordering;

use ravel_base::Meter;

use super::sorts::{Basic, Operator, Shape, Sorts, check_size, size};
use super::terms::{Bag, Value};
use super::{ColouredNet, Place, Rule};
use crate::failure::{Failure, Result, quoted};
use crate::limits;
use crate::pnml::{Graph, count};
use crate::spending::Spending;
use crate::xml::Element;

pub(super) fn read<'a>(graph: &Graph<'a>, meter: &Arc<Meter>) -> Result<ColouredNet<'a>> {
    let mut reader = Reader {
        sorts: Sorts::read(graph)?,
        variables: Vec::new(),
        calls: Vec::new(),
        terms_left: graph.net.descendants().len() + limits::INLINED,
        spending: Spending::new(meter),
    };
    let mut places = Vec::new();
    for &element in &graph.places {
        let shape = reader.sorts.shape(structure(element.required("type")?)?)?;
        let initial = match element.single("hlinitialMarking")? {
            Some(label) if !is_blank(label) => reader.tokens(label, &shape)?,
            _ => plain(element, "initialMarking", &shape, 0)?,
        };
        if let Some(variable) = reader.variables.first() {
            return Err(
                element.invalid(format!("an initial marking cannot use the variable {}", quoted(variable.name)))
            );
        }
        places.push(Place { element, shape, initial });
    }

    let mut links = vec![Vec::new(); graph.transitions.len()];
    graph.links.iter().for_each(|link| links[link.transition as usize].push(link));
    let mut transitions = Vec::new();
    for (&element, links) in graph.transitions.iter().zip(links) {
        let (mut takes, mut gives) = (Vec::new(), Vec::new());
        for link in links {
            let shape = &places[link.place as usize].shape;
            let bag = match link.element.single("hlinscription")? {
                Some(label) if !is_blank(label) => reader.tokens(label, shape)?,
                _ => plain(link.element, "inscription", shape, 1)?,
            };
            if link.takes { &mut takes } else { &mut gives }.push((link.place, bag));
        }
        let guard = match element.single("condition")? {
            Some(label) if !is_blank(label) => reader.truth(structure(label)?, Context::default())?,
            _ => Value::Constant(1),
        };
        let guard = if let Value::Junction { all: true, parts } = guard { parts } else { vec![guard] };
        let domains = reader.variables.iter().flat_map(|variable| &variable.shape).map(|basic| basic.size()).collect();
        let variables = reader.variables.drain(..).map(|variable| (variable.name.into(), variable.shape)).collect();
        transitions.push(Rule { element, variables, domains, guard, takes, gives });
    }
    Ok(ColouredNet { sorts: reader.sorts, places, transitions })
}

/// A marking or an arc without a term may have a plain number of tokens, if that leaves no doubt about their colour.
fn plain(node: Element, label: &'static str, shape: &[Basic], otherwise: i64) -> Result<Bag> {
    match count(node, label)?.unwrap_or(otherwise) {
        0 => Ok(Bag::Sum(Vec::new())),
        tokens if size(shape) == 1 => Ok(Bag::Scaled(tokens, Box::new(Bag::All(1)))),
        _ => Err(node.invalid(format!("this `{}` needs a term that gives the colours of its tokens", node.name()))),
    }
}

/// The text of a label is only a comment on this.
fn structure(label: Element) -> Result<Element> {
    label.required("structure")?.only_child()
}

fn is_blank(label: Element) -> bool {
    label.child("structure").is_none() && label.descendants().all(|part| part.text().is_empty())
}

fn operands(term: Element<'_>) -> impl Iterator<Item = Element<'_>> {
    term.children_through(|part| part.name() == "subterm")
}

/// The operands of a whole chain of an associative operator.
fn chained(term: Element<'_>) -> impl Iterator<Item = Element<'_>> {
    term.children_through(move |part| part.name() == "subterm" || part.name() == term.name())
}

fn mismatch(term: Element, message: String) -> Failure {
    Failure::semantic("sort-mismatch", term.span(), message)
}

struct Reader<'a> {
    sorts: Sorts<'a>,
    /// Those of the transition that is being read.
    variables: Vec<Variable<'a>>,
    calls: Vec<Call<'a>>,
    terms_left: usize,
    spending: Spending,
}

struct Variable<'a> {
    id: &'a str,
    name: &'a str,
    shape: Shape,
    first_component: usize,
}

/// A use of a named operator. Its arguments are read wherever its body has a parameter.
struct Call<'a> {
    arguments: Vec<(&'a str, Element<'a>)>,
    from: Option<usize>,
}

#[derive(Clone, Copy, Default)]
struct Context<'s> {
    /// The components that the place still needs. They decide what a number or a part of a partition stands for.
    expected: &'s [Basic],
    call: Option<usize>,
    depth: usize,
}

type Term = (Bag, Shape);

fn single(value: Value, sort: Basic) -> Term {
    (Bag::One(vec![(value, sort.size())]), vec![sort])
}

impl<'a> Reader<'a> {
    fn tokens(&mut self, label: Element<'a>, shape: &[Basic]) -> Result<Bag> {
        let term = structure(label)?;
        let (bag, found) = self.term(term, Context { expected: shape, ..Context::default() })?;
        self.same_sort(term, shape, &found)?;
        Ok(bag)
    }

    fn same_sort(&self, term: Element, expected: &[Basic], found: &[Basic]) -> Result<()> {
        // Files mix `dot` with enumerations of one colour.
        if expected == found || (size(expected) == 1 && size(found) == 1) {
            return Ok(());
        }
        let (expected, found) = (self.sorts.describe(expected), self.sorts.describe(found));
        Err(mismatch(term, format!("expected a term of the sort {expected}, found one of {found}")))
    }

    fn count_terms(&mut self, count: usize, term: Element) -> Result<()> {
        let inlined = || Failure::past(term.span(), limits::INLINED, "terms from named operators and partitions");
        self.terms_left = self.terms_left.checked_sub(count).ok_or_else(inlined)?;
        Ok(self.spending.keep(count * 3 * size_of::<Bag>())?)
    }

    fn term(&mut self, term: Element<'a>, context: Context) -> Result<Term> {
        if context.depth > limits::NESTING {
            return Err(Failure::too_deep(term.span()));
        }
        self.count_terms(1, term)?;
        let context = Context { depth: context.depth + 1, ..context };
        match term.name() {
            "variable" => self.variable(term, context),
            "useroperator" => self.user_operator(term, context),
            "tuple" => self.tuple(term, context),
            "add" => self.sum(term, chained(term), context),
            "subtract" => self.difference(term, context),
            "numberof" | "scalarproduct" => self.scaled(term, context),
            "successor" | "predecessor" | "partitionelementof" => self.function(term, context),
            "and" | "or" | "not" | "imply" => self.connective(term, context),
            "dotconstant" | "booleanconstant" | "finiteintrangeconstant" | "all" | "empty" => {
                self.constant(term, context)
            }
            _ => self.comparison(term, context),
        }
    }

    fn constant(&mut self, term: Element<'a>, context: Context) -> Result<Term> {
        Ok(match term.name() {
            "dotconstant" => (Bag::One(Vec::new()), Vec::new()),
            "booleanconstant" => match term.required_attribute("value")? {
                "true" | "1" => single(Value::Constant(1), Basic::Bool),
                "false" | "0" => single(Value::Constant(0), Basic::Bool),
                other => return Err(term.invalid(format!("expected `true` or `false`, found {}", quoted(other)))),
            },
            "finiteintrangeconstant" => {
                let (sort, colour) = self.sorts.range_constant(term, context.expected.first().copied())?;
                single(Value::Constant(colour), sort)
            }
            name => {
                let shape = self.sorts.shape(term.only_child()?)?;
                (if name == "all" { Bag::All(size(&shape)) } else { Bag::Sum(Vec::new()) }, shape)
            }
        })
    }

    fn variable(&mut self, term: Element<'a>, context: Context) -> Result<Term> {
        let id = term.required_attribute("refvariable")?;
        if let Some(call) = context.call.map(|at| &self.calls[at])
            && let Some(&(_, argument)) = call.arguments.iter().find(|argument| argument.0 == id)
        {
            return self.term(argument, Context { call: call.from, ..context });
        }
        let at = self.variables.iter().position(|variable| variable.id == id).unwrap_or(self.variables.len());
        if at == self.variables.len() {
            let (name, sort) = self.sorts.variable(term)?;
            let shape = self.sorts.shape(sort)?;
            let first_component = self.variables.last().map_or(0, |last| last.first_component + last.shape.len());
            if (first_component + shape.len()).max(at + 1) > limits::VARIABLES {
                return Err(Failure::past(term.span(), limits::VARIABLES, "variables in a transition"));
            }
            self.variables.push(Variable { id, name, shape, first_component });
        }
        let Variable { shape, first_component, .. } = &self.variables[at];
        self.spending.keep(shape.len() * size_of::<(Value, u64)>())?;
        let tuple = (*first_component..).zip(shape).map(|(at, basic)| (Value::Variable(at), basic.size()));
        Ok((Bag::One(tuple.collect()), shape.clone()))
    }

    fn user_operator(&mut self, term: Element<'a>, context: Context) -> Result<Term> {
        match self.sorts.operator(term)? {
            Operator::Constant(sort, colour) => match self.sorts.partition(sort) {
                // Where a colour of the whole is needed, a part stands for all of its members.
                Some(partition) if context.expected.first() == Some(&partition.of) => {
                    let members = (0..).zip(&*partition.parts).filter(|member| *member.1 == colour);
                    let members: Vec<_> =
                        members.map(|member| single(Value::Constant(member.0), partition.of).0).collect();
                    self.spending.work(partition.parts.len())?;
                    let shape = vec![partition.of];
                    self.count_terms(members.len(), term)?;
                    Ok((Bag::Sum(members), shape))
                }
                _ => Ok(single(Value::Constant(colour), sort)),
            },
            Operator::Named(operator) => {
                let parameters = operator.named("parameter").flat_map(Element::children);
                let parameters =
                    parameters.map(|parameter| parameter.required_attribute("id")).collect::<Result<Vec<_>>>()?;
                if parameters.len() != operands(term).count() {
                    return Err(term.invalid(format!("this operator takes {} operands", parameters.len())));
                }
                self.calls
                    .push(Call { arguments: parameters.into_iter().zip(operands(term)).collect(), from: context.call });
                let body = operator.required("def")?.only_child()?;
                let result = self.term(body, Context { call: Some(self.calls.len() - 1), ..context });
                self.calls.pop();
                result
            }
        }
    }

    fn tuple(&mut self, term: Element<'a>, context: Context) -> Result<Term> {
        let (mut factors, mut shape) = (Vec::new(), Vec::new());
        for operand in operands(term) {
            let expected = context.expected.get(shape.len()..).unwrap_or_default();
            let (bag, part) = self.term(operand, Context { expected, ..context })?;
            factors.push((bag, size(&part)));
            shape.extend(part);
            check_size(&shape, term)?;
        }
        if !factors.iter().all(|factor| matches!(factor.0, Bag::One(_))) {
            return Ok((Bag::Product(factors), shape));
        }
        let tuples =
            factors.into_iter().filter_map(|factor| if let Bag::One(tuple) = factor.0 { Some(tuple) } else { None });
        Ok((Bag::One(tuples.flatten().collect()), shape))
    }

    fn sum(&mut self, term: Element<'a>, parts: impl Iterator<Item = Element<'a>>, context: Context) -> Result<Term> {
        let (mut bags, mut shape) = (Vec::new(), None);
        for part in parts {
            let (bag, found) = self.term(part, context)?;
            self.same_sort(part, shape.get_or_insert_with(|| found.clone()), &found)?;
            bags.push(bag);
        }
        let shape = shape.ok_or_else(|| term.invalid(format!("`{}` lacks an operand", term.name())))?;
        Ok((if bags.len() == 1 { bags.remove(0) } else { Bag::Sum(bags) }, shape))
    }

    fn difference(&mut self, term: Element<'a>, context: Context) -> Result<Term> {
        let (whole, shape) = self.sum(term, operands(term).take(1), context)?;
        if operands(term).nth(1).is_none() {
            return Ok((whole, shape));
        }
        let (removed, found) = self.sum(term, operands(term).skip(1), context)?;
        self.same_sort(term, &shape, &found)?;
        Ok((Bag::Difference(Box::new([whole, removed])), shape))
    }

    fn scaled(&mut self, term: Element<'a>, context: Context) -> Result<Term> {
        let is_number = |operand: &Element| operand.name() == "numberconstant";
        let factor = match operands(term).filter(is_number).collect::<Vec<_>>()[..] {
            [] => 1,
            [number] => number.tokens(number.required_attribute("value")?)?,
            [_, second, ..] => return Err(second.unsupported("numbers as colours")),
        };
        let (bag, shape) = self.sum(term, operands(term).filter(|operand| !is_number(operand)), context)?;
        let bag = match factor {
            0 => Bag::Sum(Vec::new()),
            1 => bag,
            _ => Bag::Scaled(factor, Box::new(bag)),
        };
        Ok((bag, shape))
    }

    /// The components of a term that is one colour.
    fn colour(&mut self, term: Element<'a>, context: Context) -> Result<Vec<(Value, Basic)>> {
        match self.term(term, context)? {
            (Bag::One(tuple), shape) => Ok(tuple.into_iter().map(|component| component.0).zip(shape).collect()),
            _ => Err(mismatch(term, "expected one colour, found a multiset".into())),
        }
    }

    fn basic(&mut self, term: Element<'a>, context: Context) -> Result<(Value, Basic)> {
        let only = <[_; 1]>::try_from(self.colour(term, context)?).map(|[only]| only);
        only.map_err(|_| mismatch(term, "expected a colour that is no tuple and no dot".into()))
    }

    fn truth(&mut self, term: Element<'a>, context: Context) -> Result<Value> {
        let (value, sort) = self.basic(term, Context { expected: &[], ..context })?;
        if sort == Basic::Bool { Ok(value) } else { Err(mismatch(term, "expected a condition, found a colour".into())) }
    }

    fn function(&mut self, term: Element<'a>, context: Context) -> Result<Term> {
        let [operand] = term.exactly(operands(term))?;
        if term.name() != "partitionelementof" {
            let (of, sort) = self.basic(operand, context)?;
            let by = if term.name() == "successor" { 1 } else { sort.size() - 1 };
            return Ok(single(Value::Shift { of: Box::new(of), by, size: sort.size() }, sort));
        }
        let sort = self.sorts.named_sort(term, "refpartition", 0)?;
        let partition = sort.first().filter(|_| sort.len() == 1).and_then(|&sort| self.sorts.partition(sort)).cloned();
        let partition = partition.ok_or_else(|| term.invalid("`refpartition` names no partition"))?;
        self.spending.work(partition.parts.len())?;
        if partition.parts.contains(&partition.sort.size()) {
            return Err(term.invalid("the partition leaves a colour out"));
        }
        let (of, found) = self.basic(operand, Context { expected: &[partition.of], ..context })?;
        self.same_sort(operand, &[partition.of], &[found])?;
        Ok(single(Value::Part(Box::new(of), partition.parts), partition.sort))
    }

    fn connective(&mut self, term: Element<'a>, context: Context) -> Result<Term> {
        let value = match term.name() {
            "not" => self.truth(term.exactly::<1>(operands(term))?[0], context)?.negated(),
            "imply" => {
                let [premise, conclusion] = term.exactly(operands(term))?;
                let parts = vec![self.truth(premise, context)?.negated(), self.truth(conclusion, context)?];
                Value::Junction { all: false, parts }
            }
            name => {
                let parts = chained(term).map(|part| self.truth(part, context)).collect::<Result<_>>()?;
                Value::Junction { all: name == "and", parts }
            }
        };
        Ok(single(value, Basic::Bool))
    }

    fn comparison(&mut self, term: Element<'a>, context: Context) -> Result<Term> {
        let (order, wanted) = match term.name() {
            "equality" => (Ordering::Equal, true),
            "inequality" => (Ordering::Equal, false),
            "lessthan" | "ltp" => (Ordering::Less, true),
            "greaterthanorequal" => (Ordering::Less, false),
            "greaterthan" | "gtp" => (Ordering::Greater, true),
            "lessthanorequal" => (Ordering::Greater, false),
            other => return Err(term.unsupported(&format!("{} terms", quoted(other)))),
        };
        let context = Context { expected: &[], ..context };
        let [left, right] = term.exactly(operands(term))?;
        let (left, right) = (self.colour(left, context)?, self.colour(right, context)?);
        if left.len() != right.len() {
            return Err(mismatch(term, "the two sides have different numbers of components".into()));
        }
        if order != Ordering::Equal && left.len() != 1 {
            return Err(mismatch(term, "tuples and dots have no order".into()));
        }
        let mut parts = Vec::new();
        for (left, right) in left.into_iter().zip(right) {
            let (left_sort, right_sort) = (left.1, right.1);
            let (left, right) = (self.as_part_of(left, right_sort), self.as_part_of(right, left_sort));
            let offset = match (left.1, right.1) {
                (Basic::Range(left, _), Basic::Range(right, _)) => left - right,
                (left, right) => self.same_sort(term, &[left], &[right]).map(|()| 0)?,
            };
            parts.push(Value::Compare(Box::new([left.0, right.0]), offset, order));
        }
        let value = if parts.len() == 1 { parts.remove(0) } else { Value::Junction { all: true, parts } };
        Ok(single(if wanted { value } else { value.negated() }, Basic::Bool))
    }

    /// A colour is compared with a part of a partition by the part that it is in.
    fn as_part_of(&self, (value, sort): (Value, Basic), other: Basic) -> (Value, Basic) {
        match self.sorts.partition(other) {
            Some(partition) if partition.of == sort => (Value::Part(Box::new(value), partition.parts.clone()), other),
            _ => (value, sort),
        }
    }
}
