---- MODULE BagsTheorems ----
\* Bags and their operators. Statements only.
EXTENDS Bags, TLAPS, FiniteSetTheorems, SequenceTheorems

\* B with n times as many copies of each element.
Scaling(n, B) == IF n <= 0 THEN EmptyBag ELSE [e \in DOMAIN B |-> B[e] * n]
SeqToBag(seq) == [e \in Range(seq) |-> Cardinality({k \in DOMAIN seq : e = seq[k]})]

LOCAL AreBags(Family) == \A X \in Family : IsABag(X)

THEOREM Bags_SqsubsetPO_Reflexivity == \A X : IsABag(X) => X \sqsubseteq X
THEOREM Bags_SqsubseteqPO_AntiSymmetry == \A X, Y : AreBags({X, Y}) /\ X \sqsubseteq Y /\ Y \sqsubseteq X => X = Y
THEOREM Bags_SqsubseteqPO_Transitivity ==
    \A X, Y, Z : AreBags({X, Y, Z}) /\ X \sqsubseteq Y /\ Y \sqsubseteq Z => X \sqsubseteq Z

THEOREM Bags_EmptyBag ==
    /\ IsABag(EmptyBag) /\ DOMAIN EmptyBag = {} /\ ~\E e : BagIn(e, EmptyBag)
    /\ \A X : IsABag(X) => EmptyBag \sqsubseteq X /\ (DOMAIN X = {} <=> X = EmptyBag)
THEOREM Bags_EmptyBagOperations == \A X : IsABag(X) => {X (+) EmptyBag, X (-) EmptyBag} = {X}

THEOREM Bags_Scaling ==
    \A X : IsABag(X) => \A j, k \in Nat :
        /\ IsABag(Scaling(k, X)) /\ (k = 0 \/ DOMAIN Scaling(k, X) = DOMAIN X)
        /\ {Scaling(k, EmptyBag), Scaling(0, X)} = {EmptyBag} /\ Scaling(1, X) = X
        /\ Scaling(j, Scaling(k, X)) = Scaling(j * k, X)
THEOREM Bags_ScalingMonotonic ==
    \A X : IsABag(X) => \A k \in Nat : \A j \in 0..k : Scaling(j, X) \sqsubseteq Scaling(k, X)
THEOREM Bags_CopiesInScaling == \A X, e : IsABag(X) => \A k \in Nat : CopiesIn(e, Scaling(k, X)) = k * CopiesIn(e, X)

THEOREM Bags_SetToBagIsABag == \A A : IsABag(SetToBag(A))
THEOREM Bags_Inverse == \A A : A = BagToSet(SetToBag(A))
THEOREM Bags_Inverse1 == \A X : IsABag(X) => SetToBag(BagToSet(X)) \sqsubseteq X
THEOREM Bags_SetToBagEquality == \A A, B : SetToBag(A) = SetToBag(B) <=> A = B
THEOREM Bags_CopiesInSetToBag == \A A, e : CopiesIn(e, SetToBag(A)) = IF e \notin A THEN 0 ELSE 1
THEOREM Bags_IsABagSeqToBag == \A A : AreBags({SeqToBag(p) : p \in Seq(A)})

THEOREM Bags_Union ==
    \A X, Y : AreBags({X, Y}) =>
        LET Z == X (+) Y
        IN  IsABag(Z) /\ DOMAIN Z = DOMAIN X \cup DOMAIN Y /\ \A e : CopiesIn(e, Z) = CopiesIn(e, X) + CopiesIn(e, Y)
THEOREM Bags_UnionCommutative == \A X, Y : AreBags({X, Y}) => X (+) Y = Y (+) X
THEOREM Bags_UnionAssociative == \A X, Y, Z : AreBags({X, Y, Z}) => X (+) (Y (+) Z) = (X (+) Y) (+) Z
THEOREM Bags_UnionSqSubset == \A X, Y : AreBags({X, Y}) => X \sqsubseteq X (+) Y
THEOREM Bags_Difference ==
    \A X, Y : AreBags({X, Y}) =>
        LET Z == X (-) Y
        IN  /\ IsABag(Z) /\ DOMAIN Z = {e \in DOMAIN X : CopiesIn(e, Y) < X[e]}
            /\ \A e : CopiesIn(e, Z) = IF ~BagIn(e, Z) THEN 0 ELSE CopiesIn(e, X) - CopiesIn(e, Y)
THEOREM Bags_DifferenceSqsubset == \A X, Y : AreBags({X, Y}) => X (-) Y \sqsubseteq X
THEOREM Bags_CopiesInBagsInMonotone ==
    \A X, Y, e : AreBags({X, Y}) /\ X \sqsubseteq Y => CopiesIn(e, X) <= CopiesIn(e, Y) /\ (BagIn(e, Y) \/ ~BagIn(e, X))
====
