//! Small instances: the configuration's or a proposed one, and others of nearby sizes.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use ravel_api::Prove;
use ravel_base::path::is_module;
use ravel_base::{FileId, Host, Overlay, Sources, Span};
use ravel_report::{CheckRequest, Report};
use ravel_tla_resolve::{Builtin, DefId, DefKind, ExprId, ExprKind, Proposal};
use ravel_tla_syntax::ast::{AssignmentKind, Config};
use ravel_tla_syntax::{parse_config, parse_file, whole_file};

use super::conjuncts::parts;
use super::goal::{Formula, Goal};
use super::reading::{Module, is_name, one_line, words};

/// What stands for a definition such as `Ballot == Nat`, where there is no configuration to say.
const FEW_NUMBERS: &str = "{0, 1, 2}";

/// The configuration among the files that loading a model has read.
pub fn configuration(sources: &Sources, request: &CheckRequest, spec: &str) -> Option<Config> {
    let files = || (0..).map(FileId).zip(sources.iter()).filter(|(_, source)| !source.built_in);
    let own = files().find(|(_, source)| !is_module(&source.path) && source.path != "--constant");
    let block = || {
        let path = request.config.as_deref().unwrap_or(spec);
        let blocks = parse_file(sources, files().find(|it| it.1.path == path)?.0, &mut Vec::new()).configs;
        let name = super::split(path).1;
        blocks.iter().find(|block| block.name.text == name).or(blocks.first()).map(|block| block.body)
    };
    let text = own.map(|(file, _)| whole_file(sources, file)).or_else(block)?;
    Some(parse_config(sources, text, &mut Vec::new()))
}

#[derive(Clone, PartialEq)]
enum Setting {
    Value(String),
    /// A value from the command line.
    Override(String),
    /// A whole line of any other kind.
    Line(String),
}

#[derive(Clone, Default, PartialEq)]
pub struct Instance {
    constants: Vec<(String, Setting)>,
    /// The configuration's constraints, as its lines.
    constraints: String,
}

impl Instance {
    pub fn configured(config: &Config, sources: &Sources) -> Instance {
        let constants = config.constants.iter().map(|line| {
            let setting = match &line.kind {
                AssignmentKind::Value { arguments, value } if arguments.is_empty() && line.module.is_none() => {
                    let after = sources.text(Span { start: line.name.span.end, ..line.span });
                    let text = sources.text(value.span);
                    // Anything else, such as a value of several lines, is copied as it stands.
                    (after.trim_start_matches([' ', '=']) == text && !text.contains('\n'))
                        .then(|| Setting::Value(text.into()))
                }
                _ => None,
            };
            let indent = " ".repeat(sources.position(line.span).column as usize - 1);
            (line.name.text.clone(), setting.unwrap_or_else(|| Setting::Line(indent + sources.text(line.span))))
        });
        let states = config.constraints.iter().map(|name| format!("CONSTRAINT {}\n", name.text));
        let steps = config.action_constraints.iter().map(|name| format!("ACTION_CONSTRAINT {}\n", name.text));
        Instance { constants: constants.collect(), constraints: states.chain(steps).collect() }
    }

    pub fn proposed(proposal: &Proposal, module: &Module, goal: &Goal) -> Instance {
        let spec = module.spec();
        let roots: Vec<_> = goal.invariants.iter().chain([&goal.spec]).map(|formula| formula.expr).collect();
        let used = module.reach(&roots, |_| true);
        let is_needed =
            |name: &str| module.named(name).any(|it| spec[it].kind == DefKind::Constant || used.contains(&it));
        let guesses = proposal.constants.iter().filter(|guess| is_needed(&guess.name));
        let mut constants: Vec<_> = guesses.map(|it| (it.name.clone(), Setting::Value(it.value.clone()))).collect();
        let is_infinite = |def: &DefId| match spec[spec[*def].body].kind {
            ExprKind::Call(set, _) => {
                matches!(spec[spec[set].body].kind, ExprKind::Builtin(Builtin::Nat | Builtin::Int, _))
            }
            _ => false,
        };
        let infinite = module.reach(&[goal.spec.expr], |def| !module.is_built_in(def)).into_iter().filter(is_infinite);
        let infinite = infinite.filter(|&def| !spec[def].local && spec[def].kind == DefKind::Operator);
        constants.extend(infinite.map(|def| (spec[def].name.clone(), Setting::Value(FEW_NUMBERS.into()))));
        Instance { constants, constraints: String::new() }
    }

    /// Each is `Name=expression`.
    pub fn overridden(mut self, constants: &[String]) -> Instance {
        for (name, value) in constants.iter().filter_map(|text| text.split_once('=')) {
            self.constants.retain(|constant| constant.0 != name.trim());
            self.constants.push((name.trim().into(), Setting::Override(value.trim().into())));
        }
        self
    }

    pub fn numbers(&self) -> Vec<(String, i64)> {
        let number = |(name, setting): &(String, Setting)| match setting {
            Setting::Value(text) | Setting::Override(text) => Some((name.clone(), text.parse().ok()?)),
            Setting::Line(_) => None,
        };
        self.constants.iter().filter_map(number).collect()
    }

    /// With each number and each listed set larger by so much. The assumptions may not hold of it.
    pub fn resized(&self, by: i64) -> Instance {
        let (mut other, mut count) = (self.clone(), 0);
        for (_, setting) in other.constants.iter_mut().filter(|_| by != 0) {
            // Every second one grows by one less, since sizes that are all equal hide much.
            if let Setting::Value(text) | Setting::Override(text) = setting
                && let Some(new) = resized(text, if by > 0 { by - count % 2 } else { by })
            {
                (*text, count) = (new, count + 1);
            }
        }
        other
    }

    /// The definitions that it gives another meaning.
    pub fn replaced(&self, module: &Module) -> Vec<String> {
        let spec = module.spec();
        let definition = |name: &str| {
            let is_it = |own: &str| own == name || own.rsplit('!').next() == Some(name);
            let named = || spec.defs.iter().filter(|def| !def.local && is_it(&def.name));
            let is_declared = named().any(|def| def.kind == DefKind::Constant && def.name == name);
            named().find(|def| !is_declared && matches!(def.kind, DefKind::Operator | DefKind::Function))
        };
        let replaced: Vec<_> = self.constants.iter().filter_map(|it| Some((it, definition(&it.0)?))).collect();
        // A model value is just what `CHOOSE v : v \notin S` asks for. Two such choices may be equal, though.
        if let [((name, Setting::Value(value)), def)] = replaced[..]
            && let ExprKind::Choose(bound, body) = &spec[def.body].kind
            && matches!(spec[*body].kind, ExprKind::Builtin(Builtin::NotIn, _))
            && bound.set.is_none()
            && name == value
        {
            return Vec::new();
        }
        replaced.iter().map(|(constant, _)| constant.0.clone()).collect()
    }
}

fn resized(text: &str, by: i64) -> Option<String> {
    if let Ok(number) = text.parse::<i64>() {
        return number.checked_add(by).filter(|&new| number > 0 && new > 0).map(|new| new.to_string());
    }
    let listed = text.strip_prefix('{')?.strip_suffix('}')?.split(',').map(str::trim);
    let mut elements: Vec<String> = listed.map(String::from).collect();
    if !elements.iter().all(|it| words(it).eq([it.trim_matches('"')])) {
        return None;
    }
    let size = usize::try_from(elements.len() as i64 + by).ok().filter(|&size| size > 0)?;
    let last = elements.last()?.clone();
    let quote = if last.starts_with('"') { "\"" } else { "" };
    let stem = last.trim_matches('"').trim_end_matches(|c: char| c.is_ascii_digit());
    let more = (1..).map(|number| format!("{quote}{stem}{number}{quote}"));
    let more: Vec<_> = more.filter(|it| !elements.contains(it)).take(size.saturating_sub(elements.len())).collect();
    elements.extend(more);
    Some(format!("{{{}}}", elements[..size].join(", ")))
}

/// The goal as a question for `prove`.
pub struct Question<'a> {
    request: &'a CheckRequest,
    /// The spec's file, with a definition at its end for each formula that has no name.
    file: (String, String),
    lines: String,
    /// Each invariant's name in the configuration, and its text.
    pub invariants: Vec<(String, String)>,
}

impl<'a> Question<'a> {
    /// `text` is the spec's, and its module ends at `end`.
    pub fn new(request: &'a CheckRequest, module: &Module, goal: &Goal, path: &str, text: &str, end: usize) -> Self {
        let mut definitions = String::new();
        let mut name = |formula: &str, stem: &str| {
            if is_name(formula) {
                return String::from(formula);
            }
            let name = module.unused(stem);
            definitions += &format!("\n{name} == {formula}\n");
            name
        };
        let mut lines = format!("SPECIFICATION {}\n", name(&goal.spec.text, "TheSpec"));
        let texts = |whole: &Formula| match module.spec()[whole.expr].kind {
            ExprKind::Call(..) => vec![whole.text.clone()],
            _ => parts(module, whole.expr).into_iter().filter_map(|it: ExprId| module.quote(it, &[])).collect(),
        };
        let mut invariants = Vec::new();
        for text in goal.invariants.iter().flat_map(texts) {
            let name = name(&text, &format!("Goal{}", invariants.len() + 1));
            lines += &format!("INVARIANT {name}\n");
            invariants.push((name, one_line(&text)));
        }
        let cut = text.get(..end).unwrap_or(text).trim_end().trim_end_matches('=').len();
        let file = (path.into(), format!("{}{definitions}{}", &text[..cut], &text[cut..]));
        Question { request, file, lines, invariants }
    }

    pub fn ask(&self, instance: &Instance, host: &Arc<dyn Host>, seconds: f64) -> Report {
        let (mut request, mut config) = (self.request.clone(), format!("{}{}", self.lines, instance.constraints));
        request.constants.clear();
        for (name, setting) in &instance.constants {
            match setting {
                Setting::Value(value) => config += &format!("CONSTANT {name} = {value}\n"),
                Setting::Line(line) => config += &format!("CONSTANT\n{line}\n"),
                Setting::Override(value) => request.constants.push(format!("{name}={value}")),
            }
        }
        let path = String::from("small instance.cfg");
        (request.config, request.timeout) = (Some(path.clone()), Some(seconds));
        (request.no_deadlock, request.deny_warnings) = (true, false);
        let files = [self.file.clone(), (path, config)].map(|(path, text)| (path, text.into()));
        let host = Overlay::over(host.clone(), files.into()).printing();
        Prove::new(request, Arc::new(host)).finish().report
    }
}
