//! Lists the bindings of one transition, a variable at a time.
//!
//! A partial binding is given up as soon as it makes the guard false, or as soon as the components that it fixes of a
//! token to be taken match no colour that the place can hold.

use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;

use hashbrown::HashSet;

use super::Rule;
use super::terms::{Tuple, UNBOUND, Value};
use crate::failure::{Failure, Result};
use crate::limits;
use crate::spending::Spending;

/// The colours that a place can hold, as far as is known.
#[derive(Clone, Default)]
pub(super) struct Possible {
    pub colours: HashSet<u64>,
    /// Whether any colour is taken to be possible.
    pub any: bool,
}

impl Possible {
    pub fn contains(&self, colour: u64) -> bool {
        self.any || self.colours.contains(&colour)
    }
}

/// Something that a binding has to satisfy.
struct Constraint<'a> {
    source: Source<'a>,
    variables: Vec<usize>,
    size: usize,
}

#[derive(Clone, Copy)]
enum Source<'a> {
    Guard(&'a Value),
    Token(&'a Tuple, &'a Possible),
}

/// A constraint at one depth of the search.
struct Test<'a> {
    source: Source<'a>,
    size: usize,
    /// For a token with components that are still open: which are fixed, and the possible colours with the rest zero.
    partial: Option<(Vec<bool>, HashSet<u64>)>,
}

impl Test<'_> {
    fn passes(&self, binding: &[u64]) -> bool {
        match (self.source, &self.partial) {
            (Source::Guard(guard), _) => guard.get(binding) != Some(0),
            (Source::Token(tuple, possible), partial) => {
                let colour = tuple.iter().enumerate().fold(0, |colour, (at, (value, size))| {
                    let fixed = partial.as_ref().is_none_or(|partial| partial.0[at]);
                    colour * size + if fixed { value.get(binding).unwrap_or(0) } else { 0 }
                });
                partial.as_ref().map_or(&possible.colours, |partial| &partial.1).contains(&colour)
            }
        }
    }
}

pub(super) struct Bindings<'a> {
    rule: &'a Rule<'a>,
    order: Vec<usize>,
    /// For each number of bound variables.
    tests: Vec<Vec<Test<'a>>>,
    binding: Vec<u64>,
    /// How many variables are bound, or `None` before the start.
    depth: Option<usize>,
    _memory: Spending,
}

impl<'a> Bindings<'a> {
    pub fn new(rule: &'a Rule<'a>, possible: &'a [Possible], spending: &mut Spending) -> Result<Bindings<'a>> {
        let constraints = constraints(rule, possible);
        let order = order(rule, &constraints);
        let mut bound = vec![false; order.len()];
        let (mut tests, mut memory) = (Vec::new(), spending.apart());
        for newest in [None].into_iter().chain(order.iter().copied().map(Some)) {
            newest.into_iter().for_each(|variable| bound[variable] = true);
            let due = |constraint: &&Constraint| match newest {
                Some(variable) => constraint.variables.contains(&variable),
                None => constraint.variables.is_empty(),
            };
            let mut level = Vec::new();
            spend(spending, constraints.len().saturating_mul(order.len()), rule)?;
            for &Constraint { source, size, .. } in constraints.iter().filter(due) {
                let partial = match source {
                    Source::Token(tuple, possible) => {
                        project(tuple, possible, &bound).map(|partial| (partial, possible))
                    }
                    Source::Guard(_) => None,
                };
                if let Some(((_, colours), possible)) = &partial {
                    spend(spending, possible.colours.len().saturating_mul(size), rule)?;
                    memory.keep(colours.len() * 16)?;
                }
                level.push(Test { source, size, partial: partial.map(|partial| partial.0) });
            }
            level.sort_by_key(|test| test.size);
            tests.push(level);
        }
        Ok(Bindings { rule, binding: vec![UNBOUND; order.len()], order, tests, depth: None, _memory: memory })
    }

    /// The next binding that satisfies the guard. It must not be asked again after the last.
    pub fn next(&mut self, spending: &mut Spending) -> Result<Option<&[u64]>> {
        let mut passed = false;
        loop {
            let depth = match self.depth {
                None => 0,
                Some(depth) if passed => {
                    self.binding[self.order[depth]] = 0;
                    depth + 1
                }
                Some(depth) => match self.advance(depth) {
                    Some(depth) => depth,
                    None => return Ok(None),
                },
            };
            self.depth = Some(depth);
            let mut steps = 1;
            passed = self.tests[depth].iter().all(|test| {
                steps += test.size;
                test.passes(&self.binding)
            });
            spend(spending, steps, self.rule)?;
            if passed && depth == self.order.len() {
                return Ok(Some(&self.binding));
            }
        }
    }

    /// Moves the last variable that has another value on to it, and unbinds those after it.
    fn advance(&mut self, depth: usize) -> Option<usize> {
        for (at, &variable) in self.order[..depth].iter().enumerate().rev() {
            self.binding[variable] += 1;
            if self.binding[variable] < self.rule.domains[variable] {
                return Some(at + 1);
            }
            self.binding[variable] = UNBOUND;
        }
        None
    }
}

#[inline]
pub(super) fn spend(spending: &mut Spending, steps: usize, rule: &Rule) -> Result<()> {
    spending.work(steps)?;
    if spending.steps() > limits::UNFOLDING_STEPS {
        return Err(Failure::past(rule.element.span(), limits::UNFOLDING_STEPS, "steps of unfolding"));
    }
    Ok(())
}

fn constraints<'a>(rule: &'a Rule, possible: &'a [Possible]) -> Vec<Constraint<'a>> {
    let mut constraints = Vec::new();
    for guard in &rule.guard {
        let mut variables = Vec::new();
        constraints.push(Constraint { source: Source::Guard(guard), size: guard.variables(&mut variables), variables });
    }
    for (place, bag) in rule.takes.iter().filter(|arc| !possible[arc.0 as usize].any) {
        let mut tuples = Vec::new();
        bag.sure_tuples(&mut tuples);
        for tuple in tuples {
            let mut variables = Vec::new();
            let size = tuple.iter().map(|component| component.0.variables(&mut variables)).sum();
            constraints.push(Constraint { source: Source::Token(tuple, &possible[*place as usize]), size, variables });
        }
    }
    constraints
}

/// Next comes the variable that is most tied to those before it, so that constraints cut early.
fn order(rule: &Rule, constraints: &[Constraint]) -> Vec<usize> {
    let count = rule.domains.len();
    let mut bound = vec![false; count];
    let mut order = Vec::new();
    loop {
        let mut ties = vec![(0, 0); count];
        for Constraint { variables, .. } in constraints {
            let fixed = variables.iter().filter(|&&variable| bound[variable]).count();
            for &variable in variables {
                ties[variable] = (ties[variable].0 + fixed, ties[variable].1 + 1);
            }
        }
        let open = (0..count).filter(|&variable| !bound[variable]);
        let Some(next) = open.min_by_key(|&variable| (Reverse(ties[variable]), rule.domains[variable])) else {
            return order;
        };
        bound[next] = true;
        order.push(next);
    }
}

fn project(tuple: &Tuple, possible: &Possible, bound: &[bool]) -> Option<(Vec<bool>, HashSet<u64>)> {
    let is_fixed = |(value, _): &(Value, u64)| {
        let mut variables = Vec::new();
        value.variables(&mut variables);
        variables.iter().all(|&variable| bound[variable])
    };
    let fixed: Vec<bool> = tuple.iter().map(is_fixed).collect();
    if !fixed.contains(&false) {
        return None;
    }
    let project = |&colour: &u64| {
        let (mut kept, mut unit) = (0, 1);
        for ((_, size), &fixed) in tuple.iter().zip(&fixed).rev() {
            kept += if fixed { colour / unit % size * unit } else { 0 };
            unit *= size;
        }
        kept
    };
    let mut colours = HashSet::new();
    for colour in &possible.colours {
        colours.insert(project(colour));
    }
    Some((fixed, colours))
}
