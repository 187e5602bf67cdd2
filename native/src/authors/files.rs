//! What `parse` and `lint` share: a list of files, and the diagnostics of each.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use clap::Args;
use ravel_api::path::is_module;
use ravel_api::{Host, INTERRUPTED};
use ravel_machine::console;
use ravel_report::command_line::{Colors, Findings, Form, Library, ReportFormat};
use ravel_report::{CheckRequest, Diagnostic};

use crate::check;

#[derive(Args)]
pub struct Flags {
    #[command(flatten)]
    modules: Library,

    /// Read the PlusCal algorithm, and not the translation that is stored beside it
    #[arg(long)]
    translate: bool,

    #[command(flatten)]
    pub form: Form<ReportFormat>,
}

/// The diagnostics of a file, and the JSON text of its syntax tree.
pub type Outcome = (Vec<Diagnostic>, Option<String>);

/// Puts the modules in each folder, at any depth, in the folder's place.
pub fn expand(paths: Vec<String>) -> Vec<String> {
    let modules = |path: String| {
        // `Spec` may stand for Spec.tla, and a folder without modules must not pass in silence.
        let found = if Path::new(&format!("{path}.tla")).exists() { Vec::new() } else { modules_in(Path::new(&path)) };
        if found.is_empty() { vec![path] } else { found }
    };
    paths.into_iter().flat_map(modules).collect()
}

/// Leaves out what is hidden, and follows no link to a folder.
fn modules_in(folder: &Path) -> Vec<String> {
    let (mut found, mut waiting) = (Vec::new(), vec![folder.to_path_buf()]);
    while let Some(folder) = waiting.pop() {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        for entry in entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")) {
            let path = entry.path();
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                waiting.push(path);
            } else if is_module(&path.to_string_lossy()) && path.is_file() {
                found.push(path.to_string_lossy().into_owned());
            }
        }
    }
    found.sort();
    found
}

impl Flags {
    /// Gives `work` a request for each file, and ends the process.
    pub fn run(
        self,
        files: Vec<String>,
        mut findings: Findings,
        colors: Colors,
        mut work: impl FnMut(CheckRequest, Arc<dyn Host>) -> Outcome + Send + 'static,
    ) -> ! {
        let output = self.form.format().output(colors);
        let mut request = CheckRequest::default();
        (request.library, request.translate, request.workers) = (self.modules.library, self.translate, Some(1));
        check::supervise(request, output.clone(), move |mut request, host, ending| {
            for file in files {
                if host.cancelled() {
                    ending.give_up(INTERRUPTED);
                }
                request.spec.clone_from(&file);
                let (diagnostics, tree) = work(request.clone(), host.clone());
                findings.add(file, diagnostics, tree);
            }
            ending.exit(&output.findings(&findings, console::stdout_columns()))
        })
    }
}
