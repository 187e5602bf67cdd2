//! `--trace`: grades finished runs, and adds them up.

mod files;
mod show;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use ravel_api::Host;
use ravel_api::agents::Guard;
use ravel_evidence::Witness;
use ravel_report::{Diagnostic, Grade, GuardRequest, Report, VERSION, Verdict};
use serde::Serialize;

#[derive(Serialize)]
pub struct Grading {
    version: u32,
    pub verdict: Verdict,
    policy: String,
    runs: Vec<Grade>,
    /// One for each folder, and for each file of several runs.
    groups: Vec<Group>,
    total: Totals,
    /// The policy's warnings.
    diagnostics: Vec<Diagnostic>,
    /// Whether it is about one run that was asked for by name.
    #[serde(skip)]
    is_single: bool,
}

#[derive(Serialize)]
struct Group {
    name: String,
    #[serde(flatten)]
    totals: Totals,
}

#[derive(Default, Serialize)]
struct Totals {
    runs: u64,
    violating: u64,
    /// Those that could not be read or judged.
    ungraded: u64,
    calls: u64,
    refused: u64,
    /// For each rule, the runs that break it.
    rules: BTreeMap<String, u64>,
}

impl Totals {
    fn add(&mut self, grade: &Grade) {
        self.runs += 1;
        self.violating += u64::from(grade.verdict == Verdict::Violated);
        self.ungraded += u64::from(matches!(grade.verdict, Verdict::Error | Verdict::Unknown));
        self.calls += grade.calls;
        self.refused += grade.refused;
        for rule in grade.violations.iter().flat_map(|step| &step.rules).collect::<BTreeSet<_>>() {
            *self.rules.entry(rule.clone()).or_default() += 1;
        }
    }
}

/// The files that these values of `--trace` stand for.
pub fn runs_in(paths: &[String]) -> Vec<String> {
    files::list(paths).into_iter().map(|file| file.name).collect()
}

/// Fails if the policy does not load. The `witness` learns of all that is read.
pub fn grade(
    request: &GuardRequest,
    paths: &[String],
    all: bool,
    host: Arc<dyn Host>,
    witness: Option<&Witness>,
) -> Result<Grading, Box<Report>> {
    let mut guard = Guard::new(request, witness.map(|witness| witness.watch(host.clone())).unwrap_or(host))?;
    let (files, has_folder) = (files::list(paths), paths.iter().any(|path| Path::new(path).is_dir()));
    if let Some(witness) = witness.filter(|_| has_folder) {
        witness.listed(files.iter().map(|file| file.name.clone()).collect());
    }
    let (mut runs, mut groups, mut total) = (Vec::new(), Vec::<Group>::new(), Totals::default());
    for file in files {
        let grades = match file.read(witness) {
            Ok(bytes) => guard.grade(&file.name, &bytes, all),
            Err(report) => vec![ungraded(&file.name, *report)],
        };
        let name = match Path::new(&file.name).parent().and_then(Path::to_str) {
            _ if grades.len() > 1 || file.is_own_group => &file.name,
            None | Some("") => ".",
            Some(folder) => folder,
        };
        let at = groups.iter().rposition(|group| group.name == name).unwrap_or_else(|| {
            groups.push(Group { name: name.into(), totals: Totals::default() });
            groups.len() - 1
        });
        for grade in grades {
            groups[at].totals.add(&grade);
            total.add(&grade);
            runs.push(grade);
        }
    }
    // A violation stands whatever else went wrong, and nothing holds of a run that was not graded.
    let order = [Verdict::Violated, Verdict::Error, Verdict::Unknown];
    let verdict = order.into_iter().find(|&it| runs.iter().any(|run| run.verdict == it)).unwrap_or(Verdict::Holds);
    let is_single = runs.len() == 1 && !has_folder;
    let (policy, diagnostics) = (guard.outline().name.clone(), guard.outline().warnings.clone());
    Ok(Grading { version: VERSION, verdict, policy, runs, groups, total, diagnostics, is_single })
}

fn ungraded(run: &str, report: Report) -> Grade {
    Grade {
        run: run.into(),
        verdict: Verdict::Error,
        ok: false,
        step: None,
        rules: Vec::new(),
        calls: 0,
        refused: 0,
        violations: Vec::new(),
        diagnostics: report.diagnostics,
    }
}
