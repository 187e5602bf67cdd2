//! Has tlapm decide the leaves. Which leaves there are, which are omitted and what cites what is still the kernel's word.

mod toolbox;

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use ravel_base::{FileId, Sources, Span};
use ravel_proofs::report::{self, Judgement, Report, Status, assemble};
use ravel_tla_proof::{LeafKind, Method, Outcome, Standing, StatementKind};

use crate::job::Job;
use crate::limit::Limit;
use crate::written::{self, holds};
use crate::{Options, process, solver};

const INSTALL: &str = "install the TLA+ Proof System, or leave out --tlapm to prove with z3";

pub fn check(job: &Job, program: &str, options: &Options, limit: Limit, progress: &dyn Fn(&str)) -> Report {
    let (leaves, statements) = (job.checker.leaves(), &job.checker.logic.development.proofs.statements);
    let version = solver::version_line(program).map_err(|why| format!("`{program}` {why}; {INSTALL}"));
    let mut obstacle = version.clone().err();
    // It checks only the file that it is given, and not the lemmas that this cites from others.
    let selected =
        leaves.iter().zip(&job.selected).filter(|(leaf, selected)| **selected && !leaf.obligations.is_empty());
    let files: BTreeSet<_> = selected.map(|(leaf, _)| leaf.span.file).collect();
    let mut decided = BTreeMap::new();
    for file in files.into_iter().filter(|&file| version.is_ok() && !job.sources[file].built_in) {
        progress("proving with tlapm");
        match run(job.sources, file, program, options, limit) {
            Ok(obligations) => decided.extend(attribute(job, file, &obligations)),
            Err(reason) => obstacle = obstacle.or(Some(reason)),
        }
    }

    let outcome = |at: usize| match (leaves[at].kind, decided.get(&leaves[at].span)) {
        (LeafKind::Omitted | LeafKind::Missing, _) => Outcome::Omitted,
        (LeafKind::Malformed(reason), None) => Outcome::Failed(reason.into()),
        _ if matches!(statements[leaves[at].statement].kind, StatementKind::Assumption(_)) => {
            Outcome::Undecided("tlapm is not asked about the assumptions of an instance".into())
        }
        (_, Some(outcome)) => outcome.clone(),
        (_, None) => Outcome::Undecided(obstacle.clone().unwrap_or_else(|| "tlapm made no obligation of it".into())),
    };
    let judgements: Vec<_> = (0..leaves.len()).map(|at| Judgement::new(outcome(at), job.selected[at])).collect();
    let open = leaves.iter().zip(&judgements).filter(|(_, it)| !it.outcome.is_proved() || !it.selected);
    let open: BTreeSet<_> = open.map(|(leaf, _)| leaf.statement).collect();
    // The checker has decided nothing, so each standing starts with all that its statement needs.
    let standing = |(index, mut standing): (&usize, Standing)| {
        standing.unproved.retain(|it| open.contains(it));
        let own = if open.contains(index) { Outcome::Undecided(String::new()) } else { Outcome::Proved(Method::Smt) };
        Standing { own, ..standing }
    };
    let standings: Vec<_> = job.checker.wanted().iter().zip(job.checker.standings()).map(standing).collect();

    let mut report = assemble(job.sources, &job.checker, judgements, &standings, obstacle);
    report
        .leaves
        .iter_mut()
        .filter(|it| it.status == Status::Proved)
        .for_each(|it| it.method = Some(report::Method::Tlapm));
    if let Ok(version) = version {
        (report.engine, report.engine_version) = ("tlapm".into(), Some(version));
    }
    report
}

/// It runs on copies in a new folder, where it finds no fingerprints that came with the spec, and leaves none.
fn run(
    sources: &Sources,
    file: FileId,
    program: &str,
    options: &Options,
    limit: Limit,
) -> Result<Vec<toolbox::Obligation>, String> {
    let start = || -> io::Result<_> {
        let folder = tempfile::tempdir()?;
        for source in sources.iter().filter(|source| !source.built_in) {
            let copy = folder.path().join(name(&source.path));
            if !copy.exists() {
                fs::write(copy, &source.text)?;
            }
        }
        let program =
            if program.contains(['/', '\\']) { std::path::absolute(program)? } else { PathBuf::from(program) };
        let mut command = Command::new(program);
        command.current_dir(&folder).env_remove("TLAPM_CACHE_DIR").args(["--toolbox", "0", "0"]);
        command.args(options.workers.iter().flat_map(|workers| ["--threads".into(), workers.to_string()]));
        command.arg(Path::new(".").join(name(&sources[file].path)));
        process::run(&mut command, "", f64::INFINITY, &|| limit.reached().is_some())
    };
    let finished = start().map_err(|error| format!("tlapm cannot be run: {}", error.kind()))?;
    let failed = |why: String| limit.reached().unwrap_or_else(|| format!("tlapm failed: {why}"));
    let obligations = toolbox::read(&finished.stderr).map_err(failed)?;
    if finished.code == Some(0) { Ok(obligations) } else { Err(failed(toolbox::complaint(&finished.stderr))) }
}

fn name(path: &str) -> &OsStr {
    Path::new(path).file_name().unwrap_or_default()
}

/// The outcome of each leaf of the file, by its span: the worst of the obligations between it and the next.
fn attribute(job: &Job, file: FileId, obligations: &[toolbox::Obligation]) -> BTreeMap<Span, Outcome> {
    let statements = &job.checker.logic.development.proofs.statements;
    let mut units: Vec<_> = written::theorems(job.sources, file).iter().map(|it| it.whole).collect();
    units.extend(statements.iter().filter(|it| matches!(it.kind, StatementKind::Use(_))).map(|it| it.span));
    let leaves = job.checker.leaves().iter().filter(|leaf| leaf.span.file == file);
    let spans: BTreeSet<_> = leaves.clone().map(|leaf| leaf.span).collect();
    let text = &job.sources[file].text;
    let starts: Vec<_> = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at as u32 + 1)).collect();

    // What a USE or a WITNESS takes for granted may need no obligation.
    let sides = leaves.filter(|leaf| leaf.kind == LeafKind::Side);
    let mut outcomes: BTreeMap<_, _> = sides.map(|leaf| (leaf.span, Outcome::Proved(Method::Trivial))).collect();
    for toolbox::Obligation { line, column, outcome } in obligations {
        let start = starts
            .get((*line as usize).wrapping_sub(1))
            .map_or(u32::MAX, |start| start.saturating_add(column.saturating_sub(1)));
        let place = Span { file, start, end: start };
        let blamed: Vec<_> = match units.iter().find(|&&unit| holds(unit, place)) {
            Some(&unit) => {
                let mut inside = spans.iter().filter(|&&span| holds(unit, span));
                let before = inside.clone().rfind(|span| span.start <= start);
                before.or_else(|| inside.next().filter(|_| !outcome.is_proved())).into_iter().collect()
            }
            // Anything might rest on it.
            None => spans.iter().filter(|_| !outcome.is_proved()).collect(),
        };
        for span in blamed {
            let worst = outcomes.entry(*span).or_insert_with(|| outcome.clone());
            *worst = outcome.clone().max(worst.clone());
        }
    }
    outcomes
}
