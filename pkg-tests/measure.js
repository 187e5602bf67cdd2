// Measures the built playground in Chromium, for docs/performance.md: node pkg-tests/measure.js [SPEC CONFIG MODULE...]
//
// With a spec, it also times Check on one thread and on two. Each figure is a median.

import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { browser, open, serve } from "./chromium.js";
import { actions, link, site, work } from "./playground.js";

const viewport = { width: 1280, height: 800 };

async function report(name, count, sample) {
  const samples = [];
  while (samples.length < count) samples.push(...[await sample(samples.length)].flat());
  samples.sort((a, b) => a - b);
  const at = (share) => samples[Math.floor(share * (samples.length - 1))].toFixed(0);
  console.log(`${name}: ${at(0.5)} ms (95th percentile ${at(0.95)}, of ${samples.length})`);
}

async function withPage(server, address, use) {
  const context = await (await browser()).newContext({ viewport, reducedMotion: "reduce" });
  await context.addInitScript(() => addEventListener("ravel-ready", () => (window.readyAt ??= Date.now())));
  const { page } = await open(`${server.origin}/icon.svg`, { context });
  const start = Date.now();
  await page.goto(`${server.origin}/${address}`, { waitUntil: "commit" });
  await page.locator("ravel-verdict .headline").waitFor();
  const result = await use(actions(page), (await page.evaluate(() => window.readyAt)) - start);
  await context.close();
  return result;
}

const [plain, isolated] = await Promise.all([serve({ root: site }), serve({ root: site, isolated: true })]);
await report("first result, from a host that sets the headers", 5, () => withPage(isolated, "", (_, ms) => ms));
await report("first result, from a host that does not", 5, () => withPage(plain, "", (_, ms) => ms));

const action = (at) =>
  `Step${at} ==\n    /\\ n = ${at}\n    /\\ n' = n + 1\n    /\\ f' = [f EXCEPT ![n % 4] = @ + ${at}]\n`;
const numbers = Array.from({ length: 166 }, (_, at) => at);
const start = "VARIABLES n, f\nInit == n = 0 /\\ f = [k \\in 0..3 |-> 0]\n";
const long = `${start}${numbers.map(action).join("\n")}\nNext ==\n${numbers.map((at) => `    \\/ Step${at}`).join("\n")}`;
await withPage(isolated, link(work("Long", long, "INIT Init NEXT Next CHECK_DEADLOCK FALSE")), async ({ page }) => {
  await page.locator("#spec-editor .cm-line", { hasText: "VARIABLES" }).click();
  await page.keyboard.press("End");
  await report(`keystroke to diagnostics, on ${long.split("\n").length + 3} lines`, 40, async (at) => {
    await page.evaluate(() => {
      let pressed;
      addEventListener("keydown", (event) => (pressed = event.timeStamp), { once: true, capture: true });
      window.latency = new Promise((resolve) => {
        const observer = new MutationObserver(() => resolve(performance.now() - pressed, observer.disconnect()));
        observer.observe(document.querySelector(".problems"), { attributes: true });
      });
    });
    // Each key makes an error, or takes it away.
    await page.keyboard.press(at % 2 ? "Backspace" : "x");
    await page.waitForTimeout(150);
    return page.evaluate(() => window.latency);
  });
});

const picture = `AnimView == [name |-> "circle", attrs |-> [cx |-> n % 200, cy |-> 20, r |-> 9], children |-> <<>>, innerText |-> ""]`;
const steps = `${start}Next == n' = n + 1 /\\ f' = [f EXCEPT ![n % 4] = @ + 1]\nShort == n < 1000\n${picture}`;
const traced = { ...work("Steps", steps, "INIT Init NEXT Next INVARIANT Short"), watches: ["f[0] + f[1]"] };
await withPage(isolated, link(traced), async ({ page }) => {
  const scrub = async (slider) => {
    const frames = [];
    for (let at = 0, last = await new Promise(requestAnimationFrame); at <= 1000; at += 4) {
      slider.value = at;
      slider.dispatchEvent(new Event("input", { bubbles: true }));
      frames.push(-last + (last = await new Promise(requestAnimationFrame)));
    }
    return frames;
  };
  await report("frame while scrubbing 1,000 steps", 1, () => page.locator("ravel-trace [type=range]").evaluate(scrub));
});

const [spec, config] = process.argv.slice(2);
if (config) {
  const read = (path) => [basename(path), readFileSync(path, "utf8")];
  const files = Object.fromEntries(process.argv.slice(2).map(read));
  for (const workers of [1, 2]) {
    await report(`Check on ${workers} thread(s)`, 3, () =>
      withPage(
        isolated,
        link({ spec: basename(spec), config: basename(config), files }),
        async ({ page, press, status }) => {
          await press("Settings");
          await page.getByLabel("Threads").fill(String(workers));
          await press("Close");
          await page.evaluate(() => addEventListener("click", () => (window.clickedAt = Date.now()), true));
          await press("Check");
          await status("Holds");
          return page.evaluate(() => Date.now() - window.clickedAt);
        },
      ),
    );
  }
}
await (await browser()).close();
