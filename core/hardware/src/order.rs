//! Puts definitions in an order in which each follows those that it reads.

use alloc::vec;
use alloc::vec::Vec;

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    New,
    Open,
    Done,
}

/// The numbers below `count` in such an order, or else the least on some cycle. A sequence that is in order stays so.
pub fn topological<I: IntoIterator<Item = usize>>(
    count: usize,
    reads: impl Fn(usize) -> I,
) -> Result<Vec<usize>, usize> {
    let (mut marks, mut order, mut path) = (vec![Mark::New; count], Vec::with_capacity(count), Vec::new());
    for root in 0..count {
        if marks[root] == Mark::New {
            path.push(root);
        }
        while let Some(&item) = path.last() {
            marks[item] = Mark::Open;
            match reads(item).into_iter().find(|&read| marks[read] != Mark::Done) {
                Some(read) if marks[read] == Mark::Open => {
                    return Err(path.iter().rev().take_while(|&&open| open != read).fold(read, |a, &b| a.min(b)));
                }
                Some(read) => path.push(read),
                None => {
                    marks[item] = Mark::Done;
                    order.push(item);
                    path.pop();
                }
            }
        }
    }
    Ok(order)
}
