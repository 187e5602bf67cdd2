//! Writes a step as an action. A variable that the step has assigned is primed from there on, and every branch says
//! that it leaves unchanged what only the others assign.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::{CompactSort, Span};
use ravel_tla_syntax::ast::Name;

use crate::expr::Expr;
use crate::lexer::Token;
use crate::tree::{Assignment, Kind, Statement, Variable, visit};
use crate::writer::Writer;
use crate::{Fallible, fail};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sharing {
    Shared,
    /// It is a function of the process, which the translation applies.
    PerProcess,
    /// `pc` and `stack` with processes: the user applies them, and so does the translation where it uses them itself.
    Control,
}

/// The variables of the translation, in order.
#[derive(Default)]
pub struct Variables {
    pub list: Vec<(Name, Sharing)>,
    index: BTreeMap<String, usize>,
}

/// Indices of variables.
type Set = BTreeSet<usize>;

impl Variables {
    pub fn add(&mut self, name: Name, sharing: Sharing) {
        self.index.insert(name.text.clone(), self.list.len());
        self.list.push((name, sharing));
    }

    /// Primes the variables in `changed`, and applies those of a process to `subscript`, which includes its brackets.
    pub fn read(&self, expr: &Expr, subscript: &Expr, changed: &Set) -> Expr {
        expr.replace(|token| {
            let index = self.index.get(&token.text)?;
            let prime = if changed.contains(index) { "'" } else { "" };
            let name = Expr::new([Token { text: format!("{}{prime}", token.text), ..token.clone() }].into());
            let sharing = self.list[*index].1;
            if sharing == Sharing::Shared || (sharing == Sharing::Control && !token.generated) {
                return Some(name);
            }
            let mut applied = name.then(subscript);
            applied.tokens.iter_mut().for_each(|it| (it.span, it.site) = (token.span, token.site));
            Some(applied)
        })
    }

    fn assigned(&self, block: &[Statement]) -> Set {
        let mut set = Set::new();
        visit(block, &mut |statement| {
            if let Kind::Assign(parts) = &statement.kind {
                set.extend(parts.iter().filter_map(|part| self.index.get(&part.variable.text)));
            }
        });
        set
    }
}

pub struct Action<'a> {
    pub out: &'a mut Writer,
    pub variables: &'a Variables,
    /// `[self]`, the id of a single process in brackets, or nothing.
    pub subscript: &'a Expr,
}

impl Action<'_> {
    pub fn write(&mut self, body: &[Statement]) -> Fallible<()> {
        let all: Set = (0..self.variables.list.len()).collect();
        if let [only] = body
            && self.variables.assigned(body) == all
        {
            return self.statement(only, &mut Set::new());
        }
        self.conjunction(body, &mut Set::new(), &all)
    }

    /// Writes a bulleted list that gives a value to each variable of `due`.
    fn conjunction(&mut self, block: &[Statement], changed: &mut Set, due: &Set) -> Fallible<()> {
        let left = self.out.column;
        if block.is_empty() {
            self.out.put("/\\ TRUE");
        }
        for (index, statement) in block.iter().enumerate() {
            if index > 0 {
                self.out.line(left);
            }
            self.out.put("/\\ ");
            self.statement(statement, changed)?;
        }
        let (span, variables) = (self.out.origin, self.variables);
        let kept: Vec<_> = due.difference(changed).map(|&index| (&*variables.list[index].0.text, span)).collect();
        match kept[..] {
            [] => return Ok(()),
            [(name, _)] if name.len() <= 5 => self.out.line(left).put(&format!("/\\ {name}' = {name}")),
            [(name, _)] => self.out.line(left).put("/\\ UNCHANGED ").put(name),
            _ => self.out.line(left).put("/\\ UNCHANGED << ").names(kept).put(" >>"),
        };
        Ok(())
    }

    fn statement(&mut self, statement: &Statement, changed: &mut Set) -> Fallible<()> {
        self.out.check()?;
        let (left, outer) = (self.out.column, core::mem::replace(&mut self.out.origin, statement.span));
        let (variables, subscript) = (self.variables, self.subscript);
        let read = |expr| variables.read(expr, subscript, changed);
        match &statement.kind {
            Kind::Assign(parts) => self.assignment(parts, changed)?,
            Kind::If(test, _) => {
                self.out.put("IF ").expr(&read(test));
                self.branches(statement, changed, |out, index| out.line(left + 3).put(["THEN ", "ELSE "][index]))?;
            }
            Kind::Either(_) => {
                self.branches(statement, changed, |out, index| {
                    if index > 0 { out.line(left) } else { out }.put("\\/ ")
                })?;
            }
            Kind::With(Variable { name, value }, body) => {
                let [open, middle, close] =
                    if value.is_set { ["\\E ", " \\in ", ":"] } else { ["LET ", " == ", " IN"] };
                self.out.put(open).put_at(&name.text, name.span).put(middle).expr(&read(&value.expr));
                self.out.put(close).line(left + 2);
                match &body[..] {
                    [only] => self.statement(only, changed)?,
                    _ => self.conjunction(body, changed, &Set::new())?,
                }
            }
            Kind::Await(condition) => drop(self.out.expr(&read(condition))),
            Kind::Print(value) => drop(self.out.put("PrintT(").expr(&read(value)).put(")")),
            Kind::Assert(condition, place, call) => {
                let call = call.as_ref().map(|call| format!(" of macro called at {call}")).unwrap_or_default();
                let message = format!("\"Failure of assertion at {place}{call}.\")");
                self.out.put("Assert(").expr(&read(condition)).put(", ");
                if self.out.column + message.len() >= self.out.width {
                    self.out.line(left + "Assert(".len());
                }
                self.out.put(&message);
            }
            Kind::Skip => drop(self.out.put("TRUE")),
            Kind::While(..) | Kind::Goto(_) | Kind::Call(..) | Kind::Return => {
                unreachable!("steps have no control flow")
            }
        }
        self.out.origin = outer;
        Ok(())
    }

    fn branches(
        &mut self,
        statement: &Statement,
        changed: &mut Set,
        introduce: impl Fn(&mut Writer, usize) -> &mut Writer,
    ) -> Fallible<()> {
        let due = self.variables.assigned(core::slice::from_ref(statement));
        for (index, branch) in statement.blocks().iter().enumerate() {
            introduce(self.out, index);
            self.conjunction(branch, &mut changed.clone(), &due)?;
        }
        changed.extend(due);
        Ok(())
    }

    /// All parts read the values from before the statement.
    fn assignment(&mut self, parts: &[Assignment], changed: &mut Set) -> Fallible<()> {
        let mut parts: Vec<_> = parts.iter().collect();
        parts.compact_sort_by_key(|part| &part.variable.text);
        let groups: Vec<_> = parts.chunk_by(|a, b| a.variable.text == b.variable.text).collect();
        let (left, mut written) = (self.out.column, Set::new());
        for group in &groups {
            let Name { text: name, span } = &group[0].variable;
            let Some(&index) = self.variables.index.get(name) else {
                let hint = "declare it after `variables`; a name from `with` or a constant cannot be assigned";
                return fail("invalid-assignment", *span, format!("`{name}` is not a variable of the algorithm"), hint);
            };
            if changed.contains(&index) || (group.len() > 1 && group.iter().any(|part| part.path.is_empty())) {
                let (span, hint) = (group[group.len() - 1].variable.span, "put a label between the two assignments");
                return fail("invalid-assignment", span, format!("`{name}` is assigned twice in one step"), hint);
            }
            if !written.is_empty() {
                self.out.line(left);
            }
            written.insert(index);
            if groups.len() > 1 {
                self.out.put("/\\ ");
            }
            self.update(group, self.variables.list[index].1 != Sharing::Shared, *span, changed);
        }
        changed.append(&mut written);
        Ok(())
    }

    fn update(&mut self, group: &[&Assignment], per_process: bool, span: Span, changed: &Set) {
        let (name, variables, subscript) = (&group[0].variable.text, self.variables, self.subscript);
        let read = |expr| variables.read(expr, subscript, changed);
        self.out.put_at(name, span).put_at("' = ", span);
        if !per_process && group[0].path.is_empty() {
            self.out.operand(&read(&group[0].value));
            return;
        }
        let left = self.out.put("[").put_at(name, span).put(" EXCEPT ").column;
        for (index, part) in group.iter().enumerate() {
            if index > 0 {
                self.out.put(",").line(left);
            }
            self.out.put_at("!", part.variable.span);
            if per_process {
                self.out.expr(&subscript.clone().at(part.variable.span));
            }
            self.out.expr(&read(&part.path)).put(" = ").expr(&read(&part.value));
        }
        self.out.put("]");
    }
}
