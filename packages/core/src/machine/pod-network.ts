import { type Call, installFiles, type MachineFile, sha256 } from "@quorate/sdk";
import { routeTable } from "../cluster/addresses.ts";
import networkScript from "./pod-network.sh";
import type { Session } from "./session.ts";
import { change, script } from "./shell.ts";
import startScript from "./start-pod-network.sh";

/** The machine fills in the two capitalised values. */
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

const unit = (args: readonly string[]): string => `[Unit]
Description=Routes to the pods of the cluster's other nodes
Wants=network-online.target
After=network-online.target
Before=kubelet.service

[Service]
Type=oneshot
RemainAfterExit=yes
ExecStart=/etc/quorate/pod-network ${args.join(" ")}

[Install]
WantedBy=multi-user.target
`;

export async function routePods(session: Session, node: string, call: Call): Promise<void> {
  const routes = routeTable(session.record, (name) => session.machine(name).address);
  const args = [session.machine(node).address, session.record.spec.network.podCIDR];
  const files: MachineFile[] = [
    { path: "/etc/quorate/routes", content: routes, mode: 0o644 },
    { path: "/etc/quorate/cni.json", content: JSON.stringify(CNI_TEMPLATE, null, 2), mode: 0o644 },
    { path: "/etc/quorate/pod-network", content: networkScript, mode: 0o755 },
    { path: "/etc/systemd/system/quorate-network.service", content: unit(args), mode: 0o644 },
  ];
  await change(session, node, await installFiles(files), call);
  await change(
    session,
    node,
    { ...script("Routing pods", startScript, ...args), mark: "network", digest: sha256(routes) },
    call,
  );
}
