//! The structural view, in tracefield's schema. Its long lists are made as they are written.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::entry::{Entry, Kind};
use crate::error::Error;
use crate::graph::reach;
use crate::ledger::Ledger;
use crate::structure::{Declared, Incidence, LOSSES, PROJECTION, SPACE, Structure, VIEW_SCHEMA, cell, cells};

/// All cones together can be quadratic in the ledger, so the citations that are followed for them are counted.
const MAX_STEPS: usize = 10_000_000;

pub struct View<'a> {
    structure: Structure<'a>,
    cones: Vec<(usize, Vec<usize>)>,
}

impl Ledger {
    /// With `only`, that entry's impact cone is the only one.
    pub fn view(&self, active_only: bool, only: Option<&str>) -> Result<View<'_>, Error> {
        let structure = Structure::new(self, active_only);
        let sources = match only.map(|id| self.find(id)).transpose()? {
            Some(row) if !structure.includes(row) => {
                let entry = &self.rows[row];
                return Err(Error::refusal(format!("`{}` is {}, not active", entry.id(), entry.status().name())));
            }
            Some(row) => alloc::vec![row],
            None => structure.rows.clone(),
        };
        let mut citers = structure.citers();
        // The order in which tracefield lists a cone.
        citers.iter_mut().for_each(|rows| rows.sort_unstable_by_key(|&row| self.rows[row].id()));
        let (mut cones, mut steps) = (Vec::new(), 0);
        for source in sources {
            let cone = reach(source, |row| {
                steps += citers[row].len();
                citers[row].iter().copied()
            });
            if steps > MAX_STEPS && only.is_none() {
                let message = format!("the impact cones of all entries follow more than {MAX_STEPS} citations");
                return Err(Error::refusal(message).hint("ask for the cone of one entry, with `--entry`"));
            }
            cones.push((source, cone));
        }
        Ok(View { structure, cones })
    }
}

impl View<'_> {
    /// Each entry with all that cites it, directly or not, nearest first.
    pub fn cones(&self) -> impl Iterator<Item = (&Entry, impl ExactSizeIterator<Item = &str>)> {
        let rows = &self.structure.ledger.rows;
        self.cones.iter().map(|(source, cone)| (&rows[*source], cone.iter().map(|&row| rows[row].id())))
    }

    /// How many there are of each part.
    pub fn counts(&self) -> [(&'static str, usize); 5] {
        let it = &self.structure;
        [
            ("cells", it.rows.len()),
            ("incidences", it.incidences().count()),
            ("obstructions", it.obstructions.len()),
            ("invariants", it.invariants.len()),
            ("completion candidates", it.candidates.len()),
        ]
    }

    fn space(&self) -> Value {
        let ledger = self.structure.ledger;
        let (all, active) = (ledger.entries().count(), ledger.active().count());
        json!({
            "id": SPACE,
            "kind": "tracefield_run_space",
            "canonical_entry_count": all,
            "included_entry_count": self.structure.rows.len(),
            "active_entry_count": active,
            "terminal_entry_count": all - active,
        })
    }

    fn incidence(&self, it: &Incidence) -> Value {
        json!({
            "id": it.id(),
            "relation_type": if it.refutes { "refutes" } else { "citation" },
            "source_cell_id": cell(it.source),
            "target_cell_id": cell(it.target),
            "semantic": if it.refutes { "source_obstructs_target" } else { "source_depends_on_target" },
            "target_present": self.structure.is_present(it.target),
        })
    }

    fn impact_cones(&self) -> impl Iterator<Item = Value> {
        let mut touching: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for obstruction in &self.structure.obstructions {
            for place in obstruction.location_cell_ids.iter().chain(&obstruction.witness_cell_ids) {
                touching.entry(place).or_default().push(&obstruction.id);
            }
        }
        self.cones().map(move |(entry, cone)| {
            let source = cell(entry.id());
            let mut obstructions = touching.get(source.as_str()).cloned().unwrap_or_default();
            obstructions.dedup();
            let projection = (cone.len() + obstructions.len() > 0).then_some(PROJECTION);
            let cone: Vec<_> = cone.map(cell).collect();
            json!({
                "source_cell_id": source,
                "citation_impact_cell_ids": cone,
                "obstruction_impact_ids": obstructions,
                "projection_impact_ids": projection.as_slice(),
            })
        })
    }

    fn projection(&self) -> Value {
        json!({
            "id": PROJECTION,
            "audience": "machine",
            "purpose": "show a ledger's entries and their relations",
            "input_selector": if self.structure.active_only { "active_entries" } else { "all_entries" },
            "output_schema": VIEW_SCHEMA,
            "source_entry_ids": self.structure.entries().map(Entry::id).collect::<Vec<_>>(),
            "information_loss": LOSSES,
        })
    }
}

impl Serialize for View<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (it, mut map) = (&self.structure, serializer.serialize_map(None)?);
        map.serialize_entry("schema", VIEW_SCHEMA)?;
        map.serialize_entry("space", &self.space())?;
        map.serialize_entry("cells", &List(|| it.entries().map(cell_of)))?;
        map.serialize_entry("incidences", &List(|| it.incidences().map(|incidence| self.incidence(&incidence))))?;
        map.serialize_entry("morphisms", &List(|| it.entries().flat_map(morphisms)))?;
        map.serialize_entry("obstructions", &it.obstructions)?;
        map.serialize_entry("completion_candidates", &it.candidates)?;
        map.serialize_entry("invariants", &it.invariants)?;
        map.serialize_entry("impact_cones", &List(|| self.impact_cones()))?;
        map.serialize_entry("projections", &[self.projection()])?;
        map.end()
    }
}

struct List<F>(F);

impl<F: Fn() -> I, I: Iterator<Item = Value>> Serialize for List<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

/// The schema leaves out what is absent.
fn without_nulls(mut object: Value) -> Value {
    object.as_object_mut().into_iter().for_each(|members| members.retain(|_, value| !value.is_null()));
    object
}

fn cell_of(entry: &Entry) -> Value {
    let cell_type = match entry.kind() {
        Kind::Chunk | Kind::CorpusChunk => "source",
        Kind::Belief | Kind::Hypothesis | Kind::Stance | Kind::Answer | Kind::Synthesis | Kind::Audit => "entry",
        kind => kind.name(),
    };
    let declared = Declared::new(entry);
    without_nulls(json!({
        "id": cell(entry.id()),
        "source_entry_id": entry.id(),
        "cell_type": format!("{cell_type}_cell"),
        "entry_type": entry.kind(),
        "status": entry.status(),
        "author": entry.author(),
        "text": entry.text(),
        "citations": entry.citations(),
        "stage": declared.string("stage"),
        "review_status": declared.string("review_status"),
        "meta": (!declared.meta.is_empty()).then_some(&declared.meta),
    }))
}

/// The entry as a cell, its derivation from what it cites, and a morphism that it declares.
fn morphisms(entry: &Entry) -> Vec<Value> {
    let (declared, id) = (Declared::new(entry), entry.id());
    let morphism = |name: String, kind: &str, from: Vec<String>, kept: Value, lost: Value| {
        without_nulls(json!({
            "id": name,
            "morphism_type": kind,
            "from_cell_ids": from,
            "to_cell_ids": [cell(id)],
            "provenance_entry_ids": [id],
            "stage": declared.string("stage"),
            "preserved_invariants": kept,
            "lost_structure": lost,
            "distortion": [],
            "review_status": declared.review_status(),
        }))
    };
    let kept = json!(["entry_id", "entry_type", "entry_status", "citations", "raw_text", "metadata"]);
    let lift = morphism(format!("morphism:lift:{id}"), "tracefield_entry_lift", Vec::new(), kept, json!([LOSSES[0]]));
    let mut all = alloc::vec![lift];
    if !entry.citations().is_empty() {
        let (from, kept) = (cells(entry.citations()), json!(["declared_citation_dependency"]));
        all.push(morphism(format!("morphism:derive:{id}"), "citation_derivation", from, kept, json!([LOSSES[1]])));
    }
    if declared.is("morphism") {
        let from = declared.places(&["from_cell_ids", "source_cell_ids", "source_cells"], entry.citations());
        let (kept, lost) = (declared.list("preserved_invariants").into(), declared.list("lost_structure").into());
        let mut own =
            morphism(declared.name("morphism"), &declared.subtype("morphism_type", "morphism"), from, kept, lost);
        own["to_cell_ids"] = declared.places(&["to_cell_ids", "target_cell_ids", "target_cells"], &[id.into()]).into();
        own["distortion"] = declared.list("distortion").into();
        all.push(own);
    }
    all
}
