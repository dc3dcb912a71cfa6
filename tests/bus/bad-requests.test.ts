import { connect } from "node:net";
import { createInterface } from "node:readline";
import fc from "fast-check";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { LARGEST_REQUEST_BYTES, METHODS, protocol } from "../../packages/sdk/src/internal.ts";
import { askOn, connectWith, withoutEngine } from "../support/bus.ts";
import { describeWith } from "../support/needs.ts";
import { userForSuite } from "../support/user.ts";

const check = (numRuns, ...parts) => fc.assert(fc.asyncProperty(...parts), { seed: 4, numRuns });
const method = fc.constantFrom(...METHODS);
const AWKWARD = ["__proto__", "constructor", "toString", "", "*", ">", "a.b", "../a", "\0", "\ud800", "a\r\nPUB x 0"];
const anything = fc.oneof(fc.jsonValue({ maxDepth: 3 }), fc.constantFrom(...AWKWARD, -1, 0.5, 1e308, "fuzz"));

describeWith(["nats-server"], "the daemon, sent bad requests", () => {
  const user = withoutEngine(userForSuite());
  let bus: Awaited<ReturnType<typeof connectWith>>;
  let pid: number;
  const expectRefusal = async (subject, body, code) => {
    expect(await askOn(bus, subject, body)).toMatchObject({ error: { code, refused: true } });
  };

  beforeAll(async () => {
    bus = await connectWith(await user.json("daemon", "env"));
    ({ pid } = await askOn(bus, "daemon.status"));
  });
  afterEach(async () => expect(await askOn(bus, "daemon.status")).toMatchObject({ pid }));
  afterAll(() => bus.close());

  test("refuses bytes that are not a JSON object", () => {
    const notAnObject = fc.oneof(
      fc.uint8Array({ minLength: 3 }),
      fc.json({ maxDepth: 2 }).map((json) => `[${json}]`),
      fc.json({ maxDepth: 2 }).map((json) => `{"name":${json}`),
      fc.constantFrom("null", "1", '"a"', "true", " "),
    );
    return check(500, method, notAnObject, (subject, body) => expectRefusal(subject, body, "bad-request"));
  });

  test("refuses a field that the request does not have", () =>
    check(300, method, fc.constantFrom("nmae", ...AWKWARD), anything, (subject, key, value) =>
      expectRefusal(subject, `{${JSON.stringify(key)}:${JSON.stringify(value)}}`, "bad-request"),
    ));

  test("answers any value in any field, and never with a fault of its own", () => {
    const request = fc.constantFrom(...METHODS.filter((name) => name !== "daemon.stop")).chain((name) => {
      const keys = [...Object.keys(protocol[name].request.shape), "requestId"];
      const fields = Object.fromEntries(keys.map((key) => [key, anything]));
      return fc.tuple(fc.constant(name), fc.record(fields, { requiredKeys: [] }));
    });
    return check(1000, request, async ([subject, body]) => {
      expect((await askOn(bus, subject, body)).error?.code).not.toBe("unexpected");
    });
  });

  test("answers any value in a spec, and never with a fault of its own", () => {
    const keys = ["driver", "servers", "agents", "kubernetes", "network", "api", "kubeadm", "manifests", "etcd"];
    const inner = ["name", "host", "version", "machine", "labels", "port", "podSubnet", "endpoint", ...AWKWARD];
    const mapping = fc.dictionary(fc.constantFrom(...inner), anything, { maxKeys: 2 });
    const value = fc.oneof(anything, mapping, fc.array(mapping, { maxLength: 2 }));
    return check(200, fc.constantFrom(...keys, ...AWKWARD), value, async (key, given) => {
      const { error } = await askOn(bus, "cluster.plan", { spec: { name: "fuzz", [key]: given } });
      expect(error).toMatchObject({ refused: true, code: expect.not.stringMatching("unexpected") });
    });
  });

  test("refuses a subject that is no request", () => {
    const word = fc.oneof(fc.stringMatching(/^[\w$-]{1,40}$/), fc.constantFrom("cluster", "__proto__", "constructor"));
    const subject = fc.array(word, { minLength: 1, maxLength: 2 }).map((words) => words.join("."));
    return check(300, subject, (unknown) => expectRefusal(unknown, {}, "unknown-method"));
  });

  test("refuses a request that is too large", () =>
    check(10, method, fc.integer({ min: LARGEST_REQUEST_BYTES + 1, max: 8 * 2 ** 20 }), (subject, size) =>
      expectRefusal(subject, "{}".padEnd(size), "request-too-large"),
    ));

  test("refuses a request that is nested too deep", () =>
    check(10, method, fc.integer({ min: 65, max: 500_000 }), (subject, depth) =>
      expectRefusal(subject, `{"spec":${"[".repeat(depth)}${"]".repeat(depth)}}`, "bad-request"),
    ));

  test("does not answer on a subject that would cost it the connection", async () => {
    const { NATS_URL, NATS_USER: name, NATS_PASSWORD: pass } = await user.json("daemon", "env");
    const { hostname, port } = new URL(NATS_URL);
    // No client library sends bytes that are not UTF-8, and each grows to three in the reply.
    const reply = `_INBOX.${"\xff".repeat(1500)}`;
    const socket = connect(port, hostname);
    const lines = [
      `CONNECT ${JSON.stringify({ user: name, pass })}`,
      `PUB quorate.v1.cluster.list ${reply} 0`,
      "",
      "PING",
    ];
    socket.write(`${lines.join("\r\n")}\r\n`, "latin1");
    for await (const line of createInterface({ input: socket })) if (line === "PONG") break;
    socket.destroy();
    await askOn(bus, "cluster.list");
    expect(await user.quorate("daemon", "logs")).not.toMatch(/control line/i);
  });
});
