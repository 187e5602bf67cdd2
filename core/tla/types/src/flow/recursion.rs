//! Recursive operators. All the inner calls of one share an activation, whose arguments and result grow turn by turn.
//!
//! An activation that calls back into an earlier one takes no turns of its own. It stays, and is run once in each turn of
//! that one, so that operators which all call each other do not take exponential time.

use alloc::vec::Vec;
use core::mem::replace;

use ravel_tla_resolve::DefId;

use super::calls::{Argument, with_type};
use super::scope::{Facts, Meaning};
use super::{Context, Flow, Pass, Value};
use crate::lattice::Ty;
use crate::limits;

struct Activation {
    def: DefId,
    /// Its context with the types of the arguments left out.
    key: Context,
    /// Its context without the arguments.
    outer: Context,
    args: Vec<Argument>,
    result: Ty,
    has_grown: bool,
    /// The passes that have run it in this turn.
    passes: Vec<Pass>,
    is_running: bool,
}

#[derive(Default)]
pub struct Recursions {
    active: Vec<Activation>,
    /// The first of them that has been called again.
    lowest: Option<usize>,
}

impl Recursions {
    fn touch(&mut self, at: Option<usize>) {
        self.lowest = self.lowest.into_iter().chain(at).min();
    }

    fn reaches_below(&self, at: usize) -> bool {
        self.lowest.is_some_and(|lowest| lowest < at)
    }
}

impl Flow<'_> {
    #[inline(never)]
    pub fn recursion(&mut self, id: DefId, mut args: Vec<Argument>, mut outer: Context) -> Value {
        let def = &self.spec[id];
        let key = self.with_arguments(&def.params, &with_type(&args, Ty::NOTHING), outer);
        let at = self.recursions.active.len();
        self.lattice.steps += at;
        if let Some(at) = self.recursions.active.iter().position(|active| active.def == id && active.key == key) {
            return self.reenter(at, &args).into();
        }
        let (context, is_general) = match self.prepare(def.body, &def.params, &args, outer) {
            Ok(value) => return value,
            Err(missing) => missing,
        };
        let running = self.recursions.active.iter().filter(|active| active.def == id && active.is_running);
        if running.count() >= limits::ACTIVATIONS {
            return self.give_up(def.body, outer.mode).into();
        } else if is_general {
            (args, outer) = (with_type(&args, Ty::ANY), outer.given(Facts::NONE));
        }
        let (result, passes) = (Ty::NOTHING, Vec::new());
        let activation = Activation { def: id, key, outer, args, result, has_grown: false, passes, is_running: false };
        self.recursions.active.push(activation);

        let (guesses, turn, lowest) = (self.calls.guesses, self.calls.turn, self.recursions.lowest.take());
        self.settle(&mut |this| this.turn(at));
        self.calls.turn = turn;
        let result = self.recursions.active[at].result.into();
        if self.recursions.reaches_below(at) {
            self.recursions.touch(lowest);
            self.recursions.active[at].has_grown = true;
            return result;
        }
        self.recursions.active.truncate(at);
        (self.recursions.lowest, self.calls.guesses) = (lowest, guesses);
        self.remember(def.body, context, result, guesses)
    }

    /// Says whether the activation needs another turn of its own.
    fn turn(&mut self, at: usize) -> bool {
        // The count of steps never repeats, so it can name the turn.
        self.lattice.steps += 1;
        self.calls.turn = self.lattice.steps as u64;
        for active in &mut self.recursions.active[at..] {
            active.has_grown = false;
            active.passes.clear();
        }
        self.run_once(at);
        let recursions = &self.recursions;
        recursions.lowest.is_some()
            && !recursions.reaches_below(at)
            && recursions.active[at..].iter().any(|active| active.has_grown)
    }

    fn run_once(&mut self, at: usize) {
        let active = &mut self.recursions.active[at];
        active.passes.push(self.pass);
        active.is_running = true;
        let (def, args, outer) = (&self.spec[active.def], active.args.clone(), active.outer);
        let context = self.with_arguments(&def.params, &args, outer);
        let ty = self.value(def.body, context).ty;
        let active = &mut self.recursions.active[at];
        let wider = self.lattice.join(active.result, ty);
        active.has_grown |= replace(&mut active.result, wider) != wider;
        active.is_running = false;
    }

    fn reenter(&mut self, at: usize, args: &[Argument]) -> Ty {
        self.recursions.touch(Some(at));
        self.calls.guesses += 1;
        let active = &mut self.recursions.active[at];
        for ((known, _), (meaning, _)) in active.args.iter_mut().zip(args) {
            if let (Meaning::Value(known, _), Meaning::Value(ty, _)) = (known, meaning) {
                let wider = self.lattice.join(*known, *ty);
                active.has_grown |= replace(known, wider) != wider;
            }
        }
        if !active.is_running && !active.passes.contains(&self.pass) {
            self.run_once(at);
        }
        self.recursions.active[at].result
    }
}
