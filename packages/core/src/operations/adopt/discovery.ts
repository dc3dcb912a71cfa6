// Finds the machines of a running cluster that the daemon has no record of, from its cluster file.

import { type Call, ifUnsupported, refusal } from "@quorate/sdk/internal";
import pLimit from "p-limit";
import { MACHINES_AT_ONCE, type Session } from "../../session/session.ts";
import { probeRecord } from "../apply/unrecorded.ts";
import { type DiscoveredNode, discoverNode } from "./discovered-node.ts";

async function discoverNodes(session: Session, id: string, call: Call): Promise<DiscoveredNode[]> {
  const machines = await session.withRecord({ ...session.record, id }).fleet.list(call);
  const down = machines.find(({ state }) => state === "stopped" || state === "unreachable");
  if (down)
    throw refusal(
      "machine-down",
      `${down.name} is ${down.state}${down.why ? `: ${down.why}` : ""}`,
      "A cluster is adopted while it runs. Start the machine, or remove it if it is lost.",
    );
  const names = machines.map(({ name }) => name);
  const asked = session.withRecord(probeRecord(session.record, id, names));
  return pLimit(MACHINES_AT_ONCE).map(machines, (machine) => discoverNode(asked, machine, call));
}

async function candidates({ fleet, record }: Session, call: Call): Promise<string[]> {
  const found = await fleet.find?.(call).catch(ifUnsupported);
  if (found) return found;
  throw refusal(
    "usage",
    `The ${record.spec.driver.name} driver cannot find a cluster by its name`,
    "Add --id ID. The id is in the cluster's entry in your kubeconfig, and in /etc/quorate/node.json on each node.",
  );
}

/** `taken` are the ids of the daemon's own clusters. The user's own hosts are found by address, and need no id. */
export async function discover(
  session: Session,
  id: string | undefined,
  taken: readonly string[],
  call: Call,
): Promise<DiscoveredNode[]> {
  const { name, borrowed, spec } = session.record;
  if (borrowed) return discoverNodes(session, session.record.id, call);
  const ids = (id ? [id] : await candidates(session, call)).filter((each) => !taken.includes(each));
  if (ids.length > 1)
    throw refusal("usage", `More than one cluster may be ${name}: ${ids.join(", ")}`, "Choose one with --id ID.");
  const discovered = ids[0] ? await discoverNodes(session, ids[0], call) : [];
  if (discovered.some(({ metadata }) => metadata)) return discovered;
  throw refusal(
    "not-found",
    `The ${spec.driver.name} driver has no machines of a cluster named ${name}`,
    `If they are gone, a snapshot brings the cluster back: see \`quorate snapshot restore --help\`.`,
  );
}
