//! From the [`Ir`] to closures, each specialised for its operation and the form of its operands.

mod actions;
mod binders;
mod calls;
mod foreign;
mod generate;
mod memo;
mod natives;
mod operations;
mod operators;

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;

use hashbrown::{HashMap, HashSet};
use ravel_explicit::Changes;

pub(crate) use self::actions::{Act, Ending, Then};
use self::generate::Forge;
pub(crate) use self::generate::Generated;
use crate::facts::Input;
use crate::ir::{Ir, NodeId, Op, Slot};
use crate::runtime::{Machine, Place, Res, Routine, Routines, Trouble};
use crate::value::Value;

type Run = dyn Fn(&mut Machine) -> Res + Send + Sync;

/// The code of an expression. A constant, a variable or a slot is read in place, without a call.
pub(crate) struct Get {
    place: Place,
    run: Option<Box<Run>>,
}

impl Get {
    #[inline(always)]
    pub fn get(&self, m: &mut Machine) -> Res {
        match &self.run {
            None => Ok(m.read(self.place)),
            Some(run) => run(m),
        }
    }

    #[inline(always)]
    pub fn test(&self, m: &mut Machine) -> Res<bool> {
        let value = self.get(m)?;
        m.truth(value)
    }

    fn at(place: Place) -> Get {
        Get { place, run: None }
    }

    fn as_place(&self) -> Option<Place> {
        self.run.is_none().then_some(self.place)
    }
}

fn run(code: impl Fn(&mut Machine) -> Res + Send + Sync + 'static) -> Get {
    Get { place: Place::slot(0), run: Some(Box::new(code)) }
}

/// The bits of [`Machine::changes`] that call for evaluating a conjunct. An initial state has them all.
fn relevant(reads: Changes) -> u32 {
    u32::from(reads.0) | 1 << u16::BITS
}

/// What lasts from one piece of code to the next.
pub(crate) struct Workshop {
    /// It folds constants, and owns them.
    pub machine: Machine,
    pub routines: Routines,
    built: HashSet<usize>,
    places: HashMap<Value, Place>,
    /// The number of each node that is remembered.
    sites: HashMap<NodeId, usize>,
    /// Present once code is generated. Workers have their tables by then, so there are no more sites.
    forge: Option<Forge>,
}

impl Workshop {
    pub fn new(machine: Machine) -> Workshop {
        Workshop {
            machine,
            routines: Routines::default(),
            built: HashSet::new(),
            places: HashMap::new(),
            sites: HashMap::new(),
            forge: None,
        }
    }

    /// The number of a routine that is built later.
    pub fn reserve(&mut self, is_action: bool) -> usize {
        if is_action {
            self.routines.actions.push(None);
            self.routines.actions.len() - 1
        } else {
            self.routines.values.push(None);
            self.routines.values.len() - 1
        }
    }

    pub fn site_count(&self) -> usize {
        self.sites.len()
    }

    pub fn code(&mut self, ir: &Ir, node: NodeId, frame: usize) -> Get {
        self.with_builder(ir, frame, memo::outermost(ir, node), |builder| builder.value(node))
    }

    pub fn action(&mut self, ir: &Ir, node: NodeId, frame: usize, ending: Ending) -> Act {
        self.with_builder(ir, frame, memo::whole_state(ir), |builder| builder.whole_action(node, ending))
    }

    fn with_builder<T>(
        &mut self,
        ir: &Ir,
        frame: usize,
        known: Vec<Input>,
        build: impl FnOnce(&mut Builder) -> T,
    ) -> T {
        let mut builder = Builder::new(ir, self, frame, Some(known));
        let code = build(&mut builder);
        while let Some(procedure) = builder.wanted.pop() {
            builder.procedure(procedure);
        }
        self.machine.make_room_for_sites(self.sites.len());
        code
    }
}

struct Builder<'a> {
    ir: &'a Ir,
    shop: &'a mut Workshop,
    frame: usize,
    /// The inputs for which the present code runs at most once, as far as is known.
    enclosing: Option<Vec<Input>>,
    lazies: HashMap<usize, Arc<Get>>,
    /// Procedures that are called but not built yet.
    wanted: Vec<usize>,
    /// Whether a closure calls generated code for its operands.
    generating: bool,
}

impl<'a> Builder<'a> {
    fn new(ir: &'a Ir, shop: &'a mut Workshop, frame: usize, enclosing: Option<Vec<Input>>) -> Self {
        Builder { ir, shop, frame, enclosing, lazies: HashMap::new(), wanted: Vec::new(), generating: false }
    }

    fn value(&mut self, id: NodeId) -> Get {
        self.remembered(id).unwrap_or_else(|| self.unremembered(id))
    }

    fn unremembered(&mut self, id: NodeId) -> Get {
        if self.generating && !self.ir.is_atomic(id) { self.generated_value(id) } else { self.plain(id) }
    }

    fn values(&mut self, ids: &[NodeId]) -> Box<[Get]> {
        ids.iter().map(|&id| self.value(id)).collect()
    }

    /// Builds code that runs many times for each run of the code around it.
    fn repeated<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let enclosing = self.enclosing.take();
        let code = build(self);
        self.enclosing = enclosing;
        code
    }

    fn hops(&self, frame: usize) -> usize {
        self.ir.frames[self.frame].depth - self.ir.frames[frame].depth
    }

    fn constant(&mut self, value: Value) -> Get {
        let place = self.shop.places.get(&value).copied().or_else(|| self.shop.machine.constant_place(value).ok());
        self.shop.places.extend(place.map(|place| (value, place)));
        place.map_or_else(|| run(move |_| Ok(value)), Get::at)
    }

    fn slot(&mut self, slot: Slot) -> Get {
        match self.hops(slot.frame) {
            0 => Get::at(Place::slot(slot.index)),
            hops => run(move |m| Ok(m.frame().up(hops).get(slot.index))),
        }
    }

    fn routine(&mut self, code: Get, node: NodeId, slot: usize) -> Routine {
        Routine { code, levels: self.ir[node].facts.levels + 2, slot }
    }

    fn plain(&mut self, id: NodeId) -> Get {
        let args = &self.ir[id].args[..];
        match self.ir[id].op {
            Op::Const(value) => self.constant(value),
            Op::Var(register) => Get::at(Place::register(register)),
            Op::Open(register) => {
                run(move |m| if m.is_known(register) { Ok(m.read(Place::register(register))) } else { m.error() })
            }
            Op::IsUnset(register) => run(move |m| Ok(Value::bool(!m.is_known(register)))),
            Op::Slot(slot) => self.slot(slot),
            Op::Param(slot) => {
                let hops = self.hops(slot.frame);
                run(move |m| m.argument(m.frame().up(hops), slot.index))
            }
            Op::Lazy(lazy) => self.lazy(lazy),
            Op::Let(ref lazies) => self.declaring(lazies, args[0]),
            Op::Call(procedure) => self.call(procedure, args),
            Op::Possible(_) => self.possible(args[0]),
            Op::Fail(limit) => run(move |m| m.fail(limit.map_or(Trouble::Error, Trouble::Limit))),
            Op::Bind(_) | Op::Except(_) | Op::Loop(..) | Op::Fold(..) => {
                self.binder(id, |this, _, operand| this.value(operand))
            }
            Op::Count(counter) => {
                let code = self.value(args[0]);
                run(move |m| {
                    m.evaluated[counter] += u64::from(!m.quiet);
                    code.get(m)
                })
            }
            Op::IfChanged(reads) => {
                let code = self.value(args[0]);
                run(move |m| if m.changes & relevant(reads) == 0 { Ok(Value::TRUE) } else { code.get(m) })
            }
            Op::Unrefuted => {
                let code = self.value(args[0]);
                run(move |m| {
                    let base = m.stack.len();
                    let value = code.get(m);
                    m.stack.truncate(base);
                    match value {
                        Err(_) if m.trouble == Trouble::Error => Ok(Value::TRUE),
                        value => Ok(Value::bool(value? != Value::FALSE)),
                    }
                })
            }
            Op::Ahead => {
                let code = self.value(args[0]);
                run(move |m| {
                    m.context.level += 1;
                    let value = code.get(m);
                    m.context.level -= 1;
                    value
                })
            }
            Op::Act(_) => run(Machine::error),
            _ => self.operator(id),
        }
    }
}
