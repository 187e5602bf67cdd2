//! Turns formulas into terms, and frees from `[]` and `<>` whatever no prefix of a path can change.

use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::Meter;

use super::terms::{FALSE, Id, Kind, Mode, TRUE, Term, Terms};
use super::{Formula, Refusal};

/// How deeply a formula may nest.
const DEPTH: usize = 250;

/// How many operators a normal form may have.
const SIZE: usize = 1 << 21;

/// How much work may go into telling cases apart, in operators visited.
const WORK: usize = 1 << 23;

pub(super) struct Normalizer<'a> {
    pub terms: Terms,
    work: usize,
    meter: &'a Arc<Meter>,
}

impl<'a> Normalizer<'a> {
    pub fn new(meter: &'a Arc<Meter>) -> Self {
        Self { terms: Terms::new(), work: 0, meter }
    }

    /// The term that says that `formula` has this `truth`.
    pub fn convert(&mut self, formula: &Formula, truth: bool, depth: usize) -> Result<Id, Refusal> {
        if depth > DEPTH {
            return Err(Refusal::TooLarge);
        }
        self.terms.account(self.meter)?;
        let mode = if matches!(formula, Formula::And(_) | Formula::Always(_)) == truth { Mode::All } else { Mode::Any };
        let id = match formula {
            Formula::Const(value) => Id::from(*value == truth),
            Formula::Atom(atom) => self.terms.intern(Term::Literal(*atom, truth)),
            Formula::Not(inner) => self.convert(inner, !truth, depth + 1)?,
            Formula::And(parts) | Formula::Or(parts) => {
                self.join_each(mode, parts, |this, part| this.convert(part, truth, depth + 1))?
            }
            Formula::Always(body) | Formula::Eventually(body) => {
                let body = self.convert(body, truth, depth + 1)?;
                self.modal(mode, body)?
            }
        };
        self.bounded(id)
    }

    fn bounded(&self, id: Id) -> Result<Id, Refusal> {
        if self.terms.size(id) > SIZE { Err(Refusal::TooLarge) } else { Ok(id) }
    }

    fn join_each<T>(
        &mut self,
        mode: Mode,
        items: impl IntoIterator<Item = T>,
        make: impl Fn(&mut Self, T) -> Result<Id, Refusal>,
    ) -> Result<Id, Refusal> {
        let mut parts = Vec::new();
        for item in items {
            parts.push(make(self, item)?);
        }
        Ok(self.terms.join(mode, parts))
    }

    /// `[]body` or `<>body`. The comments speak of `[]`; the other case is dual.
    fn modal(&mut self, mode: Mode, body: Id) -> Result<Id, Refusal> {
        let is_modal = |terms: &Terms, id, mode| matches!(terms.get(id), Term::Modal(own, _) if *own == mode);
        let kind = self.terms.kind(body);
        if body == TRUE || body == FALSE || kind == Kind::Limit || is_modal(&self.terms, body, mode) {
            return Ok(body);
        }
        // [](<>f \/ <>g) is []<>f \/ []<>g.
        if self.terms.parts(mode.dual(), body).iter().all(|&part| is_modal(&self.terms, part, mode.dual())) {
            return Ok(self.terms.limit(body));
        }
        // [](f /\ g) is []f /\ []g.
        if kind != Kind::Now && self.terms.parts(mode, body).len() > 1 {
            let (now, others) = self.terms.separate(mode, body, Kind::Now);
            let parts = self.terms.parts(mode, others).into_iter().chain([now]);
            return self.join_each(mode, parts, |this, part| this.modal(mode, part));
        }
        // [](f \/ []<>p) is []f \/ []<>p.
        let (limit, others) = self.terms.separate(mode.dual(), body, Kind::Limit);
        if others != body {
            let others = self.modal(mode, others)?;
            return Ok(self.terms.join(mode.dual(), [limit, others]));
        }
        let id = self.terms.intern(Term::Modal(mode, body));
        if !self.terms.limits.contains_key(&id) {
            let limit = self.around(mode, body, 0)?;
            self.terms.limits.insert(id, self.bounded(limit)?);
        }
        Ok(id)
    }

    /// The condition on a cycle that `body` holds at all, or any, of its positions. The temporal parts of `body` have
    /// the same truth at each.
    fn around(&mut self, mode: Mode, body: Id, depth: usize) -> Result<Id, Refusal> {
        match self.terms.kind(body) {
            _ if body == TRUE || body == FALSE => return Ok(body),
            Kind::Now => return Ok(self.terms.intern(Term::Limit(mode, body))),
            Kind::Limit | Kind::Later => return Ok(self.terms.limit(body)),
            Kind::Mixed => self.work += self.terms.size(body),
        }
        if self.work > WORK || depth > DEPTH {
            return Err(Refusal::TooLarge);
        }
        self.terms.account(self.meter)?;
        let parts = self.terms.parts(mode, body);
        if parts.len() > 1 {
            return self.join_each(mode, parts, |this, part| this.around(mode, part, depth + 1));
        }
        let steady = |terms: &Terms, id| matches!(terms.kind(id), Kind::Limit | Kind::Later);
        let (mut groups, varying): (Vec<Id>, Vec<Id>) =
            self.terms.parts(mode.dual(), body).into_iter().partition(|&part| steady(&self.terms, part));
        if !groups.is_empty() {
            groups.push(self.terms.join(mode.dual(), varying));
            return self.join_each(mode.dual(), groups, |this, group| this.around(mode, group, depth + 1));
        }
        // Tell the cases of one temporal part apart. Nothing is negated, so its being true never hurts.
        let pivot = self.terms.find(body, |id| steady(&self.terms, id))[0];
        let mut case = |truth| {
            let body = self.terms.rewrite(body, &|_, id| (id == pivot).then_some(truth));
            self.around(mode, body, depth + 1)
        };
        let (without, with) = (case(FALSE)?, case(TRUE)?);
        let pivot = self.terms.limit(pivot);
        let with = self.terms.join(Mode::All, [pivot, with]);
        Ok(self.terms.join(Mode::Any, [without, with]))
    }
}
