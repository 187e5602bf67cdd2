//! Macros. A call is expanded as it is read, so a macro can use only those before it.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::Span;
use ravel_tla_syntax::ast::Name;

use crate::expr::Expr;
use crate::tree::{Assignment, Kind, Statement, change};
use crate::{EXPANSION, Fallible, NESTING, fail, names};

struct Macro {
    span: Span,
    parameters: BTreeMap<String, usize>,
    body: Vec<Statement>,
}

#[derive(Default)]
pub struct Macros {
    defined: BTreeMap<String, Macro>,
    produced: usize,
}

impl Macros {
    pub fn define(&mut self, name: Name, parameters: Vec<Name>, body: Vec<Statement>) -> Fallible<()> {
        if let Some(earlier) = self.defined.get(&name.text) {
            return names::duplicate(&name, Some(earlier.span));
        }
        let mut indices = BTreeMap::new();
        for (index, parameter) in parameters.iter().enumerate() {
            if let Some(earlier) = indices.insert(parameter.text.clone(), index) {
                return names::duplicate(parameter, Some(parameters[earlier].span));
            }
        }
        self.defined.insert(name.text, Macro { span: name.span, parameters: indices, body });
        Ok(())
    }

    /// The statements that a call stands for. `place` is the call's, as an assertion's message names it.
    pub fn expand(&mut self, name: &Name, arguments: &[Expr], place: &str, depth: usize) -> Fallible<Vec<Statement>> {
        let Some(Macro { parameters, body, .. }) = self.defined.get(&name.text) else {
            let hint = format!("define the macro above its use; for a procedure, write `call {}(...)`", name.text);
            return fail("unknown-macro", name.span, format!("there is no macro `{}`", name.text), hint);
        };
        names::check_arguments(name, parameters.len(), arguments.len())?;
        if depth + height(body) > NESTING {
            return too_deep(name.span);
        }
        let argument = |name: &str| parameters.get(name).map(|&index| &arguments[index]);
        let mut body = body.clone();
        change(&mut body, &mut |statement| {
            self.produced += 1;
            for expr in statement.exprs_mut() {
                let sizes = expr.tokens.iter().map(|token| argument(&token.text).map_or(1, |it| it.tokens.len()));
                self.produced = sizes.fold(self.produced, usize::saturating_add).min(EXPANSION + 1);
                if self.produced <= EXPANSION {
                    *expr = substitute(expr, argument);
                }
            }
            match &mut statement.kind {
                Kind::Assert(_, _, call) => *call = Some(place.into()),
                Kind::Assign(parts) => {
                    for part in parts {
                        if let Some(target) = argument(&part.variable.text).filter(|_| self.produced <= EXPANSION) {
                            self.produced += target.tokens.len();
                            retarget(part, target)?;
                        }
                    }
                }
                _ => {}
            }
            if self.produced > EXPANSION {
                let message = format!("the macros expand to more than {EXPANSION} tokens");
                return fail("algorithm-too-large", name.span, message, "turn the largest macros into procedures");
            }
            Ok(())
        })?;
        Ok(body)
    }
}

fn height(block: &[Statement]) -> usize {
    block.iter().flat_map(Statement::blocks).map(|inner| 1 + height(inner)).max().unwrap_or(0)
}

fn substitute<'a>(expr: &Expr, argument: impl Fn(&str) -> Option<&'a Expr>) -> Expr {
    expr.replace(|parameter| {
        let value = argument(&parameter.text)?;
        let bare = value.tokens.len() == 1 || expr.tokens.len() == 1;
        let mut value = if bare { value.clone() } else { value.between("(", ")", parameter.span) };
        value.tokens.iter_mut().for_each(|token| token.site = parameter.site);
        Some(value)
    })
}

/// Lets an assignment to a parameter assign to the argument.
fn retarget(part: &mut Assignment, target: &Expr) -> Fallible<()> {
    let (first, rest) = (&target.tokens[0], &target.tokens[1..]);
    if !first.is_name() || rest.first().is_some_and(|next| !matches!(&*next.text, "[" | ".")) {
        let message = format!("the macro assigns to its parameter `{}`, but this is no variable", part.variable.text);
        return fail("invalid-assignment", first.span, message, "pass a variable, or a part of one such as `x[i]`");
    }
    part.variable.text = first.text.clone();
    part.path = Expr::new(rest.into()).then(&part.path);
    Ok(())
}

pub fn too_deep<T>(span: Span) -> Fallible<T> {
    let message = format!("statements nest more than {NESTING} deep");
    fail("algorithm-too-large", span, message, "move the inner ones into a procedure")
}
