------------------------------ MODULE Workers -------------------------------
EXTENDS Integers, Sequences

CONSTANT Pool

(* --algorithm Workers
variables
    queue = <<"a", "b", "c">>,
    done = <<>>;

process worker \in Pool
variable job = "none";
begin
    Peek: while queue # <<>> do
              job := Head(queue);
              queue := Tail(queue);
    Run:      done := Append(done, job);
          end while;
end process;
end algorithm; *)

NoJobTwice == \A i, j \in DOMAIN done : i # j => done[i] # done[j]
=============================================================================
