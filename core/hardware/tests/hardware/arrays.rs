use fastrand::Rng;
use ravel_hardware::{Design, EncodeError, Precision};

use crate::search::search;
use crate::{design, encode, meter, replay};

const BIT: usize = 1;
const INDEX: usize = 2;
const CELL: usize = 3;
const ARRAY: usize = 4;

/// A random design over arrays of 8 cells of 2 bits.
struct Generator {
    random: Rng,
    lines: Vec<String>,
    /// The ids of each sort.
    nodes: [Vec<usize>; 5],
    inputs: Vec<usize>,
    /// The id and sort of each state, and whether it has an `init` and a `next`.
    states: Vec<(usize, usize, bool, bool)>,
}

impl Generator {
    fn line(&mut self, text: String) -> usize {
        self.lines.push(format!("{} {text}", self.lines.len() + 1));
        self.lines.len()
    }

    fn node(&mut self, keyword: &str, sort: usize, operands: &[usize]) -> usize {
        let operands: String = operands.iter().map(|&sort| format!(" {}", self.pick(sort))).collect();
        let id = self.line(format!("{keyword} {sort}{operands}"));
        self.nodes[sort].push(id);
        id
    }

    fn pick(&mut self, sort: usize) -> i64 {
        let count = self.nodes[sort].len();
        let id = self.nodes[sort][self.random.usize(..count).max(self.random.usize(..count))] as i64;
        if sort != ARRAY && self.random.bool() { -id } else { id }
    }

    fn operation(&mut self) {
        let sort = self.random.usize(INDEX..=ARRAY);
        match self.random.usize(..8) {
            0 => self.node("ite", sort, &[BIT, sort, sort]),
            1 => self.node("eq", BIT, &[sort, sort]),
            2 => self.node("neq", BIT, &[sort, sort]),
            3 => self.node("inc", INDEX, &[INDEX]),
            4 => self.node("write", ARRAY, &[ARRAY, INDEX, CELL]),
            5 => {
                let [enable, array, index, cell] = [BIT, ARRAY, INDEX, CELL].map(|sort| self.pick(sort));
                let write = self.line(format!("write {ARRAY} {array} {index} {cell}"));
                let id = self.line(format!("ite {ARRAY} {enable} {write} {array}"));
                self.nodes[ARRAY].push(id);
                id
            }
            _ => self.node("read", CELL, &[ARRAY, INDEX]),
        };
    }

    fn new(seed: u64, is_justice: bool) -> Generator {
        let random = Rng::with_seed(seed);
        let mut it = Generator { random, lines: vec![], nodes: Default::default(), inputs: vec![], states: vec![] };
        for sort in ["bitvec 1", "bitvec 3", "bitvec 2", "array 2 3"] {
            it.line(format!("sort {sort}"));
        }
        for sort in [BIT, INDEX, CELL, ARRAY] {
            if sort != ARRAY {
                it.node("zero", sort, &[]);
            }
            if sort == INDEX || it.random.usize(..4) == 0 {
                it.node("input", sort, &[]);
                it.inputs.push(sort);
            }
        }
        for sort in [ARRAY, INDEX, CELL, ARRAY] {
            let is_array_valued = sort == ARRAY && !it.nodes[ARRAY].is_empty() && it.random.bool();
            if is_array_valued {
                it.node("write", ARRAY, &[ARRAY, INDEX, CELL]);
            }
            let init = it.pick(if sort == ARRAY && !is_array_valued { CELL } else { sort });
            let (state, has_init) = (it.node("state", sort, &[]), it.random.usize(..5) > 0);
            if has_init {
                it.line(format!("init {sort} {state} {init}"));
            }
            let has_next = it.random.usize(..8) > 0;
            it.states.push((state, sort, has_init, has_next));
        }
        (0..12).for_each(|_| it.operation());
        for (state, sort, _, has_next) in it.states.clone() {
            let next = it.pick(sort);
            if has_next {
                it.line(format!("next {sort} {state} {next}"));
            }
        }
        if it.random.usize(..4) == 0 {
            let constraint = it.pick(BIT);
            it.line(format!("constraint {constraint}"));
        }
        it.node("read", CELL, &[ARRAY, INDEX]);
        let (test, other) = (it.node("eq", BIT, &[CELL, CELL]), it.pick(BIT));
        let both = it.line(format!("and {BIT} {test} {other}"));
        it.line(if is_justice { format!("justice 2 {test} {other}") } else { format!("bad {both}") });
        it
    }

    fn assignment(&mut self, position: usize, sort: usize) -> String {
        let mut bits = |width: usize| format!("{:0width$b}", self.random.u8(..1 << width));
        match sort {
            ARRAY => (0..8).map(|index| format!("{position} [{index:03b}] {}\n", bits(2))).collect(),
            _ => format!("{position} {}\n", bits([0, 1, 3, 2][sort])),
        }
    }

    fn random_witness(&mut self, steps: usize) -> String {
        let mut text = String::from("sat\nb0\n");
        for step in 0..steps {
            text += &format!("#{step}\n");
            for (position, (_, sort, has_init, has_next)) in self.states.clone().into_iter().enumerate() {
                if !(if step == 0 { has_init } else { has_next }) {
                    text += &self.assignment(position, sort);
                }
            }
            text += &format!("@{step}\n");
            for (position, sort) in self.inputs.clone().into_iter().enumerate() {
                text += &self.assignment(position, sort);
            }
        }
        text + "."
    }
}

/// Whether there is a violation of `steps` steps. One that is found must pass the simulator, by way of its text.
fn refutes(design: &Design, precision: Precision, steps: usize) -> bool {
    let encoding = encode(design, precision);
    let Some(witness) = search(&encoding, steps) else { return false };
    let text = design.write_witness(&encoding.run(&witness), 0);
    replay(design, &text).unwrap_or_else(|reason| panic!("{precision:?}: {reason}\n{text}"));
    true
}

#[test]
fn each_approximation_errs_only_in_its_own_direction() {
    let (mut proved, mut refuted, mut simulated) = (0, 0, 0);
    for seed in 0..500 {
        let is_justice = seed % 5 == 0;
        let mut generator = Generator::new(seed, is_justice);
        let design = design(generator.lines.join("\n"));
        let is_violated: Vec<bool> = (1..=4).map(|steps| refutes(&design, Precision::Exact, steps)).collect();
        for (steps, &is_violated) in (1..).zip(&is_violated) {
            let cells = generator.random.usize(1..=3);
            refuted += usize::from(refutes(&design, Precision::Under(cells), steps));
            if search(&encode(&design, Precision::Over(cells)), steps).is_none() {
                assert!(!is_violated, "seed {seed}: {cells} cells miss a violation of {steps} steps");
                proved += 1;
            }
        }
        for _ in 0..if is_justice { 0 } else { 10 } {
            if let Ok(found) = replay(&design, &generator.random_witness(4)) {
                assert!(is_violated[found.steps - 1], "seed {seed}: the exact encoding misses a violation");
                simulated += 1;
            }
        }
    }
    assert!(proved > 100 && refuted > 500 && simulated > 500, "{proved}, {refuted}, {simulated}");
}

/// A memory of 2^32 bytes, zero at first. Each step writes `data & mask` and reads into a register, which must be even.
fn memory(mask: u8) -> Design {
    design(format!(
        "1 sort bitvec 1\n2 sort bitvec 32\n3 sort bitvec 8\n4 sort array 2 3\n5 input 2 to\n6 input 2 from\n\
         7 input 3 data\n8 zero 3\n9 state 4 memory\n10 init 4 9 8\n11 state 3 out\n12 init 3 11 8\n\
         13 constd 3 {mask}\n14 and 3 7 13\n15 write 4 9 5 14\n16 next 4 9 15\n17 read 3 9 6\n18 next 3 11 17\n\
         19 slice 1 11 0 0\n20 bad 19"
    ))
}

// Limit: Bits of an array that is expanded
#[test]
fn one_cell_decides_a_memory_too_large_to_expand() {
    let (even, odd) = (memory(254), memory(255));
    assert_eq!(even.array_bits(), 8 << 32);
    assert_eq!(even.encode(Precision::Exact, &meter()).err(), Some(EncodeError::TooLarge));
    assert!((1..8).all(|steps| search(&encode(&even, Precision::Over(1)), steps).is_none()));
    assert!(search(&encode(&odd, Precision::Over(1)), 3).is_some());
    assert!(!refutes(&odd, Precision::Under(1), 2));
    assert!(refutes(&odd, Precision::Under(1), 3));
}

#[test]
fn arrays_that_get_the_same_writes_are_seen_to_stay_equal() {
    let design = design(
        "1 sort bitvec 1\n2 sort bitvec 64\n3 sort array 2 1\n4 input 2\n5 input 1\n6 state 3\n7 state 3\n8 init 3 7 6\n\
         9 write 3 6 4 5\n10 write 3 7 4 5\n11 next 3 6 9\n12 next 3 7 10\n13 neq 1 6 7\n14 bad 13",
    );
    assert!((1..4).all(|steps| search(&encode(&design, Precision::Over(1)), steps).is_none()));
}

#[test]
fn enough_cells_make_an_encoding_exact() {
    let design =
        design("1 sort bitvec 1\n2 sort bitvec 3\n3 sort array 2 1\n4 input 3\n5 input 2\n6 read 1 4 5\n7 bad 6");
    assert_eq!(encode(&design, Precision::Over(3)).precision, Precision::Over(3));
    assert_eq!(encode(&design, Precision::Over(4)).precision, Precision::Exact);
    assert_eq!(encode(&design, Precision::Under(usize::MAX)).precision, Precision::Exact);
}

#[test]
fn arrays_are_equal_by_their_cells_however_they_are_listed() {
    let design = design("1 sort bitvec 1\n2 sort array 1 1\n3 state 2\n4 state 2\n5 eq 1 3 4\n6 bad 5");
    assert!(replay(&design, "sat\nb0\n#0\n0 [*] 1\n1 [0] 1\n1 [1] 1\n@0\n.").is_ok());
    assert!(replay(&design, "sat\nb0\n#0\n0 [*] 1\n1 [0] 1\n@0\n.").is_err());
}

#[test]
fn encoding_twice_gives_the_same_system() {
    for seed in 0..20 {
        let text = Generator::new(seed, false).lines.join("\n");
        for precision in [Precision::Exact, Precision::Over(2), Precision::Under(2)] {
            let [a, b] = [(); 2].map(|()| encode(&design(&text), precision));
            assert_eq!(a.system.aig.nodes(), b.system.aig.nodes());
            assert_eq!((a.system.latches, a.properties), (b.system.latches, b.properties));
        }
    }
}
