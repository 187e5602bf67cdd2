// Packs the package and installs it in an empty folder, as a user would get it.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

export const native = process.env.RAVEL_NATIVE ?? join(root, "target/debug/ravel");

/** The folder of a project that depends on the package and on nothing else. */
export const project = mkdtempSync(join(tmpdir(), "ravel-pkg-"));
process.on("exit", () => rmSync(project, { recursive: true, force: true }));

const npm = (...words) => execFileSync("npm", [...words, "--silent"], { cwd: project, encoding: "utf8" }).trim();
writeFileSync(join(project, "package.json"), JSON.stringify({ private: true, type: "module" }));
/** `./dev` packs it once for all the test files. */
export const tarball = process.env.RAVEL_TARBALL ?? join(project, npm("pack", join(root, "wasm/npm")));
npm("install", "--offline", "--no-audit", tarball);

/** The options for a spec of the repository, with its files in memory. `path` has no extension. */
function inMemory(path) {
  const name = path.split("/").at(-1);
  const file = (extension) => [name + extension, readFileSync(join(root, path + extension), "utf8")];
  return { spec: `${name}.tla`, files: Object.fromEntries([".tla", ".cfg"].map(file)) };
}

export const example = (name) => inMemory(`examples/${name}`);
export const fixture = (name) => inMemory(`native/tests/specs/${name}`);

/** The options for a spec with one state, in which the variable has the value `expression`. */
export function evaluating(expression, definitions = "") {
  const lines = ["---- MODULE E ----", "EXTENDS Naturals", "VARIABLE x", definitions, `Init == x = ${expression}`];
  const spec = [...lines, "Next == FALSE /\\ x' = x", "===="].join("\n");
  return { spec: "E.tla", files: { "E.tla": spec, "E.cfg": "INIT Init NEXT Next" } };
}

/**
 * Code to run in each worker before the package's own. It reports on a BroadcastChannel once the engine has asked that
 * thread a hundred times whether to stop, which takes millions of steps. A pool thread can be made to fail there.
 */
export function probe(fault = "") {
  return `{
    const load = Atomics.load, { Instance } = WebAssembly, channel = new BroadcastChannel("probe");
    channel.unref?.();
    let inPool = false, polls = 0;
    WebAssembly.Instance = function (module, imports) {
      const { exports } = new Instance(module, imports);
      const join = (receiver) => ((inPool = true), (polls = 0), exports.wbg_rayon_start_worker(receiver));
      return { exports: { ...exports, wbg_rayon_start_worker: join } };
    };
    Atomics.load = (...operands) => {
      if (++polls === 100) channel.postMessage(inPool ? "pool" : "leader");
      if (inPool) { ${fault} }
      return load(...operands);
    };
  }\n`;
}

/** Faults for `probe`, each with the reason that the report should give. */
export const FAULTS = [
  ["(function down() { down(); })();", /recurses too deeply/],
  ['throw new WebAssembly.RuntimeError("memory access out of bounds");', /out of bounds/],
];
