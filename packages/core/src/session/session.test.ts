import { once } from "node:events";
import { createServer } from "node:https";
import { LOOPBACK } from "@quorate/sdk/internal";
import { expect, onTestFinished, test } from "vitest";
import { builtCluster } from "../cluster/cluster.fixture.ts";
import { endpointReached } from "../cluster/transitions/setup.ts";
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

test("asks the driver about the cluster that an adoption has found, though its nodes have the same names", async () => {
  const record = builtCluster({});
  const session = new Session(record, { open: ({ cluster }) => cluster });
  expect(session.fleet.id).toBe(record.id);
  const found = { ...record, id: "found", nodes: [...record.nodes] };
  expect(await session.drafting(found, async ({ fleet }) => fleet.id)).toBe("found");
});

test("its record cannot be assigned, and a draft cannot be committed", async () => {
  const record = builtCluster({});
  const session = new Session(record, {}, {}, { commit: async (transition) => transition(record) });
  expect(() => Object.assign(session, { record })).toThrow("only a getter");
  await expect(session.drafting(record, (draft) => draft.commit(endpointReached("direct")))).rejects.toThrow(
    "read-only",
  );
  await session.commit(endpointReached("direct"));
  expect(session.record.access).toBe("direct");
});
