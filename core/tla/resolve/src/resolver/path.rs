//! Names with their arguments: `F(a)`, `I(a)!F(b)`, and the same without arguments where an operator is passed.

use alloc::format;
use alloc::vec::Vec;

use ravel_base::Span;
use ravel_tla_syntax::ast::{self, ExprKind as Syntax, Name, Selector};

use super::scope::language_operator;
use super::{Resolver, Shape, Symbol, error};
use crate::{Builtin, DefId, ExprId, ExprKind, LocalId, library, suggest};

/// The arguments that a name leaves open because it is passed as an operator. They become the parameters of a LAMBDA.
pub struct Open(Option<Vec<LocalId>>);

impl Open {
    /// For a name that must have all its arguments.
    pub fn closed() -> Self {
        Self(None)
    }

    pub fn is_allowed(&self) -> bool {
        self.0.is_some()
    }
}

/// A definition that a path has reached, with the arguments that the path gave so far for it and its instances.
pub struct Reached<'s> {
    pub def: DefId,
    pub args: Vec<(LocalId, ExprId)>,
    pub rest: &'s [Selector],
}

impl<'a> Resolver<'a> {
    /// An argument for a parameter of the given arity.
    pub(super) fn argument(&mut self, arg: &'a ast::Expr, arity: u32) -> ExprId {
        if arity == 0 { self.expr(arg) } else { self.operator(arg, arity) }
    }

    #[inline(never)]
    fn operator(&mut self, arg: &'a ast::Expr, arity: u32) -> ExprId {
        match &arg.kind {
            Syntax::Apply(name, args) if args.is_empty() => self.named_operator(name, arity),
            Syntax::Lambda(names, body) => {
                let (params, body) = self.under(&names.iter().collect::<Vec<_>>(), body);
                self.lambda(params, body, arity, arg.span)
            }
            Syntax::Path(selectors) => {
                let mut open = Open(Some(Vec::new()));
                let body = self.path(selectors, arg.span, &mut open);
                self.close(open, body, arity, arg.span)
            }
            _ => {
                let body = self.expr(arg);
                self.lambda(Vec::new(), body, arity, arg.span)
            }
        }
    }

    pub(super) fn named_operator(&mut self, name: &Name, arity: u32) -> ExprId {
        if let Some(&Symbol::Local(local)) = self.frame.table.names.get(&*name.text).map(|entry| &entry.symbol)
            && self.spec[local].arity == arity
        {
            self.note_use(name);
            return self.mention(local, name.span);
        }
        let mut open = Open(Some(Vec::new()));
        let body = self.apply(name, &[], name.span, &mut open);
        self.close(open, body, arity, name.span)
    }

    fn close(&mut self, open: Open, body: ExprId, arity: u32, span: Span) -> ExprId {
        // The name itself was at fault, and that has been reported.
        if matches!(self.spec[body].kind, ExprKind::Opaque) {
            return body;
        }
        self.lambda(open.0.unwrap_or_default(), body, arity, span)
    }

    #[inline(never)]
    fn lambda(&mut self, params: Vec<LocalId>, body: ExprId, arity: u32, span: Span) -> ExprId {
        if params.len() == arity as usize {
            return self.node(ExprKind::Lambda(params.into(), body), span);
        }
        let (needed, found) = (suggest::count(arity as usize, "argument"), suggest::count(params.len(), "argument"));
        let names: Vec<_> = (1..=arity).map(|number| format!("x{number}")).collect();
        let message = format_args!("an operator that takes {needed} is needed here, but this takes {found}");
        self.fail(
            "wrong-arity",
            span,
            message,
            format_args!("pass an operator's name, or `LAMBDA {} : ...`", names.join(", ")),
        )
    }

    /// The arguments for parameters of these arities. `None` if their number is wrong.
    pub(super) fn arguments(
        &mut self,
        name: &str,
        arities: &[u32],
        given: &'a [ast::Expr],
        span: Span,
        open: &mut Open,
    ) -> Option<Vec<ExprId>> {
        if given.len() != arities.len() {
            return self.missing_arguments(name, arities, given.len(), span, open);
        }
        let mut args = Vec::with_capacity(given.len());
        for (arg, &arity) in given.iter().zip(arities) {
            args.push(self.argument(arg, arity));
        }
        Some(args)
    }

    #[inline(never)]
    fn missing_arguments(
        &mut self,
        name: &str,
        arities: &[u32],
        given: usize,
        span: Span,
        open: &mut Open,
    ) -> Option<Vec<ExprId>> {
        let (message, hint) = match &mut open.0 {
            Some(params) if given == 0 && arities.iter().all(|&arity| arity == 0) => {
                let fresh = self.fresh_params(arities.len() as u32, span);
                params.extend(&fresh);
                return Some(fresh.into_iter().map(|param| self.mention(param, span)).collect());
            }
            Some(_) if given == 0 => {
                (format!("`{name}` takes an operator, so it cannot be passed as one"), "wrap it in a LAMBDA".into())
            }
            _ => {
                let needed = suggest::count(arities.len(), "argument");
                let hint = match arities.len() {
                    0 => format!("if it is a function, apply it with brackets: `{name}[...]`"),
                    needed => format!("write `{}`, with an argument for each `_`", suggest::signature(name, needed)),
                };
                (
                    format!(
                        "`{name}` takes {needed}, but is given {}",
                        if given == 0 { "none".into() } else { format!("{given}") }
                    ),
                    hint,
                )
            }
        };
        self.report(error("wrong-arity", span, message).hint(hint));
        None
    }

    pub(super) fn arities(&self, params: &[LocalId]) -> Vec<u32> {
        params.iter().map(|&param| self.spec[param].arity).collect()
    }

    fn own_params(&self, def: DefId) -> &[LocalId] {
        &self.spec[def].params[self.spec[def].instance_params as usize..]
    }

    /// A name by itself, with its arguments.
    #[inline(never)]
    pub(super) fn apply(&mut self, name: &Name, given: &'a [ast::Expr], span: Span, open: &mut Open) -> ExprId {
        let (head, arities) = self.head(name, given.len());
        let args = match head {
            Head::Faulty => None,
            _ => self.arguments(&name.text, &arities, given, span, open),
        };
        if args.is_none() {
            self.note_within(given);
        }
        self.application(head, args, span)
    }

    /// What a name means, and the arity of each of its parameters.
    #[inline(never)]
    fn head(&mut self, name: &Name, given: usize) -> (Head, Vec<u32>) {
        self.note_use(name);
        let text = &*name.text;
        let built_in = self.sources[name.span.file].built_in;
        let head = match self.frame.table.names.get(text).map(|entry| &entry.symbol) {
            Some(&(Symbol::Def(def) | Symbol::Constant(def))) => {
                return (Head::Def(def), self.arities(self.own_params(def)));
            }
            Some(&Symbol::Local(local)) => {
                return (Head::Local(local), alloc::vec![0; self.spec[local].arity as usize]);
            }
            Some(&Symbol::Variable(var)) => Head::Leaf(self.node(ExprKind::Var(var), name.span)),
            Some(&Symbol::Mapped(var, def)) => {
                let value = self.call(def, &[], name.span);
                Head::Leaf(self.node(ExprKind::Mapped { var, value }, name.span))
            }
            Some(Symbol::Instance(_)) => {
                self.incomplete(name);
                Head::Faulty
            }
            None => match language_operator(text).or_else(|| library::native(text).filter(|_| built_in)) {
                Some((builtin, arities)) => return (Head::Builtin(builtin), arities.into()),
                None if text == "TRUE" || text == "FALSE" => {
                    Head::Leaf(self.node(ExprKind::Bool(text == "TRUE"), name.span))
                }
                None if text == library::OPAQUE && built_in => Head::Leaf(self.node(ExprKind::Opaque, name.span)),
                None if given == 0
                    && (self.frame.in_value || self.frame.in_query && self.atoms.has_model_value(text)) =>
                {
                    let value = self.atoms.model_value(name);
                    Head::Leaf(self.node(ExprKind::ModelValue(value), name.span))
                }
                None => {
                    self.unknown_name(name, given);
                    Head::Faulty
                }
            },
        };
        (head, Vec::new())
    }

    #[inline(never)]
    fn application(&mut self, head: Head, args: Option<Vec<ExprId>>, span: Span) -> ExprId {
        let kind = match (head, args) {
            (Head::Faulty, _) | (_, None) => ExprKind::Opaque,
            (Head::Leaf(node), _) => return node,
            (Head::Builtin(builtin), Some(args)) => ExprKind::Builtin(builtin, args.into()),
            (Head::Local(local), Some(args)) => ExprKind::Local(local, args.into()),
            (Head::Def(def), Some(args)) => {
                let args: Vec<_> = self.own_params(def).iter().copied().zip(args).collect();
                return self.call(def, &args, span);
            }
        };
        self.node(kind, span)
    }

    /// A parameter without an argument belongs to an instance that this text stands in, and is passed on.
    pub fn call(&mut self, def: DefId, given: &[(LocalId, ExprId)], span: Span) -> ExprId {
        if self.is_assume_prove(self.spec[def].body) {
            return self.not_an_expression(span);
        }
        let mut given = given.iter();
        let mut args = Vec::with_capacity(self.spec[def].params.len());
        for index in 0..self.spec[def].params.len() {
            let (param, mut later) = (self.spec[def].params[index], given.clone());
            match later.find(|(local, _)| *local == param) {
                Some(&(_, arg)) => {
                    args.push(arg);
                    given = later;
                }
                None => args.push(self.mention(param, span)),
            }
        }
        self.node(ExprKind::Call(def, args.into()), span)
    }

    pub(super) fn is_assume_prove(&self, expr: ExprId) -> bool {
        matches!(self.spec[expr].kind, ExprKind::Opaque) && matches!(self.shapes.get(&expr), Some(Shape::Clauses(_)))
    }

    pub(super) fn not_an_expression(&mut self, span: Span) -> ExprId {
        let message = format_args!("this names an ASSUME ... PROVE, which is not an expression");
        self.fail("not-an-expression", span, message, format_args!("state it with `\\A` and `=>` instead"))
    }

    fn incomplete(&mut self, name: &Name) {
        let message = format!("`{}` is an instance, not an expression", name.text);
        let hint = format!("name one of its definitions: `{}!Name`", name.text);
        self.report(error("not-an-expression", name.span, message).hint(hint));
    }

    #[inline(never)]
    pub(super) fn path(&mut self, selectors: &'a [Selector], span: Span, open: &mut Open) -> ExprId {
        let found = match selectors.first() {
            Some(Selector::Name(name, args)) => match self.frame.table.path_start(&name.text) {
                Some(entry) => {
                    let symbol = entry.symbol.clone();
                    self.note_use(name);
                    self.reach(symbol, selectors, open)
                }
                None => {
                    self.unknown_name(name, args.len());
                    None
                }
            },
            _ => None,
        };
        let node = found.and_then(|reached| match reached.rest {
            [] => Some(self.call(reached.def, &reached.args, span)),
            _ => self.subexpression(reached, span, open),
        });
        node.unwrap_or_else(|| self.node(ExprKind::Opaque, span))
    }

    /// Follows `selectors`, of which the first names `symbol`, through instances up to a definition.
    pub(super) fn reach(
        &mut self,
        mut symbol: Symbol<'a>,
        mut selectors: &'a [Selector],
        open: &mut Open,
    ) -> Option<Reached<'a>> {
        let mut args = Vec::new();
        loop {
            let (Selector::Name(name, given), rest) = selectors.split_first()? else { return None };
            let params = match &symbol {
                Symbol::Def(def) => self.own_params(*def).to_vec(),
                Symbol::Instance(instance) => instance.params.clone(),
                _ => return self.no_parts(name),
            };
            let values = self.arguments(&name.text, &self.arities(&params), given, name.span, open)?;
            args.extend(params.into_iter().zip(values));
            symbol = match symbol {
                Symbol::Def(def) => return Some(Reached { def, args, rest }),
                _ => self.member(&symbol, name, rest.first())?,
            };
            selectors = rest;
        }
    }

    #[inline(never)]
    fn no_parts<T>(&mut self, name: &Name) -> Option<T> {
        let message = format!("`{}` is neither an instance nor a definition, so `!` cannot follow it", name.text);
        self.report(error("bad-selector", name.span, message).hint("for a field of a record, write a dot"));
        None
    }

    #[inline(never)]
    fn member(&mut self, instance: &Symbol<'a>, name: &Name, selector: Option<&Selector>) -> Option<Symbol<'a>> {
        let (Symbol::Instance(instance), Some(Selector::Name(member, _))) = (instance, selector) else {
            self.incomplete(name);
            return None;
        };
        let found = instance.members.get(&*member.text).map(|entry| entry.symbol.clone());
        self.note_entry(member, instance.members.get_key_value(&*member.text));
        if found.is_none() && !self.is_saturated() {
            let message = format!("the instance `{}` has no definition `{}`", name.text, member.text);
            let hint = suggest::did_you_mean(&member.text, instance.members.keys().copied());
            let hint =
                hint.unwrap_or_else(|| "an instance has only the definitions of its module that are not LOCAL".into());
            self.report(error("unknown-name", member.span, message).hint(hint));
        }
        found
    }
}

#[derive(Clone, Copy)]
enum Head {
    Def(DefId),
    Local(LocalId),
    Builtin(Builtin),
    /// Something that takes no arguments.
    Leaf(ExprId),
    Faulty,
}
