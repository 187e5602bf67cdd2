//! What `cert-check` found.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use anstyle::{AnsiColor, Style};

use super::escape::escape;
use super::{Terminal, detail};
use crate::numbers::duration;
use crate::{CertifiedSource, Standing, Verification};

/// What has come of checking a certificate.
pub fn verification(verification: &Verification, terminal: Terminal) -> String {
    let (word, color) = match verification.standing {
        Standing::Accepted => ("accepted", AnsiColor::BrightGreen),
        Standing::Refused => ("refused", AnsiColor::BrightRed),
        Standing::Unreadable => ("unreadable", AnsiColor::BrightRed),
        Standing::Unknown => ("unknown", AnsiColor::Yellow),
    };
    let summary = verification.reason.as_ref().or(verification.claim.first()).map_or("", String::as_str);
    let summary = terminal.paint(Style::new().bold(), &format!(": {}", escape(summary)));
    let source = |source: &CertifiedSource| {
        let same = source.same_as.as_ref().map(|path| format!(" (the same as {path})")).unwrap_or_default();
        format!("{}  {}{}{same}", source.sha256, if source.built_in { "built-in " } else { "" }, source.path)
    };
    let sections: [(_, Vec<_>); 5] = [
        ("scope", verification.claim.iter().skip(1).cloned().collect()),
        ("evidence", verification.evidence.iter().cloned().collect()),
        ("SHA-256", verification.sources.iter().map(source).collect()),
        ("trusted", verification.trusted.clone()),
        ("time", verification.sources.first().map(|_| duration(verification.seconds)).into_iter().collect()),
    ];
    let mut text = terminal.paint(color.on_default().bold(), word) + &summary + "\n";
    for (label, lines) in sections {
        for (at, line) in lines.iter().enumerate() {
            text += &(detail(if at == 0 { label } else { "" }, line, terminal) + "\n");
        }
    }
    text
}
