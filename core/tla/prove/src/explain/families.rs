//! Chooses what the invariant says. A cube with all its images under some classes is one *family*, and so one line.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use ravel_base::Meter;
use ravel_circuit::Lit;
use ravel_symbolic::{Group, Lemmas};
use ravel_tla_encode::{Encoded, Encoding};

use super::clauses::Cube;
use crate::Subject;
use crate::peers::Peers;
use crate::question::Question;

/// The most cubes in one family, and in all that are tried.
const LARGEST_FAMILY: usize = 10_000;
const MOST_CUBES: usize = 100_000;

/// For each stage of the choice. It is a few seconds.
const TICKS: u64 = 25_000_000;

pub struct Family {
    /// The places of the classes that it is closed under, each of which moves some cube.
    pub classes: Vec<usize>,
    /// Ascending.
    pub cubes: Vec<Cube>,
}

/// Nothing if it is too large, or some image does not exist.
fn family(cube: &Cube, classes: &[usize], peers: &Peers, work: &mut usize) -> Option<Family> {
    let (mut seen, mut waiting, mut moving) =
        (BTreeSet::from([cube.clone()]), Vec::from([cube.clone()]), BTreeSet::new());
    while let Some(cube) = waiting.pop() {
        *work = work.checked_sub(1).filter(|_| seen.len() <= LARGEST_FAMILY)?;
        for (class, images) in
            classes.iter().flat_map(|&at| peers.classes[at].generators.iter().map(move |it| (at, it)))
        {
            let image = |lit: &Lit| Some(Lit::of(images[lit.node()]?).negated_if(lit.is_negated()));
            let mut image = cube.iter().map(image).collect::<Option<Cube>>()?;
            image.sort_unstable();
            moving.extend((image != cube).then_some(class));
            waiting.extend(seen.insert(image.clone()).then_some(image));
        }
    }
    Some(Family { classes: moving.into_iter().collect(), cubes: seen.into_iter().collect() })
}

/// The families of the cubes under all classes, under those of names, and under each by itself. Any may be false.
fn guesses(cubes: &BTreeSet<Cube>, peers: &Peers, meter: &Meter) -> Encoded<Vec<Family>> {
    let all = Vec::from_iter(0..peers.classes.len());
    let named = all.iter().copied().filter(|&at| peers.classes[at].values == peers.classes[at].members).collect();
    let single = all.iter().map(|&at| Vec::from([at]));
    let mut shortest_first = Vec::from_iter(cubes);
    shortest_first.sort_by_key(|cube| cube.len());
    let (mut found, mut firsts, mut work) = (Vec::new(), BTreeSet::new(), MOST_CUBES);
    let mut tried = BTreeSet::new();
    for classes in [all.clone(), named].into_iter().chain(single).filter(|classes| tried.insert(classes.clone())) {
        let mut covered = BTreeSet::new();
        for &cube in &shortest_first {
            meter.poll()?;
            if let Some(family) = (!covered.contains(cube)).then(|| family(cube, &classes, peers, &mut work)).flatten()
            {
                covered.extend(family.cubes.iter().filter_map(|cube| cubes.get(cube)));
                let is_new = family.cubes.len() > 1 && firsts.insert((family.cubes[0].clone(), family.classes.clone()));
                found.extend(is_new.then_some(family));
            }
        }
    }
    Ok(found)
}

/// Few and short families that prove what the cubes prove.
pub fn choose(
    subject: Subject,
    encoding: &Encoding,
    question: &Question,
    peers: &Peers,
    cubes: &BTreeSet<Cube>,
) -> Encoded<Vec<Family>> {
    let lemmas = Lemmas { system: &question.system, bad: question.bad, ticks: TICKS, meter: subject.meter };
    let latches = |cube: &Cube| {
        let latch = |lit: &Lit| encoding.free.bits[lit.node()].0.negated_if(lit.is_negated());
        cube.iter().map(latch).chain([encoding.started]).collect::<Vec<Lit>>()
    };
    let (mut families, unsure): (Vec<Family>, Vec<Family>) = guesses(cubes, peers, subject.meter)?
        .into_iter()
        .partition(|it| it.cubes.iter().all(|cube| cubes.contains(cube)));
    let news =
        |family: &Family| family.cubes.iter().filter(|&cube| !cubes.contains(cube)).map(latches).collect::<Group>();
    let confirmed =
        lemmas.confirmed(&Vec::from_iter(cubes.iter().map(latches)), &Vec::from_iter(unsure.iter().map(news)))?;
    families.extend(unsure.into_iter().zip(confirmed).filter(|it| it.1).map(|it| it.0));
    families.extend(cubes.iter().map(|cube| Family { classes: Vec::new(), cubes: Vec::from([cube.clone()]) }));

    families.sort_by_key(|family| (family.cubes[0].len(), usize::MAX - family.cubes.len()));
    let mut covered = BTreeSet::new();
    families.retain(|family| family.cubes.iter().filter(|&cube| covered.insert(cube.clone())).count() > 0);
    let groups: Vec<Group> = families.iter().map(|family| family.cubes.iter().map(latches).collect()).collect();
    let needed = lemmas.needed(&groups)?;
    Ok(families.into_iter().enumerate().filter(|it| needed.binary_search(&it.0).is_ok()).map(|it| it.1).collect())
}
