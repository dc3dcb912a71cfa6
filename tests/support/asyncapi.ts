// The bus's schemas as an AsyncAPI 3.0 document.
import { z } from "zod";
import * as sdk from "../../packages/sdk/src/internal.ts";
import { findingSchema, needSchema, problemSchema } from "../../packages/sdk/src/problem.ts";

const TYPES = {
  Problem: problemSchema,
  Finding: findingSchema,
  Need: needSchema,
  Operation: sdk.operationSchema,
  Step: sdk.stepSchema,
  Cluster: sdk.clusterSummarySchema,
  Node: sdk.nodeStatusSchema,
  Event: sdk.eventSchema,
  User: sdk.userSchema,
  Driver: sdk.driverStatusSchema,
  Description: sdk.descriptionSchema,
};

const ref = (...path) => ({ $ref: `#/${path.join("/")}` });

/** With a reference wherever one of TYPES occurs within. */
export function jsonSchemaOf(schema) {
  const registry = z.registry();
  for (const [id, type] of Object.entries(TYPES)) if (type !== schema) registry.add(type, { id });
  registry.add(schema, { id: "root" });
  const uri = (id) => ref("components", "schemas", id).$ref;
  const { $schema, $id, ...json } = z.toJSONSchema(registry, { io: "input", target: "draft-7", uri }).schemas.root;
  return json;
}

export const types = Object.fromEntries(Object.entries(TYPES).map(([name, type]) => [name, jsonSchemaOf(type)]));

function withFields(json, schema) {
  const { properties, required = [] } = jsonSchemaOf(schema);
  const all = [...(json.required ?? []), ...required];
  return { ...json, properties: { ...json.properties, ...properties }, ...(all.length > 0 && { required: all }) };
}

const failure = {
  payload: { type: "object", properties: { error: ref("components", "schemas", "Problem") }, required: ["error"] },
};
const parameters = (...names) => Object.fromEntries(names.map((name) => [name, {}]));

/** A request's two channels, and its operation as the daemon sees it. */
function exchange(id, action, channel, { summary, request, reply, more }) {
  const replies = { reply: { payload: reply }, error: ref("components", "messages", "Failure") };
  return {
    channels: {
      [id]: { ...channel, messages: { request: { payload: request } } },
      [`${id}.reply`]: { address: null, messages: replies },
    },
    operations: {
      [id]: {
        action,
        summary,
        channel: ref("channels", id),
        reply: { channel: ref("channels", `${id}.reply`) },
        ...more,
      },
    },
  };
}

const requests = sdk.METHODS.map((method) => {
  const { summary, forViewers, request, reply } = sdk.endpointOf(method);
  return exchange(
    method,
    "receive",
    { address: sdk.subjectOf(method) },
    {
      summary,
      request: withFields(jsonSchemaOf(request), sdk.envelopeSchema),
      reply: jsonSchemaOf(reply),
      more: { "x-role": forViewers ? "viewer" : "admin" },
    },
  );
});

const driverRequests = Object.entries(sdk.driverProtocol).map(([method, { summary, request, reply }]) => {
  const streamed = method in sdk.calls;
  const channel = { address: sdk.driverSubject("{driver}", method), parameters: parameters("driver") };
  return exchange(`drivers.${method}`, "send", channel, {
    summary,
    request: streamed ? withFields(jsonSchemaOf(request), sdk.callSchema) : jsonSchemaOf(request),
    reply: streamed ? { type: "object" } : jsonSchemaOf(reply),
    more: streamed && { "x-result": jsonSchemaOf(reply) },
  });
});

const chunks = (address, ...names) => ({
  address: `${address}.{receiver}.{channel}`,
  description: "See Streams in bus.md.",
  parameters: parameters(...names, "receiver", "channel"),
  messages: { chunk: ref("components", "messages", "Chunk") },
});

const merged = (part) => Object.assign({}, ...[...requests, ...driverRequests].map((each) => each[part]));

export const asyncApi = {
  asyncapi: "3.0.0",
  info: {
    title: "Quorate",
    version: "1",
    description: "The daemon's side of its NATS bus. Generated from the schemas.",
  },
  defaultContentType: "application/json",
  servers: {
    daemon: {
      host: "127.0.0.1:{port}",
      protocol: "nats",
      variables: { port: { description: "As in the NATS_URL of `quorate daemon env`." } },
      security: [{ type: "userPassword" }],
    },
  },
  channels: {
    ...merged("channels"),
    events: {
      address: sdk.eventSubject("{cluster}", "{operation}"),
      parameters: parameters("cluster", "operation"),
      messages: { event: { payload: ref("components", "schemas", "Event") } },
    },
    stream: chunks(sdk.clientRoute("{stream}", "daemon").root, "stream"),
    "drivers.stream": chunks(sdk.driverRoute("{driver}", "{stream}", "caller").root, "driver", "stream"),
  },
  operations: { ...merged("operations"), events: { action: "send", channel: ref("channels", "events") } },
  components: {
    schemas: types,
    messages: {
      Failure: failure,
      Chunk: {
        contentType: "application/octet-stream",
        headers: { type: "object", properties: { "Quorate-Seq": { type: "string", pattern: "^[0-9]+$" } } },
      },
    },
  },
};
