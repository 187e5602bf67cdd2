//! Reads a workspace, and checks that its spec and its topology speak of the same things.

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::limits::FILE_BYTES;
use ravel_base::path::{find, module_stem};
use ravel_base::{Diagnostic, FileId, Host, Overlay, Sources, Unread};
use ravel_report::{self as report, ProtocolReport, Report, Topology, places};
use ravel_tla_pluscal::edit::{Algorithm, Draft, Expr, Routine, Token};
use ravel_tla_resolve::{ExprKind, Input, Model};
use ravel_tla_syntax::{parse_config, string_value, whole_file};

use super::flow::{Lowering, Names, Process};
use super::model::{CallModel, Writer};
use super::operations::{Fallible, Objects, Shared, fail};
use super::prompts::glossary;
use super::topology::{constant, read_topology};
use super::work::Comments;
use super::{Contents, Files, Protocol, Tool, scaffold, tools};
use crate::stepper::{Loaded, demand_purity};

/// With the labels and the processes, the names that a configuration may not replace.
const FIXED: &str = "Init Next Spec Terminating ProcSet vars Len Append Head Tail + - > <=";

pub fn config_path(spec: &str) -> String {
    format!("{}.cfg", spec.trim_end_matches(".tla"))
}

impl Protocol {
    /// Reads `ir.json`, `Protocol.tla` and `Protocol.cfg` in the folder. Without the last, the scaffold's is used.
    pub fn load(folder: &str, host: &dyn Host) -> Result<Protocol, Box<ProtocolReport>> {
        let within = |name: &str| {
            if folder.is_empty() { name.into() } else { format!("{}/{name}", folder.trim_end_matches('/')) }
        };
        let topology = topology(&within("ir.json"), host).map_err(|errors| ProtocolReport::error(None, errors))?;
        let path: String = within("Protocol.tla");
        let config = find(host, module_stem(&path), "cfg").0;
        let completed = Overlay::under(host, [(config, scaffold(&topology, 3, 0).config.into())].into());
        let (mut sources, mut diagnostics) = (Sources::default(), Vec::new());
        let input = Input { spec: &path, translate: true, ..Input::default() };
        let model = ravel_tla_resolve::load(&completed, &mut sources, &input, &mut diagnostics);
        let placed = |sources: &Sources, all: Vec<Diagnostic>| {
            all.into_iter().map(|it| places::diagnostic(sources, it)).collect()
        };
        let Some(model) = model else {
            return Err(ProtocolReport::error(Some(topology), placed(&sources, diagnostics)).into());
        };
        // The translator adds copies under the same path, after the original.
        let mut files = Files::new();
        for source in sources.iter().filter(|source| !source.built_in) {
            files.entry(source.path.clone()).or_insert_with(|| source.text.clone().into());
        }
        let mut loaded = Loaded { model, sources };
        match lower(&mut loaded, &path, &topology) {
            Ok((processes, comments, tools, model)) => {
                let (warnings, glossary) = (placed(&loaded.sources, diagnostics), glossary(&loaded));
                let sources = loaded.sources;
                Ok(Protocol(Arc::new(Contents {
                    topology,
                    sources,
                    processes,
                    comments,
                    tools,
                    glossary,
                    model,
                    path,
                    files,
                    warnings,
                })))
            }
            Err(errors) => Err(ProtocolReport::error(Some(topology), placed(&loaded.sources, errors)).into()),
        }
    }
}

fn topology(path: &str, host: &dyn Host) -> Result<Topology, Vec<report::Diagnostic>> {
    let error = |code, message, hint: Option<&str>| Report::error(code, message, hint.map(String::from)).diagnostics;
    let bytes = Unread::check(host.read(path), path, FILE_BYTES).map_err(|it| {
        let hint = "give a workspace's folder, or start one with `ravel protocol init`";
        let hint = it.is_absent().then_some(hint);
        error(it.code, it.message, hint)
    })?;
    read_topology(&bytes).map_err(|errors| {
        errors.iter().flat_map(|it| error("invalid-topology", format!("{path}: {it}"), None)).collect()
    })
}

type Lowered = (Vec<Process>, Comments, Vec<Tool>, CallModel);

fn lower(loaded: &mut Loaded, path: &str, topology: &Topology) -> Result<Lowered, Vec<Diagnostic>> {
    let position = |path: &str| loaded.sources.iter().position(|source| source.path.eq_ignore_ascii_case(path));
    let file = |path: &str| position(path).map(|at| FileId(at as u32));
    let (spec, config) = (file(path).unwrap_or(FileId(0)), file(&config_path(path)));
    let mut draft = Draft::read(&loaded.sources, spec)?;
    let rest = loaded.sources.add(path, [&*draft.before, &draft.after].concat().as_bytes());
    let sources = &loaded.sources;
    let modules = ravel_tla_syntax::parse_file(sources, rest, &mut Vec::new()).modules;
    let outside = modules.iter().flat_map(|module| &module.words).map(|&word| sources.text(word).into()).collect();
    // Splitting on what cannot be in a name also finds the names in comments, and so those of the algorithm.
    let all = sources.iter().flat_map(|source| source.text.split(|c: char| !c.is_alphanumeric() && c != '_'));
    let defined = loaded
        .model
        .spec
        .defs
        .iter()
        .map(|def| &*def.name)
        .chain(loaded.model.spec.variables.iter().map(|it| &*it.name));
    let mut names = Names(all.chain(defined).collect::<BTreeSet<_>>().into_iter().map(String::from).collect());
    let objects = Objects::new(topology);

    let build = || -> Fallible<Lowered> {
        check_variables(&draft.algorithm, topology, &objects)?;
        let mut lowering = Lowering { objects: &objects, names: &mut names, statements: 0, this: Expr::default() };
        let mut processes = Vec::new();
        for routine in &mut draft.algorithm.routines {
            let single = routine.id().filter(|id| !id.is_set).map(|id| id.expr.clone());
            lowering.this = single.unwrap_or_else(|| Expr::generated("self", routine.name.span));
            let (agents, steps) = (agents(routine, &loaded.model, topology)?, lowering.steps(&mut routine.body)?);
            processes.push(Process {
                name: routine.name.clone(),
                agents,
                this: lowering.this.clone(),
                variables: routine.variables.clone(),
                steps,
            });
        }
        check_agents(&processes, topology, &draft.algorithm)?;
        let comments = Comments::read(sources, draft.algorithm.span, &processes);
        let tools = tools::declared(&comments, &processes)?;
        let (constants, invariants) =
            config.map(|it| kept_lines(sources, it, &processes)).transpose()?.unwrap_or_default();
        let writer = Writer { topology, objects: &objects, processes: &processes, names, outside };
        let model = writer.write(draft, constants, invariants)?;
        Ok((processes, comments, tools, model))
    };
    let lowered = build().map_err(|error| [*error])?;
    check_purity(loaded, &lowered.0).map_err(|error| [*error])?;
    Ok(lowered)
}

/// `print` and `assert` are the algorithm's own, and harmless. Any other effect has to be written as an expression.
fn check_purity(loaded: &Loaded, processes: &[Process]) -> Fallible<()> {
    let spec = &loaded.model.spec;
    let tokens = processes.iter().flat_map(|process| &process.steps).flat_map(|step| step.flow.tokens());
    let mentioned: BTreeSet<_> = tokens.map(|token| &*token.text).chain(["Init"]).collect();
    let bodies: Vec<_> = spec.defs.iter().filter(|def| mentioned.contains(&*def.name)).map(|def| def.body).collect();
    demand_purity(loaded, &bodies, "a protocol")
}

/// The configuration's constants and its invariants. What it leaves out or bounds is not carried over.
fn kept_lines(sources: &Sources, file: FileId, processes: &[Process]) -> Fallible<(String, String)> {
    let config = parse_config(sources, whole_file(sources, file), &mut Vec::new());
    let own = processes.iter().flat_map(|it| it.steps.iter().map(|step| &step.label.name).chain([&it.name]));
    let fixed: BTreeSet<_> = own.map(|name| &*name.text).chain(FIXED.split(' ')).collect();
    if let Some(name) = config.constants.iter().map(|it| &it.name).find(|name| fixed.contains(&*name.text)) {
        let message = format!("the configuration replaces `{}`, and so changes what the agents do", name.text);
        return fail(name.span, message, "change the algorithm itself");
    }
    let constants = config.constants.iter().map(|it| format!("CONSTANT {}\n", sources.text(it.span))).collect();
    Ok((constants, config.invariants.iter().map(|name| format!("INVARIANT {}\n", name.text)).collect()))
}

fn check_variables(algorithm: &Algorithm, topology: &Topology, objects: &Objects) -> Fallible<()> {
    for (name, &object) in &objects.0 {
        let (id, value) = (object.id(topology), object.at_rest(topology));
        let hint = format!("declare `{name} = {value};` under the algorithm's `variables`");
        let Some(declared) = algorithm.variables.iter().find(|variable| variable.name.text == *name) else {
            return fail(algorithm.span, format!("ir.json has `{id}`, but the algorithm has no such variable"), hint);
        };
        let wanted = Expr::generated(&value, algorithm.span);
        let texts: Vec<_> = wanted.tokens.iter().map(|token| &*token.text).collect();
        if declared.value.is_set || !declared.value.expr.is(&texts) {
            let kind = if matches!(object, Shared::Counter(_)) { "ir.json" } else { "the service" };
            return fail(declared.name.span, format!("`{name}` does not start as {value}, as it does in {kind}"), hint);
        }
    }
    Ok(())
}

/// The ids of the agents that run the process.
fn agents(routine: &Routine, model: &Model, topology: &Topology) -> Fallible<Vec<String>> {
    let Some(id) = routine.id() else {
        let span = if routine.name.text.is_empty() { routine.body[0].span } else { routine.name.span };
        return fail(
            span,
            "a protocol consists of processes, and has no procedures",
            "write one process for each agent",
        );
    };
    let spec = &model.spec;
    let members = id.expr.tokens.iter().filter(|token| !matches!(&*token.text, "{" | "}" | "," | "(" | ")"));
    let member = |token: &Token| {
        let body = spec.defs.iter().find(|def| def.name == token.text).map(|def| &spec[def.body].kind);
        let value = match body {
            Some(&ExprKind::String(text)) => Some(spec[text].clone()),
            _ => token.text.starts_with('"').then(|| string_value(&token.text)),
        };
        let example =
            topology.agents.iter().find(|agent| constant(&agent.id) == token.text).unwrap_or(&topology.agents[0]);
        let (name, id) = (constant(&example.id), &example.id);
        let hint = format!("write `process (p \\in {{{name}}})`, and `{name} = \"{id}\"` in the configuration");
        let known = value.filter(|value| topology.agents.iter().any(|agent| agent.id == *value));
        known.map_or_else(
            || fail(token.span, format!("`{}` is not the id of an agent in ir.json", token.text), hint),
            Ok,
        )
    };
    members.map(member).collect()
}

fn check_agents(processes: &[Process], topology: &Topology, algorithm: &Algorithm) -> Fallible<()> {
    let mut owners = BTreeMap::new();
    for (process, agent) in
        processes.iter().flat_map(|process| process.agents.iter().map(move |agent| (process, agent)))
    {
        if owners.insert(agent, process).is_some() {
            return fail(process.name.span, format!("the agent `{agent}` has two processes"), "give it one");
        }
    }
    match topology.agents.iter().find(|agent| !owners.contains_key(&agent.id)) {
        Some(idle) => {
            let hint = format!("add `fair process (p \\in {{{}}})`, or take it out of ir.json", constant(&idle.id));
            fail(algorithm.span, format!("the agent `{}` has no process", idle.id), hint)
        }
        None => Ok(()),
    }
}
