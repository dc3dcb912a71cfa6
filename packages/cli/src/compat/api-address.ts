import { LOOPBACK } from "@quorate/sdk/internal";
import type { Path, Translation } from "./translation.ts";

export function noteApiAddress(to: Translation, address: string | undefined, from: Path): void {
  if (address && address !== LOOPBACK && address !== "localhost")
    to.note(
      from,
      `the API is published on ${LOOPBACK} only`,
      "To reach it from other machines, add {port: 6443, target: 6443, on: servers} to `ports`, and the host name that they use to `api.sans`.",
    );
}
