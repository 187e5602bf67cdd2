// Designs and certificates on every platform, and certificates between that and the native binary.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { deflateRawSync, inflateRawSync } from "node:zlib";
import { assertUnknown, observe } from "./behaviour.js";
import { example, fixture, native, project, root } from "./support.js";

const file = (spec, text) => ({ spec, files: { [spec]: text } });

export const design = (name) => file(name, readFileSync(join(root, "examples/hardware", name), "utf8"));

/** Its first bad state is 2^64 - 1 steps away. */
const COUNTER = file(
  "counter.btor2",
  "1 sort bitvec 1\n2 sort bitvec 64\n3 zero 2\n4 state 2\n5 init 2 4 3\n6 inc 2 4\n7 next 2 4 6\n8 redand 1 4\n9 bad 8\n",
);

const STILL = file("still.aag", "aag 1 0 1 0 0 1\n2 2\n2\n");

function wheel(property) {
  const body = "EXTENDS Naturals\nVARIABLE n\nInit == n = 0\nNext == n' = (n + 1) % 3\nSmall == n < 3";
  const files = {
    "Wheel.tla": `---- MODULE Wheel ----\n${body}\n====`,
    "Wheel.cfg": `INIT Init NEXT Next ${property}`,
  };
  return { spec: "Wheel.tla", files };
}

/** A model for each kind of evidence, with its verdict and the words for that evidence. */
const KINDS = [
  [wheel("INVARIANT Small"), "holds", /a closed set of 3 states/],
  [example("Peterson"), "holds", /ranks/],
  [example("DieHard"), "violated", /a trace of 7 states/],
  [example("Elevator"), "violated", /loops back/],
  [design("ring.aag"), "holds", /invariant/],
  [design("cache.btor2"), "holds", /invariant/],
  [design("digit.btor2"), "violated", /step/],
];

/** A new folder with these files, and a way to run the native binary in it. */
function natively(files) {
  const cwd = mkdtempSync(join(project, "native-"));
  for (const [name, contents] of Object.entries(files)) writeFileSync(join(cwd, name), contents);
  const run = (...words) => JSON.parse(spawnSync(native, [...words, "--output", "json"], { cwd }).stdout);
  return { cwd, run };
}

/** The certificate with a change to its contents, and a checksum that fits. */
function forged(certificate, old, replacement) {
  const contents = inflateRawSync(certificate.subarray(20, -32));
  assert.ok(contents.includes(old) && old.length === replacement.length);
  contents.write(replacement, contents.indexOf(old));
  const body = Buffer.concat([certificate.subarray(0, 20), deflateRawSync(contents)]);
  return Buffer.concat([body, createHash("sha256").update(body).digest()]);
}

/** `call(script, input)` runs `script(api, input)` where the package is. Only JSON goes there and back. */
export function testProofs(call, workers) {
  const check = async (options) => (await call(observe, { workers, ...options })).report;

  async function certify(options) {
    const script = async (api, options) => {
      const { report, certificate } = await api.certify(options);
      return { report, bytes: certificate && [...certificate] };
    };
    const { report, bytes } = await call(script, { workers, ...options });
    return { report, certificate: bytes && Buffer.from(bytes) };
  }

  function verify(certificate, options) {
    const script = (api, { bytes, ...options }) => api.verifyCertificate(Uint8Array.from(bytes), options);
    return call(script, { bytes: [...certificate], workers, ...options });
  }

  test("a design is checked, by either solver", async () => {
    for (const solver of ["ravel", "varisat"]) {
      const report = await check({ ...design("ring.aag"), solver });
      assert.equal(report.verdict, "holds");
      assert.equal(report.design.properties.length, report.design.declared);
    }
    const { design: chosen } = await check({ ...design("ring.aag"), property: "b0" });
    assert.deepEqual([chosen.properties.length, chosen.properties[0].id], [1, "b0"]);
    const binary = (api) =>
      api.check({ spec: "A.AIG", files: { "A.AIG": new TextEncoder().encode("aig 1 1 0 1 0\n2\n") } });
    assert.equal((await call(binary)).verdict, "violated");
  });

  test("a design's trace comes as a waveform or a witness", async () => {
    const { trace } = await check({ ...design("digit.btor2"), export: "vcd" });
    assert.ok(trace.states.length > 1);
    assert.match(trace.export, /\$enddefinitions/);
    assert.match((await check({ ...design("digit.btor2"), export: "witness" })).trace.export, /^sat\nb0\n/);
  });

  test("a faulty design, and an option that does not apply, are errors", async () => {
    const cause = async (options) => (await check(options)).diagnostics[0];
    assert.equal((await cause(file("a.btor2", "1 sort bitvec 1\n2 bad 7\n"))).line, 2);
    assert.equal((await cause({ ...STILL, property: "b9" })).code, "unknown-property");
    assert.equal((await cause({ ...STILL, maxStates: 5 })).code, "usage");
    assert.equal((await cause({ ...example("DieHard"), export: "vcd" })).code, "usage");
  });

  test("a design may be larger than a spec", async () => {
    const script = (api, { spec, files }) =>
      api.check({ spec, files: { [spec]: `;${" ".repeat(17 << 20)}\n${files[spec]}` } });
    assert.equal((await call(script, design("digit.btor2"))).verdict, "violated");
  });

  test("an abort or a limit ends the search of a design, and leaves no certificate", async () => {
    assertUnknown(await check({ ...COUNTER, abortOn: "progress" }), /interrupted/);
    assertUnknown(await check({ ...COUNTER, timeout: 0.2 }), /time limit/);
    const aborted = await check({ ...fixture("Endless"), call: "certify", abortOn: "progress" });
    assertUnknown(aborted.report, /interrupted/);
    assert.equal(aborted.certificate, null);
    const limited = await certify({ ...COUNTER, memory: 1000 });
    assertUnknown(limited.report, /memory/);
    assert.equal(limited.certificate, null);
  });

  for (const [{ spec, files }, verdict, evidence] of KINDS) {
    test(`a certificate for ${spec} goes to the native binary, and one comes from there`, async () => {
      const { report, certificate } = await certify({ spec, files });
      assert.equal(report.verdict, verdict);
      const { cwd, run } = natively({ ...files, "ours.cert": certificate });
      const there = run("cert-check", "ours.cert", "--against", spec);
      assert.deepEqual([there.standing, there.verdict], ["accepted", verdict]);
      assert.match(there.evidence, evidence);

      run("certify", spec, "--out", "theirs.cert");
      const here = await verify(readFileSync(join(cwd, "theirs.cert")), { against: [spec], files });
      assert.deepEqual([here.standing, here.claim, here.sources], ["accepted", there.claim, there.sources]);
    });
  }

  test("the certificates of earlier releases are accepted", async () => {
    for (const folder of ["certificates", "hardware"].map((name) => join(root, "core/api/tests", name, "kept"))) {
      for (const name of readdirSync(folder)) {
        const { standing, reason } = await verify(readFileSync(join(folder, name)));
        assert.equal(standing, "accepted", `${name}: ${reason}`);
      }
    }
  });

  test("a certificate that was tampered with is refused", async () => {
    const forgeries = [
      [wheel("INVARIANT Small"), "n < 3", "n < 2"],
      [STILL, "\n2 2\n", "\n2 3\n"],
    ];
    for (const [options, old, replacement] of forgeries) {
      const { certificate } = await certify(options);
      assert.equal((await verify(forged(certificate, old, old))).standing, "accepted");
      const { standing, verdict, claim } = await verify(forged(certificate, old, replacement));
      assert.deepEqual([standing, verdict, claim], ["refused", null, []]);
      assert.equal((await verify(certificate.subarray(0, -1))).standing, "unreadable");
      const other = await verify(certificate, { against: ["other"], files: { other: "" } });
      assert.deepEqual([other.standing, /differs from other/.test(other.reason)], ["refused", true]);
    }
  });

  // Limit: A certificate, on WebAssembly
  test("what is no certificate, too large or interrupted gets an answer that says so", async () => {
    const script = async ({ verifyCertificate }) => [
      await verifyCertificate(new Uint8Array()),
      await verifyCertificate(null),
      await verifyCertificate(new Uint8Array((512 << 20) + 1)),
      await verifyCertificate(new Uint8Array(9), { signal: AbortSignal.abort() }),
      await verifyCertificate(new Uint8Array(9), { spec: "A.tla" }).catch(({ message }) => message),
    ];
    const [empty, none, large, aborted, misspelt] = await call(script);
    assert.deepEqual(
      [empty, none, large, aborted].map(({ standing }) => standing),
      ["unreadable", "unreadable", "unknown", "unknown"],
    );
    assert.match(large.reason, /512 MiB/);
    assert.match(aborted.reason, /interrupted/);
    assert.match(misspelt, /no option "spec"/);
    const { certificate } = await certify(example("Peterson"));
    const { standing, reason } = await verify(certificate, { memory: 100 });
    assert.deepEqual([standing, /memory ran out/.test(reason)], ["unknown", true]);
  });
}
