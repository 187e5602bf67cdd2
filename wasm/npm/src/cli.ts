// The `ravel` command. The module `command` parses and renders with the native binary's own code.

import { readFileSync } from "node:fs";
import type { WriteStream } from "node:tty";
import * as command from "../generated/command/command.js";
import type { Invocation, Progress, Report, Verdict } from "../generated/types.js";
import { node } from "./platform/node.js";
import { Runner } from "./runner.js";

const EXIT_CODES: Record<Verdict, number> = { holds: 0, violated: 1, error: 2, unknown: 3 };

const SIGNALS = ["SIGINT", "SIGTERM"];

/** A check that ends sooner than this shows no progress. */
const QUIET_SECONDS = 0.3;

const { stdout, stderr, env } = process;
let progressShown = false;

/** The same conventions as the native binary follows. */
function wantsColor(stream: WriteStream): boolean {
  if (env.NO_COLOR) return false;
  return Boolean(env.CLICOLOR_FORCE) || (stream.isTTY && env.CLICOLOR !== "0" && env.TERM !== "dumb");
}

function showProgress(progress: Progress, color: boolean): void {
  if (stderr.isTTY && env.TERM !== "dumb" && progress.stats.seconds > QUIET_SECONDS) {
    stderr.write(`\r${command.progressText(JSON.stringify(progress), color, stderr.columns)}\x1b[K`);
    progressShown = true;
  }
}

function afterProgress(text: string): string {
  const erase = progressShown ? "\r\x1b[K" : "";
  progressShown = false;
  return erase + text;
}

async function exit(output: string, errors: string, code: number): Promise<never> {
  const write = (stream: WriteStream, text: string) =>
    new Promise<NodeJS.ErrnoException | null | undefined>((resolve) => stream.write(text, resolve));
  await write(stderr, afterProgress(errors));
  const failure = await write(stdout, output);
  if (failure && failure.code !== "EPIPE") {
    await write(stderr, `error: cannot write to standard output: ${failure.message}\n`);
    process.exit(EXIT_CODES.unknown);
  }
  process.exit(code);
}

function text(report: Report, color: boolean): string {
  // The text shows values as TLA+, and their ITF form can nest deeper than the JSON reader allows.
  const trace = report.trace && {
    ...report.trace,
    states: report.trace.states.map((state) => ({ "#meta": state["#meta"] })),
  };
  return command.reportText(JSON.stringify({ ...report, trace }), color, stdout.isTTY ? stdout.columns : undefined);
}

async function check({ request, format, colors }: Extract<Invocation, { kind: "check" }>): Promise<never> {
  const interrupt = new AbortController();
  for (const signal of SIGNALS) {
    process.on(signal, () => {
      interrupt.abort();
    });
  }
  const report = await new Runner(node).run(
    { request, files: undefined },
    {
      signal: interrupt.signal,
      onProgress: (progress) => {
        showProgress(progress, colors.stderr);
      },
      onPrint: (line) => stderr.write(afterProgress(`${command.escapeLines(line)}\n`)),
    },
  );
  // Exiting waits for the workers, and one may be stuck reading a pipe. Another Ctrl-C then has to work.
  for (const signal of SIGNALS) process.removeAllListeners(signal);
  const output = format === "json" ? `${command.escapeJson(JSON.stringify(report))}\n` : text(report, colors.stdout);
  return exit(output, "", EXIT_CODES[report.verdict]);
}

// A reader that has gone away is no reason to stop.
for (const stream of [stdout, stderr]) stream.on("error", () => undefined);

command.initSync({ module: readFileSync(new URL("./command.wasm", import.meta.url)) });
const words = process.argv.slice(2);
const invocation = JSON.parse(command.parse(words, wantsColor(stdout), wantsColor(stderr))) as Invocation;
switch (invocation.kind) {
  case "reply":
    await exit(invocation.stdout, invocation.stderr, invocation.exit_code);
    break;
  case "check":
    await check(invocation);
}
