//! The files of a piece of work, and the part that each plays.

use std::collections::BTreeMap;

use ravel_report::{DesignFormat, Work, is_net};

use crate::js;

pub type Files = BTreeMap<String, String>;

/// The most that is read of a file from a disk or a host.
pub const MOST_BYTES: usize = 4 << 20;

pub fn stem(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

pub fn is_module(name: &str) -> bool {
    name.ends_with(".tla")
}

pub fn is_config(name: &str) -> bool {
    name.ends_with(".cfg")
}

pub fn is_xml(name: &str) -> bool {
    name.to_ascii_lowercase().ends_with(".xml")
}

pub fn is_ledger(name: &str) -> bool {
    name.ends_with(".jsonl")
}

pub fn is_design(name: &str) -> bool {
    DesignFormat::of(name).is_some()
}

/// The name that the configuration has, or would have.
pub fn config_name(work: &Work) -> String {
    work.config.clone().unwrap_or_else(|| format!("{}.cfg", stem(&work.spec)))
}

/// The files that have a tab, the spec first.
pub fn tabs(work: &Work) -> Vec<String> {
    let config = Some(config_name(work)).filter(|name| is_config(name));
    let others = work.files.keys().filter(|&name| *name != work.spec && Some(name) != config.as_ref());
    [&work.spec].into_iter().chain(others).cloned().collect()
}

/// The text of a file, under the name that the engine looks for.
pub fn import(name: &str, bytes: &[u8]) -> (String, String) {
    let text = ravel_base::decode(bytes);
    let name = match name.rsplit_once('.') {
        // Some editors save a net under this extension.
        Some((stem, _)) if is_xml(name) && text.contains("<pnml") => format!("{stem}.pnml"),
        Some((stem, extension)) if ["tla", "cfg", "xml", "jsonl"].contains(&&*extension.to_ascii_lowercase()) => {
            format!("{stem}.{}", extension.to_ascii_lowercase())
        }
        _ => name.to_owned(),
    };
    (name, text)
}

/// The work that a design is, if the file is one. The engine knows binary AIGER by its header, whatever the extension.
pub fn design(name: &str, bytes: &[u8]) -> Option<Work> {
    is_design(name).then(|| {
        let header = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let binary = header.starts_with(b"aig") || name.to_ascii_lowercase().ends_with(".aig");
        let text = if binary { js::to_base64(bytes) } else { import(name, bytes).1 };
        let mut work = Work { spec: name.into(), binary, ..Work::default() };
        work.files.insert(name.into(), text);
        work
    })
}

/// The first net among the files, with the XML files, which hold the formulas of its examinations.
pub fn net(files: &Files) -> Option<Work> {
    let mut work = Work { spec: files.keys().find(|name| is_net(name))?.clone(), ..Work::default() };
    for (name, text) in files {
        if *name == work.spec || is_xml(name) {
            work.files.insert(name.clone(), text.clone());
        }
    }
    Some(work)
}

/// The spec is a module with a configuration, or else one that no other mentions.
pub fn assemble(files: Files) -> Option<Work> {
    let fitness = |name: &&String| {
        let has_config = files.contains_key(&format!("{}.cfg", stem(name)));
        let mentions =
            |text: &String| text.split(|c: char| !c.is_alphanumeric() && c != '_').any(|it| it == stem(name));
        let is_used = files.iter().any(|(other, text)| other != *name && is_module(other) && mentions(text));
        (has_config, !name.ends_with("_anim.tla"), !is_used)
    };
    let spec = files.keys().rev().filter(|name| is_module(name)).max_by_key(fitness)?.clone();
    let mut work = Work { files, spec, ..Work::default() };
    if !work.files.contains_key(&config_name(&work)) {
        work.config = work.files.keys().find(|name| is_config(name)).cloned();
    }
    Some(work)
}

/// What a new file holds.
pub fn starter(name: &str) -> String {
    if !is_module(name) {
        return String::new();
    }
    format!("---- MODULE {} ----\nEXTENDS Integers\n\n\n====\n", stem(name))
}

pub fn fresh() -> Work {
    let spec = "---- MODULE Spec ----\nEXTENDS Integers\n\nVARIABLE x\n\nInit == x = 0\n\nNext == x' = (x + 1) % 4\n\n\
                Small == x < 4\n====\n";
    let files = [("Spec.tla", spec), ("Spec.cfg", "INIT Init\nNEXT Next\nINVARIANT Small\n")];
    Work { files: owned(&files), spec: "Spec.tla".into(), ..Work::default() }
}

pub fn owned(files: &[(&str, &str)]) -> Files {
    files.iter().map(|&(name, text)| (name.into(), text.into())).collect()
}

/// Why `from`, or a new file, cannot have this name.
pub fn objection(work: &Work, from: Option<&str>, name: &str) -> Option<&'static str> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '_';
    if from != Some(name) && work.files.contains_key(name) {
        Some("There is a file of this name already.")
    } else if stem(name).is_empty() || !name.contains('.') || name.contains(['/', '\\']) {
        Some("Give a name with an extension, such as Clock.tla.")
    } else if from == Some(&work.spec) && !is_module(name) {
        Some("The name of the spec must end in .tla.")
    } else if is_module(name) && !stem(name).chars().all(is_plain) {
        Some("The name of a module has only letters, digits and underscores.")
    } else {
        None
    }
}

/// A module's header follows its file's name, and the spec's configuration follows the spec.
pub fn rename(work: &mut Work, from: &str, to: &str) {
    let config = config_name(work);
    let Some(text) = work.files.remove(from) else { return };
    let header = |name| format!("MODULE {} ", stem(name));
    work.files.insert(to.into(), if is_module(to) { text.replacen(&header(from), &header(to), 1) } else { text });
    if from == config {
        work.config = Some(to.into());
    }
    if from == work.spec {
        work.spec = to.into();
        let own = config_name(work);
        if work.files.contains_key(&own) {
            work.config = Some(config).filter(|config| work.files.contains_key(config));
        } else if let Some(text) = work.files.remove(&config) {
            work.files.insert(own, text);
        }
    }
}

pub fn remove(work: &mut Work, name: &str) {
    work.files.remove(name);
    work.config.take_if(|config| config == name);
}
