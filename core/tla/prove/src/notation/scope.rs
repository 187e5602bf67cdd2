//! What the names mean at the end of the root module. The resolved tree has no table of them, so this errs on the side
//! of taking a name to be in use, and of not relying on it.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use ravel_base::Sources;
use ravel_tla_encode::limits::FIRST_RECURSION;
use ravel_tla_encode::{Encoded, Failure};
use ravel_tla_reference::Value;
use ravel_tla_resolve::{Def, DefId, DefKind, ExprId, ExprKind, InstanceId, Model, safety_formulas};

use crate::Subject;

pub struct Scope {
    /// The names that the spec introduces, with how many definitions or declarations each has.
    names: BTreeMap<String, usize>,
    model_values: BTreeSet<String>,
    /// Those of them that do not come from a standard module as they are.
    own: BTreeSet<String>,
    /// Sets and model values with a name. The declared constants come first.
    pub constants: Vec<(String, Value)>,
}

/// A call of each definition without parameters that the formulas use.
fn used_definitions(model: &Model) -> BTreeMap<DefId, ExprId> {
    let spec = &model.spec;
    let (mut waiting, mut seen, mut found) = (safety_formulas(model), vec![false; spec.exprs.len()], BTreeMap::new());
    while let Some(expr) = waiting.pop() {
        if core::mem::replace(&mut seen[expr.0 as usize], true) {
            continue;
        }
        if let ExprKind::Call(def, args) = &spec[expr].kind {
            found.extend(args.is_empty().then_some((*def, expr)));
            waiting.push(spec[*def].body);
        }
        spec[expr].kind.for_each_child(|child| waiting.push(child));
    }
    found
}

/// Whether the definition may be out of sight: it is LOCAL, or its module is nested or is instantiated somewhere.
fn may_be_hidden(def: &Def, sources: &Sources) -> bool {
    let source = &sources[def.span.file];
    let before = source.text.get(..def.span.start as usize).unwrap_or("");
    let mut headers = before.lines().filter(|line| line.trim_start().starts_with("----"));
    let mut modules = headers.by_ref().filter_map(|line| line.split_once("MODULE")).map(|parts| parts.1.trim_start());
    let module = modules.next().and_then(|rest| rest.split([' ', '-']).next()).unwrap_or("");
    let instantiates = |text: &str| {
        let mut names = text.split("INSTANCE").skip(1).filter_map(|rest| rest.split_whitespace().next());
        names.any(|name| name == module)
    };
    source.built_in
        || before.trim_end().ends_with("LOCAL")
        || modules.next().is_some()
        || sources.iter().any(|source| instantiates(&source.text))
}

impl Scope {
    pub fn new(subject: Subject) -> Encoded<Scope> {
        let (spec, sources) = (&subject.model.spec, subject.sources);
        let mut scope = Scope {
            names: spec.variables.iter().map(|variable| (variable.name.clone(), 1)).collect(),
            model_values: spec.model_values.iter().cloned().collect(),
            own: spec.variables.iter().map(|variable| variable.name.clone()).collect(),
            constants: Vec::new(),
        };
        for def in spec.defs.iter().filter(|def| !def.local && def.kind != DefKind::Hidden) {
            let name = def.name.split_once('!').map_or(&*def.name, |parts| parts.0);
            *scope.names.entry(name.into()).or_default() += 1;
            if !sources[def.span.file].built_in || !sources[spec[def.body].span.file].built_in {
                scope.own.insert(name.into());
            }
        }

        let mut used = Vec::from_iter(used_definitions(subject.model));
        used.sort_by_key(|it| spec[it.0].kind != DefKind::Constant);
        let mut encoder = subject.encoder(FIRST_RECURSION);
        for (def, call) in used.into_iter().map(|(def, call)| (&spec[def], call)) {
            let is_visible = || match def.kind {
                DefKind::Constant => true,
                DefKind::Operator => spec[def.body].instance == InstanceId(0) && !may_be_hidden(def, sources),
                _ => false,
            };
            if !def.local && scope.names.get(&def.name) == Some(&1) && encoder.is_constant(call) && is_visible() {
                match encoder.constant(call) {
                    Ok(Some(value @ (Value::Set(_) | Value::Model { .. }))) => {
                        scope.constants.push((def.name.clone(), value));
                    }
                    Ok(_) => {}
                    Err(Failure::TooLarge(..)) => break,
                    Err(stopped) => return Err(stopped),
                }
            }
        }
        Ok(scope)
    }

    pub fn is_standard(&self, operator: &str) -> bool {
        !self.own.contains(operator)
    }

    pub fn hides(&self, model_value: &str) -> bool {
        self.names.contains_key(model_value)
    }

    pub fn is_taken(&self, name: &str) -> bool {
        self.names.contains_key(name) || self.model_values.contains(name)
    }

    pub fn sets(&self) -> impl Iterator<Item = (&String, &[Value])> {
        self.constants.iter().filter_map(|it| if let Value::Set(all) = &it.1 { Some((&it.0, &all[..])) } else { None })
    }

    pub fn is_named_element(&self, value: &Value) -> bool {
        self.sets().any(|set| set.1.binary_search(value).is_ok())
    }
}
