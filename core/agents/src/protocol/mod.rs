//! Coordination protocols in TraceFix's files: `ir.json` says who may talk to whom, and a PlusCal algorithm says when.
//!
//! At run time each send, receive, acquire and release is a call of its own, whatever the algorithm's labels say. So the
//! algorithm is lowered to the *call model*, a spec that makes at most one call a step. That one text is what an
//! [`Inquiry`] has searched and what a [`Monitor`] steps.

mod automata;
mod calls;
mod fairness;
mod flaws;
mod flow;
mod forget;
mod inquiry;
mod load;
mod model;
mod monitor;
mod operations;
mod prompts;
mod scaffold;
mod stage;
mod tools;
mod topology;
mod waits;
mod work;

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Host, Overlay, Sources, Span};
use ravel_report::{Diagnostic, Topology};

pub use self::automata::Automata;
pub use self::inquiry::Inquiry;
pub use self::monitor::Monitor;
pub use self::scaffold::{Scaffold, scaffold};
pub use self::tools::Tool;
pub use self::topology::{read_topology, variable};

type Files = BTreeMap<String, Vec<u8>>;

/// A host with no other files, so that what was verified is what is served, whatever happens on disk.
fn snapshot(files: Files, host: Arc<dyn Host>) -> Overlay {
    Overlay::sealed(host, files.into_iter().collect()).printing().compiling()
}

/// A workspace's files as they were when it was loaded. A clone is cheap.
#[derive(Clone)]
pub struct Protocol(Arc<Contents>);

struct Contents {
    topology: Topology,
    sources: Sources,
    processes: Vec<flow::Process>,
    comments: work::Comments,
    tools: Vec<Tool>,
    glossary: prompts::Glossary,
    model: model::CallModel,
    /// The spec's path, and every file that it and its configuration need.
    path: String,
    files: Files,
    warnings: Vec<Diagnostic>,
}

impl Protocol {
    /// What its `ir.json` says.
    pub fn topology(&self) -> &Topology {
        &self.0.topology
    }

    /// The tools that the spec's `[tool: ...]` tags declare.
    pub fn tools(&self) -> &[Tool] {
        &self.0.tools
    }

    /// The spec with the translation of its algorithm.
    pub fn translated(&self) -> Option<String> {
        let file = self.0.processes.first()?.name.span.file;
        ravel_tla_pluscal::rewrite(&self.0.sources, file, &[], None).ok().map(|it| it.text)
    }

    fn process(&self, agent: &str) -> Option<&flow::Process> {
        self.0.processes.iter().find(|process| process.agents.iter().any(|id| id == agent))
    }

    fn text(&self, span: Span) -> &str {
        self.0.sources.text(span)
    }
}
