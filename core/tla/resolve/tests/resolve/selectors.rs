use crate::support::*;

#[test]
fn operands_by_position() {
    assumes(
        r"EXTENDS Naturals
        Sum(a) == (a + 1) * 5
        Chain == 1 /\ 2 /\ 3
        List == /\ 1
                /\ 2
                /\ 3
        Arms == CASE 1 -> 2 [] OTHER -> 3
        Sets == \E a, b \in {4}, c \in {5} : TRUE
        Fair == WF_(6)(7)
        Row == [u |-> 8, v |-> 9].v
        ASSUME Sum(2)!1 = 3 /\ Sum(2)!<<!>> = 1 /\ Sum(2)!: = 15
        ASSUME Chain!2 = 3 /\ Chain!1!2 = 2 /\ List!2 = 2
        ASSUME Arms!1!1 = 1 /\ Arms!1!2 = 2 /\ Arms!2!2 = 3
        ASSUME Sets!2 = {5} /\ Fair!1 = 6 /\ Row!1!2 = 9",
        "",
    );
}

#[test]
fn binders_labels_and_lets() {
    assumes(
        r"Two(F(_, _)) == F(1, 2)
        Deep(a) == LET Near == <<a>> IN {\A c \in {} : inner(b, c):: <<Near, b, c>> : b \in {}}
        Owner(a) == LET Own(b) == mark:: <<a, b>> IN 0
        Pairs(a) == {<<a, b>> : b \in {}}
        Handed == Two(LAMBDA p, q : <<q, p>>)
        ASSUME Deep(1)!inner(2, 3) = <<<<1>>, 2, 3>> /\ Deep(1)!1!(2)!(3)!2 = 2
        ASSUME Owner(1)!:!Own(2) = <<1, 2>> /\ Owner(1)!:!Own(Owner(3)!:!Own(4))!mark!2 = <<3, 4>>
        ASSUME Two(Pairs!@) = <<1, 2>> /\ Two(Owner!:!Own) = <<1, 2>>
        ASSUME Handed!1!(5, 6) = <<6, 5>>",
        "",
    );
}

#[test]
fn parts_of_instances_and_theorems() {
    assumes(
        r"I(c) == INSTANCE M WITH C <- c
        THEOREM Claim == ASSUME 1, NEW x PROVE x
        ASSUME I(4)!Fact!left = 4 /\ I(4)!Fact!2 = 0 /\ Claim!1 = 1
        @@@ M CONSTANT C  THEOREM Fact == (left:: C) = 0",
        "",
    );
}

#[test]
fn faulty_selectors() {
    let definitions = "VARIABLE v  Pair == <<1, 2>>  Arms == CASE 1 -> 2  THEOREM Claim == ASSUME NEW x PROVE goal:: x";
    for name in [
        "Pair!3",
        "Pair!0",
        "Pair!1!1",
        "Pair!nope",
        "Pair!(1)",
        "Pair!1!name",
        "Arms!1",
        "Claim!2",
        "Claim!goal",
        "v!1",
    ] {
        fails(&format!("{definitions}\nF == {name}"), "", "bad-selector");
    }
    fails("RECURSIVE F\nF == <<1, F!1>>", "", "bad-selector");
}

#[test]
fn faulty_labels() {
    assert!(fails(r"F == \A x \in {} : here:: x", "", "bad-label").contains("`here(x)::`"));
    fails("F(x) == here(x):: x", "", "bad-label");
    fails("F == <<here:: 1, here:: 2>>", "", "bad-label");
}
