import { rmSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { awaitEvent, destroy, killDaemonAt, serversOf } from "../support/cluster.ts";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { docker } from "../support/run.ts";
import { expectReadable, keysInEtcd, plantSecret } from "../support/secrets.ts";
import { typeOfStep } from "../support/steps.ts";
import { callApi, keepTrying, underWrites } from "../support/traffic.ts";
import { userForSuite } from "../support/user.ts";

const NAME = "test-secrets";
const SERVERS = serversOf(NAME, 3);
const SECRETS = "/api/v1/namespaces/default/secrets";

describeWith(CLUSTERS, "the Secrets of three servers", () => {
  const user = userForSuite();
  const file = () => user.write("cluster.yaml", { name: NAME, servers: 3 });
  const keysOn = (server) =>
    docker("exec", server, "grep", "-oP", '"name":"\\K[^"]+', "/etc/quorate/security/encryption.json");
  let secret: Awaited<ReturnType<typeof plantSecret>>;
  let snapshot: { id: string };

  async function expectOneKey(serial) {
    const keys = await keysInEtcd(SERVERS[0]);
    expect(keys).toEqual([expect.stringMatching(new RegExp(`^${serial}-`))]);
    expect(await Promise.all(SERVERS.map(keysOn))).toEqual(Array(3).fill(keys[0]));
    expect(await user.json("status", NAME)).toMatchObject({ phase: "Ready", faultTolerance: 1, notes: [] });
    await expectReadable(user, secret);
  }

  /** Writes a Secret, and reads all of them from etcd, over and over. Gives every answer that was wrong. */
  async function underReads(work) {
    const kubeconfig = await user.quorate("kubeconfig", NAME);
    const [written, wrong] = [[], []];
    const stop = keepTrying(async (count) => {
      const name = `s${count}`;
      if ((await callApi(kubeconfig, "POST", SECRETS, { metadata: { name }, stringData: { name } })).status === 201)
        written.push(name);
      // A `get` goes to etcd, where a list may come from the API server's cache.
      for (const each of [written[0], written.at(-1), written[count % written.length]]) {
        const { status, answer } = await callApi(kubeconfig, "GET", `${SECRETS}/${each}`);
        if (status !== 200 || JSON.parse(answer).data.name !== btoa(each)) wrong.push(answer);
      }
      return name;
    });
    await work().finally(stop);
    const { succeeded, longestGapMs } = await stop();
    console.log(`${succeeded.length} rounds of reads, and at most ${longestGapMs} ms without one`);
    expect(succeeded.length).toBeGreaterThan(100);
    expect(longestGapMs).toBeLessThanOrEqual(5000);
    const { items } = await user.get("secrets");
    expect(items.map(({ metadata }) => metadata.name)).toEqual(expect.arrayContaining(written));
    return wrong;
  }

  beforeAll(async () => {
    await user.quorate("create", "-f", file());
    secret = await plantSecret(user, "password");
    ({ snapshot } = await user.json("snapshot", "save", NAME));
  });

  test("stay readable under writes while their key is replaced, with a kill -9 in each stage", async () => {
    const rotate = async () => {
      const { operation } = await user.json("secrets", "rotate-key", NAME, "--detach");
      const started = { "node.update": new Set(), "secrets.rewrite": new Set() };
      const reached =
        (wanted, count) =>
        ({ seq, type, step, operation: id }) => {
          if (id === operation.id && type === "step.started") started[typeOfStep(step)]?.add(seq);
          return started[wanted].size >= count;
        };
      // Each kill repeats a step.
      for (const point of [reached("node.update", 2), reached("node.update", 6), reached("secrets.rewrite", 1)]) {
        const { pid } = await user.json("daemon", "status");
        await awaitEvent(user, NAME, point);
        process.kill(pid, "SIGKILL");
        await user.quorate("daemon", "start");
      }
      await killDaemonAt(user, NAME, operation, reached("node.update", 10));
    };
    expect(await underReads(() => underWrites(user, NAME, rotate))).toEqual([]);
    await expectOneKey(2);
  });

  test("come back from a snapshot with the earlier key, which is then dropped again", async () => {
    await user.kubectl("delete", "secret", secret.name);
    await user.quorate("snapshot", "restore", NAME, snapshot.id, "--yes");
    await expectOneKey(2);
  });

  test("can be read by a server that replaces a lost one, after an adoption", async () => {
    await user.quorate("daemon", "stop");
    rmSync(user.home, { recursive: true });
    await user.quorate("adopt", "-f", file());
    await destroy(SERVERS[1]);
    await user.quorate("repair", NAME, "--yes");
    await expectOneKey(2);
  });

  test("go back into the clear when the file says so", async () => {
    const off = user.write("off.yaml", { name: NAME, security: { encryptSecrets: false } });
    expect((await user.try(["apply", "-f", off])).stderr).toMatch(/loses encrypted Secrets.*--yes/s);
    await user.quorate("apply", "-f", off, "--yes");
    expect(await keysInEtcd(SERVERS[0])).toEqual(["in clear"]);
    await expectReadable(user, secret);
  });
});
