// Reads the pages of the manual: their blocks, their inline code, their links and their anchors.

import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import MarkdownIt from "markdown-it";

export const root = fileURLToPath(new URL("../..", import.meta.url));

const under = (folder) =>
  readdirSync(join(root, folder), { recursive: true })
    .filter((name) => name.endsWith(".md"))
    .map((name) => `${folder}/${name}`)
    .sort();

export const PAGES = ["README.md", ...under("docs"), ...under("skills")];

/** `sh exit=1 title="a b"` gives the language and `{ exit: "1", title: "a b" }`. A bare word is true. */
function readInfo(info) {
  const [language = "", ...words] = info.match(/(?:[^\s"]|"[^"]*")+/g) ?? [];
  const pair = (word) => /^([^=]*)(?:="?(.*?)"?)?$/.exec(word).slice(1);
  return { language, marks: Object.fromEntries(words.map(pair).map(([key, value]) => [key, value ?? true])) };
}

/** The fenced and indented blocks, and the comments that start with `sh` or `js`, which are `hidden` ones. */
function blockOf({ type, info, content }) {
  if (type === "fence" || type === "code_block") return { ...readInfo(info), content };
  const comment = type === "html_block" && /^<!-- ((?:sh|js|console)\b.*)\n([^]*)-->\s*$/.exec(content);
  return comment ? { ...readInfo(comment[1]), content: comment[2], hidden: true } : null;
}

/** As GitHub makes it. */
const slug = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");

/** Each block, span and link has its `place`. A span also has its `heading`, and whether it `leads` a table's row. */
export function parse(page, text = readFileSync(join(root, page), "utf8")) {
  const found = { blocks: [], spans: [], links: [], anchors: new Set() };
  const tokens = new MarkdownIt({ html: true }).parse(text, {});
  let [line, heading] = [0, ""];
  tokens.forEach((token, at) => {
    line = token.map?.[0] ?? line;
    const place = `${page}:${line + 1}`;
    const block = blockOf(token);
    if (block) found.blocks.push({ ...block, page, place, heading });
    if (token.type !== "inline") return;
    if (tokens[at - 1].type === "heading_open") {
      heading = token.children.map(({ content }) => content).join("");
      let anchor = slug(heading);
      for (let repeat = 1; found.anchors.has(anchor); repeat++) anchor = `${slug(heading)}-${repeat}`;
      found.anchors.add(anchor);
    }
    for (const child of token.children) {
      const leads = tokens[at - 2]?.type === "tr_open";
      if (child.type === "code_inline") found.spans.push({ text: child.content, place, heading, leads });
      const target = child.attrGet("href") ?? child.attrGet("src");
      if (target) found.links.push({ target, place });
    }
  });
  return found;
}
