//! Formulas as people write them. `docs/petri-input.md` has the syntax.
//!
//! Numbers and formulas share one grammar, since a parenthesis can start either.

mod tokens;

use alloc::boxed::Box;
use alloc::vec::Vec;
use alloc::{format, vec};

use ravel_base::{FileId, Sources, Span};

use crate::failure::{Failure, Result, quoted};
use crate::names::{Kind, Names, Number, Relation, fireable, not};
use crate::{Formula, Model, Query, limits};
use tokens::Token;

/// A formula is of CTL if its quantifiers and temporal operators come in pairs, and else of LTL.
pub fn parse_formula(sources: &Sources, file: FileId, model: &Model) -> core::result::Result<Query, Failure> {
    let text = &sources[file].text;
    if text.len() > ravel_base::limits::FILE_BYTES {
        return Err(Failure::past(
            Span { file, start: 0, end: 0 },
            ravel_base::limits::FILE_BYTES,
            "bytes in a formula",
        ));
    }
    let mut parser = Parser { sources, tokens: tokens::tokens(text, file)?, at: 0, depth: 0, names: Names::new(model) };
    parser.query()
}

/// How tightly an operator binds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Implication,
    Or,
    And,
    Until,
    Comparison,
    Sum,
    Product,
    Operand,
}

enum Value {
    Number(Number),
    Formula(Formula),
}

struct Parsed {
    value: Value,
    span: Span,
    /// Of its outermost operator that is in no parentheses.
    level: Level,
}

impl Parsed {
    fn number(self) -> Result<Number> {
        match self.value {
            Value::Number(number) => Ok(number),
            Value::Formula(_) => {
                Err(Failure::syntax("formula-syntax", self.span, "expected a number, found a condition"))
            }
        }
    }

    fn formula(self) -> Result<Formula> {
        match self.value {
            Value::Formula(formula) => Ok(formula),
            Value::Number(_) => {
                Err(Failure::syntax("formula-syntax", self.span, "expected a condition, found a number")
                    .hint("compare it with something, as in `p > 0`"))
            }
        }
    }
}

struct Parser<'a> {
    sources: &'a Sources,
    tokens: Vec<(Token<'a>, Span)>,
    at: usize,
    depth: usize,
    names: Names<'a>,
}

fn infix(token: &Token) -> Option<(&'static str, Level)> {
    Some(match *token {
        Token::Word("U") => ("U", Level::Until),
        Token::Sign(sign @ "->") => (sign, Level::Implication),
        Token::Sign(sign @ "||") => (sign, Level::Or),
        Token::Sign(sign @ "&&") => (sign, Level::And),
        Token::Sign(sign @ ("<" | "<=" | "=" | "!=" | ">=" | ">")) => (sign, Level::Comparison),
        Token::Sign(sign @ ("+" | "-")) => (sign, Level::Sum),
        Token::Sign(sign @ "*") => (sign, Level::Product),
        _ => return None,
    })
}

impl<'a> Parser<'a> {
    fn peek(&self, ahead: usize) -> &Token<'a> {
        self.tokens.get(self.at + ahead).map_or(&Token::End, |token| &token.0)
    }

    fn span(&self) -> Span {
        self.tokens[self.at].1
    }

    fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.at.saturating_sub(1)].1)
    }

    fn eat(&mut self, sign: &'static str) -> bool {
        let found = *self.peek(0) == Token::Sign(sign);
        self.at += usize::from(found);
        found
    }

    fn expect(&mut self, sign: &'static str) -> Result<()> {
        if self.eat(sign) { Ok(()) } else { Err(self.expected(&format!("`{sign}`"))) }
    }

    fn end(&self) -> Result<()> {
        if *self.peek(0) == Token::End { Ok(()) } else { Err(self.expected("an operator or the end of the formula")) }
    }

    fn expected(&self, what: &str) -> Failure {
        let found = if *self.peek(0) == Token::End { "the end".into() } else { quoted(self.sources.text(self.span())) };
        Failure::syntax("formula-syntax", self.span(), format!("expected {what}, found {found}"))
    }

    fn eat_call(&mut self, name: &str) -> bool {
        let found = *self.peek(0) == Token::Word(name) && *self.peek(1) == Token::Sign("(");
        self.at += 2 * usize::from(found);
        found
    }

    fn query(&mut self) -> Result<Query> {
        let start = self.span();
        if self.eat_call("bound") {
            let mut sum = self.expression(Level::Sum)?.number()?;
            while self.eat(",") {
                sum = sum.plus(1, self.expression(Level::Sum)?.number()?, self.since(start))?;
            }
            self.expect(")")?;
            self.end()?;
            return sum.bound(self.since(start));
        }
        let parsed = self.expression(Level::Implication)?;
        self.end()?;
        let formula = parsed.formula()?;
        if formula.is_branching() {
            return Ok(Query::Branching(formula));
        }
        Query::linear(formula).ok_or_else(|| {
            Failure::semantic("wrong-logic", self.since(start), "this formula is neither of CTL nor of LTL").hint(
                "put `A` or `E` right before each `X`, `F`, `G` and `(… U …)`, or have no quantifier but a first `A`",
            )
        })
    }

    fn descend(&mut self, levels: usize) -> Result<()> {
        self.depth += levels;
        if self.depth > limits::NESTING { Err(Failure::too_deep(self.span())) } else { Ok(()) }
    }

    /// Reads operators of this level and tighter ones.
    fn expression(&mut self, loosest: Level) -> Result<Parsed> {
        let outer = self.depth;
        self.descend(1)?;
        let start = self.span();
        let mut left = Parsed { value: self.operand()?, span: self.since(start), level: Level::Operand };
        while let Some((sign, level)) = infix(self.peek(0)).filter(|operator| operator.1 >= loosest) {
            self.at += 1;
            let right = self.expression(match level {
                Level::Implication | Level::Until => level,
                Level::Or => Level::And,
                Level::And => Level::Until,
                Level::Comparison => Level::Sum,
                Level::Sum => Level::Product,
                Level::Product | Level::Operand => Level::Operand,
            })?;
            let span = self.since(start);
            left = Parsed { value: apply(sign, level, left, right, span)?, span, level };
        }
        self.depth = outer;
        Ok(left)
    }

    /// Whether a word such as `AG` is operators here, and not the name of a place.
    fn is_prefix(&self, word: &str) -> bool {
        let starts_operand = match self.peek(1) {
            Token::Sign("-") => !self.names.has(Kind::Place, word),
            Token::Sign(sign) => ["(", "[", "!"].contains(sign),
            Token::Word("U") | Token::End => !self.names.has(Kind::Place, word),
            Token::Word(_) | Token::Quoted(_) => true,
        };
        starts_operand && word.chars().all(|letter| "AEXFG".contains(letter))
    }

    fn operand(&mut self) -> Result<Value> {
        let span = self.span();
        for (open, close) in [("(", ")"), ("[", "]")] {
            if self.eat(open) {
                let inner = self.expression(Level::Implication)?;
                return self.expect(close).map(|()| inner.value);
            }
        }
        if self.eat("!") {
            return Ok(Value::Formula(not(self.expression(Level::Comparison)?.formula()?)));
        }
        if self.eat("-") {
            return Number::default().plus(-1, self.expression(Level::Operand)?.number()?, span).map(Value::Number);
        }
        match *self.peek(0) {
            Token::Word(word) if self.is_prefix(word) => self.prefixed(word).map(Value::Formula),
            _ => self.atom(),
        }
    }

    fn prefixed(&mut self, letters: &str) -> Result<Formula> {
        self.descend(letters.len() - 1)?;
        self.at += 1;
        let inner = self.expression(Level::Comparison)?.formula()?;
        self.depth -= letters.len() - 1;
        Ok(letters.chars().rev().fold(inner, |inner, letter| {
            let operator = match letter {
                'A' => Formula::All,
                'E' => Formula::Exists,
                'X' => Formula::Next,
                'F' => Formula::Finally,
                _ => Formula::Globally,
            };
            operator(Box::new(inner))
        }))
    }

    fn atom(&mut self) -> Result<Value> {
        let span = self.span();
        if self.eat_call("fireable") || self.eat_call("enabled") {
            let mut transitions = Vec::from_iter(self.node(Kind::Transition, "a transition")?);
            while self.eat(",") {
                transitions.extend(self.node(Kind::Transition, "a transition")?);
            }
            return self.expect(")").map(|()| Value::Formula(fireable(transitions)));
        }
        if self.eat_call("bound") {
            return Err(Failure::syntax("formula-syntax", span, "`bound(…)` can only be the whole formula"));
        }
        let is_counted = infix(self.peek(1)).is_some_and(|operator| operator.1 >= Level::Comparison);
        let value = match *self.peek(0) {
            Token::Word(word @ ("true" | "false")) if !is_counted => Value::Formula(Formula::Const(word == "true")),
            Token::Word("deadlock") if !is_counted => Value::Formula(self.names.deadlock(span)?),
            Token::Word(digits) if digits.bytes().all(|digit| digit.is_ascii_digit()) => {
                Value::Number(Number::default().plus(1, Number::constant(digits.parse().unwrap_or(i64::MAX)), span)?)
            }
            _ => return Ok(Value::Number(Number::tokens(self.node(Kind::Place, "a place, a number or a condition")?))),
        };
        self.at += 1;
        Ok(value)
    }

    fn node(&mut self, kind: Kind, what: &str) -> Result<core::ops::Range<u32>> {
        let (name, span) = match &self.tokens[self.at] {
            (Token::Word(name), span) => (*name, *span),
            (Token::Quoted(name), span) => (name.as_str(), *span),
            _ => return Err(self.expected(what)),
        };
        self.at += 1;
        self.names.members(kind, name, span).map_err(|failure| {
            // A name with a hyphen or a space was read as several.
            let rest = &self.sources[span.file].text[span.start as usize..];
            match self.names.longest_prefix(kind, rest).filter(|whole| whole.len() > name.len()) {
                Some(whole) => failure.hint(format!("put {} in quotes", quoted(whole))),
                None => failure,
            }
        })
    }
}

fn apply(sign: &str, level: Level, left: Parsed, right: Parsed, span: Span) -> Result<Value> {
    let relation = match sign {
        "+" => return left.number()?.plus(1, right.number()?, span).map(Value::Number),
        "-" => return left.number()?.plus(-1, right.number()?, span).map(Value::Number),
        "*" => return left.number()?.times(right.number()?, span).map(Value::Number),
        "<" => Relation::Less,
        "<=" => Relation::AtMost,
        "=" => Relation::Equal,
        "!=" => Relation::Unequal,
        ">=" => Relation::AtLeast,
        ">" => Relation::Greater,
        _ => return connect(level, left, right, span).map(Value::Formula),
    };
    left.number()?.compare(relation, right.number()?, span).map(Value::Formula)
}

fn connect(level: Level, left: Parsed, right: Parsed, span: Span) -> Result<Formula> {
    // Books on CTL and on LTL disagree about which binds more tightly.
    if matches!(level, Level::And | Level::Or) && (left.level == Level::Until || right.level == Level::Until) {
        let failure = Failure::syntax("formula-syntax", span, "`U` beside `&&` or `||` can be read in two ways");
        return Err(failure.hint("add parentheses"));
    }
    Ok(match (level, left.formula()?, right.formula()?) {
        (Level::And, Formula::And(mut parts), right) => {
            parts.push(right);
            Formula::And(parts)
        }
        (Level::Or, Formula::Or(mut parts), right) => {
            parts.push(right);
            Formula::Or(parts)
        }
        (Level::And, left, right) => Formula::And(vec![left, right]),
        (Level::Or, left, right) => Formula::Or(vec![left, right]),
        (Level::Until, left, right) => Formula::Until(Box::new(left), Box::new(right)),
        (_, left, right) => Formula::Or(vec![not(left), right]),
    })
}
