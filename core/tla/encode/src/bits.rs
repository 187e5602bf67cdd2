//! A state as bits. Each bit is the truth of a plain statement about one variable, so that a lemma can be read as TLA+.

use alloc::vec::Vec;

use ravel_circuit::Lit;
use ravel_tla_reference::Value;
use ravel_tla_resolve::VarId;

use crate::builder::{Builder, Encoded, Failure};
use crate::evaluate::{Encoder, Slot, State};
use crate::limits::BITS;
use crate::shape::{Domains, Functions, Shape};
use crate::term::{Entry, Function, Open, Term, Word, guard_of};

/// A statement about `variable[key1][key2]...`. It is false where there is no such value, or one of another kind.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Atom {
    pub variable: VarId,
    pub path: Vec<Value>,
    pub test: Test,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Test {
    /// It is this boolean, string or model value.
    Is(Value),
    /// It is an integer that is not below this one.
    AtLeast(i64),
    /// `((x - low) \div 2^bit) % 2 = 1`
    Bit {
        low: i64,
        bit: u32,
    },
    IsSet,
    /// It is a set with this element.
    Has(Value),
    IsFunction,
    /// It is a function with this key.
    Defines(Value),
}

/// A state that may be any within the shapes.
#[derive(Clone, Debug, Default)]
pub struct FreeState {
    pub state: State,
    /// The leaves that it is made of, each with what it says.
    pub bits: Vec<(Lit, Atom)>,
    /// The bits stand for a state exactly if all of these are true. Otherwise the state means nothing.
    pub well_formed: Vec<Lit>,
}

struct Layout<'b> {
    out: &'b mut Builder,
    free: FreeState,
    variable: VarId,
    path: Vec<Value>,
}

impl Layout<'_> {
    /// A new bit, which is true only within `guard`.
    fn bit(&mut self, test: Test, guard: Lit) -> Lit {
        let bit = self.out.aig.leaf();
        self.free.bits.push((bit, Atom { variable: self.variable, path: self.path.clone(), test }));
        self.implies(bit, guard);
        bit
    }

    fn implies(&mut self, premise: Lit, conclusion: Lit) {
        let holds = self.out.aig.or(!premise, conclusion);
        self.free.well_formed.extend((holds != Lit::TRUE).then_some(holds));
    }

    fn term(&mut self, shape: &Shape, present: Lit) -> Encoded<Term> {
        self.out.spend(shape.atoms.len() + shape.sets.as_ref().map_or(1, |elements| elements.len()))?;
        let atoms: Vec<_> = shape.atoms.iter().filter(|atom| !matches!(atom, Value::Int(_))).cloned().collect();
        let mut tests: Vec<_> = atoms.iter().cloned().map(Test::Is).collect();
        tests.extend(shape.span().map(|span| Test::AtLeast(span.0)));
        tests.extend(shape.sets.as_ref().map(|_| Test::IsSet));
        tests.extend(shape.functions.as_ref().map(|_| Test::IsFunction));
        let mut guards = self.alternatives(tests, present).into_iter();
        let mut open = Open { atoms: atoms.into_iter().zip(&mut guards).collect(), ..Open::default() };
        let mut guard = || guards.next().unwrap_or(Lit::FALSE);
        if shape.span().is_some() {
            self.integers(shape, guard(), &mut open);
        }
        if let Some(elements) = &shape.sets {
            let guard = guard();
            open.set =
                Some((guard, elements.iter().map(|it| (it.clone(), self.bit(Test::Has(it.clone()), guard))).collect()));
        }
        if let Some(functions) = &shape.functions {
            let guard = guard();
            open.function = Some((guard, self.function(functions, guard)?));
        }
        open.atoms.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(open.finish())
    }

    /// A literal for each, of which exactly one is true if the value is present.
    fn alternatives(&mut self, tests: Vec<Test>, present: Lit) -> Vec<Lit> {
        match &tests[..] {
            [_] => return Vec::from([present]),
            [Test::Is(Value::Bool(false)), truth @ Test::Is(Value::Bool(true))] => {
                let truth = self.bit(truth.clone(), present);
                return Vec::from([!truth, truth]);
            }
            _ => {}
        }
        let bits: Vec<_> = tests.into_iter().map(|test| self.bit(test, present)).collect();
        let mut some = Lit::FALSE;
        for &bit in &bits {
            self.implies(bit, !some);
            some = self.out.aig.or(some, bit);
        }
        self.implies(present, some);
        bits
    }

    /// A bit for each "at least" lets one literal of a lemma speak of a whole interval.
    fn integers(&mut self, shape: &Shape, guard: Lit, open: &mut Open) {
        if let Some((low, high)) = shape.range {
            let bits = (0..Word::width(low, high) as u32).map(|bit| self.bit(Test::Bit { low, bit }, guard)).collect();
            let (word, is_within) = self.out.free_word(low, high, bits);
            self.implies(Lit::TRUE, is_within);
            open.word = Some((guard, word));
            return;
        }
        let (mut numbers, mut reached) = (shape.integers().peekable(), guard);
        while let Some(number) = numbers.next() {
            let beyond = numbers.peek().map_or(Lit::FALSE, |&next| self.bit(Test::AtLeast(next), reached));
            open.atoms.push((Value::Int(number), self.out.aig.and(reached, !beyond)));
            reached = beyond;
        }
    }

    fn function(&mut self, functions: &Functions, guard: Lit) -> Encoded<Function> {
        let (mut function, mut last) =
            (Function { entries: Vec::new(), is_sequence: functions.lengths().is_some() }, guard);
        for (key, shape) in &functions.fields {
            let within = if function.is_sequence { last } else { guard };
            let present =
                if functions.may_lack(key) { Some(self.bit(Test::Defines(key.clone()), within)) } else { None };
            last = present.unwrap_or(guard);
            self.path.push(key.clone());
            let value = self.term(shape, last)?;
            self.path.pop();
            function.entries.push(Entry { key: key.clone(), present: present.unwrap_or(Lit::TRUE), value });
        }
        if !function.is_sequence {
            let fits = self.out.has_domain(&function, functions)?;
            self.implies(guard, fits);
        }
        Ok(function)
    }
}

impl Builder {
    fn has_domain(&mut self, function: &Function, functions: &Functions) -> Encoded<Lit> {
        let keys = function.domain();
        match (&functions.domains, functions.lengths()) {
            (_, Some((least, most))) if function.is_sequence => {
                let reaches = |length: usize| {
                    length.checked_sub(1).map_or(Lit::TRUE, |at| keys.get(at).map_or(Lit::FALSE, |it| it.1))
                };
                Ok(self.aig.and(reaches(least), !reaches(most + 1)))
            }
            (Domains::Listed(domains), _) => domains.iter().try_fold(Lit::FALSE, |some, domain| {
                let is =
                    self.same_members(&keys, &domain.iter().map(|key| (key.clone(), Lit::TRUE)).collect::<Vec<_>>())?;
                Ok(self.aig.or(some, is))
            }),
            (Domains::Any, _) => {
                Ok(!self.aig.any(keys.iter().filter(|it| !functions.fields.contains_key(&it.0)).map(|it| it.1)))
            }
        }
    }

    /// Whether the term is outside the shape.
    fn strays(&mut self, term: &Term, shape: &Shape) -> Encoded<Lit> {
        let open = match term {
            Term::Known(value) => return Ok(Lit::TRUE.negated_if(shape.contains(value))),
            Term::Open(open) => open,
        };
        self.spend(term.count().min(1024) as usize)?;
        let mut strays: Vec<_> = open.atoms.iter().filter(|atom| !shape.contains(&atom.0)).map(|atom| atom.1).collect();
        if let Some((guard, word)) = &open.word {
            let mut fits: Vec<_> = shape.integers().map(|number| self.word_is(word, number)).collect();
            fits.extend(shape.range.map(|(low, high)| self.word_within(word, low, high)));
            let fits = self.aig.any(fits);
            strays.push(self.aig.and(*guard, !fits));
        }
        if let Some((guard, members)) = &open.set {
            let outside = |all: &alloc::collections::BTreeSet<_>| {
                self.aig.any(members.iter().filter(|it| !all.contains(&it.0)).map(|it| it.1))
            };
            let outside = shape.sets.as_ref().map_or(Lit::TRUE, outside);
            strays.push(self.aig.and(*guard, outside));
        }
        if let Some((guard, function)) = &open.function {
            let outside = shape
                .functions
                .as_ref()
                .map_or(Ok(Lit::TRUE), |functions| self.function_strays(function, functions))?;
            strays.push(self.aig.and(*guard, outside));
        }
        Ok(self.aig.any(strays))
    }

    fn function_strays(&mut self, function: &Function, functions: &Functions) -> Encoded<Lit> {
        let mut outside = !self.has_domain(function, functions)?;
        for entry in &function.entries {
            if let Some(field) = functions.fields.get(&entry.key) {
                let strays = self.strays(&entry.value, field)?;
                let strays = self.aig.and(entry.present, strays);
                outside = self.aig.or(outside, strays);
            }
        }
        Ok(outside)
    }

    fn passes(&mut self, term: &Term, path: &[Value], test: &Test) -> Encoded<Lit> {
        self.spend(1)?;
        let open = term.open();
        let entry = |key| open.function.as_ref().and_then(|(guard, function)| Some((*guard, function.entry(key)?)));
        let parts: Vec<Lit> = match (path, test) {
            ([key, rest @ ..], _) => match entry(key) {
                Some((guard, entry)) => [guard, entry.present, self.passes(&entry.value, rest, test)?].into(),
                None => return Ok(Lit::FALSE),
            },
            (_, Test::Is(atom)) => return Ok(guard_of(&open.atoms, atom)),
            (_, Test::AtLeast(least)) => {
                [self.is_integer(&open), !self.less(term, &Term::Known(Value::Int(*least)))?].into()
            }
            (_, Test::Bit { low, bit }) => match self.integer_part(&open)? {
                Some((guard, word)) => {
                    [guard, self.bits_from(&word, (*low).into(), *bit as usize + 1)[*bit as usize]].into()
                }
                None => return Ok(Lit::FALSE),
            },
            (_, Test::IsSet) => return Ok(open.set.as_ref().map_or(Lit::FALSE, |set| set.0)),
            (_, Test::Has(element)) => {
                open.set.as_ref().map_or([Lit::FALSE; 2], |set| [set.0, guard_of(&set.1, element)]).into()
            }
            (_, Test::IsFunction) => return Ok(open.function.as_ref().map_or(Lit::FALSE, |function| function.0)),
            (_, Test::Defines(key)) => {
                Vec::from(entry(key).map_or([Lit::FALSE; 2], |(guard, entry)| [guard, entry.present]))
            }
        };
        Ok(self.aig.all(parts))
    }
}

impl Encoder<'_> {
    /// `shapes` has one for each variable.
    pub fn free_state(&mut self, shapes: &[Shape]) -> Encoded<FreeState> {
        if shapes.iter().map(Shape::bits).fold(0, u64::saturating_add) > BITS {
            return Err(Failure::TooLarge(None, "a state with too many bits"));
        }
        let mut layout =
            Layout { out: &mut self.out, free: FreeState::default(), variable: VarId(0), path: Vec::new() };
        let slot = |(variable, shape)| {
            layout.variable = VarId(variable);
            layout.term(shape, Lit::TRUE).map(Slot::Holds)
        };
        let slots = (0..).zip(shapes).map(slot).collect::<Encoded<_>>()?;
        let free = layout.free;
        Ok(FreeState { state: self.state(slots), ..free })
    }

    /// Whether an atom is true of a state.
    pub fn atom(&mut self, state: &State, atom: &Atom) -> Encoded<Lit> {
        self.out.passes(&state.term(atom.variable.0 as usize), &atom.path, &atom.test)
    }

    /// Whether a variable is outside its shape.
    pub fn strays(&mut self, state: &State, variable: VarId, shape: &Shape) -> Encoded<Lit> {
        self.out.strays(&state.term(variable.0 as usize), shape)
    }
}

impl State {
    /// Adds to a variable's shape the values that it may have here, as far as that can be seen without a solver.
    pub fn widen(&self, variable: VarId, shape: &mut Shape) {
        shape.add_term(&self.term(variable.0 as usize));
    }
}
