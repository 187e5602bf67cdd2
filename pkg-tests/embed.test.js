// <ravel-spec> from the packed package, in Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { inflateSync } from "node:zlib";
import { open, serve } from "./chromium.js";
import { recordJobs } from "./playground.js";
import { project } from "./support.js";

const DIST = join(project, "node_modules/ravel-check/dist");
const LAZY = `/lib/${readdirSync(DIST).find((name) => name.startsWith("embed-live-"))}`;
const SCRIPT = '<script type="module" src="/lib/embed.js"></script>';

const counter = (bound, next = "(n + 1) % 4", more = "") =>
  `---- MODULE Count ----\nEXTENDS Naturals\nVARIABLE n\nInit == n = 0\nNext == n' = ${next}\nSmall == n < ${bound}\n${more}====`;
const CONFIG = "INIT Init NEXT Next INVARIANT Small";
const [HOLDS, VIOLATED, ENDLESS] = [counter(9), counter(2), counter("n + 1", "n + 1")];

const escape = (text) => text.replace(/[&<"]/g, (character) => `&#${character.charCodeAt(0)};`);
const element = (text, attributes = "", more = "") =>
  `<ravel-spec ${attributes}><script type="text/tla">${text}</script><script type="text/cfg">${CONFIG}</script>${more}</ravel-spec>`;
const HEAD = '<!doctype html><html lang="en"><meta charset="utf-8"><title>Test</title>';

/** Opens a page under the strict policy. The test fails if anything goes to the console, unless it is `noisy`. */
async function visit(context, body, { script = SCRIPT, routes = {}, noisy, allowedOrigins, ...settings } = {}) {
  routes["/"] ??= `${HEAD}${script}${body}`;
  const server = await serve({ root: DIST, base: "/lib/", policy: true, routes, ...settings });
  const { page, close } = await open(`${server.origin}/`, { expectProblems: noisy, allowedOrigins });
  context.after(() => close().finally(server.close));
  page.setDefaultTimeout(20_000);
  const specs = page.locator("ravel-spec");
  return { page, server, specs, spec: specs.first() };
}

const button = (spec, name) => spec.getByRole("button", { name, exact: true });
const filesOf = (spec) => spec.evaluate((spec) => spec.files);
const playground = (spec) => spec.getByRole("link", { name: "Open in playground" });
const searching = (spec) => spec.getByText(/states, depth/).waitFor();

/** The report that the page hears of after `act`. */
async function reported(spec, act) {
  await spec.evaluate((spec) => {
    spec.heard = new Promise((resolve) => {
      const listen = (event) => event.target === spec && resolve(event.detail);
      document.addEventListener("ravel-report", listen);
    });
  });
  await act();
  return spec.evaluate((spec) => spec.heard);
}

const check = (spec) => reported(spec, () => button(spec, "Check").click());

async function edit(spec, line, typed) {
  await spec.locator(".preview, .cm-content").click({ position: { x: 400, y: line * 20 } });
  await spec.locator(".cm-focused").waitFor();
  await spec.page().keyboard.type(typed);
}

test("before its first use it costs at most 30 kB, and shows the spec in colour", async (context) => {
  const { page, server, spec } = await visit(context, element(HOLDS, 'playground="/play/"'), { gzip: true });
  await playground(spec).waitFor();
  await spec.locator(".preview").hover();
  assert.equal(await spec.locator(".text").textContent(), HOLDS);
  assert.equal(await spec.locator(".t-definition").last().textContent(), "Small");
  const loaded = server.requests.filter(({ path }) => path.startsWith("/lib/"));
  const bytes = loaded.reduce((sum, { bytes }) => sum + bytes, 0);
  context.diagnostic(`${bytes} bytes with gzip, in ${loaded.length} files`);
  assert.ok(bytes > 0 && bytes <= 30_000);
  assert.deepEqual(
    [page.workers().length, await page.evaluate(() => customElements.get("ravel-editor"))],
    [0, undefined],
  );
});

for (const isolated of [true, false]) {
  test(`${isolated ? "with" : "without"} isolation, elements check on one Worker and stop one by one`, async (context) => {
    const body = [VIOLATED, HOLDS, ENDLESS, ENDLESS].map((text) => element(text)).join("");
    const { page, spec, specs } = await visit(context, body, { isolated });
    assert.equal(await page.evaluate(() => crossOriginIsolated), isolated);
    assert.equal((await check(spec)).violation.name, "Small");
    assert.match(await spec.locator("ravel-verdict").evaluate((it) => it.shadowRoot.textContent), /violated/i);
    await spec.locator("ravel-trace").evaluate((player) => player.play());
    await spec.locator(".cm-line.lit", { hasText: "Next ==" }).waitFor();

    const [, quick, running, waiting] = await specs.all();
    await button(running, "Check").click();
    await searching(running);
    await button(waiting, "Check").click();
    await waiting.getByText("Waiting for another check").waitFor();
    await button(quick, "Check").click();
    assert.equal(page.workers().length, 1);
    assert.equal((await reported(waiting, () => button(waiting, "Stop").click())).verdict, "unknown");
    assert.equal(await running.evaluate((spec) => spec.report), null);
    assert.equal((await reported(quick, () => button(running, "Stop").click())).verdict, "holds");
    assert.ok((await running.evaluate((spec) => spec.report.stats.distinct)) > 0);
  });
}

test("twenty elements share one Worker and one download, and each keeps its own text and result", async (context) => {
  const bounds = Array.from({ length: 20 }, (_, at) => 1 + (at % 5));
  const body = bounds.map((bound) => element(counter(bound), "autocheck")).join("");
  const { page, server, specs } = await visit(context, body);
  const verdicts = () => specs.evaluateAll((all) => all.map((spec) => spec.report?.verdict));
  for (const spec of await specs.all()) {
    await spec.scrollIntoViewIfNeeded();
    await spec.locator(".verdict").waitFor();
  }
  const expected = bounds.map((bound) => (bound > 3 ? "holds" : "violated"));
  assert.deepEqual(await verdicts(), expected);

  for (const at of [0, 17]) await edit(specs.nth(at), 6, "0");
  await specs.evaluateAll((all) => Promise.all(all.map((spec) => spec.check())));
  assert.deepEqual(await verdicts(), expected.with(0, "holds").with(17, "holds"));
  assert.deepEqual(
    await specs.evaluateAll((all) => all.map((spec) => spec.files["Count.tla"])),
    bounds.map((bound, at) => counter([0, 17].includes(at) ? bound * 10 : bound)),
  );
  assert.equal(page.workers().length, 1);
  const paths = server.requests.map(({ path }) => path);
  assert.deepEqual(paths, [...new Set(paths)]);
});

test("the script may come from another origin, whose playground it then links to", async (context) => {
  const other = await serve({ root: DIST, base: "/play/ravel/", cors: true });
  context.after(other.close);
  const { spec } = await visit(context, element(VIOLATED), {
    script: `<script type="module" src="${other.origin}/play/ravel/embed.js"></script>`,
    policy: `default-src 'none'; script-src ${other.origin} 'wasm-unsafe-eval'; connect-src ${other.origin}; worker-src blob:`,
    allowedOrigins: [other.origin],
  });
  assert.equal((await check(spec)).verdict, "violated");
  assert.ok((await playground(spec).getAttribute("href")).startsWith(`${other.origin}/play/#v1.`));
});

test("the editor takes the preview's place exactly, and keeps the clicked position", async (context) => {
  const long = counter(9, undefined, `${"\\* filler\n".repeat(120)}Last == <<1, "two", TRUE>>\n`);
  const { page, specs } = await visit(context, element(HOLDS) + element(long));
  for (const [at, word, after] of [
    [0, "Small", "SmallX == n"],
    [1, "Last", "LastX == <<"],
  ]) {
    const spec = specs.nth(at);
    const token = spec.locator(".t-definition", { hasText: word });
    await token.scrollIntoViewIfNeeded();
    const looks = async () => ({
      frame: await spec.boundingBox(),
      token: Object.values(await token.boundingBox()).map(Math.round),
      colours: await spec
        .locator(":is(.text, .cm-line) > [class^=t-]:not(.t-name)")
        .evaluateAll((all) => all.slice(-10).map((it) => getComputedStyle(it).color)),
    });
    const before = await looks();
    await page.mouse.click(before.token[0] + before.token[2] - 1, before.token[1] + 5);
    await spec.locator(".cm-focused").waitFor();
    assert.deepEqual(await looks(), before);
    await page.keyboard.type("X");
    assert.ok((await filesOf(spec))["Count.tla"].includes(after));
  }
});

test("an edit brings diagnostics, outdates the result, goes into the link, and can be reset", async (context) => {
  const { page, spec } = await visit(context, `<meta name="ravel-playground" content="/play/">${element(VIOLATED)}`);
  await page.evaluate(() => addEventListener("keydown", () => (window.heardKey = true)));
  await check(spec);
  const link = await playground(spec).getAttribute("href");
  await edit(spec, 6, " + nope");
  await spec.locator(".cm-lintRange-error", { hasText: "nope" }).waitFor();
  await spec.getByText("Edited since the last check").waitFor();
  assert.deepEqual(await spec.evaluate((spec) => [spec.report, window.heardKey]), [null, undefined]);
  const { pathname, hash } = new URL(await playground(spec).getAttribute("href"));
  const work = JSON.parse(inflateSync(Buffer.from(hash.slice("#v1.".length), "base64url")));
  assert.deepEqual([pathname, work.files], ["/play/", { "Count.tla": counter("2 + nope"), "Count.cfg": CONFIG }]);

  for (const key of [...Array(4).fill("Backspace"), "7"]) await page.keyboard.press(key);
  assert.equal((await reported(spec, () => page.keyboard.press("Control+Enter"))).verdict, "holds");
  await button(spec, "Reset").click();
  await spec.locator(`a[href="${link}"]`).waitFor();
  assert.equal(await spec.locator(".verdict, ravel-trace, .cm-lintRange").count(), 0);
  assert.ok(await button(spec, "Reset").isHidden());
  assert.equal((await check(spec)).verdict, "violated");
});

test("it works by keyboard, passes axe, and `readonly` holds", async (context) => {
  const axe = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"));
  const body = `<script src="/axe.js"></script>${element(VIOLATED, 'playground="/"')}${element(HOLDS, "readonly")}`;
  const { page, spec, specs } = await visit(context, body, { routes: { "/axe.js": axe } });
  await spec.getByRole("tab").first().focus();
  await page.keyboard.press("ArrowRight");
  assert.equal(await spec.locator(".text").textContent(), CONFIG);
  await page.keyboard.press("Tab");
  await spec.locator(".cm-focused").waitFor();
  for (const key of ["Escape", "Tab"]) await page.keyboard.press(key);
  assert.equal((await reported(spec, () => page.keyboard.press("Enter"))).verdict, "violated");
  const { violations } = await page.evaluate(() => window.axe.run("ravel-spec"));
  assert.deepEqual(
    violations.map(({ id, nodes }) => [id, nodes[0].html]),
    [],
  );

  await check(specs.last());
  await edit(specs.last(), 6, "0");
  assert.equal((await filesOf(specs.last()))["Count.tla"], HOLDS);
});

test("files come from content as generators write it, from addresses and from the property", async (context) => {
  const indented = `\n\n${HOLDS.replace(/^/gm, "\t  ")}\n  `;
  const helper = "---- MODULE Help ----\n  A == 1\n====";
  const whole = `${HOLDS}\n---- CONFIG Count ----\n${CONFIG}\n====`;
  const both = { "Count.tla": HOLDS, "Count.cfg": CONFIG };
  const cases = [
    [element(indented, "", `<pre>${helper}</pre>`), { ...both, "Help.tla": helper }],
    [
      `<ravel-spec><div data-file="Other.cfg"><pre>${CONFIG}</pre></div>
       <pre><button>Copy</button><code><b>${escape(HOLDS).replaceAll("\n", "</b><br><b>")}</b></code></pre></ravel-spec>`,
      { "Count.tla": HOLDS, "Other.cfg": CONFIG },
    ],
    [`<ravel-spec>${escape(whole)}</ravel-spec>`, { "Count.tla": whole }],
    ['<ravel-spec src="a/x.tla?v=1 Help.tla"></ravel-spec>', { ...both, "Help.tla": helper }],
    ['<ravel-spec src="a/x.tla" config="MC.cfg"></ravel-spec>', { "Count.tla": HOLDS, "MC.cfg": CONFIG }],
    ['<ravel-spec src="whole.tla"></ravel-spec>', { "Count.tla": whole }],
    ['<ravel-spec id="early"></ravel-spec><script src="/early.js"></script>', both],
  ];
  const routes = {
    "/a/x.tla": HOLDS.replaceAll("\n", "\r\n"),
    "/a/x.cfg": CONFIG,
    "/MC.cfg": CONFIG,
    "/Help.tla": helper,
    "/whole.tla": whole,
    "/early.js": `early.files = ${JSON.stringify(both)};`,
  };
  const { spec, specs } = await visit(context, cases.map(([html]) => html).join(""), { routes });
  for (const [at, [, files]] of cases.entries()) {
    assert.equal(await specs.nth(at).evaluate(async (spec) => (await spec.check()).verdict), "holds");
    assert.deepEqual(await filesOf(specs.nth(at)), files);
    assert.equal(await specs.nth(at).getByRole("tab").first().textContent(), "Count.tla");
  }
  await spec.evaluate((spec, text) => (spec.firstChild.textContent = text), VIOLATED);
  assert.equal((await check(spec)).verdict, "violated");
});

test("the script may run before the content has arrived", async (context) => {
  const html = HEAD + SCRIPT.replace("src", "async src") + element(VIOLATED, "autocheck");
  const cut = html.indexOf("Small ==");
  let finish;
  const routes = {
    "/": (_, response) => {
      const wait = '<script type="module" async src="/upgraded.js"></script>';
      response.writeHead(200, { "Content-Type": "text/html" }).write(html.slice(0, cut).replace("<ravel", `${wait}$&`));
      finish = () => response.end(html.slice(cut));
    },
    "/upgraded.js": `await customElements.whenDefined("ravel-spec");
      while (!document.querySelector("ravel-spec")) await new Promise(requestAnimationFrame);
      await fetch("/finish");`,
    "/finish": () => (finish(), ""),
  };
  const { spec } = await visit(context, "", { routes });
  await spec.locator("ravel-trace").waitFor();
  assert.equal((await filesOf(spec))["Count.tla"], VIOLATED);
});

test("a check goes on if its element is moved, and ends if it is removed", async (context) => {
  const { page, specs } = await visit(context, element(ENDLESS, 'id="slow"') + element(HOLDS, 'id="quick"'));
  const [slow, quick] = [page.locator("#slow"), page.locator("#quick")];
  await button(slow, "Check").click();
  await searching(slow);
  await slow.evaluate((spec) => document.body.append(spec));
  const status = await slow.locator(".status").textContent();
  await slow.locator(".status", { hasNotText: status, hasText: "states" }).waitFor();
  await slow.evaluate((spec) => (window.removed = spec).remove());
  assert.equal((await check(quick)).verdict, "holds");
  await page.evaluate(() => document.body.append(window.removed));
  await button(slow, "Check").waitFor();
  await specs.last().locator(".cm-line", { hasText: "n + 1" }).first().waitFor();
  assert.equal(await slow.evaluate((spec) => spec.report), null);
});

// Limit: A check in an embed
test("a check gets 60 s and 1 GiB, and one that starts by itself far less", async (context) => {
  const body = `${element(HOLDS)}${"<br>".repeat(200)}${element(HOLDS, "autocheck")}`;
  const { page, spec, specs } = await visit(context, body);
  await page.evaluate(recordJobs);
  await check(spec);
  await reported(specs.last(), () => page.evaluate(() => scrollTo(0, 1e6)));
  const [asked, automatic] = await page.evaluate(() => window.jobs.filter(({ kind }) => kind === "check"));
  assert.deepEqual([asked.timeout, asked.memory], [60, 1 << 30]);
  assert.deepEqual([automatic.timeout, automatic.max_states, automatic.memory], [2, 100_000, 256 << 20]);
});

// Limit: A check in an embed
test("`autocheck` waits to be seen and has a small budget, and `timeout` limits a check", async (context) => {
  const body = `${element(ENDLESS, 'timeout="0.2"')}${"<br>".repeat(200)}${element(ENDLESS, "autocheck")}`;
  const { page, spec, specs } = await visit(context, body);
  assert.match((await check(spec)).reason, /time/);
  assert.equal(await specs.last().locator("ravel-editor").count(), 0);
  const report = await reported(specs.last(), () => page.evaluate(() => scrollTo(0, 1e6)));
  assert.equal(report.verdict, "unknown");
  assert.ok(report.stats.distinct < 110_000);
  await specs.last().getByText("Press Check for a longer search").waitFor();
});

test("what fails to load is said, and can be tried again", async (context) => {
  const down = { status: 503 };
  const routes = { "/Count.tla": down, "/Count.cfg": CONFIG, [LAZY]: down, "/lib/single.wasm": down };
  const { spec } = await visit(context, '<ravel-spec src="Count.tla"></ravel-spec>', { routes, noisy: true });
  await spec.getByText("Could not load Count.tla: status 503").waitFor();
  routes["/Count.tla"] = HOLDS;
  await button(spec, "Try again").click();
  await button(spec, "Check").click();
  await spec.getByText("Could not load the editor").waitFor();
  await button(spec, "Try again").click();
  await spec.getByText("Could not load the editor").waitFor();
  delete routes[LAZY];
  assert.match((await reported(spec, () => button(spec, "Try again").click())).reason, /single\.wasm/);
  delete routes["/lib/single.wasm"];
  assert.equal((await check(spec)).verdict, "holds");
  assert.equal(await spec.locator(".failure").count(), 0);
});

// Limit: The text of an embed
test("an author's mistakes are said in the element", async (context) => {
  const cases = [
    ["<ravel-spec></ravel-spec>", /no spec here/],
    [element(HOLDS, "", `<pre>${escape(HOLDS)}</pre>`), /Two files are named Count\.tla/],
    ['<ravel-spec src="/"></ravel-spec>', /it is a web page/],
    ['<ravel-spec src="/latin.tla"></ravel-spec>', /it is not UTF-8/],
    ['<ravel-spec src="/large.tla"></ravel-spec>', /more than 500,000/],
    [element(HOLDS, 'timeout="soon"'), /`timeout` must be/],
  ];
  const routes = { "/large.tla": `${HOLDS}${" ".repeat(500_000)}.`, "/large.cfg": CONFIG };
  routes["/latin.tla"] = { body: Buffer.from(`${HOLDS}\ncafé`, "latin1") };
  const { spec, specs } = await visit(context, cases.map(([html]) => html).join(""), { routes });
  await button(specs.last(), "Check").click();
  for (const [at, [, message]] of cases.entries()) await specs.nth(at).getByText(message).waitFor();
  await spec.evaluate((spec) => (spec.files = { "A.tla": 1 }));
  await spec.getByText("must be an object of strings").waitFor();
});

test("styles leak neither way, and the theme is the page's unless it is given", async (context) => {
  const { page, spec } = await visit(context, `<button>Page</button>${element(VIOLATED)}`);
  const styles = (locator) =>
    locator.evaluateAll((all) =>
      all.map((it) => {
        const { color, backgroundColor, font, letterSpacing, textAlign, textTransform, textIndent } =
          getComputedStyle(it);
        return [color, backgroundColor, font, letterSpacing, textAlign, textTransform, textIndent].join();
      }),
    );
  const adopt = (css) =>
    page.evaluate((css) => {
      document.adoptedStyleSheets = [new CSSStyleSheet()];
      document.adoptedStyleSheets[0].replaceSync(css);
    }, css);
  const [outside, inside] = [
    page.locator("body, body > button"),
    spec.locator(".frame, .status, [role=tab], .cm-line:not(.lit)"),
  ];
  const before = await styles(outside);
  await check(spec);
  assert.deepEqual(await styles(outside), before);
  assert.equal(await page.evaluate(() => document.styleSheets.length + document.adoptedStyleSheets.length), 0);

  const light = await styles(inside);
  await adopt(`:root { --bg: red; --text: red }
    * { color: red !important; font: italic 30px serif; letter-spacing: 3px; text-align: right; text-transform: uppercase; text-indent: 9px }`);
  assert.deepEqual(await styles(inside), light);
  await adopt(":root { color-scheme: dark }");
  const dark = await styles(inside);
  assert.notDeepEqual(dark, light);
  await spec.evaluate((spec) => spec.setAttribute("theme", "light"));
  assert.deepEqual(await styles(inside), light);
  await adopt("");
  await spec.evaluate((spec) => spec.setAttribute("theme", "dark"));
  assert.deepEqual(await styles(inside), dark);
});

test("hostile text in a spec, a file name, an AnimView and a playground's address does nothing", async (context) => {
  const markup = "<img src=/hit onerror=window.hit=1>";
  const view = `El(name, attrs, text) == [name |-> name, attrs |-> attrs, children |-> <<>>, innerText |-> text]
AnimView == [name |-> "g", attrs |-> <<>>, innerText |-> "", children |-> <<
  El("script", <<>>, "window.hit=1"), El("image", [href |-> "/hit"], ""),
  El("text", [y |-> 20, onclick |-> "window.hit=1"], "${markup}") >>]\n`;
  const body = `<ravel-spec playground="javascript:window.hit=1"><pre>${escape(counter(2, undefined, view))}</pre>
    <pre data-file="${escape(markup)}.cfg">${CONFIG}</pre><pre data-file="__proto__">text</pre></ravel-spec>`;
  const { page, server, spec } = await visit(context, body, { policy: false });
  assert.deepEqual(await spec.getByRole("tab").allTextContents(), ["Count.tla", `${markup}.cfg`, "__proto__"]);
  assert.ok((await spec.locator(".text").textContent()).includes(markup));
  assert.equal((await check(spec)).verdict, "violated");
  await spec.locator("ravel-trace svg text", { hasText: markup }).click();
  assert.equal(await spec.locator("img, image, script, [onclick], a[href]").count(), 0);
  assert.equal(await page.evaluate(() => window.hit), undefined);
  assert.ok(!server.requests.some(({ path }) => path === "/hit"));
});

test("a server can import it", () => {
  const code = 'await import("ravel-check/embed"); console.log(typeof HTMLElement);';
  assert.equal(
    execFileSync("node", ["--input-type=module", "-e", code], { cwd: project, encoding: "utf8" }),
    "undefined\n",
  );
});
