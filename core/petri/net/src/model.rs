//! A net as its file has it, beside the place/transition net that it stands for.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use crate::Net;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Model {
    pub name: String,
    pub coloured: bool,
    pub places: Vec<Node>,
    pub transitions: Vec<Node>,
    pub arcs: Vec<Arc>,
    /// Unfolded, if the net is coloured. Bindings that can never be enabled may be left out.
    pub net: Net,
    /// For each place of `net` its colour, and for each transition its binding. Both are empty for a plain net.
    pub colours: Vec<String>,
    pub bindings: Vec<String>,
    /// The places of each NUPN unit, in depth-first order of the units. It is a hint, which no verdict may rest on.
    pub units: Vec<Vec<u32>>,
}

/// A place or a transition of the file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    pub id: String,
    /// Its label, or else its id.
    pub name: String,
    pub position: Option<Point>,
    /// The places or transitions of the unfolded net that it stands for. Each node's start where the last one's end.
    pub members: Range<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

/// An arc of the file, for drawing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Arc {
    pub place: u32,
    pub transition: u32,
    /// Whether it leads from the place to the transition.
    pub takes: bool,
    /// Its weight or its term. It is empty for a weight of 1.
    pub label: String,
    pub bends: Vec<Point>,
}
