------------------------------- MODULE Lease --------------------------------
(* A lock service gives out leases that expire, so that a crashed client   *)
(* cannot block the others. But a client that is merely slow may write     *)
(* after its lease has gone, on top of newer data.                         *)
(*                                                                         *)
(* With Fencing = TRUE, the storage refuses a write from an older lease.   *)
EXTENDS Naturals, Sequences

CONSTANTS Clients, Clock, Fencing

(* --algorithm Lease {
  variables
    taken = FALSE,
    issued = 0,     \* leases are numbered
    log = << >>;    \* the lease of each write that the storage has accepted

  define {
    Outdated(n) == \E i \in DOMAIN log : log[i] > n
  }

  process (client \in Clients)
    variable lease = 0;
  {
    Acquire:  await ~taken;
              taken := TRUE;
              issued := issued + 1;
              lease := issued;
    \* Looking at the lease does not help: it can expire right afterwards.
    Verify:   if (taken /\ lease = issued) {
    Write:      if (~(Fencing /\ Outdated(lease))) {
                  log := Append(log, lease);
                }
              }
  }

  process (clock = Clock) {
    Expire:   while (TRUE) {
                taken := FALSE;
              }
  }
} *)

WritesInOrder == \A i, j \in DOMAIN log : i < j => log[i] < log[j]
=============================================================================
