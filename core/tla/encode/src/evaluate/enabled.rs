//! Whether an action has a way, as a condition on the state alone.

use alloc::vec::Vec;

use hashbrown::HashSet;
use ravel_circuit::Lit;
use ravel_tla_resolve::{ExprId, ExprKind};

use super::{Aim, Encoder, Env};
use crate::builder::Encoded;

impl<'a> Encoder<'a> {
    /// `ENABLED action`, or `action \cdot second` as a predicate.
    pub(super) fn enabled(
        &mut self,
        binder: ExprId,
        action: ExprId,
        second: Option<ExprId>,
        env: &Env<'a>,
    ) -> Encoded<Lit> {
        if !self.may_bind(binder, env)? {
            return Ok(Lit::FALSE);
        }
        self.has_way(action, second, env, false)
    }

    pub(crate) fn has_way(
        &mut self,
        action: ExprId,
        second: Option<ExprId>,
        env: &Env<'a>,
        is_hasty: bool,
    ) -> Encoded<Lit> {
        let outer = core::mem::take(&mut self.has_read_forgotten);
        let attempt = |this: &mut Self, keeps| {
            this.apart(|this| {
                let (aim, blank) = (Aim::Witness { keeps, is_hasty }, this.blank());
                let mut ways = this.ways(action, &env.across(&env.current, &blank), aim)?;
                if let Some(second) = second {
                    let rest = |this: &mut Self, inner: &Env<'a>| {
                        Ok(aim.test(this.boolean(second, &env.across(&inner.next, &env.next))?, inner))
                    };
                    ways = this.then(ways, env, aim, rest)?;
                }
                Ok(this.out.aig.any(ways.iter().map(|way| way.guard)))
            })
        };
        let (mut found, mut trouble) = attempt(self, false)?;
        if self.has_read_forgotten {
            self.has_read_forgotten = false;
            (found, trouble) = attempt(self, true)?;
        }
        // What is still read after that was forgotten further out.
        self.has_read_forgotten |= outer;
        self.out.add_trouble(trouble);
        Ok(found)
    }

    /// Under an instance's ENABLED or `\cdot`, its variables are assigned in their own right. Here the variables that they
    /// stand for are assigned. That is the same only if each has one to itself, and nothing else leads to a variable.
    pub(super) fn may_bind(&mut self, binder: ExprId, env: &Env<'a>) -> Encoded<bool> {
        let (spec, instance) = (self.spec, self.spec[binder].instance);
        if spec[instance].parent.is_none() {
            return Ok(true);
        }
        let (mut waiting, mut seen, mut pairs) = (Vec::from([binder]), HashSet::new(), Vec::new());
        let mut is_plain = env.scope.reads().is_constant();
        while let Some(expr) = waiting.pop().filter(|_| is_plain) {
            self.out.spend(1)?;
            if self.is_constant(expr) || !seen.insert(expr) {
                continue;
            }
            is_plain = spec[expr].instance == instance || spec.encloses(instance, spec[expr].instance);
            match spec[expr].kind {
                ExprKind::Mapped { var, value } if spec[var].instance == instance => {
                    match spec[self.unfolded(value, env.clone()).0].kind {
                        ExprKind::Var(variable) => pairs.push((variable, var)),
                        _ => is_plain = false,
                    }
                    continue;
                }
                ExprKind::Var(_) => is_plain = false,
                ExprKind::Call(def, _) => waiting.push(spec[def].body),
                _ => {}
            }
            spec[expr].kind.for_each_child(|child| waiting.push(child));
        }
        pairs.sort_unstable();
        pairs.dedup();
        is_plain &= pairs.windows(2).all(|pair| pair[0].0 != pair[1].0);
        if !is_plain {
            self.unsupported("the variables of an instance in their own right, apart from what they stand for");
        }
        Ok(is_plain)
    }
}
