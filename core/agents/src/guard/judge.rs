//! What one call does to the states that fit, and which rules it breaks.
//!
//! Two kinds of doubt are kept apart. Where the policy leaves a choice open, a call needs one state that admits it. Where
//! a call's outcome is not known, each outcome is a world of its own, and a later call has to be legal in all of them.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_tla_reference::{Error, ErrorKind, Value};
use ravel_tla_resolve::DefId;

use super::actions::Action;
use super::arguments::is_outcome;
use super::policy::Policy;
use super::rules;
use crate::stepper::{States, Stepper, failure, within_limit};
use crate::words::joined;

pub const BAD_ARGUMENTS: &str = "BadArguments";

pub type Worlds = BTreeSet<States>;

/// An action's arguments. One that is absent may be anything that the policy admits.
pub type Arguments = [Option<Value>];

#[derive(Default)]
pub struct Effect {
    /// Where the call leads, whether or not it is legal. A world that has no step for it stays as it was.
    pub worlds: Worlds,
    pub broken: BTreeSet<String>,
}

impl Policy {
    pub fn effect(&mut self, worlds: &Worlds, action: usize, args: &Arguments) -> Result<Effect, Error> {
        let (action, stepper) = (&self.actions[action], &mut self.stepper);
        let known: Option<Vec<Value>> = args.iter().cloned().collect();
        let (mut effect, mut count) = (Effect::default(), 0);
        for world in worlds {
            let tuples = match &known {
                Some(known) => [known.clone()].into(),
                None => domain(stepper, action, args, world).map_err(|error| unforeseeable(action, args, error))?,
            };
            if tuples.is_empty() {
                effect.broken.insert(BAD_ARGUMENTS.into());
                effect.worlds.insert(world.clone());
            }
            for tuple in &tuples {
                let mut next = States::new();
                for state in world {
                    let found = stepper.step(action.step, tuple, state)?;
                    for to in &found {
                        rules::judge(&self.rules, stepper, Some(state), to, &mut effect.broken)?;
                    }
                    count += found.len();
                    within_limit(count)?;
                    if next.is_empty() { next = found } else { next.extend(found) }
                }
                if next.is_empty() {
                    effect.broken.extend(obstacles(stepper, action, tuple, world)?);
                    next.clone_from(world);
                }
                effect.worlds.insert(next);
            }
        }
        Ok(effect)
    }
}

/// The tuples of arguments that the next-state relation has for the action, and that agree with those given.
pub fn domain(
    stepper: &mut Stepper,
    action: &Action,
    args: &Arguments,
    world: &States,
) -> Result<BTreeSet<Vec<Value>>, Error> {
    let pair = |arg: &Option<Value>| [Value::Bool(arg.is_some()), arg.clone().unwrap_or(Value::Bool(false))];
    let pairs: Vec<_> = args.iter().flat_map(pair).collect();
    let mut tuples = BTreeSet::new();
    for state in world {
        let Value::Set(found) = stepper.apply(action.domain, &pairs, state)? else {
            let message = format!("the arguments of `{}` cannot be listed", action.name);
            return Err(failure("unforeseeable-outcome", None, message, "draw them from a finite set"));
        };
        for tuple in found.iter() {
            let Value::Function(items) = tuple else { continue };
            let agrees = items.iter().zip(args).all(|(item, arg)| arg.as_ref().is_none_or(|arg| *arg == item.1));
            tuples.extend(agrees.then(|| items.iter().map(|item| item.1.clone()).collect()));
        }
    }
    Ok(tuples)
}

fn unforeseeable(action: &Action, args: &Arguments, error: Error) -> Error {
    if !matches!(error.diagnostic.code, "infinite-set" | "unforeseeable-outcome") {
        return error;
    }
    let open = action.parameters.iter().zip(args).filter(|(name, arg)| arg.is_none() && is_outcome(name));
    let open = joined(open.map(|(name, _)| format!("`{name}`")), "and");
    let message = format!("`{}` needs {open}, which is not known and cannot be listed", action.name);
    let hint = "let Next draw it from a finite set, so that every outcome can be judged before the call";
    failure("unforeseeable-outcome", error.diagnostic.span, message, hint)
}

/// Why no state has a step for the call: the conditions that are false in all of them.
fn obstacles(stepper: &mut Stepper, action: &Action, args: &[Value], world: &States) -> Result<Vec<String>, Error> {
    if domain(stepper, action, &args.iter().cloned().map(Some).collect::<Vec<_>>(), world)?.is_empty() {
        return Ok([BAD_ARGUMENTS.into()].into());
    }
    let mut names = Vec::new();
    for condition in &action.conditions {
        names.extend(fails(stepper, condition.test, args, world)?.then(|| condition.rule.clone()));
    }
    names.extend(names.is_empty().then(|| action.name.clone()));
    Ok(names)
}

/// Whether a condition is false in all the states. It may have no value, where one before it is false.
pub fn fails(stepper: &mut Stepper, test: DefId, args: &[Value], world: &States) -> Result<bool, Error> {
    for state in world {
        match stepper.apply(test, args, state) {
            Ok(Value::Bool(false)) => {}
            Err(error) if matches!(error.kind, ErrorKind::Stopped(_)) => return Err(error),
            _ => return Ok(false),
        }
    }
    Ok(true)
}
