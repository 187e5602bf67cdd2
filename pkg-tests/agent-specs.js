// The policies and protocols of the tests.

import { readFileSync } from "node:fs";

export const policy = (body, config) => ({
  policy: "Policy.tla",
  files: {
    "Policy.tla": `---- MODULE Policy ----\nEXTENDS Integers\n${body}\n====\n`,
    ...(config && { "Policy.cfg": config }),
  },
});

export const SHIPPING = policy(
  `CONSTANT Most
VARIABLES green, shipped
Init == green = FALSE /\\ shipped = 0
Green == green
Seldom == shipped < Most
Inside(to) == to # "press"
Test(ok) == green' = ok /\\ UNCHANGED shipped
Ship == Green /\\ Seldom /\\ shipped' = shipped + 1 /\\ UNCHANGED green
Mail(to) == Inside(to) /\\ UNCHANGED <<green, shipped>>
Next == Ship \\/ (\\E ok \\in BOOLEAN : Test(ok)) \\/ \\E to \\in {"team", "press"} : Mail(to)`,
  "INIT Init NEXT Next CONSTANT Most = 1",
);

/** `Spin(2000)` would take hours, and `Dive(1)` never ends. */
export const SLOW = policy(`VARIABLE n
RECURSIVE Down(_)
Down(k) == IF k = 0 THEN 0 ELSE 1 + Down(k + 1)
Init == n = 0
Tick == n' = n + 1
Spin(k) == (\\A a, b, c, d \\in 1..k : a + b + c + d > n) /\\ n' = n
Dive(k) == n' = Down(k)
Next == Tick \\/ \\E k \\in Nat : Spin(k) \\/ Dive(k)`);

function workspace(name) {
  const file = (file) => [file, readFileSync(new URL(`../examples/agents/${name}/${file}`, import.meta.url), "utf8")];
  return Object.fromEntries(["ir.json", "Protocol.tla", "Protocol.cfg"].map(file));
}

export const BOOKING = workspace("booking");
export const HANDBOOK = workspace("handbook");

/** The files of a protocol with the agents `ann` and `bob`, a channel each way, a lock and a counter. */
export function protocol(ann, bob, labels = ["ping", "pong"]) {
  const process = (id, constant, body) => `fair process (${id}_proc \\in {${constant}})
variables msg = "", n = 0;
{
${body}
${id}_done: skip;
}`;
  const topology = {
    agents: [{ id: "ann" }, { id: "bob" }],
    resources: [
      { id: "desk", type: "Lock" },
      { id: "seats", type: "Counter", config: { initial: 2 } },
    ],
    channels: [
      { id: "to_bob", from: "ann", to: "bob", labels },
      { id: "to_ann", from: "bob", to: "ann", labels },
    ],
  };
  const spec = `---- MODULE Protocol ----
EXTENDS Integers, Sequences, TLC
CONSTANTS Ann, Bob
(* --algorithm Protocol {
variables to_bob = <<>>, to_ann = <<>>, desk = "FREE", seats = 2;
macro send(ch, m) { ch := Append(ch, m); }
macro receive(ch, var) { await Len(ch) > 0; var := Head(ch); ch := Tail(ch); }
macro acquire_lock(lock) { await lock = "FREE"; lock := self; }
macro release_lock(lock) { lock := "FREE"; }
macro acquire_counter(ctr) { await ctr > 0; ctr := ctr - 1; }
macro release_counter(ctr) { ctr := ctr + 1; }
${process("ann", "Ann", ann)}
${process("bob", "Bob", bob)}
} *)
====
`;
  const config = 'CONSTANTS Ann = "ann" Bob = "bob"\nSPECIFICATION Spec\n';
  return { "ir.json": JSON.stringify(topology, null, 2), "Protocol.tla": spec, "Protocol.cfg": config };
}

/** They answer each other for ever. */
export const CHATTER = protocol(
  `a_sit: acquire_counter(seats);
a_talk: while (TRUE) { send(to_bob, "ping"); a_hear: receive(to_ann, msg); };`,
  `b_hear: while (TRUE) {
  receive(to_bob, msg);
  b_lock: acquire_lock(desk); b_talk: send(to_ann, "pong"); b_free: release_lock(desk);
};`,
);

/** Bob reads one message of two, and Ann has both seats for a while. */
export const unread = (first = "ping", second = "pong") =>
  protocol(
    `a_one: acquire_counter(seats); a_two: acquire_counter(seats);
a_first: send(to_bob, ${JSON.stringify(first)}); a_second: send(to_bob, ${JSON.stringify(second)});
a_up: release_counter(seats); a_off: release_counter(seats);`,
    "b_lock: acquire_lock(desk); b_hear: receive(to_bob, msg); b_free: release_lock(desk);",
    [first, second],
  );

/** It has more states than any test can wait for. */
export const WIDE = protocol(...["a", "b"].map((id) => `${id}_count: while (n < 1000000) { n := n + 1; };`));
