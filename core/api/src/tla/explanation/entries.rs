//! Which variables an expression reads, down to the entry where its keys can be evaluated.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use ravel_tla_reference::{Part, Value};
use ravel_tla_resolve::{Builtin, ExprKind, Spec, VarId};

use super::inquiry::Inquiry;
use super::quote::shown;

/// How many parts of one expression, and of its definitions, are searched for variables.
const MOST_SEARCHED: usize = 2_000;

/// A variable, or an entry of it such as `pc[2]`.
#[derive(Clone, PartialEq, Eq)]
pub struct Entry {
    pub var: VarId,
    pub path: Vec<Value>,
    pub is_primed: bool,
}

impl Entry {
    pub fn whole(var: VarId) -> Entry {
        Entry { var, path: Vec::new(), is_primed: false }
    }

    pub fn name(&self, spec: &Spec, prime: &str) -> String {
        format!("{}{prime}{}", spec[self.var].name, self.path.iter().map(selector).collect::<String>())
    }

    pub fn value<'v>(&self, state: &'v [Value]) -> Option<&'v Value> {
        self.path.iter().try_fold(state.get(self.var.0 as usize)?, |value, key| match value {
            Value::Function(pairs) => pairs.at(key),
            _ => None,
        })
    }

    /// The smallest entries within this one that differ between two states.
    pub fn changed(&self, before: &[Value], after: &[Value]) -> Vec<Entry> {
        match (self.value(before), self.value(after)) {
            (old, new) if old == new => Vec::new(),
            (Some(Value::Function(old)), Some(Value::Function(new))) if old.domain() == new.domain() => {
                let keys = old.iter().zip(new.iter()).filter(|(old, new)| old.1 != new.1).map(|(old, _)| &old.0);
                let inner =
                    |key: &Value| Entry { path: [&self.path[..], core::slice::from_ref(key)].concat(), ..*self };
                keys.flat_map(|key| inner(key).changed(before, after)).collect()
            }
            _ => vec![self.clone()],
        }
    }
}

/// As in `.name` or `[1]`.
pub fn selector(key: &Value) -> String {
    let is_name = |text: &str| text.starts_with(char::is_alphabetic) && text.chars().all(char::is_alphanumeric);
    match key {
        Value::String { text, .. } if is_name(text) => format!(".{}", &**text),
        _ => format!("[{}]", shown(key)),
    }
}

impl Inquiry<'_, '_> {
    /// The entry that a part stands for, through any names.
    pub fn entry(&mut self, part: &Part) -> Option<Entry> {
        self.deeper(|this| match this.kind(part) {
            ExprKind::Var(var) => Some(Entry::whole(*var)),
            ExprKind::Builtin(Builtin::Prime, args) => {
                Some(Entry { is_primed: true, ..this.entry(&part.beside(args[0]).primed())? })
            }
            ExprKind::Builtin(Builtin::Apply, args) => {
                let mut entry = this.entry(&part.beside(args[0]))?;
                entry.path.push(this.probe.value(&part.beside(args[1])).ok()?);
                Some(entry)
            }
            ExprKind::Call(def, _) if this.spec[*def].recursive => None,
            _ => this.probe.unfold(part).and_then(|inner| this.entry(&inner)),
        })
    }

    /// The same, if the part names the variable itself.
    pub fn written_entry(&mut self, part: &Part) -> Option<Entry> {
        let mut expr = part.expr;
        while let ExprKind::Builtin(Builtin::Apply | Builtin::Prime, args) = &self.spec[expr].kind {
            expr = args[0];
        }
        matches!(self.spec[expr].kind, ExprKind::Var(_)).then(|| self.entry(part))?
    }

    /// The entries that a part may read, in the order of the source. Each comes with a part that has its value.
    pub fn reads(&mut self, part: &Part) -> Vec<(Entry, Part)> {
        let (mut found, mut entered) = (Vec::<(Entry, Part)>::new(), BTreeSet::new());
        let mut waiting = vec![(part.clone(), false)];
        for _ in 0..MOST_SEARCHED {
            let Some((part, is_primed)) = waiting.pop() else { break };
            let (kind, first) = (self.kind(&part), waiting.len());
            let is_path = matches!(kind, ExprKind::Var(_) | ExprKind::Builtin(Builtin::Apply, _));
            if is_path && let Some(mut entry) = self.entry(&part).filter(|_| self.probe.form(&part).is_ok()) {
                entry.is_primed |= is_primed;
                if !found.iter().any(|known| known.0 == entry) {
                    found.push((entry, part.clone()));
                }
                let mut function = kind;
                while let ExprKind::Builtin(Builtin::Apply, args) = function {
                    waiting.push((part.beside(args[1]), is_primed));
                    function = &self.spec[args[0]].kind;
                }
                continue;
            }
            let inner = match kind {
                // What these read depends on a step that is not in the trace.
                ExprKind::Builtin(Builtin::Enabled | Builtin::Compose, _) => continue,
                ExprKind::Builtin(Builtin::Prime, args) => {
                    waiting.push((part.beside(args[0]).primed(), true));
                    continue;
                }
                _ if self.operands(&part).is_some() => None,
                ExprKind::Call(def, args) if args.is_empty() || self.spec[*def].recursive => {
                    entered.insert((*def, is_primed)).then(|| self.probe.unfold(&part)).flatten()
                }
                _ => self.probe.unfold(&part),
            };
            match inner {
                Some(inner) => waiting.push((inner, is_primed)),
                None => kind.for_each_child(|child| waiting.push((part.beside(child), is_primed))),
            }
            waiting[first..].reverse();
        }
        found
    }
}
