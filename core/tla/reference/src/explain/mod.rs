//! Puts a problem into words: the place, the cause and what to write instead.

mod place;
mod values;
mod variables;

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;

use ravel_base::limits::{LISTED, STEPPED, VALUE_DEPTH};
use ravel_base::{Diagnostic, Phase, Sources, Span, Stop};
use ravel_tla_resolve::{Builtin, DefKind, ExprId, ExprKind, Spec};

use self::place::Place;
use self::values::brief;
use crate::guard::CALLS;
use crate::problem::{Fault, Located, Problem, Refusal};
use crate::{Error, ErrorKind, Symbolic, Value};

/// The most bytes of an assertion's message that are kept.
const MESSAGE_BYTES: usize = 4096;

struct Wording {
    kind: ErrorKind,
    code: &'static str,
    message: String,
    hint: Option<String>,
    /// A better place than the expression that failed.
    span: Option<Span>,
    note: Option<(Span, String)>,
}

impl Wording {
    fn error(code: &'static str, message: impl Into<String>) -> Wording {
        Wording { kind: ErrorKind::Evaluation, code, message: message.into(), hint: None, span: None, note: None }
    }

    fn limit(code: &'static str, message: impl Into<String>) -> Wording {
        Wording { kind: ErrorKind::Limit, ..Wording::error(code, message) }
    }

    fn hint(self, hint: impl Into<String>) -> Wording {
        Wording { hint: Some(hint.into()), ..self }
    }
}

/// `root` is the expression that the caller asked about.
#[cold]
pub fn explain(spec: &Spec, sources: &Sources, fault: Fault, root: ExprId) -> Error {
    let Located { problem, place } = *fault.0;
    let (expr, scope) = place.unwrap_or((root, Default::default()));
    let place = Place { spec, sources, expr, scope };
    let wording = word(problem, &place);
    let visible = place.visible();
    let span = wording.span.unwrap_or(visible.span());
    let mut diagnostic = Diagnostic::error(Phase::Evaluation, wording.code, span, wording.message);
    diagnostic.hint = wording.hint;
    if let Some((span, message)) = wording.note {
        diagnostic = diagnostic.note(span, message);
    }
    diagnostic.notes.extend(visible.chain());
    Error { kind: wording.kind, diagnostic: Box::new(diagnostic) }
}

/// The kind of a problem that a native operator can have.
pub fn kind_of(problem: &Problem) -> ErrorKind {
    match problem {
        Problem::Refused(refusal) => refusal.kind.clone(),
        Problem::Stopped(stop) => ErrorKind::Stopped(*stop),
        Problem::TooMany { .. } | Problem::ValueTooDeep | Problem::Untabulated(_) | Problem::Unsupported => {
            ErrorKind::Limit
        }
        _ => ErrorKind::Evaluation,
    }
}

fn word(problem: Problem, place: &Place) -> Wording {
    match problem {
        Problem::Mismatch(need, found) => values::mismatch(need, &found, place),
        Problem::Incomparable(a, b) => values::incomparable(&a, &b, place),
        Problem::Membership { element, set } => values::membership(&element, &set, place),
        Problem::MixedElements(a, b) => values::mixed(&a, &b),
        Problem::OutsideDomain { domain, key } => values::outside_domain(&domain, &key, place),
        Problem::EmptySequence => {
            let part = if matches!(place.kind(), ExprKind::Builtin(Builtin::Head, _)) { "head" } else { "tail" };
            let name = place.operand(0).and_then(|operand| operand.text());
            let subject = name.as_ref().map_or("the sequence".into(), |name| format!("`{name}`"));
            Wording::error("empty-sequence", format!("{subject} is empty, so it has no {part}{}", place.inside()))
                .hint(format!("test `Len({}) > 0` first", name.as_deref().unwrap_or("s")))
        }
        Problem::OutsideSequence { length, from, to } => {
            let name = place.name_of(0, "the sequence");
            Wording::error(
                "outside-domain",
                format!("the positions {from}..{to} reach outside {name}, whose length is {length}"),
            )
            .hint("sequences start at 1: `SubSeq(s, m, n)` needs `1 <= m` and `n <= Len(s)`, unless `m > n`")
        }
        Problem::Overflow(op, a, b) => {
            Wording::error("integer-overflow", format!("{} does not fit in 64 bits", sum(op, a, b)))
                .hint("keep integers between -2^63 and 2^63 - 1, with a smaller constant, a bound or `%`")
        }
        Problem::UndefinedArithmetic(op, a, b) => {
            let second = place.name_of(1, "the second operand");
            Wording::error("undefined-arithmetic", format!("{} has no value", sum(op, a, b))).hint(match op {
                Builtin::Divide => format!("make sure that {second} is not 0"),
                Builtin::Modulo => format!("`%` needs a positive divisor; make sure that {second} is above 0"),
                _ if b == 0 => "treat the case `0^0` by itself, with IF".into(),
                _ => format!("there are only whole numbers here; make sure that {second} is not negative"),
            })
        }
        Problem::NoChoice(set) => {
            let cause = match &set {
                Value::Set(elements) if elements.is_empty() => "the set is empty".into(),
                _ => format!("no element of {} satisfies the condition", brief(&set)),
            };
            Wording::error("nothing-to-choose", format!("CHOOSE has nothing to choose{}: {cause}", place.inside()))
                .hint("test first that there is such an element, as in `IF \\E x \\in S : P THEN ... ELSE ...`")
        }
        Problem::NoCase => {
            Wording::error("no-case-applies", format!("no condition of this CASE is true{}", place.inside()))
                .hint("add the missing case, or end with `[] OTHER -> ...`")
        }
        Problem::Unbounded => unbounded(place),
        Problem::Infinite(set) => infinite(&set, place),
        Problem::TooMany { set, count, limit } => too_many(set.as_ref(), count, limit),
        Problem::UnknownSize(set) => {
            Wording::limit("undecided", format!("Ravel cannot tell whether {} is finite", brief(&set)))
                .hint("build the set from finite ones, such as `0..10` in place of `Nat`")
        }
        Problem::Untabulated(function) => {
            let message =
                format!("the domain of {} cannot be listed, so the function can only be applied", brief(&function));
            Wording::limit("undecided", message)
                .hint("give the function a small finite domain, such as `0..10` in place of `Nat`")
        }
        Problem::ValueTooDeep => Wording::limit(
            "value-too-deep",
            format!("this value nests sets and functions more than {VALUE_DEPTH} deep"),
        )
        .hint("look for a value that is wrapped again at each step, such as `x' = {x}` or `x' = <<x>>`, and bound it"),
        Problem::RecursionTooDeep => {
            let calls = place.scope.depth();
            let recursion = place.scope.calls().map(|(_, call)| &place.spec[call.def]).find(|def| def.recursive);
            let what = recursion.map_or("the evaluation".into(), |def| format!("the recursion of `{}`", def.name));
            let bound = if calls as usize >= CALLS { format!("{CALLS} calls") } else { "the stack allows".into() };
            Wording::limit("recursion-too-deep", format!("{what} goes deeper than {bound}"))
                .hint("make sure that each recursive call comes closer to a case that ends the recursion")
        }
        Problem::Unassigned { slot, primed, formula } => {
            variables::unassigned(slot.name(place.spec), primed, formula, place)
        }
        Problem::NoState(slot) => variables::no_state(slot.name(place.spec)),
        Problem::Incomplete { missing, initial, label, branch } => {
            variables::incomplete(&missing, initial, &label, branch, place)
        }
        Problem::Unstorable(slot, value) => variables::unstorable(slot.map(|slot| slot.name(place.spec)), &value),
        Problem::Temporal => Wording::error(
            "temporal-value",
            "this formula is about whole behaviors, so it has no value in a state or a step",
        )
        .hint("list it under PROPERTY in the configuration, and use it in no action or invariant"),
        Problem::Opaque => opaque(place),
        Problem::Number => {
            let message =
                format!("{} is not a 64-bit integer, and Ravel has no other numbers", place.name("this number"));
            Wording::limit("unsupported-number", message)
                .hint("scale the quantity to a whole number between -2^63 and 2^63 - 1")
        }
        Problem::Unsupported => {
            let name = place.library_operator().map_or("this operator".into(), |def| format!("`{}`", def.name));
            Wording::limit("unsupported-operator", format!("{name} is not supported"))
                .hint("replace it in the configuration with a definition of your own, as in `CONSTANT Op <- MyOp`")
        }
        Problem::Argument(wanted, found) => {
            let name = place.library_operator().map_or("this operator".into(), |def| format!("`{}`", def.name));
            Wording::error("wrong-argument", format!("{name} needs {wanted}, but was given {}", brief(&found)))
                .hint("check the kind and the order of the arguments")
        }
        Problem::Refused(Refusal { kind, code, message, hint }) => {
            Wording { kind, ..Wording::error(code, message).hint(hint) }
        }
        Problem::Assertion(message) => {
            let text = match &message {
                Value::String { text, .. } => text[..text.floor_char_boundary(MESSAGE_BYTES)].into(),
                _ => message.text_within(MESSAGE_BYTES).unwrap_or_else(|start| start + "..."),
            };
            let wording = Wording::error("assertion-failed", format!("an assertion failed: {text}"));
            Wording { kind: ErrorKind::Assertion(text), ..wording }
        }
        Problem::Stopped(stop) => {
            let cause = match stop {
                Stop::Cancelled => "the check was cancelled",
                Stop::Time => "the time ran out",
                Stop::Memory => "the memory ran out",
                Stop::States => "the limit on states was reached",
                Stop::Outside => "the disk or the network failed",
            };
            Wording {
                kind: ErrorKind::Stopped(stop),
                ..Wording::error("stopped", format!("{cause} while this was being evaluated"))
            }
        }
    }
}

fn sum(op: Builtin, a: i64, b: i64) -> String {
    let sign = match op {
        Builtin::Add => "+",
        Builtin::Subtract => "-",
        Builtin::Multiply => "*",
        Builtin::Divide => "\\div",
        Builtin::Modulo => "%",
        _ => "^",
    };
    let operand = |number: i64| if number < 0 { format!("({number})") } else { format!("{number}") };
    format!("{} {sign} {}", operand(a), operand(b))
}

fn unbounded(place: &Place) -> Wording {
    let message = format!("this names no set to take its values from, so it cannot be evaluated{}", place.inside());
    let definition = place.scope.calls().next().map(|(_, call)| &place.spec[call.def]);
    let whole = definition
        .filter(|def| def.body == place.expr && def.params.is_empty() && !def.local && !def.name.contains('!'));
    Wording::error("unbounded-variable", message).hint(match whole {
        Some(def) if matches!(place.kind(), ExprKind::Choose(..)) => {
            format!("replace the definition by a model value: add `CONSTANT {0} = {0}` to the configuration", def.name)
        }
        _ => "name a finite set, as in `x \\in S`, or replace the definition in the configuration, for example by a model value".into(),
    })
}

fn infinite(set: &Value, place: &Place) -> Wording {
    let shown = brief(set);
    let subject = match place.text() {
        Some(text) if text != shown && place.is_name() => format!("`{text}` needs the elements of {shown}, which"),
        _ => shown,
    };
    Wording::error("infinite-set", format!("{subject} is infinite and cannot be enumerated")).hint(match infinite_part(set) {
        Some(Symbolic::Seq) => "bound the length, as in `UNION {[1..n -> S] : n \\in 0..3}`, or replace `Seq` in the configuration".into(),
        Some(form @ (Symbolic::Nat | Symbolic::Int)) => {
            let (name, range) = if form == Symbolic::Nat { ("Nat", "0..5") } else { ("Int", "-5..5") };
            format!("use a range such as `{range}`, or define `Small{name} == {range}` and replace `{name}` in the configuration with `CONSTANT {name} <- Small{name}`")
        }
        _ => "use a finite set, such as `{\"a\", \"b\"}` or a constant that is a set of model values".into(),
    })
}

fn infinite_part(set: &Value) -> Option<Symbolic> {
    match set {
        Value::Symbolic(
            _,
            form @ (Symbolic::Nat | Symbolic::Int | Symbolic::Seq | Symbolic::Strings | Symbolic::Any),
        ) => Some(*form),
        Value::Symbolic(parts, _) => parts.iter().find_map(infinite_part),
        _ => None,
    }
}

fn too_many(set: Option<&Value>, count: Option<u128>, limit: u64) -> Wording {
    let subject = set.map_or("this".into(), brief);
    let count = count.map_or("too many".into(), |count| format!("{count}"));
    let action = match limit {
        LISTED => "holds in memory",
        STEPPED => "steps through",
        _ => "counts",
    };
    Wording::limit("set-too-large", format!("{subject} has {count} elements, and Ravel {action} at most {limit}"))
        .hint("use smaller constants, or build only the elements that are needed; a test with `\\in` works on a set of any size")
}

fn opaque(place: &Place) -> Wording {
    let definition = place.scope.calls().next().map(|(_, call)| (&place.spec[call.def], call.site));
    match definition.filter(|(def, _)| def.body == place.expr) {
        Some((def, _)) if place.sources[def.span.file].built_in => word(Problem::Unsupported, place),
        Some((def, site)) if def.kind == DefKind::Constant => {
            let line = if def.params.is_empty() { "= ..." } else { "<- Definition" };
            let wording = Wording::error("no-value", format!("the constant `{}` has no value", def.name))
                .hint(format!("add `CONSTANT {} {line}` to the configuration", def.name));
            Wording { span: place.user_span(site), ..wording }
        }
        _ => Wording::error("no-value", "this is a statement for proofs, and has no value to compute")
            .hint("write it as a formula, such as `\\A x \\in S : P => Q` for `ASSUME NEW x \\in S, P PROVE Q`"),
    }
}
