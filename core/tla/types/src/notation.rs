//! Types as users see them.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{self, Display, Formatter};

use ravel_tla_resolve::ModelValueId;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    /// Nothing is known.
    Any,
    /// There is no value, as for the elements of `{}`.
    Nothing,
    Bool,
    Int,
    Str,
    /// The model values of the constant set `name`, or the one model value of that name.
    Model {
        name: String,
        values: Vec<ModelValueId>,
    },
    /// A constant or a `CHOOSE` that has no value, or an element of it.
    Open(String),
    Set(Box<Type>),
    Seq(Box<Type>),
    Tuple(Vec<Type>),
    Function(Box<Type>, Box<Type>),
    /// It has exactly these fields.
    Record(Vec<(String, Type)>),
    /// Two or more types, none of which is a union.
    Union(Vec<Type>),
    /// The parameters and the result. No value has this type.
    Operator(Vec<Type>, Box<Type>),
}

impl Type {
    /// Writes it as an operand of `|` or `->`.
    fn write_grouped(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Type::Union(_) | Type::Function(..) => write!(out, "({self})"),
            _ => self.fmt(out),
        }
    }
}

fn list<T>(out: &mut Formatter, items: &[T], gap: &str, one: fn(&T, &mut Formatter) -> fmt::Result) -> fmt::Result {
    items.iter().enumerate().try_for_each(|(at, item)| {
        out.write_str(if at == 0 { "" } else { gap })?;
        one(item, out)
    })
}

impl Display for Type {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Type::Any => out.write_str("Any"),
            Type::Nothing => out.write_str("Nothing"),
            Type::Bool => out.write_str("Bool"),
            Type::Int => out.write_str("Int"),
            Type::Str => out.write_str("Str"),
            Type::Model { name, .. } | Type::Open(name) => out.write_str(name),
            Type::Set(element) => write!(out, "Set({element})"),
            Type::Seq(item) => write!(out, "Seq({item})"),
            Type::Tuple(items) => {
                out.write_str("<<")?;
                list(out, items, ", ", Type::fmt)?;
                out.write_str(">>")
            }
            Type::Function(key, value) => {
                key.write_grouped(out)?;
                out.write_str(" -> ")?;
                if let Type::Function(..) = **value { value.fmt(out) } else { value.write_grouped(out) }
            }
            Type::Record(fields) => {
                out.write_str("[")?;
                list(out, fields, ", ", |(name, field), out| write!(out, "{name}: {field}"))?;
                out.write_str("]")
            }
            Type::Union(parts) => list(out, parts, " | ", Type::write_grouped),
            Type::Operator(params, result) => {
                out.write_str("(")?;
                list(out, params, ", ", Type::fmt)?;
                write!(out, ") => {result}")
            }
        }
    }
}
