//! What names mean. TLA+ has no shadowing, so one table holds all that is in scope, and an inner scope takes its names
//! out again when it ends.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::{Diagnostic, Phase, Span};
use ravel_tla_syntax::ast::{self, DefinitionKind, Name, UnitKind};

use super::{Resolver, error};
use crate::{Builtin, DefId, LocalId, MappedId, Named, VarId, library, suggest};

#[derive(Clone)]
pub enum Symbol<'a> {
    Def(DefId),
    /// A declared constant, with the definition that the configuration or a substitution fills.
    Constant(DefId),
    Variable(VarId),
    Mapped(MappedId, DefId),
    Local(LocalId),
    Instance(Rc<NamedInstance<'a>>),
}

pub struct NamedInstance<'a> {
    pub params: Vec<LocalId>,
    pub members: BTreeMap<&'a str, Entry<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Visibility {
    Exported,
    Local,
    /// From the module around a nested one.
    Outer,
}

impl Visibility {
    pub fn of(local: bool) -> Self {
        if local { Self::Local } else { Self::Exported }
    }
}

#[derive(Clone)]
pub struct Entry<'a> {
    pub symbol: Symbol<'a>,
    /// Where the name is defined or declared.
    pub span: Span,
    pub visibility: Visibility,
}

/// A module that can be extended or instantiated.
#[derive(Clone)]
pub struct Source<'a> {
    pub tree: &'a ast::Module,
    /// The top-level module that it is, or stands in.
    pub top: usize,
    /// What a nested module sees around it.
    pub outer: Option<Rc<Table<'a>>>,
}

#[derive(Clone, Default)]
pub struct Table<'a> {
    pub names: BTreeMap<&'a str, Entry<'a>>,
    /// The named instances that an INSTANCE without a name has passed on. They can start a path, but take no name.
    pub prefixes: BTreeMap<&'a str, Entry<'a>>,
    pub modules: BTreeMap<&'a str, (Source<'a>, Visibility)>,
    /// Its own and those of the modules that it extends. TLC checks neither axioms nor the assumptions of an instance.
    pub assumptions: Vec<Named>,
}

impl<'a> Table<'a> {
    /// What `name` means before a `!`.
    pub fn path_start(&self, name: &str) -> Option<&Entry<'a>> {
        self.names.get(name).or_else(|| self.prefixes.get(name))
    }
}

/// The operator of the language that `name` stands for, and the arity of each of its parameters.
pub fn language_operator(name: &str) -> Option<(Builtin, &'static [u32])> {
    use Builtin::*;
    let (constant, unary, binary) = (|it| (it, &[][..]), |it| (it, &[0][..]), |it| (it, &[0, 0][..]));
    Some(match name {
        "BOOLEAN" => constant(Booleans),
        "STRING" => constant(Strings),
        r"\lnot" => unary(Not),
        "'" => unary(Prime),
        "[]" => unary(Always),
        "<>" => unary(Eventually),
        "ENABLED" => unary(Enabled),
        "UNCHANGED" => unary(Unchanged),
        "SUBSET" => unary(Powerset),
        "UNION" => unary(Flatten),
        "DOMAIN" => unary(Domain),
        r"\land" => binary(And),
        r"\lor" => binary(Or),
        "=>" => binary(Implies),
        r"\equiv" => binary(Equivalent),
        "=" => binary(Equal),
        "/=" => binary(NotEqual),
        r"\in" => binary(In),
        r"\notin" => binary(NotIn),
        r"\subseteq" => binary(SubsetEq),
        r"\union" => binary(Union),
        r"\intersect" => binary(Intersection),
        r"\" => binary(Difference),
        r"\times" => binary(Product),
        r"\cdot" => binary(Compose),
        "~>" => binary(LeadsTo),
        "-+->" => binary(WhilePlus),
        _ => return None,
    })
}

pub fn ambiguous(name: &str, at: Span, first: Span) -> Diagnostic {
    let message = format!("`{name}` is introduced twice, and the first counts");
    Diagnostic::warning(Phase::Semantic, "ambiguous-name", at, message)
        .hint("rename one of them, or give the INSTANCE another name")
        .note(first, "this one counts")
}

impl<'a> Resolver<'a> {
    /// Brings a new name into scope, and refuses one that is taken.
    pub fn declare(&mut self, name: &'a Name, symbol: Symbol<'a>, visibility: Visibility) {
        let text = &*name.text;
        if self.refuses_reserved(text, name.span) {
            return;
        }
        if let Some(earlier) = self.frame.table.names.get(text) {
            return self.report(self.duplicate(text, name.span, earlier.span));
        }
        self.frame.table.names.insert(text, Entry { symbol, span: name.span, visibility });
        self.frame.declared.push(text);
    }

    /// Whether the language itself has the name, which is then reported.
    fn refuses_reserved(&mut self, name: &str, at: Span) -> bool {
        let is_reserved = language_operator(name).is_some() || name == "TRUE" || name == "FALSE";
        if is_reserved {
            let message = format!("`{name}` is part of TLA+ and cannot be defined again");
            self.report(error("duplicate-name", at, message).hint("choose another name"));
        }
        is_reserved
    }

    fn duplicate(&self, name: &str, span: Span, earlier: Span) -> Diagnostic {
        let source = &self.sources[earlier.file];
        let error = error("duplicate-name", span, format!("the name `{name}` is already taken"));
        if source.built_in {
            let module = source.path.trim_end_matches(".tla");
            error.hint(format!("the standard module {module} defines it: choose another name, or use that definition"))
        } else {
            error.hint("choose another name: TLA+ lets no name hide another").note(earlier, "it is introduced here")
        }
    }

    /// Brings in a name that may arrive by several routes. As in SANY, the first of two alike wins.
    pub fn merge(&mut self, name: &'a str, entry: Entry<'a>, at: Span) {
        self.spend();
        if self.refuses_reserved(name, at) {
            return;
        }
        let Some(earlier) = self.frame.table.names.get(name).filter(|it| it.visibility != Visibility::Outer) else {
            self.frame.table.names.insert(name, entry);
            return;
        };
        let alike = match (&earlier.symbol, &entry.symbol) {
            (Symbol::Def(a), Symbol::Def(b)) if a == b || earlier.span == entry.span && self.facts(*a).fixed => return,
            (Symbol::Instance(a), Symbol::Instance(b)) if Rc::ptr_eq(a, b) => return,
            (Symbol::Constant(_) | Symbol::Variable(_) | Symbol::Mapped(..), _) if earlier.span == entry.span => return,
            (Symbol::Def(_) | Symbol::Instance(_), Symbol::Def(_) | Symbol::Instance(_))
            | (Symbol::Constant(_), Symbol::Constant(_))
            | (Symbol::Variable(_) | Symbol::Mapped(..), Symbol::Variable(_) | Symbol::Mapped(..)) => true,
            _ => false,
        };
        let diagnostic = if alike {
            ambiguous(name, at, earlier.span).note(entry.span, "this one is ignored")
        } else {
            self.duplicate(name, at, earlier.span)
        };
        self.report(diagnostic);
    }

    /// Takes out the names that were declared since `declared` had this length.
    pub fn end_scope(&mut self, length: usize) {
        for name in self.frame.declared.drain(length..) {
            self.frame.table.names.remove(name);
        }
    }

    #[inline(never)]
    pub fn unknown_name(&mut self, name: &Name, arity: usize) {
        if self.is_saturated() {
            return;
        }
        let text = &*name.text;
        let shown = if text == "-." { "-" } else { text };
        let unknown = error("unknown-name", name.span, format!("`{shown}` is not defined"));
        let recursive = format!("RECURSIVE {}", suggest::signature(text, arity));
        let diagnostic = if self.frame.owners.iter().any(|owner| owner.name == text) {
            error("used-before-definition", name.span, format!("`{text}` is used in its own definition"))
                .hint(format!("write `{recursive}` before the definition"))
        } else if let Some((later, defined)) = self.introduced_later(name) {
            let hint = match defined {
                true => format!(
                    "move its definition above this use or, if they call each other, write `{recursive}` above both"
                ),
                false => "move its declaration above this use".into(),
            };
            error("used-before-definition", name.span, format!("`{text}` is used before it is introduced"))
                .hint(hint)
                .note(later, "it is introduced here")
        } else if let Some(module) = library::defining(text) {
            let message =
                format!("`{shown}` is defined in the standard module {module}, which this module does not extend");
            error("missing-extends", name.span, message).hint(format!("add {module} to EXTENDS"))
        } else {
            let names = self.frame.table.names.keys().copied().chain(["TRUE", "FALSE", "BOOLEAN", "STRING", "DOMAIN"]);
            let fallback = || -> String {
                match arity {
                    0 => format!("define it, declare it as a CONSTANT or VARIABLE, or write \"{text}\" for a string"),
                    _ => "define it above this use, or extend the module that does".into(),
                }
            };
            unknown.hint(suggest::did_you_mean(text, names).unwrap_or_else(fallback))
        };
        self.report(diagnostic);
    }

    /// Where this module or an open LET introduces `name` further down, and whether that is a definition.
    fn introduced_later(&self, name: &Name) -> Option<(Span, bool)> {
        let is_it = |other: &&Name| other.text == name.text && other.span.start > name.span.start;
        self.frame.units.iter().copied().flatten().find_map(|unit| match &unit.kind {
            UnitKind::Definition(def) => {
                let can_recurse = !matches!(def.kind, DefinitionKind::Instance { .. });
                Some(&def.name).filter(is_it).map(|name| (name.span, can_recurse))
            }
            UnitKind::Constants(constants) => {
                constants.iter().map(|it| &it.name).find(is_it).map(|it| (it.span, false))
            }
            UnitKind::Variables(variables) => variables.iter().find(is_it).map(|name| (name.span, false)),
            _ => None,
        })
    }
}
