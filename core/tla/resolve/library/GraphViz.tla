---- MODULE GraphViz ----
\* A directed graph in the DOT language, with the labels that VL and EL give to its nodes and edges.
DotDiGraph(G, VL(_), EL(_)) ==
    LET nodes == NativeSetToSeq(G.node)
        Id(v) == NativeToString(CHOOSE at \in DOMAIN nodes : nodes[at] = v)
        Label(value) == NativeToString(IF NativeIsString(value) THEN value ELSE NativeToString(value))
        Node(v, dot) == NativeFormat("%s%s[label=%s];", <<dot, Id(v), Label(VL(v))>>)
        Edge(arc, dot) == NativeFormat("%s%s->%s[label=%s];", <<dot, Id(arc[1]), Id(arc[2]), Label(EL(arc))>>)
    IN  NativeFormat("digraph MyGraph {%s}", <<NativeFold(Edge, NativeFold(Node, "", G.node), G.edge)>>)
====
