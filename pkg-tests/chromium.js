// A static server, and pages in Chromium that must stay free of errors and of requests to other hosts.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after } from "node:test";
import { gzipSync } from "node:zlib";
import { chromium } from "playwright-core";

export const STRICT_POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";

export const ISOLATION = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};
const SHARING = { "Access-Control-Allow-Origin": "*", "Cross-Origin-Resource-Policy": "cross-origin" };
const TYPES = {
  "": "text/html; charset=utf-8",
  ".html": "text/html; charset=utf-8",
  ".css": "text/css",
  ".js": "text/javascript",
  ".json": "application/json",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
  ".webmanifest": "application/manifest+json",
};

/**
 * Serves the folder `root` under the path `base`, on a port of its own.
 *
 * - `isolated`, `cors` and `gzip` turn those on. `policy` is a content security policy, or `true` for the strict one.
 * - `routes` has answers by whole path, which come before files. Each is a body, `{ status, type, headers, body }`, or a
 *   function of the request and the response that returns one of those or else answers by itself.
 * - `requests` gets `{ path, status, bytes }` for each answer, with the size of the body as it was sent.
 */
export async function serve({ root, base = "/", isolated, policy, cors, gzip, routes = {} } = {}) {
  const requests = [];
  const common = {
    ...(isolated && ISOLATION),
    ...(cors && SHARING),
    ...(policy && { "Content-Security-Policy": policy === true ? STRICT_POLICY : policy }),
  };
  const fromDisk = (path) => {
    const file =
      root && path.startsWith(base) && join(root, path.slice(base.length), path.endsWith("/") ? "index.html" : "");
    if (file && statSync(file, { throwIfNoEntry: false })?.isFile()) return readFileSync(file);
    // Chromium asks for this by itself, and would log its absence.
    return { status: path === "/favicon.ico" ? 204 : 404 };
  };
  const server = createServer(async (request, response) => {
    const path = decodeURI(new URL(request.url, "http://localhost").pathname);
    const route = routes[path] ?? fromDisk(path);
    const answer = typeof route === "function" ? await route(request, response) : route;
    if (answer === undefined || response.headersSent) return;
    const isBody = typeof answer === "string" || answer instanceof Uint8Array;
    const { status = 200, type = TYPES[extname(path)], headers, body = "" } = isBody ? { body: answer } : answer;
    const sent = gzip ? gzipSync(body) : Buffer.from(body);
    requests.push({ path, status, bytes: sent.length });
    const content = {
      "Content-Type": type ?? "text/plain; charset=utf-8",
      ...(gzip && { "Content-Encoding": "gzip" }),
    };
    response.writeHead(status, { ...common, ...content, ...headers }).end(sent);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  return { origin: `http://127.0.0.1:${server.address().port}`, requests, close };
}

let launched;
after(async () => (await launched)?.close());

export const launchOptions = () => ({
  executablePath: process.env.CHROMIUM ?? assert.fail("set CHROMIUM to the browser's path, or run ./dev pkg-tests"),
  args: ["--disable-quic", "--disable-background-networking", "--disable-component-update"],
});

/** The one browser of this test file. */
export const browser = () => (launched ??= chromium.launch(launchOptions()));

/**
 * Opens a page. `context` is that of an earlier page, whose storage it then shares, or options for a new one.
 *
 * `problems` gets the errors, warnings and requests to other origins than `allowedOrigins`, of pages and of workers.
 * `close()` asserts that there were none, unless it or `open` is given `{ expectProblems: true }`.
 */
export async function open(url, { allowedOrigins = [], viewport, colorScheme, context: given, ...defaults } = {}) {
  const borrowed = typeof given?.newPage === "function";
  const context = borrowed ? given : await (await browser()).newContext(given);
  const origins = [url, ...allowedOrigins].map((address) => new URL(address).origin);
  const problems = [];
  const onConsole = (message) => {
    if (["error", "warning"].includes(message.type())) problems.push(`${message.text()} (${message.location().url})`);
  };
  const listeners = Object.entries({
    console: onConsole,
    serviceworker: (worker) => worker.on("console", onConsole),
    weberror: (failure) => problems.push(failure.error().stack || String(failure.error())),
    request(request) {
      const { protocol, origin, href } = new URL(request.url());
      if (protocol.startsWith("http") && !origins.includes(origin)) problems.push(`a request to ${href}`);
    },
  });
  for (const [event, listener] of listeners) context.on(event, listener);

  const page = await context.newPage();
  if (viewport) await page.setViewportSize(viewport);
  if (colorScheme) await page.emulateMedia({ colorScheme });
  await page.goto(url);

  async function close({ expectProblems = defaults.expectProblems } = {}) {
    for (const [event, listener] of listeners) context.off(event, listener);
    await (borrowed ? page : context).close();
    if (!expectProblems) assert.deepEqual(problems, []);
  }
  return { page, context, problems, close };
}
