use crate::*;

#[test]
fn json() {
    claims(
        "Json, TLC",
        r#"ToJson(<<1, TRUE, {2, 1}, <<>>>>) = "[1,true,[1,2],[]]" /\ ToJson([k |-> "a\"\n\\"]) = "{\"k\":\"a\\\"\\n\\\\\"}"
        ToJson(2 :> 3) = "{\"2\":3}" /\ ToJson(<<"a">> :> 3) = "{\"<<\\\"a\\\">>\":3}"
        ToJsonObject(<<5, 6>>) = "{\"0\":5,\"1\":6}" /\ ToJsonArray({4}) = "[4]" /\ ToJsonObject(<<>>) = "{}""#,
    );
}

#[test]
fn digits() {
    claims(
        "IOUtils, Integers",
        r#"atoi("-42") = -42 /\ zeroPadN(7, 3) = "007" /\ zeroPadN(1234, 2) = "1234" /\ atoi("+1") = 1"#,
    );
}

#[test]
fn drawings() {
    claims(
        "SVG, Integers, TLC",
        r#"Line(1, 2, 3, 4, [x1 |-> "9", fill |-> "red"]).attrs = [x1 |-> "1", y1 |-> "2", x2 |-> "3", y2 |-> "4", fill |-> "red"]
        Rect(1, 2, 3, 4, <<>>).attrs.height = "4" /\ Circle(1, 2, 3, <<>>).name = "circle" /\ Text(0, 0, "hi", <<>>).innerText = "hi"
        Image(0, 0, 1, 1, "a.png", <<>>).attrs["xlink:href"] = "a.png" /\ SVGDoc(Group(<<>>, <<>>), 0, 1, 2, 3, <<>>).attrs.viewBox = "0 1 2 3"
        SVGElemToString(Svg(<<Group(<<>>, [stroke_width |-> "2"])>>, <<>>)) = "<svg><g stroke-width='2'></g></svg>"
        NodeOfRingNetwork(50, 50, 10, 1, 4) = [x |-> 50, y |-> 60] /\ NodeOfRingNetwork(0, 0, 100, 1, 3) = [x |-> -49, y |-> 86]
        PointOnLine([x |-> 10, y |-> 0], [x |-> 5, y |-> -5], 2) = [x |-> 7, y |-> -2]"#,
    );
}

#[test]
fn text_never_becomes_markup() {
    claims(
        "SVG, GraphViz",
        r#"SVGElemToString(SVGElem("a", [id |-> "' b='"], <<>>, "<i>&")) = "<a id='&apos; b=&apos;'>&lt;i&gt;&amp;</a>"
        G == [node |-> {7}, edge |-> {<<7, 7>>}]
        DotDiGraph(G, LAMBDA n : "%s\"", LAMBDA e : e) = "digraph MyGraph {1[label=\"%s\\\"\"];1->1[label=\"<<7, 7>>\"];}""#,
    );
    failures(
        Verdict::Error,
        &[],
        "SVG, Json, IOUtils",
        r#"SVGElemToString(SVGElem("a><b", <<>>, <<>>, ""))  ==> wrong-argument
        SVGElemToString(Group(<<>>, [x |-> 1]))              ==> wrong-argument
        ToJsonArray(1)                                       ==> wrong-argument
        atoi("1.5")                                          ==> wrong-argument"#,
    );
}
