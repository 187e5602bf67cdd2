// Petri nets in the playground: their picture, the token game, checks and examinations.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { open, serve } from "./chromium.js";
import { counter, eventually, link, site, stored, visit } from "./playground.js";

const example = (path) => readFileSync(new URL(`../examples/nets/${path}`, import.meta.url), "utf8");
const CELL = example("cell/Cell.pnml");

const pnml = (parts) =>
  `<pnml><net id="n" type="http://www.pnml.org/version-2009/grammar/ptnet"><page id="g">\n${parts.join("\n")}\n</page></net></pnml>`;
const place = (id, tokens = 0, more = "") =>
  `<place id="${id}"><initialMarking><text>${tokens}</text></initialMarking>${more}</place>`;
const arc = (from, to, more = "") => `<arc id="${from}-${to}" source="${from}" target="${to}">${more}</arc>`;
const step = (id, from, to) => `<transition id="${id}"/>${arc(from, id)}${arc(id, to)}`;
const net = (text, more) => ({ spec: "net.pnml", files: { "net.pnml": text }, ...more });

/** One token goes from the first place to the last. */
const chain = (length) =>
  pnml(
    Array.from({ length }, (_, at) => place(`p${at}`, at ? 0 : 1) + (at ? step(`t${at}`, `p${at - 1}`, `p${at}`) : "")),
  );

const equals = (read, expected) => eventually(async () => assert.deepEqual(await read(), expected));
const texts = (page, selector) => page.locator(`ravel-net ${selector}`).allTextContents();
const enabled = (page) =>
  page.getByRole("toolbar", { name: "Enabled transitions" }).getByRole("button").allTextContents();
const history = async (page) => (await texts(page, ".history button:not(.later)")).slice(1).map((it) => it.trim());
const node = (page, id) => page.locator(`ravel-net [data-id="${id}"]`);
const dots = (page, id) => node(page, id).locator(".tokens circle").count();
const indexOf = (page) => page.locator("ravel-net").evaluate((it) => it.index);
const answers = (page) =>
  page
    .locator(".answers tr")
    .evaluateAll((rows) => rows.map(({ cells }) => `${cells[0].innerText} ${cells[1].innerText}`));

async function centre(page, id) {
  const { x, y, width, height } = await node(page, id).boundingBox();
  return { x: Math.round(x + width / 2), y: Math.round(y + height / 2) };
}

async function examine({ page, press }, examination) {
  await page.getByLabel("Examination", { exact: true }).selectOption(examination);
  await press("Run the examination");
}

for (const isolated of [true, false]) {
  describe(isolated ? "isolated" : "not isolated", () => {
    const at = (t, address, options) => visit(t, address, { isolated, ...options });

    test("a net is dropped, its deadlock is watched and continued, and an edit mends it", async (t) => {
      const { page, status, says, drop, press, write, button, server } = await at(t, link(counter));
      await status("Violated");
      assert.ok(!server.requests.some(({ path }) => /petri|ui-net/.test(path)));
      await drop({ "Cell.PNML": CELL });
      await says("ravel-verdict", "deadlock: no transition is enabled in the marking after");
      assert.deepEqual(await page.getByRole("tab").allTextContents(), [
        "Cell.PNML",
        "Result",
        "Token game",
        "Examinations",
      ]);
      for (const name of ["Simulate", "Coverage", "Add a file"]) assert.equal(await button(name).count(), 0, name);
      await equals(() => dots(page, "raw"), 3);

      await press("Last step");
      await says("ravel-net .remark", "Deadlock");
      assert.deepEqual([await dots(page, "held"), await dots(page, "cut"), await dots(page, "robot")], [1, 1, 0]);
      await press("1 pick");
      await press("Continue by hand");
      await says('.output [aria-selected="true"]', "Token game");
      await equals(() => enabled(page), ["load"]);

      await write(CELL.replace('source="machine" target="load"', 'source="machine" target="pick"'));
      await status("Holds");
      await equals(() => dots(page, "machine"), 0);
      await write(CELL.replace('target="load"', 'target="lode"'));
      await status("Error");
      await says("ravel-net .diagnostic", /lode.*Cell.PNML:\d+/s);
    });

    test("examinations are answered, need their file, and have runs to watch", async (t) => {
      const user = await at(t, link(net(CELL)));
      const { page, tab, says, pick, press, button } = user;
      await tab("Examinations");
      await examine(user, "OneSafe");
      await equals(() => answers(page), ["OneSafe FALSE"]);

      await page.getByLabel("Examination", { exact: true }).selectOption("ReachabilityCardinality");
      await says(".missing", "needs the file ReachabilityCardinality.xml");
      assert.ok(await button("Run the examination").isDisabled());
      await pick({ "ReachabilityCardinality.xml": example("cell/ReachabilityCardinality.xml") });
      await press("Run the examination");
      await says(".summary", "Complete: 3 answers");
      assert.deepEqual(await answers(page), [
        "one-part-in-the-machine TRUE",
        "a-batch-can-be-finished TRUE",
        "one-part-in-the-cell FALSE",
      ]);
      await press("Watch the run of a-batch-can-be-finished");
      await says("ravel-net .history", "drop");
      await press("Last step");
      await says("ravel-net .remark", "The witness ends");
      assert.equal(await dots(page, "finished"), 3);

      await pick({ "ReachabilityCardinality.xml": "<property-set>\n<oops" });
      await equals(() => answers(page), []);
      await press("Run the examination");
      await says(".answers .diagnostic", "ReachabilityCardinality.xml:2");
    });
  });
}

test("the token game is played by mouse and by keys, and outlasts a reload and a link", async (t) => {
  const { page, tab, press, says, home } = await visit(t, "?example=Cell");
  await tab("Token game");
  await equals(() => enabled(page), ["pick"]);
  await node(page, "drop").click();
  await node(page, "pick").click();
  await equals(() => enabled(page), ["load"]);
  await page.getByRole("toolbar").getByRole("button").focus();
  for (const [keys, after] of [
    [["Enter"], ["pick", "finish"]],
    [
      ["ArrowRight", "Enter"],
      ["pick", "unload"],
    ],
    [["Enter"], []],
    [["Backspace"], ["pick", "unload"]],
  ]) {
    for (const key of keys) await page.keyboard.press(key);
    await equals(() => enabled(page), after);
    if (after.length === 0) await says("ravel-net .dead", "Deadlock");
  }
  await press("Undo");
  const taken = ["1 pick", "2 load"];
  await equals(() => history(page), taken);
  await tab("Result");
  await page.getByLabel("Formula").fill("AG held <= 1");
  await page.reload();
  await equals(() => history(page), taken);

  await press("Share");
  const address = await page.getByRole("textbox", { name: "Link" }).inputValue();
  await page.goto(`${home}?new`);
  await page.goto(address);
  await equals(() => history(page), taken);
  await press("Reset");
  await equals(() => texts(page, ".history button"), ["start"]);
  await press("Check");
  await says("ravel-verdict", "Holds: AG held <= 1");
});

test("a coloured net offers its bindings, and a stored game opens as far as it can fire", async (t) => {
  const { page, press, says, home } = await visit(t, `#${stored("link-net.txt")}`);
  await equals(() => history(page), ["1 pass s = ann", "2 raise_hand s = bob"]);
  await says("ravel-net .label", "s++");
  await node(page, "raise_hand").click();
  assert.deepEqual(await page.getByRole("menuitem").allTextContents(), ["s = ann", "s = eve"]);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await says("ravel-net text.colours", "bob, eve");
  await press("Table");
  await equals(() => texts(page, ".marking tr"), ["listening1ann", "waiting2bob, eve", "stick1bob"]);

  const game = ["pick", "load", "load", "pick"].map((transition) => ({ transition }));
  await page.goto(home + link(net(CELL, { game })));
  await says("ravel-net .remark", "Step 3 of the game cannot fire");
  assert.deepEqual(await history(page), ["1 pick", "2 load"]);
  await page.goto(home + link(net(CELL, { game: [{ transition: "pick", binding: -1 }] })));
  await says(".notice", 'its "game" is not valid');
});

test("a formula's error is shown at its place, each example is a formula, and a verdict is certified", async (t) => {
  const { page, says, press, status } = await visit(t, "?example=Stick");
  await says("ravel-verdict", "Holds: AG speaking <= 1");
  await press("Certify");
  await press("Verify the certificate");
  await says("ravel-certificate .headline", "Accepted");
  await press("Close");

  const field = page.getByLabel("Formula");
  await field.fill("AG speeking <= 1");
  await field.press("Enter");
  await status("Error");
  await page.locator("ravel-verdict .snippet").click();
  assert.equal(await field.evaluate((it) => it.value.slice(it.selectionStart, it.selectionEnd)), "speeking");

  await press("Syntax");
  for (const choice of await page.locator("#examples code").all()) {
    await choice.click();
    await says("ravel-verdict .headline", await choice.textContent());
  }
});

test("a lasso plays by itself and goes round, with moving tokens, unless motion is unwanted", async (t) => {
  const ring = pnml([
    place("a", 1),
    place("b"),
    place("c"),
    step("in", "a", "b"),
    step("on", "b", "c"),
    step("back", "c", "b"),
  ]);
  const address = link(net(ring, { formula: "G F a = 1" }));
  const { page, says, press } = await visit(t, address, { motion: true });
  await says("ravel-verdict", /a run that repeats firings \d to \d for ever/);
  await page.locator("ravel-net .moving circle").first().waitFor({ state: "attached" });
  await says("ravel-net .remark", "repeat for ever");
  await press("Pause");
  await press("Last step");
  await press("Next step");
  const { loop_start } = await page.locator("ravel-net").evaluate((it) => it.run);
  await equals(() => indexOf(page), loop_start + 1);

  const calm = await visit(t, address);
  await calm.button("Play").waitFor();
  await calm.page.getByRole("slider").press("ArrowRight");
  await equals(() => dots(calm.page, "b"), 1);
  assert.equal(await calm.page.locator("ravel-net .moving circle").count(), 0);
});

test("an examination is stopped, and keeps the answers that it has", async (t) => {
  // Both places grow without end, which no search of the markings gets through.
  const growing = pnml([place("a"), place("b"), '<transition id="more"/>', arc("more", "a"), step("on", "a", "b")]);
  const atMost = (left, right) => `<integer-le>${left}${right}</integer-le>`;
  const [a, b] = ["a", "b"].map((id) => `<tokens-count><place>${id}</place></tokens-count>`);
  const constant = (number) => `<integer-constant>${number}</integer-constant>`;
  const always = (inner) => `<all-paths><globally>${inner}</globally></all-paths>`;
  const may = (inner) => `<exists-path><finally>${inner}</finally></exists-path>`;
  const formulas = {
    easy: may(atMost(constant(1), b)),
    hard: always(may(`<conjunction>${atMost(a, b)}${always(may(atMost(b, a)))}</conjunction>`)),
  };
  const properties = Object.entries(formulas).map(
    ([id, it]) => `<property><id>${id}</id><formula>${it}</formula></property>`,
  );
  const work = net(growing);
  work.files["CTLCardinality.xml"] = `<property-set>${properties.join("")}</property-set>`;
  const user = await visit(t, link(work));
  const { page, tab, says, press } = user;
  await tab("Examinations");
  await examine(user, "CTLCardinality");
  await equals(() => answers(page), ["easy TRUE"]);
  await tab("Token game");
  await press("more");
  await equals(() => dots(page, "a"), 1);
  await tab("Examinations");
  await press("Stop the examination");
  await says(".summary", "Incomplete: 1 of 2 answers");
  assert.deepEqual(await answers(page), ["easy TRUE", "hard open"]);
});

test("coordinates are used unless they are missing or coincide, and the view pans and zooms", async (t) => {
  const { page, pick, press, says } = await visit(t, link(net(CELL)));
  const [raw, held, finished] = [await centre(page, "raw"), await centre(page, "held"), await centre(page, "finished")];
  assert.ok(raw.y === held.y && raw.x === finished.x && raw.x < held.x && raw.y < finished.y);
  await page.getByRole("application").press("ArrowRight");
  assert.equal((await centre(page, "raw")).x, raw.x - 60);
  await press("Zoom in");
  assert.ok((await centre(page, "held")).x - (await centre(page, "raw")).x > held.x - raw.x);
  await press("Fit to view");
  assert.deepEqual(await centre(page, "raw"), raw);

  const without = {
    "none.xml": CELL.replace(/<graphics>.*/g, ""),
    "same.pnml": CELL.replace(/x="\d+" y="\d+"/g, 'x="0" y="0"'),
  };
  for (const [name, text] of Object.entries(without)) {
    await pick({ [name]: text });
    await says('.sources [aria-selected="true"]', name.replace(".xml", ".pnml"));
    const columns = [];
    for (const id of ["raw", "pick", "held", "load", "cutting"]) columns.push((await centre(page, id)).x);
    assert.ok(
      columns.every((x, at) => at === 0 || x > columns[at - 1]),
      name,
    );
  }
});

// Limit: The picture of a net
test("a net with few nodes and too many arcs is a table", async (t) => {
  const ids = Array.from({ length: 71 }, (_, at) => at);
  const arcs = ids.flatMap((from) => ids.map((to) => arc(`p${from}`, `t${to}`))).slice(0, 5001);
  const nodes = ids.map((at) => `${place(`p${at}`)}<transition id="t${at}"/>`);
  const { tab, says } = await visit(t, link(net(pnml([...nodes, ...arcs]))));
  await tab("Token game");
  await says("ravel-net .marking", "The limit is 2,000 nodes and 5,000 arcs");
});

// Limit: The picture of a net
test("a large net is a table, and a huge one is still checked", async (t) => {
  const { page, tab, press, says, pick } = await visit(t, link(net(chain(1100))));
  await tab("Token game");
  await says("ravel-net .marking", "too large to draw");
  await press("t1");
  await equals(() => texts(page, ".marking tr"), ["p11"]);

  const idle = Array.from({ length: 50_000 }, (_, at) => `<place id="q${at}"/>`);
  await pick({ "huge.pnml": pnml([place("a", 1), place("b"), step("go", "a", "b"), ...idle]) });
  await says('.sources [aria-selected="true"]', "huge.pnml");
  await press("Check");
  await says("ravel-trace", "go");
  await tab("Token game");
  await says("ravel-net .notice", "With 50,002 places and 1 transition, this net is too large to show");
});

test("names stay text, many tokens are a number, and a hosted net opens", async (t) => {
  const name = "<name><text>&lt;img src=x&gt;</text></name>";
  const text = pnml([place("a", 1234, name), `<transition id="t">${name}</transition>`, arc("a", "t")]);
  const { page, tab, press } = await visit(t, "?url=/hosted/odd.pnml", { routes: { "/hosted/odd.pnml": text } });
  await tab("Token game");
  await press("<img src=x>");
  await equals(() => texts(page, ".tokens text"), ["1233"]);
  assert.deepEqual(await texts(page, ".name"), ["<img src=x>", "<img src=x>"]);
  assert.equal(await page.locator("ravel-petri img").count(), 0);
});

test("the element works by itself, on a page that takes the package from another origin", async (t) => {
  const [library, host] = [
    await serve({ root: site, cors: true }),
    await serve({ routes: { "/": "<ravel-net></ravel-net>" } }),
  ];
  const { page, close } = await open(host.origin, { allowedOrigins: [library.origin] });
  t.after(() => close().finally(() => [library, host].forEach((server) => server.close())));
  const start = async ([origin, project]) => {
    const { Ravel } = await import(`${origin}/ravel/browser.js`);
    const view = Object.assign(document.querySelector("ravel-net"), { ravel: new Ravel(), project });
    view.addEventListener("ravel-game", ({ detail }) => (window.game = detail.game));
    await import(`${origin}/ravel/ui-net.js`);
  };
  await page.evaluate(start, [library.origin, net(chain(3))]);
  await node(page, "t1").click();
  await equals(() => dots(page, "p1"), 1);
  assert.deepEqual(await page.evaluate(() => window.game), [{ transition: "t1" }]);

  await page.locator("ravel-net").evaluate(async (view) => {
    view.run = (await view.ravel.check(view.project)).net.run;
    view.play();
  });
  await equals(() => texts(page, ".remark"), ["Deadlock: no transition is enabled."]);
});

for (const [colorScheme, viewport] of [
  ["light", { width: 1280, height: 800 }],
  ["dark", { width: 360, height: 740 }],
]) {
  test(`every tab is labelled and legible: ${colorScheme}, ${viewport.width} wide`, async (t) => {
    const user = await visit(t, "?example=Cell", { colorScheme, viewport });
    const { page, tab, press, says, audit } = user;
    await press("Last step");
    await says("ravel-net .remark", "Deadlock");
    await press("Syntax");
    await audit();
    await tab("Token game");
    await equals(() => enabled(page), ["pick"]);
    await audit();
    await tab("Examinations");
    await examine(user, "ReachabilityCardinality");
    await says(".summary", "Complete");
    await audit();
  });
}
