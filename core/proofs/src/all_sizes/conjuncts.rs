//! What an inductive invariant may be made of. Each is only a guess, until the search has kept it.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec;
use alloc::vec::Vec;

use ravel_base::Sources;
use ravel_tla_resolve::{Builtin, DefId, DefKind, ExprId, ExprKind, Level};
use ravel_tla_syntax::{tokens, whole_file};

use super::goal::Goal;
use super::reading::{Module, is_name, words};

/// The most definitions of the spec that are tried beside the goal.
const OWN: usize = 12;

#[derive(Clone)]
pub struct Conjunct {
    pub text: String,
    /// The expressions whose definitions it needs.
    pub roots: Vec<ExprId>,
    /// The definitions that its text names.
    pub names: Vec<DefId>,
    pub is_goal: bool,
}

/// The conjuncts of a formula, also behind its name as long as each has a name too.
pub fn parts(module: &Module, formula: ExprId) -> Vec<ExprId> {
    let (spec, mut seen, mut found, mut waiting) = (module.spec(), BTreeSet::new(), Vec::new(), vec![formula]);
    let is_named = |&expr: &ExprId| module.quote(expr, &[]).is_some_and(|text| is_name(&text));
    while let Some(expr) = waiting.pop() {
        match &spec[expr].kind {
            ExprKind::Builtin(Builtin::And, items) if items.iter().all(is_named) => waiting.extend(items.iter().rev()),
            ExprKind::Call(def, args) if args.is_empty() && !seen.insert(*def) => {}
            ExprKind::Call(def, args)
                if let ExprKind::Builtin(Builtin::And, items) = &spec[spec[*def].body].kind
                    && args.is_empty()
                    && items.iter().all(is_named) =>
            {
                waiting.extend(items.iter().rev());
            }
            _ => found.push(expr),
        }
    }
    found
}

/// Whether each conjunct says which set a variable is in.
fn is_about_types(module: &Module, formula: ExprId) -> bool {
    let spec = module.spec();
    match &spec[formula].kind {
        ExprKind::Builtin(Builtin::And, items) => items.iter().all(|&item| is_about_types(module, item)),
        ExprKind::Builtin(Builtin::In | Builtin::SubsetEq, args) => {
            matches!(spec[args[0]].kind, ExprKind::Var(_) | ExprKind::Mapped { .. })
        }
        _ => false,
    }
}

/// The spec's definitions that look like invariants, and then the goal.
pub fn own(module: &Module, goal: &Goal) -> Vec<Conjunct> {
    let spec = module.spec();
    let conjunct = |expr: ExprId, is_goal| {
        Some(Conjunct { text: module.quote(expr, &[])?, roots: vec![expr], names: Vec::new(), is_goal })
    };
    let wanted: Vec<_> = goal.invariants.iter().map(|invariant| invariant.expr).collect();
    let goals: Vec<_> = wanted.iter().flat_map(|&it| parts(module, it)).filter_map(|it| conjunct(it, true)).collect();

    let (behaviour, claimed) = (module.reach(&[goal.spec.expr], |_| true), module.reach(&wanted, |_| true));
    let is_likely = |&def: &DefId| {
        let (name, body) = (spec[def].name.to_ascii_lowercase(), spec[def].body);
        (spec[def].kind, module.development.def_levels[def.0 as usize]) == (DefKind::Operator, Level::State)
            && spec[def].params.is_empty()
            && !(spec[def].local || module.is_built_in(def) || behaviour.contains(&def) || claimed.contains(&def))
            && !module.development.proofs.stated.contains_key(&body)
            && (name.contains("typeok") || name.contains("inv") || is_about_types(module, body))
    };
    let mut found = Vec::new();
    for def in spec.def_ids().filter(is_likely).take(OWN) {
        match &parts(module, spec[def].body)[..] {
            [_] => {
                let text = spec[def].name.clone();
                found.push(Conjunct { text, roots: vec![spec[def].body], names: vec![def], is_goal: false });
            }
            parts => found.extend(parts.iter().filter_map(|&part| conjunct(part, false))),
        }
    }
    let mut seen = BTreeSet::new();
    found.retain(|it| goals.iter().all(|goal| goal.text != it.text));
    found.into_iter().chain(goals).filter(|it| seen.insert(it.text.clone())).collect()
}

/// The conjuncts of the invariant of a small instance, each with what it may stand for at other sizes. `numbers` are the
/// instance's constants that are integers.
pub fn found(module: &Module, invariant: &str, numbers: &[(String, i64)], counts: bool) -> Vec<Conjunct> {
    let mut texts = Vec::new();
    for item in format!("\n{invariant}").split("\n/\\ ").skip(1) {
        let mut sources = Sources::default();
        let file = sources.add("", item.as_bytes());
        let spans = tokens(&sources, whole_file(&sources, file));
        let item = Item { text: item, tokens: spans.iter().map(|it| it.start as usize..it.end as usize).collect() };
        let is_variable = module.spec().variables.iter().any(|variable| variable.name == item.token(0));
        let is_type = is_variable && matches!(item.token(1), "\\in" | "\\subseteq") && !item.text.contains("=>");
        texts.push(item.text.into());
        texts.extend(numbers.iter().map(|number| item.rewritten(Some(number), None)));
        if is_type {
            for set in ["Nat", "Int"] {
                texts.push(item.rewritten(None, Some(set)));
                texts.extend(numbers.iter().map(|number| item.rewritten(Some(number), Some(set))));
            }
            texts.extend((counts && item.token(1) == "\\subseteq").then(|| format!("IsFiniteSet({})", item.token(0))));
        }
    }
    let conjunct = |text: String| {
        let names: Vec<_> = words(&text).flat_map(|word| module.named(word)).collect();
        Conjunct { roots: names.iter().map(|&def| module.spec()[def].body).collect(), names, text, is_goal: false }
    };
    texts.into_iter().map(conjunct).collect()
}

struct Item<'a> {
    text: &'a str,
    tokens: Vec<core::ops::Range<usize>>,
}

impl Item<'_> {
    fn token(&self, at: usize) -> &str {
        self.tokens.get(at).and_then(|range| self.text.get(range.clone())).unwrap_or("")
    }

    /// The integer that starts here, and where it ends.
    fn integer(&self, at: usize) -> Option<(i64, usize)> {
        match self.token(at) {
            "-" => Some((self.token(at + 1).parse::<i64>().ok()?.checked_neg()?, at + 2)),
            token => Some((token.parse().ok()?, at + 1)),
        }
    }

    /// The least and the greatest of `1..3` or `{1, 2, 3}`, and where it ends.
    fn interval(&self, at: usize) -> Option<(i64, i64, usize)> {
        if self.token(at) != "{" {
            let (low, dots) = self.integer(at).filter(|&(_, dots)| self.token(dots) == "..")?;
            return self.integer(dots + 1).map(|(high, end)| (low, high, end));
        }
        let (low, mut end) = self.integer(at + 1)?;
        let mut high = low;
        while self.token(end) == "," {
            (high, end) = self.integer(end + 1).filter(|next| Some(next.0) == high.checked_add(1))?;
        }
        (self.token(end) == "}").then_some((low, high, end + 1))
    }

    /// With the constant for the numbers that may be it, and with `unbounded` for each interval that is no domain.
    fn rewritten(&self, constant: Option<&(String, i64)>, unbounded: Option<&str>) -> String {
        let by_name = |number: i64| {
            let (name, value) = constant?;
            match number.checked_sub(*value)? {
                0 => Some(name.clone()),
                -1 => Some(format!("({name} - 1)")),
                1 => Some(format!("({name} + 1)")),
                _ => None,
            }
        };
        let (mut text, mut copied, mut at) = (String::new(), 0, 0);
        while at < self.tokens.len() {
            let (new, end) = match (self.interval(at), self.integer(at)) {
                (Some((low, high, end)), _) => match unbounded.filter(|_| self.token(end) != "->") {
                    Some("Nat") if low < 0 => (Some(format!("(Nat \\cup ({low}..0))")), end),
                    Some("Nat") if low > 0 => (Some("(Nat \\ {0})".into()), end),
                    Some(set) => (Some(set.to_string()), end),
                    None => (by_name(high).filter(|_| low < high).map(|high| format!("({low}..{high})")), end),
                },
                // 0 and 1 seldom stand for a size.
                (_, Some((number, end))) => (by_name(number).filter(|_| number > 1), end),
                _ => (None, at + 1),
            };
            if let Some(new) = new {
                text.extend([&self.text[copied..self.tokens[at].start], &new]);
                copied = self.tokens[end - 1].end;
            }
            at = end;
        }
        text + &self.text[copied..]
    }
}
