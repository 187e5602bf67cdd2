// The manual's samples for browsers, taken from their pages and run against the packed package.

import assert from "node:assert/strict";
import { execFileSync, execSync } from "node:child_process";
import { appendFileSync, cpSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { createServer } from "vite";
import * as vitepress from "vitepress";
import { open, serve } from "./chromium.js";
import { parse } from "./manual/pages.js";
import { project, root } from "./support.js";

const untaken = new Set(
  ["docs/embedding.md", "docs/playground.md"]
    .flatMap((page) => parse(page).blocks)
    .filter(({ marks }) => marks.test === "pkg-tests/generators.test.js"),
);

/** Takes the blocks under a heading. */
const fences = (heading) => [...untaken].filter((block) => block.heading === heading && untaken.delete(block));

/** A project with the package and `tools` installed, in which a section's instructions have been followed. */
function follow(heading, tools = []) {
  const folder = join(project, heading.replace(" ", "-"));
  cpSync(join(project, "node_modules"), join(folder, "node_modules"), { recursive: true, verbatimSymlinks: true });
  cpSync(join(project, "package.json"), join(folder, "package.json"));
  for (const tool of tools) symlinkSync(join(root, "node_modules", tool), join(folder, "node_modules", tool));
  for (const { language, content, marks } of fences(heading)) {
    if (language === "sh") {
      execSync(content, { cwd: folder });
    } else {
      mkdirSync(dirname(join(folder, marks.title)), { recursive: true });
      writeFileSync(join(folder, marks.title), content);
    }
  }
  return folder;
}

const build = (tool, cwd) => execFileSync(join(root, "node_modules/.bin", tool), ["build"], { cwd, stdio: "pipe" });

async function checkClock(page) {
  await page.getByRole("button", { name: "Check" }).click();
  await page.locator("ravel-verdict").getByText("Morning").first().waitFor();
  await page.locator("ravel-trace").waitFor();
  const report = await page.locator("ravel-spec").evaluate((spec) => spec.report);
  assert.deepEqual([report.verdict, report.trace.states.length], ["violated", 4]);
}

async function visit(context, settings) {
  const server = await serve(settings);
  context.after(server.close);
  return { server, ...(await open(`${server.origin}/`)) };
}

test("plain HTML", async (context) => {
  const { page, close } = await visit(context, { root: follow("Plain HTML"), policy: true });
  await checkClock(page);

  const background = () => page.locator(".frame").evaluate((frame) => getComputedStyle(frame).backgroundColor);
  const light = await background();
  await page.evaluate((css) => {
    document.adoptedStyleSheets = [new CSSStyleSheet()];
    document.adoptedStyleSheets[0].replaceSync(css);
    document.body.className = "dark";
  }, fences("The element")[0].content);
  assert.notEqual(await background(), light);
  await close();
});

test("Vite", async (context) => {
  const folder = follow("Vite");
  await context.test("built", async (context) => {
    build("vite", folder);
    const { page, server, close } = await visit(context, { root: join(folder, "dist"), policy: true, gzip: true });
    await page.getByRole("button", { name: "Check" }).waitFor();
    assert.ok(server.requests.reduce((sum, { bytes }) => sum + bytes, 0) < 30_000);
    await checkClock(page);
    await close();
  });
  await context.test("from the dev server", async (context) => {
    // Chromium asks for this by itself, and would log its absence.
    writeFileSync(join(folder, "favicon.ico"), "");
    const server = await createServer({ root: folder, logLevel: "warn", server: { host: "127.0.0.1", port: 0 } });
    context.after(() => server.close());
    await server.listen();
    const { page, close } = await open(server.resolvedUrls.local[0]);
    await checkClock(page);
    await close();
  });
});

test("VitePress", async (context) => {
  const folder = follow("VitePress", ["vitepress", "vue"]);
  const [{ content: command }] = fences("Checking Markdown files");
  const output = execSync(command, {
    cwd: folder,
    encoding: "utf8",
    env: { ...process.env, npm_config_offline: "true" },
  });
  assert.match(output, /ok +index\.md:3: Clock\.tla: violated \(Morning\)/);

  await context.test("from the dev server", async (context) => {
    writeFileSync(join(folder, "favicon.ico"), "");
    const warn = context.mock.method(console, "warn");
    const server = await vitepress.createServer(folder, { host: "127.0.0.1" });
    context.after(() => server.close());
    await server.listen();
    const { page, close } = await open(server.resolvedUrls.local[0]);
    await checkClock(page);
    assert.equal(warn.mock.callCount(), 0);
    await close();
  });

  const tricky =
    '---- MODULE Sets ----\n\nASSUME {{1}} # {{2}} /\\ <<"</pre><b>&amp;">> # <<>>\n    \\* import.meta.env\n====';
  writeFileSync(join(folder, "sets.md"), `::: tip\n\`\`\`tla verdict=holds\n${tricky}\n\`\`\`\n:::\n`);
  appendFileSync(join(folder, "index.md"), "\n[Sets](sets.md)\n");
  build("vitepress", folder);
  const { page, close } = await visit(context, { root: join(folder, ".vitepress/dist") });
  await checkClock(page);

  const scheme = () => page.locator(".frame").evaluate((frame) => getComputedStyle(frame).colorScheme);
  await page.getByRole("switch").first().click();
  assert.equal(await scheme(), "dark");

  // Vue makes this page's element itself, and the reload then gets it from the server.
  for (const arrive of [() => page.getByRole("link", { name: "Sets" }).click(), () => page.reload()]) {
    await arrive();
    await page.getByRole("tab", { name: "Sets.tla" }).waitFor();
    assert.deepEqual(await page.locator("ravel-spec").evaluate((spec) => spec.files), { "Sets.tla": tricky });
  }
  await close();
});

test("the element for nets", async (context) => {
  const [{ content }] = fences("Petri nets");
  const folder = join(project, "net");
  cpSync(join(root, "examples/nets"), join(folder, "examples/nets"), { recursive: true });
  cpSync(join(project, "node_modules/ravel-check/dist"), join(folder, "dist"), { recursive: true });
  const imports = { "ravel-check": "./dist/browser.js", "ravel-check/ui/net": "./dist/ui-net.js" };
  writeFileSync(
    join(folder, "index.html"),
    `<!doctype html><script type="importmap">${JSON.stringify({ imports })}</script>
    <ravel-net></ravel-net><script type="module">${content}</script>`,
  );
  const { page, close } = await visit(context, { root: folder });
  await page.waitForFunction(() => document.querySelector("ravel-net").run?.firings.length > 0);
  await page.locator("ravel-net").getByText("cutting").first().waitFor();
  await close();
});

test("every sample that is marked for this file has been run", () => {
  assert.deepEqual(
    [...untaken].map(({ place }) => place),
    [],
  );
});
