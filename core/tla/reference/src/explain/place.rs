//! Finds the user's own text for an expression that may lie in a built-in module.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::{Note, Sources, Span};
use ravel_tla_resolve::{Def, DefKind, ExprId, ExprKind, Spec};

use crate::scope::Scope;

/// Longer source text is not quoted. The diagnostic shows its line anyway.
const QUOTED_CHARS: usize = 48;

const MOST_NOTES: usize = 10;

#[derive(Clone)]
pub struct Place<'a> {
    pub spec: &'a Spec,
    pub sources: &'a Sources,
    pub expr: ExprId,
    pub scope: Scope,
}

impl<'a> Place<'a> {
    pub fn kind(&self) -> &'a ExprKind {
        &self.spec[self.expr].kind
    }

    pub fn span(&self) -> Span {
        self.spec[self.expr].span
    }

    pub fn user_span(&self, expr: ExprId) -> Option<Span> {
        Some(self.spec[expr].span).filter(|span| !self.sources[span.file].built_in)
    }

    /// Another expression in the same scope.
    pub fn beside(&self, expr: ExprId) -> Place<'a> {
        Place { expr, ..self.clone() }
    }

    /// For a parameter, the argument of the call.
    fn argument(&self) -> Option<Place<'a>> {
        let ExprKind::Local(local, _) = self.kind() else { return None };
        let (call, index) = self.scope.parameter(*local)?;
        let ExprKind::Call(_, args) = &self.spec[call.site].kind else { return None };
        Some(Place { expr: *args.get(index)?, scope: call.caller.clone(), ..*self })
    }

    fn caller(&self) -> Option<Place<'a>> {
        let (_, call) = self.scope.calls().next()?;
        Some(Place { expr: call.site, scope: call.caller.clone(), ..*self })
    }

    /// Takes steps for as long as they start in a built-in module.
    fn leave_library(&self, step: fn(&Self) -> Option<Self>) -> Place<'a> {
        let mut place = self.clone();
        while place.user_span(place.expr).is_none()
            && let Some(outer) = step(&place)
        {
            place = outer;
        }
        place
    }

    /// The nearest place in the user's files.
    pub fn visible(&self) -> Place<'a> {
        self.leave_library(|place| place.argument().or_else(|| place.caller()))
    }

    /// How the user wrote this very expression, if that is short.
    pub fn text(&self) -> Option<String> {
        let written = self.leave_library(Place::argument);
        let text = self.sources.text(written.user_span(written.expr)?);
        let short = !text.is_empty() && !text.contains('\n') && text.chars().count() <= QUOTED_CHARS;
        short.then(|| text.into())
    }

    pub fn is_name(&self) -> bool {
        self.text().is_some_and(|text| text.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '!'))
    }

    pub fn name(&self, otherwise: &str) -> String {
        self.text().map_or(otherwise.into(), |text| format!("`{text}`"))
    }

    pub fn operand(&self, index: usize) -> Option<Place<'a>> {
        let ExprKind::Builtin(_, args) = self.kind() else { return None };
        Some(self.beside(*args.get(index)?))
    }

    pub fn name_of(&self, operand: usize, otherwise: &str) -> String {
        self.operand(operand).map_or(otherwise.into(), |operand| operand.name(otherwise))
    }

    /// The operator of a built-in module that the user called, if the place lies in one.
    pub fn library_operator(&self) -> Option<&'a Def> {
        let defs = self.scope.calls().map(|(_, call)| &self.spec[call.def]);
        defs.take_while(|def| self.sources[def.span.file].built_in).last()
    }

    /// Words that say which library operator the place is a part of.
    pub fn inside(&self) -> String {
        let operator = self
            .library_operator()
            .filter(|def| def.body != self.expr || !matches!(self.kind(), ExprKind::Builtin(..)));
        operator.map(|def| format!(" inside `{}`", def.name)).unwrap_or_default()
    }

    /// The calls that led here, innermost first. Each site is named once.
    pub fn chain(&self) -> Vec<Note> {
        let mut sites: Vec<(Span, &Def, usize)> = Vec::new();
        let mut left_out = 0;
        for (_, call) in self.scope.calls() {
            let def = &self.spec[call.def];
            // A formula that the configuration names may be called at its own name, which says nothing.
            let Some(span) = self.user_span(call.site).filter(|span| def.kind != DefKind::Hidden && *span != def.span)
            else {
                continue;
            };
            match sites.iter().position(|site| site.0 == span) {
                Some(index) => sites[index].2 += 1,
                None if sites.len() < MOST_NOTES => sites.push((span, def, 1)),
                None => left_out += 1,
            }
        }
        let note = |(span, def, times): (Span, &Def, usize)| {
            let times = if times > 1 { format!(" {times} times over") } else { String::new() };
            Note { span, message: format!("in `{}`, used here{times}", def.name) }
        };
        let mut notes: Vec<Note> = sites.into_iter().map(note).collect();
        if let Some(last) = notes.last_mut().filter(|_| left_out > 0) {
            last.message += &format!(", within {left_out} more calls");
        }
        notes
    }
}
