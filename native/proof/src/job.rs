//! A module that is loaded and outlined, and the part of it that was asked for.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use ravel_base::{Host, Sources, Span};
use ravel_report::command_line::Colors;
use ravel_report::{Diagnostic, places};
use ravel_tla_proof::{Checker, Development, Statement, StatementKind, load};
use ravel_tla_resolve::Input;

use crate::written::{self, holds, touches};

/// The kernel recurses to a bounded depth, which fits this with room to spare.
const STACK_BYTES: usize = 64 << 20;

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub spec: String,
    /// Folders to search for modules, after the spec's own.
    pub library: Vec<String>,
    /// Check only these, and what they cite. Empty for all.
    pub theorems: Vec<String>,
    /// Check only the theorems and steps on these lines.
    pub lines: Option<RangeInclusive<u32>>,
    /// Look for values that make an unproved step false.
    pub counterexamples: bool,
    /// Show progress, if standard error is a terminal.
    pub progress: Option<Colors>,
}

pub struct Job<'a> {
    pub sources: &'a Sources,
    pub checker: Checker<'a>,
    /// For each leaf, whether it is to be tried.
    pub selected: Vec<bool>,
    /// A theorem of the file that no choice of the user's has left out, and that is not checked all the same.
    pub unchecked: Option<Span>,
    pub warnings: Vec<Diagnostic>,
}

/// Does `work` on a thread with a large stack. Fails with what is wrong with the module or the request.
pub fn with_job<T: Send>(
    host: &dyn Host,
    request: &Request,
    work: impl FnOnce(Job) -> T + Send,
) -> Result<T, Vec<Diagnostic>> {
    let run = || {
        let (mut sources, mut found) = (Sources::default(), Vec::new());
        let input = Input { spec: &request.spec, library: &request.library, ..Input::default() };
        let development = load(host, &mut sources, &input, &mut found);
        let diagnostics = found.into_iter().map(|it| places::diagnostic(&sources, it)).collect();
        let Some(development) = development else { return Err(diagnostics) };
        Job::new(&sources, &development, request, diagnostics).map(work)
    };
    std::thread::scope(|scope| {
        let thread =
            std::thread::Builder::new().stack_size(STACK_BYTES.max(host.stack_bytes())).spawn_scoped(scope, run);
        let thread = thread.map_err(|error| usage(format!("the system refused a thread ({error})"), None))?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn usage(message: String, hint: Option<String>) -> Vec<Diagnostic> {
    ravel_report::Report::error("usage", message, hint).diagnostics
}

impl<'a> Job<'a> {
    fn new(
        sources: &'a Sources,
        development: &'a Development,
        request: &Request,
        warnings: Vec<Diagnostic>,
    ) -> Result<Self, Vec<Diagnostic>> {
        let (statements, file) = (&development.proofs.statements, development.root.span.file);
        let is_own =
            |it: &&Statement| matches!(it.kind, StatementKind::Theorem(..)) && (it.span.file, it.context) == (file, 0);
        let names: Vec<_> = statements.iter().filter(is_own).filter_map(|it| it.name.as_deref()).collect();
        if let Some(unknown) = request.theorems.iter().find(|name| !names.contains(&name.as_str())) {
            let hint = (!names.is_empty()).then(|| format!("it has {}", names.join(", ")));
            return Err(usage(format!("{} has no theorem `{unknown}`", development.root.text), hint));
        }

        let written = written::theorems(sources, file);
        let on_lines =
            request.lines.as_ref().map(|lines| written::on_lines(sources, &written, lines)).unwrap_or_default();
        let is_everything = request.theorems.is_empty() && request.lines.is_none();
        let is_whole = |statement: &Statement| {
            is_everything
                || statement.name.as_ref().is_some_and(|name| request.theorems.contains(name))
                || request.lines.as_ref().is_some_and(|lines| touches(sources, statement.span, lines))
                || on_lines.iter().any(|&span| holds(span, statement.span))
        };
        let is_entered = |statement: &Statement| {
            let mut around = written.iter().filter(|it| holds(it.whole, statement.span));
            around.any(|it| on_lines.iter().any(|&span| holds(it.whole, span)))
        };
        let mut checker = Checker::new(development, |it| is_whole(&statements[it]) || is_entered(&statements[it]));
        if let Some(lines) = request.lines.as_ref().filter(|_| checker.wanted().is_empty()) {
            return Err(usage(
                format!("there is no theorem or step on lines {} to {}", lines.start(), lines.end()),
                None,
            ));
        }

        // Nothing is decided yet, so each standing names all that its statement needs.
        let mut needed = BTreeSet::new();
        for (&index, standing) in checker.wanted().iter().zip(checker.standings()) {
            if is_whole(&statements[index]) {
                needed.extend(standing.unproved.into_iter().chain([index]));
            }
        }
        let leaves = checker.leaves();
        let is_selected = |it: &ravel_tla_proof::Leaf| {
            needed.contains(&it.statement) || on_lines.iter().any(|&span| holds(span, it.span))
        };
        let selected: Vec<_> = leaves.iter().map(is_selected).collect();
        let outlined: BTreeSet<_> = leaves.iter().map(|leaf| statements[leaf.statement].span).collect();
        let unchecked = written.iter().map(|it| it.statement).find(|it| is_everything && !outlined.contains(it));
        let wanted = obligations(&checker, &selected);
        checker.retain(|obligation| wanted.contains(&obligation));
        Ok(Self { sources, checker, selected, unchecked, warnings })
    }

    /// Those of the selected leaves.
    pub fn obligations(&self) -> BTreeSet<usize> {
        obligations(&self.checker, &self.selected)
    }
}

fn obligations(checker: &Checker, selected: &[bool]) -> BTreeSet<usize> {
    let leaves = checker.leaves().iter().zip(selected).filter(|(_, selected)| **selected);
    leaves.flat_map(|(leaf, _)| &leaf.obligations).copied().collect()
}
