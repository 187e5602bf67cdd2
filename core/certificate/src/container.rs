//! The file: a header, the deflated contents, and a checksum. No number in here may ever change its meaning.

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_slice_iter_to_slice;
use ravel_base::Meter;
use sha2::{Digest, Sha256};

use crate::Refusal;
use crate::bytes::{Reader, Writer, malformed};

const MAGIC: &[u8; 8] = b"RAVELCRT";

/// The version of the format that this release writes.
pub const FORMAT: u32 = 1;

/// The most bytes that a certificate may have, both as a file and inflated.
pub const LARGEST: usize = 1 << 30;

/// The most sources, and the most options.
const ENTRIES: usize = 1 << 16;

/// No deflate stream expands by more (RFC 1951: two bits for a match of 258 bytes).
const EXPANSION: usize = 1032;

/// The kind of evidence, which also says what language the sources are in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A closed set of states, with ranks if there are temporal properties.
    TlaStates = 1,
    TlaTrace = 2,
    HardwareInvariant = 3,
    HardwareTrace = 4,
    NetRun = 5,
    /// Lemmas about a net's state equation.
    NetRefutation = 6,
    /// A closed set of markings, as a decision diagram.
    NetMarkings = 7,
    /// An inductive invariant, as TLA+ text.
    TlaInvariant = 8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A file of the user's, byte for byte.
    File = 0,
    /// A module of the library of the release that made the certificate.
    BuiltIn = 1,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    pub path: String,
    pub origin: Origin,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Certificate {
    pub kind: Kind,
    /// The first is the spec, design or net. A certificate that has been read has at least one.
    pub sources: Vec<Source>,
    /// Names with their values, which with the sources make the claim. A checker refuses a name that it does not know.
    pub options: Vec<(String, String)>,
    pub evidence: Vec<u8>,
}

/// In hexadecimal.
pub fn sha256(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

impl Certificate {
    /// The file, unless it would be larger than a checker reads.
    pub fn write(&self) -> Option<Vec<u8>> {
        let mut contents = Writer::default();
        contents.number(self.kind as u64);
        contents.count(self.sources.len());
        for source in &self.sources {
            contents.number(source.origin as u64);
            contents.bytes(source.path.as_bytes());
            contents.bytes(&source.bytes);
        }
        contents.count(self.options.len());
        for (name, value) in &self.options {
            contents.bytes(name.as_bytes());
            contents.bytes(value.as_bytes());
        }
        contents.bytes(&self.evidence);
        if contents.0.len() > LARGEST || self.sources.len().max(self.options.len()) >= ENTRIES {
            return None;
        }
        let length = (contents.0.len() as u64).to_le_bytes();
        let mut file = [&MAGIC[..], &FORMAT.to_le_bytes(), &length, &compress_to_vec(&contents.0, 6)].concat();
        let checksum = Sha256::digest(&file);
        file.extend(checksum);
        Some(file).filter(|file| file.len() <= LARGEST)
    }

    pub fn read(file: &[u8], meter: &Arc<Meter>) -> Result<Certificate, Refusal> {
        let rest = file.strip_prefix(MAGIC).ok_or_else(|| malformed("it does not start as a certificate does"))?;
        let damaged = || malformed("it is cut short or damaged");
        let too_large = || malformed(format!("it is larger than the limit of {} GiB", LARGEST >> 30));
        let (&format, rest) = rest.split_first_chunk().ok_or_else(damaged)?;
        let format = u32::from_le_bytes(format);
        if format != FORMAT {
            return Err(malformed(format!("it is in format {format}, and this release reads format {FORMAT}")));
        } else if file.len() > LARGEST {
            return Err(too_large());
        }
        let (&length, rest) = rest.split_first_chunk().ok_or_else(damaged)?;
        let (deflated, checksum) = rest.split_last_chunk::<32>().ok_or_else(damaged)?;
        if *checksum != <[u8; 32]>::from(Sha256::digest(&file[..file.len() - checksum.len()])) {
            return Err(damaged());
        }
        let length = usize::try_from(u64::from_le_bytes(length)).ok().filter(|&length| length <= LARGEST);
        let length = length.ok_or_else(too_large)?;
        if length > deflated.len().saturating_mul(EXPANSION) {
            return Err(damaged());
        }
        // The contents, and the copy of them that is the result.
        let _lease = meter.lease(2 * length)?;
        let mut contents = vec![0; length];
        if decompress_slice_iter_to_slice(&mut contents, [deflated].into_iter(), false, true) != Ok(length) {
            return Err(damaged());
        }
        Self::parse(Reader::new(&contents))
    }

    fn parse(mut reader: Reader) -> Result<Certificate, Refusal> {
        let tag = reader.number()?;
        let kinds = [
            Kind::TlaStates,
            Kind::TlaTrace,
            Kind::HardwareInvariant,
            Kind::HardwareTrace,
            Kind::NetRun,
            Kind::NetRefutation,
            Kind::NetMarkings,
            Kind::TlaInvariant,
        ];
        let kind = kinds.into_iter().find(|&kind| kind as u64 == tag);
        let kind = kind.ok_or_else(|| malformed(format!("this release does not know evidence of kind {tag}")))?;
        let (mut sources, mut options) = (Vec::new(), Vec::new());
        for _ in 0..reader.below(ENTRIES, "the number of sources")? {
            let origin = [Origin::File, Origin::BuiltIn][reader.below(2, "the origin of a source")?];
            sources.push(Source { origin, path: reader.text()?.into(), bytes: reader.bytes()?.into() });
        }
        // Otherwise the hash that is shown for a path might not be that of the bytes that were checked.
        let mut paths: Vec<_> = sources.iter().map(|source| (source.origin as u8, &source.path)).collect();
        paths.sort_unstable();
        if paths.windows(2).any(|pair| pair[0] == pair[1]) {
            return Err(malformed("two of its sources have one path"));
        } else if sources.first().is_none_or(|first| first.origin != Origin::File) {
            return Err(malformed("it has no spec or design"));
        }
        for _ in 0..reader.below(ENTRIES, "the number of options")? {
            options.push((reader.text()?.into(), reader.text()?.into()));
        }
        let evidence = reader.bytes()?.into();
        reader.end()?;
        Ok(Certificate { kind, sources, options, evidence })
    }
}

#[cfg(test)]
mod tests {
    use ravel_base::MemoryHost;

    use super::*;

    fn read(file: &[u8]) -> Result<Certificate, Refusal> {
        Certificate::read(file, &Meter::new(Arc::new(MemoryHost::default()), None, None))
    }

    // Limit: A certificate, and its contents when inflated
    #[test]
    fn a_file_or_contents_past_a_gibibyte_are_not_read() {
        let (length, refusal) = ((1 << 30) + 1, Err(malformed("it is larger than the limit of 1 GiB")));
        let mut head = [&MAGIC[..], &FORMAT.to_le_bytes(), &(length as u64).to_le_bytes()].concat();
        head.extend(Sha256::digest(&head));
        assert_eq!(read(&head), refusal);
        // Zeros take no memory until they are touched.
        let mut file = vec![0; length];
        file[..head.len()].copy_from_slice(&head);
        assert_eq!(read(&file), refusal);
    }

    // Limit: Sources of a certificate, and its options
    #[test]
    fn too_many_sources_or_options_are_neither_written_nor_read() {
        let source = |at: u32| Source { origin: Origin::File, path: format!("{at}"), bytes: Vec::new() };
        let with = |sources, options| Certificate {
            kind: Kind::TlaTrace,
            sources: (0..sources).map(source).collect(),
            options: (0..options).map(|at: u32| (format!("{at}"), String::new())).collect(),
            evidence: Vec::new(),
        };
        let fullest = with(65_535, 65_535);
        assert!(read(&fullest.write().unwrap()) == Ok(fullest));
        assert!(with(65_536, 0).write().is_none() && with(1, 65_536).write().is_none());
        // The options come after one source, a file with no name and no bytes.
        for (counts, words) in [(&[65_536][..], "number of sources"), (&[1, 0, 0, 0, 65_536], "number of options")] {
            let mut contents = Writer::default();
            contents.number(Kind::TlaTrace as u64);
            counts.iter().for_each(|&count| contents.count(count));
            let refusal = Certificate::parse(Reader::new(&contents.0));
            assert!(matches!(&refusal, Err(Refusal::Malformed(why)) if why.contains(words)), "{refusal:?}");
        }
    }
}
