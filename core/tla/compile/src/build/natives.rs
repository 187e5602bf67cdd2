//! The library operators that are written in Rust. The reference evaluator has them all, and the hot ones are also here.

use alloc::boxed::Box;
use alloc::vec::Vec;

use ravel_tla_resolve::Native;

use super::{Get, run};
use crate::runtime::Res;
use crate::value::{Class, Value};

pub(super) fn native(native: Native, args: Box<[Get]>) -> Get {
    match native {
        Native::Fixed => run(move |m| {
            let key = args[0].get(m)?;
            let key = m.export(key)?;
            let outer = m.context.begin_fixed(&key);
            let value = args[1].get(m);
            m.context.end_fixed(outer);
            value
        }),
        Native::IsString => run(move |m| Ok(Value::bool(args[0].get(m)?.class() == Class::String))),
        Native::IsABag => run(move |m| {
            let value = args[0].get(m)?;
            let is_count = |count: &Value| count.as_int().is_some_and(|count| count > 0);
            match value.class() {
                Class::Rule => m.too_large(),
                _ => Ok(Value::bool(value.as_function().is_some_and(|bag| bag.values().iter().all(is_count)))),
            }
        }),
        Native::SetToSeq => run(move |m| {
            let set = args[0].get(m)?;
            let Some(elements) = set.elements().filter(|_| set.facts().flags == 0) else {
                return m.call_native(native, &[set]);
            };
            let base = m.stack.len();
            m.stack.extend(elements);
            m.pop_sequence(base)
        }),
        _ => run(move |m| {
            let values = args.iter().map(|arg| arg.get(m)).collect::<Res<Vec<_>>>()?;
            m.call_native(native, &values)
        }),
    }
}
