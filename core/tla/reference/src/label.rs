//! Names a step after the action that took it.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use ravel_base::Span;
use ravel_tla_resolve::Named;

use crate::problem::{Fallible, Problem};
use crate::scope::Env;
use crate::states::StateId;
use crate::walk::Route;
use crate::{Evaluator, Value};

/// The innermost of the user's definitions that a way reached through disjunctions, `\E`, LET and calls alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub name: String,
    /// Without those that are operators or actions, or that cannot be evaluated.
    pub arguments: Vec<Value>,
    /// The name where it is defined.
    pub span: Span,
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.name)?;
        for (index, argument) in self.arguments.iter().enumerate() {
            write!(f, "{}{argument}", if index == 0 { "(" } else { ", " })?;
        }
        f.write_str(if self.arguments.is_empty() { "" } else { ")" })
    }
}

impl Evaluator<'_> {
    pub(crate) fn label(&mut self, formula: &Named, route: &Route, current: StateId) -> Fallible<Label> {
        let Some((scope, call)) = route.action.calls().next() else {
            return Ok(Label { name: formula.name.clone(), arguments: Vec::new(), span: formula.span });
        };
        let def = &self.spec[call.def];
        // Without a next state, an argument that is an action has no value.
        let env = Env { scope: scope.clone(), current, next: StateId::ABSENT };
        let mut arguments = Vec::new();
        for &param in def.params.iter().skip(def.instance_params as usize).filter(|&&param| self.spec[param].arity == 0)
        {
            let printing = core::mem::take(&mut self.printing);
            let value = self.local(param, &env).and_then(|value| self.settle(value));
            self.printing = printing;
            match value {
                Err(fault) if matches!(fault.0.problem, Problem::Stopped(_)) => return Err(fault),
                value => arguments.extend(value.ok()),
            }
        }
        Ok(Label { name: def.name.clone(), arguments, span: def.span })
    }
}
