//! The built-in modules. To add one, write `library/Name.tla`, list it in [`MODULES`], and take it out of
//! [`ELSEWHERE`].

use alloc::vec::Vec;

use ravel_base::Sources;
use ravel_tla_syntax::Operator;
use ravel_tla_syntax::ast::UnitKind;

use crate::{Builtin, Native};

pub struct Module {
    pub name: &'static str,
    pub text: &'static str,
    /// Whether its operators keep their meaning when the project has a file of the same name, as in TLC.
    pub native: bool,
    /// The operators for which that holds, if not for all.
    only: &'static str,
    /// The identifiers that TLC meets in its module of this name, in order. They take part in the order of strings.
    pub words: &'static str,
}

impl Module {
    /// A module that no spec can name.
    #[cfg(feature = "proofs")]
    pub const fn unlisted(name: &'static str, text: &'static str) -> Self {
        Self { name, text, native: false, only: "", words: "" }
    }

    /// Whether this module's `operator` takes the place of the one in a project's copy.
    pub fn overrides(&self, operator: &str) -> bool {
        self.only.is_empty() || self.only.split(' ').any(|name| name == operator)
    }
}

macro_rules! module {
    ($name:literal) => {
        Module {
            name: $name,
            text: include_str!(concat!("../library/", $name, ".tla")),
            native: false,
            only: "",
            words: "",
        }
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
    Module {
        native: true,
        only: "Quantify kSubset FoldSet",
        words: "FiniteSetsExt Integers FiniteSets Folds Functions FoldSet op base set MapThenFoldSet x s SumSet \
            ProductSet y ReduceSet acc MapThenSumSet FlattenSet S SymDiff A B Quantify P Cardinality kSubset \
            k Max Min Choices Sets ChoiceFunction Ts f T Range ChooseUnique",
        ..module!("FiniteSetsExt")
    },
    Module {
        native: true,
        only: "SetToSeq SetToSeqs Contains LongestCommonPrefix FoldSeq FoldLeft FoldRight FoldLeftDomain \
            FoldRightDomain ReplaceFirstSubSeq ReplaceAllSubSeqs IsPrefix SelectInSeq SelectInSubSeq \
            SelectLastInSeq SelectLastInSubSeq RemoveFirst RemoveFirstMatch Suffixes AllSubSeqs",
        words: "SequencesExt Sequences Naturals FiniteSets FiniteSetsExt Folds Functions Bags TLC ToSet s i \
            ToBag x Range Cardinality SetToSeq S f IsInjective SetToSeqs D j SetToSortSeq op SortSeq \
            SetToAllKPermutations TupleOf set n SeqOf m BoundedSeq Contains e Len IsSorted Reverse Remove \
            SelectSeq t ReplaceAll old new SelectInSeq seq Test I Min SelectInSubSeq from to SubSeq \
            SelectLastInSeq Max SelectLastInSubSeq InsertAt ReplaceAt RemoveAt RemoveFirst v \
            RemoveFirstMatch Cons elt Snoc Append Front Last IsPrefix IsStrictPrefix IsSuffix IsStrictSuffix \
            Prefixes l CommonPrefixes P prefix LongestCommonPrefix longest other Suffixes SeqMod a b FoldSeq \
            base FoldFunction FoldLeft MapThenFoldSet y FoldRight FoldLeftDomain FoldRightDomain FlattenSeq \
            seqs flatten Zip Interleave u SubSeqs AllSubSeqs IndexFirstSubSeq last ReplaceSubSeqAt r suffix \
            ReplaceFirstSubSeq ReplaceAllSubSeqs z match comp p q R T g",
        ..module!("SequencesExt")
    },
    Module {
        native: true,
        only: "FoldBag",
        words: "BagsExt Bags Integers Folds BagAdd B x e BagRemove BagRemoveAll MapThenFoldBag op base f choose \
            handle pow n Nat MapThenFoldSet S FoldBag SumBag y ProductBag",
        ..module!("BagsExt")
    },
    Module {
        words: "Relation Naturals FiniteSets IsReflexive R S x IsReflexiveUnder op p IsIrreflexive \
            IsIrreflexiveUnder IsSymmetric y IsSymmetricUnder IsAntiSymmetric IsAntiSymmetricUnder \
            IsAsymmetric IsAsymmetricUnder IsTransitive z IsTransitiveUnder IsStrictlyPartiallyOrdered \
            IsStrictlyPartiallyOrderedUnder IsPartiallyOrdered IsPartiallyOrderedUnder \
            IsStrictlyTotallyOrdered IsStrictlyTotallyOrderedUnder IsTotallyOrdered IsTotallyOrderedUnder \
            TransitiveClosure N Cardinality trcl n Nat ReflexiveTransitiveClosure IsConnected rtrcl",
        ..module!("Relation")
    },
    Module {
        native: true,
        only: "SimplePath AreConnectedIn IsStronglyConnected",
        words: "Graphs Naturals Sequences FiniteSets SequencesExt Relation IsDirectedGraph G node edge \
            DirectedSubgraph H Transpose e IsUndirectedGraph UndirectedSubgraph Path p Seq i Len SimplePath \
            j AreConnectedIn m n IsStronglyConnected ConnectionsIn C N u Cu IsTreeWithRoot r f GraphUnion \
            IsBipartiteWithPartitions U V HasCycle IsDag Successors AllSuccessors S Predecessors \
            AllPredecessors Ancestors EdgeRelation TransitiveClosure Descendants InDegree Cardinality \
            OutDegree Roots Leaves EmptyGraph",
        ..module!("Graphs")
    },
    Module {
        native: true,
        only: "SimplePath AreConnectedIn ConnectedComponents",
        words: "UndirectedGraphs Naturals Sequences SequencesExt FiniteSets Folds Functions IsUndirectedGraph G \
            node edge e a b IsLoopFreeUndirectedGraph UndirectedSubgraph H Path p Seq i Len SimplePath j \
            AreConnectedIn m n ConnectedComponents IsCC S T IsStronglyConnected s t",
        ..module!("UndirectedGraphs")
    },
    Module {
        native: true,
        only: "choose",
        words: "Combinatorics Naturals factorial n Nat choose k",
        ..module!("Combinatorics")
    },
    Module {
        words: "Bitwise Integers And x y n m exp Or xdm ydm Xor NotR Not a shiftR pos odd z",
        ..module!("Bitwise")
    },
    Module {
        words: "DyadicRationals FiniteSets Integers Sequences FiniteSetsExt TLC Divides p q d Divisors GCD n m \
            Max Rational num den Reduce gcd IsDyadicRational r i Zero One Add lcn qq pp Half PrettyPrint \
            ToString",
        ..module!("DyadicRationals")
    },
    Module {
        native: true,
        only: "CausalOrder",
        words: "VectorClocks Naturals Sequences Functions concurrent v1 v2 i j happenedBefore IsCausalOrder log \
            clock Len Fill c D d vci vcj CausalOrder node domain newlog f Range",
        ..module!("VectorClocks")
    },
    Module { words: "Quorum QuorumSystem S QS Q1 Q2", ..module!("Quorum") },
    Module {
        native: true,
        words: "Randomization Naturals FiniteSets RandomSubset k S T Cardinality RandomSetOfSubsets n \
            TestRandomSetOfSubsets i",
        ..module!("Randomization")
    },
    Module {
        native: true,
        words: "TLCExt TLC Integers AssertEq a b PrintT AssertError err exp FailsEval e TLCError s Assert \
            TLCGetOrDefault key defaultVal n TLCGetAndSet Op val oldVal v TLCSet Trace CounterExample \
            ToTrace CE TLCModelValue str ToString TLCDefer expression TLCNoOp PickSuccessor bool TLCCache \
            closure TLCFP var i Int TLCEvalDefinition definitionName",
        ..module!("TLCExt")
    },
    Module {
        words: "_Possible TLC TLCExt Naturals Sequences _Update Op val TLCSet TLCGetOrDefault _Track expr name \
            old b _Merge a _Counts workers TLCGet n Len Fold i _CheckName counts PrintT _PrintCounts",
        ..module!("_Possible")
    },
    Module {
        native: true,
        words: "Json Sequences FiniteSets TLC IsSequence F D ToJsonKeyValue d ToString ToJsonObjectString \
            ToJsonArrayString ToJsonString IsFiniteSet ToJson value ToJsonArray ToJsonObject JsonSerialize \
            absoluteFilename JsonDeserialize val ndJsonSerialize ndJsonDeserialize",
        ..module!("Json")
    },
    Module {
        native: true,
        words: "CSV TLC Integers CSVWrite template val file CSVWriteRecord record delim headers CSVRead columns \
            delimiter CSVRecords n Nat",
        ..module!("CSV")
    },
    Module {
        native: true,
        words: "IOUtils TLC Integers Sequences SequencesExt IOSerialize val absoluteFilename compress \
            IODeserialize compressed Serialize value dest options r exitValue Int stdout stderr Deserialize \
            src IOExec command IOEnvExec env IOExecTemplate commandTemplate parameters IOEnvExecTemplate \
            IOEnv atoi str i ToString zeroPadN n width s padLen Len zeros FoldLeft acc z",
        ..module!("IOUtils")
    },
    Module {
        native: true,
        only: "SVGElemToString NodeOfRingNetwork NodesOfDirectedMultiGraph PointOnLine",
        words: "SVG Naturals Sequences Integers TLC FiniteSets Merge r1 r2 D1 D2 k SVGElem _name _attrs \
            _children _innerText name attrs children innerText Line x1 y1 x2 y2 svgAttrs ToString Circle cx \
            cy r Rect x y w h width height Text text Image href Group Svg SVGDoc vbX vbY vbW vbH \
            SVGElemToString elem NodeOfRingNetwork n m NodesOfDirectedMultiGraph nodes edges options f Int \
            PointOnLine from to segment SVGSerialize svg frameNamePrefix frameNumber IO IOUtils Serialize \
            zeroPadN format charset openOptions",
        ..module!("SVG")
    },
    Module { native: true, words: "GraphViz DotDiGraph G VL EL", ..module!("GraphViz") },
    module!("TLAPS"),
    module!("NaturalsInduction"),
    module!("WellFoundedInduction"),
    module!("FiniteSetTheorems"),
    module!("SequenceTheorems"),
    module!("FunctionTheorems"),
    module!("FoldsTheorems"),
    module!("BagsTheorems"),
    module!("FiniteSetsExtTheorems"),
    module!("SequencesExtTheorems"),
    module!("QuorumTheorems"),
];

/// The modules that come with TLC or CommunityModules but are not built in.
pub static ELSEWHERE: &str = "DifferentialEquations GraphTheorems HTML ShiViz Statistics Toolbox \
    _DotTrace _JsonTrace _TLAPlusCounterExample _TLCActionTrace _TLCTESpec _TLCTrace _TLCTracePlain";

/// The modules whose operators a value in a configuration may use without EXTENDS.
pub const FOR_VALUES: [&str; 4] = ["Integers", "Sequences", "FiniteSets", "TLC"];

pub fn find(name: &str) -> Option<&'static Module> {
    MODULES.iter().find(|module| module.name == name)
}

/// The module that defines `name`. This parses parts of the library, so it is for error messages only.
pub fn defining(name: &str) -> Option<&'static str> {
    let mut sources = Sources::default();
    let mut defines = |module: &&Module| {
        let file = sources.add_built_in(module.name, module.text);
        let file = ravel_tla_syntax::parse_file(&sources, file, &mut Vec::new());
        let mut units = file.modules.iter().flat_map(|module| &module.units);
        units.any(|unit| matches!(&unit.kind, UnitKind::Definition(def) if !def.local && def.name.text == name))
    };
    // The definition of an identifier starts a line.
    let start = if Operator::find(name).is_some() { "\n".into() } else { ["\n", name].concat() };
    // Hardly anyone who writes a name such as `Auto` or `Force` means the prover's tactic.
    let may_define = |module: &&Module| module.name != "TLAPS" && module.text.contains(&start);
    MODULES.iter().filter(may_define).find(|module| defines(module)).map(|module| module.name)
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
