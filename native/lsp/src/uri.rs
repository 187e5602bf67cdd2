//! `file:` URIs and paths. Clients differ in what they escape, so files are told apart by path.

use lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// With `/` between its parts on every system.
pub fn path(uri: &str) -> Option<String> {
    let rest = uri.strip_prefix("file:")?;
    let rest = rest.strip_prefix("//localhost").filter(|it| it.starts_with('/')).unwrap_or(rest);
    let rest = rest.strip_prefix("//").filter(|it| it.starts_with('/')).unwrap_or(rest);
    let path = percent_decode_str(rest).decode_utf8().ok()?;
    match path.as_bytes() {
        [b'/', drive, b':', ..] if cfg!(windows) => {
            Some(format!("{}{}", drive.to_ascii_uppercase() as char, &path[2..]))
        }
        [b'/', b'/', ..] if !cfg!(windows) => None,
        [b'/', ..] => Some(path.into()),
        _ => None,
    }
}

pub fn of(path: &str) -> Uri {
    let encode = |text| utf8_percent_encode(text, ESCAPED);
    Uri::from(match path.split_once(":/").filter(|_| !path.starts_with('/')) {
        Some((drive, rest)) => format!("file:///{drive}:/{}", encode(rest)),
        None if path.starts_with("//") => format!("file:{}", encode(path)),
        None => format!("file://{}", encode(path)),
    })
}
