//! The text of an expression. That is the source, unless the source says something else, as where PlusCal's translation
//! has only a label to point at. Then the text is written from the tree.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use ravel_base::{Sources, Span};
use ravel_tla_reference::Value;
use ravel_tla_resolve::{Bound, Builtin, DefKind, ExprId, ExprKind, Pattern, Spec};

const VALUE_BYTES: usize = 500;
const TEXT_BYTES: usize = 2000;

/// The most characters of an expression that a sentence quotes.
const BRIEF_CHARS: usize = 90;

/// How deep an expression is written from the tree.
const DEEPEST: usize = 8;

pub fn shown(value: &Value) -> String {
    value.text_within(VALUE_BYTES).unwrap_or_else(|start| start + " ...")
}

/// The start of a text, on one line.
pub fn brief(text: &str) -> String {
    let start: String = text.lines().next().unwrap_or_default().chars().take(BRIEF_CHARS).collect();
    if start.len() < text.len() { format!("{} ...", start.trim_end()) } else { start }
}

pub fn text(spec: &Spec, sources: &Sources, expr: ExprId) -> String {
    let text = Writer { spec, sources }.text(expr, 0);
    if text.len() > TEXT_BYTES { format!("{} ...", &text[..text.floor_char_boundary(TEXT_BYTES)]) } else { text }
}

struct Writer<'a> {
    spec: &'a Spec,
    sources: &'a Sources,
}

impl Writer<'_> {
    fn text(&self, expr: ExprId, depth: usize) -> String {
        let span = self.spec[expr].span;
        if !self.is_verbatim(expr) {
            return if depth < DEEPEST { self.written(expr, depth + 1) } else { "...".into() };
        }
        // The lines of a list keep their columns, counted from the first.
        let (text, margin) = (self.sources.text(span), self.sources.position(span).column as usize - 1);
        let indent = |line: &str| line.len() - line.trim_start_matches(' ').len();
        let margin = text.lines().skip(1).filter(|it| !it.trim().is_empty()).map(indent).fold(margin, usize::min);
        text.replace(&format!("\n{:margin$}", ""), "\n")
    }

    fn is_verbatim(&self, root: ExprId) -> bool {
        let spec = self.spec;
        let mut waiting = Vec::from([root]);
        while let Some(expr) = waiting.pop() {
            let (span, kind) = (spec[expr].span, &spec[expr].kind);
            let text = self.sources.text(span).trim_matches(['(', ')', ' ']);
            let mut children = Vec::new();
            kind.for_each_child(|child| children.push(child));
            children.dedup();
            let fits = match kind {
                ExprKind::Var(var) => text == spec[*var].name,
                ExprKind::Local(local, _) => text.contains(&spec[*local].name) || !is_word(&spec[*local].name),
                ExprKind::String(_) => text.contains('"'),
                ExprKind::Bool(truth) => text == if *truth { "TRUE" } else { "FALSE" },
                ExprKind::Builtin(Builtin::Prime, _) => text.ends_with(['\'', '′']),
                ExprKind::Mapped { .. } | ExprKind::Lambda(..) => continue,
                ExprKind::Call(def, _) if spec[*def].kind == DefKind::Hidden => continue,
                ExprKind::Call(def, _) => {
                    children.drain(..children.len().min(spec[*def].instance_params as usize));
                    let name = spec[*def].name.rsplit('!').next().unwrap_or_default();
                    text.contains(name) || !is_word(name)
                }
                // The name of a field has no quotes.
                ExprKind::Builtin(Builtin::Apply, args) if matches!(spec[args[1]].kind, ExprKind::String(_)) => {
                    children.pop();
                    true
                }
                ExprKind::Except(function, _) => {
                    children = Vec::from([*function]);
                    text.contains("EXCEPT")
                }
                // A property that is split into its conjuncts has lost the `[]` that its text still has.
                ExprKind::Forall(bounds, body) => bounds.last().and_then(|it| it.set).is_none_or(|set| {
                    let between = Span { start: spec[set].span.end, end: spec[*body].span.start, ..span };
                    !self.sources.text(between).contains(['[', '□'])
                }),
                _ => true,
            };
            let is_inside = |&child: &ExprId| {
                let inner = spec[child].span;
                inner.file == span.file && span.start <= inner.start && inner.end <= span.end && inner != span
            };
            if !fits || !children.iter().all(is_inside) {
                return false;
            }
            waiting.extend(children);
        }
        true
    }

    /// In parentheses, unless it needs none.
    fn operand(&self, expr: ExprId, depth: usize) -> String {
        let is_tight = match &self.spec[expr].kind {
            ExprKind::Builtin(op, _) => matches!(op, Builtin::Apply | Builtin::Prime | Builtin::Set | Builtin::Tuple),
            ExprKind::Call(def, _) => is_word(&self.spec[*def].name),
            ExprKind::Let(..) | ExprKind::If(..) | ExprKind::Case { .. } => false,
            kind => kind.binder().is_none(),
        };
        if is_tight { self.text(expr, depth) } else { format!("({})", self.text(expr, depth)) }
    }

    fn list(&self, items: &[ExprId], depth: usize) -> String {
        items.iter().map(|&item| self.text(item, depth)).collect::<Vec<_>>().join(", ")
    }

    fn joined(&self, items: &[ExprId], sign: &str, depth: usize) -> String {
        items.iter().map(|&item| self.operand(item, depth)).collect::<Vec<_>>().join(&format!(" {sign} "))
    }

    fn bounds(&self, bounds: &[Bound], depth: usize) -> String {
        let bound = |bound: &Bound| {
            let names: Vec<_> = bound.pattern.locals().iter().map(|&local| &*self.spec[local].name).collect();
            let (names, set) = (names.join(", "), bound.set.map(|set| format!(r" \in {}", self.text(set, depth))));
            let names = if matches!(bound.pattern, Pattern::Tuple(_)) { format!("<<{names}>>") } else { names };
            names + &set.unwrap_or_default()
        };
        bounds.iter().map(bound).collect::<Vec<_>>().join(", ")
    }

    fn written(&self, expr: ExprId, depth: usize) -> String {
        let (spec, text) = (self.spec, |expr: &ExprId| self.text(*expr, depth));
        let call = |name: &str, args: &[ExprId]| match args {
            [] => name.into(),
            [_, _] if !is_word(name) => self.joined(args, name, depth),
            [only] if !is_word(name) => format!("{}{}", name.trim_end_matches('.'), self.operand(*only, depth)),
            _ => format!("{name}({})", self.list(args, depth)),
        };
        match &spec[expr].kind {
            ExprKind::Bool(truth) => Value::Bool(*truth).to_string(),
            ExprKind::Int(number) => number.to_string(),
            ExprKind::String(id) => Value::literal(spec, *id).to_string(),
            ExprKind::Var(var) => spec[*var].name.clone(),
            ExprKind::Local(local, args) => call(&spec[*local].name, args),
            ExprKind::Call(def, args) => {
                call(&spec[*def].name, args.get(spec[*def].instance_params as usize..).unwrap_or(&[]))
            }
            ExprKind::Builtin(op, args) => self.operator(*op, args, depth),
            ExprKind::If(test, yes, no) => format!("IF {} THEN {} ELSE {}", text(test), text(yes), text(no)),
            ExprKind::Forall(bounds, body) => format!(r"\A {} : {}", self.bounds(bounds, depth), text(body)),
            ExprKind::Exists(bounds, body) => format!(r"\E {} : {}", self.bounds(bounds, depth), text(body)),
            ExprKind::Except(function, _) => format!("[{} EXCEPT ...]", text(function)),
            ExprKind::Let(defs, body) => match (&defs[..], &spec[*body].kind) {
                ([def], ExprKind::Call(callee, _)) if def == callee => text(&spec[*def].body),
                _ => text(body),
            },
            // These have no form of their own in a translation, and differ from the source only in their variables.
            _ => self.sources.text(spec[expr].span).into(),
        }
    }

    fn operator(&self, op: Builtin, args: &[ExprId], depth: usize) -> String {
        use Builtin::*;
        let operand = |at: usize| self.operand(args[at], depth);
        let sign = match op {
            Set => return format!("{{{}}}", self.list(args, depth)),
            Tuple => return format!("<<{}>>", self.list(args, depth)),
            Apply => return format!("{}[{}]", operand(0), self.text(args[1], depth)),
            Prime => return operand(0) + "'",
            Square => return format!("[{}]_{}", self.text(args[0], depth), operand(1)),
            Angle => return format!("<<{}>>_{}", self.text(args[0], depth), operand(1)),
            WeakFairness => return format!("WF_{}({})", operand(1), self.text(args[0], depth)),
            StrongFairness => return format!("SF_{}({})", operand(1), self.text(args[0], depth)),
            Not => return format!("~{}", operand(0)),
            Always => return format!("[]{}", operand(0)),
            Eventually => return format!("<>{}", operand(0)),
            Domain => return format!("DOMAIN {}", operand(0)),
            Unchanged => return format!("UNCHANGED {}", operand(0)),
            Enabled => return format!("ENABLED {}", operand(0)),
            Powerset => return format!("SUBSET {}", operand(0)),
            Flatten => return format!("UNION {}", operand(0)),
            FunctionSet => return format!("[{}]", self.joined(args, "->", depth)),
            And => r"/\",
            Or => r"\/",
            Implies => "=>",
            Equivalent => "<=>",
            LeadsTo => "~>",
            Equal => "=",
            NotEqual => "#",
            In => r"\in",
            NotIn => r"\notin",
            SubsetEq => r"\subseteq",
            Union => r"\cup",
            Intersection => r"\cap",
            Difference => r"\",
            Product => r"\X",
            _ => return "...".into(),
        };
        self.joined(args, sign, depth)
    }
}

fn is_word(name: &str) -> bool {
    name.starts_with(|c: char| c.is_alphanumeric() || c == '_')
}
