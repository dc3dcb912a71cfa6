import { rmSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { bootOf, engineContents, filesOn, servedBy } from "../support/cluster.ts";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { userForSuite } from "../support/user.ts";

const NAME = "test-one-server-".padEnd(50, "x");
const SERVER = `${NAME}-server-1`;
const SAN = "k8s.example.test";

describeWith(CLUSTERS, "one server, in a cluster with the longest name", () => {
  const [user, successor] = [userForSuite(), userForSuite()];
  const file = (more) => user.write("cluster.yaml", { name: NAME, ...more });
  let before = [];

  async function expectWhole(by = user) {
    const status = await by.json("status", NAME);
    expect(status).toMatchObject({ phase: "Ready", notes: [] });
    expect((await servedBy(status.nodes[0].address)).checkHost(SAN)).toBe(SAN);
    await by.kubectl("get", "configmap", "precious");
  }

  beforeAll(async () => {
    before = await engineContents();
    await user.quorate("create", "-f", file());
    await user.kubectl("create", "configmap", "precious");
  });

  test("serves a new SAN", async () => {
    const wanted = file({ api: { sans: [SAN] } });
    await user.quorate("apply", "-f", wanted, "--yes");
    await expectWhole();
    expect((await user.json("apply", "-f", wanted)).operation.steps).toBe(0);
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

  test("is deleted, and restored from a snapshot's file alone by a daemon with an empty home", async () => {
    const saved = join(user.folder, "saved.snapshot");
    await user.quorate("snapshot", "save", NAME, "--output", saved);
    await user.quorate("delete", NAME, "--yes");
    expect(await engineContents()).toEqual(before);
    await successor.quorate("snapshot", "restore", NAME, saved);
    await expectWhole(successor);
  });
});
