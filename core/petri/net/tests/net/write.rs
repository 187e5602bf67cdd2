//! Writes the parts of PNML files.

pub fn net(body: &str) -> String {
    format!("<pnml><net id='n'><page id='g'>{body}</page></net></pnml>")
}

pub fn tag(name: &str, body: &str) -> String {
    format!("<{name}>{body}</{name}>")
}

pub fn coloured(declarations: &str, body: &str) -> String {
    net(&format!("{body}{}", label("declaration", &tag("declarations", declarations))))
}

pub fn label(name: &str, term: &str) -> String {
    if term.is_empty() { String::new() } else { tag(name, &tag("structure", term)) }
}

pub fn place(id: &str, sort: &str, marking: &str) -> String {
    format!("<place id='{id}'>{}{}</place>", label("type", sort), label("hlinitialMarking", marking))
}

pub fn transition(id: &str, guard: &str) -> String {
    format!("<transition id='{id}'>{}</transition>", label("condition", guard))
}

pub fn arc(source: &str, target: &str, term: &str) -> String {
    format!("<arc source='{source}' target='{target}'>{}</arc>", label("hlinscription", term))
}

pub fn apply(operator: &str, operands: &[&str]) -> String {
    tag(operator, &operands.iter().map(|operand| tag("subterm", operand)).collect::<String>())
}

pub fn times(count: i64, term: &str) -> String {
    apply("numberof", &[&format!("<numberconstant value='{count}'><natural/></numberconstant>"), term])
}

pub fn enumeration(id: &str, colours: &[&str]) -> String {
    let colours: String = colours.iter().map(|id| format!("<feconstant id='{id}' name='{id}'/>")).collect();
    format!("<namedsort id='{id}'>{}</namedsort>", tag("cyclicenumeration", &colours))
}

pub fn range(first: i64, last: i64) -> String {
    format!("<finiteintrange start='{first}' end='{last}'/>")
}

pub fn number(value: i64, range: &str) -> String {
    format!("<finiteintrangeconstant value='{value}'>{range}</finiteintrangeconstant>")
}

pub fn sort(id: &str) -> String {
    format!("<usersort declaration='{id}'/>")
}

pub fn constant(id: &str) -> String {
    format!("<useroperator declaration='{id}'/>")
}

pub fn declare(id: &str, sort: &str) -> String {
    format!("<variabledecl id='{id}' name='{id}'>{sort}</variabledecl>")
}

pub fn variable(id: &str) -> String {
    format!("<variable refvariable='{id}'/>")
}

pub fn property(formula: &str) -> String {
    tag("property-set", &tag("property", &format!("<id>one</id>{}", tag("formula", formula))))
}
