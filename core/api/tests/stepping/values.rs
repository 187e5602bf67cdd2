//! States travel as text, and must arrive as they left.

use fastrand::Rng;

use crate::{Project, path_of, state, states_of};

const CONFIG: &str = "INIT Init NEXT Next CONSTANT Nodes = {n2, n1, TRUE_, _3a}";

fn pick(rng: &mut Rng, texts: &[&str]) -> String {
    texts[rng.usize(..texts.len())].into()
}

/// The values that one call of `shape` makes are alike enough to stand in one set.
fn value(shape: &mut Rng, rng: &mut Rng, depth: u32) -> String {
    let mut several = |shape: &mut Rng, count: usize| {
        let inner = shape.fork();
        (0..count).map(|_| value(&mut inner.clone(), rng, depth - 1)).collect::<Vec<_>>()
    };
    let strings =
        [r#""""#, r#""b""#, r#""a b""#, r#""1""#, r#""TRUE""#, r#""WF_x""#, r#""é∈😀""#, r##""#set""##, r#""n1""#];
    let computed = [r#"("\"\\" \o "\t\n\f\r")"#, r#"("z" \o "é")"#, r#"("1" \o "a")"#, r#"(">>" \o ", }")"#];
    match shape.u32(..if depth == 0 { 5 } else { 9 }) {
        0 => pick(rng, &["TRUE", "FALSE"]),
        1 => pick(rng, &["0", "1", "2", "(-7)", "9223372036854775807", "(-9223372036854775807 - 1)"]),
        2 | 3 => pick(rng, &[&strings[..], &computed].concat()),
        4 => pick(rng, &["Nth(1)", "Nth(2)", "Nth(3)", "Nth(4)", "TLCModelValue(\"n1 or so\")"]),
        kind => {
            let count = shape.usize(..4);
            match (kind, several(shape, count)) {
                (5, items) => format!("{{{}}}", items.join(", ")),
                (6, items) => format!("<<{}>>", items.join(", ")),
                (7, items) => format!("[k{depth} \\in {{{}}} |-> {}]", items.join(", "), several(shape, 1)[0]),
                _ => format!("[b |-> {}, a |-> {}]", several(shape, 1)[0], several(shape, 1)[0]),
            }
        }
    }
}

fn holding(value: &str) -> Project {
    let spec = format!(
        "EXTENDS Integers, Sequences, TLC, TLCExt, SequencesExt\nCONSTANT Nodes\nVARIABLE x\n\
        Nth(n) == SetToSeq(Nodes)[n]\nInit == x = {value}\nNext == FALSE /\\ x' = x"
    );
    Project::new("", CONFIG).module("T", &spec)
}

#[test]
fn any_value_of_a_trace_reads_back_as_itself() {
    for seed in 0..25 {
        let mut rng = Rng::with_seed(seed);
        let values: Vec<_> = (0..20).map(|_| value(&mut rng.fork(), &mut rng, 3)).collect();
        let project = holding(&format!("<<{}>>", values.join(", ")));
        let report = project.check();
        let trace = report.trace.unwrap_or_else(|| panic!("seed {seed}: {:?}", report.diagnostics));
        assert_eq!(project.position(&path_of(&trace)).trace, trace, "seed {seed}");
        let states = states_of(&trace);
        assert_eq!(project.table(&["x", "Init"], &states), [[&*states[0]["x"], "TRUE"]], "seed {seed}");
    }
}

#[test]
fn damaged_text_is_refused_or_read_as_some_value() {
    let whole: Vec<_> = r#"<<[é |-> {-1, 2}], (n1 :> "a\"∈" @@ n2 :> ""), TRUE, <<>>>>"#.chars().collect();
    let mut rng = Rng::with_seed(1);
    let damage = |_| {
        let mut text = whole.clone();
        text[rng.usize(..whole.len())] = whole[rng.usize(..whole.len())];
        text.truncate(rng.usize(..4 * whole.len()));
        state(&[("x", &text.into_iter().collect::<String>())])
    };
    let project = holding("0");
    let mut read = project.table(&["x"], &(0..2000).map(damage).collect::<Vec<_>>());
    read.retain(|row| row[0] != "bad-state");
    assert!((50..1000).contains(&read.len()), "{}", read.len());
    assert_eq!(project.table(&["x"], &read.iter().map(|row| state(&[("x", &row[0])])).collect::<Vec<_>>()), read);
}

#[test]
fn only_values_are_read() {
    let nested = |depth| format!("{}{}", "{".repeat(depth), "}".repeat(depth));
    let project = holding("0");
    for (text, complaint) in [
        ("1..3", "the end of the value at character 2"),
        ("Nodes", "a model value of the configuration at character 1"),
        ("9223372036854775808", "a 64-bit integer at character 1"),
        ("[é |-> 1, é |-> 2]", "each key only once at character 18"),
        ("<<1, 2", "`>>` at character 7"),
        (r#""\u""#, "an escape that TLA+ has at character 2"),
        (&nested(251), "less deeply nested at character 252"),
        (&"(".repeat(1 << 20), "less deeply nested at character 252"),
    ] {
        let error = project.evaluate(&["x"], &[state(&[("x", text)])]).remove(0).remove(0).error.unwrap();
        assert!(error.message.contains(complaint), "{}", error.message);
    }
    let states = [state(&[("x", &nested(250))]), state(&[("x", " { 2,1 , 2 } ")])];
    assert_eq!(project.table(&["x"], &states), [[&*nested(250)], ["{1, 2}"]]);
}
