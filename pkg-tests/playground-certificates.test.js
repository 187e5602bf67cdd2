// Making certificates in the playground, and verifying those that are dropped on it.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { deflateRawSync, inflateRawSync } from "node:zlib";
import { counter, endless, hardware, link, visit, work } from "./playground.js";

const sha256 = (bytes) => createHash("sha256").update(bytes).digest();

/** The certificate with a text in its sources replaced by one as long, and with a checksum that fits again. */
function forged(certificate, old, replacement) {
  const contents = inflateRawSync(certificate.subarray(20, -32)).toString("latin1");
  assert.ok(contents.includes(old) && old.length === replacement.length);
  const changed = deflateRawSync(Buffer.from(contents.replace(old, replacement), "latin1"));
  const body = Buffer.concat([certificate.subarray(0, 20), changed]);
  return Buffer.concat([body, sha256(body)]);
}

const safe = { ...counter, files: { ...counter.files } };
safe.files["Counter.tla"] = safe.files["Counter.tla"].replace("n < 3", "n < 5");

for (const isolated of [true, false]) {
  describe(isolated ? "isolated" : "not isolated", () => {
    const at = (t, address, options) => visit(t, address, { isolated, ...options });

    test("a spec's certificate is accepted under any name, and a forged or damaged one is not", async (t) => {
      const { page, status, press, says, download, drop, pick, write } = await at(t, link(safe));
      await status("Holds");
      await press("Certify");
      const { name, bytes } = await download("Download the certificate");
      assert.equal(name, "Counter.cert");

      await write(`${safe.files["Counter.tla"]}My edit`);
      await page.waitForURL(/\?saved=/);
      const address = page.url();
      await drop({ "Renamed.tla": bytes });
      await says("ravel-certificate .headline", /Accepted: Module Counter satisfies invariant Small/);
      await says("ravel-certificate dd", "closed set of 5 states");
      await says("ravel-certificate .trusted", "the reference evaluator");
      await says(
        ".sources li",
        `Counter.tla differs from your file${sha256(safe.files["Counter.tla"]).toString("hex")}`,
      );
      await says(".sources li", "Counter.cfg same as your file");

      await drop({ "forged.cert": forged(bytes, "n < 5", "n < 3") });
      await says("ravel-certificate .headline", /Refused: .*Small/);
      assert.equal(await page.locator("ravel-certificate .trusted").count(), 0);
      await press("Close");
      await pick({ "cut.cert": bytes.subarray(0, -1), "empty.cert": "" });
      await page.locator("ravel-certificate .headline", { hasText: "Unreadable" }).nth(1).waitFor();
      await page.keyboard.press("Escape");
      await says("#spec-editor", "My edit");
      assert.equal(page.url(), address);
    });

    test("verifying can be stopped, and started again", async (t) => {
      // The search works out the constant part once, and the checker in each state.
      const body = `VARIABLE n\nInit == n = 0\nNext == n' = (n + 1) % 20000
Slow == n >= 0 /\\ \\A a \\in 1..400, b \\in 1..400 : a + b > 0`;
      const { press, says, status } = await at(t, link(work("Slow", body, "INIT Init NEXT Next INVARIANT Slow")));
      await press("Certify");
      await press("Verify the certificate");
      await says("ravel-certificate", "Verifying");
      await press("Stop");
      await says("ravel-certificate .headline", /Unknown: .*interrupted/);
      await press("Verify again");
      await says("ravel-certificate", "Verifying");
      await press("Close");
      await status("Holds");
    });
  });
}

test("designs are certified, whether they hold or not", async (t) => {
  const { page, home, press, says, download, drop, status } = await visit(t, "?example=ring");
  await status("Holds");
  await press("Certify");
  const { bytes } = await download("Download the certificate");
  await page.goto(`${home}?example=arbiter`);
  await status("Violated");
  await press("Certify");
  await press("Verify the certificate");
  await says("ravel-certificate .standing", /Accepted: .*starvation.*It proves a violation/s);
  await drop({ "ring.cert": bytes, "ring.aag": hardware("ring.aag") });
  await says("ravel-certificate .headline", "Accepted: No run of ring.aag reaches");
  await says(".sources li", "ring.aag same as your file");
  await press("Close");
  await says('.sources [aria-selected="true"]', "arbiter.btor2");
});

test("a certificate of the native binary is accepted", async (t) => {
  const kept = readFileSync(new URL("../core/api/tests/certificates/kept/ranks.cert", import.meta.url));
  const { drop, says, status } = await visit(t, link(counter));
  await status("Violated");
  await drop({ "kept.cert": kept });
  await says("ravel-certificate .headline", "Accepted");
});

test("where there is no certificate, it says why", async (t) => {
  const body = "T == INSTANCE TLC\nVARIABLE n\nInit == n = 0\nNext == n' = T!RandomElement({0, 1})";
  const { page, home, press, says, write } = await visit(t, link(work("Draw", body, "INIT Init NEXT Next")));
  await press("Certify");
  await says("ravel-certified", /No certificate: .*(random|RandomElement)/);
  await write("---- MODULE Draw ----\nInit ==\n====");
  await press("Certify");
  await says("ravel-certified", "No certificate: an error");
  await page.goto(home + link(endless));
  await says("#spec-editor", "Endless");
  await press("Certify");
  await press("Stop");
  await says("ravel-certified", "No certificate: the check ended before");
});

test("a view that cannot be fetched says so, and the work stays", async (t) => {
  const { page, status, says, drop } = await visit(t, link(counter), { expectProblems: true });
  await status("Violated");
  await page.route("**/elements-*.js", (route) => route.fulfill({ status: 503 }));
  await drop({ "some.cert": "RAVELCRT" });
  await says(".notice", "cannot be loaded");
  await status("Violated");
});
