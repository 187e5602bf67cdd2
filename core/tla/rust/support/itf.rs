//! Reads traces in the Informal Trace Format.

use super::State;
use super::convert::{self, MODEL_VALUES, STRINGS, VARIABLES};
use super::tla::Value;

/// How deeply a file may nest, which keeps the reader within its stack.
const DEPTH: usize = 300;

/// A state of a trace, and what the trace says of the step that led to it.
pub struct Entry {
    pub state: State,
    pub action: Option<String>,
    pub arguments: Option<Vec<Value>>,
    /// Whether the step leads back into a lasso, which under a `VIEW` may be to a state that only looks the same.
    pub closes: bool,
}

/// A lasso ends with the step back to the start of its loop.
pub fn read(text: &str) -> Result<Vec<Entry>, String> {
    let mut reader = Reader(text.trim_start_matches('\u{feff}'));
    let file = reader.json(0).filter(|_| reader.0.trim().is_empty());
    let line = text[..text.len() - reader.0.len()].split('\n').count();
    let file = file.ok_or(format!("line {line} is not JSON"))?;
    let trace = file.get("trace").unwrap_or(&file);
    let states = trace.get("states").map_or(&[][..], Json::items);
    if states.is_empty() {
        return Err("it has no states".into());
    }
    let mut entries = Vec::new();
    for (index, json) in states.iter().enumerate() {
        let state = state(json, trace).map_err(|why| format!("in state {index}, {why}"))?;
        entries.push(entry(state, json.get("#meta")));
    }
    if let Some(Json::Number(start)) = trace.get("loop") {
        let start = usize::try_from(*start).ok().and_then(|it| entries.get(it));
        let state = start.ok_or("its loop starts at no state")?.state.clone();
        entries.push(Entry {
            closes: true,
            ..entry(state, trace.get("closing"))
        });
    }
    Ok(entries)
}

fn entry(state: State, meta: Option<&Json>) -> Entry {
    let field = |name| meta?.get(name);
    let action = field("action").and_then(Json::text).map(Into::into);
    let arguments = field("arguments").and_then(|all| all.items().iter().map(tla).collect());
    Entry {
        state,
        action,
        arguments,
        closes: false,
    }
}

fn state(json: &Json, trace: &Json) -> Result<State, String> {
    let meta = |name| json.get("#meta")?.get(name);
    let shown = trace.get("vars").map_or(&[][..], Json::items);
    let value = |&name: &&str| {
        // Under an ALIAS the variables are there only as text.
        if let Some(texts) = meta("variables") {
            let value = texts.get(name).and_then(tla);
            return value.ok_or(format!("`{name}` has no value of this spec"));
        }
        let at = shown.iter().position(|it| it.text() == Some(name));
        let text = || tla(meta("text")?.items().get(at?)?);
        match json
            .get(name)
            .ok_or(format!("`{name}` is missing"))?
            .value()
        {
            Ok(value) => Ok(value),
            Err(Unclear::Ambiguous) => {
                text().ok_or(format!("`{name}` may hold a string or a model value"))
            }
            Err(Unclear::Foreign) => Err(format!("`{name}` has no value of this spec")),
        }
    };
    let values = VARIABLES.iter().map(value).collect::<Result<Vec<_>, _>>()?;
    convert::state(&values).map_err(|at| format!("`{}` cannot be {}", VARIABLES[at], values[at]))
}

fn tla(text: &Json) -> Option<Value> {
    let mut reader = Reader(text.text()?);
    reader.tla(0).filter(|_| reader.0.is_empty())
}

fn string(text: &str) -> Option<Value> {
    STRINGS.iter().position(|it| *it == text).map(Value::Str)
}

fn model_value(text: &str) -> Option<Value> {
    let position = MODEL_VALUES.iter().position(|it| *it == text);
    position.map(Value::Model)
}

enum Json {
    Bool(bool),
    Number(i64),
    Text(String),
    Array(Vec<Json>),
    Object(Vec<(String, Json)>),
    /// `null`, or a number that is no integer.
    Other,
}

enum Unclear {
    /// The format writes a model value as a string, and the spec has both.
    Ambiguous,
    Foreign,
}

impl Json {
    fn get(&self, name: &str) -> Option<&Json> {
        match self {
            Json::Object(fields) => fields.iter().find(|it| it.0 == name).map(|it| &it.1),
            _ => None,
        }
    }

    fn items(&self) -> &[Json] {
        match self {
            Json::Array(items) => items,
            _ => &[],
        }
    }

    fn text(&self) -> Option<&str> {
        match self {
            Json::Text(text) => Some(text),
            _ => None,
        }
    }

    fn values(&self) -> Result<Vec<Value>, Unclear> {
        self.items().iter().map(Json::value).collect()
    }

    fn value(&self) -> Result<Value, Unclear> {
        let function = |pairs: Result<Vec<_>, _>| pairs.map(Value::function);
        match self {
            Json::Bool(truth) => Ok(Value::Bool(*truth)),
            Json::Number(number) => Ok(Value::Int(*number)),
            Json::Text(text) => match (string(text), model_value(text)) {
                (Some(_), Some(_)) => Err(Unclear::Ambiguous),
                (one, other) => one.or(other).ok_or(Unclear::Foreign),
            },
            Json::Array(_) => self.values().map(Value::sequence),
            Json::Object(fields) => match fields.first().map(|(tag, it)| (tag.as_str(), it)) {
                Some(("#bigint", Json::Text(digits))) => {
                    digits.parse().map(Value::Int).or(Err(Unclear::Foreign))
                }
                Some(("#tup", items)) => items.value(),
                Some(("#set", elements)) => elements.values().map(Value::set),
                Some(("#map", pairs)) => function(pairs.items().iter().map(Json::pair).collect()),
                _ => {
                    let key = |name| string(name).ok_or(Unclear::Foreign);
                    let pairs = fields.iter().map(|it| Ok((key(&it.0)?, it.1.value()?)));
                    function(pairs.collect())
                }
            },
            Json::Other => Err(Unclear::Foreign),
        }
    }

    fn pair(&self) -> Result<(Value, Value), Unclear> {
        match self.items() {
            [key, value] => Ok((key.value()?, value.value()?)),
            _ => Err(Unclear::Foreign),
        }
    }
}

/// The text that is left.
struct Reader<'a>(&'a str);

impl<'a> Reader<'a> {
    fn eat(&mut self, sign: &str) -> Option<()> {
        self.0 = self.0.trim_start();
        self.0 = self.0.strip_prefix(sign)?;
        Some(())
    }

    fn word(&mut self) -> &'a str {
        let text = self.0.trim_start();
        self.0 = text.trim_start_matches(|c: char| c.is_alphanumeric() || "_-+.".contains(c));
        &text[..text.len() - self.0.len()]
    }

    /// The items up to the closing sign.
    fn list<T>(
        &mut self,
        gap: &str,
        end: &str,
        item: impl Fn(&mut Self) -> Option<T>,
    ) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while self.eat(end).is_none() {
            if !items.is_empty() {
                self.eat(gap)?;
            }
            items.push(item(self)?);
        }
        Some(items)
    }

    fn quoted(&mut self) -> Option<String> {
        self.eat("\"")?;
        let (mut units, mut chars) = (Vec::new(), self.0.chars());
        loop {
            let c = match chars.next()? {
                '"' => break,
                '\\' => match chars.next()? {
                    'u' => {
                        let digits: String = chars.by_ref().take(4).collect();
                        units.push(u16::from_str_radix(&digits, 16).ok()?);
                        continue;
                    }
                    'b' => '\u{8}',
                    'f' => '\u{c}',
                    'n' => '\n',
                    'r' => '\r',
                    't' => '\t',
                    c => c,
                },
                c => c,
            };
            units.extend_from_slice(c.encode_utf16(&mut [0; 2]));
        }
        self.0 = chars.as_str();
        String::from_utf16(&units).ok()
    }

    fn json(&mut self, depth: usize) -> Option<Json> {
        let inner = |this: &mut Self| this.json(depth + 1);
        if depth > DEPTH {
            None
        } else if self.eat("[").is_some() {
            self.list(",", "]", inner).map(Json::Array)
        } else if self.eat("{").is_some() {
            let field =
                |this: &mut Self| Some((this.quoted()?, this.eat(":").and_then(|()| inner(this))?));
            self.list(",", "}", field).map(Json::Object)
        } else if self.0.starts_with('"') {
            self.quoted().map(Json::Text)
        } else {
            let word = self.word();
            let other = (word == "null" || word.parse::<f64>().is_ok()).then_some(Json::Other);
            let truth = word.parse().map(Json::Bool).ok();
            word.parse().map(Json::Number).ok().or(truth).or(other)
        }
    }

    /// A value as Ravel prints it.
    fn tla(&mut self, depth: usize) -> Option<Value> {
        let inner = |this: &mut Self| this.tla(depth + 1);
        let after = |this: &mut Self, sign| this.eat(sign).and_then(|()| inner(this));
        if depth > DEPTH {
            None
        } else if self.eat("{").is_some() {
            self.list(",", "}", inner).map(Value::set)
        } else if self.eat("<<").is_some() {
            self.list(",", ">>", inner).map(Value::sequence)
        } else if self.eat("(").is_some() {
            let pair = |this: &mut Self| Some((inner(this)?, after(this, ":>")?));
            self.list("@@", ")", pair).map(Value::function)
        } else if self.eat("[").is_some() {
            let field = |this: &mut Self| Some((string(this.word())?, after(this, "|->")?));
            self.list(",", "]", field).map(Value::function)
        } else if self.0.starts_with('"') {
            string(&self.quoted()?)
        } else {
            match self.word() {
                "TRUE" => Some(Value::Bool(true)),
                "FALSE" => Some(Value::Bool(false)),
                word => word.parse().map(Value::Int).ok().or(model_value(word)),
            }
        }
    }
}
