// Creates a cluster unless it exists, shows the events, and runs a command on its first server.
// Copy it into a package that has the SDK, as docs/extend/bus.md says, and then:
//   eval "$(quorate daemon env)" && deno run -A typed.ts demo
import { Client, followEvents } from "@quorate/sdk";

const name = process.argv[2] ?? "demo";
const client = await Client.connect();
try {
  const { operation } = await client.request("cluster.apply", { spec: { name, servers: 1 } });
  for await (const event of followEvents(client, { name, operation: operation.id }, AbortSignal.timeout(600_000))) {
    console.error(event.seq, event.step?.title ?? name, event.message);
    if (event.type === "operation.ended") break;
  }
  const { error } = await client.wait(operation);
  if (error) throw new Error(error.message);

  const { exitCode } = await client.exec(name, `${name}-server-1`, { argv: ["hostname"], stdout: process.stdout });
  process.exitCode = exitCode;
} finally {
  await client.close();
}
