//! Arithmetic: case by case while there are few cases, and otherwise on words.

use alloc::vec::Vec;

use ravel_circuit::Lit;
use ravel_tla_reference::{Value, arithmetic};
use ravel_tla_resolve::Builtin;

use super::{Kind, Open, Term, Word};
use crate::builder::{Builder, Encoded};

/// The most pairs of cases for one operation, and the most literals that are counted in unary.
const PAIRS: usize = 4096;
const UNARY: usize = 128;

fn numbers(open: &Open) -> Vec<(i64, Lit)> {
    open.atoms
        .iter()
        .filter_map(|atom| if let Value::Int(number) = atom.0 { Some((number, atom.1)) } else { None })
        .collect()
}

impl Open {
    /// The least and the greatest integer that it may be.
    pub fn span(&self) -> Option<(i64, i64)> {
        let numbers = numbers(self);
        let listed = numbers.first().zip(numbers.last()).map(|(first, last)| (first.0, last.0));
        self.word.as_ref().map(|(_, word)| (word.low, word.high)).or(listed)
    }
}

impl Builder {
    /// Whether it is an integer, and which.
    pub fn integer_part(&mut self, open: &Open) -> Encoded<Option<(Lit, Word)>> {
        let numbers = numbers(open);
        if numbers.is_empty() {
            return Ok(open.word.clone());
        }
        let guard = self.is_integer(open);
        let words: Vec<_> = numbers.into_iter().map(|(number, lit)| (lit, Word::constant(number))).collect();
        Ok(Some((guard, self.select_word(&words)?)))
    }

    pub fn is_integer(&mut self, open: &Open) -> Lit {
        if open.span().is_none() {
            return Lit::FALSE;
        }
        !self.aig.any(open.others(Some(Kind::Word), |atom| matches!(atom, Value::Int(_))))
    }

    pub fn demand_integer(&mut self, term: &Term) {
        self.demand(&term.open(), Some(Kind::Word), |atom| matches!(atom, Value::Int(_)));
    }

    fn as_word(&mut self, term: &Term) -> Encoded<Word> {
        Ok(self.integer_part(&term.open())?.map_or(Word::constant(0), |word| word.1))
    }

    /// It means nothing unless both are integers.
    pub fn less(&mut self, a: &Term, b: &Term) -> Encoded<Lit> {
        let (left, right) = (a.open(), b.open());
        if left.word.is_some() || right.word.is_some() {
            let (a, b) = (self.as_word(a)?, self.as_word(b)?);
            return Ok(self.word_less(&a, &b));
        }
        let (left, right) = (numbers(&left), numbers(&right));
        self.spend(1 + left.len() * right.len() / 4)?;
        if let [(bound, _)] = right[..] {
            return Ok(!self.at_least(&left, bound));
        }
        let above = |(number, lit): (i64, Lit)| {
            (lit, number.checked_add(1).map_or(Lit::FALSE, |next| self.at_least(&right, next)))
        };
        let mut cases: Vec<_> = left.into_iter().map(above).collect();
        Ok(self.one_of(&mut cases))
    }

    fn at_least(&mut self, numbers: &[(i64, Lit)], bound: i64) -> Lit {
        let (below, above) = numbers.split_at(numbers.partition_point(|case| case.0 < bound));
        if below.len() < above.len() {
            !self.aig.any(below.iter().map(|case| case.1))
        } else {
            self.aig.any(above.iter().rev().map(|case| case.1))
        }
    }

    pub fn arithmetic(&mut self, op: Builtin, a: &Term, b: &Term) -> Encoded<Term> {
        if let (Term::Known(Value::Int(a)), Term::Known(Value::Int(b))) = (a, b)
            && let Some(value) = arithmetic(op, *a, *b)
        {
            return Ok(Term::Known(value));
        }
        self.demand_integer(a);
        self.demand_integer(b);
        match op {
            Builtin::Less => return self.less(a, b).map(Term::boolean),
            Builtin::Greater => return self.less(b, a).map(Term::boolean),
            Builtin::LessEq => return Ok(Term::boolean(!self.less(b, a)?)),
            Builtin::GreaterEq => return Ok(Term::boolean(!self.less(a, b)?)),
            _ => {}
        }
        let is_listed = a.open().word.is_none() && b.open().word.is_none();
        if op == Builtin::Power || is_listed && a.count().saturating_mul(b.count()) <= PAIRS as u64 {
            return self.by_cases(&[a.clone(), b.clone()], |pair| match pair {
                [Value::Int(a), Value::Int(b)] => arithmetic(op, *a, *b),
                _ => None,
            });
        }
        let (a, b) = (self.as_word(a)?, self.as_word(b)?);
        Ok(Term::word(match op {
            Builtin::Add => self.word_sum(&a, &b),
            Builtin::Subtract => self.word_difference(&a, &b),
            Builtin::Multiply => self.word_product(&a, &b)?,
            _ => self.divided(op, a, b)?,
        }))
    }

    fn divided(&mut self, op: Builtin, a: Word, b: Word) -> Encoded<Word> {
        let zero = Word::constant(0);
        let (is_zero, is_negative) = (self.word_is(&b, 0), self.word_less(&b, &zero));
        self.fail_if(is_zero);
        if op == Builtin::Modulo {
            self.fail_if(is_negative);
            return Ok(self.word_division(&a, &b)?.1);
        } else if is_negative == Lit::FALSE {
            return Ok(self.word_division(&a, &b)?.0);
        }
        let (minus_a, minus_b) = (self.word_difference(&zero, &a), self.word_difference(&zero, &b));
        let a = self.select_word(&[(is_negative, minus_a), (!is_negative, a)])?;
        let b = self.select_word(&[(is_negative, minus_b), (!is_negative, b)])?;
        Ok(self.word_division(&a, &b)?.0)
    }

    /// How many of the literals are true.
    pub fn tally(&mut self, lits: impl Iterator<Item = Lit>) -> Encoded<Term> {
        let (sure, open): (Vec<_>, Vec<_>) = lits.partition(|&lit| lit == Lit::TRUE);
        let least = sure.len() as i64;
        if open.len() > UNARY {
            let mut words: Vec<_> =
                open.into_iter().map(|bit| Word { low: 0, high: 1, bits: Vec::from([bit]) }).collect();
            while words.len() > 1 {
                self.spend(words.len())?;
                let zero = Word::constant(0);
                words = words.chunks(2).map(|pair| self.word_sum(&pair[0], pair.get(1).unwrap_or(&zero))).collect();
            }
            return Ok(Term::word(self.word_sum(&words[0], &Word::constant(least))));
        }
        let mut reached = Vec::new();
        for lit in open {
            self.spend(reached.len())?;
            reached.push(Lit::FALSE);
            for at in (0..reached.len()).rev() {
                let now = self.aig.and(lit, at.checked_sub(1).map_or(Lit::TRUE, |before| reached[before]));
                reached[at] = self.aig.or(reached[at], now);
            }
        }
        Ok(self.unary(least, &reached))
    }

    /// `least` plus the number of true literals, where each is true only if the one before is.
    pub fn unary(&mut self, least: i64, reached: &[Lit]) -> Term {
        let steps = [&[Lit::TRUE], reached, &[Lit::FALSE]].concat();
        let cases =
            steps.windows(2).zip(least..).map(|(pair, number)| (Value::Int(number), self.aig.and(pair[0], !pair[1])));
        Term::atoms(cases.collect())
    }
}
