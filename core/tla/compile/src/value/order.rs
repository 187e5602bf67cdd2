//! The order of values, and which of them TLA+ says are different. See `docs/semantics.md`.

use core::cmp::Ordering;

use super::{Class, Elements, Kind, Object, Value};

/// How two values compare.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Order {
    pub ordering: Ordering,
    /// The first difference is between kinds that cannot be compared, so the values may not be [`distinct`].
    pub doubtful: bool,
}

impl From<Ordering> for Order {
    #[inline(always)]
    fn from(ordering: Ordering) -> Order {
        Order { ordering, doubtful: false }
    }
}

#[inline(always)]
pub(crate) fn order(a: Value, b: Value) -> Order {
    if a.alike(b) && a.as_mask().is_none() {
        (a.bits() as i64).cmp(&(b.bits() as i64)).into()
    } else {
        order_deeply(a, b)
    }
}

fn order_deeply(a: Value, b: Value) -> Order {
    if let (Some(f), Some(g)) = (a.as_function(), b.as_function()) {
        if f.hash() == g.hash() {
            return Ordering::Equal.into();
        }
        let ((f_domain, f_values), (g_domain, g_values)) = (f.split(), g.split());
        if f_values.len() != g_values.len() {
            return f_values.len().cmp(&g_values.len()).into();
        }
        if !f_domain.same(g_domain) {
            return order_masks(f_domain, g_domain).unwrap_or_else(|| order_each(f.keys(), g.keys()));
        }
        return order_each(f_values.iter().copied(), g_values.iter().copied());
    }
    if a.same(b) {
        return Ordering::Equal.into();
    }
    match (a.elements(), b.elements()) {
        _ if let Some(order) = order_masks(a, b) => order,
        (Some(a), Some(b)) if a.len() != b.len() => a.len().cmp(&b.len()).into(),
        (Some(a), Some(b)) => order_each(a, b),
        _ => order_rare(a, b),
    }
}

/// The order of two masks with one kind of element, if neither is empty. The least element that only one has decides.
#[inline(always)]
fn order_masks(a: Value, b: Value) -> Option<Order> {
    let (x, y) = (a.as_mask()?, b.as_mask()?);
    let first = (x ^ y) & (x ^ y).wrapping_neg();
    (a.alike(b) && x != 0 && y != 0).then(|| (x.count_ones(), y & first).cmp(&(y.count_ones(), x & first)).into())
}

#[inline(always)]
fn order_each(a: impl Iterator<Item = Value>, b: impl Iterator<Item = Value>) -> Order {
    for (a, b) in a.zip(b) {
        if a != b {
            let order = order(a, b);
            if order.ordering.is_ne() {
                return order;
            }
        }
    }
    Ordering::Equal.into()
}

fn order_rare(a: Value, b: Value) -> Order {
    match (a.class(), b.class()) {
        (Class::Model, _) => Ordering::Less.into(),
        (_, Class::Model) => Ordering::Greater.into(),
        (Class::Int, Class::Int) => a.as_int().cmp(&b.as_int()).into(),
        (Class::String, Class::String) => {
            let text = |string: Value| string.object().map_or(&[][..], Object::items).iter().map(|c| c.bits());
            b.is_inline().cmp(&a.is_inline()).then_with(|| text(a).cmp(text(b))).into()
        }
        (a_class, b_class) => Order { ordering: a_class.cmp(&b_class).then(a.hash().cmp(&b.hash())), doubtful: true },
    }
}

/// Whether TLA+ says that the two differ.
#[inline(always)]
pub(crate) fn distinct(a: Value, b: Value) -> bool {
    let order = order(a, b);
    if order.doubtful { distinct_elsewhere(a, b) } else { order.ordering.is_ne() }
}

/// For values whose first difference does not show it.
#[cold]
fn distinct_elsewhere(a: Value, b: Value) -> bool {
    if let (Some(f), Some(g)) = (a.as_function(), b.as_function()) {
        return match f.split().0.same(g.split().0) {
            true => f.values().iter().zip(g.values()).any(|(&x, &y)| distinct(x, y)),
            false => has_stranger(f.keys(), g.keys()) || has_stranger(g.keys(), f.keys()),
        };
    }
    match (a.elements(), b.elements()) {
        (Some(a), Some(b)) => has_stranger(a, b) || has_stranger(b, a),
        (Some(_), None) => b.is_infinite(),
        (None, Some(_)) => a.is_infinite(),
        (None, None) => [(a, b), (b, a)].iter().any(|(a, b)| a.of_kind(Kind::Nat).and(b.of_kind(Kind::Int)).is_some()),
    }
}

/// Whether some value of `these` is distinct from all of `those`.
fn has_stranger(mut these: Elements, those: Elements) -> bool {
    these.any(|x| those.clone().all(|y| distinct(x, y)))
}

impl Object {
    /// The keys of a function, ascending.
    pub fn keys(self) -> Elements {
        let (domain, values) = self.split();
        match domain.elements() {
            Some(keys) if self.kind() == Kind::Function => keys,
            _ => Elements::Run { next: 1, end: values.len() + 1 },
        }
    }
}
