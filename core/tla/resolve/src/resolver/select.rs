//! Labels and subexpression names. A selected expression becomes the body of a hidden definition, whose parameters are
//! the locals that were bound on the way to it.

use alloc::format;
use alloc::rc::Rc;
use alloc::vec::Vec;

use ravel_base::Span;
use ravel_tla_syntax::ast::{self, Selector};

use super::path::{Open, Reached};
use super::{Owner, Resolver, Shape, error};
use crate::{Builtin, ExprId, ExprKind, LocalId, suggest, walk};

pub struct Label<'a> {
    name: &'a str,
    params: Vec<LocalId>,
    body: ExprId,
    /// The LETs between its owner and itself.
    scopes: Vec<usize>,
    labels: Vec<Rc<Label<'a>>>,
    under_new: bool,
}

/// How far a subexpression name has come.
struct Selection<'a> {
    expr: ExprId,
    args: Vec<(LocalId, ExprId)>,
    scopes: Vec<usize>,
    /// The labels that may come next. A name after any other selector is a definition of a LET.
    labels: Option<Vec<Rc<Label<'a>>>>,
}

fn span_of(selector: &Selector) -> Span {
    match selector {
        Selector::Name(name, _) => name.span,
        Selector::Arguments(_, span) | Selector::Position(_, span) => *span,
        Selector::Left(span) | Selector::Right(span) | Selector::Colon(span) | Selector::At(span) => *span,
    }
}

impl<'a> Resolver<'a> {
    #[inline(never)]
    pub(super) fn label(&mut self, label: &'a ast::Label) -> ExprId {
        let under_new = self.frame.owners.last().is_some_and(|owner| owner.under_new);
        self.frame.owners.push(Owner { under_new, ..Owner::default() });
        let body = self.expr(&label.body);
        self.record_label(label, body);
        body
    }

    #[inline(never)]
    fn record_label(&mut self, label: &'a ast::Label, body: ExprId) {
        self.obligations.labelled.insert(body);
        let Owner { labels, under_new, .. } = self.frame.owners.pop().unwrap_or_default();
        let Some(owner) = self.frame.owners.last_mut() else { return };
        let name = &*label.name.text;
        let find = |param: &ast::Name| owner.bound.iter().copied().find(|&local| self.spec[local].name == param.text);
        let params: Vec<_> = label.params.iter().filter_map(find).collect();
        let (message, hint) =
            if label.params.len() != owner.bound.len() || !owner.bound.iter().all(|it| params.contains(it)) {
                let bound: Vec<_> = owner.bound.iter().map(|&local| &*self.spec[local].name).collect();
                let right = if bound.is_empty() { name.into() } else { format!("{name}({})", bound.join(", ")) };
                (
                    format!("the label `{name}` must list exactly the identifiers that are bound around it"),
                    format!("write `{right}::`"),
                )
            } else if owner.labels.iter().any(|other| other.name == name) {
                (format!("the label `{name}` occurs twice"), "rename one of the two".into())
            } else if self.frame.at.is_some() {
                ("a label cannot stand in the new value of an EXCEPT".into(), "remove it".into())
            } else {
                return owner.labels.push(Rc::new(Label {
                    name,
                    params,
                    body,
                    scopes: owner.scopes.clone(),
                    labels,
                    under_new,
                }));
            };
        self.report(error("bad-label", label.name.span, message).hint(hint));
    }

    #[inline(never)]
    pub(super) fn subexpression(&mut self, reached: Reached<'a>, span: Span, open: &mut Open) -> Option<ExprId> {
        let mut selection =
            Selection { expr: self.spec[reached.def].body, args: Vec::new(), scopes: Vec::new(), labels: None };
        let mut rest = self.enter(&mut selection, reached, span)?;
        while let Some((selector, later)) = rest.split_first() {
            rest = match (selector, selection.labels.take()) {
                (Selector::Name(name, given), Some(labels)) => {
                    self.follow_label(&mut selection, &labels, name, given, open)?;
                    later
                }
                (Selector::Name(name, _), None) => {
                    let reached =
                        self.let_definition(&mut selection, name).and_then(|it| self.reach(it, rest, open))?;
                    self.enter(&mut selection, reached, span)?
                }
                (Selector::Colon(_), _) => later,
                (Selector::Arguments(given, span), _) => {
                    self.open_binder(&mut selection, given, *span, open).map(|()| later)?
                }
                (Selector::At(span), _) => self.open_binder(&mut selection, &[], *span, open).map(|()| later)?,
                _ => self.follow_position(&mut selection, rest)?,
            };
        }
        if let (ExprKind::Lambda(..), true) = (&self.spec[selection.expr].kind, open.is_allowed()) {
            self.open_binder(&mut selection, &[], span, open)?;
        }
        self.selected(selection, span)
    }

    #[inline(never)]
    fn selected(&mut self, Selection { mut expr, args, scopes, .. }: Selection<'a>, span: Span) -> Option<ExprId> {
        if self.is_assume_prove(expr) {
            return Some(self.not_an_expression(span));
        }
        let is_operator = match &self.spec[expr].kind {
            ExprKind::Lambda(..) => true,
            ExprKind::Local(local, args) => args.len() < self.spec[*local].arity as usize,
            _ => false,
        };
        if is_operator {
            return self.bad_selector(span, "this selects an operator argument", "select the operator by its own name");
        }
        for scope in scopes.into_iter().rev() {
            self.spent += self.scopes[scope].defs.len();
            expr = self.spec.add_expr_at(ExprKind::Let(self.scopes[scope].defs[..].into(), expr), expr);
        }
        let place = self.node(ExprKind::Opaque, span);
        let (params, args) = args.into_iter().unzip();
        Some(self.spec.bind(params, expr, args, place))
    }

    /// Moves into the definition that a name has reached, or to a call of it if the name ends there.
    fn enter(&mut self, selection: &mut Selection<'a>, reached: Reached<'a>, span: Span) -> Option<&'a [Selector]> {
        let Reached { def, args, rest } = reached;
        if rest.is_empty() {
            // The arguments belong to the text of the name, so they must not end up inside the LETs on the way.
            let passed: Vec<_> = args.iter().map(|&(param, _)| (param, self.mention(param, span))).collect();
            selection.expr = self.call(def, &passed, span);
        } else if self.facts(def).pending {
            return self.bad_selector(
                span,
                "this selects a part of a definition that is not complete here",
                "give that part a name of its own",
            );
        } else {
            (selection.expr, selection.labels) = (self.spec[def].body, Some(self.facts(def).labels.clone()));
        }
        selection.args.extend(args);
        Some(rest)
    }

    fn follow_label(
        &mut self,
        selection: &mut Selection<'a>,
        labels: &[Rc<Label<'a>>],
        name: &ast::Name,
        given: &'a [ast::Expr],
        open: &mut Open,
    ) -> Option<()> {
        let Some(label) = labels.iter().find(|label| label.name == name.text) else {
            let hint = suggest::did_you_mean(&name.text, labels.iter().map(|label| label.name));
            let hint = hint.unwrap_or_else(|| format!("for a definition of a LET, write `!:!{}`", name.text));
            return self.bad_selector(name.span, &format!("there is no label `{}` here", name.text), &hint);
        };
        if label.under_new {
            return self.under_new(name.span);
        }
        let args = self.arguments(label.name, &self.arities(&label.params), given, name.span, open)?;
        selection.args.extend(label.params.iter().copied().zip(args));
        selection.scopes.extend(&label.scopes);
        (selection.expr, selection.labels) = (label.body, Some(label.labels.clone()));
        Some(())
    }

    fn let_definition(&mut self, selection: &mut Selection<'a>, name: &ast::Name) -> Option<super::Symbol<'a>> {
        if let Some(&Shape::Let(scope)) = self.shapes.get(&selection.expr)
            && let Some((_, symbol)) = self.scopes[scope].names.iter().find(|(text, _)| *text == name.text)
        {
            selection.scopes.push(scope);
            return Some(symbol.clone());
        }
        let message = format!("the expression before `!{0}` is not a LET that defines `{0}`", name.text);
        self.bad_selector(name.span, &message, "a label can follow only a definition or another label")
    }

    /// `!(a, b)` or `!@`
    fn open_binder(
        &mut self,
        selection: &mut Selection<'a>,
        given: &'a [ast::Expr],
        span: Span,
        open: &mut Open,
    ) -> Option<()> {
        let (locals, body): (Vec<_>, _) = match &self.spec[selection.expr].kind {
            ExprKind::Lambda(locals, body) | ExprKind::TemporalQuantifier { locals, body, .. } => {
                (locals.to_vec(), *body)
            }
            kind => match kind.binder() {
                Some((bounds, body)) => {
                    (bounds.iter().flat_map(|bound| bound.pattern.locals()).copied().collect(), body)
                }
                None => {
                    return self.bad_selector(
                        span,
                        "the expression before this binds no identifiers",
                        "select an operand by its number",
                    );
                }
            },
        };
        let args = self.arguments("!", &self.arities(&locals), given, span, open)?;
        selection.args.extend(locals.into_iter().zip(args));
        selection.expr = body;
        Some(())
    }

    /// `!2`, `!<<` or `!>>`. An arm of a CASE takes two of them.
    #[inline(never)]
    fn follow_position(&mut self, selection: &mut Selection<'a>, selectors: &'a [Selector]) -> Option<&'a [Selector]> {
        let (selector, mut rest) = selectors.split_first()?;
        let operand = if let ExprKind::Case { arms, other } = &self.spec[selection.expr].kind {
            let arms = arms.iter().map(|&(guard, value)| [Some(guard), Some(value)]);
            let arm = self.pick(&arms.chain(other.map(|value| [None, Some(value)])).collect::<Vec<_>>(), selector)?;
            let part = match rest.split_first() {
                Some((second, later)) => self.pick(&arm, second).inspect(|_| rest = later)?,
                None => None,
            };
            part.or_else(|| {
                self.bad_selector(
                    span_of(selector),
                    "an arm of a CASE is not an expression",
                    "add `!1` for its guard or `!2` for its value",
                )
            })?
        } else if let Some(Shape::Clauses(clauses)) = self.shapes.get(&selection.expr) {
            self.pick(&clauses.clone(), selector)?.or_else(|| self.under_new(span_of(selector)))?
        } else {
            let operands = self.operands(selection);
            self.pick(&operands, selector)?
        };
        selection.expr = operand;
        Some(rest)
    }

    fn operands(&mut self, selection: &mut Selection<'a>) -> Vec<ExprId> {
        let expr = selection.expr;
        match (&self.spec[expr].kind, self.shapes.get(&expr)) {
            (ExprKind::Builtin(junction, items), Some(Shape::Chain)) => {
                let (front, last) = items.split_at(items.len() - 1);
                let (kind, last, chained) = (ExprKind::Builtin(*junction, front.into()), last[0], front.len() > 2);
                self.spent += front.len();
                let front = self.spec.add_expr_at(kind, expr);
                self.shapes.extend(chained.then_some((front, Shape::Chain)));
                [front, last].into()
            }
            (ExprKind::Let(_, body), Some(Shape::Let(scope))) => {
                selection.scopes.push(*scope);
                [*body].into()
            }
            // What another subexpression name stands for.
            (ExprKind::Let(..), _) => [expr].into(),
            (ExprKind::Builtin(Builtin::WeakFairness | Builtin::StrongFairness, args), _) => [args[1], args[0]].into(),
            (ExprKind::Call(def, args), _) => args[self.spec[*def].instance_params as usize..].into(),
            (ExprKind::Except(function, _), _) => [*function].into(),
            (ExprKind::Mapped { .. } | ExprKind::Lambda(..) | ExprKind::TemporalQuantifier { .. }, _) => Vec::new(),
            (kind, _) => kind.binder().map(|(bounds, _)| walk::sets(bounds)).unwrap_or_else(|| {
                let mut operands = Vec::new();
                kind.for_each_child(|child| operands.push(child));
                operands
            }),
        }
    }

    fn pick<T: Copy>(&mut self, operands: &[T], selector: &Selector) -> Option<T> {
        let found = match selector {
            Selector::Position(position, _) => position.checked_sub(1).and_then(|index| operands.get(index as usize)),
            Selector::Left(_) => operands.first(),
            Selector::Right(_) if operands.len() == 2 => operands.last(),
            _ => None,
        };
        found.copied().or_else(|| {
            let message =
                format!("there is no such operand: the expression has {}", suggest::count(operands.len(), "operand"));
            self.bad_selector(
                span_of(selector),
                &message,
                "operands count from 1, and `!(x)` selects the body of a binder",
            )
        })
    }

    fn under_new<T>(&mut self, span: Span) -> Option<T> {
        self.bad_selector(
            span,
            "this selects a NEW, or a clause in the scope of one",
            "it has a meaning only in the proof of its theorem",
        )
    }

    #[inline(never)]
    fn bad_selector<T>(&mut self, span: Span, message: &str, hint: &str) -> Option<T> {
        self.report(error("bad-selector", span, message).hint(hint));
        None
    }
}
