//! `ravel repair`.

mod patient;
mod sources;

use std::path::{Path, is_separator};
use std::sync::Arc;

use clap::{Args, ValueHint};
use ravel_api::Host;
use ravel_api::path::{module_path, module_stem};
use ravel_api::repair::{Leeway, Original, clean};
use ravel_report::command_line::{Colors, Deadlock, Exit, Setting};
use ravel_report::{DesignFormat, Report, Topology, Verdict, is_net};
use ravel_workspace::{Workspace, write_file};

use self::patient::{Patient, Target};
use self::sources::Sources;
use crate::attempts::{Failure, Loop};
use crate::outcome::{Outcome, shown, vacant_folder};
use crate::sealed::{Engine, Files};
use crate::session::Session;
use crate::{Fallible, LoopFlags, error, processes};

#[derive(Args)]
#[command(after_help = crate::EXIT_CODES)]
pub struct Repair {
    /// A .tla spec, or a protocol's workspace
    #[arg(value_hint = ValueHint::AnyPath)]
    spec: String,

    #[command(flatten)]
    setting: Setting,

    #[command(flatten)]
    deadlock: Deadlock,

    /// Where the repair and its history go: a new or empty folder [default: SPEC.repair]
    #[arg(long, value_name = "DIR")]
    out: Option<String>,

    /// Also replace the spec's files; the old ones stay in the history
    #[arg(long)]
    in_place: bool,

    /// Let the repair assume other fairness
    #[arg(long)]
    allow_fairness: bool,

    /// Let the repair end a deadlock with a step that changes nothing
    #[arg(long)]
    allow_idling: bool,

    /// Let this action or variable fall out of use (repeatable)
    #[arg(long, value_name = "NAME")]
    may_drop: Vec<String>,

    #[command(flatten)]
    flags: LoopFlags,
}

/// What the first check has found.
struct Diagnosis {
    sources: Sources,
    topology: Option<Topology>,
    failure: Option<Failure>,
}

impl Repair {
    pub fn run(self, colors: Colors) -> Exit {
        let outcome = Outcome::of(|outcome| {
            let session = Session::open(&self.flags.model)?;
            let ending = self.repair(&session, outcome);
            outcome.charge(&session);
            ending
        });
        let success = match (&outcome.diff, self.in_place) {
            (None, _) => "there is nothing to repair",
            (Some(_), false) => "the repair passes; your files are as they were",
            (Some(_), true) => "the repair passes, and has replaced your files",
        };
        outcome.exit(success, self.flags.form, colors)
    }

    fn target<'a>(&self, engine: &'a Engine) -> Fallible<Target<'a>> {
        let usage = |message: &str| Err(error("usage", message, "see `ravel repair --help`"));
        let (Setting { config, constant, modules }, no_deadlock) = (&self.setting, self.deadlock.no_deadlock);
        if Path::new(&self.spec).is_dir() {
            if config.is_some() || !constant.is_empty() || !modules.library.is_empty() || no_deadlock {
                return usage("--config, --constant, --library and --no-deadlock do not apply to a workspace");
            }
            let folder = shown(&Workspace::open(&self.spec).spec).trim_end_matches(is_separator).to_owned();
            let mut request = engine.request(&format!("{folder}/Protocol.tla"));
            request.translate = true;
            return Ok(Target { engine, request, protocol: Some(folder) });
        } else if DesignFormat::of(&self.spec).is_some() || is_net(&self.spec) {
            return usage("only a TLA+ spec or a workspace can be repaired");
        } else if engine.options().allow_endless {
            return usage("--allow-endless applies only to a workspace");
        }
        let mut request = engine.request(&module_path(self.spec.trim_end_matches(is_separator)));
        (request.config, request.constants) = (config.clone(), constant.clone());
        (request.library, request.no_deadlock) = (modules.library.clone(), no_deadlock);
        Ok(Target { engine, request, protocol: None })
    }

    fn stem(&self) -> &str {
        module_stem(&self.spec).trim_end_matches(is_separator)
    }

    fn repair(&self, session: &Session, outcome: &mut Outcome) -> Fallible<(Verdict, Option<String>)> {
        let engine = Engine::start(self.flags.verify.options())?;
        let target = self.target(&engine)?;
        let name = if Path::new(self.stem()).file_name().is_some() {
            format!("{}.repair", self.stem())
        } else {
            format!("{}/repair", self.stem())
        };
        let folder = vacant_folder(self.out.as_deref(), &name)?;
        let Diagnosis { mut sources, topology, failure } = diagnose(&target)?;
        let Some(failure) = failure else { return Ok((Verdict::Holds, None)) };

        // This search goes further than the check did, and so may read more files.
        let recorder = engine.recorder(sources.original);
        let leeway =
            Leeway { fairness: self.allow_fairness, idling: self.allow_idling, dropped: self.may_drop.clone() };
        let host: Arc<dyn Host> = recorder.clone();
        let original = engine.run(|| Original::new(&target.request, &host, leeway.clone())).ok_or_else(|| {
            error(
                "cannot-repair",
                "the spec has no behaviour to repair",
                "name one in the configuration, with SPECIFICATION",
            )
        })?;
        if let Some(name) = self.may_drop.iter().find(|&name| original.droppable().all(|known| known != name)) {
            return Err(error("usage", format!("{name} is no action and no variable of the spec"), "check --may-drop"));
        }
        sources.original = recorder.layer.files();
        let files = engine.run(|| sources.bare())?;
        let first = if files == sources.original { None } else { target.check(engine.host(&files)) }.unwrap_or(failure);

        sources.copy(&sources.original, &folder.join("history/original"))?;
        outcome.folder = Some(shown(&folder));
        let protocol = topology.map(|topology| (topology, Workspace::open(&self.spec).description()));
        let mut patient =
            Patient { target: &target, sources: &sources, original, leeway, protocol, files, passed: None };
        let most = self.flags.attempts.into();
        let attempts = Loop { session, most, folder: folder.clone(), task: self.spec.clone(), first: Some(first) };
        let ending = attempts.run(&mut patient, &mut outcome.attempts)?;
        outcome.notes.extend(advice(outcome));
        if let Some((files, notes)) = patient.passed {
            let diff = sources.diff(&files);
            sources.copy(&files, &folder)?;
            write_file(&folder.join("repair.diff"), diff.as_bytes())?;
            (outcome.diff, outcome.notes) = (Some(diff), notes);
            if target.protocol.is_some() {
                outcome.notes.push("run `ravel protocol extract-states` and `prompts` on the repair".into());
            }
            if self.in_place {
                sources.replace(&files)?;
            }
        }
        Ok(ending)
    }
}

/// Checks the spec as it is. A mistake that keeps it from loading leaves nothing to hold a repair to.
fn diagnose(target: &Target) -> Fallible<Diagnosis> {
    let Target { engine, request, .. } = target;
    let recorder = engine.recorder(Files::new());
    let (verdict, reason, diagnostics, is_loaded, topology, failure) = match &target.protocol {
        Some(folder) => {
            let report = engine.verify(folder, recorder.clone());
            let (failure, is_loaded) =
                (Failure::of_protocol(&report), report.as_written.is_some() || report.by_call.is_some());
            (report.verdict, report.reason, report.diagnostics, is_loaded, report.topology, failure)
        }
        None => {
            let report = engine.check(request, recorder.clone());
            if report.scope.stale_translation {
                let message = "the stored translation differs from its algorithm";
                return Err(error("cannot-repair", message, "run `ravel pcal` first, or remove the algorithm"));
            } else if report.violation.as_ref().is_some_and(|it| it.kind == ravel_report::ViolationKind::Assumption) {
                let message = "an ASSUME is false, and a repair may change neither it nor the constants";
                return Err(error("cannot-repair", message, "`ravel check` says which"));
            }
            let (failure, is_loaded) = (Failure::of_check(&report), report.diagnostics.iter().all(is_about_evaluation));
            (report.verdict, report.reason, report.diagnostics, is_loaded, None, failure)
        }
    };
    if verdict == Verdict::Unknown || verdict == Verdict::Error && !is_loaded {
        let reason = reason.or_else(|| Some("a spec has to load before it can be repaired".into()));
        return Err(Box::new(Report { verdict, reason, diagnostics, ..Report::error("", "", None) }));
    }
    let folder: String = request.spec[..request.spec.rfind(is_separator).map_or(0, |at| at + 1)].into();
    let original = recorder.layer.files();
    let has_processes = |bytes: &Vec<u8>| processes::in_spec(&clean(bytes)).is_ok_and(|found| !found.is_empty());
    if topology.is_some() && failure.is_some() && !original.get(&request.spec).is_some_and(has_processes) {
        let message = "Protocol.tla has no processes in PlusCal's syntax with braces";
        return Err(error("cannot-repair", message, "repair it as a plain spec: give the path of Protocol.tla"));
    }
    if topology.is_some() && failure.is_some() && !original.contains_key(&format!("{folder}Protocol.cfg")) {
        return Err(error(
            "cannot-repair",
            "the workspace has no Protocol.cfg",
            "`ravel protocol scaffold` writes one",
        ));
    }
    Ok(Diagnosis { sources: Sources { folder, original }, topology, failure })
}

fn is_about_evaluation(diagnostic: &ravel_report::Diagnostic) -> bool {
    diagnostic.phase == ravel_report::Phase::Evaluation || diagnostic.severity == ravel_report::Severity::Warning
}

/// The flags that would have let an attempt go further.
fn advice(outcome: &Outcome) -> Vec<String> {
    let flags = [
        ("changed-fairness", "--allow-fairness accepts a repair that assumes other fairness"),
        ("hidden-deadlock", "--allow-idling accepts a step that changes nothing, as at the proper end of a run"),
        ("vacuous-repair", "--may-drop NAME accepts the loss of an action that only the fault made possible"),
    ];
    let came_up = |kind: &str| outcome.attempts.iter().any(|it| it.failure.as_ref().is_some_and(|it| it.kind == kind));
    flags.into_iter().filter(|(kind, _)| came_up(kind)).map(|(_, advice)| advice.into()).collect()
}
