//! Hands out queries and takes answers. The shell owns the loop, and may have many queries out at once.

use alloc::collections::{BTreeSet, VecDeque};
use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use ravel_tla_resolve::proofs::{Development, StatementKind};

use crate::logic::{Logic, Moods};
use crate::outline::{Outline, outline};
use crate::{Answer, Leaf, LeafKind, Method, Obligation, Outcome, Search, Standing, prepare, smt};

/// The attempts at one obligation, each with its share of the time.
const ATTEMPTS: [(Search, f64); 3] = [(Search::Careful, 0.4), (Search::Eager, 0.3), (Search::Guessing, 0.3)];

pub struct Query {
    pub obligation: usize,
    attempt: usize,
    /// SMT-LIB. It depends on nothing but what the obligation says, so it can be the key of a cache.
    pub text: String,
    pub search: Search,
    /// How much of an obligation's time it may take.
    pub share: f64,
}

pub struct Checker<'a> {
    pub logic: Logic<'a>,
    outline: Outline,
    wanted: Vec<usize>,
    outcomes: Vec<Outcome>,
    /// Obligations, each with its next attempt. All have their first before any has its second.
    waiting: VecDeque<(usize, usize)>,
}

impl<'a> Checker<'a> {
    /// Checks the theorems and USEs of the root module's file that `wants` by their number, and all that those cite.
    pub fn new(development: &'a Development, wants: impl Fn(usize) -> bool) -> Self {
        let statements = &development.proofs.statements;
        let is_own = |&index: &usize| {
            let statement = &statements[index];
            matches!(statement.kind, StatementKind::Theorem(..) | StatementKind::Use(_))
                && (statement.span.file, statement.context) == (development.root.span.file, 0)
        };
        let wanted: Vec<_> = (0..statements.len()).filter(is_own).filter(|&index| wants(index)).collect();
        let mut logic = Logic::new(development);
        let outline = outline(&mut logic, &wanted);
        let count = outline.obligations.len();
        let outcomes = vec![Outcome::Undecided("it has not been tried".into()); count];
        Self { logic, outline, wanted, outcomes, waiting: (0..count).map(|index| (index, 0)).collect() }
    }

    /// The statements that were asked for.
    pub fn wanted(&self) -> &[usize] {
        &self.wanted
    }

    pub fn leaves(&self) -> &[Leaf] {
        &self.outline.leaves
    }

    pub fn obligation(&self, index: usize) -> &Obligation {
        &self.outline.obligations[index]
    }

    /// An obligation, with the terms that it is made of.
    pub fn inspect(&mut self, index: usize) -> (&mut Logic<'a>, &Obligation) {
        (&mut self.logic, &self.outline.obligations[index])
    }

    /// What is known so far of each obligation.
    pub fn outcomes(&self) -> &[Outcome] {
        &self.outcomes
    }

    /// Gives up the obligations that `keep` rejects.
    pub fn retain(&mut self, keep: impl Fn(usize) -> bool) {
        self.waiting.retain(|&(obligation, _)| keep(obligation));
    }

    /// Decides what needs no solver, up to the next query. After `None`, only an answer can bring more.
    pub fn next_query(&mut self) -> Option<Query> {
        loop {
            let (obligation, attempt) = self.waiting.pop_front()?;
            let (search, share) = ATTEMPTS[attempt];
            match self.attempt(obligation, attempt == 0, search) {
                Ok(text) => return Some(Query { obligation, attempt, text, search, share }),
                Err(outcome) => self.outcomes[obligation] = outcome,
            }
        }
    }

    fn attempt(&mut self, index: usize, first: bool, search: Search) -> Result<String, Outcome> {
        let (logic, obligation) = (&mut self.logic, &self.outline.obligations[index]);
        let looks_ahead = |formula| logic.terms.has(formula, Moods::LATER);
        if first && (obligation.temporal || looks_ahead(obligation.goal)) {
            match prepare::by_temporal_logic(logic, obligation) {
                Some(true) => return Err(Outcome::Proved(Method::Temporal)),
                _ if !obligation.temporal => {}
                Some(false) => self.outcomes[index] = failure(logic, obligation, NOT_TEMPORAL),
                None => self.outcomes[index] = Outcome::Undecided(LARGE_AUTOMATON.into()),
            }
        }
        let cannot = |what| Outcome::Undecided(format!("the prover cannot reason about {what}"));
        let problem = prepare::first_order(logic, obligation).map_err(cannot)?;
        if problem.facts.contains(&problem.goal) {
            return Err(Outcome::Proved(Method::Trivial));
        }
        smt::write(logic, &problem, search).map_err(cannot)
    }

    pub fn answer(&mut self, query: &Query, answer: Answer) {
        let again = matches!(answer, Answer::GaveUp | Answer::TimedOut | Answer::Satisfiable);
        if again && query.attempt + 1 < ATTEMPTS.len() {
            self.waiting.push_back((query.obligation, query.attempt + 1));
        }
        let obligation = &self.outline.obligations[query.obligation];
        self.outcomes[query.obligation] = match answer {
            Answer::Proved => Outcome::Proved(Method::Smt),
            // What the automaton said is more to the point.
            _ if obligation.temporal => return,
            Answer::Satisfiable => failure(&mut self.logic, obligation, NOT_FIRST_ORDER),
            Answer::GaveUp => Outcome::Undecided("the solver found no proof".into()),
            Answer::TimedOut => Outcome::Undecided("the solver found no proof in time".into()),
            Answer::Unavailable(reason) => Outcome::Undecided(reason),
        };
    }

    /// The worst of its obligations.
    pub fn outcome(&self, leaf: &Leaf) -> Outcome {
        match leaf.kind {
            LeafKind::Omitted | LeafKind::Missing => Outcome::Omitted,
            LeafKind::Malformed(reason) => Outcome::Failed(reason.into()),
            LeafKind::By | LeafKind::Side => worst(leaf.obligations.iter().map(|&index| self.outcomes[index].clone())),
        }
    }

    /// That of each wanted statement, in order.
    pub fn standings(&self) -> Vec<Standing> {
        let statements = &self.logic.development.proofs.statements;
        let mut own = vec![Outcome::Proved(Method::Trivial); statements.len()];
        for leaf in self.leaves() {
            own[leaf.statement] = self.outcome(leaf).max(own[leaf.statement].clone());
        }
        let standing = |&statement: &usize| {
            let cited = self.cited_by(statement);
            let those = |test: &dyn Fn(usize) -> bool| cited.iter().copied().filter(|&it| test(it)).collect();
            Standing {
                own: own[statement].clone(),
                unproved: those(&|it| !own[it].is_proved()),
                assumptions: those(&|it| {
                    matches!(statements[it].kind, StatementKind::Assumption(_)) && statements[it].context == 0
                }),
                trusted: those(&|it| matches!(statements[it].kind, StatementKind::Trusted(_))),
            }
        };
        self.wanted.iter().map(standing).collect()
    }

    fn cited_by(&self, statement: usize) -> BTreeSet<usize> {
        let (mut cited, mut waiting) = (BTreeSet::new(), vec![statement]);
        while let Some(next) = waiting.pop() {
            waiting.extend(self.outline.cites[&next].iter().filter(|&&it| cited.insert(it)));
        }
        cited
    }
}

const NOT_FIRST_ORDER: &str = "it does not follow from the facts and definitions that it cites";
const NOT_TEMPORAL: &str = "it does not follow in propositional temporal logic from the facts that it cites";
const LARGE_AUTOMATON: &str = "its automaton would be too large";

fn failure(logic: &mut Logic, obligation: &Obligation, reason: &str) -> Outcome {
    prepare::reservation(logic, obligation).map_or_else(|| Outcome::Failed(reason.into()), Outcome::Undecided)
}

fn worst(outcomes: impl Iterator<Item = Outcome>) -> Outcome {
    outcomes.max().unwrap_or(Outcome::Proved(Method::Trivial))
}
