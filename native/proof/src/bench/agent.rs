//! Gives one task to the agent, in a folder of its own.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, Instant};

use ravel_base::Host;
use ravel_launch::{Family, find};
use ravel_proofs::grade::{Mode, Submission, Task};
use serde::Serialize;
use tokio::process::Command;

use super::sandbox::Sandbox;
use crate::grade::folder::{self, Links};

const NAMES: [&str; 6] = ["task", "name", "dir", "prompt", "prompt_file", "ravel"];
const TICK: Duration = Duration::from_millis(50);

pub type Template = ravel_launch::Template<{ NAMES.len() }>;

pub fn template(text: &str) -> Result<Template, String> {
    Template::parse(text, NAMES, &|_| None)
}

pub struct Agent<'a> {
    pub template: &'a Template,
    pub seconds: f64,
    pub sandbox: &'a Sandbox,
    pub ravel: &'a Path,
    pub host: &'a dyn Host,
}

/// It has no part in the grade: what the agent left behind is graded, however it ended.
#[derive(Clone, Serialize)]
pub struct Attempt {
    pub ending: Ending,
    pub exit_code: Option<i32>,
    pub seconds: f64,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    Exited,
    TimedOut,
    Interrupted,
}

impl Agent<'_> {
    /// Its output goes to `log`. The submission is read once all its processes have ended.
    pub fn attempt(&self, task: &Task, log: &Path) -> Result<(Attempt, Submission), String> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(|error| format!("cannot watch the agent: {error}"))?;
        let unprepared = |error: io::Error| format!("cannot make the agent's folder: {}", error.kind());
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let home = builder.prefix("ravel-task-").tempdir().map_err(unprepared)?;
        let dir = fs::canonicalize(home.path()).map_err(unprepared)?.join("task");
        let (prompt, prompt_file) = (prompt(task, self.ravel, self.seconds), dir.with_file_name("prompt.md"));
        let mut fixed = lay_out(task, &dir).map_err(unprepared)?;
        fs::write(&prompt_file, &prompt).map_err(unprepared)?;
        fixed.push(prompt_file.clone());

        let (file, name) = (dir.join(&task.name), task.name.strip_suffix(".tla").unwrap_or(&task.name));
        let [file, folder, prompt_path, ravel] = [&*file, &dir, &prompt_file, self.ravel].map(Path::as_os_str);
        let mut words = self.template.fill([file, name.as_ref(), folder, prompt.as_ref(), prompt_path, ravel]);
        let program = words[0].to_string_lossy().into_owned();
        let lacking = || format!("cannot find {program}; the first word of --command is a program in PATH, or a path");
        words[0] = find(&program).ok_or_else(lacking)?.into();

        let attempt = runtime.block_on(async {
            let family = Family::new().map_err(unprepared)?;
            let temporary = fs::canonicalize(family.scratch()).map_err(unprepared)?;
            let words = self.sandbox.around(words, &[self.ravel], &[&dir, &temporary], &fixed);
            let attempt = self.watch(&family, &words, &dir, log).await;
            family.end().map_or(attempt, Err)
        })?;
        Ok((attempt, folder::whole(&dir, &task.name, Links::Refuse)))
    }

    async fn watch(&self, family: &Family, words: &[OsString], dir: &Path, log: &Path) -> Result<Attempt, String> {
        let log = || {
            let file = File::options().create(true).append(true).open(log);
            file.map_err(|error| format!("cannot write {}: {}", log.display(), error.kind()))
        };
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).current_dir(dir).env("PWD", dir).stdin(Stdio::null()).stdout(log()?).stderr(log()?);
        let (start, mut group) = (Instant::now(), family.spawn(command)?);
        let (ending, exit_code) = loop {
            match tokio::time::timeout(TICK, group.child.wait()).await {
                Ok(status) => break (Ending::Exited, status.ok().and_then(|status| status.code())),
                Err(_) if self.host.cancelled() => break (Ending::Interrupted, None),
                Err(_) if start.elapsed().as_secs_f64() >= self.seconds => break (Ending::TimedOut, None),
                Err(_) => {}
            }
        };
        let seconds = start.elapsed().as_secs_f64();
        group.stop().await;
        Ok(Attempt { ending, exit_code, seconds })
    }
}

/// Gives the paths of the context.
fn lay_out(task: &Task, dir: &Path) -> io::Result<Vec<PathBuf>> {
    fs::create_dir_all(dir.join("scratch"))?;
    fs::write(dir.join(&task.name), &task.text)?;
    let mut paths = Vec::new();
    for (name, bytes) in &task.context {
        let path = dir.join(name);
        fs::write(&path, bytes)?;
        let mut permissions = fs::metadata(&path)?.permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&path, permissions)?;
        paths.push(path);
    }
    Ok(paths)
}

fn prompt(task: &Task, ravel: &Path, seconds: f64) -> String {
    let regions = match task.mode {
        Mode::FromScratch => include_str!("prompts/from-scratch.md"),
        Mode::Completion => include_str!("prompts/completion.md"),
    };
    format!(
        include_str!("prompts/task.md"),
        task = task.name,
        regions = regions,
        ravel = ravel.display(),
        seconds = seconds
    )
}
