//! The first line of each file says who wrote it, and has a checksum of the rest. So a file that someone else wrote
//! or has edited is told from one that may be replaced. The checksum ignores what rustfmt changes.

use alloc::format;
use alloc::string::String;

fn mark(body: &str) -> String {
    let (mut fnv, mut imports) = (0xcbf2_9ce4_8422_2325_u64, 0);
    for line in body.lines() {
        let meant = line.bytes().filter(|byte| !byte.is_ascii_whitespace() && !b",;{}".contains(byte)).map(u64::from);
        if line.starts_with("use ") {
            // Each edition has its own order for them.
            imports += meant.sum::<u64>();
        } else {
            fnv = meant.fold(fnv, |hash, byte| (hash ^ byte).wrapping_mul(0x100_0000_01b3));
        }
    }
    format!("Written by `ravel codegen` (checksum {:016x}).", fnv ^ imports)
}

pub fn rust(code: &str) -> String {
    format!("// {}\n\n{code}", mark(code))
}

/// `object` is a trace as JSON, without a `#meta` of its own.
pub fn trace(object: &str) -> String {
    let rest = object.strip_prefix('{').unwrap_or(object);
    format!("{{\"#meta\":{{\"format\":\"ITF\",\"description\":\"{}\"}},\n{rest}\n", mark(rest))
}

/// Whether the file is as it was written.
pub fn is_intact(bytes: &[u8]) -> bool {
    let lines = str::from_utf8(bytes).ok().and_then(|text| text.split_once('\n'));
    lines.is_some_and(|(first, rest)| first.trim_end().trim_end_matches("\"},").ends_with(&mark(rest)))
}
