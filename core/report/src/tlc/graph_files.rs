//! The files that `-dump` writes.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Write;

use super::notation::conjunction;
use crate::Graph;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GraphFormat {
    /// A list of the states.
    States,
    /// For Graphviz. An edge may carry its action's name, and a colour for that action.
    Dot { labels: bool, colors: bool },
}

pub fn graph_file(graph: &Graph, format: GraphFormat) -> String {
    let states = graph.states.iter().map(|state| conjunction(&graph.vars, &state.text, |_| true));
    let GraphFormat::Dot { labels, colors } = format else {
        return (1u64..).zip(states).map(|(number, state)| format!("State {number}:\n{state}\n\n")).collect();
    };
    let mut dot = String::from("strict digraph DiskGraph {\nnode [shape=box,style=rounded]\n");
    if colors {
        dot += "edge [colorscheme=\"paired12\"]\n";
    }
    dot += "nodesep=0.35;\nsubgraph cluster_graph {\ncolor=\"white\";\n";
    for (id, (state, text)) in graph.states.iter().zip(states).enumerate() {
        let ending = if state.initial { ",style = filled]" } else { "];" };
        let _ = writeln!(dot, "{id} [label={}{ending}", quoted(&text));
    }
    let mut actions = Vec::new();
    for edge in &graph.edges {
        let name = edge.action.split('(').next();
        let rank = actions.iter().position(|&known| known == name).unwrap_or_else(|| {
            actions.push(name);
            actions.len() - 1
        });
        let color = if colors { format!("\"{}\"", (rank + 1) % 12 + 1) } else { quoted("black") };
        let label = quoted(if labels { &edge.action } else { "" });
        let _ = writeln!(dot, "{} -> {} [label={label},color={color},fontcolor={color}];", edge.from, edge.to);
    }
    dot + "}\n}\n"
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}
