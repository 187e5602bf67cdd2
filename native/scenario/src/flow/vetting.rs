//! What the types of a flow cannot say: that its names exist, and that its keys go together.

use ravel_ledger::Check;

use super::{Adapter, Flow, Mode, Name, OUTPUTS, Stage};
use crate::failure::{Fallible, Source};
use crate::folder::Folder;
use crate::organs::MOCK;

impl Flow {
    pub fn vet(&self, source: &Source, folder: &Folder) -> Fallible<()> {
        let refuse = |name: &Name, what: &str, hint: &str| {
            Err(source.mistake(name.span(), format!("`{}` {what}", name.get_ref()), hint))
        };
        if self.stages.is_empty() {
            return Err(source.mistake(0..0, "the flow has no stage", "add one, such as [stages.analysis]"));
        }
        for organ in self.organs.values() {
            match (organ.adapter, &organ.command) {
                (Adapter::Cli, Some(name)) if !matches!(&**name.get_ref(), "claude" | "claude-code" | "codex") => {
                    let hint = "`cli` runs claude or codex; `adapter = \"command\"` runs any command line";
                    return refuse(name, "is an unsupported value of `command`", hint);
                }
                (Adapter::Cli | Adapter::Command | Adapter::Mock, _) | (_, None) => {}
                (_, Some(name)) => return refuse(name, "would not be run", "`command` is for `cli` and `command`"),
            }
        }
        let mut named = self.long_run.cycle_stages.iter().chain(self.artifacts.values().map(|it| &it.from_stage));
        if let Some(name) = named.find(|name| !self.has_stage(name.get_ref())) {
            return refuse(name, "is no stage of this flow", "check its spelling");
        }
        for (id, stage) in &self.stages {
            if let Some(conflict) = self.conflict(stage) {
                return refuse(id, conflict, "docs/scenarios.md says which keys go together");
            }
            let organ = stage.organ.as_ref();
            if let Some(name) = organ.filter(|it| it.get_ref() != MOCK && !self.organs.contains_key(*it)) {
                return refuse(name, "is no organ of this flow", "add it as [organs.NAME]");
            }
            if let Some(name) = stage.outputs.iter().find(|name| !OUTPUTS.contains(&name.get_ref().as_str())) {
                return refuse(name, "is an unsupported value of `outputs`", &format!("use {}", OUTPUTS.join(", ")));
            }
            let mut checks = stage.structural_checks.iter().flat_map(|it| &it.checks);
            if let Some(name) = checks.find(|name| Check::parse(name.get_ref()).is_none()) {
                return refuse(name, "is an unsupported value of `checks`", "`ravel ledger check --help` lists them");
            }
            let cwd = stage.command.as_ref().and_then(|tool| tool.cwd.as_ref());
            if let Some(name) = cwd.filter(|cwd| !folder.inside(cwd.get_ref()).is_some_and(|path| path.is_dir())) {
                return refuse(name, "is no folder inside the scenario", "give its path from the scenario's folder");
            }
        }
        Ok(())
    }

    fn conflict(&self, stage: &Stage) -> Option<&'static str> {
        let (actors, mode) = (&stage.actors, self.mode(stage));
        let is_sharded = matches!(mode, Mode::PerInput | Mode::PerSource | Mode::PerCluster);
        let least = actors.min.map_or(1, |min| min.0);
        let conflicts = [
            (stage.command.is_some() && stage.checks().is_some(), "has both a `command` and `structural_checks`"),
            (stage.has_sensor() && mode != Mode::None, "runs a program, so its actors' `mode` must be `none`"),
            (actors.count.is_some() && mode != Mode::Fixed, "has a `count`, which is only for the mode `fixed`"),
            (least > 1 && is_sharded, "has a `min`, but its inputs decide how many actors it has"),
            (actors.max.is_some_and(|max| max.0 < least), "has a `min` above its `max`"),
            (stage.grounded && mode == Mode::None, "is `grounded`, but has no actor who could quote"),
        ];
        conflicts.into_iter().find(|it| it.0).map(|it| it.1)
    }
}
