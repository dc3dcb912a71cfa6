import { type BusAddress, busFromEnvironment, refusal } from "@quorate/sdk/internal";

/** A remote daemon's bus, from QUORATE_URL. NATS_URL alone is ignored, since it may be set for another program. */
export const remoteBus = (): BusAddress | undefined =>
  process.env.QUORATE_URL ? busFromEnvironment({ ...process.env, NATS_URL: process.env.QUORATE_URL }) : undefined;

export function assertLocal(what: string): void {
  if (remoteBus())
    throw refusal(
      "usage",
      `${what} works only on the daemon's own machine, and QUORATE_URL is set`,
      "Run it there, or unset QUORATE_URL.",
    );
}
