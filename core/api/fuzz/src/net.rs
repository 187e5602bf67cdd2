//! Nets, and formulas about them.

use std::sync::LazyLock;

use ravel_base::Sources;
use ravel_petri_net::{Model, parse_formula, read_net, read_properties};

use crate::meter;

fn read(bytes: &[u8]) -> Option<Model> {
    let mut sources = Sources::default();
    let file = sources.add("net.pnml", bytes);
    read_net(&sources, file, &meter()).ok()
}

pub fn pnml(bytes: &[u8]) {
    read(bytes);
}

/// The input is read both as the contest's XML and as a formula in text, about a plain net and a coloured one.
pub fn formulas(bytes: &[u8]) {
    static NETS: LazyLock<[Model; 2]> = LazyLock::new(|| {
        let plain: &[u8] = include_bytes!("../../../../examples/nets/cell/Cell.pnml");
        let coloured = include_bytes!("../../../../examples/nets/stick/Stick.pnml");
        [plain, coloured].map(|net| read(net).expect("an example"))
    });
    let mut sources = Sources::default();
    let file = sources.add("formulas.xml", bytes);
    for net in &*NETS {
        drop(parse_formula(&sources, file, net));
        drop([false, true].map(|linear| read_properties(&sources, file, net, linear)));
    }
}
