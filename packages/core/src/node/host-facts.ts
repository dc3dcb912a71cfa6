import type { Architecture } from "@quorate/sdk/bundle";
import { addressIn, type Call, rangesIn } from "@quorate/sdk/internal";
import { hasIpv6 } from "../cluster/addresses.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import type { ClusterNode } from "../cluster/record-access.ts";
import type { Session } from "../session/session.ts";
import { exec, fieldsOf, script } from "../session/shell.ts";
import hostFactsScript from "./host-facts.sh";
import { ownedPaths } from "./paths.ts";

export interface HostFacts {
  readonly node: ClusterNode;
  /** Not yet part of the cluster. Existing nodes are read only to compare new hosts with them. */
  readonly isNew: boolean;
  /** A hand-built host that was reset in order to join this cluster again. */
  readonly rejoins: boolean;
  readonly address: string;
  /** Only in a cluster with IPv6. */
  readonly ipv6Address?: string;
  /** The least that its clock can be ahead of the daemon's, given the request's duration. Negative if it is slow. */
  readonly aheadSeconds: number;
  facts(name: string): string[];
}

export const architectureOf = (machine: string | undefined): Architecture | undefined =>
  machine === "x86_64" ? "amd64" : machine === "aarch64" ? "arm64" : undefined;

/** The kubelets' `resolvConf`, if the user set one. Otherwise kubeadm chooses it. */
export const ownResolvConf = ({ spec, handBuilt }: ClusterRecord): string | undefined =>
  ({ ...handBuilt?.kubelet, ...spec.kubeadm?.kubeletConfiguration }).resolvConf as string | undefined;

export async function readHostFacts(session: Session, node: ClusterNode, call: Call): Promise<HostFacts> {
  const asked = Math.floor(Date.now() / 1000);
  const { id, spec } = session.record;
  const services = rangesIn(spec.network.serviceCIDR).map((range) => addressIn(range, 1));
  const args = [services.join(), ownResolvConf(session.record) ?? "", ...ownedPaths(spec, node.role)];
  const fields = fieldsOf(await exec(session, node.name, script("Reading host facts", hostFactsScript, ...args), call));
  const facts = (name: string): string[] => fields.flatMap(([key, value]) => (key === name ? [value] : []));
  const time = Number(facts("time")[0]);
  const unclaimed = session.unclaimed.get(node.name);
  const { address, ipv6Address } = unclaimed ?? session.machine(node.name);
  const aheadSeconds = Math.min(0, time - asked) + Math.max(0, time - Math.ceil(Date.now() / 1000));
  return {
    node,
    isNew: unclaimed !== undefined,
    rejoins: facts("rejoins")[0] === id,
    address,
    ipv6Address: hasIpv6(spec) ? ipv6Address : undefined,
    aheadSeconds,
    facts,
  };
}
