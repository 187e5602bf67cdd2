//! Which parts of a violated formula are false. A part is named only if the core has evaluated it to FALSE. Where a
//! question gets no answer, the enclosing part is named instead.

use std::collections::BTreeMap;

use ravel_report::CheckRequest;
use ravel_tla_syntax::ast::{Bound, DefinitionKind, Expr, ExprKind, Junction, Quantifier, UnitKind};
use serde::Serialize;

use super::definitions::Definitions;
use crate::tools::Call;

/// Each loads the spec again.
const MOST_QUESTIONS: usize = 100;
const MOST_PARTS: usize = 12;
const SCOPE_BYTES: usize = 64 << 10;

const COMPARISONS: [&str; 9] = ["=", "/=", "<", ">", r"\leq", r"\geq", r"\in", r"\notin", r"\subseteq"];

pub type State = BTreeMap<String, String>;

#[derive(Serialize)]
pub struct FalsePart {
    pub text: String,
    pub at: Option<String>,
    /// The definitions and the bound values that lead to it, outermost first.
    pub within: Vec<String>,
    /// The two sides of a comparison.
    pub values: Vec<String>,
}

/// What the names in an expression mean.
#[derive(Clone, Default)]
struct Scope<'a> {
    /// A chain of `LET ... IN` to put before the expression.
    lets: String,
    /// The bodies of the LET definitions among them that have no parameters.
    locals: BTreeMap<&'a str, &'a Expr>,
    within: Vec<String>,
}

pub struct Inquiry<'a> {
    pub call: &'a Call,
    pub request: &'a CheckRequest,
    pub definitions: &'a Definitions,
    /// One state, or the two of a step.
    pub states: &'a [State],
    pub questions: usize,
    pub parts: Vec<FalsePart>,
}

impl<'a> Inquiry<'a> {
    /// `formula` is an invariant, or a property with conjuncts of the form `[]P`.
    pub fn investigate(&mut self, formula: &'a Expr) {
        let mut claims = Vec::new();
        self.always(formula, 0, &mut claims);
        if claims.is_empty() {
            claims.push(formula);
        }
        self.among(&claims, &Scope::default());
    }

    fn always(&self, expr: &'a Expr, depth: usize, claims: &mut Vec<&'a Expr>) {
        match &expr.kind {
            _ if depth > 6 || claims.len() > MOST_QUESTIONS => {}
            ExprKind::Apply(name, operands) if name.text == "[]" => claims.extend(operands),
            ExprKind::Apply(name, operands) if operands.is_empty() => {
                self.definitions.get(&name.text).into_iter().for_each(|it| self.always(&it.body, depth + 1, claims));
            }
            ExprKind::Junction { junction: Junction::And, items, .. } => {
                items.iter().for_each(|item| self.always(item, depth + 1, claims));
            }
            _ => {}
        }
    }

    fn values(&mut self, expressions: &[String]) -> Vec<Option<String>> {
        self.questions += 1;
        let is_modest = self.questions <= MOST_QUESTIONS && expressions.iter().all(|it| it.len() <= SCOPE_BYTES);
        let Some(request) = self.call.remaining(self.request).filter(|_| is_modest) else { return Vec::new() };
        let rows = ravel_api::evaluate(&request, expressions, self.states, self.call.host.clone());
        rows.into_iter().take(1).flatten().map(|cell| cell.text).collect()
    }

    fn code(&self, expr: &Expr, scope: &Scope) -> String {
        format!("({}({}))", scope.lets, self.definitions.code(expr.span))
    }

    /// Looks into each of the expressions that is false, and says whether there was one.
    fn among(&mut self, expressions: &[&'a Expr], scope: &Scope<'a>) -> bool {
        let values = self.values(&expressions.iter().map(|expr| self.code(expr, scope)).collect::<Vec<_>>());
        let mut found = false;
        for (expr, _) in expressions.iter().zip(values).filter(|(_, value)| value.as_deref() == Some("FALSE")) {
            found = true;
            if self.parts.len() < MOST_PARTS && !self.look_into(expr, scope.clone()) {
                self.name(expr, scope.clone());
            }
        }
        found
    }

    /// Whether a smaller part of this false expression has taken the blame.
    fn look_into(&mut self, expr: &'a Expr, mut scope: Scope<'a>) -> bool {
        let definitions = self.definitions;
        match &expr.kind {
            ExprKind::Junction { junction: Junction::And, items, .. } => {
                self.among(&items.iter().collect::<Vec<_>>(), &scope)
            }
            ExprKind::Apply(name, _) if let Some(&body) = scope.locals.get(name.text.as_str()) => {
                scope.within.push(format!("in {}", name.text));
                self.among(&[body], &scope)
            }
            ExprKind::Apply(name, operands) => match (name.text.as_str(), &operands[..], definitions.get(&name.text)) {
                ("=>", [premise, conclusion], _) => {
                    scope.within.push(format!("`{}` is true", definitions.quote(premise.span)));
                    self.among(&[conclusion], &scope)
                }
                (r"\lnot", [Expr { kind: ExprKind::Quantified(Quantifier::Exists, bounds, body), .. }], _) => {
                    let found = self.witnesses(bounds, body, "", &mut scope).is_some();
                    if found {
                        self.name(expr, scope);
                    }
                    found
                }
                (_, _, Some(definition)) if definition.parameters.iter().all(|it| it.arity == 0) => {
                    // The caller's names stay inside the arguments, where they cannot clash with the parameters.
                    let (mut outer, mut inner) = (String::new(), String::new());
                    for (at, (parameter, operand)) in definition.parameters.iter().zip(operands).enumerate() {
                        let alias = format!("ravel_argument_{}_{at}", self.questions);
                        outer += &format!("LET {alias} == {} IN ", self.code(operand, &scope));
                        inner += &format!("LET {} == {alias} IN ", parameter.name.text);
                    }
                    (scope.lets, scope.locals) = (outer + &inner, BTreeMap::new());
                    scope.within.push(format!("in {}", definitions.quote(expr.span)));
                    self.among(&[&definition.body], &scope)
                }
                _ => false,
            },
            ExprKind::Quantified(Quantifier::Forall, bounds, body) => {
                self.witnesses(bounds, body, "~", &mut scope).is_some() && self.among(&[body], &scope)
            }
            ExprKind::Let(units, body) => {
                for unit in units {
                    if let UnitKind::Definition(definition) = &unit.kind
                        && let DefinitionKind::Operator { params, body } = &definition.kind
                        && params.is_empty()
                    {
                        scope.locals.insert(&definition.name.text, body);
                    }
                }
                scope.lets +=
                    &format!("LET{}IN ", units.iter().map(|it| definitions.code(it.span)).collect::<String>());
                self.among(&[body], &scope)
            }
            ExprKind::If(condition, then, otherwise) => {
                let value = self.values(&[self.code(condition, &scope)]).pop().flatten();
                value.is_some_and(|value| {
                    scope.within.push(format!("`{}` is {}", definitions.quote(condition.span), value.to_lowercase()));
                    self.among(&[if value == "TRUE" { then } else { otherwise }], &scope)
                })
            }
            ExprKind::Action { angle: false, action, .. } => self.among(&[action], &scope),
            _ => false,
        }
    }

    /// Binds the names to values for which `body`, after `sign`, is true.
    fn witnesses(&mut self, bounds: &[Bound], body: &Expr, sign: &str, scope: &mut Scope) -> Option<()> {
        let mut binders = Vec::new();
        for bound in bounds {
            let set = self.definitions.code(bound.set.as_ref()?.span);
            let names: Vec<_> = bound.names.iter().map(|name| name.text.as_str()).collect();
            match bound.tuple {
                true => binders.push((format!("<<{}>>", names.join(", ")), set, names)),
                false => binders.extend(names.iter().map(|&name| (name.into(), set.clone(), Vec::new()))),
            }
        }
        for (at, (pattern, set, components)) in binders.iter().enumerate() {
            let rest: String = binders[at + 1..].iter().map(|it| format!(r"\E {} \in ({}) : ", it.0, it.1)).collect();
            let (alias, body) = (format!("ravel_witness_{}", self.questions), self.definitions.code(body.span));
            scope.lets += &format!(r"LET {alias} == CHOOSE {pattern} \in ({set}) : {rest}{sign}({body}) IN ");
            let value = self.values(&[format!("{}{alias}", scope.lets)]).pop()??;
            scope.within.push(format!("for {pattern} = {value}"));
            if components.is_empty() {
                scope.lets += &format!("LET {pattern} == {alias} IN ");
            }
            scope.lets.extend((1..).zip(components).map(|(at, name)| format!("LET {name} == {alias}[{at}] IN ")));
        }
        Some(())
    }

    fn name(&mut self, expr: &Expr, scope: Scope) {
        let operands = match &expr.kind {
            ExprKind::Apply(name, operands) if COMPARISONS.contains(&name.text.as_str()) => &operands[..],
            _ => &[],
        };
        // The set on the right of a type test is long, and says no more than its text.
        let is_plain = |it: &&Expr| !matches!(it.kind, ExprKind::FunctionSet(..) | ExprKind::RecordSet(_));
        let operands: Vec<_> = operands.iter().filter(is_plain).collect();
        let codes: Vec<_> = operands.iter().map(|operand| self.code(operand, &scope)).collect();
        let values = if codes.is_empty() { Vec::new() } else { self.values(&codes) };
        let value = |(operand, value): (&&Expr, Option<String>)| {
            let text = self.definitions.quote(operand.span);
            value.filter(|value| *value != text).map(|value| format!("`{text}` is {value}"))
        };
        let values = operands.iter().zip(values).filter_map(value).collect();
        let (text, at) = (self.definitions.quote(expr.span), self.definitions.place(expr.span));
        self.parts.push(FalsePart { text, at, within: scope.within, values });
    }
}
