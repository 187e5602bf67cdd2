---- MODULE Bags ----
\* A bag is a function from its elements to how many copies of each it holds, which is at least one.
EXTENDS TLC
LOCAL INSTANCE Naturals

LOCAL Total(Count(_), S) == NativeFold(LAMBDA x, sum : sum + Count(x), 0, S)

IsABag(B) == NativeIsABag(B)
BagToSet(B) == DOMAIN B
SetToBag(S) == [e \in S |-> 1]
BagIn(e, B) == e \in DOMAIN B
EmptyBag == <<>>
CopiesIn(e, B) == IF e \in DOMAIN B THEN B[e] ELSE 0
BagCardinality(B) == Total(LAMBDA e : B[e], DOMAIN B)

B1 (+) B2 == [e \in DOMAIN B1 \cup DOMAIN B2 |-> CopiesIn(e, B1) + CopiesIn(e, B2)]
B1 (-) B2 == [e \in {x \in DOMAIN B1 : B1[x] > CopiesIn(x, B2)} |-> B1[e] - CopiesIn(e, B2)]
BagUnion(S) == NativeFold(LAMBDA B, all : all (+) B, <<>>, S)
B1 \sqsubseteq B2 == \A e \in DOMAIN B1 : B1[e] <= CopiesIn(e, B2)

\* Every bag that is contained in B.
SubBag(B) ==
    LET Extend(e, smaller) == smaller \cup {part @@ (e :> n) : part \in smaller, n \in 1..B[e]}
    IN  NativeFold(Extend, {<<>>}, DOMAIN B)

\* The bag of F(e), for each copy e in B.
BagOfAll(F(_), B) == NativeFold(LAMBDA e, images : images (+) (F(e) :> B[e]), <<>>, DOMAIN B)
====
