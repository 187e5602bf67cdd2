// Ledgers for the tests of the package and of the playground.

import { readFileSync } from "node:fs";

export const CHECKOUT = readFileSync(new URL("../examples/agents/checkout.jsonl", import.meta.url), "utf8");

export const entry = (id, citations, more) => ({
  id,
  type: "claim",
  status: "active",
  author: "analyst",
  text: `This is claim ${id}.`,
  citations,
  ...more,
});

export const lines = (entries) => entries.map((it) => `${JSON.stringify(it)}\n`).join("");

/** Each entry cites the one before. */
export const chain = (length) => lines(Array.from({ length }, (_, at) => entry(`e${at + 1}`, at ? [`e${at}`] : [])));
