// Editing, checking and exploring in the playground, with threads and without.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { counter, endless, eventually, link, module, site, visit, work } from "./playground.js";

const gallery = JSON.parse(readFileSync(join(site, "examples/gallery.json"), "utf8"));
const lesson = (path) => readFileSync(new URL(`../core/tutorial/lessons/${path}`, import.meta.url), "utf8");

const count = async (page) => Number((await page.locator(".running dd").first().textContent()).replaceAll(",", ""));

for (const isolated of [true, false]) {
  describe(isolated ? "isolated" : "not isolated", () => {
    const at = (t, address, options) => visit(t, address, { isolated, ...options });

    test("it opens on an example whose counterexample plays, with spec, configuration and result in view", async (t) => {
      const { page, status, step, says } = await at(t, "", { motion: true });
      await status("Violated");
      assert.equal(await page.evaluate(() => crossOriginIsolated), isolated);
      for (const part of ["#spec-editor", "#config-editor", "ravel-verdict", "ravel-trace"]) {
        const { y, height } = await page.locator(part).boundingBox();
        assert.ok(height > 40 && y + height <= 800, part);
      }
      await page.locator("ravel-trace svg rect").first().waitFor();
      await step(2);
      await says("#spec-editor .lit", "==");
    });

    test("errors show as one types, and a small model is checked again", async (t) => {
      const { page, status, write, says, editor } = await at(t, link(counter));
      await status("Violated");
      await write(counter.files["Counter.tla"].replace("n < 3", "n < Nn"));
      await says(".problems", /Nn.*Counter\.tla:11/s);
      await page.locator("#spec-editor .cm-lint-marker").waitFor();
      await write(counter.files["Counter.tla"].replace("n < 3", "n <= N"));
      await status("Holds");
      await says("ravel-verdict", "5 distinct states");
      await write("INIT Init NEXT Next CONSTANT N = 4 INVARIANT Smal", "config");
      await page.locator(".problem").click();
      await eventually(async () => assert.ok(await editor("config").evaluate((it) => it.matches(":focus"))));
    });

    test("hover, definitions and completion know the spec and the built-in modules", async (t) => {
      const body = "L == INSTANCE Lib\nVARIABLE n\nInit == n = L!Start\nNext == n' = Len(<<n>>)";
      const opened = work("Root", body, "INIT Init NEXT Next", {
        "Lib.tla": module("Lib", "\\* Where it begins.\nStart == 1"),
      });
      opened.files["Root.tla"] = opened.files["Root.tla"].replace("Integers", "Sequences");
      const { page, status, says, editor, tab } = await at(t, link(opened));
      const point = async (word) => {
        const { x, y } = await editor().evaluate((content, word) => {
          const texts = document.createTreeWalker(content, NodeFilter.SHOW_TEXT);
          while (!texts.nextNode().data.includes(word));
          const range = new Range();
          range.setStart(texts.currentNode, texts.currentNode.data.indexOf(word) + 1);
          return range.getBoundingClientRect().toJSON();
        }, word);
        return [x + 2, y + 6];
      };
      await status("Holds");
      await page.mouse.move(...(await point("Start")));
      await says(".cm-tooltip", "Where it begins.");
      await page.mouse.click(...(await point("Start")));
      await page.keyboard.press("F12");
      await says('.sources [aria-selected="true"]', "Lib.tla");
      await tab("Root.tla");
      await page.mouse.click(...(await point("Len")));
      await page.keyboard.press("F12");
      await says('.sources [aria-selected="true"]', "Sequences");
      await tab("Root.tla");
      await page.locator("#spec-editor .cm-line", { hasText: "Next ==" }).click();
      await page.keyboard.press("End");
      await page.keyboard.type("\nMore == Appe");
      await says(".cm-tooltip-autocomplete", "Append");
    });

    // Limit: A check, graph or step that starts by itself in the playground
    test("a long check shows its progress, leaves the editor working, and stops", async (t) => {
      const { page, status, says, press, write } = await at(t, link(endless));
      await status("Unknown");
      await press("Run it in full");
      const threads = isolated ? await page.evaluate(() => Math.min(navigator.hardwareConcurrency, 16)) : 1;
      await says(".running h2", `on ${threads} thread`);
      const first = await eventually(async () => (await count(page)) || assert.fail("no counts"));
      await eventually(async () => assert.ok((await count(page)) > first));
      assert.match(await page.locator(".plot path.found").getAttribute("d"), /L.*L/);
      await write(module("Endless", "Broken == missing"));
      await says(".problems", "missing");
      await press("Stop");
      await says("ravel-verdict", /interrupted.*\d distinct states/s);
    });

    test("a simulation finds a violation, and obeys its settings", async (t) => {
      const { page, status, says, press, write } = await at(t, link(counter));
      await status("Violated");
      await press("Simulate");
      await says("ravel-verdict", /Small.*random walk/s);
      await write("INIT Init NEXT Next CONSTANT N = 2 INVARIANT Small", "config");
      await press("Settings");
      await page.getByLabel("Number of walks").fill("7");
      await page.keyboard.press("Tab");
      await press("Close");
      await press("Simulate");
      await says("ravel-verdict", /Unknown.*7 random walks/s);
    });

    test("a crash is reported, and the next check works with nothing lost", async (t) => {
      const fault = `{
        const load = Atomics.load, channel = new BroadcastChannel("fault");
        let armed = false;
        channel.onmessage = () => (armed = true);
        Atomics.load = (...operands) => { if (armed) throw new WebAssembly.RuntimeError("unreachable"); return load(...operands); };
      }\n`;
      const routes = { "/play/ravel/browser-worker.js": fault + readFileSync(join(site, "ravel/browser-worker.js")) };
      const { page, status, says, press, editor } = await at(t, link(counter), { routes });
      await status("Violated");
      await press("Settings");
      await page.getByLabel("Threads").fill("1");
      await page.keyboard.press("Tab");
      await press("Close");
      await page.evaluate(() => new BroadcastChannel("fault").postMessage("now"));
      await press("Check");
      await says("ravel-verdict", "no more memory");
      await press("Check");
      await status("Violated");
      assert.match(await editor().innerText(), /It stays below three/);
    });

    test("a trace steps by keyboard, lights up its line, takes watches and is exported", async (t) => {
      const { page, status, says, step, download } = await at(t, link(counter));
      await status("Violated");
      await page.locator("ravel-trace").getByRole("slider").focus();
      await page.keyboard.press("ArrowRight");
      await step(1);
      await says("#spec-editor .lit", "Up ==");
      await page.getByLabel("Watch an expression").fill("n * 111");
      await page.keyboard.press("Enter");
      await says("ravel-trace", "222");
      const { name, text } = await download("Export as ITF");
      assert.equal(name, "Counter.itf.json");
      assert.deepEqual(JSON.parse(text).states.at(-1).n, { "#bigint": "3" });
      await page.waitForURL(/\?saved=/);
      await page.reload();
      await says("ravel-trace", "n * 111");
    });

    test("the explorer steps, explains, goes back, evaluates, and is shared", async (t) => {
      const { page, status, says, press, tab, step, write } = await at(t, link(counter));
      await status("Violated");
      await tab("Explore");
      await press(/Init\s*n = 1/);
      await says(".choice.off", /Reset.*blocked by\s*n = N/s);
      await press(/Up\s*n' = 2/);
      await press(/Up\s*n' = 3/);
      await says(".remark", "Small is violated here");
      await press("Back");
      await step(1);
      for (const [expression, answer] of [
        ["<<n * N, Small>>", "<<8, TRUE>>"],
        ["n + nope", /nope/],
      ]) {
        await page.getByLabel("Evaluate an expression").fill(expression);
        await page.keyboard.press("Enter");
        await says(".answers pre", answer);
      }
      await press("Share");
      await press("Copy link");
      await says("dialog", "Copied");
      const shared = await at(t, new URL(await page.evaluate(() => navigator.clipboard.readText())).hash);
      await shared.step(1);
      await shared.button(/Up\s*n' = 3/).waitFor();
      await press("Close");
      await write(counter.files["Counter.tla"].replace("n + 1", "n + 2"));
      await says(".remark", "does not allow step 2");
    });

    test("the graph marks the counterexample, and leads to the explorer", async (t) => {
      const { page, status, says, press, tab, step, write } = await at(t, link(counter));
      await status("Violated");
      await tab("Graph");
      await eventually(async () => assert.equal(await page.locator("ravel-graph .state").count(), 5));
      assert.equal(await page.locator("ravel-graph .state.marked").count(), 3);
      await page.locator("ravel-graph .state").last().click();
      await press("Explore from here");
      await step(3);
      await tab("Graph");
      await write("INIT Init NEXT Next CONSTANT N = 900", "config");
      await says(".placeholder", "over 500 states");
    });

    test("coverage shows in the margin", async (t) => {
      const { page, status, press } = await at(t, link(counter));
      await status("Violated");
      await press("Coverage");
      await page.locator("#spec-editor .never").first().waitFor();
      await press("Coverage");
      await page.locator("#spec-editor .never").first().waitFor({ state: "detached" });
    });

    test("PlusCal is checked as it stands, and translated live", async (t) => {
      const algorithm = (sum) => `(* --algorithm Add\nvariable x = 0;\nbegin Step: x := ${sum};\nend algorithm *)`;
      const { status, says, tab, write, press } = await at(
        t,
        link(work("Add", algorithm("x + 1"), "SPECIFICATION Spec")),
      );
      await status("Holds");
      await tab("Translation");
      await says(".output .cm-content", "x' = x + 1");
      await write(module("Add", algorithm("x + 77")));
      await says(".output .cm-content", "x' = x + 77");
      await press("Put it in the file");
      await says("#spec-editor", "BEGIN TRANSLATION");
    });

    test("a spec without a configuration gets one from a form", async (t) => {
      const bare = { spec: counter.spec, files: { [counter.spec]: counter.files[counter.spec] } };
      const { page, status, says, press, write } = await at(t, link(bare));
      await says(".placeholder", "needs a configuration");
      await page.locator(".proposal").getByLabel("N").fill("2");
      await write(counter.files[counter.spec].replace("Small ==", "TypeOK == n \\in Int\nSmall =="));
      await says(".proposal", "TypeOK");
      await press("Use this configuration");
      await status("Holds");
      await says("#config-editor", /N = 2.*Small/s);
    });

    test("a lesson grades its exercise, and remembers", async (t) => {
      const { page, says, press, write, button } = await at(t, link(counter));
      await press("Tutorial");
      await says(".grade", "Not yet.");
      await write(lesson("steps/solution/Light.tla"));
      await says(".grade", "Solved.");
      await press("Next lesson");
      await says(".grade", "Not yet.");
      await page.reload();
      await button(/^Lesson 1.*solved/).waitFor();
      await press("Show the solution");
      await says(".grade", "Solved.");
    });
  });
}

test("every example of the gallery gives its verdict, and draws its picture", async (t) => {
  const { page, status, press, says } = await visit(t, link(counter));
  assert.ok(gallery.length >= 12 && gallery.filter((example) => example.animated).length >= 5);
  // Proofs and ledgers have tests of their own.
  const isChecked = ({ prove, files }) => !prove && !files[0].endsWith(".jsonl");
  for (const { title, files, verdict, animated } of gallery.filter(isChecked)) {
    await press("Examples");
    await page.locator(".card", { has: page.getByText(title, { exact: true }) }).click();
    await says('.sources [aria-selected="true"]', files[0].split("/").at(-1));
    await status(verdict === "holds" ? "Holds" : "Violated");
    if (animated && verdict === "violated")
      await page.locator("ravel-trace svg[role=img] :is(rect, circle, path):visible").first().waitFor();
  }
});

// Limit: Constants that the form for a configuration asks for
test("a spec with thousands of constants gets a short form", async (t) => {
  const names = Array.from({ length: 3000 }, (_, at) => `c${at}`);
  const { page, says } = await visit(t, link(work("Many", `CONSTANTS ${names.join(",\n")}`)));
  await says(".proposal", "c49");
  assert.equal(await page.locator(".proposal input").count(), 50);
});

test("each violation that is found can be played", async (t) => {
  const both = work(
    "Both",
    "VARIABLE n\nInit == n = 0\nNext == n' = (n + 1) % 9\nA == n < 2\nB == n < 5",
    "INIT Init NEXT Next INVARIANTS A B",
  );
  const { page, press } = await visit(t, link({ ...both, settings: { keepGoing: true } }));
  await press("B");
  await eventually(async () =>
    assert.equal(await page.locator("ravel-trace").evaluate((it) => it.trace.states.length), 6),
  );
});
