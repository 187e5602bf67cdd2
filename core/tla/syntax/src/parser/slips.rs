//! The usual slips: habits from other languages, misaligned bullets, and operators that need parentheses.

use alloc::format;
use alloc::string::String;

use ravel_base::{Diagnostic, Severity, Span};

use super::Parser;
use super::errors::error;
use crate::Fixity;
use crate::lexer::is_word_byte;
use crate::token::{Kind, Op, Token};

/// What TLA+ has for a word or symbol of another language or of LaTeX.
fn translation(foreign: &str) -> Option<&'static str> {
    Some(match foreign {
        "and" | "AND" | "&&" | "&" | r"\and" | r"\wedge" => r"/\",
        "or" | "OR" | "||" | r"\or" | r"\vee" => r"\/",
        "not" | "NOT" | r"\not" => "~",
        "in" => r"\in",
        "mod" | r"\mod" => "%",
        "div" => r"\div",
        "implies" | r"\implies" | r"\Rightarrow" => "=>",
        "forall" => r"\A",
        "exists" => r"\E",
        "elif" | "ELIF" | "ELSIF" | "ELSEIF" => "ELSE IF",
        r"\iff" => "<=>",
        r"\ne" | r"\neq" | "<>" => "#",
        r"\le" => "<=",
        r"\ge" => ">=",
        r"\setminus" => r"\",
        r"\mapsto" => "|->",
        _ => return None,
    })
}

impl Parser<'_> {
    fn foreign(&self, span: Span, text: &str, hint: impl Into<String>) -> Diagnostic {
        error("foreign-syntax", span, format!("TLA+ does not use `{text}` in this way"), hint)
    }

    fn translated(&self, token: Token) -> Option<Diagnostic> {
        let text = self.text(token);
        Some(self.foreign(self.span(token), text, format!("write `{}`", translation(text)?)))
    }

    pub(super) fn at_bang_equals(&self) -> bool {
        let (bang, next) = (self.token(), self.token_at(self.at + 1));
        bang.kind == Kind::Bang
            && next.start == bang.end
            && matches!(next.kind, Kind::Op(Op::EQUALS) | Kind::DoubleEquals)
    }

    /// The slip that explains why the next token cannot stand where it does, whatever was expected.
    pub(super) fn slip(&self) -> Option<Diagnostic> {
        let (token, previous) = (self.token(), self.previous());
        let span = self.span(token);
        let inside = token.head && (!token.starts_line || token.column > self.unit_column);
        if inside || token.kind == Kind::DoubleEquals {
            let sign = self.tokens[self.at..].iter().find(|token| token.kind == Kind::DoubleEquals)?;
            let message = "`==` defines a name, and cannot stand inside an expression";
            return Some(error("double-equals", self.span(*sign), message, "write `=` to compare two values"));
        }
        if self.at_bang_equals() {
            let span = span.to(self.span(self.token_at(self.at + 1)));
            return Some(error("foreign-syntax", span, "TLA+ has no operator `!=`", "write `#` or `/=`"));
        }
        // In `=<<>>`, the `<>` that follows is read as an operator, so the error shows a token later.
        let is_split =
            |sign: &&Token| self.text(**sign) == "=<" && self.source.text[sign.end as usize..].starts_with('<');
        if let Some(&sign) = self.tokens[self.at.saturating_sub(2)..self.at].iter().find(is_split) {
            let hint = "put a space between `=` and `<<`";
            return Some(error("foreign-syntax", self.span(sign), "`=<` is read as `<=`", hint));
        }
        if let Some(diagnostic) = self.backslash_word() {
            return Some(diagnostic);
        }
        match token.kind {
            Kind::Arrow => {
                let hint = "write `=>` for implication; `->` belongs in `CASE p -> a` and `[S -> T]`";
                return Some(self.foreign(span, self.text(token), hint));
            }
            Kind::LeftArrow => {
                let hint = "write `x' = value` to assign, or `x < -1` with a space to compare";
                return Some(self.foreign(span, self.text(token), hint));
            }
            Kind::StepName | Kind::StepStart if self.proof_level.is_none() && !token.starts_line => {
                let message = format!("{} reads as the number of a proof step", self.describe(token));
                return Some(error("misplaced-step", span, message, "put spaces around `<` and `>`"));
            }
            _ => {}
        }
        if let Some(diagnostic) = self.foreign_comment() {
            return Some(diagnostic);
        }
        // A word that is no keyword reads as a name, so the error shows at that word or at the one after it.
        let touching = Self::starts_expression(token.kind) && !token.starts_line;
        [Some(token), touching.then_some(previous)].into_iter().flatten().find_map(|word| {
            let text = self.text(word);
            if word.head || !(word.kind == Kind::Identifier || text == "<>") {
                return None;
            }
            let capitals = text.to_ascii_uppercase();
            let keyword = Kind::of_word(capitals.as_bytes());
            let unambiguous = matches!(keyword, Kind::If | Kind::Then | Kind::Else | Kind::Let | Kind::Choose)
                || matches!(keyword, Kind::Case | Kind::Except | Kind::Op(_));
            if text == "in" {
                Some(self.foreign(self.span(word), text, r"write `\in` for membership in a set, or `IN` after LET"))
            } else if unambiguous && word.kind == Kind::Identifier {
                let message = format!("`{text}` is read as a name, because keywords are in capitals");
                Some(error("unknown-keyword", self.span(word), message, format!("write `{capitals}`")))
            } else {
                self.translated(word)
            }
        })
    }

    /// An unknown `\word` reads as a shorter operator and a name.
    fn backslash_word(&self) -> Option<Diagnostic> {
        (self.at.saturating_sub(2)..=self.at).find_map(|index| {
            let (symbol, word) = (self.tokens[index], self.token_at(index + 1));
            let joined = self.text(symbol).starts_with('\\') && word.start == symbol.end && self.is_word(word);
            let lower = self.text(word).starts_with(|c: char| c.is_ascii_lowercase());
            let text = &self.source.text[symbol.start as usize..word.end as usize];
            let near = index == self.at || !self.token().starts_line;
            if !joined || !near || !((lower && text.len() > 3) || translation(text).is_some()) {
                return None;
            }
            let hint = match translation(text) {
                Some(symbol) => format!("write `{symbol}`"),
                None => {
                    r"check its spelling; the common ones are `\in`, `\notin`, `\cup`, `\cap` and `\subseteq`".into()
                }
            };
            let span = self.span(symbol).to(self.span(word));
            Some(error("unknown-operator", span, format!("TLA+ has no operator `{text}`"), hint))
        })
    }

    /// `//` and the like are operators, so the error shows a word or two into the comment.
    fn foreign_comment(&self) -> Option<Diagnostic> {
        for index in (self.at.saturating_sub(2)..=self.at).rev() {
            let token = self.tokens[index];
            let rest = &self.source.text[token.start as usize..];
            let marker = ["//", "/*", "--", "#"].into_iter().find(|marker| rest.starts_with(marker));
            if let Some(marker) = marker.filter(|&marker| marker != "#" || token.starts_line)
                && matches!(token.kind, Kind::Op(_))
            {
                let (message, hint) =
                    (format!("`{marker}` starts no comment in TLA+"), r"write `\* text` or `(* text *)`");
                return Some(error("foreign-syntax", self.span(token), message, hint));
            }
            if token.starts_line {
                break;
            }
        }
        None
    }

    /// The slips that only show where an operand is due.
    pub(super) fn operand_slip(&self) -> Option<Diagnostic> {
        let (token, previous) = (self.token(), self.previous());
        let touching = self.at > 0 && previous.end == token.start;
        let both = self.span(previous).to(self.span(token));
        match (self.text(previous), self.text(token)) {
            (_, "!") => Some(self.foreign(self.span(token), "!", "write `~` for `not`")),
            (_, "'") if self.source.text[token.end as usize..].bytes().next().is_some_and(is_word_byte) => {
                Some(self.foreign(self.span(token), "'", "write strings between double quotes: \"text\""))
            }
            (sign @ ("+" | "-" | "*"), "=") if touching => {
                Some(self.foreign(both, &format!("{sign}="), format!("write `x' = x {sign} amount`")))
            }
            ("*", ")") if touching => {
                Some(error("unopened-bracket", both, "`*)` closes no comment", "remove it, or add the opening `(*`"))
            }
            _ => None,
        }
    }

    /// The error for a token that `fits` the grammar but is hidden by a bullet.
    pub(super) fn outdented(&self, fits: bool) -> Option<Diagnostic> {
        let token = self.token();
        let bullet = self.bullet.filter(|bullet| fits && token.column <= bullet.column)?;
        let (found, text, line) = (self.describe(token), self.text(bullet), self.line(bullet));
        let message = format!("{found} is not to the right of the `{text}` on line {line}, so it is outside that item");
        let hint = format!("indent it past the `{text}`{}", self.tab_advice(bullet, token));
        Some(
            error("misaligned-bullets", self.span(token), message, hint)
                .note(self.span(bullet), "the item starts here"),
        )
    }

    fn tab_advice(&self, first: Token, second: Token) -> &'static str {
        let tabs = [first, second].iter().any(|&token| self.source.line(self.line(token)).contains('\t'));
        if tabs { "; a tab counts up to the next multiple of 8 columns, so prefer spaces" } else { "" }
    }

    /// The last bullets of the lists that the token at `index` has ended, innermost first.
    fn lists_ended_at(&self, index: usize) -> &[(usize, Token)] {
        let ended = &self.ended_lists;
        &ended[ended.partition_point(|(at, _)| *at < index)..ended.partition_point(|(at, _)| *at <= index)]
    }

    /// The error for the infix `/\` or `\/` at `index`, if it looks like a bullet in the wrong column.
    fn misaligned(&self, index: usize) -> Option<Diagnostic> {
        let token = self.tokens[index];
        if !token.starts_line || !self.is_bullet(token) {
            return None;
        }
        let (text, ended) = (self.text(token), self.lists_ended_at(index));
        let mut bullets = ended.iter().map(|&(_, bullet)| bullet).chain(self.bullet);
        let fellow = bullets.find(|bullet| bullet.kind == token.kind);
        let (list, message) = match ended.last() {
            Some(&(_, list)) => {
                let place = if list.column == token.column { "in" } else { "left of" };
                let bullets = self.text(list);
                (
                    list,
                    format!(
                        "this `{text}` stands {place} the column of the `{bullets}` bullets and so ends their list"
                    ),
                )
            }
            None => {
                (fellow?, format!("this `{text}` stands right of the column of its list, so it starts no new item"))
            }
        };
        let hint = match fellow {
            Some(fellow) => {
                let verb = if fellow.column > token.column { "indent it" } else { "move it" };
                format!("{verb} under the `{text}` on line {}", self.line(fellow))
            }
            None => format!("give the list one kind of bullet, or put a `{text}` in front of its first line too"),
        } + self.tab_advice(list, token);
        Some(
            error("misaligned-bullets", self.span(token), message, hint).note(self.span(list), "a bullet of that list"),
        )
    }

    /// A `\/` in the very column of a list of `/\` is legal, but seldom meant to apply to the whole list.
    #[inline(never)]
    pub(super) fn warn_of_misalignment(&mut self) {
        if self.lists_ended_at(self.at).last().is_some_and(|(_, list)| list.column == self.token().column)
            && let Some(diagnostic) = self.misaligned(self.at)
        {
            self.report(Diagnostic { severity: Severity::Warning, ..diagnostic });
        }
    }

    /// Neither the operator at index `left` nor the next token binds tighter than the other.
    #[cold]
    #[inline(never)]
    pub(super) fn precedence_conflict(&mut self, left: usize) {
        let (first, second) = (self.tokens[left], self.token());
        let (a, b) = (self.text(first), self.text(second));
        let is = |token: Token, fixity| matches!(token.kind, Kind::Op(op) if op.is(fixity));
        let junctions = [first, second].iter().all(|token| matches!(token.kind, Kind::Op(Op::AND | Op::OR)));
        if junctions && let Some(diagnostic) = self.misaligned(left).or_else(|| self.misaligned(self.at)) {
            self.diagnostics.retain(|earlier| earlier.is_error() || earlier.span != diagnostic.span);
            return self.fail_with(diagnostic);
        }
        let between = &self.tokens[left..=self.at];
        let symbol = between.iter().find(|token| matches!(self.text(**token), "&&" | "||" | "&"));
        if let Some(diagnostic) = symbol.and_then(|&token| self.translated(token)).or_else(|| self.foreign_comment()) {
            return self.fail_with(diagnostic);
        }
        let hint = if junctions {
            format!("write `(a {a} b) {b} c` or `a {a} (b {b} c)`, or use bulleted lists")
        } else if is(second, Fixity::Postfix) {
            format!("write `{a} (a{b})` or `({a} a){b}`")
        } else if is(first, Fixity::Prefix) {
            format!("write `{a} (a {b} b)` or `({a} a) {b} b`")
        } else if [a, b].iter().all(|sign| matches!(*sign, "=" | "<" | ">" | "<=" | "=<" | ">=")) {
            format!(r"write `a {a} b /\ b {b} c` for two comparisons, or `a {a} (b {b} c)` for one inside the other")
        } else {
            format!("write `(a {a} b) {b} c` or `a {a} (b {b} c)`")
        };
        let message = if a == b {
            format!("`{a}` cannot be chained without parentheses")
        } else {
            format!("`{a}` and `{b}` need parentheses, because neither binds tighter than the other")
        };
        let code = if junctions { "mixed-junctions" } else { "precedence-conflict" };
        self.fail_with(error(code, self.span(second), message, hint).note(self.span(first), "the other operator"));
    }

    #[cold]
    #[inline(never)]
    pub(super) fn negation_conflict(&mut self) {
        let before = self.text(self.previous());
        let message = format!("a minus sign after `{before}` needs parentheses, because `{before}` binds tighter");
        self.fail("precedence-conflict", self.span(self.token()), message, format!("write `a {before} (-b)`"));
    }
}
