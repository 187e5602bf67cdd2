// Measures how time and memory grow from an input to one ten times its size: node pkg-tests/measure-scaling.js [PATTERN]
//
// PATTERN chooses among the rows, such as "PlusCal.*: pcal". RAVEL_NATIVE is the binary. It needs Linux and GNU time, and
// z3 for the proofs. The inputs stay in SCALING_FOLDER, if that is set. The exit code is 1 if a row is marked.

import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Editor, native } from "./lsp-client.js";
import { AXES } from "./scaling-axes.js";

/** Ten is linear and a hundred quadratic. Sorting and cache misses lie between ten and this. */
const STEEP = 25;
/** The clock of CPU time is too coarse for less. */
const LEAST_SECONDS = 0.02;
const LIMITS = "ulimit -t 10 -v 4000000";

const search = "--workers 1 --timeout 60";
const JOBS = {
  parse: "parse S.tla",
  "parse-all": "parse .",
  "lint-all": "lint .",
  tree: "parse S.tla --output json",
  lint: "lint S.tla",
  "lint-json": "lint S.tla --output json",
  "lint-sarif": "lint S.tla --output sarif",
  check: `check S.tla ${search}`,
  "check-json": `check S.tla ${search} --output json`,
  "check-sarif": `check S.tla ${search} --output sarif`,
  typecheck: "typecheck S.tla",
  explain: `explain S.tla ${search}`,
  dump: `check S.tla ${search} --dump-trace trace.json`,
  "explain-dump": `explain S.tla ${search} --trace trace.json`,
  graph: `graph S.tla ${search} --max-states 1000000`,
  "graph-trace": `graph S.tla --trace ${search}`,
  certify: `certify S.tla --out S.cert ${search}`,
  "cert-check": `cert-check S.cert ${search}`,
  codegen: `codegen S.tla --out generated ${search}`,
  pcal: "pcal S.tla",
  proof: `proof check S.tla --no-cache ${search}`,
  net: `check model.pnml ${search}`,
  mcc: `mcc . --examination ReachabilityCardinality ${search}`,
  "mcc-states": `mcc . --examination StateSpace ${search}`,
  aiger: `check d.aag ${search}`,
  btor2: `check d.btor2 ${search}`,
  guard: "guard S.tla --trace log.jsonl",
  "guard-all": "guard S.tla --trace log.jsonl --all",
  "ledger-show": "ledger show --store l.jsonl",
  "ledger-check": "ledger check --store l.jsonl",
  "ledger-retract": "ledger retract --store l.jsonl --entry e1",
  "ledger-undo": "ledger undo --store l.jsonl --entry e1",
  "ledger-add": "ledger add --store l.jsonl --from new.jsonl",
};

/** Jobs that write what another reads. */
const PREPARES = { certify: "cert-check", dump: "explain-dump", "ledger-retract": "ledger-undo" };

function command(folder, job) {
  const script = `${LIMITS}; exec time --quiet -f "%U %M" -o usage "$0" ${JOBS[job]} > ${job}.log 2>&1`;
  const { status } = spawnSync("bash", ["-c", script, native], { cwd: folder });
  const [seconds, kilobytes] = readFileSync(join(folder, "usage"), "utf8").split(" ").map(Number);
  return { seconds, kilobytes, status };
}

/** Opens the file, and asks what an editor asks then. */
async function edit(folder) {
  const editor = await new Editor(folder).start();
  const timer = setTimeout(() => editor.server.kill(), 100_000);
  const work = async () => {
    await editor.type("S.tla");
    for (const method of ["documentSymbol", "codeLens", "semanticTokens/full"]) {
      await editor.request(`textDocument/${method}`, editor.about("S.tla"));
    }
    await editor.ask("completion", "S.tla", "¦====");
    const name = /(VARIABLES?|variables?) /.exec(editor.text("S.tla"))[0];
    await editor.ask("references", "S.tla", `${name}¦`, { context: { includeDeclaration: true } });
    const [stat, status] = ["stat", "status"].map((name) => readFileSync(`/proc/${editor.server.pid}/${name}`, "utf8"));
    await editor.stop();
    return {
      seconds: stat.split(") ")[1].split(" ")[11] / 100,
      kilobytes: Number(/VmHWM:\s*(\d+)/.exec(status)[1]),
      status: 0,
    };
  };
  const ended = { seconds: Infinity, kilobytes: 0, status: "ended" };
  const usage = await Promise.race([
    work().catch(() => ended),
    editor.exited.then(([code]) => (code === 0 ? new Promise(() => {}) : ended)),
  ]);
  clearTimeout(timer);
  editor.server.kill();
  return usage;
}

const pattern = new RegExp(process.argv[2] ?? "");
const root = process.env.SCALING_FOLDER ?? mkdtempSync(join(tmpdir(), "ravel-scaling-"));
for (const [axis, [n, jobs, files]] of Object.entries(AXES)) {
  const isChosen = (job) => pattern.test(`${axis}: ${job}`) || (job in PREPARES && isChosen(PREPARES[job]));
  if (!jobs.some(isChosen)) continue;
  const folders = [n, 10 * n].map((size) => {
    const folder = join(root, `${axis.replace(/\W+/g, "-")}-${size}`);
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    for (const [name, text] of Object.entries(files(size))) writeFileSync(join(folder, name), text);
    return folder;
  });
  for (const job of jobs.filter(isChosen)) {
    const runs = [];
    for (const folder of folders) runs.push(job === "lsp" ? await edit(folder) : command(folder, job));
    const [small, large] = runs;
    const growth = [large.seconds / Math.max(small.seconds, LEAST_SECONDS), large.kilobytes / small.kilobytes];
    const mark = small.status !== large.status ? "DIFFERS" : Math.max(...growth) > STEEP ? "STEEP" : "";
    const time = `${runs.map((run) => run.seconds.toFixed(2)).join(" to ")} s (${growth[0].toFixed(0)}x)`;
    const memory = `${runs.map((run) => Math.round(run.kilobytes / 1024)).join(" to ")} MiB (${growth[1].toFixed(0)}x)`;
    const cells = [`${axis}: ${job}`.padEnd(38), `n = ${n}`.padEnd(12), time.padEnd(24), memory.padEnd(22)];
    console.log(`${cells.join("")}exit ${large.status} ${mark}`.trimEnd());
    if (mark) process.exitCode = 1;
  }
}
if (!process.env.SCALING_FOLDER) rmSync(root, { recursive: true });
