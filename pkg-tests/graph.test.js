// <ravel-graph>, from the built site, on graphs that the engine makes.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { open, serve } from "./chromium.js";
import { eventually } from "./playground.js";

const root = fileURLToPath(new URL("../dist", import.meta.url));
const routes = {
  "/graph.html": '<!doctype html><html lang="en"><title>Graph</title><link rel="stylesheet" href="graph.css"><main>',
  "/graph.css": ":root { color-scheme: light dark } body { margin: 0 } ravel-graph { height: 100vh }",
  "/axe.js": readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js")),
};
const server = await serve({ root, policy: true, routes });
after(server.close);

const project = (body, config = "") => ({
  spec: "M.tla",
  files: { "M.tla": `---- MODULE M ----\nEXTENDS Integers\n${body}\n====`, "M.cfg": `INIT Init NEXT Next ${config}` },
});

/** Counts round from 0 to 3. Two actions take the same steps, and one changes nothing. */
const RING = `VARIABLE x
Init == x = 0
Up(by) == x' = (x + by) % 4
Tick == x < 2 /\\ x' = x + 1
Rest == x = 3 /\\ x' = x
Next == Up(1) \\/ Tick \\/ Rest
Small == x < 2
Twice == [double |-> 2 * x]
Settles == <>[](x = 0)
Fair == Init /\\ [][Next]_x /\\ WF_x(Next)`;

const grid = (side) =>
  project(`VARIABLES x, y
Init == x = 0 /\\ y = 0
Right == x < ${side - 1} /\\ x' = x + 1 /\\ y' = y
Down == y < ${side - 1} /\\ y' = y + 1 /\\ x' = x
Next == Right \\/ Down`);

/** Shows a project's graph and counterexample. The properties are set before the element is defined. */
async function show(t, shown, options) {
  const { page, close } = await open(`${server.origin}/graph.html`, {
    viewport: { width: 600, height: 750 },
    ...options,
  });
  t.after(() => close());
  await page.evaluate(async (shown) => {
    const { Ravel, loadGraph } = await import("./bridge.js");
    const ravel = (window.ravel = new Ravel());
    const element = (window.element = document.createElement("ravel-graph"));
    element.graph = await ravel.graph(shown);
    if (!element.graph.states) throw new Error(JSON.stringify(element.graph));
    const { trace, violation } = await ravel.check(shown);
    element.trace = violation?.kind === "deadlock" ? null : trace;
    element.addEventListener("ravel-explore", ({ detail }) => (window.path = detail.path));
    document.querySelector("main").append(element);
    await loadGraph();
  }, shown);
  await settled(page);
  return page;
}

const settled = (page) => page.locator(".notice:not(.busy)").waitFor({ state: "attached" });
const state = (page, text) => page.getByRole("button", { name: new RegExp(`^State .*: ${text}$`) });
const texts = (page, selector) => page.locator(selector).allTextContents();
const boxes = (page, selector) =>
  page.locator(selector).evaluateAll((all) => all.map((one) => one.getBoundingClientRect().toJSON()));
const inView = ({ left, top, right, bottom }, [view]) =>
  left >= view.left && right <= view.right && top >= view.top && bottom <= view.bottom;
const focused = (page) => page.locator(".state:focus title").textContent();

test("it draws each state once, merges parallel steps, and marks the counterexample", async (t) => {
  const page = await show(t, project(RING, "INVARIANT Small"));
  assert.deepEqual(await texts(page, ".state text"), ["x = 0", "x = 1", "x = 2", "x = 3"]);
  assert.deepEqual(await texts(page, ".state.initial text"), ["x = 0"]);
  assert.deepEqual((await texts(page, ".label")).sort(), ["Rest", "Up(1)", "Up(1)", "Up(1) +1", "Up(1) +1"]);
  assert.deepEqual(await texts(page, ".state.marked text"), ["x = 0", "x = 1", "x = 2"]);
  assert.deepEqual(await texts(page, ".state.end text"), ["x = 2"]);
  assert.equal(await page.locator(".link.marked").count(), 2);
  const view = await boxes(page, ".viewport");
  for (const box of await boxes(page, ".state, .label")) assert.ok(inView(box, view));
  await page.evaluate(() => (window.element.trace = null));
  assert.equal(await page.locator(".marked").count(), 0);
});

test("it finds a counterexample under an ALIAS, and the step that closes a lasso", async (t) => {
  const aliased = await show(t, project(RING, "INVARIANT Small ALIAS Twice"));
  assert.deepEqual(await texts(aliased, ".state.marked text"), ["x = 0", "x = 1", "x = 2"]);
  const lasso = project(RING);
  lasso.files["M.cfg"] = "SPECIFICATION Fair PROPERTY Settles";
  const page = await show(t, lasso);
  assert.equal(await page.locator(".state.end").count(), 4);
  assert.equal(await page.locator(".link.marked").count(), 4);
});

test("a click inspects a state, its steps can be followed, and exploring gives a path that the engine takes", async (t) => {
  const shown = project(RING);
  const page = await show(t, shown);
  await state(page, "x = 1").click();
  assert.deepEqual(await texts(page, "dt, dd"), ["x", "1"]);
  assert.deepEqual(await texts(page, "[aria-label='Steps in'] li"), ["Tick, Up(1) from state 1"]);
  await page.getByRole("button", { name: "to state 3" }).click();
  assert.deepEqual(await texts(page, "h2, dd"), ["State 3", "2"]);

  // An equal copy changes nothing.
  await page.evaluate(() => (window.element.graph = structuredClone(window.element.graph)));
  await page.getByRole("button", { name: "Explore from here" }).click();
  const { trace } = await page.evaluate((shown) => window.ravel.position({ ...shown, path: window.path }), shown);
  assert.deepEqual(
    trace.states.map((it) => it["#meta"].text[0]),
    ["0", "1", "2"],
  );
});

test("it works by keyboard, and has labels", async (t) => {
  const page = await show(t, grid(3), { viewport: { width: 390, height: 700 } });
  await page.getByRole("application", { name: "State graph" }).focus();
  await page.keyboard.press("Tab");
  assert.equal(await focused(page), "State 1, initial:\nx = 0\ny = 0");
  await page.keyboard.press("ArrowDown");
  const second = [await focused(page)];
  for (const key of ["ArrowLeft", "ArrowRight"]) {
    await page.keyboard.press(key);
    second.push(await focused(page));
  }
  assert.deepEqual([...new Set(second)].sort(), ["State 2:\nx = 1\ny = 0", "State 3:\nx = 0\ny = 1"]);
  await page.keyboard.press("Enter");
  assert.equal(await page.locator("h2:focus").textContent(), second[2].split(":")[0]);
  await page.addScriptTag({ url: "axe.js" });
  const { violations } = await page.evaluate(() => window.axe.run(window.element, { preload: false }));
  assert.deepEqual(violations, []);
  await page.keyboard.press("Escape");
  assert.equal(await page.locator(".inspector").isVisible(), false);
  assert.equal(await focused(page), second[2]);
});

test("it pans and zooms by drag, wheel, pinch, buttons and keys", async (t) => {
  const page = await show(t, grid(3), { context: { hasTouch: true } });
  const place = async () => (await boxes(page, ".initial .box"))[0];
  const start = await place();
  const fit = async () => {
    await page.getByRole("button", { name: "Fit to view" }).click();
    assert.deepEqual(await place(), start);
  };

  await page.mouse.move(start.x + 10, start.y + 10);
  await page.mouse.down();
  await page.mouse.move(start.x + 60, start.y + 40);
  await page.mouse.up();
  const dragged = await place();
  assert.deepEqual([dragged.x - start.x, dragged.y - start.y].map(Math.round), [50, 30]);
  assert.equal(await page.locator(".inspector").isVisible(), false);
  await fit();

  const session = await page.context().newCDPSession(page);
  const touch = (type, ...xs) =>
    session.send("Input.dispatchTouchEvent", { type, touchPoints: xs.map((x) => ({ x, y: 300 })) });
  const ways = [
    () => page.getByRole("button", { name: "Zoom in" }).click(),
    () => page.locator(".canvas").press("+"),
    () =>
      touch("touchStart", 250, 350)
        .then(() => touch("touchMove", 200, 400))
        .then(() => touch("touchEnd")),
    // The wheel comes last: its gesture ends on a timer, which would also end a pinch that has just begun.
    () => page.mouse.move(300, 300).then(() => page.mouse.wheel(0, -200)),
  ];
  for (const zoomIn of ways) {
    await zoomIn();
    await eventually(async () => assert.ok((await place()).width > start.width * 1.2, String(zoomIn)));
    await fit();
  }
  await page.locator(".canvas").press("ArrowRight");
  assert.ok((await place()).x < start.x);
});

// Limit: States of a state graph
test("a large graph starts legibly at its initial state, no states overlap, and a larger one is refused", async (t) => {
  const page = await show(t, grid(22));
  const [view, [initial]] = [await boxes(page, ".viewport"), await boxes(page, ".initial .box")];
  assert.ok(inView(initial, view) && initial.height > 25);
  await page.getByRole("button", { name: "Fit to view" }).click();
  const all = await boxes(page, ".box");
  assert.equal(all.length, 484);
  for (const [index, a] of all.entries()) {
    assert.ok(inView(a, view));
    assert.ok(
      !all.slice(0, index).some((b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom),
    );
  }
  await page.evaluate(async (shown) => (window.element.graph = await window.ravel.graph(shown)), grid(23));
  await page.getByText("With 529 states and 1,012 steps, this graph is too big to draw well").waitFor();
  assert.equal(await page.locator(".state").count(), 0);
});

test("a graph with many long steps back has all of them drawn", async (t) => {
  const page = await show(t, project("VARIABLE x\nInit == x = 0\nNext == x' \\in {0, x \\div 2, (x + 1) % 120}"));
  assert.equal(await page.locator(".state").count(), 120);
  assert.equal(await page.locator(".link").count(), 2 + 2 + 117 * 3 + 2);
  assert.equal(await page.locator("path[d*=NaN]").count(), 0);
});

test("a state shows the entries that vary, and the part of a long value that changed", async (t) => {
  const page = await show(
    t,
    project(`VARIABLES car, log
Init == car = [red |-> "a, b]", blue |-> {1}, grey |-> 0] /\\ log = (10..29) \\cup {88}
Next == car' = [car EXCEPT !.red = "on bridge", !.blue = {1, 2}] /\\ log' = (10..29) \\cup {99}`),
  );
  const lines = await texts(page, ".state text");
  assert.deepEqual(lines.slice(0, 2), ['car.red = "a, b]"', "car.blue = {1}"]);
  assert.deepEqual(lines.slice(3, 5), ["car.red = on bridge", "car.blue = {1,2}"]);
  assert.match(lines[5], /^log = ….*,29,99}$/);
});

test("a spec's text stays text, and is whole in the inspector", async (t) => {
  const markup = '"<img src=x onerror=alert(1)></text><script>alert(2)</script>"';
  const page = await show(t, project(`VARIABLE x\nInit == x = ${markup}\nSet(v) == x' = v\nNext == Set(${markup})`));
  await page.locator(".state").click();
  assert.deepEqual(await texts(page, "dd"), [markup]);
  assert.equal(await page.locator("ravel-graph :is(img, script)").count(), 0);
});

// Limit: Laying out a graph
test("a layout that does not end is given up, and a worker that does not load is reported", async (t) => {
  const page = await show(t, project(RING), { expectProblems: true });
  t.after(() => delete routes["/ravel/layout-worker.js"]);
  const change = () =>
    page.evaluate(() => (window.element.graph = { ...window.element.graph, vars: [String(Math.random())] }));
  routes["/ravel/layout-worker.js"] = "// It never answers.";
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(60_000);
  await page.evaluate(() => {
    const { terminate } = Worker.prototype;
    window.givenUp = 0;
    Worker.prototype.terminate = function () {
      window.givenUp++;
      terminate.call(this);
    };
  });
  await change();
  // The second try is with a tree alone.
  for (const tries of [0, 1]) {
    await page.clock.runFor(7999);
    assert.equal(await page.evaluate(() => window.givenUp), tries);
    await page.clock.runFor(1);
    assert.equal(await page.evaluate(() => window.givenUp), tries + 1);
  }
  await page.clock.resume();
  await page.getByText("Laying out 4 states and 7 steps took too long").waitFor();
  routes["/ravel/layout-worker.js"] = { status: 404 };
  await change();
  await page.getByText("The graph could not be laid out").waitFor();
});
