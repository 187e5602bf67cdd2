//! Compares the unfolder with trying every binding, on random nets. Each term is made with its meaning.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use crate::read;
use crate::write::*;

/// Two variables of each of two sorts, `0..=2` and `0..=3`.
const VARIABLES: [&str; 4] = ["a", "b", "c", "d"];
const SIZES: [i64; 2] = [3, 4];

type Binding = [i64; 4];
type Bag = BTreeMap<Vec<i64>, i64>;
/// Tokens by place and colour.
type Tokens = BTreeMap<(usize, String), i64>;

struct Term<T> {
    xml: String,
    value: Box<dyn Fn(&Binding) -> T>,
}

fn term<T>(xml: String, value: impl Fn(&Binding) -> T + 'static) -> Term<T> {
    Term { xml, value: Box::new(value) }
}

fn sort_of(sort: usize) -> String {
    range(0, SIZES[sort] - 1)
}

fn colour(rng: &mut Rng, sort: usize, open: bool) -> Term<i64> {
    let (size, at) = (SIZES[sort], 2 * sort + rng.usize(..2));
    match rng.u8(..6) {
        0 => {
            let ((name, by), of) = ([("successor", 1), ("predecessor", -1)][rng.usize(..2)], colour(rng, sort, open));
            term(apply(name, &[&of.xml]), move |binding| ((of.value)(binding) + by).rem_euclid(size))
        }
        1..5 if open => term(variable(VARIABLES[at]), move |binding| binding[at]),
        _ => {
            let value = rng.i64(0..size);
            term(number(value, &sort_of(sort)), move |_| value)
        }
    }
}

fn guard(rng: &mut Rng, depth: u32) -> Term<bool> {
    if depth == 0 {
        let (sort, at) = (rng.usize(..2), rng.usize(..6));
        let name = ["equality", "inequality", "lessthan", "lessthanorequal", "greaterthan", "greaterthanorequal"][at];
        let compare = [i64::eq, i64::ne, i64::lt, i64::le, i64::gt, i64::ge][at];
        let (a, b) = (colour(rng, sort, true), colour(rng, sort, true));
        return term(apply(name, &[&a.xml, &b.xml]), move |it| compare(&(a.value)(it), &(b.value)(it)));
    }
    let (a, b) = (guard(rng, depth - 1), guard(rng, depth - 1));
    match rng.u8(..4) {
        0 => term(apply("not", &[&a.xml]), move |it| !(a.value)(it)),
        1 => term(apply("and", &[&a.xml, &b.xml]), move |it| (a.value)(it) && (b.value)(it)),
        2 => term(apply("or", &[&a.xml, &b.xml]), move |it| (a.value)(it) || (b.value)(it)),
        _ => term(apply("imply", &[&a.xml, &b.xml]), move |it| !(a.value)(it) || (b.value)(it)),
    }
}

fn bag(rng: &mut Rng, shape: &[usize], open: bool, depth: u32) -> Term<Bag> {
    match (rng.u8(..if depth == 0 { 6 } else { 10 }), shape) {
        (0, &[sort]) => term(tag("all", &sort_of(sort)), move |_| (0..SIZES[sort]).map(|it| (vec![it], 1)).collect()),
        (0..6, &[sort]) => {
            let one = colour(rng, sort, open);
            term(one.xml.clone(), move |it| Bag::from([(vec![(one.value)(it)], 1)]))
        }
        (0..6, _) => {
            let (a, b) = (bag(rng, &shape[..1], open, depth / 2), bag(rng, &shape[1..], open, 0));
            term(apply("tuple", &[&a.xml, &b.xml]), move |it| {
                let pairs = |(left, m): (Vec<i64>, i64)| {
                    (b.value)(it).into_iter().map(move |(right, n)| ([&left[..], &right].concat(), m * n))
                };
                (a.value)(it).into_iter().flat_map(pairs).collect()
            })
        }
        (6, _) => {
            let (count, of) = (rng.i64(0..3), bag(rng, shape, open, depth - 1));
            term(times(count, &of.xml), move |it| {
                (of.value)(it).into_iter().map(|(colour, n)| (colour, n * count)).filter(|token| token.1 > 0).collect()
            })
        }
        (kind, _) => {
            let (name, sign) = if kind == 7 { ("subtract", -1) } else { ("add", 1) };
            let (a, b) = (bag(rng, shape, open, depth - 1), bag(rng, shape, open, depth - 1));
            term(apply(name, &[&a.xml, &b.xml]), move |it| {
                let mut sum = (a.value)(it);
                (b.value)(it).into_iter().for_each(|(colour, n)| *sum.entry(colour).or_default() += sign * n);
                sum.into_iter().filter(|token| token.1 > 0).collect()
            })
        }
    }
}

fn tokens(arcs: &[(usize, Term<Bag>)], binding: &Binding) -> Tokens {
    let mut tokens = Tokens::new();
    for (place, bag) in arcs {
        for (colour, count) in (bag.value)(binding) {
            let name = colour.iter().map(i64::to_string).collect::<Vec<_>>().join(", ");
            *tokens.entry((*place, if colour.len() > 1 { format!("({name})") } else { name })).or_default() += count;
        }
    }
    tokens
}

#[test]
fn unfolding_keeps_exactly_the_bindings_whose_colours_are_possible() {
    let (mut kept, mut dropped) = (0, 0);
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let shapes: Vec<Vec<usize>> = (0..3).map(|_| (0..rng.usize(1..4)).map(|_| rng.usize(..2)).collect()).collect();
        let initial: Vec<_> = shapes.iter().map(|shape| bag(rng, shape, false, 2)).enumerate().collect();
        let mut body = String::new();
        for (at, marking) in &initial {
            let sort = tag("productsort", &shapes[*at].iter().map(|&sort| sort_of(sort)).collect::<String>());
            body += &place(&format!("p{at}"), &sort, &marking.xml);
        }
        let mut all = Vec::new();
        for at in 0..4 {
            let (id, depth) = (format!("t{at}"), rng.u32(..3));
            let guard = guard(rng, depth);
            let [takes, gives] = [(); 2].map(|()| {
                let places: Vec<_> = (0..rng.usize(1..3)).map(|_| (rng.usize(..3), rng.u32(..3))).collect();
                Vec::from_iter(places.into_iter().map(|(place, depth)| (place, bag(rng, &shapes[place], true, depth))))
            });
            let mut own = transition(&id, &guard.xml);
            own.extend(takes.iter().map(|(place, bag)| arc(&format!("p{place}"), &id, &bag.xml)));
            own.extend(gives.iter().map(|(place, bag)| arc(&id, &format!("p{place}"), &bag.xml)));
            let used = VARIABLES.map(|name| own.contains(&variable(name)));
            body += &own;
            for binding in (0..144).map(|n| [n % 3, n / 3 % 3, n / 9 % 4, n / 36]) {
                if (0..4).all(|at| used[at] || binding[at] == 0) && (guard.value)(&binding) {
                    let name = (0..4).filter(|&at| used[at]).map(|at| format!("{} = {}", VARIABLES[at], binding[at]));
                    all.push((at, BTreeSet::from_iter(name), tokens(&takes, &binding), tokens(&gives, &binding)));
                }
            }
        }

        let initial = tokens(&initial, &[0; 4]);
        let mut possible: BTreeSet<_> = initial.keys().cloned().collect();
        let mut expected = Vec::new();
        while let Some(at) = all.iter().position(|binding| binding.2.keys().all(|token| possible.contains(token))) {
            possible.extend(all[at].3.keys().cloned());
            expected.push(all.swap_remove(at));
        }

        let declarations: String = (0..4).map(|at| declare(VARIABLES[at], &sort_of(at / 2))).collect();
        let model = read(coloured(&declarations, &body)).unwrap();
        let named = |arcs: &[(u32, i64)]| -> Tokens {
            let owner = |member| model.places.iter().position(|place| place.members.contains(&member)).unwrap();
            arcs.iter()
                .map(|&(member, count)| ((owner(member), model.colours[member as usize].clone()), count))
                .collect()
        };
        let mut found = Vec::new();
        for (at, node) in model.transitions.iter().enumerate() {
            for member in node.members.clone().map(|member| member as usize) {
                let name = model.bindings[member].split_terminator(", ").map(String::from).collect();
                let transition = &model.net.transitions[member];
                found.push((at, name, named(&transition.takes), named(&transition.gives)));
            }
        }
        found.sort();
        expected.sort();
        assert_eq!(found, expected, "seed {seed}");
        let marked: Vec<_> = (0..).zip(model.net.initial.iter().copied()).filter(|token| token.1 > 0).collect();
        assert_eq!(named(&marked), initial, "seed {seed}");
        (kept, dropped) = (kept + found.len(), dropped + all.len());
    }
    assert!(kept > 5_000 && dropped > 5_000, "{kept} {dropped}");
}
