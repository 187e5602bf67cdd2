---- MODULE Protocol ----
(* Two-phase commit among three agents: a trip gets a seat and a room, or neither. *)
EXTENDS Integers, Sequences, TLC

CONSTANTS Planner, Airline, Hotel

(* --algorithm Protocol {
variables
  to_airline = <<>>; \* from planner to airline: ask, commit, abort
  to_hotel = <<>>; \* from planner to hotel: ask, commit, abort
  votes = <<>>; \* from airline, hotel to planner: yes, no
  seat = "FREE"; \* a lock
  room = "FREE"; \* a lock

macro send(ch, msg) {
  ch := Append(ch, msg);
}

macro receive(ch, var) {
  await Len(ch) > 0;
  var := Head(ch);
  ch := Tail(ch);
}

macro acquire_lock(lock) {
  await lock = "FREE";
  lock := self;
}

macro release_lock(lock) {
  lock := "FREE";
}

fair process (planner_proc \in {Planner})
variables first = "", second = "";
{
  p_asks:
    send(to_airline, "ask");
    send(to_hotel, "ask");
  p_first:
    receive(votes, first);
  p_second:
    receive(votes, second);
  p_decides:
    if (first = "yes" /\ second = "yes") {
      send(to_airline, "commit");
      send(to_hotel, "commit");
    } else {
      send(to_airline, "abort");
      send(to_hotel, "abort");
    };
}

fair process (airline_proc \in {Airline})
variables msg = "";
{
  a_asked:
    receive(to_airline, msg);
  a_votes:
    either {
      acquire_lock(seat); \* domain: look for a seat, and hold it if there is one
      send(votes, "yes");
    a_waits:
      receive(to_airline, msg);
    a_settles:
      skip; \* domain: book the seat on commit, and let it go on abort
      release_lock(seat);
    } or {
      send(votes, "no");
    a_hears:
      receive(to_airline, msg);
    };
}

fair process (hotel_proc \in {Hotel})
variables msg = "";
{
  h_asked:
    receive(to_hotel, msg);
  h_votes:
    either {
      acquire_lock(room); \* domain: look for a room, and hold it if there is one
      send(votes, "yes");
    h_waits:
      receive(to_hotel, msg);
    h_settles:
      skip; \* domain: book the room on commit, and let it go on abort
      release_lock(room);
    } or {
      send(votes, "no");
    h_hears:
      receive(to_hotel, msg);
    };
}

} *)

AllDone == \A p \in {Planner, Airline, Hotel}: pc[p] = "Done"

ChannelBound ==
  /\ Len(to_airline) <= 3
  /\ Len(to_hotel) <= 3
  /\ Len(votes) <= 3

TypeInvariant ==
  /\ \A p \in {Planner, Airline, Hotel}: pc[p] \in STRING
  /\ seat \in {Planner, Airline, Hotel, "FREE"}
  /\ room \in {Planner, Airline, Hotel, "FREE"}
  /\ to_airline \in Seq(STRING)
  /\ to_hotel \in Seq(STRING)
  /\ votes \in Seq(STRING)

NoOrphanLocks == AllDone =>
  /\ seat = "FREE"
  /\ room = "FREE"

ChannelsDrained == AllDone =>
  /\ Len(to_airline) = 0
  /\ Len(to_hotel) = 0
  /\ Len(votes) = 0

====
