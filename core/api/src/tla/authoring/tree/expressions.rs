//! The nodes of expressions and their parts.

use ravel_tla_syntax::ast::{
    Access, Bound, Declaration, Expr, ExprKind, Hypothesis, Junction, Name, NewKind, Quantifier, Selector, Update,
};

use super::{Field, Node, Syntax};

impl Syntax for Name {
    fn node(&self) -> Node<'_> {
        Node::new("name", self.span).plain("text", &*self.text)
    }
}

impl Syntax for Declaration {
    fn node(&self) -> Node<'_> {
        Node::new("declaration", self.name.span).child("name", &self.name).plain("arity", self.arity)
    }
}

impl Syntax for (Name, Expr) {
    fn node(&self) -> Node<'_> {
        Node::new("pair", self.0.span.to(self.1.span)).child("name", &self.0).child("value", &self.1)
    }
}

impl Syntax for (Expr, Expr) {
    fn node(&self) -> Node<'_> {
        Node::new("arm", self.0.span.to(self.1.span)).child("condition", &self.0).child("value", &self.1)
    }
}

impl Syntax for Bound {
    fn node(&self) -> Node<'_> {
        let spans = self.names.iter().map(|name| name.span).chain(self.set.iter().map(|set| set.span));
        Node::new("bound", spans.reduce(|first, last| first.to(last)).unwrap_or_default())
            .list("names", &self.names)
            .plain("tuple", self.tuple)
            .maybe("set", self.set.as_ref())
    }
}

impl Syntax for Update {
    fn node(&self) -> Node<'_> {
        Node::new("update", self.span).list("path", &self.path).child("value", &self.value)
    }
}

impl Syntax for Access {
    fn node(&self) -> Node<'_> {
        match self {
            Access::Index(arguments, span) => Node::new("arguments", *span).list("arguments", arguments),
            Access::Field(name) => name.node(),
        }
    }
}

impl Syntax for Selector {
    fn node(&self) -> Node<'_> {
        let mark = |span, text: &str| Node::new("selector", span).plain("text", text);
        match self {
            Selector::Name(name, arguments) => {
                let span = arguments.iter().fold(name.span, |span, argument| span.to(argument.span));
                Node::new("apply", span).child("name", name).list("arguments", arguments)
            }
            Selector::Arguments(arguments, span) => Node::new("arguments", *span).list("arguments", arguments),
            Selector::Position(number, span) => mark(*span, &alloc::format!("{number}")),
            Selector::Left(span) => mark(*span, "<<"),
            Selector::Right(span) => mark(*span, ">>"),
            Selector::Colon(span) => mark(*span, ":"),
            Selector::At(span) => mark(*span, "@"),
        }
    }
}

impl Syntax for Hypothesis {
    fn node(&self) -> Node<'_> {
        let (kind, declaration, set) = match self {
            Hypothesis::Fact(fact) => return fact.node(),
            Hypothesis::New { kind, declaration, set } => (kind, declaration, set),
        };
        let level = match kind {
            NewKind::Constant => "constant",
            NewKind::Variable => "variable",
            NewKind::State => "state",
            NewKind::Action => "action",
            NewKind::Temporal => "temporal",
        };
        Node::new("new", set.iter().fold(declaration.name.span, |span, set| span.to(set.span)))
            .plain("level", level)
            .child("declaration", declaration)
            .maybe("set", set.as_ref())
    }
}

impl Syntax for Expr {
    fn node(&self) -> Node<'_> {
        let node = |kind| Node::new(kind, self.span);
        let binder = |kind, bounds, body| Node::list(node(kind), "bounds", bounds).child("body", body);
        match &self.kind {
            ExprKind::Int(number) => node("integer").plain("text", alloc::format!("{number}")),
            ExprKind::Number => node("number").field("text", Field::Source(self.span)),
            ExprKind::String(text) => node("string").plain("text", &**text),
            ExprKind::At => node("at"),
            ExprKind::Apply(name, arguments) => node("apply").child("name", name).list("arguments", arguments),
            ExprKind::Path(parts) => node("path").list("parts", parts),
            ExprKind::Junction { junction, bulleted, items } => {
                let kind = if *junction == Junction::And { "and" } else { "or" };
                node(kind).plain("bulleted", *bulleted).list("items", items)
            }
            ExprKind::Product(items) => node("product").list("items", items),
            ExprKind::Tuple(items) => node("tuple").list("items", items),
            ExprKind::Set(items) => node("set").list("items", items),
            ExprKind::Index(function, arguments) => {
                node("index").child("function", &**function).list("arguments", arguments)
            }
            ExprKind::Field(record, name) => node("field").child("record", &**record).child("name", name),
            ExprKind::Filter(bound, body) => binder("filter", core::slice::from_ref(&**bound), &**body),
            ExprKind::Choose(bound, body) => binder("choose", core::slice::from_ref(&**bound), &**body),
            ExprKind::Map(bounds, body) => binder("map", &bounds[..], &**body),
            ExprKind::Function(bounds, body) => binder("function", &bounds[..], &**body),
            ExprKind::Quantified(quantifier, bounds, body) => {
                let kind = match quantifier {
                    Quantifier::Forall => "forall",
                    Quantifier::Exists => "exists",
                    Quantifier::TemporalForall => "temporal-forall",
                    Quantifier::TemporalExists => "temporal-exists",
                };
                binder(kind, &bounds[..], &**body)
            }
            ExprKind::FunctionSet(domain, range) => {
                node("function-set").child("domain", &**domain).child("range", &**range)
            }
            ExprKind::Record(fields) => node("record").list("fields", fields),
            ExprKind::RecordSet(fields) => node("record-set").list("fields", fields),
            ExprKind::Except(function, updates) => {
                node("except").child("function", &**function).list("updates", updates)
            }
            ExprKind::If(condition, then, otherwise) => {
                node("if").child("condition", &**condition).child("then", &**then).child("else", &**otherwise)
            }
            ExprKind::Case { arms, other } => node("case").list("arms", arms).maybe("other", other.as_deref()),
            ExprKind::Let(units, body) => node("let").list("units", units).child("body", &**body),
            ExprKind::Lambda(names, body) => node("lambda").list("parameters", names).child("body", &**body),
            ExprKind::Action { angle, action, subscript } => {
                let kind = if *angle { "angle-action" } else { "square-action" };
                node(kind).child("action", &**action).child("subscript", &**subscript)
            }
            ExprKind::Fairness { strong, subscript, action } => {
                let kind = if *strong { "strong-fairness" } else { "weak-fairness" };
                node(kind).child("action", &**action).child("subscript", &**subscript)
            }
            ExprKind::Label(label) => {
                node("label").child("name", &label.name).list("parameters", &label.params).child("body", &label.body)
            }
            ExprKind::AssumeProve(sequent) => node("assume-prove")
                .plain("boxed", sequent.boxed)
                .list("assumptions", &sequent.assumptions)
                .child("goal", &sequent.goal),
            ExprKind::Error => node("error"),
        }
    }
}
