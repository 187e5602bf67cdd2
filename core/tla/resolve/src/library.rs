//! The built-in modules. To add one, write `library/Name.tla`, list it in [`MODULES`], and take it out of
//! [`ELSEWHERE`].

use alloc::vec::Vec;

use ravel_base::Sources;
use ravel_tla_syntax::ast::UnitKind;

use crate::{Builtin, Native};

pub struct Module {
    pub name: &'static str,
    pub text: &'static str,
    /// Whether its operators keep their meaning when the project has a file of the same name, as in TLC.
    pub native: bool,
    /// The identifiers that TLC meets in its module of this name, in order. They take part in the order of strings.
    pub words: &'static str,
}

macro_rules! module {
    ($name:literal) => {
        Module { name: $name, text: include_str!(concat!("../library/", $name, ".tla")), native: false, words: "" }
    };
}

/// Where several define a name, a hint proposes the first.
pub static MODULES: &[Module] = &[
    Module { native: true, words: "Naturals Nat a b n", ..module!("Naturals") },
    Module { native: true, words: "Integers Naturals Int a", ..module!("Integers") },
    Module { words: "Reals Integers Real a b m Infinity i r", ..module!("Reals") },
    Module {
        native: true,
        words: "Sequences Naturals Seq S n Nat Len s t i Append e Head Tail SubSeq m SelectSeq Test F",
        ..module!("Sequences")
    },
    Module {
        native: true,
        words: "FiniteSets Naturals Sequences IsFiniteSet S seq Seq s n Len Cardinality CS T x",
        ..module!("FiniteSets")
    },
    Module {
        native: true,
        words: "Bags TLC Naturals IsABag B n Nat BagToSet SetToBag S e BagIn EmptyBag B1 B2 d Sum f DSum elt \
            BagUnion SubBag RemoveFromDom x y Combine BagSet i Biggest Range r s RSB BB BagOfAll F \
            BagCardinality CopiesIn",
        ..module!("Bags")
    },
    Module {
        native: true,
        words: "TLC Naturals Sequences FiniteSets Print out val PrintT Assert v JavaTime n Nat TLCGet i TLCSet d \
            e x f g Permutations S w SortSeq s Op Perm p Len j RandomElement Any ToString a b TLCEval",
        ..module!("TLC")
    },
    Module {
        words: "RealTime Reals now RTBound A v D E TNext t Timer MaxTime MinTime RTnow NowNext r Real",
        ..module!("RealTime")
    },
    Module { words: "Folds MapThenFoldSet op base f choose S iter s x", ..module!("Folds") },
    Module {
        words: "Functions Integers Folds Restrict f S x RestrictDomain Test RestrictValues IsRestriction narrow \
            wide Range Pointwise g T e Inverse t s AntiFunction IsInjective a b Injection M Surjection \
            Bijection ExistsInjection ExistsSurjection ExistsBijection FoldFunctionOnSet op base fun indices \
            MapThenFoldSet i FoldFunction SumFunctionOnSet SumFunction",
        ..module!("Functions")
    },
    module!("TLAPS"),
    module!("NaturalsInduction"),
    module!("WellFoundedInduction"),
    module!("FiniteSetTheorems"),
    module!("SequenceTheorems"),
    module!("FunctionTheorems"),
    module!("FoldsTheorems"),
    module!("BagsTheorems"),
];

/// The modules that come with TLC or CommunityModules but are not built in.
pub static ELSEWHERE: &str = "BagsExt Bitwise CSV Combinatorics DifferentialEquations DyadicRationals FiniteSetsExt \
    FiniteSetsExtTheorems GraphTheorems GraphViz Graphs HTML IOUtils Json Quorum QuorumTheorems \
    Randomization Relation SVG SequencesExt SequencesExtTheorems ShiViz Statistics TLCExt Toolbox \
    UndirectedGraphs VectorClocks _DotTrace _JsonTrace _Possible _TLAPlusCounterExample \
    _TLCActionTrace _TLCTESpec _TLCTrace _TLCTracePlain";

/// The modules whose operators a value in a configuration may use without EXTENDS.
pub const FOR_VALUES: [&str; 4] = ["Integers", "Sequences", "FiniteSets", "TLC"];

pub fn find(name: &str) -> Option<&'static Module> {
    MODULES.iter().find(|module| module.name == name)
}

/// The module that defines `name`. This parses the library, so it is for error messages only.
pub fn defining(name: &str) -> Option<&'static str> {
    let mut sources = Sources::default();
    let mut defines = |module: &&Module| {
        let file = sources.add_built_in(module.name, module.text);
        let file = ravel_tla_syntax::parse_file(&sources, file, &mut Vec::new());
        let mut units = file.modules.iter().flat_map(|module| &module.units);
        units.any(|unit| matches!(&unit.kind, UnitKind::Definition(def) if !def.local && def.name.text == name))
    };
    // Hardly anyone who writes a name such as `Auto` or `Force` means the prover's tactic.
    MODULES.iter().filter(|module| module.name != "TLAPS").find(|module| defines(module)).map(|module| module.name)
}

/// The name of an expression without a value, in a built-in module.
pub const OPAQUE: &str = "NativeOpaque";

/// The operator that a built-in module means by `name`, and the arity of each of its parameters.
pub fn native(name: &str) -> Option<(Builtin, &'static [u32])> {
    macro_rules! by_name {
        ($($arities:expr => $($builtin:ident)*;)*) => {
            match name.strip_prefix("Native")? {
                $($(stringify!($builtin) => Some((Builtin::$builtin, &$arities)),)*)*
                name => Native::named(name).map(|native| (Builtin::Native(native), &[0; 4][..native.arity()])),
            }
        };
    }
    by_name! {
        [] => Nat Int Any;
        [0] => Negate Seq Len Head Tail Cardinality IsFiniteSet ToString Eval;
        [0, 0] => Add Subtract Multiply Divide Modulo Power Less LessEq Greater GreaterEq Range;
        [0, 0] => Concat Append MapsTo Merge Print Assert;
        [0, 0, 0] => SubSeq;
        [0, 1] => SelectSeq;
        [2, 0, 0] => Fold;
    }
}
