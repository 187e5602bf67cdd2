//! Endless paths inside a set.

use ravel_diagram::Direction::Backward;
use ravel_diagram::{Outcome, Set};

use super::markings::Markings;

pub(super) async fn has_cycle(markings: &Markings, set: &Set) -> Outcome<bool> {
    Ok(!endless(markings, set, set).await?.is_empty())
}

/// The markings of `care` where an endless path inside `set` starts.
pub(super) async fn endless(markings: &Markings, set: &Set, care: &Set) -> Outcome<Set> {
    let mut set = set.clone();
    loop {
        let open = markings.forest.meet(care, &set).await?;
        if open.is_empty() {
            return Ok(open);
        }
        let kept = markings.step(Backward, &set, &set).await?;
        if kept == set {
            return Ok(open);
        }
        set = kept;
    }
}
