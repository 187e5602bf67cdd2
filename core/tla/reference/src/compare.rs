//! The `=` of TLA+, which says nothing about values such as `1` and `"one"`. All values here are settled.

use alloc::vec;

use crate::problem::{Fallible, Problem};
use crate::size::Size;
use crate::{Symbolic, Value};

#[inline(never)]
pub fn equal(a: &Value, b: &Value) -> Fallible<bool> {
    if a == b {
        Ok(true)
    } else if distinct(a, b) {
        Ok(false)
    } else {
        Err(Problem::Incomparable(a.clone(), b.clone()).into())
    }
}

/// Whether TLA+ says that the two differ.
pub fn distinct(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Model { .. }, _)
        | (_, Value::Model { .. })
        | (Value::Bool(_), Value::Bool(_))
        | (Value::Int(_), Value::Int(_))
        | (Value::String { .. }, Value::String { .. }) => a != b,
        (Value::Set(a), Value::Set(b)) => a.len() != b.len() || (a != b && has_outsider(a, b)),
        (Value::Set(_), set @ Value::Symbolic(..)) | (set @ Value::Symbolic(..), Value::Set(_)) => {
            Size::of(set).is_infinite()
        }
        (Value::Symbolic(_, Symbolic::Nat), Value::Symbolic(_, Symbolic::Int))
        | (Value::Symbolic(_, Symbolic::Int), Value::Symbolic(_, Symbolic::Nat)) => true,
        (Value::Function(a), Value::Function(b)) => {
            let pairs = || a.iter().zip(b.iter());
            if a.len() != b.len() {
                true
            } else if pairs().all(|(a, b)| a.0 == b.0) {
                pairs().any(|(a, b)| a.1 != b.1 && distinct(&a.1, &b.1))
            } else {
                distinct(&a.domain(), &b.domain())
            }
        }
        (Value::Function(_), Value::Rule(rule)) | (Value::Rule(rule), Value::Function(_)) => {
            Size::of(&rule.domain).is_infinite()
        }
        _ => false,
    }
}

/// Whether one set has an element that is distinct from every element of the other. No pair is compared twice, which
/// would take exponential time on nested sets.
fn has_outsider(a: &[Value], b: &[Value]) -> bool {
    let has = |set: &[Value], element: &Value| set.binary_search(element).is_ok();
    let mut matched = vec![false; b.len()];
    for x in a.iter().filter(|x| !has(b, x)) {
        let mut outsider = true;
        for (y, matched) in b.iter().zip(&mut matched) {
            if !distinct(x, y) {
                (outsider, *matched) = (false, true);
            }
        }
        if outsider {
            return true;
        }
    }
    let shared = || a.iter().filter(|x| has(b, x));
    b.iter().zip(matched).any(|(y, matched)| !matched && !has(a, y) && shared().all(|x| distinct(x, y)))
}

/// Checks that ascending values are distinct, as the elements of a listed set must be.
pub fn check_distinct(elements: &[Value]) -> Fallible<()> {
    // The order says nothing about what a symbolic set may be equal to, so then every pair counts.
    let reach = if elements.iter().all(Value::is_concrete) { 1 } else { elements.len() };
    for (index, a) in elements.iter().enumerate() {
        if let Some(b) = elements[index + 1..].iter().take(reach).find(|b| !distinct(a, b)) {
            return Err(Problem::MixedElements(a.clone(), b.clone()).into());
        }
    }
    Ok(())
}

/// Whether `x` is an element of a listed set.
pub fn is_listed(x: &Value, set: &Value, elements: &[Value]) -> Fallible<bool> {
    let Err(place) = elements.binary_search(x) else { return Ok(true) };
    let neighbours = &elements[place.saturating_sub(1)..elements.len().min(place + 1)];
    let rivals = if x.is_concrete() && set.is_concrete() { neighbours } else { elements };
    let is_like_the_last =
        x.is_concrete() && set.is_concrete() && elements.last().is_some_and(|last| distinct(x, last));
    if is_like_the_last || rivals.iter().all(|rival| distinct(x, rival)) {
        Ok(false)
    } else {
        Err(Problem::Membership { element: x.clone(), set: set.clone() }.into())
    }
}
