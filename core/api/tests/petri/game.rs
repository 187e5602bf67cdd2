//! The net for drawing, and the token game.

use serde_json::json;

use crate::{LOCKS, PAINT, codes, host, place, pnml, position, request, step};

#[test]
fn the_view_is_the_net_of_the_file() {
    let view = json!(ravel_api::net(&request(), host(PAINT)).unwrap());
    let size =
        json!({ "places": 2, "transitions": 1, "coloured": true, "unfolded_places": 4, "unfolded_transitions": 2 });
    assert_eq!(view["size"], size);
    let tins = json!({ "id": "p1", "name": "tins", "position": { "x": 10.0, "y": 20.0 }, "first": 0, "count": 2 });
    assert_eq!((&view["places"][0], &view["places"][1]["position"]), (&tins, &json!(null)));
    assert_eq!(view["arcs"][1], json!({ "place": 1, "transition": 0, "takes": false, "label": "x", "bends": [] }));
}

#[test]
fn a_position_has_colours_and_bindings() {
    let only = |place: u32, colour: &str| json!({ "place": place, "tokens": 1, "colours": [{ "colour": colour, "tokens": 1 }] });
    let enabled = json!([{ "transition": 0, "count": 1, "bindings": [{ "firing": 0, "text": "x = red" }] }]);
    let expected = json!({ "marking": [only(0, "red"), only(1, "blue")], "enabled": enabled, "more": false });
    assert_eq!(json!(position(PAINT, &[1]).unwrap()), expected);
    assert_eq!(json!(position(LOCKS, &[0, 1]).unwrap().marking[1]), json!({ "place": 6, "tokens": 1, "colours": [] }));
}

#[test]
fn a_firing_that_is_not_enabled_is_named() {
    for (net, firings, message) in [
        (LOCKS, [0, 2], "firing 2, leave1, is not enabled"),
        (PAINT, [1, 1], "firing 2, brush(x = blue), is not enabled"),
        (LOCKS, [6, 0], "firing 1 is of transition 6, which the net does not have"),
    ] {
        let report = position(net, &firings).unwrap_err();
        assert_eq!((codes(&report.diagnostics), &*report.diagnostics[0].message), (vec!["not-enabled"], message));
    }
}

// Limit: The token game
#[test]
fn huge_nets_are_cut_short() {
    let wide = pnml(&(0..50_001).map(|at| place(&format!("p{at}"), 1)).collect::<String>());
    let view = ravel_api::net(&request(), host(&wide)).unwrap();
    assert_eq!((view.too_large, view.size.places, view.places.len()), (true, 50_001, 0));
    let start = position(&wide, &[]).unwrap();
    assert_eq!((start.more, start.marking.len()), (true, 50_000));

    let colours: String = (0..500).map(|at| format!(r#"<feconstant id="c{at}" name="c{at}"/>"#)).collect();
    let start = position(&PAINT.replace("<cyclicenumeration>", &format!("<cyclicenumeration>{colours}")), &[]).unwrap();
    assert_eq!((start.marking[0].tokens, start.marking[0].colours.len()), (502, 200));
    assert_eq!((start.enabled[0].count, start.enabled[0].bindings.len()), (502, 200));
}

// Limit: The token game
#[test]
fn places_transitions_and_arcs_count_together() {
    // Each step is a transition and two arcs.
    let steps: String = (0..16_666).map(|at| step(&format!("t{at}"), "p0", "p1")).collect();
    for (count, too_large) in [(2, false), (3, true)] {
        let places: String = (0..count).map(|at| place(&format!("p{at}"), 1)).collect();
        assert_eq!(ravel_api::net(&request(), host(&pnml(&(places + &steps)))).unwrap().too_large, too_large);
    }
}
