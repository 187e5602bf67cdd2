---------------------------- MODULE AgentPolicy -----------------------------
(* An AI agent may call its tools in any order, since a web page can talk  *)
(* it into anything. A policy blocks email once the session has opened the *)
(* vault. But notes outlive a session, and the policy's memory does not.   *)
(*                                                                         *)
(* With TrackNotes = TRUE, the mark travels with the notes, and nothing    *)
(* leaks.                                                                  *)
CONSTANT TrackNotes

VARIABLES
    context,    \* what the agent knows in this session
    notes,      \* what it has saved for later ones
    emailed,    \* what has left the building
    marked      \* the places that the policy believes to hold a secret

Init == context = {} /\ notes = {} /\ emailed = {} /\ marked = {}

\* The marks after a copy from one place to another.
Spread(from, to) ==
    IF TrackNotes /\ from \in marked THEN marked \cup {to} ELSE marked

Browse == /\ context' = context \cup {"web page"}
          /\ UNCHANGED <<notes, emailed, marked>>

OpenVault == /\ context' = context \cup {"secret"}
             /\ marked' = marked \cup {"context"}
             /\ UNCHANGED <<notes, emailed>>

SaveNotes == /\ notes' = notes \cup context
             /\ marked' = Spread("context", "notes")
             /\ UNCHANGED <<context, emailed>>

ReadNotes == /\ context' = context \cup notes
             /\ marked' = Spread("notes", "context")
             /\ UNCHANGED <<notes, emailed>>

SendEmail == /\ "context" \notin marked     \* the policy
             /\ emailed' = emailed \cup context
             /\ UNCHANGED <<context, notes, marked>>

NewSession == /\ context' = {}
              /\ marked' = marked \ {"context"}
              /\ UNCHANGED <<notes, emailed>>

Next == \/ Browse \/ OpenVault \/ SendEmail
        \/ SaveNotes \/ ReadNotes \/ NewSession

NoLeak == "secret" \notin emailed
=============================================================================
