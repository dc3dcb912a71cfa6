import { type BusAddress, busFromEnvironment, refusal } from "@quorate/sdk/internal";

/** The bus of a daemon that is not this home's. NATS_URL alone is not enough, since it may be set for something else. */
export function remoteBus({ QUORATE_URL, ...env }: NodeJS.ProcessEnv = process.env): BusAddress | undefined {
  return QUORATE_URL ? busFromEnvironment({ ...env, NATS_URL: QUORATE_URL }) : undefined;
}

export function assertLocal(what: string): void {
  if (remoteBus())
    throw refusal(
      "usage",
      `${what} works only on the daemon's own machine, and QUORATE_URL is set`,
      "Run it there, or unset QUORATE_URL.",
    );
}
