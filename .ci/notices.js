// Prints the licences of the crates in the native binary, for the target that the argument names.

import { crateNotices, notices } from "../wasm/npm/notices.js";

process.stdout.write(
  notices("The program ravel contains code from these crates.", crateNotices(process.argv[2], ["ravel-check"])),
);
