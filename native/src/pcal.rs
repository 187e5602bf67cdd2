//! `ravel pcal`.

use ravel_report::command_line::{Exit, Output};
use ravel_report::{CheckRequest, Translation, Verdict};

use crate::check;

pub fn run(request: CheckRequest, flags: Vec<String>, output: Output) -> ! {
    check::supervise(request, output.clone(), move |request, host, ending| {
        match ravel_api::pcal(&request.spec, &flags, &*host) {
            Ok(translation) => ending.exit(&save(&translation, &output)),
            Err(report) => ending.finish(&report),
        }
    })
}

fn save(translation: &Translation, output: &Output) -> Exit {
    for file in &translation.files {
        if let Err(error) = ravel_machine::replace(file.path.as_ref(), &file.bytes) {
            let stderr = output.unwritable(&file.path, &error.kind().to_string());
            return Exit { stdout: String::new(), stderr, code: Verdict::Error.exit_code() };
        }
    }
    let paths: Vec<_> = translation.files.iter().map(|file| file.path.clone()).collect();
    output.translated(&paths, &translation.warnings)
}
