//! The group of permutations that SYMMETRY names.

use alloc::collections::BTreeSet;
use alloc::vec;
use alloc::vec::Vec;

use ravel_base::CompactSort;
use ravel_tla_resolve::{Builtin, ExprId, ExprKind};

use crate::{Error, Evaluator, Value};

/// The image of each model value, by rank.
pub type Permutation = Vec<u32>;

impl Evaluator<'_> {
    /// Permutations that generate the group, or else the value that is no permutation or no set of them.
    ///
    /// A union of `Permutations(S)` is never listed: swaps of neighbours generate the same group.
    pub fn generators(&mut self, symmetry: ExprId) -> Result<Result<Vec<Permutation>, Value>, Error> {
        let spec = self.spec;
        let (mut parts, mut generators, mut seen) = (vec![symmetry], Vec::new(), BTreeSet::new());
        while let Some(part) = parts.pop() {
            let (expr, permutes) = match spec[part].kind {
                _ if !seen.insert(part) => continue,
                ExprKind::Builtin(Builtin::Union, ref args) => {
                    parts.extend(args);
                    continue;
                }
                ExprKind::Call(def, ref args) if args.is_empty() && !spec[def].recursive => {
                    parts.push(spec[def].body);
                    continue;
                }
                ExprKind::Call(def, ref args)
                    if spec[def].name == "Permutations"
                        && args.len() == 1
                        && self.sources[spec[spec[def].body].span.file].built_in =>
                {
                    (args[0], true)
                }
                _ => (part, false),
            };
            let value = self.value(expr, None, None)?;
            let Value::Set(elements) = &value else { return Ok(Err(value)) };
            let swap = |pair: &[Value]| {
                Value::function(vec![(pair[0].clone(), pair[1].clone()), (pair[1].clone(), pair[0].clone())])
            };
            let functions: Vec<_> = if permutes { elements.windows(2).map(swap).collect() } else { elements.to_vec() };
            for function in functions {
                let Some(images) = permutation(&function, spec.model_values.len()) else { return Ok(Err(function)) };
                generators.push(images);
            }
        }
        Ok(Ok(generators))
    }
}

fn permutation(function: &Value, values: usize) -> Option<Permutation> {
    let Value::Function(pairs) = function else { return None };
    let mut images: Vec<u32> = (0..values as u32).collect();
    for pair in pairs.iter() {
        let (Value::Model { id: from, .. }, Value::Model { id: to, .. }) = pair else { return None };
        images[from.0 as usize] = to.0;
    }
    let mut sorted = images.clone();
    sorted.compact_sort();
    sorted.into_iter().eq(0..values as u32).then_some(images)
}

/// Every permutation of `0..values` that the generators give, unless there are more than `most`.
pub fn listed_group(values: usize, generators: &[Permutation], most: usize) -> Option<Vec<Permutation>> {
    let mut all: Vec<Permutation> = vec![(0..values as u32).collect()];
    let (mut known, mut done) = (BTreeSet::from([all[0].clone()]), 0);
    while done < all.len() {
        for generator in generators {
            let product: Permutation = all[done].iter().map(|&at| generator[at as usize]).collect();
            if known.insert(product.clone()) {
                all.push(product);
            }
        }
        done += 1;
        if all.len() > most {
            return None;
        }
    }
    Some(all)
}
