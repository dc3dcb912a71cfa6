import { type Call, familyOf, rangesIn } from "@quorate/sdk/internal";
import { routeTable } from "../cluster/addresses.ts";
import { networkMark } from "../cluster/digests.ts";
import type { Session } from "../session/session.ts";
import { runAtBoot } from "./boot-script.ts";
import networkScript from "./pod-network.sh";

const EVERYWHERE = { ipv4: "0.0.0.0/0", ipv6: "::/0" };

/** pod-network.sh fills in DEVICE_MTU on the machine. */
const cniTemplate = (blocks: readonly string[]) => ({
  cniVersion: "1.0.0",
  name: "quorate",
  plugins: [
    {
      type: "ptp",
      mtu: "DEVICE_MTU",
      ipam: {
        type: "host-local",
        dataDir: "/run/quorate-ipam",
        ranges: blocks.map((subnet) => [{ subnet }]),
        routes: blocks.map((block) => ({ dst: EVERYWHERE[familyOf(block)] })),
      },
    },
    { type: "portmap", capabilities: { portMappings: true } },
  ],
});

export function routePods(session: Session, node: string, call: Call): Promise<void> {
  const { podCIDR, serviceCIDR, tunnel } = session.record.spec.network;
  const routes = routeTable(session.record, (name) => session.machine(name));
  const blocks = session.record.nodes.flatMap(({ name, podCIDR }) => (name === node ? rangesIn(podCIDR) : []));
  const files = [
    { path: "/etc/quorate/routes", content: routes, mode: 0o644 },
    { path: "/etc/quorate/cni.json", content: JSON.stringify(cniTemplate(blocks), null, 2), mode: 0o644 },
  ];
  const args = [session.machine(node).address, podCIDR, tunnel, serviceCIDR];
  const boot = { name: "network", purpose: "Routing pods", source: networkScript, args, files };
  return runAtBoot(session, node, { ...boot, mark: "network", digest: networkMark(routes) }, call);
}

export async function withdrawRoutes(session: Session, call: Call): Promise<void> {
  const present = session.record.nodes.filter(
    ({ name, leaving }) => !leaving?.parked && session.machines.get(name)?.state !== "unreachable",
  );
  await Promise.all(present.map(({ name }) => routePods(session, name, call)));
}
