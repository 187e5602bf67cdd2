// Assembles the package from `src` and `generated`. `./dev build` runs this last.

import { copyFileSync, cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { notices } from "./notices.js";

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
    bundler.onResolve({ filter: /\/compile-browser\.js$/ }, () => ({ path: resolve("src/ledger/compile-node.ts") }));
  },
};

/** Those that come with threads and without. */
const EDITIONS = ["", "-petri", "-full"];
const AGENTS = "-agents";

/** Gives a worker's script, which is written for the full modules, the bindings of this edition. */
const bindings = (edition) => ({
  name: "bindings",
  setup(bundler) {
    if (edition === AGENTS) {
      bundler.onResolve({ filter: /\/obey\.js$/ }, () => ({ path: resolve("src/worker/obey-agents.ts") }));
    }
    bundler.onResolve({ filter: /-full\/engine\.js$/ }, ({ path, resolveDir }) => ({
      path: resolve(resolveDir, path.replace("-full/", `${edition}/`)),
    }));
  },
});

/** What each `copy.js` wraps, by its folder. */
const COPIED = { guard: "src/guard/judge.ts", ledger: "generated/ledger/ledger.js" };

/** Makes the modules that the files `copy.d.ts` declare. Being bundled apart, one also shares no chunk with its user. */
const copies = {
  name: "copies",
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\/copy\.js$/ }, (it) => ({ path: basename(it.resolveDir), namespace: "copy" }));
    bundler.onLoad({ filter: /./, namespace: "copy" }, async ({ path }) => {
      const options = { entryPoints: [COPIED[path]], format: "iife", globalName: "made", write: false };
      const [{ text }] = (await build({ ...common, ...options })).outputFiles;
      return { contents: `export function copy() {\n${text}\nreturn made;\n}` };
    });
  },
};

const common = {
  absWorkingDir: process.cwd(),
  bundle: true,
  format: "esm",
  target: "es2022",
  plugins: [ownPool, copies],
  metafile: true,
  logLevel: "warning",
  // wasm-bindgen's code repeats a key, and names `import.meta` in a loader that we do not use.
  logOverride: { "duplicate-object-key": "silent", "empty-import-meta": "silent" },
};
const forNode = { ...common, platform: "node", plugins: [...common.plugins, nodePlatform] };

/** The script of a worker, once for each edition. */
const workers = (options, name, extension) =>
  [...EDITIONS, AGENTS].map((edition) =>
    build({
      ...options,
      outfile: `dist/${name}${edition}.${extension}`,
      plugins: [...options.plugins, bindings(edition)],
    }),
  );

const results = await Promise.all([
  build({
    ...common,
    entryPoints: { browser: "src/browser.ts", ui: "src/ui/index.ts" },
    outdir: "dist",
    splitting: true,
    minify: true,
    loader: { ".css": "text" },
  }),
  // Built apart, so that first use fetches a single chunk. A browser cannot be made to try a failed shared one again.
  build({
    ...common,
    entryPoints: { embed: "src/embed/index.ts" },
    chunkNames: "embed-[name]-[hash]",
    outdir: "dist",
    splitting: true,
    minify: true,
    loader: { ".css": "text" },
  }),
  // Also apart, so that a page without nets loads no more files because of them.
  build({
    ...common,
    entryPoints: { "ui-net": "src/ui/net/index.ts" },
    outdir: "dist",
    minify: true,
    loader: { ".css": "text" },
  }),
  build({ ...common, entryPoints: { ledger: "src/ledger/index.ts" }, outdir: "dist", minify: true }),
  build({
    ...common,
    entryPoints: { "layout-worker": "src/ui/drawing/worker.ts" },
    outdir: "dist",
    format: "iife",
    minify: true,
  }),
  // A classic script without imports can also be started from a copy, as it must be if it comes from another origin.
  ...workers(
    { ...common, entryPoints: ["src/worker/browser.ts"], format: "iife", minify: true },
    "browser-worker",
    "js",
  ),
  build({ ...forNode, entryPoints: ["src/node.ts"], outfile: "dist/node.js" }),
  build({ ...forNode, entryPoints: ["src/ledger/index.ts"], outfile: "dist/node-ledger.js" }),
  build({
    ...forNode,
    entryPoints: { "node-docs": "src/docs/command.ts", "node-markdown": "src/docs/markdown.ts" },
    outdir: "dist",
  }),
  // A worker starts sooner without Node's loader for ES modules.
  ...workers({ ...forNode, entryPoints: ["src/worker/node.ts"], format: "cjs" }, "node-worker", "cjs"),
  // The command is a single file one level up, which finds the others as if it were among them.
  build({
    ...forNode,
    entryPoints: ["src/cli.ts"],
    outfile: "cli.js",
    banner: { js: '#!/usr/bin/env node\nconst dist = new URL("dist/", import.meta.url);' },
    define: { "import.meta.url": "dist" },
  }),
]);

// Vite warns of the import with which the embed tries again, unless it has this comment. Minifying would remove it.
writeFileSync(
  "dist/embed.js",
  readFileSync("dist/embed.js", "utf8").replace(/\bimport\((?!")/g, "$&/* @vite-ignore */"),
);

const pairs = EDITIONS.flatMap((edition) => [`single${edition}`, `threaded${edition}`]);
for (const name of [...pairs, `single${AGENTS}`, "command", "ledger"]) {
  copyFileSync(`generated/${name}.wasm`, `dist/${name}.wasm`);
}
// The elements need a DOM, but a server must be able to import a page's modules.
writeFileSync("dist/node-ui.js", "export {};\n");
copyFileSync("../../LICENSE", "LICENSE");
copyFileSync("../../docs/npm.md", "README.md");

// Only the declarations that the entry points reach. The others name packages that a user does not have.
const { exports } = JSON.parse(readFileSync("package.json", "utf8"));
const declarations = new Set(
  Object.values(exports).flatMap(({ types }) => (types ? relative("dist/types", types) : [])),
);
for (const file of declarations) {
  const source = join("generated/declarations", file);
  cpSync(source, join("dist/types", file));
  for (const [, path] of readFileSync(source, "utf8").matchAll(/"(\.\.?\/[^"]+)\.js"/g)) {
    declarations.add(join(dirname(file), `${path}.d.ts`));
  }
}

writeFileSync(
  "dist/NOTICES.txt",
  notices("The scripts of ravel-check contain code from these packages.", results, "."),
);
