//! The lines of a ledger, and who cites whom. `citers` always mirrors the citations.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use hashbrown::HashSet;
use serde::de::IgnoredAny;

use crate::entry::{Entry, Kind, NewEntry};
use crate::error::Error;
use crate::history::{Event, HISTORY};
use crate::index::Index;
use crate::marks::{MARK, ROOM};
use crate::runs::{RUN, Run};

const BOM: &str = "\u{feff}";

/// The `meta.kind` of an entry that stands in for a torn line.
pub(crate) const TORN: &str = "torn_line";

/// A last line that stops in the middle of its object, as when its writer was killed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Torn {
    pub line: usize,
    pub bytes: Vec<u8>,
}

impl Torn {
    /// The line may have overturned the conclusion, which this entry keeps open until it is retracted.
    pub fn stand_in(&self, author: &str) -> NewEntry {
        let text = format!("Line {} was cut short, and has been set aside.", self.line);
        NewEntry::new(Kind::Audit, author, text).with("kind", TORN)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Ledger {
    pub(crate) rows: Vec<Entry>,
    pub(crate) citers: Vec<Vec<usize>>,
    pub(crate) history: Vec<Event>,
    /// The latest state of each flow, with the number of events before it.
    pub(crate) runs: Vec<(Run, usize)>,
    pub(crate) run_lines: u128,
    index: Index,
    /// Ids that are cited and absent. A new entry must not get one, or it would seem to be what was meant.
    missing: HashSet<String>,
    highest: u128,
    has_bom: bool,
    /// The blank lines after the last row.
    blank: String,
    torn: Option<Torn>,
    /// Whether the file had a withdrawn entry. If not, none is the work of another tool.
    pub(crate) came_with_withdrawn: bool,
    pub(crate) is_changed: bool,
}

impl Ledger {
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        let body = bytes.strip_prefix(BOM.as_bytes()).unwrap_or(bytes);
        let mut ledger = Self { has_bom: body.len() < bytes.len(), ..Self::default() };
        let newlines = |bytes: &[u8]| bytes.iter().filter(|&&byte| byte == b'\n').count();
        let (mut whole, last) = (body, body.rsplit(|&byte| byte == b'\n').next().unwrap_or_default());
        if is_cut_short(last) {
            whole = &body[..body.len() - last.len()];
            ledger.torn = Some(Torn { line: newlines(whole) + 1, bytes: last.into() });
        }
        let text = str::from_utf8(whole)
            .map_err(|error| Error::bad_line(newlines(&whole[..error.valid_up_to()]) + 1, "the text is not UTF-8"))?;
        for (number, line) in (1..).zip(text.split_inclusive('\n')) {
            if line.trim().is_empty() {
                ledger.blank.push_str(line);
            } else {
                ledger.push(line).map_err(|message| Error::bad_line(number, message))?;
            }
        }
        (0..ledger.rows.len()).for_each(|row| ledger.link(row));
        Ok(ledger)
    }

    fn push(&mut self, line: &str) -> Result<(), String> {
        let mut stored = String::with_capacity(self.blank.len() + line.len() + ROOM);
        stored.extend([&core::mem::take(&mut self.blank), line]);
        let mut entry = Entry::parse(stored)?;
        if let Some(first) = self.index.get(entry.id()) {
            let before: usize = self.rows[..=first].iter().map(|row| row.line.matches('\n').count()).sum();
            return Err(format!("the id `{}` is already that of line {before}", entry.id()));
        }
        let number = entry.id().strip_prefix('e').and_then(|digits| digits.parse::<u64>().ok());
        self.highest = self.highest.max(number.unwrap_or(0).into());
        entry.is_history = self.read_event(&entry)? || self.read_run(&entry)?;
        self.index.insert(entry.id(), self.rows.len());
        self.came_with_withdrawn |= !entry.is_active();
        self.rows.push(entry);
        self.citers.push(Vec::new());
        Ok(())
    }

    fn link(&mut self, row: usize) {
        for id in &self.rows[row].citations {
            match self.index.get(id) {
                Some(cited) => self.citers[cited].push(row),
                None => drop(self.missing.insert(id.clone())),
            }
        }
    }

    /// `list` is JSON text. Gives the text that it replaces, unless it is no list of ids.
    pub(crate) fn set_citations(&mut self, row: usize, list: &str) -> Option<String> {
        let citations = serde_json::from_str(list).ok()?;
        for id in &self.rows[row].citations {
            if let Some(cited) = self.index.get(id) {
                self.citers[cited].retain(|&citer| citer != row);
            }
        }
        let entry = &mut self.rows[row];
        let mut object = entry.object();
        let before = object.get("citations").map(String::from);
        object.set("citations", list.trim());
        (entry.line, entry.citations) = (entry.line_with(&object), citations);
        self.link(row);
        before
    }

    /// The text of the file, without a torn line.
    pub fn to_jsonl(&self) -> String {
        self.pieces().collect::<Vec<_>>().concat()
    }

    /// The same text, for writing it without a copy.
    pub fn pieces(&self) -> impl Iterator<Item = &str> {
        let lines = self.rows.iter().map(|row| row.line.as_str());
        self.has_bom.then_some(BOM).into_iter().chain(lines).chain([self.blank.as_str()])
    }

    pub fn torn(&self) -> Option<&Torn> {
        self.torn.as_ref()
    }

    /// Whether anything has changed since it was read.
    pub fn is_changed(&self) -> bool {
        self.is_changed
    }

    /// In the order of the file, without the lines of the history.
    pub fn entries(&self) -> impl DoubleEndedIterator<Item = &Entry> {
        self.rows.iter().filter(|row| !row.is_history)
    }

    pub fn active(&self) -> impl DoubleEndedIterator<Item = &Entry> {
        self.entries().filter(|entry| entry.is_active())
    }

    pub fn get(&self, id: &str) -> Option<&Entry> {
        self.position(id).map(|row| &self.rows[row])
    }

    /// The row of an entry or of an event.
    pub(crate) fn row(&self, id: &str) -> Option<usize> {
        self.index.get(id)
    }

    pub(crate) fn position(&self, id: &str) -> Option<usize> {
        self.row(id).filter(|&row| !self.rows[row].is_history)
    }

    pub(crate) fn find(&self, id: &str) -> Result<usize, Error> {
        self.position(id).ok_or_else(|| Error::unknown_entry(id))
    }

    /// The entries that a row cites, as far as they exist.
    pub(crate) fn cited(&self, row: usize) -> impl Iterator<Item = usize> {
        self.rows[row].citations.iter().filter_map(|id| self.position(id))
    }

    pub(crate) fn ids(&self, rows: &[usize]) -> Vec<String> {
        rows.iter().map(|&row| self.rows[row].id().into()).collect()
    }

    /// Gives the new id. All that the entry cites must be active, or it would be born resting on nothing.
    pub fn add(&mut self, mut entry: NewEntry) -> Result<String, Error> {
        let mut seen = HashSet::new();
        entry.citations.retain(|id| seen.insert(id.clone()));
        for id in &entry.citations {
            let cited = &self.rows[self.find(id)?];
            if !cited.is_active() {
                return Err(Error::refusal(format!("`{id}` cannot be cited, as it is {}", cited.status.name())));
            }
        }
        // Only the ledger itself writes these.
        entry.meta.retain(|key, _| key != MARK && key != HISTORY && key != RUN);
        let id = self.free_id('e', self.highest + 1);
        self.append(&id, &entry)?;
        Ok(id)
    }

    pub(crate) fn free_id(&self, letter: char, first: u128) -> String {
        let is_free = |id: &String| self.index.get(id).is_none() && !self.missing.contains(id);
        (first..).map(|number| format!("{letter}{number}")).find(is_free).unwrap_or_default()
    }

    pub(crate) fn append(&mut self, id: &str, entry: &NewEntry) -> Result<(), Error> {
        let ending = if self.rows.first().is_some_and(|row| row.line.ends_with("\r\n")) { "\r\n" } else { "\n" };
        if let Some(last) = self.rows.last_mut().filter(|row| !row.line.ends_with('\n')) {
            last.line.push_str(ending);
        }
        self.push(&(entry.json(id) + ending)).map_err(Error::refusal)?;
        self.link(self.rows.len() - 1);
        self.is_changed = true;
        Ok(())
    }
}

fn is_cut_short(line: &[u8]) -> bool {
    let ends_early = |text: &str| serde_json::from_str::<IgnoredAny>(text).is_err_and(|error| error.is_eof());
    // The cut may fall inside a character, or after the `.` of a number, which the parser takes for another mistake.
    let text = String::from_utf8_lossy(line);
    text.trim_start().starts_with('{') && (ends_early(&text) || ends_early(&format!("{text}0")))
}
