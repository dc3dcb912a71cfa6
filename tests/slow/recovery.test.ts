import { expect, test } from "vitest";
import { awaitEvent, destroy, etcdMembers, etcdVoters, serversOf, timeToWrite } from "../support/cluster.ts";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { docker } from "../support/run.ts";
import { userForSuite } from "../support/user.ts";

const NAME = "test-mending";
const SERVERS = serversOf(NAME, 3);

describeWith(CLUSTERS, "a cluster that fails at awkward moments", () => {
  const user = userForSuite();

  async function expectWhole(...keys) {
    expect(await user.json("status", NAME)).toMatchObject({ phase: "Ready", faultTolerance: 1, notes: [] });
    expect(await etcdVoters(SERVERS[0])).toEqual(SERVERS);
    await user.kubectl("get", "configmap", ...keys);
  }

  test("is rid of the learner of a joiner that has died, and grows", async () => {
    await user.quorate("create", NAME);
    await user.kubectl("create", "configmap", "first");
    await user.quorate("scale", NAME, "--servers", "3", "--detach");
    const { step } = await awaitEvent(user, NAME, ({ message }) => message === "is a learner");
    await docker("pause", step.node);
    await user.quorate("cancel", NAME);
    await destroy(step.node);
    expect((await etcdMembers(SERVERS[0])).filter(({ isLearner }) => isLearner)).toHaveLength(1);
    expect((await user.try(["repair", NAME, "--yes"])).stderr).toContain("etcd still lists it as a learner");
    await expectWhole("first");
  });

  test("has a server replaced that looks well, when it is named", async () => {
    const members = async () => new Map((await etcdMembers(SERVERS[1])).map(({ name, ID }) => [name, ID]));
    const before = await members();
    await user.quorate("repair", NAME, "--replace", "server-1", "--yes");
    const after = await members();
    expect(SERVERS.filter((name) => after.get(name) !== before.get(name))).toEqual([SERVERS[0]]);
    await expectWhole("first");
  });

  test("is recovered from the fresher of two survivors, though the daemon is killed meanwhile", async () => {
    const [behind, ahead, gone] = SERVERS;
    await docker("exec", behind, "bash", "-c", "systemctl stop kubelet; pkill -KILL -x etcd");
    await timeToWrite(user, "second");
    await destroy(gone);

    const { pid } = await user.json("daemon", "status");
    await user.quorate("recover", NAME, "--yes", "--detach");
    const { message } = await awaitEvent(user, NAME, (event) => event.message.includes("has revision"));
    process.kill(pid, "SIGKILL");
    expect(message).toMatch(new RegExp(`^${ahead} has revision \\d+, ${behind} has`));
    await user.quorate("wait", NAME);
    await expectWhole("first", "second");
  });

  test("is recovered from its newest snapshot, with the passphrase, when every server is destroyed", async () => {
    await user.kubectl("create", "configmap", "third");
    const env = { QUORATE_SNAPSHOT_PASSPHRASE: "correct horse" };
    expect((await user.try(["snapshot", "save", NAME, "--encrypt"], { env })).status).toBe(0);
    await user.quorate("daemon", "stop");
    await destroy(...SERVERS);
    expect(await user.try(["recover", NAME, "--yes"])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("QUORATE_SNAPSHOT_PASSPHRASE"),
    });
    const { status, stderr } = await user.try(["recover", NAME, "--yes"], { env });
    expect(status, stderr).toBe(0);
    await expectWhole("first", "second", "third");
  });
});
