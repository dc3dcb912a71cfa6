// One bare guest. Everything that it dials is a listener of this test's.
import { randomUUID } from "node:crypto";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { chmodSync } from "node:fs";
import { createServer } from "node:http";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { silentCall } from "../../packages/core/src/session/session.ts";
import { VmFleet } from "../../packages/driver-vm/src/fleet.ts";
import { QEMU } from "../../packages/driver-vm/src/programs.ts";
import { run as runOn } from "../../packages/sdk/src/index.ts";
import { describeWith } from "../support/needs.ts";
import { lines, run } from "../support/run.ts";
import { userForSuite } from "../support/user.ts";

const [HOST, QEMU_NAMESERVER, NAMESERVER] = ["10.214.1.2", "10.214.1.3", "127.0.0.77"];

const POD = `ip netns add pod; ip link add veth0 up type veth peer name eth0 netns pod; ip address add 10.244.0.1/24 dev veth0
  printf '%s\\n' 'address add 10.244.0.2/24 dev eth0' 'link set eth0 up' 'route add default via 10.244.0.1' | ip -n pod -batch -
  echo 1 >/proc/sys/net/ipv4/ip_forward; iptables -t nat -A POSTROUTING -s 10.244.0.0/24 -j MASQUERADE; iptables -A FORWARD -j ACCEPT`;

describeWith(["the lab", "the lab's guest image"], "a guest", () => {
  const user = userForSuite();
  const call = silentCall(new AbortController().signal);
  const fleet = new VmFleet({
    cluster: { id: randomUUID(), name: "test" },
    settings: { image: process.env.LAB_GUEST_IMAGE, accel: "tcg", cpus: 1, memory: "512MiB", disk: "3GiB" },
    machines: [{ name: "guest", slot: 1, settings: {} }],
    reservedRanges: [],
    secrets: new Map(),
    patience: 5,
    folder: user.folder,
  });
  const bash = async (script) => String(await runOn(fleet, "guest", { argv: ["bash", "-ec", script] }, call));
  let outside: string;
  const [local, remote] = [0, 1].map(() => createServer((_asked, reply) => reply.end()));
  const echo = createSocket("udp4", (query, { port, address }) => echo.send(query, port, address));

  /** Which of the guest and its pod get an answer. */
  const answered = async (target) =>
    lines(
      await bash(`ask='exec 3<>/dev/${target} && echo -e "GET / HTTP/1.0\\r\\n\\r" >&3 && read -n 1 <&3'
        if timeout 8 bash -c "$ask"; then echo guest; fi
        if timeout 8 ip netns exec pod bash -c "$ask"; then echo pod; fi`),
    );
  const loopback = () => answered(`tcp/${HOST}/${local.address().port}`);

  beforeAll(async () => {
    outside = JSON.parse(await run("ip", ["-json", "-4", "address", "show", "docker0"]))[0].addr_info[0].local;
    await Promise.all(
      [local.listen(0, "127.0.0.1"), remote.listen(0, outside), echo.bind(53, NAMESERVER)].map((each) =>
        once(each, "listening"),
      ),
    );
    // QEMU passes lookups to the first nameserver of its own resolv.conf.
    const mount = `mount --bind ${user.write("resolv.conf", `nameserver ${NAMESERVER}\n`)} /etc/resolv.conf`;
    const real = await run("which", [QEMU]);
    chmodSync(
      user.write(QEMU, `#!/bin/sh\nexec unshare --mount sh -c '${mount} && exec ${real} "$@"' - "$@"\n`),
      0o755,
    );
    vi.stubEnv("PATH", `${user.folder}:${process.env.PATH}`);
    await fleet.ensure("guest", call);
    await bash(POD);
  });

  afterAll(async () => {
    await fleet.release("all", call);
    vi.unstubAllEnvs();
    for (const each of [local, remote, echo]) each.close();
  });

  test("reaches its nameserver and the network, as its pods do", async () => {
    expect(await answered(`udp/${QEMU_NAMESERVER}/53`)).toEqual(["guest", "pod"]);
    expect(await answered(`tcp/${outside}/${remote.address().port}`)).toEqual(["guest", "pod"]);
  });

  test("does not reach the host's loopback, by rules that a service restores at each boot", async () => {
    expect(await loopback()).toEqual([]);
    await bash("iptables -t mangle -F");
    expect(await loopback()).toEqual(["guest", "pod"]);
    await bash("systemctl is-enabled quorate-close-host; systemctl start quorate-close-host");
    expect(await loopback()).toEqual([]);
  });
});
