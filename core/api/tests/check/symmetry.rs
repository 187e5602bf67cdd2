use std::collections::BTreeSet;

use ravel_api::report::Verdict;

use crate::{codes, expect, states};

/// A set of edges between numbered nodes, as a bit matrix.
type Edges = u64;

fn permutations(nodes: &[usize]) -> Vec<Vec<usize>> {
    let with_first = |&first: &usize| {
        let rest: Vec<_> = nodes.iter().copied().filter(|&node| node != first).collect();
        permutations(&rest).into_iter().map(move |tail| [vec![first], tail].concat())
    };
    if nodes.is_empty() { vec![Vec::new()] } else { nodes.iter().flat_map(with_first).collect() }
}

/// The orbits of the digraphs with at most `most` edges and at most `fan` from each node, by trying every permutation.
fn orbits(nodes: usize, most: u32, fan: u32, group: &[Vec<usize>]) -> u64 {
    let pairs: Vec<_> = (0..nodes).flat_map(|a| (0..nodes).map(move |b| (a, b))).collect();
    let image = |edges: Edges, to: &Vec<usize>| {
        pairs.iter().fold(0, |image, &(a, b)| image | (edges >> (8 * a + b) & 1) << (8 * to[a] + to[b]))
    };
    let mut level = BTreeSet::from([0]);
    let mut all = level.clone();
    for _ in 0..most {
        let grown = level.iter().flat_map(|&edges: &Edges| {
            let open = pairs.iter().filter(move |(a, _)| (edges >> (8 * a) & 0xff).count_ones() < fan);
            open.map(move |(a, b)| edges | 1 << (8 * a + b))
        });
        level = grown.collect();
        all.extend(&level);
    }
    all.iter().filter(|&&edges| group.iter().all(|to| image(edges, to) >= edges)).count() as u64
}

#[test]
fn counts_are_the_orbits_of_the_full_graph() {
    let mut rng = fastrand::Rng::with_seed(3);
    for case in 0..36 {
        let (nodes, fan) = (rng.usize(3..=6), rng.u32(1..=2));
        let (most, split) = (if nodes == 6 { 3 } else { rng.u32(3..=5) }, rng.usize(1..nodes));
        let names = |range: std::ops::Range<usize>| range.map(|node| format!("n{node}")).collect::<Vec<_>>().join(", ");
        let all = permutations(&(0..nodes).collect::<Vec<_>>());
        let (symmetry, group): (_, Vec<_>) = match case % 3 {
            0 => ("Permutations(N)", all),
            1 => (
                "Permutations(A) \\cup Permutations(N \\ A)",
                all.into_iter().filter(|to| to[..split].iter().all(|&node| node < split)).collect(),
            ),
            _ => (
                "{[a \\in N |-> Ring[((CHOOSE i \\in DOMAIN Ring : Ring[i] = a) % Len(Ring)) + 1]]}",
                (0..nodes).map(|by| (0..nodes).map(|node| (node + by) % nodes).collect()).collect(),
            ),
        };
        // The same graph, held in three ways.
        let (init, edges, add) = [
            ("{}", "g", "g \\cup {<<a, b>>}"),
            ("[a \\in N |-> {}]", "{e \\in N \\X N : e[2] \\in g[e[1]]}", "[g EXCEPT ![a] = @ \\cup {b}]"),
            ("[e \\in N \\X N |-> [on |-> FALSE]]", "{e \\in N \\X N : g[e].on}", "[g EXCEPT ![a, b].on = TRUE]"),
        ][rng.usize(..3)];
        let body = format!(
            "CONSTANTS N, A, Ring\nVARIABLE g\nE == {edges}\nInit == g = {init}\nSym == {symmetry}\n\
             Next == Cardinality(E) < {most} /\\ \\E a, b \\in N : Cardinality({{e \\in E : e[1] = a}}) < {fan} /\\ g' = {add}"
        );
        let config = format!(
            "CONSTANTS N = {{{0}}} A = {{{1}}} Ring = <<{0}>> INIT Init NEXT Next SYMMETRY Sym CHECK_DEADLOCK FALSE",
            names(0..nodes),
            names(0..split)
        );
        assert_eq!(
            expect(Verdict::Holds, &body, &config).stats.distinct,
            orbits(nodes, most, fan, &group),
            "{body}\n{config}"
        );
    }
}

const VOTERS: &str = "CONSTANT V\nVARIABLE votes\nInit == votes = [v \\in V |-> 0]\nSym == Permutations(V)\n\
    Next == \\E v \\in V : votes[v] < 2 /\\ votes' = [votes EXCEPT ![v] = @ + 1]\nSpec == Init /\\ [][Next]_votes /\\ WF_votes(Next)\n\
    Few == Cardinality({v \\in V : votes[v] = 2}) < 2\nAll == <>(\\A v \\in V : votes[v] = 2)\nOdd == {1}";

fn voters(count: usize, rest: &str) -> String {
    let names: Vec<_> = (0..count).map(|at| format!("v{at}")).collect();
    format!("CONSTANT V = {{{}}} SPECIFICATION Spec CHECK_DEADLOCK FALSE {rest}", names.join(", "))
}

#[test]
fn a_large_group_is_never_listed() {
    assert_eq!(expect(Verdict::Holds, VOTERS, &voters(20, "SYMMETRY Sym")).stats.distinct, 21 * 22 / 2);
}

#[test]
fn a_trace_under_symmetry_is_a_real_one() {
    assert_eq!(states(&expect(Verdict::Violated, VOTERS, &voters(5, "SYMMETRY Sym INVARIANT Few"))).len(), 5);
}

#[test]
fn a_temporal_property_switches_it_off() {
    let report = expect(Verdict::Holds, VOTERS, &voters(3, "SYMMETRY Sym PROPERTY All"));
    assert_eq!((report.stats.distinct, codes(&report)), (27, vec!["symmetry-off"]));
}

#[test]
fn anything_but_permutations_is_an_error() {
    assert_eq!(codes(&expect(Verdict::Error, VOTERS, &voters(3, "SYMMETRY Odd"))), ["invalid-symmetry"]);
}
