//! Writes the call model: the user's module, with the algorithm cut into single calls and with formulas of our own.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::Span;
use ravel_report::Topology;
use ravel_tla_pluscal::edit::{Draft, Expr, Kind, Label, Modifier, RoutineKind, Statement, Strength};
use ravel_tla_syntax::ast::Name;

use super::calls::{Cutter, Place};
use super::fairness::Liveliness;
use super::flow::{End, Flow, Item, Names, Process, Step, exprs};
use super::forget::forget;
use super::operations::{Fallible, Objects, Shared, Verb};
use super::topology::variable;

/// Queues are searched up to the first of these lengths that none of them passes.
pub const QUEUE_LENGTHS: [u32; 3] = [8, 64, 512];

pub struct CallModel {
    pub text: String,
    /// By the labels of the call model.
    pub places: BTreeMap<String, Place>,
    /// Whether a step reads or writes what is not its own, other than by a call. If none does, the steps that an agent
    /// takes by itself matter to nobody else.
    pub entangled: bool,
    /// The labels of the user's steps that make several calls.
    pub compound: Vec<Name>,
    pub formulas: Formulas,
    /// The user's constants and invariants, as lines of a configuration.
    pub constants: String,
    pub invariants: String,
}

/// The names of our own definitions.
pub struct Formulas {
    pub obedient: String,
    pub tidy: String,
    pub ends: String,
    /// In place of `Spec` and `ends`, where runs need not end.
    pub generous: String,
    pub unstuck: String,
    pub bounds: [String; QUEUE_LENGTHS.len()],
}

pub struct Writer<'a> {
    pub topology: &'a Topology,
    pub objects: &'a Objects,
    pub processes: &'a [Process],
    pub names: Names,
    /// The words of the module outside its algorithm.
    pub outside: BTreeSet<String>,
}

impl Writer<'_> {
    pub fn write(mut self, mut draft: Draft, constants: String, invariants: String) -> Fallible<CallModel> {
        let (mut places, mut compound) = (BTreeMap::<String, Place>::new(), Vec::new());
        let (entangled, mut liveliness) = (self.is_entangled(&draft), Liveliness::default());
        for (routine, process) in draft.algorithm.routines.iter_mut().zip(self.processes) {
            let RoutineKind::Process { fairness, .. } = &mut routine.kind else { continue };
            // An agent keeps calling, whatever the text says of it.
            *fairness = fairness.or(Some(Strength::Weak));
            let (topology, names) = (self.topology, &mut self.names);
            let mut cutter = Cutter { topology, process, names, places: &mut places, kept: Vec::new() };
            let mut steps = cutter.steps();
            liveliness.add(topology, process, &steps);
            routine.variables.append(&mut cutter.kept);
            let is_cut =
                |step: &&Step| steps.iter().filter(|it| it.label.name.span == step.label.name.span).count() > 1;
            compound.extend(process.steps.iter().filter(is_cut).map(|step| step.label.name.clone()));
            let others = self.processes.iter().filter(|other| other.name.text != process.name.text);
            let foreign: BTreeSet<_> =
                others.flat_map(|it| &it.steps).flat_map(|it| it.flow.tokens()).map(|it| &it.text).collect();
            let is_private = |name: &String| !self.outside.contains(name) && !foreign.contains(name);
            forget(&mut steps, routine.variables.iter().filter(|it| is_private(&it.name.text)));
            routine.body = steps.into_iter().flat_map(labelled).collect();
        }
        let (formulas, definitions) = self.formulas(&places, liveliness);
        let text = [draft.before.clone(), draft.translation()?, definitions, draft.after].concat();
        Ok(CallModel { text, places, entangled, compound, formulas, constants, invariants })
    }

    fn is_entangled(&self, draft: &Draft) -> bool {
        let algorithm = &draft.algorithm;
        self.processes.iter().any(|process| {
            let others = self.processes.iter().filter(|other| other.name.text != process.name.text);
            let variables = others.flat_map(|other| &other.variables).chain(&algorithm.variables);
            let mut foreign: BTreeSet<&str> = variables.map(|variable| &*variable.name.text).chain(["pc"]).collect();
            // A definition can hide a variable.
            let defined = algorithm.definitions.tokens.iter().filter(|token| token.is_name());
            foreign.extend(defined.map(|token| &*token.text));
            let flows = || process.steps.iter().flat_map(|step| step.flow.parts());
            let reads = |expr: &Expr, own: Option<&str>| {
                expr.tokens.iter().any(|token| foreign.contains(&*token.text) && Some(&*token.text) != own)
            };
            let touches = |item: &Item| {
                let object = item.operation().map(|operation| operation.object);
                let own = self.objects.0.iter().find(|it| Some(*it.1) == object).map(|it| &**it.0);
                let is_sent = matches!(item.operation().map(|it| &it.verb), Some(Verb::Send(it)) if reads(it, None));
                is_sent || item.statements().iter().any(|statement| {
                    let is_foreign = |name: &str| foreign.contains(name) && Some(name) != own;
                    let writes = matches!(&statement.kind, Kind::Assign(parts) if parts.iter().any(|it| is_foreign(&it.variable.text)));
                    writes || exprs(statement).into_iter().any(|expr| reads(expr, own))
                })
            };
            flows().flat_map(|flow| &flow.items).any(touches) || flows().filter_map(|flow| flow.end.expr()).any(|it| reads(it, None))
        })
    }

    fn formulas(&mut self, places: &BTreeMap<String, Place>, liveliness: Liveliness) -> (Formulas, String) {
        let mut text = String::new();
        let agent = self.names.fresh("agent");
        let mut define = |name: &str, head: &str, parts: Vec<String>| {
            let name = self.names.fresh(name);
            text += &format!("{name} == {head}\n  /\\ TRUE\n");
            text.extend(parts.iter().map(|part| format!("  /\\ {part}\n")));
            name
        };
        let forbidden: Vec<_> =
            places.iter().filter(|it| it.1.misuse.is_some()).map(|it| format!("\"{}\"", it.0)).collect();
        let forbidden = format!("\\A {agent} \\in ProcSet: pc[{agent}] \\notin {{{}}}", forbidden.join(", "));
        let done = format!("(\\A {agent} \\in ProcSet: pc[{agent}] = \"Done\")");
        let topology = self.topology;
        let at_rest =
            Shared::all(topology).map(|it| format!("{} = {}", variable(it.id(topology)), it.at_rest(topology)));
        let within =
            |length| topology.channels.iter().map(|it| format!("Len({}) <= {length}", variable(&it.id))).collect();
        let formulas = Formulas {
            obedient: define("NoForbiddenCall", "", [forbidden].into()),
            tidy: define("NothingLeftOver", &format!("{done} =>"), at_rest.collect()),
            ends: define("EveryRunEnds", "", [format!("<>{done}")].into()),
            generous: define("GenerousSpec", "", ["Spec".into()].into_iter().chain(liveliness.assumed).collect()),
            unstuck: define("NobodyIsStuck", "", liveliness.demanded),
            bounds: QUEUE_LENGTHS.map(|length| define("QueuesAreShort", "", within(length))),
        };
        (formulas, text)
    }
}

fn labelled(Step { label, flow }: Step) -> Vec<Statement> {
    let mut block = block(flow, label.name.span);
    block[0].label = Some(Label { modifier: label.modifier.filter(|&it| it == Modifier::Plus), ..label });
    block
}

fn block(Flow { items, end }: Flow, span: Span) -> Vec<Statement> {
    let last = match end {
        End::Goto(text) => Kind::Goto(Name { text, span }),
        End::If(test, arms) => Kind::If(test, arms.map(|arm| block(arm, span))),
        End::Either(arms) => Kind::Either(arms.into_iter().map(|arm| block(arm, span)).collect()),
        End::With(variable, arm) => Kind::With(variable, block(*arm, span)),
    };
    items.iter().flat_map(Item::statements).cloned().chain([Statement::new(last, span)]).collect()
}
