//! The operators of library modules that are written in Rust, once, for both evaluators.

/// What the value of a [`Native`] depends on besides its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Effect {
    None,
    /// The seed, and the draws so far.
    Draw,
    /// It reads or changes anything else.
    Ambient,
}

macro_rules! natives {
    ($($effect:ident { $($(#[$doc:meta])* $name:ident($($param:ident),*);)* })*) => {
        /// A first-order operator that evaluates all its arguments, from left to right. A built-in module calls it by its
        /// name with `Native` in front.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Native {
            $($($(#[$doc])* $name,)*)*
        }

        impl Native {
            pub fn effect(self) -> Effect {
                match self {
                    $($(Native::$name)|* => Effect::$effect,)*
                }
            }

            pub(crate) fn arity(self) -> usize {
                match self {
                    $($(Native::$name => <[&str]>::len(&[$(stringify!($param)),*]),)*)*
                }
            }

            pub(crate) fn named(name: &str) -> Option<Native> {
                match name {
                    $($(stringify!($name) => Some(Native::$name),)*)*
                    _ => None,
                }
            }
        }
    };
}

natives! {
    None {
        /// `value`, whose draws start afresh from the run's seed and `key`. It hides the effects inside `value`, and so
        /// gives a constant one value for the whole run. Only the resolver makes it.
        Fixed(key, value);
        /// False. An error in `value` is reported as something that Ravel cannot evaluate.
        Fails(value);
        IsABag(value);
        IsString(value);
        /// The elements, ascending.
        SetToSeq(set);
        /// Every sequence that has each element once.
        Orderings(set);
        Permutations(set);
        SubsetsOfSize(size, set);
        BitAnd(a, b);
        BitOr(a, b);
        BitXor(a, b);
        ModelValue(name);
        Fingerprint(value);
        ParseInt(text);
        /// Fills in `%s` and `%1$s`.
        Format(template, strings);
        ToJson(value);
        ToJsonArray(value);
        ToJsonObject(value);
        ToJsonLines(sequence);
        CsvLine(template, values);
        CsvRecord(record, delimiter, headers);
        ToSvg(element);
        PointOnRing(numbers);
        Environment();
        ReadJson(path);
        ReadJsonLines(path);
        ReadCsv(path, columns, delimiter);
        CountLines(path);
        Deserialize(path, options);
    }
    Draw {
        RandomElement(set);
        RandomSubset(size, set);
        RandomSubsets(count, size, set);
    }
    Ambient {
        TlcGet(key);
        TlcGetOr(key, otherwise);
        TlcSet(key, value);
        JavaTime();
        Trace();
        CounterExample();
        Write(path, text, append);
        Serialize(path, value, options);
        Execute(command, environment);
        /// `path`. The resolver puts it around the path of each read in a spec that may change files itself.
        Afresh(path);
    }
}

impl Native {
    pub(crate) fn reads_files(self) -> bool {
        use Native::*;
        matches!(self, ReadJson | ReadJsonLines | ReadCsv | CountLines | Deserialize)
    }

    pub(crate) fn changes_files(self) -> bool {
        matches!(self, Native::Write | Native::Serialize | Native::Execute)
    }

    /// Whether the argument at this index is settled first. The only one that is not is the set of a draw, which may be
    /// far too large to list.
    pub fn settles(self, argument: usize) -> bool {
        self.effect() != Effect::Draw || argument + 1 != self.arity()
    }
}
