---- MODULE Bags ----
\* A bag is a function from its elements to how many copies of each it holds, which is at least one.
EXTENDS TLC
LOCAL INSTANCE Naturals

LOCAL Total(Count(_), S) == NativeFold(LAMBDA x, sum : sum + Count(x), 0, S)

\* Whether B is a function to positive integers.
IsABag(B) == NativeIsABag(B)
\* The elements of which B has a copy.
BagToSet(B) == DOMAIN B
\* The bag with one copy of each element of S.
SetToBag(S) == [e \in S |-> 1]
\* Whether B has a copy of e.
BagIn(e, B) == e \in DOMAIN B
\* The bag that holds nothing.
EmptyBag == <<>>
\* How many copies of e are in B.
CopiesIn(e, B) == IF e \in DOMAIN B THEN B[e] ELSE 0
\* How many copies B holds in all.
BagCardinality(B) == Total(LAMBDA e : B[e], DOMAIN B)

\* The copies of both bags together.
B1 (+) B2 == [e \in DOMAIN B1 \cup DOMAIN B2 |-> CopiesIn(e, B1) + CopiesIn(e, B2)]
\* B1 without the copies in B2.
B1 (-) B2 == [e \in {x \in DOMAIN B1 : B1[x] > CopiesIn(x, B2)} |-> B1[e] - CopiesIn(e, B2)]
\* The copies of all the bags in the set S together.
BagUnion(S) == NativeFold(LAMBDA B, all : all (+) B, <<>>, S)
\* Whether B2 has all the copies that B1 has.
B1 \sqsubseteq B2 == \A e \in DOMAIN B1 : B1[e] <= CopiesIn(e, B2)

\* Every bag that is contained in B.
SubBag(B) ==
    LET Extend(e, smaller) == smaller \cup {part @@ (e :> n) : part \in smaller, n \in 1..B[e]}
    IN  NativeFold(Extend, {<<>>}, DOMAIN B)

\* The bag of F(e), for each copy e in B.
BagOfAll(F(_), B) == NativeFold(LAMBDA e, images : images (+) (F(e) :> B[e]), <<>>, DOMAIN B)
====
