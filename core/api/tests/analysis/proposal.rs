use ravel_api::Check;
use ravel_api::report::{Proposal, Verdict};

use crate::{ALGORITHM, analysis, host, module, request};

const EXTENDS: &str = "EXTENDS Integers, Sequences, FiniteSets";

fn propose(spec: &str) -> Proposal {
    let found = analysis(&[("T.tla", spec)]);
    found.proposal.unwrap_or_else(|| panic!("{:?}", found.diagnostics))
}

fn constants(proposal: &Proposal) -> Vec<String> {
    proposal.constants.iter().map(|constant| format!("{} = {}", constant.name, constant.value)).collect()
}

#[track_caller]
fn expect(verdict: Verdict, spec: &str, proposal: &Proposal) {
    let config =
        constants(proposal).iter().map(|line| format!("CONSTANT {line}\n")).collect::<String>() + &proposal.rest;
    let report = Check::new(request("T.tla"), host(&[("T.tla", spec), ("T.cfg", &config)])).finish();
    assert_eq!(report.verdict, verdict, "{config}{report:#?}");
}

#[test]
fn constants_are_guessed_from_their_use() {
    for (body, expected) in [
        ("CONSTANT N\nA == 1..N", "N = 3"),
        ("CONSTANT N\nTwice(n) == 2 * n\nA == Twice(N)", "N = 3"),
        ("CONSTANTS Nodes, Names\nA == [Nodes -> Names]", "Nodes = {n1, n2, n3}; Names = {na1, na2, na3}"),
        ("CONSTANT Sizes\nA == \\E s \\in Sizes : s > 1", "Sizes = {1, 2, 3}"),
        ("CONSTANT Lossy\nA == IF Lossy THEN 1 ELSE 2", "Lossy = TRUE"),
        ("CONSTANTS Nil, Top\nA(x) == x + 1 = Top \\/ x = Nil", "Nil = Nil; Top = 3"),
        ("CONSTANT S\nNone == CHOOSE v : v \\notin S", "S = {s1, s2, s3}; None = None"),
        ("CONSTANT N\nASSUME N \\in Nat /\\ N > 40", "N = 41"),
        ("CONSTANT N\nASSUME N \\in 1..2", "N = 2"),
        ("CONSTANTS N, F\nASSUME N > 3 * F /\\ F \\in Nat \\ {0}", "N = 4; F = 1"),
        ("CONSTANT S\nASSUME Cardinality(S) = 2", "S = {s1, s2}"),
        (
            "CONSTANTS Root, S, Bad\nASSUME Root \\in S /\\ Bad \\subseteq S",
            "Root = s1; S = {s1, s2, s3}; Bad = {s1, s2}",
        ),
        ("CONSTANTS S, Q\nASSUME Q \\subseteq SUBSET S", "S = {s1, s2, s3}; Q = {{s1, s2}, {s1, s3}, {s2, s3}}"),
        ("CONSTANT S\nASSUME S \\subseteq Nat", "S = {1, 2, 3}"),
        ("CONSTANT Mode\nASSUME Mode \\in {\"fast\", \"safe\"}", "Mode = \"fast\""),
        ("CONSTANTS S, W\nASSUME W \\in [S -> Nat]", "S = {s1, s2, s3}; W = [i \\in S |-> 1]"),
        ("CONSTANTS S, W\nASSUME \\A s \\in S : W[s] > 0", "S = {s1, s2, s3}; W = [i \\in S |-> 1]"),
        (
            "CONSTANTS V, A, Q\nASSUME V \\cap A = {} /\\ \\A q \\in Q : q \\subseteq A",
            "V = {v1, v2, v3}; A = {a1, a2, a3}; Q = {{a1, a2}, {a1, a3}, {a2, a3}}",
        ),
        ("CONSTANT W\nASSUME W \\in [1..2 -> {n \\in Nat : n > 0}]", "W = [i \\in 1..2 |-> 1]"),
        ("CONSTANT R\nASSUME R.low <= R.high", "R = [high |-> 1, low |-> 1]"),
        ("CONSTANT Row\nASSUME Row \\in [1..Len(Row) -> Nat]", "Row = <<1, 2, 3>>"),
        ("CONSTANT MaxSize", "MaxSize = 3"),
        ("CONSTANT Input\nASSUME Len(Input) > 0", "Input = <<1, 2, 3>>"),
    ] {
        let spec = module("T", &format!("{EXTENDS}\n{body}"));
        let proposal = propose(&spec);
        assert_eq!(constants(&proposal).join("; "), expected);
        expect(Verdict::Holds, &spec, &proposal);
    }
}

#[test]
fn formulas_are_picked_by_form_and_name() {
    let start = "VARIABLE x\nInit == x = 0\nCanStep == x < 2\nNext == x' = IF CanStep THEN x + 1 ELSE x\n";
    let unfair = "Spec == Init /\\ [][Next]_x\n";
    for (body, expected) in [
        ("Double == 2 * x", "INIT Init|NEXT Next"),
        ("TypeOK == x \\in 0..2\nLow == x < 3\nLimit == 3 > 2", "INIT Init|NEXT Next|INVARIANT TypeOK|INVARIANT Low"),
        (
            "Done == x = 2\nStateConstraint == x < 9",
            "INIT Init|NEXT Next|CONSTRAINT StateConstraint|\\* INVARIANT Done",
        ),
        (&format!("{unfair}VARIABLE y\nBoth == Init /\\ y = 0 /\\ [][Next /\\ y' = y]_x"), "SPECIFICATION Both"),
        (&format!("{unfair}Low == x < 3\nTHEOREM Safe == Spec => []Low"), "SPECIFICATION Spec|INVARIANT Low"),
        (
            &format!("{unfair}Grows == [][x' > x]_x\nEnds == <>(x = 2)"),
            "SPECIFICATION Spec|PROPERTY Grows|\\* PROPERTY Ends",
        ),
        (
            &format!("{unfair}Fair == WF_x(Next)\nLive == Spec /\\ Fair\nTop == x = 2\nEnds == <>Top"),
            "SPECIFICATION Live|PROPERTY Ends|\\* INVARIANT Top",
        ),
    ] {
        let spec = module("T", &format!("{EXTENDS}\n{start}{body}"));
        let proposal = propose(&spec);
        assert_eq!(proposal.rest.trim_end().replace('\n', "|"), expected);
        expect(Verdict::Holds, &spec, &proposal);
    }
}

#[test]
fn an_algorithm_gets_one_too() {
    let spec = ALGORITHM.replace(" /\\ self = 0", "").replace("< 9", "< 2");
    let proposal = propose(&spec);
    assert_eq!(constants(&proposal), ["N = 3"]);
    assert_eq!(proposal.rest, "SPECIFICATION Spec\nINVARIANT Small\n\\* PROPERTY Termination\n");
    expect(Verdict::Violated, &spec, &proposal);
}

#[test]
fn what_cannot_be_guessed_is_said() {
    let proposal = propose(&module("T", "CONSTANTS Less(_, _),\n  Key \\* what opens it\nVARIABLE x"));
    assert_eq!(constants(&proposal), ["Key = Key"]);
    assert_eq!(proposal.constants[0].comment.as_deref(), Some("what opens it"));
    assert!(proposal.rest.contains("\\* Less(_, _) is an operator") && proposal.rest.contains("\\* INIT Init"));
}
