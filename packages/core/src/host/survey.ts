import type { Architecture } from "@quorate/sdk/bundle";
import type { Call } from "@quorate/sdk/internal";
import type { ClusterNode } from "../cluster/record.ts";
import type { Session } from "../machine/session.ts";
import { fieldsOf, look, script } from "../machine/shell.ts";
import { ownedPaths } from "./paths.ts";
import surveyScript from "./survey.sh";

export interface Host {
  readonly node: ClusterNode;
  /** Not yet the cluster's. The others are only compared with. */
  readonly isNew: boolean;
  readonly address: string;
  /** How far its clock is at least ahead of the daemon's. */
  readonly aheadSeconds: number;
  facts(name: string): string[];
}

export const architectureOf = (machine: string | undefined): Architecture | undefined =>
  machine === "x86_64" ? "amd64" : machine === "aarch64" ? "arm64" : undefined;

export async function surveyHost(session: Session, node: ClusterNode, call: Call): Promise<Host> {
  const asked = Math.floor(Date.now() / 1000);
  const fields = fieldsOf(
    await look(
      session,
      node.name,
      script("Surveying", surveyScript, ...ownedPaths(session.record.spec, node.role)),
      call,
    ),
  );
  const facts = (name: string): string[] => fields.flatMap(([key, value]) => (key === name ? [value] : []));
  const time = Number(facts("time")[0]);
  const unclaimed = session.unclaimed.get(node.name);
  const aheadSeconds = Math.min(0, time - asked) + Math.max(0, time - Math.ceil(Date.now() / 1000));
  return {
    node,
    isNew: unclaimed !== undefined,
    address: (unclaimed ?? session.machine(node.name)).address,
    aheadSeconds,
    facts,
  };
}
