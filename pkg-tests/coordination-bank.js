// An MCP server behind a typed tool. It also has a tool that no tag declares.

import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const server = new Server({ name: "bank", version: "1" }, { capabilities: { tools: {} } });
const tools = ["charge", "empty_account"].map((name) => ({ name, inputSchema: { type: "object" } }));
let calls = 0;
server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
server.setRequestHandler(CallToolRequestSchema, ({ params }) => {
  if (params.arguments.amount < 0) throw new Error("no refunds");
  const result = { ...params.arguments, calls: ++calls, for: process.env.TRACEFIX_AGENT_ID, pid: process.pid };
  return { content: [{ type: "text", text: JSON.stringify(result) }] };
});
await server.connect(new StdioServerTransport());
