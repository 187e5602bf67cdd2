// `bundle.js` makes this module, by wrapping the bindings of `wasm/ledger` in a function.

/** Evaluates the bindings anew. They keep the state of one WebAssembly instance in their variables. */
export function copy(): typeof import("../../generated/ledger/ledger.js");
