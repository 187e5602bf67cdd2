//! The operators of TLA+. Each panics where TLA+ gives no value, in a release build too.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Deref;

pub use super::value::{Elements, Nothing, Tla, Value};

/// The most elements that a range, `SUBSET S` or `[S -> T]` may have when it is listed.
const LISTED: usize = 10_000_000;

#[track_caller]
pub fn fail<T>(message: &str) -> T {
    panic!("{message}")
}

#[track_caller]
pub fn assert(holds: bool, message: &str) -> bool {
    holds || fail(message)
}

/// A value that is worked out only if it is needed, since that may fail.
pub type Lazy<'a, T> = dyn Deref<Target = T> + 'a;

pub fn lazy<T, F: FnOnce() -> T>(work: F) -> LazyCell<T, F> {
    LazyCell::new(work)
}

pub fn force<L: Deref + ?Sized>(lazy: &L) -> &L::Target {
    lazy
}

/// Gives each successor the action that led to it.
pub fn named<A: Clone, S>(action: A, states: Vec<S>) -> Vec<(A, S)> {
    states.into_iter().map(|it| (action.clone(), it)).collect()
}

/// The same value, at another type.
#[track_caller]
pub fn cast<T: Tla>(value: &impl Tla) -> T {
    match try_cast(value) {
        Some(value) => value,
        None => panic!("{} does not fit here", value.to_value()),
    }
}

pub fn try_cast<T: Tla>(value: &impl Tla) -> Option<T> {
    value.to_value().read()
}

/// `a = b`, across types.
pub fn same(a: &impl Tla, b: &impl Tla) -> bool {
    a.to_value() == b.to_value()
}

/// `element \in set`, across types.
pub fn has<T: Tla + Ord>(set: &BTreeSet<T>, element: &impl Tla) -> bool {
    try_cast::<T>(element).is_some_and(|element| set.contains(&element))
}

#[track_caller]
pub fn add(a: i64, b: i64) -> i64 {
    a.checked_add(b).expect("integer overflow")
}

#[track_caller]
pub fn sub(a: i64, b: i64) -> i64 {
    a.checked_sub(b).expect("integer overflow")
}

#[track_caller]
pub fn mul(a: i64, b: i64) -> i64 {
    a.checked_mul(b).expect("integer overflow")
}

#[track_caller]
pub fn neg(a: i64) -> i64 {
    sub(0, a)
}

/// Rounds down.
#[track_caller]
pub fn div(a: i64, b: i64) -> i64 {
    a / b - i64::from(a % b != 0 && (a < 0) != (b < 0))
}

#[track_caller]
pub fn modulo(a: i64, b: i64) -> i64 {
    assert!(b > 0, "{a} % {b} has no value");
    a.rem_euclid(b)
}

#[track_caller]
pub fn pow(a: i64, b: i64) -> i64 {
    assert!(b > 0 || b == 0 && a != 0, "{a}^{b} has no value");
    // Past 64 only the parity of the exponent matters, or else the result overflows.
    let exponent = b.min(64 + b % 2) as u32;
    a.checked_pow(exponent).expect("integer overflow")
}

#[track_caller]
fn check_size(size: Option<usize>) {
    assert!(size.is_some_and(|it| it <= LISTED), "too many to list");
}

#[track_caller]
pub fn range(low: i64, high: i64) -> BTreeSet<i64> {
    check_size((low..=high).size_hint().1);
    (low..=high).collect()
}

pub fn cardinality<T>(set: &BTreeSet<T>) -> i64 {
    set.len() as i64
}

/// The elements in TLA+'s order, which decides what `CHOOSE` takes.
pub fn in_order<T: Tla>(set: &BTreeSet<T>) -> std::vec::IntoIter<&T> {
    let mut elements: Vec<_> = set.iter().collect();
    elements.sort_by_cached_key(|element| element.to_value());
    elements.into_iter()
}

pub fn ascending<T: Tla + Clone>(set: &BTreeSet<T>) -> Vec<T> {
    in_order(set).cloned().collect()
}

pub fn fold<I: IntoIterator, T>(elements: I, base: T, step: impl Fn(I::Item, &T) -> T) -> T {
    let elements = elements.into_iter();
    elements.fold(base, |so_far, element| step(element, &so_far))
}

pub fn with<T: Ord + Clone>(set: &BTreeSet<T>, element: T) -> BTreeSet<T> {
    let mut set = set.clone();
    set.insert(element);
    set
}

pub fn without<T: Ord + Clone>(set: &BTreeSet<T>, element: &T) -> BTreeSet<T> {
    let mut set = set.clone();
    set.remove(element);
    set
}

pub fn union<T: Ord + Clone>(a: &BTreeSet<T>, b: &BTreeSet<T>) -> BTreeSet<T> {
    a | b
}

pub fn intersection<T: Ord + Clone>(a: &BTreeSet<T>, b: &BTreeSet<T>) -> BTreeSet<T> {
    a & b
}

pub fn difference<T: Ord + Clone>(a: &BTreeSet<T>, b: &BTreeSet<T>) -> BTreeSet<T> {
    a - b
}

/// `UNION sets`
pub fn flatten<T: Ord + Clone>(sets: &BTreeSet<BTreeSet<T>>) -> BTreeSet<T> {
    sets.iter().flatten().cloned().collect()
}

/// `SUBSET set`
#[track_caller]
pub fn subsets<T: Ord + Clone>(set: &BTreeSet<T>) -> BTreeSet<BTreeSet<T>> {
    check_size(2_usize.checked_pow(set.len() as u32));
    let mut all = vec![BTreeSet::new()];
    for element in set {
        let more: Vec<_> = all.iter().map(|it| with(it, element.clone())).collect();
        all.extend(more);
    }
    all.into_iter().collect()
}

pub fn subsets_of_size<T: Ord + Clone>(size: i64, set: &BTreeSet<T>) -> BTreeSet<BTreeSet<T>> {
    let mut all = vec![BTreeSet::new()];
    for element in set {
        let small = all.iter().filter(|it| cardinality(it) < size);
        let more: Vec<_> = small.map(|it| with(it, element.clone())).collect();
        all.extend(more);
    }
    all.retain(|it| cardinality(it) == size);
    all.into_iter().collect()
}

/// `[keys -> values]`
#[track_caller]
pub fn functions<K, V>(keys: &BTreeSet<K>, values: &BTreeSet<V>) -> BTreeSet<BTreeMap<K, V>>
where
    K: Ord + Clone,
    V: Ord + Clone,
{
    check_size(values.len().checked_pow(keys.len() as u32));
    let mut all = vec![BTreeMap::new()];
    for key in keys {
        for mut function in std::mem::take(&mut all) {
            for value in values {
                function.insert(key.clone(), value.clone());
                all.push(function.clone());
            }
        }
    }
    all.into_iter().collect()
}

pub fn domain<K: Ord + Clone, V>(function: &BTreeMap<K, V>) -> BTreeSet<K> {
    function.keys().cloned().collect()
}

/// `![key] = value`, which changes nothing outside the domain.
pub fn update<K: Ord, V>(function: &mut BTreeMap<K, V>, key: &K, value: V) {
    if let Some(entry) = function.get_mut(key) {
        *entry = value;
    }
}

/// `first @@ second`
pub fn merge<K, V>(first: &BTreeMap<K, V>, second: &BTreeMap<K, V>) -> BTreeMap<K, V>
where
    K: Ord + Clone,
    V: Clone,
{
    let mut merged = second.clone();
    merged.extend(first.clone());
    merged
}

pub fn is_sequence(function: &impl Tla) -> bool {
    function.to_value().items().is_some()
}

pub fn len<T>(sequence: &[T]) -> i64 {
    sequence.len() as i64
}

/// `DOMAIN sequence`
pub fn indices<T>(sequence: &[T]) -> BTreeSet<i64> {
    (1..=len(sequence)).collect()
}

/// `sequence[index]`, counting from 1.
#[track_caller]
pub fn at<T>(sequence: &[T], index: i64) -> &T {
    let end = len(sequence);
    assert!((1..=end).contains(&index), "{index} is not in 1..{end}");
    &sequence[index as usize - 1]
}

pub fn at_mut<T>(sequence: &mut [T], index: i64) -> Option<&mut T> {
    sequence.get_mut(usize::try_from(index).ok()?.checked_sub(1)?)
}

#[track_caller]
pub fn tail<T: Clone>(sequence: &[T]) -> Vec<T> {
    sequence.get(1..).expect("the sequence is empty").to_vec()
}

pub fn append<T: Clone>(sequence: &[T], last: T) -> Vec<T> {
    concat(sequence, &[last])
}

pub fn concat<T: Clone>(first: &[T], second: &[T]) -> Vec<T> {
    [first, second].concat()
}

#[track_caller]
pub fn sub_seq<T: Clone>(sequence: &[T], from: i64, to: i64) -> Vec<T> {
    (from..=to).map(|it| at(sequence, it).clone()).collect()
}

/// The result of a test that the types decide, once its operand has been evaluated.
pub fn after<T: ?Sized>(_operand: &T, result: bool) -> bool {
    result
}
