//! The evidence about nets, as bytes. What is read names only places and transitions that the net has.

use alloc::vec::Vec;

use ravel_petri_net::refutation::{Bound, Lemma, Quantity, Reason, Refutation};
use ravel_petri_net::{Net, Run, Sum};

use super::work::Work;
use crate::Refusal;
use crate::bytes::{Reader, Writer, malformed};

/// The nodes of one level of a diagram. A node lists token counts in ascending order, each with a node of the next
/// level, or with 0 in the last.
pub type Level = Vec<Vec<(i64, u32)>>;

fn write_list<T>(writer: &mut Writer, items: &[T], mut write: impl FnMut(&mut Writer, &T)) {
    writer.count(items.len());
    items.iter().for_each(|item| write(writer, item));
}

fn write_indices(writer: &mut Writer, indices: &[u32]) {
    write_list(writer, indices, |writer, &index| writer.number(index.into()));
}

fn read_list<T>(
    reader: &mut Reader,
    work: &mut Work,
    mut read: impl FnMut(&mut Reader, &mut Work) -> Result<T, Refusal>,
) -> Result<Vec<T>, Refusal> {
    let count = reader.count()?;
    work.keep(count.saturating_mul(size_of::<T>()).saturating_add(16))?;
    let mut items = Vec::with_capacity(count);
    for _ in 0..count {
        items.push(read(reader, work)?);
    }
    Ok(items)
}

fn read_index(reader: &mut Reader, end: usize, what: &str) -> Result<u32, Refusal> {
    reader.below(end.min(u32::MAX as usize), what).map(|index| index as u32)
}

fn read_indices(reader: &mut Reader, end: usize, what: &str, work: &mut Work) -> Result<Vec<u32>, Refusal> {
    read_list(reader, work, |reader, _| read_index(reader, end, what))
}

pub fn write_run(run: &Run) -> Vec<u8> {
    let mut writer = Writer::default();
    write_indices(&mut writer, &run.firings);
    writer.count(run.loop_start.map_or(0, |start| start + 1));
    writer.0
}

pub fn read_run(reader: &mut Reader, net: &Net, work: &mut Work) -> Result<Run, Refusal> {
    let firings = read_indices(reader, net.transitions.len(), "a transition", work)?;
    let loop_start = reader.below(firings.len() + 2, "the start of a loop")?.checked_sub(1);
    Ok(Run { firings, loop_start })
}

/// `order` has the place of each level, from the top. The set is the first node of the top level.
pub fn write_markings(order: &[u32], levels: &[Level]) -> Vec<u8> {
    let mut writer = Writer::default();
    writer.count(levels.len());
    for (&place, nodes) in order.iter().zip(levels).rev() {
        writer.number(place.into());
        let mut last_child = 0;
        write_list(&mut writer, nodes, |writer, edges| {
            let mut least = 0;
            write_list(writer, edges, |writer, &(tokens, child)| {
                writer.number((tokens - least) as u64);
                writer.signed(i64::from(child) - last_child);
                (least, last_child) = (tokens + 1, child.into());
            });
        });
    }
    writer.0
}

/// The levels from the top, one for each place of the net.
pub fn read_markings(reader: &mut Reader, net: &Net, work: &mut Work) -> Result<Vec<(u32, Level)>, Refusal> {
    let mut below = 1;
    let mut levels = read_list(reader, work, |reader, work| {
        let (place, mut child) = (read_index(reader, net.places(), "a place")?, 0i64);
        let nodes = read_list(reader, work, |reader, work| {
            let mut least = 0i64;
            read_list(reader, work, |reader, _| {
                let tokens = least.checked_add_unsigned(reader.number()?).filter(|&tokens| tokens < 1 << 62);
                let tokens = tokens.ok_or_else(|| malformed("a place has too many tokens"))?;
                let next = child.checked_add(reader.signed()?).filter(|next| (0..below).contains(next));
                (least, child) = (tokens + 1, next.ok_or_else(|| malformed("an edge leads to no node"))?);
                Ok((tokens, child as u32))
            })
        })?;
        below = nodes.len() as i64;
        Ok((place, nodes))
    })?;
    let mut places: Vec<u32> = levels.iter().map(|level| level.0).collect();
    places.sort_unstable();
    if !places.into_iter().eq(0..net.places() as u32) {
        return Err(malformed("its diagram does not have one level for each place"));
    }
    levels.reverse();
    Ok(levels)
}

fn write_quantity(writer: &mut Writer, quantity: Quantity) {
    let (tag, index) = match quantity {
        Quantity::Place(index) => (0, index),
        Quantity::Firings(index) => (1, index),
        Quantity::Sum(index) => (2, index),
        Quantity::Part(index) => (3, index),
    };
    writer.number(tag);
    writer.number(index.into());
}

fn write_reason(writer: &mut Writer, reason: &Reason) {
    match reason {
        Reason::Target => writer.number(0),
        Reason::Conjunct(whole, part) => [1, *whole, *part].into_iter().for_each(|number| writer.number(number.into())),
        Reason::Disjunction(whole) => [2, *whole].into_iter().for_each(|number| writer.number(number.into())),
        Reason::Linear(terms) => {
            writer.number(3);
            write_list(writer, terms, |writer, &(quantity, factor)| {
                write_quantity(writer, quantity);
                writer.signed(factor);
            });
        }
        Reason::Trap(quantity) => {
            writer.number(4);
            write_quantity(writer, *quantity);
        }
        Reason::Siphon(transition, places) => {
            writer.number(5);
            writer.number((*transition).into());
            write_indices(writer, places);
        }
        Reason::Chain(lemmas) => {
            writer.number(6);
            write_indices(writer, lemmas);
        }
    }
}

pub fn write_refutation(refutation: &Refutation) -> Vec<u8> {
    let mut writer = Writer::default();
    write_list(&mut writer, &refutation.sums, |writer, sum| {
        write_list(writer, &sum.0, |writer, &(place, factor)| {
            writer.number(place.into());
            writer.signed(factor);
        });
    });
    write_list(&mut writer, &refutation.lemmas, |writer, lemma| {
        write_list(writer, &lemma.cases, |writer, &case| {
            let (Bound::AtMost(quantity, value) | Bound::AtLeast(quantity, value)) = case;
            write_quantity(writer, quantity);
            writer.number(matches!(case, Bound::AtLeast(..)).into());
            writer.signed(value);
        });
        write_reason(writer, &lemma.reason);
    });
    writer.0
}

/// `parts` is how many the target has. A chain names only lemmas before its own.
pub fn read_refutation(reader: &mut Reader, net: &Net, parts: usize, work: &mut Work) -> Result<Refutation, Refusal> {
    let place = |reader: &mut Reader| read_index(reader, net.places(), "a place");
    let transition = |reader: &mut Reader| read_index(reader, net.transitions.len(), "a transition");
    let part = |reader: &mut Reader| read_index(reader, parts, "a part of the formula");
    let sums = read_list(reader, work, |reader, work| {
        read_list(reader, work, |reader, _| Ok((place(reader)?, reader.signed()?))).map(Sum)
    })?;
    let quantity = |reader: &mut Reader| match reader.below(4, "the kind of a quantity")? {
        0 => place(reader).map(Quantity::Place),
        1 => transition(reader).map(Quantity::Firings),
        2 => read_index(reader, sums.len(), "a sum").map(Quantity::Sum),
        _ => part(reader).map(Quantity::Part),
    };
    let mut earlier = 0;
    let lemmas = read_list(reader, work, |reader, work| {
        let cases = read_list(reader, work, |reader, _| {
            let quantity = quantity(reader)?;
            Ok([Bound::AtMost, Bound::AtLeast][reader.below(2, "the kind of a bound")?](quantity, reader.signed()?))
        })?;
        let reason = match reader.below(7, "the kind of a reason")? {
            0 => Reason::Target,
            1 => Reason::Conjunct(part(reader)?, part(reader)?),
            2 => Reason::Disjunction(part(reader)?),
            3 => Reason::Linear(read_list(reader, work, |reader, _| Ok((quantity(reader)?, reader.signed()?)))?),
            4 => Reason::Trap(quantity(reader)?),
            5 => Reason::Siphon(transition(reader)?, read_indices(reader, net.places(), "a place", work)?),
            _ => Reason::Chain(read_indices(reader, earlier, "an earlier lemma", work)?),
        };
        earlier += 1;
        Ok(Lemma { cases, reason })
    })?;
    Ok(Refutation { sums, lemmas })
}
