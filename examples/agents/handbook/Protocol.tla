---- MODULE Protocol ----
(* Each agent takes both locks under one label, so as it is written this spec holds. *)
(* But each acquire is a call of its own, and the other agent can come between two.  *)
(* To mend it, let the indexer take `chapters` first.                                *)
EXTENDS Integers, Sequences, TLC

CONSTANTS Writer, Indexer, Editor

(* --algorithm Protocol {
variables
  reports = <<>>; \* from writer, indexer to editor: written
  chapters = "FREE"; \* a lock
  index = "FREE"; \* a lock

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

fair process (writer_proc \in {Writer})
variables msg = "";
{
  w_takes:
    acquire_lock(chapters);
    acquire_lock(index);
  w_works:
    skip; \* domain: add a chapter, and its entries in the index
  w_gives:
    release_lock(index);
    release_lock(chapters);
    send(reports, "written");
}

fair process (indexer_proc \in {Indexer})
variables msg = "";
{
  i_takes:
    acquire_lock(index);
    acquire_lock(chapters);
  i_works:
    skip; \* domain: sort the index, and mend the anchors in the chapters
  i_gives:
    release_lock(chapters);
    release_lock(index);
    send(reports, "written");
}

fair process (editor_proc \in {Editor})
variables msg = "";
{
  e_first:
    receive(reports, msg);
  e_second:
    receive(reports, msg);
  e_reads:
    skip; \* domain: read the whole handbook
}

} *)

AllDone == \A p \in {Writer, Indexer, Editor}: pc[p] = "Done"

ChannelBound ==
  /\ Len(reports) <= 3

TypeInvariant ==
  /\ \A p \in {Writer, Indexer, Editor}: pc[p] \in STRING
  /\ chapters \in {Writer, Indexer, Editor, "FREE"}
  /\ index \in {Writer, Indexer, Editor, "FREE"}
  /\ reports \in Seq(STRING)

NoOrphanLocks == AllDone =>
  /\ chapters = "FREE"
  /\ index = "FREE"

ChannelsDrained == AllDone =>
  /\ Len(reports) = 0

====
