//! The value of an expression.

use alloc::vec::Vec;

use ravel_circuit::Lit;
use ravel_tla_reference::Value;
use ravel_tla_resolve::{Builtin, ExprId, ExprKind, VarId};

use super::{Encoder, Env, Operand, Slot};
use crate::builder::{Encoded, constant};
use crate::term::Term;

impl<'a> Encoder<'a> {
    pub(crate) fn eval(&mut self, expr: ExprId, env: &Env<'a>) -> Encoded<Operand<'a>> {
        self.nested(Some(expr), |this| {
            let operand = match &this.spec[expr].kind {
                ExprKind::Local(..) | ExprKind::Call(..) | ExprKind::Let(..) | ExprKind::Mapped { .. } => {
                    this.named(expr, env)
                }
                ExprKind::If(..) | ExprKind::Case { .. } => this.conditional(expr, env),
                ExprKind::Builtin(op, args) => this.builtin(*op, args, expr, env),
                ExprKind::Filter(bound, body) => this.filter(bound, *body, env),
                ExprKind::Map(bounds, body) => this.map(bounds, *body, env),
                ExprKind::Function(bounds, body) => this.rule(bounds, *body, env),
                ExprKind::RecordSet(fields) => this.record_set(fields, env),
                _ => this.plain(expr, env).map(Operand::Term),
            }?;
            if let Operand::Term(term) = &operand {
                this.out.admit(term)?;
            }
            Ok(operand)
        })
    }

    #[inline(never)]
    fn plain(&mut self, expr: ExprId, env: &Env<'a>) -> Encoded<Term> {
        Ok(match &self.spec[expr].kind {
            ExprKind::Bool(truth) => Term::Known(Value::Bool(*truth)),
            ExprKind::Int(number) => Term::Known(Value::Int(*number)),
            ExprKind::String(id) => Term::Known(self.strings[id.0 as usize].clone()),
            ExprKind::ModelValue(id) => Term::Known(Value::model(self.spec, *id)),
            ExprKind::Var(variable) => self.read(*variable, env),
            ExprKind::Forall(..) | ExprKind::Exists(..) => Term::boolean(self.boolean(expr, env)?),
            ExprKind::Choose(bound, body) => self.choose(bound, *body, env)?,
            ExprKind::Except(function, updates) => self.except(*function, updates, env)?,
            ExprKind::Record(fields) => {
                let field = |&(name, expr): &(ravel_tla_resolve::StringId, _)| {
                    Ok((self.strings[name.0 as usize].clone(), self.settled(expr, env)?))
                };
                Term::record(fields.iter().map(field).collect::<Encoded<Vec<_>>>()?)
            }
            _ => self.fail(),
        })
    }

    fn read(&mut self, variable: VarId, env: &Env<'a>) -> Term {
        match env.current.slots.get(variable.0 as usize) {
            Some(Slot::Holds(term)) => term.clone(),
            slot => {
                self.has_read_forgotten |= matches!(slot, Some(Slot::Forgotten));
                self.fail()
            }
        }
    }

    /// The arms of an IF or a CASE that may be selected, each with whether it is.
    pub(super) fn arms(&mut self, expr: ExprId, env: &Env<'a>) -> Encoded<Vec<(Lit, ExprId)>> {
        let (tests, other) = match &self.spec[expr].kind {
            ExprKind::If(test, yes, no) => (&[(*test, *yes)][..], Some(*no)),
            ExprKind::Case { arms, other } => (&arms[..], *other),
            _ => (&[][..], Some(expr)),
        };
        let (mut arms, mut left) = (Vec::new(), Lit::TRUE);
        for &(test, arm) in tests {
            if left != Lit::FALSE {
                let holds = self.under(&[left], |this| this.boolean(test, env))?;
                arms.push((self.out.aig.and(left, holds), arm));
                left = self.out.aig.and(left, !holds);
            }
        }
        match other {
            Some(other) => arms.push((left, other)),
            None => self.out.fail_if(left),
        }
        arms.retain(|arm| arm.0 != Lit::FALSE);
        Ok(arms)
    }

    #[inline(never)]
    fn conditional(&mut self, expr: ExprId, env: &Env<'a>) -> Encoded<Operand<'a>> {
        let mut choices = Vec::new();
        for (condition, arm) in self.arms(expr, env)? {
            choices.push((condition, self.under(&[condition], |this| this.eval(arm, env))?));
        }
        self.select(choices)
    }

    /// The operand whose guard is true.
    pub(super) fn select(&mut self, mut choices: Vec<(Lit, Operand<'a>)>) -> Encoded<Operand<'a>> {
        if choices.len() == 1 {
            return Ok(choices.remove(0).1);
        } else if choices.iter().any(|choice| matches!(choice.1, Operand::Set(_)) && !choice.1.is_at_hand()) {
            return self.union(choices);
        }
        let settled = |(guard, operand)| Ok((guard, self.under(&[guard], |this| this.settle(operand))?));
        let choices = choices.into_iter().map(settled).collect::<Encoded<_>>()?;
        self.out.select(choices).map(Operand::Term)
    }

    pub(crate) fn boolean(&mut self, expr: ExprId, env: &Env<'a>) -> Encoded<Lit> {
        self.nested(Some(expr), |this| match &this.spec[expr].kind {
            ExprKind::Builtin(op @ (Builtin::And | Builtin::Or), args) => {
                let (is_or, mut undecided) = (*op == Builtin::Or, Lit::TRUE);
                for &arg in args {
                    if undecided != Lit::FALSE {
                        let truth = this.under(&[undecided], |this| this.boolean(arg, env))?;
                        undecided = this.out.aig.and(undecided, truth.negated_if(is_or));
                    }
                }
                Ok(undecided.negated_if(is_or))
            }
            ExprKind::Builtin(Builtin::Not, args) => Ok(!this.boolean(args[0], env)?),
            ExprKind::Builtin(Builtin::Implies, args) => {
                let premise = this.boolean(args[0], env)?;
                Ok(!this.and_then(premise, |this| Ok(!this.boolean(args[1], env)?))?)
            }
            ExprKind::Forall(bounds, body) => this.quantified(true, bounds, *body, env),
            ExprKind::Exists(bounds, body) => this.quantified(false, bounds, *body, env),
            ExprKind::Bool(truth) => Ok(constant(*truth)),
            _ => {
                let term = this.settled(expr, env)?;
                Ok(this.out.truth(&term))
            }
        })
    }

    /// `first /\ second`, where the second is worked out only if the first is true.
    pub(crate) fn and_then(&mut self, first: Lit, second: impl FnOnce(&mut Self) -> Encoded<Lit>) -> Encoded<Lit> {
        if first == Lit::FALSE {
            return Ok(first);
        }
        let second = self.under(&[first], second)?;
        Ok(self.out.aig.and(first, second))
    }

    /// The value in the form in which it is compared, assigned, or placed in a set or function.
    pub(super) fn settled(&mut self, expr: ExprId, env: &Env<'a>) -> Encoded<Term> {
        match self.eval(expr, env)? {
            Operand::Term(term) => Ok(term),
            operand => self.nested(Some(expr), |this| this.settle(operand)),
        }
    }

    pub(super) fn settle(&mut self, operand: Operand<'a>) -> Encoded<Term> {
        let term = match operand {
            Operand::Term(term) => return Ok(term),
            Operand::Set(_) => Term::set(self.list(&operand)?),
            Operand::Rule(rule) => self.tabulate(&rule)?,
        };
        self.out.admit(&term).map(|()| term)
    }

    pub(super) fn all_settled(&mut self, exprs: &[ExprId], env: &Env<'a>) -> Encoded<Vec<Term>> {
        exprs.iter().map(|&expr| self.settled(expr, env)).collect()
    }
}
