// Where an element's files come from: its content, or addresses.

import { hasConfigBlock, moduleName } from "./header.js";

export interface Sources {
  files: Record<string, string>;
  spec: string;
  config?: string;
}

/** A text, and what is known about it. */
export interface Block {
  text: string;
  name?: string | undefined;
}

/** All of it is laid out at once, and has to fit in a link. */
const MOST_CHARACTERS = 500_000;
const TOO_LARGE = "The files have more than 500,000 characters.";

const HOLDERS = 'pre, :scope > code, script[type="text/tla" i], script[type="text/cfg" i]';

export function readContent(host: Element): Block[] {
  const holders = [...host.querySelectorAll(HOLDERS)];
  const blocks = holders.map((holder) => {
    const named = holder.closest("[data-file]");
    const name = named && host.contains(named) ? named.getAttribute("data-file") : null;
    // Generators put a button or a language's name beside the code.
    return { text: dedent(textOf(holder.querySelector("code") ?? holder)), name: name ?? undefined };
  });
  return (holders.length > 0 ? blocks : [{ text: dedent(textOf(host)) }]).filter(({ text }) => text !== "");
}

/** Some highlighters end a line with <br>. */
function textOf(node: Node): string {
  if (node instanceof Text) return node.data;
  return node instanceof HTMLBRElement ? "\n" : Array.from(node.childNodes, textOf).join("");
}

/** Removes the blank lines around a text, and the indentation that its lines have in common. */
function dedent(text: string): string {
  const lines = text.trimEnd().split(/\r\n?|\n/);
  const first = lines.findIndex((line) => line.trim());
  let common: string | undefined;
  for (const line of lines.filter((line) => line.trim())) {
    common ??= line.slice(0, line.length - line.trimStart().length);
    while (!line.startsWith(common)) common = common.slice(0, -1);
  }
  return lines
    .slice(Math.max(first, 0))
    .map((line) => line.slice(common?.length))
    .join("\n");
}

/** `src` lists modules, the root first. With no other configuration, the one beside the root is tried. */
export async function download(src: string | null, config: string | null, content: Block[]): Promise<Block[]> {
  const addresses = src?.match(/\S+/g) ?? [];
  const [modules, given] = await Promise.all([
    Promise.all(addresses.map((address) => fetchBlock(address))),
    config ? fetchBlock(config) : undefined,
  ]);
  const named = modules.map(({ text, name }) => ({ text, name: moduleName(text) ? undefined : name }));
  const blocks = [...named, ...content];
  if (given) return [...blocks, { text: given.text, name: given.name?.endsWith(".cfg") ? given.name : undefined }];
  const beside = addresses[0]?.replace(/\.tla(?=$|[?#])/i, (ending) => (ending === ".TLA" ? ".CFG" : ".cfg"));
  if (!beside || beside === addresses[0] || blocks.some(({ text }) => !moduleName(text) || hasConfigBlock(text))) {
    return blocks;
  }
  try {
    return [...blocks, { text: (await fetchBlock(beside)).text }];
  } catch (error) {
    if (error instanceof Missing) return blocks;
    throw error;
  }
}

class Missing extends Error {}

async function fetchBlock(address: string): Promise<Block> {
  const failure = `Could not load ${address}:`;
  const unreachable = (cause: unknown) => {
    throw new Error(`${failure} the request failed.`, { cause });
  };
  const response = await fetch(address).catch(unreachable);
  if (!response.ok) {
    throw new (response.status === 404 ? Missing : Error)(`${failure} status ${String(response.status)}.`);
  }
  const body = await response.blob().catch(unreachable);
  if (body.size > MOST_CHARACTERS * 4) throw new Error(TOO_LARGE);
  const text = await body.text();
  // A single-page site answers every unknown address with its front page.
  if (/^\s*<(!doctype|html)/i.test(text)) throw new Missing(`${failure} it is a web page.`);
  try {
    new TextDecoder("utf-8", { fatal: true }).decode(await body.arrayBuffer());
  } catch {
    // Strings that differ only in such bytes would be equal.
    throw new Error(`${failure} it is not UTF-8.`);
  }
  return { text: text.trimEnd(), name: new URL(address, document.baseURI).pathname.split("/").at(-1) };
}

/** The `files` property, which plain JavaScript may set to anything. */
export function readFiles(files: unknown): Block[] {
  const entries = Object.prototype.toString.call(files) === "[object Object]" && Object.entries(files as object);
  if (!entries || entries.some(([, text]) => typeof text !== "string")) {
    throw new Error("The property `files` must be an object of strings.");
  }
  return entries.map(([name, text]) => ({ name, text: text as string }));
}

/** The first module is the root. A block with neither a name nor a header is its configuration. */
export function assemble(blocks: Block[]): Sources {
  if (blocks.reduce((sum, { text }) => sum + text.length, 0) > MOST_CHARACTERS) throw new Error(TOO_LARGE);
  const names = blocks.map(({ name, text }) => name ?? moduleName(text)?.concat(".tla"));
  let spec = names.find((name) => name?.toLowerCase().endsWith(".tla"));
  // The engine then says what is wrong with the header.
  if (!spec && names.includes(undefined)) spec = names[names.indexOf(undefined)] = "Spec.tla";
  if (!spec) throw new Error("There is no spec here. Give this element a module as its content, or a `src`.");

  const own = spec.replace(/tla$/i, "cfg");
  const files = new Map<string, string>();
  blocks.forEach(({ text }, at) => {
    const name = names[at] ?? own;
    if (files.has(name)) throw new Error(`Two files are named ${name}. Name one of them with \`data-file\`.`);
    files.set(name, text.replace(/\r\n?/g, "\n"));
  });
  const config = files.has(own) ? undefined : [...files.keys()].find((name) => /\.cfg$/i.test(name));
  return { files: { [spec]: "", ...Object.fromEntries(files) }, spec, ...(config && { config }) };
}
