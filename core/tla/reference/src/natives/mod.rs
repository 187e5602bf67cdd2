//! The library operators that are written in Rust. The fast evaluator calls them too.

mod draws;
mod json;
mod outside;
mod records;
mod registers;
mod sets;
mod svg;
mod templates;

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::limits::{LISTED, VALUE_DEPTH};
use ravel_base::{Meter, Sources};
use ravel_tla_resolve::{ExprId, ModelValueId, Native, Spec};

pub use self::draws::unlisted;
pub(crate) use self::outside::Answers;
pub use self::records::counterexample;
use crate::explain::kind_of;
use crate::problem::{Fallible, Fault, Problem};
use crate::scope::Env;
use crate::steps::too_many;
use crate::{Context, ErrorKind, Evaluator, Value};

/// What a native needs of the evaluator that calls it.
pub struct Caller<'a> {
    /// Only its strings, model values and variables are read.
    pub spec: &'a Spec,
    /// Without them, an action is known only by its name.
    pub sources: Option<&'a Sources>,
    pub meter: &'a Arc<Meter>,
    pub context: &'a mut Context,
}

impl Caller<'_> {
    /// The arguments are settled, except for the set of a draw, which is listed or made by [`unlisted`].
    pub fn call(&mut self, native: Native, args: &[Value]) -> Result<Value, ErrorKind> {
        self.apply(native, args).map_err(|fault| kind_of(&fault.0.problem))
    }

    fn apply(&mut self, native: Native, args: &[Value]) -> Fallible<Value> {
        let value = match native {
            Native::Fixed => args[1].clone(),
            Native::Fails => Value::Bool(false),
            Native::Afresh => args[0].clone(),
            Native::IsABag => sets::is_a_bag(&args[0])?,
            Native::IsString => Value::Bool(matches!(args[0], Value::String { .. })),
            Native::SetToSeq => Value::tuple(elements(&args[0])?.iter().cloned()),
            Native::Orderings => self.arrangements(&args[0], (1..).map(Value::Int))?,
            Native::Permutations => self.arrangements(&args[0], elements(&args[0])?.iter().cloned())?,
            Native::SubsetsOfSize => self.subsets_of_size(integer(&args[0])?, &args[1])?,
            Native::BitAnd => Value::Int(integer(&args[0])? & integer(&args[1])?),
            Native::BitOr => Value::Int(integer(&args[0])? | integer(&args[1])?),
            Native::BitXor => Value::Int(integer(&args[0])? ^ integer(&args[1])?),
            Native::ModelValue => self.model_value(text(&args[0])?)?,
            Native::Fingerprint => Value::Int(i64::from(digest(concrete(&args[0])?) as i32)),
            Native::ParseInt => {
                Value::Int(text(&args[0])?.parse().map_err(|_| wrong("the digits of an integer", &args[0]))?)
            }
            Native::Format => self.long_string(templates::fill(text(&args[0])?, &texts(&args[1])?)?)?,
            Native::ToJson => self.long_string(json::value(&args[0])?)?,
            Native::ToJsonArray => self.long_string(json::array(&args[0])?)?,
            Native::ToJsonObject => self.long_string(json::object(&args[0])?)?,
            Native::ToJsonLines => self.long_string(json::lines(&args[0])?)?,
            Native::CsvLine => self.long_string(templates::csv_line(text(&args[0])?, &args[1])?)?,
            Native::CsvRecord => {
                self.long_string(templates::csv_record(&args[0], text(&args[1])?, truth(&args[2])?)?)?
            }
            Native::ToSvg => self.long_string(svg::markup(&args[0])?)?,
            Native::PointOnRing => svg::point_on_ring(self.spec, &args[0])?,
            Native::Environment => self.once(native, args, Self::environment)?,
            Native::ReadJson => self.once(native, args, |this| this.read_json(text(&args[0])?))?,
            Native::ReadJsonLines => self.once(native, args, |this| this.read_json_lines(text(&args[0])?))?,
            Native::ReadCsv => {
                self.once(native, args, |this| this.read_csv(text(&args[0])?, &args[1], text(&args[2])?))?
            }
            Native::CountLines => self.once(native, args, |this| this.count_lines(text(&args[0])?))?,
            Native::Deserialize => self.once(native, args, |this| this.deserialize(text(&args[0])?, &args[1]))?,
            Native::Write => self.write(text(&args[0])?, text(&args[1])?, truth(&args[2])?)?,
            Native::Serialize => self.serialize(text(&args[0])?, &args[1], &args[2])?,
            Native::Execute => self.execute(args)?,
            Native::RandomElement => self.random_element(&args[0])?,
            Native::RandomSubset => self.random_subset(&args[0], &args[1])?,
            Native::RandomSubsets => self.random_subsets(&args[0], &args[1], &args[2])?,
            Native::TlcGet => self.get(&args[0])?,
            Native::TlcGetOr => self.register(&args[0]).unwrap_or_else(|| args[1].clone()),
            Native::TlcSet => self.set(&args[0], concrete(&args[1])?)?,
            Native::JavaTime => Value::Int(self.meter.host().now() as i64),
            Native::Trace => self.trace()?,
            Native::CounterExample => self.counterexample(),
        };
        if value.depth() > VALUE_DEPTH { Err(Problem::ValueTooDeep.into()) } else { Ok(value) }
    }

    fn string(&self, text: &str) -> Value {
        Value::string(self.spec, text)
    }

    fn long_string(&self, text: String) -> Fallible<Value> {
        check_length(&text).map(|()| self.string(&text))
    }

    fn model_value(&self, name: &str) -> Fallible<Value> {
        let id = self.spec.model_values.iter().position(|known| known == name).ok_or_else(|| {
            Fault::limit(
                "unsupported-operator",
                alloc::format!("Ravel cannot make the model value {name:?} from a computed name"),
                "write the name as a string literal, or give the model value in the configuration",
            )
        })?;
        Ok(Value::model(self.spec, ModelValueId(id as u32)))
    }
}

impl Evaluator<'_> {
    #[inline(never)]
    pub(crate) fn native(&mut self, native: Native, args: &[ExprId], env: &Env) -> Fallible<Value> {
        if native == Native::Fixed {
            let key = self.settled(args[0], env)?;
            let outer = self.context.begin_fixed(&key);
            let value = self.settled(args[1], env);
            self.context.end_fixed(outer);
            return value;
        }
        if native == Native::Fails {
            return self.settled(args[0], env).map(|_| Value::Bool(false)).map_err(|fault| {
                if matches!(fault.0.problem, Problem::Stopped(_)) { fault } else { Problem::Unsupported.into() }
            });
        }
        let mut values = Vec::with_capacity(args.len());
        for (index, &arg) in args.iter().enumerate() {
            values.push(if native.settles(index) {
                self.settled(arg, env)?
            } else {
                let set = self.set(arg, env)?;
                self.drawable(&set)?
            });
        }
        let (spec, sources) = (self.spec, Some(self.sources));
        Caller { spec, sources, meter: &self.meter, context: &mut self.context }.apply(native, &values)
    }
}

fn wrong(wanted: &'static str, found: &Value) -> Fault {
    Problem::Argument(wanted, found.clone()).into()
}

fn integer(value: &Value) -> Fallible<i64> {
    if let Value::Int(number) = value { Ok(*number) } else { Err(wrong("an integer", value)) }
}

fn natural(value: &Value) -> Fallible<u64> {
    integer(value)?.try_into().map_err(|_| wrong("a natural number", value))
}

fn text(value: &Value) -> Fallible<&str> {
    if let Value::String { text, .. } = value { Ok(text) } else { Err(wrong("a string", value)) }
}

fn truth(value: &Value) -> Fallible<bool> {
    if let Value::Bool(truth) = value { Ok(*truth) } else { Err(wrong("TRUE or FALSE", value)) }
}

fn sequence(value: &Value) -> Fallible<impl Iterator<Item = &Value>> {
    match concrete(value)? {
        Value::Function(pairs) if pairs.is_sequence() => Ok(pairs.iter().map(|pair| &pair.1)),
        _ => Err(wrong("a sequence", value)),
    }
}

fn texts(value: &Value) -> Fallible<Vec<&str>> {
    sequence(value)?.map(text).collect()
}

fn fields(value: &Value) -> Fallible<Vec<(&str, &Value)>> {
    let Value::Function(pairs) = concrete(value)? else { return Err(wrong("a record", value)) };
    pairs.iter().map(|(key, item)| Ok((text(key).map_err(|_| wrong("a record", value))?, item))).collect()
}

fn field<'v>(value: &'v Value, name: &str) -> Fallible<Option<&'v Value>> {
    Ok(fields(value)?.into_iter().find(|field| field.0 == name).map(|field| field.1))
}

/// A value with shared parts can have a text that is far larger than itself, so whatever writes one checks as it goes.
fn check_length(text: &str) -> Fallible<()> {
    if text.len() as u64 > LISTED { Err(too_long()) } else { Ok(()) }
}

fn too_long() -> Fault {
    Problem::TooMany { set: None, count: None, limit: LISTED }.into()
}

/// The value in TLA+ syntax.
fn shown(value: &Value) -> Fallible<String> {
    concrete(value)?.text_within(LISTED as usize).map_err(|_| too_long())
}

/// Likewise, except that a string stands for itself.
fn unquoted(value: &Value) -> Fallible<String> {
    text(value).map(String::from).or_else(|_| shown(value))
}

fn elements(value: &Value) -> Fallible<&[Value]> {
    match value {
        Value::Set(elements) => concrete(value).map(|_| &elements[..]),
        Value::Symbolic(..) => Err(too_many(value, LISTED)),
        _ => Err(wrong("a set", value)),
    }
}

fn concrete(value: &Value) -> Fallible<&Value> {
    if value.is_concrete() {
        return Ok(value);
    }
    Err(Fault::limit(
        "undecided",
        "this value holds a set or a function that cannot be listed, but all of it is needed here".into(),
        "build the value from small finite sets, such as `0..10` in place of `Nat`",
    ))
}

fn count(number: u64) -> Value {
    Value::Int(number.try_into().unwrap_or(i64::MAX))
}

fn record<'n>(spec: &Spec, fields: impl IntoIterator<Item = (&'n str, Value)>) -> Value {
    Value::function(fields.into_iter().map(|(name, value)| (Value::string(spec, name), value)).collect())
}

pub(crate) fn mix(a: u64, b: u64) -> u64 {
    fastrand::Rng::with_seed(fastrand::Rng::with_seed(a).u64(..) ^ b).u64(..)
}

/// A hash that is the same on every platform.
pub(crate) fn digest(value: &Value) -> u64 {
    let of_text = |kind, text: &str| text.bytes().fold(kind, |hash, byte| mix(hash, byte.into()));
    match value {
        Value::Model { name, .. } => of_text(1, name),
        Value::Bool(truth) => mix(2, (*truth).into()),
        Value::Int(number) => mix(3, *number as u64),
        Value::String { text, .. } => of_text(4, text),
        Value::Set(parts) | Value::Symbolic(parts, _) => parts.iter().map(digest).fold(5, mix),
        Value::Function(pairs) => pairs.iter().map(|(key, value)| mix(digest(key), digest(value))).fold(6, mix),
        Value::Rule(rule) => mix(7, digest(&rule.domain)),
    }
}
