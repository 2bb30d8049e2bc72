// Runs, answers and cancels tasks of examples/everything with the official 2.x client, for test/tasks.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { TasksClientExtension } from "@modelcontextprotocol/client/ext/tasks";

const tasks = new TasksClientExtension();
const client = new Client(
  { name: "typescript-client", version: "1.0.0" },
  { versionNegotiation: { mode: "auto" }, capabilities: { elicitation: {} }, extensions: [tasks] },
);
await client.connect(new StreamableHTTPClientTransport(new URL(process.argv[2])));
await client.listTools(); // The client then checks results against their schemas.

async function start(name, args) {
  const outcome = await tasks.callTool({ name, arguments: args });
  if (outcome.kind !== "task") throw new Error(`${name} made no task: ${JSON.stringify(outcome)}`);
  return outcome.task.taskId;
}

const computed = await tasks.waitFor(await start("slow_compute", { seconds: 2, label: "sum" }));
console.log(computed.status, JSON.stringify(computed.result.structuredContent));

const confirmed = await tasks.waitFor(await start("confirm_delete", { filename: "a.txt" }), {
  async onUpdate(task) {
    for (const key of Object.keys(task.inputRequests ?? {})) {
      await tasks.update(task.taskId, { [key]: { action: "accept", content: { confirm: true } } });
    }
  },
});
console.log(confirmed.status, confirmed.result.content[0].text);

const endless = await start("slow_compute", { seconds: 3600 });
await tasks.cancel(endless);
console.log((await tasks.waitFor(endless)).status);
await client.close();
