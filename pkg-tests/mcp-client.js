// The official MCP client, connected to the native binary in a folder of its own.

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

export const root = fileURLToPath(new URL("..", import.meta.url));
export const native = process.env.RAVEL_NATIVE ?? join(root, "target/debug/ravel");

const scratch = mkdtempSync(join(tmpdir(), "ravel-mcp-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

export function folderOf(files) {
  const folder = mkdtempSync(join(scratch, "test-"));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

/** The test fails if anything but the protocol comes on standard output. */
export async function connect(t, cwd, args, capabilities = {}) {
  const client = new Client({ name: "test", version: "1" }, { capabilities });
  const transport = new StdioClientTransport({
    command: native,
    args,
    cwd,
    env: { SECRET: "swordfish" },
    stderr: "pipe",
  });
  const session = { client, transport, stderr: "" };
  const errors = [];
  client.onerror = (error) => errors.push(error.message);
  transport.stderr.on("data", (data) => (session.stderr += data));
  t.after(async () => {
    await client.close();
    assert.deepEqual(errors, []);
  });
  await client.connect(transport);
  // From now on the client checks each result against its tool's schema.
  session.tools = (await client.listTools()).tools;
  session.call = async (name, args = {}, options = undefined) => {
    const result = await client.callTool({ name, arguments: args }, undefined, options);
    return { ...result.structuredContent, text: result.content[0].text, isError: result.isError ?? false, result };
  };
  return session;
}
