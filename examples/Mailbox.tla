------------------------------- MODULE Mailbox -------------------------------
(* Writers put letters into a mailbox of limited size, and one reader takes  *)
(* them out. A writer looks for room and posts in two steps, so it holds a   *)
(* lock in between. Try `--constant Locking=FALSE`.                          *)
(*                                                                           *)
(* The algorithm is checked as it stands: there is no translation to keep up *)
(* to date, and the steps of a trace point at its labels.                    *)
EXTENDS Naturals, Sequences

CONSTANTS Writers, Reader, Capacity, Locking

(* --algorithm Mailbox {
  variables box = << >>, locked = FALSE;

  define {
    HasRoom == Len(box) < Capacity
  }

  macro acquire(lock) {
    await ~(Locking /\ lock);
    lock := TRUE;
  }

  process (writer \in Writers) {
    Lock:   while (TRUE) {
              acquire(locked);
    Look:     await HasRoom;
    Post:     box := Append(box, self);
    Unlock:   locked := FALSE;
            }
  }

  process (reader = Reader) {
    Take:   while (TRUE) {
              await box # << >>;
              box := Tail(box);
            }
  }
} *)

NeverOverfull == Len(box) <= Capacity
==============================================================================
