import type { Architecture } from "@quorate/sdk/bundle";
import type { Call } from "@quorate/sdk/internal";
import { apiServiceAddress } from "../cluster/addresses.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import type { ClusterNode } from "../cluster/record-access.ts";
import type { Session } from "../session/session.ts";
import { exec, fieldsOf, script } from "../session/shell.ts";
import surveyScript from "./host-facts.sh";
import { ownedPaths } from "./paths.ts";

export interface HostFacts {
  readonly node: ClusterNode;
  /** Not yet the cluster's. The others are only compared with. */
  readonly isNew: boolean;
  /** It was built by hand, and has been reset in order to join this cluster again. */
  readonly rejoins: boolean;
  readonly address: string;
  /** How far its clock is at least ahead of the daemon's. */
  readonly aheadSeconds: number;
  facts(name: string): string[];
}

export const architectureOf = (machine: string | undefined): Architecture | undefined =>
  machine === "x86_64" ? "amd64" : machine === "aarch64" ? "arm64" : undefined;

/** The file that the kubelets are told to give their pods, where that is not left to kubeadm. */
export const ownResolvConf = ({ spec, handBuilt }: ClusterRecord): string | undefined =>
  ({ ...handBuilt?.kubelet, ...spec.kubeadm?.kubeletConfiguration }).resolvConf as string | undefined;

export async function readHostFacts(session: Session, node: ClusterNode, call: Call): Promise<HostFacts> {
  const asked = Math.floor(Date.now() / 1000);
  const { id, spec } = session.record;
  const args = [apiServiceAddress(spec), ownResolvConf(session.record) ?? "", ...ownedPaths(spec, node.role)];
  const fields = fieldsOf(await exec(session, node.name, script("Surveying", surveyScript, ...args), call));
  const facts = (name: string): string[] => fields.flatMap(([key, value]) => (key === name ? [value] : []));
  const time = Number(facts("time")[0]);
  const unclaimed = session.unclaimed.get(node.name);
  const aheadSeconds = Math.min(0, time - asked) + Math.max(0, time - Math.ceil(Date.now() / 1000));
  return {
    node,
    isNew: unclaimed !== undefined,
    rejoins: facts("rejoins")[0] === id,
    address: (unclaimed ?? session.machine(node.name)).address,
    aheadSeconds,
    facts,
  };
}
