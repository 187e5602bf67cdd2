//! Trees as text, with every grouping explicit.

use ravel_tla_syntax::ast::*;

pub fn all<T>(items: &[T], show: impl Fn(&T) -> String) -> String {
    items.iter().map(show).collect::<Vec<_>>().join(" ")
}

pub fn names(names: &[Name]) -> String {
    all(names, |name| name.text.clone())
}

fn call(head: &str, arguments: &[Expr]) -> String {
    if arguments.is_empty() { head.into() } else { format!("({head} {})", all(arguments, expr)) }
}

fn bound(bound: &Bound) -> String {
    let pattern = if bound.tuple { format!("<{}>", names(&bound.names)) } else { names(&bound.names) };
    bound.set.as_ref().map_or(format!("[{pattern}]"), |set| format!("[{pattern} : {}]", expr(set)))
}

fn declaration(declaration: &Declaration) -> String {
    format!("{}/{}", declaration.name.text, declaration.arity)
}

fn pair((name, value): &(Name, Expr)) -> String {
    format!("{}={}", name.text, expr(value))
}

fn selector(selector: &Selector) -> String {
    match selector {
        Selector::Name(name, arguments) => call(&name.text, arguments),
        Selector::Arguments(arguments, _) => call("args", arguments),
        Selector::Position(position, _) => position.to_string(),
        Selector::Left(_) => "<<".into(),
        Selector::Right(_) => ">>".into(),
        Selector::Colon(_) => ":".into(),
        Selector::At(_) => "@".into(),
    }
}

fn update(update: &Update) -> String {
    let access = |access: &Access| match access {
        Access::Index(indices, _) => format!("[{}]", all(indices, expr)),
        Access::Field(name) => format!(".{}", name.text),
    };
    format!("!{}={}", all(&update.path, access), expr(&update.value))
}

fn hypothesis(hypothesis: &Hypothesis) -> String {
    match hypothesis {
        Hypothesis::Fact(fact) => expr(fact),
        Hypothesis::New { kind, declaration: new, set } => {
            call(&format!("{kind:?}:{}", declaration(new)), set.as_slice())
        }
    }
}

pub fn expr(e: &Expr) -> String {
    use ExprKind::*;
    match &e.kind {
        Int(value) => value.to_string(),
        String(text) => format!("{text:?}"),
        Number | At | Error => format!("{:?}", e.kind),
        Apply(name, arguments) => call(&name.text, arguments),
        Path(parts) => format!("(path {})", all(parts, selector)),
        Junction { junction, bulleted, items } => {
            call(&format!("{junction:?}{}", if *bulleted { "*" } else { "" }), items)
        }
        Product(items) => call("product", items),
        Index(function, arguments) => call(&format!("index {}", expr(function)), arguments),
        Field(record, name) => format!("(field {} {})", expr(record), name.text),
        Tuple(items) => call("tuple", items),
        Set(items) => call("set", items),
        Filter(one, body) => format!("(filter {} {})", bound(one), expr(body)),
        Choose(one, body) => format!("(choose {} {})", bound(one), expr(body)),
        Map(bounds, body) => format!("(map {} {})", all(bounds, bound), expr(body)),
        Function(bounds, body) => format!("(function {} {})", all(bounds, bound), expr(body)),
        Quantified(kind, bounds, body) => format!("({kind:?} {} {})", all(bounds, bound), expr(body)),
        FunctionSet(domain, range) => format!("(functions {} {})", expr(domain), expr(range)),
        Record(fields) => format!("(record {})", all(fields, pair)),
        RecordSet(fields) => format!("(records {})", all(fields, pair)),
        Except(function, updates) => format!("(except {} {})", expr(function), all(updates, update)),
        If(condition, then, otherwise) => format!("(if {} {} {})", expr(condition), expr(then), expr(otherwise)),
        Case { arms, other } => {
            let arms = all(arms, |(guard, value)| format!("{}->{}", expr(guard), expr(value)));
            format!("(case {arms}{})", other.as_ref().map_or("".into(), |other| format!(" {}", expr(other))))
        }
        Let(units, body) => format!("(let {} {})", all(units, unit), expr(body)),
        Lambda(params, body) => format!("(lambda {} {})", names(params), expr(body)),
        Action { angle, action, subscript } => {
            format!("({} {} {})", if *angle { "angle" } else { "square" }, expr(action), expr(subscript))
        }
        Fairness { strong, subscript, action } => {
            format!("({} {} {})", if *strong { "SF" } else { "WF" }, expr(subscript), expr(action))
        }
        Label(label) => format!("(label {}[{}] {})", label.name.text, names(&label.params), expr(&label.body)),
        AssumeProve(it) => format!("(assume {} prove {})", all(&it.assumptions, hypothesis), expr(&it.goal)),
    }
}

fn instance(instance: &Instance) -> String {
    format!("instance {}[{}]", instance.module.text, all(&instance.substitutions, pair))
}

fn facts(facts: &Facts) -> String {
    let fact = |fact: &Fact| match fact {
        Fact::Expr(fact) => expr(fact),
        Fact::Module(name) => format!("module:{}", name.text),
    };
    format!(
        "{}[{}] [{}]",
        if facts.only { "only " } else { "" },
        all(&facts.facts, fact),
        all(&facts.definitions, fact)
    )
}

fn step(step: &Step) -> String {
    let body = match &step.kind {
        StepKind::Assert(claim) => expr(claim),
        StepKind::Suffices(claim) => format!("suffices {}", expr(claim)),
        StepKind::Case(claim) => format!("case {}", expr(claim)),
        StepKind::Have(claim) => format!("have {}", expr(claim)),
        StepKind::Take(bounds) => format!("take {}", all(bounds, bound)),
        StepKind::Witness(values) => format!("witness {}", all(values, expr)),
        StepKind::Pick(bounds, claim) => format!("pick {} {}", all(bounds, bound), expr(claim)),
        StepKind::Use(used) => format!("use {}", facts(used)),
        StepKind::Hide(hidden) => format!("hide {}", facts(hidden)),
        StepKind::Define(units) => all(units, unit),
        StepKind::Instance(it) => instance(it),
        StepKind::Qed => "qed".into(),
    };
    let name = step.name.as_ref().map_or(step.level.to_string(), |name| name.text.clone());
    format!("{{{name} {body}{}}}", proof(step.proof.as_ref()))
}

fn proof(proof: Option<&Proof>) -> String {
    proof.map_or(String::new(), |proof| match &proof.kind {
        ProofKind::By(by) => format!(" by {}", facts(by)),
        ProofKind::Steps(steps) => format!(" {}", all(steps, step)),
        other => format!(" {other:?}"),
    })
}

pub fn unit(it: &Unit) -> String {
    let named = |name: &Option<Name>| name.as_ref().map_or(String::new(), |name| format!("{}: ", name.text));
    let local = |local: bool| if local { "local " } else { "" };
    let text = match &it.kind {
        UnitKind::Constants(constants) => format!("constants {}", all(constants, declaration)),
        UnitKind::Variables(variables) => format!("variables {}", names(variables)),
        UnitKind::Recursive(operators) => format!("recursive {}", all(operators, declaration)),
        UnitKind::Definition(definition) => {
            let (left, right) = match &definition.kind {
                DefinitionKind::Operator { params, body } => (all(params, declaration), expr(body)),
                DefinitionKind::Function { bounds, body } => (all(bounds, bound), expr(body)),
                DefinitionKind::Instance { params, instance: it } => (all(params, declaration), instance(it)),
            };
            let left = format!("{}{} {left}", local(definition.local), definition.name.text);
            format!("{} == {right}", left.trim_end())
        }
        UnitKind::Instance { local: is_local, instance: it } => format!("{}{}", local(*is_local), instance(it)),
        UnitKind::Assumption { axiom, name, body } => {
            format!("{} {}{}", if *axiom { "axiom" } else { "assume" }, named(name), expr(body))
        }
        UnitKind::Theorem { name, body, proof: it } => {
            format!("theorem {}{}{}", named(name), expr(body), proof(it.as_deref()))
        }
        UnitKind::Use(used) => format!("use {}", facts(used)),
        UnitKind::Hide(hidden) => format!("hide {}", facts(hidden)),
        UnitKind::Module(module) => format!("module {} {}", module.name.text, all(&module.units, unit)),
    };
    format!("{{{text}}}")
}

/// The units of a file's first module.
pub fn units(file: &File) -> String {
    all(&file.modules[0].units, unit)
}
