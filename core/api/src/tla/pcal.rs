//! Translating the PlusCal algorithm of a file in place. Lines that stay the same keep their bytes.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::limits::FILE_BYTES;
use ravel_base::path::{find, module_path, module_stem};
use ravel_base::{Diagnostic, Host, Sources, Unread, decode};
use ravel_report::places;
use ravel_report::{NewFile, Report, Translation};

/// `flags` are those of `pcal.trans`, and `path` may lack its `.tla`. Nothing is written: that is up to the caller.
pub fn pcal(path: &str, flags: &[String], host: &dyn Host) -> Result<Translation, Box<Report>> {
    let stem = module_stem(path);
    let [spec_path, config_path, copy_path] = [module_path(path), find(host, stem, "cfg").0, format!("{stem}.old")];
    let has = |flag: &str| flags.iter().any(|given| given == flag);
    let spec = read(host, &spec_path)?.ok_or_else(|| {
        let hint = "give the path of a .tla file that holds a PlusCal algorithm";
        Report::error("file-not-found", Unread::absence(&spec_path), Some(hint.into()))
    })?;
    let config = if has("-nocfg") { None } else { read(host, &config_path)? };

    let mut sources = Sources::default();
    let spec_file = sources.add(&spec_path, &spec);
    let config_file = config.as_ref().map(|bytes| sources.add(&config_path, bytes));
    let old_config = config_file.map(|file| &*sources[file].text);
    let placed = |list: Vec<Diagnostic>| list.into_iter().map(|it| places::diagnostic(&sources, it)).collect();
    let new = ravel_tla_pluscal::rewrite(&sources, spec_file, flags, old_config)
        .map_err(|errors| Report { diagnostics: placed(errors), ..Report::error("", "", None) })?;

    let unix = has("-unixEOL");
    let bytes = patch(&spec, &sources[spec_file].text, &new.text, unix);
    let text = decode(&bytes);
    let mut files = Vec::from_iter((!has("-noold")).then_some(NewFile { path: copy_path, bytes: spec }));
    files.push(NewFile { path: spec_path, bytes });
    files.extend(new.config.map(|text| NewFile {
        path: config_path,
        bytes: patch(&config.unwrap_or_default(), old_config.unwrap_or(""), &text, unix),
    }));
    Ok(Translation { files, text, warnings: placed(new.warnings) })
}

fn read(host: &dyn Host, path: &str) -> Result<Option<Vec<u8>>, Box<Report>> {
    match Unread::check(host.read(path), path, FILE_BYTES) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(it) if it.is_absent() => Ok(None),
        Err(it) => Err(Report::error(it.code, &it.message, Some(it.module_hint().into())).into()),
    }
}

#[derive(Clone, Copy)]
enum Encoding {
    Utf8,
    Latin1,
    Utf16(fn(u16) -> [u8; 2]),
}

impl Encoding {
    /// Also gives the length of the byte order mark.
    fn of(bytes: &[u8]) -> (Encoding, usize) {
        let is_latin1 = || !bytes.is_ascii() && bytes.utf8_chunks().all(|chunk| chunk.valid().is_ascii());
        match bytes {
            [0xff, 0xfe, ..] => (Encoding::Utf16(u16::to_le_bytes), 2),
            [0xfe, 0xff, ..] => (Encoding::Utf16(u16::to_be_bytes), 2),
            [0xef, 0xbb, 0xbf, ..] => (Encoding::Utf8, 3),
            _ if is_latin1() => (Encoding::Latin1, 0),
            _ => (Encoding::Utf8, 0),
        }
    }

    fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Encoding::Utf8 => text.into(),
            Encoding::Latin1 => {
                text.chars().map(u8::try_from).collect::<Result<_, _>>().unwrap_or_else(|_| text.into())
            }
            Encoding::Utf16(bytes) => text.encode_utf16().flat_map(bytes).collect(),
        }
    }

    /// Each line with its ending. The last has none, and may be empty.
    fn lines(self, mut bytes: &[u8]) -> Vec<(&[u8], &[u8])> {
        let endings = ["\r\n", "\n", "\r"].map(|ending| self.encode(ending));
        let (unit, mut lines, mut at) = (endings[1].len(), Vec::new(), 0);
        while at < bytes.len() {
            if let Some(ending) = endings.iter().find(|ending| bytes[at..].starts_with(ending)) {
                let (line, rest) = bytes.split_at(at + ending.len());
                lines.push(line.split_at(at));
                (bytes, at) = (rest, 0);
            } else {
                at += unit;
            }
        }
        lines.push((bytes, &[]));
        lines
    }
}

/// The file that has the text `new`, in the encoding and with the line endings of `bytes`, whose text is `old`.
fn patch(bytes: &[u8], old: &str, new: &str, unix: bool) -> Vec<u8> {
    let (encoding, mark) = Encoding::of(bytes);
    let (raw, line_feed) = (encoding.lines(&bytes[mark..]), encoding.encode("\n"));
    let usual = if unix || raw.len() == 1 { &line_feed } else { raw[0].1 };
    let (old, new): (Vec<_>, Vec<_>) = (old.split('\n').collect(), new.split('\n').collect());
    let head = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let tail = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count();
    let mut patched = bytes[..mark].to_vec();
    for (at, line) in new.iter().enumerate() {
        let left = new.len() - at;
        let kept = if at < head { Some(raw[at]) } else { (left <= tail).then(|| raw[raw.len() - left]) };
        patched.extend(kept.map_or_else(|| encoding.encode(line), |(line, _)| line.into()));
        if left > 1 {
            patched.extend(kept.map(|(_, ending)| ending).filter(|it| !unix && !it.is_empty()).unwrap_or(usual));
        }
    }
    patched
}
