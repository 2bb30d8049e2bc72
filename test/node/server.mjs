// A server on the official TypeScript SDK, for the tests of mcpgen call.
// It speaks stdio, or with the argument "http" prints the URL that it listens on.
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { z } from "zod";

function newServer() {
  const server = new McpServer({ name: "sums", version: "1.0.0" });
  const schemas = { inputSchema: { numbers: z.array(z.number().max(100)) }, outputSchema: { sum: z.number() } };
  server.registerTool("sum", schemas, async ({ numbers }, { _meta, sendNotification }) => {
    const params = { progressToken: _meta.progressToken, progress: 1, total: 2, message: "adding" };
    await sendNotification({ method: "notifications/progress", params });
    // With no relatedRequestId, the SDK sends this question on the session's GET stream.
    const { content } = await server.server.elicitInput({
      message: "One more?",
      requestedSchema: { type: "object", properties: { n: { type: "number" } }, required: ["n"] },
    });
    const structuredContent = { sum: numbers.reduce((a, b) => a + b, content.n) };
    return { content: [{ type: "text", text: JSON.stringify(structuredContent) }], structuredContent };
  });
  return server;
}

if (process.argv[2] === "http") {
  const sessions = new Map();
  const http = createServer(async (request, response) => {
    let transport = sessions.get(request.headers["mcp-session-id"]);
    if (!transport) {
      transport = new StreamableHTTPServerTransport({
        sessionIdGenerator: randomUUID,
        onsessioninitialized: (id) => sessions.set(id, transport),
      });
      await newServer().connect(transport);
    }
    await transport.handleRequest(request, response);
  });
  http.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${http.address().port}/mcp`));
} else {
  await newServer().connect(new StdioServerTransport());
}
