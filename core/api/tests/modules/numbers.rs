use crate::*;

#[test]
fn bits() {
    claims(
        "Bitwise, Naturals",
        r#"(12 & 10) = 8 /\ (12 | 10) = 14 /\ (12 ^^ 10) = 6 /\ shiftR(200, 3) = 25 /\ shiftR(5, 0) = 5
        Not(0) = 0 /\ Not(1) = 0 /\ Not(10) = 5 /\ Not(1024) = 1023 /\ Not(2^30) = 2^30 - 1
        \A a, b \in 0..9 : (a & b) + (a | b) = a + b"#,
    );
}

#[test]
fn counting() {
    claims(
        "Combinatorics",
        r#"factorial[0] = 1 /\ factorial[6] = 720 /\ choose(30, 15) = 155117520 /\ choose(2, 3) = 0
        \A n \in 0..7 : \A k \in 0..n : choose(n, k) * factorial[k] * factorial[n - k] = factorial[n]"#,
    );
}

#[test]
fn fractions() {
    claims(
        "DyadicRationals",
        r#"Quarter == Half(Half(One))
        Add(Quarter, Quarter) = Half(One) /\ Add(Half(One), Half(One)) = One /\ Add(Zero, Quarter) = Quarter /\ Half(Zero) = Zero
        PrettyPrint(Add(Quarter, Half(One))) = "3/4" /\ PrettyPrint(One) = "1" /\ PrettyPrint(Zero) = "0"
        IsDyadicRational(Quarter) /\ IsDyadicRational(One) /\ ~IsDyadicRational([num |-> 1, den |-> 6])"#,
    );
}
