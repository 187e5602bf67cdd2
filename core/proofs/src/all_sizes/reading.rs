//! Reads a resolved module, and quotes its expressions so that they mean the same at the module's end.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::Sources;
use ravel_tla_proof::{Development, Statement, StatementKind};
use ravel_tla_resolve::{Builtin, DefId, DefKind, ExprId, ExprKind, InstanceId, LocalId, Spec};

/// How far definitions and operators are followed down.
pub const DEPTH: u32 = 32;

/// A formula of several lines stands this far in, beyond any step's number.
const MARGIN: usize = 10;

/// The text that stands for each local in scope.
pub type Names = [(LocalId, String)];

pub struct Module {
    pub development: Development,
    pub sources: Sources,
}

/// Whether it is an identifier, or one behind the names of instances.
pub fn is_name(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '!')
        && text.chars().any(|c| c.is_ascii_alphabetic())
        && !text.starts_with('!')
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

impl Module {
    pub fn spec(&self) -> &Spec {
        &self.development.spec
    }

    pub fn is_built_in(&self, def: DefId) -> bool {
        self.sources[self.spec()[def].span.file].built_in
    }

    /// Those of the module's own file, each with what it states.
    pub fn theorems(&self) -> impl DoubleEndedIterator<Item = (&Statement, ExprId)> {
        let own = |it: &&Statement| (it.span.file, it.context) == (self.development.root.span.file, 0);
        self.development.proofs.statements.iter().filter(own).filter_map(|statement| match statement.kind {
            StatementKind::Theorem(stated, _) => Some((statement, stated)),
            _ => None,
        })
    }

    /// The ASSUMEs and AXIOMs that hold here, each with what it states.
    pub fn assumptions(&self) -> impl Iterator<Item = (&Statement, ExprId)> {
        self.development.proofs.statements.iter().filter_map(|statement| match statement.kind {
            StatementKind::Assumption(stated) if statement.context == 0 => Some((statement, stated)),
            _ => None,
        })
    }

    /// The user's definitions and constants that have this name.
    pub fn named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = DefId> {
        let spec = self.spec();
        spec.def_ids().filter(move |&def| {
            spec[def].name == name && !spec[def].local && spec[def].kind != DefKind::Hidden && !self.is_built_in(def)
        })
    }

    /// The `I` of each `I == INSTANCE M` in the user's files. One in a comment does no harm.
    pub fn instances(&self) -> impl Iterator<Item = &str> {
        let files = self.sources.iter().filter(|source| !source.built_in);
        let before = files.flat_map(|source| source.text.split("INSTANCE"));
        let names = before.filter_map(|text| text.trim_end().strip_suffix("==")?.split_whitespace().next_back());
        names.filter(|name| is_name(name)).collect::<BTreeSet<_>>().into_iter()
    }

    /// `stem`, or as much more as makes it a name that no definition or variable has, and that is not `taken`.
    pub fn fresh(&self, stem: &str, taken: impl Fn(&str) -> bool) -> String {
        let (spec, mut name) = (self.spec(), String::from(stem));
        while taken(&name)
            || spec.defs.iter().any(|def| !def.local && def.name.split('!').next() == Some(&name))
            || spec.variables.iter().any(|variable| variable.name == name)
        {
            name.push('_');
        }
        name
    }

    /// A name for a new definition.
    pub fn unused(&self, stem: &str) -> String {
        let spec = self.spec();
        self.fresh(stem, |name| {
            spec.locals.iter().any(|local| local.name == name) || spec.defs.iter().any(|def| def.name == name)
        })
    }

    /// The definitions that the expressions call, directly or not, as far as `enters` admits them.
    pub fn reach(&self, roots: &[ExprId], enters: impl Fn(DefId) -> bool) -> BTreeSet<DefId> {
        let (spec, mut found, mut waiting) = (self.spec(), BTreeSet::new(), roots.to_vec());
        while let Some(root) = waiting.pop() {
            for expr in spec.subexpressions(root) {
                if let ExprKind::Call(def, _) = spec[expr].kind
                    && !found.contains(&def)
                    && enters(def)
                {
                    found.insert(def);
                    waiting.push(spec[def].body);
                }
            }
        }
        found
    }

    /// Every part of the expressions, and of the definitions that they [reach](Self::reach).
    fn parts(&self, roots: &[ExprId], enters: impl Fn(DefId) -> bool) -> impl Iterator<Item = ExprId> {
        let spec = self.spec();
        let bodies = self.reach(roots, enters).into_iter().map(|def| spec[def].body);
        bodies.chain(roots.iter().copied()).flat_map(|it| spec.subexpressions(it))
    }

    /// The names of the user's definitions that stand in the expression's own text.
    pub fn names_in(&self, expr: ExprId) -> BTreeSet<&str> {
        let spec = self.spec();
        let is_inner = |def: DefId| spec[def].local || spec[def].kind == DefKind::Hidden;
        let called = |part: ExprId| match spec[part].kind {
            ExprKind::Call(def, _) if !is_inner(def) && !self.is_built_in(def) => Some(&*spec[def].name),
            _ => None,
        };
        self.parts(&[expr], is_inner).filter_map(called).collect()
    }

    /// Whether the test holds of a part of the expressions, or of a definition that they call.
    pub fn mentions(&self, roots: &[ExprId], test: impl Fn(&ExprKind) -> bool) -> bool {
        self.parts(roots, |_| true).any(|it| test(&self.spec()[it].kind))
    }

    pub fn counts_elements(&self, roots: &[ExprId]) -> bool {
        self.mentions(roots, |kind| matches!(kind, ExprKind::Builtin(Builtin::Cardinality | Builtin::IsFiniteSet, _)))
    }

    /// Text that needs no parentheses. `None` if the expression cannot be written here.
    pub fn quote(&self, expr: ExprId, names: &Names) -> Option<String> {
        self.quote_within(expr, names, DEPTH)
    }

    fn quote_within(&self, expr: ExprId, names: &Names, depth: u32) -> Option<String> {
        let (spec, depth) = (self.spec(), depth.checked_sub(1)?);
        let inner = |expr: ExprId| self.quote_within(expr, names, depth);
        let list = |args: &[ExprId]| Some(args.iter().map(|&arg| inner(arg)).collect::<Option<Vec<_>>>()?.join(", "));
        let is_callable = |def: DefId| {
            let (name, written) = (&spec[def].name, self.sources.text(spec[expr].span));
            (spec[expr].instance != InstanceId(0) || written.starts_with(&**name))
                && (is_name(name) && spec[def].instance_params == 0 && self.named(name).eq([def]))
        };
        let built = match &spec[expr].kind {
            ExprKind::Var(variable) => Some(spec[*variable].name.clone()),
            ExprKind::Mapped { value, .. } => inner(*value),
            ExprKind::Local(local, args) if args.is_empty() => {
                names.iter().rfind(|it| it.0 == *local).map(|it| it.1.clone())
            }
            ExprKind::Call(def, args) if spec[*def].kind == DefKind::Hidden && args.is_empty() => {
                inner(spec[*def].body)
            }
            ExprKind::Call(def, args) if is_callable(*def) && args.is_empty() => Some(spec[*def].name.clone()),
            ExprKind::Call(def, args) if is_callable(*def) => list(args).map(|it| format!("{}({it})", spec[*def].name)),
            ExprKind::Builtin(Builtin::Tuple, args) => list(args).map(|it| format!("<<{it}>>")),
            _ => None,
        };
        built.or_else(|| {
            let text = self.verbatim(expr, names)?;
            let is_closed = matches!(
                spec[expr].kind,
                ExprKind::Int(_) | ExprKind::String(_) | ExprKind::Builtin(Builtin::Set, _) | ExprKind::Record(_)
            );
            Some(if is_closed || is_name(&text) { text } else { format!("({text})") })
        })
    }

    /// As the source has it. Columns carry meaning, so several lines start on a new one and all move alike.
    pub fn verbatim(&self, expr: ExprId, names: &Names) -> Option<String> {
        let (spec, span) = (self.spec(), self.spec()[expr].span);
        let text = self.sources.text(span);
        let is_renamed = |word: &str| names.iter().any(|(local, name)| spec[*local].name == word && name != word);
        if spec[expr].instance != InstanceId(0) || words(text).any(is_renamed) {
            return None;
        } else if !text.contains('\n') {
            return Some(text.into());
        }
        let text = " ".repeat(self.sources.position(span).column as usize - 1) + text;
        let lines: Vec<_> = text.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect();
        let indent = lines.iter().map(|line| line.len() - line.trim_start_matches(' ').len()).min()?;
        Some(lines.iter().flat_map(|line| ["\n".into(), " ".repeat(MARGIN), line[indent..].into()]).collect())
    }
}
