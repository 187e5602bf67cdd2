------------------------------ MODULE Peterson ------------------------------
(* Peterson's lock for two threads needs nothing but reads and writes. A   *)
(* thread says that it wants in, and then offers the other the first go.   *)
(*                                                                         *)
(* Swap the statements at Ask and Offer, and both get in at once.          *)
EXTENDS Naturals

Threads  == {1, 2}
Other(t) == 3 - t

(* --algorithm Peterson
variables
    wants = [t \in Threads |-> FALSE],
    first \in Threads;      \* who goes first if both want in

\* A fair process keeps running, except at a label with a minus: a thread
\* may stay idle for ever.
fair process thread \in Threads
begin
    Idle:-  while TRUE do
                skip;
    Ask:        wants[self] := TRUE;
    Offer:      first := Other(self);
    Wait:       await ~wants[Other(self)] \/ first = self;
    Inside:     wants[self] := FALSE;
            end while;
end process;
end algorithm; *)

OneAtATime == \E t \in Threads : pc[t] # "Inside"

NobodyStarves == \A t \in Threads : pc[t] = "Ask" ~> pc[t] = "Inside"
=============================================================================
