//! A spec under repair. A reply is taken up only if it claims what the original did, and passes only if it also does
//! what the original did.

use std::path::Path;
use std::sync::Arc;

use ravel_api::Host;
use ravel_api::repair::{Leeway, Original, Review, clean};
use ravel_report::{CheckRequest, Topology};
use ravel_workspace::GUIDE;

use super::sources::{Sources, is_quoted};
use crate::attempts::{Failure, Subject};
use crate::sealed::{Engine, Files};
use crate::session::Prompt;
use crate::{Fallible, processes, rules, usage};

/// What is checked, and how.
pub struct Target<'a> {
    pub engine: &'a Engine,
    pub request: CheckRequest,
    /// For a protocol, the folder of its spec.
    pub protocol: Option<String>,
}

impl Target<'_> {
    pub fn check(&self, host: Arc<dyn Host>) -> Option<Failure> {
        match &self.protocol {
            Some(folder) => Failure::of_protocol(&self.engine.verify(folder, host)),
            None => Failure::of_check(&self.engine.check(&self.request, host)),
        }
    }
}

pub struct Patient<'a> {
    pub target: &'a Target<'a>,
    pub sources: &'a Sources,
    pub original: Original,
    pub leeway: Leeway,
    /// For a protocol, its topology and what it is for.
    pub protocol: Option<(Topology, String)>,
    /// As they stand, without translations.
    pub files: Files,
    /// The files to save, and the notes on them.
    pub passed: Option<(Files, Vec<String>)>,
}

fn refusal(review: &Review) -> Option<Failure> {
    let reasons: Vec<_> = review.objections.iter().map(|objection| &objection.message).collect();
    match review.objections.first()?.code {
        "unconfirmed-repair" => Some(Failure { is_refusal: true, ..Failure::limit(reasons[0]) }),
        code => Some(Failure::refusal(code, &reasons)),
    }
}

impl Patient<'_> {
    fn with_processes(&self, topology: &Topology, blocks: &[String]) -> Result<Files, Failure> {
        let unusable = |problem| Failure::refusal("unusable-reply", &[problem]);
        let path = &self.target.request.spec;
        let spec = clean(&self.files[path]);
        let new = processes::in_reply(blocks).map_err(unusable)?;
        let users = processes::in_spec(&clean(&self.sources.original[path])).map_err(unusable)?;
        let objections = rules::objections(topology, &users, &new);
        if !objections.is_empty() {
            return Err(Failure::refusal("broken-rule", &objections));
        }
        let pairs = new.iter().filter_map(|new| Some((users.iter().find(|old| old.name == new.name)?, new)));
        let unguarded = pairs.flat_map(|(old, new)| usage::unguarded(old, new));
        let lost = unguarded.filter(|(resource, _)| !self.leeway.dropped.iter().any(|name| name == resource));
        let lost: Vec<_> = lost.map(|(_, sentence)| sentence).collect();
        if !lost.is_empty() {
            return Err(Failure::refusal("vacuous-repair", &lost));
        }
        let mut files = self.files.clone();
        files
            .insert(path.clone(), processes::splice(&spec, &processes::in_spec(&spec).map_err(unusable)?, &new).into());
        Ok(files)
    }

    fn read(&self, blocks: &[String]) -> Result<Files, Failure> {
        match &self.protocol {
            Some((topology, _)) => self.with_processes(topology, blocks),
            None => {
                self.sources.with_modules(&self.files, blocks).map_err(|it| Failure::refusal("unusable-reply", &[it]))
            }
        }
    }

    /// A protocol has to go on sending each label that it sent.
    fn find_lost_use(&self, files: &Files) -> Option<Failure> {
        let (Target { engine, request, .. }, (topology, _)) = (self.target, self.protocol.as_ref()?);
        let mut bounded = request.clone();
        bounded.max_states = Some(ravel_api::repair::SURVEYED_STATES);
        let before = usage::unused(engine, &bounded, &self.sources.original, topology);
        let Some(((before, _), (mut lost, after))) = before.zip(usage::unused(engine, request, files, topology)) else {
            return Some(Failure::limit("the protocol's runs could not be listed"));
        };
        lost.retain(|part| !before.contains(part) && !self.leeway.dropped.contains(&part.variable));
        let lost: Vec<_> = lost.into_iter().map(|part| part.sentence).collect();
        match (&*lost, after.complete) {
            ([], _) => None,
            (_, true) => Some(Failure::refusal("vacuous-repair", &lost)),
            (_, false) => Some(Failure::limit("the search for unused parts did not end")),
        }
    }

    /// For files that hold. From here on, the very bytes that will be saved are checked.
    fn confirm(&mut self, files: &Files) -> Fallible<Option<Failure>> {
        let (engine, finished) = (self.target.engine, self.sources.finished(files)?);
        let (host, original) = (engine.host(&finished), &self.original);
        if let Some(failure) = (finished != *files).then(|| self.target.check(host.clone())).flatten() {
            return Ok(Some(Failure { is_refusal: true, ..failure }));
        }
        let review = engine.run(|| original.review(&host));
        let failure = refusal(&review).or_else(|| self.find_lost_use(&finished));
        self.passed = failure.is_none().then_some((finished, review.notes));
        Ok(failure)
    }
}

impl Subject for Patient<'_> {
    fn situation(&self) -> Prompt {
        let mut prompt = Prompt::default();
        if let Some((_, description)) = &self.protocol {
            prompt = prompt.text(GUIDE).section("What the protocol is for", description);
        }
        for (path, bytes) in self.files.iter().filter(|(path, _)| is_quoted(path)) {
            let remark = if self.sources.is_editable(path) { "as it stands" } else { "which cannot be changed" };
            prompt = prompt.quote(&format!("{}, {remark}", self.sources.relative(path).unwrap_or(path)), &clean(bytes));
        }
        prompt
    }

    fn instructions(&self, _is_mending: bool) -> String {
        let Leeway { fairness, idling, dropped } = &self.leeway;
        let mut text = include_str!("../prompts/repair.md").to_owned();
        text.extend(
            (!dropped.is_empty()).then(|| format!("- Only these may fall out of use: {}.\n", dropped.join(", "))),
        );
        text += if *fairness { "- You may add fairness.\n" } else { "- Fairness stays as it is.\n" };
        text.extend((!idling).then_some("- A step that changes nothing does not mend a deadlock.\n"));
        let form = if self.protocol.is_some() {
            include_str!("../prompts/processes.md")
        } else {
            include_str!("../prompts/modules.md")
        };
        format!("{text}\n{form}")
    }

    fn judge(&mut self, blocks: &[String], archive: &Path) -> Fallible<Option<Failure>> {
        let engine = self.target.engine;
        let files = match engine.run(|| self.read(blocks)) {
            Ok(files) => files,
            Err(refusal) => return Ok(Some(refusal)),
        };
        self.sources.copy(&files, archive)?;
        let (host, original) = (engine.host(&files), &self.original);
        let review = engine.run(|| original.compare(&host));
        if let Some(refusal) = review.as_ref().and_then(refusal) {
            return Ok(Some(refusal));
        }
        match self.target.check(host) {
            // What does not load has not been compared, so nothing may be built on it.
            Some(failure) if review.is_none() => Ok(Some(Failure { is_refusal: true, ..failure })),
            Some(failure) => {
                self.files = files;
                Ok(Some(failure))
            }
            None => self.confirm(&files),
        }
    }
}
