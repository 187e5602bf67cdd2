// Explanations, lint, fixes and types: in the package, in the native command, and in the playground.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { counter, eventually, link, visit, work } from "./playground.js";
import { example, native, project, root } from "./support.js";

writeFileSync(join(project, "entry.js"), 'export * from "ravel-check";');
const { Ravel, check, explain, lint } = await import(pathToFileURL(join(project, "entry.js")));

const careless = work(
  "Careless",
  "VARIABLE n\nSpare == 1\nInit == n = 0\nNext == n' = (n + 1) % 3\nSmall == n < 3",
  "INIT Init NEXT Next INVARIANT Small",
);
const mistyped = (from, to, file = "Careless.tla") => ({
  ...careless,
  files: { ...careless.files, [file]: careless.files[file].replace(from, to) },
});

for (const name of ["Lease", "Transfers", "Elevator"]) {
  test(`the package explains ${name} as the native command does, from a report or a trace`, async () => {
    const options = example(name);
    const report = await check(options);
    const explanation = await explain(report, options);
    const words = ["explain", options.spec, "--output", "json"];
    const { status, stdout } = spawnSync(native, words, { cwd: join(root, "examples"), encoding: "utf8" });
    assert.deepEqual([status, JSON.parse(stdout)], [1, { verdict: null, reason: null, ...explanation }]);
    assert.ok(explanation.causes.length > 0 && explanation.violation.kind === report.violation.kind);
    assert.deepEqual(await explain(report.trace, options), explanation);
  });
}

test("explain says what is wrong with its input, and gives up when it is told to", async () => {
  const report = await check(counter);
  const skipping = { ...report.trace, states: [report.trace.states[0], report.trace.states.at(-1)] };
  assert.equal((await explain(skipping, counter)).outcome, "not-a-behaviour");
  assert.equal((await explain({}, counter)).diagnostics[0].code, "invalid-trace");
  assert.equal((await explain(report, { ...counter, signal: AbortSignal.abort() })).outcome, "unknown");
  await assert.rejects(explain("trace.json", counter), TypeError);
  await assert.rejects(explain(report, {}), /"spec" must be/);
});

test("lint, fixes and typeAt", async (t) => {
  const ravel = new Ravel();
  t.after(() => ravel.close());
  assert.match((await lint(careless))[0].message, /Spare/);
  const [{ code, edits }] = await ravel.fixes(mistyped("Spare ==", "Spare ="));
  assert.deepEqual([code, edits[0].location.line], ["single-equals", 4]);
  assert.equal(await ravel.typeAt({ ...careless, cursor: { file: "Careless.tla", line: 3, column: 10 } }), "Int");
});

test("the playground explains a trace, and its places and states lead there", async (t) => {
  const { page, says, step, status, write, audit, server } = await visit(t, link(counter));
  const explanation = page.locator("ravel-explanation");
  await explanation.getByText("Explain why").waitFor();
  await page.waitForLoadState("networkidle");
  assert.ok(!server.requests.some(({ path }) => path.includes("-full")));
  await explanation.getByText("Explain why").click();
  await says("ravel-explanation", /Invariant Small is false in state 3.*n < 3 is false.*n = 3.*from 2 to 3 by Up/s);
  await explanation.getByRole("button", { name: "Show state 3" }).first().click();
  await step(2);
  await explanation.getByRole("button", { name: "line 11" }).click();
  await says("#spec-editor .cm-activeLine", "Small == n < 3");
  await audit();
  await write(counter.files["Counter.tla"].replace("n < 3", "n <= N"));
  await status("Holds");
  assert.equal(await explanation.locator("details").count(), 0);
});

test("a spec's text stays text in an explanation", async (t) => {
  const markup = "<img src=x onerror=alert(1)>";
  const body = `VARIABLE s\nInit == s = "${markup}"\nNext == s' = s\nPlain == s = ""`;
  const { page, says } = await visit(t, link(work("Markup", body, "INIT Init NEXT Next INVARIANT Plain")));
  await page.getByText("Explain why").click();
  await says("ravel-explanation .value", markup);
  assert.equal(await page.locator("ravel-explanation img").count(), 0);
});

test("the editor has lint warnings and types", async (t) => {
  const { page, says, write } = await visit(t, link(careless));
  await page.locator("#spec-editor .cm-line", { hasText: "VARIABLE" }).click();
  await says("#spec-editor .cm-lintRange-warning", "Spare");
  await page.keyboard.press("End");
  await page.keyboard.press("ControlOrMeta+i");
  await says("#spec-editor .card .type", "Int");
  await write(mistyped("Spare == 1\n", "").files["Careless.tla"]);
  await eventually(async () => assert.equal(await page.locator(".cm-lintRange-warning").count(), 0));
});

test("a quick fix mends a spec by a click, and a configuration by a key", async (t) => {
  const { page, status, editor, write } = await visit(t, link(mistyped("Spare ==", "Spare =")));
  await status("Errors");
  await eventually(async () => {
    // On a busy machine, a click may take effect and still time out.
    if ((await editor().textContent()).includes("Spare == 1")) return;
    await page.mouse.move(0, 0);
    await page.locator("#spec-editor .cm-lint-marker-error").hover({ timeout: 1000 });
    await page.locator("#spec-editor .cm-diagnosticAction").first().click({ timeout: 1000 });
  });
  await status("Holds");
  assert.match(await editor().textContent(), /Spare == 1/);
  await write("INIT Init NEXT Next INVARIANT Smal", "config");
  await status("Errors");
  await eventually(async () => {
    await page.keyboard.press("ControlOrMeta+.");
    assert.match(await editor("config").textContent(), /Small$/);
  });
  await status("Holds");
});
