// Stands in for TLC.

import { spawnSync } from "node:child_process";

process.exit(spawnSync("ravel", ["tlc", ...process.argv.slice(2)], { stdio: "inherit" }).status);
