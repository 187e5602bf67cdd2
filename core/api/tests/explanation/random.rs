//! Random specs with random formulas. Whatever a check finds has to be explained, and only by what is true.

use std::collections::BTreeMap;

use fastrand::Rng;
use ravel_api::report::Verdict;

use crate::Project;

struct Generator {
    rng: Rng,
    /// The integers that are in scope.
    names: Vec<String>,
    made: usize,
    primes: bool,
    calls: bool,
}

impl Generator {
    fn pick<'t>(&mut self, options: &[&'t str]) -> &'t str {
        options[self.rng.usize(..options.len())]
    }

    fn variable(&mut self, name: &str) -> String {
        format!("{name}{}", if self.primes && self.rng.bool() { "'" } else { "" })
    }

    fn number(&mut self, depth: u32) -> String {
        match self.rng.u32(..if depth == 0 { 4 } else { 8 }) {
            0 => self.rng.u32(..3).to_string(),
            1 | 2 if !self.names.is_empty() => self.names[self.rng.usize(..self.names.len())].clone(),
            1..=3 => self.variable("x"),
            4 => format!("({} + {})", self.number(depth - 1), self.number(depth - 1)),
            5 => format!("Cardinality({})", self.variable("s")),
            _ => format!("{}[1 + ({} % 2)]", self.variable("f"), self.number(depth - 1)),
        }
    }

    fn set(&mut self) -> String {
        match self.rng.u32(..3) {
            0 => self.variable("s"),
            1 => format!("(0..{})", self.number(0)),
            _ => format!("{{{}, {}}}", self.number(1), self.number(0)),
        }
    }

    fn with_name(&mut self, make: impl FnOnce(&mut Self) -> String) -> (String, String) {
        self.made += 1;
        self.names.push(format!("n{}", self.made));
        let body = make(self);
        (self.names.pop().unwrap(), body)
    }

    fn formula(&mut self, depth: u32) -> String {
        let inner = |this: &mut Self| this.formula(depth - 1);
        let text = match self.rng.u32(..if depth == 0 { 5 } else { 14 }) {
            0..=2 => format!("{} {} {}", self.number(2), self.pick(&["=", "#", "<", ">="]), self.number(1)),
            3 => format!("{} {} {}", self.number(1), self.pick(&[r"\in", r"\notin"]), self.set()),
            4 if self.rng.bool() => format!(r"{} \in [1..2 -> {}]", self.variable("f"), self.set()),
            4 => format!(r"{} \subseteq {}", self.set(), self.set()),
            5..=8 => format!("{} {} {}", inner(self), self.pick(&[r"/\", r"/\", r"\/", "=>", "<=>"]), inner(self)),
            9 if self.rng.bool() => format!("~{}", inner(self)),
            9 => format!("IF {} THEN {} ELSE {}", inner(self), inner(self), inner(self)),
            10 if self.calls => format!("Test({}, {})", self.number(1), self.number(0)),
            11 => {
                let (value, (name, body)) = (self.number(1), self.with_name(inner));
                format!("LET {name} == {value} IN {body}")
            }
            _ => {
                let (set, (name, body)) = (self.set(), self.with_name(inner));
                format!(r"{} {name} \in {set} : {body}", self.pick(&[r"\A", r"\E"]))
            }
        };
        format!("({text})")
    }

    fn temporal(&mut self, depth: u32) -> String {
        let inner = |this: &mut Self| if depth == 0 { this.formula(1) } else { this.temporal(depth - 1) };
        match self.rng.u32(..if depth == 0 { 4 } else { 7 }) {
            0..=2 => format!("({}{})", self.pick(&["<>", "[]<>", "<>[]"]), inner(self)),
            3 => format!("({} ~> {})", inner(self), inner(self)),
            4 => format!("(~{})", inner(self)),
            5 => format!("({} {} {})", inner(self), self.pick(&[r"\/", "=>"]), inner(self)),
            _ => {
                let (name, body) = self.with_name(inner);
                format!(r"(\E {name} \in 0..1 : {body})")
            }
        }
    }

    fn project(&mut self) -> Project {
        self.names = vec!["a".into(), "b".into()];
        let test = self.formula(2);
        (self.names, self.calls) = (vec!["p".into()], true);
        let (guards, value) = ([0; 3].map(|_| self.formula(1)), self.number(1));
        self.names.clear();
        let fairness = self.pick(&["TRUE", "WF_vars(Next)", "WF_vars(Count(1))", "SF_vars(Store(0))"]);
        let (config, goal) = match self.rng.u32(..5) {
            0 => ("", "TRUE".into()),
            1 => ("CHECK_DEADLOCK FALSE INVARIANT Goal", self.formula(3)),
            2 => {
                self.primes = true;
                ("CHECK_DEADLOCK FALSE PROPERTY Goal", format!("[][{}]_vars", self.formula(3)))
            }
            _ => ("CHECK_DEADLOCK FALSE PROPERTY Goal", self.temporal(1)),
        };
        let [count, store, toggle] = guards;
        let body = format!(
            r"VARIABLES f, s, x
vars == <<f, s, x>>
Test(a, b) == {test}
Count(p) == {count} /\ x' = (x + p) % 3 /\ UNCHANGED <<f, s>>
Store(p) == f' = [f EXCEPT ![p + 1] = {value} % 2] /\ {store} /\ UNCHANGED <<s, x>>
Toggle(p) == {toggle} /\ s' = (IF p \in s THEN s \ {{p}} ELSE s \cup {{p}}) /\ UNCHANGED <<f, x>>
Next == \E p \in 0..1 : Count(p) \/ Store(p) \/ Toggle(p)
Spec == f = <<0, 1>> /\ s = {{}} /\ x = 0 /\ [][Next]_vars /\ {fairness}
Goal == {goal}"
        );
        Project::new(&body, &format!("SPECIFICATION Spec {config}"))
    }
}

#[test]
fn every_claim_is_true() {
    let (mut kinds, mut claims) = (BTreeMap::new(), 0);
    for seed in 0..400 {
        let project =
            Generator { rng: Rng::with_seed(seed), names: Vec::new(), made: 0, primes: false, calls: false }.project();
        if project.check().verdict != Verdict::Violated {
            continue;
        }
        let (report, explanation) = project.explained();
        assert!(!explanation.causes.is_empty(), "{}", project.files[0].1);
        claims += project.verify(&report.trace.unwrap(), &explanation);
        *kinds.entry(format!("{:?}", explanation.violation.unwrap().kind)).or_insert(0) += 1;
    }
    println!("{claims} claims, of {kinds:?}");
    assert!(claims > 1000 && kinds.len() == 4, "{claims} claims, of {kinds:?}");
}
