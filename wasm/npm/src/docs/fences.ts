// Finds the specs of a Markdown page. The command checks exactly what the plugin shows.

import { moduleName } from "../embed/header.js";
import { type Mistake, readSettings, type Settings } from "./settings.js";

/** What is needed of a token of markdown-it, in any of its versions. */
export interface Token {
  type: string;
  info: string;
  content: string;
  map: [number, number] | null;
}

export interface Fence {
  token: Token;
  /** The line that opens it, from 1. */
  line: number;
  /** Absent for a configuration. */
  module: string | undefined;
  settings: Settings;
}

/** A fence that declares a verdict, with all that its check reads. */
export interface Sample {
  fence: Fence;
  spec: string;
  /** By file name, the root module first. */
  files: Map<string, Fence>;
}

export type Problem = Mistake & { line: number };

const LANGUAGE = /^\s*(?:(tla(?:\+|plus)?)|cfg)(?=$|[\s,:{[])/i;

export function findSamples(tokens: readonly Token[]): { samples: Sample[]; problems: Problem[]; unchecked: number } {
  const fences: Fence[] = [];
  const problems: Problem[] = [];
  for (const token of tokens.filter(({ type }) => type === "fence")) {
    const line = (token.map?.[0] ?? 0) + 1;
    const read = readFence(token, fences.length > 0);
    if (read && "message" in read) problems.push({ ...read, line });
    else if (read) fences.push({ ...read, token, line });
  }
  // Without the faulty fence, others might be paired wrongly.
  if (problems.length > 0) return { samples: [], problems, unchecked: 0 };
  const samples = fences.flatMap((fence, at) => (fence.settings.verdict ? [gather(fences, fence, at)] : []));
  const used = new Set(samples.flatMap(({ files }) => [...files.values()]));
  return { samples, problems, unchecked: fences.filter((fence) => fence.module && !used.has(fence)).length };
}

/** Gives nothing for a fence that is not our concern. */
function readFence(token: Token, afterModule: boolean): Pick<Fence, "module" | "settings"> | Mistake | undefined {
  const [language, isTla] = LANGUAGE.exec(token.info) ?? [];
  // Other tools have `cfg` files too.
  if (!language || (!isTla && !afterModule)) {
    if (!/\bverdict=/.test(token.info)) return undefined;
    return language
      ? { message: "no module comes before this configuration", hint: "put a `tla` block above it" }
      : { message: "only a `tla` or `cfg` block can declare a verdict", hint: "check the language's spelling" };
  }
  const settings = readSettings(token.info.slice(language.length));
  if ("message" in settings) return settings;
  if (!isTla) return { module: undefined, settings };
  const module = moduleName(token.content);
  if (module) return { module, settings };
  const hint = "start it with `---- MODULE Name ----` and end it with `====`";
  return settings.verdict && { message: "this block declares a verdict, but is not a whole module", hint };
}

function gather(fences: Fence[], fence: Fence, at: number): Sample {
  const [above, below] = [fences.slice(0, at).reverse(), fences.slice(at + 1)];
  const root = fence.module ? fence : (above.find(({ module }) => module) ?? fence);
  const next = below.find(({ module, settings }) => !module || settings.verdict);
  const config = fence.module ? (next?.settings.verdict ? undefined : next) : fence;
  const name = root.module ?? "";
  const files = new Map([[`${name}.tla`, root]]);
  if (config) files.set(`${name}.cfg`, config);

  // A page may show a module several times as it improves it. The reader has the latest one in mind.
  const nearest = [...above, ...below];
  const wanted = new Set([...imports(root), `${name}_anim`]);
  for (const module of wanted) {
    const found = nearest.find((other) => other.module === module);
    if (!found || module === name) continue;
    files.set(`${module}.tla`, found);
    for (const further of imports(found)) wanted.add(further);
  }
  return { fence, spec: `${name}.tla`, files };
}

/** A name too many does no harm. Comments may interrupt a list of names, or hold an algorithm that has one. */
function imports({ token: { content } }: Fence): string[] {
  const text = `${content}\n${content.replace(/\\\*.*|\(\*[^]*?(\*\)|$)/g, " ")}`;
  const lists = [...text.matchAll(/\b(?:EXTENDS|INSTANCE)\s+(\w+(?:\s*,\s*\w+)*)/g)];
  return lists.flatMap(([, list = ""]) => list.split(/\s*,\s*/));
}
