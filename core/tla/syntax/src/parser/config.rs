//! Configurations, as TLC reads them, but with any expression as a value.

use alloc::format;
use alloc::vec::Vec;

use ravel_base::{Diagnostic, Phase};

use super::Parser;
use super::errors::error;
use crate::ERRORS;
use crate::ast::{Assignment, AssignmentKind, Config, Name};
use crate::spelling::nearest;
use crate::token::{Kind, Op, Token};

#[derive(Clone, Copy)]
enum Section {
    Constants,
    CheckDeadlock,
    One(fn(&mut Config) -> &mut Option<Name>),
    Many(fn(&mut Config) -> &mut Vec<Name>),
}

const SECTIONS: &[(&[&str], Section)] = &[
    (&["CONSTANT", "CONSTANTS"], Section::Constants),
    (&["SPECIFICATION"], Section::One(|config| &mut config.specification)),
    (&["INIT"], Section::One(|config| &mut config.init)),
    (&["NEXT"], Section::One(|config| &mut config.next)),
    (&["INVARIANT", "INVARIANTS"], Section::Many(|config| &mut config.invariants)),
    (&["PROPERTY", "PROPERTIES"], Section::Many(|config| &mut config.properties)),
    (&["CONSTRAINT", "CONSTRAINTS"], Section::Many(|config| &mut config.constraints)),
    (&["ACTION_CONSTRAINT", "ACTION_CONSTRAINTS"], Section::Many(|config| &mut config.action_constraints)),
    (&["VIEW"], Section::One(|config| &mut config.view)),
    (&["SYMMETRY"], Section::One(|config| &mut config.symmetry)),
    (&["ALIAS"], Section::One(|config| &mut config.alias)),
    (&["POSTCONDITION", "POSTCONDITIONS"], Section::Many(|config| &mut config.postconditions)),
    (&["CHECK_DEADLOCK"], Section::CheckDeadlock),
    (&["_POSSIBLE"], Section::Many(|config| &mut config.possible)),
    (&["_PERIODIC"], Section::One(|config| &mut config.periodic)),
    (&["_RL_REWARD"], Section::One(|config| &mut config.rl_reward)),
];

fn section(word: &str) -> Option<Section> {
    SECTIONS.iter().find(|(keywords, _)| keywords.contains(&word)).map(|&(_, section)| section)
}

fn intended_keyword(word: &str) -> Option<&'static str> {
    match word {
        "SPEC" => Some("SPECIFICATION"),
        "DEADLOCK" => Some("CHECK_DEADLOCK"),
        "ACTION" => Some("ACTION_CONSTRAINT"),
        _ => nearest(word, SECTIONS.iter().flat_map(|(keywords, _)| keywords.iter().copied())),
    }
}

impl Parser<'_> {
    pub fn config(&mut self) -> Config {
        self.retag_words();
        let mut config = Config { words: self.take_words(), ..Config::default() };
        while self.token().kind != Kind::End && self.errors < ERRORS {
            let keyword = self.token();
            match section(self.text(keyword)) {
                Some(section) => self.section(section, &mut config),
                None => self.unknown_keyword(keyword),
            }
            if self.failed {
                self.skip_to(|_| false);
            }
        }
        config
    }

    /// To TLC any word can be a model value, be it a keyword of TLA+ or of the configuration.
    fn retag_words(&mut self) {
        for index in 0..self.tokens.len() - 1 {
            let (token, after) = (self.tokens[index], self.tokens[index + 1]);
            if !self.is_word(token) {
                continue;
            }
            let before = self.tokens[index.saturating_sub(1)].kind;
            let listed = matches!(before, Kind::OpenBrace | Kind::OpenParen | Kind::Comma)
                && matches!(after.kind, Kind::CloseBrace | Kind::CloseParen | Kind::Comma);
            let last = after.kind == Kind::End || section(self.text(after)).is_some();
            let assigned = before == Kind::Op(Op::EQUALS) && (last || !Self::starts_expression(token.kind));
            if !listed && token.starts_line && section(self.text(token)).is_some() {
                self.tokens[index].kind = Kind::Section;
            } else if listed || assigned {
                self.tokens[index].kind = Kind::Identifier;
            }
        }
    }

    fn at_section(&self) -> bool {
        self.token().kind == Kind::End || section(self.text(self.token())).is_some()
    }

    /// Recovers from an error at the next keyword, or before it where `resumes` says so.
    fn skip_to(&mut self, resumes: impl Fn(&Self) -> bool) {
        self.failed = false;
        while !self.at_section() && !resumes(self) {
            self.bump();
        }
    }

    fn section(&mut self, section: Section, config: &mut Config) {
        let keyword = self.bump();
        let repeated = match section {
            Section::Constants => return self.assignments(&mut config.constants),
            Section::Many(field) => return self.names(field(config)),
            Section::One(field) => self.name_after(keyword).is_some_and(|name| field(config).replace(name).is_some()),
            Section::CheckDeadlock => match self.text(self.token()) {
                value @ ("TRUE" | "FALSE") => {
                    self.bump();
                    config.check_deadlock.replace(value == "TRUE").is_some()
                }
                _ => return self.expected_in_config("`TRUE` or `FALSE`", "write `CHECK_DEADLOCK FALSE`"),
            },
        };
        let word = self.text(keyword);
        if repeated {
            let message = format!("{word} is given a second time, and a configuration can have only one");
            self.report(error("repeated-keyword", self.span(keyword), message, "remove one of the two"));
        } else if !self.at_section() && !self.token().starts_line {
            let hint = format!("give {word} one name; a formula belongs in a definition in the module");
            self.expected_in_config("a keyword", &hint);
        }
    }

    /// The one name that follows `before`. It may be spelt like a keyword, as in `INIT INIT`.
    fn name_after(&mut self, before: Token) -> Option<Name> {
        if self.token().kind == Kind::Section && self.text(self.token()) != self.text(before) {
            self.missing_config_name();
            return None;
        }
        self.config_name()
    }

    fn missing_config_name(&mut self) {
        let hint = "write the name of a definition; a formula belongs in a definition in the module";
        self.expected_in_config("a name", hint);
    }

    /// `Name`, an operator symbol, or `I!Name`.
    fn config_name(&mut self) -> Option<Name> {
        let mut name = self.no_name();
        let start = self.start();
        loop {
            let token = self.token();
            if self.failed || !(self.is_word(token) || matches!(token.kind, Kind::Op(_) | Kind::Section)) {
                self.missing_config_name();
                return None;
            }
            name.text += &self.take_name().text;
            if !self.eat(Kind::Bang) {
                return Some(Name { span: self.since(start), ..name });
            }
            name.text.push('!');
        }
    }

    fn names(&mut self, names: &mut Vec<Name>) {
        while !self.at_section() && !self.failed {
            let token = self.token();
            if token.kind == Kind::Comma {
                let message = "a configuration has no commas between names";
                self.fail("unexpected-token", self.span(token), message, "separate the names by spaces or line breaks");
            } else if token.kind == Kind::Action && token.starts_line {
                self.unknown_keyword(token);
            } else if !self.is_word(token) {
                self.missing_config_name();
            } else {
                self.warn_of_keyword(token);
                names.extend(self.config_name());
            }
        }
    }

    /// Only the module can tell whether such a word is a name after all.
    fn warn_of_keyword(&mut self, token: Token) {
        let word = self.text(token);
        if token.starts_line
            && token.column == 1
            && word.len() > 4
            && word.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_')
            && let Some(keyword) = intended_keyword(word)
        {
            let message = format!("`{word}` is not a keyword, so it is read as one more name of the list before it");
            let warning = Diagnostic::warning(Phase::Config, "unknown-keyword", self.span(token), message);
            self.report(warning.hint(format!("if it starts a new section, write `{keyword}`")));
        }
    }

    fn assignments(&mut self, assignments: &mut Vec<Assignment>) {
        while !self.at_section() && self.errors < ERRORS {
            let first = self.at;
            assignments.extend(self.assignment());
            if self.failed {
                self.skip_to(|parser| {
                    let assigns = matches!(parser.token_at(parser.at + 1).kind, Kind::Op(Op::EQUALS) | Kind::LeftArrow);
                    parser.at > first && parser.token().starts_line && assigns
                });
            }
        }
    }

    fn assignment(&mut self) -> Option<Assignment> {
        let first = self.token();
        if first.kind == Kind::Comma {
            let message = "a configuration has no commas between constants";
            self.fail("unexpected-token", self.span(first), message, "separate them by spaces or line breaks");
        }
        let name = self.config_name()?;
        if self.peek() == Kind::LeftArrow {
            let arrow = self.bump();
            let module = self.module_prefix();
            if !self.is_word(self.token()) && !matches!(self.token().kind, Kind::Op(_)) {
                let hint = format!("`<-` takes the name of a definition; to give a value, write `{} = ...`", name.text);
                self.expected_in_config("a name", &hint);
            }
            let kind = AssignmentKind::Replacement(self.name_after(arrow)?);
            return Some(Assignment { name, module, kind, span: self.since(first.start) });
        }
        let mut arguments = Vec::new();
        if self.peek() == Kind::OpenParen {
            let opener = self.bump();
            arguments = self.list(Self::expression);
            self.close(Kind::CloseParen, opener);
        }
        if !self.eat(Kind::Op(Op::EQUALS)) {
            self.missing_value(first, &name);
            return None;
        }
        let module = self.module_prefix();
        let kind = AssignmentKind::Value { arguments, value: self.expression() };
        Some(Assignment { name, module, kind, span: self.since(first.start) })
    }

    /// `[M]`, which is no expression.
    fn module_prefix(&mut self) -> Option<Name> {
        let bracketed = self.peek() == Kind::OpenSquare && self.peek_ahead(2) == Kind::CloseSquare;
        (bracketed && self.is_word(self.token_at(self.at + 1))).then(|| {
            self.bump();
            let name = self.take_name();
            self.bump();
            name
        })
    }

    fn missing_value(&mut self, first: Token, name: &Name) {
        let (next, text) = (self.token(), &name.text);
        if self.is_word(next) && intended_keyword(text).is_some() || first.kind == Kind::Action {
            return self.unknown_keyword(first);
        }
        let hint = format!("write `{text} = value`, `{text} = {text}` for a model value, or `{text} <- Definition`");
        if next.starts_line || next.kind == Kind::End {
            self.fail("unexpected-token", name.span, format!("`{text}` is given no value"), hint);
        } else {
            self.expected_in_config("`=` or `<-`", &hint);
        }
    }

    fn unknown_keyword(&mut self, token: Token) {
        let hint = match intended_keyword(self.text(token)) {
            Some(keyword) => format!("write `{keyword}`"),
            None if matches!(self.text(token), "#" | "//" | "--" | "%") => r"start a comment with `\*`".into(),
            None if token.kind == Kind::Footer => "remove it; only a module ends with such a line".into(),
            None if matches!(self.token_at(self.at + 1).kind, Kind::Op(Op::EQUALS) | Kind::LeftArrow) => {
                "write `CONSTANT` before it".into()
            }
            None => "start each part with a keyword such as SPECIFICATION, CONSTANT, INVARIANT or PROPERTY".into(),
        };
        let message = format!("{} is not a keyword of a configuration", self.describe(token));
        self.fail("unknown-keyword", self.span(token), message, hint);
    }

    /// As `expected`, without the guesses that only fit TLA+.
    fn expected_in_config(&mut self, what: &str, hint: &str) {
        let diagnostic = self.expectation(what, hint);
        self.fail_with(diagnostic);
    }
}
