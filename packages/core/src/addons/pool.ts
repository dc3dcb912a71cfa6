// The addresses that LoadBalancer Services get.
import { addressIn, type Call, failure, familiesOf, familyOf, poolIn, sizeOf, spansMeet } from "@quorate/sdk/internal";
import { nodeAddresses } from "../cluster/addresses.ts";
import type { Session } from "../session/session.ts";
import { exec, script } from "../session/shell.ts";
import subnetsScript from "./subnets.sh";

const MOST_PICKED = 256n;
/** Docker gives these to containers that are not the cluster's. */
const LEFT_AT_END = 16n;

/** An eighth of the subnet, near its end. Drivers number their machines from its beginning. */
export function pickedIn(subnet: string): string {
  const size = BigInt(sizeOf(subnet));
  const [count, end] = [size / 8n < MOST_PICKED ? size / 8n : MOST_PICKED, size - LEFT_AT_END];
  return `${addressIn(subnet, end - count)}-${addressIn(subnet, end - 1n)}`;
}

export async function poolOf(session: Session, node: string, call: Call): Promise<readonly string[]> {
  const { spec } = session.record;
  if (spec.addons?.loadBalancer !== true) return poolIn(spec);
  const listing = script("Reading its subnets", subnetsScript, session.machine(node).address);
  const subnets = (await exec(session, node, listing, call)).split("\n").filter(Boolean);
  return familiesOf(spec)
    .flatMap((family) => subnets.find((subnet) => familyOf(subnet) === family) ?? [])
    .map(pickedIn);
}

/** Two machines that answer for one address would take each other's traffic. */
export async function assertOutsidePool(session: Session, node: string, call: Call): Promise<void> {
  const addresses = nodeAddresses(session.record.spec, session.machine(node));
  const span = (await poolOf(session, node, call)).find((each) => addresses.some((own) => spansMeet(each, own)));
  const hint = "Give `addons.loadBalancer` other `addresses`, and apply the file again.";
  if (span) throw failure("addon-conflict", `${node} has one of the load balancer's addresses, ${span}`, hint);
}
