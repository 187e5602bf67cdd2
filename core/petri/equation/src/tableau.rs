//! Sparse homogeneous equations over the integers, each solved for one basic variable.
//!
//! The variables are the change of each place since the initial marking, then the firings of each transition, then
//! whatever a question adds. A variable that is not basic has an integer value, so a row needs one denominator and
//! there are no fractions to reduce.

use alloc::vec;
use alloc::vec::Vec;
use core::mem;

use num_integer::Integer;

use crate::effort::{Attempt, Effort, GaveUp};
use crate::structure::Structure;

pub type Terms = Vec<(u32, i64)>;

/// `scale * basic = terms`, and both sides are now `value`. No factor is `i64::MIN`.
#[derive(Clone, Default)]
pub struct Row {
    /// Positive, or 0 if the variable is not basic.
    pub scale: i64,
    pub terms: Terms,
    pub value: i128,
}

impl Row {
    pub fn factor(&self, variable: u32) -> Option<i64> {
        self.terms.binary_search_by_key(&variable, |term| term.0).ok().map(|at| self.terms[at].1)
    }

    fn reduce(&mut self) {
        let mut divisor = self.scale;
        for term in &self.terms {
            if divisor == 1 {
                return;
            }
            divisor = divisor.gcd(&term.1);
        }
        self.scale /= divisor;
        self.value /= i128::from(divisor);
        self.terms.iter_mut().for_each(|term| term.1 /= divisor);
    }
}

#[derive(Default)]
pub struct Tableau {
    /// By variable. For one that is not basic, the row holds just its value.
    pub rows: Vec<Row>,
    /// For each variable, in how many rows it is a term.
    pub uses: Vec<u32>,
    /// Those rows, among others that once had it and with repeats. `column` weeds them.
    columns: Vec<Vec<u32>>,
    /// How many terms there are, and were at first.
    pub size: usize,
    pub first_size: usize,
    /// Set while a change is half made. If that gives up, the tableau is of no more use.
    pub torn: bool,
    spare: Terms,
}

impl Tableau {
    /// The state equation, solved for the places.
    pub fn new(net: &Structure, effort: &mut Effort) -> Attempt<Tableau> {
        let variables = net.variables();
        effort.spend(net.size + 4 * variables)?;
        let mut tableau = Tableau {
            rows: vec![Row::default(); variables],
            uses: vec![0; variables],
            columns: vec![Vec::new(); variables],
            ..Tableau::default()
        };
        for place in 0..net.places() as u32 {
            let terms = net.changes.of(place).iter().map(|&(by, change)| (net.firings(by), change)).collect();
            tableau.insert(place, Row { scale: 1, terms, value: 0 });
        }
        tableau.first_size = tableau.size;
        Ok(tableau)
    }

    pub fn bytes(&self) -> usize {
        self.rows.capacity() * (size_of::<Row>() + 64) + self.size * 32
    }

    pub fn row(&self, variable: u32) -> &Row {
        &self.rows[variable as usize]
    }

    pub fn is_basic(&self, variable: u32) -> bool {
        self.row(variable).scale != 0
    }

    /// A new variable that is in no equation.
    pub fn add_variable(&mut self) -> u32 {
        self.rows.push(Row::default());
        self.uses.push(0);
        self.columns.push(Vec::new());
        self.rows.len() as u32 - 1
    }

    /// Makes a variable that is in no equation equal to a sum of others.
    pub fn define(&mut self, variable: u32, sum: &[(u32, i64)], effort: &mut Effort) -> Attempt<()> {
        let length: usize = sum.iter().map(|term| self.row(term.0).terms.len() + 1).sum();
        effort.spend(3 * length)?;
        if self.size + length > self.first_size + effort.items {
            return Err(GaveUp);
        }
        let mut row = Row { scale: 1, terms: Vec::with_capacity(length), value: 0 };
        for term in sum {
            let scale = self.row(term.0).scale.max(1);
            row.scale = combine(row.scale, scale / scale.gcd(&row.scale), 0, 0)?;
        }
        for &(part, factor) in sum {
            let own = self.row(part);
            let factor = combine(factor, row.scale / own.scale.max(1), 0, 0)?;
            row.value = combine_values(row.value, 1, own.value, factor)?;
            let itself = [(part, 1)];
            for term in if own.scale == 0 { &itself[..] } else { &own.terms } {
                row.terms.push((term.0, combine(term.1, factor, 0, 0)?));
            }
        }
        row.terms = gather(row.terms)?;
        row.reduce();
        self.insert(variable, row);
        Ok(())
    }

    /// Forgets all variables from `count` on, with the equations that defined them.
    pub fn truncate(&mut self, count: usize, effort: &mut Effort) -> Attempt<()> {
        effort.spend(self.rows.len() - count)?;
        for variable in count as u32..self.rows.len() as u32 {
            self.remove(variable);
        }
        for variable in count as u32..self.rows.len() as u32 {
            if let Some(basic) = self.shortest_row_with(variable, effort)? {
                self.pivot(basic, variable, effort)?;
                self.remove(variable);
            }
        }
        self.rows.truncate(count);
        self.uses.truncate(count);
        self.columns.truncate(count);
        Ok(())
    }

    /// The basic variables whose rows have this one, each with its factor there.
    pub fn column(&mut self, variable: u32, effort: &mut Effort) -> Attempt<Terms> {
        effort.spend(4 + 3 * self.columns[variable as usize].len())?;
        let column = &mut self.columns[variable as usize];
        column.sort_unstable();
        column.dedup();
        let mut found = Vec::with_capacity(column.len());
        column.retain(|&basic| {
            let factor = self.rows.get(basic as usize).and_then(|row| row.factor(variable));
            found.extend(factor.map(|factor| (basic, factor)));
            factor.is_some()
        });
        Ok(found)
    }

    pub fn shortest_row_with(&mut self, variable: u32, effort: &mut Effort) -> Attempt<Option<u32>> {
        if self.uses[variable as usize] == 0 {
            return Ok(None);
        }
        let column = self.column(variable, effort)?;
        Ok(column.iter().min_by_key(|term| (self.row(term.0).terms.len(), term.1.abs())).map(|term| term.0))
    }

    /// Gives a value to a variable that is not basic. Returns its column, which is what has changed.
    pub fn assign(&mut self, variable: u32, value: i64, effort: &mut Effort) -> Attempt<Terms> {
        let column = self.column(variable, effort)?;
        self.torn = true;
        let change = i128::from(value) - mem::replace(&mut self.rows[variable as usize].value, value.into());
        for &(basic, factor) in &column {
            let row = &mut self.rows[basic as usize];
            row.value = combine_values(row.value, 1, change, factor)?;
        }
        self.torn = false;
        Ok(column)
    }

    /// Exchanges a basic variable for one of its terms, and leaves it at 0.
    pub fn pivot(&mut self, leaving: u32, entering: u32, effort: &mut Effort) -> Attempt<()> {
        self.pivot_to(leaving, 0, entering, effort).map(drop)
    }

    /// The same, but it leaves it at `value`. Returns the rows that have changed.
    pub fn pivot_to(&mut self, leaving: u32, value: i64, entering: u32, effort: &mut Effort) -> Attempt<Terms> {
        let mut column = self.column(entering, effort)?;
        let length = self.row(leaving).terms.len();
        let gain = length.saturating_mul(column.len());
        if self.size.saturating_add(gain) > self.first_size + effort.items {
            return Err(GaveUp);
        }
        effort.spend(gain + column.iter().map(|term| 6 + self.row(term.0).terms.len() / 3).sum::<usize>())?;
        self.torn = true;
        let mut row = self.remove(leaving);
        let at = row.terms.binary_search_by_key(&entering, |term| term.0).map_err(|_| GaveUp)?;
        let factor = row.terms.remove(at).1;
        let before = self.row(entering).value;
        let others = combine_values(row.value, 1, before, -factor)?;
        row.value = combine_values(value.into(), row.scale * factor.signum(), others, -factor.signum())?;
        row.terms.insert(row.terms.partition_point(|term| term.0 < leaving), (leaving, -row.scale));
        row.terms.iter_mut().for_each(|term| term.1 *= -factor.signum());
        row.scale = factor.abs();
        self.rows[leaving as usize].value = value.into();
        column.retain(|term| term.0 != leaving);
        for &(basic, factor) in &column {
            self.substitute(basic, (entering, factor), before, &row)?;
        }
        self.columns[entering as usize].clear();
        self.insert(entering, row);
        self.torn = false;
        column.push((entering, 1));
        Ok(column)
    }

    /// In the row of `basic`, replaces a term, whose variable had the value `before`, by what `with` says it is.
    fn substitute(&mut self, basic: u32, (variable, factor): (u32, i64), before: i128, with: &Row) -> Attempt<()> {
        let divisor = if with.scale == 1 { 1 } else { factor.gcd(&with.scale) };
        let (own_times, with_times) = (with.scale / divisor, factor / divisor);
        let mut row = mem::take(&mut self.rows[basic as usize]);
        row.scale = combine(row.scale, own_times, 0, 0)?;
        row.value = combine_values(combine_values(row.value, 1, before, -factor)?, own_times, with.value, with_times)?;
        self.size -= row.terms.len();
        row.terms.remove(row.terms.partition_point(|term| term.0 < variable));
        self.uses[variable as usize] -= 1;
        if own_times != 1 {
            for term in &mut row.terms {
                term.1 = combine(term.1, own_times, 0, 0)?;
            }
        }
        let mut merged = mem::take(&mut self.spare);
        merged.clear();
        let mut at = 0;
        for &(other, added) in &with.terms {
            while let Some(&term) = row.terms.get(at).filter(|term| term.0 < other) {
                merged.push(term);
                at += 1;
            }
            let own = row.terms.get(at).filter(|term| term.0 == other).map_or(0, |term| term.1);
            if own == 0 {
                self.note(other, basic);
            } else {
                at += 1;
            }
            match combine(own, 1, added, with_times)? {
                0 => self.uses[other as usize] -= 1,
                sum => merged.push((other, sum)),
            }
        }
        merged.extend_from_slice(&row.terms[at..]);
        row.terms.clone_from(&merged);
        if row.terms.capacity() > 4 * row.terms.len() + 8 {
            row.terms.shrink_to_fit();
        }
        self.spare = merged;
        self.size += row.terms.len();
        row.reduce();
        self.rows[basic as usize] = row;
        Ok(())
    }

    /// Records that the row of `basic`, which is out of the tableau just now, has gained a term.
    fn note(&mut self, variable: u32, basic: u32) {
        let (column, uses) = (&mut self.columns[variable as usize], &mut self.uses[variable as usize]);
        if column.len() > 3 * *uses as usize + 16 {
            column.sort_unstable();
            column.dedup();
            column.retain(|&other| self.rows.get(other as usize).is_some_and(|row| row.factor(variable).is_some()));
        }
        column.push(basic);
        *uses += 1;
    }

    fn insert(&mut self, basic: u32, row: Row) {
        row.terms.iter().for_each(|term| self.note(term.0, basic));
        self.size += row.terms.len();
        self.rows[basic as usize] = row;
    }

    /// Takes a variable's equation out, if it has one, and leaves the variable at 0.
    pub fn remove(&mut self, basic: u32) -> Row {
        if !self.is_basic(basic) {
            return Row::default();
        }
        let row = mem::take(&mut self.rows[basic as usize]);
        row.terms.iter().for_each(|term| self.uses[term.0 as usize] -= 1);
        self.size -= row.terms.len();
        row
    }
}

/// Sorts terms, and adds up those of one variable.
pub fn gather(mut terms: Terms) -> Attempt<Terms> {
    terms.sort_by_key(|term| term.0);
    let mut gathered = Vec::new();
    for same in terms.chunk_by(|one, other| one.0 == other.0) {
        let factor = same.iter().try_fold(0, |sum, term| combine(sum, 1, term.1, 1))?;
        gathered.extend((factor != 0).then_some((same[0].0, factor)));
    }
    Ok(gathered)
}

/// `a * x + b * y`, if it can also be negated.
#[inline]
pub fn combine(a: i64, x: i64, b: i64, y: i64) -> Attempt<i64> {
    let sum = a.checked_mul(x).zip(b.checked_mul(y)).and_then(|(left, right)| left.checked_add(right));
    sum.filter(|&sum| sum != i64::MIN).ok_or(GaveUp)
}

/// The same for values, which stay small enough to be compared with any scaled bound without overflow.
#[inline]
pub fn combine_values(a: i128, x: i64, b: i128, y: i64) -> Attempt<i128> {
    let sum = a.checked_mul(x.into()).zip(b.checked_mul(y.into())).and_then(|(left, right)| left.checked_add(right));
    sum.filter(|sum| sum.unsigned_abs() < 1 << 120).ok_or(GaveUp)
}
