---- MODULE UndirectedGraphs ----
\* An undirected graph is a record with a set of nodes and a set of edges, each a set of one or two nodes.
LOCAL INSTANCE Naturals
LOCAL INSTANCE Sequences

LOCAL Links(S) == NativeSubsetsOfSize(1, S) \cup NativeSubsetsOfSize(2, S)
LOCAL Neighbours(G, v) == {other \in G.node : {v, other} \in G.edge}
LOCAL HasEdgesOf(G, sizes) ==
    /\ DOMAIN G = DOMAIN [node |-> {}, edge |-> {}]
    /\ \A link \in G.edge : link \subseteq G.node /\ NativeCardinality(link) \in sizes

IsUndirectedGraph(G) == HasEdgesOf(G, {1, 2})
IsLoopFreeUndirectedGraph(G) == HasEdgesOf(G, {2})
UndirectedGraphs(S) == [node : {S}, edge : SUBSET Links(S)]
UndirectedSubgraph(G) == UNION {[node : {kept}, edge : SUBSET (G.edge \cap Links(kept))] : kept \in SUBSET G.node}

\* Infinite if there is a cycle, so good only for tests with \in.
Path(G) == {walk \in Seq(G.node) : Len(walk) > 0 /\ \A k \in 2..Len(walk) : {walk[k - 1], walk[k]} \in G.edge}
\* The paths without a repeated node. The fold holds all that are known and the longest of them.
SimplePath(G) ==
    LET Longer(walk) == {Append(walk, v) : v \in Neighbours(G, walk[Len(walk)]) \ {walk[k] : k \in DOMAIN walk}}
        Grow(turn, known) == <<known[1] \cup known[2], UNION {Longer(walk) : walk \in known[2]}>>
    IN  NativeFold(Grow, <<{}, {<<v>> : v \in G.node}>>, G.node)[1]

\* The nodes that zero or more steps lead to from the set start. The fold holds those found and the newest of them.
LOCAL Spread(G, start, Step(_)) ==
    LET Widen(turn, found) ==
            LET fresh == UNION {Step(v) : v \in found[2]} \ found[1]
            IN  IF found[2] = {} THEN found ELSE <<found[1] \cup fresh, fresh>>
    IN  NativeFold(Widen, <<start, start>>, G.node)[1]

LOCAL Component(G, v) == Spread(G, {v}, LAMBDA other : Neighbours(G, other))

AreConnectedIn(m, n, G) == m \in G.node /\ n \in Component(G, m)
ConnectedComponents(G) ==
    NativeFold(LAMBDA v, parts : IF \E part \in parts : v \in part THEN parts ELSE parts \cup {Component(G, v)}, {}, G.node)
IsStronglyConnected(G) == NativeCardinality(ConnectedComponents(G)) = 1
====
