use std::sync::{Arc, Mutex};

use ravel_base::{Host, MemoryHost, Meter, ReadError, Sources};
use ravel_tla_reference::{Evaluator, Exploration, explore};
use ravel_tla_resolve::{ExprId, Input, Model, load};

pub struct TestHost {
    pub stack: usize,
    pub cancelled: bool,
    pub printed: Mutex<Vec<String>>,
}

impl Default for TestHost {
    fn default() -> Self {
        Self { stack: MemoryHost::default().stack_bytes(), cancelled: false, printed: Mutex::default() }
    }
}

impl Host for TestHost {
    fn read(&self, _path: &str) -> Result<Vec<u8>, ReadError> {
        Err(ReadError::NotFound)
    }

    fn now(&self) -> f64 {
        0.0
    }

    fn cancelled(&self) -> bool {
        self.cancelled
    }

    fn print(&self, line: &str) {
        self.printed.lock().unwrap().push(line.into());
    }

    fn stack_bytes(&self) -> usize {
        self.stack
    }
}

pub struct Loaded {
    pub model: Model,
    pub sources: Sources,
    pub meter: Arc<Meter>,
}

impl Loaded {
    /// `body` starts on line 3 of its module.
    pub fn new(body: &str, config: &str) -> Loaded {
        let text = format!("---- MODULE Test ----\nEXTENDS Integers, Sequences, FiniteSets, TLC\n{body}\n====");
        let host = MemoryHost::new(&[("Test.tla", &text), ("Test.cfg", config)]);
        let (mut sources, mut diagnostics) = (Sources::default(), Vec::new());
        let input = Input { spec: "Test.tla", ..Input::default() };
        let model = load(&host, &mut sources, &input, &mut diagnostics);
        let model = model.unwrap_or_else(|| panic!("{text}\n{diagnostics:#?}"));
        Loaded { model, sources, meter: Meter::new(Arc::new(host), None, None) }
    }

    pub fn evaluator(&self) -> Evaluator<'_> {
        Evaluator::new(&self.model, &self.sources, self.meter.clone())
    }

    pub fn explore(&self) -> Exploration {
        explore(&self.model, &self.sources, self.meter.clone())
    }

    /// What was given to [`expression`].
    pub fn asked(&self) -> ExprId {
        self.model.spec.defs.iter().find(|def| def.name == "Asked").unwrap().body
    }

    /// Its value, or the code of its error.
    pub fn answer(&self) -> String {
        match self.evaluator().value(self.asked(), None, None) {
            Ok(value) => value.to_string(),
            Err(error) => {
                assert!(!self.sources[error.diagnostic.span.unwrap().file].built_in, "{error:?}");
                assert!(error.diagnostic.hint.is_some() || error.diagnostic.code == "assertion-failed", "{error:?}");
                error.diagnostic.code.into()
            }
        }
    }
}

/// An expression that may use the model values `M1` and `M2`.
pub fn expression(definitions: &str, text: &str) -> Loaded {
    Loaded::new(&format!("CONSTANTS M1, M2\n{definitions}\nAsked == {text}\nASSUME TRUE"), "CONSTANTS M1 = M1 M2 = M2")
}

/// The two sides of each line `question ==> answer`.
pub fn rows(table: &str) -> impl Iterator<Item = (&str, &str)> {
    let lines = table.lines().filter(|line| !line.trim().is_empty());
    lines.map(|line| line.split_once(" ==> ").unwrap()).map(|(question, answer)| (question.trim(), answer.trim()))
}

#[track_caller]
pub fn table(table: &str) {
    let answers = rows(table).map(|(text, expected)| (text, expected, expression("", text).answer()));
    let wrong: Vec<_> = answers.filter(|(_, expected, found)| expected != found).collect();
    assert!(wrong.is_empty(), "each is the expression, what was expected and what was found: {wrong:#?}");
}
