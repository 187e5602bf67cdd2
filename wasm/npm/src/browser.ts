// The package's entry point for browsers.

export * from "./index.js";
