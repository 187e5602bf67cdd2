//! Reads and validates `ir.json`.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::decode;
use ravel_base::pasted::remark_on_line;
use ravel_report::{Agent, Channel, Resource, Topology};
use ravel_tla_pluscal::edit::RESERVED;
use serde_json::Value as Json;

use crate::words::{brief, joined};

/// The most agents, resources, channels, or entries of any other list.
const ITEMS: usize = 256;

/// What a free lock holds in place of an agent's id.
pub const FREE: &str = "FREE";

/// The names that the scaffold, its translation and the modules that it extends define.
const TAKEN: &str = "pc stack self msg vars ProcSet Init Next Spec Terminating Termination AllDone TypeInvariant \
                     NoOrphanLocks ChannelsDrained ChannelBound DepthBound Nat Int Seq Len Append Head Tail SubSeq \
                     SelectSeq Print PrintT Assert JavaTime Permutations SortSeq RandomElement Any ToString TLCEval \
                     TLCGet TLCSet TRUE FALSE BOOLEAN STRING";

/// The name of a resource's or a channel's variable.
pub fn variable(id: &str) -> String {
    id.replace(['-', ' '], "_")
}

/// The name of the constant that stands for an agent.
pub fn constant(id: &str) -> String {
    let mut name = variable(id);
    name.get_mut(..1).map(str::make_ascii_uppercase);
    name
}

/// Each error names its place, as in `channels[1].from`. If the form is wrong, only that is reported.
pub fn read_topology(bytes: &[u8]) -> Result<Topology, Vec<String>> {
    let text = decode(bytes);
    let json = serde_json::from_str(&text)
        .map_err(|error| [format!("the file is not JSON: {error}{}", remark_on_line(&text, error.line()))])?;
    let mut form = Form::default();
    let topology = form.topology(&json);
    let errors = if form.errors.is_empty() { mistakes(&topology) } else { form.errors };
    if errors.is_empty() { Ok(topology) } else { Err(errors) }
}

#[derive(Default)]
struct Form {
    errors: Vec<String>,
}

impl Form {
    fn topology(&mut self, json: &Json) -> Topology {
        self.object(json, "the file", &["agents", "resources", "channels"], &["state_tasks"]);
        let tasks = json.get("state_tasks");
        self.expect(tasks.is_none_or(Json::is_object), "state_tasks", "an object");
        let tasks = tasks.and_then(Json::as_object).into_iter().flatten();
        let topology = Topology {
            agents: self.list(json.get("agents"), "agents", Self::agent),
            resources: self.list(json.get("resources"), "resources", Self::resource),
            channels: self.list(json.get("channels"), "channels", Self::channel),
            state_tasks: tasks
                .map(|(label, task)| (label.clone(), self.text(task, &format!("state_tasks.{label}"))))
                .collect(),
        };
        self.some(json.get("agents"), "agents");
        topology
    }

    fn agent(&mut self, json: &Json, at: &str) -> Agent {
        self.object(json, at, &["id"], &["tools"]);
        Agent { id: self.id(json, at), tools: self.list(json.get("tools"), &format!("{at}.tools"), Self::text) }
    }

    fn resource(&mut self, json: &Json, at: &str) -> Resource {
        self.object(json, at, &["id", "type"], &["config"]);
        let kind = json.get("type");
        self.expect(
            kind.is_none_or(|it| it == "Lock" || it == "Counter"),
            &format!("{at}.type"),
            "\"Lock\" or \"Counter\"",
        );
        json.get("config").inspect(|config| self.object(config, &format!("{at}.config"), &[], &["initial"]));
        let (initial, is_counter) = (json["config"].get("initial"), kind.is_some_and(|kind| kind == "Counter"));
        let units = initial.and_then(Json::as_u64).filter(|&units| units <= i32::MAX as u64);
        let fits = units.is_some() || (initial.is_none() && !is_counter);
        self.expect(fits, &format!("{at}.config.initial"), "a whole number from 0 to 2147483647");
        Resource { id: self.id(json, at), units: units.filter(|_| is_counter) }
    }

    fn channel(&mut self, json: &Json, at: &str) -> Channel {
        self.object(json, at, &["id", "from", "to", "labels"], &["content_labels"]);
        let mut texts = |key: &str| {
            let (value, at) = (json.get(key), format!("{at}.{key}"));
            self.some(value.filter(|_| key != "content_labels"), &at);
            match value {
                Some(one @ Json::String(_)) if matches!(key, "from" | "to") => [self.text(one, &at)].into(),
                _ => self.list(value, &at, Self::text),
            }
        };
        let [from, to, labels, content_labels] = ["from", "to", "labels", "content_labels"].map(&mut texts);
        Channel { id: self.id(json, at), from, to, labels, content_labels }
    }

    fn expect(&mut self, fits: bool, at: &str, what: &str) {
        self.errors.extend((!fits).then(|| format!("{at} must be {what}")));
    }

    fn some(&mut self, list: Option<&Json>, at: &str) {
        self.expect(!list.and_then(Json::as_array).is_some_and(Vec::is_empty), at, "a list of at least one");
    }

    fn object(&mut self, json: &Json, at: &str, needed: &[&str], optional: &[&str]) {
        let Some(object) = json.as_object() else { return self.expect(false, at, "an object") };
        let missing = needed.iter().filter(|&&key| !object.contains_key(key));
        self.errors.extend(missing.map(|key| format!("{at} has no `{key}`")));
        let known = [needed, optional].concat();
        let unknown = object.keys().filter(|key| !known.contains(&key.as_str()));
        self.errors
            .extend(unknown.map(|key| format!("{at} has `{}`, but takes only {}", brief(key), joined(&known, "and"))));
    }

    fn list<T>(&mut self, json: Option<&Json>, at: &str, item: fn(&mut Self, &Json, &str) -> T) -> Vec<T> {
        let items = json.and_then(Json::as_array).filter(|items| items.len() <= ITEMS);
        self.expect(json.is_none() || items.is_some(), at, &format!("a list of at most {ITEMS}"));
        items
            .into_iter()
            .flatten()
            .enumerate()
            .map(|(index, json)| item(self, json, &format!("{at}[{index}]")))
            .collect()
    }

    fn id(&mut self, json: &Json, at: &str) -> String {
        json.get("id").map(|id| self.text(id, &format!("{at}.id"))).unwrap_or_default()
    }

    fn text(&mut self, json: &Json, at: &str) -> String {
        let text = json.as_str().unwrap_or("");
        self.expect(!text.is_empty(), at, "a string that is not empty");
        text.into()
    }
}

fn mistakes(topology: &Topology) -> Vec<String> {
    let mut errors = names(topology);
    let mut carriers = BTreeMap::new();
    for (index, channel) in topology.channels.iter().enumerate() {
        let mut say = |key: &str, text: &str, what: &str| {
            errors.push(format!("channels[{index}].{key}: {:?} {what}", brief(text)))
        };
        for (key, ends) in [("from", &channel.from), ("to", &channel.to)] {
            let unknown = ends.iter().filter(|&end| !topology.agents.iter().any(|agent| agent.id == *end));
            unknown.for_each(|end| say(key, end, "is no agent"));
        }
        // A label is written into strings and comments of the spec.
        let is_odd = |label: &&String| {
            label.contains(|c: char| c.is_control() || "\"\\".contains(c))
                || ["(*", "*)"].iter().any(|it| label.contains(it))
        };
        let odd = channel.labels.iter().filter(is_odd);
        odd.for_each(|label| say("labels", label, "has a quote, a backslash, a control character, `(*` or `*)`"));
        let stray = channel.content_labels.iter().filter(|label| !channel.labels.contains(label));
        stray.for_each(|label| say("content_labels", label, "is not one of the channel's labels"));
        let pairs = channel.from.iter().flat_map(|from| channel.to.iter().map(move |to| (from, to)));
        let mut shared = pairs.map(|pair| (pair, *carriers.entry(pair).or_insert(index))).filter(|it| it.1 != index);
        if let Some(((from, to), other)) = shared.next() {
            let what =
                format!("goes from {from} to {to}, as channels[{other}] does; give one channel both sets of labels");
            say("id", &channel.id, &what);
        }
    }
    errors
}

/// Every id becomes names in one module.
fn names(topology: &Topology) -> Vec<String> {
    let own = |id: &str| ["proc", "start", "done"].map(|end| format!("{}_{end}", variable(id)));
    let agents = topology.agents.iter().map(|it| (&it.id, [&[constant(&it.id)][..], &own(&it.id)].concat()));
    let resources = topology.resources.iter().map(|it| (&it.id, [variable(&it.id)].into()));
    let channels = topology.channels.iter().map(|it| (&it.id, [variable(&it.id)].into()));
    let placed = |section: &'static str| move |(index, (id, names))| (format!("{section}[{index}]"), id, names);
    let all = (agents.enumerate().map(placed("agents")))
        .chain(resources.enumerate().map(placed("resources")))
        .chain(channels.enumerate().map(placed("channels")));
    let taken: BTreeSet<_> = TAKEN.split_whitespace().chain(RESERVED.iter().copied()).collect();
    let is_taken = |name: &&String| {
        taken.contains(&***name)
            || ravel_tla_syntax::is_keyword(name)
            || name.starts_with("WF_")
            || name.starts_with("SF_")
    };
    let (mut errors, mut owners) = (Vec::new(), BTreeMap::<String, String>::new());
    for (at, id, names) in all {
        let (id, names): (&String, Vec<String>) = (id, names);
        let is_plain = id.chars().all(|c| c.is_ascii_alphanumeric() || "_- ".contains(c));
        let fault = if !is_plain || !id.starts_with(|c: char| c.is_ascii_alphabetic()) || id.len() > 100 {
            "must start with a letter, and have at most 100 ASCII letters, digits, `_`, `-` and spaces".into()
        } else if let Some(name) = names.iter().find(is_taken).or((id == FREE).then_some(id)) {
            format!("becomes `{name}`, which already has a meaning in the spec")
        } else if let Some((name, owner)) = names.iter().find_map(|name| owners.get_key_value(name)) {
            format!("becomes `{name}`, and so does {owner}")
        } else {
            owners.extend(names.into_iter().map(|name| (name, at.clone())));
            continue;
        };
        errors.push(format!("{at}.id: {:?} {fault}", brief(id)));
    }
    errors
}
