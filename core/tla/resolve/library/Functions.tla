---- MODULE Functions ----
\* Restrictions, images, inverses and folds of functions.
EXTENDS Integers, Folds

Range(f) == {f[key] : key \in DOMAIN f}

Restrict(f, S) == [key \in S |-> f[key]]
RestrictDomain(f, Test(_)) == [key \in {k \in DOMAIN f : Test(k)} |-> f[key]]
RestrictValues(f, Test(_)) == [key \in {k \in DOMAIN f : Test(f[k])} |-> f[key]]
IsRestriction(narrow, wide) == \A key \in DOMAIN narrow : key \in DOMAIN wide /\ wide[key] = narrow[key]

\* Combines f and g at each key of f.
Pointwise(f, g, T(_, _)) == [key \in DOMAIN f |-> T(f[key], g[key])]

\* Sends each element of T back to a key in S. One that f never takes goes to an arbitrary key.
Inverse(f, S, T) ==
    LET taken == Range(f)
    IN  [image \in T |-> IF image \in taken THEN CHOOSE key \in S : f[key] = image ELSE CHOOSE key \in S : TRUE]
AntiFunction(f) == [image \in Range(f) |-> CHOOSE key \in DOMAIN f : f[key] = image]

IsInjective(f) == NativeCardinality(Range(f)) = NativeCardinality(DOMAIN f)
Injection(S, T) == {f \in [S -> T] : IsInjective(f)}
Surjection(S, T) == {f \in [S -> T] : T \subseteq Range(f)}
Bijection(S, T) == {f \in [S -> T] : IsInjective(f) /\ T \subseteq Range(f)}
ExistsInjection(S, T) == \E f \in [S -> T] : IsInjective(f)
ExistsSurjection(S, T) == \E f \in [S -> T] : T \subseteq Range(f)
ExistsBijection(S, T) == \E f \in [S -> T] : IsInjective(f) /\ T \subseteq Range(f)

\* Starts from base and takes op(value, result so far) at each index, least first.
FoldFunctionOnSet(op(_, _), base, fun, indices) == NativeFold(LAMBDA key, result : op(fun[key], result), base, indices)
FoldFunction(op(_, _), base, fun) == FoldFunctionOnSet(op, base, fun, DOMAIN fun)
SumFunctionOnSet(fun, indices) == NativeFold(LAMBDA key, sum : fun[key] + sum, 0, indices)
SumFunction(fun) == SumFunctionOnSet(fun, DOMAIN fun)
====
