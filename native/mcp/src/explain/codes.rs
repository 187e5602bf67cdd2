//! What a diagnostic's code means, in the words of the manual.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use serde_json::json;

use crate::reply::Reply;

const MANUAL: &str = include_str!("../../../../docs/errors.md");

const MOST_SUGGESTED: usize = 5;

struct Row {
    area: &'static str,
    code: &'static str,
    meaning: &'static str,
}

fn rows() -> impl Iterator<Item = Row> {
    let mut area = "";
    MANUAL.lines().filter_map(move |line| {
        area = line.strip_prefix("## ").unwrap_or(area);
        let (code, meaning) = line.strip_prefix("| `")?.strip_suffix(" |")?.split_once("` | ")?;
        Some(Row { area, code, meaning })
    })
}

pub fn explain(code: &str) -> Result<Reply, String> {
    // It may be given as it is shown, as in `error[unknown-name]`.
    let code = code.rsplit('[').next().unwrap_or(code).trim_matches([']', '`', ' ', ':']).to_lowercase();
    let (mut reply, mut meanings) = (Reply::new(None, ""), Vec::new());
    for Row { area, meaning, .. } in rows().filter(|row| row.code == code) {
        let meaning = meaning.replace("\\|", "|");
        reply.say(&format!("{code} ({area}): {meaning}"));
        meanings.push(json!({ "code": code, "area": area, "meaning": meaning }));
    }
    if meanings.is_empty() {
        let is_alike = |known: &&str| known.split('-').any(|word| word.len() > 3 && code.contains(word));
        let mut alike = Vec::from_iter(rows().map(|row| row.code).filter(is_alike).collect::<BTreeSet<_>>());
        alike.sort_by_key(|known| Reverse(known.chars().zip(code.chars()).take_while(|(a, b)| a == b).count()));
        alike.truncate(MOST_SUGGESTED);
        let advice = if alike.is_empty() { String::new() } else { format!("; these are alike: {}", alike.join(", ")) };
        return Err(format!("no diagnostic has the code `{code}`{advice}"));
    }
    reply.set("meanings", meanings);
    Ok(reply)
}
