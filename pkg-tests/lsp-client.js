// An editor for `ravel lsp`, on the JSON-RPC library of VS Code.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from "vscode-jsonrpc/node";

export const native = process.env.RAVEL_NATIVE ?? fileURLToPath(new URL("../target/debug/ravel", import.meta.url));

const CAPABILITIES = {
  window: { workDoneProgress: true },
  workspace: {
    codeLens: { refreshSupport: true },
    didChangeWatchedFiles: { dynamicRegistration: true },
    workspaceEdit: { documentChanges: true },
  },
  textDocument: {
    hover: { contentFormat: ["markdown"] },
    documentSymbol: { hierarchicalDocumentSymbolSupport: true },
  },
};

/** JavaScript's strings count UTF-16 units, as the protocol does. */
function offsetAt(text, { line, character }) {
  const endings = [...text.matchAll(/\r\n|\r|\n/g)];
  return (line === 0 ? 0 : endings[line - 1].index + endings[line - 1][0].length) + character;
}

export function positionAt(text, offset) {
  const lines = text.slice(0, offset).split(/\r\n|\r|\n/);
  return { line: lines.length - 1, character: lines.at(-1).length };
}

export class Editor {
  buffers = new Map();
  /** The latest diagnostics of each path. */
  published = new Map();
  /** Every other notification and request from the server, as `{ method, params }`. */
  heard = [];
  stderr = "";
  #news = new EventEmitter();

  constructor(folder, args = []) {
    this.folder = folder;
    this.server = spawn(native, ["lsp", ...args], { cwd: folder });
    this.exited = once(this.server, "exit");
    this.server.stderr.on("data", (data) => (this.stderr += data));
    const { stdout, stdin } = this.server;
    this.connection = createMessageConnection(new StreamMessageReader(stdout), new StreamMessageWriter(stdin));
    const hear = (method, params) => {
      if (method === "textDocument/publishDiagnostics") this.published.set(fileURLToPath(params.uri), params);
      else this.heard.push({ method, params });
      this.#news.emit("news");
      return null;
    };
    this.connection.onRequest(hear);
    this.connection.onNotification(hear);
    this.connection.onUnhandledProgress((params) => hear("$/progress", params));
    this.connection.onError(([error]) => (this.stderr += error.message));
    this.connection.onClose(() => this.connection.dispose());
    this.connection.listen();
  }

  async start(capabilities = CAPABILITIES) {
    const workspaceFolders = [{ uri: pathToFileURL(this.folder).href, name: "test" }];
    const params = { processId: process.pid, rootUri: null, workspaceFolders, capabilities };
    this.capabilities = (await this.request("initialize", params)).capabilities;
    await this.notify("initialized", {});
    return this;
  }

  async stop() {
    await this.request("shutdown");
    await this.notify("exit");
    assert.deepEqual([(await this.exited)[0], this.stderr], [0, ""]);
  }

  request = (...message) => this.connection.sendRequest(...message);
  notify = (...message) => this.connection.sendNotification(...message);
  path = (name) => (name.startsWith("file:") ? fileURLToPath(name) : join(this.folder, name));
  uri = (name) => pathToFileURL(this.path(name)).href;
  about = (name) => ({ textDocument: { uri: this.uri(name) } });

  /** An editor shows no byte order mark of a file that it reads. */
  text(name) {
    return this.buffers.get(this.path(name))?.text ?? readFileSync(this.path(name), "utf8").replace(/^\uFEFF/, "");
  }

  slice(name, { start, end }) {
    const text = this.text(name);
    return text.slice(offsetAt(text, start), offsetAt(text, end));
  }

  /** Resolves to the first truthy value of `look`, which is called whenever the server has sent something. */
  async until(look) {
    const signal = AbortSignal.timeout(120_000);
    while (!look()) await once(this.#news, "news", { signal });
    return look();
  }

  /** Opens the file or changes its text, and gives the diagnostics for that text. */
  async type(name, text = this.text(name)) {
    const [path, uri] = [this.path(name), this.uri(name)];
    const version = (this.buffers.get(path)?.version ?? 0) + 1;
    this.buffers.set(path, { version, text });
    if (version === 1) {
      this.published.delete(path);
      await this.notify("textDocument/didOpen", { textDocument: { uri, languageId: "tla", version, text } });
    } else {
      await this.notify("textDocument/didChange", { textDocument: { uri, version }, contentChanges: [{ text }] });
    }
    await this.until(() => this.published.get(path)?.version >= version);
    return this.diagnostics(name);
  }

  async close(name) {
    this.buffers.delete(this.path(name));
    await this.notify("textDocument/didClose", this.about(name));
  }

  diagnostics = (name) => this.published.get(this.path(name))?.diagnostics ?? [];

  /** Asks about the place of `¦` in `context`, which is a piece of the file. */
  ask(method, name, context, more = {}) {
    const [text, at] = [this.text(name), this.text(name).indexOf(context.replace("¦", ""))];
    assert.ok(at >= 0, context);
    const position = positionAt(text, at + context.indexOf("¦"));
    return this.request(`textDocument/${method}`, { ...this.about(name), position, ...more });
  }

  async apply({ documentChanges, changes }) {
    const all = documentChanges ?? Object.entries(changes).map(([uri, edits]) => ({ textDocument: { uri }, edits }));
    for (const { textDocument, edits } of all) {
      const { uri, version } = textDocument;
      if (documentChanges) assert.equal(version, this.buffers.get(this.path(uri))?.version ?? null);
      const old = this.text(uri);
      const edit = (text, { range, newText }) =>
        text.slice(0, offsetAt(old, range.start)) + newText + text.slice(offsetAt(old, range.end));
      await this.type(uri, edits.reduceRight(edit, old));
    }
  }
}
