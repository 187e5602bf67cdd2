//! The context that TLCGet, TLCSet and random draws see, and how a trace gets the same context again.
//!
//! A draw depends only on the seed and the state, and the level on the place in a trace. Registers and counts depend on
//! all that went before: a spec that uses them runs on one worker, and the context of each state is written in a journal.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use ravel_base::{Lease, Meter};
use ravel_explicit::Counts;
use ravel_tla_reference::{Context, Needs, SearchCounts};
use spin::Mutex;

use crate::program::{Failure, Site};
use crate::runtime::Machine;
use crate::value::Hash;

/// A guess at what one entry of the journal takes.
const ENTRY_BYTES: usize = 2 * size_of::<Context>();

pub(crate) struct Effects {
    /// Whether the behaviours or the properties use the context at all.
    pub any: bool,
    pub in_order: bool,
    pub keeps_journal: bool,
    seed: u64,
    /// The context between evaluations. Only one worker ever waits for these locks while it changes.
    shared: Mutex<Context>,
    journal: Mutex<BTreeMap<(Hash, u64), (Context, Lease)>>,
}

impl Effects {
    /// `loops` says whether a trace may visit a state at another level than the search did.
    pub fn new(needs: Needs, loops: bool, context: Context) -> Effects {
        let in_order = needs.counts || needs.registers || needs.outside || needs.trace || needs.action;
        let (any, keeps_journal) = (in_order || needs.level || needs.draws, in_order || needs.level && loops);
        Effects {
            any,
            in_order,
            keeps_journal,
            seed: context.seed,
            shared: Mutex::new(context),
            journal: Mutex::default(),
        }
    }

    pub fn context(&self) -> Context {
        self.shared.lock().clone()
    }

    pub fn store(&self, m: &Machine) {
        *self.shared.lock() = m.context.clone();
    }

    /// Sets the context for one evaluation. `key` tells the evaluations apart, and `traced` those that make states.
    pub fn begin(&self, m: &mut Machine, key: Hash, traced: Option<&mut Vec<Context>>) -> Result<(), Failure> {
        let place = (key, if m.context.run.simulating { m.context.level } else { 0 });
        if self.in_order {
            let located = core::mem::replace(&mut m.context, self.context());
            (m.context.level, m.context.counts) = (located.level, located.counts);
        }
        m.context.reseed(self.seed ^ key.0);
        match traced {
            Some(contexts) if m.quiet => {
                if let Some((context, _)) = self.journal.lock().get(&place) {
                    m.context = context.clone();
                }
                m.context.replaying = true;
                contexts.push(m.context.clone());
            }
            Some(_) if self.keeps_journal => {
                let lease = m.meter.lease(ENTRY_BYTES)?;
                self.journal.lock().insert(place, (m.context.clone(), lease));
            }
            _ => {}
        }
        Ok(())
    }

    pub fn end(&self, m: &Machine) -> Result<(), Failure> {
        if self.in_order && !m.quiet {
            self.store(m);
        }
        if m.context.exit && !m.quiet { Err(Failure::falsity(Site::Exit)) } else { Ok(()) }
    }
}

pub(crate) fn locate(context: &mut Context, level: u64, counts: &Counts, meter: &Meter) {
    let Counts { distinct, generated, queued, depth: diameter, walks: traces, .. } = *counts;
    (context.level, context.counts) =
        (level, SearchCounts { distinct, generated, queued, diameter, traces, seconds: meter.seconds() });
}
