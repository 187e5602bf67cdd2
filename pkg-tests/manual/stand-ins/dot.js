// Stands in for Graphviz.

import assert from "node:assert/strict";
import { text } from "node:stream/consumers";

assert.match(await text(process.stdin), /^digraph [^]*}\n$/);
