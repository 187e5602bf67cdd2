//! What entries declare in their `meta`, in the terms of tracefield's structural view. The view and the checks share it.

use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};

use hashbrown::HashSet;
use serde::Serialize;
use serde_json::Value;

use crate::entry::{Entry, Meta, strings};
use crate::ledger::Ledger;

pub const VIEW_SCHEMA: &str = "tracefield.structural_view.v1";
pub const SPACE: &str = "tracefield-space:materialized-view";
pub const PROJECTION: &str = "projection:tracefield-structural-view";
pub const UNREVIEWED: &str = "unreviewed";
pub const LOSSES: [&str; 3] = [
    "The text of an entry is kept and not interpreted.",
    "Every citation counts as a dependency, whatever it was meant as.",
    "Obstructions, invariants and completion candidates come only from `meta`.",
];

pub fn cell(id: &str) -> String {
    format!("cell:{id}")
}

pub fn cells(ids: &[String]) -> Vec<String> {
    ids.iter().map(|id| cell(id)).collect()
}

/// An entry with its `meta` decoded.
pub struct Declared<'a> {
    pub entry: &'a Entry,
    pub meta: Meta,
}

impl<'a> Declared<'a> {
    pub fn new(entry: &'a Entry) -> Self {
        Self { entry, meta: entry.meta() }
    }

    pub fn string(&self, key: &str) -> Option<String> {
        self.meta.get(key).and_then(Value::as_str).map(String::from)
    }

    pub fn list(&self, key: &str) -> Vec<String> {
        strings(self.meta.get(key))
    }

    pub fn is(&self, kind: &str) -> bool {
        ["kind", "structural_kind"].iter().any(|&key| self.meta.get(key).is_some_and(|value| value == kind))
    }

    /// The entry's own finer word for its kind, which may be under `key`.
    pub fn subtype(&self, key: &str, kind: &str) -> String {
        self.string(key).or_else(|| self.string("type")).unwrap_or_else(|| kind.into())
    }

    pub fn name(&self, kind: &str) -> String {
        self.string("id").unwrap_or_else(|| format!("{kind}:{}", self.entry.id()))
    }

    pub fn review_status(&self) -> String {
        self.string("review_status").unwrap_or_else(|| UNREVIEWED.into())
    }

    /// The cells that those keys name, as cells or as entries, or else those of `otherwise`.
    pub fn places(&self, keys: &[&str], otherwise: &[String]) -> Vec<String> {
        let named = keys.iter().flat_map(|key| self.list(key));
        let places: Vec<_> = named.map(|id| cell(id.strip_prefix("cell:").unwrap_or(&id))).collect();
        if places.is_empty() { cells(otherwise) } else { places }
    }

    fn location(&self, otherwise: &[String]) -> Vec<String> {
        self.places(&["location_cell_ids", "location_cells", "target_cell_ids", "target_entries"], otherwise)
    }

    fn provenance(&self, target: Option<&String>) -> Provenance {
        Provenance {
            lens_id: self.entry.author(),
            source_entry_ids: [self.entry.id().into()].into_iter().chain(target.cloned()).collect(),
            confidence: self.meta.get("confidence").and_then(Value::as_f64),
            review_status: self.review_status(),
        }
    }

    fn obstruction(&self, id: String, refuted: Option<&String>) -> Obstruction {
        let (obstruction_type, location_cell_ids) = match refuted {
            Some(target) => ("refutation".into(), vec![cell(target)]),
            None => (self.subtype("obstruction_type", "obstruction"), self.location(self.entry.citations())),
        };
        Obstruction {
            id,
            obstruction_type,
            location_cell_ids,
            witness_cell_ids: vec![cell(self.entry.id())],
            related_contexts: self.list("related_contexts"),
            severity: self.string("severity"),
            required_resolution: self.string("required_resolution"),
            provenance: self.provenance(refuted),
        }
    }

    fn statement(&self, kind: &str, type_key: &str) -> Option<Statement> {
        self.is(kind).then(|| Statement {
            id: self.name(kind),
            subtype: Meta::from_iter([(type_key.into(), self.subtype(type_key, kind).into())]),
            location_cell_ids: self.location(&[]),
            text: self.entry.text(),
            provenance: self.provenance(None),
        })
    }
}

#[derive(Serialize)]
pub struct Provenance {
    lens_id: String,
    pub source_entry_ids: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    confidence: Option<f64>,
    pub review_status: String,
}

#[derive(Serialize)]
pub struct Obstruction {
    pub id: String,
    pub obstruction_type: String,
    pub location_cell_ids: Vec<String>,
    pub witness_cell_ids: Vec<String>,
    related_contexts: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub severity: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub required_resolution: Option<String>,
    pub provenance: Provenance,
}

/// An invariant or a completion candidate. Both are prose for a reviewer.
#[derive(Serialize)]
pub struct Statement {
    pub id: String,
    #[serde(flatten)]
    subtype: Meta,
    pub location_cell_ids: Vec<String>,
    text: String,
    pub provenance: Provenance,
}

/// A citation or a refutation.
pub struct Incidence<'a> {
    pub source: &'a str,
    pub refutes: bool,
    pub target: &'a str,
}

impl Incidence<'_> {
    pub fn verb(&self) -> &'static str {
        if self.refutes { "refutes" } else { "cites" }
    }

    pub fn id(&self) -> String {
        format!("incidence:{}:{}:{}", self.source, self.verb(), self.target)
    }
}

pub struct Structure<'a> {
    pub ledger: &'a Ledger,
    pub active_only: bool,
    /// The rows that are looked at.
    pub rows: Vec<usize>,
    /// What each of them refutes.
    refuted: Vec<Vec<String>>,
    pub obstructions: Vec<Obstruction>,
    pub invariants: Vec<Statement>,
    pub candidates: Vec<Statement>,
}

impl<'a> Structure<'a> {
    pub fn new(ledger: &'a Ledger, active_only: bool) -> Self {
        let (rows, refuted, obstructions, invariants, candidates) = Default::default();
        let mut it = Self { ledger, active_only, rows, refuted, obstructions, invariants, candidates };
        for (row, entry) in ledger.rows.iter().enumerate() {
            if !it.includes(row) {
                continue;
            }
            let (declared, id) = (Declared::new(entry), entry.id());
            let (mut refuted, mut seen) = (declared.list("refutes"), HashSet::new());
            refuted.retain(|target| seen.insert(target.clone()));
            for target in &refuted {
                it.obstructions.push(declared.obstruction(format!("obstruction:{id}:refutes:{target}"), Some(target)));
            }
            if declared.is("obstruction") {
                let numbered = || format!("obstruction:{id}:{}", it.obstructions.len() + 1);
                it.obstructions.push(declared.obstruction(declared.string("id").unwrap_or_else(numbered), None));
            }
            it.invariants.extend(declared.statement("invariant", "invariant_type"));
            it.candidates.extend(declared.statement("completion_candidate", "candidate_type"));
            it.rows.push(row);
            it.refuted.push(refuted);
        }
        it
    }

    pub fn includes(&self, row: usize) -> bool {
        let entry = &self.ledger.rows[row];
        !entry.is_history && (!self.active_only || entry.is_active())
    }

    /// To tracefield a line of the history is an entry like any other, so it may have cited one.
    pub fn is_present(&self, id: &str) -> bool {
        self.ledger.row(id).is_some_and(|row| self.includes(row) || self.ledger.rows[row].is_history)
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.rows.iter().map(|&row| &self.ledger.rows[row])
    }

    pub fn incidences(&self) -> impl Iterator<Item = Incidence<'_>> {
        self.entries().zip(&self.refuted).flat_map(|(entry, refuted)| {
            let targets = entry.citations().iter().map(|id| (false, id)).chain(refuted.iter().map(|id| (true, id)));
            targets.map(|(refutes, target)| Incidence { source: entry.id(), refutes, target })
        })
    }

    /// For each row, the rows that cite it, among those that are looked at.
    pub fn citers(&self) -> Vec<Vec<usize>> {
        let citers = |(row, citers): (usize, &Vec<usize>)| {
            let mut citers: Vec<_> =
                citers.iter().copied().filter(|&it| self.includes(row) && self.includes(it)).collect();
            citers.sort_unstable();
            citers.dedup();
            citers
        };
        self.ledger.citers.iter().enumerate().map(citers).collect()
    }
}
