---- MODULE SVG ----
\* Drawings as values. An attribute is a string, and `_` in its name stands for `-`.
LOCAL INSTANCE Integers
LOCAL INSTANCE Sequences
LOCAL INSTANCE TLC

\* Any element, by the name of its tag.
SVGElem(_name, _attrs, _children, _innerText) ==
    [name |-> _name, attrs |-> _attrs, children |-> _children, innerText |-> _innerText]

LOCAL Shape(tag, numbers, attrs, text) == SVGElem(tag, [key \in DOMAIN numbers |-> ToString(numbers[key])] @@ attrs, <<>>, text)

\* A line between two points. It shows only with a stroke, as in [stroke |-> "black"].
Line(x1, y1, x2, y2, attrs) == Shape("line", [x1 |-> x1, y1 |-> y1, x2 |-> x2, y2 |-> y2], attrs, "")
\* A circle of radius r around a point.
Circle(cx, cy, r, attrs) == Shape("circle", [cx |-> cx, cy |-> cy, r |-> r], attrs, "")
\* A rectangle with its top left corner at x, y.
Rect(x, y, w, h, attrs) == Shape("rect", [x |-> x, y |-> y, width |-> w, height |-> h], attrs, "")
\* A string whose baseline starts at x, y.
Text(x, y, text, attrs) == Shape("text", [x |-> x, y |-> y], attrs, text)
\* The picture at href, with its top left corner at x, y.
Image(x, y, width, height, href, attrs) ==
    Shape("image", [x |-> x, y |-> y, width |-> width, height |-> height], ("xlink:href" :> href) @@ attrs, "")

\* A sequence of elements as one. Later ones cover earlier ones.
Group(children, attrs) == SVGElem("g", attrs, children, "")
\* A sequence of elements with coordinates of their own.
Svg(children, attrs) == SVGElem("svg", attrs, children, "")
\* A whole file around one element.
SVGDoc(children, vbX, vbY, vbW, vbH, attrs) ==
    LET box == NativeFormat("%s %s %s %s", <<ToString(vbX), ToString(vbY), ToString(vbW), ToString(vbH)>>)
        own == [xmlns |-> "http://www.w3.org/2000/svg", viewBox |-> box]
    IN  Svg(<<children>>, own @@ ("xmlns:xlink" :> "http://www.w3.org/1999/xlink") @@ attrs)

SVGElemToString(elem) == NativeToSvg(elem)
\* Writes a file whose name ends with the frame's number, in at least three digits.
SVGSerialize(svg, frameNamePrefix, frameNumber) ==
    LET digits == ToString(frameNumber)
        path == frameNamePrefix \o SubSeq("00", Len(digits), 2) \o digits \o ".svg"
    IN  NativeSerialize(path, NativeToSvg(svg), [format |-> "TXT"])

\* The nth of m points, evenly spaced on a circle.
NodeOfRingNetwork(cx, cy, r, n, m) == NativePointOnRing(<<cx, cy, r, n, m>>)
\* It needs the layout library that comes with TLC's modules.
NodesOfDirectedMultiGraph(nodes, edges, options) == NativeOpaque
\* One of `segment` equal steps from one point to the other, rounded towards zero.
PointOnLine(from, to, segment) ==
    LET Abs(n) == IF n < 0 THEN -n ELSE n
        Along(a, b) ==
            LET scaled == a * (segment - 1) + b
            IN  (IF scaled * segment < 0 THEN -1 ELSE 1) * (Abs(scaled) \div Abs(segment))
    IN  [x |-> Along(from.x, to.x), y |-> Along(from.y, to.y)]
====
