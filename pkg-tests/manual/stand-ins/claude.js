// Stands in for a language model, which designs the example `booking` and repairs the example `Bridge`.

import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";

const example = (path) => readFileSync(new URL(`../../../examples/${path}`, import.meta.url), "utf8");
const fenced = (code) => `\`\`\`\n${code}\n\`\`\``;

const replies = {
  clarify: () => JSON.stringify({ questions: [] }),
  plan: () =>
    JSON.stringify({
      hazards: [{ hazard: "Only one of the two is booked.", control: "Both vote first." }],
      ir: JSON.parse(example("agents/booking/ir.json")),
      plan: "Two-phase commit",
      checklist: ["Both are booked, or neither."],
    }),
  write: () => fenced(/^fair process[^]*^}$/m.exec(example("agents/booking/Protocol.tla"))[0]),
  review: () => JSON.stringify({ items: [{ item: 1, met: true, evidence: "p_decides" }], missing: [] }),
  repair: () => fenced(example("Bridge.tla").replace('# "on bridge"', '\\notin {"on bridge", "going"}')),
};

if (process.argv.includes("--version")) {
  console.log("1.0");
} else {
  const job = /# Your job: (\w+)/.exec(await text(process.stdin))?.[1];
  console.log((replies[job] ?? replies.write)());
}
