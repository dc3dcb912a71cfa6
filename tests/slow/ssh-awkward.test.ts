import { beforeAll, expect, test } from "vitest";
import { etcdMembers } from "../support/cluster.ts";
import { HOSTS, listOf, NET, on, operatorOf } from "../support/hosts.ts";
import { describeWith } from "../support/needs.ts";

describeWith(HOSTS, "a host with MaxSessions 2, fish, and its default route on the wrong interface", () => {
  const { user, file } = operatorOf(2);
  const address = `${NET}.11`;

  beforeAll(async () => {
    await on(
      "host1",
      `ip link add wrong up type veth peer name void; ip link set void up
      ip address add 172.31.0.5/24 dev wrong; ip route replace default via 172.31.0.1
      echo 'MaxSessions 2' >/etc/ssh/sshd_config.d/test.conf; systemctl restart ssh; usermod -s /usr/bin/fish ops`,
    );
    await user.quorate(
      "apply",
      "-f",
      file({ servers: [{ name: "cp1", machine: { host: "ops@host1" }, address }], driver: { user: "nobody" } }),
    );
  });

  test("uses the given address for etcd, the API, the kubelet and pod routes", async () => {
    expect(await etcdMembers("host1")).toMatchObject([{ name: "cp1", peerURLs: [`https://${address}:2380`] }]);
    expect((await user.get("endpointslice", "kubernetes")).endpoints).toMatchObject([{ addresses: [address] }]);
    expect((await user.get("node", "cp1")).status.addresses).toContainEqual({ type: "InternalIP", address });
    expect(await on("host1", "cat /etc/quorate/routes")).toBe(`10.244.0.0/24 ${address}`);
  });

  test("is swapped for another in one apply, though it is the only server", async () => {
    await user.kubectl("create", "configmap", "precious", "--from-literal=data=kept");
    await user.quorate("apply", "--yes", "-f", file({ servers: listOf("ops@host2") }));
    expect(await etcdMembers("host2")).toMatchObject([{ name: "host2" }]);
    expect((await user.get("configmap", "precious")).data).toEqual({ data: "kept" });
    await on("host1", "test ! -e /etc/quorate");
  });
});
