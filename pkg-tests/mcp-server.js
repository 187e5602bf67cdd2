// A small MCP server for the guard to stand in front of. `history` tells which calls have reached it.

import { InMemoryTaskStore } from "@modelcontextprotocol/sdk/experimental/tasks/stores/in-memory.js";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const capabilities = { tools: {}, tasks: { requests: { tools: { call: {} } } } };
const server = new Server({ name: "workshop", version: "1" }, { capabilities, taskStore: new InMemoryTaskStore() });
const history = [];
const said = (text, isError = false) => ({ content: [{ type: "text", text }], isError });

const tools = {
  run_tests: ({ pass }) => said(pass ? "all passed" : "1 failed", !pass),
  build: () => said("built"),
  async deploy({ confirm, hang }, { signal, sendNotification, _meta }) {
    if (confirm) await server.elicitInput({ message: "Go on?", requestedSchema: { type: "object", properties: {} } });
    if (hang) {
      signal.addEventListener("abort", () => history.push("aborted"));
      await sendNotification({ method: "notifications/progress", params: { ..._meta, progress: 1 } });
      await new Promise(() => {});
    }
    return said("deployed");
  },
  history: () => ({ ...said(""), structuredContent: { history, pid: process.pid } }),
  wipe: () => said("wiped"),
};

server.setRequestHandler(ListToolsRequestSchema, () => ({
  tools: Object.keys(tools).map((name) => ({ name, inputSchema: { type: "object" } })),
}));

server.setRequestHandler(CallToolRequestSchema, async ({ params }, extra) => {
  if (params.name !== "history") history.push(params.name);
  const result = await tools[params.name](params.arguments ?? {}, extra);
  if (!params.task) return result;
  const task = { ...(await extra.taskStore.createTask({ pollInterval: 5 })) };
  setImmediate(() => extra.taskStore.storeTaskResult(task.taskId, "completed", result));
  return { task };
});

await server.connect(new StdioServerTransport());
