//! Questions about one definition, with arguments that come from outside the spec.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use ravel_tla_resolve::{DefId, Named};

use crate::evaluator::{Question, Way};
use crate::scope::{Binding, Call, Env, Scope};
use crate::{Error, Evaluator, Value};

impl Evaluator<'_> {
    /// The value of a top-level definition. A set is listed if it can be.
    pub fn apply(&mut self, def: DefId, args: &[Value], state: &[Value]) -> Result<Value, Error> {
        let body = self.spec[def].body;
        self.answer(body, |this| {
            let env = Env { scope: this.called(def, args), ..this.given(Some(state), None) };
            this.settled(body, &env)
        })
    }

    /// Visits the successor of each way to take the top-level action `def` from `state`.
    pub fn take(
        &mut self,
        def: DefId,
        args: &[Value],
        state: &[Value],
        visit: &mut dyn FnMut(Vec<Value>) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let formula = Named { name: self.spec[def].name.clone(), span: self.spec[def].span, expr: self.spec[def].body };
        let question = Question { from: Some(state), wanted: None, lenient: false };
        self.each_state_of(&formula, self.called(def, args), question, &mut |_, next, _: Way| Ok(visit(next)))
    }

    fn called(&self, def: DefId, args: &[Value]) -> Scope {
        let parameters = self.spec[def].params.iter().copied().zip(args.iter().cloned().map(Binding::Value));
        let call = Call { def, site: self.spec[def].body, caller: Scope::default() };
        Scope::default().calling(call, parameters.collect())
    }
}
