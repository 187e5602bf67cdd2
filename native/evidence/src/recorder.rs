//! One run that is to be recorded: from the look at the ledger before it, to the entry after it.

use std::collections::BTreeSet;
use std::path::Path;

use ravel_api::{Premises, premises};
use ravel_ledger_store::{Failure, Store};
use ravel_report::command_line::{Exit, Output};
use ravel_report::text::{self, Terminal};
use ravel_report::{CheckRequest, DesignFormat, Report, is_net};

use crate::enter::{Evidence, enter};
use crate::input::{Content, Input};
use crate::{Answer, Entered, Home, Job, Witness, premise};

pub struct Recorder {
    store: Store,
    home: Home,
    /// With this process's paths.
    asked: Job,
    /// With the ledger's.
    job: Job,
    /// Whether the run is for a pending entry.
    is_repeat: bool,
    pub witness: Witness,
}

impl Recorder {
    /// Fails if the ledger cannot be read or written. `outputs` are the other files that the command writes.
    pub fn open(ledger: &str, job: Job, outputs: &[&str]) -> Result<Recorder, Failure> {
        let (path, store) = (Path::new(ledger), Store::new(ledger));
        let folder = path.parent().map_or(Ok(()), std::fs::create_dir_all);
        let home = folder.and_then(|()| Home::of(path)).map_err(|error| {
            Report::error("unwritable-file", format!("cannot write {ledger}: {}", error.kind()), None)
        })?;
        let real = |path: &str| {
            let found = home.find(&home.store(path));
            found.canonicalize().unwrap_or(found)
        };
        let own = real(ledger);
        let is_graded = |trace: &String| own.starts_with(real(trace));
        let mut others = job.sources().chain(&job.out).map(String::as_str).chain(outputs.iter().copied());
        if others.any(|other| real(other) == own) || job.trace.iter().any(is_graded) {
            let message = format!("the command also reads or writes {ledger}, so that cannot be its ledger");
            return Err(Report::error("usage", message, Some("keep the ledger in a file of its own".into())).into());
        }
        // Taking the lock shows that the file can be replaced.
        store.transact(|_| Ok(()))?;
        let stored = job.clone().stored(&home);
        Ok(Recorder { job: stored, is_repeat: false, ..Recorder::repeating(&store, &home, job.clone()) })
    }

    /// For the job of a pending entry. The current folder has to be the ledger's.
    pub fn repeating(store: &Store, home: &Home, job: Job) -> Recorder {
        let witness = Witness::new(job.check_request().config);
        Recorder { store: store.clone(), home: home.clone(), asked: job.clone(), job, is_repeat: true, witness }
    }

    /// This loads the spec again, from the bytes that the run read, and so needs as large a stack.
    pub fn enter(&self, answer: &Answer) -> Result<Entered, Failure> {
        let seen = std::mem::take(&mut *self.witness.seen());
        let is_stream = |path: &str| std::fs::metadata(path).is_ok_and(|it| !it.is_file() && !it.is_dir());
        if let Some((path, _)) = seen.files.iter().find(|it| matches!(it.1, Content::Read { .. }) && is_stream(&it.0)) {
            return Ok(Entered::Refused(format!("{path} is no regular file, so it cannot be read again")));
        }
        let request = self.asked.check_request();
        let spec = is_spec(&request).then(|| premises(&request, &seen.sources)).flatten().unwrap_or_default();
        let store = |path: &str| self.store_read(path, &spec);

        let mut inputs = BTreeSet::from([Input::ravel()]);
        inputs.extend(seen.files.into_iter().map(|(path, content)| Input::File { path: store(&path), content }));
        inputs.extend(seen.runs.map(|files| Input::runs(&self.job.trace, &files, &self.home)));
        inputs.extend(seen.environment.then(|| Input::environment(&spec.strings)));
        let premises = premise::all(&self.job, &spec, answer, store);
        let evidence = Evidence { job: &self.job, answer, inputs, premises, is_repeat: self.is_repeat };
        self.store.transact(|ledger| enter(ledger, evidence))
    }

    /// Records the verdict, and says so on standard error. The rest of `exit` stays as it is, whatever happens.
    pub fn conclude(&self, answer: &Answer, output: &Output, mut exit: Exit) -> Exit {
        let ledger = self.store.path().display();
        let words = match self.enter(answer) {
            Ok(Entered::Added { id, withdrawn }) if withdrawn.is_empty() => format!("recorded as {id} in {ledger}"),
            Ok(Entered::Added { id, withdrawn }) => {
                format!("recorded as {id} in {ledger}, which supersedes {}", withdrawn.join(", "))
            }
            Ok(Entered::Known(id)) => format!("already recorded as {id} in {ledger}"),
            Ok(Entered::Refused(why)) => format!("warning: not recorded in {ledger}: {why}"),
            Err(report) => {
                let why = text::outcome(&report, Terminal { color: false, columns: None });
                format!("warning: not recorded in {ledger}\n{}", why.trim_end())
            }
        };
        exit.stderr += &output.recorded(&words);
        exit
    }

    /// A whole path that comes from the command line moves with the checkout. One that the spec spells out does not.
    fn store_read(&self, path: &str, spec: &Premises) -> String {
        let whole = Path::new(path);
        let folder = Path::new(&self.asked.file).parent();
        let mut given = self.asked.sources().map(Path::new).chain(folder).filter(|it| it.is_absolute());
        let moves = whole.is_relative()
            || given.any(|start| whole.starts_with(start)) && !spec.strings.iter().any(|text| text == path);
        if moves { self.home.store(path) } else { path.into() }
    }
}

fn is_spec(request: &CheckRequest) -> bool {
    !is_net(&request.spec) && DesignFormat::of(&request.spec).is_none()
}
