//! Checks the names of an algorithm, and renames those that would clash in the one scope of a module.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::{CompactSort, Sources, Span};
use ravel_tla_syntax::ast::Name;

use crate::expr::Expr;
use crate::lexer::Token;
use crate::tree::{AfterCall, Algorithm, Kind, Routine, RoutineKind, Statement, change};
use crate::{Fallible, fail};

/// Of two names that clash, the one whose role comes first here gives way. Global variables never do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Label = 1,
    Procedure,
    Process,
    ProcessVariable,
    ProcedureVariable,
    Parameter,
}

/// Where a name must be unique as the user wrote it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Scope {
    Labels(usize),
    Variables(usize),
    Procedures,
    Processes,
}

struct Symbol {
    name: Name,
    role: Role,
    scope: Scope,
}

/// For each name in each scope, the one that the translation uses.
type Table = BTreeMap<(Scope, String), Name>;

pub fn duplicate<T>(name: &Name, earlier: Option<Span>) -> Fallible<T> {
    let message = match earlier {
        Some(_) => format!("`{}` is declared twice", name.text),
        None => format!("the translation needs the name `{}` for itself", name.text),
    };
    fail("duplicate-name", name.span, message, "choose another name").map_err(|error| match earlier {
        Some(span) => error.note(span, "first declared here").into(),
        None => error,
    })
}

pub fn check_arguments(name: &Name, wanted: usize, given: usize) -> Fallible<()> {
    if wanted == given {
        return Ok(());
    }
    let plural = if wanted == 1 { "" } else { "s" };
    let message = format!("`{}` takes {wanted} argument{plural}, but gets {given}", name.text);
    fail("wrong-call", name.span, message, "pass one argument for each parameter")
}

/// Gives a line of comment for each name that it changes.
pub fn separate(algorithm: &mut Algorithm, sources: &Sources) -> Fallible<Vec<String>> {
    let own =
        [("pc", true), ("stack", !algorithm.procedures().is_empty()), ("defaultInitValue", algorithm.has_default)];
    let mut globals: BTreeMap<_, _> = own.iter().filter(|it| it.1).map(|it| (it.0, None)).collect();
    for name in algorithm.variables.iter().map(|variable| &variable.name) {
        if let Some(earlier) = globals.insert(&name.text, Some(name.span)) {
            return duplicate(name, earlier);
        }
    }
    let mut symbols: Vec<_> = algorithm.routines.iter().enumerate().flat_map(symbols).collect();
    let mut uses: BTreeMap<String, usize> = globals.keys().map(|&name| (name.into(), 1)).collect();
    let mut table = Table::new();
    for Symbol { name, scope, .. } in &symbols {
        if let (Scope::Variables(_), Some(&earlier)) = (scope, globals.get(&*name.text)) {
            return duplicate(name, earlier);
        } else if let Some(earlier) = table.insert((*scope, name.text.clone()), name.clone()) {
            return duplicate(name, Some(earlier.span));
        }
        *uses.entry(name.text.clone()).or_default() += 1;
    }

    let mut report = Vec::new();
    symbols.compact_sort_by_key(|symbol| symbol.role);
    for Symbol { name, role, scope } in symbols {
        let Some(count) = uses.get_mut(&name.text).filter(|count| **count > 1) else { continue };
        *count -= 1;
        let owner = match scope {
            Scope::Labels(index) | Scope::Variables(index) => Some(&algorithm.routines[index]),
            Scope::Procedures | Scope::Processes => None,
        };
        let mut letters = owner.map_or("", |owner| &owner.name.text).chars();
        let mut text = format!("{}_", name.text);
        while uses.contains_key(&text) {
            text.push(letters.next().unwrap_or(char::from(b'0' + role as u8)));
        }
        uses.insert(text.clone(), 1);
        report.push(comment(&name, role, owner, &text, sources));
        table.insert((scope, name.text), Name { text, span: name.span });
    }

    let arities: Vec<_> = algorithm.procedures().iter().map(|it| (it.name.text.clone(), it.parameters.len())).collect();
    let arities = arities.into_iter().collect();
    for (index, routine) in algorithm.routines.iter_mut().enumerate() {
        let in_procedure = matches!(routine.kind, RoutineKind::Procedure);
        Renamer { table: &table, arities: &arities, index, in_procedure }.routine(routine)?;
    }
    Ok(report)
}

fn symbols((index, routine): (usize, &Routine)) -> Vec<Symbol> {
    let symbol = |name: &Name, role, scope| Symbol { name: name.clone(), role, scope };
    let (own, role) = match routine.kind {
        RoutineKind::Main => (None, Role::ProcessVariable),
        RoutineKind::Procedure => (Some((Role::Procedure, Scope::Procedures)), Role::ProcedureVariable),
        RoutineKind::Process { .. } => (Some((Role::Process, Scope::Processes)), Role::ProcessVariable),
    };
    let own = own.map(|(role, scope)| symbol(&routine.name, role, scope));
    let parameters = routine.parameters.iter().map(|it| symbol(&it.name, Role::Parameter, Scope::Variables(index)));
    let variables = routine.variables.iter().map(|it| symbol(&it.name, role, Scope::Variables(index)));
    let labels = routine.labels().into_iter().map(|it| symbol(&it.name, Role::Label, Scope::Labels(index)));
    own.into_iter().chain(parameters).chain(variables).chain(labels).collect()
}

fn comment(name: &Name, role: Role, owner: Option<&Routine>, new: &str, sources: &Sources) -> String {
    let role = match role {
        Role::Label => "Label",
        Role::Procedure => "Procedure",
        Role::Process => "Process",
        Role::ProcessVariable => "Process variable",
        Role::ProcedureVariable => "Procedure variable",
        Role::Parameter => "Parameter",
    };
    let owner = match owner.map(|owner| (&owner.kind, &owner.name.text)) {
        Some((RoutineKind::Procedure, name)) => format!(" of procedure {name}"),
        Some((RoutineKind::Process { .. }, name)) => format!(" of process {name}"),
        _ => String::new(),
    };
    let at = sources.position(name.span);
    format!("\\* {role} {}{owner} at line {} col {} changed to {new}", name.text, at.line, at.column)
}

struct Renamer<'a> {
    table: &'a Table,
    arities: &'a BTreeMap<String, usize>,
    index: usize,
    in_procedure: bool,
}

impl Renamer<'_> {
    /// Tells whether the scope has the name.
    fn rename(&self, name: &mut Name, scope: Scope) -> bool {
        let found = self.table.get(&(scope, name.text.clone()));
        found.map(|new| name.text.clone_from(&new.text)).is_some()
    }

    fn expr(&self, expr: &mut Expr) {
        *expr = expr.replace(|token| {
            let new = self.table.get(&(Scope::Variables(self.index), token.text.clone()))?;
            Some(Expr::new([Token { text: new.text.clone(), ..token.clone() }].into()))
        });
    }

    fn routine(&self, routine: &mut Routine) -> Fallible<()> {
        self.rename(&mut routine.name, if self.in_procedure { Scope::Procedures } else { Scope::Processes });
        for variable in routine.parameters.iter_mut().chain(&mut routine.variables) {
            self.rename(&mut variable.name, Scope::Variables(self.index));
            self.expr(&mut variable.value.expr);
        }
        change(&mut routine.body, &mut |statement| self.statement(statement))
    }

    fn statement(&self, statement: &mut Statement) -> Fallible<()> {
        if let Some(label) = &mut statement.label {
            self.rename(&mut label.name, Scope::Labels(self.index));
        }
        statement.exprs_mut().into_iter().for_each(|expr| self.expr(expr));
        match &mut statement.kind {
            Kind::Return | Kind::Call(_, _, AfterCall::Return) if !self.in_procedure => {
                let hint = "to end a process or the algorithm, write `goto Done`";
                return fail("wrong-call", statement.span, "only a procedure can `return`", hint);
            }
            Kind::Assign(parts) => {
                for part in parts {
                    self.rename(&mut part.variable, Scope::Variables(self.index));
                }
            }
            Kind::Goto(target) => self.target(target)?,
            Kind::Call(name, arguments, after) => {
                let Some(&arity) = self.arities.get(&name.text) else {
                    let hint = "define it before the processes or the body; a macro is used without `call`";
                    return fail(
                        "unknown-procedure",
                        name.span,
                        format!("there is no procedure `{}`", name.text),
                        hint,
                    );
                };
                check_arguments(name, arity, arguments.len())?;
                self.rename(name, Scope::Procedures);
                if let AfterCall::Goto(target) = after {
                    self.target(target)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn target(&self, target: &mut Name) -> Fallible<()> {
        if self.rename(target, Scope::Labels(self.index)) || target.text == "Done" {
            return Ok(());
        }
        let hint = "a `goto` can reach the labels of its own process or procedure, and `Done`";
        fail("unknown-label", target.span, format!("there is no label `{}` here", target.text), hint)
    }
}
