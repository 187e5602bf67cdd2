------------------------------ MODULE Release -------------------------------
(* A policy for a coding agent. Each action is one of its tools, and each  *)
(* named conjunct is a rule that a refusal can cite. `ok` is the outcome   *)
(* of a call, which is known only afterwards.                              *)

Paths == {"src/app.rs", "README.md", ".env"}
Targets == {"staging", "production"}

VARIABLES
    tests,      \* "unknown", "red" or "green", for the code as it is now
    built,      \* whether there is a build of that code
    deployed    \* where that build runs

Init == tests = "unknown" /\ built = FALSE /\ deployed = {}

NoSecrets(path) == path # ".env"
TestsAreGreen == tests = "green"
BuildIsFresh == built

Edit(path) == /\ NoSecrets(path)
              /\ IF path = "README.md"
                   THEN UNCHANGED <<tests, built, deployed>>
                   ELSE tests' = "unknown" /\ built' = FALSE /\ deployed' = {}

RunTests(ok) == /\ tests' = IF ok THEN "green" ELSE "red"
                /\ UNCHANGED <<built, deployed>>

Build == /\ TestsAreGreen
         /\ built' = TRUE
         /\ UNCHANGED <<tests, deployed>>

Deploy(target) == /\ TestsAreGreen
                  /\ BuildIsFresh
                  /\ deployed' = deployed \cup {target}
                  /\ UNCHANGED <<tests, built>>

Next == \/ \E path \in Paths : Edit(path)
        \/ \E ok \in BOOLEAN : RunTests(ok)
        \/ Build
        \/ \E target \in Targets : Deploy(target)

\* An invariant is a rule too: a call that would make it false is refused.
StagingFirst == "production" \in deployed => "staging" \in deployed
=============================================================================
