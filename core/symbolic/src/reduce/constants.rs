//! Finds latches that never change, by ternary simulation.
//!
//! Each latch with a reset is taken to keep it, until its next value is different or unknown. A node only ever goes from
//! known to unknown, and then wakes its readers, so the whole takes linear time.

use alloc::vec;
use alloc::vec::Vec;

use ravel_circuit::{Lit, Node, System};

fn value(values: &[Option<bool>], lit: Lit) -> Option<bool> {
    values[lit.node()].map(|value| value != lit.is_negated())
}

fn and(values: &[Option<bool>], a: Lit, b: Lit) -> Option<bool> {
    match (value(values, a), value(values, b)) {
        (Some(false), _) | (_, Some(false)) => Some(false),
        (a, b) => a.and(b),
    }
}

/// For each node, its constant if it is such a latch, and otherwise itself.
pub fn find(system: &System) -> Vec<Lit> {
    let nodes = system.aig.nodes();
    let mut values = vec![None; nodes.len()];
    values[0] = Some(false);
    // Pairs of a node and one of its readers, where a latch reads its next value.
    let mut edges = Vec::new();
    for latch in &system.latches {
        values[latch.current.node()] = latch.reset.map(|reset| reset == Lit::TRUE);
        edges.push((latch.next.node() as u32, latch.current.node() as u32));
    }
    for (at, node) in nodes.iter().enumerate() {
        if let Node::And(a, b) = *node {
            values[at] = and(&values, a, b);
            if values[at].is_some() {
                edges.extend([a, b].map(|operand| (operand.node() as u32, at as u32)));
            }
        }
    }
    // The edges from one node form a list, which ends at an index that is out of range.
    let mut heads = vec![u32::MAX; nodes.len()];
    for (at, (from, _)) in edges.iter_mut().enumerate() {
        *from = core::mem::replace(&mut heads[*from as usize], at as u32);
    }

    let changing = system.latches.iter().filter(|latch| value(&values, latch.next) != value(&values, latch.current));
    let mut lost: Vec<usize> = changing.map(|latch| latch.current.node()).collect();
    while let Some(node) = lost.pop() {
        if values[node].take().is_none() {
            continue;
        }
        let mut edge = heads[node];
        while let Some(&(next, reader)) = edges.get(edge as usize) {
            if !matches!(nodes[reader as usize], Node::And(a, b) if and(&values, a, b).is_some()) {
                lost.push(reader as usize);
            }
            edge = next;
        }
    }
    let mut equals = super::unmerged(system);
    for at in system.latches.iter().map(|latch| latch.current.node()) {
        equals[at] = values[at].map_or(equals[at], |value| Lit::FALSE.negated_if(value));
    }
    equals
}
