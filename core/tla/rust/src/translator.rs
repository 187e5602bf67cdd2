//! The state of one translation, and its refusals.

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::path::file_name;
use ravel_base::{Diagnostic, Phase, Span};
use ravel_tla_resolve::{DefId, ExprId, LocalId, Spec, VarId};

use crate::catalog::Catalog;
use crate::code::{Code, Form, Let, Mode, Text};
use crate::instances::Instance;
use crate::names::{self, Namer, snake};
use crate::scope::Frame;
use crate::steps::Variant;
use crate::ty::Ty;
use crate::uses::{Name, Reads};
use crate::write::own;
use crate::{Fallible, Subject, limits};

/// The stack that one level of nesting is taken to need.
const BYTES_PER_LEVEL: usize = 16 << 10;

/// A variable of the generated code.
#[derive(Clone, PartialEq)]
pub struct Live {
    pub name: String,
    pub ty: Ty,
    pub is_lazy: bool,
}

/// A stack of variables, which reads as a slice.
#[derive(Clone, Default)]
pub struct Lives {
    list: Vec<Live>,
    names: BTreeSet<String>,
}

impl Lives {
    pub fn truncate(&mut self, height: usize) {
        for live in self.list.drain(height.min(self.list.len())..) {
            self.names.remove(&live.name);
        }
    }
}

impl core::ops::Deref for Lives {
    type Target = [Live];

    fn deref(&self) -> &[Live] {
        &self.list
    }
}

pub struct Translator<'a> {
    pub subject: &'a Subject<'a>,
    pub spec: &'a Spec,
    pub catalog: Catalog<'a>,
    /// The fields of `State`.
    pub fields: Vec<(String, Ty)>,
    pub instances: Vec<Instance>,
    /// The positions among `instances`, each after its definition.
    pub by_definition: BTreeSet<(DefId, usize)>,
    pub actions: Vec<Variant>,
    /// The position among `actions`, for a definition and its parameters.
    pub action_positions: BTreeMap<(Option<DefId>, Vec<LocalId>), usize>,
    pub action_names: Namer,
    /// Whether an action's argument got a wider type after code for it had been written.
    pub is_stale: bool,
    /// The variables in scope. None hides another, so text keeps its meaning wherever it is put.
    pub live: Lives,
    /// Goes up whenever code is made that may panic.
    pub risks: usize,
    pub summaries: BTreeMap<DefId, Reads>,
    pub needed: BTreeMap<(DefId, Name), bool>,
    /// The innermost expression that the user wrote.
    pub site: Option<Span>,
    depth: usize,
    steps: usize,
}

impl<'a> Translator<'a> {
    pub fn new(subject: &'a Subject<'a>) -> Fallible<Self> {
        let spec = &subject.model.spec;
        let mut catalog = Catalog::new(spec, subject.sources, subject.types);
        let (mut fields, mut namer) = (Vec::new(), Namer::without(""));
        for (at, variable) in (0..).zip(&spec.variables) {
            let inferred = subject.types.variable(spec, VarId(at));
            let ty = catalog.import(&inferred).ok_or_else(|| {
                let what = format!("the variable `{}`, whose type is {inferred}", variable.name);
                refusal(Some(variable.span), &what, "Rust needs a type that is known and does not contain itself")
            })?;
            catalog.named(&ty, &variable.name);
            fields.push((namer.take(&snake(&variable.name)), ty));
        }
        catalog.stored = catalog.declared.iter().map(|it| it.ty.clone()).collect();
        Ok(Translator {
            subject,
            spec,
            catalog,
            fields,
            instances: Vec::new(),
            by_definition: BTreeSet::new(),
            actions: Vec::new(),
            action_positions: BTreeMap::new(),
            action_names: Namer::without("Self"),
            is_stale: false,
            live: Lives::default(),
            risks: 0,
            summaries: BTreeMap::new(),
            needed: BTreeMap::new(),
            site: None,
            depth: 0,
            steps: 0,
        })
    }

    pub fn is_built_in(&self, span: Span) -> bool {
        self.subject.sources[span.file].built_in
    }

    /// Works on an expression within the limits. The variables that the work declares end with it.
    pub fn at<T>(&mut self, expr: ExprId, work: impl FnOnce(&mut Self) -> Fallible<T>) -> Fallible<T> {
        let meter = self.subject.meter;
        self.steps += 1;
        if self.steps.is_multiple_of(1024) && meter.poll().is_err() {
            self.steps = limits::STEPS;
        }
        if self.steps >= limits::STEPS {
            return Err(self.refuse("a spec that unfolds to so much code", "give repeated parts a definition"));
        } else if self.depth >= limits::DEPTH.min(meter.host().stack_bytes() / BYTES_PER_LEVEL) {
            return Err(self.refuse("definitions that nest so deeply", "make the chain of definitions shorter"));
        }
        let (site, height, span) = (self.site, self.live.len(), self.spec[expr].span);
        if !self.is_built_in(span) {
            self.site = Some(span);
        }
        self.depth += 1;
        let result = work(self);
        (self.site, self.depth) = (site, self.depth - 1);
        self.live.truncate(height);
        result
    }

    pub fn refuse(&self, what: &str, hint: &str) -> Box<Diagnostic> {
        refusal(self.site, what, hint)
    }

    /// The start of the user's expression, in backticks.
    pub fn quote(&self) -> String {
        let text = self.site.map_or("", |span| self.subject.sources.text(span));
        let start: String = text.lines().next().unwrap_or("").chars().take(50).collect();
        format!("`{start}{}`", if start.len() < text.len() { " ..." } else { "" })
    }

    /// A message for a panic, with the place in the spec.
    pub fn message(&self, text: &str) -> String {
        let (sources, Some(span)) = (self.subject.sources, self.site) else { return text.into() };
        let file = file_name(&sources[span.file].path);
        format!("{file}:{}: {text}", sources.position(span).line)
    }

    pub fn fail(&mut self, text: &str) -> Code {
        self.risks += 1;
        Code { ty: Ty::Never, form: Form::Fail(self.message(text)) }
    }

    /// Declares a variable, and gives its name.
    pub fn variable(&mut self, wish: &str, ty: &Ty) -> String {
        let is_taken = |name: &str| matches!(name, "next" | "state") || self.live.names.contains(name);
        let name = names::free(&snake(wish), is_taken);
        self.live.names.insert(name.clone());
        self.live.list.push(Live { name: name.clone(), ty: ty.clone(), is_lazy: false });
        name
    }

    pub fn lazy_variable(&mut self, wish: &str, ty: &Ty) -> (String, Code) {
        let name = self.variable(wish, ty);
        self.live.list.last_mut().into_iter().for_each(|it| it.is_lazy = true);
        (name.clone(), Code::lasting(ty.clone(), format!("tla::force({name})"), Mode::Ref))
    }

    /// Puts a value in a variable, unless it is a literal or in one already.
    pub fn bind(&mut self, wish: &str, code: Code, lets: &mut Vec<Let>) -> Code {
        if code.is_simple() && !matches!(&code.form, Form::Text(it) if it.text.contains('.')) {
            return code;
        }
        let text: Text = self.text(&code);
        let text = if text.temporary { own(text, &code.ty) } else { text };
        let value = self.passed(&Code { ty: code.ty.clone(), form: Form::Text(text) });
        let name = self.variable(wish, &code.ty);
        lets.push(Let { name: name.clone(), value });
        Code::variable(code.ty, &name)
    }

    /// A value that may be written several times.
    pub fn simple(&mut self, wish: &str, code: Code, lets: &mut Vec<Let>) -> Code {
        if code.is_simple() { code } else { self.bind(wish, code, lets) }
    }

    /// The name of the state, if all its variables have their values.
    pub fn whole(&self, frame: &Frame) -> Option<&'static str> {
        match frame {
            Frame::Whole(name) => Some(name),
            Frame::Draft(name, assigned) if assigned.len() == self.fields.len() => Some(name),
            _ => None,
        }
    }

    pub fn read(&self, var: VarId, frame: &Frame) -> Fallible<Code> {
        let (field, ty) = &self.fields[var.0 as usize];
        let of = |state| Code::lasting(ty.clone(), format!("{state}.{field}"), Mode::Place);
        let found = match frame {
            Frame::Whole(state) => Some(of(state)),
            Frame::Draft(state, assigned) => assigned.contains(&var).then(|| of(state)),
            Frame::Parts(parts) => parts[var.0 as usize].clone(),
            Frame::Absent => None,
        };
        found.ok_or_else(|| {
            let what = format!("a use of `{}` where it may have no value yet", self.spec[var].name);
            self.refuse(&what, "assign it in an earlier conjunct, outside any `\\A`")
        })
    }
}

pub fn refusal(span: Option<Span>, what: &str, hint: &str) -> Box<Diagnostic> {
    Diagnostic::error(Phase::Semantic, "untranslatable", span, format!("cannot translate {what}")).hint(hint).into()
}
