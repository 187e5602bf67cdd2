// Measures how long `ravel lsp` takes from a change to its diagnostics: node pkg-tests/measure-lsp.js FILE...
// The lint warnings of a spec above 32 kB come later, in a pause, and are not waited for.
// RAVEL_NATIVE is the binary. No file is written. The exit code is 1 if a median is above 50 ms.

import { basename, dirname, resolve } from "node:path";
import { Editor } from "./lsp-client.js";

const CHANGES = 20;
const GOAL = 50;

const files = process.argv.slice(2).map((file) => resolve(file));
if (files.length === 0) {
  console.error("usage: node pkg-tests/measure-lsp.js FILE...");
  process.exit(2);
}
for (const file of files) {
  const [editor, name] = [await new Editor(dirname(file)).start(), basename(file)];
  const text = editor.text(name);
  const errors = (await editor.type(name)).filter(({ severity }) => severity === 1).length;
  // A text without errors takes longest, since it passes every phase.
  const below = text.indexOf("\n", text.search(/----\s*MODULE/)) + 1;
  const times = [];
  for (let count = 1; count <= CHANGES; count++) {
    const changed = `${text.slice(0, below)}\\* ${"x".repeat(count)}\n${text.slice(below)}`;
    const start = performance.now();
    await editor.type(name, changed);
    times.push(performance.now() - start);
  }
  await editor.stop();
  times.sort((a, b) => a - b);
  const [least, median, most] = [0, CHANGES / 2, CHANGES - 1].map((at) => times[at].toFixed(1));
  const size = `${Math.round(Buffer.byteLength(text) / 1000)} kB, ${errors} errors`;
  console.log(`median ${median} ms, least ${least}, most ${most}: ${file} (${size})`);
  if (median > GOAL) process.exitCode = 1;
}
