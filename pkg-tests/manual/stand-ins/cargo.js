// Stands in for `cargo run`, with the binary that is already built.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";

assert.deepEqual(process.argv.slice(2, 5), ["run", "--release", "--"]);
process.exit(spawnSync("ravel", process.argv.slice(5), { stdio: "inherit" }).status);
