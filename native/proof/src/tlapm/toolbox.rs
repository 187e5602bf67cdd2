//! What tlapm writes to standard error for `--toolbox`: blocks of lines such as `@!!status:proved`.

use std::collections::BTreeMap;

use ravel_tla_proof::{Method, Outcome};

const MARK: &str = "@!!";

pub struct Obligation {
    pub line: u32,
    pub column: u32,
    pub outcome: Outcome,
}

/// Every obligation with its last status. tlapm exits with 0 after failures and after some errors, so only an account
/// of as many obligations as it has announced is believed.
pub fn read(output: &str) -> Result<Vec<Obligation>, String> {
    let (mut count, mut obligations) = (None, BTreeMap::new());
    for block in blocks(output) {
        let field = |name: &str| block.get(name).map_or("", |value| value.trim());
        match field("type") {
            "error" => return Err(field("msg").split_whitespace().collect::<Vec<_>>().join(" ")),
            "obligationsnumber" => count = field("count").parse::<usize>().ok(),
            "obligation" => {
                let mut numbers = field("loc").split(':').map(|number| number.parse().ok());
                let (line, column) =
                    numbers.next().flatten().zip(numbers.next().flatten()).ok_or("an obligation has no place")?;
                let outcome = outcome(field("status"), field("reason"));
                obligations.insert(field("id").to_owned(), Obligation { line, column, outcome });
            }
            _ => {}
        }
    }
    match count {
        Some(count) if count == obligations.len() => Ok(obligations.into_values().collect()),
        Some(count) => Err(format!("it announced {count} obligations, and reported on {}", obligations.len())),
        None => Err(complaint(output)),
    }
}

fn outcome(status: &str, reason: &str) -> Outcome {
    match (status, reason) {
        ("trivial", _) => Outcome::Proved(Method::Trivial),
        ("proved", _) => Outcome::Proved(Method::Smt),
        ("failed", "false") => Outcome::Failed("tlapm's provers reject it".into()),
        ("failed", "") => Outcome::Undecided("tlapm found no proof".into()),
        ("failed", reason) => Outcome::Undecided(format!("tlapm found no proof ({reason})")),
        _ => Outcome::Undecided("tlapm did not finish it".into()),
    }
}

/// The first few lines that it wrote for people.
pub fn complaint(output: &str) -> String {
    let lines = output.lines().map(|line| line.trim_start_matches("@!!msg:").trim());
    let lines: Vec<_> = lines.filter(|line| !line.is_empty() && !line.starts_with(MARK)).take(3).collect();
    if lines.is_empty() { "it reported no obligations".into() } else { lines.join(" ") }
}

/// A value goes on until the next mark. The text of an obligation comes last, and cannot replace an earlier field.
fn blocks(output: &str) -> Vec<BTreeMap<&str, String>> {
    let (mut blocks, mut fields) = (Vec::new(), Vec::<(&str, String)>::new());
    for line in output.lines() {
        match line.strip_prefix(MARK).map(|rest| rest.split_once(':').unwrap_or((rest, ""))) {
            Some(("BEGIN", _)) => fields.clear(),
            Some(("END", _)) => blocks.push(fields.drain(..).rev().collect()),
            Some((name, value)) => fields.push((name, value.into())),
            None => fields.last_mut().into_iter().for_each(|(_, value)| value.extend(["\n", line])),
        }
    }
    blocks
}
