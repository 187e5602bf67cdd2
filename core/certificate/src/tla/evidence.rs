//! Makes the evidence for a certificate out of what a search has found. No checker runs this.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Meter, Stop};
use ravel_report::ViolationKind;
use ravel_tla_reference::Value;

use super::rows::{Rows, write_names};
use super::subject::Subject;
use super::trace::KINDS;
use super::values::Table;
use super::{Account, states};
use crate::bytes::Writer;
use crate::{Certificate, Refusal};

/// States, as a set or as a trace.
pub struct Evidence {
    variables: Vec<String>,
    table: Table,
    rows: Rows,
    account: Account,
}

impl Evidence {
    pub fn new(variables: Vec<String>, meter: &Arc<Meter>) -> Self {
        let rows = Rows { width: variables.len(), ..Rows::default() };
        Evidence { variables, table: Table::default(), rows, account: Account::new(meter) }
    }

    /// A number for a value that a state can hold.
    pub fn number(&mut self, value: &Value) -> Result<u32, Stop> {
        let before = self.table.memory();
        let number = self.table.add(value).ok_or(Stop::Memory)?;
        self.account.add(self.table.memory() - before).map(|()| number)
    }

    /// Adds a state, as the number of each variable's value. No state of a set may come twice.
    pub fn push(&mut self, state: &[u32]) -> Result<(), Stop> {
        // With room to sort them.
        self.account.add(2 * size_of_val(state) + 8)?;
        self.rows.numbers.extend_from_slice(state);
        self.rows.count += 1;
        Ok(())
    }

    fn start(&self) -> Writer {
        let mut out = Writer::default();
        self.table.write(&mut out);
        write_names(&self.variables, &mut out);
        out
    }

    /// For [`crate::Kind::TlaStates`], once [`complete`] has added the ranks.
    pub fn into_set(self) -> Vec<u8> {
        let mut out = self.start();
        self.rows.write_set(&mut out);
        out.0
    }

    /// For [`crate::Kind::TlaTrace`]. `None` for a kind of violation that no trace shows.
    pub fn into_trace(self, kind: ViolationKind, loop_start: Option<usize>) -> Option<Vec<u8>> {
        let mut out = self.start();
        self.rows.write_list(&mut out);
        out.count(KINDS.iter().position(|&known| known == kind)?);
        loop_start.into_iter().for_each(|start| out.count(start));
        Some(out.0)
    }
}

/// Adds to a set of states the ranks for the temporal properties, or says why no set can prove this model's claim.
pub fn complete(certificate: &mut Certificate, meter: &Arc<Meter>, workers: usize) -> Result<(), Refusal> {
    let subject = Subject::load(certificate, meter)?;
    states::demand_provable(&subject)?;
    let ranks = subject.sealed(|| states::ranks_for(&subject, &certificate.evidence, workers))?;
    certificate.evidence.extend(ranks);
    Ok(())
}
