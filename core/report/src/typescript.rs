//! The TypeScript form of the types that cross from WebAssembly to JavaScript.

use std::collections::BTreeMap;

use ts_rs::{Config, TS, TypeVisitor};

use crate::command_line::{Exit, Invocation};
use crate::{
    Agenda, Analysis, Cursor, Decision, Evaluation, ExaminationReport, Explanation, Fix, Grade, Graph, GuardRequest,
    InductionReport, Meaning, Move, NetPosition, NetView, PolicyOutline, Position, Progress, ProtocolOptions,
    ProtocolReport, Report, Ruling, Translation, TypeReport, VERSION, Verification, Work,
};

/// ITF's encoding of values, which the Rust types hold as plain JSON.
const VALUE: &str = r##"/** A value in the Informal Trace Format (ITF). */
export type Value =
  | boolean
  | string
  | Value[]
  | { "#bigint": string }
  | { "#tup": Value[] }
  | { "#set": Value[] }
  | { "#map": [Value, Value][] }
  | { "#unserializable": string }
  | { [field: string]: Value };
"##;

/// What a type gains from a flattened field that ts-rs has to skip.
fn flattened(name: &str) -> &'static str {
    match name {
        "Diagnostic" => " & (Location | Partial<Record<keyof Location, undefined>>)",
        "TraceState" => " & { [variable: string]: Value | StateMeta }",
        _ => "",
    }
}

/// A module that exports every type.
pub fn declarations() -> String {
    // Counts stay far below 2^53, and JSON gives them as numbers.
    let mut found = Declarations { config: Config::new().with_large_int("number"), by_name: BTreeMap::new() };
    found.visit::<Report>();
    found.visit::<Progress>();
    found.visit::<Graph>();
    found.visit::<Analysis>();
    found.visit::<Cursor>();
    found.visit::<Meaning>();
    found.visit::<Move>();
    found.visit::<Position>();
    found.visit::<Evaluation>();
    found.visit::<Translation>();
    found.visit::<Invocation>();
    found.visit::<Verification>();
    found.visit::<Agenda>();
    found.visit::<ExaminationReport>();
    found.visit::<NetView>();
    found.visit::<NetPosition>();
    found.visit::<InductionReport>();
    found.visit::<TypeReport>();
    found.visit::<GuardRequest>();
    found.visit::<Decision>();
    found.visit::<PolicyOutline>();
    found.visit::<Grade>();
    found.visit::<ProtocolOptions>();
    found.visit::<ProtocolReport>();
    found.visit::<Ruling>();
    found.visit::<Explanation>();
    found.visit::<Fix>();
    found.visit::<Work>();
    found.visit::<Exit>();
    let types: String = found.by_name.into_values().collect();
    format!("// Generated from the crate ravel-report.\n\nexport const VERSION = {VERSION};\n\n{VALUE}{types}")
}

struct Declarations {
    config: Config,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Only the types that derive `TS` have a path, and only they need declaring.
        if T::output_path().is_some() {
            let (name, docs, plain) = (T::ident(&self.config), T::docs().unwrap_or_default(), T::decl(&self.config));
            let declaration = format!("\n{docs}export {}{};\n", plain.trim_end_matches(';'), flattened(&name));
            if self.by_name.insert(name, declaration).is_none() {
                T::visit_dependencies(self);
            }
        }
    }
}
