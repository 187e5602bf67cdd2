// Runs or checks the blocks of one page, in their order and in one folder. `docs/testing.md` lists the marks.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { checkCalls } from "./command-line.js";
import { root } from "./pages.js";
import { commandsOf, run, scratch } from "./shell.js";
import { fits } from "./shown.js";

const MARKS = ["exit", "prompt", "output", "title", "from", "test"];
const TOML = "import sys, tomllib; tomllib.load(open(sys.argv[1], 'rb'))";

/** The command that reads a file of each language. Any other file has to be named by a command of its page. */
const READERS = {
  tla: ["ravel", "parse"],
  cfg: ["ravel", "parse"],
  toml: ["python3", "-c", TOML],
  js: ["node", "--check"],
};

function succeed([program, ...words], folder) {
  const { status, stdout, stderr, error } = spawnSync(program, words, { ...folder, encoding: "utf8" });
  assert.equal(status, 0, `${program} fails: ${error ?? stdout + stderr}`);
  return stdout;
}

const compare = (shown, real, options) =>
  assert.ok(fits(shown, real, options), `the page shows\n${shown}\nbut the real text is\n${real}`);

function checkJson(text) {
  try {
    JSON.parse(text);
  } catch {
    for (const line of text.trimEnd().split("\n")) JSON.parse(line);
  }
}

class Reader {
  folder = scratch();
  /** What the last commands printed, for an `output` block. */
  printed = null;
  /** A hidden script, which goes before the next one. */
  prelude = "";

  constructor(blocks, isExcused) {
    this.isExcused = isExcused;
    this.scripts = blocks.filter(({ language, marks }) => /^(sh|console|js)$/.test(language) && !marks.title);
  }

  read(block) {
    const { language, content, marks } = block;
    for (const mark of Object.keys(marks)) assert.ok(MARKS.includes(mark), `there is no mark \`${mark}\``);
    if (marks.test) return this.elsewhere(block);
    if (marks.from) return this.excerpt(block);
    if (marks.output) return compare(content, this.printed ?? assert.fail("no command comes before this output"));
    if (marks.title) return this.save(block, marks.title);
    if (language === "sh" || language === "console") return this.shell(block);
    checkCalls(content);
    if (this.isExcused(content)) return;
    if (language === "js") return this.script(block);
    if (language === "json") return checkJson(content);
    if (language === "cfg" || language === "toml") return this.save(block, `Sample.${language}`);
    assert.fail("nothing runs or checks this block: docs/testing.md lists the ways");
  }

  elsewhere({ marks, page, content }) {
    checkCalls(content);
    assert.ok(readFileSync(join(root, marks.test), "utf8").includes(page), `${marks.test} does not read ${page}`);
  }

  excerpt({ marks, content }) {
    const base = marks.from.startsWith("./") ? this.folder.cwd : root;
    compare(content, readFileSync(join(base, marks.from), "utf8"), { excerpt: true });
  }

  save({ language, content }, name) {
    const path = join(this.folder.cwd, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content, { mode: content.startsWith("#!") ? 0o755 : 0o644 });
    checkCalls(content);
    if (language === "json") checkJson(content);
    else if (READERS[language]) succeed([...READERS[language], name], this.folder);
    else {
      const isUsed = this.scripts.some((script) => script.content.includes(name));
      assert.ok(isUsed, `no command of the page uses ${name}`);
    }
  }

  shell(block) {
    const all = commandsOf(block);
    const codes = String(block.marks.exit ?? 0).split(",");
    assert.ok([1, all.length].includes(codes.length), "`exit` has one code, or one for each command");
    all.forEach((command, at) => (command.codes = (codes[at] ?? codes[0]).split("|").map(Number)));
    for (const { text } of all) checkCalls(text);
    const commands = all.filter(({ text }) => !this.isExcused(text));
    const results = run(commands, this.folder);
    commands.forEach(({ text, shown, codes }, at) => {
      const { code, output } = results[at];
      assert.ok(codes.includes(code), `\`${text}\` exits with ${code}, not ${codes.join(" or ")}:\n${output}`);
      if (shown !== undefined) compare(shown, output);
    });
    this.printed = results.map(({ output }) => output).join("");
  }

  /** The comments after the calls of `console.log` are together what the script prints. */
  script({ content, hidden }) {
    if (hidden) return void (this.prelude += content);
    writeFileSync(join(this.folder.cwd, "sample.js"), this.prelude + content);
    this.prelude = "";
    this.printed = succeed(["node", "sample.js"], this.folder);
    const calls = content.split("\n").filter((line) => line.includes("console.log("));
    compare(calls.map((line) => / \/\/ (.*)/.exec(line)?.[1] ?? "...").join("\n"), this.printed);
  }
}

/** The faults of a page's blocks, each with its place. `isExcused` tells the commands and blocks that cannot be run. */
export function faultsIn(blocks, isExcused = () => false) {
  const reader = blocks.length && new Reader(blocks, isExcused);
  return blocks.flatMap((block) => {
    try {
      reader.read(block);
      return [];
    } catch (error) {
      return [`${block.place}: ${error.message}`];
    }
  });
}
