//! The protocol while it is being written. Its spec is always a fresh scaffold with the model's processes put in.

use std::fs;
use std::path::Path;

use ravel_api::agents::{Protocol, scaffold};
use ravel_machine::console;
use ravel_report::Topology;
use ravel_workspace::{CHANNEL_BOUND, GUIDE, Workspace, write_file};
use serde::Deserialize;
use serde_json::Value;

use super::dialogue::{self, Answer};
use super::plan::{self, Brief, Plan};
use crate::attempts::{Failure, Subject};
use crate::processes::{self, Process};
use crate::sealed::{Engine, Files};
use crate::session::{Prompt, Session};
use crate::{Fallible, reply, rules, usage};

const SPEC: &str = "Protocol.tla";
const CONFIG: &str = "Protocol.cfg";

pub struct Draft<'a> {
    pub session: &'a Session,
    pub engine: &'a Engine,
    pub workspace: &'a Workspace,
    pub yes: bool,
    pub brief: Brief,
    pub plan: Plan,
    /// The model's latest version of each process.
    pub processes: Vec<Process>,
    /// The protocol that passed, and the notes on its verdict.
    pub passed: Option<(Protocol, Vec<String>)>,
}

#[derive(Deserialize)]
struct Checklist {
    items: Vec<Item>,
    #[serde(default)]
    missing: Vec<String>,
}

#[derive(Deserialize)]
struct Item {
    item: usize,
    met: bool,
    evidence: String,
}

/// A new ir.json that is valid, and what it adds.
struct Revision {
    ir: Value,
    topology: Topology,
    added: Vec<String>,
}

fn stubs(topology: &Topology) -> Vec<Process> {
    processes::in_spec(&scaffold(topology, CHANNEL_BOUND, 0).spec).unwrap_or_default()
}

impl Draft<'_> {
    fn spec(&self) -> String {
        let topology = &self.plan.topology;
        processes::splice(&scaffold(topology, CHANNEL_BOUND, 0).spec, &stubs(topology), &self.processes)
    }

    fn files(&self) -> Files {
        let config = scaffold(&self.plan.topology, CHANNEL_BOUND, 0).config;
        let files = [("ir.json", format!("{:#}\n", self.plan.ir)), (SPEC, self.spec()), (CONFIG, config)];
        files.into_iter().map(|(name, text)| (name.into(), text.into())).collect()
    }

    pub fn save(&self) -> Fallible<()> {
        write_file(&self.workspace.root.join("plan.md"), self.brief.record(&self.plan).as_bytes())?;
        self.files().iter().try_for_each(|(name, bytes)| write_file(&self.workspace.spec.join(name), bytes))
    }

    fn revision(&self, blocks: &[String]) -> Result<Option<Revision>, Failure> {
        let is_json =
            |block: &&String| block.trim_start().strip_prefix('{').is_some_and(|it| it.trim_start().starts_with('"'));
        let Some(block) = blocks.iter().rfind(is_json) else { return Ok(None) };
        let invalid = |problem: String| Failure::refusal("invalid-topology", &[problem]);
        let ir: Value = reply::json(block).map_err(invalid)?;
        let topology = plan::topology(&ir).map_err(invalid)?;
        let added = plan::revision(&self.plan.topology, &topology)
            .map_err(|lost| Failure::refusal("weakened-topology", &lost))?;
        Ok(Some(Revision { ir, topology, added }))
    }

    fn read(&self, blocks: &[String]) -> Result<(Option<Revision>, Vec<Process>), Failure> {
        let revision = self.revision(blocks)?;
        let topology = revision.as_ref().map_or(&self.plan.topology, |revision| &revision.topology);
        let new = processes::in_reply(blocks).map_err(|problem| Failure::refusal("unusable-reply", &[problem]))?;
        match &*rules::objections(topology, &stubs(topology), &new) {
            [] => Ok((revision, new)),
            objections => Err(Failure::refusal("broken-rule", objections)),
        }
    }

    /// The plan was approved with the old ir.json, so the new one needs approval too.
    fn revise(&mut self, Revision { ir, topology, added }: Revision) -> Fallible<Option<Failure>> {
        if !added.is_empty() {
            let change = format!("ir.json is revised to have {}.", added.join("; "));
            let question = format!("\n{change}\nGo ahead? Answer yes or no, or say what to do instead.");
            let refusal = match if self.yes { Answer::Yes } else { dialogue::approve(&question)? } {
                Answer::Yes => None,
                Answer::No => Some("the user does not want ir.json changed".into()),
                Answer::Other(wish) => Some(format!("the user turned the new ir.json down: {wish}")),
            };
            if let Some(refusal) = refusal {
                return Ok(Some(Failure::refusal("declined-topology", &[refusal])));
            }
            if self.yes { &mut self.brief.assumptions } else { &mut self.brief.answers }.push(change);
        }
        (self.plan.ir, self.plan.topology) = (ir, topology);
        Ok(None)
    }

    /// A pass says little if parts of the protocol are in no run.
    fn find_unused(&self) -> Option<Failure> {
        // Without the bound on channels, which could keep the search from a part that is used.
        let mut files = self.files();
        files.insert(CONFIG.into(), scaffold(&self.plan.topology, 0, 0).config.into());
        let found = usage::unused(self.engine, &self.engine.request(SPEC), &files, &self.plan.topology);
        let Some((unused, activity)) = found else {
            return Some(Failure::limit("the protocol's runs could not be listed"));
        };
        let mut unused: Vec<_> = unused.into_iter().map(|part| part.sentence).collect();
        let is_label =
            |name: &str| self.processes.iter().any(|it| it.tokens.windows(2).any(|pair| pair == [name, ":"]));
        let dead = activity.actions.iter().filter(|&(name, taken)| !taken && is_label(name));
        unused.extend(dead.map(|(name, _)| format!("no run gets past the label {name}")));
        match (&*unused, activity.complete) {
            ([], _) => None,
            (_, true) => Some(Failure::new("unfaithful", &unused)),
            (_, false) => Some(Failure::limit("the search for unused parts did not end")),
        }
    }

    /// The reviewer sees none of the attempts, and none of what their author said about them.
    fn review(&self, archive: &Path) -> Fallible<Option<Failure>> {
        console::print(&format!("the protocol holds; asking {} whether it meets the request", self.session.label()));
        let prompt = self.brief.add_to(Prompt::default()).text(&self.plan.text()).quote(SPEC, &self.spec());
        let wanted = &self.plan.checklist;
        let (checklist, reply) =
            self.session.ask_for("review", &prompt.text(include_str!("../prompts/review.md")), |reply| {
                let mut checklist: Checklist = reply::json(reply)?;
                checklist.items.sort_by_key(|item| item.item);
                match checklist.items.iter().map(|item| item.item).eq(1..=wanted.len()) {
                    true => Ok((checklist, reply.to_owned())),
                    false => Err(format!("`items` must have each number from 1 to {} once", wanted.len())),
                }
            })?;
        write_file(&archive.join("review.md"), reply.as_bytes())?;
        let unmet = || wanted.iter().zip(&checklist.items).filter(|(_, item)| !item.met);
        let missing = checklist.missing.iter().filter(|it| !it.trim().is_empty()).map(|it| format!("missing: {it}"));
        let reasons: Vec<_> = unmet().map(|(wanted, _)| format!("not met: {wanted}")).chain(missing).collect();
        let mut failure = Failure::new("unfaithful", &reasons);
        failure.details.extend(unmet().map(|(_, item)| format!("\nOn item {}: {}\n", item.item, item.evidence)));
        Ok((!reasons.is_empty()).then_some(failure))
    }
}

impl Subject for Draft<'_> {
    fn situation(&self) -> Prompt {
        let prompt = self.brief.add_to(Prompt::default().text(GUIDE)).text(&self.plan.text());
        prompt.quote("ir.json", &self.plan.ir.to_string()).quote("Protocol.tla, as it stands", &self.spec())
    }

    fn instructions(&self, is_mending: bool) -> String {
        let rules = include_str!("../prompts/processes.md");
        match is_mending {
            false => format!("# Your job: write the processes\n\nWrite every process, as the plan says. {rules}"),
            true => format!("# Your job: mend the processes\n\n{rules}\n{}", include_str!("../prompts/revision.md")),
        }
    }

    fn judge(&mut self, blocks: &[String], archive: &Path) -> Fallible<Option<Failure>> {
        let (revision, new) = match self.read(blocks) {
            Ok(read) => read,
            Err(refusal) => return Ok(Some(refusal)),
        };
        if let Some(refusal) = revision.map(|revision| self.revise(revision)).transpose()?.flatten() {
            return Ok(Some(refusal));
        }
        self.processes.retain(|old| new.iter().all(|new| new.name != old.name));
        self.processes.extend(new);
        self.save()?;
        self.files().iter().try_for_each(|(name, bytes)| write_file(&archive.join(name), bytes))?;

        let idle = usage::idle(&processes::in_spec(&self.spec()).unwrap_or_default());
        if !idle.is_empty() {
            return Ok(Some(Failure::new("unfaithful", &idle)));
        }
        let verified = self.workspace.verify(self.engine.options(), false);
        if let Ok(log) = fs::read(self.workspace.spec.join("tlc_output.log")) {
            write_file(&archive.join("tlc_output.log"), &log)?;
        }
        if let Some(failure) = Failure::of_protocol(&verified.report).or_else(|| self.find_unused()) {
            return Ok(Some(failure));
        }
        let failure = self.review(archive)?;
        self.passed = verified.protocol.filter(|_| failure.is_none()).map(|protocol| (protocol, verified.report.notes));
        Ok(failure)
    }
}
