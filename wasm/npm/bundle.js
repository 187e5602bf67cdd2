// Assembles the package from `src` and `generated`. `./dev build` runs this last.

import { copyFileSync, cpSync, rmSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

process.chdir(fileURLToPath(new URL(".", import.meta.url)));
rmSync("dist", { recursive: true, force: true });

/** Swaps wasm-bindgen-rayon's script for our `startWorkers`. */
const ownPool = {
  name: "own-pool",
  setup(bundler) {
    bundler.onResolve({ filter: /\/workerHelpers\.js$/ }, () => ({ path: resolve("src/worker/host.ts") }));
  },
};

const nodePlatform = {
  name: "node-platform",
  setup(bundler) {
    bundler.onResolve({ filter: /\/platform\/current\.js$/ }, () => ({ path: resolve("src/platform/node.ts") }));
  },
};

const common = {
  absWorkingDir: process.cwd(),
  bundle: true,
  format: "esm",
  target: "es2022",
  plugins: [ownPool],
  logLevel: "warning",
  // wasm-bindgen's code repeats a key, and names `import.meta` in a loader that we do not use.
  logOverride: { "duplicate-object-key": "silent", "empty-import-meta": "silent" },
};
const forNode = { ...common, platform: "node", plugins: [ownPool, nodePlatform] };

await Promise.all([
  build({
    ...common,
    entryPoints: { browser: "src/browser.ts", ui: "src/ui/index.ts", embed: "src/embed/index.ts" },
    outdir: "dist",
    splitting: true,
    minify: true,
    loader: { ".css": "text" },
  }),
  // A classic script without imports can also be started from a copy, as it must be if it comes from another origin.
  build({ ...common, entryPoints: ["src/worker/browser.ts"], outfile: "dist/browser-worker.js", format: "iife" }),
  build({ ...forNode, entryPoints: ["src/node.ts"], outfile: "dist/node.js" }),
  // A worker starts sooner without Node's loader for ES modules.
  build({
    ...forNode,
    entryPoints: ["src/worker/node.ts"],
    outfile: "dist/node-worker.cjs",
    format: "cjs",
  }),
  // The command is a single file one level up, which finds the others as if it were among them.
  build({
    ...forNode,
    entryPoints: ["src/cli.ts"],
    outfile: "cli.js",
    banner: { js: '#!/usr/bin/env node\nconst dist = new URL("dist/", import.meta.url);' },
    define: { "import.meta.url": "dist" },
  }),
]);

for (const name of ["single", "threaded", "command"]) copyFileSync(`generated/${name}.wasm`, `dist/${name}.wasm`);
cpSync("generated/declarations", "dist/types", { recursive: true });
copyFileSync("../../LICENSE", "LICENSE");
copyFileSync("../../docs/npm.md", "README.md");
