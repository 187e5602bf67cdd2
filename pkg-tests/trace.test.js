// <ravel-trace> and <ravel-verdict>, on reports that the engine makes, under a strict content security policy.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { after, afterEach, test } from "node:test";
import { fileURLToPath } from "node:url";
import { open, serve } from "./chromium.js";

const routes = {
  "/page.html": `<!doctype html><html lang="en"><title>Trace</title><link rel="stylesheet" href="page.css">
    <main></main><script type="module" src="page.js"></script>`,
  "/page.css": `:root { color-scheme: light dark } body { margin: 0; background: light-dark(#fff, #14161c) }
    ravel-trace { height: 600px }`,
  "/page.js": `import { Ravel } from "./browser.js"; import "./ui.js";
    Object.assign(window, { ravel: new Ravel(), events: [] });
    for (const type of ["ravel-step", "ravel-watches", "ravel-open"]) {
      addEventListener(type, ({ detail }) => events.push({ type, ...detail }));
    }`,
  "/axe.js": readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js")),
};
const server = await serve({ root: fileURLToPath(new URL("../wasm/npm/dist", import.meta.url)), policy: true, routes });
after(server.close);

const { page, problems } = await open(`${server.origin}/page.html`, { viewport: { width: 600, height: 800 } });
page.setDefaultTimeout(20_000);
afterEach(() => assert.deepEqual(problems.splice(0), []));

const project = (body, config) => ({
  spec: "M.tla",
  files: { "M.tla": `---- MODULE M ----\nEXTENDS Integers, Sequences, TLC, SVG\n${body}\n====`, "M.cfg": config },
});

/** Counts up until `x` is `last`. */
const counter = (last, more = "", config = "") =>
  project(
    `VARIABLE x\nInit == x = 0\nUp(p) == x % 2 = p /\\ x' = x + 1\nNext == \\E p \\in 0..1 : Up(p)
Small == x < ${last}\n${more}`,
    `INIT Init NEXT Next INVARIANT Small ${config}`,
  );

const SHOP = project(
  `CONSTANTS ann, bob
VARIABLES who, seen, queue
Init == who = (ann :> [phase |-> "idle", n |-> 0] @@ bob :> [phase |-> "idle", n |-> 0]) /\\ seen = {0} /\\ queue = <<7, 8, 9>>
Go(p) == /\\ who[p].phase = "idle"
         /\\ who' = [who EXCEPT ![p].phase = "a, b :> }"]
         /\\ seen' = {p}
         /\\ queue' = Tail(queue)
Next == \\E p \\in {ann, bob} : Go(p)
Busy == Len(queue) > 1`,
  "INIT Init NEXT Next INVARIANT Busy CONSTANTS ann = ann bob = bob",
);

const ring = (fairness) =>
  project(
    `VARIABLE x\nInit == x = 0\nUp == x < 3 /\\ x' = x + 1\nBack == x = 3 /\\ x' = 1\nNext == Up \\/ Back
Spec == Init /\\ [][Next]_x ${fairness}\nEnds == <>(x = 9)`,
    "SPECIFICATION Spec PROPERTY Ends",
  );

/** Checks a project, and shows the report in new elements. */
function show(project, properties = {}, { call = "check", ...options } = {}) {
  return page.evaluate(
    async ([project, properties, call, options]) => {
      const { ravel, events } = window;
      const report = await ravel[call]({ ...project, workers: 1, ...options });
      const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
      events.length = 0;
      window.player = make("ravel-trace", { ravel, project, trace: report.trace, violated: true, ...properties });
      document.querySelector("main").replaceChildren(make("ravel-verdict", { report }), window.player);
      return report;
    },
    [project, properties, call, options],
  );
}

const at = (selector) => page.locator(selector);
const button = (name) => page.getByRole("button", { name, exact: true });
const texts = (selector) => at(selector).allTextContents();
const index = () => page.evaluate(() => window.player.index);
const set = (properties) => page.evaluate((properties) => void Object.assign(window.player, properties), properties);
const events = (type) => page.evaluate((type) => window.events.filter((event) => event.type === type), type);
const verdict = () => at("ravel-verdict .verdict").innerText();
const drawn = (selector) => at(`.canvas > svg > g:first-child ${selector}`);

async function watch(expression) {
  await page.getByLabel("Watch an expression").fill(expression);
  await page.keyboard.press("Enter");
}

test("the verdict names what failed, and its place opens", async () => {
  await show(counter(2));
  assert.match(await verdict(), /^Violated: invariant Small is false in state 3\s+3 distinct states · 3 generated/);
  await at(".snippet").click();
  const [{ location, library }] = await events("ravel-open");
  assert.deepEqual([location.file, location.line, library], ["M.tla", 7, null]);
});

test("the verdict says what narrows a pass, and why there is none", async () => {
  const bounded = counter(9, "CONSTANT N\nFew == x < N", "CONSTRAINT Few CONSTANT N = 3");
  await show(bounded);
  assert.match(await verdict(), /^Holds: Small, no deadlock\s+Constraints cut off 1 state\..*For N = 3/s);
  assert.equal(await at(".transport").isVisible(), false);
  await show(counter(999), {}, { maxStates: 5 });
  assert.match(await verdict(), /^Unknown: .*5/);
  await show(counter(999), {}, { call: "simulate", walks: 3, depth: 4 });
  assert.match(await verdict(), /^Unknown: 3 random walks found no violation.*3 random walks · \d+ states generated/s);
  await show(counter(2, "Broken == y"));
  assert.match(await verdict(), /^Error: no verdict, because of 1 error.*y is not defined.*Broken ==.*M\.tla:8/s);
  assert.deepEqual(await texts(".snippet mark"), ["y"]);
});

test("a deadlock lists each false guard once", async () => {
  const body = "VARIABLE x\nInit == x = 0\nTake(p) == x > p /\\ x' = x\nNext == \\E p \\in 1..3 : Take(p)";
  await show(project(body, "INIT Init NEXT Next"));
  assert.deepEqual(await texts(".guard > p"), ["Take(1) is blocked here (like 2 others)"]);
  assert.deepEqual(await texts(".guard mark"), ["x > p"]);
});

test("buttons, keys, the scrubber and the list all step, and say where they are", async () => {
  await show(counter(5));
  await button("Next state").click();
  assert.equal(await at("ravel-trace [role=status]").textContent(), "State 2 of 6. Up(0). x = 1");
  for (const [key, expected] of Object.entries({ ArrowRight: 2, End: 5, ArrowLeft: 4, Home: 0, ArrowDown: 1 })) {
    await page.keyboard.press(key);
    assert.equal(await index(), expected, key);
  }
  await page.getByRole("slider").fill("4");
  await at(".step").nth(2).click();
  const steps = await events("ravel-step");
  assert.equal(steps.map((step) => step.index).join(), "0,1,2,5,4,0,1,3,2");
  const { line, column, end_column, source } = steps.at(-1).location;
  assert.deepEqual([line, column, end_column], [5, 1, source.length + 1]);

  await page.getByLabel("Speed").selectOption("16");
  await page.getByRole("listbox").press(" ");
  await page.waitForFunction(() => window.player.index === 5);
  await button("Play").waitFor();
});

test("properties come in any order, and an equal trace changes nothing", async () => {
  const { trace } = await show(counter(5));
  await set({ index: 3 });
  await set({ trace });
  assert.equal(await index(), 3);
  const shorter = (length) => ({ ...trace, states: trace.states.slice(0, length) });
  await set({ index: 1, trace: shorter(5) });
  assert.equal(await index(), 1);
  await set({ trace: shorter(4), follow: true });
  assert.equal(await index(), 3);
  await set({ trace: shorter(3), follow: null, watches: null });
  assert.equal(await index(), 0);

  const upgraded = await page.evaluate((trace) => {
    const early = document.implementation.createHTMLDocument().createElement("ravel-trace");
    document.querySelector("main").replaceChildren(Object.assign(early, { index: 2, trace }));
    return Object.hasOwn(early, "trace") ? "hidden" : early.index;
  }, trace);
  assert.equal(upgraded, 2);
  assert.deepEqual(await texts(".position"), ["3 / 6"]);
});

test("a change is marked down to the element, and a fold lasts", async () => {
  await show(SHOP, { index: 1 });
  assert.equal((await texts(".detail"))[1], 'who[ann].phase = "a, b :> }", seen + ann, seen − 0, queue − 7');
  assert.deepEqual(await texts(".values .old"), ['"idle"']);
  assert.deepEqual(await texts(".values mark"), ['"a, b :> }"']);
  assert.deepEqual(await texts(".values ins"), ["ann"]);
  assert.deepEqual(await texts(".values del"), ["0", "7"]);

  await button("Parts of queue").press("Enter");
  await page.keyboard.press("ArrowRight");
  assert.equal(await index(), 2);
  assert.equal(await at(".fold:focus").getAttribute("aria-expanded"), "true");
  assert.deepEqual(await texts(".row.removed del"), ["8"]);
});

test("a huge value comes in pieces, but its change shows at once", async () => {
  const body =
    "VARIABLE f\nInit == f = [i \\in 1..5000 |-> 0]\nNext == f' = [f EXCEPT ![4000] = 1]\nZero == f[4000] = 0";
  await show(project(body, "INIT Init NEXT Next INVARIANT Zero"), { index: 1 });
  assert.deepEqual(await texts(".children .changed .key"), ["[4000]"]);
  await button("… 4,949 more").click();
  assert.equal(await at(".children .row").count(), 151);
});

test("a lasso shows its loop and plays round it", async () => {
  await show(ring("/\\ WF_x(Next)"));
  assert.equal(await at(".step.loop").count(), 4);
  assert.deepEqual(await texts(".closing :is(.action, .detail)"), ["Back to state 2, for ever", "Back"]);
  assert.ok(await at(".band").isVisible());
  await page.getByLabel("Speed").selectOption("16");
  await button("Play").click();
  await page.waitForFunction(() => window.events.length > 7);
  await button("Pause").click();
  const steps = (await events("ravel-step")).slice(0, 8);
  assert.equal(steps.map((step) => step.index).join(), "0,1,2,3,1,2,3,1");
  assert.match(steps[4].location.source, /^Back ==/);
  await at(".closing").click();
  assert.deepEqual(await texts(".values :is(.old, mark)"), ["3", "1"]);

  await show(ring(""));
  assert.deepEqual(await texts(".closing .action"), ["Stutters for ever"]);
  assert.match(await verdict(), /Hint: .*WF_/);
});

test("lanes come from arguments or from pc, and only if there are processes", async () => {
  const columns = () => at(".card.owned").evaluateAll((cards) => cards.map((card) => card.style.gridColumnStart));
  await show(SHOP);
  await button("Lanes").click();
  assert.deepEqual(await texts(".lane-names > *"), ["ann", "bob"]);
  assert.deepEqual(await columns(), ["2", "3"]);

  const body = `VARIABLE pc\nInit == pc = [a |-> 0, b |-> 0, c |-> 0]\nUnder == pc.a = 0
Next == pc' = IF pc.c = 0 THEN [pc EXCEPT !.c = 1] ELSE [pc EXCEPT !.a = 1]`;
  await show(project(body, "INIT Init NEXT Next INVARIANT Under"));
  await button("Lanes").click();
  assert.deepEqual(await columns(), ["4", "2"]);
  await show(ring(""));
  assert.equal(await button("Lanes").count(), 0);
});

test("a watch has a value in every state, or its error in place", async () => {
  await show(counter(450, "Twice == [double |-> 2 * x]", "ALIAS Twice"));
  const expressions = ["x' * 10", "nonsense", 'TLCGet("level")'];
  for (const expression of expressions) await watch(expression);
  await at(".watch .diagnostic", { hasText: "nonsense" }).waitFor();
  // The next state of the last in a piece is in another piece.
  for (const state of [199, 420]) {
    await set({ index: state });
    await at(".watch mark")
      .getByText(`${state + 1}`, { exact: true })
      .waitFor();
    assert.deepEqual(await texts(".watch mark"), [`${state + 1}0`, `${state + 1}`]);
  }
  await button("Stop watching nonsense").click();
  assert.deepEqual((await events("ravel-watches")).at(-1).watches, [expressions[0], expressions[2]]);
  assert.equal(await at(".watch").count(), 2);
});

test("the export is the trace in ITF", async () => {
  const { trace } = await show(ring("/\\ WF_x(Next)"));
  const [download] = await Promise.all([page.waitForEvent("download"), button("Export as ITF").click()]);
  const { "#meta": meta, ...file } = JSON.parse(readFileSync(await download.path(), "utf8"));
  assert.deepEqual([download.suggestedFilename(), meta.format, file.loop], ["M.itf.json", "ITF", 1]);
  assert.deepEqual(file, trace);
});

test("a scrub reads no more of 100,000 states than of 1,000, in lanes too", async () => {
  await show(counter(2));
  await button("Lanes").click();
  const scrub = async (length) => {
    const { player } = window;
    const { "#meta": meta } = player.trace.states[1];
    const state = (_, index) => ({ "#meta": { ...meta, index, arguments: [`${index % 2}`], text: [`${index}`] } });
    let reads = 0;
    const states = new Proxy(Array.from({ length }, state), { get: (all, key) => (reads++, all[key]) });
    await Object.assign(player, { trace: { vars: ["x"], states } });
    reads = 0;
    await Object.assign(player, { index: length - 100 });
    const rows = [...player.shadowRoot.querySelectorAll(".step")];
    const [row, list] = ["[aria-selected=true]", ".list"].map((it) => player.shadowRoot.querySelector(it));
    const [inner, outer] = [row, list].map((it) => it.getBoundingClientRect());
    return { reads, rows: rows.length, inView: inner.top >= outer.top && inner.bottom <= outer.bottom };
  };
  const [short, long] = [await page.evaluate(scrub, 1000), await page.evaluate(scrub, 100_000)];
  assert.deepEqual(long, short);
  assert.ok(long.inView && long.rows < 25, JSON.stringify(long));
  assert.deepEqual(await texts("[aria-selected=true] .owned .detail"), ["x = 99900"]);
});

const BALL = `Ball == Circle(100 * x, 0, 10, [id |-> "ball", style |-> "fill: red; stroke-width: 2"])
AnimView == Group(IF x = 0 THEN <<Ball, Text(0, 30, "start", <<>>)>> ELSE <<Circle(0, 0, 5, <<>>), Ball>>, <<>>)`;

/** Goes to a state, and gives each value that the ball's `cx` takes on the way to `goal`. */
const travel = (index, goal) =>
  page.evaluate(
    ([index, goal]) =>
      new Promise((resolve) => {
        const ball = window.player.shadowRoot.querySelector("#picture-ball");
        const seen = [];
        const observer = new MutationObserver(() => {
          if (seen.push(ball.getAttribute("cx")) && seen.at(-1) === goal) resolve(seen);
        });
        observer.observe(ball, { attributeFilter: ["cx"] });
        window.player.index = index;
      }),
    [index, goal],
  );

test("the picture moves between states, in a box that keeps still", async () => {
  await show(counter(2, BALL), { animated: true });
  await drawn("text").waitFor();
  assert.equal(await drawn("circle").getAttribute("fill"), "red");
  const box = await at(".canvas > svg").getAttribute("viewBox");
  const way = await travel(1, "100");
  assert.ok(way.length > 1 && way[0] < 100, way.join());
  await drawn("text").waitFor({ state: "detached" });
  assert.equal(await at(".canvas > svg").getAttribute("viewBox"), box);

  await page.emulateMedia({ reducedMotion: "reduce" });
  assert.deepEqual(await travel(2, "200"), ["200"]);
  await page.emulateMedia({ reducedMotion: null });
});

test("only a themed picture follows a dark page", async () => {
  await page.emulateMedia({ colorScheme: "dark" });
  const fills = [];
  for (const kind of ["plain", "themed"]) {
    const view = `Svg(<<Rect(0, 0, 5, 5, [fill |-> "var(--bg)"])>>, [class |-> "${kind}", viewBox |-> "0 0 30 10"])`;
    await show(counter(1, `AnimView == ${view}`), { animated: true });
    fills.push(await drawn("rect").evaluate((rect) => getComputedStyle(rect).fill));
    assert.equal(await at(".canvas > svg").getAttribute("viewBox"), "0 0 30 10");
  }
  assert.deepEqual(fills, ["rgb(255, 255, 255)", "rgb(20, 22, 28)"]);
  await page.emulateMedia({ colorScheme: "light" });
});

// Limit: A picture
test("a picture keeps only what is allowed, and says what it left out", async () => {
  const elements = [
    ...["script", "foreignObject", "a", "style", "use", "set"].map((it) => `SVGElem("${it}", <<>>, <<>>, "x")`),
    'Image(0, 0, 5, 5, "/fetched", <<>>)',
    String.raw`Rect(0, 0, -5, 5, [onclick |-> "x", fill |-> "url(/fetched)", stroke |-> "\\75rl(/fetched)",
       style |-> "position: fixed; opacity: 0.5; mask: url(/fetched)", color |-> "var(--page)", href |-> "/fetched"])`,
    'SVGElem("path", [d |-> "M 0", transform |-> "rotate(1 2)", marker_end |-> "url(#tip)"], <<>>, "")',
    'SVGElem("path", [d |-> "M0,0 1-1a2 2 0 013 4z"], <<>>, "")',
    'Text(0, 0, "<b>bold</b>", <<>>)',
  ];
  await show(counter(1, `AnimView == Group(<<${elements.join(",\n")}>>, <<>>)`), { animated: true });
  await drawn("text").waitFor();
  assert.equal(
    await drawn("> g").innerHTML(),
    '<rect height="5" x="0" y="0" opacity="0.5"></rect><path marker-end="url(#picture-tip)"></path>' +
      '<path d="M 0 0 L 1 -1 a 2 2 0 0 1 3 4 z"></path><text x="0" y="0">&lt;b&gt;bold&lt;/b&gt;</text>',
  );
  assert.match(await at(".omitted").textContent(), /the element script, the element foreignObject.* and \d+ more/);
  assert.ok(!server.requests.some(({ path }) => path === "/fetched"));

  const many = "Group([i \\in 1..3100 |-> Circle(i, 0, 1, <<>>)], <<>>)";
  const deep = "LET D[n \\in 0..40] == Group(IF n = 0 THEN <<>> ELSE <<D[n - 1]>>, <<>>) IN D[40]";
  await show(counter(1, `AnimView == IF x = 0 THEN ${many} ELSE ${deep}`), { animated: true });
  await page.getByText("elements after the first 3,000").waitFor();
  assert.equal(await drawn("*").count(), 3000);
  await set({ index: 1 });
  await page.getByText("elements more than 32 deep").waitFor();
});

test("an AnimView that fails shows its error, in that state alone", async () => {
  const view = "AnimView == IF x = 2 THEN 42 ELSE Circle(0, 0, 10 \\div x, <<>>)";
  await show(counter(2, view), { animated: true });
  await at(".problem .snippet").first().click();
  assert.equal((await events("ravel-open"))[0].location.line, 8);
  await set({ index: 1 });
  await drawn("circle").waitFor();
  assert.equal(await at(".problem").isVisible(), false);
  await set({ index: 2 });
  await page.getByText("AnimView is 42, which is not an SVG element").waitFor();
});

test("a digraph is laid out", async () => {
  const view = `AnimView == SVGElem("digraph", [V |-> 0..2, E |-> {<<0, 1>>, <<1, 2>>, <<2, 2>>}, edgeAttrsFn |-> <<>>,
    nodeAttrsFn |-> [n \\in 0..2 |-> [style |-> "filled", fillcolor |-> IF n = x THEN "gold" ELSE "url(/fetched)"]]], <<>>, "")`;
  await show(counter(1, view), { animated: true });
  await drawn("ellipse[fill=gold]").waitFor();
  const tops = await drawn("ellipse").evaluateAll((all) => all.map((it) => it.getBoundingClientRect().top));
  assert.ok(tops[0] < tops[1] && tops[1] < tops[2], tops.join());
  assert.equal(await drawn("polygon").count(), 3);
  assert.match(await at(".omitted").textContent(), /a value of fill/);
});

test("markup in a value stays text", async () => {
  const body = 'VARIABLE x\nInit == x = "<img src=/fetched>\u202e"\nNext == Assert(FALSE, x) /\\ x\' = x';
  await show(project(body, "INIT Init NEXT Next"));
  assert.deepEqual(await texts(".values .string"), ['"<img src=/fetched>\ufffd"']);
  assert.match(await verdict(), /an assertion fails.*<img src=\/fetched>/);
  assert.equal(await at("img").count(), 0);
});

test("axe finds nothing in either theme, and nothing is wider than a phone", async () => {
  await page.addScriptTag({ url: "/axe.js" });
  await show(SHOP, { index: 1, watches: ["Len(queue)"] });
  await button("Lanes").click();
  for (const [colorScheme, width] of Object.entries({ light: 600, dark: 320 })) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    const { violations } = await page.evaluate(() => window.axe.run("main"));
    assert.deepEqual(
      violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
      [],
    );
    assert.ok(await at("ravel-trace").evaluate((player) => player.scrollWidth <= innerWidth));
  }
});
