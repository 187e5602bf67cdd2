// Markdown files on disk, and places in them.

import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import MarkdownIt from "markdown-it";
import type { Location, Report } from "../../generated/types.js";
import { readAtMost } from "../disk.js";
import { findSamples, type Sample } from "./fences.js";

const MOST_BYTES = 16 << 20;

// With `html`, a block that is commented out stays out.
const parser = new MarkdownIt({ html: true }).disable("inline");

export type Page = ReturnType<typeof findSamples> & { path: string; lines: string[] };

/** The file itself, or the Markdown files below a folder. Links to folders are not followed, since they may loop. */
export function* markdownFiles(path: string, failed: (path: string, error: unknown) => void): Generator<string> {
  try {
    if (!statSync(path).isDirectory()) {
      yield join(path);
      return;
    }
    for (const entry of readdirSync(path, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const child = join(path, entry.name);
      if (entry.isDirectory()) {
        if (entry.name !== "node_modules" && !entry.name.startsWith(".")) yield* markdownFiles(child, failed);
      } else if (/\.(md|mdx|markdown)$/i.test(entry.name) && statSync(child, { throwIfNoEntry: false })?.isFile()) {
        yield child;
      }
    }
  } catch (error) {
    failed(path, error);
  }
}

export function readPage(path: string): Page {
  const bytes = readAtMost(path, MOST_BYTES + 1);
  if (bytes.length > MOST_BYTES) throw new Error("it is larger than 16 MiB");
  const text = new TextDecoder().decode(bytes);
  return { path, lines: text.split(/\r\n?|\n/), ...findSamples(parser.parse(text, {})) };
}

/** Blank lines put each block where it is in the page, so that lines are right even inside messages. */
export function filesOf({ files }: Sample): Record<string, string> {
  return Object.fromEntries([...files].map(([name, { line, token }]) => [name, "\n".repeat(line) + token.content]));
}

export function wholeLine({ path, lines }: Page, line: number): Location {
  const source = lines[line - 1] ?? "";
  return { file: path, line, column: 1, end_line: line, end_column: Array.from(source).length + 1, source };
}

/** Moves every place in a report from the sample's files to the page. */
export function relocate(report: Report, page: Page, sample: Sample): Report {
  const blocks = new Map([...sample.files].map(([name, fence]) => [name, fence.token.content.split("\n")]));
  const move = (place: Location): Location => {
    const [fence, block] = [sample.files.get(place.file), blocks.get(place.file)];
    if (!fence || !block) return place;
    // The start of a file is in the padding.
    if (place.line <= fence.line) return { ...place, ...wholeLine(page, fence.line) };
    // A list or a quotation puts something before each line.
    const margin = (line: number) =>
      Math.max(0, (page.lines[line - 1]?.length ?? 0) - (block[line - fence.line - 1]?.length ?? Infinity));
    return {
      ...place,
      file: page.path,
      column: place.column + margin(place.line),
      end_column: place.end_column + margin(place.end_line),
      source: page.lines[place.line - 1] ?? "",
    };
  };
  // A record in a trace cannot pass for a place: its integers are objects.
  const isPlace = (value: unknown): value is Location => typeof (value as Location | null)?.end_line === "number";
  return JSON.parse(JSON.stringify(report), (_, value: unknown) => (isPlace(value) ? move(value) : value)) as Report;
}
