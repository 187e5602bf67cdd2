//! The `Protocol.tla` and `Protocol.cfg` that a topology starts with: everything but the bodies of the processes.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_report::Topology;

use super::topology::{constant, variable};

const CHANNEL_MACROS: &str = "
macro send(ch, msg) {
  ch := Append(ch, msg);
}

macro receive(ch, var) {
  await Len(ch) > 0;
  var := Head(ch);
  ch := Tail(ch);
}
";

const LOCK_MACROS: &str = r#"
macro acquire_lock(lock) {
  await lock = "FREE";
  lock := self;
}

macro release_lock(lock) {
  lock := "FREE";
}
"#;

const COUNTER_MACROS: &str = "
macro acquire_counter(ctr) {
  await ctr > 0;
  ctr := ctr - 1;
}

macro release_counter(ctr) {
  ctr := ctr + 1;
}
";

/// The files that a protocol starts from.
pub struct Scaffold {
    /// The text of `Protocol.tla`.
    pub spec: String,
    /// The text of `Protocol.cfg`.
    pub config: String,
}

/// A spec with the topology's variables and macros, and a process to fill in for each agent. A bound of 0 is no bound.
pub fn scaffold(topology: &Topology, channel_bound: u32, depth_bound: u32) -> Scaffold {
    let agents = topology.agents.iter().map(|agent| constant(&agent.id)).collect::<Vec<_>>().join(", ");
    let resources = |counts: bool| -> Vec<_> {
        topology.resources.iter().filter(|it| it.units.is_some() == counts).map(|it| variable(&it.id)).collect()
    };
    let (locks, counters) = (resources(false), resources(true));
    let channels: Vec<_> = topology.channels.iter().map(|channel| variable(&channel.id)).collect();

    let mut spec = format!("---- MODULE Protocol ----\nEXTENDS Integers, Sequences, TLC\n\nCONSTANTS {agents}\n\n");
    spec += "(* --algorithm Protocol {\n";
    spec += &declarations(topology);
    for (names, macros) in [(&channels, CHANNEL_MACROS), (&locks, LOCK_MACROS), (&counters, COUNTER_MACROS)] {
        spec.extend((!names.is_empty()).then_some(macros));
    }
    for agent in &topology.agents {
        let (name, constant) = (variable(&agent.id), constant(&agent.id));
        spec += &format!("\nfair process ({name}_proc \\in {{{constant}}})\nvariables msg = \"\";\n{{\n");
        spec += &format!("  {name}_start:\n    skip;\n  {name}_done:\n    skip;\n}}\n");
    }
    spec += &format!("\n}} *)\n\nAllDone == \\A p \\in {{{agents}}}: pc[p] = \"Done\"\n");

    let each = |names: &[String], before: &str, after: &str| -> Vec<_> {
        names.iter().map(|name| format!("{before}{name}{after}")).collect()
    };
    let types = [
        [format!("\\A p \\in {{{agents}}}: pc[p] \\in STRING")].into(),
        each(&locks, "", &format!(" \\in {{{agents}, \"FREE\"}}")),
        each(&counters, "", " \\in Nat"),
        each(&channels, "", " \\in Seq(STRING)"),
    ];
    let lengths = each(if channel_bound > 0 { &channels } else { &[] }, "Len(", &format!(") <= {channel_bound}"));
    let depth = Vec::from_iter((depth_bound > 0).then(|| format!("TLCGet(\"level\") < {depth_bound}")));
    let formulas = [
        ("CONSTRAINT", "ChannelBound", "", lengths),
        ("CONSTRAINT", "DepthBound", "", depth),
        ("INVARIANT", "TypeInvariant", "", types.concat()),
        ("INVARIANT", "NoOrphanLocks", " AllDone =>", each(&locks, "", " = \"FREE\"")),
        ("INVARIANT", "ChannelsDrained", " AllDone =>", each(&channels, "Len(", ") = 0")),
    ];
    let mut config = format!("CONSTANTS\n{}\nSPECIFICATION Spec\n\n", agent_constants(topology));
    for (keyword, name, premise, parts) in formulas.iter().filter(|formula| !formula.3.is_empty()) {
        spec += &format!("\n{name} =={premise}\n{}", each(parts, "  /\\ ", "\n").concat());
        config += &format!("{keyword} {name}\n");
    }
    Scaffold { spec: spec + "\n====\n", config }
}

fn agent_constants(topology: &Topology) -> String {
    topology.agents.iter().map(|agent| format!("  {} = \"{}\"\n", constant(&agent.id), agent.id)).collect()
}

fn declarations(topology: &Topology) -> String {
    let channels = topology.channels.iter().map(|it| {
        let [from, to, labels] = [&it.from, &it.to, &it.labels].map(|list| list.join(", "));
        format!("  {} = <<>>; \\* from {from} to {to}: {labels}\n", variable(&it.id))
    });
    let locks = topology.resources.iter().filter(|it| it.units.is_none());
    let locks = locks.map(|it| format!("  {} = \"FREE\"; \\* a lock\n", variable(&it.id)));
    let counters = topology.resources.iter().filter_map(|it| Some((variable(&it.id), it.units?)));
    let counters = counters.map(|(name, units)| format!("  {name} = {units}; \\* a counter\n"));
    let lines: String = channels.chain(locks).chain(counters).collect();
    if lines.is_empty() { lines } else { format!("variables\n{lines}") }
}
