import { bash, type Call, type FullSpec, type Invocation, run } from "@quorate/sdk/internal";
import { hasIpv6, hasOwnBalancer, nextEndpoint } from "../cluster/addresses.ts";
import type { MachineFacts, MachinePart, Mark } from "../cluster/observation.ts";
import { type ClusterNode, nodesIn } from "../cluster/record-access.ts";
import changeScript from "./change.sh";
import factsScript from "./facts.sh";
import type { Session } from "./session.ts";

export const script = (purpose: string, source: string, ...args: string[]): Invocation => ({
  purpose,
  argv: bash(source, ...args),
});

/** Seconds for `sleep` or `timeout` in a script, multiplied by the timeout scale. */
export const seconds = ({ timeoutScale }: Session, usual: number): string => (usual * timeoutScale).toFixed(2);

export const exec = async (session: Session, machine: string, invocation: Invocation, call: Call): Promise<string> =>
  (await run(session.fleet, machine, invocation, call)).toString();

export interface Change extends Invocation {
  /** A file that is written on the machine on success. While it holds `digest`, the command is skipped. */
  readonly mark?: Mark;
  readonly digest?: string;
}

/** Wraps a command so that it runs under the machine's lock. */
export function locked({ mark, digest = "done", ...what }: Change): Invocation {
  const { argv } = script("", changeScript, mark ?? "", digest, ...what.argv);
  return { ...what, purpose: what.purpose ?? what.argv[0], argv };
}

export async function change(session: Session, machine: string, what: Change, call: Call): Promise<void> {
  await run(session.fleet, machine, locked(what), call);
}

/** Parses lines of `NAME VALUE`. */
export const fieldsOf = (output: string): [string, string][] =>
  [...output.matchAll(/^(\S+) (.*)$/gm)].map(([, name = "", value = ""]) => [name, value]);

export const etcdDataFolder = ({ kubeadm }: FullSpec): string =>
  kubeadm?.clusterConfiguration?.etcd?.local?.dataDir ?? "/var/lib/etcd";

/** The control plane components that run as static pods on the node. */
export const componentsOn = ({ etcd }: FullSpec, { role }: ClusterNode): string[] =>
  role === "agent"
    ? []
    : [...(etcd?.external ? [] : ["etcd"]), "kube-apiserver", "kube-controller-manager", "kube-scheduler"];

/** The arguments that tell facts.sh what the machine should have, in addition to what its marks say. */
function expectedOn({ record, machines }: Session, machine: string): string[] {
  const { spec } = record;
  const node = nodesIn(record).find(({ name }) => name === machine);
  if (!node) return [];
  const balances = hasOwnBalancer(record, node) && !nextEndpoint(record);
  const units = balances ? ["quorate-balancer", ...(spec.api?.vip ? ["quorate-vip"] : [])] : [];
  const files = (spec.files ?? []).filter(({ on = "all" }) => on === "all" || on === `${node.role}s`);
  const { address = "", ipv6Address } = machines.get(machine) ?? {};
  const addresses = address && hasIpv6(spec) ? `${address} ${ipv6Address}` : address;
  return [addresses, componentsOn(spec, node).join(" "), units.join(" "), ...files.map(({ path }) => path)];
}

export async function readFacts(session: Session, machine: string, call: Call): Promise<MachineFacts> {
  const args = [etcdDataFolder(session.record.spec), ...expectedOn(session, machine)];
  const fields = fieldsOf(await exec(session, machine, script("Reading marks", factsScript, ...args), call));
  const { "etcd-logs": logs, drift: _last, ...marks } = Object.fromEntries(fields);
  const drift = fields
    .flatMap(([name, value]) => (name === "drift" ? fieldsOf(value) : []))
    .map(([part, what]) => ({ part: part as MachinePart, what }));
  return { marks, etcdData: Number(logs) > 0, drift };
}

export const readIfThere = (session: Session, node: string, path: string, call: Call): Promise<string> =>
  exec(session, node, script(`Reading ${path}`, '[[ ! -f $1 ]] || cat "$1"', path), call);
