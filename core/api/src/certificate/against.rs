//! Whether a certificate is about the files at hand.

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::path::split;
use ravel_base::{Meter, ReadError};
use ravel_certificate::{Certificate, Kind, Refusal, tla};
use ravel_report::CertifiedSource;

/// The first of `files` stands for the spec or design, and each other one for the source of its name. The remaining
/// sources are looked for from the first one's folder, which no path in a certificate can lead out of.
pub fn compare(
    certificate: &Certificate,
    files: &[String],
    shown: &mut [CertifiedSource],
    meter: &Arc<Meter>,
) -> Result<(), Refusal> {
    let (Some((root, others)), Some(first)) = (files.split_first(), certificate.sources.first()) else { return Ok(()) };
    let beside = |path: &str| {
        let rest = path.strip_prefix(split(&first.path).0)?;
        let stays = rest.split(['/', '\\']).all(|part| !matches!(part, "" | "..") && !part.contains(':'));
        stays.then(|| format!("{}{rest}", split(root).0))
    };
    let refuse = |reason| Err(Refusal::Unproved(reason));
    let mut unused: Vec<_> = others.iter().collect();
    for (at, (source, shown)) in certificate.sources.iter().zip(shown).enumerate().filter(|it| !it.1.1.built_in) {
        let path = &source.path;
        let named = unused.iter().position(|file| split(file).1 == split(path).1);
        let file = if at == 0 { Some(root.clone()) } else { named.map(|at| unused.remove(at).clone()) };
        let Some(file) = file.or_else(|| beside(path)) else {
            return refuse(format!("its source {path} is not in the folder of {root}; name it with another --against"));
        };
        match meter.host().read(&file) {
            Ok(bytes) if bytes == source.bytes => shown.same_as = Some(file),
            Ok(_) => return refuse(format!("its source {path} differs from {file}")),
            Err(ReadError::NotFound) => return refuse(format!("there is no file {file} to compare its {path} with")),
            Err(ReadError::Other(reason)) => return refuse(format!("cannot read {file}: {reason}")),
        }
    }
    if let Some(file) = unused.first() {
        return refuse(format!("{file} is not among its sources"));
    }
    if matches!(certificate.kind, Kind::TlaStates | Kind::TlaTrace) {
        for file in tla::absent(certificate, meter)?.iter().filter_map(|path| beside(path)) {
            if meter.host().read(&file) != Err(ReadError::NotFound) {
                return refuse(format!("a check would read {file}, which is not among its sources"));
            }
        }
    }
    Ok(())
}
