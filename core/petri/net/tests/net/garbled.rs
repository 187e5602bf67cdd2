//! Cut and garbled input is refused, or read as something well-formed.

use fastrand::Rng;
use ravel_petri_net::{Model, Node, limits};

use crate::{coloured, formula, formulas, plain, properties, read};

fn garble(rng: &mut Rng, text: &str) -> String {
    let pieces = [
        "<",
        ">",
        "/",
        "&",
        "&#",
        "'",
        "\"",
        "é",
        "∈",
        "\0",
        "-",
        "0",
        "99999999999999999999",
        "<!",
        "<?",
        "]",
        "(",
        " ",
    ];
    let mut parts: Vec<&str> = match rng.u8(..3) {
        0 => text.split("").collect(),
        1 => text.split_inclusive(['>', ' ']).collect(),
        _ => text.split_inclusive(['\'', '"', '(']).collect(),
    };
    for _ in 0..rng.usize(1..3) {
        let (at, other) = (rng.usize(..parts.len()), rng.usize(..parts.len()));
        parts[at] = match rng.u8(..3) {
            0 => "",
            1 => parts[other],
            _ => pieces[rng.usize(..pieces.len())],
        };
    }
    parts.concat()
}

fn assert_well_formed(model: &Model) {
    let covered =
        |nodes: &[Node]| nodes.iter().try_fold(0, |end, node| (node.members.start == end).then_some(node.members.end));
    assert_eq!(covered(&model.places), Some(model.net.places() as u32));
    assert_eq!(covered(&model.transitions), Some(model.net.transitions.len() as u32));
    for arcs in model.net.transitions.iter().flat_map(|transition| [&transition.takes, &transition.gives]) {
        assert!(arcs.is_sorted_by(|a, b| a.0 < b.0));
        assert!(arcs.iter().all(|arc| (arc.0 as usize) < model.net.places() && (1..=limits::TOKENS).contains(&arc.1)));
    }
}

#[test]
fn a_cut_file_is_refused() {
    for file in [plain::STANDARD, &coloured::sample()] {
        for end in 0..file.len() {
            assert!(read(&file.as_bytes()[..end]).is_err_and(|failure| failure.starts_with("malformed-xml")), "{end}");
        }
    }
}

#[test]
fn garbled_input_never_panics() {
    let (rng, model) = (&mut Rng::with_seed(1), formulas::model());
    let (nets, property) = ([plain::STANDARD.to_owned(), coloured::sample()], formulas::sample());
    let mut accepted = [0; 3];
    for round in 0..10_000 {
        accepted[0] += usize::from(read(garble(rng, &nets[round % 2])).inspect(assert_well_formed).is_ok());
        accepted[1] += usize::from(properties(&model, &garble(rng, &property), round % 2 == 0).is_ok());
        let text = garble(rng, "AG (2 * p + 'in-box' <= 1 -> E [!fireable(t, u) U (deadlock || -q != 3)])");
        accepted[2] += usize::from(formula(&model, &text).is_ok());
    }
    assert!(accepted.iter().all(|count| (50..9_000).contains(count)), "{accepted:?}");
}
