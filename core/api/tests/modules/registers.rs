use crate::*;

#[test]
fn registers() {
    claims(
        "TLC, TLCExt, Integers",
        r#"Stored == TLCGet(1)
        TLCSet(1, 5) /\ Stored = 5 /\ TLCSet(1, Stored + 1) /\ Stored = 6
        TLCGetOrDefault(7, "none") = "none" /\ TLCGetAndSet(8, +, 2, 40) = 40 /\ TLCGet(8) = 42
        TLCSet("s:mine", {1}) /\ TLCGet("s:mine") = {1} /\ TLCGet("all:named")["s:mine"] = <<{1}>>
        TLCSet(3, 4) /\ TLCGet("all")[3] = <<4>>
        TLCGet("level") = 0 /\ TLCGet("config").mode = "bfs" /\ TLCGet("config").worker = 1 /\ TLCGet("revision").timestamp > 1700000000"#,
    );
}

#[test]
fn small_tools() {
    claims(
        "TLC, TLCExt, Integers",
        r#"AssertEq(1, 1) /\ ~AssertEq(1, 2) /\ TLCNoOp(3) = 3 /\ TLCDefer(FALSE) /\ ~AssertError("no", 1)
        TLCFP({1, 2}) = TLCFP(1..2) /\ TLCFP(<<1, 2>>) # TLCFP(<<2, 1>>)
        TLCModelValue("m") = TLCModelValue("m") /\ TLCModelValue("m") # "m" /\ ToString(TLCModelValue("m")) = "m" /\ TLCModelValue("m") # 1"#,
    );
}

#[test]
fn the_level_bounds_a_search() {
    let body = r#"VARIABLE n
        Depth == TLCGet("level")
        Init == n = 0
        Next == n' = n + 1
        Shallow == Depth < 6
        Inv == Depth = n + 1
        Counted == TLCGet("stats").distinct = 5"#;
    let config = "INIT Init NEXT Next CONSTRAINT Shallow INVARIANT Inv POSTCONDITION Counted";
    expect(Verdict::Holds, &check("TLC, Naturals", body, config, &[]));
}

#[test]
fn a_postcondition_sees_the_counterexample() {
    let body = r#"VARIABLE n
Init == n = 0
Add(k) == n' = n + k
Next == \E k \in {2} : Add(k)
Inv == n < 2
Where == [beginLine |-> 5, beginColumn |-> 11, endLine |-> 5, endColumn |-> 20, module |-> "T"]
Step == [name |-> "Add", location |-> Where, context |-> [k |-> 2], parameters |-> <<"k">>]
Seen == /\ ToTrace(CounterExample) = <<[n |-> 0], [n |-> 2]>>
        /\ CounterExample.action = {<<<<1, [n |-> 0]>>, Step, <<2, [n |-> 2]>>>>}
Post == IF Seen THEN TLCGet(99) ELSE TRUE"#;
    // Reading the register fails, and so shows that the formula was evaluated and true.
    let report = check("TLC, TLCExt, Naturals", body, "INIT Init NEXT Next INVARIANT Inv POSTCONDITION Post", &[]);
    assert!(report.diagnostics.iter().any(|it| it.code == "unset-register"), "{report:#?}");
}

#[test]
fn an_alias_sees_the_path_and_the_action() {
    let body = r#"VARIABLE n
        Init == n = 0
        Next == n' = n + 1
        Inv == n < 1
        Shown == [so_far |-> <<Trace, TLCGet("action").name>>]"#;
    let report = check("TLC, TLCExt, Naturals", body, "INIT Init NEXT Next INVARIANT Inv ALIAS Shown", &[]);
    assert_eq!(report.trace.unwrap().states[1].meta.text, [r#"<<<<[n |-> 0], [n |-> 1]>>, "Next">>"#]);
}

#[test]
fn witnesses_are_counted() {
    let body = r#"VARIABLE n
        Init == n = 0
        Next == n' = (n + 1) % 6
        Odd == n % 2 = 1
        Post == _Counts = [Odd |-> 3] /\ TLCGet("all:named")["s:_possible"] = <<_Counts>> /\ _CheckName("Odd")"#;
    expect(
        Verdict::Holds,
        &check("TLC, _Possible, Naturals", body, "INIT Init NEXT Next _POSSIBLE Odd POSTCONDITION Post", &[]),
    );
}

#[test]
fn no_value_is_made_up() {
    failures(
        Verdict::Error,
        &[],
        "TLC, Integers",
        r#"TLCGet(1)                ==> unset-register
        TLCSet(-1, 0)               ==> wrong-argument"#,
    );
    failures(
        Verdict::Unknown,
        &[],
        "TLC, TLCExt, Sequences",
        r#"TLCGet("coverage")       ==> unsupported-key
        AssertError("no", 1 = "a")  ==> unsupported-operator
        TLCModelValue("a" \o "b")   ==> unsupported-operator"#,
    );
}
