// The built site as a release, and a later one to put in its place.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { eventually, site } from "./playground.js";

export const read = (path) => readFileSync(join(site, path), "utf8");

/** Those that the service worker keeps. */
export const files = readdirSync(site, { recursive: true }).filter(
  (path) => statSync(join(site, path)).isFile() && !["service-worker.js", "_headers"].includes(path),
);

export const release = /name="ravel-release" content="(\w+)"/.exec(read("index.html"))[1];
export const NEXT = "0123456789abcdef";

export const CHANGED = "examples/DieHard.tla";
export const [RENAMED, ADDED] = ["NOTICES.txt", "CREDITS.txt"];

const digest = (text) => createHash("sha256").update(text).digest("hex").slice(0, 16);

/**
 * The routes that make a host serve a later release under `base`. One example differs, one file has a new name, the
 * scripts that load on first use have new names too, and its workers are of another build.
 */
export function nextRelease(base = "/") {
  const rename = (text) => text.replace(/\b(graph|proof|elements)-[A-Z0-9]{8}\.js/g, "$1-LATER000.js");
  const routes = { [base + RENAMED]: { status: 404 }, [base + ADDED]: read(RENAMED) };
  let worker = rename(read("service-worker.js")).replaceAll(release, NEXT).replace(`"${RENAMED}"`, `"${ADDED}"`);
  for (const path of files.filter((path) => path.endsWith(".js") || path === CHANGED)) {
    const old = read(path);
    const text = path === CHANGED ? `${old}\nA later release.\n` : rename(old).replace(/ravel [\da-f]{8}\b/, "ravel 2");
    worker = worker.replace(digest(old), digest(text));
    routes[base + path] = { status: 404 };
    routes[base + rename(path)] = text;
  }
  const page = read("index.html").replace(release, NEXT);
  return { ...routes, [base]: page, [`${base}index.html`]: page, [`${base}service-worker.js`]: worker };
}

export const releaseOf = (page) => page.locator("meta[name=ravel-release]").getAttribute("content");

/** Waits until the service worker has all the files of a release. */
export const cachedWhole = (page, name = release) =>
  eventually(async () => {
    const count = await page.evaluate(async (name) => {
      const cache = `ravel ${new URL(".", location.href)} ${name}`;
      return (await caches.has(cache)) ? (await (await caches.open(cache)).keys()).length : 0;
    }, name);
    assert.equal(count, files.length);
  }, 120_000);
