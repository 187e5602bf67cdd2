//! Input past each limit is refused.

use ravel_petri_net::{Model, Node, limits};

use crate::formulas::model;
use crate::write::*;
use crate::{formula, properties, read, read_within, refused};

const LIMIT: &str = "limit net-too-large";

fn nested(open: &str, inner: &str, close: &str, depth: usize) -> String {
    open.repeat(depth) + inner + &close.repeat(depth)
}

fn guarded(declarations: &str, guard: &str) -> String {
    coloured(declarations, &(place("p", "<dot/>", "") + &transition("t", guard)))
}

/// A transition with a trillion bindings, each of which has to pass `guard` too.
fn runaway(guard: &str) -> String {
    let declarations = ["x", "y"].map(|id| declare(id, &range(1, 1_000_000))).concat();
    guarded(&declarations, &apply("and", &[&apply("lessthan", &[&variable("x"), &variable("y")]), guard]))
}

// Limit: XML entities
#[test]
fn entities_are_never_expanded() {
    let file = "<!DOCTYPE pnml [\n<!ENTITY a 'aa'><!ENTITY b '&a;&a;'>]><pnml>&b;</pnml>";
    refused(read(file), "xml-entity 2:1", "not expanded");
    refused(read("<!DOCTYPE pnml [<!ENTITY a SYSTEM 'other.xml'>]><pnml>&a;</pnml>"), "xml-entity", "not expanded");
}

// Limit: Nesting of XML elements
// Limit: Nesting of formulas, terms and sorts
#[test]
fn nesting_is_limited_and_needs_little_stack() {
    let test = || {
        let truth = "<booleanconstant value='true'/>";
        let pages = |depth| read(net(&nested("<page>", "<place id='p'/>", "</page>", depth)));
        assert_eq!(pages(limits::ELEMENT_DEPTH - 4).unwrap().places.len(), 1);
        refused(pages(limits::ELEMENT_DEPTH), "too-deeply-nested", "10000");

        let guard = |name: &str, depth| {
            read(guarded("", &nested(&format!("<{name}><subterm>"), truth, &format!("</subterm></{name}>"), depth)))
        };
        assert_eq!(guard("not", limits::NESTING).unwrap().net.transitions.len(), 1);
        assert_eq!(guard("or", 4_000).unwrap().net.transitions.len(), 1);
        refused(guard("not", limits::NESTING + 1), "too-deeply-nested", "200");
        let circle = format!("<namedsort id='S'>{}</namedsort>", sort("S"));
        refused(read(coloured(&circle, &place("p", &sort("S"), ""))), "too-deeply-nested", "itself");

        let negations =
            |depth| properties(&model(), &property(&nested("<negation>", "<true/>", "</negation>", depth)), false);
        assert!(negations(limits::NESTING).is_ok());
        refused(negations(limits::NESTING + 1), "too-deeply-nested", "200");
        for (open, close) in [("(", ")"), ("!", ""), ("X", ""), ("true -> ", ""), ("true U ", "")] {
            assert!(formula(&model(), &nested(open, " true", close, limits::NESTING - 1)).is_ok(), "{open}");
            refused(formula(&model(), &nested(open, " true", close, 50_000)), "too-deeply-nested", "200");
        }
        assert!(formula(&model(), &nested("p + q > 0 && ", "true", "", 10_000)).is_ok());
    };
    std::thread::Builder::new().stack_size(400 << 10).spawn(test).unwrap().join().unwrap();
}

// Limit: Tokens in a place, and the weight of an arc
// Limit: Factors of one sum in a formula, added up without their signs
// Limit: A constant in a formula, without its sign
#[test]
fn numbers_are_limited() {
    let marked = |tokens: &str| read(net(&format!("<place id='p'><initialMarking>{tokens}</initialMarking></place>")));
    assert_eq!(marked(&limits::TOKENS.to_string()).unwrap().net.initial, [limits::TOKENS]);
    refused(marked(&(limits::TOKENS + 1).to_string()), LIMIT, "tokens");
    refused(marked(&"9".repeat(30)), LIMIT, "tokens");
    let heavy = format!("<arc source='p' target='t'><inscription>{}</inscription></arc>", limits::TOKENS);
    refused(read(net(&format!("<place id='p'/><transition id='t'/>{heavy}{heavy}"))), LIMIT, "tokens");
    let squared = times(limits::TOKENS, &times(limits::TOKENS, "<dotconstant/>"));
    refused(read(coloured("", &place("p", "<dot/>", &squared))), LIMIT, "tokens");

    refused(formula(&model(), &format!("p < {}", limits::CONSTANT)), LIMIT, "constant");
    refused(formula(&model(), &format!("p < {}", "9".repeat(30))), LIMIT, "constant");
    refused(formula(&model(), &format!("{} * p > q", limits::PLACES)), LIMIT, "factors");
}

// Limit: A sort
// Limit: Colours of all partitioned sorts together
// Limit: Variables of a transition, counting each component of a product
// Limit: Terms that named operators and parts of partitions add when inlined
#[test]
fn sorts_and_terms_are_limited() {
    let product = |sort: &str, count| tag("productsort", &sort.repeat(count));
    let of = |sort: &str| read(coloured("", &place("p", sort, "")));
    for (most, more, words) in [
        (product(&range(1, 1), 64), product(&range(1, 1), 65), "of 64 components"),
        (product("<bool/>", 60), product("<bool/>", 61), "of 1152921504606846976 colours"),
        (range(0, 1 << 58), range(0, (1 << 58) + 1), "end of a range"),
        (range(-1 << 58, 0), range((-1 << 58) - 1, 0), "end of a range"),
    ] {
        assert_eq!(of(&most).err(), None);
        refused(of(&more), LIMIT, words);
    }
    let whole = range(0, 1 << 21);
    let partition = format!("<partition id='H'>{whole}<partitionelement id='h'/></partition>");
    refused(read(coloured(&partition, &place("p", &sort("H"), ""))), LIMIT, "colours in partitions");
    let ids = Vec::from_iter((0..=limits::VARIABLES).map(|at| format!("v{at}")));
    let declarations: String = ids.iter().map(|id| declare(id, "<bool/>")).collect();
    let any = tag("or", &ids.iter().map(|id| variable(id)).collect::<String>());
    refused(read(guarded(&declarations, &any)), LIMIT, "variables");

    let doubling = |at: usize| {
        let body =
            if at == 0 { "<dotconstant/>".into() } else { tag("add", &constant(&format!("d{}", at - 1)).repeat(2)) };
        format!("<namedoperator id='d{at}'>{}</namedoperator>", tag("def", &body))
    };
    let file = coloured(&(0..50).map(doubling).collect::<String>(), &place("p", "<dot/>", &constant("d49")));
    refused(read(file), LIMIT, "named operators");
}

// Limit: Places, transitions and arcs, in the file and after unfolding
#[test]
fn a_file_with_too_many_nodes_is_refused() {
    for (node, most) in [("place", 1 << 21), ("transition", 1 << 22)] {
        let lines: String = (0..=most).map(|id| format!("<{node} id='{id}'/>\n")).collect();
        refused(read(net(&lines)), &format!("{LIMIT} {}:2", most + 1), &format!("of {most} {node}s"));
    }
}

// Limit: Places, transitions and arcs, in the file and after unfolding
// Limit: Colours listed for one marking or arc, with those of its operands
// Limit: Operators evaluated in unfolding
#[test]
fn runaway_unfolding_is_refused() {
    for (last, words) in
        [(limits::PLACES as i64, "of 2097152 places"), (limits::LISTED as i64, "8388608 colours in one marking")]
    {
        refused(read(coloured("", &place("p", &range(0, last), &tag("all", &range(0, last))))), LIMIT, words);
    }
    refused(read(runaway("<booleanconstant value='true'/>")), LIMIT, "of 4194304 transitions after");

    let never = apply("lessthan", &[&variable("y"), &variable("x")]);
    refused(read(runaway(&apply("or", &[&apply("and", &[&*never; 1_000])]))), LIMIT, "steps");

    let all = tag("all", &range(1, 1_000));
    let arcs = place("q", &range(1, 1_000), &all) + &arc("q", "t", &all) + "</page>";
    refused(read(runaway("<booleanconstant value='true'/>").replace("</page>", &arcs)), LIMIT, "of 67108864 arcs");
}

#[test]
fn a_file_may_not_list_too_many_places() {
    let places: String = (0..=limits::PLACES).map(|at| format!("<place id='{at}'/>")).collect();
    refused(read(net(&places)), LIMIT, "2097152 places");
}

#[test]
fn reading_obeys_the_meter() {
    let file = runaway("<booleanconstant value='true'/>");
    refused(read_within(&file, None, Some(1 << 20)), "stopped Memory", "");
    refused(read_within(&file, Some(-1.0), None), "stopped Time", "");
    refused(read_within(net(&"<page/>".repeat(10_000)), None, Some(1 << 16)), "stopped Memory", "");
}

// Limit: Unfolded places and transitions that the formulas of a file mention, with repeats
#[test]
fn formulas_cannot_mention_without_end() {
    let members = 0..limits::MENTIONS as u32 + 1;
    let model = Model { transitions: vec![Node { id: "t".into(), members, ..Node::default() }], ..Model::default() };
    refused(formula(&model, "fireable(t)"), LIMIT, "in formulas");
}
