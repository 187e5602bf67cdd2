//! AIGER and BTOR2 designs, each with a witness.

use ravel_hardware::{Design, Precision};

use crate::{meter, two_files};

pub fn read(name: &str, bytes: &[u8]) {
    let (design, witness) = two_files(bytes);
    let Ok(design) = Design::read(name, design) else { return };
    let precision = [Precision::Exact, Precision::Over(2), Precision::Under(2)][bytes.len() % 3];
    drop(design.encode(precision, &meter()));
    if let Ok((property, run)) = design.read_witness(witness)
        && design.trace(&run, property, &meter()).is_ok()
    {
        design.read_witness(design.write_witness(&run, property).as_bytes()).expect("a witness that Ravel wrote");
    }
}
