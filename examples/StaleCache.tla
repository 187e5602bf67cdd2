----------------------------- MODULE StaleCache -----------------------------
(* A reader that misses the cache asks the database and stores the answer. *)
(* A writer updates the database and then clears the cache. It is the      *)
(* usual recipe, and it can leave an old value in the cache for good.      *)
EXTENDS Naturals

Empty == 0      \* versions of the value count from 1

(* --algorithm StaleCache
variables database = 1, cache = Empty;

process reader = "reader"
variable answer = Empty;
begin
    Miss:   if cache = Empty then
    Fetch:      answer := database;
    Store:      cache := answer;
            end if;
end process;

process writer = "writer"
begin
    Update: database := database + 1;
    Clear:  cache := Empty;
end process;
end algorithm; *)

\* The cache may lag while someone is at work, but not afterwards.
FreshAtRest ==
    (\A p \in DOMAIN pc : pc[p] = "Done") => cache \in {Empty, database}
=============================================================================
