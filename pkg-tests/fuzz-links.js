// Fuzzes the reader of share links: node pkg-tests/fuzz-links.js SECONDS [SEED]
// A link is either refused with one of the reasons below, or gives work that makes a link to the same work.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { deflateSync, inflateSync } from "node:zlib";
import { decodeLink, encodeLink } from "../wasm/npm/dist/node.js";

const REASON =
  /^(it is not a link|its format|it holds|it is damaged|its spec is not|its "\w+" is not|its design is not)/;
const KEYS = "files spec config binary settings path watches formula invariant game state action".split(" ");
KEYS.push("transition", "binding", "timeout", "seed", "depth", "__proto__", "constructor", "toJSON", "length", "");
const LEAVES = [null, true, false, 0, -1, 0.5, 2 ** 32, 1e308, "", "A.tla", "AAA=", "\ud800", "\0", "toString", [], {}];

let state = Number(process.argv[3] ?? 1);
const below = (count) => Math.floor(((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * count);
const pick = (list) => list[below(list.length)];

/** Changes one member somewhere in the tree. */
function reshaped(value) {
  if (typeof value !== "object" || value === null || below(8) === 0) {
    return pick([pick(LEAVES), pick(KEYS), [value], { [pick(KEYS)]: value }]);
  }
  const members = Object.entries(value);
  const at = below(members.length + 1);
  if (at === members.length) members.push([pick(KEYS), reshaped(pick(LEAVES))]);
  else if (below(4) === 0) members.splice(at, 1);
  else members[at][1] = reshaped(members[at][1]);
  return Array.isArray(value) ? members.map(([, member]) => member) : Object.fromEntries(members);
}

function damaged(bytes) {
  const at = below(bytes.length);
  const inserted = pick([[], [below(256)], bytes.subarray(below(bytes.length)), "[".repeat(below(20_000))]);
  return Buffer.concat([bytes.subarray(0, at), Buffer.from(inserted), bytes.subarray(at + pick([0, 1, 9, Infinity]))]);
}

/** The damage may be to the work, its JSON, the deflated bytes or the text of the link. */
function mutant(work) {
  const layer = below(8);
  const at = (it, bytes) => (layer === it ? damaged(bytes) : bytes);
  const json = at(0, Buffer.from(JSON.stringify(layer < 3 ? work : reshaped(work))));
  return at(2, Buffer.from(`v${pick([1, 2])}.${at(1, deflateSync(json)).toString("base64url")}`)).toString();
}

const stored = new URL("stored/", import.meta.url);
const works = readdirSync(stored)
  .filter((name) => name.startsWith("link-"))
  .map((name) => readFileSync(new URL(name, stored), "utf8").trim().split(".").at(-1))
  .map((body) => JSON.parse(inflateSync(Buffer.from(body, "base64url"))));

const seconds = () => (process.cpuUsage().user + process.cpuUsage().system) / 1e6;
let [runs, opened] = [0, 0];
for (; seconds() < Number(process.argv[2]); runs++) {
  const link = mutant(pick(works));
  const work = await decodeLink(link).catch((error) => assert.match(error.message, REASON, link));
  if (!work) continue;
  assert.equal(JSON.stringify(await decodeLink(await encodeLink(work))), JSON.stringify(work), link);
  opened++;
  if (link.length < 10_000) works[3 + below(Math.min(works.length - 2, 500))] = work;
}
console.log(`links: ${runs} runs, of which ${opened} opened`);
