//! TLAPS-Bench's `manifest.json`, which gives each task its spec and its context.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path};

use ravel_base::decode;
use serde::Deserialize;
use serde_json::Value;

pub const MANIFEST: &str = "manifest.json";

/// By the path of each task from the manifest's folder.
#[derive(Default)]
pub struct Manifest(pub BTreeMap<String, Listing>);

#[derive(Deserialize)]
pub struct Listing {
    pub spec_id: Option<String>,
    pub context: Option<Vec<String>>,
}

impl Manifest {
    /// It is empty if the folder has none, or has a file of that name for some other purpose.
    pub fn of(folder: &Path) -> Result<Self, String> {
        let path = folder.join(MANIFEST);
        if !path.is_file() {
            return Ok(Self::default());
        }
        let wrong = |what: String| format!("cannot read {}: {what}", path.display());
        let bytes = fs::read(&path).map_err(|error| wrong(error.kind().to_string()))?;
        let json: Value = serde_json::from_str(&decode(&bytes)).map_err(|error| wrong(error.to_string()))?;
        let mut listings = BTreeMap::new();
        for (task, listing) in json.as_object().into_iter().flatten().filter(|(task, _)| task.ends_with(".tla")) {
            let listing = Listing::deserialize(listing).map_err(|error| wrong(format!("for {task}, {error}")))?;
            // An agent is handed these files.
            if let Some(stray) = listing.context.iter().flatten().chain([task]).find(|path| !stays_inside(path)) {
                return Err(wrong(format!("{stray} is not inside its folder")));
            }
            listings.insert(task.clone(), listing);
        }
        Ok(Self(listings))
    }
}

fn stays_inside(path: &str) -> bool {
    Path::new(path).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}
