//! Random TLA+, mostly well typed, so that most of it has a value and some of it is an error.

use fastrand::Rng;

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Bool,
    Int,
    Atom,
    /// Of integers, like `Seq`.
    Set,
    Seq,
    /// `[a |-> Int, b |-> Atom]`
    Record,
    Records,
    Sets,
    /// From atoms to integers.
    Map,
}

use Type::*;

pub const TYPES: [Type; 9] = [Bool, Int, Atom, Set, Seq, Record, Records, Sets, Map];

/// Definitions that the generated text may use.
pub const PRELUDE: &str = r#"
EXTENDS Integers, Sequences, FiniteSets, TLC, Functions
CONSTANTS p, q
Twice(F(_), v) == F(F(v))
Either(c, u, v) == IF c THEN u ELSE v
RECURSIVE Total(_), Count(_, _), Reduce(_, _, _), IsEven(_), IsOdd(_)
Total(T) == IF T = {} THEN 0 ELSE LET e == CHOOSE e \in T : TRUE IN e + Total(T \ {e})
Count(k, acc) == CASE k <= 0 \/ k > 9 -> acc [] OTHER -> Count(k - 1, acc + k)
Reduce(Op(_, _), t, base) == IF t = <<>> THEN base ELSE Op(Head(t), Reduce(Op, Tail(t), base))
IsEven(k) == k = 0 \/ IsOdd(k - 1)
IsOdd(k) == k # 0 /\ IsEven(k - 1)
fib[k \in 0..12] == IF k < 2 THEN k ELSE fib[k - 1] + fib[k - 2]
"#;

/// In a form, `%i` and the like stand for an expression of a type, and `%I` for one in which `$` is a new integer.
/// `%R` is a boolean in which `$` is a record, `%Z` a boolean in which it is an integer, and `%Y` one with a set.
fn forms(kind: Type) -> &'static [&'static str] {
    match kind {
        Bool => &[
            "%b /\\ %b",
            "%b \\/ %b",
            "%b => %b",
            "%b <=> %b",
            "~%b",
            "%i = %i",
            "%i < %i",
            "%i >= %i",
            "%a = %a",
            "%s = %s",
            "%q # %q",
            "%r = %r",
            "%m = %m",
            "%t = %t",
            "%w # %w",
            "%i \\in %s",
            "%i \\notin %s",
            "%r \\in %w",
            "%s \\in %t",
            "%s \\subseteq %s",
            "%w \\subseteq %w",
            "%i \\in Nat",
            "%i \\in Nat \\ %s",
            "%q \\in Seq(%s)",
            "%s \\in SUBSET %s",
            "%s \\subseteq Nat",
            "%m \\in [{p, q} -> %s]",
            "%q \\in [1..2 -> Int]",
            "%r \\in [a : Nat, b : {p, q}]",
            "<<%i, %i>> \\in %s \\X Nat",
            "%i \\in {$ \\in Int : %Z}",
            "%i \\in {$ \\in %s : %Z}",
            "%q \\in Seq({$ \\in Nat : %Z})",
            "%i \\in %s \\cup %s",
            "\\A $ \\in %s : %Z",
            "\\E $ \\in %s : %Z",
            "\\E $ \\in %w : %R",
            "\\A $ \\in %t : %Y",
            "\\E $2 \\in SUBSET (%s \\cap -1..3) : (\\A $ \\in $2 : %Z) /\\ Cardinality($2) = %i % 3",
            "\\E $ \\in SUBSET (0..5) : $ \\subseteq %s /\\ %Y",
            "\\E $, $2 \\in %s : $ < $2 /\\ %Z",
            "\\E <<$, $2>> \\in %s \\X %s : $ = $2 /\\ %Z",
            "IsEven(%i % 7)",
            "IsFiniteSet(%s)",
            "\\E $ \\in [1..2 -> {0, 70}] : $ = %q",
        ],
        Int => &[
            "%i + %i",
            "%i - %i",
            "%i * %i",
            "%i \\div %i",
            "%i % 4",
            "-%i",
            "%i ^ 2",
            "Len(%q)",
            "Head(%q)",
            "%q[%i]",
            "%r.a",
            "%m[%a]",
            "Cardinality(%s)",
            "Cardinality(%w)",
            "Cardinality(%t)",
            "Cardinality([{p, q} -> %s])",
            "CHOOSE $ \\in %s : %Z",
            "LET $ == %i IN %I + %I",
            "Twice(LAMBDA $ : %I, %i)",
            "Total(%s)",
            "Count(%i, %i)",
            "fib[%i % 13]",
            "Reduce(LAMBDA $, $2 : $2 + %I, %q, %i)",
            "FoldFunction(+, 0, %q)",
            "[$ \\in Int |-> %I][%i]",
            "Len(ToString(%s))",
            "LET $2[$ \\in 0..3] == IF $ = 0 THEN %i ELSE $2[$ - 1] + %I IN $2[%i % 4]",
            "[[$ \\in Nat |-> %I] EXCEPT ![1] = @ + %i][%i % 3]",
            "CASE %b -> %i [] %b -> %i",
        ],
        Atom => &["%r.b", "CHOOSE $ \\in {%a, %a} : TRUE", "CHOOSE $ \\in DOMAIN %m : TRUE"],
        Set => &[
            "{%i}",
            "{%i, %i, %i}",
            "(%i % 70)..(%i % 70) \\cap {0, 1, 3, 60, 61, 62}",
            "(%i % 3)..(%i % 5)",
            "%s \\cup %s",
            "%s \\cap %s",
            "%s \\ %s",
            "%s \\cup {%i}",
            "%s \\ {%i}",
            "%s \\cap Nat",
            "{$ \\in %s : %Z}",
            "{%I : $ \\in %s}",
            "{$ + $2 : $ \\in %s, $2 \\in %s}",
            "UNION %t",
            "DOMAIN %q",
            "Range(%q)",
            "{$.a : $ \\in %w}",
            "CHOOSE $ \\in %t : %Y",
        ],
        Seq => &[
            "<<%i>>",
            "<<%i, %i>>",
            "Append(%q, %i)",
            "Tail(%q)",
            "%q \\o %q",
            "SubSeq(%q, %i, %i)",
            "SelectSeq(%q, LAMBDA $ : %Z)",
            "[%q EXCEPT ![%i] = %i]",
            "[%q EXCEPT ![1] = @ + 1, ![2] = %i]",
            "[$ \\in 1..(%i % 4) |-> %I]",
            "(1 :> %i) @@ %q",
            "SortSeq(%q, <)",
            "SubSeq([$ \\in 1..62 |-> $], 60, 60 + (%i % 3))",
        ],
        Record => &[
            "[a |-> %i, b |-> %a]",
            "[b |-> %a, a |-> %i]",
            "[%r EXCEPT !.a = @ + %i]",
            "CHOOSE $ \\in %w : %R",
            "(\"a\" :> %i) @@ %r",
        ],
        Records => &[
            "{%r}",
            "{%r, %r}",
            "%w \\cup %w",
            "%w \\cup {%r}",
            "%w \\ {%r}",
            "%w \\cap %w",
            "%w \\ %w",
            "{$ \\in %w : %R}",
            "[a : %s, b : {%a}]",
            "{[a |-> %I, b |-> p] : $ \\in %s}",
        ],
        Sets => &["{%s, %s}", "SUBSET (%s \\cap {-1, 0, 1, 2})", "%t \\cup {%s}", "%t \\ %t", "{$ \\in %t : %Y}"],
        Map => &["[$ \\in {p, q} |-> %i]", "[%m EXCEPT ![%a] = %i]", "(%a :> %i) @@ %m"],
    }
}

fn leaves(kind: Type) -> &'static [&'static str] {
    match kind {
        Bool => &["TRUE", "FALSE"],
        Int => &["0", "1", "1", "2", "2", "3", "-1", "60", "61", "1152921504606846976"],
        Atom => &["p", "q", "p", "q", "\"a\""],
        Set => &["{}", "{1}", "1..3", "{0, 2}", "{-1, 1, 61}"],
        Seq => &["<<>>", "<<1>>", "<<2, 0>>", "<<3, 1, 2>>"],
        Record => &["[a |-> 1, b |-> p]", "[a |-> 0, b |-> q]"],
        Records => &["{}", "[a : {0, 1}, b : {p}]"],
        Sets => &["{}", "{{}}", "SUBSET {1, 2}"],
        Map => &["(p :> 1 @@ q :> 2)"],
    }
}

pub struct Generator {
    pub rng: Rng,
    pub scope: Vec<(String, Type)>,
    names: usize,
}

impl Generator {
    pub fn new(seed: u64) -> Generator {
        Generator { rng: Rng::with_seed(seed), scope: Vec::new(), names: 0 }
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    pub fn expression(&mut self, kind: Type, depth: usize) -> String {
        if depth == 0 || self.rng.u8(..6) == 0 {
            let known: Vec<_> =
                self.scope.iter().filter(|known| known.1 == kind).map(|known| known.0.clone()).collect();
            let is_named = !known.is_empty() && self.rng.u8(..3) > 0;
            return if is_named {
                known[self.rng.usize(..known.len())].clone()
            } else {
                format!("({})", self.pick(leaves(kind)))
            };
        }
        let own = "biasqrwtm".as_bytes()[kind as usize] as char;
        let form = match self.rng.u8(..12) {
            0 => format!("IF %b THEN %{own} ELSE %{own}"),
            1 => format!("Either(%b, %{own}, %{own})"),
            _ => self.pick(forms(kind)).to_string(),
        };
        self.fill(&form, depth - 1)
    }

    /// Fills in a form. `%A` is an action in which `$` is an integer, and `%X` any action.
    pub fn fill(&mut self, form: &str, depth: usize) -> String {
        self.names += 1;
        let name = format!("v{}_", self.names);
        let (mut text, mut chars) = (String::from("("), form.chars().peekable());
        while let Some(c) = chars.next() {
            let Some(code) = chars.next_if(|next| c == '%' && next.is_alphabetic()) else {
                text += &if c == '$' { name.clone() } else { c.to_string() };
                continue;
            };
            let (kind, bound) = match code {
                'I' => (Int, Some(Int)),
                'Z' | 'A' => (Bool, Some(Int)),
                'R' => (Bool, Some(Record)),
                'Y' => (Bool, Some(Set)),
                'X' => (Bool, None),
                _ => (TYPES["biasqrwtm".find(code).expect("a known code")], None),
            };
            let outer = self.scope.len();
            self.scope.extend(bound.map(|bound| (name.clone(), bound)));
            text += &if matches!(code, 'A' | 'X') { self.action(depth) } else { self.expression(kind, depth) };
            self.scope.truncate(outer);
        }
        text + ")"
    }

    /// An action that assigns `x` and `y`, both in `0..3`.
    pub fn action(&mut self, depth: usize) -> String {
        const SIMPLE: &[&str] = &[
            "x' = %i % 4 /\\ y' = %i % 4",
            "x' \\in %s \\cap 0..3 /\\ y' = (x' + %i) % 4",
            "y' = (y + 1) % 4 /\\ UNCHANGED x",
            "UNCHANGED <<y>> /\\ x' \\in {(x + 1) % 4, 0}",
            "Put(x, %i % 4) /\\ Put(y, x)",
            "UNCHANGED both",
            "Spread(%i % 3)",
            "(x' = 1 \\/ x' = 2 \\/ TRUE) /\\ x' = %i % 4 /\\ y' \\in 0..1",
            "LET $ == (x' + 1) % 4 IN (x' = 0 \\/ x' = y) /\\ y' = $",
            "x' = y /\\ \\A $ \\in {x, y} : y' \\in {$, 1}",
            "Twin!Bump /\\ x' = x",
        ];
        const COMPOUND: &[&str] = &[
            "%X \\/ %X",
            "%b /\\ %X",
            "(%b \\/ %b) /\\ %X",
            "%X /\\ (%b \\/ x' > y')",
            "\\E $ \\in %s : %A",
            "\\E $ \\in 0..2 : %A",
            "\\E $2 \\in SUBSET (%s \\cap 0..2) : (\\A $ \\in $2 : %Z \\/ %Z) /\\ Cardinality($2) > x - 2 /\\ %X",
            "IF %b THEN %X ELSE %X",
            "CASE %b -> %X [] OTHER -> %X",
            "LET $ == %i IN %A",
            "[%X]_both",
            "<<%X>>_x",
            "%X /\\ %X",
            "(%b => x' = 0) /\\ %X",
            "(\\E $ \\in %s : %Z) /\\ %X",
            "ENABLED %X /\\ %X",
            "~ENABLED <<%X>>_both /\\ %X",
            "(\\A $ \\in %s : %Z \\/ %Z) /\\ %X",
            "Either(%b, %X, %X)",
            "%X /\\ UNCHANGED (x + y)",
        ];
        let form = self.pick(if depth == 0 { SIMPLE } else { COMPOUND });
        self.fill(form, if depth == 0 { 1 } else { depth - 1 })
    }
}
