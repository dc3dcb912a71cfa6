import { readFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { HOSTS, listOf, NET, on, operatorOf, stateOf } from "../support/hosts.ts";
import { describeWith } from "../support/needs.ts";
import { docker } from "../support/run.ts";

const ALL = ["host1", "host2", "host3", "host4", "host5"];

describeWith(HOSTS, "preflight, on hosts with many faults", () => {
  const { user, file } = operatorOf(5);
  let refused: { status: number; error: { findings: { message: string; hint: string }[] } };
  let before: string[];

  beforeAll(async () => {
    const config = `${user.folder}/ssh_config`;
    user.write(
      "ssh_config",
      `Host hostagain\n HostName ${NET}.11\nHost hostgone\n HostName ${NET}.99\n${readFileSync(config, "utf8")}`,
    );
    await on(
      "host2",
      `iptables -A INPUT -s ${NET}.11 -p tcp --dport 2380 -j DROP; mkdir -p /etc/cni/net.d /etc/containerd; echo {} >/etc/cni/net.d/10-old.conf; echo '# mine' >/etc/containerd/config.toml`,
    );
    await on(
      "host3",
      "echo -1h >/etc/faketimerc; ls /usr/lib/*/faketime/libfaketime.so.1 >/etc/ld.so.preload; iptables -A INPUT -p udp --dport 8472 -j DROP",
    );
    await docker("exec", "-d", "host4", "systemd-socket-activate", "-l", "10250", "sleep", "600");
    await on("host4", `echo ${await on("host2", "cat /etc/machine-id")} >/etc/machine-id`);
    await on(
      "host5",
      `mv /usr/bin/flock /usr/bin/gone; mv /run/systemd/system /run/systemd/gone
      printf '#!/bin/sh\\necho riscv64\\n' | install /dev/stdin /usr/local/bin/uname
      echo 'MemTotal: 102400 kB' >/run/meminfo; mount --bind /run/meminfo /proc/meminfo
      mount -t tmpfs -o size=1m tmpfs /var/lib; mount -t tmpfs tmpfs /sys/fs/cgroup`,
    );
    before = await Promise.all(ALL.map(stateOf));

    const spec = {
      api: { vip: `${NET}.2` },
      network: { podCIDR: "192.168.0.0/16", tunnel: "always" },
      servers: listOf("host1", "host2", "host3"),
      agents: [...listOf("host4", "hostagain", "hostgone"), { machine: { host: "host5" }, address: `${NET}.55` }],
    };
    const { status, stdout } = await user.try(["apply", "--json", "-f", file(spec)]);
    refused = { status, ...JSON.parse(stdout) };
  });

  test.each([
    `host1 cannot reach host2 at ${NET}.12:2380 \\(etcd peers\\): timed out`,
    `host1 cannot reach host3 at ${NET}.13:8472 \\(VXLAN\\)`,
    "host2 has files .*/etc/containerd/config.toml.*/etc/cni/net.d/10-old.conf",
    "host3's clock is (59.\\d|60) min behind",
    "host4 has something listening on 10250",
    "host2 and host4 have one machine id",
    "host1 and hostagain have one address",
    "host5 lacks flock",
    "host5 does not run systemd",
    "host5 is riscv64",
    "host5 has 0.1 GiB of memory",
    "host5 has 0.0 GiB free",
    "host5 lacks the cgroup controllers cpu, cpuset, memory, pids",
    `host5 does not have the address ${NET}.55`,
    `host1's network ${NET}.11/24 overlaps network.podCIDR`,
    `api.vip ${NET}.2 is in use`,
    `Cannot reach hostgone at ${NET}.99`,
  ])("names, with a fix: %s", (message) => {
    expect(refused.error.findings).toContainEqual(
      expect.objectContaining({ message: expect.stringMatching(message), hint: expect.any(String) }),
    );
  });

  test("blames no open port, and changes nothing", async () => {
    const blocked = refused.error.findings.filter(({ message }) => message.includes("cannot reach"));
    expect(blocked.filter(({ message }) => !/host1 .*\.12:2380|\.13:8472/.test(message))).toEqual([]);
    expect(refused.status).toBe(2);
    expect(await Promise.all(ALL.map(stateOf))).toEqual(before);
    expect((await user.json("list")).clusters).toEqual([]);
  });
});
