---- MODULE Randomization ----
\* Random samples of sets that may be far too large to list.
LOCAL INSTANCE Naturals

RandomSubset(k, S) == NativeRandomSubset(k, S)
\* At most k subsets, with n elements on average.
RandomSetOfSubsets(k, n, S) == NativeRandomSubsets(k, n, S)
\* The sizes of five such samples.
TestRandomSetOfSubsets(k, n, S) ==
    NativeFold(LAMBDA turn, sizes : NativeAppend(sizes, NativeCardinality(RandomSetOfSubsets(k, n, S))), <<>>, 1..5)
====
