use ravel_circuit::{Node, Property};
use ravel_hardware::{Design, Encoding, Precision};

use crate::{design, encode, trace, values};

const WORDS: &str = "and nand nor or xnor xor rol ror sll sra srl add sub mul sdiv udiv smod srem urem";
const TESTS: &str = "eq neq sgt sgte slt slte ugt ugte ult ulte saddo uaddo sdivo udivo smulo umulo ssubo usubo";

/// Each operation on the nodes 4 and 5, with the width of its result.
fn operations(width: usize) -> Vec<(String, &'static str, usize)> {
    let mut all = Vec::new();
    let mut add = |keywords: &'static str, operands: &str, result| {
        all.extend(keywords.split(' ').map(|keyword| (format!("{keyword} 3 {operands}"), keyword, result)));
    };
    add(WORDS, "4 5", width);
    add(TESTS, "4 5", 1);
    add("not inc dec neg", "4", width);
    add("redand redor redxor", "4", 1);
    add("uext sext", "4 3", width + 3);
    add("slice", &format!("4 {} {}", width - 1, width / 2), width - width / 2);
    if width <= 64 {
        add("concat", "4 5", 2 * width);
    }
    if width == 1 {
        add("iff implies", "4 5", 1);
    }
    all
}

/// Its first property says that the operation gives the third input. The others keep every input in the encoding.
fn circuit(operation: &str, width: usize, result: usize) -> Design {
    design(format!(
        "1 sort bitvec 1\n2 sort bitvec {width}\n3 sort bitvec {result}\n4 input 2\n5 input 2\n6 input 3\n\
         7 {operation} result\n8 eq 1 6 7\n9 bad 8\n10 one 1\n11 bad 10\n12 eq 1 4 5\n13 bad 12"
    ))
}

fn simulate(design: &Design, width: usize, a: u128, b: u128) -> u128 {
    values(&trace(design, &format!("sat\nb1\n@0\n0 {a:0width$b}\n1 {b:0width$b}\n.")), "result")[0]
}

fn is_bad(encoding: &Encoding, inputs: [(u128, usize); 3]) -> bool {
    let mut inputs = inputs.into_iter().flat_map(|(value, width)| (0..width).map(move |bit| value >> bit & 1 == 1));
    let mut values: Vec<bool> = Vec::new();
    for node in encoding.system.aig.nodes() {
        values.push(match *node {
            Node::False => false,
            Node::Leaf => inputs.next().unwrap(),
            Node::And(a, b) => values[a.node()] != a.is_negated() && values[b.node()] != b.is_negated(),
        });
    }
    let Property::Bad(bad) = encoding.properties[0] else { panic!("the property is a bad one") };
    values[bad.node()] != bad.is_negated()
}

/// Every pair of narrow numbers; of wide ones, the edges and some of every length.
fn pairs(width: usize, random: &mut fastrand::Rng) -> Vec<(u128, u128)> {
    let ones = (1u128 << width) - 1;
    let mut numbers = vec![0, 1, 2, width as u128 - 1, width as u128, ones / 2, ones / 2 + 1, ones];
    numbers.extend((0..6).map(|_| (random.u128(..=ones) >> random.usize(..width)) ^ (ones * random.u128(..2))));
    if width <= 3 {
        numbers = (0..=ones).collect();
    }
    numbers.iter().flat_map(|&a| numbers.iter().map(move |&b| (a, b))).collect()
}

#[test]
fn every_circuit_computes_what_the_simulator_does() {
    let mut random = fastrand::Rng::with_seed(1);
    for width in [1, 2, 3, 8, 13, 65] {
        for (operation, _, result) in operations(width) {
            let design = circuit(&operation, width, result);
            let encoding = encode(&design, Precision::Exact);
            for (a, b) in pairs(width, &mut random) {
                let right = simulate(&design, width, a, b);
                let gives = |value| is_bad(&encoding, [(a, width), (b, width), (value, result)]);
                assert!(gives(right), "{operation} of {a} and {b} at width {width} is not {right}");
                assert!(!gives(right ^ (1 << random.usize(..result))));
            }
        }
    }
}

/// The operators on bytes, from Rust's own and from the cases that SMT-LIB defines.
fn on_bytes(keyword: &str, a: u8, b: u8) -> u128 {
    let (x, y) = (a as i8, b as i8);
    let byte: u8 = match keyword {
        "and" => a & b,
        "nand" => !(a & b),
        "nor" => !(a | b),
        "or" => a | b,
        "xnor" => !(a ^ b),
        "xor" => a ^ b,
        "rol" => a.rotate_left(b.into()),
        "ror" => a.rotate_right(b.into()),
        "sll" => a.unbounded_shl(b.into()),
        "srl" => a.unbounded_shr(b.into()),
        "sra" => x.unbounded_shr(b.into()) as u8,
        "add" => a.wrapping_add(b),
        "sub" => a.wrapping_sub(b),
        "mul" => a.wrapping_mul(b),
        "udiv" => a.checked_div(b).unwrap_or(255),
        "urem" => a.checked_rem(b).unwrap_or(a),
        "sdiv" if b == 0 && x < 0 => 1,
        "sdiv" if b == 0 => 255,
        "srem" | "smod" if b == 0 => a,
        "sdiv" => x.wrapping_div(y) as u8,
        "srem" => x.wrapping_rem(y) as u8,
        "smod" => (f64::from(x) - f64::from(y) * (f64::from(x) / f64::from(y)).floor()) as i8 as u8,
        "eq" => (a == b).into(),
        "neq" => (a != b).into(),
        "sgt" => (x > y).into(),
        "sgte" => (x >= y).into(),
        "slt" => (x < y).into(),
        "slte" => (x <= y).into(),
        "ugt" => (a > b).into(),
        "ugte" => (a >= b).into(),
        "ult" => (a < b).into(),
        "ulte" => (a <= b).into(),
        "saddo" => x.overflowing_add(y).1.into(),
        "uaddo" => a.overflowing_add(b).1.into(),
        "ssubo" => x.overflowing_sub(y).1.into(),
        "usubo" => a.overflowing_sub(b).1.into(),
        "smulo" => x.overflowing_mul(y).1.into(),
        "umulo" => a.overflowing_mul(b).1.into(),
        "sdivo" => (x == i8::MIN && y == -1).into(),
        "udivo" => 0,
        "not" => !a,
        "inc" => a.wrapping_add(1),
        "dec" => a.wrapping_sub(1),
        "neg" => a.wrapping_neg(),
        "redand" => (a == 255).into(),
        "redor" => (a != 0).into(),
        "redxor" => a.count_ones() as u8 % 2,
        "uext" => a,
        "slice" => a >> 4,
        "sext" => return (x as u128) & 0x7FF,
        "concat" => return u16::from_be_bytes([a, b]).into(),
        _ => panic!("{keyword} is missing"),
    };
    byte.into()
}

#[test]
fn the_simulator_computes_what_the_machine_does() {
    let mut random = fastrand::Rng::with_seed(2);
    for (operation, keyword, result) in operations(8) {
        let design = circuit(&operation, 8, result);
        for (a, b) in pairs(8, &mut random) {
            assert_eq!(simulate(&design, 8, a, b), on_bytes(keyword, a as u8, b as u8), "{keyword} of {a} and {b}");
        }
    }
}

#[test]
fn constants_mean_the_same_in_both() {
    let ones = (1 << 65) - 1;
    let table = [
        ("zero 3", 0),
        ("one 3", 1),
        ("ones 3", ones),
        ("constd 3 -1", ones),
        ("constd 3 -129", ones - 128),
        ("constd 3 128", 128),
        ("constd 3 36893488147419103231", ones),
        ("consth 3 1fF", 511),
        ("const 3 10000000000000000000000000000000000000000000000000000000000000010", (1 << 64) + 2),
    ];
    for (operation, value) in table {
        let design = circuit(operation, 1, 65);
        assert_eq!(simulate(&design, 1, 0, 0), value, "{operation}");
        assert!(is_bad(&encode(&design, Precision::Exact), [(0, 1), (0, 1), (value, 65)]), "{operation}");
    }
}
