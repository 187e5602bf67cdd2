// The licences of the packages that end up in a bundle, which have to travel with it.

import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";

/** The name and the licence of the package in a folder. */
function notice(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const file = readdirSync(folder).find((entry) => /^(licen[cs]e|copying)/i.test(entry));
  if (!file) throw new Error(`${name} is bundled, but has no licence file to pass on`);
  return `${name} ${version} (${license})\n\n${readFileSync(join(folder, file), "utf8").trim()}\n`;
}

/** `results` are esbuild's, of builds that ran in `base`. */
export function notices(preface, results, base) {
  const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const folders = new Set(inputs.flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
  const all = [...folders].map((folder) => notice(resolve(base, folder))).sort();
  return [`${preface}\n`, ...all].join(`\n${"-".repeat(80)}\n\n`);
}
