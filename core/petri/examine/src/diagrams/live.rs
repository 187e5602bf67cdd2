//! Whether each of some predicates can always come true again.

use ravel_diagram::Direction::{Backward, Forward};
use ravel_diagram::Outcome;
use ravel_petri_net::Predicate;

use super::markings::{Markings, bottom};
use super::race::with_shortcut;

pub(super) async fn is_live(markings: &Markings, predicates: &[Predicate]) -> Outcome<bool> {
    let dead = markings.dead.get().await?;
    for predicate in predicates {
        if markings.select(&dead, predicate).await? != dead {
            return Ok(false);
        }
    }
    // A search back from one marking can be far harder than one from each predicate.
    with_shortcut(2, by_components(markings, predicates), async { one_by_one(markings, predicates).await.map(Some) })
        .await
}

/// Each predicate must hold somewhere in each bottom component.
async fn by_components(markings: &Markings, predicates: &[Predicate]) -> Outcome<bool> {
    let (forest, (mut component, mut basin)) = (&markings.forest, markings.bottom.get().await?);
    // No firing leaves it.
    let mut rest = markings.all.clone();
    loop {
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
}

async fn one_by_one(markings: &Markings, predicates: &[Predicate]) -> Outcome<bool> {
    let all = &markings.all;
    for predicate in predicates {
        if markings.forest.close(Backward, &markings.select(all, predicate).await?, all).await? != *all {
            return Ok(false);
        }
    }
    Ok(true)
}
