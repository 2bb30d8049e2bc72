// A host for MCP Apps that runs in a browser, for test/apps. It is the official client and
// the official AppBridge, with the Content Security Policy that the specification asks for.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

const info = { name: "test-host", version: "1.0.0" };
const pageType = "text/html;profile=mcp-app";
const extension = "io.modelcontextprotocol/ui";

function policy({ connectDomains = [], resourceDomains = [], frameDomains = [], baseUriDomains = [] } = {}) {
  const assets = resourceDomains.join(" ");
  return [
    "default-src 'none'",
    `script-src 'self' 'unsafe-inline' ${assets}`,
    `style-src 'self' 'unsafe-inline' ${assets}`,
    `img-src 'self' data: ${assets}`,
    `media-src 'self' data: ${assets}`,
    `connect-src ${connectDomains.join(" ") || "'none'"}`,
    `frame-src ${frameDomains.join(" ") || "'none'"}`,
    `base-uri ${baseUriDomains.join(" ") || "'self'"}`,
  ].join("; ");
}

async function until(condition) {
  while (!condition()) await new Promise((resolve) => setTimeout(resolve, 20));
}

async function connect(path, options) {
  const capabilities = { extensions: { [extension]: { mimeTypes: [pageType] } } };
  const client = new Client(info, { capabilities, ...options });
  await client.connect(new StreamableHTTPClientTransport(new URL(path, location.href)));
  if (!client.getServerCapabilities().extensions?.[extension]) throw new Error("the server does not declare MCP Apps");
  return client;
}

function newFrame() {
  const frame = document.createElement("iframe");
  // The same origin lets the test read the page and click in it. A real host gives the page its own.
  frame.sandbox = "allow-scripts allow-same-origin";
  return document.body.appendChild(frame);
}

async function load(frame, client, uri) {
  const [page] = (await client.readResource({ uri })).contents;
  if (page.mimeType !== pageType) throw new Error(`the page has the type ${page.mimeType}`);
  frame.srcdoc = `<meta http-equiv="Content-Security-Policy" content="${policy(page._meta?.ui?.csp)}">${page.text}`;
  return page._meta;
}

async function runPoll(options) {
  const client = await connect("/poll/mcp", options);
  const tools = Object.fromEntries((await client.listTools()).tools.map((tool) => [tool.name, tool._meta?.ui]));
  const frame = newFrame();
  const bridge = new AppBridge(null, info, { serverTools: {} });
  bridge.oncalltool = (params) => {
    if (tools[params.name]?.visibility?.includes("app") === false) throw new Error("the tool is not for apps");
    return client.callTool(params);
  };
  let initialized = false;
  let height = 0;
  bridge.oninitialized = () => (initialized = true);
  bridge.onsizechange = (size) => (height = size.height);
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  const meta = await load(frame, client, tools.start_poll.resourceUri);
  await until(() => initialized);

  const call = { name: "start_poll", arguments: { question: "Lunch?", choices: ["<b>soup</b>", "salad"] } };
  await bridge.sendToolInput({ arguments: call.arguments });
  await bridge.sendToolResult(await client.callTool(call));
  const page = frame.contentDocument;
  const buttons = () => [...page.querySelectorAll("button")];
  await until(() => buttons().length > 0 && height > 0);
  const clicked = buttons()[1];
  clicked.click();
  await until(() => !clicked.isConnected || page.getElementById("error").textContent);

  const shown = [...page.querySelectorAll("h1, button, #error")].map((element) => element.textContent);
  const tally = await client.callTool({ name: "tally" });
  await bridge.teardownResource({});
  const votes = tally.structuredContent.choices.map((choice) => choice.votes);
  return { revision: client.getNegotiatedProtocolVersion(), shown, votes, border: meta.ui.prefersBorder };
}

// The page tries to reach other origins, and puts what happened in its title.
async function runProbe(uri) {
  const frame = newFrame();
  await load(frame, await connect("/probe/mcp", {}), uri);
  await until(() => frame.contentDocument.title);
  return frame.contentDocument.title;
}

async function run() {
  return {
    polls: [await runPoll({ supportedProtocolVersions: ["2025-11-25"] }), await runPoll({ versionNegotiation: { mode: "auto" } })],
    withCSP: await runProbe("ui://probe/declared"),
    withoutCSP: await runProbe("ui://probe/silent"),
  };
}

run()
  .catch((error) => ({ error: String(error.stack ?? error) }))
  .then((report) => fetch("/report", { method: "POST", body: JSON.stringify(report) }));
