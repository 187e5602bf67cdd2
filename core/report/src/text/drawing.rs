//! A graph in the languages of Graphviz and Mermaid. Nothing from a spec is read as markup in either.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::escape::escape;
use crate::{Graph, GraphState};

/// A graph in Graphviz's DOT language.
pub fn dot(graph: &Graph) -> String {
    // Graphviz reads entities in any label.
    let quote = |text: &str| escape(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    let mut text = String::from("digraph {\n  node [shape=box, style=rounded, fontname=monospace]\n");
    for (at, state) in graph.states.iter().enumerate() {
        let label: String = lines(graph, state).map(|line| quote(&line) + "\\l").collect();
        text += &format!("  s{} [label=\"{label}\"{}]\n", at + 1, if state.initial { ", penwidth=3" } else { "" });
    }
    for edge in &graph.edges {
        text += &format!("  s{} -> s{} [label=\"{}\"]\n", edge.from + 1, edge.to + 1, quote(&edge.action));
    }
    text + "}\n"
}

/// A graph as a Mermaid diagram.
pub fn mermaid(graph: &Graph) -> String {
    let mut text = String::from("flowchart TD\n  classDef initial stroke-width:3px\n");
    for (at, state) in graph.states.iter().enumerate() {
        let label = lines(graph, state).map(|line| entities(&line)).collect::<Vec<_>>().join("<br>");
        let label = if label.is_empty() { " " } else { &label };
        text += &format!("  s{}(\"{label}\"){}\n", at + 1, if state.initial { ":::initial" } else { "" });
    }
    for edge in &graph.edges {
        text += &format!("  s{} -->|\"{}\"| s{}\n", edge.from + 1, entities(&edge.action), edge.to + 1);
    }
    text
}

fn lines(graph: &Graph, state: &GraphState) -> impl Iterator<Item = String> {
    let shown = graph.vars.iter().zip(&state.text).filter(|(_, value)| !value.is_empty());
    shown.map(|(name, value)| format!("{name} = {value}"))
}

/// A label may hold HTML, Markdown, formulas, icons and directives, so only what is part of none of them stays as it is.
fn entities(text: &str) -> String {
    let plain = |c: char| c.is_alphanumeric() || " =,(){}".contains(c);
    escape(text).chars().map(|c| if plain(c) { c.into() } else { format!("#{};", c as u32) }).collect()
}
