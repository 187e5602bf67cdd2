// Share links. The fragment is `v1.` and then a `Work` as JSON, deflated with zlib's framing, in base64url.
// Work with a binary design has `v2.`, so that a release which would take its base64 for text refuses it.
//
// People keep links for years: a later format gets a new number, and this one is still read.

import type { Work, WorkSettings } from "../generated/types.js";

export type { Work, WorkSettings };

/** A link is a stranger's input, and a short one can inflate a thousandfold. */
const MOST_BYTES = 4 << 20;
const MOST_FILES = 200;
const MOST_WATCHES = 50;

const TOO_LARGE = `it holds more than the limit of ${String(MOST_BYTES >> 20)} MiB`;
const DAMAGED = "it is damaged, or was cut short when it was copied";

/** The fragment of a link to the playground, without its `#`. It rejects work that no link can hold. */
export async function encodeLink(work: Work): Promise<string> {
  const json = new Blob([JSON.stringify(validated(work))]);
  if (json.size > MOST_BYTES) throw new RangeError(TOO_LARGE);
  const packed = await new Response(json.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return `v${work.binary ? "2" : "1"}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** The work in a link's fragment. It rejects with an error whose message is the reason, for the user. */
export async function decodeLink(fragment: string): Promise<Work> {
  const [, version, body = ""] = /^#?v(\d{1,9})\.(.*)$/s.exec(fragment) ?? [];
  if (version === undefined) throw new Error("it is not a link to a spec");
  if (![1, 2].includes(Number(version))) {
    throw new Error(`its format, version ${version}, needs a later release of Ravel`);
  }
  if (body.length > 2 * MOST_BYTES) throw new RangeError(TOO_LARGE);
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > MOST_BYTES) throw new RangeError(TOO_LARGE);
      controller.enqueue(chunk);
    },
  });
  let json: unknown;
  try {
    const bytes = Uint8Array.from(atob(body.replaceAll("-", "+").replaceAll("_", "/")), (it) => it.charCodeAt(0));
    json = await new Response(pieces(bytes).pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit)).json();
  } catch (cause) {
    throw size > MOST_BYTES ? new RangeError(TOO_LARGE) : new Error(DAMAGED, { cause });
  }
  return validated(json);
}

/** A browser inflates each piece whole before the limit sees any of it. */
function pieces(bytes: Uint8Array<ArrayBuffer>): ReadableStream<Uint8Array<ArrayBuffer>> {
  let at = 0;
  return new ReadableStream({
    pull(controller) {
      if (at < bytes.length) controller.enqueue(bytes.subarray(at, (at += 4096)));
      else controller.close();
    },
  });
}

type Test = (value: unknown) => boolean;

const isString: Test = (value) => typeof value === "string";
const isBoolean: Test = (value) => typeof value === "boolean";
const isSeed: Test = (value) => typeof value === "number" && value === value >>> 0;
const isCount: Test = (value) => isSeed(value) && value !== 0;
const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const isTexts: Test = (value) => isObject(value) && Object.values(value).every(isString);
const isBase64 = (text: string) => text.length % 4 === 0 && !/[^A-Za-z\d+/]/.test(text.replace(/==?$/, ""));
const isMove: Test = (value) => isObject(value) && isString(value.action) && isTexts(value.state);
const isFiring: Test = (value) => isObject(value) && isString(value.transition) && isSeed(value.binding ?? 0);

const SETTINGS: Record<keyof WorkSettings, Test> = {
  noDeadlock: isBoolean,
  keepGoing: isBoolean,
  translate: isBoolean,
  coverage: isBoolean,
  timeout: isCount,
  depth: isCount,
  walks: isCount,
  seed: isSeed,
  proofDepth: isCount,
};

const OPTIONAL: Record<Exclude<keyof Work, "files" | "spec">, Test> = {
  binary: isBoolean,
  config: isString,
  settings: (value) => isObject(value) && misfit(value, SETTINGS) === undefined,
  path: (value) => Array.isArray(value) && value.every(isMove),
  watches: (value) => Array.isArray(value) && value.every(isString),
  formula: isString,
  invariant: isString,
  game: (value) => Array.isArray(value) && value.every(isFiring),
};

/** The first field that is present and fails its test. Unknown fields are a later release's, and are let through. */
function misfit(object: Record<string, unknown>, tests: Record<string, Test>): string | undefined {
  return Object.entries(tests).find(([name, test]) => object[name] !== undefined && !test(object[name]))?.[0];
}

function validated(work: unknown): Work {
  if (!isObject(work) || !isObject(work.files) || !isTexts(work.files)) throw new TypeError("it holds no files");
  if (Object.keys(work.files).length > MOST_FILES) {
    throw new RangeError(`it holds more than the limit of ${String(MOST_FILES)} files`);
  }
  if (Array.isArray(work.watches) && work.watches.length > MOST_WATCHES) {
    throw new RangeError(`it holds more than the limit of ${String(MOST_WATCHES)} watches`);
  }
  if (typeof work.spec !== "string" || !Object.hasOwn(work.files, work.spec)) {
    throw new TypeError("its spec is not among its files");
  }
  const field = misfit(work, OPTIONAL);
  if (field !== undefined) throw new TypeError(`its "${field}" is not valid`);
  if (work.binary && !isBase64(work.files[work.spec] as string)) throw new TypeError("its design is not in base64");
  return work as Work;
}
