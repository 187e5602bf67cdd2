//! One line a rule: an expression, and its value or the code of its error.

use ravel_tla_reference::Value;

use crate::support::{expression, table};

#[test]
fn logic_stops_when_it_has_its_answer() {
    table(
        r#"
        FALSE /\ 1                                   ==> FALSE
        TRUE /\ 1                                    ==> type-mismatch
        TRUE \/ Head(<<>>)                           ==> TRUE
        FALSE => Head(<<>>)                          ==> TRUE
        (1 < 2) <=> ~FALSE                           ==> TRUE
        IF 1 = 2 THEN Head(<<>>) ELSE 5              ==> 5
        CASE FALSE -> 1 [] TRUE -> 2 [] TRUE -> 3    ==> 2
        CASE FALSE -> 1 [] OTHER -> 4                ==> 4
        CASE FALSE -> 1                              ==> no-case-applies
        LET unused == 1 \div 0 IN 7                  ==> 7
        LET First(a, b) == a IN First(1, 1 \div 0)   ==> 1
        \A n \in 0..1 : 1 \div (1 - n) = 0           ==> FALSE
        \E m, n \in 0..1 : 1 \div (1 - n) = m        ==> TRUE
        \A n \in {} : 1                              ==> TRUE
        \E <<m, n>> \in {<<1, 2>>} : m < n           ==> TRUE
        \E <<m, n>> \in {3} : m < n                  ==> type-mismatch
        \E n : n = 1                                 ==> unbounded-variable
        CHOOSE n : n = 1                             ==> unbounded-variable
        CHOOSE n \in {9, 4, 7} : n > 4               ==> 7
        CHOOSE n \in 1..3 : n > 4                    ==> nothing-to-choose
    "#,
    );
}

#[test]
fn arithmetic_is_exact_or_an_error() {
    table(
        r"
        <<7 \div 2, (-7) \div 2, 7 \div (-2), (-7) \div (-2)>>  ==> <<3, -4, -4, 3>>
        <<7 % 3, (-7) % 3>>                         ==> <<1, 2>>
        1 \div 0                                    ==> undefined-arithmetic
        1 % (-2)                                    ==> undefined-arithmetic
        <<2^62, (-2)^63, 5^0, 0^9>>                 ==> <<4611686018427387904, -9223372036854775808, 1, 0>>
        <<(-1)^(2^40), (-1)^(2^40 + 1)>>            ==> <<1, -1>>
        0^0                                         ==> undefined-arithmetic
        2^(-1)                                      ==> undefined-arithmetic
        2^63                                        ==> integer-overflow
        2^(2^40)                                    ==> integer-overflow
        -((-2)^63)                                  ==> integer-overflow
        ((-2)^63) \div (-1)                         ==> integer-overflow
        9223372036854775807 + 1                     ==> integer-overflow
        99999999999999999999                        ==> unsupported-number
        1 + TRUE                                    ==> type-mismatch
    ",
    );
}

#[test]
fn values_are_ordered_and_printed_as_in_tlc() {
    table(
        r#"
        {"pear", "fig", "pe" \o "a", "a" \o "x"}    ==> {"pear", "fig", "ax", "pea"}
        {3, M2, -1, M1}                             ==> {M1, M2, -1, 3}
        {{1, 2}, {3}, {}}                           ==> {{}, {3}, {1, 2}}
        {<<1, 1>>, <<2>>, 0 :> 9}                   ==> {(0 :> 9), <<2>>, <<1, 1>>}
        [zz |-> 1, yy |-> <<>>]                     ==> [zz |-> 1, yy |-> <<>>]
        "two words" :> 1                            ==> ("two words" :> 1)
        M2 :> 1 @@ M1 :> 2                          ==> (M1 :> 2 @@ M2 :> 1)
        "q\"\\\t\n"                                 ==> "q\"\\\t\n"
        ToString(<<1..2, "s">>)                     ==> "<<{1, 2}, \"s\">>"
        [kk : Seq(Nat)] \X SUBSET (Int \ {0})       ==> ([kk: Seq(Nat)] \X (SUBSET (Int \ {0})))
    "#,
    );
}

#[test]
fn values_are_the_same_or_distinct_or_cannot_be_compared() {
    table(
        r#"
        1 = "one"                                   ==> incomparable-values
        {} = <<>>                                   ==> incomparable-values
        <<M1 = 1, M1 = M2, M1 = Nat, M1 = M1>>      ==> <<FALSE, FALSE, FALSE, TRUE>>
        {1} = {"one"}                               ==> incomparable-values
        {1} = {"one", "two"}                        ==> FALSE
        {M1, 1} = {M2, "one"}                       ==> FALSE
        <<1, 2>> = <<"one", 3>>                     ==> FALSE
        <<1, 2>> = <<"one", 2>>                     ==> incomparable-values
        [aa |-> 1] = [bb |-> "one"]                 ==> FALSE
        [aa |-> 1] = <<1>>                          ==> incomparable-values
        [n \in 1..2 |-> n] = <<1, 2>>               ==> TRUE
        1..3 = {3, 2, 1}                            ==> TRUE
        Nat = {}                                    ==> FALSE
        Seq(1..2) = Seq({1, 2})                     ==> TRUE
        Nat = Int                                   ==> FALSE
        {n \in Nat : n < 1} = {0}                   ==> undecided
        <<{0}, 3>> \in {<<{1}, 1>>, <<{n \in Nat : n < 1}, 3>>} ==> undecided
    "#,
    );
}

#[test]
fn sets_are_built_in_ascending_order() {
    table(
        r#"
        SUBSET (1..3)                               ==> {{}, {1}, {2}, {3}, {1, 2}, {1, 3}, {2, 3}, {1, 2, 3}}
        SUBSET (1..9) = {s \cup {} : s \in SUBSET (1..9)} ==> TRUE
        [1..2 -> BOOLEAN]                           ==> {<<FALSE, FALSE>>, <<FALSE, TRUE>>, <<TRUE, FALSE>>, <<TRUE, TRUE>>}
        [bb : {1, 2}, aa : {3}]                     ==> {[bb |-> 1, aa |-> 3], [bb |-> 2, aa |-> 3]}
        {1} \X {2, 3} \X {4}                        ==> {<<1, 2, 4>>, <<1, 3, 4>>}
        <<[{} -> Nat], [Nat -> {}], Nat \X {}, Seq({})>> ==> <<{<<>>}, {}, {}, {<<>>}>>
        <<(1..2) \cup {5}, (1..4) \ {2}, Nat \cap {-1, 1}>> ==> <<{1, 2, 5}, {1, 3, 4}, {1}>>
        UNION {1..2, {7}, {}}                       ==> {1, 2, 7}
        UNION {1}                                   ==> type-mismatch
        {m + n : m \in 1..2, n \in 1..2}            ==> {2, 3, 4}
        {<<m, n>> \in (1..2) \X (1..2) : m < n}     ==> {<<1, 2>>}
        {IF n = 1 THEN n ELSE "s" : n \in 1..2}     ==> incomparable-values
        {1, "one"}                                  ==> incomparable-values
        {1} \cup 2                                  ==> type-mismatch
        Cardinality([1..10 -> SUBSET (1..6)])       ==> 1152921504606846976
        Cardinality((1..200000) \ {5})              ==> 199999
        Cardinality(Nat)                            ==> infinite-set
        <<IsFiniteSet(SUBSET (1..500)), IsFiniteSet(Nat \ {0})>> ==> <<TRUE, FALSE>>
        IsFiniteSet({n \in Nat : n < 3})            ==> undecided
        CHOOSE s \in SUBSET (1..32) : 32 \in s      ==> {32}
        CHOOSE n \in {k \in 1..2000000000 : k > 4} : TRUE ==> 5
        \E n \in Nat : TRUE                         ==> infinite-set
        \E n \in {k \in Nat : k < 2} : TRUE         ==> infinite-set
    "#,
    );
}

#[test]
fn membership_follows_the_structure() {
    table(
        r#"
        <<0 \in Nat, -1 \in Nat, -1 \in Int, "s" \in STRING, M1 \in Any>> ==> <<TRUE, FALSE, TRUE, TRUE, TRUE>>
        <<M1 \in Nat, M1 \in SUBSET {M1}, M1 \in Nat \cup {M1}>> ==> <<FALSE, FALSE, TRUE>>
        "s" \in Nat                                 ==> incomparable-values
        "s" \in {1, 2}                              ==> incomparable-values
        "s" \notin 2..1                             ==> TRUE
        1 \in SUBSET {1}                            ==> incomparable-values
        "s" \in Nat \cup STRING                     ==> TRUE
        TRUE \in Nat \cup STRING                    ==> incomparable-values
        <<1 \in {1, "one"}, "one" \in UNION {{1}, {"one"}}>> ==> <<TRUE, TRUE>>
        <<1, 2>> \in Seq(Nat \ {0})                 ==> TRUE
        [aa |-> 1] \in Seq(Nat)                     ==> FALSE
        [aa |-> 1] \in [aa : Nat, bb : Nat]         ==> FALSE
        <<1>> \in [Nat -> Nat]                      ==> FALSE
        [n \in 1..90 |-> {n}] \in [1..90 -> SUBSET Nat] \cup {M1} ==> TRUE
        <<4 \in {n \in Nat : n % 2 = 0}, 5 \in {n \in Nat : n % 2 = 0}>> ==> <<TRUE, FALSE>>
        <<1..3 \subseteq Nat, {-1} \subseteq Nat>>  ==> <<TRUE, FALSE>>
        1 \in {n \in 0..1 : 1 \div n = 1}           ==> TRUE
        LET Big(k) == {n \in 0..9 : 9 \div n < k}  B == Big(2) IN <<5 \in B, 4 \in B>> ==> <<TRUE, FALSE>>
        <<3, 9>> \in UNION {[1..n -> 1..10] : n \in 0..7} ==> TRUE
        Nat \in {Nat, Int}                          ==> TRUE
    "#,
    );
}

#[test]
fn functions_are_tables_or_rules() {
    table(
        r#"
        [m \in 1..2, n \in {5} |-> m * n]           ==> (<<1, 5>> :> 5 @@ <<2, 5>> :> 10)
        [n \in 0..1 |-> 1 \div n]                   ==> undefined-arithmetic
        [n \in 0..1 |-> 1 \div n][1]                ==> 1
        LET Row(k) == IF k > 0 THEN [n \in 0..1 |-> k \div n] ELSE <<>>  r == Row(4) IN <<r[1], DOMAIN r>> ==> <<4, {0, 1}>>
        LET t[i \in 1..3] == [j \in 0..3 |-> IF j = 0 THEN 1 ELSE i * t[i][j - 1]] IN t[3][2] ==> 9
        LET f[n \in 0..1] == 1 \div n IN f[1]       ==> 1
        LET f[n \in 0..1] == n IN f[2]              ==> outside-domain
        LET f[n \in 0..3] == IF n = 0 THEN 1 ELSE 2 * f[n - 1] IN f ==> (0 :> 1 @@ 1 :> 2 @@ 2 :> 4 @@ 3 :> 8)
        LET At(g, i) == g[i]  f[n \in 0..3] == IF n = 0 THEN Cardinality(DOMAIN f) ELSE At(f, n - 1) IN f[3] ==> 4
        [n \in Nat |-> n * n][12]                   ==> 144
        DOMAIN [n \in Nat |-> n]                    ==> Nat
        LET g == [[n \in Nat |-> n] EXCEPT ![2] = @ + 5] IN <<g[1], g[2]>> ==> <<1, 7>>
        [n \in Nat |-> n] \in [Nat -> Nat]          ==> undecided
        [<<1, <<2>>>> EXCEPT ![2][1] = @ * 3, ![2][1] = @ + 1] ==> <<1, <<7>>>>
        [<<1>> EXCEPT ![2] = 1 \div 0]              ==> <<1>>
        [<<1>> EXCEPT ![1][1] = 0]                  ==> type-mismatch
        [aa |-> 1].bb                               ==> outside-domain
        1 :> "s" @@ <<"t", "u">>                    ==> <<"s", "u">>
        1 :> 0 @@ "one" :> 0                        ==> incomparable-values
        DOMAIN {1}                                  ==> type-mismatch
    "#,
    );
}

#[test]
fn sequences_and_strings() {
    table(
        r#"
        <<Len(<<5, 6>>), Head(<<5, 6>>), Tail(<<5, 6>>)>> ==> <<2, 5, <<6>>>>
        Append(<<1>> \o <<2>>, 1..1)                ==> <<1, 2, {1}>>
        <<SubSeq(<<4, 5, 6>>, 2, 3), SubSeq(<<>>, 9, 8)>> ==> <<<<5, 6>>, <<>>>>
        SubSeq(<<4>>, 1, 2)                         ==> outside-domain
        Tail(<<>>)                                  ==> empty-sequence
        Len(0 :> 1)                                 ==> type-mismatch
        SelectSeq(<<1, 2, 3>>, LAMBDA n : n # 2)    ==> <<1, 3>>
        <<Len("wolf"), Tail("wolf"), SubSeq("wolf", 2, 3)>> ==> <<4, "olf", "ol">>
        "wo" \o "lf" = "wolf"                       ==> TRUE
        "wo" \o <<>>                                ==> type-mismatch
        Head("wolf")                                ==> type-mismatch
    "#,
    );
}

#[test]
fn operators_and_the_tlc_module() {
    table(
        r#"
        LET Twice(Op(_), v) == Op(Op(v))  k == 3 IN Twice(LAMBDA n : n * k, 2) ==> 18
        SortSeq(<<3, 1, 2>>, <)                     ==> <<1, 2, 3>>
        Cardinality(Permutations(1..4))             ==> 24
        <<Print(1, 2), Assert(TRUE, 1 \div 0), TLCEval(1..2)>> ==> <<2, TRUE, {1, 2}>>
        Assert(FALSE, "no")                         ==> assertion-failed
        TLCGet("coverage")                          ==> unsupported-key
    "#,
    );
}

#[test]
fn what_is_used_twice_is_evaluated_once() {
    table(
        r"
        LET fib[n \in Nat] == IF n < 2 THEN n ELSE fib[n - 1] + fib[n - 2] IN fib[80] ==> 23416728348467685
        LET RECURSIVE D(_)  D(n) == IF n = 0 THEN <<1, 1>> ELSE LET h == D(n - 1) IN [i \in 1..2 |-> h[1] + h[2]] IN D(60)[1] ==> 1152921504606846976
        LET RECURSIVE D(_)  D(n) == IF n = 0 THEN Head(<<>>) ELSE LET h == D(n - 1) IN [i \in 1..2 |-> h[1] + h[2]] IN D(60)[1] ==> empty-sequence
        LET RECURSIVE D(_)  D(n) == IF n = 0 THEN <<1, 2>> ELSE [i \in 1..2 |-> D(n - 1)[i]] IN D(60) ==> <<1, 2>>
        LET RECURSIVE D(_, _)  D(n, h) == IF n = 0 THEN h[1] ELSE D(n - 1, [i \in 1..2 |-> h[1] + h[2]]) IN D(60, <<1, 1>>) ==> 1152921504606846976
        LET RECURSIVE D(_, _)  D(n, v) == IF n = 0 THEN v ELSE D(n - 1, v + v) IN D(60, 1) ==> 1152921504606846976
        LET RECURSIVE D(_)  D(n) == IF n = 0 THEN 1 ELSE LET h == D(n - 1) IN h + h IN D(60) ==> 1152921504606846976
    ",
    );
}

#[test]
fn a_function_of_an_instance_with_parameters_is_remembered_for_those_parameters() {
    let definitions = r"
---- MODULE Growth ----
CONSTANT Seed
size[n \in Nat] == IF n = 0 THEN Seed ELSE size[n - 1] + size[n - 1]
====
From(seed) == INSTANCE Growth WITH Seed <- seed";
    assert_eq!(expression(definitions, "{From(k)!size[60] \\div 2^60 : k \\in 1..3}").answer(), "{1, 2, 3}");
}

#[test]
fn a_text_of_any_length_keeps_its_bytes() {
    let spec = &expression("", "0").model.spec;
    let texts: Vec<_> = (0..20).flat_map(|count| ["a".repeat(count), "a".repeat(count) + "é"]).collect();
    for text in &texts {
        assert!(matches!(Value::string(spec, text), Value::String { text: kept, .. } if *kept == **text));
    }
    let Value::Set(set) = Value::set(texts.iter().map(|text| Value::string(spec, text)).collect()) else { panic!() };
    assert_eq!(set.len(), texts.len());
}
