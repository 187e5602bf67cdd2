//! A family as one quantified formula.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_circuit::Lit;
use ravel_tla_encode::{Atom, Shape, Test};
use ravel_tla_reference::Value;
use ravel_tla_resolve::Spec;

use super::conditions::{Claim, Condition, Place, conditions};
use super::families::Family;
use super::phrases::{Phrase, Statement, Writer, implication};
use crate::notation::{Notation, joined};
use crate::peers::{Peers, renamed, renamed_atom, renamed_test};

const MOST_PARAMETERS: usize = 6;
const MOST_INSTANCES: usize = 50_000;

/// A member of a class, with the place of that class.
type Member = (usize, Value);

/// No state meets all its conditions, whichever distinct members of their classes take the place of the parameters.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Lemma {
    parameters: Vec<Member>,
    /// Each is met with every member of the class in the place of this one.
    throughout: Vec<(Member, Condition)>,
    conditions: Vec<Condition>,
}

/// `\A quantifier : premises => conclusions`
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Line {
    quantifier: String,
    premises: Vec<String>,
    conclusions: Vec<String>,
}

pub struct Author<'a> {
    pub spec: &'a Spec,
    pub notation: &'a Notation,
    pub shapes: &'a [Shape],
    pub atoms: &'a [Atom],
    pub peers: &'a Peers,
}

/// The condition that is met just where one of the two is, if there is one.
fn either(a: &Condition, b: &Condition, parameters: &[Member]) -> Option<Condition> {
    let (claim, holds) = match (&a.claim, a.holds, &b.claim, b.holds) {
        (Claim::Among(a), true, Claim::Among(b), true) => (Claim::Among(a | b), true),
        (Claim::Among(a), false, Claim::Among(b), false) => (Claim::Among(a & b), false),
        // A whole class without one parameter cannot be listed.
        (Claim::Among(a), true, Claim::Among(b), false) | (Claim::Among(b), false, Claim::Among(a), true)
            if !parameters.iter().any(|parameter| a.contains(&parameter.1)) =>
        {
            (Claim::Among(b - a), false)
        }
        (&Claim::Between(a, b), true, &Claim::Between(c, d), true) if a.max(c) <= b.min(d).saturating_add(1) => {
            (Claim::Between(a.min(c), b.max(d)), true)
        }
        _ => return None,
    };
    (claim != Claim::Among(BTreeSet::new())).then(|| Condition { place: a.place.clone(), claim, holds })
}

/// Joins lemmas that differ in the values of one place.
pub fn merged(mut lemmas: Vec<Lemma>) -> Vec<Lemma> {
    loop {
        let mut rests = BTreeMap::<(Lemma, Place), (usize, usize)>::new();
        let (mut is_changed, mut gone) = (alloc::vec![false; lemmas.len()], BTreeSet::new());
        for at in 0..lemmas.len() {
            for place in 0..lemmas[at].conditions.len() {
                let mut rest = lemmas[at].clone();
                let own = rest.conditions.remove(place);
                let (other, there) = *rests.entry((rest, own.place.clone())).or_insert((at, place));
                let is_free = other != at && !is_changed[other] && !gone.contains(&other);
                if let Some(both) =
                    is_free.then(|| either(&lemmas[other].conditions[there], &own, &lemmas[at].parameters)).flatten()
                {
                    (lemmas[other].conditions[there], is_changed[other]) = (both, true);
                    gone.insert(at);
                    break;
                }
            }
        }
        if gone.is_empty() {
            return lemmas;
        }
        lemmas = lemmas.into_iter().enumerate().filter(|it| !gone.contains(&it.0)).map(|it| it.1).collect();
    }
}

impl Author<'_> {
    /// The members of these classes that an atom with marks speaks of.
    fn members(&self, pattern: &Atom, classes: &[usize]) -> BTreeSet<Member> {
        let found = core::cell::RefCell::new(BTreeSet::new());
        renamed_atom(pattern, &|name| {
            let class = classes.iter().find(|&&at| self.peers.classes[at].members.binary_search(name).is_ok());
            found.borrow_mut().extend(class.map(|&class| (class, name.clone())));
            name.clone()
        });
        found.into_inner()
    }

    /// One, unless it would have too many parameters to be read or evaluated.
    pub fn lemmas(&self, family: &Family) -> Vec<Lemma> {
        let lemma = self.lemma(&family.cubes[0], &family.classes);
        let sizes = lemma.parameters.iter().map(|it| self.peers.classes[it.0].members.len());
        if lemma.parameters.len() <= MOST_PARAMETERS && sizes.fold(1, usize::saturating_mul) <= MOST_INSTANCES {
            return Vec::from([lemma]);
        }
        family.cubes.iter().map(|cube| self.lemma(cube, &[])).collect()
    }

    fn lemma(&self, cube: &[Lit], classes: &[usize]) -> Lemma {
        // Literals that differ only in their one member.
        let (mut alike, mut rest) = (BTreeMap::<_, Vec<Lit>>::new(), Vec::new());
        let all = Vec::from_iter(0..self.peers.classes.len());
        for &lit in cube {
            let pattern = &self.peers.patterns[lit.node()];
            match &Vec::from_iter(self.members(pattern, &all))[..] {
                [(class, member)]
                    if self.is_even(*class, lit) && !matches!(pattern.test, Test::Is(ref it) if it == member) =>
                {
                    let first = &self.peers.classes[*class].members[0];
                    let pattern = renamed_atom(pattern, &|name| if name == member { first } else { name }.clone());
                    alike.entry((*class, pattern, lit.is_negated())).or_default().push(lit);
                }
                _ => rest.push(lit),
            }
        }
        let mut whole = BTreeMap::<usize, Vec<Lit>>::new();
        for ((class, pattern, _), lits) in alike {
            match lits.iter().find(|lit| self.peers.patterns[lit.node()] == pattern) {
                Some(&first) if lits.len() == self.peers.classes[class].members.len().max(3) => {
                    whole.entry(class).or_default().push(first)
                }
                _ => rest.extend(lits),
            }
        }
        let mut throughout = Vec::new();
        for (class, lits) in whole {
            let first = (class, self.peers.classes[class].members[0].clone());
            throughout.extend(conditions(&lits, self.atoms, self.shapes).into_iter().map(|it| (first.clone(), it)));
        }
        let conditions = conditions(&rest, self.atoms, self.shapes);
        let parameters = BTreeSet::from_iter(conditions.iter().flat_map(|it| self.parameters(it, classes)));
        Lemma { parameters: parameters.into_iter().collect(), throughout, conditions }
    }

    /// To list a whole class is to single out no member.
    fn parameters(&self, condition: &Condition, classes: &[usize]) -> BTreeSet<Member> {
        let Condition { place: Place { variable, path }, claim, .. } = self.marked(condition);
        let test = if let Claim::Passes(test) = &claim { test.clone() } else { Test::IsSet };
        let mut found = self.members(&Atom { variable, path, test }, classes);
        if let Claim::Among(atoms) = &claim {
            for &class in classes {
                let members = &self.peers.classes[class].members;
                let listed =
                    Vec::from_iter(members.iter().filter(|&it| atoms.contains(it)).map(|it| (class, it.clone())));
                found.extend(if listed.len() < members.len() { listed } else { Vec::new() });
            }
        }
        found
    }

    /// Whether the shape of the bit's variable treats all members of the class alike.
    fn is_even(&self, class: usize, lit: Lit) -> bool {
        self.peers.classes[class].generators.iter().all(|images| images[lit.node()].is_some())
    }

    fn marked(&self, condition: &Condition) -> Condition {
        let Condition { place: Place { variable, path }, claim, holds } = condition.clone();
        let test = if let Claim::Passes(test) = &claim { test.clone() } else { Test::IsSet };
        let Atom { path, test, .. } = self.peers.marked(&Atom { variable, path, test });
        let claim = if let Claim::Passes(_) = claim { Claim::Passes(test) } else { claim };
        Condition { place: Place { variable, path }, claim, holds }
    }

    /// Whether the conditions contradict each other if the two members are one.
    fn is_void_if_equal(&self, lemma: &Lemma, a: &Value, b: &Value) -> bool {
        let rename = |name: &Value| if name == b { a } else { name }.clone();
        let identified = |condition: &Condition| {
            let Condition { place, claim, holds } = self.marked(condition);
            let claim = match claim {
                Claim::Among(atoms) => Claim::Among(atoms.iter().map(rename).collect()),
                Claim::Passes(test) => Claim::Passes(renamed_test(&test, &rename)),
                other => other,
            };
            (place.variable, Vec::from_iter(place.path.iter().map(|key| renamed(key, &rename))), claim, holds)
        };
        let all: Vec<_> = lemma.conditions.iter().map(identified).collect();
        let pairs = all.iter().filter(|it| it.3).flat_map(|one| all.iter().map(move |other| (one, other)));
        pairs.filter(|(one, other)| (one.0, &one.1) == (other.0, &other.1)).any(|(one, other)| {
            match (&one.2, &other.2) {
                (Claim::Among(one), Claim::Among(atoms)) if other.3 => one.is_disjoint(atoms),
                (Claim::Among(one), Claim::Among(atoms)) => one.is_subset(atoms),
                (one, claim) => !other.3 && one == claim,
            }
        })
    }

    /// A letter that suits the class, which is added to `taken`.
    fn name(&self, class: usize, taken: &mut Vec<String>) -> String {
        let values = &self.peers.classes[class].values;
        let initial = self.notation.set(values).chars().next().filter(char::is_ascii_alphabetic);
        let first = initial.map_or('i', |it| it.to_ascii_lowercase());
        let letters = (first..='z').chain('a'..first).filter(|it| !"lo".contains(*it)).map(String::from);
        let mut free = letters.filter(|letter| self.notation.fresh(letter, taken) == *letter);
        let name = free.next().unwrap_or_else(|| self.notation.fresh(&format!("{first}{}", taken.len()), taken));
        taken.push(name.clone());
        name
    }

    fn statement(&self, condition: &Condition, bound: &[(Value, String)]) -> Statement {
        let is_bound = |member: &Value| bound.iter().any(|binding| binding.0 == *member);
        let classes = Vec::from_iter(self.peers.classes.iter().filter(|class| class.members.iter().any(is_bound)));
        let is_interchangeable =
            &|value: &Value| classes.iter().any(|class| class.members.binary_search(value).is_ok());
        let Author { spec, notation, shapes, .. } = *self;
        Writer { spec, notation, shapes, bound, is_interchangeable }.statement(condition, &self.marked(condition))
    }

    fn line(&self, lemma: &Lemma) -> Line {
        let (mut taken, mut bound, mut bounds, mut distinct) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let set = |class: usize| self.notation.set(&self.peers.classes[class].values);
        for members in lemma.parameters.chunk_by(|a, b| a.0 == b.0) {
            let names = Vec::from_iter(members.iter().map(|it| (it.1.clone(), self.name(it.0, &mut taken))));
            bounds.push(format!("{} \\in {}", joined(names.iter().map(|it| it.1.clone()), ", "), set(members[0].0)));
            for (at, b) in names.iter().enumerate() {
                let others = names[..at].iter().filter(|a| !self.is_void_if_equal(lemma, &a.0, &b.0));
                distinct.extend(others.map(|a| format!("{} # {}", a.1, b.1)));
            }
            bound.extend(names);
        }
        let mut statements = Vec::from_iter(lemma.conditions.iter().map(|it| self.statement(it, &bound)));
        for ((class, member), condition) in &lemma.throughout {
            let name = self.name(*class, &mut taken.clone());
            let Statement { phrases, holds } = self.statement(condition, &[(member.clone(), name.clone())]);
            let (range, claim) = (set(*class), Phrase::all(phrases));
            let Phrase { yes, no } = if holds { claim } else { claim.negated() };
            let phrase = Phrase {
                yes: format!("(\\A {name} \\in {range} : {yes})"),
                no: format!("(\\E {name} \\in {range} : {no})"),
            };
            statements.push(Statement { phrases: Vec::from([if holds { phrase } else { phrase.negated() }]), holds });
        }
        let (premises, conclusions) = implication(statements);
        Line { quantifier: bounds.join(", "), premises: [distinct, premises].concat(), conclusions }
    }

    /// One conjunct for all lemmas with the same premises.
    pub fn conjuncts(&self, lemmas: &[Lemma]) -> Vec<String> {
        let mut lines = Vec::from_iter(lemmas.iter().map(|lemma| self.line(lemma)));
        lines.sort();
        lines.dedup();
        let belong_together =
            |a: &Line, b: &Line| (&a.quantifier, &a.premises) == (&b.quantifier, &b.premises) && !a.premises.is_empty();
        let conjunct = |lines: &[Line]| {
            let Line { quantifier, premises, .. } = &lines[0];
            let mut seen = BTreeSet::new();
            let conclusions = Vec::from_iter(lines.iter().flat_map(|it| &it.conclusions).filter(|&it| seen.insert(it)));
            let is_loose = |text: &str| conclusions.len() > 1 && text.contains(" \\/ ");
            let operand = |&it: &&String| if is_loose(it) { format!("({it})") } else { it.clone() };
            let quantifier = if quantifier.is_empty() { String::new() } else { format!("\\A {quantifier} : ") };
            let premises = if premises.is_empty() { String::new() } else { format!("{} => ", premises.join(" /\\ ")) };
            format!("{quantifier}{premises}{}", joined(conclusions.iter().map(operand), " /\\ "))
        };
        lines.chunk_by(belong_together).map(conjunct).collect()
    }
}
