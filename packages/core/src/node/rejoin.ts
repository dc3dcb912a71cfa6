// A host that is replaced in place is reset, and must be able to join again. A hand-built one uses its own programs.

import { type Call, refusal } from "@quorate/sdk/internal";
import { lacksAddress, type Observation } from "../cluster/observation.ts";
import type { ClusterNode } from "../cluster/record-access.ts";
import { handBuiltHostReused } from "../cluster/transitions/nodes.ts";
import type { Session } from "../session/session.ts";
import { change, exec, fieldsOf, script } from "../session/shell.ts";
import ownProgramsScript from "./own-programs.sh";
import rejoinScript from "./rejoin.sh";

export function assertHaveAddresses(nodes: readonly ClusterNode[], observed: Observation): void {
  for (const node of nodes)
    for (const key of ["address", "ipv6Address"] as const)
      if (node[key] && lacksAddress(observed.nodes.get(node.name), node[key]))
        throw refusal(
          "bad-address",
          `${node.name} could not join again, since it no longer has its \`${key}\`, ${node[key]}`,
          "Restore that address on the host. Or remove the node from the cluster file, run `quorate apply`, and add it again with its new address.",
        );
}

/** Checks the programs of the hand-built nodes that are about to be replaced. It changes nothing. */
export async function assertCanRejoin(session: Session, nodes: readonly ClusterNode[], call: Call): Promise<void> {
  for (const { name } of nodes.filter(({ name, handBuilt }) => handBuilt && session.isRunning(name))) {
    const faults = fieldsOf(await exec(session, name, script("Checking its programs", ownProgramsScript), call));
    if (faults.length > 0)
      throw refusal(
        "host-unfit",
        `${name} could not join again after a reset: ${faults.map(([, fault]) => fault).join(", ")}`,
        `Quorate did not install its programs. Fix them, and run \`quorate repair ${session.record.name}\`. Or list another host in the cluster file, and run \`quorate apply\`.`,
      );
  }
}

export async function useOwnPrograms(session: Session, { name }: ClusterNode, call: Call): Promise<void> {
  const { address } = session.machine(name);
  await session.commit(handBuiltHostReused(name, address));
  await change(session, name, { ...script("Starting containerd", rejoinScript), mark: "bundle" }, call);
}
