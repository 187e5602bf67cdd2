//! Upper bounds from the state equation over the rationals.

use alloc::vec;
use alloc::vec::Vec;

use ravel_petri_net::{Net, Sum, limits};

use crate::effort::{Attempt, Effort};
use crate::simplex::{Side, Simplex};
use crate::structure::Structure;
use crate::tableau::{combine, combine_values};

/// For each place a number of tokens that it never exceeds, if one was found.
pub fn place_bounds(net: &Net, effort: u64) -> Vec<Option<i64>> {
    let mut bounds = vec![None; net.places()];
    let mut effort = Effort::new(effort);
    if let Ok(structure) = Structure::within(net, &mut effort) {
        // What is found before the effort runs out stands.
        let _ = find_bounds(&structure, &mut bounds, &mut effort);
    }
    bounds
}

fn find_bounds(net: &Structure, bounds: &mut [Option<i64>], effort: &mut Effort) -> Attempt<()> {
    for place in (0..net.places()).filter(|&place| !net.fed[place]) {
        bounds[place] = Some(net.initial[place]);
    }
    let mut simplex = Simplex::default();
    // The total gives every place of a bounded net some bound at once, in case the effort does not reach to each.
    let _ = effort.share(3, |effort| {
        simplex.restart_without_dead(net, effort)?;
        let total = simplex.measure(net, &Sum::of(0..net.places() as u32), effort)?;
        if simplex.maximise(net, total.variable, effort)? {
            read_bounds(net, &simplex, total.variable, bounds)?;
        }
        Attempt::Ok(())
    });
    let mut fresh = false;
    for place in 0..net.places() as u32 {
        let least = net.initial[place as usize].max(1);
        if bounds[place as usize].is_some_and(|bound| bound <= least) {
            continue;
        }
        if !fresh || simplex.is_worn() {
            simplex.restart_without_dead(net, effort)?;
        }
        let outcome = effort.share(2, |effort| simplex.maximise(net, place, effort));
        fresh = outcome.is_ok();
        if let Ok(true) = outcome {
            effort.spend(2 * simplex.tableau.row(place).terms.len())?;
            read_bounds(net, &simplex, place, bounds)?;
        }
    }
    Ok(())
}

/// A variable at its maximum has a row that bounds a weighted sum of places, and so each of those places.
fn read_bounds(net: &Structure, simplex: &Simplex, variable: u32, bounds: &mut [Option<i64>]) -> Attempt<()> {
    let row = simplex.tableau.row(variable);
    let places = net.places() as u32;
    let mut weights: Vec<(u32, i64)> =
        row.terms.iter().filter(|term| term.0 < places).map(|term| (term.0, -term.1)).collect();
    if variable < places {
        weights.push((variable, row.scale));
    } else {
        // It is the total, of which the row's own places are a part too.
        let extra = core::mem::replace(&mut weights, (0..places).map(|place| (place, row.scale)).collect());
        for (place, weight) in extra {
            weights[place as usize].1 = combine(row.scale, 1, weight, 1)?;
        }
    }
    // The weighted changes add up to at most 0, so one place gains no more than all the others can lose.
    let loss = |place: u32| simplex.limit(Side::new(place, -1));
    let spare =
        weights.iter().try_fold(0, |sum, &(place, weight)| combine_values(sum, 1, loss(place).into(), weight))?;
    for (place, weight) in weights {
        let gain = spare / i128::from(weight) - i128::from(loss(place));
        let most = i128::from(net.initial[place as usize]) + gain - gain % i128::from(net.steps[place as usize]);
        let most = i64::try_from(most).ok().filter(|&most| most <= limits::CONSTANT);
        bounds[place as usize] = bounds[place as usize].into_iter().chain(most).min();
    }
    Ok(())
}
