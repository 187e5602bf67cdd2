// The package's command, side by side with the native binary.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { assertUnknown } from "./behaviour.js";
import { native, project, root } from "./support.js";

const packaged = join(project, "node_modules/.bin/ravel");
const words = (line) =>
  line
    .replace(/(specs|nets)\//g, "native/tests/$&")
    .split(" ")
    .filter(Boolean);

/** All that a command line gives, apart from how long it took and, for a net, which engine was first. */
function outcome(command, line, options) {
  const { status, stdout, stderr, error } = spawnSync(command, words(line), {
    cwd: root,
    encoding: "utf8",
    ...options,
  });
  assert.ifError(error);
  const isRace = /nets\/|^mcc/.test(line);
  const varying = ["seconds", ...(isRace ? ["engine", "distinct", "generated"] : [])];
  const timeless = (text) =>
    (isRace ? text.replace(/(^ {2}engine|TECHNIQUES) .+/gm, "$1 ") : text).replace(/^ {2}\S*time .*\n/m, "");
  const output = line.includes("json")
    ? JSON.parse(stdout, (key, value) => (varying.includes(key) ? 0 : value))
    : timeless(stdout);
  return { status, output, stderr: timeless(stderr) };
}

const LINES = [
  [1, "check examples/DieHard.tla"],
  [1, "check examples/DieHard.tla --color always --workers 1"],
  [1, "check examples/Transfers.tla --output json"],
  [0, "check examples/Transfers.tla --no-deadlock --require-exhaustive"],
  [0, "check examples/Resend.tla --workers 3 --output json"],
  [1, "check examples/TicketLock.tla --constant Numbers=2"],
  [1, "check examples/Transfers.tla --reduce --output json"],
  [0, "check examples/DieHard.tla --config specs/Endless.cfg"],
  [0, "check specs/Borrower.tla --library specs/lib"],
  [1, "check specs/Hostile.tla"],
  [2, "check specs/Typo.tla"],
  [3, "check specs/Endless.tla --max-states 1000 --workers 1"],
  [2, "check Nowhere.tla --output json"],
  [2, "check A.tla --memory lots --output json"],
  [2, "check A.tla --worker 2"],
  [1, "check examples/Transfers.tla --continue --coverage"],
  [1, "check examples/Elevator.tla"],
  [0, "check examples/Mailbox.tla"],
  [3, "simulate examples/DieHard.tla --depth 3 --walks 20 --seed 7"],
  [0, "prove specs/Turns.tla --workers 1"],
  [0, "prove specs/Tally.tla --workers 1 --output json"],
  [1, "prove examples/DieHard.tla --depth 6 --workers 1 --color always"],
  [3, "prove examples/DieHard.tla --depth 2 --workers 1"],
  [0, "prove examples/hardware/ring.aag --workers 1"],
  [2, "prove specs/Turns.tla --out specs/Turns.cfg"],
  [0, "induct specs/Turns.tla --invariant Strong"],
  [1, "induct specs/Turns.tla --invariant Exclusive --color always"],
  [1, "induct specs/Turns.tla --invariant TypeOK --output json"],
  [2, "induct specs/Turns.tla --invariant Strnog"],
  [2, "induct specs/Turns.tla"],
  [0, "typecheck specs/Turns.tla"],
  [0, "typecheck specs/Tally.tla --output json"],
  [2, "typecheck specs/Clash.tla"],
  [0, "graph examples/DieHard.tla"],
  [1, "graph examples/Elevator.tla --trace --format mermaid"],
  [3, "graph specs/Endless.tla --max-states 10"],
  [2, "pcal examples/DieHard.tla"],
  [0, "check examples/hardware/ring.aag --workers 1 --output json"],
  [1, "check examples/hardware/digit.btor2 --workers 1"],
  [2, "check examples/hardware/ring.aag --property none"],
  [2, "certify examples/DieHard.tla --out examples/DieHard.cfg"],
  [3, "certify specs/Endless.tla --out none.cert --max-states 1000 --workers 1"],
  [0, "cert-check core/api/tests/certificates/kept/ranks.cert"],
  [0, "cert-check core/api/tests/hardware/kept/ring.cert --output json"],
  [1, "cert-check core/api/tests/hardware/kept/ring.cert --against examples/DieHard.tla"],
  [2, "cert-check examples/DieHard.tla"],
  [10, "btor2 examples/hardware/digit.btor2 --workers 1"],
  [2, "aiger examples/hardware/digit.btor2"],
  [2, "aiger examples/hardware/ring.aag cex ./examples/hardware/ring.aag"],
  [2, "check examples/DieHard.tla --dump-trace Other.tla"],
  [1, "check nets/pour.pnml"],
  [1, "check nets/pour.pnml --output json"],
  [0, "check nets/pour.pnml --formula EF(cups=2)"],
  [2, "check nets/locks/model.pnml --formula EF(busy3=1)"],
  [0, "mcc nets/locks --examination StateSpace --workers 1"],
  [0, "petri nets/locks --examination UpperBounds --workers 1 --output json"],
  [2, "mcc nets/locks --examination LTLCardinality"],
  [0, "tlc -help"],
  [2, "chek examples/DieHard.tla"],
  [2, "check examples/DieHard.cfg"],
  [2, "cert-check Nowhere.cert --json"],
  [2, "check examples/hardware/ring.aag --coverage"],
  [0, "check --help"],
  [0, "--version"],
];

for (const [status, line] of LINES) {
  test(`ravel ${line}`, () => {
    const ours = outcome(packaged, line);
    assert.deepEqual(ours, outcome(native, line));
    assert.equal(ours.status, status);
  });
}

/** The exit code, and the file that a command line leaves in a copy of the specs. */
function written(command, line, file) {
  const cwd = mkdtempSync(join(project, "specs-"));
  for (const folder of ["examples", "native/tests/specs"]) cpSync(join(root, folder), cwd, { recursive: true });
  writeFileSync(join(cwd, "in.json"), '["a"]');
  const { status } = spawnSync(command, words(line), { cwd, env: { ...process.env, FIRST: "ab" } });
  const text = readFileSync(join(cwd, file), file.endsWith(".cert") ? "hex" : "utf8");
  return { status, contents: file.endsWith(".json") ? JSON.parse(text) : text };
}

const WRITERS = [
  [0, "pcal -wf Count", "Count.tla"],
  [1, "check Elevator.tla --dump-trace t.json", "t.json"],
  [1, "check Outside.tla --allow-write --workers 2", "out/copy.json"],
  [1, "check Shell.tla --allow-exec --workers 2 --dump-trace t.json --trace-format tlc", "t.json"],
  [1, "check hardware/digit.btor2 --workers 1 --dump-trace t.vcd --trace-format vcd", "t.vcd"],
  [10, "btor2 hardware/digit.btor2 cex --workers 1", "cex"],
  [20, "aiger hardware/ring.aag cex proof.aag --workers 1", "proof.aag"],
  [1, "certify DieHard.tla --out a.cert", "a.cert"],
  [1, "certify DieHard.tla --out a.cert --dump-trace t.json", "t.json"],
  [0, "prove Turns.tla --workers 1 --out a.cert", "a.cert"],
  [1, "prove DieHard.tla --depth 6 --workers 1 --dump-trace t.json", "t.json"],
  [12, "tlc -dumpTrace json t.json DieHard", "t.json"],
  [0, "tlc -dump dot g.dot TicketLock", "g.dot"],
];

for (const [status, line, file] of WRITERS) {
  test(`ravel ${line}`, () => {
    const ours = written(packaged, line, file);
    assert.deepEqual(ours, written(native, line, file));
    assert.equal(ours.status, status);
  });
}

test("certify names its file, and fails if it cannot write it", () => {
  const path = join(project, "Peterson.cert");
  const { status, output } = outcome(packaged, `certify examples/Peterson.tla --out ${path} --output json`);
  assert.deepEqual([status, output.certificate], [0, { path, bytes: readFileSync(path).length }]);
  assert.equal(outcome(packaged, `cert-check ${path} --against examples/Peterson.tla`).status, 0);
  const failed = outcome(packaged, `certify examples/Peterson.tla --out ${path}.none/a.cert --output json`);
  assert.deepEqual([failed.status, failed.output.diagnostics[0].code], [2, "unwritable-file"]);
  assert.equal(outcome(packaged, `cert-check ${path}.none`).status, 2);
});

test("certify spares a configuration whose extension is in capitals", () => {
  const path = join(project, "Spared.CFG");
  writeFileSync(path, "INIT Init");
  assert.equal(outcome(packaged, `certify examples/Peterson.tla --out ${path}`).status, 2);
  assert.equal(readFileSync(path, "utf8"), "INIT Init");
});

test("mcc follows the contest's variables", () => {
  for (const [status, BK_EXAMINATION, line] of [
    [0, "UpperBounds", /^FORMULA waiting 2 TECHNIQUES /],
    [2, "Other", /^DO_NOT_COMPETE\n$/],
  ]) {
    const env = { ...process.env, BK_EXAMINATION, BK_TIME_CONFINEMENT: "3600", BK_MEMORY_CONFINEMENT: "16000" };
    const options = { cwd: join(root, "native/tests/nets/locks"), env };
    const ours = outcome(packaged, "mcc --workers 1", options);
    assert.deepEqual(ours, outcome(native, "mcc --workers 1", options));
    assert.equal(ours.status, status);
    assert.match(ours.output, line);
  }
});

test("mcc writes an answer at once, and keeps it after Ctrl-C", { timeout: 120_000 }, async () => {
  const child = spawn(packaged, words("mcc nets/tank --examination CTLCardinality"), { cwd: root });
  let lines = "";
  child.stdout.on("data", (data) => (lines += data)).once("data", () => child.kill("SIGINT"));
  assert.deepEqual(await once(child, "close"), [3, null]);
  assert.match(lines, /^FORMULA can-fill TRUE TECHNIQUES .*\nFORMULA can-always-empty CANNOT_COMPUTE\n$/);
});

test("help and completions have what the package can run, and the help says where the rest is", () => {
  const { status, stderr: help } = outcome(packaged, "");
  assert.deepEqual([status, help], [2, outcome(packaged, "--help").output]);
  const lines = help.trimEnd().split("\n");
  assert.ok(lines.length <= 24 && lines.every((line) => line.length <= 80), help);
  const [here, there] = help.split("In the native binary");
  assert.ok(/\bdocs\b/.test(here) && !/lint|tutorial|Other/.test(here) && /lint[^]*tutorial/.test(there), help);
  const script = outcome(packaged, "completions fish").output;
  assert.ok(script.includes("-l max-states") && script.includes('"docs"') && !script.includes('"lint"'));
});

test("cert-check reads standard input", () => {
  const input = readFileSync(join(root, "core/api/tests/certificates/kept/ranks.cert"));
  assert.equal(outcome(packaged, "cert-check -", { input }).status, 0);
});

test("compare is left to the native binary", () => {
  const { status, output } = outcome(packaged, "compare examples/DieHard.tla --tlc tlc --output json");
  assert.deepEqual([status, output.diagnostics[0].message], [2, "`compare` needs the native ravel binary"]);
});

test("--progress json gives a line of JSON about once a second, and for what the spec prints", () => {
  const lines = (line) =>
    spawnSync(packaged, words(`${line} --progress json`), { cwd: root, encoding: "utf8" })
      .stderr.trimEnd()
      .split("\n")
      .map((it) => JSON.parse(it));
  const all = lines("check specs/Endless.tla --timeout 3 --workers 1");
  const progress = all.find((it) => "stats" in it);
  assert.deepEqual(Object.keys(progress).sort(), ["disk", "memory", "rate", "saved", "stats", "version"]);
  assert.ok(progress.stats.distinct > 0 && progress.rate > 0);
  assert.ok(all.some((it) => it.version === 1 && typeof it.print === "string"));
});

test("--no-disk is accepted, and what needs a disk or other machines is refused by name", () => {
  assert.equal(outcome(packaged, "check examples/DieHard.tla --no-disk").status, 1);
  for (const flags of ["--workdir nowhere", "--resume", "--hosts nowhere --process 0"]) {
    const [flag] = flags.split(" ");
    const { status, output } = outcome(packaged, `check examples/DieHard.tla ${flags} --output json`);
    assert.deepEqual([status, output.diagnostics[0].message], [2, `\`${flag}\` needs the native ravel binary`]);
  }
  const { status, output, stderr } = outcome(packaged, "tlc -recover nowhere examples/DieHard");
  assert.notEqual(status, 0);
  assert.match(output + stderr, /-recover needs the native ravel binary/);
});

test("the package has the version of the engine", () => {
  const { version } = JSON.parse(readFileSync(join(project, "node_modules/ravel-check/package.json"), "utf8"));
  assert.equal(outcome(packaged, "--version").output, `ravel ${version}\n`);
});

for (const workers of [1, 2]) {
  test(`Ctrl-C ends in unknown with counts, on ${workers} thread(s)`, { timeout: 120_000 }, async () => {
    const child = spawn(packaged, words(`check specs/Endless.tla --output json --workers ${workers}`), { cwd: root });
    await once(child.stderr, "data");
    child.kill("SIGINT");
    const [report, [status]] = await Promise.all([json(child.stdout), once(child, "exit")]);
    assertUnknown(report, /interrupted/);
    assert.ok(report.stats.distinct > 0);
    assert.equal(status, 3);
  });
}

test("a closed pipe does not change the exit code", async () => {
  const child = spawn(packaged, words("check specs/Hostile.tla"), { cwd: root });
  child.stdout.destroy();
  child.stderr.destroy();
  assert.deepEqual(await once(child, "exit"), [1, null]);
});
