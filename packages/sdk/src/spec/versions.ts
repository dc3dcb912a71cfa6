import { z } from "zod";
import { quote } from "../json.ts";
import { refusal } from "../problem.ts";
import { rule } from "./values.ts";

/**
 * Each minor that Quorate takes, oldest first: the patch that stands for it, and its last day of fixes, from
 * https://kubernetes.io/releases/. kubeadm's v1beta4 configuration begins with the first.
 */
const RELEASES = [
  { version: "v1.31.14", endOfLife: "2025-11-11" },
  { version: "v1.32.13", endOfLife: "2026-02-28" },
  { version: "v1.33.13", endOfLife: "2026-06-28" },
  { version: "v1.34.11", endOfLife: "2026-10-27" },
  { version: "v1.35.12", endOfLife: "2027-02-28" },
  { version: "v1.36.8", endOfLife: "2027-06-28" },
  { version: "v1.37.3", endOfLife: "2027-10-28" },
] as const;
const DEFAULT_MINOR = 36;

export const minorOf = (version: string): number => Number(version.split(".")[1]);

const releaseOf = (version: string) => RELEASES.find((release) => minorOf(release.version) === minorOf(version));

const OLDEST_MINOR = minorOf(RELEASES[0].version);
const NEWEST_MINOR = OLDEST_MINOR + RELEASES.length - 1;
export const DEFAULT_KUBERNETES_VERSION: string = exactVersion(`v1.${DEFAULT_MINOR}`);

/** Downloads need a full version. A minor alone stands for its patch in the table. */
export function exactVersion(version: string): string {
  const exact = version.split(".").length > 2 ? version : releaseOf(version)?.version;
  if (exact) return exact;
  throw refusal("usage", `A bundle needs a full Kubernetes version, not ${version}`, `Give one, such as ${version}.0.`);
}

/** `v1.34` is met by any of its patches. */
export const meetsVersion = (exact: string, wanted: string): boolean =>
  exact === wanted || exact.startsWith(`${wanted}.`);

export const whyTooOld = (version: string): string | undefined =>
  minorOf(version) < OLDEST_MINOR ? `${version} is too old: the oldest is v1.${OLDEST_MINOR}` : undefined;

export const untestedNote = (version: string | undefined): string[] =>
  version && minorOf(version) > NEWEST_MINOR
    ? [`Kubernetes ${version} is untested: the newest that this Quorate knows is v1.${NEWEST_MINOR}`]
    : [];

/** Undefined for a minor that is not in the table. */
export function endOfLifeOf(version: string | null | undefined): { date: string; passed: boolean } | undefined {
  const date = version ? releaseOf(version)?.endOfLife : undefined;
  return date && { date, passed: date < new Date().toISOString().slice(0, 10) };
}

/** What to tell the user of a version that gets no more fixes. Give `cluster` if it exists, and so can be upgraded. */
export function pastEndOfLife(
  version: string | null | undefined,
  cluster?: string,
): { message: string; hint: string } | undefined {
  const end = endOfLifeOf(version);
  if (!end?.passed) return undefined;
  const alive = RELEASES.find(({ version }) => minorOf(version) >= DEFAULT_MINOR && !endOfLifeOf(version)?.passed);
  const next = alive ? `v1.${minorOf(alive.version)}` : `v1.${NEWEST_MINOR + 1}.0`;
  return {
    message: `Kubernetes ${version} has had no security fixes since its end of life on ${end.date}`,
    hint: cluster ? `Run \`quorate upgrade ${cluster} --kubernetes-version ${next}\`.` : `Use ${next} or later.`,
  };
}

export const kubernetesVersion = z
  .union([z.string(), z.number()])
  .transform((value) => String(value).trim().replace(/^v?/i, "v"))
  .check(
    rule((version) => {
      const fault = /^v1\.\d+(\.\d+(-[0-9a-z.]+)?)?$/.test(version)
        ? whyTooOld(version)
        : `${quote(version.slice(1))} is not a Kubernetes version`;
      return fault ? [fault, `Use one such as v1.${DEFAULT_MINOR}.`] : undefined;
    }),
  );
