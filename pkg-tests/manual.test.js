// Runs every sample of the manual, and checks its commands, flags and links. `docs/testing.md` describes how.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { allCommands, checkCalls, commandIn, flagsOf } from "./manual/command-line.js";
import { PAGES, parse, root } from "./manual/pages.js";
import { faultsIn } from "./manual/samples.js";
import { project } from "./support.js";

/** What cannot be run here, by how the command or the block starts. Its calls of `ravel` are still checked. */
const EXCUSED = {
  "./dev ": "It builds and runs these tests.",
  "vim.lsp.config": "It needs Neovim.",
  "yosys ": "It needs Yosys. What it writes is in examples/hardware.",
};

/** What looks like a flag and is in no help: a hidden alias, and words of PlusCal, Cargo and CSS. */
const UNLISTED_FLAGS = ["--format", "--fair", "--features", "--no-default-features", "--ravel-max-height"];

const pages = new Map(PAGES.map((page) => [page, parse(page)]));
const all = (kind) => [...pages.values()].flatMap((found) => found[kind]);
const isExcused = (text) => Object.keys(EXCUSED).some((start) => text.startsWith(start));
const assertNone = (faults) => assert.ok(faults.length === 0, faults.join("\n"));

/** What `check` throws for each of `items`, with the item's place. */
const faultsOf = (items, check) =>
  items.flatMap((item) => {
    try {
      check(item);
      return [];
    } catch ({ message }) {
      return [`${item.place}: ${message}`];
    }
  });

for (const [page, { blocks }] of pages) {
  if (blocks.length) test(`the samples of ${page}`, () => assertNone(faultsIn(blocks, isExcused)));
}

test("each excuse is needed", () => {
  const lines = all("blocks").flatMap(({ content }) => content.split("\n"));
  assertNone(Object.keys(EXCUSED).filter((start) => !lines.some((line) => line.startsWith(start))));
});

test("the package's README has the samples of docs/npm.md", () => {
  const packed = parse("README.md", readFileSync(join(project, "node_modules/ravel-check/README.md"), "utf8"));
  const texts = ({ blocks }) => blocks.map(({ content }) => content);
  assert.deepEqual(texts(packed), texts(pages.get("docs/npm.md")));
});

test("the commands and flags in the text exist", () => {
  const known = new Set([...[[], ...allCommands()].flatMap(flagsOf), ...UNLISTED_FLAGS]);
  const check = ({ text, heading, leads }) => {
    checkCalls(text);
    const flag = /^--[a-z][a-z-]*/.exec(text)?.[0];
    if (flag) assert.ok(known.has(flag), `no command has the flag ${flag}`);
    // A table under a command's heading lists that command's flags.
    if (flag && leads && heading.startsWith("ravel ")) {
      checkCalls(`ravel ${commandIn(heading.split(" ").slice(1)).join(" ")} ${flag}`);
    }
  };
  assertNone(faultsOf(all("spans"), check));
});

test("the files and Cargo targets in the text exist", () => {
  const metadata = ["metadata", "--no-deps", "--offline", "--format-version", "1"];
  const { packages } = JSON.parse(execFileSync("cargo", metadata, { cwd: root, maxBuffer: 1 << 26 }));
  const check = ({ text }) => {
    for (const [path] of text.matchAll(
      /(?<![^ ])(core|native|wasm|playground|pkg-tests|examples)\/[\w./-]+(?![^ ])/g,
    )) {
      assert.ok(existsSync(join(root, path)), `there is no ${path}`);
    }
    if (!/(^| )cargo (run|test) /.test(text)) return;
    const chosen = packages.filter(({ name }) => name === (/ -p (\S+)/.exec(text)?.[1] ?? name));
    const targets = chosen.flatMap(({ targets }) => targets.map(({ kind, name }) => `--${kind} ${name}`));
    const target = /--(test|example) \S+/.exec(text)?.[0];
    assert.ok(target ? targets.includes(target) : chosen.length, `Cargo has nothing for \`${text}\``);
  };
  assertNone(faultsOf(all("spans"), check));
});

test("each command and each flag is in the manual", () => {
  const code = [...all("spans").map(({ text }) => text), ...all("blocks").map(({ content }) => content)];
  const words = new Set(code.join(" ").match(/[\w-]+/g));
  const missing = (path) => [...path, ...flagsOf(path)].filter((word) => !words.has(word));
  assertNone(allCommands().flatMap((path) => missing(path).map((word) => `ravel ${path.join(" ")}: ${word}`)));
});

test("links lead to a file and a heading", () => {
  const check = ({ target, place }) => {
    if (/^https?:/.test(target)) return;
    const [page, [path, anchor]] = [place.split(":")[0], target.split("#")];
    const file = path ? join(dirname(page), path) : page;
    assert.ok(existsSync(join(root, file)), `there is no ${file}`);
    if (anchor) assert.ok(pages.get(file)?.anchors.has(anchor), `${file} has no heading #${anchor}`);
  };
  assertNone(faultsOf(all("links"), check));
});

test("the README lists every page", () => {
  const listed = pages.get("README.md").links.map(({ target }) => target);
  assertNone(PAGES.filter((page) => page.startsWith("docs/") && !listed.includes(page)));
});

test("the pages that sources and messages name exist", () => {
  const sources = (folder) =>
    readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
      const path = `${folder}/${entry.name}`;
      if (entry.isDirectory()) return /^(target|dist|generated|node_modules)$/.test(entry.name) ? [] : sources(path);
      return /\.(rs|ts|md|txt|toml)$/.test(path) ? [path] : [];
    });
  const missing = (file) =>
    (readFileSync(join(root, file), "utf8").match(/(?<![\w/])docs\/[\w-]+\.md/g) ?? [])
      .filter((page) => !pages.has(page) && page !== "docs/page.md")
      .map((page) => `${file}: ${page}`);
  assertNone(["core", "native", "wasm", "playground", "docs", "skills"].flatMap(sources).flatMap(missing));
});

test("the examples' configurations give constants only the values that TLC reads", () => {
  const files = readdirSync(join(root, "examples"), { recursive: true }).filter((name) => name.endsWith(".cfg"));
  const bare = (name) => readFileSync(join(root, "examples", name), "utf8").replace(/\\\*.*|"[^"]*"|<-/g, "");
  // Those are numbers, strings, names, and sets of these.
  assertNone(files.filter((name) => /[^\w\s={},]/.test(bare(name))));
});

test("a sample that is wrong, or that nothing runs, is a fault", () => {
  const fence = (info, text) => `\`\`\`${info}\n${text}\n\`\`\`\n`;
  const cases = [
    [fence("text", "a"), /nothing runs/],
    ["    indented\n", /nothing runs/],
    [fence("sh exti=1", "true"), /no mark/],
    [fence("sh", "true\nravel check examples/DieHard.tla"), /exits with 1, not 0/],
    [fence("sh", "false | cat"), /exits with 1/],
    [fence("sh", "exit\ntrue"), /exits with NaN/],
    [fence("console", "$ ravel eval '1 + 1'\n3"), /the page shows/],
    [fence("console", "$ seq 3\n1\n...\n2"), /the page shows/],
    [fence("sh", "echo 1") + fence("text output", "2"), /the page shows/],
    [fence("js", "console.log(1 + 1); // 3"), /the page shows/],
    [fence("js", 'import { nothing } from "ravel-check";'), /node fails/],
    [fence("json", "{,}"), /JSON/],
    [fence("json", '{ "command": "ravel", "args": ["mcp", "--rot", "a"] }'), /no flag --rot/],
    [fence("lua", 'cmd = { "ravel", "lps" }'), /no command `ravel lps`/],
    [fence("toml", "a ="), /python3 fails/],
    [fence('tla title="A.tla"', "---- MODULE A ----\nB == C\n===="), /ravel fails/],
    [fence('text title="a.txt"', "a"), /no command of the page uses/],
    [fence("tla from=examples/DieHard.tla", "NotSolved == big # 5"), /the page shows/],
    [fence("rust test=Cargo.toml", "fn main() {}"), /does not read/],
  ];
  for (const [text, fault] of cases) assert.match(faultsIn(parse("a.md", text).blocks).join(), fault);
});
