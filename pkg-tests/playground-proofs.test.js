// Prove, its invariant, and the induction table.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { counter, endless, eventually, link, visit, work } from "./playground.js";

const lesson = (path) => readFileSync(new URL(`../core/tutorial/lessons/induction/${path}`, import.meta.url), "utf8");

/** `Alone` holds, and `Inv` is not inductive. */
const key = { spec: "Key.tla", files: { "Key.tla": lesson("Key.tla"), "Key.cfg": lesson("Key.cfg") } };

const range = (count) => Array.from({ length: count }, (_, at) => at + 1);

/** Thirty actions, of which `Step7` and `Step29` break `Low`, and `Step29` breaks `Calm`. */
const wide = work(
  "Wide",
  `VARIABLES n, loud
Init == n = 0 /\\ loud = FALSE
${range(30)
  .map((at) => `Step${at} == n' = ${[7, 29].includes(at) ? 9 : at % 5} /\\ loud' = ${at === 29 ? "TRUE" : "loud"}`)
  .join("\n")}
Next == ${range(30)
    .map((at) => `Step${at}`)
    .join(" \\/ ")}
TypeOK == n \\in 0..9 /\\ loud \\in BOOLEAN
Low == n < 5
Calm == ~loud
Inv == TypeOK /\\ Low /\\ Calm`,
  "INIT Init NEXT Next INVARIANT TypeOK",
);

/** No solver shows soon that 31 pigeons do not fit into 30 holes. */
const pigeons = work(
  "Pigeons",
  `VARIABLE hole
Init == hole \\in [0..30 -> 1..30]
Next == UNCHANGED hole
Crowded == \\E p, q \\in 0..30 : p # q /\\ hole[p] = hole[q]`,
  "INIT Init NEXT Next INVARIANT Crowded",
);

const withoutQuickChecks = () => {
  if (location.protocol === "http:") localStorage["ravel-preferences"] ??= '{"check_while_typing":false}';
};

const field = (page) => page.getByRole("textbox", { name: "Invariant" });
const saved = (page) =>
  page.evaluate(() => JSON.parse(localStorage[`ravel-work:${new URLSearchParams(location.search).get("saved")}`]));

test("two-phase commit with 12 managers is too large for a check, and is proved", async (t) => {
  const { page, status, press, says } = await visit(t, "?example=TwoPhaseCommit12");
  await status("Unknown");
  await says(".advice", "Prove applies");
  await press("Try to prove it");
  await page.locator("#status", { hasText: /^(Holds|Violated|Error)$/ }).waitFor({ timeout: 600_000 });
  await says("ravel-verdict", /Holds: Agreement, no deadlock.*certificate checked.*Proved only for .*Managers = 12/s);
  assert.doesNotMatch(await page.locator("ravel-verdict .verdict").textContent(), /\d+ (distinct )?states?/);
  await press("Verify the certificate");
  await says("ravel-certificate .headline", /Accepted: .*Agreement/);
});

for (const isolated of [true, false]) {
  test(`a proof's invariant is copied, opened and added, ${isolated ? "with" : "without"} threads`, async (t) => {
    const taken = key.files["Key.tla"].replace("Alone ==", "Same(IndInv) == IndInv\nAlone ==") + "Notes.\n====\n";
    const given = { ...key, files: { ...key.files, "Key.tla": taken } };
    const { page, status, press, says, tab, download, server } = await visit(t, link(given), { isolated });
    await status("Holds");
    assert.ok(!server.requests.some(({ path }) => path.includes("-full")));
    await press("Prove");
    await says("ravel-proof pre .t-operator", /./);
    assert.equal((await download("Download the certificate")).name, "Key.cert");
    const invariant = await page.locator("ravel-proof pre").textContent();
    await press("Copy");
    await says("ravel-proof", "Copied.");
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), invariant);

    await page.locator("ravel-proof summary").click();
    await says("ravel-proof .types tr", /posted.*Set\(.*SUBSET/);

    await press("Open in Induction");
    await says("ravel-induction .headline", "Inductive: it proves Alone");
    assert.equal(await field(page).inputValue(), invariant);

    await tab("Result");
    await press("Add to spec");
    await says(".notice", "Added IndInv2");
    const text = (await saved(page)).work.files["Key.tla"];
    assert.match(text, /\/\\ Alone\n\nIndInv2 ==\n( {4}.*\n)+={20,}\nNotes\.\n====\n$/);
    await tab("Induction");
    await eventually(async () => assert.equal(await field(page).inputValue(), "IndInv2"));
    await press("Run the induction");
    await says("ravel-induction .outcome:not(.stale) .headline", "Inductive:");
  });
}

test("an invariant that names model values is added with constants for them", async (t) => {
  const body = `CONSTANT Nodes
VARIABLES at, moves
Init == at = (CHOOSE node \\in Nodes : TRUE) /\\ moves = 0
Next == at' = at /\\ moves' = IF at = (CHOOSE node \\in Nodes : TRUE) THEN 0 ELSE 1
Still == moves = 0`;
  const ring = work("Ring", body, "INIT Init NEXT Next CONSTANT Nodes = {n1, n2, n3} INVARIANT Still");
  const { page, status, press, says, tab } = await visit(t, link(ring));
  await status("Holds");
  await press("Prove");
  await says("ravel-proof pre", /\bn\d\b/);
  await press("Add to spec");
  await says("#config-editor", /CONSTANTS (n\d) = \1/);
  await tab("Induction");
  await eventually(async () => assert.equal(await field(page).inputValue(), "IndInv"));
  await press("Run the induction");
  await says("ravel-induction .headline", /^Inductive: .*proves Still/);
});

test("a violation plays, and a bound on the steps proves nothing", async (t) => {
  const { page, status, press, says, step } = await visit(t, link(counter), { script: withoutQuickChecks });
  await status("Violated");
  await press("Prove");
  await says("ravel-verdict", /Violated: invariant Small.*engine/s);
  await page.locator("ravel-trace .player").press("Home");
  await page.keyboard.press("ArrowRight");
  await step(1);
  await says("#spec-editor .lit", "Up ==");

  await press("Settings");
  await page.getByLabel("Most steps to search").fill("1");
  await page.keyboard.press("Tab");
  await press("Close");
  await press("Prove");
  await says("ravel-verdict", /Unknown: nothing is violated within 1 step/);
  assert.equal((await saved(page)).work.settings.proofDepth, 1);
  for (const other of ["Check", "Simulate"]) {
    await press(other);
    await says("ravel-verdict", other === "Check" ? /Violated.*distinct/s : /Violated.*random walk/s);
  }
});

test("what cannot be encoded is named and marked, and the advice says so beforehand", async (t) => {
  const drawn = { ...endless, files: { ...endless.files } };
  drawn.files["Endless.tla"] = drawn.files["Endless.tla"]
    .replace("Integers", "Integers, TLC")
    .replace("a + d", "a + RandomElement({d})");
  const { status, press, says, button } = await visit(t, link(drawn));
  await status("Unknown");
  await says(".advice", "Prove does not apply");
  assert.equal(await button("Try to prove it").count(), 0);
  await press("Prove");
  await says("ravel-verdict .headline", /Unknown: RandomElement.*cannot be encoded/);
  await says("#spec-editor .cm-lintRange", "RandomElement");
});

test("a proof and an induction can be stopped", async (t) => {
  const { page, press, says, tab, status } = await visit(t, link(pigeons));
  await says("#spec-editor", "Crowded");
  await press("Prove");
  await status("Proving");
  await says(".running", "Looking for a proof");
  await press("Stop");
  await says("ravel-verdict", /Unknown: .*interrupted/);
  assert.doesNotMatch(await page.locator("ravel-verdict .verdict").textContent(), /states/);

  await tab("Induction");
  await field(page).fill("hole \\in [0..30 -> 1..30] /\\ Crowded");
  await page.keyboard.press("Enter");
  await press("Stop the induction");
  await says("ravel-induction .headline", /Unknown: .*interrupted/);
});

test("a failing cell shows its counterexample, and an edit makes the table stale", async (t) => {
  const { page, status, press, says, tab, write, button } = await visit(t, link(key), { script: withoutQuickChecks });
  await status("Holds");
  await tab("Induction");
  await eventually(async () => assert.equal(await field(page).inputValue(), "Inv"));
  assert.deepEqual(await page.locator("ravel-induction option:enabled").allTextContents(), ["TypeOK", "Alone", "Inv"]);
  await press("Run the induction");
  await says("ravel-induction .headline", "Not inductive");
  assert.deepEqual(await page.getByRole("columnheader").allTextContents(), [
    "Conjunct",
    "Init",
    "Post",
    "Enter",
    "Leave",
  ]);
  assert.equal(await button(/ breaks /).count(), 1);
  await press("Enter breaks Alone");
  await says(".counterexample .state:last-child", /After Enter\(\w+\).*changed: inside/s);
  await says("#spec-editor .lit", "Enter(g) ==");
  await page.locator("#spec-editor .cm-lintRange").first().waitFor();

  await write(lesson("solution/Key.tla"));
  await says("ravel-induction .standing", "Edited since");
  await page.locator("ravel-induction .outcome.stale").waitFor();
  // Lint marks the name `Inv`, since the configuration does not check it.
  const marks = page.locator("#spec-editor :is(.lit, .cm-lintRange)").filter({ hasNotText: /^Inv$/ });
  await eventually(async () => assert.equal(await marks.count(), 0));
  await page.keyboard.press("ControlOrMeta+Enter");
  await says("ravel-induction .outcome:not(.stale) .headline", "Inductive: it proves Alone");
  await tab("Graph");
  await tab("Induction");
  await says("ravel-induction .outcome:not(.stale) .headline", "Inductive:");

  await page.getByLabel("Pick a definition").selectOption("TypeOK");
  await says("ravel-induction .headline", /Too weak: it is inductive, but does not imply Alone/);
  await press("The invariant does not imply Alone");
  assert.equal(await page.locator(".counterexample .state").count(), 1);

  await field(page).fill('Alone /\\ "<img src=x>" # ""');
  await page.keyboard.press("Enter");
  await says("ravel-induction tr.assumed", /posted.*assumed/);
  await says("ravel-induction tr", '"<img src=x>"');
  await field(page).fill("Missing");
  await page.keyboard.press("Enter");
  await says("ravel-induction .diagnostic", "Missing");
});

test("the invariant is saved and shared, and its table follows the typing", async (t) => {
  const { page, says, tab, write } = await visit(t, link({ ...key, invariant: "Inv" }));
  await tab("Induction");
  // What starts by itself has a time limit, which a busy machine can miss.
  const edited = (text, answer) =>
    eventually(async () => {
      await write(`${text}${Math.random()}`);
      await page
        .locator("ravel-induction .outcome:not(.stale) .headline", { hasText: answer })
        .waitFor({ timeout: 5000 });
    });
  await edited(lesson("Key.tla"), "Not inductive");
  await edited(lesson("solution/Key.tla"), /^Inductive/);
  await field(page).fill("TypeOK");
  assert.deepEqual(await saved(page).then(({ version, work }) => [version, work.invariant]), [1, "TypeOK"]);
  await page.reload();
  await says("#spec-editor", "Guests");
  await tab("Induction");
  await eventually(async () => assert.equal(await field(page).inputValue(), "TypeOK"));
});

for (const [colorScheme, width] of [
  ["light", 1280],
  ["dark", 390],
]) {
  test(`thirty actions and a proof are legible and work by keyboard, in ${colorScheme} at ${width} px`, async (t) => {
    const options = { colorScheme, viewport: { width, height: 800 } };
    const { page, press, says, tab, audit, button } = await visit(t, link(wide), options);
    await tab("Induction");
    await field(page).fill("Inv");
    await page.keyboard.press("Enter");
    await says("ravel-induction .headline", /Not inductive: 3 of/);
    assert.deepEqual(await page.getByRole("columnheader").allTextContents(), ["Conjunct", "Step7", "Step29"]);
    await page.getByLabel("Only what is left").uncheck();
    assert.equal(await page.getByRole("columnheader").count(), 32);
    await press("Step7 breaks Low");
    for (const [pressed, name] of [
      ["ArrowRight", "Step29 breaks Low"],
      ["ArrowDown", "Step29 breaks Calm"],
      ["Home", "Step7 breaks Low"],
    ]) {
      await page.keyboard.press(pressed);
      await button(name).and(page.locator(':focus[aria-pressed="true"]')).waitFor();
      await says(".counterexample", `After ${name.split(" ")[0]}`);
    }
    await audit();

    await press("Prove");
    await page.locator("ravel-proof summary").click();
    await says("ravel-proof .types tr", /loud.*BOOLEAN/);
    await audit();
  });
}

test("the lesson on induction is graded without the prover", async (t) => {
  const { says, press, server } = await visit(t, "?lesson=9");
  await says(".grade", "Not yet. Inv is not inductive");
  await press("Show the solution");
  await says(".grade", "Solved.");
  assert.ok(!server.requests.some(({ path }) => path.includes("/proof-")));
});
