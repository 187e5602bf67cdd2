// `ravel docs`. It is a file of its own in the package, so that other commands do not load the Markdown parser.

import { resolve } from "node:path";
import type { Diagnostic, Exit, Report } from "../../generated/types.js";
import { reason } from "../disk.js";
import { check } from "../node.js";
import type { Sample } from "./fences.js";
import { filesOf, markdownFiles, type Page, readPage, relocate, wholeLine } from "./pages.js";
import type { Settings } from "./settings.js";

export interface Options {
  paths: string[];
  timeout: number;
  json: boolean;
  color: boolean;
}

/** What the command borrows from the rest of `ravel`. */
export interface Shell {
  text(report: Report): string;
  /** Adds the fields that every command's object has. */
  json(answer: object, code: number): Exit;
  /** Keeps control characters from the terminal. */
  escapeLines(text: string): string;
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

export async function docs(options: Options, shell: Shell): Promise<Exit> {
  const diagnostics: Diagnostic[] = [];
  const results: Result[] = [];
  let unchecked = 0;
  const complain = (code: string, message: string, hint: string, place = {}) =>
    diagnostics.push({ severity: "error", phase: "config", code, message, hint, notes: [], ...place });

  const interrupt = new AbortController();

  const unreadable = (path: string, error: unknown) =>
    complain("unreadable-file", `cannot read ${path}: ${reason(error)}`, "give Markdown files, or folders of them");
  const paths = options.paths.flatMap((path) => [...markdownFiles(path, unreadable)]);
  const pages: Page[] = [];
  for (const path of new Map(paths.map((path) => [resolve(path), path])).values()) {
    try {
      const page = readPage(path);
      for (const { line, message, hint } of page.problems) complain("bad-fence", message, hint, wholeLine(page, line));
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
      if (!options.json) process.stdout.write(describe(result, shell, options.color));
    }
  }

  const count = (status: Status) => results.filter((result) => result.status === status).length;
  const statuses = Object.keys(CODES) as Status[];
  const status = diagnostics.length > 0 ? "error" : (statuses.findLast(count) ?? "passed");
  const code = CODES[status];
  if (options.json) {
    const summary = { ...Object.fromEntries(statuses.map((status) => [status, count(status)])), unchecked };
    return shell.json({ status, summary, samples: results, diagnostics }, code);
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
  return `${mark} ${place}: ${difference}\n\n${shell.text(report).replace(/^(?=.)/gm, "     ")}\n`;
}

function complaint({ file, line, message, hint }: Diagnostic): string {
  return `${file === undefined ? "" : `${file}:${String(line)}: `}error: ${message}\n  hint: ${hint ?? ""}\n`;
}

function counted(count: number, noun: string): string {
  return `${String(count)} ${noun}${count === 1 ? "" : "s"}`;
}
