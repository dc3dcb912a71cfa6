import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { etcdMembers, etcdVoters, eventually } from "../support/cluster.ts";
import { HOSTS, listOf, on, operatorOf } from "../support/hosts.ts";
import { describeWith } from "../support/needs.ts";
import { docker } from "../support/run.ts";

const SERVERS = ["host1", "host2", "host3"];

describeWith(HOSTS, "servers on hosts that fail", () => {
  const { user, file } = operatorOf(4);
  const saved = join(user.folder, "saved.tar");
  const powerOff = (...hosts) => docker("stop", "--time", "0", ...hosts);

  async function expectWhole(servers = SERVERS) {
    expect(await user.json("status", "prod")).toMatchObject({ phase: "Ready", notes: [] });
    expect(await etcdVoters(servers[0])).toEqual(servers);
    expect((await user.get("nodes")).items.map(({ metadata }) => metadata.name)).toEqual(servers);
    await user.kubectl("get", "configmap", "precious");
  }

  async function expectEnd(args, status, words) {
    expect(await user.try(args)).toMatchObject({ status, stderr: expect.stringMatching(words) });
  }

  beforeAll(async () => {
    await user.quorate("create", "-f", file({ servers: listOf(...SERVERS) }));
    await user.kubectl("create", "configmap", "precious");
    await user.quorate("snapshot", "save", "prod", "--output", saved, "--plain");
  });

  test("take back a wiped host, at its address, as a new member", async () => {
    const member = async () => (await etcdMembers("host1")).find(({ name }) => name === "host2");
    const { ID, ...old } = await member();
    await on("host2", "/etc/quorate/uninstall");
    await user.quorate("repair", "prod", "--yes");
    expect(await member()).toEqual({ ...old, ID: expect.not.stringContaining(ID) });
    await expectWhole();
  });

  test("go on without a host that is off, which cannot rejoin etcd until a repair has wiped it", async () => {
    await powerOff("host1");
    await expectEnd(["repair", "prod", "--yes"], 1, /prod runs without host1.*quorate repair prod/s);
    expect(await etcdVoters("host2")).toEqual(["host2", "host3"]);

    await docker("start", "host1");
    const log = () => on("host1", "cat /var/log/pods/kube-system_etcd-*/etcd/*.log");
    await eventually(async () => expect(await log()).toContain("permanently removed from the cluster"));
    expect(await etcdVoters("host2")).toEqual(["host2", "host3"]);
    await user.quorate("repair", "prod", "--yes");
    await expectWhole();
  });

  test("are recovered only once two silent hosts are declared lost, and ignore those when they return", async () => {
    await powerOff("host1", "host2");
    await expectEnd(["recover", "prod", "--yes"], 2, /may still be a quorum.*( --lost host[12]){2}/s);
    await expectEnd(["recover", "prod", "--yes", "--lost", "host1"], 2, /cannot reach host2/);
    await expectEnd(["recover", "prod", "--yes", "--lost", "host1,host2"], 1, /prod runs without host[12], host[12]/);
    await user.kubectl("create", "configmap", "later");

    await docker("start", "host1", "host2");
    await eventually(async () => expect(await etcdVoters("host1")).toEqual(SERVERS));
    expect(await etcdVoters("host3")).toEqual(["host3"]);
    await user.quorate("repair", "prod", "--yes");
    await expectWhole();
    await user.kubectl("get", "configmap", "later");
  });

  test("are restored onto another host, by a daemon that has lost its home", async () => {
    await powerOff(...SERVERS);
    await user.quorate("daemon", "stop");
    user.env.QUORATE_HOME = join(user.folder, "new-home");
    const restore = ["snapshot", "restore", "prod", saved, "--yes", "-f", file({ servers: listOf("host4") })];
    await expectEnd(restore, 2, /--lost host1 --lost host2 --lost host3/);
    await user.quorate(...restore, "--lost", SERVERS.join());
    await expectWhole(["host4"]);
  });
});
