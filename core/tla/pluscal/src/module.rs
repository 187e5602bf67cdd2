//! Writes the translation: its declarations, `Init`, the actions, `Next`, `Spec` and `Termination`.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::Span;
use ravel_tla_syntax::ast::Name;

use crate::action::{Action, Sharing, Variables};
use crate::expr::Expr;
use crate::options::Options;
use crate::tree::{Algorithm, Choice, Kind, Routine, RoutineKind, Statement, Variable};
use crate::writer::{Output, Writer};
use crate::{Fallible, fail, fairness, steps};

/// Where the later lines of `Next` start.
const NEXT_INDENT: usize = 11;

struct Module<'a> {
    algorithm: &'a Algorithm,
    out: Writer,
    variables: Variables,
    /// An algorithm whose threads are all endless loops with one label needs no `pc`.
    has_pc: bool,
}

/// `comments` are lines to start with.
pub fn write(algorithm: &Algorithm, options: &Options, comments: &[String]) -> Fallible<Output> {
    let is_plain =
        |thread: &Routine| is_endless(thread) && !thread.body[0].holds_label() && thread.labels()[0].modifier.is_none();
    let has_pc = options.always_pc
        || algorithm.has_goto
        || !algorithm.procedures().is_empty()
        || !algorithm.threads().iter().all(is_plain);
    let can_end = options.always_pc || algorithm.has_goto_done || !algorithm.threads().iter().any(is_endless);

    let out = Writer::new(options.line_width, algorithm.span);
    let mut module = Module { algorithm, out, variables: Variables::default(), has_pc };
    for comment in comments {
        module.out.put(comment).line(0);
    }
    module.declarations()?;
    module.process_set();
    module.init();
    let mut main = Vec::new();
    for routine in &algorithm.routines {
        main = module.actions(routine)?;
    }
    if has_pc || algorithm.has_processes() {
        module.next(main, can_end && options.done_disjunct);
    }
    fairness::write_spec(&mut module.out, algorithm, options)?;
    if can_end {
        module.out.put(&format!("Termination == <>({})", done(algorithm))).end();
    }
    module.out.finish()
}

fn is_endless(routine: &Routine) -> bool {
    matches!(&routine.body[..], [Statement { kind: Kind::While(test, _), .. }] if test.is(&["TRUE"]))
}

fn done(algorithm: &Algorithm) -> &'static str {
    if algorithm.has_processes() { "\\A self \\in ProcSet: pc[self] = \"Done\"" } else { "pc = \"Done\"" }
}

/// Writes `a \/ b \/ c`, with any later lines at `indent`.
fn disjunction(out: &mut Writer, names: &[Name], argument: &str, indent: usize) {
    for (index, name) in names.iter().enumerate() {
        if index > 0 && out.column + " \\/ ".len() + name.text.len() + argument.len() > out.width {
            out.line(indent).put("\\/ ");
        } else if index > 0 {
            out.put(" \\/ ");
        }
        out.put_at(&name.text, name.span).put_at(argument, name.span);
    }
}

impl Module<'_> {
    /// Whether the routine runs in many processes, so that its actions take `self`.
    fn is_many(&self, routine: &Routine) -> bool {
        routine.id().map_or(self.algorithm.has_processes(), |id| id.is_set)
    }

    fn declarations(&mut self) -> Fallible<()> {
        let algorithm = self.algorithm;
        let control = if algorithm.has_processes() { Sharing::Control } else { Sharing::Shared };
        let own = |text: &str| Name { text: text.into(), span: algorithm.span };
        if self.has_pc {
            self.variables.add(own("pc"), control);
        }
        algorithm.variables.iter().for_each(|variable| self.variables.add(variable.name.clone(), Sharing::Shared));
        if !algorithm.procedures().is_empty() {
            self.variables.add(own("stack"), control);
        }
        let globals = self.variables.list.len();
        for routine in &algorithm.routines {
            let sharing = if self.is_many(routine) { Sharing::PerProcess } else { Sharing::Shared };
            let locals = routine.parameters.iter().chain(&routine.variables);
            locals.for_each(|variable| self.variables.add(variable.name.clone(), sharing));
        }
        let names: Vec<(&str, Span)> = self.variables.list.iter().map(|(name, _)| (&*name.text, name.span)).collect();
        if names.is_empty() {
            let hint = "declare one after its name, as in `variables x = 0;`";
            return fail("pluscal-syntax", algorithm.span, "this algorithm has no variables", hint);
        }

        let out = &mut self.out;
        let declare = |out: &mut Writer, names: &[(&str, Span)]| {
            if !names.is_empty() {
                out.put(if names.len() == 1 { "VARIABLE " } else { "VARIABLES " }).names(names.iter().copied()).end();
            }
        };
        if algorithm.has_default {
            out.put("CONSTANT defaultInitValue").line(0);
        }
        if algorithm.definitions.is_empty() {
            declare(out, &names);
        } else {
            declare(out, &names[..globals]);
            out.put("(* define statement *)").line(0).expr(&algorithm.definitions).end();
            declare(out, &names[globals..]);
        }
        out.put("vars == << ").names(names).put(" >>").end();
        Ok(())
    }

    fn process_set(&mut self) {
        for (index, id) in self.algorithm.threads().iter().filter_map(Routine::id).enumerate() {
            let [open, close] = if id.is_set { ["(", ")"] } else { ["{", "}"] };
            self.out.put(if index == 0 { "ProcSet == " } else { " \\cup " }).put(open).expr(&id.expr).put(close);
        }
        if self.algorithm.has_processes() {
            self.out.end();
        }
    }

    /// Starts a line of `Init`.
    fn init_line(&mut self, text: &str) -> &mut Writer {
        let left = "Init == ".len();
        if self.out.column > left { self.out.line(left) } else { &mut self.out }.put(text)
    }

    fn init(&mut self) {
        let algorithm = self.algorithm;
        self.out.put("Init == ");
        if !algorithm.variables.is_empty() {
            self.init_line("(* Global variables *)");
        }
        algorithm.variables.iter().for_each(|variable| self.initial_value(variable, None));
        let all = Expr::generated("ProcSet", algorithm.span);
        for routine in algorithm.routines.iter().filter(|routine| routine.locals().next().is_some()) {
            let role = if routine.id().is_some() { "Process" } else { "Procedure" };
            self.init_line(&format!("(* {role} {} *)", routine.name.text));
            let owners = self.is_many(routine).then(|| routine.id().map_or(&all, |id| &id.expr));
            routine.parameters.iter().chain(&routine.variables).for_each(|it| self.initial_value(it, owners));
        }
        let (open, close) = if algorithm.has_processes() { ("[self \\in ProcSet |-> ", "]") } else { ("", "") };
        if !algorithm.procedures().is_empty() {
            self.init_line(&format!("/\\ stack = {open}<< >>{close}"));
        }
        if self.has_pc {
            let left = self.init_line("/\\ pc = ").put(open).column;
            let threads = algorithm.threads();
            for (index, thread) in threads.iter().enumerate() {
                if let Some(id) = thread.id().filter(|_| threads.len() > 1) {
                    let out = if index == 0 { self.out.put("CASE ") } else { self.out.line(left + 2).put("[] ") };
                    out.put(if id.is_set { "self \\in " } else { "self = " }).expr(&id.expr).put(" -> ");
                }
                self.out.put(&format!("\"{}\"", thread.first_label()));
            }
            self.out.put(close);
        }
        self.out.end();
    }

    /// `owners` are the processes that each have their own copy of the variable.
    fn initial_value(&mut self, Variable { name, value }: &Variable, owners: Option<&Expr>) {
        let Choice { is_set, expr } = value;
        self.out.origin = expr.tokens.last().map_or(name.span, |last| name.span.to(last.span));
        self.init_line("/\\ ").put_at(&name.text, name.span).put(if *is_set { " \\in " } else { " = " });
        let read = |subscript: Expr| self.variables.read(expr, &subscript, &BTreeSet::new());
        match owners {
            None => self.out.operand(expr),
            Some(owners) if *is_set => {
                // One set serves all processes, so it reads the variables of any one of them.
                let (mut any, mut end) = (owners.clone(), Expr::generated(": TRUE]", name.span));
                any.tokens.iter_mut().chain(&mut end.tokens).for_each(|token| token.column += 1);
                let subscript = Expr::generated("[CHOOSE self \\in", name.span).then(&any).then(&end);
                self.out.put("[").expr(owners).put(" -> ").expr(&read(subscript)).put("]")
            }
            Some(owners) => {
                let value = read(Expr::generated("[self]", name.span));
                self.out.put("[self \\in ").expr(owners).put(" |-> ").expr(&value).put("]")
            }
        };
        self.out.origin = self.algorithm.span;
    }

    /// Gives the labels of the routine's steps.
    fn actions(&mut self, routine: &Routine) -> Fallible<Vec<Name>> {
        let span = routine.name.span;
        let (argument, subscript) = match routine.id() {
            _ if self.is_many(routine) => ("(self)", Expr::generated("[self]", span)),
            Some(id) => ("", id.expr.between("[", "]", span)),
            None => ("", Expr::default()),
        };
        let is_main = matches!(routine.kind, RoutineKind::Main);
        let mut labels = Vec::new();
        for step in steps::cut(routine, self.algorithm.procedures(), self.has_pc) {
            let whole = if is_main { "Next" } else { &routine.name.text };
            self.out.origin = step.label.span;
            self.out.put(if self.has_pc { &step.label.text } else { whole }).put(argument).put(" == ");
            Action { out: &mut self.out, variables: &self.variables, subscript: &subscript }.write(&step.body)?;
            self.out.end();
            labels.push(step.label);
        }
        if self.has_pc && !is_main {
            self.out.origin = span;
            let indent = self.out.put(&routine.name.text).put(argument).put(" == ").column + 3;
            disjunction(&mut self.out, &labels, argument, indent);
            self.out.end();
        }
        self.out.origin = self.algorithm.span;
        Ok(labels)
    }

    /// Without processes, `main` holds the labels of the body.
    fn next(&mut self, main: Vec<Name>, stutters: bool) {
        let (algorithm, out) = (self.algorithm, &mut self.out);
        if stutters {
            out.put("(* Allow infinite stuttering to prevent deadlock on termination. *)").line(0);
            let left = out.put("Terminating == ").column;
            if algorithm.has_processes() {
                out.put("/\\ ").put(done(algorithm)).line(left).put("/\\ UNCHANGED vars").end();
            } else {
                out.put(done(algorithm)).put(" /\\ UNCHANGED vars").end();
            }
        }
        let mut procedures: Vec<_> = algorithm.procedures().iter().map(|it| it.name.clone()).collect();
        let plain: Vec<_> = if algorithm.has_processes() {
            let singles = algorithm.threads().iter().filter(|it| it.id().is_some_and(|id| !id.is_set));
            singles.map(|process| process.name.clone()).collect()
        } else {
            procedures.drain(..).chain(main).collect()
        };
        let left = out.put("Next == ").column;
        disjunction(out, &plain, "", NEXT_INDENT);
        let separate = |out: &mut Writer| {
            if out.column > left {
                out.line(NEXT_INDENT).put("\\/ ");
            }
        };
        if !procedures.is_empty() {
            separate(out);
            let indent = out.put("(\\E self \\in ProcSet: ").column + 1;
            disjunction(out, &procedures, "(self)", indent);
            out.put(")");
        }
        for process in algorithm.threads() {
            if let Some(id) = process.id().filter(|id| id.is_set) {
                separate(out);
                out.put("(\\E self \\in ").expr(&id.expr).put(": ");
                out.put_at(&format!("{}(self)", process.name.text), process.name.span).put(")");
            }
        }
        if stutters {
            separate(out);
            out.put("Terminating");
        }
        out.end();
    }
}
