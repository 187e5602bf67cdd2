------------------------------- MODULE Parity -------------------------------
(* A proof by induction, with a theorem of the built-in library.             *)
EXTENDS Integers, NaturalsInduction

Even(n) == \E k \in Nat : n = 2 * k
Odd(n) == \E k \in Nat : n = 2 * k + 1

THEOREM EvenOrOdd == \A n \in Nat : Even(n) \/ Odd(n)
<1> DEFINE P(n) == Even(n) \/ Odd(n)
<1>1. P(0)
  <2> SUFFICES \E k \in Nat : 0 = 2 * k
    BY DEF Even
  <2> WITNESS 0 \in Nat
  <2> QED
    OBVIOUS
<1>2. ASSUME NEW n \in Nat, P(n) PROVE P(n + 1)
  <2>1. CASE Even(n)
    <3>1. PICK k \in Nat : n = 2 * k
      BY <2>1 DEF Even
    <3> QED
      BY <3>1 DEF Odd
  <2>2. CASE Odd(n)
    <3>1. PICK k \in Nat : n = 2 * k + 1
      BY <2>2 DEF Odd
    <3>2. k + 1 \in Nat /\ n + 1 = 2 * (k + 1)
      BY <3>1
    <3> QED
      BY <3>2 DEF Even
  <2> QED
    BY <1>2, <2>1, <2>2
<1>3. \A n \in Nat : P(n)
  <2> HIDE DEF P
  <2> QED
    BY <1>1, <1>2, NatInduction
<1> QED
  BY <1>3
=============================================================================
