// `ravel docs`. It is a file of its own in the package, so that other commands do not load the Markdown parser.

import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { type Diagnostic, type Exit, type Report, VERSION } from "../../generated/types.js";
import { reason } from "../disk.js";
import { check } from "../node.js";
import type { Sample } from "./fences.js";
import { filesOf, markdownFiles, type Page, readPage, relocate, wholeLine } from "./pages.js";
import type { Settings } from "./settings.js";

const HELP = `Check the specs in Markdown files against the verdicts that they declare

Usage: ravel docs [OPTIONS] [PATH]...

Arguments:
  [PATH]...  Files, or folders to search apart from node_modules and dot folders [default: .]

Options:
      --timeout <SECONDS>  Give up on a spec after this long [default: 60]
      --output <FORMAT>    text or json [default: text]
      --color <WHEN>       auto, always or never [default: auto]
  -h, --help               Print help

A block declares its verdict after its language, and a cfg block below it configures it:
  \`\`\`tla verdict=holds
  \`\`\`tla verdict=violated [invariant=NAME | property=NAME | deadlock]
  \`\`\`tla verdict=error [code=CODE]
  \`\`\`tla verdict=unknown

Exit codes:
  0  every spec has the verdict that it declares
  1  a spec has another verdict
  2  the command line, a setting or a spec is at fault, or there is nothing to check
  3  a limit was reached, or the check was interrupted
`;

/** What the command borrows from the rest of `ravel`. */
export interface Shell {
  /** What `--color auto` comes to. */
  color: boolean | undefined;
  text(report: Report, color: boolean): string;
  /** These two keep control characters from the terminal. */
  escapeLines(text: string): string;
  escapeJson(json: string): string;
}

/** From the best to the worst, with their exit codes. */
const CODES = { passed: 0, unknown: 3, failed: 1, error: 2 };
type Status = keyof typeof CODES;

interface Result {
  file: string;
  line: number;
  spec: string;
  status: Status;
  expected: Settings;
  report: Report;
}

export async function docs(words: string[], shell: Shell): Promise<Exit> {
  const diagnostics: Diagnostic[] = [];
  const results: Result[] = [];
  let unchecked = 0;
  const complain = (code: string, message: string, hint: string, place = {}) =>
    diagnostics.push({ severity: "error", phase: "config", code, message, hint, notes: [], ...place });

  const options = readOptions(words);
  if (options === "help") return { stdout: HELP, stderr: "", code: 0 };
  // Even a command line that does not parse gets its answer in the form that it asks for.
  const json = "usage" in options ? /(^| )--output[ =]json( |$)/.test(words.join(" ")) : options.json;
  const interrupt = new AbortController();

  if ("usage" in options) {
    complain("usage", options.usage, "see `ravel docs --help`");
  } else {
    const unreadable = (path: string, error: unknown) =>
      complain("unreadable-file", `cannot read ${path}: ${reason(error)}`, "give Markdown files, or folders of them");
    const paths = options.paths.flatMap((path) => [...markdownFiles(path, unreadable)]);
    const pages: Page[] = [];
    for (const path of new Map(paths.map((path) => [resolve(path), path])).values()) {
      try {
        const page = readPage(path);
        for (const { line, message, hint } of page.problems)
          complain("bad-fence", message, hint, wholeLine(page, line));
        unchecked += page.unchecked;
        if (page.samples.length > 0) pages.push(page);
      } catch (error) {
        unreadable(path, error);
      }
    }
    if (pages.length === 0 && diagnostics.length === 0) {
      const message = `nothing to check: no block declares a verdict in ${counted(paths.length, "Markdown file")}`;
      complain("no-samples", message, "open a module's block with ```tla verdict=holds");
    }
    for (const signal of ["SIGINT", "SIGTERM"]) {
      process.once(signal, () => {
        interrupt.abort();
      });
    }
    for (const page of pages) {
      for (const sample of page.samples) {
        const result = await checkSample(page, sample, options.timeout, interrupt.signal);
        results.push(result);
        if (!json) process.stdout.write(describe(result, shell, options.color ?? shell.color ?? false));
      }
    }
  }

  const count = (status: Status) => results.filter((result) => result.status === status).length;
  const statuses = Object.keys(CODES) as Status[];
  const status = diagnostics.length > 0 ? "error" : (statuses.findLast(count) ?? "passed");
  const code = CODES[status];
  if (json) {
    const summary = { ...Object.fromEntries(statuses.map((status) => [status, count(status)])), unchecked };
    const whole = { version: VERSION, status, summary, samples: results, diagnostics };
    return { stdout: `${shell.escapeJson(JSON.stringify(whole))}\n`, stderr: "", code };
  }
  const parts = statuses.filter(count).map((status) => `${String(count(status))} ${SUMMARY[status]}`);
  const lines = [
    results.length > 0 && `\n${counted(results.length, "spec")}: ${parts.join(", ")}\n`,
    unchecked > 0 && `${counted(unchecked, "module")} not checked, for want of a verdict\n`,
  ];
  const stderr = shell.escapeLines(diagnostics.map(complaint).join(""));
  return { stdout: lines.filter(Boolean).join(""), stderr, code };
}

const SUMMARY: Record<Status, string> = { passed: "passed", unknown: "unknown", failed: "failed", error: "in error" };

interface Options {
  paths: string[];
  timeout: number;
  json: boolean;
  color: boolean | undefined;
}

function readOptions(args: string[]): Options | { usage: string } | "help" {
  const options = {
    timeout: { type: "string", default: "60" },
    output: { type: "string", default: "text" },
    color: { type: "string", default: "auto" },
    help: { type: "boolean", short: "h" },
  } as const;
  try {
    const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
    if (values.help) return "help";
    const timeout = Number(values.timeout);
    if (!(timeout > 0 && timeout < Infinity)) return { usage: "--timeout takes a number of seconds above zero" };
    if (!["text", "json"].includes(values.output)) return { usage: "--output takes text or json" };
    if (!["auto", "always", "never"].includes(values.color)) return { usage: "--color takes auto, always or never" };
    const color = values.color === "auto" ? undefined : values.color === "always";
    return { paths: positionals.length > 0 ? positionals : ["."], timeout, json: values.output === "json", color };
  } catch (error) {
    // The rest is advice about `--`.
    return { usage: (error as Error).message.replace(/\.\s[^]*/, "") };
  }
}

async function checkSample(page: Page, sample: Sample, timeout: number, signal: AbortSignal): Promise<Result> {
  const { spec, fence } = sample;
  // One worker and `translate`, as in the element: what passes here is what a reader gets.
  const found = await check({ spec, files: filesOf(sample), translate: true, workers: 1, timeout, signal });
  const status = signal.aborted ? "unknown" : judge(fence.settings, found);
  const report = relocate(found, page, sample);
  return { file: page.path, line: fence.line, spec, status, expected: fence.settings, report };
}

function judge(expected: Settings, { verdict, violation, diagnostics }: Report): Status {
  if (verdict !== expected.verdict) return verdict === "error" || verdict === "unknown" ? verdict : "failed";
  const name = expected.invariant ?? expected.property;
  const fits = [
    !name || violation?.name === name,
    !expected.invariant || violation?.kind === "invariant",
    !expected.deadlock || violation?.kind === "deadlock",
    !expected.code || diagnostics.some(({ severity, code }) => severity === "error" && code === expected.code),
  ];
  return fits.every(Boolean) ? "passed" : "failed";
}

function describe({ file, line, spec, status, expected, report }: Result, shell: Shell, color: boolean): string {
  const verdict = (word = "", detail?: string | null) => (detail ? `${word} (${detail})` : word);
  const error = report.diagnostics.find(({ severity }) => severity === "error");
  const got = verdict(report.verdict, report.violation?.name ?? report.violation?.kind ?? error?.code);
  const detail = expected.invariant ?? expected.property ?? expected.code ?? (expected.deadlock && "deadlock");
  const place = shell.escapeLines(`${file}:${String(line)}: ${spec}`);
  const [word, paint] = status === "passed" ? ["ok  ", "32"] : ["FAIL", "1;31"];
  const mark = color ? `\x1b[${paint}m${word}\x1b[0m` : word;
  if (status === "unknown") return `${mark} ${place}: ${shell.escapeLines(`no verdict: ${report.reason ?? ""}`)}\n`;
  if (status === "passed") return `${mark} ${place}: ${shell.escapeLines(got)}\n`;
  const difference = shell.escapeLines(`expected ${verdict(expected.verdict, detail)}, got ${got}`);
  return `${mark} ${place}: ${difference}\n\n${shell.text(report, color).replace(/^(?=.)/gm, "     ")}\n`;
}

function complaint({ file, line, message, hint }: Diagnostic): string {
  return `${file === undefined ? "" : `${file}:${String(line)}: `}error: ${message}\n  hint: ${hint ?? ""}\n`;
}

function counted(count: number, noun: string): string {
  return `${String(count)} ${noun}${count === 1 ? "" : "s"}`;
}
