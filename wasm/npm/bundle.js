// Assembles the package from `src` and `generated`. `./dev build` runs this last.

import { createHash } from "node:crypto";
import { copyFileSync, cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build, transform } from "esbuild";
import { crateNotices, notices, packageNotices } from "./notices.js";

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

/** The elements' styles become strings, which minifying a script would leave as they are. */
const styles = {
  name: "styles",
  setup(bundler) {
    bundler.onLoad({ filter: /\.css$/ }, async ({ path }) => ({
      contents: (await transform(readFileSync(path, "utf8"), { loader: "css", minify: true })).code,
      loader: "text",
    }));
  },
};

const pairs = EDITIONS.flatMap((edition) => [`single${edition}`, `threaded${edition}`]);
const ENGINES = [...pairs, `single${AGENTS}`];

/** It changes with all that a page and its workers have to agree on. */
const digest = createHash("sha256").update(readFileSync("src/protocol.ts"));
for (const name of ENGINES) digest.update(readFileSync(`generated/${name}.wasm`));

const common = {
  absWorkingDir: process.cwd(),
  bundle: true,
  format: "esm",
  target: "es2022",
  plugins: [ownPool, copies, styles],
  define: { BUILD: JSON.stringify(digest.digest("hex").slice(0, 8)) },
  metafile: true,
  logLevel: "warning",
  // wasm-bindgen's code repeats a key, and names `import.meta` in a loader that we do not use.
  logOverride: { "duplicate-object-key": "silent", "empty-import-meta": "silent" },
};
const forPages = { ...common, outdir: "dist", minify: true };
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
  build({ ...forPages, entryPoints: { browser: "src/browser.ts", ui: "src/ui/index.ts" }, splitting: true }),
  // Built apart, so that first use fetches a single chunk. A browser cannot be made to try a failed shared one again.
  build({
    ...forPages,
    entryPoints: { embed: "src/embed/index.ts" },
    chunkNames: "embed-[name]-[hash]",
    splitting: true,
  }),
  // Also apart, so that a page without nets loads no more files because of them.
  build({ ...forPages, entryPoints: { "ui-net": "src/ui/net/index.ts" } }),
  build({ ...forPages, entryPoints: { ledger: "src/ledger/index.ts" } }),
  build({ ...forPages, entryPoints: { "layout-worker": "src/ui/drawing/worker.ts" }, format: "iife" }),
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

for (const name of [...ENGINES, "command", "ledger"]) {
  copyFileSync(`generated/${name}.wasm`, `dist/${name}.wasm`);
}
// The elements need a DOM, but a server must be able to import a page's modules.
writeFileSync("dist/node-ui.js", "export {};\n");
copyFileSync("../../LICENSE", "LICENSE");
// The package has none of the other pages, so a link to one becomes its name.
writeFileSync(
  "README.md",
  readFileSync("../../docs/npm.md", "utf8").replace(/\[([^\]]+)\]\(([\w-]+\.md)(?:#[^)]*)?\)/g, (_, words, page) =>
    words === page ? `docs/${page}` : `${words} (docs/${page})`,
  ),
);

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

const modules = ["tla", "petri", "full", "agents", "command", "ledger"].map((name) => `ravel-wasm-${name}`);
writeFileSync(
  "dist/NOTICES.txt",
  notices(
    "The scripts of ravel-check contain code from these packages, and its WebAssembly modules from these crates.",
    packageNotices(results, "."),
    crateNotices("wasm32-unknown-unknown", modules),
  ),
);
