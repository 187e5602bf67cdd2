//! The calls that are legal now.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec;
use alloc::vec::Vec;

use ravel_report::Alternative;
use ravel_tla_reference::{Error, ErrorKind, Value};
use serde_json::{Map, Value as Json};

use super::arguments::{self, is_outcome};
use super::judge::{self, Arguments, Worlds};
use super::policy::{DISPATCHER, Policy};

/// An action with more tuples of arguments than this is offered without them.
const LISTED: usize = 64;

impl Policy {
    /// If time runs out, those found so far.
    pub fn alternatives(&mut self, worlds: &Worlds) -> Vec<Alternative> {
        let mut found = Vec::new();
        let offered: Vec<_> = (0..self.actions.len()).filter(|&action| self.actions[action].offered).collect();
        let _ = offered.into_iter().try_for_each(|action| self.offer(worlds, action, &mut found));
        found
    }

    fn offer(&mut self, worlds: &Worlds, index: usize, found: &mut Vec<Alternative>) -> Result<(), Error> {
        let (action, Some(world)) = (&self.actions[index], worlds.first()) else { return Ok(()) };
        let tuples = in_time(judge::domain(&mut self.stepper, action, &vec![None; action.parameters.len()], world))?;
        let inputs = |tuple: Vec<Value>| -> Vec<_> {
            tuple.into_iter().zip(&action.parameters).map(|(arg, name)| (!is_outcome(name)).then_some(arg)).collect()
        };
        let calls = tuples.map(|tuples| tuples.into_iter().map(inputs).collect::<BTreeSet<_>>());
        let Some(calls) = calls.filter(|calls| calls.len() <= LISTED) else {
            let unread = vec![Value::Bool(false); action.parameters.len()];
            for condition in action.conditions.iter().filter(|condition| !condition.reads_arguments) {
                if judge::fails(&mut self.stepper, condition.test, &unread, world)? {
                    return Ok(());
                }
            }
            let inputs: Vec<_> = action.parameters.iter().filter(|name| !is_outcome(name)).map(|it| &**it).collect();
            let text = format!("{} with a suitable {}", action.name, inputs.join(", "));
            found.extend((!inputs.is_empty()).then(|| Alternative { action: action.name.clone(), args: None, text }));
            return Ok(());
        };
        for args in calls {
            if in_time(self.effect(worlds, index, &args))?.is_some_and(|effect| effect.broken.is_empty()) {
                found.extend(self.alternative(index, &args));
            }
        }
        Ok(())
    }

    /// None, if JSON cannot give the arguments.
    fn alternative(&self, index: usize, args: &Arguments) -> Option<Alternative> {
        let action = &self.actions[index];
        let mut given: Vec<_> =
            action.parameters.iter().zip(args).filter_map(|(name, arg)| Some((name, arg.as_ref()?))).collect();
        let name = match given.first() {
            Some((_, Value::String { text, .. } | Value::Model { name: text, .. })) if action.name == DISPATCHER => {
                let tool = text.to_string();
                given.remove(0);
                tool
            }
            _ => action.name.clone(),
        };
        let fields = given.iter().map(|&(name, arg)| Some((name.clone(), arguments::json(arg)?)));
        let args = Some(Json::Object(fields.collect::<Option<Map<_, _>>>()?));
        let texts: Vec<String> = given.iter().map(|(_, arg)| arg.to_string()).collect();
        let text = if texts.is_empty() { name.clone() } else { format!("{name}({})", texts.join(", ")) };
        Some(Alternative { action: name, args, text })
    }
}

/// Passes on only the error that time is up. What fails in another way is simply not offered.
fn in_time<T>(result: Result<T, Error>) -> Result<Option<T>, Error> {
    match result {
        Err(error) if matches!(error.kind, ErrorKind::Stopped(_)) => Err(error),
        result => Ok(result.ok()),
    }
}
