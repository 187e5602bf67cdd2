//! The nodes of modules, proofs and configurations.

use alloc::vec::Vec;

use ravel_base::Span;
use ravel_tla_syntax::ast::{
    Assignment, AssignmentKind, Config, DefinitionKind, Fact, Facts, Instance, Module, Name, Proof, ProofKind, Step,
    StepKind, Unit, UnitKind,
};

use super::{Node, Syntax};

impl Syntax for Module {
    fn node(&self) -> Node<'_> {
        Node::new("module", self.span)
            .child("name", &self.name)
            .list("extends", &self.extends)
            .list("units", &self.units)
    }
}

impl Syntax for Unit {
    fn node(&self) -> Node<'_> {
        let node = |kind| Node::new(kind, self.span);
        match &self.kind {
            UnitKind::Constants(list) => node("constants").list("declarations", list),
            UnitKind::Recursive(list) => node("recursive").list("declarations", list),
            UnitKind::Variables(names) => node("variables").list("names", names),
            UnitKind::Definition(definition) => {
                let named = |kind| node(kind).plain("local", definition.local).child("name", &definition.name);
                match &definition.kind {
                    DefinitionKind::Operator { params, body } => {
                        named("operator-definition").list("parameters", params).child("body", body)
                    }
                    DefinitionKind::Function { bounds, body } => {
                        named("function-definition").list("bounds", bounds).child("body", body)
                    }
                    DefinitionKind::Instance { params, instance } => {
                        with_instance(named("instance-definition").list("parameters", params), instance)
                    }
                }
            }
            UnitKind::Instance { local, instance } => with_instance(node("instance").plain("local", *local), instance),
            UnitKind::Assumption { axiom, name, body } => {
                node(if *axiom { "axiom" } else { "assumption" }).maybe("name", name.as_ref()).child("body", &**body)
            }
            UnitKind::Theorem { name, body, proof } => {
                node("theorem").maybe("name", name.as_ref()).child("body", &**body).maybe("proof", proof.as_deref())
            }
            UnitKind::Use(facts) => with_facts(node("use"), facts),
            UnitKind::Hide(facts) => with_facts(node("hide"), facts),
            UnitKind::Module(module) => module.node(),
        }
    }
}

fn with_instance<'a>(node: Node<'a>, instance: &'a Instance) -> Node<'a> {
    node.child("module", &instance.module).list("substitutions", &instance.substitutions)
}

fn with_facts<'a>(node: Node<'a>, facts: &'a Facts) -> Node<'a> {
    node.plain("only", facts.only).list("facts", &facts.facts).list("definitions", &facts.definitions)
}

impl Syntax for Fact {
    fn node(&self) -> Node<'_> {
        match self {
            Fact::Expr(expr) => expr.node(),
            Fact::Module(name) => Node::new("module-fact", name.span).child("name", name),
        }
    }
}

impl Syntax for Proof {
    fn node(&self) -> Node<'_> {
        let node = |kind| Node::new(kind, self.span);
        match &self.kind {
            ProofKind::Obvious => node("obvious"),
            ProofKind::Omitted => node("omitted"),
            ProofKind::By(facts) => with_facts(node("by"), facts),
            ProofKind::Steps(steps) => node("steps").list("steps", steps),
        }
    }
}

impl Syntax for Step {
    fn node(&self) -> Node<'_> {
        let node = |kind| Node::new(kind, self.span).plain("level", self.level).maybe("name", self.name.as_ref());
        let step = match &self.kind {
            StepKind::Assert(body) => node("assert-step").child("body", body),
            StepKind::Suffices(body) => node("suffices-step").child("body", body),
            StepKind::Case(body) => node("case-step").child("body", body),
            StepKind::Have(body) => node("have-step").child("body", body),
            StepKind::Take(bounds) => node("take-step").list("bounds", bounds),
            StepKind::Witness(items) => node("witness-step").list("items", items),
            StepKind::Pick(bounds, body) => node("pick-step").list("bounds", bounds).child("body", body),
            StepKind::Use(facts) => with_facts(node("use-step"), facts),
            StepKind::Hide(facts) => with_facts(node("hide-step"), facts),
            StepKind::Define(units) => node("define-step").list("units", units),
            StepKind::Instance(instance) => with_instance(node("instance-step"), instance),
            StepKind::Qed => node("qed-step"),
        };
        step.maybe("proof", self.proof.as_ref())
    }
}

impl Syntax for Assignment {
    fn node(&self) -> Node<'_> {
        let node = |kind| Node::new(kind, self.span).child("name", &self.name).maybe("module", self.module.as_ref());
        match &self.kind {
            AssignmentKind::Value { arguments, value } => {
                node("assignment").list("arguments", arguments).child("value", value)
            }
            AssignmentKind::Replacement(name) => node("replacement").child("value", name),
        }
    }
}

/// `name` is that of a CONFIG block.
pub fn config<'a>(config: &'a Config, name: Option<&'a Name>, span: Span) -> Node<'a> {
    let keywords: [(&str, &[Name]); 14] = [
        ("SPECIFICATION", config.specification.as_slice()),
        ("INIT", config.init.as_slice()),
        ("NEXT", config.next.as_slice()),
        ("INVARIANT", &config.invariants),
        ("PROPERTY", &config.properties),
        ("CONSTRAINT", &config.constraints),
        ("ACTION_CONSTRAINT", &config.action_constraints),
        ("VIEW", config.view.as_slice()),
        ("SYMMETRY", config.symmetry.as_slice()),
        ("ALIAS", config.alias.as_slice()),
        ("POSTCONDITION", &config.postconditions),
        ("_POSSIBLE", &config.possible),
        ("_PERIODIC", config.periodic.as_slice()),
        ("_RL_REWARD", config.rl_reward.as_slice()),
    ];
    let mut entries = Vec::new();
    for (keyword, names) in keywords {
        let entry = |name: &'a Name| Node::new("entry", name.span).plain("keyword", keyword).child("name", name);
        entries.extend(names.iter().map(entry));
    }
    entries.sort_by_key(|entry| entry.span);
    Node::new("config", span)
        .maybe("name", name)
        .list("constants", &config.constants)
        .nodes("entries", entries.into_iter())
        .plain("check_deadlock", config.check_deadlock)
}
