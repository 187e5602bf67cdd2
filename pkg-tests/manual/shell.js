// Runs the commands of a sample, as a reader would in a checkout.

import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, parse, resolve } from "node:path";
import { native, project, root } from "../support.js";

const bin = mkdtempSync(join(project, "bin-"));
symlinkSync(resolve(native), join(bin, "ravel"));
const standIns = join(root, "pkg-tests/manual/stand-ins");
for (const file of readdirSync(standIns)) {
  const script = `#!/bin/sh\nexec '${process.execPath}' '${join(standIns, file)}' "$@"\n`;
  writeFileSync(join(bin, parse(file).name), script, { mode: 0o755 });
}

/** A folder with the examples and the package. Its environment has no key, and a home of its own. */
export function scratch() {
  const cwd = mkdtempSync(join(project, "page-"));
  cpSync(join(root, "examples"), join(cwd, "examples"), { recursive: true });
  symlinkSync(join(project, "node_modules"), join(cwd, "node_modules"));
  cpSync(join(project, "package.json"), join(cwd, "package.json"));
  const HOME = join(cwd, ".home");
  mkdirSync(HOME);
  // The version managers of Rust and Python keep their programs in the real home.
  const { RUSTUP_HOME = join(homedir(), ".rustup"), PYENV_ROOT = join(homedir(), ".pyenv") } = process.env;
  const PATH = `${bin}:${process.env.PATH}`;
  return { cwd, env: { PATH, HOME, RUSTUP_HOME, PYENV_ROOT, LANG: "C.UTF-8", npm_config_offline: "true" } };
}

function isWhole(command) {
  if (command.endsWith("\\")) return false;
  const { status, stderr } = spawnSync("bash", ["-n", "-c", command], { encoding: "utf8" });
  // A here-document without its end is only a warning.
  return status === 0 && !stderr;
}

/** The commands of an `sh` or `console` block. Those of the latter have the output that is `shown`, and any `input`. */
export function commandsOf({ language, content, marks, place }) {
  const commands = [];
  const prompt = marks.prompt && new RegExp(`^(?:${marks.prompt})`);
  let open = false;
  for (const line of content.trimEnd().split("\n")) {
    const last = commands.at(-1);
    if (open) last.text += `\n${line}`;
    else if (language === "sh" && /^\s*(#|$)/.test(line)) continue;
    else if (language === "sh") commands.push({ text: line });
    else if (line.startsWith("$ ")) commands.push({ text: line.slice(2), shown: "" });
    else {
      if (!last) throw new Error(`${place}: a console block starts with "$ "`);
      if (prompt?.test(line)) last.input = `${last.input ?? ""}${line.replace(prompt, "")}\n`;
      else last.shown += `${line}\n`;
      continue;
    }
    open = !isWhole(commands.at(-1).text);
  }
  if (open) throw new Error(`${place}: the last command is unfinished`);
  return commands;
}

/**
 * Runs the commands in one shell, and gives the `code` and the `output`, of both streams, of each.
 * What they leave running in the background is then ended.
 */
export function run(commands, folder) {
  const step = ({ text, input }) => {
    const source = input === undefined ? "" : `<<'END OF INPUT'\n${input}END OF INPUT`;
    return `{ ${text}\n} ${source}\nprintf '\\0%d\\0' $?`;
  };
  const script = ["exec 2>&1", "set -o pipefail", ...commands.map(step), "kill $(jobs -p); wait"].join("\n");
  const options = { ...folder, encoding: "utf8", timeout: 240_000, maxBuffer: 1 << 26, stdio: ["ignore", "pipe"] };
  const { stdout, error, pid } = spawnSync("bash", ["-c", script], { ...options, detached: true });
  if (error?.code === "ETIMEDOUT") process.kill(-pid, "SIGKILL");
  const parts = stdout.split("\0");
  return commands.map((_, at) => ({ output: parts[2 * at] ?? "", code: Number(parts[2 * at + 1]) }));
}
