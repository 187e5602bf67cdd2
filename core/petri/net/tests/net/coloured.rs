//! Each sort and term of symmetric nets.

use crate::write::*;
use crate::{read, refused};

fn declarations() -> String {
    let part = |id: &str, members: &[&str]| {
        format!(
            "<partitionelement id='{id}'>{}</partitionelement>",
            members.iter().map(|id| constant(id)).collect::<String>()
        )
    };
    let twice = apply("successor", &[&apply("successor", &[&variable("x")])]);
    [
        enumeration("S", &["a", "b", "c"]).replace("cyclic", "finite"),
        format!("<partition id='H'>{}{}{}</partition>", sort("S"), part("low", &["a", "b"]), part("high", &["c"])),
        format!("<namedsort id='Pair'>{}</namedsort>", tag("productsort", &(sort("S") + &range(-1, 0)))),
        format!(
            "<namedoperator id='skip'>{}{}</namedoperator>",
            tag("parameter", &declare("x", &sort("S"))),
            tag("def", &twice)
        ),
        declare("x", &sort("S")),
        declare("y", &sort("S")),
        declare("n", &range(2, 4)),
        declare("w", &sort("Pair")),
        declare("f", "<bool/>"),
    ]
    .concat()
}

fn skip(term: &str) -> String {
    format!("<useroperator declaration='skip'><subterm>{term}</subterm></useroperator>")
}

fn half(term: &str) -> String {
    format!("<partitionelementof refpartition='H'><subterm>{term}</subterm></partitionelementof>")
}

pub fn sample() -> String {
    let (x, all) = (variable("x"), tag("all", &sort("S")));
    let pair = apply("tuple", &[&apply("subtract", &[&all, &skip(&x)]), &number(0, &range(-1, 0))]);
    let guard = apply("or", &[&apply("ltp", &[&half(&x), &constant("high")]), &variable("f")]);
    let nodes = [place("p", &sort("S"), &times(2, &all)), place("q", &sort("Pair"), ""), transition("t", &guard)];
    coloured(&declarations(), &(nodes.concat() + &arc("p", "t", &x) + &arc("t", "q", &pair)))
}

fn marking(sort: &str, term: &str) -> Result<String, String> {
    let model = read(coloured(&declarations(), &place("p", sort, term)))?;
    let tokens = model.colours.iter().zip(&model.net.initial).filter(|token| *token.1 > 0);
    Ok(tokens.map(|(colour, count)| format!("{count}'{colour}")).collect::<Vec<_>>().join(" "))
}

fn bindings(guard: &str) -> Result<String, String> {
    let mut model = read(coloured(&declarations(), &(place("p", "<dot/>", "") + &transition("t", guard))))?;
    model.bindings.sort();
    Ok(model.bindings.join("; "))
}

#[test]
fn multisets_have_their_tokens() {
    let [a, b, c] = ["a", "b", "c"].map(constant);
    let (s, all, zero) = (sort("S"), tag("all", &sort("S")), number(0, &range(0, 9)));
    let three = "<numberconstant value='3'/>";
    for (sort, term, tokens) in [
        ("<dot/>", times(4, "<dotconstant/>"), "4'dot"),
        ("<bool/>", "<booleanconstant value='true'/>".into(), "1'true"),
        (&s, a.clone(), "1'a"),
        (&s, times(0, &a), ""),
        (&s, tag("empty", &s), ""),
        (&s, apply("add", &[&b]), "1'b"),
        (&s, apply("add", &[&c, &all, &apply("add", &[&c, &a])]), "2'a 1'b 3'c"),
        (&s, apply("subtract", &[&times(2, &all), &a, &b, &b]), "1'a 2'c"),
        (&s, apply("add", &[&apply("subtract", &[&a, &times(5, &b)]), &b]), "1'a 1'b"),
        (&s, apply("scalarproduct", &[three, &apply("add", &[&a, &a, &c])]), "6'a 3'c"),
        (&s, apply("add", &[&apply("successor", &[&c]), &times(2, &apply("predecessor", &[&a]))]), "1'a 2'c"),
        (&s, apply("tuple", &[&b]), "1'b"),
        (&s, skip(&skip(&a)), "1'b"),
        (&s, times(2, &constant("low")), "2'a 2'b"),
        (&sort("H"), apply("add", &[&constant("low"), &half(&b), &half(&c)]), "2'low 1'high"),
        (&sort("Pair"), apply("tuple", &[&apply("add", &[&a, &times(2, &c)]), &zero]), "1'(a, 0) 2'(c, 0)"),
        (&sort("Pair"), apply("tuple", &[&constant("high"), &tag("all", &range(-1, 0))]), "1'(c, -1) 1'(c, 0)"),
    ] {
        assert_eq!(marking(sort, &term).as_deref(), Ok(tokens), "{term}");
    }
}

#[test]
fn guards_have_their_bindings() {
    let [x, y, n, w, f] = ["x", "y", "n", "w", "f"].map(variable);
    let (b, three) = (constant("b"), number(3, &range(0, 9)));
    let pair = apply("tuple", &[&b, &number(-1, &range(-1, 0))]);
    for (guard, expected) in [
        (apply("lessthan", &[&x, &b]), "x = a"),
        (apply("lessthanorequal", &[&n, &three]), "n = 2; n = 3"),
        (apply("greaterthan", &[&n, &three]), "n = 4"),
        (apply("greaterthanorequal", &[&x, &b]), "x = b; x = c"),
        (apply("inequality", &[&x, &b]), "x = a; x = c"),
        (apply("equality", &[&w, &pair]), "w = (b, -1)"),
        (apply("equality", &[&x, &constant("low")]), "x = a; x = b"),
        (apply("gtp", &[&half(&x), &half(&b)]), "x = c"),
        (apply("not", &[&f]), "f = false"),
        (apply("not", &[&apply("imply", &[&f, &apply("inequality", &[&x, &b])])]), "f = true, x = b"),
        (apply("and", &[&apply("equality", &[&x, &b]), &apply("equality", &[&skip(&y), &x])]), "x = b, y = c"),
        ("<booleanconstant value='false'/>".into(), ""),
    ] {
        assert_eq!(bindings(&guard).as_deref(), Ok(expected), "{guard}");
    }
}

#[test]
fn bindings_with_the_same_arcs_stay_apart() {
    let model = read(sample()).unwrap();
    assert_eq!((model.coloured, model.transitions[0].members.clone()), (true, 0..5));
    assert_eq!(model.net.transitions.iter().collect::<std::collections::BTreeSet<_>>().len(), 3);
    assert_eq!(model.colours, ["a", "b", "c", "(a, 0)", "(b, 0)", "(c, 0)"]);
    assert_eq!([model.places[0].members.clone(), model.places[1].members.clone()], [0..3, 3..6]);
}

#[test]
fn plain_numbers_count_dots() {
    let marked =
        place("p", "<dot/>", "").replace("</place>", "<initialMarking><text>3</text></initialMarking></place>");
    let file = coloured(&declarations(), &(marked + &transition("t", "") + &arc("p", "t", "")));
    let net = read(&file).unwrap().net;
    assert_eq!((&net.initial, &net.transitions[0].takes), (&vec![3], &vec![(0, 1)]));
    refused(read(file.replace("<dot/>", &sort("S"))), "invalid-element", "colours of its tokens");
}

#[test]
fn a_long_chain_of_colours_is_unfolded_whole() {
    let (counter, n) = (range(0, 19_999), variable("n"));
    let arcs = arc("p", "t", &n) + &arc("t", "p", &apply("successor", &[&n]));
    let nodes = place("p", &counter, &number(0, &counter)) + &transition("t", "");
    let net = read(coloured(&declare("n", &counter), &(nodes + &arcs))).unwrap().net;
    assert_eq!(net.replay(&Vec::from_iter(0..20_000)), Some(net.initial));
}

#[test]
fn mistakes_in_terms_are_refused() {
    let (s, a, x) = (sort("S"), constant("a"), variable("x"));
    refused(marking(&sort("Pair"), &a), "sort-mismatch", "`{a, …} × -1..0`");
    refused(marking(&s, &x), "invalid-element", "variable `x`");
    refused(marking(&sort("Pari"), ""), "undeclared", "did you mean `Pair`?");
    refused(marking(&s, &constant("z")), "undeclared", "`z`");
    refused(marking("<integer/>", ""), "unsupported-net", "`integer` sorts");
    refused(marking(&range(2, 1), ""), "invalid-element", "no colours");
    refused(marking(&range(1, 2), &number(3, &range(1, 2))), "invalid-element", "not in its range");
    refused(marking(&s, &constant("skip")), "invalid-element", "operands");
    refused(bindings(&x), "sort-mismatch", "a condition");
    refused(bindings(&apply("equality", &[&x, &variable("n")])), "sort-mismatch", "2..4");
    refused(bindings(&apply("equality", &[&x, &tag("all", &s)])), "sort-mismatch", "multiset");
    refused(bindings(&apply("lessthan", &[&variable("w"), &variable("w")])), "sort-mismatch", "no order");
    refused(bindings(&apply("contains", &[&x, &x])), "unsupported-net", "`contains` terms");
    refused(read(sample().replace("id='b'", "id='a'")), "duplicate-id", "`a`");
}
