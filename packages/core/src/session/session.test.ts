import { once } from "node:events";
import { createServer } from "node:https";
import { LOOPBACK } from "@quorate/sdk/internal";
import { expect, onTestFinished, test } from "vitest";
import { builtCluster } from "../cluster/cluster.fixture.ts";
import { createPki, leafOptions } from "../pki/authorities.ts";
import { issue } from "../pki/certificate.ts";
import { Session } from "./session.ts";

test("asks the endpoint over one connection, and notices when it has gone", async () => {
  const { signal } = new AbortController();
  const authorities = await createPki({});
  const profile = { commonName: "api", usages: ["server"], sans: [LOOPBACK] };
  const server = createServer(await issue(profile, leafOptions({}), authorities.cluster), (_request, reply) =>
    reply.end(),
  );
  let connections = 0;
  await once(server.on("connection", () => connections++).listen(0, LOOPBACK), "listening");
  const endpoint = { host: LOOPBACK, port: server.address().port };
  const session = new Session({ ...builtCluster({}), authorities });
  onTestFinished(() => session.close());
  const ask = () => session.endpoint(endpoint).assertReady(signal);

  await ask();
  await ask();
  expect(connections).toBe(1);
  server.close().closeAllConnections();
  await expect(ask()).rejects.toThrow(/closed|ECONNREFUSED|EPIPE/);
  await expect(ask()).rejects.toThrow("ECONNREFUSED");
});

test("asks the driver about the cluster that an adoption has found, though its nodes have the same names", () => {
  const record = builtCluster({});
  const session = new Session(record, { open: ({ cluster }) => cluster });
  expect(session.fleet.id).toBe(record.id);
  session.record = { ...record, id: "found", nodes: [...record.nodes] };
  expect(session.fleet.id).toBe("found");
});
