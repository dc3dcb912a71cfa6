import type { Call } from "@quorate/sdk/internal";
import { routeTable } from "../cluster/addresses.ts";
import { networkMark } from "../cluster/digests.ts";
import type { Session } from "../session/session.ts";
import { runAtBoot } from "./boot-script.ts";
import networkScript from "./pod-network.sh";

/** pod-network.sh fills in DEVICE_MTU and POD_BLOCK on the machine. */
const CNI_TEMPLATE = {
  cniVersion: "1.0.0",
  name: "quorate",
  plugins: [
    {
      type: "ptp",
      mtu: "DEVICE_MTU",
      ipam: {
        type: "host-local",
        dataDir: "/run/quorate-ipam",
        ranges: [[{ subnet: "POD_BLOCK" }]],
        routes: [{ dst: "0.0.0.0/0" }],
      },
    },
    { type: "portmap", capabilities: { portMappings: true } },
  ],
};

export function routePods(session: Session, node: string, call: Call): Promise<void> {
  const { podCIDR, serviceCIDR, tunnel } = session.record.spec.network;
  const routes = routeTable(session.record, (name) => session.machine(name).address);
  const files = [
    { path: "/etc/quorate/routes", content: routes, mode: 0o644 },
    { path: "/etc/quorate/cni.json", content: JSON.stringify(CNI_TEMPLATE, null, 2), mode: 0o644 },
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
