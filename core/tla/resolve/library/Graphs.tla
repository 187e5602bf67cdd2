---- MODULE Graphs ----
\* A directed graph is a record with a set of nodes and a set of edges, each a pair of nodes.
EXTENDS Naturals, Sequences, FiniteSets, SequencesExt, Relation

EmptyGraph == [node |-> {}, edge |-> {}]
Graphs(S) == [node : {S}, edge : SUBSET (S \X S)]
IsDirectedGraph(G) == DOMAIN G = DOMAIN EmptyGraph /\ \A arc \in G.edge : arc \in G.node \X G.node
Transpose(G) == [node |-> G.node, edge |-> {<<arc[2], arc[1]>> : arc \in G.edge}]
GraphUnion(G, H) == [node |-> H.node \cup G.node, edge |-> H.edge \cup G.edge]
IsUndirectedGraph(G) == IsDirectedGraph(G) /\ Transpose(G) = G
DirectedSubgraph(G) == UNION {[node : {kept}, edge : SUBSET (G.edge \cap (kept \X kept))] : kept \in SUBSET G.node}
UndirectedSubgraph(G) == {part \in DirectedSubgraph(G) : Transpose(part) = part}

Successors(G, n) == {target \in G.node : <<n, target>> \in G.edge}
Predecessors(G, n) == {source \in G.node : <<source, n>> \in G.edge}
AllSuccessors(G, S) == {target \in G.node : \E source \in S : <<source, target>> \in G.edge}
AllPredecessors(G, S) == {source \in G.node : \E target \in S : <<source, target>> \in G.edge}
OutDegree(G, n) == Cardinality(Successors(G, n))
InDegree(G, n) == Cardinality(Predecessors(G, n))
Roots(G) == G.node \ AllSuccessors(G, G.node)
Leaves(G) == G.node \ AllPredecessors(G, G.node)

\* The nodes that zero or more steps lead to from the set start. The fold holds those found and the newest of them.
LOCAL Spread(G, start, Step(_)) ==
    LET Widen(turn, found) ==
            LET fresh == UNION {Step(v) : v \in found[2]} \ found[1]
            IN  IF found[2] = {} THEN found ELSE <<found[1] \cup fresh, fresh>>
    IN  NativeFold(Widen, <<start, start>>, G.node)[1]

\* By one or more edges.
Descendants(G, n) == Spread(G, Successors(G, n), LAMBDA v : Successors(G, v))
Ancestors(G, n) == Spread(G, Predecessors(G, n), LAMBDA v : Predecessors(G, v))

\* Infinite if there is a cycle, so good only for tests with \in.
Path(G) == {walk \in Seq(G.node) : Len(walk) > 0 /\ \A k \in 2..Len(walk) : <<walk[k - 1], walk[k]>> \in G.edge}
\* The paths without a repeated node. The fold holds all that are known and the longest of them.
SimplePath(G) ==
    LET Longer(walk) == {Append(walk, v) : v \in Successors(G, walk[Len(walk)]) \ {walk[k] : k \in DOMAIN walk}}
        Grow(turn, known) == <<known[1] \cup known[2], UNION {Longer(walk) : walk \in known[2]}>>
    IN  NativeFold(Grow, <<{}, {<<v>> : v \in G.node}>>, G.node)[1]

AreConnectedIn(m, n, G) == m \in G.node /\ n \in G.node /\ (m = n \/ n \in Descendants(G, m))
ConnectionsIn(G) ==
    LET below == NativeEval([v \in G.node |-> Descendants(G, v)])
    IN  [source, target \in G.node |-> source = target \/ target \in below[source]]
IsStronglyConnected(G) ==
    G.node = {} \/ LET hub == CHOOSE v \in G.node : TRUE IN G.node \ {hub} \subseteq Descendants(G, hub) \cap Ancestors(G, hub)
HasCycle(G) == \E v \in G.node : v \in Descendants(G, v)
IsDag(G) == IsDirectedGraph(G) /\ ~HasCycle(G)

\* The edges point towards the root.
IsTreeWithRoot(G, r) ==
    /\ IsDirectedGraph(G)
    /\ r \in Leaves(G)
    /\ Cardinality(G.edge) = Cardinality(G.node) - 1
    /\ Ancestors(G, r) = G.node \ {r}

IsBipartiteWithPartitions(G, U, V) == U \cap V = {} /\ G.node \ U \subseteq V /\ G.edge \subseteq (U \X V) \cup (V \X U)
====
