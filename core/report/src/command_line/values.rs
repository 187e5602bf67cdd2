//! How the values of flags are read. Each kind is written the same way for every command.

use crate::{DesignFormat, is_net};

/// JavaScript holds integers below this exactly.
pub(super) const LARGEST: u64 = 1 << 53;

pub fn seconds(text: &str) -> Result<f64, &'static str> {
    let seconds = text.parse().ok().filter(|seconds: &f64| seconds.is_finite() && *seconds > 0.0);
    seconds.ok_or("write a number of seconds above zero, such as 30 or 0.5")
}

pub fn size(text: &str) -> Result<u64, &'static str> {
    const FORM: &str = "write a number and one of K, M, G or T, such as 512M or 4G";
    let text = text.to_ascii_uppercase();
    let (number, unit) = text.split_at(text.find(['K', 'M', 'G', 'T']).ok_or(FORM)?);
    let shift = match unit.strip_suffix("IB").or(unit.strip_suffix('B')).unwrap_or(unit) {
        "K" => 10,
        "M" => 20,
        "G" => 30,
        "T" => 40,
        _ => return Err(FORM),
    };
    let bytes = number.trim().parse::<f64>().map_err(|_| FORM)? * (1u64 << shift) as f64;
    if (1.0..LARGEST as f64).contains(&bytes) { Ok(bytes as u64) } else { Err(FORM) }
}

pub fn workers(text: &str) -> Result<u32, &'static str> {
    let workers = text.parse().ok().filter(|workers| (1..=1024).contains(workers));
    workers.ok_or("write a number from 1 to 1024, or leave the flag out for all cores")
}

pub(super) fn constant(text: &str) -> Result<String, &'static str> {
    match text.split_once('=') {
        Some((name, value)) if !name.trim().is_empty() && !value.trim().is_empty() => Ok(text.into()),
        _ => Err("write a name, `=` and an expression, such as N=3 or 'Nodes={1, 2}'"),
    }
}

/// The path of a spec, a net or a design.
pub(super) fn model(path: &str) -> Result<String, &'static str> {
    if other_than_spec(path).is_some() { Ok(path.into()) } else { spec(path) }
}

/// The path of a spec. It may lack `.tla`, so the engine would look for any other file under a name that it has not.
pub fn spec(path: &str) -> Result<String, &'static str> {
    let name = ravel_base::path::file_name(path).to_ascii_lowercase();
    match name.rsplit_once('.').map(|(_, extension)| extension) {
        _ if path == "-" => Err("give a file and not standard input, since modules are found beside it"),
        _ if path.is_empty() => Err("give the path of a .tla file"),
        _ if matches!(&*name, "" | "." | "..") => Err("that is a folder; give a .tla file in it"),
        None | Some("tla") => Ok(path.into()),
        Some("cfg") => Err("that is a configuration; give its .tla file, and this one as --config"),
        Some("cert") => Err("that is a certificate, which `ravel cert-check` reads"),
        Some(_) => modules(path).and(Err("the name of a spec ends in .tla")),
    }
}

/// The path of a module, or of a folder of them.
pub fn modules(path: &str) -> Result<String, &'static str> {
    match other_than_spec(path) {
        Some(_) => Err("this command is for TLA+ specs; `ravel check` reads nets and designs"),
        None => Ok(path.into()),
    }
}

pub(super) fn other_than_spec(path: &str) -> Option<&'static str> {
    DesignFormat::of(path).map(|_| "a design").or(is_net(path).then_some("a net"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_size_needs_a_unit() {
        assert_eq!(["512M", "4g", "1.5GiB", "2 kB"].map(size), [512 << 20, 4 << 30, 3 << 29, 2048].map(Ok));
        for text in ["512", "G", "0M", "-1G", "4GG", "nanM", "1e30T", "é"] {
            assert!(size(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_spec_is_known_by_its_own_name() {
        for path in ["A", "A.tla", "A.TLA", "../A", "v1.2/A", "v1.2\\A.tla"] {
            assert_eq!(spec(path).as_deref(), Ok(path));
        }
        for path in ["", "-", ".", "a/..", "a/", "A.cfg", "A.cert", "A.tla.txt", "a.pnml", "a.aag"] {
            assert!(spec(path).is_err(), "{path}");
        }
        assert!(model("a.pnml").is_ok() && model("a.btor2").is_ok() && model("A.cfg").is_err());
    }
}
