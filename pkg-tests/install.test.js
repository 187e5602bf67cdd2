// The tarball: what is in it, and the commands of docs/install.md that install it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, cpSync, existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { parse } from "./manual/pages.js";
import { project, root, tarball } from "./support.js";

const installed = join(project, "node_modules/ravel-check");
const read = (path) => readFileSync(join(installed, path), "utf8");
const manifest = JSON.parse(read("package.json"));

test("the manual's commands install the package and check a spec", () => {
  const cwd = join(project, "a new projéct");
  mkdirSync(cwd);
  writeFileSync(join(cwd, "package.json"), "{}");
  copyFileSync(tarball, join(cwd, basename(tarball)));
  cpSync(join(root, "examples"), join(cwd, "examples"), { recursive: true });
  const { content } = parse("docs/install.md").blocks.find(({ marks }) => marks.test === "pkg-tests/install.test.js");
  const env = { ...process.env, npm_config_offline: "true", npm_config_audit: "false" };
  assert.match(execFileSync("bash", ["-ec", content], { cwd, env, encoding: "utf8" }), /^holds/m);
  assert.ok(existsSync(join(cwd, "node_modules/.bin/ravel")));
});

test("it has what its manifest names, and no sources", () => {
  const entries = Object.values(manifest.exports).filter((entry) => typeof entry === "object");
  for (const path of [...entries.flatMap(Object.values), manifest.bin.ravel]) assert.ok(read(path), path);
  assert.deepEqual(readdirSync(installed).sort(), ["LICENSE", "README.md", "cli.js", "dist", "package.json"]);
  assert.equal(read("LICENSE"), readFileSync(join(root, "LICENSE"), "utf8"));
  assert.equal(manifest.scripts, undefined);
});

test("its README links to no file that it lacks", () => {
  const { links, anchors } = parse("README.md", read("README.md"));
  const leadsSomewhere = ({ target }) => target.startsWith("https://") || anchors.has(target.replace(/^#/, ""));
  assert.deepEqual(
    links.filter((link) => !leadsSomewhere(link)),
    [],
  );
});

test("the package and the playground have the licences of the crates in their WebAssembly", () => {
  const named = (text, crates) => crates.filter((name) => new RegExp(`^${name} \\d[\\d.]+ \\(`, "m").test(text));
  const crates = ["clap_builder", "dlmalloc", "leptos", "rayon", "serde_derive", "tokio", "varisat"];
  const [ofPackage, ofSite] = [read("dist/NOTICES.txt"), readFileSync(join(root, "dist/NOTICES.txt"), "utf8")];
  assert.deepEqual(named(ofPackage, crates), ["clap_builder", "dlmalloc", "rayon", "varisat"]);
  assert.deepEqual(named(ofSite, crates), ["leptos"]);
  assert.match(ofPackage, /Copyright .* Jannis Harder/);
});
