//! Reads the property files of the Model Checking Contest.

use alloc::boxed::Box;
use alloc::vec::Vec;
use alloc::{format, vec};

use ravel_base::{FileId, Sources};

use crate::failure::{Failure, Result, quoted};
use crate::names::{Kind, Names, Number, Relation, fireable, not};
use crate::xml::{Document, Element};
use crate::{Formula, Model, Property, Query, limits};

/// The formulas are of LTL if `linear`, and else of CTL. A bound may stand among either.
pub fn read_properties(
    sources: &Sources,
    file: FileId,
    model: &Model,
    linear: bool,
) -> core::result::Result<Vec<Property>, Failure> {
    let document = Document::parse(sources, file, |_| Ok(()))?;
    let root = document.root();
    if root.name() != "property-set" {
        return Err(root.invalid(format!("a property file starts with `property-set`, not {}", quoted(root.name()))));
    }
    let mut reader = Reader { names: Names::new(model) };
    let mut properties = Vec::new();
    for property in root.children() {
        if property.name() != "property" {
            return Err(property.invalid(format!("expected `property`, found {}", quoted(property.name()))));
        }
        let id = property.required("id")?;
        // An id is one word of a line of output.
        if id.text().is_empty() || id.text().contains(|c: char| c.is_whitespace() || c.is_control()) {
            return Err(id.invalid("the id of a property is one word"));
        }
        let query = reader.query(property.required("formula")?.only_child()?, linear)?;
        properties.push(Property { id: id.text().into(), query });
    }
    Ok(properties)
}

struct Reader<'a> {
    names: Names<'a>,
}

impl Reader<'_> {
    fn query(&mut self, top: Element, linear: bool) -> Result<Query> {
        if top.name() == "place-bound" {
            return self.tokens(top)?.bound(top.span());
        }
        let formula = self.formula(top, 0)?;
        let (query, rule) = if linear {
            (Query::linear(formula), "LTL: it may have only one quantifier, `all-paths` at the top")
        } else {
            let query = formula.is_branching().then_some(Query::Branching(formula));
            (query, "CTL: quantifiers and temporal operators must come in pairs")
        };
        query.ok_or_else(|| Failure::semantic("wrong-logic", top.span(), format!("this formula is not of {rule}")))
    }

    fn formula(&mut self, element: Element, depth: usize) -> Result<Formula> {
        if depth > limits::NESTING {
            return Err(Failure::too_deep(element.span()));
        }
        let mut inside = |parent: Element| self.formula(parent.only_child()?, depth + 1).map(Box::new);
        Ok(match element.name() {
            "negation" => Formula::Not(inside(element)?),
            "all-paths" => Formula::All(inside(element)?),
            "exists-path" => Formula::Exists(inside(element)?),
            "next" => Formula::Next(inside(element)?),
            "finally" => Formula::Finally(inside(element)?),
            "globally" => Formula::Globally(inside(element)?),
            "invariant" => Formula::All(Box::new(Formula::Globally(inside(element)?))),
            "possibility" => Formula::Exists(Box::new(Formula::Finally(inside(element)?))),
            "impossibility" => not(Formula::Exists(Box::new(Formula::Finally(inside(element)?)))),
            "until" => {
                element.exactly::<2>(element.children())?;
                Formula::Until(inside(element.required("before")?)?, inside(element.required("reach")?)?)
            }
            name @ ("conjunction" | "disjunction") => {
                let parts = element.children_through(|part| part.name() == name);
                let parts = parts.map(|part| self.formula(part, depth + 1)).collect::<Result<_>>()?;
                if name == "conjunction" { Formula::And(parts) } else { Formula::Or(parts) }
            }
            "implication" => {
                let [premise, conclusion] = element.exactly(element.children())?;
                Formula::Or(vec![not(self.formula(premise, depth + 1)?), self.formula(conclusion, depth + 1)?])
            }
            _ => self.atom(element, depth)?,
        })
    }

    fn atom(&mut self, element: Element, depth: usize) -> Result<Formula> {
        let relation = match element.name() {
            "true" => return Ok(Formula::Const(true)),
            "false" => return Ok(Formula::Const(false)),
            "deadlock" => return self.names.deadlock(element.span()),
            "is-fireable" => {
                let mut transitions = Vec::new();
                for node in element.children() {
                    transitions.extend(self.names.members(Kind::Transition, id(node, "transition")?, node.span())?);
                }
                return Ok(fireable(transitions));
            }
            "integer-lt" => Relation::Less,
            "integer-le" => Relation::AtMost,
            "integer-eq" => Relation::Equal,
            "integer-ne" => Relation::Unequal,
            "integer-ge" => Relation::AtLeast,
            "integer-gt" => Relation::Greater,
            other => return Err(element.invalid(format!("expected a formula, found {}", quoted(other)))),
        };
        let [left, right] = element.exactly(element.children())?;
        self.number(left, depth + 1)?.compare(relation, self.number(right, depth + 1)?, element.span())
    }

    fn number(&mut self, element: Element, depth: usize) -> Result<Number> {
        if depth > limits::NESTING {
            return Err(Failure::too_deep(element.span()));
        }
        match element.name() {
            "tokens-count" => self.tokens(element),
            "integer-constant" => {
                element.integer(element.text(), limits::CONSTANT - 1, "for a constant").map(Number::constant)
            }
            name @ ("integer-sum" | "integer-difference" | "integer-product") => {
                let mut operands = element.children();
                let first = operands.next().ok_or_else(|| element.invalid(format!("`{name}` lacks an operand")))?;
                operands.try_fold(self.number(first, depth + 1)?, |left, operand| {
                    let right = self.number(operand, depth + 1)?;
                    match name {
                        "integer-product" => left.times(right, operand.span()),
                        _ => left.plus(if name == "integer-sum" { 1 } else { -1 }, right, operand.span()),
                    }
                })
            }
            other => Err(element.invalid(format!("expected a number, found {}", quoted(other)))),
        }
    }

    fn tokens(&mut self, list: Element) -> Result<Number> {
        list.children().try_fold(Number::default(), |sum, node| {
            let members = self.names.members(Kind::Place, id(node, "place")?, node.span())?;
            sum.plus(1, Number::tokens(members), node.span())
        })
    }
}

fn id<'a>(node: Element<'a>, kind: &str) -> Result<&'a str> {
    if node.name() == kind {
        Ok(node.text())
    } else {
        Err(node.invalid(format!("expected `{kind}`, found {}", quoted(node.name()))))
    }
}
