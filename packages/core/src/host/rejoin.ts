// A hand-built host that is replaced in place is reset, and joins again with the programs that it came with.
import { type Call, refusal } from "@quorate/sdk/internal";
import { type ClusterNode, withNode } from "../cluster/record.ts";
import type { Session } from "../machine/session.ts";
import { change, fieldsOf, look, script } from "../machine/shell.ts";
import ownProgramsScript from "./own-programs.sh";
import rejoinScript from "./rejoin.sh";

/** For the nodes that are to be replaced. It changes nothing. */
export async function assertCanRejoin(session: Session, nodes: readonly ClusterNode[], call: Call): Promise<void> {
  for (const { name } of nodes.filter(({ name, handBuilt }) => handBuilt && session.isRunning(name))) {
    const faults = fieldsOf(await look(session, name, script("Trying its programs", ownProgramsScript), call));
    if (faults.length > 0)
      throw refusal(
        "host-unfit",
        `${name} could not join again after a reset: ${faults.map(([, fault]) => fault).join(", ")}`,
        `Quorate did not install its programs. Mend them, and run \`quorate repair ${session.record.name}\`. Or name another host in the cluster file, and apply that.`,
      );
  }
}

export async function useOwnPrograms(session: Session, { name }: ClusterNode, call: Call): Promise<void> {
  const { address } = session.machine(name);
  await session.save((record) => withNode(record, name, { ip: address, handBuilt: true }));
  await change(session, name, { ...script("Starting containerd", rejoinScript), mark: "bundle" }, call);
}
