use std::sync::Arc;

use ravel_base::{Diagnostic, MemoryHost, Meter, Sources};
use ravel_tla_reference::{Evaluator, Value};
use ravel_tla_resolve::{Def, ExprId, Input, Model, load};

pub const INPUT: Input = Input { spec: "T.tla", config: None, library: &[], constants: &[], translate: false };

pub struct Loaded {
    pub model: Option<Model>,
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
}

pub fn module(name: &str, body: &str) -> String {
    format!("---- MODULE {name} ----\n{body}\n====\n")
}

pub fn load_files(files: &[(&str, &str)], input: &Input) -> Loaded {
    let (mut sources, mut diagnostics) = (Sources::default(), Vec::new());
    let model = load(&MemoryHost::new(files), &mut sources, input, &mut diagnostics);
    assert_eq!(model.is_none(), diagnostics.iter().any(Diagnostic::is_error), "{diagnostics:#?}");
    assert!(diagnostics.iter().all(|it| it.hint.is_some()), "{diagnostics:#?}");
    model.iter().for_each(crate::scopes::check);
    Loaded { model, sources, diagnostics }
}

/// `body` is that of the root module, T. In it, `@@@ M` ends a module and starts module M.
pub fn spec(body: &str, config: &str) -> Loaded {
    let mut parts = body.split("@@@ ");
    let mut text = module("T", parts.next().unwrap());
    text.extend(parts.map(|part| part.split_once([' ', '\n']).unwrap()).map(|(name, body)| module(name, body)));
    load_files(&[("T.tla", &text), ("T.cfg", config)], &INPUT)
}

/// The spec loads, and its assumptions are true.
#[track_caller]
pub fn assumes(body: &str, config: &str) {
    spec(body, config).assumptions_hold();
}

/// The spec has one error, with this code. Gives its message and hint.
#[track_caller]
pub fn fails(body: &str, config: &str, code: &str) -> String {
    spec(body, config).error(code)
}

impl Loaded {
    #[track_caller]
    pub fn model(&self) -> &Model {
        self.model.as_ref().unwrap_or_else(|| panic!("{:#?}", self.diagnostics))
    }

    pub fn codes(&self) -> Vec<&str> {
        self.diagnostics.iter().map(|it| it.code).collect()
    }

    #[track_caller]
    pub fn error(&self, code: &str) -> String {
        let errors: Vec<_> = self.diagnostics.iter().filter(|it| it.is_error()).collect();
        assert!(errors.len() == 1 && errors[0].code == code, "expected {code}, found {errors:#?}");
        format!("{}; {}", errors[0].message, errors[0].hint.as_deref().unwrap_or(""))
    }

    /// The text that the first diagnostic points at.
    pub fn place(&self) -> &str {
        self.sources.text(self.diagnostics[0].span.unwrap())
    }

    #[track_caller]
    pub fn def(&self, name: &str) -> &Def {
        self.model().spec.defs.iter().find(|def| def.name == name).unwrap()
    }

    /// Evaluates a formula on a step between states whose variables are all integers.
    #[track_caller]
    pub fn holds(&self, expr: ExprId, current: &[i64], next: &[i64]) -> bool {
        let meter = Meter::new(Arc::new(MemoryHost::default()), None, None);
        let [current, next] = [current, next].map(|state| state.iter().map(|&it| Value::Int(it)).collect::<Vec<_>>());
        let mut evaluator = Evaluator::new(self.model(), &self.sources, meter);
        let [current, next] = [&current, &next].map(|state| Some(&**state).filter(|it| !it.is_empty()));
        evaluator.holds(expr, current, next).unwrap()
    }

    #[track_caller]
    pub fn assumptions_hold(&self) {
        assert!(!self.model().assumptions.is_empty());
        for assumption in &self.model().assumptions {
            assert!(self.holds(assumption.expr, &[], &[]), "{}", self.sources.text(assumption.span));
        }
    }
}
