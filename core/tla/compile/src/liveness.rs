//! The temporal properties of a model, as questions about a graph whose steps are labelled with atoms.

use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::Meter;
use ravel_explicit::label_words;
use ravel_explicit::temporal::{Formula, Question, Refusal};
use ravel_tla_resolve::Model;

use crate::build::Get;
use crate::lower::{Atom, Atoms, Lowerer};
use crate::program::{Entry, Failure, Program, Site};
use crate::runtime::{Limit, Machine, Trouble};

struct Test {
    entry: Entry<Get>,
    atom: Atom,
    site: Site,
}

pub(crate) struct Liveness {
    tests: Vec<Test>,
    /// The left side of each `~>`, with its property.
    triggers: Vec<(usize, Formula)>,
}

fn has(bits: &[u64], atom: usize) -> bool {
    bits[atom / 64] >> (atom % 64) & 1 != 0
}

impl Liveness {
    pub fn new(lowerer: &mut Lowerer, model: &Model, meter: &Arc<Meter>) -> Result<(Liveness, Vec<Question>), Failure> {
        let (mut atoms, mut sites, mut triggers) = (Atoms::default(), Vec::new(), Vec::new());
        let refused = |site, limit| Failure { trouble: Some(Trouble::Limit(limit)), ..Failure::falsity(site) };
        let mut cut = |expr, site| {
            let skeleton = lowerer.skeleton(expr, &mut atoms).map_err(|limit| refused(site, limit));
            sites.resize(atoms.list.len(), site);
            skeleton
        };
        let conditions = model.behavior.iter().flat_map(|behavior| &behavior.fairness).enumerate();
        let fairness = conditions
            .map(|(at, &expr)| Ok(cut(expr, Site::Fairness(at))?.formula))
            .collect::<Result<Vec<_>, Failure>>()?;
        let mut questions = Vec::new();
        for (at, property) in model.temporal_properties.iter().enumerate() {
            let skeleton = cut(property.expr, Site::TemporalProperty(at))?;
            triggers.extend(skeleton.triggers.into_iter().map(|trigger| (at, trigger)));
            questions.push(Question::new(&fairness, &skeleton.formula, meter).map_err(|refusal| match refusal {
                Refusal::TooLarge => refused(Site::TemporalProperty(at), Limit::Size),
                Refusal::Stopped(stop) => stop.into(),
            })?);
        }
        let atoms = atoms.list;
        // An atom would draw again, and so might not know a step for one of its own.
        if let Some((_, &site)) = atoms.iter().zip(&sites).find(|(atom, _)| lowerer.ir[atom.node].facts.draws) {
            return Err(refused(site, Limit::Unsupported));
        }
        let test = |(atom, site): (Atom, Site)| Test { entry: lowerer.build(atom.node, atom.frame), atom, site };
        Ok((Liveness { tests: atoms.into_iter().zip(sites).map(test).collect(), triggers }, questions))
    }

    pub fn entries(&mut self) -> impl Iterator<Item = &mut Entry<Get>> {
        self.tests.iter_mut().map(|test| &mut test.entry)
    }

    pub fn atoms(&self) -> usize {
        self.tests.len()
    }

    /// Sets the bits of the true atoms among those that `wanted` picks.
    #[inline]
    fn evaluate(
        &self,
        program: &Program,
        m: &mut Machine,
        bits: &mut [u64],
        wanted: impl Fn(&Atom, &[u64]) -> bool,
    ) -> Result<(), Failure> {
        for (at, test) in self.tests.iter().enumerate() {
            if wanted(&test.atom, bits) {
                bits[at / 64] |= u64::from(program.test(m, &test.entry, test.site)?) << (at % 64);
            }
        }
        Ok(())
    }

    /// The atoms that are true of the current state.
    pub fn label_state(&self, program: &Program, m: &mut Machine, bits: &mut Vec<u64>) -> Result<(), Failure> {
        bits.clear();
        bits.resize(label_words(self.atoms()), 0);
        self.evaluate(program, m, bits, |atom, _| !atom.reads_next && atom.enabled.is_none())
    }

    /// Adds the atoms that are true of the step to the next state.
    pub fn label_step(
        &self,
        program: &Program,
        m: &mut Machine,
        bits: &mut [u64],
        stutters: bool,
    ) -> Result<(), Failure> {
        self.evaluate(program, m, bits, |atom, bits| {
            atom.enabled.map_or(atom.reads_next, |enabled| !stutters && has(bits, enabled))
        })
    }

    /// The properties with a `~>` whose left side was never true, given the atoms that have been true of some state.
    pub fn idle(&self, ever: &[u64]) -> Vec<usize> {
        let never = |trigger: &Formula| match *trigger {
            Formula::Atom(atom) => !has(ever, atom as usize),
            _ => *trigger == Formula::Const(false),
        };
        let mut idle: Vec<_> = self.triggers.iter().map(|trigger| trigger.0).collect();
        idle.dedup();
        // Under a quantifier, one instance that triggers is enough.
        idle.retain(|&property| {
            self.triggers.iter().filter(|trigger| trigger.0 == property).all(|trigger| never(&trigger.1))
        });
        idle
    }
}
