// The licences of the packages and crates that end up in a bundle or a binary, which have to travel with it.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

const licencesIn = (folder) =>
  readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^((un)?licen[cs]e|copying|copyright|notice)/i.test(entry.name))
    .map(({ name }) => readFileSync(join(folder, name), "utf8").replaceAll("\r", "").trim());

/** The name and the licence of the npm package in a folder. */
function packageNotice(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const texts = licencesIn(folder);
  if (!texts.length) throw new Error(`${name} is bundled, but has no licence file to pass on`);
  return `${name} ${version} (${license})\n\n${texts.join("\n\n")}\n`;
}

/** `results` are esbuild's, of builds that ran in `base`. */
export function packageNotices(results, base) {
  const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const folders = new Set(inputs.flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
  return [...folders].map((folder) => packageNotice(resolve(base, folder))).sort();
}

const cargo = (...words) =>
  execFileSync("cargo", [...words, "--quiet", "--locked", "--all-features"], {
    cwd: new URL(".", import.meta.url),
    encoding: "utf8",
    maxBuffer: Infinity,
  });

/** Other people's crates that are linked into `roots`. Macros and build scripts leave none of their own code there. */
function linkedCrates(target, roots) {
  const flags = ["--target", target, "--edges", "normal,no-proc-macro", "--prefix", "none"];
  const tree = cargo("tree", ...flags, ...roots.flatMap((root) => ["--package", root]));
  const linked = new Set(tree.match(/^\S+ v\S+/gm));
  const { packages } = JSON.parse(cargo("metadata", "--format-version", "1", "--filter-platform", target));
  return packages.filter(({ name, version, source }) => source && linked.has(`${name} v${version}`));
}

const STANDARD_LIBRARY = `The Rust standard library (MIT OR Apache-2.0)

Copyright The Rust Project Contributors. The texts of both licences are in this file.
`;
const NO_FILE = "These crates come without a licence file. They are under the licences named, by their authors.";

/** Those of the workspace's crates `roots`, built for `target`. A text that many crates share is given once. */
export function crateNotices(target, roots) {
  const groups = new Map();
  const add = (text, line) => {
    const key = text.replace(/\s+/g, " ");
    if (!groups.has(key)) groups.set(key, { text, lines: new Set() });
    groups.get(key).lines.add(line);
  };
  for (const { name, version, license, authors, repository, manifest_path } of linkedCrates(target, roots)) {
    const [title, texts] = [`${name} ${version} (${license})`, licencesIn(dirname(manifest_path))];
    for (const text of texts) add(text, title);
    if (!texts.length) add(NO_FILE, [title, ...authors, repository].filter(Boolean).join(", "));
  }
  return [STANDARD_LIBRARY, ...[...groups.values()].map(({ text, lines }) => `${[...lines].join("\n")}\n\n${text}\n`)];
}

/** The text of a file NOTICES.txt. */
export const notices = (preface, ...lists) => [`${preface}\n`, ...lists.flat()].join(`\n${"-".repeat(80)}\n\n`);
