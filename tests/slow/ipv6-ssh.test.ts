import { expect, test } from "vitest";
import { awaitPhase, eventually } from "../support/cluster.ts";
import { expectFamilies, startWebServices } from "../support/families.ts";
import { HOSTS, listOf, NET6, on, operatorOf, stateOf } from "../support/hosts.ts";
import { describeWith } from "../support/needs.ts";
import { docker } from "../support/run.ts";

const BOTH = ["host1", "host2"];
const IPV6_STATE = `cat /proc/sys/net/ipv6/conf/{all/forwarding,eth0/accept_ra}; ip -6 route | sort
  for table in filter nat mangle; do ip6tables -t $table -S; done`;
/** A host's link-local address may change when it restarts. */
const statesOf = async () =>
  (await Promise.all(BOTH.flatMap((host) => [stateOf(host), on(host, IPV6_STATE)])))
    .join("\n")
    .replace(/fe80::\S+/g, "");

describeWith(HOSTS, "two dual-stack hosts", () => {
  const { user, file } = operatorOf(2, { ipv6: true });
  const clusterWith = (network, agent = {}) =>
    file({ network, servers: listOf("host1"), agents: [{ host: "host2", ...agent }] });
  const devicesOfRoutes = async () =>
    (await on("host1", "ip -4 route show proto 177; ip -6 route show proto 177")).match(/(?<=dev )\w+/g);

  test("are refused for an address that one lacks, and for a port that is closed to IPv6", async () => {
    const refusal = async (agent) => (await user.try(["apply", "-f", clusterWith({ ipFamily: "ipv6" }, agent)])).stderr;
    expect(await refusal({ ipv6Address: `${NET6}::99` })).toContain(`Set \`ipv6Address\` to one of: ${NET6}::12/64`);
    await on("host1", "ip6tables -A INPUT -p tcp --dport 6443 -j REJECT");
    expect(await refusal({})).toContain(`host2 cannot reach host1 at [${NET6}::11]:6443`);
    await on("host1", "ip6tables -F INPUT");
  });

  test("route both families, also after a reboot with no daemon, and are as they were once deleted", async () => {
    const bare = await statesOf();
    await user.quorate("apply", "-f", clusterWith({ ipFamily: "dual" }));
    await startWebServices(user, "host2");
    await expectFamilies(user, ["IPv4", "IPv6"]);
    expect(await devicesOfRoutes()).toEqual(["eth0", "eth0"]);

    await user.quorate("daemon", "stop");
    await docker("restart", "--time", "0", "host2");
    await eventually(() => on("host2", "ip -6 route show proto 177 | grep -q eth0"));
    await awaitPhase(user, "prod", "Ready");
    await expectFamilies(user, ["IPv4", "IPv6"]);

    await user.quorate("delete", "prod", "--yes");
    expect(await statesOf()).toEqual(bare);
  });

  test("tunnel both families with IPv6 first, also after new certificates", async () => {
    const network = { ipFamily: "dual", podCIDR: "fd00:1::/56,10.244.0.0/16", tunnel: "always" };
    await user.quorate("apply", "-f", clusterWith(network));
    await startWebServices(user, "host2");
    await expectFamilies(user, ["IPv6", "IPv4"]);
    expect(await devicesOfRoutes()).toEqual(["quorate", "quorate"]);

    await user.quorate("certs", "renew", "prod", "--yes");
    expect(await user.json("status", "prod")).toMatchObject({ phase: "Ready", problems: [] });
    await user.kubectl("logs", "-l", "app=web");
  });
});
