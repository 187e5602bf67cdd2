//! `ravel ledger new`.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use ravel_report::VERSION;
use ravel_report::command_line::{Exit, Form};

use crate::failure::{self, Fallible};
use crate::folder::{self, Folder};

#[derive(Args)]
pub struct New {
    /// The scenario's name
    name: String,

    /// Its folder [default: scenarios/NAME]
    #[arg(long, visible_alias = "out", value_name = "DIR")]
    dir: Option<PathBuf>,

    /// What it starts as
    #[arg(long, value_name = "NAME", default_value = "default")]
    profile: Profile,

    /// Replace files that are already there
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    pub(crate) form: Form,
}

#[derive(Clone, Copy, ValueEnum)]
enum Profile {
    /// Claims, a refutation of each, and a judge for each refutation
    Default,
    /// Each agent's advice, and one recommendation
    Consult,
    /// Quoted findings from each source, cycles of hypotheses and criticism, and judges
    #[value(alias = "deep_investigation")]
    DeepInvestigation,
    /// Who holds what in a meeting's minutes, and what is still open
    #[value(alias = "meeting_support")]
    MeetingSupport,
    /// `ravel check` as a stage, whose result the agents read
    #[value(alias = "model_check")]
    ModelCheck,
    /// tracefield's, which is known only to be refused by name
    #[value(hide = true)]
    Chat,
}

macro_rules! files {
    ($folder:literal: $($name:literal),*) => {
        &[$(($name, include_str!(concat!("../profiles/", $folder, "/", $name)))),*]
    };
}

impl Profile {
    fn files(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Default => files!("default":
                "task.md", "agents.json", "flow.toml", "inputs/measurements.md", "private/operations.md",
                "private/product.md", "skills/refute/SKILL.md"),
            Self::Consult => files!("consult": "task.md", "agents.json", "flow.toml", "inputs/background.md"),
            Self::DeepInvestigation => files!("deep-investigation":
                "task.md", "agents.json", "flow.toml", "inputs/changes.md", "inputs/timeline.md"),
            Self::MeetingSupport => {
                files!("meeting-support": "task.md", "agents.json", "flow.toml", "inputs/minutes.md")
            }
            Self::ModelCheck => files!("model-check":
                "task.md", "agents.json", "flow.toml", "inputs/Booking.tla", "inputs/Booking.cfg"),
            Self::Chat => &[],
        }
    }
}

impl New {
    pub(crate) fn run(&self) -> Fallible<Exit> {
        if matches!(self.profile, Profile::Chat) {
            let message = "the profile `chat` is unsupported, since a run takes no part in a conversation";
            return Err(failure::error("usage", message, "`consult` is the nearest"));
        }
        let path = match &self.dir {
            Some(dir) => dir.clone(),
            None if Path::new(&self.name).file_name() == Some(self.name.as_ref()) => {
                Path::new("scenarios").join(&self.name)
            }
            None => return Err(failure::error("usage", format!("`{}` is no name", self.name), "give a path as --dir")),
        };
        std::fs::create_dir_all(&path).map_err(|error| folder::unwritable(&path, &error))?;
        let (folder, files) = (Folder::open(&path)?, self.profile.files());
        for (name, _) in files {
            if folder.path(name)?.exists() && !self.force {
                let message = format!("{} already exists", folder.shown(name));
                return Err(failure::error("file-exists", message, "choose another name, or pass --force"));
            }
        }
        files.iter().try_for_each(|(name, text)| folder.write(name, text))?;
        let (dir, names) = (path.display().to_string(), files.iter().map(|file| file.0).collect::<Vec<_>>());
        let text = format!(
            "wrote {} in {dir}\nRun it, with no key: ravel ledger run --scenario-dir {}\n",
            names.join(", "),
            shell_words::quote(&dir)
        );
        Ok(crate::exit(&self.form, &serde_json::json!({ "version": VERSION, "dir": dir, "files": names }), &text, 0))
    }
}
