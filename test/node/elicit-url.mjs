// Calls the tool connect with an official TypeScript client, for test/elicitation.
// The arguments are the server's URL, the client, and the revision. It prints what the client saw.
import * as v2 from "@modelcontextprotocol/client";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as HTTP1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema, ElicitationCompleteNotificationSchema } from "@modelcontextprotocol/sdk/types.js";

const [url, name, revision] = process.argv.slice(2);
const info = { name: "typescript-client", version: "1.0.0" };
const capabilities = { elicitation: { url: {} } };
const seen = { message: "", completed: false };
let id;
let visit;

function onElicit({ params }) {
  [id, seen.message] = [params.elicitationId, params.message];
  visit = fetch(params.url); // The user opens the page while the answer is on its way.
  return { action: "accept" };
}

function onComplete({ params }) {
  seen.completed = params.elicitationId === id;
}

let client;
if (name === "sdk-1") {
  client = new Client1(info, { capabilities });
  client.setRequestHandler(ElicitRequestSchema, onElicit);
  client.setNotificationHandler(ElicitationCompleteNotificationSchema, onComplete);
  await client.connect(new HTTP1(new URL(url)));
} else {
  const options = revision >= "2026-07-28" ? { versionNegotiation: { mode: "auto" } } : { supportedProtocolVersions: [revision] };
  client = new v2.Client(info, { capabilities, ...options });
  client.setRequestHandler("elicitation/create", onElicit);
  client.setNotificationHandler("notifications/elicitation/complete", onComplete);
  await client.connect(new v2.StreamableHTTPClientTransport(new URL(url)));
}
seen.result = (await client.callTool({ name: "connect" })).content[0].text;
await visit;
await client.close();
console.log(JSON.stringify(seen));
