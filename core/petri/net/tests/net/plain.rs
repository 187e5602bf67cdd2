//! Place/transition nets.

use ravel_petri_net::{Net, Point, Transition};

use crate::write::net;
use crate::{read, refused};

pub const STANDARD: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE pnml>
<pnml xmlns="http://www.pnml.org/version-2009/grammar/pnml">
  <net id="n" type="http://www.pnml.org/version-2009/grammar/ptnet">
    <name><text>Café &amp; b&#97;r</text></name>
    <page id="top">
      <place id="p">
        <name><text><![CDATA[<idle>]]></text><graphics><offset x="1" y="1"/></graphics></name>
        <graphics><position x="10" y="20.5"/></graphics>
        <initialMarking><text> 1<!-- twelve -->2 </text></initialMarking>
      </place>
      <arc id="a" source="far" target="t"><inscription><text>2</text></inscription></arc>
      <arc id="b" source="p" target="t"><graphics><position x="3" y="4"/></graphics></arc>
      <page id="inner">
        <referencePlace id="far" ref="near"/>
        <referencePlace id="near" ref="p"/>
        <referenceTransition id="also" ref="t"/>
        <place id="q"/>
        <arc id="c" source="also" target="q"/>
      </page>
      <transition id="t"/>
      <toolspecific tool="nupn" version="1.1">
        <structure units="3" root="u0" safe="false">
          <unit id="u2"><places>p</places><subunits>u0</subunits></unit>
          <unit id="u0"><places/><subunits>u1 u2</subunits></unit>
          <unit id="u1"><places>q nowhere q</places><subunits/></unit>
        </structure>
      </toolspecific>
    </page>
  </net>
</pnml>"#;

fn expected() -> Net {
    Net { initial: vec![12, 0], transitions: vec![Transition { takes: vec![(0, 3)], gives: vec![(1, 1)] }] }
}

/// A place `p`, a transition `t` and an arc between them, with these labels, and a second transition.
fn with(place: &str, transition: &str, arc: &str) -> String {
    net(&format!(
        "<place id='p'>{place}</place><transition id='t'>{transition}</transition><transition id='u'/>
         <arc id='a' source='p' target='t'>{arc}</arc>"
    ))
}

#[test]
fn pages_references_parallel_arcs_units_and_graphics_are_read() {
    let model = read(STANDARD).unwrap();
    assert_eq!(model.net, expected());
    assert_eq!([&*model.name, &model.places[0].name, &model.places[1].name], ["Café & bar", "<idle>", "q"]);
    assert_eq!([model.places[0].position, model.places[1].position], [Some(Point { x: 10.0, y: 20.5 }), None]);
    assert_eq!(model.arcs.iter().map(|arc| &*arc.label).collect::<Vec<_>>(), ["2", "", ""]);
    assert_eq!(model.arcs[1].bends, [Point { x: 3.0, y: 4.0 }]);
    assert_eq!(model.units, [[1], [0]]);
}

#[test]
fn encodings_and_namespaces_change_nothing() {
    let utf16: Vec<u8> = format!("\u{feff}{STANDARD}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1: Vec<u8> = STANDARD.chars().map(|c| c as u8).collect();
    let prefixed = STANDARD.replace("<place", "<x:place").replace("</place", "</x:place").replace("xmlns=", "xmlns:x=");
    let windows = format!("\u{feff}\n{STANDARD}").replace('\n', "\r\n");
    for bytes in [utf16, latin1, prefixed.into(), windows.into()] {
        assert_eq!(read(bytes), read(STANDARD));
    }
}

#[test]
fn pipe_s_labels_are_read() {
    let model = read(
        "<pnml><net><token id='Default'/><labels><text>a note</text></labels>
         <place id='P0'><name><value>idle</value></name><initialMarking><value>Default,12,Red,0</value></initialMarking>
           <capacity><value>0</value></capacity></place>
         <place id='P1'><initialMarking><value/></initialMarking></place>
         <transition id='T0'><rate><value>0.5</value></rate><timed><value>true</value></timed>
           <priority><value>1</value></priority><orientation><value>90</value></orientation></transition>
         <arc id='P0 to T0' source='P0' target='T0'><inscription><value>Default,3</value></inscription>
           <arcpath x='0' y='0'/><arcpath x='5' y='6'/><arcpath x='9' y='9'/><type value='normal'/></arc>
         <arc id='T0 to P1' source='T0' target='P1'><inscription><value>1</value></inscription></arc></net></pnml>",
    );
    let model = model.unwrap();
    assert_eq!((model.net, &*model.places[0].name), (expected(), "idle"));
    assert_eq!(model.arcs[0].bends, [Point { x: 5.0, y: 6.0 }]);
}

#[test]
fn harmless_extensions_are_passed_over() {
    let any_time = "<delay><interval closure='closed-open'><cn>0</cn><ci>infty</ci></interval></delay>";
    let woped = "<toolspecific tool='WoPeD'><time>0</time><probability>1.0</probability></toolspecific>";
    let prom =
        "<arctype><text>normal</text></arctype><toolspecific tool='x'><inhibitor>false</inhibitor></toolspecific>";
    assert_eq!(read(with(woped, any_time, prom)).unwrap().net, read(with("", "", "")).unwrap().net);
}

#[test]
fn a_read_arc_takes_and_gives() {
    let file = with("", "", "<type value='test'/><inscription><text>2</text></inscription>");
    assert_eq!(read(&file).unwrap().net.transitions[0], Transition { takes: vec![(0, 2)], gives: vec![(0, 2)] });
    refused(read(file.replace("</page>", "<arc source='p' target='t'/></page>")), "unsupported-net", "read arcs");
}

#[test]
fn what_is_not_modelled_is_refused_by_name() {
    let interval = "<delay><interval><cn>1</cn><ci>infty</ci></interval></delay>";
    let (red, blue) = ("<initialMarking>Red,1</initialMarking>", "<inscription>Blue,1</inscription>");
    for (file, words) in [
        (with("", "", "<type value='inhibitor'/>"), "`inhibitor` arcs"),
        (with("", "", "<arctype><text>reset</text></arctype>"), "`reset` arcs"),
        (with("", "", "").replace("id='a'", "type='transport'"), "`transport` arcs"),
        (with("", "", "").replace("id='a'", "inhibitor='true'"), "inhibitor arcs"),
        (with("", "", "<toolspecific tool='x'><arcType>Inhibitor</arcType></toolspecific>"), "inhibitor arcs"),
        (with("<capacity><value>2</value></capacity>", "", ""), "capacities"),
        (with("<toolspecific tool='x'><tokenCapacity>2</tokenCapacity></toolspecific>", "", ""), "capacities"),
        (with("", "<priority><value>2</value></priority>", ""), "priorities"),
        (with("", "<timed><value>true</value></timed>", ""), "timed and immediate"),
        (with("", "<rate><value>0.0</value></rate>", ""), "rates of zero"),
        (with("", interval, ""), "time intervals"),
        (with("", "<condition><text>x</text></condition>", ""), "`condition` labels"),
        (with(red, "", blue), "classes of tokens"),
        (with("", "", "").replace("id='p'", "id='p' initialMarking='1'"), "`initialMarking` attributes"),
        (net("<net/>"), "subprocesses"),
        (net("<inhibitorArc/>"), "`inhibitorArc` elements"),
    ] {
        refused(read(file), "unsupported-net", words);
    }
}

#[test]
fn mistakes_name_their_place() {
    let marked = |text: &str| with(&format!("\n<initialMarking><text>{text}</text></initialMarking>"), "", "");
    for (file, start, words) in [
        ("".into(), "malformed-xml 1:1", "no XML element"),
        ("\n\n<pnml>\n<net>\n</pnml>".into(), "malformed-xml 5:1", "`net`, which starts on line 4"),
        ("<pnml>\n<net>".into(), "malformed-xml 2:6", "ends inside `net`"),
        ("<pnml>\n<net id=n/></pnml>".into(), "malformed-xml 2:", "attribute"),
        ("<pnml a='1' a='2'/>".into(), "malformed-xml 1:", "twice"),
        ("<pnml>\né &x;</pnml>".into(), "malformed-xml 2:3", "&amp;"),
        ("<html/>".into(), "invalid-element 1:2", "`html`"),
        ("<pnml><net/>\n<net/></pnml>".into(), "invalid-element 2:2", "more than one `net`"),
        (marked("-1"), "invalid-element 2:2", "negative"),
        (marked("1,000"), "invalid-element 2:2", "whole number"),
        (marked("Default,#(p)"), "invalid-element 2:2", "whole number"),
        (marked("<b>1</b>"), "invalid-element 2:", "a number"),
        (net("<place/>"), "invalid-element", "no attribute `id`"),
        (net("<place id='p'/>\n<transition id='p'/>"), "duplicate-id 2:2", "`p`"),
        (net("<place id='idle'/>\n<arc source='idel' target='t'/>"), "unknown-node 2:2", "did you mean `idle`?"),
        (net("<place id='p'/><arc source='p' target='p'/>"), "invalid-element", "two places"),
        (net("<transition id='t'/><arc source='t' target='t'/>"), "invalid-element", "two transitions"),
        (net("<referencePlace id='r' ref='r'/>"), "invalid-element", "circle"),
        (net("<transition id='t'/><referencePlace id='r' ref='t'/>"), "invalid-element", "other kind"),
    ] {
        refused(read(file), start, words);
    }
}
