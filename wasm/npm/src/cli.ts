// The `ravel` command. The module `command` parses and renders with the native binary's own code.

import { readFileSync, writeFileSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import type { WriteStream } from "node:tty";
import { setFlagsFromString } from "node:v8";
import * as command from "../generated/command/command.js";
import type {
  Agenda,
  CheckRequest,
  Exit,
  Invocation,
  NetAnswer,
  Output,
  Progress,
  Report,
  Trace,
  Translation,
  Verdict,
  VerifyRequest,
} from "../generated/types.js";
import { readAtMost, real, reason, replace } from "./disk.js";
import type { Observers } from "./engine.js";
import { examine } from "./examine.js";
import { platform } from "./platform/node.js";
import type { Outcome, Task, WithFile } from "./protocol.js";
import { Runner } from "./runner.js";
import { isReport, withoutClaim, withoutInduction, withoutTypes } from "./unanswered.js";
import { CERTIFICATE_BYTES, verify } from "./verify.js";

const EXIT_CODES: Record<Verdict, number> = { holds: 0, violated: 1, error: 2, unknown: 3 };

const SIGNALS = ["SIGINT", "SIGTERM"];

/** A check that ends sooner than this shows no progress. */
const QUIET_SECONDS = 0.3;

const { stdout, stderr, env } = process;
let progressShown = false;
/** What the last line of `--progress json` showed. */
let lastLine: Progress | undefined;

const columns = () => (stdout.isTTY ? stdout.columns : undefined);

/** The same conventions as the native binary follows. */
function wantsColor(stream: WriteStream): boolean {
  if (env.NO_COLOR) return false;
  return Boolean(env.CLICOLOR_FORCE) || (stream.isTTY && env.CLICOLOR !== "0" && env.TERM !== "dumb");
}

function showProgress(progress: Progress, output: Output): void {
  if (progress.stats.seconds <= QUIET_SECONDS) return;
  if (output.progress === "json") {
    if (lastLine && progress.stats.seconds < lastLine.stats.seconds + 1) return;
    stderr.write(command.progressLine(JSON.stringify(progress), lastLine && JSON.stringify(lastLine.stats)));
    lastLine = progress;
  } else if (stderr.isTTY && env.TERM !== "dumb") {
    stderr.write(`\r${command.progressText(JSON.stringify(progress), output.colors.stderr, stderr.columns)}\x1b[K`);
    progressShown = true;
  }
}

function afterProgress(text: string): string {
  const erase = progressShown ? "\r\x1b[K" : "";
  progressShown = false;
  return erase + text;
}

/** Resolves to what went wrong, if anything did. */
function write(stream: WriteStream, text: string): Promise<NodeJS.ErrnoException | null | undefined> {
  return new Promise((done) => stream.write(text, done));
}

/** What has been written to standard output ahead of the ending. */
const earlierWrites: ReturnType<typeof write>[] = [];

async function exit({ stdout: output, stderr: errors, code }: Exit): Promise<never> {
  await write(stderr, afterProgress(errors));
  const failure = (await Promise.all([...earlierWrites, write(stdout, output)])).find(Boolean);
  if (failure && failure.code !== "EPIPE") {
    await write(stderr, `error: cannot write to standard output: ${failure.message}\n`);
    process.exit(EXIT_CODES.unknown);
  }
  process.exit(code);
}

/** The text shows values as TLA+, and their ITF form can nest deeper than the JSON reader allows. */
function withoutValues<T extends { trace: Trace | null }>(holder: T): T {
  const states = holder.trace?.states.map((state) => ({ "#meta": state["#meta"] }));
  return { ...holder, trace: holder.trace && { ...holder.trace, states } };
}

function forText(report: Report): string {
  return JSON.stringify({ ...withoutValues(report), further: report.further.map(withoutValues) });
}

function render(report: Report, output: Output): Exit {
  if (output.format === "json") {
    return { stdout: `${command.escapeJson(JSON.stringify(report))}\n`, stderr: "", code: EXIT_CODES[report.verdict] };
  }
  return JSON.parse(command.report(JSON.stringify(output), forText(report), columns())) as Exit;
}

/** Writes the trace's file, if one was asked for, and adds any failure to `ending`. */
function conclude(report: Report, output: Output, ending = render(report, output)): Exit {
  if (output.dump && report.trace) {
    try {
      writeFileSync(output.dump.path, command.traceFile(JSON.stringify(output.dump), JSON.stringify(report.trace)));
    } catch (error) {
      ending.stderr += command.unwritable(JSON.stringify(output), output.dump.path, reason(error));
    }
  }
  return ending;
}

function save({ files, warnings }: Translation, output: Output): Exit {
  const how = JSON.stringify(output);
  for (const { path, bytes } of files) {
    try {
      replace(path, Uint8Array.from(bytes));
    } catch (error) {
      return { stdout: "", stderr: command.unwritable(how, path, reason(error)), code: EXIT_CODES.error };
    }
  }
  const paths = files.map(({ path }) => path);
  return JSON.parse(command.translated(how, paths, JSON.stringify(warnings))) as Exit;
}

async function interruptible<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const interrupt = new AbortController();
  for (const signal of SIGNALS) {
    process.on(signal, () => {
      interrupt.abort();
    });
  }
  const outcome = await work(interrupt.signal);
  // Exiting waits for the workers, and one may be stuck reading a pipe. Another Ctrl-C then has to work.
  for (const signal of SIGNALS) process.removeAllListeners(signal);
  return outcome;
}

function run<T extends Task>(task: T, request: CheckRequest, observers: Observers): Promise<Outcome<T>> {
  return interruptible((signal) => new Runner().run({ task, request, files: undefined }, { ...observers, signal }));
}

function withFile(outcome: Report | WithFile): WithFile {
  return "verdict" in outcome ? { report: outcome, failure: null } : outcome;
}

/** Whether writing there would destroy what is being checked. */
function isInput(path: string, { spec, config }: CheckRequest): boolean {
  const target = real(path);
  return target !== undefined && (/\.(tla|cfg)$/i.test(target) || [spec, config ?? spec].map(real).includes(target));
}

async function certify(
  kind: "certify" | "prove",
  request: CheckRequest,
  path: string,
  output: Output,
  observers: Observers,
): Promise<Exit> {
  const how = JSON.stringify(output);
  if (isInput(path, request)) return JSON.parse(command.overwriting(how, path)) as Exit;
  const { report, file } = withFile(await run({ kind }, request, observers));
  let failure: string | undefined;
  try {
    if (file) replace(path, file);
  } catch (error) {
    failure = reason(error);
  }
  const shown = output.format === "json" ? JSON.stringify(report) : forText(report);
  const ending = command.certified(how, shown, path, file?.length, failure, columns());
  return conclude(report, output, JSON.parse(ending) as Exit);
}

async function certCheck(
  { against, workers, timeout, memory }: VerifyRequest,
  path: string,
  output: Output,
): Promise<Exit> {
  const show = (answer: unknown) =>
    JSON.parse(command.verified(JSON.stringify(output), JSON.stringify(answer))) as Exit;
  let certificate: Uint8Array;
  try {
    certificate = readAtMost(path === "-" ? 0 : path, CERTIFICATE_BYTES + 1);
  } catch (error) {
    const isMissing = ["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "");
    const why = isMissing ? `there is no file ${path}` : `cannot read ${path}: ${reason(error)}`;
    return show(withoutClaim("unreadable", why));
  }
  const options = {
    against,
    workers: workers ?? undefined,
    timeout: timeout ?? undefined,
    memory: memory ?? undefined,
  };
  return show(await interruptible((signal) => verify(new Runner(), certificate, { ...options, signal })));
}

async function compete(
  request: CheckRequest,
  path: string | null,
  output: Output,
  observers: Observers,
): Promise<Exit> {
  const how = JSON.stringify(output);
  if (path !== null && isInput(path, request)) return JSON.parse(command.overwriting(how, path)) as Exit;
  const task =
    path === null ? ({ kind: "check" } as const) : ({ kind: "circuit", binary: /\.aig$/i.test(path) } as const);
  const { report, failure, file } = withFile(await run(task, request, observers));
  const ending = conclude(report, output, JSON.parse(command.competitionReport(how, forText(report))) as Exit);
  if (path === null) return ending;
  if (failure !== null) ending.stderr += command.withoutCircuit(how, path, failure);
  try {
    if (file) writeFileSync(path, file);
  } catch (error) {
    ending.stderr += command.unwritable(how, path, reason(error));
  }
  return ending;
}

async function contest(request: CheckRequest, agenda: Agenda, output: Output, observers: Observers): Promise<Exit> {
  const how = JSON.stringify(output);
  const onAnswer = (answer: NetAnswer) => {
    stderr.write(afterProgress(""));
    earlierWrites.push(
      write(stdout, command.answered(how, JSON.stringify(agenda.examination), JSON.stringify(answer))),
    );
  };
  const job = { task: { kind: "examine" as const, ...agenda }, request, files: undefined };
  const report = await interruptible((signal) => examine(new Runner(), job, { ...observers, signal, onAnswer }));
  return JSON.parse(command.examined(how, JSON.stringify(report))) as Exit;
}

async function tlc(words: string[], freshSeed: number): Promise<Exit> {
  const now = () => Date.now() / 1000;
  let session: command.Tlc;
  try {
    session = new command.Tlc(words, platform.cores(), freshSeed, delimiter, now());
  } catch (reply) {
    if (typeof reply !== "string") throw reply;
    return JSON.parse(reply) as Exit;
  }
  stdout.write(session.opening());
  const report = await run({ kind: "check" }, JSON.parse(session.request()) as CheckRequest, {
    onRead: (path) => stdout.write(session.read(resolve(path))),
    onPrint: (line) => stdout.write(session.print(line, now())),
    onProgress: (progress) => stdout.write(session.progress(JSON.stringify(progress), now())),
  });
  const request = session.checked(JSON.stringify(report));
  if (request !== undefined) {
    session.explored(JSON.stringify(await run({ kind: "graph" }, JSON.parse(request) as CheckRequest, {})));
  }
  return JSON.parse(session.finish(now())) as Exit;
}

async function docs({ paths, timeout, output }: Extract<Invocation, { kind: "docs" }>): Promise<Exit> {
  const loaded = (await import(new URL("./node-docs.js", import.meta.url).href)) as typeof import("./docs/command.js");
  const options = { paths, timeout, json: output.format === "json", color: output.colors.stdout };
  const text = (report: Report) => {
    const shown = render(report, { ...output, format: "text" });
    return shown.stdout + shown.stderr;
  };
  const json = (answer: object, code: number) => JSON.parse(command.answer(JSON.stringify(answer), code)) as Exit;
  return loaded.docs(options, { ...command, text, json });
}

async function obey(invocation: Invocation): Promise<Exit> {
  if (invocation.kind === "reply") return invocation;
  if (invocation.kind === "docs") return docs(invocation);
  if (invocation.kind === "verify") return certCheck(invocation.request, invocation.path, invocation.output);
  const { request, output } = invocation;
  const observers: Observers = {
    onProgress: (progress) => {
      showProgress(progress, output);
    },
    onPrint: (line) => stderr.write(afterProgress(command.printed(JSON.stringify(output), line))),
  };
  switch (invocation.kind) {
    case "check":
      return conclude(await run({ kind: "check" }, request, observers), output);
    case "certify":
      return certify("certify", request, invocation.path, output, observers);
    case "prove":
      if (invocation.path !== null) return certify("prove", request, invocation.path, output, observers);
      return conclude(withFile(await run({ kind: "prove" }, request, observers)).report, output);
    case "induct": {
      const outcome = await run({ kind: "induct" }, request, observers);
      const report = isReport(outcome) ? withoutInduction(outcome) : outcome;
      return JSON.parse(command.induction(JSON.stringify(output), JSON.stringify(report), columns())) as Exit;
    }
    case "typecheck": {
      const outcome = await run({ kind: "typecheck" }, request, observers);
      const report = isReport(outcome) ? withoutTypes(outcome) : outcome;
      return JSON.parse(command.types(JSON.stringify(output), JSON.stringify(report), columns())) as Exit;
    }
    case "competition":
      return compete(request, invocation.circuit, output, observers);
    case "examine":
      return contest(request, invocation.agenda, output, observers);
    case "graph": {
      const outcome = await run({ kind: "graph" }, request, observers);
      if ("verdict" in outcome) return render(outcome, output);
      return JSON.parse(command.graph(JSON.stringify(output), JSON.stringify(outcome))) as Exit;
    }
    case "pcal": {
      const outcome = await run({ kind: "pcal", flags: invocation.flags }, request, observers);
      return "verdict" in outcome ? render(outcome, output) : save(outcome, output);
    }
  }
}

// A reader that has gone away is no reason to stop.
for (const stream of [stdout, stderr]) stream.on("error", () => undefined);

// Node 20 optimises even start-up code that has run once, and that takes a core from the search. Later ones wait longer.
if (process.versions.node.startsWith("20.")) setFlagsFromString("--wasm-tiering-budget=13000000");

command.initSync({ module: readFileSync(new URL("./command.wasm", import.meta.url)) });
const words = process.argv.slice(2);
const freshSeed = Math.floor(Math.random() * 2 ** 32);
if (words[0] === "tlc") await exit(await tlc(words.slice(1), freshSeed));
const colors = [wantsColor(stdout), wantsColor(stderr)] as const;
const invocation = command.parse(words, JSON.stringify(env), ...colors, columns(), freshSeed);
await exit(await obey(JSON.parse(invocation) as Invocation));
