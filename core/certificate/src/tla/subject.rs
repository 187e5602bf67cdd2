//! What a certificate is about: the model that its sources and options give, with nothing from outside.

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;
use std::sync::{Mutex, PoisonError};

use ravel_base::path::{folder, is_config, is_module};
use ravel_base::{Diagnostic, Host, Meter, ReadError, Sources, Stop};
use ravel_report::CheckRequest;
use ravel_tla_reference::{Error, ErrorKind, Evaluator, RunFacts, Value};
use ravel_tla_resolve::{Builtin, Effect, ExprId, ExprKind, Input, Model, Named, Native, Query};

use crate::bytes::malformed;
use crate::{Certificate, Origin, Refusal};

/// The options of a certificate for this request.
pub fn options(request: &CheckRequest) -> Vec<(String, String)> {
    let flags = [("no-deadlock", request.no_deadlock), ("translate", request.translate)];
    let flags = flags.into_iter().filter(|flag| flag.1).map(|flag| (flag.0.into(), String::new()));
    let lists =
        [("config", request.config.as_slice()), ("library", &request.library), ("constant", &request.constants)];
    lists
        .into_iter()
        .flat_map(|(name, list)| list.iter().map(|value| (name.into(), value.clone())))
        .chain(flags)
        .collect()
}

fn request(certificate: &Certificate) -> Result<CheckRequest, Refusal> {
    let mut request = CheckRequest::default();
    request.spec = certificate.sources.first().ok_or_else(|| malformed("it has no spec"))?.path.clone();
    // Otherwise the loader would add the ending, and take another source for the root.
    if !is_module(&request.spec) {
        return Err(malformed("its first source is no .tla file"));
    }
    for (name, value) in &certificate.options {
        match (name.as_str(), value.is_empty()) {
            ("config", _) if request.config.is_none() => request.config = Some(value.clone()),
            ("library", _) => request.library.push(value.clone()),
            ("constant", _) => request.constants.push(value.clone()),
            ("no-deadlock", true) => request.no_deadlock = true,
            ("translate", true) => request.translate = true,
            _ => return Err(malformed(format!("this release does not know its option {name}"))),
        }
    }
    Ok(request)
}

fn input(request: &CheckRequest) -> Input<'_> {
    Input {
        spec: &request.spec,
        config: request.config.as_deref(),
        library: &request.library,
        constants: &request.constants,
        translate: request.translate,
    }
}

/// A host that has the certificate's files and no others. It prints, writes and runs nothing.
struct Sealed {
    files: hashbrown::HashMap<String, Vec<u8>>,
    missed: Mutex<Vec<String>>,
    outer: Arc<Meter>,
}

impl Sealed {
    fn take_missed(&self) -> Vec<String> {
        core::mem::take(&mut self.missed.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Host for Sealed {
    fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        self.files.get(path).cloned().ok_or_else(|| {
            self.missed.lock().unwrap_or_else(PoisonError::into_inner).push(path.into());
            ReadError::NotFound
        })
    }

    fn now(&self) -> f64 {
        0.0
    }

    fn cancelled(&self) -> bool {
        self.outer.poll().is_err()
    }

    fn print(&self, _line: &str) {}

    fn stack_bytes(&self) -> usize {
        self.outer.host().stack_bytes()
    }
}

pub struct Subject {
    pub model: Model,
    pub sources: Sources,
    pub warnings: Vec<Diagnostic>,
    /// Where the loader looked for a file and found none.
    pub absent: Vec<String>,
    pub meter: Arc<Meter>,
    host: Arc<Sealed>,
    folder: String,
}

impl Subject {
    /// Library modules are always this release's own. A stranger's copy could give `+` another meaning.
    pub fn load(certificate: &Certificate, outer: &Arc<Meter>) -> Result<Subject, Refusal> {
        let request = request(certificate)?;
        let files = certificate.sources.iter().filter(|source| source.origin == Origin::File);
        let files = files.map(|source| (source.path.clone(), source.bytes.clone())).collect();
        let host = Arc::new(Sealed { files, missed: Mutex::default(), outer: outer.clone() });
        let meter = Meter::new(host.clone(), None, Some(outer.memory_limit().saturating_sub(outer.bytes_used())));
        let (mut sources, mut warnings) = (Sources::default(), Vec::new());
        let Some(mut model) = ravel_tla_resolve::load(&*host, &mut sources, &input(&request), &mut warnings) else {
            let error = warnings.iter().find(|it| it.is_error()).map(|it| describe(&sources, it)).unwrap_or_default();
            return Err(Refusal::Unproved(format!("its spec cannot be loaded: {error}")));
        };
        if let Some((keyword, _)) = model.other_keywords.first() {
            return Err(Refusal::Unproved(format!("its configuration has {keyword}, which Ravel does not support")));
        }
        // Otherwise the hash of a genuine configuration could stand in the list while another one counts.
        let is_loaded = |path: &str| sources.iter().any(|source| !source.built_in && source.path == path);
        let is_idle = |path: &&String| (is_module(path) || is_config(path)) && !is_loaded(path);
        if let Some(path) = host.files.keys().filter(is_idle).min() {
            return Err(Refusal::Unproved(format!("its source {path} plays no part in it")));
        }
        model.check_deadlock &= !request.no_deadlock;
        // As in a check: symmetry can hide a violation of a temporal property.
        if !model.temporal_properties.is_empty() {
            model.symmetry = None;
        }
        let folder = folder(&request.spec).into();
        Ok(Subject { model, sources, warnings, absent: host.take_missed(), meter, host, folder })
    }

    /// The same subject without VIEW and SYMMETRY, and a stranger's expression at the end of its root module.
    pub fn with_expression(&self, certificate: &Certificate, text: &str) -> Result<(Subject, Query), Refusal> {
        let (request, mut sources, mut warnings) = (request(certificate)?, Sources::default(), Vec::new());
        let loaded = ravel_tla_resolve::load_with(&*self.host, &mut sources, &input(&request), text, &mut warnings);
        let absent = self.host.take_missed();
        let unfit = |error: Option<&Diagnostic>| {
            let error = error.map(|it| describe(&sources, it)).unwrap_or_default();
            Refusal::Unproved(format!("its invariant cannot be loaded: {error}"))
        };
        let (model, query) = loaded.ok_or_else(|| unfit(warnings.iter().find(|it| it.is_error())))?;
        let query = query.map_err(|error| unfit(Some(&error)))?;
        // CHOOSE goes by the order of strings and model values, and `TLCModelValue` can add to the latter.
        let (plain, spec) = (&self.model.spec, &model.spec);
        if spec.strings[..spec.strings.len() - spec.unranked] != plain.strings[..]
            || spec.model_values != plain.model_values
            || spec.variables.len() != plain.variables.len()
        {
            return Err(Refusal::Unproved("its invariant adds to the spec's model values or variables".into()));
        }
        let model = Model { check_deadlock: self.model.check_deadlock, view: None, symmetry: None, ..model };
        let (meter, host, folder) = (self.meter.clone(), self.host.clone(), self.folder.clone());
        Ok((Subject { model, sources, warnings, absent, meter, host, folder }, query))
    }

    /// Gives the outcome of `work` in the terms of the caller's meter. An answer is void if the spec has asked for a
    /// file that the certificate lacks, since some operators take a missing file for an empty one.
    pub fn sealed<T>(&self, work: impl FnOnce() -> Result<T, Refusal>) -> Result<T, Refusal> {
        let result = work();
        if let Some(path) = self.host.take_missed().first() {
            return Err(Refusal::Unproved(format!("the spec reads {path}, which is not among the sources")));
        }
        result.map_err(|refusal| match refusal {
            Refusal::Stopped(Stop::Cancelled) => self.host.outer.poll().err().unwrap_or(Stop::Cancelled).into(),
            _ => refusal,
        })
    }

    pub fn evaluator(&self) -> Evaluator<'_> {
        let mut evaluator = Evaluator::new(&self.model, &self.sources, self.meter.clone());
        evaluator.context.run = Arc::new(RunFacts { folder: self.folder.clone(), ..RunFacts::default() });
        evaluator
    }

    pub fn failed(&self, error: Error) -> Refusal {
        let message = describe(&self.sources, &error.diagnostic);
        match error.kind {
            ErrorKind::Stopped(stop) => stop.into(),
            ErrorKind::Limit => Refusal::Undecided(message),
            _ => Refusal::Unproved(format!("the spec cannot be evaluated on its evidence: {message}")),
        }
    }

    /// A state, for a message.
    pub fn show(&self, state: &[Value]) -> String {
        let one = |(variable, value): (&ravel_tla_resolve::Variable, &Value)| {
            format!("{} = {}", variable.name, value.text_within(200).unwrap_or_else(|start| start + "..."))
        };
        self.model.spec.variables.iter().zip(state).map(one).collect::<Vec<_>>().join(" /\\ ")
    }

    /// Refuses formulas whose value depends on more than the sources and the states. With `levels`, they may ask for
    /// the depth of a state.
    pub fn demand_purity(&self, formulas: impl IntoIterator<Item = ExprId>, levels: bool) -> Result<(), Refusal> {
        let spec = &self.model.spec;
        let is_level = |key: ExprId| matches!(spec[key].kind, ExprKind::String(key) if spec[key] == "level");
        let mut waiting: Vec<(ExprId, &str)> = formulas.into_iter().map(|formula| (formula, "")).collect();
        let mut seen = vec![false; spec.exprs.len()];
        while let Some((expr, operator)) = waiting.pop() {
            if core::mem::replace(&mut seen[expr.0 as usize], true) {
                continue;
            }
            match &spec[expr].kind {
                ExprKind::Builtin(Builtin::Native(native), _)
                    if native.effect() != Effect::None || *native == Native::Environment =>
                {
                    let effect = "whose value depends on the run, or which acts outside it";
                    return Err(Refusal::Unproved(format!("the spec uses {operator}, {effect}")));
                }
                ExprKind::Call(def, args) => {
                    let (def, within) = (&spec[*def], self.sources[spec[expr].span.file].built_in);
                    let gets = matches!(spec[def.body].kind, ExprKind::Builtin(Builtin::Native(Native::TlcGet), _));
                    if !(levels && gets && args.last().is_some_and(|&key| is_level(key))) {
                        waiting.push((def.body, if within { operator } else { &def.name }));
                    }
                }
                _ => {}
            }
            spec[expr].kind.for_each_child(|child| waiting.push((child, operator)));
        }
        Ok(())
    }

    /// The initial predicate, the next-state action and the constraints.
    pub fn steps(&self) -> impl Iterator<Item = ExprId> {
        let model = &self.model;
        let behavior = model.behavior.iter().flat_map(|behavior| [&behavior.init, &behavior.next]);
        behavior.chain(&model.constraints).chain(&model.action_constraints).map(|formula| formula.expr)
    }

    pub fn fairness(&self) -> &[ExprId] {
        self.model.behavior.as_ref().map_or(&[], |behavior| &behavior.fairness)
    }
}

fn describe(sources: &Sources, diagnostic: &Diagnostic) -> String {
    let place = diagnostic.span.map(|span| format!(" ({}:{})", sources[span.file].path, sources.position(span).line));
    format!("{}{}", diagnostic.message, place.unwrap_or_default())
}

pub type Given<'a> = Option<&'a [Value]>;

pub fn first_false<'n>(
    evaluator: &mut Evaluator,
    formulas: &'n [Named],
    current: Given,
    next: Given,
) -> Result<Option<&'n Named>, Error> {
    for formula in formulas {
        if !evaluator.holds(formula.expr, current, next)? {
            return Ok(Some(formula));
        }
    }
    Ok(None)
}

/// Whether the constraints let a behaviour go on from `to`. Without `from`, it is an initial state.
pub fn is_within(evaluator: &mut Evaluator, model: &Model, from: Given, to: &[Value]) -> Result<bool, Error> {
    evaluator.context.level += 1;
    let cut = first_false(evaluator, &model.constraints, Some(to), None);
    evaluator.context.level -= 1;
    Ok(cut?.is_none()
        && (from.is_none() || first_false(evaluator, &model.action_constraints, from, Some(to))?.is_none()))
}
