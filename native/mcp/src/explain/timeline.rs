//! For a temporal property, the value of each of its state predicates along the behaviour.

use ravel_report::CheckRequest;
use ravel_tla_syntax::ast::{Bound, Expr, ExprKind};
use serde::Serialize;

use super::blame::State;
use super::definitions::Definitions;
use crate::tools::Call;

const MOST_PARTS: usize = 8;
const DEEPEST: usize = 8;

#[derive(Serialize)]
pub struct Line {
    pub part: String,
    /// As in `TRUE in states 1 to 3`.
    pub values: Vec<String>,
}

pub fn timeline(call: &Call, request: &CheckRequest, all: &Definitions, formula: &Expr, states: &[State]) -> Vec<Line> {
    let mut parts = Vec::new();
    predicates(all, formula, &[], 0, &mut parts);
    parts.truncate(MOST_PARTS);
    let (codes, texts): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
    let Some(request) = call.remaining(request) else { return Vec::new() };
    let rows = ravel_api::evaluate(&request, &codes, states, call.host.clone());
    let line = |(column, part): (usize, String)| {
        let cells: Vec<_> = rows.iter().map(|row| row[column].text.as_ref()).collect::<Option<_>>()?;
        let mut last = 0;
        let stretches = cells.chunk_by(PartialEq::eq).map(|stretch| {
            let first = last + 1;
            last += stretch.len();
            match first == last {
                true => format!("{} in state {first}", stretch[0]),
                false => format!("{} in states {first} to {last}", stretch[0]),
            }
        });
        Some(Line { part, values: stretches.collect() })
    };
    texts.into_iter().enumerate().filter_map(line).collect()
}

/// Adds the largest parts without a temporal operator, each as code and as text, and says whether there was such an
/// operator. Under a quantifier, a part stands for the set of values that make it true.
fn predicates(
    all: &Definitions,
    expr: &Expr,
    bounds: &[&Bound],
    depth: usize,
    parts: &mut Vec<(String, String)>,
) -> bool {
    let (mut inner, mut is_temporal, before) = (bounds.to_vec(), false, parts.len());
    let operands: Vec<&Expr> = match &expr.kind {
        // An action has no value in a state.
        ExprKind::Action { .. } | ExprKind::Fairness { .. } => return true,
        _ if depth > DEEPEST || parts.len() > 10 * MOST_PARTS => Vec::new(),
        ExprKind::Apply(name, operands) if ["[]", "<>", "~>", "=>", r"\lnot"].contains(&name.text.as_str()) => {
            is_temporal = !["=>", r"\lnot"].contains(&name.text.as_str());
            operands.iter().collect()
        }
        ExprKind::Apply(name, operands) if operands.is_empty() => {
            all.get(&name.text).map(|it| &it.body).into_iter().collect()
        }
        ExprKind::Junction { items, .. } => items.iter().collect(),
        ExprKind::Quantified(_, bounds, body) => {
            inner.extend(bounds);
            vec![body]
        }
        _ => Vec::new(),
    };
    for operand in operands {
        is_temporal |= predicates(all, operand, &inner, depth + 1, parts);
    }
    if !is_temporal {
        parts.truncate(before);
        let written = |text: &dyn Fn(&Expr) -> String, predicate: String| {
            let sets = |bound: &Bound| bound.set.as_ref().filter(|_| !bound.tuple).map(text).unwrap_or_default();
            let binders = bounds.iter().flat_map(|it| it.names.iter().map(|name| (name.text.as_str(), sets(it))));
            let (names, sets): (Vec<_>, Vec<_>) = binders.unzip();
            match names[..] {
                [] => predicate,
                [name] => format!(r"{{{name} \in {} : {predicate}}}", sets[0]),
                _ => format!(r"{{<<{}>> \in ({}) : {predicate}}}", names.join(", "), sets.join(r") \X (")),
            }
        };
        let (code, quote) = (|it: &Expr| format!("({})", all.code(it.span)), |it: &Expr| all.quote(it.span));
        parts.push((written(&code, code(expr)), written(&quote, quote(expr))));
    }
    is_temporal
}
