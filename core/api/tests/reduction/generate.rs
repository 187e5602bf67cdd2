//! Small random systems of processes. Most steps are local, so that there is something to reduce, and what can go wrong
//! depends on the order of the few that are not.

use fastrand::Rng;

/// The one way in which a spec may go wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hazard {
    Invariant,
    Deadlock,
    Assertion,
    Error,
}

const VARIABLES: [&str; 5] = ["pc", "own", "cell", "flag", "bag"];
const PROCESSES: usize = 3;
const LABELS: usize = 4;

struct Generator {
    rng: Rng,
    hazard: Hazard,
}

impl Generator {
    fn digit(&mut self) -> u8 {
        self.rng.u8(..3)
    }

    fn process(&mut self) -> usize {
        self.rng.usize(1..=PROCESSES)
    }

    fn label(&mut self) -> String {
        format!("\"l{}\"", self.rng.usize(..=LABELS))
    }

    fn field(&mut self) -> &'static str {
        if self.rng.bool() { "a" } else { "b" }
    }

    /// From 0 to 2.
    fn number(&mut self, p: usize) -> String {
        let (field, other, digit) = (self.field(), self.process(), self.digit());
        match self.rng.u8(..24) {
            0 => format!("own[{other}].{field}"),
            1 | 2 => format!("cell[{other}]"),
            3 => format!("cell[own[{p}].{field} + 1]"),
            4 => "flag".into(),
            5 => format!("Down(cell[{other}])"),
            6 => "(Cardinality(bag) % 3)".into(),
            7 => format!("(LET r == own[{other}] IN (r.a + r.b) % 3)"),
            8 => format!("((Len(cell) + {digit}) % 3)"),
            9..=15 => format!("((own[{p}].{field} + {digit}) % 3)"),
            _ => digit.to_string(),
        }
    }

    /// About any process.
    fn fact(&mut self) -> String {
        let (p, field, digit, label) = (self.process(), self.field(), self.digit(), self.label());
        match self.rng.u8(..12) {
            0..=2 => format!("pc[{p}] = {label}"),
            3 => format!("pc[{p}] \\in {{{label}, {}}}", self.label()),
            4 => format!("{label} # pc[{p}]"),
            5 => format!("cell[{p}] = {digit}"),
            6 => format!("cell[{p}] \\in 1..2"),
            7 => format!("flag = {digit}"),
            8 => format!("own[{p}].{field} = {digit}"),
            9 => format!("own[{p}] = [a |-> {digit}, b |-> 0]"),
            10 => format!("own[{p}].{field} > cell[{}]", self.process()),
            _ => format!("{digit} \\in bag"),
        }
    }

    fn rare(&mut self) -> String {
        (0..self.rng.u8(2..4)).map(|_| self.fact()).collect::<Vec<_>>().join(" /\\ ")
    }

    fn guard(&mut self, p: usize) -> String {
        let (digit, other) = (self.digit(), self.process());
        match (self.rng.u8(..30), self.hazard) {
            (0, _) => self.fact(),
            (1, _) => format!("~({})", self.fact()),
            (2, _) => format!("(({}) \\/ ({}))", self.fact(), self.fact()),
            (3, _) => format!("{} # {digit}", self.number(p)),
            (4, _) => format!("ENABLED (flag' = cell[{other}] /\\ flag' # {digit})"),
            (5..=7, Hazard::Assertion) => format!("Assert(~({}), \"no\")", self.rare()),
            (5, Hazard::Error) => format!("(IF {} THEN 1 \\div 0 = 1 ELSE TRUE)", self.rare()),
            (6, Hazard::Error) => format!("<<0, 1>>[1 + {}] = 0", self.number(p)),
            _ => "TRUE".into(),
        }
    }

    /// The variable, and what assigns it.
    fn update(&mut self, p: usize) -> (&'static str, String) {
        let (field, other, digit, value) = (self.field(), self.process(), self.digit(), self.number(p));
        match self.rng.u8(..26) {
            0 | 1 => ("cell", format!("cell' = [cell EXCEPT ![{other}] = {value}]")),
            2 => ("cell", format!("cell' = [cell EXCEPT ![{value} + 1] = {digit}]")),
            3 => ("cell", format!("cell' = [cell EXCEPT ![{other}] = {digit}, ![{p}] = (@ + 1) % 3]")),
            4 => ("cell", format!("cell' = [cell EXCEPT ![{p}] = {value}] /\\ cell'[{other}] # {digit}")),
            5 => ("cell", format!("cell' = (IF {} THEN cell ELSE [cell EXCEPT ![{p}] = {digit}])", self.fact())),
            6 => ("flag", format!("flag' = {value}")),
            7 => ("flag", format!("flag' \\in {{{value}, {digit}}}")),
            8 => ("bag", format!("bag' = bag \\cup {{{value}}}")),
            9 => ("bag", format!("(\\E e \\in bag \\cup {{0}} : flag # {digit} /\\ bag' = bag \\ {{e}})")),
            10 => ("own", format!("own' = [own EXCEPT ![{other}].{field} = {value}]")),
            11 => ("own", format!("own' = [own EXCEPT ![{p}] = [a |-> {value}, b |-> @.a]]")),
            12 => ("own", format!("own' = [own EXCEPT ![{p}] = LET o == @ IN [o EXCEPT !.a = o.b]]")),
            13 => ("own", format!("(\\E v \\in 0..1 : own' = [own EXCEPT ![{p}].{field} = v])")),
            14 | 15 => ("cell", format!("cell' = [cell EXCEPT ![{p}] = {value}]")),
            _ => ("own", format!("own' = [own EXCEPT ![{p}].{field} = {value}]")),
        }
    }

    fn way(&mut self, p: usize, at: usize) -> String {
        let target = if self.rng.u8(..6) == 0 { self.rng.usize(..=LABELS) } else { at + 1 };
        let (variable, update) = self.update(p);
        let kept: Vec<_> = VARIABLES[1..].iter().copied().filter(|&other| other != variable).collect();
        let (guard, kept) = (self.guard(p), kept.join(", "));
        format!("({guard} /\\ {update} /\\ pc' = [pc EXCEPT ![{p}] = \"l{target}\"] /\\ UNCHANGED <<{kept}>>)")
    }

    fn step(&mut self, p: usize, at: usize) -> String {
        let body = match self.rng.u8(..8) {
            0 => format!("({} \\/ {})", self.way(p, at), self.way(p, at)),
            1 => format!("(IF {} = 0 THEN {} ELSE {})", self.number(p), self.way(p, at), self.way(p, at)),
            _ => self.way(p, at),
        };
        // A guard before the test of the label is evaluated wherever the process is.
        let first = if self.rng.u8(..8) == 0 { self.guard(p) } else { "TRUE".into() };
        format!("{first} /\\ pc[{p}] = \"l{at}\" /\\ {body}")
    }

    fn invariant(&mut self) -> String {
        let (p, digit) = (self.process(), self.digit());
        match self.rng.u8(..8) {
            0 => "own \\in [1..3 -> [a : 0..2, b : 0..1]]".into(),
            1 => format!("cell \\in {{0, 1, 2}} \\X {{0, 1, 2}} \\X {{0, {digit}}}"),
            2 => format!("own[{p}].a + own[{}].b + cell[{p}] < {}", self.process(), 3 + digit),
            3 => format!(
                "\\A i, j \\in 1..3 : i # j => ~(pc[i] = {0} /\\ pc[j] = {0} /\\ cell[i] = {digit})",
                self.label()
            ),
            4 => format!("(({}) => ~({}))", self.fact(), self.rare()),
            _ => format!("~({})", self.rare()),
        }
    }
}

/// The body of a module, and its configuration.
pub fn system(seed: u64, hazard: Hazard) -> (String, String) {
    let mut generator = Generator { rng: Rng::with_seed(seed), hazard };
    let mut text = format!(
        "VARIABLES {}\nRECURSIVE Down(_)\nDown(n) == IF n = 0 THEN flag ELSE Down(n - 1)\n\
         Init == pc = [p \\in 1..3 |-> \"l0\"] /\\ own = [p \\in 1..3 |-> [a |-> 0, b |-> 0]] /\\ cell = <<0, 0, 0>>\n\
         /\\ flag = 0 /\\ bag = {{}}\nStay == UNCHANGED <<{0}>>\n",
        VARIABLES.join(", ")
    );
    let mut arms = vec!["((\\A p \\in 1..3 : pc[p] = \"l4\") /\\ Stay)".to_owned()];
    for (p, at) in (1..=PROCESSES).flat_map(|p| (0..LABELS).map(move |at| (p, at))) {
        let step = generator.step(p, at);
        text += &format!("Step{p}{at} == {step}\n");
        arms.push(format!("Step{p}{at}"));
    }
    if generator.rng.u8(..4) == 0 {
        // It can go round for ever, and so put off the other processes.
        let spin = "own' = [own EXCEPT ![1].b = (@ + 1) % 2] /\\ UNCHANGED <<pc, cell, flag, bag>>";
        text += &format!("Spin == pc[1] # \"l2\" /\\ {spin}\n");
        arms.push("Spin".into());
    }
    generator.rng.shuffle(&mut arms);
    let invariant = if hazard == Hazard::Invariant { generator.invariant() } else { "TRUE".into() };
    text += &format!(
        "Next == {}\nTypes == own \\in [1..3 -> [a : 0..2, b : 0..2]] /\\ cell \\in [1..3 -> Nat]\nGood == {invariant}",
        arms.join(" \\/ ")
    );
    let deadlock = if hazard == Hazard::Deadlock { "TRUE" } else { "FALSE" };
    (text, format!("INIT Init NEXT Next INVARIANTS Types Good CHECK_DEADLOCK {deadlock}"))
}
