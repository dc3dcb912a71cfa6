import type { Certificate, ClusterStatus } from "@quorate/sdk/internal";
import { fittedTable } from "./table.ts";
import { inLargestUnit, printable, toTheSecond } from "./terminal.ts";

/** A certificate that expires within this time is reported. */
export const EXPIRY_MARGIN_MS = 30 * 86_400_000;

function left(expiresAt: string): string {
  const [count, unit] = inLargestUnit(Date.parse(expiresAt) - Date.now());
  return count > 0 ? `${count}${unit[0]}` : "expired";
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
          toTheSecond(expiresAt),
          `${left(expiresAt)}${near ? " !" : ""}`,
        ]),
    ]),
  );

/** A note for each kubeconfig that will expire soon though the cluster will not, as on a machine other than the daemon's. */
export function kubeconfigNotes(
  { name, certificates: [first] }: ClusterStatus,
  merged: readonly Certificate[],
): string[] {
  if (!first) return [];
  return merged
    .filter(({ expiresAt }) => expiresAt < first.expiresAt && Date.parse(expiresAt) - Date.now() <= EXPIRY_MARGIN_MS)
    .map(
      ({ name: path, expiresAt }) =>
        `the credential in ${path} is valid only until ${expiresAt}: run \`quorate kubeconfig ${name} --merge\` with that file in KUBECONFIG`,
    );
}
