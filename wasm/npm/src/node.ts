// The package's entry point for Node.

export * from "./index.js";
