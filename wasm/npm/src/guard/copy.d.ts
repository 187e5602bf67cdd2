// `bundle.js` makes this module, by wrapping `judge.ts` and all that it imports in a function.

/** Evaluates those modules anew. Each of them keeps the state of one WebAssembly instance in its variables. */
export function copy(): typeof import("./judge.js");
