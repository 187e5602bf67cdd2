//! Keeps a query to the variables that it depends on (Su, Yang and Ci, "Deeply optimizing the SAT solver for IC3").
//!
//! The cone holds the variables of the facts and of the query, and the operands of each gate in it. An assignment to
//! the cone extends to all variables by evaluating the other gates. All of this happens at the root level.

use alloc::vec::Vec;
use core::ops::Range;

use ravel_circuit::Lit;

use super::Cdcl;
use super::propagate::Value;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Outside,
    /// The query depends on it.
    Inside,
    /// A fact depends on it.
    Pinned,
}

#[derive(Default)]
pub struct Cone {
    /// Until the first gate is defined, every variable is decided.
    pub restricts: bool,
    roles: Vec<Role>,
    spans: Vec<Range<u32>>,
    operands: Vec<u32>,
    /// The variables that entered for a query.
    inside: Vec<u32>,
    /// The variables that this query named, as a list and as a set.
    roots: Vec<u32>,
    is_root: Vec<bool>,
}

impl Cone {
    pub fn add_var(&mut self) {
        self.roles.push(Role::Outside);
        self.spans.push(0..0);
        self.is_root.push(false);
    }
}

impl Cdcl {
    pub(super) fn define_gate(&mut self, gate: usize, operands: &[Lit]) {
        if !self.cone.restricts {
            self.cone.restricts = true;
            self.order.forget_all();
            for var in 1..self.origins.len() {
                if self.cone.roles[var] == Role::Pinned {
                    self.order.admit(var);
                } else if self.get(Lit::of(var)) == Value::Unset {
                    self.clear(var, Value::Outside);
                }
            }
        }
        let start = self.cone.operands.len() as u32;
        self.cone.operands.extend(operands.iter().map(|lit| lit.node() as u32));
        self.cone.spans[gate] = start..self.cone.operands.len() as u32;
        match self.cone.roles[gate] {
            Role::Outside => {}
            Role::Inside => self.empty_cone(),
            Role::Pinned => self.pin(operands),
        }
    }

    /// Keeps these variables in the cone for good.
    pub(super) fn pin(&mut self, lits: &[Lit]) {
        let start = self.cone.inside.len();
        lits.iter().for_each(|lit| self.enter(lit.node(), Role::Pinned));
        self.close(start, Role::Pinned);
        self.cone.inside.truncate(start);
    }

    pub(super) fn restrict_to(&mut self, assumptions: &[Lit], clause: &[Lit]) {
        if !self.cone.restricts {
            return;
        }
        // Generalisation asks about one cube again and again, less a literal or two. Its cone will do.
        let mut vars = assumptions.iter().chain(clause).map(|lit| lit.node());
        if 4 * (assumptions.len() + clause.len()) >= 3 * self.cone.roots.len()
            && vars.clone().all(|var| self.cone.is_root[var])
        {
            return;
        }
        self.empty_cone();
        for var in &mut vars {
            self.cone.roots.push(var as u32);
            self.cone.is_root[var] = true;
            self.enter(var, Role::Inside);
        }
        self.close(0, Role::Inside);
        self.ticks += self.cone.inside.len() as u64 / 4;
    }

    fn empty_cone(&mut self) {
        let cone = &mut self.cone;
        cone.roots.drain(..).for_each(|var| cone.is_root[var as usize] = false);
        for var in cone.inside.drain(..).map(|var| var as usize) {
            if cone.roles[var] == Role::Inside {
                cone.roles[var] = Role::Outside;
                if self.values[2 * var] == Value::Unset {
                    self.values[2 * var..2 * var + 2].fill(Value::Outside);
                }
            }
        }
    }

    #[inline]
    fn enter(&mut self, var: usize, role: Role) {
        if self.cone.roles[var] < role {
            self.cone.roles[var] = role;
            self.cone.inside.push(var as u32);
            if self.values[2 * var] == Value::Outside {
                self.clear(var, Value::Unset);
                self.order.admit(var);
            }
        }
    }

    /// Enters all that the variables from this index of `inside` on depend on.
    fn close(&mut self, mut index: usize, role: Role) {
        while let Some(&var) = self.cone.inside.get(index) {
            for at in self.cone.spans[var as usize].clone() {
                self.enter(self.cone.operands[at as usize] as usize, role);
            }
            index += 1;
        }
    }
}
