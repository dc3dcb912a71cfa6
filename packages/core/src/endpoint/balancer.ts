// The API endpoint on hosts: HAProxy and keepalived. They are systemd services, not pods, since the kubelet needs them.
import {
  API_PORT,
  type Call,
  failure,
  haproxyConfig,
  installFiles,
  LOOPBACK,
  type MachineFile,
  sha256,
} from "@quorate/sdk/internal";
import {
  balancerTargets,
  hasOwnBalancer,
  LOCAL_BALANCER_PORT,
  MONITOR_PORT,
  nextEndpoint,
} from "../cluster/addresses.ts";
import { renewsHealthChecks } from "../cluster/anonymous.ts";
import { type ClusterNode, required, serversBehindBalancer } from "../cluster/record-access.ts";
import { withoutFailedChange, withRollout } from "../cluster/rollout.ts";
import { service } from "../node/units.ts";
import type { Session } from "../session/session.ts";
import { change, script } from "../session/shell.ts";
import containerScript from "./container.sh";
import { healthCertificateOf } from "./health-certificate.ts";
import startScript from "./start-balancer.sh";
import stopScript from "./stop-balancer.sh";
import vipScript from "./vip.sh";

/** `ctr` allows 1024 open files, and only this node's kubelet and pods connect. */
const MOST_CONNECTIONS = 400;

const monitor = (server: string): string => `frontend monitor
  bind ${LOOPBACK}:${MONITOR_PORT}
  mode http
  monitor-uri /
  monitor fail unless { srv_is_up(api/${server}) }
`;

const balancerUnit = (image: string): MachineFile =>
  service(
    "quorate-balancer",
    { Description: "Quorate: HAProxy in front of the API servers", Before: "kubelet.service" },
    {
      ExecStart: `/etc/quorate/container quorate-balancer --mount type=bind,src=/etc/quorate/balancer,dst=/quorate,options=rbind:ro ${image} quorate-balancer haproxy -W -db -f /quorate/haproxy.cfg`,
      ExecReload: "-ctr -n k8s.io tasks kill --signal SIGUSR2 quorate-balancer",
      ExecStopPost: "-/etc/quorate/container quorate-balancer",
    },
  );

const vipFiles = (image: string, vip: string, address: string): MachineFile[] => [
  { path: "/etc/quorate/vip", content: vipScript, mode: 0o755 },
  service(
    "quorate-vip",
    { Description: "Quorate: the API's floating address" },
    {
      ExecStart: `/etc/quorate/vip ${image} ${vip} ${address} ${MONITOR_PORT}`,
      ExecStopPost: `-/etc/quorate/vip clear ${vip}`,
    },
  ),
];

/** Removes the node's balancer, once the endpoint has moved elsewhere. */
export const stopBalancer = (session: Session, { name }: ClusterNode, call: Call): Promise<void> =>
  change(session, name, script("Stopping the balancer", stopScript, "quorate-vip", "quorate-balancer"), call);

/** Restores the node's previous balancer, after a move to a new endpoint failed before any node completed it. */
export async function restoreBalancer(session: Session, node: ClusterNode, call: Call): Promise<void> {
  const earlier = session.withRecord(withoutFailedChange(withRollout(session.record, { midway: undefined })));
  if (!hasOwnBalancer(earlier.record, node) || nextEndpoint(earlier.record)) return stopBalancer(session, node, call);
  await change(session, node.name, script("Releasing the floating address", stopScript, "quorate-vip"), call);
  earlier.remember(...session.machines.values());
  await configureBalancer(earlier, node, call);
}

export async function configureBalancer(session: Session, node: ClusterNode, call: Call): Promise<void> {
  const { record } = session;
  if (!hasOwnBalancer(record, node)) return;
  const { balancerImage, vipImage } = required(record, "platform");
  const vip = record.spec.api?.vip;
  if (!balancerImage || (vip && !vipImage))
    throw failure("bad-bundle", `The bundle has no image named ${balancerImage ? "keepalived" : "haproxy"}`);

  const addressOf = (name: string): string | undefined => session.machines.get(name)?.address;
  // With a floating address, HAProxy is only there to watch this server's own API.
  const servers = vip ? [node] : serversBehindBalancer(record);
  const targets = servers.flatMap(({ name }) =>
    addressOf(name) ? [{ name, address: session.machine(name).address }] : [],
  );
  const certificate = await healthCertificateOf(record);
  const config = haproxyConfig({
    bind: `${LOOPBACK}:${LOCAL_BALANCER_PORT}`,
    mostConnections: MOST_CONNECTIONS,
    targets,
    port: API_PORT,
    healthPath: "/readyz",
    certificateFile: certificate && "/quorate/health.pem",
    patience: session.timeoutScale,
  });
  const files = [
    { path: "/etc/quorate/container", content: containerScript, mode: 0o755 },
    { path: "/etc/quorate/balancer/haproxy.cfg", content: vip ? config + monitor(node.name) : config, mode: 0o644 },
    ...(certificate ? [{ path: "/etc/quorate/balancer/health.pem", content: certificate, mode: 0o600 }] : []),
    balancerUnit(balancerImage),
    ...(vip && vipImage ? vipFiles(vipImage, vip, session.machine(node.name).address) : []),
  ];
  const start = script("Starting the balancer", startScript, "quorate-balancer", ...(vip ? ["quorate-vip"] : []));
  const digest = sha256(balancerTargets(record, addressOf));
  // The digest does not cover the certificate, and the command is skipped while the mark holds it.
  if (renewsHealthChecks(record))
    await change(session, node.name, { argv: ["true"], mark: "balancer", digest: "stale" }, call);
  await change(session, node.name, { ...(await installFiles(files, start)), mark: "balancer", digest }, call);
}
