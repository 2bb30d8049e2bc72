// Reads scenarios on stdin, runs each with the 1.x client, and prints each outcome.
// A scenario lists the tools and calls one. Its server is a command, or a mock
// that lists the given tools and answers each call with its arguments.
import { readFileSync } from "node:fs";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

function mock(tools) {
  const results = {
    initialize: ({ protocolVersion }) => ({ protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "mock", version: "1" } }),
    "tools/list": () => ({ tools }),
    "tools/call": (params) => ({ content: [], structuredContent: params.arguments }),
  };
  return {
    async start() {},
    async close() {},
    async send({ id, method, params }) {
      if (id !== undefined) queueMicrotask(() => this.onmessage({ jsonrpc: "2.0", id, result: results[method](params) }));
    },
  };
}

async function run({ command, tools, name, args }) {
  const client = new Client({ name: "test", version: "1.0.0" });
  let stage = "connect";
  try {
    await client.connect(command ? new StdioClientTransport({ command: command[0], args: command.slice(1) }) : mock(tools));
    stage = "list";
    await client.listTools();
    stage = "call";
    const result = await client.callTool({ name, arguments: args });
    return result.isError ? `refused: ${result.content[0].text}` : `ok: ${JSON.stringify(result.structuredContent)}`;
  } catch (error) {
    return `${stage} failed: ${error.message}`;
  } finally {
    await client.close();
  }
}

const outcomes = [];
for (const scenario of JSON.parse(readFileSync(0, "utf8"))) outcomes.push(await run(scenario));
console.log(JSON.stringify(outcomes));
