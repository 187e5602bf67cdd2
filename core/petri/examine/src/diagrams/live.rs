//! Whether each of some predicates can always come true again, which is when it does in every bottom component.

use ravel_diagram::Direction::{Backward, Forward};
use ravel_diagram::Outcome;
use ravel_petri_net::Predicate;

use super::markings::{Markings, bottom};

pub(super) async fn is_live(markings: &Markings, predicates: &[Predicate]) -> Outcome<bool> {
    let (forest, dead) = (&markings.forest, markings.dead.get().await?);
    for predicate in predicates {
        if markings.select(&dead, predicate).await? != dead {
            return Ok(false);
        }
    }
    let (mut component, mut basin) = markings.bottom.get().await?;
    // No firing leaves it.
    let mut rest = markings.all.clone();
    // A component costs about as much as a few predicates, and there may be any number of them.
    for _ in 0..=predicates.len() / 4 {
        for predicate in predicates {
            if markings.find(&component, predicate).await?.is_empty() {
                return Ok(false);
            }
        }
        rest = forest.minus(&rest, &basin).await?;
        let Some(marking) = forest.member(&rest, |choices| choices - 1) else { return Ok(true) };
        let start = forest.single(&marking)?;
        let ahead = forest.close(Forward, &start, &rest).await?;
        component = bottom(forest, start, ahead).await?;
        basin = forest.close(Backward, &component, &rest).await?;
    }
    for predicate in predicates {
        if forest.close(Backward, &markings.select(&rest, predicate).await?, &rest).await? != rest {
            return Ok(false);
        }
    }
    Ok(true)
}
