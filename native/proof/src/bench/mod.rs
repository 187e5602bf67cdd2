//! `ravel proof bench`: gives tasks to an agent, one at a time, and grades what it leaves behind.

mod agent;
mod sandbox;
mod sheet;
mod tasks;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use ravel_base::Host;
use ravel_machine::console;
use ravel_proofs::grade::Grade;
use ravel_report::command_line::{Colors, Exit, seconds};
use ravel_report::text::escape_lines;

use crate::grade::{Flags, Grader, Original};
use agent::{Agent, Ending, Template};
use sandbox::Sandbox;
use sheet::{Row, Sheet};
use tasks::Listed;

const SCORES: &str = "scores.json";
const INTERRUPTED: &str = "the bench was interrupted";

const EXIT_CODES: &str = "\
Exit codes:
  0  every task passes
  1  one does not
  2  the command line is at fault
  3  one could not be run or graded, or there is no task";

#[derive(Args)]
#[command(after_help = EXIT_CODES)]
pub struct Bench {
    /// Tasks, or folders of them
    #[arg(required = true, value_hint = ValueHint::AnyPath)]
    tasks: Vec<PathBuf>,

    /// What starts the agent. No shell reads it. In each word, {task}, {name}, {dir}, {prompt}, {prompt_file} and
    /// {ravel} are filled in
    #[arg(long, value_name = "TEMPLATE", value_parser = command, required_unless_present = "list")]
    command: Option<(String, Template)>,

    /// Stop the agent after this long on one task
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "28800")]
    agent_timeout: f64,

    /// The folder for the scores, the logs and the submissions [default: a new one, proof-bench-N]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Take only the tasks whose path has this text in it (repeatable)
    #[arg(long, value_name = "TEXT")]
    only: Vec<String>,

    /// Load and list the tasks, and run nothing
    #[arg(long)]
    list: bool,

    #[command(flatten)]
    flags: Flags,

    #[command(flatten)]
    confinement: sandbox::Flags,
}

fn command(text: &str) -> Result<(String, Template), String> {
    Ok((text.into(), agent::template(text)?))
}

impl Bench {
    pub fn run(self, colors: Colors) -> Exit {
        let (mut sheet, mut out) = (Sheet::new(&[]), None);
        let ran = self.flags.with_grader(|grader| {
            let tasks = tasks::load(&mut grader.shelf()?, &self.tasks, &self.only)?;
            sheet = Sheet::new(&tasks);
            match self.command.as_ref().filter(|_| !self.list) {
                Some(command) => Ok(self.perform(command, &grader, &tasks, &mut sheet, &mut out)?),
                None => Ok(()),
            }
        });
        sheet.reason = ran.err().map(|why| why.reason);
        if let Some(Err(reason)) = out.as_deref().map(|out| sheet.save(out)) {
            sheet.reason.get_or_insert(reason);
        }
        let text =
            |_| if self.list && sheet.reason.is_none() { sheet.listing() } else { sheet.summary(out.as_deref()) };
        self.flags.form.output(colors).answer(&sheet, sheet.exit_code(), None, text)
    }

    /// Sets `made` once there is a folder for the scores.
    fn perform(
        &self,
        (command, template): &(String, Template),
        grader: &Grader,
        tasks: &[Listed],
        sheet: &mut Sheet,
        made: &mut Option<PathBuf>,
    ) -> Result<(), String> {
        grader.lacks_prover().map_or(Ok(()), Err)?;
        let ravel = std::env::current_exe().map_err(|error| format!("cannot find Ravel's own program: {error}"))?;
        let out = self.new_folder()?;
        let originals = || tasks.iter().filter_map(|it| it.original.as_ref().ok());
        let files = originals().flat_map(|it| it.task.paths.iter().filter_map(|path| fs::canonicalize(path).ok()));
        let files: BTreeSet<_> = files.chain(originals().map(|it| it.path.clone())).collect();
        let folders =
            self.tasks.iter().filter(|path| path.is_dir()).chain(originals().filter_map(|it| it.root.as_ref()));
        let folders = folders.chain([&out]).cloned().collect();
        let sandbox =
            Sandbox::new(&self.confinement, files, folders, &ravel).inspect_err(|_| drop(fs::remove_dir(&out)))?;

        (sheet.command, sheet.agent_timeout) = (Some(command.clone()), Some(self.agent_timeout));
        sheet.confinement = Some(sandbox.confinement.clone());
        self.say(&escape_lines(&(sandbox.confinement.text() + "\n")));
        let out = made.insert(out);
        sheet.save(out)?;
        let agent =
            Agent { template, seconds: self.agent_timeout, sandbox: &sandbox, ravel: &ravel, host: &*grader.host };
        for (index, listed) in tasks.iter().enumerate() {
            let row = &mut sheet.tasks[index];
            if let Ok(original) = &listed.original {
                let name = format!("{:03}-{}", index + 1, original.task.name.trim_end_matches(".tla"));
                settle(row, original, grader, &agent, out, name)?;
            }
            self.say(&row.line());
            sheet.save(out)?;
        }
        Ok(())
    }

    /// Earlier results are never overwritten.
    fn new_folder(&self) -> Result<PathBuf, String> {
        let unused = || (1..).map(|number| PathBuf::from(format!("proof-bench-{number}"))).find(|it| !it.exists());
        let out = self.out.clone().or_else(unused).unwrap_or_default();
        if fs::read_dir(&out).is_ok_and(|mut entries| entries.next().is_some()) {
            return Err(format!("{} is not empty; give --out a new folder", out.display()));
        }
        fs::create_dir_all(&out).map_err(|error| format!("cannot write {}: {}", out.display(), error.kind()))?;
        Ok(out)
    }

    /// Standard output is for the one object, if JSON was asked for.
    fn say(&self, text: &str) {
        match self.flags.form.is_json() {
            true => console::write_stderr(text),
            false => console::write(text),
        }
    }
}

/// A goal that is known to be false is not worth an agent's hours.
fn settle(
    row: &mut Row,
    original: &Original,
    grader: &Grader,
    agent: &Agent,
    out: &Path,
    name: String,
) -> Result<(), String> {
    let go_on = || if grader.host.cancelled() { Err(INTERRUPTED) } else { Ok(()) };
    let (search, mut grade) = (grader.search(original), Grade::of(&original.task));
    go_on()?;
    if search.disproof.is_none() {
        let folder = out.join(row.folder.insert(name));
        let unwritable = |error: std::io::Error| format!("cannot write in {}: {}", folder.display(), error.kind());
        fs::create_dir_all(&folder).map_err(unwritable)?;
        let (attempt, submission) = agent.attempt(&original.task, &folder.join("agent.log"))?;
        if let Some(text) = &submission.text {
            fs::write(folder.join(&original.task.name), text).map_err(unwritable)?;
        }
        if row.agent.insert(attempt).ending != Ending::Interrupted {
            grade = grader.grade(original, &submission);
        }
        go_on()?;
    }
    grade.add(search);
    row.grade = Some(grade);
    Ok(())
}
