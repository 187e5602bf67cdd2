//! Symmetric nets: their sorts and terms, and their unfolding.
//!
//! Products are flattened. So a sort is a list of basic sorts, a variable of a product is one variable for each
//! component, and a colour is a number whose digits are its components, the first being the most significant.

mod bindings;
mod read;
mod sorts;
mod terms;
mod unfold;

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::Meter;

use crate::Model;
use crate::failure::Result;
use crate::pnml::Graph;
use crate::xml::Element;
use sorts::{Shape, Sorts};
use terms::{Bag, Value};

struct ColouredNet<'a> {
    sorts: Sorts<'a>,
    places: Vec<Place<'a>>,
    transitions: Vec<Rule<'a>>,
}

struct Place<'a> {
    element: Element<'a>,
    shape: Shape,
    initial: Bag,
}

/// A coloured transition.
struct Rule<'a> {
    element: Element<'a>,
    /// The variables as they were declared, in the order of `domains`.
    variables: Vec<(String, Shape)>,
    /// How many values each component of each variable has.
    domains: Vec<u64>,
    /// A conjunction.
    guard: Vec<Value>,
    takes: Vec<(u32, Bag)>,
    gives: Vec<(u32, Bag)>,
}

/// Fills in the model's net, colours and bindings, and the members of its nodes.
pub(crate) fn unfold(graph: &Graph, model: &mut Model, meter: &Arc<Meter>) -> Result<()> {
    unfold::unfold(&read::read(graph, meter)?, model, meter)
}
