//! The operators that evaluators implement themselves. The rest of the library is run like a user's definitions.

use alloc::vec::Vec;

use ravel_tla_resolve::{Builtin, ExprId, ModelValueId, Native};

use super::blame::Giver;
use super::conditions::is_condition;
use super::scope::{Facts, Meaning};
use super::{Context, Flow, Mode, Place, Value};
use crate::lattice::{Keys, Kinds, Test, Ty};

/// The keys of `TLCGet` whose value is a number.
const COUNTERS: [&str; 6] = ["level", "diameter", "distinct", "generated", "queue", "duration"];

impl Flow<'_> {
    pub fn builtin(&mut self, expr: ExprId, op: Builtin, args: &[ExprId], context: Context) -> Value {
        use Builtin::*;
        let ty = match (op, args) {
            _ if is_condition(op) => {
                self.condition(expr, op, args, context);
                Ty::BOOL
            }
            (Prime, &[arg]) => {
                let value = self.value(arg, context.reading().given(Facts::NONE));
                return Value { place: value.place.map(|it| Place { is_primed: true, ..it }), ..value.ty.into() };
            }
            (Apply, &[function, key]) => {
                let (ours, at) = (self.value(function, context), self.value(key, context.reading()));
                self.check_application(expr, (function, ours.ty), (key, at.ty));
                return self.entry(ours, at, context);
            }
            (Head, &[list]) => {
                let (ours, first) = (self.value(list, context.reading()), self.lattice.int(1));
                self.need(Kinds::SEQ, list, ours.ty);
                return self.entry(ours, first.into(), context);
            }
            (Equivalent | Unchanged | Enabled | Compose | Square | Angle | Assert, _)
            | (Always | Eventually | LeadsTo | WhilePlus | WeakFairness | StrongFairness, _) => {
                self.formula(op, args, context)
            }
            (Add | Subtract | Multiply | Divide | Modulo | Power | Negate, _)
            | (Less | LessEq | Greater | GreaterEq | Range, _) => self.arithmetic(op, args, context),
            (Tuple | Len | Concat | Append | Tail | SubSeq | SelectSeq | Domain | MapsTo | Merge, _) => {
                self.on_functions(op, args, context)
            }
            (Fold, &[operator, base, set]) => self.fold(operator, base, set, context),
            (Print | Eval, [shown @ .., result]) => {
                self.operands(shown, context);
                self.value(*result, context).ty
            }
            (ToString, _) => {
                self.operands(args, context);
                Ty::STR
            }
            (Native(native), _) => self.native(native, args, context),
            _ => self.on_sets(op, args, context),
        };
        ty.into()
    }

    fn operands(&mut self, args: &[ExprId], context: Context) -> Vec<Ty> {
        args.iter().map(|&arg| self.operand(arg, context)).collect()
    }

    #[inline(never)]
    fn formula(&mut self, op: Builtin, args: &[ExprId], context: Context) -> Ty {
        use Builtin::*;
        let mode = match (op, context.mode) {
            (Enabled | WeakFairness | StrongFairness, _) => Mode::Trial,
            (Compose | Square | Angle, mode @ (Mode::Next | Mode::Trial)) => mode,
            // This is `Init /\ [][Next]_v`, for which no configuration names the parts.
            (Always, Mode::Init) => Mode::Next,
            _ => Mode::Read,
        };
        let formulas = match op {
            Unchanged => 0,
            Square | Angle | Assert | WeakFairness | StrongFairness => 1,
            _ => args.len(),
        };
        // These look at other states than the one that the facts are about.
        let context = if matches!(op, Equivalent | Assert | Enabled) { context } else { context.given(Facts::NONE) };
        for (at, &arg) in args.iter().enumerate() {
            if at < formulas {
                self.test(arg, Context { mode, ..context });
            } else {
                self.operand(arg, context);
            }
        }
        Ty::BOOL
    }

    #[inline(never)]
    fn arithmetic(&mut self, op: Builtin, args: &[ExprId], context: Context) -> Ty {
        let mut first = None;
        for &arg in args {
            first.get_or_insert(self.operand_of(Kinds::INT, arg, context));
        }
        match op {
            Builtin::Less | Builtin::LessEq | Builtin::Greater | Builtin::GreaterEq => Ty::BOOL,
            Builtin::Range => {
                let keys = match first.and_then(|first| self.lattice.number(first)) {
                    Some(1) if args.last().is_some_and(|&last| self.is_length(last, 3)) => Keys::Positions,
                    Some(1) => Keys::FromOne,
                    _ => Keys::Other,
                };
                self.lattice.keyed_set(Ty::INT, keys)
            }
            _ => Ty::INT,
        }
    }

    /// Whether it is like `Len(s)` or `Len(s) - 1`.
    fn is_length(&self, expr: ExprId, depth: u32) -> bool {
        match self.as_builtin(expr) {
            Some((Builtin::Len, _)) => true,
            Some((Builtin::Add | Builtin::Subtract | Builtin::Multiply, args)) if depth > 0 => {
                args.iter().any(|&arg| self.is_length(arg, depth - 1))
            }
            _ => false,
        }
    }

    #[inline(never)]
    fn on_sets(&mut self, op: Builtin, args: &[ExprId], context: Context) -> Ty {
        let element = match (op, args) {
            (Builtin::Booleans, _) => Ty::BOOL,
            (Builtin::Strings, _) => Ty::STR,
            (Builtin::Nat | Builtin::Int, _) => Ty::INT,
            (Builtin::Any, _) => Ty::ANY,
            (Builtin::Set, _) => {
                let elements = self.operands(args, context);
                self.lattice.join_all(elements)
            }
            (Builtin::Union, _) => {
                let elements = args.iter().map(|&arg| self.members(arg, context).element).collect();
                self.lattice.join_all(elements)
            }
            (Builtin::Intersection | Builtin::Difference, &[left, right]) => {
                return self.part_of(op, left, right, context);
            }
            (Builtin::Powerset, &[set]) => {
                let element = self.members(set, context).element;
                self.lattice.set(element)
            }
            (Builtin::Flatten, &[sets]) => {
                let inner = self.members(sets, context).element;
                self.need_sets(sets, inner);
                self.elements(inner).element
            }
            (Builtin::Product, _) => {
                let items = args.iter().map(|&arg| self.members(arg, context).element).collect();
                self.lattice.tuple(items)
            }
            (Builtin::FunctionSet, &[domain, range]) => {
                let (domain, range) = (self.members(domain, context), self.members(range, context));
                self.lattice.function(domain, range.element)
            }
            (Builtin::Seq, &[set]) => {
                let item = self.members(set, context).element;
                self.lattice.seq(item)
            }
            (Builtin::Cardinality | Builtin::IsFiniteSet, &[set]) => {
                self.members(set, context);
                return if op == Builtin::Cardinality { Ty::INT } else { Ty::BOOL };
            }
            _ => return Ty::ANY,
        };
        self.lattice.set(element)
    }

    /// `\cap` or `\`.
    fn part_of(&mut self, op: Builtin, left: ExprId, right: ExprId, context: Context) -> Ty {
        let sides = [left, right].map(|side| (side, self.operand_of(Kinds::SET, side, context)));
        let [ours, theirs] = sides.map(|(_, ty)| self.elements(ty));
        self.check_relation(right, op, sides);
        if op == Builtin::Intersection {
            let element = self.lattice.meet(ours.element, theirs.element);
            return self.lattice.keyed_set(element, ours.keys.max(theirs.keys));
        }
        // Only a set that is written out surely has its element, as in `S \ {None}`.
        let element = match self.as_builtin(right) {
            Some((Builtin::Set, [_])) => self.lattice.narrow(ours.element, Test::IsNot(theirs.element)),
            _ => ours.element,
        };
        self.lattice.set(element)
    }

    pub fn length(&mut self, arg: ExprId, ty: Ty) -> Ty {
        self.need(Kinds::SEQ | Kinds::STR, arg, ty);
        Ty::INT
    }

    pub fn domain(&mut self, arg: ExprId, ty: Ty) -> Ty {
        self.need(Kinds::FUNCTION, arg, ty);
        let domain = self.lattice.domain(ty);
        self.lattice.keyed_set(domain.element, domain.keys)
    }

    #[inline(never)]
    fn on_functions(&mut self, op: Builtin, args: &[ExprId], context: Context) -> Ty {
        if let (Builtin::SelectSeq, &[list, test]) = (op, args) {
            let ty = self.operand_of(Kinds::SEQ, list, context);
            let (item, test) = (self.lattice.items(ty), self.operator(test, context.env));
            self.invoke(test, &[(Meaning::Value(item, None), Some(Giver::Entry(list, Ty::INT)))], Mode::Read);
            return self.lattice.seq(item);
        }
        let types = self.operands(args, context);
        let (text, int) = (Kinds::SEQ | Kinds::STR, Kinds::INT);
        let needs = match op {
            Builtin::Concat | Builtin::Tail => &[text, text][..],
            Builtin::SubSeq => &[text, int, int],
            Builtin::Append => &[Kinds::SEQ],
            Builtin::Merge => &[Kinds::FUNCTION, Kinds::FUNCTION],
            _ => &[],
        };
        needs.iter().zip(args).zip(&types).for_each(|((&kinds, &arg), &ty)| self.need(kinds, arg, ty));
        match (op, &types[..]) {
            (Builtin::Tuple, _) => self.lattice.tuple(types),
            (Builtin::Len, &[ty]) => self.length(args[0], ty),
            (Builtin::Domain, &[ty]) => self.domain(args[0], ty),
            (Builtin::Concat, &[first, second]) => {
                let (ours, theirs) = (self.lattice.kinds(first) & text, self.lattice.kinds(second) & text);
                if [Kinds::SEQ, Kinds::STR].contains(&ours) && !theirs.is_empty() {
                    self.check_kind(ours, args[1], second);
                }
                self.lattice.spliced(&types)
            }
            (Builtin::Tail | Builtin::SubSeq, &[ty, ..]) => self.lattice.spliced(&[ty]),
            (Builtin::Append, &[list, last]) => {
                let item = self.lattice.items(list);
                let item = self.lattice.join(item, last);
                self.lattice.seq(item)
            }
            (Builtin::MapsTo, &[key, value]) => self.lattice.pair(key, value),
            (Builtin::Merge, &[first, second]) => self.lattice.overlay(first, second),
            _ => Ty::ANY,
        }
    }

    #[inline(never)]
    fn fold(&mut self, operator: ExprId, base: ExprId, set: ExprId, context: Context) -> Ty {
        let (operator, mut result) = (self.operator(operator, context.env), self.operand(base, context));
        let element = (Meaning::Value(self.members(set, context).element, None), Some(Giver::Element(set, None)));
        self.settle(&mut |this| {
            let args = [element, (Meaning::Value(result, None), Some(Giver::Argument(base)))];
            let (before, next) = (result, this.invoke(operator, &args, Mode::Read).ty);
            result = this.lattice.join(result, next);
            result != before
        });
        result
    }

    #[inline(never)]
    fn native(&mut self, native: Native, args: &[ExprId], context: Context) -> Ty {
        use Native::*;
        if native == Fails {
            return Ty::BOOL;
        }
        let types = self.operands(args, context);
        let (first, last) = (types.first().copied().unwrap_or(Ty::ANY), types.last().copied().unwrap_or(Ty::ANY));
        match native {
            Fixed | Afresh => last,
            Fails | IsABag | IsString | TlcSet | Write => Ty::BOOL,
            BitAnd | BitOr | BitXor => {
                args.iter().zip(types).for_each(|(&arg, ty)| self.need(Kinds::INT, arg, ty));
                Ty::INT
            }
            Fingerprint | ParseInt | CountLines | JavaTime => Ty::INT,
            Format | ToJson | ToJsonArray | ToJsonObject | ToJsonLines | CsvLine | CsvRecord | ToSvg => Ty::STR,
            ModelValue => {
                let (spec, name) = (self.spec, self.lattice.name(first));
                let at = name.and_then(|name| spec.model_values.iter().position(|value| *value == spec[name]));
                at.map_or(Ty::ANY, |at| self.lattice.models(Vec::from([ModelValueId(at as u32)])))
            }
            Environment => self.lattice.map(Ty::STR, Ty::STR),
            TlcGet if self.lattice.name(first).is_some_and(|key| COUNTERS.contains(&&*self.spec[key])) => Ty::INT,
            SetToSeq | Orderings | Permutations | SubsetsOfSize | RandomElement | RandomSubset | RandomSubsets => {
                args.last().into_iter().for_each(|&set| self.need(Kinds::SET, set, last));
                let set = self.elements(last);
                let inner = match native {
                    RandomElement => return set.element,
                    SetToSeq => return self.lattice.seq(set.element),
                    RandomSubset => set.element,
                    Orderings => self.lattice.seq(set.element),
                    Permutations => self.lattice.function(set, set.element),
                    _ => self.lattice.set(set.element),
                };
                self.lattice.set(inner)
            }
            PointOnRing | ReadJson | ReadJsonLines | ReadCsv | Deserialize | TlcGet | TlcGetOr | Trace
            | CounterExample | Serialize | Execute => Ty::ANY,
        }
    }
}
