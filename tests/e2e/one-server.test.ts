import { rmSync } from "node:fs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { bootOf, certificatesOf, engineContents, filesOn, servedBy } from "../support/cluster.ts";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { Seaweed } from "../support/seaweed.ts";
import { newKey } from "../support/snapshots.ts";
import { userForSuite } from "../support/user.ts";

const NAME = "test-one-server-".padEnd(50, "x");
const SERVER = `${NAME}-server-1`;
const SAN = "k8s.example.test";

describeWith([...CLUSTERS, "SeaweedFS"], "one server, in a cluster with the longest name", () => {
  const [user, successor] = [userForSuite(), userForSuite()];
  const file = (more) => user.write("cluster.yaml", { name: NAME, ...more });
  let before = [];
  let s3: Seaweed;

  async function expectWhole(by = user) {
    const status = await by.json("status", NAME);
    expect(status).toMatchObject({ phase: "Ready", notes: [] });
    expect((await servedBy(status.nodes[0].address)).checkHost(SAN)).toBe(SAN);
    await by.kubectl("get", "configmap", "precious");
  }

  beforeAll(async () => {
    before = await engineContents();
    await user.quorate("create", "-f", file({ api: { sans: [SAN] } }));
    await user.kubectl("create", "configmap", "precious");
    s3 = await Seaweed.start(successor.folder);
  });
  afterAll(() => s3?.stop());

  test("has every certificate renewed", async () => {
    const leaves = async () => (await certificatesOf(user, NAME)).filter(({ authority }) => !authority);
    const before = await leaves();
    const latest = Math.max(...before.map(({ expiresAt }) => Date.parse(expiresAt)));
    await user.quorate("certs", "renew", NAME, "--yes");
    const after = await leaves();
    expect(after).toHaveLength(before.length);
    expect(after.filter(({ expiresAt }) => Date.parse(expiresAt) <= latest)).toEqual([]);
    await expectWhole();
  });

  test("is restarted", async () => {
    const began = Date.now();
    await user.quorate("restart", NAME, "--yes");
    expect(await bootOf(SERVER)).toBeGreaterThan(began);
    await expectWhole();
  });

  test("is adopted again, unchanged, once QUORATE_HOME is deleted", async () => {
    const [{ id, endpoint }, files] = [await user.json("status", NAME), await filesOn(SERVER)];
    await user.quorate("daemon", "stop");
    rmSync(user.home, { recursive: true });
    rmSync(user.kubeconfig);
    await user.quorate("adopt", "-f", file());
    expect(await user.json("status", NAME)).toMatchObject({ id, endpoint });
    expect(await filesOn(SERVER)).toEqual(files);
    await expectWhole();
  });

  test("returns from its bucket with one command and one key, once its machines and the state folder are gone", async () => {
    const { identity, recipient } = await newKey();
    const credentialsFile = user.write("s3.env", s3.credentials);
    const snapshots = { recipients: [recipient], s3: { ...s3.address, prefix: "prod/", credentialsFile } };
    await user.quorate("apply", "-f", file({ snapshots }));
    await user.kubectl("create", "secret", "generic", "kept", "--from-literal=word=swordfish");
    const granted = await user.json("access", "grant", NAME, "alice", "--role", "view");
    const { snapshot } = await user.json("snapshot", "save", NAME);
    await user.quorate("access", "revoke", NAME, "alice");

    await user.quorate("delete", NAME, "--yes");
    await user.quorate("daemon", "stop");
    for (const path of [user.home, credentialsFile]) rmSync(path, { recursive: true });
    expect(await engineContents()).toEqual(before);

    Object.assign(successor.env, s3.variables);
    const url = `s3://backups/prod/${NAME}/${snapshot.clusterId}/${snapshot.id}.tar`;
    await successor.quorate("snapshot", "restore", NAME, url, "--identity", successor.write("key.txt", identity));
    await expectWhole(successor);
    const revoked = await successor.tryKubectl("--kubeconfig", user.write("alice", granted.kubeconfig), "get", "pods");
    expect(revoked.stderr).toContain("Forbidden");
    expect(atob((await successor.get("secret", "kept")).data.word)).toBe("swordfish");
    expect((await successor.json("status", NAME)).problems).toContainEqual(expect.stringContaining(credentialsFile));
  });
});
