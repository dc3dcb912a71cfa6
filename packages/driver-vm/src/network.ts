// Each guest has two networks: one of its own that leads outside, and one that it shares with its cluster.
import { addressIn, blocksOf, failure, overlaps, sizeOf } from "@quorate/sdk";

/** Guests cannot reach the user's own addresses in these ranges, so they are rarely used ones. */
const POOLS = ["10.214.0.0/23", "172.27.214.0/23", "192.168.214.0/23", "198.18.214.0/23"];
const FIRST_GUEST = 10;

export interface Networks {
  readonly shared: string;
  readonly outside: string;
}

/** The host has no route into either network, so several clusters may use the same ranges. */
export function networksFor(subnet: string | undefined, reserved: readonly string[]): Networks {
  const clash = subnet && reserved.find((range) => overlaps(range, subnet));
  if (clash)
    throw failure(
      "cidr-overlap",
      `driver.subnet ${subnet} overlaps the cluster's own ${clash}`,
      "Choose another `driver.subnet`.",
    );
  const taken = subnet ? [subnet, ...reserved] : reserved;
  const free = POOLS.flatMap((pool) => [...blocksOf(pool, 24)]).filter(
    (block) => !taken.some((range) => overlaps(range, block)),
  );
  const [shared, outside] = subnet ? [subnet, ...free] : free;
  if (!shared || !outside)
    throw failure(
      "no-subnet",
      `The cluster's ranges cover all of ${POOLS.join(", ")}`,
      "Choose narrower ranges under `network`.",
    );
  return { shared, outside };
}

export function addressOf({ shared }: Networks, slot: number): string {
  if (FIRST_GUEST + slot >= sizeOf(shared) - 1)
    throw failure(
      "no-subnet",
      `${shared} has no address left for guest number ${slot}`,
      "Create the cluster with a wider `driver.subnet`.",
    );
  return addressIn(shared, FIRST_GUEST + slot);
}

export function macsOf(slot: number): Record<keyof Networks, string> {
  const own = Buffer.from([slot >> 8, slot])
    .toString("hex")
    .replace(/^../, "$&:");
  return { outside: `52:54:00:0a:${own}`, shared: `52:54:00:0b:${own}` };
}
