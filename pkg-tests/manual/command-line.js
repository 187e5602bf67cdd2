// Holds the commands and flags that a page mentions to the help of the real programs.

import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { native, project } from "../support.js";

const helps = new Map();

/** The help of a command such as `["ledger", "add"]`, or null. Only the npm package has `ravel docs`. */
function help(path) {
  const key = path.join(" ");
  if (!helps.has(key)) {
    const program = key === "docs" ? join(project, "node_modules/.bin/ravel") : native;
    const { status, stdout } = spawnSync(program, [...path, "--help"], { encoding: "utf8" });
    helps.set(key, status === 0 ? stdout : null);
  }
  return helps.get(key);
}

const hasCommands = (path) => /^Usage: .*[<[]COMMAND[>\]]$/m.test(help(path));
const flagsIn = (text) => text.match(/(?<![\w-])--[a-z][a-z-]*/g) ?? [];

/** The flags that a help lists, but not those that it only speaks of. */
export const flagsOf = (path) =>
  flagsIn(
    help(path)
      .match(/^ {2,6}-\S+(?: \S+)*|\[alias.*\]/gm)
      ?.join(" ") ?? "",
  );

/** The commands of a group, or the command itself. */
function within(path) {
  if (!hasCommands(path)) return [path];
  const names = help(path).match(/(?<=^ {2})[a-z][a-z\d-]*(?= {2})/gm);
  return names.filter((name) => name !== "help").flatMap((name) => within([...path, name]));
}

export function allCommands() {
  const { stdout } = spawnSync(native, ["completions", "elvish"], { encoding: "utf8" });
  const names = stdout.match(/(?<=&'ravel;)(?!help')[\w-]+(?=')/g);
  return [...names.flatMap((name) => within([name])), ["docs"]];
}

/** The command that `words`, which follow `ravel`, start with. Throws if there is none of that name. */
export function commandIn(words) {
  const path = [];
  for (const word of words) {
    if (!hasCommands(path) || !/^[a-z]/.test(word) || word === "help") break;
    path.push(word);
    if (help(path) === null) throw new Error(`there is no command \`ravel ${path.join(" ")}\``);
  }
  return path;
}

/** Throws unless `words` name a command, and only flags that it has. Those after `--` are another program's. */
export function checkWords(words) {
  const path = commandIn(words);
  const own = words.join(" ").replace(/'[^']*'|"[^"]*"| -- .*| [|#] .*/g, "");
  const unknown = flagsIn(own).find((flag) => flag !== "--help" && !flagsOf(path).includes(flag));
  if (unknown) throw new Error(`\`ravel ${path.join(" ")}\` has no flag ${unknown}`);
}

/** Checks each line of `text` that calls `ravel`, be it a command or a list of words in an editor's settings. */
export function checkCalls(text) {
  for (const [, rest] of text.matchAll(/(?:^|&& |time )(?:ravel|npx ravel-check) (.*)/gm)) checkWords(rest.split(/ +/));
  for (const [, list] of text.matchAll(/"ravel",?\s*(?:"?args"?\s*[:=]\s*\[|(?="[a-z]+"\s*[,}]))([^\]}]*)/g)) {
    checkWords(JSON.parse(`[${list}]`));
  }
}
