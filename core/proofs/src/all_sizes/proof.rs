//! Writes the proof by induction: the initial states, one step for each action, and the goal.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_tla_resolve::{DefId, DefKind, ExprId, ExprKind, Level};

use super::conjuncts::Conjunct;
use super::frame::Frame;
use super::goal::{Formula, Goal, Split};
use super::page::{Page, wrapped};
use super::reading::{Module, is_name};

/// The theorems about finite sets that are cited if a step stays open, and those that are added if it still does.
/// The kernel knows the sizes of listed sets, and FS_AddElement would send the solver in circles.
pub const FINITE_SETS: [&[&str]; 2] = [&["FS_Subset", "FS_Union", "FS_Interval"], &["FS_MajoritiesIntersect"]];

/// In the order of the proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Init,
    Action(usize),
    Stutter,
    /// That the actions are all that there are.
    Cover,
    /// That the invariant implies the goal.
    Goal,
    /// The temporal reasoning around the rest.
    Induction,
}

/// A part, for the whole invariant or for one conjunct.
pub type Leaf = (Part, Option<usize>);

/// What a leaf cites.
#[derive(Clone, PartialEq)]
pub struct Recipe {
    pub facts: Vec<String>,
    /// A constant that is defined by CHOOSE is mostly used through its properties, and its definition misleads.
    pub opens_choices: bool,
}

#[derive(Clone)]
pub struct Plan {
    pub conjuncts: Vec<Conjunct>,
    pub actions: Split,
    /// The parts that have one leaf for each conjunct.
    pub divided: BTreeSet<Part>,
    /// The number of each leaf's recipe, if it is not the first.
    pub recipes: BTreeMap<Leaf, usize>,
}

impl Plan {
    pub fn leaves(&self) -> Vec<Leaf> {
        let actions = (0..self.actions.cases.len()).map(Part::Action);
        let rest = [Part::Stutter, Part::Cover, Part::Goal, Part::Induction];
        let leaves = |part| match self.divided.contains(&part) {
            true => (0..self.conjuncts.len()).map(|at| (part, Some(at))).collect(),
            false => Vec::from([(part, None)]),
        };
        [Part::Init].into_iter().chain(actions).chain(rest).flat_map(leaves).collect()
    }
}

pub struct Draft {
    pub text: String,
    /// The definitions of the invariant.
    pub invariant: String,
    /// The line on which the theorem starts.
    pub theorem: u32,
    /// The line of each leaf's step.
    pub lines: BTreeMap<Leaf, u32>,
}

pub struct Author<'a> {
    pub module: &'a Module,
    pub goal: &'a Goal,
    pub frame: &'a Frame,
    /// How many lines above the proof the theorem starts.
    pub lead: u32,
    /// How each definition and fact is named here. One that is missing cannot be.
    pub spellings: BTreeMap<String, String>,
}

impl Author<'_> {
    /// Whether DEF can open it.
    pub fn is_definition(&self, def: DefId) -> bool {
        let (spec, module) = (self.module.spec(), self.module);
        let is_primitive = module.is_built_in(def) && matches!(spec[spec[def].body].kind, ExprKind::Builtin(..));
        (spec[def].kind == DefKind::Function || spec[def].kind == DefKind::Operator && !spec[def].recursive)
            && !(spec[def].local || is_primitive)
            && !module.development.proofs.stated.contains_key(&spec[def].body)
    }

    pub fn is_choice(&self, def: DefId) -> bool {
        let (module, spec) = (self.module, self.module.spec());
        let chooses = |kind: &ExprKind| matches!(kind, ExprKind::Choose(..));
        module.development.def_levels[def.0 as usize] == Level::Constant
            && !spec[def].local
            && (chooses(&spec[spec[def].body].kind)
                || !spec[def].params.is_empty() && module.mentions(&[spec[def].body], chooses))
    }

    /// All that the proof is about.
    pub fn roots(&self, conjuncts: &[Conjunct]) -> Vec<ExprId> {
        let formulas = self.goal.invariants.iter().chain([&self.goal.spec]).map(|formula| formula.expr);
        let assumed = self.module.assumptions().map(|it| it.1);
        formulas.chain(assumed).chain(conjuncts.iter().flat_map(|it| it.roots.iter().copied())).collect()
    }

    /// In the order in which they are tried.
    pub fn recipes(&self, conjuncts: &[Conjunct]) -> Vec<Recipe> {
        let (module, roots) = (self.module, self.roots(conjuncts));
        let spelt = |name: &str| self.spellings.get(name).cloned();
        let facts = module.assumptions().filter_map(|it| spelt(it.0.name.as_ref()?)).collect();
        let first = Recipe { facts, opens_choices: false };
        let (mut recipes, mut richer) = (Vec::from([first.clone()]), first.clone());
        for theorems in FINITE_SETS.iter().filter(|_| module.counts_elements(&roots)) {
            richer.facts.extend(theorems.iter().filter_map(|name| spelt(name)));
            recipes.push(richer.clone());
        }
        recipes.dedup();
        if module.reach(&roots, |_| true).into_iter().any(|def| self.is_choice(def) && self.is_definition(def)) {
            recipes.push(Recipe { opens_choices: true, ..first });
        }
        recipes
    }

    pub fn names(&self, defs: impl IntoIterator<Item = DefId>) -> Vec<String> {
        let defs = defs.into_iter().filter(|&def| self.is_definition(def));
        defs.filter_map(|def| self.spellings.get(&self.module.spec()[def].name).cloned()).collect()
    }

    /// The leaves that are not `wanted` are OMITTED.
    pub fn write(&self, plan: &Plan, wanted: &dyn Fn(Leaf) -> bool) -> Draft {
        let (module, goal) = (self.module, self.goal);
        let (name, mut definitions, mut items) = (module.unused("IndInv"), Vec::new(), Vec::new());
        for conjunct in &plan.conjuncts {
            if is_name(&conjunct.text) {
                items.push(conjunct.text.clone());
            } else {
                items.push(module.unused(&format!("Lemma{}", definitions.len() + 1)));
                definitions.push((items[items.len() - 1].clone(), format!(" {}", conjunct.text)));
            }
        }
        let own: Vec<_> = [&name].into_iter().chain(definitions.iter().map(|it| &it.0)).cloned().collect();
        definitions.push((name.clone(), items.iter().map(|item| format!("\n  /\\ {item}")).collect()));
        let recipes = self.recipes(&plan.conjuncts);
        let mut page = Page { author: self, plan, wanted, recipes, own, items, text: String::new(), lines: Vec::new() };

        let invariant: String = definitions.iter().map(|(name, body)| format!("{name} =={body}\n")).collect();
        if !self.frame.has_definitions {
            page.text.extend(definitions.iter().map(|(name, body)| format!("<1> DEFINE {name} =={body}\n")));
            page.text += &wrapped("<1> HIDE DEF", &page.own, 4);
        }
        let all = |formulas: &[Formula]| formulas.iter().map(|it| &*it.text).collect::<Vec<_>>().join(" /\\ ");
        let exprs = |formulas: &[Formula]| formulas.iter().map(|it| it.expr).collect::<Vec<_>>();
        let init = all(&goal.init);
        page.part(Part::Init, "<1>1", &format!("{init} => {name}"), &exprs(&goal.init));

        let step = format!("[{}]_{}", goal.next.text, goal.subscript.text);
        page.text += &format!("<1>2. {name} /\\ {step} => {name}'\n");
        let mut steps = Vec::new();
        for (at, case) in plan.actions.cases.iter().enumerate() {
            let bounds: String = case.bounds.iter().map(|bound| format!("NEW {bound}, ")).collect();
            let claim = format!("ASSUME {name}, {bounds}{} PROVE {name}'", case.action.text);
            steps.push(format!("<2>{}", at + 1));
            page.part(Part::Action(at), &steps[at], &claim, &[&case.context[..], &[case.action.expr]].concat());
        }
        steps.push(format!("<2>{}", steps.len() + 1));
        let claim = format!("ASSUME {name}, UNCHANGED {} PROVE {name}'", goal.subscript.text);
        page.part(Part::Stutter, &steps[steps.len() - 1], &claim, &[goal.subscript.expr]);
        page.leaf((Part::Cover, None), 2, "<2> QED", &steps, &self.names(plan.actions.opened.iter().copied()));

        page.part(Part::Goal, "<1>3", &format!("{name} => {}", all(&goal.invariants)), &exprs(&goal.invariants));
        let facts = ["<1>1", "<1>2", "<1>3", "PTL"].map(String::from);
        page.leaf((Part::Induction, None), 0, "<1> QED", &facts, &self.names(goal.opened.iter().copied()));

        let (text, first) = self.frame.fill(if self.frame.has_definitions { &invariant } else { "" }, &page.text);
        let lines = page.lines.into_iter().map(|(leaf, line)| (leaf, first + line)).collect();
        Draft { text, invariant, theorem: first - self.lead, lines }
    }
}
