//! The axioms for constructors that take any number of operands, and others that are made to measure.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::formula::Kind;
use super::value::numeral;
use super::{Encoded, Encoder};
use crate::logic::{Op, Term};

/// One text for each number from 1 to `count`.
fn each(count: usize, text: impl Fn(usize) -> String) -> String {
    (1..=count).map(text).collect::<Vec<_>>().join(" ")
}

/// A function whose operands are called `a1`, `a2` and so on.
struct Family<'a> {
    name: &'a str,
    count: usize,
}

impl Family<'_> {
    fn term(&self) -> String {
        format!("({} {})", self.name, each(self.count, |at| format!("a{at}")))
    }

    fn declaration(&self) -> String {
        format!("(declare-fun {} ({}) U)\n", self.name, each(self.count, |_| "U".into()))
    }

    fn axiom(&self, more: &str, body: &str, pattern: &str) -> String {
        let variables = each(self.count, |at| format!("(a{at} U)"));
        format!("(assert (forall ({variables}{more}) (! {body} :pattern ({pattern}))))\n")
    }

    fn fact(&self, body: &str) -> String {
        self.axiom("", body, &self.term())
    }

    /// `body` says when `x` is a member.
    fn members(&self, body: &str) -> String {
        let member = format!("(Mem x {})", self.term());
        self.axiom(" (x U)", &format!("(= {member} {body})"), &member)
    }

    /// It is the function from `keys` to its operands.
    fn table(&self, keys: &[String], domain: &str, more: &str) -> String {
        let term = self.term();
        let values = each(self.count, |at| format!("(= (App {term} {}) a{at})", keys[at - 1]));
        self.declaration() + &self.fact(&format!("(and (IsFun {term}) (= (Dom {term}) {domain}) {values} {more})"))
    }

    /// It is the set of those tables, made by `table`, whose values lie in its operands.
    fn tables(&self, keys: &[String], table: &str) -> String {
        let values = each(self.count, |at| format!("(App x {})", keys[at - 1]));
        let fit = each(self.count, |at| format!("(Mem (App x {}) a{at})", keys[at - 1]));
        self.declaration() + &self.members(&format!("(and (Same1 x ({table} {values})) {fit})"))
    }
}

impl Encoder<'_, '_> {
    /// The function for a listed set, a tuple, a product or a CASE.
    pub fn family(&mut self, op: Op, count: usize) -> String {
        let name = match (op, count) {
            (Op::Set, 0) => return "Empty".into(),
            (Op::Tuple, 0) => return "NoItems".into(),
            _ => format!("{op:?}{count}"),
        };
        let (family, keys) =
            (Family { name: &name, count }, (1..=count).map(|at| format!("(Num {at})")).collect::<Vec<_>>());
        let term = family.term();
        match op {
            Op::Set => {
                let members = family.members(&format!("(or false {})", each(count, |at| format!("(= x a{at})"))));
                let listed = family.fact(&format!("(and true {})", each(count, |at| format!("(Mem a{at} {term})"))));
                self.section(&name, || family.declaration() + &members + &listed);
                self.section(&format!("{name} Finite"), || family.fact(&format!("(Finite {term})")));
                self.section(&format!("{name} Card"), || {
                    family.axiom("", &format!("(= (Val (Card {term})) {})", distinct(count)), &format!("(Card {term})"))
                });
            }
            Op::Tuple => {
                let (set, range) = (self.family(Op::Set, count), format!("(Range (Num 1) (Num {count}))"));
                let more = format!("(= {range} ({set} {})) (= (Items {range}) {count})", keys.join(" "));
                self.section(&name, || family.table(&keys, &range, &more));
                let length = format!("(and (IsSeq {term}) (= (Len {term}) (Num {count})))");
                self.section(&format!("{name} Len"), || family.fact(&length));
            }
            Op::Product => {
                let tuple = self.family(Op::Tuple, count);
                self.section(&name, || family.tables(&keys, &tuple));
            }
            _ => {
                let taken = each(count / 2, |arm| format!("(and (= a{} Yes) (= {term} a{}))", 2 * arm - 1, 2 * arm));
                let none = each(count / 2, |arm| format!("(not (= a{} Yes))", 2 * arm - 1));
                let other = if count % 2 == 1 { format!("(= {term} a{count})") } else { "true".into() };
                self.section(&name, || {
                    family.declaration() + &family.fact(&format!("(or false {taken} (and true {none} {other}))"))
                });
            }
        }
        name
    }

    /// The function for a record or a set of records.
    pub fn record(&mut self, op: Op, fields: Vec<Term>) -> Encoded<String> {
        let keys: Vec<_> = self.values(&fields)?.iter().map(|key| format!("{key}")).collect();
        let shape = self.shapes.iter().position(|known| *known == fields).unwrap_or_else(|| {
            self.shapes.push(fields);
            self.shapes.len() - 1
        });
        let (record, records, count) = (format!("Record{shape}"), format!("Records{shape}"), keys.len());
        let domain = format!("({} {})", self.family(Op::Set, count), keys.join(" "));
        let numbered = format!("(= (Fields {domain}) {shape})");
        self.section(&record, || Family { name: &record, count }.table(&keys, &domain, &numbered));
        self.section(&records, || Family { name: &records, count }.tables(&keys, &record));
        Ok(if op == Op::Record { record } else { records })
    }

    /// A product, quotient or remainder. With a numeral, it gets an axiom that is linear.
    pub fn arithmetic(&mut self, op: Op, name: &str, args: &[Term]) {
        let (at, number, symbol) = match (op, self.logic.terms.op(args[0]), self.logic.terms.op(args[1])) {
            (Op::Multiply, Op::Int(number), _) => (0, number, "*"),
            (Op::Multiply, _, Op::Int(number)) => (1, number, "*"),
            (Op::Divide, _, Op::Int(number @ 1..)) => (1, number, "div"),
            (Op::Modulo, _, Op::Int(number @ 1..)) => (1, number, "mod"),
            _ => return self.nonlinear = true,
        };
        let number = numeral(number);
        let term = if at == 0 { format!("({name} (Num {number}) a)") } else { format!("({name} a (Num {number}))") };
        let body = format!("(=> (Mem a Ints) (= {term} (Num ({symbol} (Val a) {number}))))");
        if self.made.insert(term.clone()) {
            self.commands += &format!("(assert (forall ((a U)) (! {body} :pattern ({term}))))\n");
        }
    }

    /// Where a set or a function is built for an operator, the solver is to ask whether two such arguments are equal.
    pub fn compare_arguments(&mut self, name: &str, args: &[Term]) {
        let family = Family { name, count: args.len() };
        for (at, &arg) in (1..).zip(args) {
            let equality = match self.kind(arg) {
                Kind::Set => "SameSet",
                Kind::Function => "Same1",
                _ => continue,
            };
            if self.is_eager() && self.made.insert(format!("{name} {at}")) {
                let others = each(args.len(), |it| if it == at { "b".into() } else { format!("a{it}") });
                let body = format!("(= ({equality} a{at} b) (= a{at} b))");
                self.commands += &family.axiom(" (b U)", &body, &format!("{} ({name} {others})", family.term()));
            }
        }
    }
}

/// How many of the operands differ from all before them.
fn distinct(count: usize) -> String {
    let is_new = |at| format!("(ite (or false false {}) 0 1)", each(at - 1, |earlier| format!("(= a{at} a{earlier})")));
    format!("(+ 0 {})", each(count, is_new))
}
