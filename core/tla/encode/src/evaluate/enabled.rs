//! Whether an action has a way, as a condition on the state alone.

use alloc::vec::Vec;

use ravel_circuit::Lit;
use ravel_tla_resolve::{ExprId, ExprKind, InstanceId};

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
        if !self.maps_plainly(self.spec[binder].instance, env) {
            self.unsupported("ENABLED in an instance whose variables stand for expressions");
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

    /// Whether each variable of the instance stands for a variable of its own, so that assigning one assigns the other.
    fn maps_plainly(&self, instance: InstanceId, env: &Env<'a>) -> bool {
        let spec = self.spec;
        if spec[instance].parent.is_none() {
            return true;
        }
        let mut pairs = Vec::new();
        for expr in &spec.exprs {
            if let ExprKind::Mapped { var, value } = expr.kind
                && spec[var].instance == instance
            {
                let ExprKind::Var(variable) = spec[self.unfolded(value, env.clone()).0].kind else { return false };
                pairs.push((variable, var));
            }
        }
        pairs.sort_unstable();
        pairs.dedup();
        !env.scope.reads().next && pairs.windows(2).all(|pair| pair[0].0 != pair[1].0)
    }
}
