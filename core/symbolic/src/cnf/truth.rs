//! Functions of up to six variables, as truth tables in one word.

pub const VARS: usize = 6;

/// The table of each variable.
pub const VAR: [u64; VARS] = [
    0xaaaa_aaaa_aaaa_aaaa,
    0xcccc_cccc_cccc_cccc,
    0xf0f0_f0f0_f0f0_f0f0,
    0xff00_ff00_ff00_ff00,
    0xffff_0000_ffff_0000,
    0xffff_ffff_0000_0000,
];

/// The function with this variable false, and with it true.
fn cofactors(table: u64, var: usize) -> (u64, u64) {
    let (low, high) = (table & !VAR[var], table & VAR[var]);
    (low | low << (1 << var), high | high >> (1 << var))
}

pub fn depends_on(table: u64, var: usize) -> bool {
    let (low, high) = cofactors(table, var);
    low != high
}

/// Renames a variable to one that the function does not depend on.
pub fn rename(table: u64, from: usize, to: usize) -> u64 {
    let (low, high) = cofactors(table, from);
    low & !VAR[to] | high & VAR[to]
}

/// A conjunction of literals, as masks of the variables that it has and of those that are true in it.
#[derive(Clone, Copy, Default)]
pub struct Cube {
    vars: u8,
    values: u8,
}

impl Cube {
    pub fn lits(self) -> impl Iterator<Item = (usize, bool)> {
        (0..VARS).filter(move |var| self.vars >> var & 1 == 1).map(move |var| (var, self.values >> var & 1 == 1))
    }

    fn with(self, var: usize, value: bool) -> Cube {
        Cube { vars: self.vars | 1 << var, values: self.values | u8::from(value) << var }
    }
}

/// Visits the cubes of an irredundant sum of products, by the method of Minato and Morreale.
pub fn cubes(table: u64, visit: &mut impl FnMut(Cube)) {
    cover(table, table, VARS, Cube::default(), visit);
}

/// Covers all of `lower` and nothing outside `upper`, and gives what it has covered.
fn cover(lower: u64, upper: u64, vars: usize, prefix: Cube, visit: &mut impl FnMut(Cube)) -> u64 {
    if lower == 0 {
        return 0;
    }
    let split = (0..vars).rev().find(|&var| upper != u64::MAX && (depends_on(lower, var) || depends_on(upper, var)));
    let Some(var) = split else {
        visit(prefix);
        return u64::MAX;
    };
    let ((lower0, lower1), (upper0, upper1)) = (cofactors(lower, var), cofactors(upper, var));
    let low = cover(lower0 & !upper1, upper0, var, prefix.with(var, false), visit);
    let high = cover(lower1 & !upper0, upper1, var, prefix.with(var, true), visit);
    let both = cover(lower0 & !low | lower1 & !high, upper0 & upper1, var, prefix, visit);
    low & !VAR[var] | high & VAR[var] | both
}
