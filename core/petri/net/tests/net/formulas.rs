//! Formulas for people, and the contest's property files.

use ravel_petri_net::{Formula, Model, Predicate, Query, Sum};

use crate::write::{net, property, tag};
use crate::{coloured, formula, properties, read, refused};

pub fn model() -> Model {
    let place = |id: &str, name: &str| format!("<place id='{id}'><name><text>{name}</text></name></place>");
    let places = [("p", "first"), ("q", "p"), ("A", "twin"), ("in-box", "twin")].map(|(id, name)| place(id, name));
    read(net(&(places.concat() + "<transition id='t'/><transition id='u'/>"))).unwrap()
}

pub fn sample() -> String {
    let fireable = tag("is-fireable", "<transition>u</transition><transition>t</transition>");
    let few = tag("integer-le", &(count(&["p", "q"]) + "<integer-constant>2</integer-constant>"));
    let until = tag("until", &(tag("reach", &tag("negation", &few)) + &tag("before", &fireable)));
    property(&tag("all-paths", &until))
}

fn count(places: &[&str]) -> String {
    tag("tokens-count", &places.iter().map(|id| tag("place", id)).collect::<String>())
}

fn parsed(text: &str) -> Query {
    formula(&model(), text).unwrap()
}

#[test]
fn comparisons_mean_what_they_say() {
    let model = model();
    type Meaning = fn(i64, i64) -> bool;
    let cases: [(&str, Meaning); 8] = [
        ("p + 2*q <= 4", |p, q| p + 2 * q <= 4),
        ("p - q - 1 < 0", |p, q| p - q - 1 < 0),
        ("(p + 1) * 2 = q + 3", |p, q| (p + 1) * 2 == q + 3),
        ("-p != -2", |p, _| p != 2),
        ("3 >= p && p > q or q == 3", |p, q| 3 >= p && p > q || q == 3),
        ("not p > 1 and q > 1", |p, q| p <= 1 && q > 1),
        ("p > 0 -> q > 0 -> p = q", |p, q| p <= 0 || q <= 0 || p == q),
        ("p - p ≥ 1 ∨ false ∨ 'first' = \"\\q\"", |p, q| p == q),
    ];
    for (text, meaning) in cases {
        let Query::Branching(formula) = parsed(text) else { panic!("{text}") };
        let predicate = formula.predicate(&model.net).unwrap();
        for (p, q) in (0..25).map(|n| (n / 5, n % 5)) {
            assert_eq!(predicate.holds(&[p, q, 0, 0]), meaning(p, q), "{text} at {p}, {q}");
        }
    }
}

#[test]
fn spellings_and_precedence_agree() {
    for (short, long) in [
        ("AG EF fireable(u, t)", "A (G (E (F (enabled(t, u)))))"),
        ("EF deadlock", "E F !fireable(t, u)"),
        ("E[p > 0 U q = 2]", "E ((p > 0) U (q = 2))"),
        ("AG p > 0 -> q > 0", "(AG (p > 0)) -> (q > 0)"),
        ("A G F p > 0", "GF p > 0"),
        ("G p > 0 U q > 0 U p = 1", "(G p > 0) U (q > 0 U p = 1)"),
        ("AG A + A <= 1", "AG 2 * \"A\" <= 1"),
        ("bound(p, 2*q)", "bound(q + first + q)"),
    ] {
        assert_eq!(parsed(short), parsed(long), "{short}");
    }
    assert_eq!(parsed("bound(p + 2*'in-box')"), Query::Bound(Sum(vec![(0, 1), (3, 2)])));
}

#[test]
fn a_formula_is_of_ctl_if_it_can_be() {
    for text in ["p > 0", "A X p > 0", "AG p > 0", "!EF AG p > 0", "A (p > 0 U EX true)"] {
        assert!(matches!(parsed(text), Query::Branching(_)), "{text}");
    }
    for text in ["X p > 0", "G (p > 0 -> F q > 0)", "A G F p > 0", "A (F p > 0 || G q > 0)"] {
        assert!(matches!(parsed(text), Query::Linear(formula) if formula.is_linear()), "{text}");
    }
    for text in ["E G F p > 0", "G EF p > 0", "!A G F p > 0"] {
        refused(formula(&model(), text), "wrong-logic", "neither");
    }
}

#[test]
fn a_coloured_node_stands_for_all_its_members() {
    let model = read(coloured::sample()).unwrap();
    assert_eq!(formula(&model, "bound(q)"), Ok(Query::Bound(Sum::of(3..6))));
    assert_eq!(formula(&model, "fireable(t)"), Ok(Query::Branching(Formula::Fireable((0..5).collect()))));
}

#[test]
fn mistakes_in_formulas_are_explained() {
    for (text, start, words) in [
        ("", "formula-syntax 1:1", "found the end"),
        ("AG (p > 0", "formula-syntax 1:10", "expected `)`"),
        ("p > 0 q", "formula-syntax 1:7", "found `q`"),
        ("bound(p) > 1", "formula-syntax 1:10", "the end"),
        ("AG bound(p) > 1", "formula-syntax 1:4", "whole formula"),
        ("EF p", "formula-syntax 1:4", "as in `p > 0`"),
        ("0 < p < 2", "formula-syntax 1:1", "expected a number"),
        ("p # 1", "formula-syntax 1:3", "`#`"),
        ("'p > 1", "formula-syntax 1:1", "never closed"),
        ("A (p > 0 && q > 0 U p = 2)", "formula-syntax 1:4", "parentheses"),
        ("EF frist > 0", "unknown-node 1:4", "did you mean `first`?"),
        ("EF in-box > 0", "unknown-node 1:4", "put `in-box` in quotes"),
        ("EF t > 0", "unknown-node 1:4", "fireable"),
        ("EF fireable(p)", "unknown-node 1:13", "that is a place"),
        ("twin > 0", "ambiguous-node 1:1", "`A` or `in-box`"),
        ("p * q > 0", "invalid-formula 1:1", "constant"),
        ("bound(p - q)", "invalid-formula 1:1", "positive"),
    ] {
        refused(formula(&model(), text), start, words);
    }
}

#[test]
fn reachability_is_recognised_under_negations() {
    let (net, marked) = (model().net, Predicate::at_least(Sum::of([0]), 1));
    for (text, truth) in [("EF p > 0", true), ("!EF p > 0", false), ("AG p = 0 + p - p", false), ("!AG p < 1", true)] {
        assert_eq!(parsed(text).reachability(&net), Some((marked.clone(), truth)), "{text}");
    }
    for text in ["G p < 1", "!F p > 0"] {
        assert_eq!(parsed(text).reachability(&net), Some((marked.clone(), false)), "{text}");
    }
    for text in ["p > 0", "AF p > 0", "EG p > 0", "AG EF p > 0", "F p > 0", "!G p > 0", "G F p > 0", "bound(p)"] {
        assert_eq!(parsed(text).reachability(&net), None, "{text}");
    }
}

#[test]
fn contest_formulas_are_those_that_people_write() {
    let first = |file: &str, linear| properties(&model(), file, linear).unwrap().remove(0);
    assert_eq!(first(&sample(), false).id, "one");
    assert_eq!(first(&sample(), false).query, parsed("A (fireable(t, u) U !(p + q <= 2))"));
    assert_eq!(first(&sample(), true).query, parsed("fireable(t, u) U !(p + q <= 2)"));
    let difference = tag("integer-difference", &(count(&["p"]) + &tag("integer-sum", &count(&["q"]).repeat(2))));
    for (xml, text) in [
        (tag("place-bound", "<place>p</place><place>q</place>"), "bound(p + q)"),
        (tag("possibility", "<deadlock/>"), "EF deadlock"),
        (tag("exists-path", &tag("next", &tag("conjunction", "<true/><false/><true/>"))), "EX (true && false && true)"),
        (tag("invariant", &tag("integer-gt", &(difference + &count(&["A"])))), "AG p - 2*q > A"),
    ] {
        assert_eq!(first(&property(&xml), false).query, parsed(text));
    }
}

#[test]
fn mistakes_in_property_files_are_refused() {
    let read = |file: &str, linear| properties(&model(), file, linear);
    refused(read(&sample().replace("all-paths", "exists-path"), true), "wrong-logic", "LTL");
    refused(read(&sample().replace("all-paths", "globally"), false), "wrong-logic", "CTL");
    refused(read(&sample().replace("<place>q", "\n<place>z"), false), "unknown-node 2:2", "no place `z`");
    refused(read(&sample().replace(">one<", ">one\nFORMULA<"), false), "invalid-element", "one word");
    refused(read(&property("<is-live/>"), false), "invalid-element", "`is-live`");
    refused(read(&property(&tag("negation", "<true/><true/>")), false), "invalid-element", "1 operand");
    refused(read(&net(""), false), "invalid-element", "`property-set`");
}
