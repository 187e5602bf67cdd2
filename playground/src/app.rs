//! The state of the page.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use ravel_report::{Analysis, Work, is_net};
use serde::Serialize;
use wasm_bindgen::JsValue;

use crate::checking::{Outcome, Run};
use crate::files;
use crate::js::{self, Ravel};
use crate::store::{self, Preferences};

/// A signal for JavaScript values, which cannot leave their thread.
pub type Local<T> = RwSignal<T, LocalStorage>;

/// The part of the work that gives a spec its meaning. It serialises as the package's options.
#[derive(Clone, Default, PartialEq, Serialize)]
pub struct Project {
    pub spec: String,
    pub files: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub config: Option<String>,
    pub translate: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub formula: Option<String>,
    #[serde(skip)]
    pub binary: bool,
}

impl Project {
    pub fn is_design(&self) -> bool {
        files::is_design(&self.spec)
    }

    pub fn is_net(&self) -> bool {
        is_net(&self.spec)
    }

    pub fn is_spec(&self) -> bool {
        !self.is_design() && !self.is_net()
    }

    /// A spec that comes with tool calls is a policy for them.
    pub fn is_policy(&self) -> bool {
        self.is_spec() && self.files.contains_key("calls.jsonl")
    }

    /// Whether it is a policy or a coordination protocol. Those have their checks and views in `js/agents`.
    pub fn is_for_agents(&self) -> bool {
        self.is_policy() || self.spec == "Protocol.tla" && self.files.contains_key("ir.json")
    }

    /// The package's options, in which a binary file is bytes.
    pub fn options(&self) -> JsValue {
        let options = js::to_js(self);
        if self.binary { js::with_bytes(&options) } else { options }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Pane {
    Result,
    Explorer,
    Graph,
    Induction,
    Translation,
    Examinations,
}

#[derive(Clone, PartialEq)]
pub enum Dialog {
    Gallery,
    Share,
    Settings,
    /// For a new file, or for the one of this name.
    FileName(Option<String>),
}

#[derive(Clone, PartialEq)]
pub struct Notice {
    pub text: String,
    pub failure: bool,
    /// The work as it was, if the notice is about a change that took something away.
    pub undo: Option<Work>,
}

/// Each has a Worker of its own, so that none waits for another.
#[derive(Clone)]
pub struct Engines {
    pub editor: Ravel,
    pub search: Ravel,
    pub inspector: Ravel,
}

#[derive(Clone, Copy)]
pub struct App {
    pub work: RwSignal<Work>,
    /// The name under which the work is saved. An example or a link gets one when it is first changed.
    pub saved_as: RwSignal<Option<String>>,
    /// Whether the browser has refused to save some work, which then lasts only as long as the tab.
    pub unsaved: RwSignal<bool>,
    /// Fires when other work takes the place of this.
    pub opened: Trigger,
    pub project: Memo<Project>,
    /// Adding or removing a file can change this, which makes the panes anew.
    pub for_agents: Memo<bool>,
    pub analysis: RwSignal<Analysis>,
    pub animated: Memo<bool>,
    /// The file in the editor.
    pub file: RwSignal<String>,
    /// The name and text of a built-in module that is being read.
    pub library: RwSignal<Option<(String, String)>>,
    /// The location of the present step's action.
    pub highlight: Local<JsValue>,
    /// The diagnostics with which the induction table marks the editor, or null.
    pub marks: Local<JsValue>,
    pub run: Local<Option<Run>>,
    pub outcome: Local<Option<Outcome>>,
    pub pane: RwSignal<Pane>,
    pub dialog: RwSignal<Option<Dialog>>,
    pub notice: RwSignal<Option<Notice>>,
    pub lesson: RwSignal<Option<usize>>,
    pub preferences: RwSignal<Preferences>,
    engines: StoredValue<Engines, LocalStorage>,
}

impl App {
    pub fn new() -> App {
        let (work, analysis) = (RwSignal::new(Work::default()), RwSignal::new(Analysis::default()));
        let project = |work: &Work| Project {
            spec: work.spec.clone(),
            files: work.files.clone(),
            config: work.config.clone(),
            translate: work.settings.translate == Some(true),
            formula: work.formula.clone(),
            binary: work.binary,
        };
        let engines = Engines { editor: Ravel::new(), search: Ravel::new(), inspector: Ravel::new() };
        let project = Memo::new(move |_| project(&work.read()));
        App {
            work,
            saved_as: RwSignal::new(None),
            unsaved: RwSignal::new(js::is_unsaved(None)),
            opened: Trigger::new(),
            project,
            for_agents: Memo::new(move |_| project.read().is_for_agents()),
            analysis,
            animated: Memo::new(move |_| analysis.read().symbols.iter().any(|symbol| symbol.name == "AnimView")),
            file: RwSignal::default(),
            library: RwSignal::new(None),
            highlight: RwSignal::new_local(JsValue::NULL),
            marks: RwSignal::new_local(JsValue::NULL),
            run: RwSignal::new_local(None),
            outcome: RwSignal::new_local(None),
            pane: RwSignal::new(Pane::Result),
            dialog: RwSignal::new(None),
            notice: RwSignal::new(None),
            lesson: RwSignal::new(None),
            preferences: RwSignal::new(store::preferences()),
            engines: StoredValue::new_local(engines),
        }
    }

    pub fn engines(self) -> Engines {
        self.engines.get_value()
    }

    pub fn project_js(self) -> JsValue {
        self.project.read().options()
    }

    /// Only opening other work changes this, and that makes the panes anew.
    pub fn has_design(self) -> bool {
        self.project.read_untracked().is_design()
    }

    pub fn has_net(self) -> bool {
        self.project.read_untracked().is_net()
    }

    pub fn has_spec(self) -> bool {
        self.project.read_untracked().is_spec()
    }

    /// Whether there is a spec that can also be proved, simulated, explored and embedded.
    pub fn has_plain_spec(self) -> bool {
        self.has_spec() && !self.for_agents.get_untracked()
    }

    pub fn workers(self) -> u32 {
        self.preferences.read_untracked().workers.unwrap_or(u32::MAX).min(js::threads())
    }

    /// Fetches the elements for designs, nets and certificates, and if asked those for proofs. Those on the page come
    /// to life when they arrive.
    pub fn load_elements(self, proofs: bool) {
        let net = self.has_net();
        spawn_local(async move {
            if let Err(error) = js::load_elements(net, proofs).await {
                self.fail(js::reason(&error));
            }
        });
    }

    /// Makes a change of the user's, and saves it.
    pub fn change(self, change: impl FnOnce(&mut Work)) {
        self.work.update(change);
        self.withdraw_undo();
        store::save(self);
    }

    /// The same for a change that takes something away: a notice offers to undo it.
    pub fn change_undoably(self, text: String, change: impl FnOnce(&mut Work)) {
        let undo = Some(self.work.get_untracked());
        self.change(change);
        self.notice.set(Some(Notice { text, failure: false, undo }));
    }

    /// Once the work has changed again, undoing an earlier change would lose that.
    pub fn withdraw_undo(self) {
        if self.notice.read_untracked().as_ref().is_some_and(|notice| notice.undo.is_some()) {
            self.notice.set(None);
        }
    }

    pub fn fail(self, text: String) {
        self.notice.set(Some(Notice { text, failure: true, undo: None }));
    }

    /// The result of a call to the package. That rejects only through a bug, which must not pass unseen.
    pub fn expect<T>(self, result: Result<T, JsValue>) -> Option<T> {
        result.map_err(|error| self.fail(format!("Ravel has a bug, please report it: {}", js::reason(&error)))).ok()
    }
}

/// Runs `job` on each new input, one at a time. Of the inputs that arrive meanwhile, only the last gets its turn.
pub fn keep_up<I: 'static>(input: impl Fn() -> Option<I> + 'static, job: impl AsyncFn(I) + Copy + 'static) {
    let (waiting, busy) = (Rc::new(Cell::new(None)), Rc::new(Cell::new(false)));
    Effect::new(move || {
        waiting.set(input());
        if !busy.replace(true) {
            let (waiting, busy) = (waiting.clone(), busy.clone());
            spawn_local(async move {
                while let Some(input) = waiting.take() {
                    job(input).await;
                }
                busy.set(false);
            });
        }
    });
}
