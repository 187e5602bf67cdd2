//! What a proof for all sizes answers. Its JSON form is that of `prove`, with the field `all_sizes`.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use anstyle::AnsiColor;
use ravel_report::numbers::{counted, duration};
use ravel_report::text::{self, Terminal, detail, escape_lines, headline};
use ravel_report::{Report, Verdict};
use serde::Serialize;

/// The most lines under one label, and the most characters of a formula in one.
const LINES: usize = 6;
const QUOTED: usize = 100;

#[derive(Clone, Debug, Serialize)]
pub struct Answer {
    #[serde(flatten)]
    pub report: Report,
    pub all_sizes: AllSizes,
    /// With `holds`, the text of the file that has the proof.
    #[serde(skip)]
    pub proof: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct AllSizes {
    /// What was to be proved.
    pub theorem: Option<String>,
    /// With `holds`, the definitions of the inductive invariant.
    pub invariant: Option<String>,
    /// Where the proof was written.
    pub path: Option<String>,
    /// The leaves of the proof.
    pub steps: u64,
    /// The ASSUMEs and AXIOMs that it rests on, each by its name or else its first line.
    pub assumptions: Vec<String>,
    /// The theorems of the built-in modules that it rests on.
    pub library: Vec<String>,
    /// What the configuration asks for besides.
    pub not_covered: Vec<String>,
    pub instances: Vec<Tried>,
    /// Without a proof: the conjuncts that are inductive for all sizes.
    pub held: Vec<String>,
    /// Without a proof: for each conjunct that was given up, a step that stayed open.
    pub open: Vec<Open>,
    pub hint: Option<String>,
}

/// A small instance.
#[derive(Clone, Debug, Serialize)]
pub struct Tried {
    pub constants: BTreeMap<String, String>,
    pub verdict: Verdict,
    /// Unless it is `holds`.
    pub reason: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Open {
    pub formula: String,
    pub is_goal: bool,
    /// Such as `after Send(m)`.
    pub step: String,
    pub reason: String,
}

impl From<Report> for Answer {
    fn from(report: Report) -> Answer {
        Answer { report, all_sizes: AllSizes::default(), proof: None }
    }
}

pub fn shortened(formula: &str) -> String {
    ravel_base::words::shortened(formula, QUOTED, " ...")
}

impl Tried {
    pub fn describe(&self) -> String {
        let constants = self.constants.iter().filter(|(name, value)| name != value);
        let constants: Vec<_> = constants.map(|(name, value)| format!("{name} = {}", shortened(value))).collect();
        let outcome = self.reason.as_deref().unwrap_or("the invariants hold");
        if constants.is_empty() { outcome.into() } else { format!("for {}, {outcome}", constants.join(", ")) }
    }
}

impl Open {
    pub fn describe(&self) -> String {
        format!("{} {}", shortened(&self.formula), shortened(&self.step))
    }
}

impl Answer {
    pub fn text(&self, terminal: Terminal) -> String {
        let Answer { report, all_sizes: it, .. } = self;
        let Some(theorem) = it.theorem.as_ref().filter(|_| matches!(report.verdict, Verdict::Holds | Verdict::Unknown))
        else {
            return text::report(report, terminal);
        };
        let mut text: String = report.diagnostics.iter().map(|it| text::diagnostic(it, terminal) + "\n\n").collect();
        text.extend(it.invariant.as_ref().map(|invariant| escape_lines(invariant) + "\n"));
        let stale = if report.scope.stale_translation { "; about a STALE PlusCal translation" } else { "" };
        text += &match &report.reason {
            Some(reason) => headline("unknown", AnsiColor::Yellow, reason, terminal),
            None => {
                let summary = format!("{theorem}; for all constants that satisfy the assumptions{stale}");
                headline("holds", AnsiColor::BrightGreen, &summary, terminal)
            }
        };
        let mut list = |label: &str, lines: Vec<String>| {
            let more = lines.len().checked_sub(LINES).filter(|&more| more > 0);
            let more = more.map(|more| format!("and {more} more, which `--output json` lists"));
            for (at, line) in lines.into_iter().take(LINES).chain(more).enumerate() {
                text += &format!("\n{}", detail(if at == 0 { label } else { "" }, &line, terminal));
            }
        };
        let joined = |names: &[String]| Vec::from_iter((!names.is_empty()).then(|| names.join(", ")));
        let open = |is_goal| it.open.iter().filter(move |open| open.is_goal == is_goal);
        let steps = format!("{}, each checked with {}", counted(it.steps, "step"), report.engine);
        list("goal", Vec::from_iter(report.reason.as_ref().map(|_| theorem.clone())));
        list("wrote", Vec::from_iter(it.path.as_ref().map(|path| format!("{path}: {steps}"))));
        list("assumes", it.assumptions.iter().map(|it| shortened(it)).collect());
        list("library", joined(&it.library));
        list("instance", it.instances.iter().map(Tried::describe).collect());
        list("held", it.held.iter().map(|formula| shortened(formula)).collect());
        list("open", open(true).map(|it| format!("{}: {}", it.describe(), it.reason)).collect());
        list("dropped", open(false).map(Open::describe).collect());
        list("scope", joined(&it.not_covered).iter().map(|it| format!("not covered: {it}")).collect());
        list("time", Vec::from([duration(report.stats.seconds)]));
        list("hint", Vec::from_iter(it.hint.clone()));
        text + "\n"
    }
}
