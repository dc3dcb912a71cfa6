import type { Certificate } from "@quorate/sdk/internal";
import { fittedTable } from "./table.ts";
import { printable } from "./terminal.ts";

/** A certificate that expires within this time is reported. */
export const EXPIRY_MARGIN_MS = 30 * 86_400_000;

const UNITS = [
  ["d", 86_400_000],
  ["h", 3_600_000],
  ["m", 60_000],
  ["s", 1000],
] as const;

function left(expiresAt: string): string {
  const ms = Date.parse(expiresAt) - Date.now();
  const [unit, size] = UNITS.find(([, each]) => ms >= each) ?? [];
  return size ? `${Math.floor(ms / size)}${unit}` : "expired";
}

export const describeCertificates = (certificates: readonly (Certificate & { readonly near: boolean })[]): string =>
  printable(
    fittedTable([
      ["NODE", "CERTIFICATE", "ISSUER", "EXPIRES", "LEFT"],
      ...certificates
        .toSorted((a, b) => (a.node ?? "").localeCompare(b.node ?? "") || a.name.localeCompare(b.name))
        .map(({ node, name, issuer, expiresAt, near }) => [
          node ?? "-",
          name,
          issuer,
          expiresAt.replace(".000", ""),
          `${left(expiresAt)}${near ? " !" : ""}`,
        ]),
    ]),
  );
