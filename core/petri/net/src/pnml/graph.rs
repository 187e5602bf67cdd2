//! Finds the places, transitions and arcs on all pages, and joins them up.

use alloc::format;
use alloc::vec::Vec;

use hashbrown::{HashMap, HashSet};

use super::extensions::{self, ArcKind};
use crate::failure::{Failure, Result, quoted};
use crate::limits;
use crate::names::closest;
use crate::spending::Spending;
use crate::xml::Element;

pub(crate) struct Graph<'a> {
    pub net: Element<'a>,
    pub places: Vec<Element<'a>>,
    pub transitions: Vec<Element<'a>>,
    pub links: Vec<Link<'a>>,
    /// What else the net and its pages hold.
    pub others: Vec<Element<'a>>,
    ids: HashMap<&'a str, Target<'a>>,
}

/// One direction of an arc. A read arc has two.
#[derive(Clone, Copy)]
pub(crate) struct Link<'a> {
    pub element: Element<'a>,
    pub place: u32,
    pub transition: u32,
    pub takes: bool,
}

#[derive(Clone, Copy)]
enum Target<'a> {
    Place(u32),
    Transition(u32),
    Reference(Element<'a>),
}

impl<'a> Graph<'a> {
    pub fn read(net: Element<'a>, spending: &mut Spending) -> Result<Graph<'a>> {
        let (places, transitions, links, others) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let mut graph = Graph { net, places, transitions, links, others, ids: HashMap::new() };
        let (mut arcs, mut references) = (Vec::new(), Vec::new());
        for element in net.children_through(|element| element.name() == "page") {
            spending.keep(96)?;
            let add = |list: &mut Vec<Element<'a>>, most: usize, what: &str| {
                list.push(element);
                if list.len() > most {
                    Err(Failure::past(element.span(), most, what))
                } else {
                    Ok(list.len() as u32 - 1)
                }
            };
            let target = match element.name() {
                "place" => Target::Place(add(&mut graph.places, limits::PLACES, "places")?),
                "transition" => Target::Transition(add(&mut graph.transitions, limits::TRANSITIONS, "transitions")?),
                "referencePlace" | "referenceTransition" => {
                    references.push(element);
                    Target::Reference(element)
                }
                "arc" => {
                    add(&mut arcs, limits::ARCS, "arcs")?;
                    continue;
                }
                _ => {
                    graph.others.push(element);
                    continue;
                }
            };
            let id = element.required_attribute("id")?;
            if graph.ids.insert(id, target).is_some() {
                return Err(duplicate(element, id));
            }
        }
        for reference in references {
            graph.resolve(reference)?;
        }
        for arc in arcs {
            spending.work(1)?;
            graph.link(arc)?;
        }
        graph.refuse_shared_reads()?;
        Ok(graph)
    }

    pub fn is_coloured(&self) -> bool {
        let has = |element: Element, labels: &[&str]| {
            element.children().any(|label| labels.contains(&label.name()) && label.child("structure").is_some())
        };
        let kind = self.net.attribute("type").unwrap_or_default();
        ["symmetricnet", "highlevelnet", "pt-hlpng"].iter().any(|name| kind.ends_with(name))
            || self.places.iter().any(|&place| has(place, &["type", "hlinitialMarking"]))
    }

    pub fn place(&self, id: &str) -> Option<u32> {
        if let Some(&Target::Place(place)) = self.ids.get(id) { Some(place) } else { None }
    }

    fn target(&self, element: Element<'a>, attribute: &str) -> Result<Target<'a>> {
        let id = element.required_attribute(attribute)?;
        self.ids.get(id).copied().ok_or_else(|| {
            let message = format!("no place or transition has the id {}", quoted(id));
            closest(Failure::semantic("unknown-node", element.span(), message), id, self.ids.keys().copied())
        })
    }

    /// Points a whole chain of references at its end, so that each is followed once.
    fn resolve(&mut self, reference: Element<'a>) -> Result<()> {
        let mut chain = Vec::new();
        let mut target = Target::Reference(reference);
        while let Target::Reference(next) = target {
            if chain.len() > self.ids.len() {
                return Err(reference.invalid("these references go round in a circle"));
            }
            chain.push(next);
            target = self.target(next, "ref")?;
        }
        for element in chain {
            extensions::refuse_on_reference(element)?;
            if (element.name() == "referencePlace") != matches!(target, Target::Place(_)) {
                return Err(element.invalid(format!("this `{}` refers to the other kind of node", element.name())));
            }
            self.ids.insert(element.required_attribute("id")?, target);
        }
        Ok(())
    }

    fn link(&mut self, element: Element<'a>) -> Result<()> {
        let (place, transition, takes) = match (self.target(element, "source")?, self.target(element, "target")?) {
            (Target::Place(place), Target::Transition(transition)) => (place, transition, true),
            (Target::Transition(transition), Target::Place(place)) => (place, transition, false),
            (Target::Transition(_), _) => {
                let failure = element.invalid("this arc joins two transitions");
                return Err(failure.hint("if it stands for a priority: priorities are not supported"));
            }
            _ => return Err(element.invalid("this arc joins two places")),
        };
        self.links.push(Link { element, place, transition, takes });
        if extensions::arc_kind(element)? != ArcKind::Normal {
            self.links.push(Link { element, place, transition, takes: !takes });
        }
        Ok(())
    }

    /// Editors disagree on whether a read arc needs tokens of its own, or can share those that another arc takes.
    fn refuse_shared_reads(&self) -> Result<()> {
        let is_read = |link: &Link| extensions::arc_kind(link.element) == Ok(ArcKind::Read);
        let inputs = || self.links.iter().filter(|link| link.takes);
        let mut read = HashSet::new();
        let twice = inputs().filter(|link| is_read(link)).find(|link| !read.insert((link.place, link.transition)));
        let mixed = || inputs().find(|link| read.contains(&(link.place, link.transition)) && !is_read(link));
        match twice.or_else(mixed) {
            Some(link) => Err(link.element.unsupported("read arcs beside another arc from the same place")),
            None => Ok(()),
        }
    }
}

pub(crate) fn duplicate(element: Element, id: &str) -> Failure {
    Failure::semantic("duplicate-id", element.span(), format!("the id {} is already taken", quoted(id)))
}
