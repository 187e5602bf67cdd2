// Checks that each crate's package has every file that the compiler read for it.
// Its input is what `cargo test --no-run --message-format json` prints for the whole workspace.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename, dirname, join, normalize, relative, resolve } from "node:path";

const cargo = (...words) =>
  execFileSync("cargo", [...words, "--quiet", "--locked"], { encoding: "utf8", maxBuffer: Infinity });
const lines = (text) => text.trim().split("\n");

const artifacts = lines(readFileSync(0, "utf8"))
  .map((line) => JSON.parse(line))
  .filter(({ reason }) => reason === "compiler-artifact");

/** The compiler's list of what it read. A binary is copied away from its list, so its unit tests stand in for it. */
function listOf({ target, profile, filenames: [file] }) {
  if (!target.kind.includes(profile.test ? "bin" : "lib")) return [];
  return [join(dirname(file), `${basename(file).replace(/^lib|\.\w+$/g, "")}.d`)];
}

/** Each file is also a rule of its own, without prerequisites. */
const filesIn = (list) =>
  [...readFileSync(list, "utf8").matchAll(/^([^#\n].*):$/gm)].map(([, path]) => path.replaceAll("\\ ", " "));

function faultsOf({ name, manifest_path, readme }) {
  const folder = relative(".", dirname(manifest_path));
  const read = artifacts
    .filter((it) => it.manifest_path === manifest_path)
    .flatMap(listOf)
    .flatMap(filesIn);
  // The bindings are empty on this target.
  if (!read.length && folder !== "wasm") return [`${name} was not built`];
  const packaged = new Set(lines(cargo("package", "--list", "--allow-dirty", "--package", name)));
  // A path that leaves the crate and comes back is also broken in a package, so it is not resolved first.
  const isPackaged = (path) => path.startsWith(`${folder}/`) && packaged.has(normalize(path.slice(folder.length + 1)));
  const isReadme = (path) => name === "ravel-codes" && resolve(path) === resolve(folder, readme);
  const lacking = [...read, `${folder}/LICENSE`].filter((path) => !isPackaged(path) && !isReadme(path));
  return lacking.map((path) => `the package of ${name} lacks ${path}`);
}

const { packages } = JSON.parse(cargo("metadata", "--no-deps", "--format-version", "1"));
for (const fault of packages.filter(({ publish }) => publish === null).flatMap(faultsOf)) {
  console.error(`error: ${fault}`);
  process.exitCode = 1;
}
