//! What is asked of a protocol whose runs need not end: no agent is stuck for ever.
//!
//! Under weak fairness alone, an agent that waits for one branch of another's loop would always seem stuck. So each branch
//! that keeps being possible is taken in the end. That hides nothing: fairness cannot free an agent that is truly stuck.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_report::Topology;
use ravel_tla_pluscal::edit::Kind;

use super::flow::{End, Flow, Item, Process, Step};
use super::operations::{Verb, is_plain, literal};
use super::topology::variable;

/// Conjuncts in TLA+.
#[derive(Default)]
pub struct Liveliness {
    pub assumed: BTreeSet<String>,
    pub demanded: Vec<String>,
}

impl Liveliness {
    /// `steps` are the process's, in the call model.
    pub fn add(&mut self, topology: &Topology, process: &Process, steps: &[Step]) {
        for agent in &process.agents {
            let id = format!("\"{agent}\"");
            let action = |name: &str| if process.is_many() { format!("{name}({id})") } else { name.into() };
            let whole = action(&process.name.text);
            self.assumed.insert(format!("SF_vars({whole})"));
            self.demanded.push(format!("([]<>(pc[{id}] = \"Done\") \\/ []<><<{whole}>>_vars)"));
            for step in steps.iter().filter(|step| step.flow.parts().any(|it| matches!(it.end, End::Either(_)))) {
                let mut ways = Vec::from([(&step.flow, action(&step.label.name.text))]);
                while let Some((flow, mut way)) = ways.pop() {
                    way.extend(signs(flow, topology, process, &id).map(|sign| format!(" /\\ {sign}")));
                    if let End::Goto(label) = &flow.end {
                        self.assumed.insert(format!("SF_vars({way} /\\ pc'[{id}] = \"{label}\")"));
                    }
                    ways.extend(flow.end.arms().iter().map(|arm| (arm, way.clone())));
                }
            }
        }
    }
}

/// What shows in the next state that a step went through these items.
fn signs(flow: &Flow, topology: &Topology, process: &Process, id: &str) -> impl Iterator<Item = String> {
    flow.items.iter().filter_map(move |item| match item {
        Item::Call(operation) => {
            let name = variable(operation.object.id(topology));
            Some(match &operation.verb {
                Verb::Send(label) if literal(label).is_some() => {
                    format!("{name}' = Append({name}, {})", label.tokens[0].text)
                }
                _ => format!("{name}' # {name}"),
            })
        }
        Item::Own(statement) => {
            let Kind::Assign(parts) = &statement.kind else { return None };
            let part = parts.first().filter(|part| part.path.is_empty() && is_plain(&part.value))?;
            let is_own = process.is_many() && process.variables.iter().any(|it| it.name.text == part.variable.text);
            let subscript = if is_own { format!("[{id}]") } else { String::new() };
            Some(format!("{}'{subscript} = {}", part.variable.text, part.value.tokens[0].text))
        }
    })
}
