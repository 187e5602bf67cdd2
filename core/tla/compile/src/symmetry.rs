//! Fingerprints that are the same for all the states in one orbit of a group of permutations of model values.
//!
//! No permuted value is ever built. A *colouring* gives each model value a number, and a value is hashed as if it had
//! those numbers in place of its model values. The fingerprint is the least such hash over a set of colourings that is the
//! same for the whole orbit. For a small group that is one colouring for each permutation. For a product of symmetric
//! groups, model values are sorted by the part that they play in the state, and only real ties are tried both ways.

use alloc::vec::Vec;

use ravel_tla_reference::listed_group;

use crate::value::{Hash, Value};

/// Up to this order, trying every permutation is quicker than sorting.
const SMALL_GROUP: usize = 12;
/// The largest group that is not a product of symmetric groups.
pub const LARGEST_LISTED_GROUP: usize = 1 << 14;
const MEMO_ENTRIES: usize = 1 << 15;
const MEMO_HASHES: usize = 1 << 18;
const MARK: u32 = u32::MAX;

/// Several colourings, which are hashed in one pass as *lanes*.
struct Palette {
    id: Hash,
    lanes: usize,
    /// For each model value, its hash in each lane.
    hashes: Vec<Hash>,
}

impl Palette {
    fn new(values: usize, lanes: usize, colour: impl Fn(usize, usize) -> u32) -> Palette {
        let mut palette = Palette { id: Hash::seed(lanes as u64), lanes, hashes: Vec::with_capacity(values * lanes) };
        for value in 0..values {
            for lane in 0..lanes {
                let hash = Value::model(colour(value, lane)).hash();
                palette.id = palette.id.chain(hash);
                palette.hashes.push(hash);
            }
        }
        palette
    }
}

pub struct Symmetry(Group);

enum Group {
    Listed(Palette),
    /// For each model value, the first place of its class in a list of all of them by class.
    Classes(Vec<u32>),
}

impl Symmetry {
    /// The group that these permutations of `0..values` generate. `None` if it is too large to handle.
    pub fn new(values: usize, generators: &[Vec<u32>]) -> Option<Symmetry> {
        let mut class: Vec<usize> = (0..values).collect();
        for generator in generators {
            if let [a, b] = (0..values).filter(|&at| generator[at] as usize != at).collect::<Vec<_>>()[..] {
                let (kept, gone) = (class[a], class[b]);
                class.iter_mut().filter(|class| **class == gone).for_each(|class| *class = kept);
            }
        }
        let is_product =
            generators.iter().all(|generator| (0..values).all(|at| class[generator[at] as usize] == class[at]));
        let listed = listed_group(values, generators, if is_product { SMALL_GROUP } else { LARGEST_LISTED_GROUP });
        let colours = class.iter().map(|own| class.iter().filter(|&other| other < own).count() as u32);
        match listed {
            Some(all) => Some(Symmetry(Group::Listed(Palette::new(values, all.len(), |value, lane| all[lane][value])))),
            None => is_product.then(|| Symmetry(Group::Classes(colours.collect()))),
        }
    }

    /// `whole` is the ordinary hash of the state.
    pub(crate) fn fingerprint(&self, hasher: &mut Hasher, state: &[Value], whole: Hash) -> Hash {
        if let Some(known) = hasher.find(whole) {
            return hasher.hashes[known];
        }
        let least = match &self.0 {
            Group::Listed(palette) => hasher.state(state, palette).iter().copied().min().unwrap_or_default(),
            Group::Classes(colours) => hasher.canonical(state, colours.clone()),
        };
        hasher.stack.clear();
        hasher.stack.push(least.term(0));
        hasher.remember(whole, 0);
        // The least of several hashes is not uniform.
        least.term(0)
    }
}

/// One worker's memory of what values hash to under palettes.
#[derive(Default)]
pub(crate) struct Hasher {
    stack: Vec<Hash>,
    /// A key, and where its hashes begin.
    index: Vec<(Hash, usize)>,
    hashes: Vec<Hash>,
}

impl Hasher {
    #[inline]
    fn find(&self, key: Hash) -> Option<usize> {
        self.index
            .get(key.0 as usize % MEMO_ENTRIES)
            .filter(|entry| entry.0 == key && entry.1 != usize::MAX)
            .map(|entry| entry.1)
    }

    /// Remembers the stack from `base` on.
    fn remember(&mut self, key: Hash, base: usize) {
        if self.index.is_empty() || self.hashes.len() > MEMO_HASHES {
            self.hashes.clear();
            self.index.clear();
            self.index.resize(MEMO_ENTRIES, (Hash::default(), usize::MAX));
        }
        self.index[key.0 as usize % MEMO_ENTRIES] = (key, self.hashes.len());
        self.hashes.extend_from_slice(&self.stack[base..]);
    }

    fn state(&mut self, state: &[Value], palette: &Palette) -> &[Hash] {
        self.stack.clear();
        self.stack.resize(palette.lanes, Hash::default());
        for (at, &value) in state.iter().enumerate() {
            self.add(value, palette, 0, at);
        }
        &self.stack
    }

    /// Adds the value's term for this place to the sums at `base`.
    #[inline]
    fn add(&mut self, value: Value, palette: &Palette, base: usize, place: usize) {
        let (lanes, top) = (palette.lanes, self.stack.len());
        if let Some(rank) = value.as_model() {
            let hashes = &palette.hashes[rank as usize * lanes..][..lanes];
            return self.stack[base..].iter_mut().zip(hashes).for_each(|(sum, hash)| *sum += hash.term(place));
        }
        if value.facts().depth == 0 {
            let term = value.hash().term(place);
            return self.stack[base..base + lanes].iter_mut().for_each(|sum| *sum += term);
        }
        let key = palette.id.chain(value.hash());
        let (sums, hashes) = match self.find(key) {
            Some(at) => (&mut self.stack[..], &self.hashes[at..]),
            None => {
                self.push_container(value, palette);
                self.remember(key, top);
                let (sums, hashes) = self.stack.split_at_mut(top);
                (sums, &*hashes)
            }
        };
        sums[base..base + lanes].iter_mut().zip(hashes).for_each(|(sum, hash)| *sum += hash.term(place));
        self.stack.truncate(top);
    }

    fn push_container(&mut self, value: Value, palette: &Palette) {
        let (base, lanes) = (self.stack.len(), palette.lanes);
        let Some(function) = value.as_function() else {
            self.stack.resize(base + lanes, Hash::seed(1));
            return value.elements().into_iter().flatten().for_each(|element| self.add(element, palette, base, 0));
        };
        self.stack.resize(base + lanes, Hash::seed(2));
        for (key, &value) in function.keys().zip(function.values()) {
            // Keys may change places, so each pair is hashed by itself.
            self.stack.resize(base + 2 * lanes, Hash::default());
            self.add(key, palette, base + lanes, 0);
            self.add(value, palette, base + lanes, 1);
            let (sums, pairs) = self.stack[base..].split_at_mut(lanes);
            sums.iter_mut().zip(pairs).for_each(|(sum, pair)| *sum += pair.term(0));
            self.stack.truncate(base + lanes);
        }
    }

    /// A colour is the first place of its cell, so a cell splits without disturbing the others.
    fn canonical(&mut self, state: &[Value], mut colours: Vec<u32>) -> Hash {
        let values = colours.len();
        loop {
            let tied: Vec<usize> =
                (0..values).filter(|&at| colours.iter().filter(|&&colour| colour == colours[at]).count() > 1).collect();
            let Some(least) = tied.iter().map(|&at| colours[at]).min() else {
                return self.state(state, &Palette::new(values, 1, |value, _| colours[value]))[0];
            };
            // The part that a value plays is the hash of the state with that value marked.
            let marked =
                Palette::new(values, tied.len(), |value, lane| if value == tied[lane] { MARK } else { colours[value] });
            let (parts, before) = (self.state(state, &marked), colours.clone());
            for (&at, part) in tied.iter().zip(parts) {
                colours[at] += tied
                    .iter()
                    .zip(parts)
                    .filter(|&(&other, others)| before[other] == before[at] && others < part)
                    .count() as u32;
            }
            if colours != before {
                continue;
            }

            let cell: Vec<usize> = tied.into_iter().filter(|&at| colours[at] == least).collect();
            let kinds = self.unlike(state, values, &cell);
            if let [_] = kinds[..] {
                cell.iter().zip(least..).for_each(|(&at, colour)| colours[at] = colour);
                continue;
            }
            let first_among_equals = |&first: &usize| {
                let mut colours = colours.clone();
                cell.iter().filter(|&&at| at != first).for_each(|&at| colours[at] += 1);
                self.canonical(state, colours)
            };
            return kinds.iter().map(first_among_equals).min().unwrap_or_default();
        }
    }

    /// One of each kind in the cell, where two values are of a kind if swapping them leaves the state as it is.
    fn unlike(&mut self, state: &[Value], values: usize, cell: &[usize]) -> Vec<usize> {
        let (mut kinds, mut rest) = (Vec::new(), cell.to_vec());
        while let Some(&first) = rest.first() {
            let swap = |value, lane: usize| {
                if value == first {
                    rest[lane]
                } else if value == rest[lane] {
                    first
                } else {
                    value
                }
            };
            let swapped = self.state(state, &Palette::new(values, rest.len(), |value, lane| swap(value, lane) as u32));
            rest = rest.iter().zip(swapped).filter(|(_, hash)| **hash != swapped[0]).map(|(&at, _)| at).collect();
            kinds.push(first);
        }
        kinds
    }
}
