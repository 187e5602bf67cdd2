// `ravel docs` and the plugin for markdown-it, from the packed package.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import MarkdownIt from "markdown-it";
import { project } from "./support.js";

const fence = (info, text, mark = "```") => `${mark}${info}\n${text}\n${mark}\n`;
const counter = (bound, next = "(n + 1) % 4", extended = "Naturals") =>
  `---- MODULE Count ----\nEXTENDS ${extended}\nVARIABLE n\nInit == n = 0\nNext == n' = ${next}\nSmall == n < ${bound}\n====`;
const CONFIG = "INIT Init NEXT Next INVARIANT Small";
const sample = (settings, text) => `${fence(`tla ${settings}`, text)}\n${fence("cfg", CONFIG)}`;
const HOLDS = sample("verdict=holds", counter(9));
const WRONG = sample("verdict=holds", counter(2));

function folderOf(files) {
  const folder = mkdtempSync(join(project, "docs-"));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

const COMMAND = join(project, "node_modules/.bin/ravel");
const ravel = (cwd, ...words) => spawnSync(COMMAND, words, { cwd, encoding: "utf8" });
const docs = (files, ...words) => ravel(folderOf(files), "docs", ...words);

function outcome(files, ...words) {
  const { status, stdout } = docs(files, "--output", "json", ...words);
  return { code: status, ...JSON.parse(stdout) };
}

const statuses = ({ samples }) => Object.fromEntries(samples.map(({ file, status }) => [file, status]));

test("blocks are found wherever Markdown allows them, and nowhere else", () => {
  const found = {
    "bom.md": `\uFEFF${HOLDS}`,
    "crlf.markdown": HOLDS.replaceAll("\n", "\r\n"),
    "deep/list.md": `1. Step\n\n${HOLDS.replace(/^/gm, "   ")}`,
    "marks.md": sample('{1,3} [Count.tla] title="A counter" verdict="holds" readonly', counter(9)),
    "quote.md": HOLDS.replace(/^/gm, "> "),
    "tildes.mdx": HOLDS.replaceAll("```", "~~~"),
  };
  const folder = folderOf({
    ...found,
    "node_modules/a.md": WRONG,
    ".cache/a.md": WRONG,
    "a.txt": WRONG,
    "comment.md": `<!--\n${WRONG}-->`,
    "quoted.md": fence("md", WRONG, "````"),
    "other.md": fence("cfg linenums=1", "[metadata]") + fence("tla", "x' = x + 1") + fence("tla", counter(2)),
  });
  symlinkSync(folder, join(folder, "loop"));
  const { status, stdout } = ravel(folder, "docs");
  const lines = Object.keys(found).map((name) => `ok   ${name}:${name.includes("list") ? 3 : 1}: Count.tla: holds\n`);
  assert.equal(stdout, `${lines.join("")}\n6 specs: 6 passed\n1 module not checked, for want of a verdict\n`);
  assert.equal(status, 0);
});

test("a verdict passes only if all that is declared of it is true", () => {
  const stuck = counter(9, "1 /\\ n = 0");
  const live = counter(9).replace("====", "Stays == [][n' > n]_n\n====");
  const property = (name) =>
    fence(`tla verdict=violated ${name}`, live) + fence("cfg", "INIT Init NEXT Next PROPERTY Stays");
  const cases = [
    ["passed", sample("verdict=violated", counter(2))],
    ["passed", sample("verdict=violated invariant=Small", counter(2))],
    ["passed", sample("verdict=violated deadlock", stuck)],
    ["passed", property("property=Stays")],
    ["passed", sample("verdict=error code=unknown-name", counter("m"))],
    ["failed", WRONG],
    ["failed", sample("verdict=violated", counter(9))],
    ["failed", sample("verdict=violated invariant=Other", counter(2))],
    ["failed", sample("verdict=violated deadlock", counter(2))],
    ["failed", sample("verdict=violated invariant=Small", stuck)],
    ["failed", property("invariant=Stays")],
    ["failed", sample("verdict=error code=unexpected-token", counter("m"))],
    ["failed", sample("verdict=unknown", counter(9))],
  ];
  const { code, samples, summary } = outcome({ "a.md": cases.map(([, text]) => text).join("\n") });
  assert.deepEqual(
    samples.map(({ status }) => status),
    cases.map(([status]) => status),
  );
  assert.deepEqual([code, summary], [1, { passed: 5, failed: 8, error: 0, unknown: 0, unchecked: 0 }]);
});

test("a module gets the page's configurations and its nearest other modules", () => {
  const bound = (value) => fence("tla", `---- MODULE Bound ----\nEXTENDS Base\nLimit == ${value}\n====`);
  const user = counter("Limit", undefined, "Naturals, \\* and\n  Bound");
  const result = outcome({
    "blocks.md": fence("tla verdict=holds", `${counter(9)}\n---- CONFIG Count ----\n${CONFIG}\n====`),
    "configs.md": WRONG.replace("holds", "violated") + fence("cfg verdict=holds", "INIT Init NEXT Next"),
    "modules.md": [
      sample("verdict=violated", user),
      bound(2),
      bound(9),
      sample("verdict=holds", user),
      bound(1),
      fence("tla", "---- MODULE Base ----\n===="),
    ].join("\n"),
  });
  assert.deepEqual(result.summary, { passed: 5, failed: 0, error: 0, unknown: 0, unchecked: 1 });
  assert.equal(outcome({ "a.md": fence("tla verdict=holds", counter(9)) + HOLDS }).samples[0].status, "error");
});

test("errors and traces point into the Markdown file", () => {
  const files = {
    "a.md": `# Title\n\n${sample("verdict=holds", counter("m")).replace(/^/gm, "> ")}`,
    "b.md": `Text\n\n${WRONG}\n${fence("cfg verdict=holds", "INIT Init\nNEXT Nxet")}`,
  };
  const { code, samples } = outcome(files);
  const place = ({ file, line, column, source }) => [file, line, column, source];
  assert.deepEqual(place(samples[0].report.diagnostics[0]), ["a.md", 9, 16, "> Small == n < m"]);
  assert.deepEqual(place(samples[1].report.violation.location).slice(0, 2), ["b.md", 9]);
  assert.deepEqual(place(samples[2].report.diagnostics[0]), ["b.md", 19, 6, "NEXT Nxet"]);
  assert.equal(code, 2);
  const { stdout } = docs(files);
  assert.match(stdout, /^FAIL a\.md:3: Count\.tla: expected holds, got error \(unknown-name\)\n[^]*--> a\.md:9:16/);
  assert.match(stdout, /FAIL b\.md:3: Count\.tla: expected holds, got violated \(Small\)\n[^]*n = 2/);
});

test("a PlusCal algorithm is checked itself, whatever translation is stored", () => {
  const text = [
    "---- MODULE Algo ----",
    "(* --algorithm Algo",
    "variable x = 0;",
    "begin A: x := 1;",
    "      B: x := y;",
    "end algorithm *)",
    "\\* BEGIN TRANSLATION",
    "VARIABLE x",
    "Spec == x = 0 /\\ [][x' = x]_x",
    "\\* END TRANSLATION",
    "====",
  ].join("\n");
  const { samples } = outcome({
    "a.md": `Text\n\n${fence("tla verdict=holds", text)}${fence("cfg", "SPECIFICATION Spec")}`,
  });
  const [{ code, file, line, column }] = samples[0].report.diagnostics;
  assert.deepEqual([code, file, line, column], ["unknown-name", "a.md", 8, 15]);
});

test("a faulty setting is refused, with its file and line", () => {
  const faults = [
    ["tla verdit=holds", /no setting `verdit`/],
    ["tla violated", /no setting `violated`/],
    ["tla {verdict=holds}", /no setting/],
    ["tla [verdict=holds]", /no setting/],
    ["tla verdict=hold", /not a valid/],
    ["tla verdict = holds", /not a valid/],
    ["tla verdict=holds verdict=violated", /set twice/],
    ["tla verdict=holds invariant=Small", /does not fit/],
    ["tla invariant=Small", /does not fit/],
    ["tla verdict=violated deadlock invariant=Small", /exclude each other/],
    ["tla verdict=holds readonly=false", /not a valid/],
    ["tla verdict=holds constructor", /no setting/],
    ["tal verdict=holds", /only a `tla` or `cfg` block/],
    ["cfg verdict=holds", /no module comes before/],
    ["tla verdict=holds", /not a whole module/, "x == 1"],
  ];
  const pages = faults.map(([info, , text = counter(9)], at) => [`${10 + at}.md`, `Text\n\n${fence(info, text)}`]);
  const { code, diagnostics, samples } = outcome({ ...Object.fromEntries(pages), "good.md": HOLDS });
  assert.equal(diagnostics.length, faults.length);
  diagnostics.forEach(({ file, line, message }, at) => {
    assert.deepEqual([file, line], [pages[at][0], 3]);
    assert.match(message, faults[at][1]);
  });
  assert.deepEqual([code, statuses({ samples })], [2, { "good.md": "passed" }]);
  const { stderr } = docs({ "\x1b[2J.md": fence("tla \x1b[31m", counter(9)) });
  assert.match(stderr, /\.md:1: error: there is no setting/);
  assert.ok(!stderr.includes("\x1b"));
});

test("a limit gives 3, unless something worse has happened", () => {
  const endless = sample("verdict=holds", counter("n + 1", "n + 1"));
  assert.equal(docs({ "a.md": endless }, "--timeout", "0.1").status, 3);
  const vast = sample(
    "verdict=holds",
    counter(9, "Cardinality({s \\in SUBSET (1..100) : n \\in s})", "Naturals, FiniteSets"),
  );
  const result = outcome({ "a.md": vast, "b.md": vast.replace("holds", "unknown"), "c.md": WRONG });
  assert.deepEqual([result.code, statuses(result)], [1, { "a.md": "unknown", "b.md": "passed", "c.md": "failed" }]);
});

test("an interruption passes nothing, not even a declared `unknown`", async () => {
  const cwd = folderOf({ "a.md": HOLDS + sample("verdict=unknown", counter("n + 1", "n + 1")) });
  const child = spawn(COMMAND, ["docs"], { cwd });
  await once(child.stdout, "data");
  child.kill("SIGINT");
  assert.deepEqual(await once(child, "exit"), [3, null]);
});

test("paths choose the files, and finding nothing is an error", () => {
  const files = { "a.md": WRONG, "sub/b.md": HOLDS, "c.txt": HOLDS, "none/d.md": fence("tla", counter(9)) };
  assert.equal(outcome(files, "sub", "./sub/b.md", "c.txt").summary.passed, 2);
  const refusals = [
    [["none"], /nothing to check: no block declares a verdict in 1 Markdown file\n/],
    [["sub", "gone.md"], /cannot read gone\.md: no such file/],
    [["/dev/zero"], /larger than 16 MiB/],
    [["--timeout", "soon"], /--timeout.*write a number/],
    [["--timout", "1"], /--timout/],
  ];
  for (const [words, message] of refusals) {
    const { status, stderr } = docs(files, ...words);
    assert.match(stderr, message);
    assert.equal(status, 2);
  }
  assert.equal(outcome(files, "--nonsense").diagnostics[0].code, "usage");
});

test("the help mentions it, and other commands do without the Markdown parser", () => {
  assert.match(ravel(project, "help").stdout, /^ {2}docs +Check the specs in Markdown/m);
  assert.match(ravel(project, "docs", "--help").stdout, /Usage: ravel docs/);
  assert.match(ravel(project, "help", "docs").stdout, /Usage: ravel docs/);
  const hasParser = (file) => readFileSync(join(project, "node_modules/ravel-check", file), "utf8").includes("linkify");
  assert.deepEqual([hasParser("cli.js"), hasParser("dist/node-docs.js")], [false, true]);
});

const plugin = await import(pathToFileURL(createRequire(join(project, "a.js")).resolve("ravel-check/markdown")));
const render = (text, env) => new MarkdownIt().use(plugin.default).render(text, env);

test("the plugin makes an element of each sample, whose text stays text", () => {
  const html = render(sample("verdict=holds readonly autocheck", `${counter(9)}\n</pre><img> {{ 1 }} &lt;`));
  const text = "[^<>{}]*";
  const file = (name) => `<pre data-file="Count\\.${name}"><code>${text}</code></pre>`;
  assert.match(html, new RegExp(`^<ravel-spec v-pre readonly autocheck>${file("tla")}${file("cfg")}</ravel-spec>\n$`));
  assert.match(html, /&#38;lt;/);
});

test("the plugin leaves other blocks alone, and throws at a faulty setting", () => {
  const plain = fence("tla", counter(9)) + fence("cfg", CONFIG) + fence("js", "1");
  assert.equal(render(plain), new MarkdownIt().render(plain));
  const explained = render(HOLDS.replace("```cfg", "With this:\n```cfg") + fence("cfg verdict=holds", CONFIG));
  assert.match(explained, /<\/ravel-spec>\n<p>With this:<\/p>\n<pre><code class="language-cfg">/);
  assert.equal(explained.match(/MODULE Count/g).length, 2);
  const faulty = `Text\n\n${sample("verdit=holds", counter(9))}`;
  assert.throws(() => render(faulty, { relativePath: "a.md" }), /a\.md:3: there is no setting `verdit`/);
});
