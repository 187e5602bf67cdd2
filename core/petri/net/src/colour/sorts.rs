//! The declarations of a symmetric net.

use alloc::format;
use alloc::rc::Rc;
use alloc::string::{String, ToString};
use alloc::vec;
use alloc::vec::Vec;

use hashbrown::HashMap;

use crate::failure::{Failure, Result, quoted};
use crate::limits;
use crate::names::closest;
use crate::pnml::{Graph, duplicate};
use crate::xml::Element;

/// A sort that is no product.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Basic {
    Bool,
    /// Both ends are in it.
    Range(i64, i64),
    /// An enumeration or a partition, by its position in [`Sorts`].
    Listed {
        at: usize,
        size: u64,
    },
}

/// The components of a sort. `dot` has none.
pub(super) type Shape = Vec<Basic>;

impl Basic {
    pub fn size(self) -> u64 {
        match self {
            Basic::Bool => 2,
            Basic::Range(first, last) => last.abs_diff(first) + 1,
            Basic::Listed { size, .. } => size,
        }
    }
}

/// The number of colours, for a shape that has passed [`check_size`].
pub(super) fn size(shape: &[Basic]) -> u64 {
    shape.iter().map(|basic| basic.size()).product()
}

pub(super) fn check_size(shape: &[Basic], element: Element) -> Result<()> {
    if shape.len() > limits::COMPONENTS {
        return Err(Failure::past(element.span(), limits::COMPONENTS, "components in a product"));
    }
    if shape.iter().fold(1u64, |size, basic| size.saturating_mul(basic.size())) > limits::COLOURS {
        return Err(Failure::past(element.span(), limits::COLOURS, "colours in a sort"));
    }
    Ok(())
}

#[derive(Clone)]
pub(super) struct Partition {
    pub sort: Basic,
    pub of: Basic,
    /// For each colour of `of` its part, or a number past all parts.
    pub parts: Rc<[u64]>,
}

#[derive(Default)]
pub(super) struct Sorts<'a> {
    /// By id, in three name spaces, as files reuse an id across them.
    sorts: HashMap<&'a str, Element<'a>>,
    variables: HashMap<&'a str, Element<'a>>,
    operators: HashMap<&'a str, Operator<'a>>,
    shapes: HashMap<&'a str, Shape>,
    /// The element that lists each [`Basic::Listed`] sort, and the names of its colours.
    lists: Vec<(Element<'a>, Vec<&'a str>)>,
    /// By the offset of the element.
    listed_at: HashMap<u32, Basic>,
    partitions: HashMap<usize, Partition>,
    /// The colours of all partitions together.
    partitioned: u64,
}

#[derive(Clone, Copy)]
pub(super) enum Operator<'a> {
    Constant(Basic, u64),
    Named(Element<'a>),
}

fn label<'a>(element: Element<'a>) -> &'a str {
    element.attribute("name").filter(|name| !name.is_empty()).or(element.attribute("id")).unwrap_or_default()
}

fn declared<'a, T: Copy>(table: &HashMap<&'a str, T>, user: Element<'a>, attribute: &str, what: &str) -> Result<T> {
    let id = user.required_attribute(attribute)?;
    table.get(id).copied().ok_or_else(|| {
        let failure = Failure::semantic("undeclared", user.span(), format!("no {what} has the id {}", quoted(id)));
        closest(failure, id, table.keys().copied())
    })
}

fn declare<'a, T>(table: &mut HashMap<&'a str, T>, element: Element<'a>, value: T) -> Result<()> {
    let id = element.required_attribute("id")?;
    table.insert(id, value).map_or(Ok(()), |_| Err(duplicate(element, id)))
}

impl<'a> Sorts<'a> {
    pub fn read(graph: &Graph<'a>) -> Result<Sorts<'a>> {
        let mut sorts = Sorts::default();
        let labels = graph.others.iter().filter(|other| other.name() == "declaration");
        let structures = labels.filter_map(|label| label.child("structure"));
        for declaration in
            structures.flat_map(|structure| structure.children_through(|part| part.name() == "declarations"))
        {
            match declaration.name() {
                "namedsort" | "partition" => declare(&mut sorts.sorts, declaration, declaration)?,
                "variabledecl" => declare(&mut sorts.variables, declaration, declaration)?,
                "namedoperator" => declare(&mut sorts.operators, declaration, Operator::Named(declaration))?,
                other => return Err(declaration.unsupported(&format!("{} declarations", quoted(other)))),
            }
        }
        // An enumeration declares its constants wherever it stands.
        for element in graph.net.descendants() {
            match element.name() {
                "cyclicenumeration" | "finiteenumeration" => sorts.list(element, "feconstant")?,
                "partition" if element.child("partitionelement").is_some() => {
                    sorts.list(element, "partitionelement")?
                }
                _ => {}
            }
        }
        for at in 0..sorts.lists.len() {
            if sorts.lists[at].0.name() == "partition" {
                let partition = sorts.read_partition(sorts.lists[at].0)?;
                sorts.partitions.insert(at, partition);
            }
        }
        Ok(sorts)
    }

    fn list(&mut self, element: Element<'a>, item: &'static str) -> Result<()> {
        let names: Vec<_> = element.named(item).map(label).collect();
        let sort = Basic::Listed { at: self.lists.len(), size: names.len() as u64 };
        for (colour, constant) in (0..).zip(element.named(item)) {
            declare(&mut self.operators, constant, Operator::Constant(sort, colour))?;
        }
        self.listed_at.insert(element.span().start, sort);
        self.lists.push((element, names));
        Ok(())
    }

    fn listed(&self, element: Element) -> Result<Basic> {
        let sort = self.listed_at.get(&element.span().start).copied().filter(|sort| sort.size() > 0);
        sort.ok_or_else(|| element.invalid("this sort has no colours"))
    }

    fn read_partition(&mut self, element: Element<'a>) -> Result<Partition> {
        let [whole] = element.exactly(element.children().filter(|child| child.name() != "partitionelement"))?;
        let [of] = self.shape(whole)?[..] else { return Err(whole.unsupported("partitions of products")) };
        self.partitioned += of.size();
        if self.partitioned > limits::PLACES as u64 {
            return Err(Failure::past(whole.span(), limits::PLACES, "colours in partitions"));
        }
        let sort = self.listed(element)?;
        let mut parts = vec![sort.size(); of.size() as usize];
        for (part, list) in (0..).zip(element.named("partitionelement")) {
            for member in list.children() {
                let colour = match member.name() {
                    "finiteintrangeconstant" => self.range_constant(member, Some(of))?,
                    _ => match self.operator(member)? {
                        Operator::Constant(sort, colour) => (sort, colour),
                        Operator::Named(_) => return Err(member.invalid("expected a constant")),
                    },
                };
                if colour.0 != of || core::mem::replace(&mut parts[colour.1 as usize], part) != sort.size() {
                    return Err(member.invalid("this is of another sort, or already in a part"));
                }
            }
        }
        Ok(Partition { sort, of, parts: parts.into() })
    }

    pub fn partition(&self, sort: Basic) -> Option<&Partition> {
        if let Basic::Listed { at, .. } = sort { self.partitions.get(&at) } else { None }
    }

    pub fn operator(&self, user: Element<'a>) -> Result<Operator<'a>> {
        declared(&self.operators, user, "declaration", "constant or operator")
    }

    pub fn variable(&self, user: Element<'a>) -> Result<(&'a str, Element<'a>)> {
        let declaration = declared(&self.variables, user, "refvariable", "variable")?;
        Ok((label(declaration), declaration.only_child()?))
    }

    pub fn named_sort(&mut self, user: Element<'a>, attribute: &str, depth: usize) -> Result<Shape> {
        let id = user.required_attribute(attribute)?;
        if let Some(shape) = self.shapes.get(id) {
            return Ok(shape.clone());
        }
        let declaration = declared(&self.sorts, user, attribute, "sort")?;
        let shape = match declaration.name() {
            "partition" => vec![self.listed(declaration)?],
            _ => self.shape_within(declaration.only_child()?, depth + 1)?,
        };
        self.shapes.insert(id, shape.clone());
        Ok(shape)
    }

    pub fn shape(&mut self, sort: Element<'a>) -> Result<Shape> {
        self.shape_within(sort, 0)
    }

    fn shape_within(&mut self, sort: Element<'a>, depth: usize) -> Result<Shape> {
        if depth > limits::NESTING {
            return Err(Failure::too_deep(sort.span()).hint("a sort cannot be defined by itself"));
        }
        Ok(match sort.name() {
            "dot" => Vec::new(),
            "bool" => vec![Basic::Bool],
            "cyclicenumeration" | "finiteenumeration" => vec![self.listed(sort)?],
            "finiteintrange" => vec![range(sort)?],
            "usersort" => self.named_sort(sort, "declaration", depth)?,
            "productsort" => {
                let mut shape = Vec::new();
                for component in sort.children() {
                    shape.extend(self.shape_within(component, depth + 1)?);
                    check_size(&shape, sort)?;
                }
                shape
            }
            other => return Err(sort.unsupported(&format!("{} sorts", quoted(other)))),
        })
    }

    /// The number is taken to be of the range that is `expected`, if it is in that.
    pub fn range_constant(&mut self, constant: Element<'a>, expected: Option<Basic>) -> Result<(Basic, u64)> {
        let value = constant.integer(constant.required_attribute("value")?, RANGE_END, "for the end of a range")?;
        let within = |sort: Option<Basic>| match sort? {
            Basic::Range(first, last) if (first..=last).contains(&value) => Some((sort?, value.abs_diff(first))),
            _ => None,
        };
        match within(expected) {
            Some(found) => Ok(found),
            None => within(self.shape(constant.only_child()?)?.first().copied())
                .ok_or_else(|| constant.invalid(format!("{value} is not in its range"))),
        }
    }

    pub fn describe(&self, shape: &[Basic]) -> String {
        let describe = |&basic: &Basic| match basic {
            Basic::Bool => "bool".into(),
            Basic::Range(first, last) => format!("{first}..{last}"),
            Basic::Listed { at, size } => {
                format!("{{{}{}}}", self.lists[at].1.first().unwrap_or(&""), if size > 1 { ", …" } else { "" })
            }
        };
        quoted(&if shape.is_empty() {
            "dot".into()
        } else {
            shape.iter().map(describe).collect::<Vec<_>>().join(" × ")
        })
    }

    /// Such as `a` or `(a, 2)`.
    pub fn colour_name(&self, shape: &[Basic], components: &[u64]) -> String {
        let name = |(&basic, &colour): (&Basic, &u64)| match basic {
            Basic::Bool => (colour == 1).to_string(),
            Basic::Range(first, _) => (first + colour as i64).to_string(),
            Basic::Listed { at, .. } => self.lists[at].1[colour as usize].into(),
        };
        let mut names: Vec<String> = shape.iter().zip(components).map(name).collect();
        match names.len() {
            0 => "dot".into(),
            1 => names.remove(0),
            _ => format!("({})", names.join(", ")),
        }
    }
}

/// So that no range has more than [`limits::COLOURS`].
const RANGE_END: i64 = (limits::COLOURS / 4) as i64;

fn range(sort: Element) -> Result<Basic> {
    let end = |name| sort.integer(sort.required_attribute(name)?, RANGE_END, "for the end of a range");
    let (first, last) = (end("start")?, end("end")?);
    if first > last { Err(sort.invalid("this sort has no colours")) } else { Ok(Basic::Range(first, last)) }
}

/// The components of a colour.
pub(super) fn components(shape: &[Basic], mut colour: u64) -> Vec<u64> {
    let mut digits = vec![0; shape.len()];
    for (digit, basic) in digits.iter_mut().zip(shape).rev() {
        (*digit, colour) = (colour % basic.size(), colour / basic.size());
    }
    digits
}
