//! The tools as a model reads of them. Schemas keep to single types, without unions or references, which every provider
//! accepts.

use rmcp::model::{Tool, ToolAnnotations};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::budget::{Allowance, Allowances, SMALLEST_REPLY};

pub const INSTRUCTIONS: &str = "Ravel is a model checker for TLA+ and PlusCal. Write a spec and a .cfg, `parse` until \
    there are no errors, then `check` with small constants. If it is violated, `explain` the counterexample and mend \
    the design, not the property. Only the verdict `holds` is a pass, and only for the constants and properties that it \
    names; `unknown` means that nothing was established. The tools read files under the server's root folder, or take \
    them in `files`, and never write any.";

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Parse,
    Check,
    Simulate,
    Prove,
    Explain,
    Step,
    VerifyProtocol,
}

pub struct Entry {
    pub kind: Kind,
    pub name: &'static str,
    title: &'static str,
    description: &'static str,
    /// Besides the budgets that every tool has.
    arguments: &'static str,
    /// The fields of its result, besides those that every result has.
    results: &'static str,
}

pub const TOOLS: [Entry; 7] = [
    Entry {
        kind: Kind::Parse,
        name: "parse",
        title: "Parse a spec",
        description: "Find the syntax, name and level errors of a TLA+ or PlusCal spec and of its configuration, \
            without running it. Also lists its constants, variables and definitions, and proposes a .cfg if it has \
            none. Call it after each edit.",
        arguments: "spec files config constants library translate show_translation",
        results: "module symbols proposed_config translation",
    },
    Entry {
        kind: Kind::Check,
        name: "check",
        title: "Check every state",
        description: "Search every reachable state of a spec for a deadlock, or a violation of the invariants and \
            properties in its configuration. The verdict is `holds`, `violated` (with a counterexample that `explain` \
            and `step` can take up), `error`, or `unknown` if a budget ran out. Start with small constants.",
        arguments: "spec files config constants library translate no_deadlock keep_going coverage max_states",
        results: "violation trace loop_start counterexample further coverage scope stats printed",
    },
    Entry {
        kind: Kind::Simulate,
        name: "simulate",
        title: "Take random walks",
        description: "Look for a violation on random walks through a spec. Use it when `check` runs out of budget. It \
            can find a counterexample, but never shows that there is none: then the verdict is `unknown`.",
        arguments: "spec files config constants library translate no_deadlock walks depth seed max_states",
        results: "violation trace loop_start counterexample scope stats seed printed",
    },
    Entry {
        kind: Kind::Prove,
        name: "prove",
        title: "Prove symbolically",
        description: "Prove a spec's invariants with a SAT solver, without listing states. Use it when there are too \
            many states for `check` and every variable has finitely many values. It does not prove liveness. `holds` \
            comes with an inductive invariant in TLA+, and `violated` with a counterexample.",
        arguments: "spec files config constants library translate no_deadlock depth",
        results: "violation trace counterexample invariant scope stats",
    },
    Entry {
        kind: Kind::Explain,
        name: "explain",
        title: "Explain a counterexample or an error",
        description: "Tell a counterexample in words: which conjuncts are false and for which values, the steps that \
            last changed what they read, and what each step changed. Give the `counterexample` that check, simulate or prove \
            returned, or a `spec` to check now. Or give the `code` of an error or warning, to learn what it means.",
        arguments: "counterexample code spec files config constants library translate no_deadlock max_states",
        results: "violation causes last_changes fairness steps loop_start state counterexample meanings",
    },
    Entry {
        kind: Kind::Step,
        name: "step",
        title: "Step through a spec",
        description: "Walk through a spec by hand. Follows `path`, then gives the state there, the numbered steps \
            that can be taken, why the other actions are disabled, and the value of each expression in `evaluate`. It \
            keeps no position: to go on, call again with a longer `path`. Starts at the initial state, or at a state \
            of a `counterexample`.",
        arguments: "spec files config constants library translate counterexample state path evaluate",
        results: "taken state violated choices more disabled values",
    },
    Entry {
        kind: Kind::VerifyProtocol,
        name: "verify_protocol",
        title: "Verify a coordination protocol",
        description: "Verify a coordination protocol for several agents, as `ravel protocol verify` does: a folder \
            with ir.json, Protocol.tla and Protocol.cfg. Finds deadlocks, misused locks, leaked counters, unread or \
            undeclared messages and runs that never end, and says who waits for whom.",
        arguments: "folder files allow_endless",
        results: "flaw run loop_start stats",
    },
];

impl Entry {
    pub fn argument_schemas(&self, allowances: &Allowances) -> Map<String, Value> {
        let names = self.arguments.split(' ').chain(["timeout", "memory_mb", "reply_bytes"]);
        names.map(|name| (name.into(), argument(name, self.kind, allowances))).collect()
    }

    pub fn tool(&self, allowances: &Allowances) -> Tool {
        let object = |properties: Map<String, Value>, more: (&str, Value)| {
            let members = [("type", json!("object")), ("properties", properties.into()), more];
            members.into_iter().map(|(name, value)| (name.to_string(), value)).collect::<Map<_, _>>()
        };
        let input = object(self.argument_schemas(allowances), ("additionalProperties", json!(false)));
        let names = "version verdict reason diagnostics notes read cut".split(' ').chain(self.results.split(' '));
        let output = object(names.map(|name| (name.into(), result(name))).collect(), ("required", json!(["verdict"])));
        Tool::new(self.name, self.description, input)
            .with_title(self.title)
            .with_raw_output_schema(output.into())
            .with_annotations(ToolAnnotations::new().read_only(true).open_world(false))
    }
}

fn typed(kind: &str, description: &str) -> Value {
    json!({ "type": kind, "description": description })
}

fn list(kind: &str, description: &str) -> Value {
    json!({ "type": "array", "items": { "type": kind }, "description": description })
}

fn count(least: u64, description: &str) -> Value {
    json!({ "type": "integer", "minimum": least, "description": description })
}

fn budget<T: std::fmt::Display>(what: &str, Allowance { default, ceiling }: Allowance<T>) -> String {
    format!("{what}. Default {default}, at most {ceiling}.")
}

fn argument(name: &str, kind: Kind, allowances: &Allowances) -> Value {
    match name {
        "spec" => typed(
            "string",
            "The path of the root module, such as `specs/Lock.tla`, in `files` or under the root folder. It may be \
             left out if `files` has just one .tla file.",
        ),
        "files" => json!({
            "type": "object",
            "additionalProperties": { "type": "string" },
            "description": "The text of files, by path. They hide files of the same path on disk, and are not saved. \
                The module `Lock` goes in `Lock.tla`, and its configuration in `Lock.cfg`.",
        }),
        "config" => typed("string", "The path of the configuration. Default: the .cfg beside the spec."),
        "constants" => list("string", "Values that override the configuration, such as `N=3` or `Nodes={1, 2}`."),
        "library" => list("string", "More folders in which to look for modules."),
        "translate" => typed("boolean", "Use the PlusCal algorithm even if the file has a stored translation."),
        "show_translation" => typed("boolean", "Also return the TLA+ translation of the PlusCal algorithm."),
        "no_deadlock" => typed("boolean", "Allow states that have no successor."),
        "keep_going" => typed("boolean", "Go on after a violation, and list every formula that is violated."),
        "coverage" => typed("boolean", "Also count the steps of each action."),
        "walks" => count(1, "How many walks to take. Default 1000."),
        "depth" if kind == Kind::Prove => count(1, "Only look for violations within this many steps; proves nothing."),
        "depth" => count(1, "The most states in one walk. Default 100."),
        "seed" => count(0, "Repeats the walks of an earlier call. Default: a new one."),
        "code" => typed("string", "The code of a diagnostic, such as `incomplete-state`."),
        "counterexample" => typed("string", "The id of an earlier result's counterexample. It replaces the spec."),
        "state" => count(1, "The state of the counterexample to start from, counted from 1. Default: its last."),
        "path" => list(
            "string",
            "The steps to take, in order. Each is an action as it was listed, such as `Send(1)`, or the number of a \
             choice, such as `2`. If there are several initial states, the first item is the number of one.",
        ),
        "evaluate" => list("string", "TLA+ expressions to evaluate at the end of the path."),
        "folder" => {
            typed("string", "The protocol's workspace, in `files` or under the root folder. Default: the root.")
        }
        "allow_endless" => typed("boolean", "Do not ask that every fair run ends."),
        "timeout" => {
            json!({ "type": "number", "minimum": 0.001, "description": budget("Seconds", allowances.seconds) })
        }
        "max_states" => count(1, &budget("States to visit", allowances.states)),
        "memory_mb" => count(1, &budget("MiB of memory", allowances.mebibytes)),
        "reply_bytes" => count(SMALLEST_REPLY, &budget("The size that the reply is cut to", allowances.reply_bytes)),
        _ => unreachable!("a tool lists the unknown argument {name}"),
    }
}

fn result(name: &str) -> Value {
    match name {
        "version" => typed("integer", "The version of this form."),
        "verdict" => json!({
            "type": "string",
            "enum": ["holds", "violated", "error", "unknown", "ok"],
            "description": "`ok` is for a call that was answered and that judges no property.",
        }),
        "reason" => typed("string", "Why the verdict is `unknown`."),
        "diagnostics" => {
            list("object", "Errors and warnings, each with `code`, `message`, and perhaps `at` and `hint`.")
        }
        "notes" => list("string", "What else to know about this result."),
        "read" => list("string", "The files that were read from disk."),
        "cut" => list("string", "The fields that were shortened to fit `reply_bytes`. A list loses its middle."),
        "module" => typed("string", "The root module's name."),
        "symbols" => typed("object", "The spec's `constants`, `variables` and `definitions`."),
        "proposed_config" => typed("string", "A configuration to start from."),
        "translation" => typed("string", "The PlusCal algorithm as TLA+."),
        "violation" => typed("object", "The `kind`, `name` and place of what is violated."),
        "trace" => list("object", "Each state, with its `action` and the values that `changed`. The first has all."),
        "loop_start" => typed("integer", "The state or step, counted from 1, from which the run repeats for ever."),
        "counterexample" => typed("string", "The id to give to `explain` or `step`."),
        "further" => list("object", "The violations after the first."),
        "coverage" => list("object", "The steps that each action took."),
        "scope" => typed("object", "What the verdict covers: properties, constants and constraints."),
        "stats" => typed("object", "States, depth and seconds."),
        "seed" => typed("integer", "The seed that repeats these walks."),
        "printed" => list("string", "The first lines that the spec printed."),
        "invariant" => typed("string", "An inductive invariant that implies what was asked."),
        "causes" => list("object", "The parts of the formula that decide it, each with its own under `because`."),
        "last_changes" => list("object", "The step that last changed each variable or entry that the causes read."),
        "fairness" => list("object", "For a behaviour that goes on for ever, the fairness that would rule it out."),
        "steps" => list("object", "What each step changed."),
        "meanings" => list("object", "What the code means, in each `area` that has it."),
        "taken" => list("string", "The actions that led here."),
        "state" => typed("object", "The value of each variable, in TLA+."),
        "violated" => list("string", "The invariants and action properties that are false here."),
        "choices" => list("object", "The steps that can be taken, with their numbers."),
        "more" => typed("boolean", "Whether there are more choices than are listed."),
        "disabled" => list("object", "The actions that cannot be taken, each with its false guard."),
        "values" => list("object", "The `value` or `error` of each expression."),
        "flaw" => typed("object", "What is wrong, in the protocol's terms."),
        "run" => list("object", "The calls that show the flaw."),
        _ => unreachable!("a tool lists the unknown result {name}"),
    }
}
