// Drives the built playground as a user would.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { deflateSync } from "node:zlib";
import { browser, open, serve } from "./chromium.js";

export const site = fileURLToPath(new URL("../dist", import.meta.url));

const axe = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

export const stored = (name) => readFileSync(new URL(`stored/${name}`, import.meta.url), "utf8").trim();

export const hardware = (name) => readFileSync(new URL(`../examples/hardware/${name}`, import.meta.url), "utf8");

export const module = (name, body) => `---- MODULE ${name} ----\nEXTENDS Integers\n${body}\n====\n`;

export const work = (name, body, config, more) => ({
  spec: `${name}.tla`,
  files: { [`${name}.tla`]: module(name, body), ...(config && { [`${name}.cfg`]: config }), ...more },
});

/** The link format, written without the package. */
export const link = (content) => `#v1.${deflateSync(JSON.stringify(content)).toString("base64url")}`;

/** Counts up to `N` in two ways, and breaks `Small` at 3. */
export const counter = work(
  "Counter",
  `CONSTANT N
VARIABLE n
Init == n \\in {0, 1}
Up == /\\ n < N
      /\\ n' = n + 1
Reset == /\\ n = N
         /\\ n' = 0
\\* It stays below three.
Small == n < 3
Next == Up \\/ Reset`,
  "INIT Init NEXT Next CONSTANT N = 4 INVARIANT Small",
);

export const endless = work(
  "Endless",
  "VARIABLES a, b\nInit == a = 0 /\\ b = 0\nNext == \\E d \\in {0, 1} : a' = a + d /\\ b' = b + 1 - d",
  "INIT Init NEXT Next",
);

/** Runs in a page. From then on `window.jobs` has each job that a worker is given. */
export function recordJobs() {
  const { postMessage } = Worker.prototype;
  window.jobs = [];
  Worker.prototype.postMessage = function (order, ...rest) {
    if (order.kind === "run") window.jobs.push({ kind: order.job.task.kind, ...order.job.request });
    postMessage.call(this, order, ...rest);
  };
}

/** Retries an assertion until it holds. */
export async function eventually(assertion, patience = 30_000) {
  for (const deadline = Date.now() + patience; ; await new Promise((resolve) => setTimeout(resolve, 20))) {
    try {
      return await assertion();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

const inChromium = async (options) =>
  (await browser()).newContext({ ...options, permissions: ["clipboard-read", "clipboard-write"] });

/**
 * Opens the playground under a sub-path, and fails the test on any console error or outside request.
 * Nothing plays by itself unless `motion` is set, and there is no service worker unless `serviceWorker` is.
 * `newContext` makes the context from its options, if it is not to be an ordinary one of Chromium's.
 */
export async function visit(t, address = "", settings = {}) {
  const { isolated = true, routes, script, motion, serviceWorker, newContext = inChromium, ...options } = settings;
  const server = await serve({ root: site, base: "/play/", isolated, routes });
  const context = await newContext({
    viewport: { width: 1280, height: 800 },
    reducedMotion: motion ? "no-preference" : "reduce",
  });
  if (!serviceWorker) await context.addInitScript(() => delete Navigator.prototype.serviceWorker);
  if (script) await context.addInitScript(script);
  const home = `${server.origin}/play/`;
  const { page, close } = await open(home + address, { context, ...options });
  t.after(async () => {
    try {
      await close();
    } finally {
      await context.close();
      server.close();
    }
  });
  return { ...actions(page), home, server, context };
}

export function actions(page) {
  const editor = (id = "spec") => page.locator(`#${id}-editor .cm-content`);
  const button = (name) => page.getByRole("button", { name, exact: typeof name === "string" });
  const says = (selector, text) => page.locator(selector).filter({ hasText: text }).first().waitFor();
  return {
    page,
    editor,
    says,
    button,
    press: (name) => button(name).click(),
    tab: (name) => page.getByRole("tab", { name }).click(),
    status: (word) => says("#status", new RegExp(`^${word}$`)),
    /** Replaces all the text of an editor. */
    async write(text, id) {
      await editor(id).click();
      await page.keyboard.press("ControlOrMeta+a");
      await page.keyboard.insertText(text);
    },
    async download(name) {
      const [file] = await Promise.all([page.waitForEvent("download"), button(name).click()]);
      const bytes = readFileSync(await file.path());
      return { name: file.suggestedFilename(), text: bytes.toString(), bytes };
    },
    /** Picks files with Open. `files` has the text or the bytes of each, by name. */
    pick: (files) =>
      page
        .locator("header [type=file]")
        .setInputFiles(Object.entries(files).map(([name, it]) => ({ name, mimeType: "", buffer: Buffer.from(it) }))),
    async drop(files) {
      const dataTransfer = await page.evaluateHandle(
        (files) => {
          const transfer = new DataTransfer();
          for (const [name, bytes] of files) transfer.items.add(new File([new Uint8Array(bytes)], name));
          return transfer;
        },
        Object.entries(files).map(([name, it]) => [name, [...Buffer.from(it)]]),
      );
      await page.dispatchEvent("main", "dragenter", { dataTransfer });
      await page.dispatchEvent(".drop-zone:not([hidden])", "drop", { dataTransfer });
    },
    /** Asserts that the page is labelled and legible, and no wider than its window. */
    async audit() {
      if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe);
      const { violations } = await page.evaluate(() => window.axe.run({ runOnly: ["wcag2a", "wcag2aa", "wcag21aa"] }));
      assert.deepEqual(
        violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
        [],
      );
      assert.equal(await page.evaluate(() => document.body.scrollWidth), page.viewportSize().width);
    },
    step: (index) =>
      eventually(async () => assert.equal(await page.locator("ravel-trace").evaluate((it) => it.index), index)),
  };
}
