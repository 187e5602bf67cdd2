//! Generating code from the [`Ir`], in the form of [`ravel_code`].
//!
//! Generated code works on the same machine as the closures, with the same frames and registers, so each can call the
//! other anywhere. It does the common cases inline, calls the runtime for the other cases of an operation, and leaves a
//! rare operation to its closure, whose operands are generated again. So every spec is admitted.
//!
//! A function takes the machine and, if it is an action, the address of what follows. It gives a value, or zero for a
//! fault. An action gives whether to go on to further ways.

mod actions;
mod calls;
mod conditions;
mod loops;
mod reuse;
mod values;
mod writer;

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::any::Any;

use hashbrown::{HashMap, HashSet};
use ravel_base::Meter;
use ravel_code::{Code, Function, Module};

use self::actions::Rest;
use self::writer::Writer;
use super::actions::act;
use super::foreign::{Link, address_of};
use super::{Act, Builder, Ending, Get, Workshop, memo, run};
use crate::facts::Input;
use crate::ir::{Ir, NodeId};

/// A larger program stays on the closures. It would take seconds to compile, and overflow the processor's caches.
const MOST_INSTRUCTIONS: usize = 1 << 21;

enum Task {
    /// The node's own operation, and not a look-up of what is remembered for it.
    Plain(NodeId),
    Value(NodeId),
    Action(Arc<Rest>),
}

/// A function that is still to be written, and the [`Builder`]'s state for it.
struct Job {
    function: u32,
    task: Task,
    frame: usize,
    enclosing: Option<Vec<Input>>,
}

#[derive(Default)]
pub(super) struct Forge {
    functions: Vec<Function>,
    jobs: Vec<Job>,
    /// The function for a node in a frame, by whether it is that of [`Task::Plain`].
    values: HashMap<(NodeId, usize, bool), u32>,
    /// The nodes that have been written inline.
    written: HashSet<NodeId>,
    procedures: HashMap<usize, u32>,
    reuse: reuse::Reuse,
    generated: Generated,
    /// What generated code has the address of.
    kept: Vec<Box<dyn Any + Send + Sync>>,
}

/// What is left to do once the module has been compiled.
#[derive(Default)]
pub(crate) struct Generated {
    links: Vec<(u32, Link)>,
    /// New bodies for procedures, by their routines.
    values: Vec<(usize, Get)>,
    actions: Vec<(usize, Act)>,
}

impl Forge {
    fn link(&mut self, function: u32) -> Link {
        self.generated.links.push_mut((function, Link::default())).1.clone()
    }

    fn value(&mut self, function: u32) -> Get {
        let link = self.link(function);
        run(move |m| link.evaluate(m))
    }

    fn action(&mut self, function: u32) -> Act {
        let link = self.link(function);
        act(move |m, then| link.act(m, then))
    }

    fn keep<T: Any + Send + Sync>(&mut self, thing: T) -> u64 {
        let thing = Box::new(thing);
        let address = address_of(&*thing);
        self.kept.push(thing);
        address
    }
}

impl Workshop {
    /// The code must not run before [`Workshop::adopt`].
    pub fn generate_value(&mut self, ir: &Ir, node: NodeId, frame: usize) -> Get {
        let mut inputs = memo::outermost(ir, node);
        inputs.extend((ir.stride..ir.stride + ir.variables).map(Input::Var).filter(|_| ir.reads_next(node)));
        let mut builder = Builder::new(ir, self, frame, Some(inputs));
        builder.forge().reuse.count_uses(ir, node);
        let function = builder.value_function(node, false);
        builder.forge().value(function)
    }

    pub fn generate_action(&mut self, ir: &Ir, node: NodeId, frame: usize, ending: Ending) -> Act {
        let mut builder = Builder::new(ir, self, frame, Some(memo::whole_state(ir)));
        builder.forge().reuse.count_uses(ir, node);
        let function = builder.declare(Task::Action(Rest::whole(node, ending)));
        builder.forge().action(function)
    }

    /// Writes every function that has been asked for. `None` if they are too large, or the run has been stopped.
    pub fn finish_generating(&mut self, ir: &Ir, meter: &Meter) -> Option<(Module, Generated)> {
        let mut size = 0;
        while let Some(Job { function, task, frame, enclosing }) = self.forge.as_mut()?.jobs.pop() {
            let mut builder = Builder { generating: true, ..Builder::new(ir, self, frame, enclosing) };
            let written = Writer::write(&mut builder, task);
            size += written.instructions().len();
            builder.forge().functions[function as usize] = written;
            if size > MOST_INSTRUCTIONS || meter.poll().is_err() {
                return None;
            }
        }
        let forge = self.forge.as_mut()?;
        Some((Module { functions: core::mem::take(&mut forge.functions) }, core::mem::take(&mut forge.generated)))
    }

    pub fn adopt(&mut self, generated: Generated, code: &dyn Code) {
        generated.links.iter().for_each(|(function, link)| link.resolve(code.address(*function)));
        for (routine, code) in generated.values {
            self.routines.values[routine].iter_mut().zip([code]).for_each(|(routine, code)| routine.code = code);
        }
        for (routine, code) in generated.actions {
            self.routines.actions[routine] = Some(code);
        }
    }
}

impl Builder<'_> {
    fn forge(&mut self) -> &mut Forge {
        self.shop.forge.get_or_insert_default()
    }

    /// The number of a function that is written later. So writing never recurs deeply.
    fn declare(&mut self, task: Task) -> u32 {
        let (frame, enclosing) = (self.frame, self.enclosing.clone());
        let forge = self.forge();
        let function = forge.functions.len() as u32;
        forge.functions.push(Function::default());
        forge.jobs.push(Job { function, task, frame, enclosing });
        function
    }

    fn value_function(&mut self, id: NodeId, plain: bool) -> u32 {
        let key = (id, self.frame, plain);
        self.forge().values.get(&key).copied().unwrap_or_else(|| {
            let function = self.declare(if plain { Task::Plain(id) } else { Task::Value(id) });
            self.forge().values.insert(key, function);
            function
        })
    }

    pub(super) fn generated_value(&mut self, id: NodeId) -> Get {
        let function = self.value_function(id, true);
        self.forge().value(function)
    }

    /// The function for a procedure's body. Closures will call it too.
    pub(super) fn generated_procedure(&mut self, id: usize) -> Option<u32> {
        if let Some(&function) = self.forge().procedures.get(&id) {
            return Some(function);
        }
        let procedure = &self.ir.procedures[id];
        let body = procedure.body?;
        let task =
            if procedure.is_action { Task::Action(Rest::whole(body, Ending::Return)) } else { Task::Value(body) };
        let function = Builder::new(self.ir, self.shop, procedure.frame, None).declare(task);
        let forge = self.forge();
        forge.procedures.insert(id, function);
        if procedure.is_action {
            let code = forge.action(function);
            forge.generated.actions.push((procedure.routine, code));
        } else {
            let code = forge.value(function);
            forge.generated.values.push((procedure.routine, code));
        }
        Some(function)
    }
}
