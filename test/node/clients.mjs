// Runs sessions with the official TypeScript clients, for internal/testing/clients.
// Each line of input is a job, and each line of output its report.
import { createInterface } from "node:readline";
import * as v2 from "@modelcontextprotocol/client";
import { StdioClientTransport as Stdio2 } from "@modelcontextprotocol/client/stdio";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as Stdio1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as HTTP1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const info = { name: "typescript-client", version: "1.0.0" };

const methods = {
  "tools/list": "listTools",
  "tools/call": "callTool",
  "resources/list": "listResources",
  "resources/templates/list": "listResourceTemplates",
  "resources/read": "readResource",
  "prompts/list": "listPrompts",
  "prompts/get": "getPrompt",
  "completion/complete": "complete",
};

function transportTo({ command, url }, Stdio, HTTP) {
  return url ? new HTTP(new URL(url)) : new Stdio({ command: command[0], args: command.slice(1), env: process.env });
}

const clients = {
  "sdk-1"(server, revision) {
    const transport = transportTo(server, Stdio1, HTTP1);
    // This client speaks older revisions, but has no option to ask for one.
    const send = transport.send.bind(transport);
    transport.send = (message, options) => {
      if (message.method === "initialize") message.params.protocolVersion = revision;
      return send(message, options);
    };
    let negotiated;
    const setProtocolVersion = transport.setProtocolVersion?.bind(transport);
    transport.setProtocolVersion = (version) => {
      negotiated = version;
      setProtocolVersion?.(version);
    };
    return { client: new Client1(info), transport, negotiated: () => negotiated };
  },

  "client-2"(server, revision) {
    const options =
      revision >= "2026-07-28" ? { versionNegotiation: { mode: "auto" } } : { supportedProtocolVersions: [revision] };
    const client = new v2.Client(info, options);
    const transport = transportTo(server, Stdio2, v2.StreamableHTTPClientTransport);
    return { client, transport, negotiated: () => client.getNegotiatedProtocolVersion() };
  },
};

async function run(job) {
  const report = { outcomes: [], errors: [] };
  const { client, transport, negotiated } = clients[job.client](job.server, job.revision);
  client.onerror = (error) => report.errors.push(String(error));
  try {
    await client.connect(transport);
    report.revision = negotiated();
    for (const { method, params } of job.script) {
      const outcome = await client[methods[method]](params).then(
        (result) => ({ result }),
        (error) => ({ code: Number.isInteger(error.code) ? error.code : 0, message: error.message }),
      );
      report.outcomes.push(outcome);
    }
  } catch (error) {
    report.errors.push(String(error));
  }
  client.onerror = undefined; // closing aborts the stream of notifications
  await client.close();
  return report;
}

for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(await run(JSON.parse(line))));
}
