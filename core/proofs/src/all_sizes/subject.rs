//! Finds what is to be proved: a task's theorem, the configuration's invariants, or the module's last such theorem.

use alloc::boxed::Box;
use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use ravel_base::path::module_path;
use ravel_base::{Diagnostic, Host, Overlay, Sources};
use ravel_report::{CheckRequest, Location, Report, Severity, Stats, Verdict, places};
use ravel_tla_resolve::{ExprId, Input, find_effect, load_and_survey, load_partial};
use ravel_tla_syntax::ast::{Config, Name};

use super::frame::{Frame, load};
use super::goal::Goal;
use super::instance::{Instance, Question, configuration};
use super::reading::{Module, one_line};
use super::split;

pub struct Subject<'a> {
    pub frame: Frame,
    /// The frame, with no proof yet.
    pub module: Module,
    pub goal: Goal,
    pub theorem: String,
    /// How many lines above the proof it starts.
    pub lead: u32,
    /// Where the user has stated it.
    pub place: Option<Location>,
    pub instance: Instance,
    /// Whether the user has chosen the instance.
    pub is_given: bool,
    pub question: Question<'a>,
    pub not_covered: Vec<String>,
    pub warnings: Vec<ravel_report::Diagnostic>,
}

fn placed(sources: &Sources, diagnostics: Vec<Diagnostic>) -> Vec<ravel_report::Diagnostic> {
    diagnostics.into_iter().map(|it| places::diagnostic(sources, it)).collect()
}

fn faulty(diagnostics: Vec<ravel_report::Diagnostic>) -> Box<Report> {
    Box::new(Report { verdict: Verdict::Error, reason: None, diagnostics, ..Report::unknown("", Stats::default()) })
}

fn beyond(reason: &str) -> Box<Report> {
    Box::new(Report::unknown(reason, Stats::default()))
}

/// `None` unless it names a behaviour and an invariant.
fn statement(config: &Config, module: &Module) -> Option<String> {
    let names = |names: &[Name]| names.iter().map(|name| &*name.text).collect::<Vec<_>>().join(" /\\ ");
    let variables: Vec<_> = module.spec().variables.iter().map(|variable| &*variable.name).collect();
    let spec = match (&config.specification, &config.init, &config.next) {
        (Some(spec), ..) => spec.text.clone(),
        (_, Some(init), Some(next)) => format!("{} /\\ [][{}]_<<{}>>", init.text, next.text, variables.join(", ")),
        _ => return None,
    };
    match config.invariants.len() {
        0 => None,
        1 => Some(format!("{spec} => []{}", names(&config.invariants))),
        _ => Some(format!("{spec} => []({})", names(&config.invariants))),
    }
}

/// The user's definitions in that statement.
fn names_in<'c>(config: &'c Config, module: &Module) -> BTreeSet<&'c str> {
    let names = [&config.specification, &config.init, &config.next].into_iter().flatten().chain(&config.invariants);
    names.map(|name| &*name.text).filter(|name| module.named(name).next().is_some()).collect()
}

/// The ways to start a module that extends the spec. The first may clash with the spec's own names.
fn heads(root: &Module) -> [String; 2] {
    let (spec, name) = (root.spec(), &root.development.root.text);
    let own = spec.def_ids().filter(|&def| !root.is_built_in(def)).map(|def| spec[def].body);
    let own: Vec<ExprId> = own.chain(root.assumptions().map(|it| it.1)).collect();
    let library = match root.counts_elements(&own) {
        true => format!("\nLOCAL {} == INSTANCE FiniteSetTheorems", root.unused("Finite")),
        false => String::new(),
    };
    ["Integers, TLAPS", "TLAPS"].map(|modules| format!("EXTENDS {name}, {modules}{library}"))
}

/// The theorem whose proof is to be written, which is the last before it.
fn theorem<'m>(module: &'m Module, frame: &Frame) -> Option<(&'m ravel_tla_proof::Statement, ExprId)> {
    let line = frame.fill("", "").1;
    module.theorems().rfind(|it| module.sources.position(it.0.span).line < line)
}

impl<'a> Subject<'a> {
    /// `name` is for a new module. Fails with the answer.
    pub fn read(request: &'a CheckRequest, name: &str, host: &Arc<dyn Host>) -> Result<Self, Box<Report>> {
        let (path, library) = (module_path(&request.spec), &request.library[..]);
        let (root, found) = load(&**host, &path, library);
        let root = root.map_err(|sources| faulty(placed(&sources, found.clone())))?;
        let mut warnings = placed(&root.sources, found);

        let config = request.config.as_deref();
        let input = Input { spec: &path, config, library, constants: &request.constants, translate: false };
        let survey = load_and_survey(&**host, &mut Sources::default(), &input, &mut Vec::new()).1;
        let (end, proposal) = survey.map_or((0, None), |survey| (survey.span.end as usize, survey.proposal));
        let (mut sources, mut found, mut config) = (Sources::default(), Vec::new(), None);
        if proposal.is_none() {
            let is_loaded = load_partial(&**host, &mut sources, &input, &mut found).is_some();
            warnings = placed(&sources, found);
            if !is_loaded {
                return Err(faulty(warnings));
            }
            config = configuration(&sources, request, &path);
        }
        if request.deny_warnings && !warnings.is_empty() {
            warnings.iter_mut().for_each(|warning| warning.severity = Severity::Error);
            return Err(faulty(warnings));
        }

        let text = &root.sources[root.development.root.span.file].text;
        let bytes = host.read(&path).unwrap_or_default();
        let (frames, place, names) = if Frame::task(&path, text).is_some() {
            let task = core::str::from_utf8(&bytes).ok().and_then(|text| Frame::task(&path, text));
            let task = task.ok_or_else(|| beyond("a task has to be in UTF-8, with LF or CRLF at the ends of lines"))?;
            (vec![task], None, BTreeSet::new())
        } else {
            let configured = config.as_ref().and_then(|it| Some((statement(it, &root)?, None, names_in(it, &root))));
            let stated = || {
                let (theorem, stated) = root.theorems().rfind(|it| Goal::read(&root, it.1).is_some())?;
                let place = places::location(&root.sources, theorem.span);
                Some((root.verbatim(stated, &[])?, Some(place), root.names_in(stated)))
            };
            let Some((statement, place, names)) = configured.or_else(stated) else {
                let hint = "name a behaviour and an INVARIANT in the configuration, or state `THEOREM Spec => []Inv`";
                let message = format!("{path} has no invariant to prove for all sizes");
                return Err(Box::new(Report::error("usage", message, Some(hint.into()))));
            };
            let theorem = format!("THEOREM {} == {statement}", root.unused("AllSizes"));
            let frames = heads(&root).map(|head| Frame::module(split(&path).0, name, &head, &theorem));
            (frames.into(), place, names)
        };

        let mut obstacle = String::new();
        let open = |frame: Frame| {
            let files = vec![(frame.path.clone(), frame.fill("", "PROOF OMITTED\n").0.into())];
            let (module, found) = load(&Overlay::over(host.clone(), files), &frame.path, library);
            obstacle = found.into_iter().find(Diagnostic::is_error).map(|it| it.message).unwrap_or_default();
            Some((module.ok()?, frame))
        };
        let opened = frames.into_iter().find_map(open);
        let (module, frame) = opened.ok_or_else(|| beyond(&format!("the theorem cannot be stated: {obstacle}")))?;
        let other_form = || beyond("the theorem is not of the form `Init /\\ [][Next]_v /\\ ... => []Inv`");
        let (statement, stated) = theorem(&module, &frame).ok_or_else(other_form)?;
        // A LOCAL name does not reach the frame, where the library may have another meaning for it.
        if let Some(lost) = names.difference(&module.names_in(stated)).next() {
            return Err(beyond(&format!("the theorem cannot be stated: `{lost}` is LOCAL")));
        }
        // A proof takes such an operator for a constant, and a check does not.
        let formulas: Vec<_> = module.assumptions().map(|it| it.1).chain([stated]).collect();
        if let Some(effect) = find_effect(module.spec(), &module.sources, &formulas) {
            let text = one_line(module.sources.text(module.spec()[effect].span));
            return Err(beyond(&format!("the value of `{text}` depends on the run, so no proof can be about it")));
        }
        let goal = Goal::read(&module, stated).ok_or_else(other_form)?;
        // A task's theorem is the same in the file as in the frame, but may stand on another line.
        let same = |it: &(&ravel_tla_proof::Statement, ExprId)| {
            frame.path == path && root.sources.text(it.0.span) == module.sources.text(statement.span)
        };
        let place = place.or_else(|| Some(places::location(&root.sources, root.theorems().rfind(same)?.0.span)));

        let instance = match (&config, &proposal) {
            (Some(config), _) => Instance::configured(config, &sources),
            (_, Some(proposal)) => Instance::proposed(proposal, &module, &goal),
            _ => Instance::default(),
        };
        let instance = instance.overridden(&request.constants);
        let mut not_covered = vec![String::from("deadlock")];
        if let Some(config) = &config {
            let others = config.invariants.iter().filter(|_| place.is_some());
            let others = others.filter(|name| goal.invariants.iter().all(|it| it.text != name.text));
            let others = others.chain(&config.properties).chain(&config.postconditions).chain(&config.possible);
            not_covered.extend(others.map(|name| name.text.clone()));
            not_covered.extend(instance.replaced(&module).iter().map(|name| format!("the replacement of {name}")));
        }
        Ok(Subject {
            question: Question::new(request, &module, &goal, &path, text, end),
            theorem: one_line(module.sources.text(module.spec()[stated].span)),
            lead: frame.fill("", "").1 - module.sources.position(statement.span).line,
            is_given: config.is_some() || !request.constants.is_empty(),
            frame,
            module,
            goal,
            place,
            instance,
            not_covered,
            warnings,
        })
    }
}
