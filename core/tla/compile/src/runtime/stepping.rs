//! Stepping through sets in ascending order, and listing and counting the symbolic ones.

use alloc::vec;
use alloc::vec::Vec;

use ravel_base::limits::{LISTED, STEPPED};

use super::{Machine, Res};
use crate::value::{Kind, Object, Value};

/// Sizes saturate just below this, which stands for a set that is not known to be finite.
const ENDLESS: u64 = u64::MAX;

type Visit<'a> = dyn FnMut(&mut Machine, Value) -> Res<bool> + 'a;

impl Value {
    /// At least the number of elements. It is exact unless a union, intersection, difference or filter is involved.
    pub(crate) fn size(self) -> u64 {
        if let Some(elements) = self.elements() {
            return elements.len() as u64;
        }
        let Some(set) = self.object() else { return 0 };
        let sizes = || set.items().iter().map(|part| part.size());
        let capped = |size: Option<u64>| size.unwrap_or(ENDLESS).min(ENDLESS - 1);
        let power = |base: u64, exponent: u64| match (base, exponent) {
            (_, 0) | (1, _) => 1,
            (0, _) => 0,
            (ENDLESS, _) | (_, ENDLESS) => ENDLESS,
            _ => capped(base.checked_pow(exponent.min(64) as u32)),
        };
        match (set.kind(), set.items()) {
            (Kind::Range, [low, high]) => {
                capped(high.as_int().zip(low.as_int()).and_then(|(h, l)| h.abs_diff(l).checked_add(1)))
            }
            (Kind::Sequences, [of]) if of.size() == 0 => 1,
            (Kind::Subsets, [of]) => power(2, of.size()),
            (Kind::Functions, [domain, range]) => power(range.size(), domain.size()),
            (Kind::Choices, _) => sizes().skip(1).fold(1, |product, size| match (product, size) {
                (0, _) | (_, 0) => 0,
                (ENDLESS, _) | (_, ENDLESS) => ENDLESS,
                _ => capped(product.checked_mul(size)),
            }),
            (Kind::Union, _) => sizes()
                .fold(0, |sum, size| if sum.max(size) == ENDLESS { ENDLESS } else { capped(sum.checked_add(size)) }),
            (Kind::Intersection, _) => sizes().min().unwrap_or(0),
            (Kind::Difference | Kind::Filter, [of, ..]) => of.size(),
            _ => ENDLESS,
        }
    }

    fn size_is_exact(self) -> bool {
        let inexact = [Kind::Union, Kind::Intersection, Kind::Difference, Kind::Filter];
        let exact = |set: Object| !inexact.contains(&set.kind()) && set.items().iter().all(|part| part.size_is_exact());
        !self.is_symbolic() || self.object().is_some_and(exact)
    }

    /// Whether the set is known to be infinite.
    pub(crate) fn is_infinite(self) -> bool {
        let Some(set) = self.object().filter(|_| self.is_set() && self.size() == ENDLESS) else { return false };
        match (set.kind(), set.items()) {
            (Kind::Union | Kind::Subsets, parts) => parts.iter().any(|part| part.is_infinite()),
            (Kind::Difference, [a, b]) => a.is_infinite() && b.size() < ENDLESS,
            (Kind::Sequences, [of]) => of.is_infinite() || of.size_is_exact(),
            _ => set.items().iter().all(|part| part.is_infinite() || part.size_is_exact()) && set.kind() < Kind::Union,
        }
    }
}

/// Takes back the temporaries of a long loop as it goes, if none of them can be reached from outside the loop.
///
/// Whatever makes a new temporary reachable from an older place lowers [`Machine::oldest`] to that place's age.
/// A sweep is one word, so that generated code can hold it: the clock at which it is due, and below that a bit that says
/// whether it has set a mark.
#[derive(Clone, Copy)]
pub(crate) struct Sweep(pub usize);

impl Sweep {
    /// How many blocks a loop may open before its first sweep, and from its mark before a later one.
    pub const FIRST: usize = 2;
    const LATER: usize = 3;

    #[inline(always)]
    fn new(m: &Machine) -> Sweep {
        Sweep((m.temporary.used() + Sweep::FIRST) << 1)
    }

    #[inline(always)]
    fn step(&mut self, m: &mut Machine) {
        if m.temporary.used() >= self.0 >> 1 {
            *self = self.take_back(m);
        }
    }

    #[cold]
    pub fn take_back(self, m: &mut Machine) -> Sweep {
        let pinned = core::mem::replace(&mut m.oldest, usize::MAX);
        m.marks.retain(|&mark| mark < pinned);
        let mark = (self.0 & 1 != 0).then(|| (self.0 >> 1) - Sweep::LATER).filter(|mark| m.marks.contains(mark));
        let mark = mark.unwrap_or(m.temporary.used());
        m.marks.retain(|&outer| outer < mark);
        m.marks.push(mark);
        m.temporary.rewind(mark);
        // Opening a block moves the clock, so that what the loop declares from now on is younger than the mark.
        // If there is no memory for it, the next allocation says so.
        let _ = m.temporary.take(1);
        Sweep((mark + Sweep::LATER) << 1 | 1)
    }
}

impl Machine {
    /// Visits elements while `visit` says true, and says whether it always did. What a visit makes does not outlive
    /// it, unless it stops the loop or calls [`Machine::pin`].
    #[inline(always)]
    pub(crate) fn each(&mut self, set: Value, mut visit: impl FnMut(&mut Machine, Value) -> Res<bool>) -> Res<bool> {
        let Some(elements) = set.elements() else { return self.each_symbolic(set, &mut visit) };
        self.spend(elements.len())?;
        let mut sweep = Sweep::new(self);
        for element in elements {
            if !visit(self, element)? {
                return Ok(false);
            }
            sweep.step(self);
        }
        Ok(true)
    }

    /// Keeps the temporaries made so far from being taken back by any loop that began at `age` or later.
    #[inline(always)]
    pub(crate) fn pin(&mut self, age: usize) {
        self.oldest = self.oldest.min(age);
    }

    /// Pushes what `item` gives for each element, and says where on the stack those begin.
    #[inline(always)]
    pub(crate) fn collect(
        &mut self,
        set: Value,
        mut item: impl FnMut(&mut Machine, Value) -> Res<Option<Value>>,
    ) -> Res<usize> {
        let (base, age) = (self.stack.len(), self.temporary.used());
        self.each(set, |m, element| {
            if let Some(item) = item(m, element)? {
                m.stack.push(item);
                m.pin(age);
            }
            if (m.stack.len() - base) as u64 > LISTED { m.too_large() } else { Ok(true) }
        })?;
        Ok(base)
    }

    fn each_symbolic(&mut self, set: Value, visit: &mut Visit) -> Res<bool> {
        let object = self.need(set.object().filter(|_| set.is_set()))?;
        match set.size() {
            0 => return Ok(true),
            ENDLESS => return self.error(),
            size if size > STEPPED => return self.too_large(),
            _ => {}
        }
        let (first, rest) = object.split();
        match object.kind() {
            Kind::Range => {
                let mut numbers = self.number(first)?..=self.number(rest[0])?;
                self.stream(visit, &mut |m| numbers.next().map(|number| m.int(number)).transpose())
            }
            Kind::Subsets => self.each_subset(first, visit),
            Kind::Sequences => {
                let empty = self.sequence(&[])?;
                visit(self, empty)
            }
            Kind::Functions => {
                let domain = self.list(first)?;
                let count = domain.size() as usize;
                let range = if count == 0 { Value::EMPTY } else { self.list(rest[0])? };
                self.each_choice(domain, &vec![range; count], visit)
            }
            Kind::Choices => {
                let ranges = rest.iter().map(|&range| self.list(range)).collect::<Res<Vec<_>>>()?;
                self.each_choice(first, &ranges, visit)
            }
            Kind::Union => {
                let base = self.stack.len();
                for &part in object.items() {
                    let part = self.list(part)?;
                    self.stack.extend(part.elements().into_iter().flatten());
                }
                let union = self.pop_set(base)?;
                if union.is_symbolic() { self.error() } else { self.each_dynamic(union, visit) }
            }
            _ => {
                let swap = object.kind() == Kind::Intersection && first.size() > rest[0].size();
                let (of, other) = if swap { (rest[0], first) } else { (first, rest[0]) };
                self.each_dynamic(of, &mut |m, element| {
                    let fits = match object.kind() {
                        Kind::Filter => m.run_closure(object, element).and_then(|fits| m.truth(fits))?,
                        kind => m.member(element, other)? == (kind == Kind::Intersection),
                    };
                    if fits { visit(m, element) } else { Ok(true) }
                })
            }
        }
    }

    fn each_dynamic(&mut self, set: Value, visit: &mut Visit) -> Res<bool> {
        self.each(set, visit)
    }

    fn stream(&mut self, visit: &mut Visit, next: &mut dyn FnMut(&mut Machine) -> Res<Option<Value>>) -> Res<bool> {
        let mut sweep = Sweep::new(self);
        loop {
            self.spend(1)?;
            let Some(element) = next(self)? else { return Ok(true) };
            if !visit(self, element)? {
                return Ok(false);
            }
            sweep.step(self);
        }
    }

    /// Smaller subsets first, and those of one size in the order of a dictionary.
    fn each_subset(&mut self, set: Value, visit: &mut Visit) -> Res<bool> {
        let set = self.list(set)?;
        let (mut elements, count) = ([Value::EMPTY; 32], set.size() as u32);
        elements.iter_mut().zip(self.need(set.elements())?).for_each(|(place, element)| *place = element);
        // The least element is the highest bit, so the order within one size is that of falling numbers. Their
        // complements rise, and Gosper's step gives the next number with as many bits.
        let all = (1u64 << count) - 1;
        let mut left_out = Some(all);
        self.stream(visit, &mut |m| {
            let Some(now) = left_out else { return Ok(None) };
            left_out = (now != 0).then(|| {
                let raised = now + (now & now.wrapping_neg());
                let next = raised | (now ^ raised) >> (now.trailing_zeros() + 2);
                if next > all { (1 << (now.count_ones() - 1)) - 1 } else { next }
            });
            let base = m.stack.len();
            m.stack.extend((0..count).filter(|at| now >> (count - 1 - at) & 1 == 0).map(|at| elements[at as usize]));
            m.pop_sorted_set(base).map(Some)
        })
    }

    /// The functions on `domain` that take each value from the matching listed set. The last value changes fastest.
    fn each_choice(&mut self, domain: Value, ranges: &[Value], visit: &mut Visit) -> Res<bool> {
        let mut dials = Vec::with_capacity(ranges.len());
        for range in ranges {
            let mut rest = self.need(range.elements())?;
            let Some(first) = rest.next() else { return Ok(true) };
            dials.push((first, rest, (first, rest)));
        }
        let mut more = true;
        self.stream(visit, &mut |m| {
            if !more {
                return Ok(None);
            }
            let base = m.stack.len();
            m.stack.extend(dials.iter().map(|dial| dial.0));
            more = dials.iter_mut().rev().any(|(value, rest, start)| match rest.next() {
                Some(next) => {
                    *value = next;
                    true
                }
                None => {
                    (*value, *rest) = *start;
                    false
                }
            });
            m.pop_function(domain, base).map(Some)
        })
    }

    /// The set, listed.
    #[inline(always)]
    pub(crate) fn list(&mut self, set: Value) -> Res {
        if set.elements().is_some() { Ok(set) } else { self.list_symbolic(set) }
    }

    fn list_symbolic(&mut self, set: Value) -> Res {
        if (LISTED + 1..ENDLESS).contains(&set.size()) && set.size_is_exact() {
            return self.too_large();
        }
        let base = self.collect(set, |_, element| Ok(Some(element)))?;
        self.pop_sorted_set(base)
    }

    /// The form in which a value is compared and stored: a symbolic set is listed if it can be.
    #[inline(always)]
    pub(crate) fn settle(&mut self, value: Value) -> Res {
        if value.is_symbolic() && value.is_set() && value.size() <= LISTED {
            self.list_symbolic(value)
        } else {
            Ok(value)
        }
    }

    #[inline(always)]
    pub(crate) fn cardinality(&mut self, set: Value) -> Res {
        set.elements().map_or_else(|| self.count_symbolic(set), |elements| Ok(Value::count(elements.len())))
    }

    fn count_symbolic(&mut self, set: Value) -> Res {
        let mut size = self.need_set(set)?.size();
        if size == ENDLESS {
            return self.error();
        }
        if !set.size_is_exact() {
            size = 0;
            self.each_symbolic(set, &mut |_, _| {
                size += 1;
                Ok(true)
            })?;
        }
        match i64::try_from(size) {
            Ok(size) => self.int(size),
            Err(_) => self.too_large(),
        }
    }

    pub(crate) fn is_finite(&mut self, set: Value) -> Res<bool> {
        match self.need_set(set)?.size() {
            ENDLESS if set.is_infinite() => Ok(false),
            ENDLESS => self.too_large(),
            _ => Ok(true),
        }
    }
}
