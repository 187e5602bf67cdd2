use serde_json::json;

use crate::{Project, state};

fn animated(spec: &str, animation: &str) -> Project {
    Project::new(&format!("VARIABLE x\n{spec}"), "").module("T_anim", animation)
}

fn view(project: &Project) -> Vec<String> {
    project.table(&["AnimView", "x"], &[state(&[("x", "3")])]).remove(0)
}

#[test]
fn the_svg_module_draws_each_state() {
    let animation = r#"EXTENDS T, SVG
Dot(i) == Circle(10 * i, -5, 4, [fill |-> "red"])
AnimView == Group([i \in 1..x |-> Dot(i)] \o <<Text(0, 0, "x = " \o ToString({x}), <<>>)>>, "stroke-width" :> "2")"#;
    let states = ["0", "1"].map(|x| state(&[("x", x)]));
    let mut table = animated("", animation).evaluate(&["AnimView"], &states);
    let element =
        |name, attrs, children, text| json!({ "name": name, "attrs": attrs, "children": children, "innerText": text });
    let dot = element("circle", json!({ "cx": "10", "cy": "-5", "r": "4", "fill": "red" }), json!([]), "");
    let text = element("text", json!({ "x": "0", "y": "0" }), json!([]), "x = {1}");
    assert_eq!(table[1].remove(0).value, Some(element("g", json!({ "stroke-width": "2" }), json!([dot, text]), "")));
    assert_eq!(table[0][0].value.as_ref().unwrap()["children"][0]["innerText"], "x = {0}");
}

#[test]
fn the_view_of_the_spec_wins() {
    for animation in ["EXTENDS T\nAnimView == 2", "AnimView == (", "EXTENDS Nowhere"] {
        assert_eq!(view(&animated("AnimView == x + 1", animation)), ["4", "3"]);
    }
}

#[test]
fn a_faulty_animation_spoils_only_the_view() {
    for (animation, code) in [
        ("EXTENDS T\nAnimView == Circle(1, 1, 1, <<>>)", "missing-extends"),
        ("EXTENDS T\nAnimView == x''", "level-too-high"),
        ("EXTENDS Nowhere", "module-not-found"),
        ("EXTENDS T\nVARIABLE y\nAnimView == y", "animation-variable"),
    ] {
        let project = animated("", animation);
        assert_eq!(view(&project), [code, "3"]);
        let error = project.evaluate(&["AnimView"], &[]).remove(0).remove(0).error.unwrap();
        assert_eq!(error.location.unwrap().file, "T_anim.tla");
    }
    assert_eq!(view(&Project::new("VARIABLE x", "")), ["unknown-name", "3"]);
}

#[test]
fn an_animation_leaves_the_order_of_strings_alone() {
    let spec = r#"First == CHOOSE s \in {"w" \o "idth", "a" \o "a", "z" \o "z"} : TRUE"#;
    assert_eq!(view(&animated(spec, "EXTENDS T, SVG\nAnimView == <<\"zz\", First>>"))[0], r#"<<"zz", "aa">>"#);
}
