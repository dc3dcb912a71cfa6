import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import {
  askEtcd,
  destroy,
  ETCD_CURL,
  engineContents,
  etcdMembers,
  etcdVoters,
  eventually,
  serversOf,
} from "../support/cluster.ts";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { docker } from "../support/run.ts";
import { userForSuite } from "../support/user.ts";

const NAME = "test-recovery";
const SERVERS = serversOf(NAME, 3);
const [FIRST, SECOND, THIRD] = SERVERS;
const AGENT = `${NAME}-agent-1`;
const QUOTA_BYTES = 64e6;

const header = async (server) => (await askEtcd(server, "maintenance/status")).header;

describeWith(CLUSTERS, "a cluster that is damaged", () => {
  const [user, successor] = [userForSuite(), userForSuite()];
  const saved = join(user.folder, "saved.snapshot");
  const write = (key, by = user) => by.kubectl("create", "configmap", key);
  const reasons = async () => (await user.json("snapshot", "list", NAME)).snapshots.map(({ reason }) => reason);

  async function expectWhole(keys, by = user) {
    expect(await by.json("status", NAME)).toMatchObject({ phase: "Ready", faultTolerance: 1, notes: [] });
    expect(await etcdVoters(FIRST)).toEqual(SERVERS);
    const names = async (kind) => (await by.get(kind)).items.map(({ metadata }) => metadata.name);
    expect(await names("nodes")).toEqual([AGENT, ...SERVERS]);
    expect(await names("configmaps")).toEqual([...keys, "kube-root-ca.crt"].sort());
  }

  async function expectRefused(args, words) {
    const { status, stderr } = await user.try(args);
    expect([status, stderr]).toEqual([2, expect.stringMatching(words)]);
  }

  beforeAll(async () => {
    const local = { extraArgs: [{ name: "quota-backend-bytes", value: String(QUOTA_BYTES) }] };
    const spec = { name: NAME, servers: 3, agents: 1, kubeadm: { clusterConfiguration: { etcd: { local } } } };
    await user.quorate("create", "-f", user.write("cluster.yaml", spec));
    await write("first");
  });

  test("needs neither repair nor recovery while it is whole", async () => {
    expect(await user.json("repair", NAME)).toMatchObject({ operation: { kind: "repair", steps: 0 } });
    await expectRefused(["recover", NAME, "--yes"], /etcd has a leader.*quorate repair/s);
  });

  test("keeps a learner that Quorate did not add, until it is named", async () => {
    const learner = { peerURLs: ["https://127.0.0.99:2380"], isLearner: true };
    const { member } = await eventually(() => askEtcd(FIRST, "cluster/member/add", learner));
    const id = BigInt(member.ID).toString(16);
    expect((await user.try(["repair", NAME, "--yes"])).stderr).toContain(`--remove-member ${id}`);
    expect(await etcdMembers(FIRST)).toHaveLength(4);
    await expectRefused(["repair", NAME, "--remove-member", id], /add --yes/);
    await user.quorate("repair", NAME, "--remove-member", id, "--yes");
    await expectWhole(["first"]);
  });

  test("is repaired when its first server and its agent are destroyed", async () => {
    await write("second");
    const before = await engineContents();
    await destroy(FIRST, AGENT);
    await expectRefused(["apply", NAME], /its machine is gone.*quorate repair/s);
    await expectRefused(["repair", NAME], new RegExp(`${FIRST} is replaced.*leave etcd.*join etcd.*add --yes`, "s"));
    await user.quorate("repair", NAME, "--yes");
    await expectWhole(["first", "second"]);
    expect(await reasons()).toEqual(["removal"]);
    expect(await engineContents()).toHaveLength(before.length);
  });

  test("is not recovered where starting its servers would do", async () => {
    await docker("stop", "--time", "0", FIRST, SECOND);
    await expectRefused(["recover", NAME, "--yes"], /would bring quorum back.*--lost/s);
  });

  test("is recovered, and not repaired, when two of three servers are destroyed", async () => {
    const before = await header(THIRD);
    await destroy(FIRST, SECOND);
    await expectRefused(["repair", NAME, "--yes"], new RegExp(`no quorum.*quorate recover ${NAME}`, "s"));
    await expectRefused(["recover", NAME], new RegExp(`goes on from ${THIRD}.*is lost.*add --yes`, "s"));
    await user.quorate("recover", NAME, "--yes");
    await expectWhole(["first", "second"]);

    const after = await header(THIRD);
    expect(after.cluster_id).not.toBe(before.cluster_id);
    expect(Number(after.revision)).toBeGreaterThan(Number(before.revision) + 1e9);
    const left = await docker(
      "exec",
      THIRD,
      "bash",
      "-c",
      "ls /var/lib/etcd/kept-*/member; cat /etc/kubernetes/manifests/*",
    );
    expect(left).toMatch(/^snap\nwal\n/);
    expect(left).not.toContain("force-new-cluster");
  });

  test("is left as it is by a restore that fails before anything has stopped", async () => {
    await user.quorate("snapshot", "save", NAME, "--output", saved, "--plain");
    await write("third");
    const obstacle = "/var/lib/etcd/snapshot.db.part";
    for (const server of SERVERS) await docker("exec", server, "mkdir", obstacle);
    expect((await user.try(["snapshot", "restore", NAME, saved, "--yes"])).stderr).toContain(
      "Receiving the snapshot failed",
    );
    for (const server of SERVERS) await docker("exec", server, "rmdir", obstacle);
    expect(await user.json("apply", NAME)).toMatchObject({ operation: { steps: 0 } });
    await expectWhole(["first", "second", "third"]);
  });

  test("goes back to a snapshot on the machines that it has, and its revision only forward", async () => {
    const [before, containers] = [await header(FIRST), await docker("ps", "--quiet")];
    await expectRefused(["snapshot", "restore", NAME, saved], /every later write is lost.*add --yes/s);
    await user.quorate("snapshot", "restore", NAME, saved, "--yes");
    await expectWhole(["first", "second"]);
    expect(Number((await header(FIRST)).revision)).toBeGreaterThan(Number(before.revision));
    expect(await docker("ps", "--quiet")).toBe(containers);
    expect((await reasons())[0]).toBe("restore");
  });

  test("is restored from the file alone, by a daemon with an empty home and at other addresses", async () => {
    const subnet = await docker(
      "network",
      "inspect",
      "--format",
      "{{(index .IPAM.Config 0).Subnet}}",
      `quorate-${NAME}`,
    );
    await user.quorate("delete", NAME, "--yes");
    await docker("network", "create", "--subnet", subnet.trim(), "test-squatter");
    onTestFinished(() => docker("network", "rm", "test-squatter"));

    await successor.quorate("snapshot", "restore", NAME, saved);
    await expectWhole(["first", "second"], successor);
  });

  // Last, since a server that joins later replays these writes, and its file grows as large.
  test("takes writes again once a repair has freed its full database", async () => {
    const put = `printf '{"key":"ZmlsbA==","value":"%s"}' "$(head -c 900000 /dev/zero | base64 -w0)" >/tmp/put
      for _ in {1..100}; do "$@" -d @/tmp/put https://127.0.0.1:2379/v3/kv/put >/dev/null || exit 0; done; exit 1`;
    await docker("exec", FIRST, "bash", "-c", put, "fill", ...ETCD_CURL);
    await expect(write("last", successor)).rejects.toThrow("database space exceeded");
    await successor.quorate("repair", NAME);
    await write("last", successor);
    for (const server of SERVERS)
      expect(Number((await askEtcd(server, "maintenance/status")).dbSize)).toBeLessThan(QUOTA_BYTES / 2);
  });
});
