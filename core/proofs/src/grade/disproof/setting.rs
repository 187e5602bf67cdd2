//! Values for a task's constants, and the checks that are worth running with them.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Host, Meter, Sources};
use ravel_tla_reference::Evaluator;
use ravel_tla_resolve::{Input, Level, load, load_and_survey, load_queries};
use ravel_tla_syntax::ast::{Config, Name};
use ravel_tla_syntax::{parse_config, whole_file};

use super::confirm::{Values, assignments};
use super::{CONFIG, MODULE, Model, first_error};
use crate::grade::{Files, Task, is_task};

/// For computing the constants of one model.
const SECONDS: f64 = 10.0;

pub struct Setting {
    pub label: String,
    pub named: bool,
    pub values: Values,
    /// The model's, but for those that the task has too.
    files: Files,
    module: String,
    config: Config,
    /// The lines of the configuration that say neither what to run nor what to check.
    bounds: String,
}

/// One check: a module that extends `base`, and its configuration.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Question {
    base: String,
    definitions: String,
    config: String,
    /// Absent if the configuration says what to check.
    property: Option<String>,
    /// Whether the property has been put so that no finite trace violates it.
    cycles: bool,
}

impl Setting {
    pub fn of(task: &Task, model: &Model, has_time: &dyn Fn() -> bool) -> Result<Self, String> {
        let mut files = model.files.clone();
        files.retain(|name, _| *name != task.name && !task.context.contains_key(name));
        let host = task.host(files.clone());
        let namesake = format!("{}.tla", model.config.rsplit_once('.').map_or(&*model.config, |(stem, _)| stem));
        let module = model.module.clone().or_else(|| host.read(&namesake).is_ok().then_some(namesake));
        let module = module.unwrap_or_else(|| {
            let others = files.iter().filter(|(name, bytes)| name.ends_with(".tla") && !is_task(bytes));
            let mut modules = [&task.name].into_iter().chain(others.map(|(name, _)| name)).take_while(|_| has_time());
            modules.find(|module| loads(&*host, module, &model.config)).unwrap_or(&task.name).clone()
        });
        let label = format!("{module} and {}", model.config);
        Ok(Self { label, named: model.named, ..Self::read(task, files, module, &model.config)? })
    }

    pub fn proposed(task: &Task) -> Option<Self> {
        let input = Input { spec: &task.name, ..Input::default() };
        let (_, survey) = load_and_survey(&*task.host([]), &mut Sources::default(), &input, &mut Vec::new());
        let guesses = survey?.proposal?.constants.into_iter().map(|guess| (guess.name, guess.value));
        let files = [(CONFIG.into(), assignments(&guesses.collect()).as_bytes().into())].into();
        Self::read(task, files, task.name.clone(), CONFIG).ok()
    }

    fn read(task: &Task, files: Files, module: String, path: &str) -> Result<Self, String> {
        let (host, claim) = (task.host(files.clone()), &task.claim);
        let (mut sources, mut diagnostics) = (Sources::default(), Vec::new());
        let file = sources.add(path, &host.read(path).unwrap_or_default());
        let config = parse_config(&sources, whole_file(&sources, file), &mut Vec::new());
        let mut bounds: String =
            config.constants.iter().map(|it| format!("CONSTANT {}\n", sources.text(it.span))).collect();
        bounds += &lines("CONSTRAINT", &config.constraints);
        bounds += &lines("ACTION_CONSTRAINT", &config.action_constraints);
        bounds += &(lines("VIEW", &config.view) + &lines("SYMMETRY", &config.symmetry));

        let is_set = |name: &&String| config.constants.iter().any(|it| it.name.text == **name);
        let outsiders = claim.outsiders.iter().map(|(name, _)| name).filter(is_set);
        let names: Vec<String> = claim.constants.iter().chain(outsiders).cloned().collect();
        let input = Input { spec: &module, config: Some(path), ..Input::default() };
        let mut sources = Sources::default();
        let loaded = load_queries(&*host, &mut sources, &input, &names, &mut diagnostics);
        let (model, resolved) = loaded.ok_or_else(|| first_error(&diagnostics))?;
        let mut evaluator = Evaluator::new(&model, &sources, Meter::new(host, Some(SECONDS), None));
        let mut values = Values::new();
        for (name, query) in names.into_iter().zip(resolved) {
            let value = evaluator.value(query.map_err(|error| error.message)?.expr, None, None);
            values.insert(name, value.map_err(|error| error.diagnostic.message)?.to_string());
        }
        Ok(Self { label: "proposed constants".into(), named: false, values, files, module, config, bounds })
    }

    /// One for the model's own behaviour, which may follow a script, and one for the goal's.
    pub fn questions(&self, task: &Task) -> Vec<Question> {
        let (config, sides) = (&self.config, task.claim.sides.as_ref());
        let ask = |base: &str, definitions: &str, config: String, property: Option<&String>| Question {
            base: base.strip_suffix(".tla").unwrap_or(base).into(),
            definitions: definitions.into(),
            config,
            property: property.cloned(),
            cycles: false,
        };
        let (mut own, mut goals) = (Vec::new(), Vec::new());
        let behavior = lines("SPECIFICATION", &config.specification) + &lines("INIT", &config.init);
        if !behavior.is_empty() && task.claim.level != Level::Constant {
            let run = format!("{}{behavior}{}", self.bounds, lines("NEXT", &config.next));
            let checked = lines("INVARIANT", &config.invariants) + &lines("PROPERTY", &config.properties);
            own.extend(sides.map(|(_, property)| ask(&self.module, "", run.clone(), Some(property))));
            own.extend((!checked.is_empty()).then(|| ask(&self.module, "", run + &checked, None)));
        }
        if let Some((premise, property)) = sides {
            let name = premise.trim_matches(['(', ')', '\n', ' ', '\t']);
            let (definitions, run) = match task.claim.level {
                // Put like this, it is the model's own question if that runs the same formula.
                Level::Temporal if name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') => {
                    (String::new(), format!("SPECIFICATION {name}\n"))
                }
                Level::Temporal => (format!("RavelSpec == {premise}"), "SPECIFICATION RavelSpec\n".into()),
                Level::State => {
                    (format!("RavelInit == {premise}\nRavelNext == FALSE"), "INIT RavelInit NEXT RavelNext\n".into())
                }
                Level::Constant | Level::Action => return Vec::new(),
            };
            goals.push(ask(&self.module, &definitions, format!("{}{run}", self.bounds), Some(property)));
            goals.push(ask(&task.name, &definitions, assignments(&self.values) + &run, Some(property)));
        }
        // The model may lack the goal's names, so each has a second choice.
        let first =
            |choices: Vec<Question>| choices.into_iter().find(|it| loads(&*self.host(task, it), MODULE, CONFIG));
        [own, goals].into_iter().filter_map(first).collect()
    }

    pub fn host(&self, task: &Task, Question { base, definitions, config, property, .. }: &Question) -> Arc<dyn Host> {
        let (defined, checked) = match property {
            Some(property) => (format!("RavelProperty == {property}"), "PROPERTY RavelProperty"),
            None => Default::default(),
        };
        let module = format!("---- MODULE {MODULE} ----\nEXTENDS {base}\n{definitions}\n{defined}\n====\n");
        let made = [(format!("{MODULE}.tla"), module), (CONFIG.into(), format!("{config}{checked}"))];
        task.host(self.files.clone().into_iter().chain(made.map(|(name, text)| (name, text.as_bytes().into()))))
    }
}

impl Question {
    /// The same, asked so that only an infinite and fair behaviour answers it.
    pub fn for_cycles(self) -> Option<Self> {
        let property = self.property.as_ref().filter(|_| !self.cycles)?;
        Some(Self { property: Some(format!("~ ~{property}")), cycles: true, ..self })
    }
}

fn lines<'a>(keyword: &str, names: impl IntoIterator<Item = &'a Name>) -> String {
    names.into_iter().map(|name| format!("{keyword} {}\n", name.text)).collect()
}

fn loads(host: &dyn Host, spec: &str, config: &str) -> bool {
    let input = Input { spec, config: Some(config), ..Input::default() };
    load(host, &mut Sources::default(), &input, &mut Vec::new()).is_some()
}
