---- MODULE _Possible ----
\* How often each predicate under _POSSIBLE was true, by its name.
LOCAL INSTANCE Naturals

LOCAL Register == "s:_possible"

_Counts == NativeTlcGetOr(Register, <<>>)
LOCAL Times(name) == IF name \in DOMAIN _Counts THEN _Counts[name] ELSE 0

_Track(expr, name) == NativeTlcSet(Register, NativeMerge(NativeMapsTo(name, Times(name) + IF expr THEN 1 ELSE 0), _Counts))
_PrintCounts == NativePrint(_Counts, TRUE)
_CheckName(name) == IF Times(name) > 0 THEN TRUE ELSE NativePrint(_Counts, FALSE)
====
