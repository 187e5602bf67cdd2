//! States as rows, which hold for each variable the number of its value.

use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use core::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};
use ravel_base::{Meter, Stop};
use ravel_tla_resolve::Spec;

use super::Account;
use crate::Refusal;
use crate::bytes::{Reader, Writer, malformed};

#[derive(Default)]
pub struct Rows {
    pub width: usize,
    pub count: usize,
    pub numbers: Vec<u32>,
}

pub fn write_names(names: &[String], out: &mut Writer) {
    out.count(names.len());
    names.iter().for_each(|name| out.bytes(name.as_bytes()));
}

/// For each column of the evidence, the place of its variable in the spec.
pub fn read_names(reader: &mut Reader, spec: &Spec) -> Result<Vec<usize>, Refusal> {
    let other = |what| Refusal::Unproved(format!("its evidence is about other variables than the spec has{what}"));
    if reader.count()? != spec.variables.len() {
        return Err(other(String::new()));
    }
    let mut places = Vec::new();
    for _ in &spec.variables {
        let name = reader.text()?;
        let place = spec.variables.iter().position(|variable| variable.name == name);
        places.push(place.filter(|place| !places.contains(place)).ok_or_else(|| other(format!(", such as {name}")))?);
    }
    Ok(places)
}

impl Rows {
    pub fn get(&self, row: u32) -> &[u32] {
        &self.numbers[row as usize * self.width..][..self.width]
    }

    fn with_room(width: usize, count: usize, account: &mut Account) -> Result<Rows, Refusal> {
        let cells = count.checked_mul(width).filter(|_| count < u32::MAX as usize).ok_or(Stop::Memory)?;
        account.add(cells.saturating_mul(4))?;
        let mut numbers = Vec::new();
        numbers.try_reserve_exact(cells).map_err(|_| Stop::Memory)?;
        numbers.resize(cells, 0);
        Ok(Rows { width, count, numbers })
    }

    /// Writes the rows as a set. Each column has a dictionary of the numbers in it, and each row, in ascending order,
    /// says where it first differs from the one before, and then by how much each index into a dictionary does.
    pub fn write_set(mut self, out: &mut Writer) {
        let width = self.width;
        for column in 0..width {
            let mut dictionary: Vec<_> = self.numbers.iter().copied().skip(column).step_by(width).collect();
            dictionary.sort_unstable();
            dictionary.dedup();
            out.count(dictionary.len());
            let mut least = 0;
            for &number in &dictionary {
                out.number((number - least).into());
                least = number + 1;
            }
            for number in self.numbers.iter_mut().skip(column).step_by(width) {
                *number = dictionary.partition_point(|other| other < number) as u32;
            }
        }
        let mut order: Vec<_> = (0..self.count as u32).collect();
        order.sort_unstable_by_key(|&row| self.get(row));
        out.count(self.count);
        let zeros = vec![0; width];
        let mut before = &zeros[..];
        for row in order.into_iter().map(|row| self.get(row)) {
            let same = row.iter().zip(before).take_while(|(now, before)| now == before).count();
            out.count(same);
            row.iter()
                .zip(before)
                .skip(same)
                .for_each(|(&now, &before)| out.signed(i64::from(now) - i64::from(before)));
            before = row;
        }
    }

    /// `values` is how many the table has, and `places` is from [`read_names`].
    pub fn read_set(
        reader: &mut Reader,
        (values, places): (usize, &[usize]),
        meter: &Meter,
        account: &mut Account,
    ) -> Result<Rows, Refusal> {
        let (width, mut dictionaries) = (places.len(), Vec::new());
        for _ in places {
            let (count, mut dictionary, mut least) = (reader.count()?, Vec::new(), 0);
            account.add(count.saturating_mul(8))?;
            for _ in 0..count {
                least += reader.below(values - least, "a value")? + 1;
                dictionary.push(least as u32 - 1);
            }
            dictionaries.push(dictionary);
        }
        let (mut rows, mut indices) = (Rows::with_room(width, reader.count()?, account)?, vec![0i64; width]);
        for row in 0..rows.count {
            if row % 4096 == 0 {
                meter.poll()?;
            }
            let same = reader.below(width + 1, "a column")?;
            let mut ascends = row == 0;
            for (column, index) in indices.iter_mut().enumerate().skip(same) {
                let change = reader.signed()?;
                ascends |= column == same && change > 0;
                *index = index.saturating_add(change);
            }
            if !ascends {
                return Err(malformed("its states are out of order"));
            }
            for ((&index, dictionary), place) in indices.iter().zip(&dictionaries).zip(places) {
                let number = usize::try_from(index).ok().and_then(|index| dictionary.get(index));
                rows.numbers[row * width + place] = *number.ok_or_else(|| malformed("a state has an unknown value"))?;
            }
        }
        Ok(rows)
    }

    pub fn write_list(&self, out: &mut Writer) {
        out.count(self.count);
        self.numbers.iter().for_each(|&number| out.number(number.into()));
    }

    pub fn read_list(
        reader: &mut Reader,
        (values, places): (usize, &[usize]),
        account: &mut Account,
    ) -> Result<Rows, Refusal> {
        // Without variables a row takes no bytes, and there is only one state.
        let count = if places.is_empty() { reader.below(2, "the length of a trace")? } else { reader.count()? };
        let mut rows = Rows::with_room(places.len(), count, account)?;
        for row in 0..count {
            for place in places {
                rows.numbers[row * places.len() + place] = reader.below(values, "a value")? as u32;
            }
        }
        Ok(rows)
    }
}

/// Finds a row by its numbers.
pub struct Index {
    table: HashTable<u32>,
    hasher: DefaultHashBuilder,
}

impl Index {
    pub fn new(rows: &Rows, account: &mut Account) -> Result<Index, Stop> {
        account.add(rows.count.saturating_mul(12))?;
        let (mut table, hasher) = (HashTable::with_capacity(rows.count), DefaultHashBuilder::default());
        for row in 0..rows.count as u32 {
            table.insert_unique(hasher.hash_one(rows.get(row)), row, |&row| hasher.hash_one(rows.get(row)));
        }
        Ok(Index { table, hasher })
    }

    pub fn find(&self, rows: &Rows, numbers: &[u32]) -> Option<u32> {
        self.table.find(self.hasher.hash_one(numbers), |&row| rows.get(row) == numbers).copied()
    }
}
