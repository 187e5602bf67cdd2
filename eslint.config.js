import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores(["target", "dist", "wasm/npm/cli.js", "wasm/npm/dist", "wasm/npm/generated"]),
  js.configs.recommended,
  { files: ["**/*.js"], languageOptions: { globals: globals.node } },
  // These tests hold functions that run in the page.
  { files: ["pkg-tests/**/*.js"], languageOptions: { globals: globals.browser } },
  {
    files: ["**/*.ts"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { "@typescript-eslint/switch-exhaustiveness-check": "error" },
  },
);
