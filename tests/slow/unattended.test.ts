import { readFileSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { eventually } from "../support/cluster.ts";
import { HOSTS, listOf, on, operatorOf } from "../support/hosts.ts";
import { describeWith } from "../support/needs.ts";
import { run, start } from "../support/run.ts";

describeWith(HOSTS, "the defaults, on a host that takes only a key in the shell's agent", () => {
  const { user, file } = operatorOf(1);
  const path = (name) => `${user.folder}/${name}`;
  const notes = async () => (await user.json("status", "prod")).notes.filter((note) => note.includes("restarts"));
  const configure = (more) =>
    user.write("config", `Host host1\nIdentitiesOnly no\n${more}\nHost *\nInclude ${path("ssh_config")}\n`);
  let agent: ReturnType<typeof start> | undefined;
  afterAll(() => void agent?.child.kill());

  test("are no reason to refuse a create, and cost one refused login to note", async () => {
    await run("ssh-keygen", ["-qt", "ed25519", "-N", "", "-f", path("held")]);
    await on("host1", `echo '${readFileSync(path("held.pub"), "utf8").trim()}' >~ops/.ssh/authorized_keys`);
    user.env.SSH_AUTH_SOCK = path("agent.sock");
    agent = start("ssh-agent", ["-D", "-a", path("agent.sock")]);
    await eventually(() => run("ssh-add", [path("held")], { env: user.env }), 10_000);
    configure("");
    const spec = {
      servers: listOf("host1"),
      driver: { configFile: "config" },
      certificates: { renewBefore: "auto" },
      kubeadm: { clusterConfiguration: { certificateValidityPeriod: "3m" } },
    };
    await user.quorate("create", "-f", file(spec));
    await eventually(async () =>
      expect(await notes()).toEqual([expect.stringMatching(/renewals would stop.*SSH_AUTH_SOCK/)]),
    );
    for (let times = 0; times < 3; times++) expect(await notes()).toHaveLength(1);
    expect(await on("host1", "journalctl | grep -c 'authenticating user ops'")).toBe("1");
  });

  test("have no note once its advice is followed", async () => {
    configure(`IdentityAgent ${path("agent.sock")}`);
    await user.quorate("daemon", "stop");
    expect(await notes()).toEqual([]);
    user.env.SSH_AUTH_SOCK = "";
    await user.quorate("daemon", "stop");
    await user.quorate("daemon", "start");
  });

  test("renew the certificates and the user's kubeconfig with no command, and leave no snapshot", async () => {
    const before = readFileSync(user.kubeconfig, "utf8");
    await eventually(async () => expect(readFileSync(user.kubeconfig, "utf8")).not.toBe(before), 240_000);
    await user.kubectl("get", "nodes");
    expect(await user.json("status", "prod")).toMatchObject({
      operation: { kind: "renew", state: "succeeded" },
      problems: [],
    });
    expect(
      (await user.json("snapshot", "list", "prod")).snapshots.filter(({ reason }) => reason === "schedule"),
    ).toEqual([]);
  });
});
