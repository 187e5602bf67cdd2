//! Encodes the nodes of a BTOR2 design that its properties and constraints depend on.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use ravel_base::Meter;
use ravel_circuit::{Lit, Property};

use super::arrays::{Cells, Observed, Words};
use super::builder::{Builder, Built, Word};
use super::plan::{Plan, enabled_write, operands};
use super::words::constant;
use super::{Choice, Encoding, Precision, Source};
use crate::btor2::{Binary, Btor2, NodeId, Op, State};
use crate::{EncodeError, MAX_GATES};

#[derive(Clone)]
struct Family {
    cells: Cells,
    /// How many words each of its arrays has.
    words: usize,
    /// The first latch of each tracked index.
    tracked: Option<Vec<usize>>,
}

struct Encoder<'a> {
    design: &'a Btor2,
    plan: Plan,
    precision: Precision,
    builder: Builder,
    values: Vec<Words>,
    families: BTreeMap<NodeId, Family>,
    /// For each over-approximated read or comparison, its family, and whether each tracked index decides it.
    decided_by: BTreeMap<NodeId, (NodeId, Vec<Lit>)>,
    /// The states that are latches, each with the first of them and its number of words.
    registers: Vec<(usize, usize, usize)>,
    choices: Vec<Choice>,
}

pub fn btor2(design: &Btor2, precision: Precision, meter: &Arc<Meter>) -> Built<Encoding> {
    let mut encoder = Encoder {
        design,
        plan: Plan::new(design),
        precision,
        builder: Builder::new(meter),
        values: vec![Words::default(); design.nodes.len()],
        families: BTreeMap::new(),
        decided_by: BTreeMap::new(),
        registers: Vec::new(),
        choices: Vec::new(),
    };
    for node in 0..design.nodes.len() {
        if encoder.plan.last_use[node].is_some() {
            encoder.define(node)?;
        }
    }
    encoder.connect()?;
    let properties = encoder.properties()?;
    let is_exact = encoder.families.values().all(|family| family.tracked.is_none());
    encoder.builder.finish(properties, if is_exact { Precision::Exact } else { precision }, Some(encoder.choices))
}

impl Encoder<'_> {
    fn define(&mut self, node: NodeId) -> Built<()> {
        self.builder.spend(self.design.nodes[node].sort.width)?;
        self.values[node] = self.value(node)?;
        self.builder.held = self.builder.held.saturating_add(self.values[node].bytes());
        for operand in operands(self.design, node) {
            if self.plan.last_use[operand] == Some(node) {
                self.builder.held -= core::mem::take(&mut self.values[operand]).bytes();
            }
        }
        Ok(())
    }

    fn value(&mut self, node: NodeId) -> Built<Words> {
        let Encoder { design, plan, builder, values, families, .. } = self;
        let word = |node: NodeId| &values[node].words[0];
        let cells = |array: NodeId| &families[&plan.family[array]].cells;
        let width = design.nodes[node].sort.width;
        if let Some([enable, array, index, value]) = enabled_write(design, node) {
            return builder.write(cells(array), &values[array], word(enable)[0], word(index), word(value));
        }
        let word: Word = match design.nodes[node].op {
            Op::Input(position) => return self.variable(node, position, None),
            Op::State(position) => return self.variable(node, position, Some(self.design.states[position])),
            Op::Ite(condition, yes, no) => return builder.ite(word(condition)[0], &values[yes], &values[no]),
            Op::Write(array, index, value) => {
                return builder.write(cells(array), &values[array], Lit::TRUE, word(index), word(value));
            }
            Op::Read(array, index) => {
                let observed = builder.read(cells(array), &values[array], word(index))?;
                self.observe(node, array, observed)
            }
            Op::Binary(op, a, b) if design.is_array(a) => {
                let observed = builder.compare(cells(a), &values[a], &values[b])?;
                Word::from([self.observe(node, a, observed)[0].negated_if(op == Binary::Neq)])
            }
            Op::Constant(ref value) => constant(value, width).into(),
            Op::Unary(op, a) => builder.unary(op, word(a), width).into(),
            Op::Binary(op, a, b) => builder.binary(op, word(a), word(b))?.into(),
        };
        Ok(Words { words: vec![word], lost: Lit::FALSE })
    }

    fn observe(&mut self, node: NodeId, array: NodeId, (word, decided_by): Observed) -> Word {
        if !decided_by.is_empty() {
            self.decided_by.insert(node, (self.plan.family[array], decided_by));
        }
        word
    }

    fn family(&mut self, node: NodeId) -> Built<Family> {
        let Some(index_width) = self.design.nodes[node].sort.index else {
            return Ok(Family { cells: Cells::All, words: 1, tracked: None });
        };
        let head = self.plan.family[node];
        if let Some(family) = self.families.get(&head) {
            return Ok(family.clone());
        }
        let size = 2u64.saturating_pow(index_width as u32);
        let count = match self.precision {
            Precision::Over(count) | Precision::Under(count) => Some(count.max(1) as u64),
            Precision::Exact => None,
        };
        let count = count.filter(|&count| size > count.saturating_mul(2));
        let bits_per_cell = self.design.nodes[node].sort.width + count.map_or(0, |_| index_width);
        // One read and one write take some eight gates for each bit.
        if count.unwrap_or(size).saturating_mul(bits_per_cell as u64) > MAX_GATES as u64 / 8 {
            return Err(EncodeError::TooLarge);
        }
        let mut family = Family { cells: Cells::All, words: count.unwrap_or(size) as usize, tracked: None };
        if count.is_some() {
            let first = self.builder.system.latches.len();
            family.tracked = Some((0..family.words).map(|place| first + place * index_width).collect());
            let indices = self.fresh(family.words, index_width, Builder::latch)?.words;
            let is_under = matches!(self.precision, Precision::Under(_));
            family.words += usize::from(is_under);
            family.cells = if is_under { Cells::Under(indices) } else { Cells::Over(indices) };
        }
        self.families.insert(head, family.clone());
        Ok(family)
    }

    fn fresh(&mut self, count: usize, width: usize, leaf: fn(&mut Builder) -> Lit) -> Built<Words> {
        let words = (0..count).map(|_| self.builder.fresh(width, leaf)).collect::<Built<_>>()?;
        Ok(Words { words, lost: Lit::FALSE })
    }

    /// Notes where a witness will have the value of an input or a state.
    fn choice(&mut self, node: NodeId, position: usize, source: Source) -> Built<()> {
        let (Family { cells, tracked, .. }, node) = (self.family(node)?, &self.design.nodes[node]);
        let (is_input, has_rest) = (matches!(node.op, Op::Input(_)), matches!(cells, Cells::Under(_)));
        self.choices.push(Choice { is_input, position, sort: node.sort, source, tracked, has_rest });
        Ok(())
    }

    fn variable(&mut self, node: NodeId, position: usize, state: Option<State>) -> Built<Words> {
        let (words, width) = (self.family(node)?.words, self.design.nodes[node].sort.width);
        let Some(state) = state.filter(|state| state.init.is_some() || state.next.is_some()) else {
            self.choice(node, position, Source::Input(self.builder.system.inputs.len()))?;
            return self.fresh(words, width, Builder::input);
        };
        let first = self.builder.system.latches.len();
        if state.init.is_none() {
            self.choice(node, position, Source::Initial(first))?;
        }
        self.registers.push((position, first, words));
        self.fresh(words, width, Builder::latch)
    }

    /// Gives each latch its reset and its next value.
    fn connect(&mut self) -> Built<()> {
        let mut lost_at_first = Lit::FALSE;
        for (position, first, words) in core::mem::take(&mut self.registers) {
            let state = self.design.states[position];
            let width = self.design.nodes[state.node].sort.width;
            let next = match state.next {
                Some(next) => self.values[next].clone(),
                None => {
                    self.choice(state.node, position, Source::EarlierInput(self.builder.system.inputs.len()))?;
                    self.fresh(words, width, Builder::input)?
                }
            };
            self.builder.forbid(next.lost);
            let latches = &mut self.builder.system.latches[first..first + words * width];
            latches.iter_mut().zip(next.bits()).for_each(|(latch, bit)| latch.next = bit);
            if let Some(init) = state.init.map(|init| &self.values[init]) {
                // One word, as the initial value of an array, is that of every cell.
                let bits: Vec<Lit> = init.bits().collect();
                latches.iter_mut().zip(bits.iter().cycle()).for_each(|(latch, &bit)| latch.reset = Some(bit));
                lost_at_first = self.builder.system.aig.or(lost_at_first, init.lost);
            }
        }
        if lost_at_first != Lit::FALSE {
            let is_first = self.builder.delayed(Lit::FALSE);
            let is_lost = self.builder.system.aig.and(is_first, lost_at_first);
            self.builder.forbid(is_lost);
        }
        Ok(())
    }

    fn bit(&self, node: NodeId) -> Lit {
        self.values[node].words[0][0]
    }

    fn properties(&mut self) -> Built<Vec<Property>> {
        let (design, mut properties) = (self.design, Vec::new());
        for &constraint in &design.constraints {
            self.builder.forbid(!self.bit(constraint));
        }
        for bad in &design.bad {
            let conditions = [self.bit(bad.item), self.foreseen(bad.item)?];
            properties.push(Property::Bad(self.builder.system.aig.all(conditions)));
        }
        for justice in &design.justice {
            self.builder.held = self.builder.held.saturating_add(design.fairness.len() * size_of::<Lit>());
            self.builder.spend(design.fairness.len())?;
            let conditions = justice.item.iter().chain(&design.fairness);
            properties.push(Property::Justice(conditions.map(|&node| self.bit(node)).collect()));
        }
        Ok(properties)
    }

    /// That the tracked indices are those of the reads nearest to `bad`, in this step and in the steps before it.
    ///
    /// Without it, a run could avoid the tracked cells and read what it likes. The indices are prophecy variables (Mann
    /// et al., "Counterexample-Guided Prophecy for Model Checking Modulo the Theory of Arrays"). Take any run of the
    /// design that ends in a bad step. Each index is tied to at most one read, a fixed number of steps before the end,
    /// so it can be set to the index of that read; for a comparison, to one at which the arrays differ. The system
    /// follows the run for every choice of indices, so also for this one, and then the condition is true at the end.
    fn foreseen(&mut self, bad: NodeId) -> Built<Lit> {
        if self.decided_by.is_empty() {
            return Ok(Lit::TRUE);
        }
        let (mut seen, mut taken) = (BTreeSet::new(), BTreeMap::<NodeId, usize>::new());
        let (mut nodes, mut steps) = (vec![bad], Vec::new());
        while !nodes.is_empty() {
            let (mut earlier, mut all_decided, mut done) = (Vec::new(), Lit::TRUE, 0);
            while let Some(&node) = nodes.get(done) {
                done += 1;
                if !seen.insert(node) {
                    continue;
                }
                self.builder.spend(1)?;
                if let Some((family, decided_by)) = self.decided_by.get(&node) {
                    let taken = taken.entry(*family).or_default();
                    all_decided =
                        self.builder.system.aig.and(all_decided, *decided_by.get(*taken).unwrap_or(&Lit::TRUE));
                    *taken += 1;
                }
                match self.design.nodes[node].op {
                    Op::State(state) => earlier.extend(self.design.states[state].next),
                    _ => nodes.extend(operands(self.design, node)),
                }
            }
            steps.push(all_decided);
            nodes = earlier;
        }
        Ok(steps.into_iter().rev().fold(Lit::TRUE, |before, now| {
            let before = self.builder.delayed(before);
            self.builder.system.aig.and(before, now)
        }))
    }
}
