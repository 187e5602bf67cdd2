use crate::*;

#[test]
fn relations() {
    claims(
        "Relation",
        r#"S == 1..3
        All == [S \X S -> BOOLEAN]
        Next == [a, b \in S |-> b = a + 1]
        Count(P(_, _)) == Cardinality({R \in All : P(R, S)})
        Count(IsReflexive) = 64 /\ Count(IsIrreflexive) = 64 /\ Count(IsSymmetric) = 64
        Count(IsAntiSymmetric) = 216 /\ Count(IsAsymmetric) = 27 /\ Count(IsTransitive) = 171
        Count(IsPartiallyOrdered) = 19 /\ Count(IsStrictlyPartiallyOrdered) = 19
        Count(IsTotallyOrdered) = 6 /\ Count(IsStrictlyTotallyOrdered) = 6 /\ Count(IsConnected) = 144
        IsTotallyOrderedUnder(<=, S) /\ IsStrictlyTotallyOrderedUnder(<, S) /\ ~IsPartiallyOrderedUnder(<, S)
        TransitiveClosure(Next, S) = [a, b \in S |-> a < b] /\ ReflexiveTransitiveClosure(Next, S) = [a, b \in S |-> a <= b]"#,
    );
}

#[test]
fn directed() {
    claims(
        "Graphs",
        r#"G == [node |-> 1..4, edge |-> {<<1, 2>>, <<2, 3>>, <<1, 3>>}]
        Count(P(_)) == Cardinality({H \in Graphs(1..3) : P(H)})
        IsDirectedGraph(G) /\ ~IsDirectedGraph([G EXCEPT !.node = {1}]) /\ GraphUnion(G, EmptyGraph) = G
        Count(IsDag) = 25 /\ Count(HasCycle) = 487 /\ Count(IsUndirectedGraph) = 64 /\ Count(IsStronglyConnected) = 144
        Count(LAMBDA H : IsTreeWithRoot(H, 1)) = 3 /\ Count(LAMBDA H : IsBipartiteWithPartitions(H, {1}, {2, 3})) = 16
        Successors(G, 1) = {2, 3} /\ Predecessors(G, 3) = {1, 2} /\ InDegree(G, 2) = 1 /\ OutDegree(G, 4) = 0
        AllSuccessors(G, {2, 4}) = {3} /\ AllPredecessors(G, {2}) = {1} /\ Roots(G) = {1, 4} /\ Leaves(G) = {3, 4}
        Ancestors(G, 3) = {1, 2} /\ Descendants(Transpose(G), 3) = {1, 2} /\ Descendants(G, 4) = {}
        SimplePath(G) = {<<1>>, <<2>>, <<3>>, <<4>>, <<1, 2>>, <<1, 3>>, <<2, 3>>, <<1, 2, 3>>}
        <<1, 2, 3>> \in Path(G) /\ <<>> \notin Path(G) /\ <<3, 1>> \notin Path(G)
        \A m, n \in 1..4 : AreConnectedIn(m, n, G) = (m = n \/ (m < n /\ n < 4)) /\ ConnectionsIn(G)[m, n] = AreConnectedIn(m, n, G)
        Cardinality(DirectedSubgraph([G EXCEPT !.node = 1..3])) = 18 /\ Cardinality(UndirectedSubgraph([G EXCEPT !.node = 1..3])) = 8"#,
    );
}

#[test]
fn undirected() {
    claims(
        "UndirectedGraphs, FiniteSets, Naturals",
        r#"G == [node |-> 1..4, edge |-> {{1, 2}, {2, 3}, {4}}]
        IsUndirectedGraph(G) /\ ~IsLoopFreeUndirectedGraph(G) /\ ~IsUndirectedGraph([G EXCEPT !.edge = {{1, 2, 3}}])
        ConnectedComponents(G) = {1..3, {4}} /\ AreConnectedIn(3, 1, G) /\ ~AreConnectedIn(3, 4, G)
        Cardinality(UndirectedGraphs(1..3)) = 64 /\ Cardinality({H \in UndirectedGraphs(1..3) : IsStronglyConnected(H)}) = 32
        Cardinality(SimplePath(G)) = 10 /\ <<4, 4>> \in Path(G) /\ Cardinality(UndirectedSubgraph(G)) = 39"#,
    );
}
