// Checks that hosts reach each other on the ports that they will need. New hosts run temporary listeners for it.
import { once } from "node:events";
import { PassThrough } from "node:stream";
import {
  API_PORT,
  type Call,
  type Family,
  familiesOf,
  joinHostPort,
  overlaps,
  type Problem,
  problem,
  rangeOf,
} from "@quorate/sdk/internal";
import { COMPONENT_PORTS, ETCD_CLIENT_PORT, ETCD_PEER_PORT } from "../cluster/addresses.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import type { Session } from "../session/session.ts";
import { exec, fieldsOf, script } from "../session/shell.ts";
import { firewallCommands, runsFirewalld } from "./firewalld.ts";
import { publicPorts } from "./host-checks.ts";
import type { HostFacts } from "./host-facts.ts";
import listenScript from "./listen.sh";
import { subnetOf } from "./network-checks.ts";
import probeScript from "./probe.sh";

const VXLAN_PORT = 8472;
const USES: Readonly<Record<number, string>> = {
  [ETCD_CLIENT_PORT]: "etcd clients",
  [ETCD_PEER_PORT]: "etcd peers",
  [API_PORT]: "the API",
  [VXLAN_PORT]: "VXLAN",
  [COMPONENT_PORTS.kubelet]: "the kubelet",
};

interface Path {
  readonly from: HostFacts;
  readonly to: HostFacts;
  readonly address: string;
  readonly port: number;
}

const targetOf = ({ address, port }: Path): string => `${port === VXLAN_PORT ? "udp" : "tcp"}/${address}/${port}`;

function howToOpen({ to, port }: Path): string {
  const protocol = port === VXLAN_PORT ? "udp" : "tcp";
  const command = ` On ${to.node.name}: ${firewallCommands([`--add-port=${port}/${protocol}`])}`;
  return `Allow ${protocol.toUpperCase()} ${port} between them.${runsFirewalld(to) ? command : ""}`;
}

/** The connections to test. An existing node is a target only once it has joined, since nothing listens before. */
function pathsBetween(from: HostFacts, to: HostFacts, record: ClusterRecord, joined: ReadonlySet<string>): Path[] {
  if (from === to || !(to.isNew || (from.isNew && joined.has(to.node.name)))) return [];
  const { cni, tunnel } = record.spec.network;
  const isNear = (family: Family): boolean => {
    const [own = "", other] = [from, to].map((host) => (family === "ipv4" ? host.address : host.ipv6Address));
    const subnet = subnetOf(from, own);
    return !subnet || !other || overlaps(subnet, rangeOf(other));
  };
  const tunnelled = to.isNew && cni !== "none" && (tunnel === "always" || !familiesOf(record.spec).every(isNear));
  const ports = publicPorts(record, to.node).filter((port) => from.node.role === "server" || port === API_PORT);
  const paths = [...ports, ...(tunnelled ? [VXLAN_PORT] : [])].map((port) => ({ from, to, address: to.address, port }));
  // Pods dial the API, and the API dials kubelets, in the primary family.
  const address = familiesOf(record.spec)[0] === "ipv6" && from.ipv6Address && to.ipv6Address;
  const again = paths.filter(({ port }) => port === API_PORT || port === COMPONENT_PORTS.kubelet);
  return [...paths, ...(address ? again.map((path) => ({ ...path, address })) : [])];
}

/** Starts the listeners. Returns a function that stops them, and returns the datagrams that they received. */
async function listen(session: Session, { node, ipv6Address }: HostFacts, call: Call): Promise<() => Promise<string>> {
  const [stdin, stdout] = [new PassThrough(), new PassThrough()];
  let received = "";
  stdout.on("data", (chunk) => {
    received += chunk;
  });
  const sockets = publicPorts(session.record, node).map((port) => joinHostPort(ipv6Address ? "::" : "0.0.0.0", port));
  const { argv } = script("", listenScript, ...sockets);
  const ended = session.fleet.exec(node.name, { argv, stdin, stdout }, call).catch(() => undefined);
  await Promise.race([once(stdout, "data"), ended]);
  return async () => {
    stdin.end();
    await ended;
    return received;
  };
}

export async function connectivityProblems(
  session: Session,
  hosts: readonly HostFacts[],
  joined: ReadonlySet<string>,
  call: Call,
): Promise<Problem[]> {
  const { record } = session;
  const vip = record.endpoint ? undefined : record.spec.api?.vip;
  const asksVip = vip && hosts.find((host) => host.node.role === "server");
  const paths = hosts.flatMap((from) => hosts.flatMap((to) => pathsBetween(from, to, record, joined)));
  const stops = await Promise.all(hosts.map((host) => (host.isNew ? listen(session, host, call) : undefined)));

  const probed = await Promise.allSettled(
    hosts.map(async (host) => {
      const targets = [
        ...paths.filter(({ from }) => from === host).map(targetOf),
        ...(host === asksVip ? [`arp/${vip}`] : []),
      ];
      const command = script(
        "Probing ports",
        probeScript,
        host.node.name,
        String(3 * session.timeoutScale),
        ...targets,
      );
      return new Map(fieldsOf(await exec(session, host.node.name, command, call)));
    }),
  );
  const received = await Promise.all(stops.map((stop) => stop?.()));
  const causes = probed.map((outcome) => {
    if (outcome.status === "rejected") throw outcome.reason;
    return outcome.value;
  });

  const blocked = paths.flatMap((path) => {
    const { from, to, address, port } = path;
    const lost = port === VXLAN_PORT && !received[hosts.indexOf(to)]?.includes(`from ${from.node.name}\n`);
    const cause = lost ? "no datagram arrived" : causes[hosts.indexOf(from)]?.get(targetOf(path));
    const message = `${from.node.name} cannot reach ${to.node.name} at ${joinHostPort(address, port)} (${USES[port]}): ${cause}`;
    return cause ? [problem("port-blocked", message, howToOpen(path))] : [];
  });
  const taken = causes.some((each) => each.has(`arp/${vip}`));
  return [
    ...blocked,
    ...(taken ? [problem("bad-vip", `api.vip ${vip} is in use by another machine`, "Choose a free address.")] : []),
  ];
}
