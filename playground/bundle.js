// Completes the site around the Leptos app. Trunk runs this last, on the folder that then becomes `dist`.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, join, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { crateNotices, notices, packageNotices } from "../wasm/npm/notices.js";

if (!process.env.TRUNK_STAGING_DIR || !process.env.RAVEL_WASM_PATCH) throw new Error("this is a step of `./dev build`");
const site = resolve(process.env.TRUNK_STAGING_DIR);
const here = fileURLToPath(new URL(".", import.meta.url));
const APP = "ravel-playground.js";

const common = {
  absWorkingDir: here,
  outdir: site,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  metafile: true,
  logLevel: "warning",
};

/** The site holds the package as it is published, so that the app and other sites' embeds load the same files. */
const packageBeside = {
  name: "package-beside",
  setup(bundler) {
    bundler.onResolve({ filter: /^ravel-check$/ }, () => ({ path: "./ravel/browser.js", external: true }));
    bundler.onResolve({ filter: /^ravel-check\/ledger$/ }, () => ({ path: "./ravel/ledger.js", external: true }));
    bundler.onResolve({ filter: /^ravel-check\/ui$/ }, () => ({ path: "./ravel/ui.js", external: true }));
    bundler.onResolve({ filter: /^ravel-check\/ui\/net$/ }, () => ({ path: "./ravel/ui-net.js", external: true }));
  },
};

const forBrowsers = (path) => !/^(types$|node|command\.wasm$)/.test(basename(path));
cpSync(join(here, "../wasm/npm/dist"), join(site, "ravel"), { recursive: true, filter: forBrowsers });

// It makes the download smaller.
const module = join(site, "ravel-playground_bg.wasm");
execFileSync(process.env.RAVEL_WASM_PATCH, [module, module], { stdio: "inherit" });

const results = await Promise.all([
  build({
    ...common,
    entryPoints: { bridge: "js/bridge.ts" },
    splitting: true,
    loader: { ".css": "text" },
    plugins: [packageBeside],
  }),
  build({
    ...common,
    entryPoints: { "guard-worker": "js/agents/worker.ts", "ledger-worker": "js/ledger/worker.ts" },
    plugins: [packageBeside],
  }),
  build({
    ...common,
    entryPoints: [join(site, APP)],
    external: ["./bridge.js"],
    allowOverwrite: true,
    // wasm-bindgen repeats a key.
    logOverride: { "duplicate-object-key": "silent" },
  }),
  build({
    ...common,
    outdir: undefined,
    outfile: join(site, "style.css"),
    stdin: { contents: '@import "style/main.css"; @import "js/boot.css";', loader: "css", resolveDir: here },
  }),
]);
// They are now part of the app's script.
rmSync(join(site, "snippets"), { recursive: true, force: true });

const preface = "The playground contains code from these packages and crates, and from those in ravel/NOTICES.txt.";
const crates = crateNotices("wasm32-unknown-unknown", ["ravel-playground"]);
writeFileSync(join(site, "NOTICES.txt"), notices(preface, packageNotices(results, here), crates));

/** The modules that must be there before the app can start. A browser would find them one round trip at a time. */
async function firstModules() {
  const options = { absWorkingDir: site, entryPoints: [APP], write: false, logLevel: "error" };
  const { inputs } = (await build({ ...common, ...options, outdir: "unused" })).metafile;
  const found = new Set([APP]);
  for (const name of found) {
    for (const { path, kind } of inputs[name].imports) if (kind === "import-statement") found.add(path);
  }
  return [...found];
}

const script = (name, entry, constants) =>
  build({
    ...common,
    format: "iife",
    entryPoints: { [name]: entry },
    define: Object.fromEntries(Object.entries(constants).map(([key, value]) => [key, JSON.stringify(value)])),
  });

const [example] = JSON.parse(readFileSync(join(site, "examples/gallery.json"), "utf8"));
await script("boot", "js/boot.ts", {
  MODULES: await firstModules(),
  EXAMPLE: ["gallery.json", ...example.files].map((name) => `examples/${name}`),
});

const digest = (bytes) => createHash("sha256").update(bytes).digest("hex").slice(0, 16);
const paths = readdirSync(site, { recursive: true })
  .filter((path) => statSync(join(site, path)).isFile() && !/^[._]/.test(basename(path)))
  .map((path) => path.replaceAll(sep, "/"))
  .sort();
const files = Object.fromEntries(paths.map((path) => [path, digest(readFileSync(join(site, path)))]));
const release = digest(JSON.stringify(files));
await script("service-worker", "js/service-worker/index.ts", { RELEASE: release, FILES: files });

const page = readFileSync(join(site, "index.html"), "utf8");
const stamped = page.replace(/(name="ravel-release" content=")/, `$1${release}`);
if (stamped === page) throw new Error("index.html has no place for the release");
writeFileSync(join(site, "index.html"), stamped);
