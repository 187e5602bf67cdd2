//! Finding what was asked for in a model's reply.

use serde::de::DeserializeOwned;
use serde_json::Value;

/// How many places are tried as the start of a JSON object.
const OBJECT_STARTS: usize = 100;

/// The most characters of a reply's prose that are kept.
const PROSE: usize = 500;

pub struct Parts {
    /// What stands outside the code blocks, on one line.
    pub prose: String,
    /// The code blocks. A reply without any counts as one.
    pub blocks: Vec<String>,
}

pub fn parts(reply: &str) -> Parts {
    let reply = reply.replace('\u{feff}', "");
    // Some servers leave the model's reasoning in the reply, drafts and all.
    let reply =
        reply.trim_start().strip_prefix("<think>").and_then(|it| it.split_once("</think>")).map_or(&*reply, |it| it.1);
    let (mut words, mut blocks, mut is_inside) = (Vec::new(), Vec::<String>::new(), false);
    for line in reply.lines() {
        match (line.trim_start().starts_with("```"), blocks.last_mut()) {
            (true, _) => {
                is_inside = !is_inside;
                blocks.extend(is_inside.then(String::new));
            }
            (false, Some(block)) if is_inside => block.extend([line, "\n"]),
            _ => words.extend(line.split_whitespace()),
        }
    }
    if blocks.is_empty() {
        return Parts { prose: String::new(), blocks: vec![reply.into()] };
    }
    Parts { prose: words.join(" ").chars().take(PROSE).collect(), blocks }
}

/// The last block that has a JSON object decides.
pub fn json<T: DeserializeOwned>(reply: &str) -> Result<T, String> {
    let object = |block: &str| {
        let value = |at: usize| serde_json::Deserializer::from_str(&block[at..]).into_iter::<Value>().next();
        // A brace in prose is followed by no key. Trying those inside a broken object would hide what is wrong with it.
        let mut starts = block.match_indices('{').take(OBJECT_STARTS).map(|(at, _)| at);
        value(starts.find(|at| block[at + 1..].trim_start().starts_with(['"', '}']))?)
    };
    match parts(reply).blocks.iter().rev().find_map(|block| object(block)) {
        Some(Ok(value)) => {
            T::deserialize(value).map_err(|error| format!("the JSON has not the form asked for: {error}"))
        }
        Some(Err(error)) => Err(format!("the JSON is malformed: {error}")),
        None => Err("the reply has no JSON object".into()),
    }
}
