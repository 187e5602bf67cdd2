//! Every value in a reachable state has the type of its variable. The reference evaluator gives the states.

use std::collections::BTreeSet;
use std::ops::ControlFlow::{Break, Continue};

use fastrand::Rng;
use ravel_base::{MemoryHost, Sources};
use ravel_tla_reference::{Evaluator, Value};
use ravel_tla_resolve::{DefId, Input, VarId, load};
use ravel_tla_types::{Type, infer};

use crate::{Case, meter, system};

fn has(ty: &Type, value: &Value) -> bool {
    match (ty, value) {
        (Type::Any, _) | (Type::Bool, Value::Bool(_)) | (Type::Int, Value::Int(_)) => true,
        (Type::Str, Value::String { .. }) => true,
        (Type::Union(parts), _) => parts.iter().any(|part| has(part, value)),
        (Type::Model { values, .. }, Value::Model { id, .. }) => values.contains(id),
        (Type::Set(element), Value::Set(all)) => all.iter().all(|it| has(element, it)),
        (Type::Seq(item), Value::Function(pairs)) => pairs.is_sequence() && pairs.iter().all(|it| has(item, &it.1)),
        (Type::Tuple(items), Value::Function(pairs)) => {
            pairs.is_sequence()
                && pairs.len() == items.len()
                && items.iter().zip(pairs.iter()).all(|(ty, it)| has(ty, &it.1))
        }
        (Type::Function(key, entry), Value::Function(pairs)) => {
            pairs.iter().all(|it| has(key, &it.0) && has(entry, &it.1))
        }
        (Type::Record(fields), Value::Function(pairs)) => {
            let fits = |(key, value): &(Value, Value)| {
                fields
                    .iter()
                    .any(|(name, ty)| matches!(key, Value::String { text, .. } if **text == **name) && has(ty, value))
            };
            pairs.len() == fields.len() && pairs.iter().all(fits)
        }
        _ => false,
    }
}

/// Checks the successors of at most `most` states, picked at random, and counts all that it has seen.
fn sample(Case { model, sources, types }: &Case, most: usize, context: &str) -> usize {
    let (mut evaluator, mut random) = (Evaluator::new(model, sources, meter()), Rng::with_seed(1));
    let types: Vec<_> =
        (0..model.spec.variables.len() as u32).map(|at| types.variable(&model.spec, VarId(at))).collect();
    let (mut seen, mut waiting) = (BTreeSet::new(), vec![None]);
    for _ in 0..most {
        let Some(last) = waiting.len().checked_sub(1) else { break };
        let (from, mut count): (Option<Vec<Value>>, _) = (waiting.swap_remove(random.usize(..=last)), 0);
        // The states that come before an evaluation error count too.
        let _ = evaluator.states_after(from.as_deref(), &mut |state| {
            for (ty, value) in types.iter().zip(state) {
                assert!(has(ty, value), "{value} is no {ty} in\n{context}");
            }
            waiting.extend(seen.insert(state.to_vec()).then(|| Some(state.to_vec())));
            count += 1;
            if count < 100 { Continue(()) } else { Break(()) }
        });
    }
    seen.len()
}

#[test]
fn the_examples_have_exact_types_and_no_conflicts() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../../examples")).unwrap();
    let file =
        |entry: std::fs::DirEntry| Some((entry.file_name().into_string().ok()?, std::fs::read(entry.path()).ok()?));
    let host = MemoryHost { files: folder.flatten().filter_map(file).collect() };
    let names = host.files.keys().filter_map(|name| name.strip_suffix(".cfg"));
    let names: Vec<_> = names.filter(|name| host.files.contains_key(&format!("{name}.tla"))).collect();
    assert!(names.len() >= 15);
    for spec in names {
        let mut sources = Sources::default();
        let model = load(&host, &mut sources, &Input { spec, ..Input::default() }, &mut Vec::new()).unwrap();
        let case = Case { types: infer(&model, &sources, &meter()), model, sources };
        assert_eq!(case.conflicts(), "", "{spec}");
        assert!((0..case.model.spec.variables.len() as u32).all(|at| !case.variable(at).contains("Any")), "{spec}");
        assert!(sample(&case, 300, spec) > 1, "{spec}");
    }
}

#[rustfmt::skip]
const LEAVES: &[&str] = &[
    "x", "x", "x", "y", "y", "y", "1", "2", r#""aa""#, r#""bb""#, "None", "RM", "{}", "<<>>", "TRUE", "1..2", "<<1, 2>>",
    r#"[aa |-> "aa"]"#, r#"[aa |-> "bb", bb |-> 1]"#,
];

/// `$` is any expression, `?` a condition, and `!` a new name, which `%` may then use. `&` is a name alone.
#[rustfmt::skip]
const FORMS: &[&str] = &[
    "{$}", "{$, $}", "<<$>>", "<<$, $>>", "[aa |-> $]", "[aa |-> $, bb |-> $]", "$ + 1", r"$ \cup $", r"$ \cap $",
    r"$ \ {$}", "UNION {$}", "DOMAIN $", "$[$]", "$[1]", "$.aa", "$ :> $", "$ @@ $", "Append($, $)", "Head($)", "Tail($)",
    r"$ \o $", "[$ EXCEPT ![$] = $]", "[$ EXCEPT !.aa = <<@>>]", "[$ EXCEPT ![1][$] = $]", "IF ? THEN $ ELSE $",
    "IF ? THEN & ELSE &", "IF ? THEN & ELSE &", "CASE ? -> & [] ? -> & [] OTHER -> &", r"{% : ! \in {$, $}}",
    r"{! \in {$, $} : ! # $}", r"{! \in $ : ?}", r"[! \in $ |-> %]", r"[! \in 1..2 |-> %]", r"CHOOSE ! \in {$} : TRUE",
    "LET ! == $ IN IF ! = $ THEN % ELSE %", "Pick($, $)", "Walk($, $, 2)", "Ping($, 3)", "Pong($, $, 2)",
    "Twice(LAMBDA ! : %, $)", "SetToSeq($)",
    "FoldSet(LAMBDA !, !b : %, $, 1..2)", "SetToBag({$}) (+) $", "Reverse($)",
];

#[rustfmt::skip]
const CONDITIONS: &[&str] = &[
    "& = $", "& # $", "$ = &", "& = None", "& = <<>>", r"& \in {$, $}", r"& \notin {$}", r#"&.aa = "aa""#, "&[1] = $",
    r#""bb" \in DOMAIN &"#, "Len(&) = 0", "Len(&) # 2", "~?", r"? /\ ?", r"? \/ ?", "? => ?",
];

const DEFINITIONS: &str = "Pick(a, b) == IF a = None THEN b ELSE a  Twice(F(_), a) == F(F(a))
    RECURSIVE Walk(_, _, _) Walk(a, b, n) == IF n = 0 THEN a ELSE LET c == Walk(b, {a}, n - 1) IN Pick(c, b)
    RECURSIVE Ping(_, _), Pong(_, _, _) Ping(a, n) == IF n = 0 THEN a ELSE Pong(Pong(a, 1, n - 1), None, n - 1)
    Pong(a, b, n) == IF n = 1 THEN Pick(b, Pong(b, a, 0)) ELSE Ping(IF n = 0 THEN b ELSE a, n)";

/// Most of its expressions are ill-typed.
struct Generator {
    random: Rng,
    names: usize,
}

impl Generator {
    fn one(&mut self, choices: &[&str], depth: u32, scope: &[String]) -> String {
        self.names += 1;
        let (form, name) = (choices[self.random.usize(..choices.len())], format!("n{}", self.names));
        let (mut text, mut before) = (String::new(), ' ');
        let mut letters = form.chars().peekable();
        while let Some(letter) = letters.next() {
            let is_except = before == ' ' && matches!(letters.peek(), Some('[' | '.'));
            match letter {
                '$' => text += &self.expression(depth, scope),
                '%' => text += &self.expression(depth, &[scope, &[name.clone(), name.clone()]].concat()),
                '?' => {
                    text += &self.one(
                        if depth == 0 { &CONDITIONS[..5] } else { CONDITIONS },
                        depth.saturating_sub(1),
                        scope,
                    )
                }
                '&' => text += &scope[self.random.usize(..scope.len())],
                '!' if !is_except => text += &name,
                _ => text.push(letter),
            }
            before = letter;
        }
        format!("({text})")
    }

    fn expression(&mut self, depth: u32, scope: &[String]) -> String {
        match self.random.u8(..4) {
            0 => scope[self.random.usize(..scope.len())].clone(),
            1 => self.one(LEAVES, 0, scope),
            _ => self.one(if depth == 0 { LEAVES } else { FORMS }, depth.saturating_sub(1), scope),
        }
    }
}

#[test]
fn generated_specs_stay_within_their_types() {
    let (scope, mut states) = (["x".to_string(), "y".to_string()], 0);
    for seed in 0..400 {
        let mut generator = Generator { random: Rng::with_seed(seed), names: 0 };
        let [x, y, other] = [(); 3].map(|()| generator.one(&LEAVES[6..], 0, &scope));
        let action =
            generator.one(&[r"x' = $ /\ y' = &", r"? /\ y' = $ /\ x' = &", r"x' = & /\ y' \in {$}"], 3, &scope);
        let body = format!(r"{DEFINITIONS} Init == (x = {x} \/ x = {other}) /\ y = {y} Next == {action}");
        let case = system(&body);
        for def in (0..case.model.spec.defs.len() as u32).map(DefId) {
            assert!(!case.types.definition(&case.model.spec, def).to_string().is_empty());
        }
        assert_eq!(case.types.halt, None, "{body}");
        states += sample(&case, 6, &body);
    }
    assert!(states > 1000, "{states}");
}
